call 'figure.gp' 'roofline' 'gop_per_s' 2
x = 'flop_per_byte'
set xlabel 'operations for each byte read'

# In pairs, because FP64 and INT32 lie on top of each other on some cards.
do for [pair in "'FP32 FP64' 'FP16 INT32'"] {
    set ylabel 'rate (10¹² operations/s)'
    scale = "1e-3"
    log_x = 2
    log_y = 10
    set xtics 8
    do for [format_name in pair] {
        name = (format_name eq 'INT32' ? 'int' : 'fp') . format_name[strlen(format_name) - 1:]
        call 'curve.gp' format_name 'variant(name)'
    }
    call 'panel.gp'
}
