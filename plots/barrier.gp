call 'figure.gp' 'barrier' 'cycles' 2

x = 'threads'
set xlabel 'threads in the block'
set ylabel 'bare barrier (cycles)'
set xtics 256
set xrange [0:1056]
set yrange [0:*]
call 'curve.gp' '__syncthreads' 'variant("syncthreads") && is("work", "0")'
call 'curve.gp' '__syncwarp' 'variant("syncwarp") && is("work", "0")'
call 'panel.gp'

x = 'work'
set xlabel 'multiply-adds between barriers, 1024 threads'
set ylabel 'round (cycles)'
log_x = 2
log_y = 10
call 'curve.gp' '__syncthreads' 'variant("syncthreads") && is("threads", "1024")'
call 'curve.gp' '__syncwarp' 'variant("syncwarp") && is("threads", "1024")'
call 'curve.gp' 'no barrier' 'variant("none") && is("threads", "1024")'
call 'panel.gp'
