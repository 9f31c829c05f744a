#include "budget/ticks.h"

#include "base/key_heap.h"

/// Limits on prefetching. Higher ones would evict from the cache what had just been loaded.
enum {
    MAX_PREFETCH_CURSORS = 16,
    MAX_PREFETCH_STEPS = 256,
    /// How many ticks ahead a member is prefetched while the ticks are written.
    TICK_LOOKAHEAD = 16,
};

// The game's own work has emptied the cache since the last frame, and each ring is a linked list, so traversing one
// misses the cache at every step. Interleaving the traversals of all rings lets those misses overlap.
void heed_channel_list_prefetch_ticks(const heed_channel_list* channels, const uint32_t* last_tick_counts) {
    heed_predicted_tasks cursors[MAX_PREFETCH_CURSORS];
    uint32_t count = 0;
    for (uint32_t i = 0; i < channels->count; i++) {
        const heed_task_table* table = &channels->items[i]->task_table;
        for (uint32_t rank = 0; rank < heed_task_table_get_rate_count(table) && count < MAX_PREFETCH_CURSORS; rank++) {
            cursors[count] = heed_task_table_predict_due(table, rank);
            // Under a cap or a pause, the last frame is the better predictor.
            cursors[count].count = heed_min(cursors[count].count, last_tick_counts[i]);
            count += cursors[count].count > 0;
        }
    }
    for (uint32_t step = 0; step < MAX_PREFETCH_STEPS && count > 1; step++) {
        for (uint32_t i = count; i-- > 0;) {
            heed_predicted_tasks_advance(&cursors[i]);
            if (cursors[i].count == 0) {
                cursors[i] = cursors[--count];
            }
        }
    }
}

heed_member_tick* heed_tick_list_find(const heed_tick_list* ticks, const heed_channel* channel, uint32_t member) {
    heed_member_tick* items = ticks->buffer.items;
    for (uint32_t i = channel->states[member].tick_hint; i < ticks->count; i += HEED_HINT_RANGE) {
        if (heed_same_object(items[i].id, channel->members->items[member].id)) {
            return &items[i];
        }
    }
    return NULL;
}

static void tick_list_collect_due(heed_tick_list* ticks, heed_channel* channel, uint64_t* ticked_members) {
    heed_task_table* table = &channel->task_table;
    heed_member_tick* items = ticks->buffer.items;
    const heed_member* members = channel->members->items;
    heed_member_state* states = channel->states;
    uint32_t count = 0;
    for (uint32_t rank = 0; rank < heed_task_table_get_rate_count(table); rank++) {
        const heed_due_tasks due = heed_task_table_get_due(table, rank);
        for (uint32_t i = 0; i < due.count; i++, count++) {
            if (i + TICK_LOOKAHEAD < due.count) {
                uint32_t upcoming = heed_due_tasks_get(due, i + TICK_LOOKAHEAD);
                heed_task_table_prefetch(table, upcoming);
                HEED_PREFETCH(&members[upcoming]);
                HEED_PREFETCH(&states[upcoming].tick_hint);
            }
            uint32_t member = heed_due_tasks_get(due, i);
            heed_delivery delivery = heed_task_table_deliver_task(table, member);
            HEED_ASSERT(states[member].current == due.cost_class);
            states[member].tick_hint = (uint16_t)count;
            ticked_members[count] = member;
            items[count] = (heed_member_tick){.id = members[member].id,
                                              .user_data = members[member].user_data,
                                              .elapsed_ns = delivery.elapsed_ns,
                                              .is_first = delivery.is_first,
                                              .tier = (uint8_t)due.cost_class};
        }
    }
    ticks->count = count;
}

/// A set whose members are in different tiers ticks from different buckets, so a follower may come before its leader.
/// This reorders the set's ticks, among the indices that they already have, so that leaders come first.
static void tick_list_sort_set(heed_tick_list* ticks, heed_channel* channel, uint32_t root, heed_key_heap indices) {
    heed_member_tick* items = ticks->buffer.items;
    HEED_FOR_SET(&channel->sets, member, root) {
        const heed_member_tick* tick = heed_tick_list_find(ticks, channel, member);
        if (tick != NULL) {
            heed_key_heap_push(&indices, (uint64_t)(tick - items));
        }
    }
    HEED_FOR_SET(&channel->sets, member, root) {
        heed_member_tick* tick = heed_tick_list_find(ticks, channel, member);
        if (tick != NULL) {
            uint32_t index = (uint32_t)heed_key_heap_pop(&indices);
            heed_member_tick displaced = items[index];
            items[index] = *tick;
            *tick = displaced;
            channel->states[channel->members->indices[displaced.id.slot]].tick_hint = (uint16_t)(tick - items);
            channel->states[member].tick_hint = (uint16_t)index;
        }
    }
}

static void tick_list_sort_pending_sets(heed_tick_list* ticks, heed_channel* channel, uint64_t* scratch_keys) {
    if (channel->sets.extensions->count == 0) {
        return;
    }
    HEED_FOR_EACH(root, heed_channel_get_candidates(channel)) {
        if (heed_sparse_has(&channel->pending, root) && heed_set_table_get_next(&channel->sets, root) != HEED_NONE) {
            tick_list_sort_set(ticks, channel, root, (heed_key_heap){scratch_keys, 0});
        }
    }
}

bool heed_tick_list_write(heed_tick_list* ticks, heed_tracked_allocator* allocator, heed_channel* channel,
                          uint64_t* scratch_keys) {
    heed_result_buffer_reset(allocator, &ticks->buffer);
    tick_list_collect_due(ticks, channel, scratch_keys);
    tick_list_sort_pending_sets(ticks, channel, scratch_keys);
    return channel->sets.extensions->count == 0;
}

/// Delivers the member's tick in a dependent channel.
static heed_member_tick make_dependent_tick(heed_channel* channel, uint32_t member,
                                            const heed_member_tick* source_tick) {
    heed_delivery delivery = heed_task_table_deliver_task(&channel->task_table, member);
    heed_member_tick tick = {.id = source_tick->id,
                             .user_data = source_tick->user_data,
                             .elapsed_ns = delivery.elapsed_ns,
                             .is_first = delivery.is_first || source_tick->is_first,
                             .tier = channel->states[member].current};
    // Time spent off in the source channel counts as off here too.
    if (source_tick->is_first && tick.elapsed_ns > source_tick->elapsed_ns &&
        tick.elapsed_ns - source_tick->elapsed_ns > channel->def.max_off_ns) {
        tick.elapsed_ns = source_tick->elapsed_ns + channel->def.max_off_ns;
    }
    return tick;
}

// A stable counting sort by tier, which keeps leaders before their followers.
void heed_tick_list_write_dependent(heed_tick_list* ticks, heed_tracked_allocator* allocator, heed_channel* channel,
                                    const heed_tick_list* source_ticks, uint64_t frame_ns, uint64_t* scratch_keys,
                                    bool has_source_members) {
    heed_result_buffer_reset(allocator, &ticks->buffer);
    const heed_member_tick* source_items = source_ticks->buffer.items;
    uint32_t counts[HEED_MAX_TIERS] = {0}, offsets[HEED_MAX_TIERS] = {0}, count = 0;
    // The look-ups are a pass of their own, so that their cache misses overlap.
    for (uint32_t i = 0; i < source_ticks->count; i++) {
        if (!has_source_members) {
            scratch_keys[i] = channel->members->indices[source_items[i].id.slot];
        }
        HEED_PREFETCH(&channel->states[scratch_keys[i]].tick_hint);
    }
    for (uint32_t i = 0; i < source_ticks->count; i++) {
        uint32_t member = (uint32_t)scratch_keys[i];
        uint32_t tier = channel->states[member].current;
        if (heed_channel_is_tier_on(channel, tier)) {
            heed_task_table_prefetch(&channel->task_table, member);
            scratch_keys[count++] = heed_make_sort_key(i, member);
            counts[tier]++;
        }
    }
    heed_task_table_run_selected(&channel->task_table, frame_ns, counts);
    for (uint32_t tier = 1; tier < HEED_MAX_TIERS; tier++) {
        offsets[tier] = offsets[tier - 1] + counts[tier - 1];
    }
    heed_member_tick* items = ticks->buffer.items;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t member = (uint32_t)scratch_keys[i], index = offsets[channel->states[member].current]++;
        channel->states[member].tick_hint = (uint16_t)index;
        items[index] = make_dependent_tick(channel, member, &source_items[scratch_keys[i] >> 32]);
    }
    ticks->count = count;
    tick_list_sort_pending_sets(ticks, channel, scratch_keys);
}
