call 'figure.gp' 'occupancy' 'gb_per_s' 3

x = '(cell("shared_bytes") / 1024)'
set xlabel 'shared memory a block (KiB)'
call 'rate_axis.gp' 'copy rate' 'GB/s'
set yrange [0:*]
set xtics 32
call 'curve.gp' '16 B loads' 'variant("shared") && is("load_bytes", "16")'
call 'curve.gp' '4 B loads' 'variant("shared") && is("load_bytes", "4")'
call 'panel.gp'

x = 'threads'
set xlabel 'threads in a block'
call 'rate_axis.gp' 'copy rate' 'GB/s'
set xtics 256
set xrange [0:1056]
set yrange [0:*]
call 'curve.gp' '16 B loads' 'variant("block-size") && is("load_bytes", "16")'
call 'curve.gp' '4 B loads' 'variant("block-size") && is("load_bytes", "4")'
call 'panel.gp'

x = 'resident_warps'
set xlabel 'resident warps an SM, as shared memory allows'
call 'rate_axis.gp' 'copy rate' 'GB/s'
set xtics 8
set xrange [0:*]
set yrange [0:*]
call 'curve.gp' '16 B loads' 'variant("shared") && is("load_bytes", "16")'
call 'curve.gp' '4 B loads' 'variant("shared") && is("load_bytes", "4")'
call 'panel.gp'
