call 'figure.gp' 'tensor' 'gop_per_s' 4
multiples = 1
least_facet_in = 0.6
bar_panels = 'some'
panel_height_in = 1.66
of_kind(kind, instruction) = variant(kind) && is("instruction", instruction) && is("data", "random")
fastest(unused) = is("instruction", known(recalled("wgmma")) ? "wgmma" : "mma")
call 'survey.gp' '1' 'gop_per_s' 'text_of("variant")'
kinds = "burst" . (place_in(survey_keys, "sparse") ? " sparse" : "")
call 'survey.gp' '1' 'gop_per_s' 'is("instruction", "wgmma") ? "wgmma" : "other"'
instructions = "mma" . (place_in(survey_keys, "wgmma") ? " wgmma" : "")
fastest_rate = survey_most
panel_count = 2 + words(kinds) * words(instructions)
name_of(instruction) = instruction eq "mma" ? "mma.sync" : instruction

do for [kind in kinds] {
    x = '(place_in(formats, text_of("format")))'
    y_label = 'rate (TFLOP/s, or TOP/s)'
    do for [way in instructions] {
        # FP64 is only dense and by mma.sync, and a sweep has sparse FP8 only by wgmma.
        has_fp64 = way eq "mma" && kind eq "burst"
        has_fp8 = way eq "wgmma" || kind eq "burst"
        formats = (has_fp64 ? 'fp64 ' : '') . 'tf32 bf16 fp16 ' . (has_fp8 ? 'fp8 ' : '') . 'int8'
        categories = (has_fp64 ? 'FP64 ' : '') . 'TF32 BF16 FP16 ' . (has_fp8 ? 'FP8 ' : '') . 'INT8'
        scale = '1e-3'
        y_to = 1e-3 * fastest_rate
        look = 'bars'
        call 'curve.gp' '' (x . ' && of_kind(kind, way) && (variant("sparse") || is("warps", "8"))')
        call 'panel.gp' (name_of(way) . (kind eq "burst" ? ', 8 warps' : ', sparse'))
    }
    if (kind eq "sparse") { continue }

    x = 'warps'
    x_label = 'warps per SM'
    y_label = 'rate (TFLOP/s)'
    scale = '1e-3'
    log_x = 2
    do for [way in instructions] { call 'curve.gp' (name_of(way)) 'is("format", "fp16") && of_kind("burst", way)' }
    call 'panel.gp' 'FP16, by warps'

    categories = 'zeros random sustained'
    x = '(variant("sustained") ? 3 * is("data", "random") : ' . \
        'variant("burst") && fastest(0) && is("warps", "8") ? place_in(categories, text_of("data")) : 0)'
    scale = '1e-3'
    look = 'bars'
    call 'curve.gp' '' (x . ' && is("format", "fp16")')
    call 'panel.gp' (instructions eq "mma" ? 'FP16 by mma.sync' : 'FP16 at its fastest')
}
