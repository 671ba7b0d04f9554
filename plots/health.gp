call 'figure.gp' 'health' 'gop_per_s' 2
multiples = 1
x = 'load_ms'
x_label = 'load beforehand (ms)'

y_label = 'integer rate (GOP/s)'
call 'curve.gp' '' 'variant("loaded")'
call 'note.gp' (finding('at %s MHz', 'loaded_sm_mhz'))
call 'panel.gp' 'All SMs'

y = 'slowest_sm'
y_low = 'slowest_sm_low'
y_high = 'slowest_sm_high'
y_label = 'time over the median (×)'
y_from = 0.99
y_to = 1.05
level = 1
call 'curve.gp' '' 'variant("loaded")'
call 'panel.gp' 'The slowest SM'
