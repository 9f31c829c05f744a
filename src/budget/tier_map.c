#include "budget/tier_map.h"

bool heed_tier_map_configure(heed_tier_map* map, const heed_channel_def* def) {
    uint8_t tiers_by_state[sizeof map->tiers_by_state];
    map->last_tier = def->tier_count - 1;
    for (uint32_t band = 0; band <= HEED_STATE_BAND_MASK; band++) {
        tiers_by_state[band] = (uint8_t)heed_min(def->hidden_tiers[band], map->last_tier);
        tiers_by_state[band | HEED_STATE_VISIBLE] = (uint8_t)heed_min(def->visible_tiers[band], map->last_tier);
    }
    uint32_t running_tiers = 0;
    for (uint32_t tier = 0; tier < def->tier_count; tier++) {
        running_tiers |= (uint32_t)(def->tiers[tier].rate.period_frames > 0 || def->tiers[tier].rate.period_ns > 0)
                         << tier;
    }
    bool has_changed = running_tiers != map->running_tiers || def->view_tags != map->view_tags ||
                       memcmp(tiers_by_state, map->tiers_by_state, sizeof tiers_by_state) != 0;
    map->running_tiers = running_tiers;
    map->view_tags = def->view_tags;
    memcpy(map->tiers_by_state, tiers_by_state, sizeof tiers_by_state);
    for (uint32_t state = 0; state < sizeof tiers_by_state; state++) {
        uint32_t tier = tiers_by_state[state], band = state & HEED_STATE_BAND_MASK;
        map->keys_by_state[state] = (uint16_t)(tier << 8 | band << 1 | (tier < tiers_by_state[band]));
    }
    return has_changed;
}

heed_state_filter heed_tier_map_make_filter(const heed_tier_map* map) {
    heed_state_filter filter = {.view_tags = map->view_tags};
    for (uint32_t band = 0; band <= HEED_MAX_THRESHOLDS; band++) {
        uint32_t hidden_tier = map->tiers_by_state[band], visible_tier = map->tiers_by_state[band | HEED_STATE_VISIBLE];
        uint8_t limit = (uint8_t)(band + 1);
        if (heed_min(hidden_tier, visible_tier) < map->last_tier) {
            filter.band_limit = limit;
        }
        if (hidden_tier < map->last_tier) {
            filter.hidden_limit = limit;
        }
        if (hidden_tier != visible_tier) {
            filter.visibility_limit = limit;
        }
    }
    return filter;
}

uint8_t heed_tier_map_get_running_limit(const heed_tier_map* map) {
    uint8_t limit = 0;
    for (uint32_t band = 0; band <= HEED_MAX_THRESHOLDS; band++) {
        if (heed_tier_map_is_running(map, map->tiers_by_state[band]) ||
            heed_tier_map_is_running(map, map->tiers_by_state[band | HEED_STATE_VISIBLE])) {
            limit = (uint8_t)(band + 1);
        }
    }
    return limit;
}

bool heed_tier_map_favors_hidden(const heed_tier_map* map) {
    for (uint32_t band = 0; band <= HEED_MAX_THRESHOLDS; band++) {
        if (map->tiers_by_state[band] < map->tiers_by_state[band | HEED_STATE_VISIBLE]) {
            return true;
        }
    }
    return false;
}

heed_view_summary heed_tier_map_summarize_views(const heed_tier_map* map, const heed_counting_views* counting_views) {
    heed_view_summary summary = {.counts = HEED_COUNTS_NONE};
    uint32_t world_counts = HEED_COUNTS_NONE, common_counts = HEED_COUNTS_BOTH;
    for (uint32_t i = 0; i < counting_views->count; i++) {
        const heed_view_snapshot* view = counting_views->items[i];
        if (i < counting_views->view_count) {
            world_counts |= view->counts;
        }
        if (heed_tier_map_uses_view(map, view)) {
            summary.counts |= view->counts;
            common_counts &= view->counts;
            summary.has_visibility_only_view |= view->counts == HEED_COUNTS_VISIBILITY;
        }
    }
    summary.has_no_bands = summary.has_visibility_only_view && world_counts == HEED_COUNTS_VISIBILITY;
    summary.has_only_player_views = (summary.counts & common_counts) == HEED_COUNTS_BOTH;
    return summary;
}
