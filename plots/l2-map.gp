call 'figure.gp' 'l2-map' 'cycles' 2
x = 'sm_id'
x_label = 'the SM that reads'
y_label = 'load (cycles)'

look = 'unjoined'
y = 'near_cycles'
call 'curve.gp' 'near' 'variant("written-by-all")'
call 'note.gp' (finding('%s cycles', 'l2_near_latency_cycles'))
y = 'far_cycles'
call 'curve.gp' 'far' 'variant("written-by-all")'
call 'note.gp' (finding('%s cycles', 'l2_far_latency_cycles'))
y = 'cycles'
call 'curve.gp' 'all loads' 'variant("written-by-all")'
call 'panel.gp' 'Lines that all SMs wrote'

look = 'unjoined'
call 'curve.gp' 'all loads' 'variant("written-by-first")'
call 'panel.gp' 'Lines that the first SM wrote'
