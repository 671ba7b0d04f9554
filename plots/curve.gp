# call 'curve.gp' TITLE CONDITION
# Adds a curve to the panel: the measured rows that meet the condition, from each run. `x` and `y`
# are a column's name, or an expression that has parentheses. The rows of curve 2 and run 1 go to
# the data block $curve_2_1, as x, y, low, high, model, and their count to rows_2_1.

curve_count = curve_count + 1
eval sprintf("title_%d = ARG1", curve_count)
if (curve_count == 1) { x_least = 1e300; x_most = -1e300; y_least = 1e300; y_most = -1e300; modelled = 0 }

expression(text) = strstrt(text, "(") ? "(" . text . ")" : sprintf('cell("%s")', text)
scaled(text) = sprintf("%s * (%s)", expression(text), scale)
beside = y eq result ? scaled(y . "_low") . ", " . scaled(y . "_high") . ", " . scaled("model") \
    : "NaN, NaN, NaN"
drawable(value, base) = value == value && (!base || value > 0)
# Called once for each row that is kept.
note(at, value, low, high, model) = (rows = rows + 1, x_least = at < x_least ? at : x_least, \
    x_most = at > x_most ? at : x_most, models = models + (model == model), \
    y_least = value < y_least ? value : y_least, y_most = value > y_most ? value : y_most, \
    sprintf("%.10g,%.10g,%.10g,%.10g,%.10g", at, value, low == low ? low : value, \
        high == high ? high : value, model))
wanted = sprintf('is("status", "ok") && (%s) && drawable(%s, log_x || bytes_x) && drawable(%s, log_y)', \
    ARG2, expression(x), scaled(y))

do for [run = 1:run_count] {
    rows = 0
    models = 0
    file = word(runs, run) . "/" . experiment . ".csv"
    # The program says which runs have points; by hand, a missing file is an error.
    if (!exists("has_points") || word(has_points, run) eq "1") {
        set datafile columnheaders
        eval sprintf("set table $curve_%d_%d", curve_count, run)
        eval sprintf('plot file using (%s ? note(%s, %s, %s) : "#") with table', \
            wanted, expression(x), scaled(y), beside)
        unset table
        set datafile nocolumnheaders
    }
    eval sprintf("rows_%d_%d = rows; models_%d_%d = models", curve_count, run, curve_count, run)
    modelled = modelled || models > 0
    if (exists("census")) { print sprintf("curve %d %d %d %s", panel + 1, run, rows, ARG1) }
}
