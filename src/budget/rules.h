// Computes the target tiers of one channel from the earned tiers, by applying floors, dwell, sets and caps.
#pragma once

#include "budget/set_ranker.h"

typedef struct heed_rules {
    /// The roots of the sets that compete for a capped tier.
    heed_sparse_set cap_candidates;
    /// The roots of the sets that would be demoted, but whose dwell has not ended.
    heed_sparse_set dwelling;
    /// No dwell in `dwelling` ends sooner than this much real time from now.
    uint64_t min_remaining_dwell_ns;
    /// A bit for each tier that has a new rate or a new cap, so that the next update must evaluate its members.
    uint32_t reconfigured_tiers;
    bool is_dwell_reconfigured;
} heed_rules;

heed_result heed_rules_reserve_members(heed_rules* rules, heed_tracked_allocator* allocator, uint32_t capacity);
void heed_rules_release(heed_rules* rules, heed_tracked_allocator* allocator);

static inline void heed_rules_remove_member(heed_rules* rules, uint32_t member) {
    heed_sparse_remove(&rules->cap_candidates, member);
    heed_sparse_remove(&rules->dwelling, member);
}

/// Renumbers a member. `to` must be free.
static inline void heed_rules_move_member(heed_rules* rules, uint32_t from, uint32_t to) {
    heed_member_set_move(&rules->cap_candidates, from, to);
    heed_member_set_move(&rules->dwelling, from, to);
}

/// Records how `def` differs from `previous`, so that the next update evaluates only the members that it may affect.
void heed_rules_record_def_change(heed_rules* rules, const heed_channel_def* previous, const heed_channel_def* def);

/// Adds the members that the recorded differences affect to `channel->changed`.
void heed_rules_apply_def_changes(heed_rules* rules, heed_channel* channel);

/// Leaves only roots in `channel->changed`, and advances the dwells by `real_step_ns`.
void heed_rules_begin_update(heed_rules* rules, heed_channel* channel, uint64_t real_step_ns);

/// Recomputes each target tier that may have changed, and updates `channel->pending`. Call it after
/// heed_rules_begin_update.
void heed_rules_update(heed_rules* rules, heed_channel* channel, const heed_set_ranker* ranker);

static inline void heed_rules_schedule_dwell_check(heed_rules* rules, uint64_t remaining_ns) {
    if (remaining_ns < rules->min_remaining_dwell_ns) {
        rules->min_remaining_dwell_ns = remaining_ns;
    }
}

/// Returns the better of `tier` and `dwell_tier`, and records whether the set has to wait `remaining_ns` for `tier`.
HEED_INLINE uint32_t heed_rules_apply_dwell(heed_rules* rules, uint32_t root, uint32_t tier, uint32_t dwell_tier,
                                            uint64_t remaining_ns) {
    if (tier <= dwell_tier) {
        heed_sparse_remove(&rules->dwelling, root);
        return tier;
    }
    heed_sparse_add(&rules->dwelling, root);
    heed_rules_schedule_dwell_check(rules, remaining_ns);
    return dwell_tier;
}

/// Describes all of a set's members. `earned` and `floor` are the best that any member has.
typedef struct heed_set_summary {
    uint32_t size, earned, best_current, worst_current;
    heed_effective_floor floor;
    /// The best tier in which any member is held by its dwell, and the time until the first such dwell ends.
    uint32_t dwell_tier;
    uint64_t remaining_dwell_ns;
} heed_set_summary;

/// Returns the real time until the member may be demoted.
static inline uint64_t heed_rules_get_remaining_dwell_ns(const heed_channel* channel, uint32_t member) {
    const heed_member_state* state = &channel->states[member];
    uint64_t changed_at_ns = (uint64_t)state->changed_at_high << 32 | state->changed_at_low;
    uint64_t age_ns = (channel->clock->real_ns - changed_at_ns) & heed_low_bits(48);
    bool is_dwelling = state->current < heed_channel_get_last_tier(channel) && age_ns < channel->def.min_dwell_ns &&
                       !channel->clock->is_snapping;
    return is_dwelling ? channel->def.min_dwell_ns - age_ns : 0;
}

HEED_INLINE heed_set_summary heed_rules_summarize_set(const heed_channel* channel, uint32_t root) {
    uint32_t last_tier = heed_channel_get_last_tier(channel);
    heed_set_summary set = {.earned = last_tier,
                            .best_current = last_tier,
                            .floor = heed_channel_get_set_floor(channel, root),
                            .dwell_tier = last_tier,
                            .remaining_dwell_ns = UINT64_MAX};
    HEED_FOR_SET(&channel->sets, member, root) {
        const heed_member_state* state = &channel->states[member];
        uint64_t remaining_ns = heed_rules_get_remaining_dwell_ns(channel, member);
        set.size++;
        set.earned = heed_min(set.earned, state->earned);
        set.best_current = heed_min(set.best_current, state->current);
        set.worst_current = heed_max(set.worst_current, state->current);
        if (remaining_ns > 0) {
            set.dwell_tier = heed_min(set.dwell_tier, state->current);
            set.remaining_dwell_ns = remaining_ns < set.remaining_dwell_ns ? remaining_ns : set.remaining_dwell_ns;
        }
    }
    return set;
}
