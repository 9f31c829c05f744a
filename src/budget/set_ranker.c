#include "budget/set_ranker.h"

#include "base/key_heap.h"

#include <math.h>

/// How many sets ahead a member is prefetched, then the slot that it names, and then its bounds.
enum {
    RANKER_MEMBER_LOOKAHEAD = 32,
    RANKER_OBJECT_LOOKAHEAD = 16,
    RANKER_BOUNDS_LOOKAHEAD = 8,
};

/// Writes the channel's views that count for distance, or the world's if it has none. Returns their count.
static uint32_t set_ranker_collect_views(const heed_set_ranker* ranker, const heed_tier_map* map,
                                         const heed_view_snapshot* views[HEED_MAX_COUNTING_VIEWS]) {
    const heed_counting_views* counting_views = heed_change_set_get_counting_views(ranker->changes);
    bool has_distance_view = map->views.counts & HEED_COUNTS_DISTANCE;
    uint32_t count = 0;
    for (uint32_t i = 0; i < counting_views->count; i++) {
        views[count] = counting_views->items[i];
        count += views[count]->counts & HEED_COUNTS_DISTANCE &&
                 (!has_distance_view || heed_tier_map_uses_view(map, views[count]));
    }
    return count;
}

/// Sets at distance 0 come before all others, in the order of their centres.
static uint32_t make_set_distance_rank(heed_distance_key nearest, float scale) {
    if (scale == 0) {
        return 0;
    }
    if (nearest.distance > 0) {
        return 1u << 31 | heed_float_to_rank(nearest.distance * scale);
    }
    return heed_float_to_rank(nearest.center_distance * scale);
}

void heed_set_ranker_make_keys(const heed_set_ranker* ranker, const heed_channel* channel, uint64_t* keys,
                               uint32_t count, uint32_t incumbent_tier) {
    const heed_member* members = channel->members->items;
    const heed_view_snapshot* views[HEED_MAX_COUNTING_VIEWS];
    uint32_t view_count = set_ranker_collect_views(ranker, &channel->tier_map, views);
    // Without a view to measure from, the incumbents keep their tier.
    bool holds_tiers = view_count == 0 || heed_tier_map_holds_tiers(&channel->tier_map, channel->tier_map.views);
    float incumbent_scale = holds_tiers ? 0 : 1 - channel->def.incumbent_bias;
    for (uint32_t i = 0; i < count; i++) {
        HEED_PREFETCH(&members[keys[heed_min(i + RANKER_MEMBER_LOOKAHEAD, count - 1)]]);
        heed_change_set_prefetch(ranker->changes,
                                 members[keys[heed_min(i + RANKER_OBJECT_LOOKAHEAD, count - 1)]].id.slot);
        heed_change_set_prefetch_bounds(ranker->changes,
                                        members[keys[heed_min(i + RANKER_BOUNDS_LOOKAHEAD, count - 1)]].id.slot);
        uint32_t root = (uint32_t)keys[i];
        heed_distance_key nearest = {INFINITY, INFINITY};
        bool is_incumbent = false;
        HEED_FOR_SET(&channel->sets, member, root) {
            heed_change_set_measure(ranker->changes, members[member].id.slot, views, view_count, &nearest);
            is_incumbent |= incumbent_tier != HEED_NONE && channel->states[member].current <= incumbent_tier;
        }
        float scale = is_incumbent ? incumbent_scale : 1;
        keys[i] = heed_make_sort_key(make_set_distance_rank(nearest, scale), members[root].id.slot);
    }
}
