call 'figure.gp' 'launch' 'time_us' 2
call 'survey.gp' 'variant("dependent-graph") && is("kernels", "128")' 'time_us'
has_dependent = surveyed
panel_count = has_dependent ? 3 : 2
bar_panels = has_dependent ? 'some' : 'none'
x = 'kernels'
x_label = 'kernels in the chain'

do for [per_kernel = 0:1] {
    y_label = 'time (µs)'
    log_x = 2
    log_y = per_kernel ? 0 : 10
    scale = per_kernel ? '1.0 / cell("kernels")' : '1'
    do for [way in "waiting queued graph" . (per_kernel ? "" : " fused")] {
        call 'curve.gp' way 'variant(way)' (per_kernel ? finding(': %s µs', 'launch_' . (way eq 'waiting' ? 'wait' : way) . '_us') : '')
    }
    call 'panel.gp' (per_kernel ? 'For each kernel' : 'The whole chain')
}

if (has_dependent) {
    categories = "'queued ahead' 'ahead, dependent' graph 'graph, dependent'"
    x = '(place_in("ahead dependent-ahead graph dependent-graph", text_of("variant")))'
    look = 'bars'
    y_label = 'time a kernel (µs)'
    scale = '1.0 / 128'
    call 'curve.gp' '' (x . ' && is("kernels", "128")')
    call 'panel.gp' 'Dependent launch, in a chain of 128'
}
