// Maps an object's states in the world's views to the tier that it earns in one channel.
#pragma once

#include "heed/budget.h"
#include "world/changes/change_set.h"

/// Describes a channel's views as a whole, which decides how each one's states are read.
typedef struct heed_view_summary {
    /// The union of their heed_counts.
    uint32_t counts;
    /// Whether any of them counts for visibility alone, as a mirror does.
    bool has_visibility_only_view;
    /// Whether it has such a view while none of the world's own views counts for distance. The combined band is then 0
    /// for every object.
    bool has_no_bands;
    /// Whether it has views, and each counts for both visibility and distance.
    bool has_only_player_views;
} heed_view_summary;

typedef struct heed_tier_map {
    uint32_t last_tier, view_tags;
    /// A bit for each tier that is not off.
    uint32_t running_tiers;
    bool sleeps_without_views;
    /// Whether any of the channel's views has ever counted for distance.
    bool has_had_bands;
    /// As of the budget's last update.
    heed_view_summary views;
    uint8_t tiers_by_state[256];
    /// The same as sort keys: the tier in the high byte, then the band, and `is_due_to_visibility` in the lowest bit.
    uint16_t keys_by_state[256];
} heed_tier_map;

typedef struct heed_earned_tier {
    uint32_t tier;
    /// The state that was looked up, and the view that it came from, or null.
    heed_state state;
    const heed_view_snapshot* view;
    /// Whether it would be worse if a view that sees the object did not.
    bool is_due_to_visibility;
} heed_earned_tier;

/// Copies the tables, running tiers and view tags of `def`. Returns whether they changed.
bool heed_tier_map_configure(heed_tier_map* map, const heed_channel_def* def);

/// Returns the bands from which states, and visibility, make no difference to the tier.
heed_state_filter heed_tier_map_make_filter(const heed_tier_map* map);

/// Returns the band from which every state has a tier that is off.
uint8_t heed_tier_map_get_running_limit(const heed_tier_map* map);

/// Whether some band has a better tier when hidden than when visible.
bool heed_tier_map_favors_hidden(const heed_tier_map* map);

heed_view_summary heed_tier_map_summarize_views(const heed_tier_map* map, const heed_counting_views* counting_views);

static inline bool heed_tier_map_uses_view(const heed_tier_map* map, const heed_view_snapshot* view) {
    return heed_view_snapshot_matches_tags(view, map->view_tags);
}

/// Whether the earned tiers stay as they are, because the channel has no view.
static inline bool heed_tier_map_holds_tiers(const heed_tier_map* map, heed_view_summary views) {
    return views.counts == HEED_COUNTS_NONE && !map->sleeps_without_views;
}

static inline bool heed_tier_map_is_running(const heed_tier_map* map, uint32_t tier) {
    return map->running_tiers >> tier & 1;
}

/// Whether any of the channel's views that count for visibility sees the object.
static inline bool heed_tier_map_sees_object(const heed_tier_map* map, const heed_object_snapshot* object) {
    return map->view_tags == 0 ? object->is_visible : (map->view_tags & object->visible_tags) != 0;
}

/// The band to use for a view that counts for visibility alone. It is the nearest band in the channel's views that
/// count for distance, or the combined band if there are none.
static inline uint32_t heed_tier_map_find_fallback_band(const heed_tier_map* map, heed_view_summary views,
                                                        const heed_object_snapshot* object) {
    uint32_t band = views.counts & HEED_COUNTS_DISTANCE ? HEED_STATE_BAND_MASK : heed_state_band(object->combined);
    for (uint32_t i = 0; i < object->count; i++) {
        if (object->views[i]->counts & HEED_COUNTS_DISTANCE && heed_tier_map_uses_view(map, object->views[i])) {
            band = heed_min(band, heed_state_band(object->states[i]));
        }
    }
    return band;
}

/// Returns the best tier over the channel's views. The nearer band breaks ties.
HEED_INLINE heed_earned_tier heed_tier_map_look_up(const heed_tier_map* map, heed_view_summary views,
                                                   const heed_object_snapshot* object) {
    uint32_t fallback_band = views.has_visibility_only_view ? heed_tier_map_find_fallback_band(map, views, object) : 0;
    // In a view that counts for distance alone, the object is hidden, unless none of the channel's views counts for
    // visibility.
    uint32_t fallback_visibility = views.counts & HEED_COUNTS_VISIBILITY ? 0 : HEED_STATE_VISIBLE;
    heed_earned_tier best = {map->last_tier, HEED_STATE_NEW, NULL, false};
    for (uint32_t i = 0; i < object->count; i++) {
        const heed_view_snapshot* view = object->views[i];
        uint32_t band = fallback_band, visibility = fallback_visibility;
        if (view->counts & HEED_COUNTS_DISTANCE) {
            band = heed_state_band(object->states[i]);
        }
        if (view->counts & HEED_COUNTS_VISIBILITY) {
            visibility = object->states[i] & HEED_STATE_VISIBLE;
        }
        uint32_t tier = map->tiers_by_state[band | visibility];
        if (heed_tier_map_uses_view(map, view) &&
            (tier < best.tier || (tier == best.tier && band < heed_state_band(best.state)))) {
            best = (heed_earned_tier){tier, (heed_state)(band | visibility), view,
                                      view->counts & HEED_COUNTS_VISIBILITY && tier < map->tiers_by_state[band]};
        }
    }
    return best;
}

/// Equals heed_tier_map_look_up if `map->views.has_only_player_views`, but omits the state and the view.
HEED_INLINE heed_earned_tier heed_tier_map_look_up_for_players(const heed_tier_map* map,
                                                               const heed_object_snapshot* object) {
    uint32_t best_key = map->last_tier << 8;
    for (uint32_t i = 0; i < object->count; i++) {
        if (heed_tier_map_uses_view(map, object->views[i])) {
            best_key = heed_min(best_key, map->keys_by_state[object->states[i]]);
        }
    }
    return (heed_earned_tier){best_key >> 8, HEED_STATE_NEW, NULL, best_key & 1};
}
