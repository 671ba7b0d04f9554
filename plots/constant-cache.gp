call 'figure.gp' 'constant-cache' 'cycles' 2

x = 'footprint_bytes'
x_label = 'footprint'
y_label = 'load (cycles)'
bytes_x = 1
call 'curve.gp' 'constant memory' 'variant("chase")'
call 'note.gp' (scaled_finding('the first cache holds %s KiB', 'constant_cache_size_bytes', 2.0 ** -10))
call 'panel.gp' 'A dependent load'

x = 'addresses'
x_label = 'different addresses in a warp'
y_label = 'SM’s time a load (cycles)'
log_x = 2
call 'curve.gp' 'constant memory' 'variant("constant")'
call 'note.gp' (finding('%s× slower with 32', 'constant_32_addresses_slowdown'))
call 'curve.gp' 'global memory' 'variant("global")'
call 'panel.gp' 'When lanes differ'
