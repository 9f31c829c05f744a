#include "world/changes/events.h"

#include "simd/native.h"

#include <string.h>

enum {
    EVENT_BUCKET_SLOTS = 2048,
    EVENT_BUCKET_WORDS = EVENT_BUCKET_SLOTS / 64,
    /// How many changes are gathered before they are read, and how far ahead among them to prefetch.
    EVENT_BATCH_SIZE = 512,
    EVENT_PREFETCH_DISTANCE = 32,
    /// A block with this many changes is read in a loop of its own, and its columns are prefetched whole.
    DENSE_BLOCK_CHANGES = 16,
    EVENT_PREFETCH_BLOCKS = 4,
    /// A bucket with this many events finds their slots by a scan of all its slots.
    DENSE_BUCKET_EVENTS = EVENT_BUCKET_SLOTS / 8,
};

/// An event before sorting, in two thirds of the space. A bucket's packed events are stored in the part of the result
/// buffer that its events will take. `generation` and `user_data` are where an event has them.
typedef struct packed_event {
    uint16_t slot_low_bits;
    heed_state previous, current;
    uint32_t generation;
    uint64_t user_data;
} packed_event;

_Static_assert(offsetof(packed_event, generation) == offsetof(heed_world_event, id.generation) &&
                   offsetof(packed_event, user_data) == offsetof(heed_world_event, user_data) &&
                   sizeof(packed_event) == offsetof(heed_world_event, change),
               "A packed event is copied over the start of an event");

/// What one pass over a store's changes reads and writes.
typedef struct event_pass {
    const heed_object_id* ids;
    const uint64_t* user_data;
    const heed_state *previous, *current;
    heed_event_bucket* buckets;
    /// The result buffer. A packed event takes two of these words, and an event three.
    uint64_t* words;
} event_pass;

enum {
    PACKED_EVENT_WORDS = sizeof(packed_event) / sizeof(uint64_t),
    EVENT_WORDS = sizeof(heed_world_event) / sizeof(uint64_t),
};

heed_result heed_event_list_reserve(heed_tracked_allocator* allocator, heed_event_list* list, uint32_t slot_count,
                                    const uint32_t block_counts[HEED_SHAPE_COUNT]) {
    if (!list->is_enabled) {
        return HEED_OK;
    }
    size_t total = 0;
    for (heed_shape shape = 0; shape < HEED_SHAPE_COUNT; shape++) {
        HEED_TRY(heed_grow(allocator, &list->changes[shape].masks, block_counts[shape], sizeof(uint64_t), 0));
        HEED_TRY(heed_grow(allocator, &list->changes[shape].previous, block_counts[shape], HEED_BLOCK, 0));
        total += block_counts[shape];
    }
    HEED_TRY(heed_grow(allocator, &list->changed_blocks, total, sizeof *list->changed_blocks, 0));
    uint32_t bucket_count = heed_divide_up(slot_count, EVENT_BUCKET_SLOTS);
    HEED_TRY(heed_grow(allocator, &list->slot_bits, bucket_count, EVENT_BUCKET_WORDS * sizeof(uint64_t), 0));
    HEED_TRY(heed_grow(allocator, &list->buckets, bucket_count, sizeof *list->buckets, 0));
    return heed_result_buffer_reserve(allocator, &list->result_buffer, slot_count, sizeof(heed_world_event),
                                      list->count > 0);
}

void heed_event_list_release(heed_tracked_allocator* allocator, heed_event_list* list) {
    for (heed_shape shape = 0; shape < HEED_SHAPE_COUNT; shape++) {
        heed_release(allocator, list->changes[shape].masks);
        heed_release(allocator, list->changes[shape].previous);
    }
    heed_release(allocator, list->changed_blocks);
    heed_release(allocator, list->slot_bits);
    heed_release(allocator, list->buckets);
    heed_result_buffer_release(allocator, &list->result_buffer);
    *list = (heed_event_list){0};
}

heed_world_event* heed_event_list_find(const heed_event_list* list, uint32_t slot) {
    uint32_t index = list->buckets[slot / EVENT_BUCKET_SLOTS].first_event;
    for (uint32_t word = slot / EVENT_BUCKET_SLOTS * EVENT_BUCKET_WORDS; word < slot / 64; word++) {
        index += heed_count_bits(list->slot_bits[word]);
    }
    index += heed_count_bits(list->slot_bits[slot / 64] & (heed_bit(slot) - 1));
    heed_world_event* event = (heed_world_event*)list->result_buffer.items + index;
    HEED_ASSERT(index < list->count && event->id.slot == slot);
    return event;
}

/// The first pass counts each bucket's events, and the second appends a packed event to the bucket.
HEED_INLINE void visit_change(event_pass pass, size_t index, bool is_counting) {
    heed_object_id id = pass.ids[index];
    heed_event_bucket* bucket = &pass.buckets[id.slot / EVENT_BUCKET_SLOTS];
    if (is_counting) {
        bucket->cursor++;
        return;
    }
    packed_event event = {(uint16_t)id.slot, pass.previous[index], pass.current[index], id.generation,
                          pass.user_data[index]};
    packed_event* next = (packed_event*)(pass.words + bucket->cursor);
    bucket->cursor += PACKED_EVENT_WORDS;
    HEED_PREFETCH((char*)next + 64);
    *next = event;
}

/// Returns the mask of changed members for entry `index` of `list->changed_blocks`.
static uint64_t* get_changed_block_mask(const heed_event_list* list, uint32_t index) {
    uint32_t location = list->changed_blocks[index];
    return &list->changes[heed_location_get_shape(location)].masks[heed_location_get_index(location) / HEED_BLOCK];
}

HEED_INLINE void visit_dense_block(event_pass pass, uint32_t first, uint64_t lanes, uint32_t upcoming,
                                   bool is_counting) {
    heed_prefetch_range(pass.ids + upcoming, HEED_BLOCK * sizeof *pass.ids);
    if (!is_counting) {
        heed_prefetch_range(pass.user_data + upcoming, HEED_BLOCK * sizeof *pass.user_data);
        HEED_PREFETCH(pass.previous + upcoming);
        HEED_PREFETCH(pass.current + upcoming);
    }
    pass.ids += first;
    pass.user_data += first;
    pass.previous += first;
    pass.current += first;
    // A freshly packed leaf has no holes, and usually changes whole.
    if ((lanes & (lanes + 1)) == 0) {
        for (size_t lane = 0, count = heed_count_bits(lanes); lane < count; lane++) {
            visit_change(pass, lane, is_counting);
        }
        return;
    }
    while (lanes != 0) {
        visit_change(pass, heed_pop_lowest_bit(&lanes), is_counting);
    }
}

/// Visits the changes of the entries of `list->changed_blocks` from `begin` on, up to `end`, another shape or a full
/// batch. Returns the entry at which it stopped.
HEED_INLINE uint32_t visit_change_batch(const heed_event_list* list, event_pass pass, uint32_t begin, uint32_t end,
                                        bool is_counting) {
    const uint32_t* blocks = list->changed_blocks;
    heed_shape shape = heed_location_get_shape(blocks[begin]);
    uint32_t indices[EVENT_BATCH_SIZE + HEED_BLOCK + EVENT_PREFETCH_DISTANCE], count = 0, i = begin;
    for (; i < end && count < EVENT_BATCH_SIZE && heed_location_get_shape(blocks[i]) == shape; i++) {
        uint32_t first = heed_location_get_index(blocks[i]);
        uint64_t lanes = list->changes[shape].masks[first / HEED_BLOCK];
        uint32_t change_count = heed_count_bits(lanes);
        if (change_count >= DENSE_BLOCK_CHANGES) {
            uint32_t upcoming = blocks[heed_min(i + EVENT_PREFETCH_BLOCKS, end - 1)];
            upcoming = heed_location_get_shape(upcoming) == shape ? heed_location_get_index(upcoming) : first;
            visit_dense_block(pass, first, lanes, upcoming, is_counting);
            continue;
        }
        // In rounds of four, since the end of a loop over single lanes cannot be predicted.
        for (uint32_t written_count = 0; written_count < change_count; written_count += 4) {
            HEED_UNROLL
            for (uint32_t k = 0; k < 4; k++, lanes &= lanes - 1) {
                indices[count + written_count + k] = first + heed_lowest_bit(lanes | heed_bit(63));
            }
        }
        count += change_count;
    }
    memset(indices + count, 0, EVENT_PREFETCH_DISTANCE * sizeof *indices);
    for (uint32_t k = 0; k < count; k++) {
        HEED_PREFETCH(&pass.ids[indices[k + EVENT_PREFETCH_DISTANCE]]);
        if (!is_counting) {
            HEED_PREFETCH(&pass.user_data[indices[k + EVENT_PREFETCH_DISTANCE]]);
        }
        visit_change(pass, indices[k], is_counting);
    }
    return i;
}

static void visit_changed_blocks(heed_event_list* list, const heed_store* stores, uint32_t state_table, uint32_t start,
                                 uint32_t block_count, bool is_counting) {
    for (uint32_t i = start, end = start + block_count; i < end;) {
        const heed_store* store = &stores[heed_location_get_shape(list->changed_blocks[i])];
        event_pass pass = {.ids = store->ids,
                           .user_data = store->user_data,
                           .previous = list->changes[store->shape].previous,
                           .current = store->state_tables.items[state_table].states,
                           .buckets = list->buckets,
                           .words = list->result_buffer.items};
        i = is_counting ? visit_change_batch(list, pass, i, end, true) : visit_change_batch(list, pass, i, end, false);
    }
}

/// Copies a packed event to its entry of `by_slot`, and returns the index of that entry.
HEED_INLINE uint32_t index_packed_event(const packed_event* event, size_t prefetch_offset, packed_event* by_slot) {
    HEED_PREFETCH((const char*)event + prefetch_offset);
    uint32_t slot = event->slot_low_bits % EVENT_BUCKET_SLOTS;
    memcpy(&by_slot[slot], event, sizeof *event);
    return slot;
}

/// Copies a bucket's packed events to `by_slot`, and sets their bits in `words`. Returns a bit for each word that may
/// be nonzero.
static uint64_t index_bucket_events(const packed_event* events, uint32_t count, packed_event* by_slot,
                                    uint64_t* words) {
    size_t next_bucket_offset = count * sizeof(heed_world_event);
    if (count < DENSE_BUCKET_EVENTS) {
        uint64_t filled_words = 0;
        for (uint32_t i = 0; i < count; i++) {
            uint32_t slot = index_packed_event(&events[i], next_bucket_offset, by_slot);
            words[slot / 64] |= heed_bit(slot);
            filled_words |= heed_bit(slot / 64);
        }
        return filled_words;
    }
    uint8_t has_event[EVENT_BUCKET_SLOTS] = {0};
    for (uint32_t i = 0; i < count; i++) {
        has_event[index_packed_event(&events[i], next_bucket_offset, by_slot)] = UINT8_MAX;
    }
    for (uint32_t slot = 0; slot < EVENT_BUCKET_SLOTS; slot += BYTE_LANES) {
        words[slot / 64] |= wide_byte_bits(wide_byte_read(has_event + slot)) << slot % 64;
    }
    return heed_low_bits(EVENT_BUCKET_WORDS);
}

/// Turns a bucket's `count` packed events into its events.
static void sort_event_bucket(heed_event_list* list, uint32_t bucket, uint32_t count) {
    packed_event by_slot[EVENT_BUCKET_SLOTS];
    heed_world_event* event = (heed_world_event*)list->result_buffer.items + list->buckets[bucket].first_event;
    uint64_t* words = list->slot_bits + bucket * EVENT_BUCKET_WORDS;
    for (uint64_t filled_words = index_bucket_events((const void*)event, count, by_slot, words); filled_words != 0;) {
        uint32_t word = heed_pop_lowest_bit(&filled_words), first_slot = bucket * EVENT_BUCKET_SLOTS + word * 64;
        for (uint64_t bits = words[word]; bits != 0; event++) {
            uint32_t lane = heed_pop_lowest_bit(&bits);
            const packed_event* packed = by_slot + (size_t)word * 64 + lane;
            HEED_PREFETCH((char*)event + 1024);
            // Three stores, where assigning the fields would take seven. The states are the first two bytes of `tail`.
            uint64_t tail = 0;
            memcpy(&tail, (const char*)packed + offsetof(packed_event, previous), 2 * sizeof(heed_state));
            memcpy(event, packed, sizeof *packed);
            memcpy((char*)event + sizeof *packed, &tail, sizeof tail);
            event->id.slot = first_slot + lane;
        }
    }
}

static void write_sorted_events(heed_event_list* list, const heed_store* stores, uint32_t state_table,
                                const uint32_t* starts, uint32_t job_count) {
    uint32_t bucket_count = heed_divide_up(stores->def.slots->count, EVENT_BUCKET_SLOTS);
    for (uint32_t job = 0; job < job_count; job++) {
        visit_changed_blocks(list, stores, state_table, starts[job], list->changed_block_counts[job], true);
    }
    for (uint32_t bucket = 0; bucket < bucket_count; bucket++) {
        uint32_t count = list->buckets[bucket].cursor;
        list->buckets[bucket] = (heed_event_bucket){list->count, list->count * EVENT_WORDS};
        list->count += count;
    }
    for (uint32_t job = 0; job < job_count; job++) {
        visit_changed_blocks(list, stores, state_table, starts[job], list->changed_block_counts[job], false);
    }
    for (uint32_t i = 0; i < bucket_count; i++) {
        heed_event_bucket* bucket = &list->buckets[i];
        uint32_t count = (bucket->cursor - bucket->first_event * EVENT_WORDS) / PACKED_EVENT_WORDS;
        if (count > 0) {
            sort_event_bucket(list, i, count);
        }
        bucket->cursor = 0;
    }
}

void heed_event_list_build(heed_event_list* list, const heed_store stores[HEED_SHAPE_COUNT], uint32_t state_table,
                           const uint32_t* starts, uint32_t job_count) {
    if (!list->is_enabled) {
        return;
    }
    uint32_t bucket_count = heed_divide_up(stores->def.slots->count, EVENT_BUCKET_SLOTS);
    if (list->count < bucket_count * EVENT_BUCKET_WORDS / 8) {
        for (uint32_t i = 0; i < list->count; i++) {
            list->slot_bits[((const heed_world_event*)list->result_buffer.items)[i].id.slot / 64] = 0;
        }
    } else if (list->count > 0) {
        memset(list->slot_bits, 0, bucket_count * EVENT_BUCKET_WORDS * sizeof(uint64_t));
    }
    heed_result_buffer_reset(stores->def.allocator, &list->result_buffer);
    list->count = 0;
    write_sorted_events(list, stores, state_table, starts, job_count);
    for (uint32_t job = 0; job < job_count; job++) {
        for (; list->changed_block_counts[job] > 0; list->changed_block_counts[job]--) {
            *get_changed_block_mask(list, starts[job] + list->changed_block_counts[job] - 1) = 0;
        }
    }
}
