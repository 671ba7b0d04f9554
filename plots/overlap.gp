call 'figure.gp' 'overlap' 'time_us' 3
x = 'pieces'
x_label = 'pieces'
y_label = 'time (µs)'
job(name, steps) = variant(name) && cell("steps") == steps && cell("size_bytes") == 2 ** 25
call 'survey.gp' 'job("pipelined", 256) || job("pipelined", 3072)' 'time_us'
panel_count = surveyed ? 3 : 2

log_x = 2
call 'curve.gp' 'in turn' 'job("in-turn", 1024)'
call 'curve.gp' 'pipelined' 'job("pipelined", 1024)'
call 'note.gp' (finding('%s× faster in 16', 'overlap_speedup'))
call 'panel.gp' 'Up, 1024 steps, down: 32 MiB'

if (surveyed) {
    log_x = 2
    call 'curve.gp' '3072 steps' 'job("pipelined", 3072)'
    call 'curve.gp' '256 steps' 'job("pipelined", 256)'
    call 'panel.gp' 'Pipelined, with more and less work'
}

log_x = 2
log_y = 10
call 'curve.gp' 'a copy each' 'variant("separate") && cell("size_bytes") == 2 ** 20'
call 'curve.gp' 'packed into one' 'variant("batched") && cell("size_bytes") == 2 ** 20'
call 'note.gp' (finding('%s× faster at 1024', 'batching_speedup'))
call 'panel.gp' 'Uploading 1 MiB'
