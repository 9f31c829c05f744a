// The timed floors of one channel, indexed by extension, and the timers that end them.
#pragma once

#include "base/bitset.h"

typedef struct heed_timed_floor {
    /// The timer starts in the first update after the floor is set. Until then `heap_index` is HEED_NONE and the floor
    /// has a duration. From then on it has an end time, which may have wrapped around.
    union {
        uint64_t duration_ns, end_ns;
    };
    uint32_t heap_index;
    /// The channel's last tier means no floor.
    uint8_t tier;
    bool is_soft;
} heed_timed_floor;

typedef struct heed_timed_floors {
    heed_timed_floor* items;
    /// The extensions whose timer has started, as a min-heap by remaining time.
    uint32_t* heap;
    uint32_t heap_count;
    /// The game time that has passed while the channel was not paused.
    uint64_t now_ns;
} heed_timed_floors;

heed_result heed_timed_floors_reserve(heed_timed_floors* floors, heed_tracked_allocator* allocator, uint32_t capacity);
void heed_timed_floors_release(heed_timed_floors* floors, heed_tracked_allocator* allocator);

static inline uint64_t heed_timed_floors_get_remaining_ns(const heed_timed_floors* floors, uint32_t extension) {
    const heed_timed_floor* floor = &floors->items[extension];
    return floor->heap_index != HEED_NONE ? floor->end_ns - floors->now_ns : floor->duration_ns;
}

/// Returns the extension whose timer ends first, if that is within `step_ns`. Otherwise returns HEED_NONE.
static inline uint32_t heed_timed_floors_find_expiring(const heed_timed_floors* floors, uint64_t step_ns) {
    bool is_expiring = floors->heap_count > 0 && heed_timed_floors_get_remaining_ns(floors, floors->heap[0]) <= step_ns;
    return is_expiring ? floors->heap[0] : HEED_NONE;
}

/// Has no effect if the timer is running.
void heed_timed_floors_start_timer(heed_timed_floors* floors, uint32_t extension);

/// Replaces the extension's floor, and stops its timer.
void heed_timed_floors_set(heed_timed_floors* floors, uint32_t extension, uint32_t tier, uint64_t duration_ns,
                           bool is_soft);
