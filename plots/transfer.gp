call 'figure.gp' 'transfer' 'gb_per_s' 3
x = 'size_bytes'
set xlabel 'size'

do for [direction in "h2d d2h"] {
    set ylabel direction eq 'h2d' ? 'to the device (GB/s)' : 'to the host (GB/s)'
    bytes_x = 1
    set yrange [0:*]
    do for [memory in "pageable pinned mapped"] {
        call 'curve.gp' memory 'variant(direction) && is("memory", memory)'
    }
    call 'panel.gp'
}

set ylabel 'rate (GB/s)'
bytes_x = 1
log_y = 10
call 'curve.gp' 'both ways, pinned' 'variant("both") && is("memory", "pinned")'
call 'curve.gp' 'within the device' 'variant("d2d")'
call 'panel.gp'
