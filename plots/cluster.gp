call 'figure.gp' 'cluster' 'cycles' 2
x = 'cluster_blocks'
x_label = 'blocks in a cluster'

y_label = 'latency (cycles)'
log_x = 2
call 'curve.gp' 'own' 'variant("own") && is("access", "chase")'
call 'curve.gp' 'neighbour’s' 'variant("neighbour") && is("access", "chase")'
call 'note.gp' (finding('%s cycles in a pair', 'cluster_latency_cycles'))
call 'curve.gp' 'through L2' 'variant("l2") && is("access", "chase")'
call 'panel.gp' 'One thread chases in shared memory'

y = '(512 / cell("cycles"))'
y_label = 'an SM’s bytes a cycle'
log_y = 2
y_from = 8
log_x = 2
call 'curve.gp' 'own' 'variant("own") && is("access", "stream")'
call 'curve.gp' 'neighbour’s' 'variant("neighbour") && is("access", "stream")'
call 'curve.gp' 'through L2' 'variant("l2") && is("access", "stream")'
call 'panel.gp' 'All threads read shared memory'
