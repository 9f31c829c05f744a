#include "occlusion/polygons.h"

#include "geometry/boxes.h"

heed_result heed_polygon_set_reserve(heed_tracked_allocator* allocator, heed_polygon_set* set) {
    // It is never cleared, so that the pages which a level does not need stay untouched.
    typedef struct polygon_storage {
        /// A wide read of the last one runs on into `bounds`.
        heed_polygon polygons[HEED_MAX_POLYGONS];
        heed_rectangle bounds[HEED_MAX_POLYGONS];
        heed_polygon_key keys[HEED_MAX_POLYGONS];
        uint16_t order[HEED_MAX_POLYGONS];
        uint32_t words[HEED_INDEX_BITSETS * (HEED_MAX_POLYGONS / 32)];
    } polygon_storage;
    if (set->polygons != NULL) {
        return HEED_OK;
    }
    polygon_storage* storage = heed_allocate(allocator, 1, sizeof *storage);
    if (storage == NULL) {
        return HEED_ERROR_OUT_OF_MEMORY;
    }
    set->polygons = storage->polygons;
    set->bounds = storage->bounds;
    set->keys = storage->keys;
    set->index = (heed_polygon_index){.order = storage->order, .words = storage->words};
    return HEED_OK;
}

void heed_polygon_set_release(heed_tracked_allocator* allocator, heed_polygon_set* set) {
    heed_release(allocator, set->polygons);
}

void heed_polygon_set_reset(heed_polygon_set* set, const heed_projection* projection) {
    float half_size = heed_max_float(projection->half_size[0], projection->half_size[1]);
    float guard_band = heed_max_float(half_size + 64, 2048);
    float edge_error = (4 * guard_band + 4 * half_size + 3 * HEED_MAX_PROOF_SIZE) * 0x1p-24f;
    set->precision = (heed_precision){HEED_CORNER_ERROR, guard_band};
    set->seal = (0x1p-7f - HEED_CORNER_ERROR) / 1.4143f - edge_error;
    set->depth_error = projection->has_perspective ? HEED_CORNER_ERROR / 32 : HEED_SLACK;
    for (int axis = 0; axis < 2; axis++) {
        set->half_size[axis] = projection->half_size[axis];
        set->bins_per_pixel[axis] = (float)HEED_INDEX_BINS / (2 * set->half_size[axis]);
    }
    memset(set->part_counts, 0, sizeof set->part_counts);
    set->count = 0;
}
