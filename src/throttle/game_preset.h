// The throttle's adjustments to the game preset. A budget's user chooses bands to suit the draw distance and snaps at
// camera cuts. A throttle's user need do neither.
#pragma once

#include "heed/budget.h"

/// Removes the pacing of the preset's channels, so that no agent waits for its tier after a cut or a turn.
void heed_game_preset_remove_pacing(heed_budget* budget);

/// If `is_enabled`, gives visible members beyond the far band the tiers of that band, and otherwise undoes that.
/// Entries of `visible_tiers` that the game has set to any other tier are kept.
void heed_game_preset_set_distant_tiers(heed_budget* budget, bool is_enabled);

/// Whether any view has a camera or planes and counts for visibility. Without one, every object counts as visible, so
/// the distant tiers would wake the whole map.
bool heed_game_preset_allows_distant_tiers(const heed_world* world);
