call 'figure.gp' 'divergence-trace' 'cycles' 2

x = 'cycles'
y = '(variant("lane") ? cell("lane") : -2)'
set xlabel "cycles since the loop's start, 16 early lanes"
set ylabel 'lane'
set ytics 0, 8, 31
call 'curve.gp' 'leaves early' 'variant("lane") && is("early_lanes", "16") && cell("lane") < 16'
call 'curve.gp' 'stays' 'variant("lane") && is("early_lanes", "16") && cell("lane") >= 16'
call 'curve.gp' 'all meet' 'variant("reconverged") && is("early_lanes", "16")'

# A bar for each lane of each run: dark while the lane runs, and pale while it waits.
measured(curve, run) = value(sprintf("rows_%d_%d", curve, run)) > 0
bar_height = 0.8 / run_count
bar(curve, run, from, to, shade) = !measured(curve, run) ? "" : \
    sprintf('$curve_%d_%d using 1:2:(%s):(%s):($2 + %g):($2 + %g) with boxxyerror notitle ' . \
        'linecolor rgb "%s" fillstyle solid %g noborder, ', curve, run, from, to, \
        (run - 1) * bar_height - 0.4, run * bar_height - 0.4, colour(run), shade)
do for [run = 1:run_count] {
    met = "$1"
    if (measured(3, run)) {
        eval sprintf("stats $curve_3_%d using 1 name 'met' nooutput", run)
        met = sprintf("%g", met_max)
    }
    do for [curve = 1:2] {
        extra = extra . bar(curve, run, "0", "$1", 0.6) . bar(curve, run, "$1", met, 0.18)
    }
}
# Only now, because stats leaves out what lies beyond a range.
set xrange [0:*]
set yrange [32:-4]
call 'panel.gp'

x = '(variant("iteration") ? cell("iteration") : 36)'
y = '(cell("cycles") * (1 - 1 / cell("slowdown")))'
set xlabel 'end of iteration'
set ylabel 'delay against no early lanes (cycles)'
set xrange [0:38]
set xtics ("1" 1, "8" 8, "16" 16, "24" 24, "32" 32, "all" 36)
do for [lanes in "8 16 24 31"] {
    caption = lanes . ' early'
    call 'curve.gp' caption '!variant("lane") && is("early_lanes", lanes)'
}
call 'panel.gp'
