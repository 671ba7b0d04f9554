call 'figure.gp' 'reduction' 'cycles' 1

x = 'threads'
x_label = 'threads in the block'
y_label = 'one sum (cycles)'
log_x = 2
call 'curve.gp' 'a barrier each step' 'variant("tree")'
call 'curve.gp' 'shuffles' 'variant("shuffle")'
call 'note.gp' (finding('%s× faster at 1024', 'shuffle_speedup'))
call 'panel.gp'
