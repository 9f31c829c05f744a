#include "budget/channel.h"

heed_result heed_channel_reserve_members(heed_channel* channel, heed_tracked_allocator* allocator, uint32_t capacity) {
    HEED_TRY(heed_grow(allocator, &channel->states, capacity + 1, sizeof *channel->states, 0));
    HEED_TRY(heed_task_table_reserve(&channel->task_table, capacity + 1));
    HEED_TRY(heed_sparse_reserve(allocator, &channel->changed, capacity + 1));
    HEED_TRY(heed_backlog_reserve(&channel->backlog, allocator, capacity));
    return heed_sparse_reserve(allocator, &channel->pending, capacity + 1);
}

heed_result heed_channel_reserve_extensions(heed_channel* channel, heed_tracked_allocator* allocator,
                                            uint32_t capacity) {
    HEED_TRY(heed_grow(allocator, &channel->sets.nodes, capacity, sizeof *channel->sets.nodes, 0));
    return heed_timed_floors_reserve(&channel->timed_floors, allocator, capacity);
}

void heed_channel_release(heed_channel* channel, heed_tracked_allocator* allocator) {
    heed_release(allocator, channel->states);
    heed_release(allocator, channel->sets.nodes);
    heed_timed_floors_release(&channel->timed_floors, allocator);
    heed_sparse_release(allocator, &channel->changed);
    heed_sparse_release(allocator, &channel->pending);
    heed_backlog_release(&channel->backlog, allocator);
    heed_task_table_release(&channel->task_table);
}

void heed_channel_add_member(heed_channel* channel, uint32_t member) {
    uint32_t last_tier = heed_channel_get_last_tier(channel);
    channel->states[member] = (heed_member_state){.earned = last_tier & HEED_TIER_MASK,
                                                  .current = last_tier & HEED_TIER_MASK,
                                                  .target = last_tier & HEED_TIER_MASK,
                                                  .lasting_floor = last_tier & HEED_TIER_MASK};
    channel->member_counts[last_tier]++;
    heed_task_table_add(&channel->task_table, member);
    if (heed_channel_is_tier_on(channel, last_tier)) {
        heed_sparse_add(&channel->changed, member);
    }
}

void heed_channel_remove_member(heed_channel* channel, uint32_t member) {
    const heed_member_state* state = &channel->states[member];
    channel->member_counts[state->current]--;
    channel->exempt_counts[state->current] -= state->is_exempt;
    heed_task_table_remove(&channel->task_table, member);
    heed_sparse_remove(&channel->changed, member);
    heed_channel_remove_from_backlog(channel, member);
    heed_sparse_remove(&channel->pending, member);
}

void heed_channel_init_extension(heed_channel* channel, uint32_t extension) {
    heed_set_table_init_node(&channel->sets, extension);
    channel->timed_floors.items[extension] =
        (heed_timed_floor){.heap_index = HEED_NONE, .tier = (uint8_t)heed_channel_get_last_tier(channel)};
}

bool heed_channel_move_set_to_backlog(heed_channel* channel, uint32_t root) {
    HEED_ASSERT(heed_sparse_has(&channel->pending, root) && !heed_sparse_has(&channel->backlog.members, root));
    const heed_member_state root_state = channel->states[root];
    if (heed_channel_is_tier_capped(channel, root_state.current)) {
        return false;
    }
    HEED_FOR_SET(&channel->sets, member, root) {
        if (channel->states[member].current != root_state.current) {
            return false;
        }
    }
    HEED_FOR_SET(&channel->sets, member, root) {
        heed_sparse_add(&channel->backlog.members, member);
        if (root_state.is_waiting) {
            channel->states[member].is_waiting = true;
            channel->states[member].waiting_since = root_state.waiting_since;
            heed_backlog_count_demotion(&channel->backlog, root_state.waiting_since, 1);
        }
    }
    heed_sparse_remove(&channel->backlog.candidates, root);
    return true;
}
