call 'figure.gp' 'banks' 'cycles' 2
x = '(variant("broadcast") ? 0 : cell("stride"))'
x_label = 'stride (words)'
y_label = 'load (cycles)'

do for [warps in "1 32"] {
    x_step = 8
    log_y = warps eq "1" ? 0 : 2
    # The cost follows a stride's factors, so neighbours say nothing of each other.
    look = 'unjoined'
    model_look = 'marks'
    call 'curve.gp' 'strided' 'variant("strided") && is("warps", warps)'
    if (warps eq "1") { call 'note.gp' (finding('%s cycles a conflict', 'bank_conflict_cycles')) }
    call 'curve.gp' 'padded' 'variant("padded") && is("warps", warps)'
    if (warps eq "32") { call 'note.gp' (finding('%s× faster', 'bank_padding_speedup')) }
    call 'curve.gp' 'broadcast' 'variant("broadcast") && is("warps", warps)'
    call 'panel.gp' (warps eq "1" ? 'One warp' : '32 warps')
}
