call 'figure.gp' 'latency' 'latency_ns' 2
x = 'footprint_bytes'
set xlabel 'footprint'

set ylabel 'dependent load (ns)'
bytes_x = 1
log_y = 10
call 'curve.gp' 'one GPU thread' 'variant("gpu")'
call 'curve.gp' 'one CPU core' 'variant("cpu")'
call 'panel.gp'

set ylabel 'dependent load (SM cycles)'
y = 'cycles'
bytes_x = 1
set yrange [0:*]
call 'curve.gp' 'one GPU thread' 'variant("gpu")'
call 'curve.gp' 'one on every SM' 'variant("every-sm")'
call 'panel.gp'
