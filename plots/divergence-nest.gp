call 'figure.gp' 'divergence-nest' 'cycles' 1

x = 'depth'
set xlabel 'branches inside one another'
set ylabel 'time (cycles)'
set xrange [0:32]
set xtics 4
set yrange [0:*]
call 'curve.gp' 'divergent' 'variant("divergent")'
call 'curve.gp' 'uniform' 'variant("uniform")'
call 'panel.gp'
