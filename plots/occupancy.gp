call 'figure.gp' 'occupancy' 'gb_per_s' 3

array keys[3] = ['(cell("shared_bytes") / 1024)', 'threads', 'resident_warps']
array labels[3] = ['shared memory a block (KiB)', 'threads in a block', 'resident warps an SM']
array titles[3] = ['Limited by shared memory', 'Limited by block size', 'The warps that shared memory leaves']
array steps[3] = [32, 128, 8]
do for [n = 1:3] {
    x = keys[n]
    x_label = labels[n]
    x_from = 0
    x_step = steps[n]
    call 'rate_axis.gp' 'copy' 'GB/s'
    # Blocks fit in whole numbers, so the model jumps between the points.
    model_look = n == 3 ? 'curve' : 'marks'
    limit = n == 2 ? 'block-size' : 'shared'
    call 'curve.gp' '16 B loads' 'variant(limit) && is("load_bytes", "16")'
    if (n == 3) {
        call 'note.gp' (finding('90%% from %s warps', 'warps_to_saturate_dram'))
    }
    call 'curve.gp' '4 B loads' 'variant(limit) && is("load_bytes", "4")'
    call 'panel.gp' (titles[n])
}
