call 'figure.gp' 'ping-pong' 'step_us' 2
set ylabel 'time a step (µs)'

x = '4 * cell("unknowns")'
set xlabel 'size of the solution, for 32 steps'
bytes_x = 1
log_y = 10
call 'curve.gp' 'ping-pong' 'variant("ping-pong") && cell("steps") == 32'
call 'curve.gp' 'resident' 'variant("resident") && cell("steps") == 32'
call 'panel.gp'

x = 'steps'
set xlabel 'steps, for a solution of 1 MiB'
log_x = 2
set yrange [0:*]
call 'curve.gp' 'ping-pong' 'variant("ping-pong") && cell("unknowns") == 2 ** 18'
call 'curve.gp' 'resident' 'variant("resident") && cell("unknowns") == 2 ** 18'
call 'panel.gp'
