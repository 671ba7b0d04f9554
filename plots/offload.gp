call 'figure.gp' 'offload' 'time_ns' 3
x = 'items'
set xlabel 'items'

do for [flop in "2 32 1024"] {
    set ylabel sprintf('%s FLOP an item: time (µs)', flop)
    log_x = 10
    log_y = 10
    set format '%.0te%T'
    scale = '1e-3'
    call 'curve.gp' 'GPU, resident' 'variant("gpu-resident") && is("flop_per_item", flop)'
    call 'curve.gp' 'GPU, round trip' 'variant("gpu-round-trip") && is("flop_per_item", flop)'
    call 'curve.gp' 'one core' 'variant("cpu-core") && is("flop_per_item", flop)'
    call 'curve.gp' 'all cores' 'variant("cpu-all") && is("flop_per_item", flop)'
    call 'panel.gp'
}
