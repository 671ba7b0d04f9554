call 'figure.gp' 'divergence-loop' 'cycles' 2
x = 'early_lanes'
set xlabel 'lanes that leave early'
set ylabel 'time (cycles)'

do for [loop in "single double"] {
    set xrange [-1:32]
    set xtics 4
    caption = loop . ' loop'
    call 'curve.gp' caption 'variant(loop)'
    call 'panel.gp'
}
