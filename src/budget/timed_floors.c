#include "budget/timed_floors.h"

#include "base/indexed_heap.h"

static inline bool timed_floor_ends_sooner(const void* context, const void* a, const void* b) {
    const heed_timed_floors* floors = context;
    return floors->items[*(const uint32_t*)a].end_ns - floors->now_ns <
           floors->items[*(const uint32_t*)b].end_ns - floors->now_ns;
}

static inline void timed_floor_set_heap_index(void* context, const void* extension, uint32_t index) {
    heed_timed_floors* floors = context;
    floors->items[*(const uint32_t*)extension].heap_index = index;
}

HEED_INLINE heed_indexed_heap timed_floors_describe_heap(heed_timed_floors* floors) {
    return (heed_indexed_heap){floors->heap, sizeof *floors->heap, floors, timed_floor_ends_sooner,
                               timed_floor_set_heap_index};
}

heed_result heed_timed_floors_reserve(heed_timed_floors* floors, heed_tracked_allocator* allocator, uint32_t capacity) {
    HEED_TRY(heed_grow(allocator, &floors->items, capacity, sizeof *floors->items, 0));
    return heed_grow(allocator, &floors->heap, capacity, sizeof *floors->heap, 0);
}

void heed_timed_floors_release(heed_timed_floors* floors, heed_tracked_allocator* allocator) {
    heed_release(allocator, floors->items);
    heed_release(allocator, floors->heap);
}

void heed_timed_floors_start_timer(heed_timed_floors* floors, uint32_t extension) {
    heed_timed_floor* floor = &floors->items[extension];
    if (floor->heap_index == HEED_NONE) {
        floor->end_ns = floors->now_ns + floor->duration_ns;
        heed_indexed_heap_push(timed_floors_describe_heap(floors), &floors->heap_count, &extension);
    }
}

void heed_timed_floors_set(heed_timed_floors* floors, uint32_t extension, uint32_t tier, uint64_t duration_ns,
                           bool is_soft) {
    heed_timed_floor* floor = &floors->items[extension];
    if (floor->heap_index != HEED_NONE) {
        heed_indexed_heap_remove(timed_floors_describe_heap(floors), &floors->heap_count, floor->heap_index);
    }
    *floor = (heed_timed_floor){
        .duration_ns = duration_ns, .heap_index = HEED_NONE, .tier = (uint8_t)tier, .is_soft = is_soft};
}
