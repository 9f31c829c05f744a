// The strategies for updating the town. They share the crowd, its work and the camera path, and differ only in what
// they run when.
#pragma once

#include "game/spawn_director.h"

typedef struct game_state {
    crowd_state* crowd;
    spawn_director spawner;
    /// The strategy's own data.
    void* state;
} game_state;

typedef struct strategy_def {
    const char* name;
    /// Whether one frame is enough to wake the town and fill the caches.
    bool needs_one_warm_up_frame;
    /// Whether buildings hide agents from it, which leaves it less work than the others have.
    bool has_occlusion;
    /// Optional and untimed, like a loading screen.
    void (*load)(game_state* game);
    void (*run_frame)(game_state* game, const player_cameras* players, uint32_t frame);
    /// Optional.
    void (*unload)(game_state* game);
} strategy_def;

extern const strategy_def ALWAYS_STRATEGY, USUAL_STRATEGY, HEED_STRATEGY;

/// heed, with the buildings as occluders.
extern const strategy_def OCCLUDED_STRATEGY;

/// Hand-written with care: `(frame + index) % period`, and the same hysteresis as HEED_STRATEGY.
extern const strategy_def STAGGERED_STRATEGY;
