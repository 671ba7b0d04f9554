# Chooses the ends of both axes. y_share then gives a value's place on its axis, from 0 to 1.

if (bytes_x) { log_x = 2 }
reach_down(least, wanted, base) = warp(drawable(wanted, base) ? smaller(least, wanted) : least, base)
reach_up(most, wanted, base) = warp(drawable(wanted, base) ? larger(most, wanted) : most, base)
# A lone value still needs an axis.
span(least, most, base) = most - least > 1e-9 * abs(most) ? most - least : base ? 8.0 : larger(abs(most), 1.0)

x_start = reach_down(x_least, x_from, log_x)
x_end = reach_up(x_most, x_to, log_x)
padding = span(x_start, x_end, log_x) * (x_start == x_end ? 0.2 : smaller(0.06 / frame_width, 0.06))
if (look eq "bars") { padding = 0.7 }
x_start = sideways ? 0.4 : x_start - padding
x_end = sideways ? words(categories) + 0.6 : x_end + padding

y_start = reach_down(smaller(y_least, level), y_from, log_y)
y_end = reach_up(larger(y_most, level), y_to, log_y)
padding = span(y_start, y_end, log_y) * (y_start == y_end ? 0.2 : 0.07)
y_start = !log_y && y_start == 0 ? 0 : y_start - padding
# Bars have their values at their ends.
y_end = y_end + padding + (sideways && look eq "bars" ? (y_end - y_start) * 0.26 / larger(frame_width - 0.26, 0.3) : 0)

y_share(number) = (warp(number, log_y) - y_start) / (y_end - y_start)
