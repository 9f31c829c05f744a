#include "bvh/partition.h"

#include "base/bits.h"
#include "geometry/boxes.h"

heed_box heed_items_compute_bounds(const heed_item* items, uint32_t count) {
    heed_box box = HEED_NO_BOX;
    for (uint32_t i = 0; i < count; i++) {
        heed_vec3 center = {items[i].center[0], items[i].center[1], items[i].center[2]};
        box = heed_box_union(box, (heed_box){center, center});
    }
    return box;
}

int heed_items_find_longest_axis(const heed_item* items, uint32_t count) {
    heed_box box = heed_items_compute_bounds(items, count);
    return heed_find_longest_axis((float[]){box.max.x - box.min.x, box.max.y - box.min.y, box.max.z - box.min.z});
}

/// Moves the items below `limit` to the front, and counts them. It does not branch, since each test is unpredictable.
HEED_INLINE uint32_t partition_below_limit(heed_item* items, uint32_t count, int axis, float limit,
                                           bool includes_equal) {
    uint32_t below = 0;
    for (uint32_t i = 0; i < count; i++) {
        heed_item item = items[i];
        bool is_below = includes_equal ? items[i].center[axis] <= limit : items[i].center[axis] < limit;
        items[i] = items[below];
        items[below] = item;
        below += is_below;
    }
    return below;
}

void heed_items_select_smallest(heed_item* items, uint32_t count, uint32_t rank, int axis) {
    // Scattered pivots keep ordered input from being the worst case.
    for (uint32_t seed = count; rank > 0 && rank < count;) {
        seed = seed * 1664525 + 1013904223;
        float pivot = items[(uint64_t)seed * count >> 32].center[axis];
        uint32_t below = partition_below_limit(items, count, axis, pivot, false);
        if (rank < below) {
            count = below;
            continue;
        }
        if (below == 0) {
            // The pivot is the minimum, and its equals go together.
            below = partition_below_limit(items, count, axis, pivot, true);
        }
        items += below;
        count -= below;
        rank -= heed_min(rank, below);
    }
}

typedef struct partition_task {
    heed_item* items;
    uint32_t count, part_count, group;
} partition_task;

static void partition_recursively(const partition_task* task, uint32_t first_part, uint32_t part_count) {
    if (part_count < 2) {
        return;
    }
    uint32_t left_parts = heed_partition_count_left_parts(part_count, task->group);
    uint32_t begin = heed_partition_get_start(task->count, task->part_count, first_part);
    uint32_t middle = heed_partition_get_start(task->count, task->part_count, first_part + left_parts);
    uint32_t end = heed_partition_get_start(task->count, task->part_count, first_part + part_count);
    heed_item* items = task->items + begin;
    heed_items_select_smallest(items, end - begin, middle - begin, heed_items_find_longest_axis(items, end - begin));
    partition_recursively(task, first_part, left_parts);
    partition_recursively(task, first_part + left_parts, part_count - left_parts);
}

void heed_partition(heed_item* items, uint32_t count, uint32_t part_count, uint32_t group) {
    partition_recursively(&(partition_task){items, count, part_count, group}, 0, part_count);
}
