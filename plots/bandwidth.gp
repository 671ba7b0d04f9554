call 'figure.gp' 'bandwidth' 'gb_per_s' 3
bar_panels = 'some'
x = 'footprint_bytes'
x_label = 'footprint'
# Never a share of the peak, which only DRAM has.
y_label = 'rate (GB/s)'

bytes_x = 1
log_y = 10
y_to = 2 * constant(1, 'l1_read_gb_per_s')
call 'curve.gp' 'read' 'variant("read")'
call 'note.gp' (finding('L1: %s', 'l1_read_gb_per_s'))
call 'note.gp' (finding('DRAM: %s', 'dram_read_gb_per_s'))
call 'curve.gp' 'read past L1' 'variant("read-past-l1")'
call 'note.gp' (finding('L2: %s', 'l2_read_gb_per_s'))
call 'panel.gp' 'Reading'

bytes_x = 1
call 'curve.gp' 'write' 'variant("write")'
call 'curve.gp' 'copy' 'variant("copy")'
call 'panel.gp' 'Writing and copying'

ceilings = 'dram_read_gb_per_s dram_write_gb_per_s dram_copy_gb_per_s dram_triad_gb_per_s memcpy_gb_per_s'
categories = 'read write copy triad cudaMemcpy'
source = 'summary'
x = '(place_in(ceilings, text_of("name")))'
y = 'value'
y_low = 'low'
y_high = 'high'
look = 'bars'
call 'rate_axis.gp' 'rate' 'GB/s'
call 'curve.gp' '' (x)
call 'panel.gp' 'DRAM'
