call 'figure.gp' 'ping-pong' 'step_us' 2
y_label = 'time per step (µs)'

x = '(4 * cell("unknowns"))'
x_label = 'size of the solution'
bytes_x = 1
log_y = 10
call 'curve.gp' 'ping-pong' 'variant("ping-pong") && cell("steps") == 32'
call 'curve.gp' 'resident' 'variant("resident") && cell("steps") == 32'
call 'panel.gp' '32 steps'

x = 'steps'
x_label = 'steps'
log_x = 2
call 'curve.gp' 'ping-pong' 'variant("ping-pong") && cell("unknowns") == 2 ** 18'
call 'curve.gp' 'resident' 'variant("resident") && cell("unknowns") == 2 ** 18'
call 'note.gp' (finding('%s× faster at 32', 'resident_speedup'))
call 'panel.gp' 'A solution of 1 MiB'
