panel_height_in = 1.8
call 'figure.gp' 'placement' 'time_us' 3
x = 'sm'
set xlabel 'SM'
set ylabel 'busy (µs)'
set boxwidth 0.7 absolute

# The crowded layout comes first, so that the others can be drawn to its scale.
tallest = 1
do for [layout in "15-on-14 15-on-15 14-on-14"] {
    label = layout[1:2] . ' blocks on ' . layout[7:8] . ' SMs'
    call 'curve.gp' label 'variant("one-sm") && is("layout", layout)'
    tallest = y_most > tallest ? y_most : tallest
    if (run_count == 1 && rows_1_1 > 0) {
        extra = '$curve_1_1 using 1:2 with boxes fillstyle solid 0.25 noborder linecolor rgb colour(1) notitle, '
    }
    set xrange [-0.7:14.7]
    set yrange [0:1.1 * tallest]
    set xtics 0, 2
    call 'panel.gp'
}
