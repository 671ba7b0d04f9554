call 'figure.gp' 'granularity' 'cycles' 3
y_label = 'load (cycles)'

x = 'stride_bytes'
x_label = 'stride (bytes)'
log_x = 2
call 'curve.gp' 'from L2' 'variant("in-order")'
call 'note.gp' (finding('a sector of %s B', 'sector_bytes'))
call 'curve.gp' 'from DRAM' 'variant("from-dram")'
call 'panel.gp' 'In order'

x = 'footprint_bytes'
x_label = 'footprint'
bytes_x = 1
do for [stride in "32 128 512"] {
    call 'curve.gp' (stride . ' B apart') 'variant("scattered") && is("stride_bytes", stride)'
}
call 'note.gp' (finding('a word takes a line of %s B', 'cache_line_bytes'))
call 'panel.gp' 'In random order, until L1 overflows'

x_label = 'memory spanned'
# A miss in the TLB adds a few percent.
y_from = NaN
bytes_x = 1
call 'curve.gp' '' '(variant("pages") || variant("many-pages"))'
call 'note.gp' (scaled_finding('the TLB reaches %s MiB', 'tlb_reach_bytes', 2.0 ** -20))
call 'note.gp' (scaled_finding('the next level reaches %s GiB', 'tlb_second_reach_bytes', 2.0 ** -30))
call 'panel.gp' 'From L2, over ever more pages'
