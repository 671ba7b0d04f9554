call 'figure.gp' 'tail' 'time_us' 4
multiples = 1
x = 'exact_waves'
x_label = 'blocks (waves)'

do for [bound in "issue latency"] {
    heading = bound eq "issue" ? 'Issue-bound' : 'Latency-bound'
    y_label = 'time (µs)'
    x_step = 1
    look = 'unjoined'
    model_look = 'steps'
    call 'curve.gp' (bound . '-bound') 'variant(bound . "-bound")'
    call 'note.gp' (finding('first step: %s×', bound eq "issue" ? 'tail_step_slowdown' : 'tail_latency_step_slowdown'))
    call 'panel.gp' heading

    y = 'utilisation_pct'
    y_label = 'SMs busy (%)'
    y_to = 100
    x_step = 1
    call 'curve.gp' (bound . '-bound') 'variant(bound . "-bound")'
    call 'panel.gp' (heading . ', busy')
}
