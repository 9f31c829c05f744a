#include "throttle/game_preset.h"

enum {
    GAME_PRESET_FAR_BAND = 2
};

// Neither of the budget's calls can fail here: the channel exists, and its rates do not change.
static heed_channel_def get_game_preset_channel(const heed_budget* budget, uint32_t channel) {
    heed_channel_def def = heed_default_channel_def();
    heed_budget_get_channel(budget, channel, &def);
    return def;
}

void heed_game_preset_remove_pacing(heed_budget* budget) {
    for (uint32_t channel = 0; channel <= HEED_GAME_EFFECTS; channel++) {
        heed_channel_def def = get_game_preset_channel(budget, channel);
        def.max_transitions = 0;
        heed_budget_set_channel(budget, channel, &def);
    }
}

void heed_game_preset_set_distant_tiers(heed_budget* budget, bool is_enabled) {
    for (uint32_t channel = 0; channel <= HEED_GAME_EFFECTS; channel++) {
        heed_channel_def def = get_game_preset_channel(budget, channel);
        uint8_t far_tier = def.visible_tiers[GAME_PRESET_FAR_BAND];
        for (uint32_t band = GAME_PRESET_FAR_BAND + 1; band <= HEED_MAX_THRESHOLDS; band++) {
            if (is_enabled && def.visible_tiers[band] == HEED_LAST_TIER) {
                def.visible_tiers[band] = far_tier;
            } else if (!is_enabled && def.visible_tiers[band] == far_tier) {
                def.visible_tiers[band] = HEED_LAST_TIER;
            }
        }
        heed_budget_set_channel(budget, channel, &def);
    }
}

bool heed_game_preset_allows_distant_tiers(const heed_world* world) {
    heed_view_id ids[HEED_MAX_VIEWS];
    uint32_t view_count = heed_world_list_views(world, ids);
    for (uint32_t i = 0; i < view_count; i++) {
        heed_view view = heed_default_view();
        heed_world_get_view(world, ids[i], &view);
        bool has_volume = view.camera.kind != HEED_CAMERA_NONE || view.plane_count > 0;
        if (has_volume && (view.counts & HEED_COUNTS_VISIBILITY) != 0) {
            return true;
        }
    }
    return false;
}
