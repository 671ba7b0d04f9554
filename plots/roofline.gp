call 'figure.gp' 'roofline' 'gop_per_s' 1
x = 'flop_per_byte'
set xlabel 'operations for each byte read'
set ylabel 'rate (10¹² operations/s)'
scale = "1e-3"
log_x = 2
log_y = 10
set xtics 8
call 'curve.gp' 'FP32' 'variant("fp32")'
call 'curve.gp' 'FP64' 'variant("fp64")'
call 'curve.gp' 'FP16' 'variant("fp16")'
call 'curve.gp' 'INT32' 'variant("int32")'
call 'panel.gp'
