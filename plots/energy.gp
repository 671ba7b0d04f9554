call 'figure.gp' 'energy' 'energy_pj' 4
bar_panels = 'all'
panel_height_in = 1.6

random(unused) = is("data", "random")
row(loads) = (load_at = place_in(loads, text_of("variant")), load_at ? 2 * load_at - random(0) : 0)

categories = "'FP64' 'FP64, zeros' 'FP32' 'FP32, zeros' 'tensor FP16' 'tensor, zeros'"
x = '(row("fp64 fp32 tensor"))'
y_label = 'an operation (pJ)'
look = 'bars'
call 'curve.gp' '' (x)
call 'panel.gp' 'Arithmetic'

categories = "'DRAM' 'DRAM, zeros' 'L2' 'L2, zeros'"
x = '(row("dram l2"))'
y_label = 'a byte (pJ)'
look = 'bars'
call 'curve.gp' '' (x)
call 'panel.gp' 'Reading'

categories = "'all 32 lanes' 'one at a time'"
x = '(random(0) * place_in("fp32 divergent", text_of("variant")))'
y_label = 'an FP32 operation (pJ)'
look = 'bars'
call 'curve.gp' '' (x)
call 'note.gp' (finding('%s× the energy', 'divergent_energy_ratio'))
call 'panel.gp' 'Divergence'

categories = "'all bytes' '16 of 128'"
x = '(random(0) * place_in("dram strided", text_of("variant")))'
y_label = 'a useful byte from DRAM (pJ)'
look = 'bars'
call 'curve.gp' '' (x)
call 'note.gp' (finding('%s× the energy', 'strided_energy_ratio'))
call 'panel.gp' 'Strided reads'
