# Every bottleneck's cost and cure: the ratios in summary.csv that have a headline.

call 'figure.gp' 'overview' 'value' 1
bar_panels = 'all'

array bottlenecks[11] = ["transfers", "memory bandwidth", "coalescing", "occupancy", "divergence", \
    "barriers", "partial wave", "compute", "latency", "launches", "offload"]
most_rows = 64
array row_name[most_rows]
array row_text[most_rows]
array row_kind[most_rows]
array row_group[most_rows]
array ratio[most_rows * run_count]
array ratio_doubted[most_rows * run_count]
do for [i = 1:|ratio|] { ratio[i] = 0 }
row_count = 0
largest = 2

subject_mark(unused) = is("subject", "host") || is("subject", "link") ? " (" . strcol("subject") . ")" : ""
# The row of a constant, which is added if it is new.
row_of(name) = (found = int(sum [i = 1:row_count] (row_name[i] eq name ? i : 0)), found ? found : \
    (row_count = row_count + 1, row_name[row_count] = name, row_kind[row_count] = kind, row_group[row_count] = group, \
    row_text[row_count] = (kind eq "cure" ? "cure: " : "") . strcol("headline") . subject_mark(0), \
    row_count))
keep(number) = (bar_at = (row_of(strcol("name")) - 1) * run_count + run, ratio[bar_at] = number, \
    ratio_doubted[bar_at] = row_doubted(0), largest = larger(largest, number), "")
do for [group = 1:|bottlenecks|] {
    do for [kind in "cost cure"] {
        do for [run = 1:run_count] {
            call 'read.gp' 'summary' '$unused' ('is("bottleneck", bottlenecks[group]) && is("kind", kind) && is("unit", "x") && ' . \
                '!is("headline", "") && cell("value") > 0 && row_count < most_rows') 'keep(cell("value"))'
        }
    }
}

# A wide page takes two columns, which part between two bottlenecks.
is_wide = width_in >= 6.5

# A name that would leave its bars too little room goes on in further lines, parted at spaces.
indent_in = 0.11
name_room_in = width_in / (is_wide ? 2.0 : 1.0) - 0.95
name_line_in = 0.1
line_end(text) = small_text_in(text) <= name_room_in ? strlen(text) : (end_at = 0, \
    sum [space_at = 2:strlen(text)] (end_at = text[space_at:space_at] eq " " && \
        (!end_at || small_text_in(text[:space_at - 1]) <= name_room_in) ? space_at - 1 : end_at), \
    end_at ? end_at : strlen(text))
first_line(text) = text[:line_end(text)]
later_lines(text) = text[line_end(text) + 2:]
array row_lines[most_rows]
names_in = 1
do for [row = 1:row_count] {
    row_lines[row] = 0
    rest = row_text[row]
    while (rest ne "") {
        row_lines[row] = row_lines[row] + 1
        names_in = larger(names_in, smaller(small_text_in(first_line(rest)), name_room_in) + indent_in + 0.04)
        rest = later_lines(rest)
    }
}

bar_in = run_count > 1 ? 0.08 : 0.095
row_in(row) = 0.03 + larger(bar_in * run_count, name_line_in * row_lines[row] - 0.005)
group_in = 0.15
starts_group(row) = row == 1 || row_group[row] != row_group[row - 1]
body_in(first, last) = sum [i = first:last] (row_in(i) + group_in * starts_group(i))
taller_in(row) = larger(body_in(1, row - 1), body_in(row, row_count))
parting = row_count + 1
do for [row = 2:(is_wide ? row_count : 0)] {
    if (starts_group(row) && taller_in(row) < taller_in(parting)) { parting = row }
}
column_count = parting <= row_count ? 2 : 1
frame_height = taller_in(parting) + (row_count ? 0.04 : 1)
panel_height_in = frame_height + 0.36 + (run_count > 1) * line_in
load 'page.gp'
cell_in = width_in / (1.0 * column_count)
frame_bottom = heading_in + frame_height
set border 1 linecolor rgb ink linewidth 0.8
unset ytics

do for [column_at = 1:column_count] {
    cell_left = (column_at - 1) * cell_in
    frame_left = cell_left + names_in
    frame_width = cell_left + cell_in - 0.05 - frame_left
    set margins at screen across(frame_left), at screen across(frame_left + frame_width), \
        at screen down(frame_bottom), at screen down(heading_in)
    axis_start = log(0.8)
    axis_end = log(largest) * frame_width / (frame_width - 0.3)
    place_of(factor) = frame_left + frame_width * (log(factor) - axis_start) / (axis_end - axis_start)
    call 'tics.gp' 'x' axis_start axis_end 10 0 0 ''
    set grid xtics back linecolor rgb "#E4E4E4" linewidth 0.6 linetype 1
    set label "slowdown, or speed-up from the cure (×)" right font small_font textcolor rgb ink \
        at screen across(frame_left + frame_width), down(frame_bottom + 0.25)

    at = 0
    do for [row = (column_at == 1 ? 1 : parting):(column_at == 1 ? parting - 1 : row_count)] {
        if (starts_group(row)) {
            set label bottlenecks[row_group[row]] at screen across(cell_left + 0.03), first at + 0.09 font bold_font textcolor rgb ink
            at = at + group_in
        }
        is_cure = row_kind[row] eq "cure"
        rest = row_text[row]
        do for [line_at = 1:row_lines[row]] {
            set label first_line(rest) font small_font textcolor rgb ink at screen across(cell_left + indent_in), \
                first at + row_in(row) / 2 + (line_at - (row_lines[row] + 1) / 2.0) * name_line_in
            rest = later_lines(rest)
        }
        do for [run = 1:run_count] {
            factor = ratio[(row - 1) * run_count + run]
            middle = at + row_in(row) / 2 + (run - (run_count + 1) / 2.0) * bar_in
            if (factor > 0) {
                hollow = ratio_doubted[(row - 1) * run_count + run]
                any_hollow = any_hollow || hollow
                pen = colour(run_count > 1 ? run : is_cure ? 1 : 4)
                set object rectangle from 1, middle - 0.4 * bar_in to factor, middle + 0.4 * bar_in front linewidth 0.7 \
                    fillcolor rgb pen fillstyle solid (hollow ? 0 : is_cure ? 0.3 : 1) border linecolor rgb pen
                set label rounded(factor) . (hollow ? "×?" : "×") at larger(factor, 1), middle offset character 0.4, 0 font ",8" textcolor rgb ink front
                if (exists("titled_points")) {
                    series = (row - 1) * run_count + run
                    print sprintf("series %d\t", series) . names[run] . ", " . row_text[row] . (is_cure ? "\tspeed-up (×)" : "\tslowdown (×)")
                    set label outline(place_of(1), place_of(factor), heading_in + middle - 0.4 * bar_in, heading_in + middle + 0.4 * bar_in) . \
                        sprintf("|%d|%.7g", series, factor) . (hollow ? "|doubted" : "") at 1, middle hypertext point pointtype 7 linecolor rgb "#FF000000"
                }
            }
            if (exists("census")) { print sprintf("curve 1 %d %d %s", run, factor > 0, row_name[row]) }
        }
        at = at + row_in(row)
    }
    if (!row_count) { set label "not measured" at screen 0.5, graph 0.5 center textcolor rgb host_grey }
    if (column_at == column_count) {
        # Each ratio is against the same card's control, so a faster control lengthens the bar.
        if (run_count > 1) {
            set label "a longer bar need not mean a slower card" right font small_font textcolor rgb host_grey \
                at screen across(frame_left + frame_width), down(frame_bottom + 0.25 + line_in)
        }
        load 'heading.gp'
    }
    plot [] [frame_height:0] -1
    unset label
    unset object
}
unset multiplot
unset output
