call 'figure.gp' 'prediction' 'time_ns' 3
x = '(cell("time_ns") / 1e3)'

array venues[3] = ['gpu-resident', 'gpu-round-trip', 'cpu-all']
array labels[3] = ['resident', 'with the round trip', 'on all cores']
do for [venue = 1:3] {
    y = '(cell("model") / cell("time_ns"))'
    set xlabel sprintf('measured time %s (µs)', labels[venue])
    set ylabel 'predicted / measured'
    log_x = 10
    set yrange [0:1.5<*]
    set arrow from graph 0, first 1 to graph 1, first 1 nohead linecolor rgb ink linewidth 0.6
    do for [program in "saxpy stencil n-body options histogram spmv"] {
        call 'curve.gp' program 'variant(venues[venue]) && is("program", program)'
    }
    call 'panel.gp'
}
