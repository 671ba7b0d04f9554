call 'figure.gp' 'tail' 'time_us' 2
x = 'exact_waves'
set xlabel 'blocks (waves)'

look = 'steps'
set ylabel 'time (µs)'
set yrange [0:*]
set xtics 1
snug_x = 1
call 'curve.gp' 'issue-bound' 'variant("issue-bound")'
call 'curve.gp' 'latency-bound' 'variant("latency-bound")'
call 'panel.gp'

y = 'utilisation_pct'
set ylabel 'SMs busy (% of the time)'
set yrange [0:105]
set xtics 1
snug_x = 1
call 'curve.gp' 'issue-bound' 'variant("issue-bound")'
call 'curve.gp' 'latency-bound' 'variant("latency-bound")'
call 'panel.gp'
