call 'figure.gp' 'divergence-trace' 'cycles' 2

call 'survey.gp' 'variant("reconverged") && is("early_lanes", "16")' 'cycles' '"met"'
x = 'cycles'
x_label = "cycles since the loop's start"
x_from = 0
x_to = survey_most
y = 'lane'
y_label = 'lane'
y_from = -0.1
y_step = 8
look = 'unjoined'
call 'curve.gp' 'leaves the loop' 'variant("lane") && is("early_lanes", "16")'

# A bar for each lane of each run: dark while the lane runs, and pale until all lanes meet.
bar_height = 0.8 / run_count
bar(run, from, to, shade) = sprintf('%s using 1:2:(%s):(%s):($2 + %g):($2 + %g) with boxxyerror ' . \
    'linecolor rgb "%s" fillstyle solid %g noborder, ', block_of(1, run), from, to, \
    (run - 1) * bar_height - 0.4, run * bar_height - 0.4, colour(run), shade)
do for [run = 1:run_count] {
    if (series_rows[run] > 0) {
        extra = extra . bar(run, "0", "$1", 0.6) . (known(recalled("met")) ? bar(run, "$1", sprintf("%g", recalled("met")), 0.18) : "")
    }
}
extra_area = 'area_of(0, larger($1, recalled("met")), $2 + (run - 1) * bar_height - 0.4, $2 + run * bar_height - 0.4)'
call 'panel.gp' '16 lanes leave early, then wait (pale)'

x = '(variant("iteration") ? cell("iteration") : 36)'
x_label = 'end of iteration'
x_from = 0
x_tics = '1 1 8 8 16 16 24 24 32 32 all 36'
x_shown = '(variant("iteration") ? text_of("iteration") : "all meet")'
y = '(cell("cycles") * (1 - 1 / cell("slowdown")))'
y_label = 'delay (cycles)'
do for [lanes in "31 24 16 8"] {
    call 'curve.gp' (lanes . ' early') '!variant("lane") && is("early_lanes", lanes)'
    if (lanes eq "31") { call 'note.gp' (finding('%s cycles a branch', 'trace_branch_cycles')) }
}
call 'panel.gp' 'Delay against no early lanes'
