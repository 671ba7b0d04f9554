call 'figure.gp' 'instruction-cache' 'cycles' 1
x = 'code_bytes'
x_label = 'machine code in the loop'
y = 'slowdown'
y_label = 'slowdown against 8 KiB (×)'
bytes_x = 1
call 'curve.gp' 'one warp' 'is("warps", "1")'
call 'note.gp' (scaled_finding('a step past %s KiB', 'instruction_cache_size_bytes', 2.0 ** -10))
call 'note.gp' (scaled_finding('another past %s KiB', 'instruction_cache_second_size_bytes', 2.0 ** -10))
call 'curve.gp' '16 warps' 'is("warps", "16")'
call 'panel.gp'
