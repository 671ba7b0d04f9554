if (!exists("panel_height_in")) { panel_height_in = 2.05 }
call 'figure.gp' 'divergence-branch' 'time_ns' 4

x = 'paths'
do for [arm in "4 32 256"] {
    set xlabel 'paths, arms of ' . arm . ' multiply-adds'
    set ylabel 'SM time a pass (ns)'
    log_x = 2
    log_y = 10
    call 'curve.gp' 'divergent' 'variant("divergent") && is("arm_fmas", arm)'
    call 'curve.gp' 'grouped' 'variant("grouped") && is("arm_fmas", arm)'
    if (arm ne "256") {
        call 'curve.gp' 'branch-free' 'variant("branch-free") && is("arm_fmas", arm)'
    }
    call 'panel.gp'
}

x = 'lanes'
set xlabel 'lanes that take the if'
set xrange [-1:33]
set xtics 8
set autoscale y
set yrange [0:*]
call 'curve.gp' 'if/else' 'variant("if-else")'
call 'panel.gp'
