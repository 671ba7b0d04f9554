call 'figure.gp' 'energy' 'energy_pj' 2
bar_panels = 'all'
panel_height_in = 2.2

random(unused) = is("data", "random")
row(loads) = (load_at = place_in(loads, text_of("variant")), load_at ? 2 * load_at - random(0) : 0)

categories = "'FP64' 'FP64, zeros' 'FP32' 'FP32, zeros' 'tensor FP16' 'tensor, zeros' 'FP32, divergent'"
x = '(row("fp64 fp32 tensor divergent") % 8)'
y_label = 'an operation (pJ above idle)'
look = 'bars'
call 'curve.gp' '' (x)
call 'note.gp' (finding('one lane at a time: %s× the energy', 'divergent_energy_ratio'))
call 'panel.gp' 'Arithmetic'

categories = "'DRAM' 'DRAM, zeros' 'L2' 'L2, zeros' 'DRAM, strided'"
x = '(row("dram l2 strided") % 6)'
y_label = 'a useful byte (pJ above idle)'
look = 'bars'
call 'curve.gp' '' (x)
call 'note.gp' (finding('16 bytes of every 128: %s× the energy', 'strided_energy_ratio'))
call 'panel.gp' 'Reading'
