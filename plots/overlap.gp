call 'figure.gp' 'overlap' 'time_us' 3
x = 'pieces'
job(name, steps) = variant(name) && cell("steps") == steps && cell("size_bytes") == 2 ** 25

set xlabel 'pieces of 32 MiB, at 1024 steps'
set ylabel 'upload, kernel, download (µs)'
log_x = 4
set yrange [0:*]
call 'curve.gp' 'in turn' 'job("in-turn", 1024)'
call 'curve.gp' 'pipelined' 'job("pipelined", 1024)'
call 'panel.gp'

set xlabel 'pieces of 32 MiB'
set ylabel 'pipelined (µs)'
log_x = 4
set yrange [0:*]
do for [steps in "256 1024 3072"] {
    label = steps . ' steps'
    call 'curve.gp' label 'job("pipelined", int(steps))'
}
call 'panel.gp'

set xlabel 'pieces of 1 MiB'
set ylabel 'upload (µs)'
log_x = 4
log_y = 10
call 'curve.gp' 'a copy each' 'variant("separate") && cell("size_bytes") == 2 ** 20'
call 'curve.gp' 'packed into one' 'variant("batched") && cell("size_bytes") == 2 ** 20'
call 'panel.gp'
