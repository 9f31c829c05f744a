// The table behind ids of every kind.
#pragma once

#include "base/bitset.h"

/// All public ids have this layout.
typedef struct heed_id {
    uint32_t slot, generation;
} heed_id;

typedef struct heed_slot {
    /// Odd while the slot is in use.
    uint32_t generation;
    /// Where the table's owner stores the item. In a free slot, this is the next free slot.
    uint32_t location;
} heed_slot;

typedef struct heed_slots {
    heed_slot* items;
    uint32_t count, capacity;
    uint32_t first_free, free_count;
} heed_slots;

/// The caller's arrays need no alignment.
static inline heed_id heed_load_id(const void* ids, size_t index) {
    heed_id id;
    memcpy(&id, (const char*)ids + index * sizeof id, sizeof id);
    return id;
}

static inline bool heed_slots_has(const heed_slots* slots, heed_id id) {
    return id.slot < slots->count && slots->items[id.slot].generation == id.generation && id.generation % 2 == 1;
}

/// Returns `stale_error` unless every id is in use.
static inline heed_result heed_slots_check(const heed_slots* slots, const void* ids, uint32_t count,
                                           heed_result stale_error) {
    HEED_REQUIRE(ids != NULL || count == 0, HEED_ERROR_NULL_POINTER);
    HEED_REQUIRE(count <= HEED_MAX_OBJECTS, HEED_ERROR_TOO_MANY_OBJECTS);
    const heed_slot* items = slots->items;
    uint32_t slot_count = slots->count, differences = 0, all_odd = 1;
    HEED_UNROLL
    for (size_t i = 0; i < count; i++) {
        heed_id id = heed_load_id(ids, i);
        HEED_REQUIRE(!HEED_UNLIKELY(id.slot >= slot_count), stale_error);
        differences |= items[id.slot].generation ^ id.generation;
        all_odd &= id.generation;
    }
    return differences == 0 && all_odd ? HEED_OK : stale_error;
}

/// Whether `count` more ids would be within the limit.
static inline heed_result heed_slots_check_limit(const heed_slots* slots, uint32_t count) {
    return count <= HEED_MAX_OBJECTS - slots->count + slots->free_count ? HEED_OK : HEED_ERROR_TOO_MANY_OBJECTS;
}

/// The capacity to reserve so that `count` more ids can be acquired.
static inline heed_result heed_slots_compute_capacity(const heed_slots* slots, uint32_t count, uint32_t* capacity) {
    HEED_TRY(heed_slots_check_limit(slots, count));
    uint32_t required = slots->count + count - heed_min(count, slots->free_count);
    *capacity = required > slots->capacity ? heed_next_capacity(slots->capacity, required) : slots->capacity;
    return HEED_OK;
}

/// Returns a new id. There must be a free slot or spare capacity.
static inline heed_id heed_slots_acquire(heed_slots* slots) {
    uint32_t slot = slots->first_free;
    if (slots->free_count > 0) {
        slots->first_free = slots->items[slot].location;
        slots->free_count--;
    } else {
        slot = slots->count++;
    }
    return (heed_id){slot, ++slots->items[slot].generation};
}

/// Makes ids stale, by advancing their slots' generations. They must have been checked. If one is listed twice, it
/// undoes its work and returns an error.
static inline heed_result heed_slots_invalidate(heed_slots* slots, const void* ids, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (!heed_slots_has(slots, heed_load_id(ids, i))) {
            while (i-- > 0) {
                slots->items[heed_load_id(ids, i).slot].generation--;
            }
            return HEED_ERROR_DUPLICATE_ID;
        }
        slots->items[heed_load_id(ids, i).slot].generation++;
    }
    return HEED_OK;
}

/// Frees a slot that has been invalidated. A slot whose generation has wrapped is retired, so that no id is issued
/// twice.
static inline void heed_slots_recycle(heed_slots* slots, uint32_t slot) {
    if (slots->items[slot].generation != 0) {
        slots->items[slot].location = slots->first_free;
        slots->first_free = slot;
        slots->free_count++;
    }
}
