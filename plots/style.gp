# How every figure looks, and what a figure's script may set. To change it, put a copy in a folder
# of your own, and give that to `warpgauge plot --scripts`. Lengths are in inches.
# A script also runs by hand, from this folder:
#   gnuplot -e "runs='../results/h100 ../results/h200'; format='pdf'" stride.gp
# `runs` lists the runs' folders, and the array `names` may name them. `out` names the file.
# `width_in`, `only_panel` (a number) and `shares` (1) do what the options of `warpgauge plot` do.

if (!exists("format")) { format = "svg" }
if (!exists("width_in")) { width_in = 3.5 }
if (!exists("only_panel")) { only_panel = 0 }
if (!exists("shares")) { shares = 0 }
set encoding utf8

# A script may set these after figure.gp and before its first panel.
#   panel_count      if it depends on the runs
#   panel_height_in  0 chooses it from the width and the number of panels
#   multiples        1 for small panels, two across a column
#   shared_key       1 names the curves once, above all panels
#   shared_rows      1 puts all panels side by side, with one set of `categories`
#   bar_panels       "none", "some" or "all", so that the key shows each run as it is drawn
#   names_runs       0 leaves the runs out of the key, where the rows name them
if (!exists("panel_height_in")) { panel_height_in = 0 }
multiples = 0
shared_key = 0
shared_rows = 0
bar_panels = "none"
names_runs = 1
category_name(n) = word(categories, n)
# From so many runs on, the curves of a panel stand side by side, if each gets so much room.
crowded_from = 4
least_facet_in = 0.7

# These last until they are set again. An expression has parentheses; anything else is a column.
#   x                  the expression or column along which the curves run
#   x_label, y_label   with the unit
x_label = ""
y_label = ""

# Each panel starts from these, and may set them before its curves.
#   y                  what is plotted, if not the result
#   y_low, y_high, y_model   its interval and its model, if y is not the result
#   scale              an expression by which all four are multiplied
#   source             "summary" plots constants in place of points
#   log_x, log_y       the base of a logarithmic axis
#   bytes_x            1 for an axis of sizes, in KiB, MiB and GiB
#   x_from, x_to, y_from, y_to   values that an axis must reach, or NaN; a linear y starts at 0
#   x_step, y_step     between tics
#   x_tics             pairs of a text and a place; x_shown is then an expression for the text
#                      that a point reports as its x
#   categories         the names of x = 1, 2, ..., which are drawn as rows
#   lanes              what stands side by side in a row: "runs", "curves" or "both"
#   look               "joined" (by dots, where no model's line does it), "unjoined" or "bars"
#   model_look         what is true of the model between two points: "straight"; "curve" or "steps",
#                      which only a full run has enough points for; or "marks", for nothing
#   level              a value of y at which to draw a line
#   extra              further plot elements, each followed by a comma
#   extra_area         if they are bars for the points: an expression of $1, $2 and `run`, made with
#                      area_of() in elements.gp, for where the report shows a point's value
# For the next curve only, on_host = 1 draws it in grey: it measures the CPU, not the card.
new_panel = 'curve_count = 0; point_count = 0; filled_rows = ""; on_host = 0; y = result; ' . \
    'y_low = ""; y_high = ""; y_model = ""; scale = "1"; source = experiment; log_x = 0; log_y = 0; ' . \
    'bytes_x = 0; x_from = NaN; x_to = NaN; y_from = 0; y_to = NaN; x_step = 0; y_step = 0; ' . \
    'x_tics = ""; x_shown = ""; categories = ""; look = "joined"; model_look = "curve"; lanes = "runs"; ' . \
    'level = NaN; extra = ""; extra_area = ""; x_least = 1e300; x_most = -1e300; y_least = 1e300; y_most = -1e300; ' . \
    'unset logscale; set autoscale; unset label; unset arrow; unset object'

# Each as #RRGGBB. From the palette of Okabe and Ito, in an order that also keeps neighbours apart in grey.
colours = "#0072B2 #E69F00 #009E73 #D55E00 #56B4E9 #CC79A7 #000000 #999933"
colour(n) = word(colours, (n - 1) % words(colours) + 1)
# As text, a colour is darkened until its contrast with white is about 5 to 1.
channel(n, which) = int("0x" . colour(n)[2 * which:2 * which + 1])
luminance(n) = sum [which = 1:3] word("0.2126 0.7152 0.0722", which) * (channel(n, which) / 255.0) ** 2.2
text_channel(n, which) = int(channel(n, which) * (0.15 / larger(luminance(n), 0.15)) ** (1 / 2.2))
text_colour(n) = sprintf("#%02X%02X%02X", text_channel(n, 1), text_channel(n, 2), text_channel(n, 3))
ink = "#222222"
host_grey = "#707070"
# Circle, triangle, square and so on, so that neighbours differ most: filled, or open for every other card.
marker(n, run) = int(word("7 9 5 11 13 15", (n - 1) % 6 + 1)) - ((run - 1) + (n - 1) / 6) % 2
marker_size = format eq "svg" ? 0.45 : format eq "png" ? 0.44 : 0.38
# An open marker rings a filled one, so that two cards that agree can both be seen.
size_for(run) = marker_size * (run % 2 ? 1 : 1.5)
bar_shade(run) = run % 2 ? 0.8 : 0.55

# Fonts are in 96ths of an inch: 10 is 7.5 points.
plain_font = "Arial,10"
small_font = ",9"
bold_font = "Arial Bold,10"
# For every text of the format tex.
latex_font = '\sffamily\fontsize{6.5}{8}\selectfont'
line_in = 0.135
# gnuplot cannot measure text. This errs on the wide side for Arial.
letter_em(letter) = strstrt("ijlft.,:;'()/ I", letter) ? 0.3 : strstrt("r-", letter) ? 0.35 \
    : strstrt("mwMW%", letter) ? 0.87 : strstrt("ABCDEGHKNOPQRSUVXY", letter) ? 0.72 : 0.57
text_in(text) = 10 / 96.0 * (sum [letter_at = 1:strlen(text)] letter_em(text[letter_at:letter_at]))
small_text_in(text) = 0.9 * text_in(text)
# From the page's top left corner.
across(inches) = inches / (1.0 * width_in)
down(inches) = 1 - inches / (1.0 * height_in)
# The outline of a bar, in which the report shows its value.
outline(left, right, top, bottom) = sprintf("M%.1f %.1fH%.1fV%.1fH%.1fz", 96 * left, 96 * top, 96 * right, 96 * bottom, 96 * left)

smaller(a, b) = b < a ? b : a
larger(a, b) = b > a ? b : a
# gnuplot 5.4 stops at an exponent that has no decimal point before it, as in 1e-05.
to_number(text) = real(strstrt(text, "e") && !strstrt(text, ".") ? text[:strstrt(text, "e") - 1] . "." . text[strstrt(text, "e"):] : text)
known(number) = number == number
rounded(number) = sprintf(abs(number) < 999.5 ? "%.3g" : "%.0f", number)
# To and from the scale on which an axis is even.
warp(number, base) = base ? log(number) : 1.0 * number
unwarp(number, base) = base ? exp(number) : number
