// A priority queue of indices, nearest first. It has a list for each 1/128 of an octave of depth, and bitsets of the
// lists in use, so both operations take constant time.
#pragma once

#include "base/assert.h"
#include "base/bits.h"
#include "occlusion/polygons.h"

enum {
    HEED_DEPTH_QUEUE_CAPACITY = 2048,
    HEED_DEPTH_QUEUE_LISTS = 64 * 64,
};

typedef struct heed_depth_queue {
    /// A bit for each list that has an entry, and a bit for each word of those that is not zero.
    uint64_t used_lists[64], used_words;
    /// Each list is a stack, linked through `next`. So are the free indices below `allocated_count`.
    uint16_t heads[HEED_DEPTH_QUEUE_LISTS], next[HEED_DEPTH_QUEUE_CAPACITY];
    uint32_t first_free, allocated_count, count;
    /// The upper bits of the depth key of the first list.
    uint32_t first_key;
} heed_depth_queue;

/// A queue that has never been used must be zero. The lists cover depths from 2^-11 to 2^21.
static inline void heed_depth_queue_reset(heed_depth_queue* queue, bool has_perspective) {
    HEED_ASSERT(queue->used_words == 0);
    queue->allocated_count = queue->count = 0;
    queue->first_key = heed_make_depth_key(has_perspective ? 0x1p11f : -0x1p-11f) >> 8;
}

/// Returns an index that is not in the queue, and is now. The queue must not be full.
HEED_INLINE uint32_t heed_depth_queue_push(heed_depth_queue* queue, float inverse_depth) {
    HEED_ASSERT(queue->count < HEED_DEPTH_QUEUE_CAPACITY);
    uint32_t index = queue->first_free;
    if (queue->count++ == queue->allocated_count) {
        index = queue->allocated_count++;
    } else {
        queue->first_free = queue->next[index];
    }
    uint32_t key = heed_max(heed_make_depth_key(inverse_depth) >> 8, queue->first_key);
    uint32_t list = heed_min(key - queue->first_key, HEED_DEPTH_QUEUE_LISTS - 1);
    bool is_used = queue->used_lists[list / 64] >> list % 64 & 1;
    queue->next[index] = is_used ? queue->heads[list] : UINT16_MAX;
    queue->heads[list] = (uint16_t)index;
    queue->used_lists[list / 64] |= heed_bit(list);
    queue->used_words |= heed_bit(list / 64);
    return index;
}

HEED_INLINE uint32_t heed_depth_queue_pop(heed_depth_queue* queue) {
    HEED_ASSERT(queue->count > 0);
    uint32_t word = heed_lowest_bit(queue->used_words);
    uint32_t list = word * 64 + heed_lowest_bit(queue->used_lists[word]), index = queue->heads[list];
    queue->heads[list] = queue->next[index];
    queue->used_lists[list / 64] ^= (uint64_t)(queue->next[index] == UINT16_MAX) << list % 64;
    queue->used_words ^= (uint64_t)(queue->used_lists[list / 64] == 0) << list / 64;
    queue->next[index] = (uint16_t)queue->first_free;
    queue->first_free = index;
    queue->count--;
    return index;
}
