call 'figure.gp' 'prediction' 'time_ns' 3

# The model's CPU is the quicker of one core and all. Where one core ran, its slowdown gives both.
timed_in(n) = n == 1 ? variant("gpu-resident") : n == 2 ? variant("gpu-round-trip") \
    : variant("cpu-core") || (variant("cpu-all") && !is("size", "small"))
measured_ns(n) = cell("time_ns") / (n == 3 && cell("slowdown") > 1 ? cell("slowdown") : 1)
x = '(measured_ns(venue) / 1e3)'
array labels[3] = ['resident', 'with the round trip', 'on the CPU']
do for [venue = 1:3] {
    y = '(cell("model") / measured_ns(venue))'
    set xlabel sprintf('measured time %s (µs)', labels[venue])
    set ylabel 'predicted / measured'
    log_x = 10
    set yrange [0:1.5<*]
    set arrow from graph 0, first 1 to graph 1, first 1 nohead linecolor rgb ink linewidth 0.6
    do for [program in "saxpy stencil n-body options histogram spmv"] {
        call 'curve.gp' program 'timed_in(venue) && is("program", program)'
    }
    call 'panel.gp'
}
