# Turns the panel's curves into the elements of one plot command: bars and lines first, then markers.

pair(at, number) = sideways ? sprintf("(%s):(%s)", number, at) : sprintf("(%s):(%s)", at, number)
# From one place to another, each as expressions for x and y.
segment(x1, y1, x2, y2) = pair(x1, y1) . ":" . pair(sprintf("(%s) - (%s)", x2, x1), sprintf("(%s) - (%s)", y2, y1)) . \
    " with vectors nohead"
x_room = sideways ? frame_height : frame_width
y_room = sideways ? frame_width : frame_height
# An x moved along its axis by some inches, and what to draw in place of an interval too short to see.
x_plus(at, inches) = unwarp(warp(at, log_x) + inches * (x_end - x_start) / x_room, log_x)
if_long(at, low, high) = (y_share(high) - y_share(low)) * y_room > 0.04 ? at : NaN
# In a category or among bars, the runs or the curves stand side by side.
lane_count = (lanes eq "runs" ? 1 : curve_count) * (lanes eq "curves" ? 1 : run_count)
lane = sideways || look eq "bars" ? 0.8 / lane_count : 0
lane_in = lane * x_room / (x_end - x_start)
mark_in = look eq "bars" ? lane_in / 2 : smaller(0.045, sideways ? lane_in / 2 : 1)
x_share(at) = (warp(at, log_x) - x_start) / (x_end - x_start)
area_of(x1, x2, y1, y2) = sideways \
    ? outline(frame_left + frame_width * y_share(y1), frame_left + frame_width * y_share(y2), \
        frame_top + frame_height * x_share(x1), frame_top + frame_height * x_share(x2)) \
    : outline(frame_left + frame_width * x_share(x1), frame_left + frame_width * x_share(x2), \
        frame_bottom - frame_height * y_share(y1), frame_bottom - frame_height * y_share(y2))

elements = extra
markers = ""
do for [curve_at = 1:curve_count] {
    do for [run = 1:run_count] {
        series = series_of(curve_at, run)
        if (series_rows[series] > 0 && (!only_curve || curve_at == only_curve)) {
            style = curve_style[curve_at]
            style_drawn[style] = 1
            modelled = series_model[series]
            has_doubt = series_doubted[series]
            any_model = any_model || modelled ne "none"
            data = block_of(curve_at, run) . " using "
            hue = look eq "bars" ? colour(run) : pen_of(style, run)
            pen = sprintf(' linecolor rgb "%s"', hue)
            line_pen = look eq "bars" ? ' linecolor rgb ink' : pen
            here = sprintf("$1 + %g", lane * ((lanes eq "runs" ? run : lanes eq "curves" ? curve_at : series) - (lane_count + 1) / 2.0))

            if (look eq "bars") {
                bar_x = sprintf("(%s - %g):(%s + %g)", here, 0.45 * lane, here, 0.45 * lane)
                bar_y = sprintf("(%.10g):2", unwarp(y_start, log_y))
                box = ":" . (sideways ? bar_y . ":" . bar_x : bar_x . ":" . bar_y) . " with boxxyerror fillstyle "
                elements = elements . data . pair(here, "$8 > 0 ? NaN : $2") . box . \
                    sprintf("transparent solid %g noborder", bar_shade(run)) . pen . ", "
                if (has_doubt) {
                    any_hollow = 1
                    elements = elements . data . pair(here, "$8 > 0 ? $2 : NaN") . box . "empty" . pen . " linewidth 0.7, "
                }
                if (sideways && lane_in > 0.07) {
                    markers = markers . data . pair(here, "$7") . \
                        ':(rounded($2) . ($8 > 0 ? "?" : "")) with labels left offset character 0.4, 0 font ",8" textcolor rgb ink, '
                }
            }
            if (modelled eq "marks") {
                elements = elements . data . segment(sprintf("x_plus(%s, %g)", here, -mark_in), "$5", \
                    sprintf("x_plus(%s, %g)", here, mark_in), "$5") . line_pen . " linewidth 0.9, "
            }
            if (has_line(series)) {
                elements = elements . data . "1:5 smooth unique with " . (modelled eq "steps" ? "fsteps" : "lines") . \
                    pen . " linewidth 0.9, "
            }
            if (has_dots(series)) {
                elements = elements . data . "1:2 smooth unique with lines" . pen . " linewidth 0.8 dashtype (3, 5), "
            }
            elements = elements . data . segment(sprintf("if_long(%s, $3, $4)", here), "$3", here, "$4") . \
                line_pen . " linewidth 0.7, "

            # Crowded markers shrink. A bar in a row needs none, but to carry its values.
            size = size_for(run) * (!sideways && series_rows[series] > 11 * frame_width ? 0.72 : 1)
            dot = sprintf(" pointtype %d pointsize %g linewidth 0.8", marker(look eq "bars" ? 1 : style, run), size) . \
                (sideways && look eq "bars" ? ' linecolor rgb "#FF000000"' : pen)
            if (exists("titled_points")) {
                series = panel * 1000 + series
                print sprintf("series %d\t", series) . names[run] . (panel_title eq "" ? "" : ", " . panel_title) . \
                    (style_title[style] eq "" || style_title[style] eq panel_title ? "" : ", " . style_title[style]) . \
                    "\t" . (sideways ? "" : x_label . (bytes_x ? " (bytes)" : "")) . "\t" . y_label
                area = look eq "bars" ? sprintf("area_of(%s - %g, %s + %g, %.10g, $2)", here, 0.45 * lane, here, 0.45 * lane, unwarp(y_start, log_y)) \
                    : extra_area ne "" ? sprintf("(run = %d, %s)", run, extra_area) : '""'
                markers = markers . data . pair(here, "$2") . sprintf(':(sprintf("%%s|%d|%%s|%%.7g%%s", %s, %s, $2, $8 > 0 ? "|doubted" : ""))', series, area, \
                    sideways ? "word(categories, int($1))" : "strcol(6)") . " with labels hypertext point" . dot . ", "
            } else {
                if (!sideways || look ne "bars") { markers = markers . data . pair(here, "$2") . " with points" . dot . ", " }
            }
            if (has_doubt && (!sideways || look ne "bars")) {
                any_cross = 1
                markers = markers . data . pair(here, "$8 > 0 ? $2 : NaN") . \
                    sprintf(" with points pointtype 2 pointsize %g linewidth 0.6 linecolor rgb ink, ", size + 0.6 * marker_size)
            }
        }
    }
}
elements = elements . markers
elements = elements[:strlen(elements) - 2]
