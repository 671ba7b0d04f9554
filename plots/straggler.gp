call 'figure.gp' 'straggler' 'cycles' 2
x = 'delay'
x_label = "the slow warp's extra multiply-adds"

y_label = 'round (cycles)'
x_step = 256
model_look = 'straight'
call 'curve.gp' 'one slow warp' 'variant("fixed")'
call 'note.gp' (finding('%s× slower at 1024', 'straggler_slowdown'))
call 'curve.gp' 'work shared out' 'variant("balanced")'
call 'panel.gp' 'With a barrier each round'

# As a ratio, because the times with and without the barrier can be the same.
call 'survey.gp' '1' 'cycles' 'text_of("variant") . text_of("delay")'
scale = '1 / recalled(text_of("variant") . "-free" . text_of("delay"))'
y_label = 'slowdown (×)'
y_model = '(NaN)'
x_step = 256
call 'curve.gp' 'one slow warp' 'variant("fixed")'
call 'curve.gp' 'each slow in turn' 'variant("rotating")'
call 'note.gp' (finding('%s× at 1024', 'straggler_rotating_barrier_slowdown'))
call 'panel.gp' 'The barrier against none'
