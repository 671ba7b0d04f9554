panel_height_in = 1.6
call 'figure.gp' 'placement' 'time_us' 3
x = 'sm'
set xlabel 'SM'
set ylabel 'busy (µs)'

do for [layout in "14-on-14 15-on-14 15-on-15"] {
    label = layout[1:2] . ' blocks on ' . layout[7:8] . ' SMs'
    set xrange [-0.7:14.7]
    set yrange [0:*]
    set xtics 0, 2
    call 'curve.gp' label 'variant("one-sm") && is("layout", layout)'
    call 'panel.gp'
}
