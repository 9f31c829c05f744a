// A list of events, for one view or for the combined states. An update's jobs record the changes in the order of
// storage, and a bucket sort then writes the events in the order of slots.
#pragma once

#include "base/workers.h"
#include "world/storage/store.h"

/// One store's changes, during an update.
typedef struct heed_store_changes {
    /// By block, a mask of the members that have changed. It is 0 except for the blocks in `changed_blocks`.
    uint64_t* masks;
    /// By index, the state that each changed member had before.
    heed_state* previous;
} heed_store_changes;

/// The events of a range of slots that is small enough to be put in order within the first-level cache.
typedef struct heed_event_bucket {
    uint32_t first_event;
    /// While events are counted, how many it has so far. Then the 64-bit word of the result buffer at which its next
    /// packed event goes. Outside an update, this is 0.
    uint32_t cursor;
} heed_event_bucket;

typedef struct heed_event_list {
    /// False for a view that did not ask for events, whose list then takes no memory.
    bool is_enabled;
    heed_result_buffer result_buffer;
    uint32_t count;
    /// A bit for each slot that has an event.
    uint64_t* slot_bits;
    heed_event_bucket* buckets;

    heed_store_changes changes[HEED_SHAPE_COUNT];
    /// The blocks that have changed, each given by the location of its first index. A job writes from the index at
    /// which its range of the work list starts, so no two jobs overlap.
    uint32_t* changed_blocks;
    uint32_t changed_block_counts[HEED_MAX_JOBS];
} heed_event_list;

/// Reserves memory for an event for each slot, and for changes to each store's blocks.
heed_result heed_event_list_reserve(heed_tracked_allocator* allocator, heed_event_list* list, uint32_t slot_count,
                                    const uint32_t block_counts[HEED_SHAPE_COUNT]);
void heed_event_list_release(heed_tracked_allocator* allocator, heed_event_list* list);

/// Replaces the events with one for each recorded change, reading the new states from `state_table`. Job i's changed
/// blocks start at `starts[i]`.
void heed_event_list_build(heed_event_list* list, const heed_store stores[HEED_SHAPE_COUNT], uint32_t state_table,
                           const uint32_t* starts, uint32_t job_count);

/// Provides the unused end of the result buffer as scratch memory, and returns its size in bytes. The result buffer has
/// capacity for an event for every slot, so most of it is usually free. The memory is valid until anything is reserved.
static inline size_t heed_event_list_get_scratch(const heed_event_list* list, void** scratch) {
    size_t size = heed_result_buffer_get_size(&list->result_buffer) - list->count * sizeof(heed_world_event);
    *scratch = size > 0 ? (heed_world_event*)list->result_buffer.items + list->count : NULL;
    return size;
}

/// The slot must have an event.
heed_world_event* heed_event_list_find(const heed_event_list* list, uint32_t slot);

static inline void heed_event_list_mark_removed(heed_event_list* list, heed_object_id id) {
    // An event in this slot is either this object's, or that of an earlier object and so already marked.
    if (list->count > 0 && list->slot_bits[id.slot / 64] & heed_bit(id.slot)) {
        heed_event_list_find(list, id.slot)->change.removed = 1;
    }
}
