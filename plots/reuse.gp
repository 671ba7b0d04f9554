call 'figure.gp' 'reuse' 'gflop_per_s' 1

set xlabel 'side of the tile (elements)'
call 'rate_axis.gp' 'matrix product' 'GFLOP/s'
log_x = 2
set yrange [0:*]
x = '(1)'
call 'curve.gp' 'no tile' 'variant("global")'
x = 'tile'
call 'curve.gp' 'in shared memory' 'variant("shared")'
call 'curve.gp' 'in registers' 'variant("registers")'
call 'panel.gp'
