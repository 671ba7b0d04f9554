# For an experiment that has no script of its own, such as one from a later version: its result
# against one key. The program sets the variables that start with `unknown_`.

call 'figure.gp' unknown_experiment unknown_result 1
x = unknown_x
log_x = unknown_log_x
set xlabel unknown_x_label
set ylabel unknown_y_label
do for [name in unknown_variants] {
    call 'curve.gp' name 'variant(name)'
}
call 'panel.gp'
