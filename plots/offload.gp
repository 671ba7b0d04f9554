call 'figure.gp' 'offload' 'time_ns' 3
shared_key = 1
x = 'items'
x_label = 'items'
y_label = 'time (ms)'

# The CPU's curve is the quicker of one core and all.
case(name) = name . "," . text_of("flop_per_item") . "," . text_of("items")
call 'survey.gp' 'variant("cpu-core") || variant("cpu-all")' 'time_ns' 'case(text_of("variant"))'
wins(name, rival) = variant(name) && !(recalled(case(rival)) < cell("time_ns"))

do for [flop in "2 32 1024"] {
    log_x = 10
    log_y = 10
    scale = '1e-6'
    call 'curve.gp' 'GPU, resident' 'variant("gpu-resident") && is("flop_per_item", flop)'
    call 'curve.gp' 'GPU, round trip' 'variant("gpu-round-trip") && is("flop_per_item", flop)'
    if (flop eq "1024") {
        call 'note.gp' (scaled_finding('round trip wins from %s thousand', 'offload_break_even_items', 1e-3))
    }
    on_host = 1
    call 'curve.gp' 'CPU' '(wins("cpu-core", "cpu-all") || wins("cpu-all", "cpu-core")) && is("flop_per_item", flop)'
    call 'panel.gp' (flop . ' FLOP an item')
}
