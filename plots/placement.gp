call 'figure.gp' 'placement' 'time_us' 3
bar_panels = 'all'
panel_height_in = 1.4
x = 'sm'
x_label = all_full ? 'SM' : 'SM (measured only where marked)'
y_label = 'busy (µs)'
call 'survey.gp' 'variant("one-sm")' 'time_us'

do for [layout in "14-on-14 15-on-15 15-on-14"] {
    look = 'bars'
    x_from = 0
    x_to = 14
    x_step = 2
    y_to = survey_most
    call 'curve.gp' '' 'variant("one-sm") && is("layout", layout)'
    if (layout eq "15-on-14") { call 'note.gp' (finding('two blocks: the grid is %s× slower', 'gtx570_slowdown')) }
    call 'panel.gp' (layout[1:2] . ' blocks on ' . layout[7:8] . ' SMs')
}
