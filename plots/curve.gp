# call 'curve.gp' TITLE CONDITION [FINDING]
# Adds a curve to the panel: the measured rows that meet the condition, from each run. A finding
# is written after its title. The rows of curve 2 and run 1 go to the data block $curve_2_1, as x, y,
# low, high, model, x as it is shown, the largest of y, high and model, and 1 if the row is doubted.

curve_count = curve_count + 1
curve_is = int(sum [each = 1:style_count] (style_title[each] eq ARG1 ? each : 0))
if (!curve_is) {
    style_count = style_count + 1
    curve_is = style_count
    style_title[curve_is] = ARG1
    style_on_host[curve_is] = on_host
    style_drawn[curve_is] = 0
}
curve_style[curve_count] = curve_is
curve_label[curve_count] = ARG1 . (ARGC > 2 ? ARG3 : "")
curve_notes[curve_count] = ""
on_host = 0

scaled(text) = sprintf("%s * (%s)", expression(text), scale)
beside(own, usual) = scaled(own eq "" && y eq result ? usual : own)
drawable(number, base) = known(number) && abs(number) < 1e100 && (!base || number > 1e-100)
or_else(number, other) = drawable(number, log_y) ? number : other
widen(number) = (y_least = smaller(y_least, number), y_most = larger(y_most, number))
note_leap(place) = (leap = larger(leap, abs(place - last_place)), last_place = place)
# A wild interval may leave the panel, so that it does not flatten the curves.
keep_row(at, number, low, high, model, shown) = (row_count = row_count + 1, note_leap(warp(at, log_x || bytes_x)), \
    has_gap = has_gap || left_out, has_doubt = has_doubt || row_doubted(0), \
    model_count = model_count + known(model), x_least = smaller(x_least, at), x_most = larger(x_most, at), \
    widen(number), widen(or_else(model, number)), widen(larger(or_else(low, number), number / 3.0)), \
    widen(smaller(or_else(high, number), number * (log_y ? 3 : 1.3))), \
    filled_rows = filled_rows . (categories eq "" ? "" : sprintf("(%g)", at)), \
    strays = strays || !(abs(model - number) <= 0.3 * abs(number)), \
    sprintf("%.12g,%.10g,%.7g,%.7g,%.7g,%s,%.7g,%d", at, number, or_else(low, number), or_else(high, number), \
        or_else(model, NaN), shown, larger(larger(number, high), model), row_doubted(0)))
leave_row(unused) = (left_out = row_count > 0, "#")
curve_row = sprintf('(%s && drawable(%s, log_x || bytes_x) && drawable(%s, log_y) ? keep_row(%s, %s, %s, %s, %s, %s) : leave_row(0))', \
    source eq experiment ? 'is("status", "ok")' : "1", expression(x), scaled(y), expression(x), scaled(y), \
    beside(y_low, y . "_low"), beside(y_high, y . "_high"), beside(y_model, "model"), \
    x_shown ne "" ? x_shown : sprintf('sprintf("%%.12g", %s)', expression(x)))

curve_rows = ARG2
do for [run = 1:run_count] {
    row_count = 0
    model_count = 0
    left_out = 0
    has_gap = 0
    has_doubt = 0
    strays = 0
    leap = 0
    last_place = NaN
    call 'read.gp' (source) (block_of(curve_count, run)) curve_rows curve_row
    point_count = point_count + row_count
    series_rows[series_of(curve_count, run)] = row_count
    series_doubted[series_of(curve_count, run)] = has_doubt
    series_strays[series_of(curve_count, run)] = strays
    series_leap[series_of(curve_count, run)] = is_full(run) ? 0 : leap
    # The model is known only at the points. A line between them must not claim more than that.
    series_model[series_of(curve_count, run)] = !model_count ? "none" \
        : model_count < 2 || categories ne "" || look eq "bars" ? "marks" \
        : model_look eq "straight" || (is_full(run) && !has_gap) ? model_look : "marks"
    if (exists("census")) { print sprintf("curve %d %d %d %s", panel + 1, run, row_count, ARG1) }
}
