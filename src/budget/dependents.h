// A dependent channel is one that has a `ticks_with`. It selects no tasks, and takes its ticks from those of its source
// channel. Following the sources leads to a root channel, whose task table selects for the whole group. So the caps of
// a dependent channel are applied to that table.
#pragma once

#include "budget/ticks.h"

/// The recent ticks of a dependent channel and its root, from which the next frame's load is predicted. Both arrays are
/// indexed by the member's tier in the root channel, and decay exponentially.
typedef struct heed_dependent_history {
    float root_tick_counts[HEED_MAX_TIERS];
    /// The second index is the tier in the dependent channel.
    float tick_counts[HEED_MAX_TIERS][HEED_MAX_TIERS];
} heed_dependent_history;

/// Adds one frame's ticks to `history`.
void heed_dependent_history_record(heed_dependent_history* history, const heed_channel* channel,
                                   const heed_tick_list* ticks, const heed_tick_list* root_ticks);

/// Adds the predicted load of the dependent `channel` to `load`, which is for its root's task table. The channel's own
/// cap becomes class limits. With `is_cost_shared`, its time is also added to the cost of the root's ticks.
void heed_dependent_add_load(const heed_dependent_history* history, const heed_channel* channel, bool is_cost_shared,
                             heed_external_load* load);
