call 'figure.gp' 'roofline' 'gop_per_s' 4
multiples = 1
x = 'flop_per_byte'
x_label = 'operations per byte read'
call 'survey.gp' '1' '(cell("gop_per_s") / 1e3)'

# A panel for each format, because all share the slope, and FP64 and INT32 may share a ceiling too.
do for [n = 1:4] {
    kind = word('fp32 fp64 fp16 int32', n)
    unit = kind eq 'int32' ? 'TOP/s' : 'TFLOP/s'
    y_label = 'rate (' . unit . ')'
    scale = '1e-3'
    log_x = 2
    log_y = 10
    y_from = survey_least
    y_to = 2.5 * survey_most
    call 'curve.gp' '' 'variant(kind)'
    call 'note.gp' (scaled_finding('%s ' . unit, kind . (kind eq 'int32' ? '_gop_per_s' : '_gflop_per_s'), 1e-3))
    if (n == 1) { call 'note.gp' (finding('ridge at %s', 'ridge_flop_per_byte')) }
    call 'panel.gp' (word('FP32 FP64 FP16 INT32', n))
}
