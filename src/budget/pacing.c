#include "budget/pacing.h"

#include "base/top_k.h"

#include <math.h>

#define UNPACED UINT32_MAX

enum {
    /// How many sets that do not fit are skipped, to reach the smaller ones behind them.
    MAX_SKIPPED_SETS = 16,
    /// A set that enters a full tier needs another to leave it, which may need a third to move, and so on. This limits
    /// the length of that chain.
    MAX_PLAN_DEPTH = 4 * HEED_MAX_TIERS,
    /// How many high bits of a demotion's rank hold its remaining frames.
    DEMOTION_FRAME_BITS = 10,
    /// The backlog is used only when more sets are pending than both of these allow: a count, and a number of frames'
    /// transitions.
    MAX_FULLY_RANKED_SETS = 1024,
    MAX_FULLY_RANKED_FRAMES = 8,
};
_Static_assert(HEED_MAX_DEMOTION_WAIT < 1 << DEMOTION_FRAME_BITS, "Any wait fits in a demotion key");

/// The pacing of one channel in one frame.
typedef struct pacing_pass {
    heed_pacer* pacer;
    heed_pacing_state* pacing;
    heed_channel* channel;
    uint32_t pace;
    /// The roots to rank: every pending one, or the backlog's candidates.
    heed_sparse_set* roots;
    /// How many promotions, and how many demotions, stay out of the backlog.
    uint32_t max_candidate_count;
    /// The pending ones among `roots`. Promotions fill the ranker's `keys` from the front, and demotions from the back.
    uint64_t *promotions, *demotions;
    uint32_t promotion_count, demotion_count;
    /// For each capped tier, the pending root at which the search for a set that is leaving it resumes.
    uint32_t search_cursors[HEED_MAX_TIERS];
    /// The transitions made so far that count against the pace.
    uint32_t paced_count;
} pacing_pass;

heed_result heed_pacer_reserve(heed_pacer* pacer, heed_tracked_allocator* allocator, uint32_t capacity,
                               uint32_t channel_count) {
    HEED_REQUIRE((uint64_t)capacity * heed_max(channel_count, 1) <= HEED_MAX_OBJECTS, HEED_ERROR_TOO_MANY_OBJECTS);
    HEED_TRY(heed_sparse_reserve(allocator, &pacer->floor_promoted, capacity));
    return heed_result_buffer_reserve(allocator, &pacer->transitions, capacity * channel_count, sizeof(heed_transition),
                                      pacer->transition_count > 0);
}

void heed_pacer_release(heed_pacer* pacer, heed_tracked_allocator* allocator) {
    heed_result_buffer_release(allocator, &pacer->transitions);
    heed_sparse_release(allocator, &pacer->floor_promoted);
}

// ---- Transitions ----

heed_transition* heed_pacer_find_transition(const heed_pacer* pacer, const heed_pacing_state* pacing,
                                            const heed_channel* channel, uint32_t member) {
    const heed_member_state* state = &channel->states[member];
    if (state->is_waiting) {
        return NULL;
    }
    heed_transition* transitions = pacer->transitions.items;
    for (uint32_t i = state->transition_hint; i < pacing->transition_count; i += HEED_HINT_RANGE) {
        heed_transition* transition = &transitions[pacing->first_transition + i];
        if (heed_same_object(transition->id, channel->members->items[member].id)) {
            return transition;
        }
    }
    return NULL;
}

/// Returns how many of the set's members are not yet in its target tier.
static uint32_t count_set_transitions(const heed_channel* channel, uint32_t root) {
    uint32_t count = 0;
    HEED_FOR_SET(&channel->sets, member, root) {
        count += channel->states[member].current != channel->states[root].target;
    }
    return count;
}

/// Moves the whole set to its target tier.
static void pacing_transition_set(pacing_pass* pass, uint32_t root) {
    heed_channel* channel = pass->channel;
    uint32_t tier = channel->states[root].target, floor_tier = heed_channel_get_set_floor(channel, root).tier;
    heed_channel_remove_set_from_backlog(channel, root);
    channel->states[root].is_waiting = false;
    HEED_FOR_SET(&channel->sets, member, root) {
        if (channel->states[member].current != tier) {
            heed_pacer_transition_member(pass->pacer, pass->pacing, channel, member, tier, floor_tier);
            pass->pacing->pending_count--;
            pass->paced_count++;
        }
    }
    heed_sparse_remove(&channel->pending, root);
    heed_sparse_add(&channel->changed, root);
}

// ---- Capped tiers ----

/// A set's move, preceded by the moves that free capacity for it. It is computed once as a dry run, and again to
/// execute it.
typedef struct tier_move_plan {
    bool is_dry_run;
    /// By tier: the members that count against its cap, and a copy of the pass's cursor.
    uint32_t occupancy[HEED_MAX_TIERS], search_cursors[HEED_MAX_TIERS];
    uint32_t transition_count;
    /// The set that moves first.
    uint32_t first_root;
    /// The roots of the sets in the plan.
    heed_sparse_set* roots;
} tier_move_plan;

static bool pacing_can_move(const pacing_pass* pass, uint32_t root) {
    return heed_sparse_has(&pass->channel->pending, root) && !heed_sparse_has(&pass->pacer->floor_promoted, root);
}

/// Returns a set that has not moved yet and would free capacity in `tier`, or HEED_NONE.
static uint32_t pacing_find_evictable_set(const pacing_pass* pass, tier_move_plan* plan, uint32_t tier) {
    const heed_channel* channel = pass->channel;
    for (uint32_t root; (root = heed_sparse_next(pass->roots, plan->search_cursors[tier])) != HEED_NONE;) {
        plan->search_cursors[tier] = root + 1;
        if (pacing_can_move(pass, root) && channel->states[root].target != tier &&
            !heed_sparse_has(plan->roots, root)) {
            HEED_FOR_SET(&channel->sets, member, root) {
                if (channel->states[member].current == tier && !channel->states[member].is_exempt) {
                    return root;
                }
            }
        }
    }
    return HEED_NONE;
}

/// The set releases its old capacity first, which lets two sets swap tiers that are both full.
static void pacing_extend_plan(pacing_pass* pass, tier_move_plan* plan, uint32_t root, uint32_t depth) {
    const heed_channel* channel = pass->channel;
    uint32_t tier = channel->states[root].target, transition_count = count_set_transitions(channel, root);
    heed_sparse_add(plan->roots, root);
    HEED_FOR_SET(&channel->sets, member, root) {
        const heed_member_state* state = &channel->states[member];
        plan->occupancy[state->current] -= state->current != tier && !state->is_exempt;
    }
    if (heed_channel_counts_against_cap(channel, heed_channel_get_set_floor(channel, root).tier, tier)) {
        while (plan->occupancy[tier] + transition_count > channel->def.tiers[tier].max_members &&
               depth < MAX_PLAN_DEPTH) {
            uint32_t evicted = pacing_find_evictable_set(pass, plan, tier);
            if (evicted == HEED_NONE) {
                break;
            }
            pacing_extend_plan(pass, plan, evicted, depth + 1);
        }
        plan->occupancy[tier] += transition_count;
    }
    if (plan->transition_count == 0) {
        plan->first_root = root;
    }
    plan->transition_count += transition_count;
    if (!plan->is_dry_run) {
        pacing_transition_set(pass, root);
    }
}

static tier_move_plan pacing_run_plan(pacing_pass* pass, uint32_t root, bool is_dry_run) {
    tier_move_plan plan = {.is_dry_run = is_dry_run, .roots = &pass->channel->members->scratch_set};
    for (uint32_t tier = 0; tier < HEED_MAX_TIERS; tier++) {
        plan.occupancy[tier] = pass->channel->member_counts[tier] - pass->channel->exempt_counts[tier];
        plan.search_cursors[tier] = pass->search_cursors[tier];
    }
    pacing_extend_plan(pass, &plan, root, 0);
    heed_sparse_clear(plan.roots);
    return plan;
}

/// Whether `count` more transitions keep the frame within `limit`. A move that is too large for any frame is allowed if
/// it is the frame's first.
static bool pacing_fits_limit(const pacing_pass* pass, uint32_t count, uint32_t limit) {
    return (uint64_t)pass->paced_count + count <= limit || (count > pass->pace && pass->paced_count == 0 && limit > 0);
}

/// Moves the set and returns true, if that fits within `limit`. Otherwise it moves as many of the sets that block it as
/// fit, to free capacity for a later frame.
static bool pacing_try_move(pacing_pass* pass, uint32_t root, uint32_t limit) {
    const heed_channel* channel = pass->channel;
    if (!heed_channel_is_tier_capped(channel, channel->states[root].target) && pacing_can_move(pass, root)) {
        bool fits = pacing_fits_limit(pass, count_set_transitions(channel, root), limit);
        if (fits) {
            pacing_transition_set(pass, root);
        }
        return fits;
    }
    while (pacing_can_move(pass, root)) {
        tier_move_plan plan = pacing_run_plan(pass, root, true);
        uint32_t moved_root = root;
        if ((uint64_t)pass->paced_count + plan.transition_count > limit) {
            moved_root = plan.first_root;
            if (!pacing_fits_limit(pass, pacing_run_plan(pass, moved_root, true).transition_count, limit)) {
                return false;
            }
        }
        plan = pacing_run_plan(pass, moved_root, false);
        memcpy(pass->search_cursors, plan.search_cursors, sizeof pass->search_cursors);
    }
    return true;
}

// ---- The backlog ----

/// Returns how many members of the backlog to rank in each frame, or 0 if so few sets are pending that all are ranked.
/// `rate` is the expected number of transitions in a frame.
static uint32_t compute_backlog_slice_size(const heed_channel* channel, uint32_t rate) {
    uint32_t pending_count = channel->pending.count;
    if (pending_count <= MAX_FULLY_RANKED_SETS || pending_count / MAX_FULLY_RANKED_FRAMES <= rate) {
        return 0;
    }
    return (uint32_t)sqrt((double)pending_count * rate);
}

/// Returns how many demotions in the backlog may wait no longer.
static uint32_t count_due_backlog_demotions(const heed_channel* channel) {
    return heed_backlog_count_waiting(&channel->backlog, channel->clock->frame, channel->def.max_demotion_wait,
                                      HEED_MAX_DEMOTION_WAIT);
}

/// Chooses `pass->roots`. If that is the backlog's candidates, it adds the next slice of the backlog to them.
static void pacing_select_roots(pacing_pass* pass) {
    heed_channel* channel = pass->channel;
    heed_backlog* backlog = &channel->backlog;
    uint32_t slice_size = compute_backlog_slice_size(channel, heed_max(pass->pace, pass->pacing->urgent_count));
    pass->roots = slice_size > 0 ? &backlog->candidates : &channel->pending;
    if (slice_size == 0) {
        return;
    }
    if (backlog->members.count <= slice_size || count_due_backlog_demotions(channel) > 0) {
        HEED_FOR_EACH(root, &channel->pending) {
            heed_sparse_add(&backlog->candidates, root);
        }
        return;
    }
    for (uint32_t i = 0; i < slice_size; i++) {
        uint32_t member = heed_sparse_next(&backlog->members, backlog->cursor);
        if (member == HEED_NONE) {
            member = heed_sparse_next(&backlog->members, 0);
        }
        heed_sparse_add(&backlog->candidates, heed_set_table_get_root(&channel->sets, member));
        backlog->cursor = member + 1;
    }
}

/// Sets `max_candidate_count` so that the candidates outlast the slices' next pass over the backlog.
static void pacing_limit_candidates(pacing_pass* pass) {
    uint32_t rate = heed_max(pass->pace, pass->pacing->urgent_count);
    uint32_t slice_size = compute_backlog_slice_size(pass->channel, rate);
    if (slice_size > 0 && pass->roots == &pass->channel->backlog.candidates) {
        // The quarter allows for the slices shrinking with the backlog.
        pass->max_candidate_count = rate + slice_size + slice_size / 4;
    }
}

/// Moves the sets with the greatest of the `count` sort keys to the backlog. Returns how many keys remain.
static uint32_t pacing_trim_candidates(const pacing_pass* pass, uint64_t* keys, uint32_t count) {
    if (count <= pass->max_candidate_count) {
        return count;
    }
    uint32_t kept_count = heed_top_k_split(keys, count, pass->max_candidate_count);
    for (uint32_t i = kept_count; i < count; i++) {
        uint32_t root = pass->channel->members->indices[(uint32_t)keys[i]];
        if (pacing_can_move(pass, root) && !heed_channel_move_set_to_backlog(pass->channel, root)) {
            keys[kept_count++] = keys[i];
        }
    }
    return kept_count;
}

// ---- The frame ----

/// Promotes a set to its floor, without counting that against the pace. It moves directly to a better target tier if
/// that has no cap.
static void pacing_promote_to_floor(pacing_pass* pass, uint32_t root, uint32_t floor_tier) {
    heed_channel* channel = pass->channel;
    uint32_t target = channel->states[root].target;
    uint32_t tier = heed_channel_counts_against_cap(channel, floor_tier, target) ? floor_tier : target;
    HEED_FOR_SET(&channel->sets, member, root) {
        if (channel->states[member].current > floor_tier) {
            heed_pacer_transition_member(pass->pacer, pass->pacing, channel, member, tier, floor_tier);
            pass->pacing->pending_count -= tier == target;
        }
    }
    heed_sparse_put(&channel->pending, root, count_set_transitions(channel, root) > 0);
    heed_sparse_add(&channel->changed, root);
    heed_sparse_add(&pass->pacer->floor_promoted, root);
}

/// Partitions the pending sets of `pass->roots` into promotions and demotions. Those that a floor promotes move
/// immediately.
static void pacing_partition_pending(pacing_pass* pass) {
    heed_channel* channel = pass->channel;
    pass->promotions = pass->pacer->ranker->keys;
    pass->demotions = pass->promotions + channel->pending.count;
    uint32_t prefetch_end = 0;
    HEED_FOR_EACH(root, pass->roots) {
        if (root >= prefetch_end) {
            prefetch_end = heed_channel_prefetch_batch(channel, pass->roots, root, false);
        }
        if (!heed_sparse_has(&channel->pending, root)) {
            heed_sparse_remove(pass->roots, root);
            continue;
        }
        heed_channel_remove_set_from_backlog(channel, root);
        heed_member_state* state = &channel->states[root];
        uint32_t transition_count = 0, worst_current = 0;
        HEED_FOR_SET(&channel->sets, member, root) {
            transition_count += channel->states[member].current != state->target;
            worst_current = heed_max(worst_current, channel->states[member].current);
        }
        HEED_ASSERT(transition_count > 0);
        pass->pacing->pending_count += transition_count;
        if (worst_current <= state->target) {
            if (!state->is_waiting) {
                state->waiting_since = (uint16_t)channel->clock->frame;
                state->is_waiting = true;
            }
            *--pass->demotions = root;
            pass->demotion_count++;
            continue;
        }
        state->is_waiting = false;
        uint32_t floor_tier = pass->pace != UNPACED ? heed_channel_get_set_floor(channel, root).tier : worst_current;
        if (floor_tier < worst_current) {
            pacing_promote_to_floor(pass, root, floor_tier);
        } else {
            pass->promotions[pass->promotion_count++] = root;
        }
    }
    pass->pacing->pending_count += channel->backlog.members.count;
}

/// Returns how many more frames the set's demotion may wait.
static uint32_t get_demotion_frames_left(const heed_channel* channel, uint32_t root) {
    uint32_t max_wait = channel->def.max_demotion_wait;
    HEED_ASSERT(channel->states[root].is_waiting);
    return max_wait - heed_min(max_wait, (uint16_t)(channel->clock->frame - channel->states[root].waiting_since));
}

/// Sorts by `frames_left`, then by the high bits of `distance_rank`, and then by `slot`.
static uint64_t make_demotion_key(uint32_t frames_left, uint32_t distance_rank, uint32_t slot) {
    return heed_make_sort_key(frames_left << (32 - DEMOTION_FRAME_BITS) | distance_rank >> DEMOTION_FRAME_BITS, slot);
}

/// Returns the minimum number of demotions that this frame must make so that none waits longer than
/// `max_demotion_wait`. If the pace is too slow for that, they are spread evenly over the remaining frames.
static uint32_t pacing_count_urgent_demotions(const pacing_pass* pass) {
    uint32_t counts_by_frames_left[HEED_MAX_DEMOTION_WAIT + 1];
    const heed_channel* channel = pass->channel;
    uint32_t max_wait = channel->def.max_demotion_wait;
    HEED_ASSERT(count_due_backlog_demotions(channel) == 0);
    for (uint32_t wait = 0; wait <= max_wait; wait++) {
        counts_by_frames_left[max_wait - wait] =
            heed_backlog_count_waiting(&channel->backlog, channel->clock->frame, wait, wait);
    }
    for (uint32_t i = 0; i < pass->demotion_count; i++) {
        uint32_t root = (uint32_t)pass->demotions[i];
        counts_by_frames_left[get_demotion_frames_left(channel, root)] += count_set_transitions(channel, root);
    }
    uint32_t urgent_count = 0;
    for (uint32_t frames_left = 0, due_count = 0; frames_left <= max_wait; frames_left++) {
        due_count += counts_by_frames_left[frames_left];
        if (due_count > (uint64_t)pass->pace * frames_left) {
            uint32_t required_count = due_count - pass->pace * frames_left;
            if (required_count > pass->pace) {
                required_count = heed_divide_up(due_count, frames_left + 1);
            }
            urgent_count = heed_max(urgent_count, required_count);
        }
    }
    return urgent_count;
}

static void pacing_promote_nearest(pacing_pass* pass, uint32_t limit) {
    const heed_channel* channel = pass->channel;
    const heed_member_table* members = channel->members;
    if (pass->promotion_count == 0 || (limit == 0 && pass->promotion_count <= pass->max_candidate_count)) {
        return;
    }
    // The set that was deferred in the last frame is first. A steady supply of nearer members could otherwise starve a
    // large set.
    uint32_t deferred = heed_member_table_find(members, pass->pacing->deferred_root);
    bool has_deferred =
        deferred != HEED_NONE && !channel->states[deferred].is_waiting && !pacing_try_move(pass, deferred, limit);
    if (!has_deferred) {
        pass->pacing->deferred_root = (heed_object_id){0};
    }

    heed_set_ranker_make_keys(pass->pacer->ranker, channel, pass->promotions, pass->promotion_count, HEED_NONE);
    uint32_t count = pacing_trim_candidates(pass, pass->promotions, pass->promotion_count);
    heed_top_k nearest = heed_top_k_select(pass->promotions, count, limit);
    for (uint32_t i = 0; i < nearest.selected.count; i++) {
        HEED_PREFETCH(&members->indices[(uint32_t)nearest.selected.keys[i]]);
    }
    uint32_t skipped_count = 0;
    while (pass->paced_count < limit && skipped_count < MAX_SKIPPED_SETS && !heed_top_k_is_empty(&nearest)) {
        uint32_t root = members->indices[(uint32_t)heed_top_k_pop(&nearest)];
        if (pacing_try_move(pass, root, limit)) {
            continue;
        }
        skipped_count++;
        if (!has_deferred) {
            pass->pacing->deferred_root = members->items[root].id;
            has_deferred = true;
        }
    }
}

static void pacing_demote_oldest(pacing_pass* pass, uint32_t urgent_count) {
    const heed_channel* channel = pass->channel;
    const uint32_t* members_by_slot = channel->members->indices;
    bool has_capacity = urgent_count > 0 || pass->paced_count < pass->pace;
    if (!has_capacity && pass->demotion_count <= pass->max_candidate_count) {
        return;
    }
    // Omit the sets that have already moved to free capacity for promotions.
    uint64_t* keys = pass->demotions;
    uint32_t count = 0;
    for (uint32_t i = 0; i < pass->demotion_count; i++) {
        keys[count] = keys[i];
        count += pacing_can_move(pass, (uint32_t)keys[i]);
    }
    heed_set_ranker_make_keys(pass->pacer->ranker, channel, keys, count, HEED_NONE);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t slot = (uint32_t)keys[i], distance_rank = (uint32_t)(keys[i] >> 32);
        keys[i] = make_demotion_key(get_demotion_frames_left(channel, members_by_slot[slot]), distance_rank, slot);
    }
    count = pacing_trim_candidates(pass, keys, count);
    if (!has_capacity) {
        return;
    }
    heed_top_k oldest = heed_top_k_select(keys, count, heed_max(urgent_count, pass->pace));
    uint32_t initial_count = pass->paced_count, skipped_count = 0;
    while (skipped_count < MAX_SKIPPED_SETS && !heed_top_k_is_empty(&oldest)) {
        uint32_t root = members_by_slot[(uint32_t)heed_top_k_pop(&oldest)];
        bool is_urgent = pass->paced_count - initial_count < urgent_count ||
                         (pacing_can_move(pass, root) && get_demotion_frames_left(channel, root) == 0);
        if (!pacing_try_move(pass, root, is_urgent ? UNPACED : pass->pace)) {
            if (pass->paced_count >= pass->pace) {
                break;
            }
            skipped_count++;
        }
    }
}

/// Moves the sets of all `count` roots, whatever the pace is. `roots` is the first, and `step` is 1 or -1.
static void pacing_move_all(pacing_pass* pass, const uint64_t* roots, ptrdiff_t step, uint32_t count) {
    const heed_channel* channel = pass->channel;
    for (uint32_t i = 0; i < count; i++) {
        uint64_t upcoming = roots[step * (ptrdiff_t)heed_min(i + HEED_MEMBER_PREFETCH_COUNT, count - 1)];
        HEED_PREFETCH(&channel->members->items[upcoming]);
        HEED_PREFETCH(&channel->states[upcoming]);
        uint32_t root = (uint32_t)roots[step * (ptrdiff_t)i];
        if (heed_channel_is_tier_capped(channel, channel->states[root].target)) {
            pacing_try_move(pass, root, UNPACED);
        } else if (pacing_can_move(pass, root)) {
            pacing_transition_set(pass, root);
        }
    }
}

void heed_pacer_update_channel(heed_pacer* pacer, heed_pacing_state* pacing, heed_channel* channel) {
    if (channel->pending.count == 0) {
        pacing->urgent_count = 0;
        return;
    }
    bool is_paced = heed_channel_is_paced(channel);
    pacing_pass pass = {.pacer = pacer,
                        .pacing = pacing,
                        .channel = channel,
                        .pace = is_paced ? channel->def.max_transitions : UNPACED,
                        .max_candidate_count = UINT32_MAX};
    pacing_select_roots(&pass);
    pacing_partition_pending(&pass);
    pacing->urgent_count = 0;
    if (pacing->pending_count <= pass.pace) {
        // All transitions fit, so the demotions need no ranking. A paced channel's promotions are few, and stay ranked.
        if (is_paced) {
            pacing_promote_nearest(&pass, UNPACED);
        } else {
            pacing->deferred_root = (heed_object_id){0};
            pacing_move_all(&pass, pass.promotions, 1, pass.promotion_count);
        }
        if (pass.demotion_count > 0) {
            pacing_move_all(&pass, &pass.demotions[pass.demotion_count - 1], -1, pass.demotion_count);
        }
    } else {
        if (pass.demotion_count > 0 || channel->backlog.demotion_count > 0) {
            pacing->urgent_count = pacing_count_urgent_demotions(&pass);
        }
        pacing_limit_candidates(&pass);
        // If the urgent demotions alone exceed the pace, promotions need not wait as well.
        uint32_t urgent_count = pacing->urgent_count;
        pacing_promote_nearest(&pass, urgent_count <= pass.pace ? pass.pace - urgent_count : pass.pace);
        pacing_demote_oldest(&pass, urgent_count);
    }
    heed_sparse_clear(&pacer->floor_promoted);
    pacing->over_pace_count = pass.paced_count - heed_min(pass.paced_count, pass.pace);
}
