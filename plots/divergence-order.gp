call 'figure.gp' 'divergence-order' 'cycles' 3
bar_panels = 'some'
waits = 'load poll sleep'
halves = 'is("if_lanes", "16")'

categories = '"load: if" "load: else" "poll: if" "poll: else" "sleep: if" "sleep: else"'
x = '(2 * place_in(waits, text_of("variant")) - is("path", "if"))'
y_label = 'cycles since the branch'
call 'curve.gp' 'a step ends' (halves . ' && is("syncwarp", "no") && cell("moment") >= 1 && cell("moment") <= 8')
call 'note.gp' (finding('two paths of loads take %s× as long', 'order_load_slowdown'))
call 'panel.gp' 'Two halves of a warp'

x = 'if_lanes'
x_label = 'lanes in the if'
x_step = 8
y_label = 'starts at (cycles)'
look = 'unjoined'
do for [path in "if else"] {
    call 'curve.gp' (path) 'variant("load") && is("syncwarp", "no") && is("path", path) && is("moment", "0")'
}
call 'panel.gp' 'Which path runs first'

categories = 'load "load, __syncwarp" poll "poll, __syncwarp" sleep "sleep, __syncwarp"'
x = '(2 * place_in(waits, text_of("variant")) - is("syncwarp", "no"))'
y = 'lanes_together'
y_label = 'lanes that run together'
y_step = 8
look = 'bars'
call 'curve.gp' '' (halves . ' && is("path", "if") && is("moment", "9")')
call 'panel.gp' 'After the branch'
