call 'figure.gp' 'tail-cure' 'gop_per_s' 3
finest(name) = variant(name) && cell("pieces") == 32
past_a_wave(name) = variant(name) && cell("waves") == 1 && cell("extra_blocks") == 1

x = 'exact_waves'
set xlabel 'work (waves of long blocks)'
call 'rate_axis.gp' 'rate' 'GOP/s'
set yrange [0:*]
snug_x = 1
call 'curve.gp' 'as is' 'variant("as-is")'
call 'curve.gp' 'small blocks' 'finest("small-blocks")'
call 'curve.gp' 'persistent' 'finest("persistent")'
call 'panel.gp'

call 'rate_axis.gp' 'both kernels' 'GOP/s'
set yrange [0:*]
snug_x = 1
call 'curve.gp' 'one stream' 'variant("one-stream")'
call 'curve.gp' 'two streams' 'variant("two-streams")'
call 'panel.gp'

x = 'pieces'
set xlabel 'pieces of a long block, just past a wave'
call 'rate_axis.gp' 'rate' 'GOP/s'
log_x = 2
set yrange [0:*]
call 'curve.gp' 'small blocks' 'past_a_wave("small-blocks")'
call 'curve.gp' 'persistent' 'past_a_wave("persistent")'
call 'panel.gp'
