// Ranks sets by their distance from a channel's views, for tier caps and pacing.
#pragma once

#include "budget/channel.h"

typedef struct heed_set_ranker {
    const heed_change_set* changes;
    /// Scratch memory for sort keys, with capacity for every member.
    uint64_t* keys;
} heed_set_ranker;

/// Replaces each of the `count` roots in `keys` with a sort key, whose rank is the set's distance and whose value is
/// the root's slot. A set that is already in `incumbent_tier` or a better one counts as nearer, by the channel's
/// `incumbent_bias`. An `incumbent_tier` of HEED_NONE applies no bias.
void heed_set_ranker_make_keys(const heed_set_ranker* ranker, const heed_channel* channel, uint64_t* keys,
                               uint32_t count, uint32_t incumbent_tier);
