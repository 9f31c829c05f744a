#include "occlusion/bounds_block.h"

#include <string.h>

/// Empties the block, and zeroes the group of eight entries in which those from `lanes` will end.
HEED_INLINE void begin_gather(heed_bounds_block* bounds, heed_shape shape, uint64_t lanes) {
    uint32_t last_group = (heed_count_bits(lanes) - 1) % HEED_BLOCK / 8 * 8;
    HEED_UNROLL
    for (int field = 0; field < 6; field++) {
        memset(bounds->columns.values[field] + last_group, 0, 8 * sizeof(float));
    }
    bounds->has_ends = false;
    bounds->shape = shape;
    bounds->count = 0;
}

HEED_INLINE void append_box(heed_bounds_block* bounds, heed_box box) {
    const float values[6] = {box.min.x, box.min.y, box.min.z, box.max.x, box.max.y, box.max.z};
    HEED_UNROLL
    for (int field = 0; field < 6; field++) {
        bounds->columns.values[field][bounds->count] = values[field];
    }
    bounds->count++;
}

HEED_INLINE void append_sphere(heed_bounds_block* bounds, heed_sphere sphere) {
    const float values[4] = {sphere.center.x, sphere.center.y, sphere.center.z, sphere.radius};
    HEED_UNROLL
    for (int field = 0; field < 4; field++) {
        bounds->columns.values[field][bounds->count] = values[field];
    }
    bounds->count++;
}

void heed_gather_regions(const heed_boxes8* boxes, uint32_t lanes, bool are_leaves, heed_bounds_block* bounds) {
    begin_gather(bounds, HEED_SHAPE_BOX, lanes);
    bounds->kind = are_leaves ? HEED_BOUNDS_OF_LEAVES : HEED_BOUNDS_OF_NODES;
    bounds->grouping = HEED_GROUP_NONE;
    for (uint64_t rest = lanes; rest != 0;) {
        append_box(bounds, heed_boxes8_get(boxes, heed_pop_lowest_bit(&rest)));
    }
}

void heed_gather_objects(const heed_batch* batch, uint32_t first, uint64_t lanes, heed_bounds_block* bounds) {
    begin_gather(bounds, batch->shape, lanes);
    bounds->kind = HEED_BOUNDS_OF_OBJECTS;
    bounds->grouping = HEED_GROUP_OVERLAPPING;
    while (lanes != 0) {
        size_t index = first + heed_pop_lowest_bit(&lanes);
        heed_mat4 transform;
        if (batch->transforms != NULL) {
            memcpy(&transform, batch->transforms + index * batch->transform_stride, sizeof transform);
        }
        if (batch->shape == HEED_SHAPE_SPHERE) {
            heed_sphere sphere;
            memcpy(&sphere, batch->bounds + index * batch->stride, sizeof sphere);
            append_sphere(bounds, batch->transforms != NULL ? heed_sphere_transform(sphere, &transform) : sphere);
        } else {
            heed_box box;
            memcpy(&box, batch->bounds + index * batch->stride, sizeof box);
            append_box(bounds, batch->transforms != NULL ? heed_box_transform(box, &transform) : box);
        }
    }
}
