# Every bottleneck's cost and cure: the ratios in summary.csv that have a headline.

load 'style.gp'
set datafile columnheaders
summary(run) = word(runs, run) . "/summary.csv"

array bottlenecks[10] = ["transfers", "memory bandwidth", "coalescing", "occupancy", "divergence", \
    "barriers", "partial wave", "latency", "launches", "offload"]
most_rows = 64
array row_name[most_rows]
array row_text[most_rows]
array row_kind[most_rows]
array row_group[most_rows]
array ratio[most_rows * run_count]
do for [i = 1:|ratio|] { ratio[i] = 0 }
row_count = 0
largest = 2

# The row of a constant, which is added if it is new.
row_of(name) = (found = int(sum [i = 1:row_count] (row_name[i] eq name ? i : 0)), found ? found : \
    (row_count = row_count + 1, row_name[row_count] = name, row_text[row_count] = strcol("headline"), \
    row_kind[row_count] = kind, row_group[row_count] = group, row_count))
keep(value) = (ratio[(row_of(strcol("name")) - 1) * run_count + run] = value, \
    largest = value > largest ? value : largest, 0)
do for [group = 1:|bottlenecks|] {
    do for [kind in "cost cure"] {
        do for [run = 1:run_count] {
            set table $unused
            plot summary(run) using (is("bottleneck", bottlenecks[group]) && is("kind", kind) && \
                is("unit", "x") && !is("headline", "") && cell("value") > 0 && row_count < most_rows \
                ? keep(cell("value")) : 0) with table
            unset table
        }
    }
}
reset

# Heights are in inches, from the top.
bar = 0.105
row_height = 0.05 + bar * run_count
groups = sum [i = 1:row_count] (i == 1 || row_group[i] != row_group[i - 1])
body = row_count ? row_count * row_height + groups * 0.19 + 0.04 : 1
panel_height_in = body + 0.55
call 'figure.gp' 'overview' 'value' 1
set origin 0, 0
set size 1, panel_height_in / height_in
set lmargin at screen 0.5
set rmargin at screen 0.97
set tmargin at screen (panel_height_in - 0.05) / height_in
set bmargin at screen 0.5 / height_in
set border 1
unset ytics
unset key
set grid xtics noytics
set logscale x 10
set format x "%h×"
set xlabel "slowdown, or speed-up from the cure" offset screen -0.235, 0

at = 0
do for [row = 1:row_count] {
    if (row == 1 || row_group[row] != row_group[row - 1]) {
        set label bottlenecks[row_group[row]] at screen 0.02, first at + 0.11 font "Arial Bold,10"
        at = at + 0.19
    }
    is_cure = row_kind[row] eq "cure"
    set label (is_cure ? "cure: " : "") . row_text[row] at screen 0.035, first at + row_height / 2 \
        font ",8.5" textcolor rgb ink
    do for [run = 1:run_count] {
        factor = ratio[(row - 1) * run_count + run]
        top = at + 0.025 + (run - 1) * bar
        if (factor > 0) {
            pen = colour(run_count > 1 ? run : is_cure ? 1 : 5)
            set object rectangle from 1, top + 0.012 to factor, top + bar - 0.012 front linewidth 0.8 \
                fillcolor rgb pen fillstyle solid (is_cure ? 0.3 : 1) border linecolor rgb pen
            set label sprintf(factor < 99.5 ? "%.3g×" : "%.0f×", factor) \
                at (factor > 1 ? factor : 1), top + bar / 2 offset character 0.5, 0 font ",8.5" front
        }
        if (exists("census")) { print sprintf("curve 1 %d %d %s", run, factor > 0, row_name[row]) }
    }
    at = at + row_height
}
if (!row_count) { set label "not measured" at screen 0.5, graph 0.5 center textcolor rgb ink }
plot [0.8:largest ** 1.35] [body:0] -1 notitle
unset multiplot
unset output
