# For an experiment that has no script of its own, such as a user's. The program lays the figure
# out, in the variables that start with `sketch_`.

call 'figure.gp' sketch_experiment sketch_result (|sketch_panels|)
multiples = panel_count > 2
shared_key = panel_count > 1 && |sketch_curves| > 1
bar_panels = sketch_categories eq "" ? "none" : "all"
x = sketch_x
x_label = sketch_x_label
if (sketch_categories ne "" && panel_height_in == 0) {
    panel_height_in = 0.7 + words(sketch_categories) * (0.08 + 0.12 * run_count * |sketch_curves|)
}
scale = sketch_scale
call 'rate_axis.gp' sketch_quantity sketch_unit
call 'survey.gp' '1' (sprintf('%s * (%s)', expression(result), scale))
least = survey_least
most = survey_most
# The ceiling is drawn if all points have the same, and it leaves them room.
call 'survey.gp' '1' (sprintf('100 * %s * (%s) / cell("pct_of_ceiling")', expression(result), scale))
ceiling = surveyed > 0 && survey_most < 1.01 * survey_least && survey_most < 2 * most ? survey_most : NaN
# However few the points, they are all that the experiment has.
is_full(run) = 1

do for [shown = 1:panel_count] {
    scale = sketch_scale
    call 'rate_axis.gp' sketch_quantity sketch_unit
    if (known(ceiling)) { y_label = y_label . "; line: ceiling" }
    log_x = sketch_log_x
    bytes_x = sketch_bytes_x
    log_y = sketch_log_y
    y_from = log_y ? least : 0
    y_to = most
    level = ceiling
    model_look = 'marks'
    categories = sketch_categories
    if (categories ne "") {
        look = 'bars'
        lanes = |sketch_curves| > 1 ? 'both' : 'runs'
    }
    do for [drawn = 1:|sketch_curves|] {
        call 'curve.gp' (sketch_curves[drawn] eq "" ? experiment : sketch_curves[drawn]) \
            (sketch_curve_rows[drawn] . ' && ' . sketch_panel_rows[shown])
    }
    call 'panel.gp' (sketch_panels[shown])
}
