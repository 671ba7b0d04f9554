call 'figure.gp' 'reduction' 'cycles' 1

x = 'threads'
set xlabel 'threads in the block'
set ylabel 'one sum (cycles)'
log_x = 2
set yrange [0:*]
call 'curve.gp' 'a barrier each step' 'variant("tree")'
call 'curve.gp' 'shuffles' 'variant("shuffle")'
call 'panel.gp'
