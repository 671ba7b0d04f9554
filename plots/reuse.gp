call 'figure.gp' 'reuse' 'gflop_per_s' 1
bar_panels = 'all'

tiles = 'global shared8 shared16 shared32 registers32 registers64 registers128'
categories = "'no tile' 'shared, 8' 'shared, 16' 'shared, 32' 'registers, 32' 'registers, 64' 'registers, 128'"
x = '(place_in(tiles, text_of("variant") . text_of("tile")))'
call 'rate_axis.gp' 'matrix product' 'GFLOP/s'
look = 'bars'
call 'curve.gp' '' (x)
call 'note.gp' (finding('tiles in registers: %s× faster', 'reuse_speedup'))
call 'panel.gp' "Where the tile is, and its side"
