#include "budget/rules.h"

#include "base/top_k.h"

heed_result heed_rules_reserve_members(heed_rules* rules, heed_tracked_allocator* allocator, uint32_t capacity) {
    HEED_TRY(heed_sparse_reserve(allocator, &rules->cap_candidates, capacity + 1));
    return heed_sparse_reserve(allocator, &rules->dwelling, capacity + 1);
}

void heed_rules_release(heed_rules* rules, heed_tracked_allocator* allocator) {
    heed_sparse_release(allocator, &rules->cap_candidates);
    heed_sparse_release(allocator, &rules->dwelling);
}

// ---- Changes to the def ----

static bool have_equal_timing(heed_rate a, heed_rate b) {
    return a.period_ns == b.period_ns && a.period_frames == b.period_frames && a.max_stretch == b.max_stretch;
}

void heed_rules_record_def_change(heed_rules* rules, const heed_channel_def* previous, const heed_channel_def* def) {
    for (uint32_t tier = 0; tier < def->tier_count; tier++) {
        bool gains_cap = def->tiers[tier].max_members > 0 && previous->tiers[tier].max_members == 0;
        if (gains_cap || !have_equal_timing(def->tiers[tier].rate, previous->tiers[tier].rate)) {
            rules->reconfigured_tiers |= 1u << tier;
        }
    }
    rules->is_dwell_reconfigured |= def->min_dwell_ns != previous->min_dwell_ns;
}

static void rules_mark_if_reconfigured(const heed_rules* rules, heed_channel* channel, uint32_t member) {
    if (rules->reconfigured_tiers >> channel->states[member].current & 1) {
        heed_sparse_add(&channel->changed, member);
    }
}

void heed_rules_apply_def_changes(heed_rules* rules, heed_channel* channel) {
    if (rules->reconfigured_tiers == 0 && !rules->is_dwell_reconfigured) {
        return;
    }
    HEED_FOR_EACH(root, &channel->pending) {
        heed_sparse_add(&channel->changed, root);
    }
    HEED_FOR_EACH(root, &rules->dwelling) {
        heed_sparse_add(&channel->changed, root);
    }
    if (rules->reconfigured_tiers >> heed_channel_get_last_tier(channel) & 1) {
        for (uint32_t member = 0; member < channel->members->count; member++) {
            rules_mark_if_reconfigured(rules, channel, member);
        }
    } else if (rules->reconfigured_tiers != 0) {
        HEED_FOR_EACH(member, &channel->members->awake) {
            rules_mark_if_reconfigured(rules, channel, member);
        }
    }
    rules->reconfigured_tiers = 0;
    rules->is_dwell_reconfigured = false;
}

// ---- Floors, dwell and sets ----

HEED_INLINE void rules_update_pending(heed_channel* channel, uint32_t root, const heed_set_summary* set) {
    heed_member_state* state = &channel->states[root];
    bool is_pending = set->best_current != state->target || set->worst_current != state->target;
    heed_channel_remove_set_from_backlog(channel, root);
    heed_sparse_put(&channel->pending, root, is_pending);
    if (is_pending) {
        heed_backlog_add_candidate(&channel->backlog, root);
    }
    state->is_waiting = state->is_waiting && is_pending;
}

/// Applies every rule but the caps. A set that counts against a cap is left to rules_apply_caps.
HEED_INLINE heed_set_summary rules_evaluate_set(heed_rules* rules, heed_channel* channel, uint32_t root) {
    heed_set_summary set = heed_rules_summarize_set(channel, root);
    uint32_t target = heed_rules_apply_dwell(rules, root, heed_min(set.earned, set.floor.tier), set.dwell_tier,
                                             set.remaining_dwell_ns);
    channel->states[root].target = target & HEED_TIER_MASK;
    bool is_candidate = heed_channel_counts_against_cap(channel, set.floor.tier, target);
    heed_sparse_put(&rules->cap_candidates, root, is_candidate);
    if (!is_candidate) {
        rules_update_pending(channel, root, &set);
    }
    return set;
}

/// Finds the sets whose dwell has ended. A priority queue would cost every member memory, so this scans all
/// dwelling sets instead. It does so only when a dwell is due to end, and for most sets it only checks the time.
static void rules_expire_dwells(heed_rules* rules, heed_channel* channel, uint64_t real_step_ns) {
    if (rules->min_remaining_dwell_ns > real_step_ns && !channel->clock->is_snapping) {
        rules->min_remaining_dwell_ns -= real_step_ns;
        return;
    }
    rules->min_remaining_dwell_ns = UINT64_MAX;
    HEED_FOR_EACH(root, &rules->dwelling) {
        uint64_t remaining_ns = heed_rules_get_remaining_dwell_ns(channel, root);
        if (heed_set_table_get_next(&channel->sets, root) != HEED_NONE) {
            rules_evaluate_set(rules, channel, root);
        } else if (remaining_ns > 0) {
            heed_rules_schedule_dwell_check(rules, remaining_ns);
        } else {
            heed_sparse_add(&channel->changed, root);
        }
    }
}

/// Replaces each changed follower by its root. One that has only just become a follower may still be listed as a root.
static void rules_propagate_changes_to_roots(heed_rules* rules, heed_channel* channel) {
    HEED_FOR_EACH(member, &channel->changed) {
        uint32_t root = heed_set_table_get_root(&channel->sets, member);
        if (root != member) {
            heed_sparse_remove(&channel->changed, member);
            heed_channel_remove_from_backlog(channel, member);
            heed_sparse_remove(&channel->pending, member);
            heed_rules_remove_member(rules, member);
            channel->states[member].is_waiting = false;
            heed_sparse_add(&channel->changed, root);
        }
    }
}

// ---- Caps ----

/// Assigns the tier's capacity to the nearest sets that target it. The others then target the next tier.
static void rules_apply_tier_cap(const heed_rules* rules, heed_channel* channel, const heed_set_ranker* ranker,
                                 uint32_t tier) {
    uint32_t free_capacity = channel->def.tiers[tier].max_members, demand = 0, key_count = 0;
    uint64_t* keys = ranker->keys;
    HEED_FOR_EACH(root, &rules->cap_candidates) {
        if (channel->states[root].target != tier) {
            continue;
        }
        heed_set_summary set = heed_rules_summarize_set(channel, root);
        if (set.floor.tier > tier && set.dwell_tier <= tier) {
            free_capacity -= heed_min(free_capacity, set.size);
        } else if (set.floor.tier > tier) {
            keys[key_count++] = root;
            demand += set.size;
        }
    }
    if (demand <= free_capacity) {
        return;
    }

    for (uint32_t i = 0; i < key_count; i++) {
        channel->states[keys[i]].target = (tier + 1) & HEED_TIER_MASK;
    }
    heed_set_ranker_make_keys(ranker, channel, keys, key_count, tier);
    heed_top_k nearest = heed_top_k_select(keys, key_count, free_capacity);
    while (free_capacity > 0 && !heed_top_k_is_empty(&nearest)) {
        uint32_t root = channel->members->indices[(uint32_t)heed_top_k_pop(&nearest)];
        uint32_t size = heed_rules_summarize_set(channel, root).size;
        if (size <= free_capacity) {
            channel->states[root].target = tier & HEED_TIER_MASK;
            free_capacity -= size;
        }
    }
}

/// Distances change with no change of state, so the candidates are ranked again in every update.
static void rules_apply_caps(heed_rules* rules, heed_channel* channel, const heed_set_ranker* ranker) {
    HEED_FOR_EACH(root, &rules->cap_candidates) {
        rules_evaluate_set(rules, channel, root);
    }
    for (uint32_t tier = 0; tier < heed_channel_get_last_tier(channel); tier++) {
        if (heed_channel_is_tier_capped(channel, tier)) {
            rules_apply_tier_cap(rules, channel, ranker, tier);
        }
    }
    HEED_FOR_EACH(root, &rules->cap_candidates) {
        heed_set_summary set = heed_rules_summarize_set(channel, root);
        rules_update_pending(channel, root, &set);
    }
}

void heed_rules_begin_update(heed_rules* rules, heed_channel* channel, uint64_t real_step_ns) {
    if (channel->sets.extensions->count > 0) {
        rules_propagate_changes_to_roots(rules, channel);
    }
    rules_expire_dwells(rules, channel, real_step_ns);
}

void heed_rules_update(heed_rules* rules, heed_channel* channel, const heed_set_ranker* ranker) {
    uint32_t prefetch_end = 0;
    HEED_FOR_EACH(root, &channel->changed) {
        if (root >= prefetch_end) {
            prefetch_end = heed_channel_prefetch_batch(channel, &channel->changed, root, false);
        }
        uint32_t floor_tier = rules_evaluate_set(rules, channel, root).floor.tier;
        HEED_FOR_SET(&channel->sets, member, root) {
            // Only the exemption can change here.
            if (channel->states[member].is_exempt || floor_tier < heed_channel_get_last_tier(channel)) {
                heed_channel_set_current_tier(channel, member, channel->states[member].current, floor_tier);
            }
        }
    }
    if (rules->cap_candidates.count > 0) {
        rules_apply_caps(rules, channel, ranker);
    }
}
