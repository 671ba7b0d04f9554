call 'figure.gp' 'dispatch' 'task_ns' 2
y_label = 'time per task (ns)'

x = 'threads'
x_label = 'threads in a block'
x_from = 0
x_step = 128
# The model steps where one block fewer fits an SM, which lies somewhere between two points.
model_look = 'marks'
call 'curve.gp' 'a block a task' 'variant("blocks") && is("shared_bytes", "0")'
call 'note.gp' (finding('%s ns a small block', 'block_dispatch_ns'))
call 'curve.gp' 'a loop over tasks' 'variant("loop") && is("shared_bytes", "0")'
call 'panel.gp' 'With no shared memory'

x = '(cell("shared_bytes") / 1024)'
x_label = 'shared memory per block (KiB)'
x_step = 16
model_look = 'marks'
call 'curve.gp' 'a block a task' 'variant("blocks") && is("threads", "128")'
call 'note.gp' (finding('alone on its SM: a block every %s ns', 'block_turnaround_ns'))
call 'curve.gp' 'a loop over tasks' 'variant("loop") && is("threads", "128")'
call 'panel.gp' 'With 128 threads'
