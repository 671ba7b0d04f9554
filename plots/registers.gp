call 'figure.gp' 'registers' 'gb_per_s' 3
x = 'registers'
x_label = 'registers per thread'
# Warps fit in whole blocks, so the model jumps between the points.
in_steps = 'x_step = 32; model_look = "marks"'

eval in_steps
call 'rate_axis.gp' 'copy' 'GB/s'
call 'curve.gp' 'one load in flight' 'variant("plain")'
call 'curve.gp' 'eight in flight' 'variant("in-flight")'
call 'note.gp' (finding('%s× faster at 255', 'registers_cure_speedup'))
call 'panel.gp' 'Loads in flight'

eval in_steps
call 'rate_axis.gp' 'copy' 'GB/s'
call 'curve.gp' 'one load in flight' 'variant("plain")'
call 'curve.gp' 'spilling' 'variant("spill")'
call 'note.gp' (finding('%s× slower at 32', 'spill_slowdown'))
call 'panel.gp' 'Spilling'

eval in_steps
y = 'resident_warps'
y_label = 'warps per SM'
y_step = 16
call 'curve.gp' 'one load in flight' 'variant("plain")'
call 'panel.gp' 'Resident warps, as the driver reports'
