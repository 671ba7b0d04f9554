call 'figure.gp' 'stride' 'gb_per_s' 3
x = 'stride'
set xlabel 'stride (elements)'

do for [access in "load store"] {
    call 'rate_axis.gp' 'useful rate' 'GB/s'
    log_x = 2
    log_y = 10
    do for [bytes in "4 8 16"] {
        caption = bytes . ' B ' . access . 's'
        call 'curve.gp' caption 'variant(access) && is("element_bytes", bytes)'
    }
    call 'panel.gp'
}

call 'rate_axis.gp' 'useful rate' 'GB/s'
set xlabel 'start past a cache line (bytes)'
set yrange [0:*]
set xrange [-4:*]
x = 'offset_bytes'
call 'curve.gp' 'dense 4 B loads' 'variant("misaligned") && is("element_bytes", "4")'
x = '(0)'
call 'curve.gp' 'random 4 B loads' 'variant("gather") && is("element_bytes", "4")'
call 'panel.gp'
