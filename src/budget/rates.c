#include "budget/rates.h"

uint32_t heed_channel_register_tier_rate(heed_channel* channel, uint32_t tier, bool never_skips) {
    if (!heed_channel_is_tier_on(channel, tier)) {
        return HEED_NO_BUCKET;
    }
    heed_rate rate = channel->def.tiers[tier].rate;
    rate.priority = -(int32_t)tier;
    if (never_skips) {
        rate.max_stretch = HEED_NEVER_SKIP;
    }
    // This cannot fail. The rate was validated, and a channel has too few rates for the task table to allocate or to
    // drop a bucket.
    HEED_ASSERT_OK(heed_task_table_register_rates(&channel->task_table, &rate, 1, 0));
    return heed_task_table_find_bucket(&channel->task_table, rate);
}

/// Makes the set tick in this frame if one of its members is in view without an up-to-date result.
static void channel_expedite_if_stale(heed_channel* channel, uint32_t root) {
    bool needs_tick = false;
    HEED_FOR_SET(&channel->sets, member, root) {
        needs_tick |= heed_channel_consume_tick_request(channel, member);
    }
    if (needs_tick) {
        HEED_FOR_SET(&channel->sets, member, root) {
            heed_task_table_expedite(&channel->task_table, member);
        }
    }
}

void heed_channel_assign_rates(heed_channel* channel) {
    heed_tier_buckets buckets = heed_tier_buckets_make();
    uint32_t prefetch_end = 0;
    HEED_FOR_EACH(root, &channel->changed) {
        if (root >= prefetch_end) {
            prefetch_end = heed_channel_prefetch_batch(channel, &channel->changed, root, true);
        }
        bool never_skips = heed_channel_get_set_floor(channel, root).is_hard;
        uint32_t previous = root;
        HEED_FOR_SET(&channel->sets, member, root) {
            uint32_t tier = channel->states[member].current;
            if (member != root && tier == channel->states[root].current) {
                heed_task_table_follow(&channel->task_table, member, previous);
                previous = member;
                continue;
            }
            heed_channel_assign_rate(channel, &buckets, member, never_skips);
        }
        channel_expedite_if_stale(channel, root);
    }
    heed_sparse_clear(&channel->changed);
}
