call 'figure.gp' 'stride' 'gb_per_s' 6
bar_panels = 'some'
multiples = 1
call 'survey.gp' 'variant("store") && is("element_bytes", "16")' 'gb_per_s'
wide_stores = surveyed > 0
panel_count = 5 + wide_stores

x = 'stride'
x_label = 'stride (elements)'
call 'rate_axis.gp' 'useful' 'GB/s'
call 'survey.gp' 'variant("load") || variant("store")' ('cell("gb_per_s") * (' . scale . ')')
do for [bytes in "4 16"] {
    do for [access in (bytes eq "4" || wide_stores ? "load store" : "load")] {
        call 'rate_axis.gp' 'useful' 'GB/s'
        log_x = 2
        log_y = 10
        y_from = survey_least
        y_to = survey_most
        call 'curve.gp' (access . 's') 'variant(access) && is("element_bytes", bytes)'
        if (bytes eq "4" && access eq "load") { call 'note.gp' (finding('%s× less at 32', 'stride_32_slowdown')) }
        call 'panel.gp' (bytes . '-byte ' . access . 's')
    }
}

x = 'offset_bytes'
x_label = 'bytes past a cache line'
x_step = 32
call 'rate_axis.gp' 'useful' 'GB/s'
call 'curve.gp' 'loads' 'variant("misaligned") && is("element_bytes", "4")'
call 'panel.gp' 'Misaligned loads'

categories = "'4 B' '8 B' '16 B'"
x = '(place_in("4 8 16", text_of("element_bytes")))'
look = 'bars'
call 'rate_axis.gp' 'useful' 'GB/s'
call 'curve.gp' 'loads' ('variant("gather") && ' . x)
call 'panel.gp' 'Random loads'
