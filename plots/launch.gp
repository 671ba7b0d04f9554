call 'figure.gp' 'launch' 'time_us' 2
x = 'kernels'
set xlabel 'kernels in the chain'

do for [per_kernel = 0:1] {
    set ylabel per_kernel ? 'time a kernel (µs)' : 'time of the chain (µs)'
    log_x = 4
    if (per_kernel) {
        scale = '1.0 / cell("kernels")'
        set yrange [0:*]
    } else {
        log_y = 10
    }
    do for [way in "waiting queued graph fused"] {
        call 'curve.gp' way 'variant(way)'
    }
    call 'panel.gp'
}
