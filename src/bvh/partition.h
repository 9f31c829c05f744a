// Divides points into compact, equal parts, by median splits along the longest axis as in a k-d tree.
#pragma once

#include "base/bits.h"
#include "heed/geometry.h"

typedef struct heed_item {
    float center[3];
    uint32_t value;
} heed_item;

static inline heed_item heed_make_item(heed_vec3 center, uint32_t value) {
    return (heed_item){{center.x, center.y, center.z}, value};
}

static inline void heed_items_swap(heed_item* a, heed_item* b) {
    heed_item temporary = *a;
    *a = *b;
    *b = temporary;
}

static inline uint32_t heed_partition_get_start(uint32_t count, uint32_t part_count, uint32_t part) {
    return (uint32_t)((uint64_t)count * part / part_count);
}

/// Reorders the items so that each of `part_count` consecutive parts is compact in space. The items must be finite.
/// `group` is the fan-out of the tree that will be built over the parts: each run of that many parts is compact too, as
/// is each run of such runs, and so on. With a `group` of 1, the parts are simply halved at each split.
void heed_partition(heed_item* items, uint32_t count, uint32_t part_count, uint32_t group);

// ---- The steps of a split ----

/// How many of two or more parts go to the first side, so that it has only whole groups.
static inline uint32_t heed_partition_count_left_parts(uint32_t part_count, uint32_t group) {
    uint32_t unit = 1;
    while (group > 1 && unit * group < part_count) {
        unit *= group;
    }
    return heed_divide_up(part_count, unit) / 2 * unit;
}

static inline int heed_find_longest_axis(const float sizes[3]) {
    if (sizes[0] >= sizes[1] && sizes[0] >= sizes[2]) {
        return 0;
    }
    return sizes[1] >= sizes[2] ? 1 : 2;
}

heed_box heed_items_compute_bounds(const heed_item* items, uint32_t count);
int heed_items_find_longest_axis(const heed_item* items, uint32_t count);

/// Quickselect: moves the `wanted` smallest items to the front.
void heed_items_select_smallest(heed_item* items, uint32_t count, uint32_t rank, int axis);
