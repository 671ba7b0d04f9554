call 'figure.gp' 'transfer' 'gb_per_s' 6
multiples = 1
x = 'size_bytes'
x_label = 'size'
y_label = 'rate (GB/s)'
call 'survey.gp' 'variant("h2d") || variant("d2h")' 'gb_per_s'

# Mapped memory stands apart, because its curve would hide that of pinned memory.
do for [memories in "'pinned pageable' mapped"] {
    do for [direction in "h2d d2h"] {
        bytes_x = 1
        y_to = 1.15 * survey_most
        do for [memory in memories] {
            call 'curve.gp' memory 'variant(direction) && is("memory", memory)' \
                (finding(': %s', memory . '_' . direction . '_gb_per_s'))
        }
        call 'panel.gp' ((memories eq 'mapped' ? 'Mapped, to the ' : 'To the ') . (direction eq 'h2d' ? 'device' : 'host'))
    }
}

bytes_x = 1
call 'curve.gp' 'pinned' 'variant("both") && is("memory", "pinned")'
call 'note.gp' (finding('%s in all', 'pinned_both_gb_per_s'))
call 'panel.gp' 'Both ways, pinned'

bytes_x = 1
call 'curve.gp' 'device memory' 'variant("d2d")'
call 'panel.gp' 'Within the device'
