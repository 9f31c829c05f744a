// The per-member state of one channel, on which the stages of an update operate. A member has three tiers in it:
// - The earned tier is what the channel's table gives its state.
// - The target tier is the result of applying floors, dwell, sets and caps to that. A set has one target tier.
// - The current tier is the one that the last transition reported. Pacing may hold it behind the target tier.
#pragma once

#include "budget/backlog.h"
#include "budget/member_table.h"
#include "budget/sets.h"
#include "budget/tier_map.h"
#include "budget/timed_floors.h"
#include "schedule/task_table.h"

enum {
    HEED_TIER_BITS = 3,
    HEED_TIER_MASK = (1 << HEED_TIER_BITS) - 1,
    /// To save memory, a member stores only a hint for the index of its tick or transition: the low 16 bits. A search
    /// tries every index that has those bits.
    HEED_HINT_RANGE = 1 << 16,
    /// How many scattered members a stage prefetches at once.
    HEED_MEMBER_PREFETCH_COUNT = 24,
};
_Static_assert(HEED_MAX_TIERS - 1 <= HEED_TIER_MASK && HEED_MAX_TIERS <= HEED_MAX_COST_CLASSES, "Any tier fits");

/// A channel's state for one member, in 12 bytes.
typedef struct heed_member_state {
    /// The low 48 bits of the real time of its last transition. They wrap every 78 hours, which at worst delays a
    /// demotion by one more dwell.
    uint32_t changed_at_low;
    uint16_t changed_at_high;
    uint16_t tick_hint;
    union {
        /// While `is_waiting`: the low bits of the frame in which its set began to wait for a demotion.
        uint16_t waiting_since;
        /// Otherwise: the hint for its last transition.
        uint16_t transition_hint;
    };
    /// `earned` is the best over all views. `target` is valid only for a root, and applies to its whole set.
    uint16_t earned : HEED_TIER_BITS, current : HEED_TIER_BITS, target : HEED_TIER_BITS;
    /// The last tier means no floor.
    uint16_t lasting_floor : HEED_TIER_BITS, is_lasting_floor_soft : 1;
    /// Set for the root of a set that waits for a demotion, and in the backlog for its other members too.
    uint16_t is_waiting : 1;
    /// Whether a floor in its set holds it in its tier. If so, it does not count against that tier's cap.
    uint16_t is_exempt : 1;
    /// Whether it owes its earned tier to being visible. When this becomes true, it ticks in that frame.
    uint16_t is_in_view : 1;
} heed_member_state;

/// Shared by all of a budget's channels.
typedef struct heed_budget_clock {
    uint64_t real_ns;
    uint32_t frame;
    /// Whether this update, or between updates the next, ignores dwell and pacing.
    bool is_snapping;
} heed_budget_clock;

typedef struct heed_channel {
    heed_member_table* members;
    const heed_budget_clock* clock;
    /// By member.
    heed_member_state* states;
    heed_set_table sets;
    uint8_t index;
    bool is_paused;
    /// A bit for each channel that ticks with this one, directly or not.
    uint16_t dependent_mask;
    /// The channels that the def's `ticks_with` and `runs_with` name, or null.
    const struct heed_channel *tick_source, *run_source;
    heed_tier_map tier_map;
    heed_timed_floors timed_floors;
    /// The members that the next update must evaluate again.
    heed_sparse_set changed;
    /// The roots of the sets in which some member's current tier is not the target tier.
    heed_sparse_set pending;
    /// By current tier.
    uint32_t member_counts[HEED_MAX_TIERS], exempt_counts[HEED_MAX_TIERS];
    heed_channel_def def;
    /// Each member is the task with the same index.
    heed_task_table task_table;
    heed_backlog backlog;
} heed_channel;

typedef struct heed_channel_list {
    uint32_t count;
    heed_channel* items[HEED_MAX_CHANNELS];
} heed_channel_list;

// ---- Storage ----

heed_result heed_channel_reserve_members(heed_channel* channel, heed_tracked_allocator* allocator, uint32_t capacity);
heed_result heed_channel_reserve_extensions(heed_channel* channel, heed_tracked_allocator* allocator,
                                            uint32_t capacity);
void heed_channel_release(heed_channel* channel, heed_tracked_allocator* allocator);

/// Initialises the member in the last tier.
void heed_channel_add_member(heed_channel* channel, uint32_t member);
void heed_channel_remove_member(heed_channel* channel, uint32_t member);

/// Renumbers a member. `to` must be free.
static inline void heed_channel_move_member(heed_channel* channel, uint32_t from, uint32_t to) {
    channel->states[to] = channel->states[from];
    heed_task_table_move(&channel->task_table, from, to);
    heed_member_set_move(&channel->changed, from, to);
    if (heed_sparse_remove(&channel->pending, from)) {
        heed_sparse_add(&channel->pending, to);
        // The backlog's cursor may have passed the new index.
        heed_backlog_add_candidate(&channel->backlog, to);
    }
    heed_member_set_move(&channel->backlog.members, from, to);
}

/// A state may lie across two cache lines.
HEED_INLINE void heed_channel_prefetch_state(const heed_channel* channel, uint32_t member) {
    HEED_PREFETCH(&channel->states[member]);
    HEED_PREFETCH((const char*)&channel->states[member + 1] - 1);
}

/// For a loop over `set` in ascending order, which has reached `member`: prefetches the states of the next few members,
/// and with `includes_tasks` their tasks. Returns the member at which to call it again.
HEED_INLINE uint32_t heed_channel_prefetch_batch(const heed_channel* channel, const heed_sparse_set* set,
                                                 uint32_t member, bool includes_tasks) {
    for (uint32_t i = 0; i < HEED_MEMBER_PREFETCH_COUNT && member != HEED_NONE; i++) {
        heed_channel_prefetch_state(channel, member);
        if (includes_tasks) {
            heed_task_table_prefetch(&channel->task_table, member);
        }
        member = heed_sparse_next(set, member + 1);
    }
    return member;
}

/// Initialises the extension as a set of one, with no timed floor.
void heed_channel_init_extension(heed_channel* channel, uint32_t extension);

// ---- Tiers ----

static inline uint32_t heed_channel_get_last_tier(const heed_channel* channel) {
    return channel->tier_map.last_tier;
}

static inline bool heed_channel_is_tier_on(const heed_channel* channel, uint32_t tier) {
    return heed_tier_map_is_running(&channel->tier_map, tier);
}

static inline bool heed_channel_is_tier_capped(const heed_channel* channel, uint32_t tier) {
    return channel->def.tiers[tier].max_members > 0;
}

/// Whether `max_transitions` limits this update.
static inline bool heed_channel_is_paced(const heed_channel* channel) {
    return channel->def.max_transitions > 0 && !channel->clock->is_snapping;
}

/// Whether a set whose floor is `floor_tier` would count against the cap of `tier`.
static inline bool heed_channel_counts_against_cap(const heed_channel* channel, uint32_t floor_tier, uint32_t tier) {
    return heed_channel_is_tier_capped(channel, tier) && floor_tier > tier;
}

/// Also updates the channel's counts. `floor_tier` is the floor of the member's set.
static inline void heed_channel_set_current_tier(heed_channel* channel, uint32_t member, uint32_t tier,
                                                 uint32_t floor_tier) {
    heed_member_state* state = &channel->states[member];
    channel->member_counts[state->current]--;
    channel->exempt_counts[state->current] -= state->is_exempt;
    state->current = tier & HEED_TIER_MASK;
    state->is_exempt = floor_tier <= tier && floor_tier < heed_channel_get_last_tier(channel);
    channel->member_counts[tier]++;
    channel->exempt_counts[tier] += state->is_exempt;
}

static inline bool heed_channel_list_is_awake(const heed_channel_list* channels, uint32_t member) {
    for (uint32_t i = 0; i < channels->count; i++) {
        const heed_member_state* state = &channels->items[i]->states[member];
        if (heed_min(state->earned, state->current) < heed_channel_get_last_tier(channels->items[i])) {
            return true;
        }
    }
    return false;
}

// ---- The backlog ----

/// Does nothing unless the member is in the backlog. Call it before changing the member's `is_waiting`, or whether it
/// is pending.
static inline void heed_channel_remove_from_backlog(heed_channel* channel, uint32_t member) {
    heed_member_state* state = &channel->states[member];
    if (heed_sparse_remove(&channel->backlog.members, member) && state->is_waiting) {
        heed_backlog_count_demotion(&channel->backlog, state->waiting_since, -1);
        state->is_waiting = heed_sparse_has(&channel->pending, member);
    }
}

static inline void heed_channel_remove_set_from_backlog(heed_channel* channel, uint32_t root) {
    if (!heed_backlog_is_empty(&channel->backlog)) {
        HEED_FOR_SET(&channel->sets, member, root) {
            heed_channel_remove_from_backlog(channel, member);
        }
    }
}

/// Moves a pending set that has had no transition in this update to the backlog, and returns true. It returns false for
/// a set that other stages must be able to find among the candidates: one whose members are in different tiers, or one
/// that may have to leave a capped tier to make way for another.
bool heed_channel_move_set_to_backlog(heed_channel* channel, uint32_t root);

/// Returns a set that has every pending root outside the backlog. It may have other indices too.
static inline const heed_sparse_set* heed_channel_get_candidates(const heed_channel* channel) {
    return heed_backlog_is_empty(&channel->backlog) ? &channel->pending : &channel->backlog.candidates;
}

// ---- Earned tiers ----

/// Looks up the member's tier. Without the views to decide it, this is derived from the tier that it last earned.
HEED_INLINE heed_earned_tier heed_channel_look_up_tier(const heed_channel* channel, heed_view_summary views,
                                                       uint32_t member, const heed_object_snapshot* object) {
    const heed_member_state* state = &channel->states[member];
    if (HEED_UNLIKELY(heed_tier_map_holds_tiers(&channel->tier_map, views))) {
        return (heed_earned_tier){state->earned, HEED_STATE_NEW, NULL, state->is_in_view};
    }
    heed_earned_tier earned = heed_tier_map_look_up(&channel->tier_map, views, object);
    // With no view that counts for distance, band 0 stands for the whole map, so it must not promote hidden members.
    // Nor may it promote visible ones once the player's view is gone, since a shadow cascade can see the whole map.
    if (HEED_UNLIKELY(views.has_no_bands) && !(views.counts & HEED_COUNTS_DISTANCE) &&
        (channel->tier_map.has_had_bands || !heed_tier_map_sees_object(&channel->tier_map, object))) {
        earned.tier = heed_max(earned.tier, state->earned);
    }
    return earned;
}

/// Applies the channel's `runs_with` to the result of heed_channel_look_up_tier.
HEED_INLINE heed_earned_tier heed_channel_apply_run_source(const heed_channel* channel, uint32_t member,
                                                           const heed_object_snapshot* object,
                                                           heed_earned_tier earned) {
    const heed_channel* source = channel->run_source;
    // Each of these two is unpredictable, but they are seldom both true.
    bool is_visible = heed_tier_map_sees_object(&channel->tier_map, object);
    bool is_off = !heed_channel_is_tier_on(channel, earned.tier);
    if (source == NULL || !(is_visible & is_off) ||
        !(heed_channel_is_tier_on(source, source->states[member].current) ||
          heed_channel_is_tier_on(source, source->states[member].earned))) {
        return earned;
    }
    for (uint32_t tier = earned.tier; tier-- > 0;) {
        if (heed_channel_is_tier_on(channel, tier)) {
            return (heed_earned_tier){tier, earned.state, earned.view, true};
        }
    }
    return earned;
}

// ---- Channels that tick together ----

/// Returns the channel whose task table selects this one's ticks, which may be itself.
static inline const heed_channel* heed_channel_get_tick_root(const heed_channel* channel) {
    while (channel->tick_source != NULL) {
        channel = channel->tick_source;
    }
    return channel;
}

/// Whether the channel is paused, or one that it ticks with.
static inline bool heed_channel_is_stopped(const heed_channel* channel) {
    while (channel != NULL && !channel->is_paused) {
        channel = channel->tick_source;
    }
    return channel != NULL;
}

/// Whether the member's tier is on in the channel, and in each that it ticks with.
static inline bool heed_channel_can_tick(const heed_channel* channel, uint32_t member) {
    while (channel != NULL && heed_channel_is_tier_on(channel, channel->states[member].current)) {
        channel = channel->tick_source;
    }
    return channel == NULL;
}

// ---- Floors ----

typedef struct heed_effective_floor {
    /// The best of the lasting and timed floors.
    uint32_t tier;
    /// Whether any of them is hard, which exempts the member from the caps on ticks.
    bool is_hard;
} heed_effective_floor;

/// `extension` may be HEED_NONE.
static inline bool heed_channel_has_timed_floor(const heed_channel* channel, uint32_t extension) {
    return extension != HEED_NONE && channel->timed_floors.items[extension].tier < heed_channel_get_last_tier(channel);
}

static inline void heed_channel_clear_timed_floor(heed_channel* channel, uint32_t extension) {
    heed_timed_floors_set(&channel->timed_floors, extension, heed_channel_get_last_tier(channel), 0, false);
}

static inline heed_effective_floor heed_channel_get_member_floor(const heed_channel* channel, uint32_t member) {
    const heed_member_state* state = &channel->states[member];
    bool has_lasting_floor = state->lasting_floor < heed_channel_get_last_tier(channel);
    heed_effective_floor floor = {state->lasting_floor, has_lasting_floor && !state->is_lasting_floor_soft};
    uint32_t extension = heed_extension_pool_find(channel->sets.extensions, member);
    if (heed_channel_has_timed_floor(channel, extension)) {
        floor.tier = heed_min(floor.tier, channel->timed_floors.items[extension].tier);
        floor.is_hard |= !channel->timed_floors.items[extension].is_soft;
    }
    return floor;
}

static inline heed_effective_floor heed_channel_get_set_floor(const heed_channel* channel, uint32_t root) {
    heed_effective_floor best = {heed_channel_get_last_tier(channel), false};
    HEED_FOR_SET(&channel->sets, member, root) {
        heed_effective_floor floor = heed_channel_get_member_floor(channel, member);
        best = (heed_effective_floor){heed_min(best.tier, floor.tier), best.is_hard || floor.is_hard};
    }
    return best;
}
