// Counted, cache-aligned arrays on top of the host's allocator.
#pragma once

#include "heed/base.h"

/// The host's allocator, with a count of the bytes that are held through it.
typedef struct heed_tracked_allocator {
    heed_allocator hooks;
    uint64_t bytes;
} heed_tracked_allocator;

heed_result heed_tracked_allocator_init(heed_tracked_allocator* allocator, const heed_allocator* hooks);

/// Uninitialised and aligned to a cache line. Null when out of memory.
void* heed_allocate(heed_tracked_allocator* allocator, size_t count, size_t item_size);

/// Accepts null. `allocator` may lie inside `array`.
void heed_release(heed_tracked_allocator* allocator, void* array);

/// Makes the array that `array_address` points to hold at least `count` items, keeping its contents and setting new
/// bytes to `fill`. The array may be null. It is untouched on failure.
heed_result heed_grow(heed_tracked_allocator* allocator, void* array_address, size_t count, size_t item_size,
                      uint8_t fill);

/// An array of results that the user may still be reading, such as events, and so must not move.
/// Growing it allocates a `larger` array, which replaces it at the next update.
typedef struct heed_result_buffer {
    void* items;
    void* larger;
} heed_result_buffer;

/// With `is_being_read` false, the current array is replaced at once.
heed_result heed_result_buffer_reserve(heed_tracked_allocator* allocator, heed_result_buffer* result_buffer,
                                       size_t count, size_t item_size, bool is_being_read);

/// Discards the contents, and switches to the larger array if there is one.
void heed_result_buffer_reset(heed_tracked_allocator* allocator, heed_result_buffer* result_buffer);

/// How many bytes `items` has.
size_t heed_result_buffer_get_size(const heed_result_buffer* result_buffer);

void heed_result_buffer_release(heed_tracked_allocator* allocator, heed_result_buffer* result_buffer);

/// A capacity of at least `required` that makes repeated growth linear overall.
uint32_t heed_next_capacity(uint32_t capacity, uint32_t required);
