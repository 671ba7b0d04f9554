call 'figure.gp' 'round-trip' 'time_us' 2
set ylabel 'request to answer (µs)'

# Each further nine takes the same width.
x = '-log10(1 - cell("percentile") / 100)'
set xlabel 'percentile, with another kernel of 100 µs'
set xtics ("50" log10(2), "90" 1, "99" 2, "99.9" 3)
set xrange [0.2:3.1]
set yrange [0:*]
call 'curve.gp' 'behind' 'variant("behind") && cell("background_us") == 100'
call 'curve.gp' 'beside' 'variant("beside") && cell("background_us") == 100'
call 'curve.gp' 'idle' 'variant("idle")'
call 'panel.gp'

x = 'background_us'
set xlabel "the other stream's kernel (µs)"
set ylabel 'median request (µs)'
set yrange [0:*]
call 'curve.gp' 'behind' 'variant("behind") && cell("percentile") == 50'
call 'curve.gp' 'beside' 'variant("beside") && cell("percentile") == 50'
call 'panel.gp'
