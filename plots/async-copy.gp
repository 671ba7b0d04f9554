call 'figure.gp' 'async-copy' 'gb_per_s' 4
bar_panels = 'some'
multiples = !crowded
shared_key = !crowded
call 'survey.gp' '1' 'gb_per_s' 'text_of("variant")'
has_map = place_in(survey_keys, "tensor-map") > 0
has_multicast = place_in(survey_keys, "multicast") > 0
panel_count = 4 + has_map + has_multicast
call 'rate_axis.gp' 'rate' 'GB/s'
call 'survey.gp' '!known(cell("sharers"))' ('cell("gb_per_s") * (' . scale . ')')
ways = 'plain cp-async bulk' . (has_map ? ' tensor-map' : '')

x = '(cell("in_flight_bytes") / 1024)'
x_label = 'in flight on an SM (KiB)'
do for [n = 1:3 + has_map] {
    way = word(ways, n)
    call 'rate_axis.gp' 'rate' 'GB/s'
    log_x = 2
    y_to = survey_most
    call 'curve.gp' 'more stages' 'variant(way) && is("blocks_per_sm", "1")'
    call 'note.gp' (finding('8 stages: %s×', word('register_prefetch async_copy bulk_copy tensor_map', n) . '_speedup'))
    call 'curve.gp' 'more blocks' 'variant(way) && is("stages", "1")'
    call 'panel.gp' (word("'Plain loads' cp.async 'Bulk copies' 'Tensor map'", n))
}

categories = "'plain, 1' 'plain, 8' 'cp.async, 8' 'bulk, 8'" . (has_map ? " 'map, 8'" : "")
x = '(is("stages", "8") ? 1 + place_in(ways, text_of("variant")) : is("stages", "1") && variant("plain"))'
call 'rate_axis.gp' 'rate' 'GB/s'
look = 'bars'
call 'curve.gp' '' (x . ' && is("blocks_per_sm", "1")')
call 'panel.gp' 'One block, by stages'

if (has_multicast) {
    ways = 'apart unicast multicast'
    categories = ways
    x = '(place_in(ways, text_of("variant")))'
    call 'rate_axis.gp' 'rate' 'GB/s'
    look = 'bars'
    call 'curve.gp' '' (x . ' && is("blocks_per_sm", "2") && is("sharers", "8") && is("source", "l2")')
    call 'panel.gp' 'From L2, to 8 sharers'
}
