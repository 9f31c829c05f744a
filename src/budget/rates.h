// Assigns each member's task the rate of its current tier.
#pragma once

#include "budget/channel.h"

/// Caches each tier's bucket during one pass, without and with a hard floor. An entry is HEED_NONE until it is needed.
typedef struct heed_tier_buckets {
    uint32_t indices[2][HEED_MAX_TIERS];
} heed_tier_buckets;

static inline heed_tier_buckets heed_tier_buckets_make(void) {
    heed_tier_buckets buckets;
    memset(&buckets, 0xFF, sizeof buckets);
    return buckets;
}

/// Returns the bucket of the tier's rate.
uint32_t heed_channel_register_tier_rate(heed_channel* channel, uint32_t tier, bool never_skips);

/// Moves the member's task to the bucket of its current tier.
HEED_INLINE void heed_channel_assign_rate(heed_channel* channel, heed_tier_buckets* buckets, uint32_t member,
                                          bool never_skips) {
    uint32_t tier = channel->states[member].current;
    uint32_t* bucket = &buckets->indices[never_skips][tier];
    if (*bucket == HEED_NONE) {
        *bucket = heed_channel_register_tier_rate(channel, tier, never_skips);
    }
    heed_task_table_set_bucket(&channel->task_table, member, *bucket, tier);
}

/// Returns whether the channel must expedite the member, which is in view without an up-to-date result. It clears the
/// task's stale mark.
HEED_INLINE bool heed_channel_consume_tick_request(heed_channel* channel, uint32_t member) {
    return heed_task_table_consume_stale(&channel->task_table, member) && channel->states[member].is_in_view &&
           channel->tick_source == NULL && !channel->def.spreads_first_ticks;
}

/// Updates the tasks of the sets in `channel->changed`, and clears it.
void heed_channel_assign_rates(heed_channel* channel);
