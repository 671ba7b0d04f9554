call 'figure.gp' 'barrier' 'cycles' 2
y_label = 'round (cycles)'

x = 'threads'
x_label = 'threads in the block'
x_from = 0
x_step = 128
model_look = 'straight'
call 'curve.gp' '__syncthreads' 'variant("syncthreads") && is("work", "0")'
call 'note.gp' (finding('%s cycles a warp', 'barrier_cycles_per_warp'))
call 'curve.gp' '__syncwarp' 'variant("syncwarp") && is("work", "0")'
call 'panel.gp' 'A bare barrier'

x = 'work'
x_label = 'multiply-adds between barriers'
log_x = 2
log_y = 10
call 'curve.gp' '__syncthreads' 'variant("syncthreads") && is("threads", "1024")'
call 'note.gp' (finding('%s× slower at 4', 'barrier_dense_slowdown'))
call 'curve.gp' 'no barrier' 'variant("none") && is("threads", "1024")'
call 'panel.gp' 'With work, 1024 threads'
