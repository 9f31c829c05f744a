#include "world/changes/view_filter.h"

#include "simd/native.h"
#include "world/view_record.h"

// ---- Making a filter ----

static void raise_band_limit(uint8_t* limit, uint32_t min_limit) {
    *limit = (uint8_t)heed_max(*limit, min_limit);
}

/// Whether `view_tags` matches any of the views in `tag_union`.
static bool tag_union_matches(heed_tag_union tag_union, uint32_t view_tags) {
    return view_tags == 0 ? tag_union.has_views : (view_tags & tag_union.tags) != 0;
}

static void view_filter_add(heed_view_filter* filter, const heed_state_filter* added,
                            const heed_counting_views* counting_views, const heed_view_snapshot* view) {
    bool has_distance_view = tag_union_matches(counting_views->distance_tags, added->view_tags);
    bool has_visibility_only_view = tag_union_matches(counting_views->visibility_only_tags, added->view_tags);
    bool is_used = heed_view_snapshot_matches_tags(view, added->view_tags);
    if (is_used && view->counts & HEED_COUNTS_VISIBILITY) {
        bool has_bands = view->counts & HEED_COUNTS_DISTANCE;
        raise_band_limit(has_bands ? &filter->visibility_limit : &filter->combined_limit, added->visibility_limit);
        raise_band_limit(&filter->combined_limit, added->combined_limit);
    }
    // With no view of its own that counts for distance, the reader uses the combined band, to which every view adds.
    bool uses_combined_band = has_visibility_only_view && !has_distance_view;
    if (view->counts & HEED_COUNTS_DISTANCE && (is_used || uses_combined_band)) {
        bool uses_visibility = is_used && view->counts & HEED_COUNTS_VISIBILITY;
        raise_band_limit(&filter->hidden_limit, uses_visibility ? added->hidden_limit : added->band_limit);
        raise_band_limit(&filter->visible_limit, added->band_limit);
        raise_band_limit(&filter->fallback_limit, has_visibility_only_view ? added->band_limit : 0);
    }
}

heed_view_filter heed_view_filter_make(const heed_change_set* first, const heed_counting_views* counting_views,
                                       const heed_view_snapshot* view) {
    heed_view_filter filter = {0};
    for (const heed_change_set* change_set = first; change_set != NULL; change_set = change_set->next) {
        for (uint32_t i = 0; i < change_set->filter_count; i++) {
            view_filter_add(&filter, &change_set->filters[i], counting_views, view);
        }
    }
    return filter;
}

// ---- Masks of a block's states ----

static const heed_state* get_view_block_states(const heed_view_snapshot* view, const heed_store* store,
                                               uint32_t block) {
    return store->state_tables.items[heed_view_record_from_snapshot(view)->state_table].states + block * HEED_BLOCK;
}

HEED_INLINE wide_byte read_lane_bands(const heed_state* states) {
    return wide_byte_and(wide_byte_read(states), wide_byte_splat(HEED_STATE_BAND_MASK));
}

HEED_INLINE uint64_t find_visible_lanes(const heed_state* states) {
    uint64_t lanes = 0;
    for (uint32_t lane = 0; lane < HEED_BLOCK; lane += BYTE_LANES) {
        lanes |= wide_byte_bits(wide_byte_read(states + lane)) << lane;
    }
    return lanes;
}

HEED_INLINE uint64_t find_lanes_below_band(const heed_state* states, uint8_t band_limit) {
    wide_byte limit = wide_byte_splat(band_limit);
    uint64_t beyond = 0;
    for (uint32_t lane = 0; lane < HEED_BLOCK; lane += BYTE_LANES) {
        beyond |= wide_byte_bits(wide_byte_equal(wide_byte_min(read_lane_bands(states + lane), limit), limit)) << lane;
    }
    return ~beyond;
}

HEED_INLINE uint64_t find_lanes_with_different_bands(const heed_state* a, const heed_state* b) {
    uint64_t equal = 0;
    for (uint32_t lane = 0; lane < HEED_BLOCK; lane += BYTE_LANES) {
        equal |= wide_byte_bits(wide_byte_equal(read_lane_bands(a + lane), read_lane_bands(b + lane))) << lane;
    }
    return ~equal;
}

// ---- Matching ----

/// Returns the lanes that are visible in some view that counts for visibility alone, or 0 if no such view uses the
/// bands that `filter` applies to.
static uint64_t view_filter_find_fallback_lanes(heed_view_filter filter, const heed_counting_views* counting_views,
                                                const heed_store* store, uint32_t block) {
    uint64_t lanes = 0;
    for (uint32_t i = 0; i < counting_views->view_count && filter.fallback_limit > filter.hidden_limit; i++) {
        if (counting_views->items[i]->counts == HEED_COUNTS_VISIBILITY) {
            lanes |= find_visible_lanes(get_view_block_states(counting_views->items[i], store, block));
        }
    }
    return lanes;
}

/// Returns the lanes of `states` that are within the limits on the view's own bands.
HEED_INLINE uint64_t view_filter_match_bands(heed_view_filter filter, const heed_state* states,
                                             uint64_t fallback_lanes) {
    uint64_t lanes = find_lanes_below_band(states, filter.hidden_limit);
    if (filter.visible_limit > filter.hidden_limit) {
        lanes |= find_visible_lanes(states) & find_lanes_below_band(states, filter.visible_limit);
        lanes |= fallback_lanes & find_lanes_below_band(states, filter.fallback_limit);
    }
    return lanes;
}

/// Returns those of `lanes` that may be within `filter.combined_limit`.
static uint64_t view_filter_match_combined_bands(heed_view_filter filter, const heed_counting_views* counting_views,
                                                 const heed_store* store, uint32_t block, uint64_t lanes) {
    if (lanes == 0 || filter.combined_limit == 0) {
        return 0;
    }
    // Observers may have any object in a nearer band than the combined one.
    if (counting_views->count > counting_views->view_count) {
        return lanes;
    }
    const heed_state* combined = store->state_tables.items[HEED_COMBINED_STATE_TABLE].states + block * HEED_BLOCK;
    return lanes & find_lanes_below_band(combined, filter.combined_limit);
}

uint64_t heed_view_filter_match_states(heed_view_filter filter, const heed_counting_views* counting_views,
                                       const heed_view_snapshot* view, const heed_store* store, uint32_t block) {
    const heed_state* states = get_view_block_states(view, store, block);
    uint64_t fallback_lanes = view_filter_find_fallback_lanes(filter, counting_views, store, block);
    return view_filter_match_bands(filter, states, fallback_lanes) |
           view_filter_match_combined_bands(filter, counting_views, store, block, find_visible_lanes(states));
}

uint64_t heed_view_filter_match_changes(heed_view_filter filter, const heed_counting_views* counting_views,
                                        const heed_view_snapshot* view, const heed_store* store, uint32_t block,
                                        const heed_state* current) {
    const heed_state* previous = get_view_block_states(view, store, block);
    uint64_t flipped = find_visible_lanes(previous) ^ find_visible_lanes(current);
    // If this update changes the combined band across the limit, the view that does so reports the object.
    uint64_t lanes = view_filter_match_combined_bands(filter, counting_views, store, block, flipped);
    lanes |= flipped & find_lanes_below_band(current, filter.visibility_limit);
    uint64_t rebanded = find_lanes_with_different_bands(previous, current);
    if (rebanded != 0 && filter.visible_limit > 0) {
        uint64_t fallback_lanes = view_filter_find_fallback_lanes(filter, counting_views, store, block);
        lanes |= rebanded & (view_filter_match_bands(filter, previous, fallback_lanes) |
                             view_filter_match_bands(filter, current, fallback_lanes));
    }
    return lanes;
}
