// Every feature of every agent in every frame.
#include "strategies/strategy.h"

static void run_frame(game_state* game, const player_cameras* players, uint32_t frame) {
    crowd_state* crowd = game->crowd;
    for (feature_kind feature = 0; feature < FEATURE_COUNT; feature++) {
        for (uint32_t i = 0; i < crowd->count; i++) {
            set_tier(crowd, i, feature, 0);
            run_feature(crowd, i, feature, FRAME_SECONDS);
        }
    }
    if (is_wave_due(frame)) {
        player_views views = make_player_views(players);
        find_spawn_doors(&game->spawner, crowd->town, &views);
        spawn_wave(&game->spawner, crowd, &views);
    }
}

const strategy_def ALWAYS_STRATEGY = {.name = "always", .needs_one_warm_up_frame = true, .run_frame = run_frame};
