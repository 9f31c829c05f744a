// What the two hand-written strategies share.
#pragma once

#include "strategies/strategy.h"

/// Lowers each tier in `merged` to the agent's tier for one player, if that is better.
static inline void merge_player_tiers(tier_set* merged, const player_view* player, heed_sphere bounds, band distance) {
    // Beyond BAND_FAR, the tiers do not depend on visibility.
    bool is_visible = distance <= BAND_FAR && is_in_frustum(player, bounds);
    tier_set for_player = is_visible ? VISIBLE_TIERS[distance] : HIDDEN_TIERS[distance];
    for (feature_kind feature = 0; feature < FEATURE_COUNT; feature++) {
        uint8_t tier = for_player.by_feature[feature], best = merged->by_feature[feature];
        merged->by_feature[feature] = tier < best ? tier : best;
    }
}

static inline void run_agent(crowd_state* crowd, uint32_t index, tier_set tiers, uint32_t frame) {
    // An agent that has just come into view is posed at once, whatever its phase.
    bool needs_pose = crowd->tiers[index].by_feature[FEATURE_ANIMATION] == OFF_TIERS.by_feature[FEATURE_ANIMATION];
    for (feature_kind feature = 0; feature < FEATURE_COUNT; feature++) {
        if (tiers.by_feature[feature] != crowd->tiers[index].by_feature[feature]) {
            set_tier(crowd, index, feature, tiers.by_feature[feature]);
        }
        uint32_t period = PERIODS[feature][tiers.by_feature[feature]];
        bool is_first_pose = needs_pose && (feature == FEATURE_ANIMATION || feature == FEATURE_IK);
        if (period != 0 && (frame % period == 0 || is_first_pose)) {
            run_feature(crowd, index, feature, (float)period * FRAME_SECONDS);
        }
    }
}

static inline void run_spawn_director(game_state* game, const player_views* players) {
    find_spawn_doors(&game->spawner, game->crowd->town, players);
    spawn_wave(&game->spawner, game->crowd, players);
}
