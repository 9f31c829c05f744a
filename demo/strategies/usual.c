// The usual per-object code: each agent checks its distance and the frustum, and runs when frame % period == 0.
#include "strategies/hand_written.h"

/// True of most of the town, which then costs one distance for each player.
static bool stays_dormant(const crowd_state* crowd, uint32_t index, const player_views* players) {
    for (uint32_t i = 0; i < players->count; i++) {
        if (is_within_distance(&players->items[i], crowd->bounds[index], BAND_DISTANCES[BAND_FAR])) {
            return false;
        }
    }
    return crowd->tiers[index].by_feature[FEATURE_AI] == OFF_TIERS.by_feature[FEATURE_AI];
}

static void run_frame(game_state* game, const player_cameras* players, uint32_t frame) {
    crowd_state* crowd = game->crowd;
    player_views views = make_player_views(players);
    for (uint32_t i = 0; i < crowd->count; i++) {
        if (stays_dormant(crowd, i, &views)) {
            continue;
        }
        tier_set tiers = OFF_TIERS;
        for (const player_view* player = views.items; player < views.items + views.count; player++) {
            merge_player_tiers(&tiers, player, crowd->bounds[i], compute_band(player, crowd->bounds[i]));
        }
        run_agent(crowd, i, tiers, frame);
    }
    if (is_wave_due(frame)) {
        run_spawn_director(game, &views);
    }
}

const strategy_def USUAL_STRATEGY = {.name = "usual", .run_frame = run_frame};
