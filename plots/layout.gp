call 'figure.gp' 'layout' 'gb_per_s' 3
bar_panels = 'some'

x = 'struct_bytes'
x_label = 'struct (bytes)'
call 'rate_axis.gp' 'useful' 'GB/s'
log_x = 2
log_y = 10
call 'curve.gp' '1 field read' 'variant("aos") && is("fields_read", "1")'
call 'curve.gp' '4 fields read' 'variant("aos") && is("fields_read", "4")'
call 'panel.gp' 'An array of structs'

x = 'fields_read'
x_label = 'fields read'
call 'rate_axis.gp' 'useful' 'GB/s'
log_x = 2
call 'curve.gp' 'struct of arrays' 'variant("soa")'
call 'note.gp' (finding('%s× faster at 1 field', 'soa_speedup'))
call 'curve.gp' '128 B structs' 'variant("aos") && is("struct_bytes", "128")'
call 'panel.gp' 'Against a struct of arrays'

categories = "naive 'plain tile' 'padded tile' 'copy only'"
x = '(place_in("transpose-naive transpose-tiled transpose-padded copy", text_of("variant")))'
call 'rate_axis.gp' 'rate' 'GB/s'
look = 'bars'
call 'curve.gp' '' (x . ' && is("columns", "8192")')
call 'panel.gp' 'Transposing 8192 columns'
