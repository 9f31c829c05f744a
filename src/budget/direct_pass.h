// Runs the tiers, pace and rates stages in one pass, for the members that need no comparison with others. Such a member
// has no link or floor and is not pending, and its channel is unpaced or snapping and has no capped tier.
#pragma once

#include "budget/pacing.h"
#include "budget/rules.h"

/// Updates those members of `channel->changed`, and removes them from it. Call it after heed_rules_begin_update and
/// heed_pacer_begin_channel.
void heed_direct_pass_run(heed_channel* channel, heed_rules* rules, heed_pacer* pacer, heed_pacing_state* pacing);
