# call 'rate_axis.gp' WHAT UNIT
# A y axis for a rate: in its unit for one card, and as a share of each card's peak for several.

if (run_count > 1 && peaks_known) {
    scale = sprintf('cell("pct_of_peak") / cell("%s")', result)
    set ylabel ARG1 . " (% of peak)"
} else {
    set ylabel ARG1 . " (" . ARG2 . ")"
}
