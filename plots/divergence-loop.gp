call 'figure.gp' 'divergence-loop' 'cycles' 4
call 'survey.gp' '1' 'divergent_branches'
# A quick run counts one point of each loop, which makes no curve.
counted = surveyed > 2 * run_count
panel_count = counted ? 4 : 2
multiples = counted
x = 'early_lanes'
x_label = 'lanes that leave early'

do for [loop in "single double"] {
    y_label = 'time (cycles)'
    y_from = NaN
    x_step = 8
    model_look = loop eq "single" ? 'straight' : 'curve'
    call 'curve.gp' 'time' 'variant(loop)'
    call 'note.gp' (finding('%s cycles a branch', loop eq "single" ? 'divergent_branch_cycles' : 'double_loop_branch_cycles'))
    call 'panel.gp' (loop eq "single" ? 'Single loop' : 'Double loop')

    if (counted) {
        y = 'divergent_branches'
        y_model = 'expected_branches'
        y_label = 'divergent branches'
        x_from = 0
        x_to = 31
        x_step = 8
        model_look = loop eq "single" ? 'straight' : 'curve'
        call 'curve.gp' 'hardware counter' 'variant(loop)'
        call 'panel.gp' (loop eq "single" ? 'Single loop, counted' : 'Double loop, counted')
    }
}
