# For an experiment that has no script of its own, such as a user's. The program lays the figure
# out, in the variables that start with `sketch_`.

call 'figure.gp' sketch_experiment sketch_result (|sketch_panels|)
multiples = panel_count > 2
shared_key = panel_count > 1 && |sketch_curves| > 1
bar_panels = sketch_categories eq "" ? "none" : "all"
x = sketch_x
x_label = sketch_x_label
y_label = sketch_y_label
call 'survey.gp' '1' result

do for [shown = 1:panel_count] {
    log_x = sketch_log_x
    bytes_x = sketch_bytes_x
    log_y = sketch_log_y
    y_from = log_y ? survey_least : 0
    y_to = survey_most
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
