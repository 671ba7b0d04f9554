# Divides the page among the panels, under a heading that names the runs, and opens it.

if (only_panel) {
    shared_key = 0
    shared_rows = 0
}
shown_count = only_panel ? 1 : panel_count
widest_category(unused) = (widest = 0, \
    sum [word_at = 1:words(categories)] (widest = larger(widest, small_text_in(category_name(word_at)))), widest)
least_cell_in = multiples ? 1.5 : !names_runs ? widest_category(0) + 1.15 : crowded ? 3 : 2.3
most_across = shared_rows ? shown_count : larger(1, floor(width_in / least_cell_in))
panels_down = ceil(1.0 * shown_count / most_across)
panels_across = ceil(1.0 * shown_count / panels_down)
gutter_in = shared_rows ? widest_category(0) + 0.06 : 0
cell_in = (width_in - gutter_in) / (1.0 * panels_across)
if (panel_height_in == 0) {
    panel_height_in = smaller(larger(1.65, smaller(0.56 * cell_in, 2.8)), larger(1.5, 4.6 / panels_down)) + \
        line_in * (!shared_key + (crowded && !multiples))
}

# Entries of a key flow along rows. This gives an entry's left edge, and leaves its row in flow_row.
flow(entry_in, room_in) = (flow_at > 0 && flow_at + entry_in > room_in ? (flow_at = 0, flow_row = flow_row + 1) : 0, \
    flow_at = flow_at + entry_in + 0.12, flow_at - entry_in - 0.12)
marker_in = 0.1
# A panel that stands alone has bars or markers, not both.
key_bars = only_panel && bar_panels ne "all" ? (look eq "bars" ? "all" : "none") : bar_panels
key_has_bar = run_count > 1 && key_bars ne "none"
key_has_marker = run_count > 1 && key_bars ne "all"
swatch_in = 0.16
name_in(run) = key_has_bar * swatch_in + key_has_marker * (marker_in + 0.02) + small_text_in(key_name(run))
doubt_key(cross, hollow) = (cross && hollow ? "crossed, hollow or ?" : cross ? "crossed" : "hollow or ?") . ": doubted"
# The later panels are not drawn yet, so there must be room for the longest.
doubt_key_in = (sum [each = 1:run_count] is_doubted(each)) > 0 ? small_text_in(doubt_key(1, 1)) : 0
model_in = experiment eq "overview" || !names_runs ? 0 : 0.2 + small_text_in("model")
flow_at = 0
flow_row = 1
do for [run = 1:run_count * names_runs] { unused = flow(name_in(run), width_in - 0.06) }
if (doubt_key_in > 0) { unused = flow(doubt_key_in, width_in - 0.06) }
if (model_in > 0) { unused = flow(model_in, width_in - 0.06) }
heading_rows = flow_at > 0 ? flow_row : 0
heading_in = (heading_rows + shared_key) * line_in + 0.04
height_in = heading_in + panels_down * panel_height_in

# Texts are placed for the widths of Arial. Without it or a twin, fontconfig gives DejaVu Sans, which is wider.
font_scale = (format eq "pdf" || format eq "png") && strstrt(system("fc-match Arial 2>/dev/null || true"), "DejaVu") ? 0.88 : 1
if (format eq "svg") {
    set terminal svg size width_in * 96, height_in * 96 font plain_font noenhanced background "white"
}
if (format eq "pdf") {
    set terminal pdfcairo size width_in, height_in font plain_font noenhanced \
        fontscale 0.5625 * font_scale linewidth 1.4
}
if (format eq "tex") {
    set terminal cairolatex pdf input colourtext size width_in, height_in linewidth 1.4 header latex_font
}
if (format eq "png") {
    set terminal pngcairo size width_in * 300, height_in * 300 font plain_font noenhanced \
        fontscale 2.344 * font_scale linewidth 3 dashlength 2 pointscale 3.6 background "white"
}
# The program takes the figure from standard output, unless it is two files.
if (out ne "") { set output out }
if (exists("census")) { print sprintf("panels %d", panel_count) }
place_frame = 'set margins at screen across(frame_left), at screen across(frame_left + frame_width), ' . \
    'at screen down(frame_bottom), at screen down(frame_top)'
set multiplot
unset key
set tics nomirror out scale 0.4, 0
