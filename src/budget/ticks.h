// Turns the due tasks of a channel's task table into the array of ticks that the game reads.
#pragma once

#include "budget/channel.h"

typedef struct heed_tick_list {
    heed_result_buffer buffer;
    uint32_t count;
} heed_tick_list;

/// Replaces the ticks with those of the task table's finished frame. `scratch_keys` has capacity for every member.
/// Returns whether it has left each tick's member in `scratch_keys`.
bool heed_tick_list_write(heed_tick_list* ticks, heed_tracked_allocator* allocator, heed_channel* channel,
                          uint64_t* scratch_keys);

/// The same for a channel that ticks with the one whose ticks are `source_ticks`. It also runs the task table's frame
/// of `frame_ns`, for which heed_task_table_skip_frame must have been called. `has_source_members` says
/// that `scratch_keys` still has the member of each source tick, which saves looking them up.
void heed_tick_list_write_dependent(heed_tick_list* ticks, heed_tracked_allocator* allocator, heed_channel* channel,
                                    const heed_tick_list* source_ticks, uint64_t frame_ns, uint64_t* scratch_keys,
                                    bool has_source_members);

/// Returns the member's tick, or null.
heed_member_tick* heed_tick_list_find(const heed_tick_list* ticks, const heed_channel* channel, uint32_t member);

/// Prefetches the tasks that are likely to run. Call it after every channel's heed_task_table_begin_frame.
/// `last_tick_counts` has each channel's number of ticks in the last frame.
void heed_channel_list_prefetch_ticks(const heed_channel_list* channels, const uint32_t* last_tick_counts);
