call 'figure.gp' 'straggler' 'cycles' 2
x = 'delay'

do for [slow in "fixed rotating"] {
    set xlabel sprintf('delay of a %s slow warp (multiply-adds)', slow)
    set ylabel 'round (cycles)'
    set xtics 512
    set yrange [0:*]
    call 'curve.gp' 'barrier' 'variant(slow)'
    call 'curve.gp' 'no barrier' 'variant(slow . "-free")'
    call 'curve.gp' 'work shared out' 'variant("balanced")'
    call 'panel.gp'
}
