call 'figure.gp' 'divergence-imbalance' 'time_ns' 2

# In units of the control's time.
as_slowdown = 'cell("slowdown") / cell("time_ns")'

x = 'width'
scale = as_slowdown
set xlabel 'independent trip counts in a warp'
set ylabel 'slowdown against equal trips'
log_x = 2
set xrange [0.9:35]
set yrange [0:*]
do for [distribution in "binomial poisson uniform geometric negative-binomial"] {
    call 'curve.gp' distribution 'variant("drawn") && is("distribution", distribution)'
}
call 'panel.gp'

x = '(is("distribution", "binomial") + 2 * is("distribution", "uniform") + 3 * is("distribution", "poisson") + 4 * is("distribution", "negative-binomial") + 5 * is("distribution", "geometric"))'
y = 'slowdown'
set xlabel 'distribution, 32 trip counts in a warp'
set xrange [0.5:5.5]
set xtics ("binom." 1, "uniform" 2, "Poisson" 3, "neg. bin." 4, "geom." 5)
set yrange [0:*]
call 'curve.gp' 'as drawn' 'variant("drawn") && is("width", "32")'
call 'curve.gp' 'sorted' 'variant("sorted")'
call 'panel.gp'
