call 'figure.gp' 'layout' 'gb_per_s' 3

x = 'struct_bytes'
set xlabel 'struct (bytes)'
call 'rate_axis.gp' 'useful rate' 'GB/s'
log_x = 2
log_y = 10
call 'curve.gp' '1 field read' 'variant("aos") && is("fields_read", "1")'
call 'curve.gp' '2 fields' 'variant("aos") && is("fields_read", "2")'
call 'curve.gp' '4 fields' 'variant("aos") && is("fields_read", "4")'
call 'panel.gp'

x = 'fields_read'
set xlabel 'fields read'
call 'rate_axis.gp' 'useful rate' 'GB/s'
log_x = 2
set yrange [0:*]
call 'curve.gp' 'struct of arrays' 'variant("soa")'
call 'curve.gp' '32 B structs' 'variant("aos") && is("struct_bytes", "32")'
call 'curve.gp' '128 B structs' 'variant("aos") && is("struct_bytes", "128")'
call 'panel.gp'

x = 'columns'
set xlabel 'columns of the matrix'
call 'rate_axis.gp' 'rate' 'GB/s'
log_x = 2
set yrange [0:*]
call 'curve.gp' 'copy' 'variant("copy")'
call 'curve.gp' 'padded tile' 'variant("transpose-padded")'
call 'curve.gp' 'plain tile' 'variant("transpose-tiled")'
call 'curve.gp' 'naive' 'variant("transpose-naive")'
call 'panel.gp'
