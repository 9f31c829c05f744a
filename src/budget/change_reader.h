// Reads the world's change set, and updates the members' earned tiers from it.
#pragma once

#include "budget/channel.h"

typedef struct heed_change_reader {
    heed_change_set changes;
    /// By channel. `changes` points at them.
    heed_state_filter filters[HEED_MAX_CHANNELS];
    /// The revision of the counting views from which each channel's view summary was computed.
    uint64_t views_revision;
    /// Set when a channel is added, or its tier map changes.
    bool have_tier_maps_changed;
} heed_change_reader;

/// Brings the earned tiers up to date with the world's last update. Each member whose earned tier changes is added to
/// that channel's `changed`. `scratch_keys` has capacity for every member.
void heed_change_reader_update(heed_change_reader* reader, heed_member_table* members,
                               const heed_channel_list* channels, uint64_t* scratch_keys);

/// Updates the earned tiers in the channels that run with `source`, after its `count` transitions of this frame.
void heed_change_reader_follow_transitions(heed_change_reader* reader, heed_member_table* members,
                                           const heed_channel_list* channels, const heed_channel* source,
                                           const heed_transition* transitions, uint32_t count);
