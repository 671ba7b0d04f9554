call 'figure.gp' 'divergence-nest' 'cycles' 1

x = 'depth'
x_label = 'branches inside one another'
y_label = 'time (cycles)'
x_from = 0
x_step = 4
call 'curve.gp' 'divergent' 'variant("divergent")'
call 'note.gp' (finding('%s cycles a level', 'nest_level_cycles'))
call 'note.gp' (finding('then %s a level', 'nest_spill_level_cycles'))
call 'curve.gp' 'uniform' 'variant("uniform")'
call 'panel.gp'
