call 'figure.gp' 'allocation' 'time_us' 3
bar_panels = 'some'
x = 'size_bytes'
x_label = 'size of the buffer'
y_label = 'time (µs)'

bytes_x = 1
log_y = 10
call 'curve.gp' 'cudaMalloc' 'variant("malloc")'
call 'curve.gp' 'a pool that keeps' 'variant("pool")'
call 'note.gp' (finding('%s× faster at 16 MiB', 'pool_speedup'))
call 'curve.gp' 'a pool that releases' 'variant("trimmed-pool")'
call 'panel.gp' 'Get, use and free device memory'

bytes_x = 1
log_y = 10
call 'curve.gp' 'cudaHostAlloc' 'variant("host-alloc")'
call 'note.gp' (scaled_finding('%s ms at 16 MiB', 'host_alloc_free_us', 1e-3))
call 'curve.gp' 'cudaHostRegister' 'variant("host-register")'
call 'panel.gp' 'Get, use and free pinned memory'

categories = "driver context 'first launch' 'second launch'"
x = '(place_in("driver context first-launch second-launch", text_of("variant")))'
scale = '1e-3'
y_label = 'time (ms)'
look = 'bars'
call 'curve.gp' '' (x)
call 'panel.gp' "A program's start"
