// Up to a block of bounds, gathered into an array for each field so that a kernel can test them.
#pragma once

#include "base/bits.h"
#include "cull/kernel.h"

/// What the bounds enclose, which decides how much work one is worth.
typedef enum heed_bounds_kind {
    HEED_BOUNDS_OF_OBJECTS,
    /// These two are *regions*, whose contents can be tested in their stead.
    HEED_BOUNDS_OF_LEAVES,
    HEED_BOUNDS_OF_NODES,
} heed_bounds_kind;

/// When to try hiding several objects with one proof, which pays only if most are hidden.
typedef enum heed_grouping {
    HEED_GROUP_NONE,
    HEED_GROUP_OVERLAPPING,
    /// First all of them, and then those that overlap.
    HEED_GROUP_ALL,
} heed_grouping;

/// For spheres, the centre and the radius, and for boxes the min and the max.
typedef struct heed_bounds_columns {
    float values[6][HEED_BLOCK];
} heed_bounds_columns;

typedef struct heed_bounds_block {
    heed_bounds_columns columns;
    /// If `has_ends`, each of the bounds is the convex hull of its entries here and in `columns`.
    heed_bounds_columns ends;
    bool has_ends;
    heed_shape shape;
    uint32_t count;
    heed_bounds_kind kind;
    heed_grouping grouping;
} heed_bounds_block;

/// How many entries of the columns are initialised.
static inline uint32_t heed_bounds_block_get_padded_count(const heed_bounds_block* bounds) {
    return heed_divide_up(bounds->count, 8) * 8;
}

/// Gathers the boxes in `lanes`. Their contents are a block of objects each if `are_leaves`, and otherwise more.
void heed_gather_regions(const heed_boxes8* boxes, uint32_t lanes, bool are_leaves, heed_bounds_block* bounds);

/// Gathers the objects in `lanes` of the block that starts at index `first`, with HEED_GROUP_OVERLAPPING.
void heed_gather_objects(const heed_batch* batch, uint32_t first, uint64_t lanes, heed_bounds_block* bounds);

/// Takes a bit for each of the bounds that were gathered from `lanes`, and returns the lanes of those that are set.
HEED_INLINE uint64_t heed_scatter_bits(uint64_t bits, uint64_t lanes) {
    uint64_t scattered = 0;
    for (; bits != 0; bits >>= 1) {
        scattered |= (bits & 1) << heed_pop_lowest_bit(&lanes);
    }
    return scattered;
}
