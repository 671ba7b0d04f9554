call 'figure.gp' 'fusion' 'time_us' 3
y_label = 'time (µs)'

x = 'operations'
x_label = 'operations'
do for [small = 0:1] {
    size = small ? "65536" : "268435456"
    log_x = 2
    log_y = 10
    call 'curve.gp' 'a kernel each' 'variant("chain") && is("size_bytes", size)'
    call 'curve.gp' 'fused' 'variant("fused") && is("size_bytes", size)'
    call 'note.gp' (finding('%s× faster at 8', small ? 'fusion_small_speedup' : 'fusion_speedup'))
    call 'panel.gp' (small ? 'On 64 KiB' : 'On 256 MiB')
}

x = 'size_bytes'
x_label = 'size of the array'
bytes_x = 1
log_y = 10
call 'curve.gp' 'a kernel each' 'variant("chain") && is("operations", "8")'
call 'curve.gp' 'fused' 'variant("fused") && is("operations", "8")'
call 'panel.gp' 'With 8 operations'
