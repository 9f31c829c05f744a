// Checks that the strategies do comparable work, and that none freezes or spawns an agent in view. No check reads a
// clock.
#pragma once

#include "measure/recording.h"

/// Each exits with a message at the first violation.
void audit_frame(const strategy_def* strategy, const game_state* game, const player_cameras* players, uint32_t frame);
void audit_same_work(const recording* staggered, const recording* heed);
void audit_smoothness(const recording* usual, const recording* smooth);
void audit_occlusion(const recording* heed, const recording* occluded);
