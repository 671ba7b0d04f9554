call 'figure.gp' 'registers' 'gb_per_s' 2
x = 'registers'
set xlabel 'registers a thread'

call 'rate_axis.gp' 'copy rate' 'GB/s'
set xtics 32
set xrange [24:264]
set yrange [0:*]
call 'curve.gp' 'one load in flight' 'variant("plain")'
call 'curve.gp' 'eight in flight' 'variant("in-flight")'
call 'curve.gp' 'spilling' 'variant("spill")'
call 'panel.gp'

y = 'resident_warps'
set ylabel 'resident warps an SM'
set xtics 32
set xrange [24:264]
set yrange [0:*]
call 'curve.gp' 'as the driver reports' 'variant("plain")'
call 'panel.gp'
