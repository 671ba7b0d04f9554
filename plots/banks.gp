call 'figure.gp' 'banks' 'cycles' 2

do for [warps in "1 32"] {
    x = 'stride'
    set xlabel warps eq "1" ? 'stride (words), one warp' : 'stride (words), 32 warps'
    set ylabel 'load (cycles)'
    set xtics 8
    set xrange [-2:*]
    if (warps eq "1") { set yrange [0:*] } else { log_y = 2 }
    call 'curve.gp' 'strided' 'variant("strided") && is("warps", warps)'
    call 'curve.gp' 'padded' 'variant("padded") && is("warps", warps)'
    x = '(0)'
    call 'curve.gp' 'broadcast' 'variant("broadcast") && is("warps", warps)'
    call 'panel.gp'
}
