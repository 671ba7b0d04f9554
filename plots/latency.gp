call 'figure.gp' 'latency' 'latency_ns' 2
x = 'footprint_bytes'
x_label = 'footprint'

y = 'cycles'
y_low = 'cycles_low'
y_high = 'cycles_high'
y_label = 'latency (SM cycles)'
bytes_x = 1
y_to = 1.12 * constant(1, 'dram_latency_cycles')
call 'curve.gp' 'one GPU thread' 'variant("gpu")'
call 'note.gp' (finding('L1: %s', 'l1_latency_cycles'))
call 'note.gp' (finding('L2: %s', 'l2_latency_cycles'))
if (constant(1, 'l2_size_bytes') > 1.5 * constant(1, 'l2_near_size_bytes')) {
    call 'note.gp' (scaled_finding('far L2: past %s MiB', 'l2_near_size_bytes', 2.0 ** -20))
}
call 'note.gp' (finding('DRAM: %s', 'dram_latency_cycles'))
call 'curve.gp' 'one thread on every SM' 'variant("every-sm")'
call 'panel.gp' 'A dependent load'

y_label = 'latency (ns)'
model_look = 'marks'
bytes_x = 1
log_y = 10
call 'curve.gp' 'one GPU thread' 'variant("gpu")'
on_host = 1
call 'curve.gp' 'one CPU core' 'variant("cpu")'
call 'panel.gp' 'Against the host'
