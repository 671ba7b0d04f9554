call 'figure.gp' 'round-trip' 'time_us' 2
y_label = 'request to answer (µs)'

# Each further nine takes the same width.
x = '(-log10(1 - cell("percentile") / 100))'
x_shown = 'text_of("percentile")'
x_label = 'percentile'
x_tics = '50 0.301 90 1 99 2 99.9 3'
x_from = 0.301
x_to = 3
call 'curve.gp' 'behind a full grid' 'variant("behind") && cell("background_us") == 100'
call 'curve.gp' 'on an idle card' 'variant("idle")'
call 'note.gp' (finding('median %s µs', 'round_trip_p50_us'))
call 'panel.gp' 'Idle, or behind a kernel of 100 µs'

x = 'background_us'
x_label = "the other stream's kernel (µs)"
x_from = 0
call 'curve.gp' 'behind a full grid' 'variant("behind") && cell("percentile") == 50'
call 'curve.gp' 'beside a small one' 'variant("beside") && cell("percentile") == 50'
call 'panel.gp' 'The median request'
