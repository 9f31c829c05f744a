// Selects which pending changes of tier are made in this frame. The pace is the channel's `max_transitions`. A set is
// pending for as long as its target and current tiers differ, so no change is lost, and an obsolete one is never made.
#pragma once

#include "budget/set_ranker.h"

/// Shared by all of a budget's channels.
typedef struct heed_pacer {
    const heed_channel_list* channels;
    const heed_set_ranker* ranker;
    /// The last update's transitions, by channel.
    heed_result_buffer transitions;
    uint32_t transition_count;
    /// Scratch memory: the roots that a floor has promoted in this frame.
    heed_sparse_set floor_promoted;
} heed_pacer;

/// The pacer's state for one channel.
typedef struct heed_pacing_state {
    /// The root of a set that was too large for the rest of a frame's transitions, and so is first in the next frame.
    heed_object_id deferred_root;
    // These describe the last update.
    uint32_t first_transition, transition_count, pending_count, over_pace_count;
    /// The demotions that it had to make so that none waits longer than `max_demotion_wait`.
    uint32_t urgent_count;
} heed_pacing_state;

/// Reserves for `capacity` members in each of `channel_count` channels.
heed_result heed_pacer_reserve(heed_pacer* pacer, heed_tracked_allocator* allocator, uint32_t capacity,
                               uint32_t channel_count);
void heed_pacer_release(heed_pacer* pacer, heed_tracked_allocator* allocator);

/// Discards the last update's transitions.
static inline void heed_pacer_begin_frame(heed_pacer* pacer, heed_tracked_allocator* allocator) {
    heed_result_buffer_reset(allocator, &pacer->transitions);
    pacer->transition_count = 0;
}

/// Call it before the channel's first transition of each update.
static inline void heed_pacer_begin_channel(const heed_pacer* pacer, heed_pacing_state* pacing) {
    pacing->first_transition = pacer->transition_count;
    pacing->transition_count = pacing->pending_count = pacing->over_pace_count = 0;
}

/// Changes the member's current tier, and reports the transition. `floor_tier` is the floor of its set.
HEED_INLINE void heed_pacer_transition_member(heed_pacer* pacer, heed_pacing_state* pacing, heed_channel* channel,
                                              uint32_t member, uint32_t tier, uint32_t floor_tier) {
    heed_member_table* members = channel->members;
    heed_member_state* state = &channel->states[member];
    HEED_ASSERT(state->current != tier && !state->is_waiting && pacing->transition_count < members->count);
    heed_transition* transitions = pacer->transitions.items;
    transitions[pacer->transition_count++] = (heed_transition){.id = members->items[member].id,
                                                               .user_data = members->items[member].user_data,
                                                               .channel = channel->index,
                                                               .previous_tier = state->current,
                                                               .tier = (uint8_t)tier};
    state->transition_hint = (uint16_t)pacing->transition_count++;
    state->changed_at_low = (uint32_t)channel->clock->real_ns;
    state->changed_at_high = (uint16_t)(channel->clock->real_ns >> 32);
    heed_channel_set_current_tier(channel, member, tier, floor_tier);
    bool is_awake = tier < heed_channel_get_last_tier(channel) || heed_channel_list_is_awake(pacer->channels, member);
    heed_sparse_put(&members->awake, member, is_awake);
}

/// Moves as many pending sets to their target tier as the pace allows, and adds those to `channel->changed`.
void heed_pacer_update_channel(heed_pacer* pacer, heed_pacing_state* pacing, heed_channel* channel);

/// Returns the member's transition of the last update in this channel, or null.
heed_transition* heed_pacer_find_transition(const heed_pacer* pacer, const heed_pacing_state* pacing,
                                            const heed_channel* channel, uint32_t member);
