call 'figure.gp' 'divergence-imbalance' 'time_ns' 5
multiples = 1
shared_key = 1
x = '(variant("sorted") ? 32 : cell("width"))'
x_label = 'trip counts in a warp'
y_label = 'slowdown (×)'
call 'survey.gp' '1' 'slowdown'

do for [n = 1:5] {
    distribution = word('binomial uniform poisson negative-binomial geometric', n)
    # In units of the time with equal trip counts.
    scale = 'cell("slowdown") / cell("time_ns")'
    log_x = 2
    x_from = 1
    y_to = survey_most
    call 'curve.gp' 'as drawn' 'variant("drawn") && is("distribution", distribution)'
    if (distribution eq "geometric") { call 'note.gp' (finding('%s× slower at 32', 'imbalance_geometric_slowdown')) }
    call 'curve.gp' 'sorted' 'variant("sorted") && is("distribution", distribution)'
    call 'panel.gp' (word("Binomial Uniform Poisson 'Negative binomial' Geometric", n))
}
