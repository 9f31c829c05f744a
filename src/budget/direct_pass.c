#include "budget/direct_pass.h"

#include "budget/rates.h"

/// How many members ahead the pass prefetches.
enum {
    DIRECT_PASS_LOOKAHEAD = 12
};

static bool is_direct_channel(const heed_channel* channel, const heed_rules* rules) {
    for (uint32_t tier = 0; tier < heed_channel_get_last_tier(channel); tier++) {
        if (heed_channel_is_tier_capped(channel, tier)) {
            return false;
        }
    }
    // The candidates for a cap that has just been removed are still listed.
    return !heed_channel_is_paced(channel) && rules->cap_candidates.count == 0;
}

static bool is_direct_member(const heed_channel* channel, uint32_t member) {
    const heed_member_state* state = &channel->states[member];
    return state->lasting_floor >= heed_channel_get_last_tier(channel) && !state->is_exempt &&
           heed_extension_pool_find(channel->sets.extensions, member) == HEED_NONE &&
           !heed_sparse_has(&channel->pending, member) && !heed_sparse_has(&channel->backlog.members, member);
}

HEED_INLINE void prefetch_direct_member(const heed_channel* channel, uint32_t member) {
    HEED_PREFETCH(&channel->members->items[member]);
    heed_channel_prefetch_state(channel, member);
    heed_task_table_prefetch(&channel->task_table, member);
}

void heed_direct_pass_run(heed_channel* channel, heed_rules* rules, heed_pacer* pacer, heed_pacing_state* pacing) {
    if (channel->changed.count == 0 || !is_direct_channel(channel, rules)) {
        return;
    }
    uint64_t* changed_members = pacer->ranker->keys;
    const uint32_t count = heed_member_set_drain(&channel->changed, NULL, changed_members);
    for (uint32_t i = 0; i < heed_min(count, DIRECT_PASS_LOOKAHEAD); i++) {
        prefetch_direct_member(channel, (uint32_t)changed_members[i]);
    }

    const uint32_t last_tier = heed_channel_get_last_tier(channel);
    heed_tier_buckets buckets = heed_tier_buckets_make();
    for (uint32_t i = 0; i < count; i++) {
        if (i + DIRECT_PASS_LOOKAHEAD < count) {
            prefetch_direct_member(channel, (uint32_t)changed_members[i + DIRECT_PASS_LOOKAHEAD]);
        }
        uint32_t member = (uint32_t)changed_members[i];
        if (HEED_UNLIKELY(!is_direct_member(channel, member))) {
            heed_sparse_add(&channel->changed, member);
            continue;
        }
        heed_member_state* state = &channel->states[member];
        uint64_t remaining_ns = heed_rules_get_remaining_dwell_ns(channel, member);
        uint32_t dwell_tier = remaining_ns > 0 ? state->current : last_tier;
        uint32_t target = heed_rules_apply_dwell(rules, member, state->earned, dwell_tier, remaining_ns);
        state->target = target & HEED_TIER_MASK;
        if (target != state->current) {
            heed_pacer_transition_member(pacer, pacing, channel, member, target, last_tier);
        }
        heed_channel_assign_rate(channel, &buckets, member, false);
        if (heed_channel_consume_tick_request(channel, member)) {
            heed_task_table_expedite(&channel->task_table, member);
        }
    }
}
