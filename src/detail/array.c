#include "detail/array.h"

#include "base/try.h"

#include <math.h>
#include <string.h>

heed_result heed_array_lister_begin(heed_array_lister* lister, const heed_view* detail_view) {
    const heed_cull_def* def = lister->def;
    lister->context = (heed_draw_context){.has_max_distances = lister->list->tables.has_max_distances};
    HEED_TRY(heed_make_detail_camera(detail_view, &lister->context.camera));
    lister->uses_classifier =
        lister->context.has_max_distances && (def->transforms != NULL || (def->spheres != NULL && def->boxes != NULL));
    if (lister->uses_classifier) {
        heed_make_distance_classifier(lister->context.camera.reference, detail_view->ignore_axis, &lister->classifier);
    }
    lister->list->unsorted_count = 0;
    return HEED_OK;
}

/// Packs `count` elements into a block, and zeroes the rest of it.
HEED_INLINE void gather_block(void* block, size_t size, const void* array, size_t stride, const uint32_t* indices,
                              uint32_t count) {
    HEED_UNROLL
    for (size_t i = 0; i < count; i++) {
        memcpy((char*)block + i * size, (const char*)array + indices[i] * stride, size);
    }
    if (count < HEED_BLOCK) {
        memset((char*)block + count * size, 0, (HEED_BLOCK - count) * size);
    }
}

static void gather_bounds(char* block, const heed_cull_def* def, heed_shape shape, const uint32_t* indices,
                          uint32_t count) {
    if (shape == HEED_SHAPE_SPHERE) {
        gather_block(block, sizeof(heed_sphere), def->spheres, def->sphere_stride, indices, count);
    } else {
        gather_block(block, sizeof(heed_box), def->boxes, def->box_stride, indices, count);
    }
}

static void classify_block_distances(const heed_array_lister* lister, heed_shape shape, const uint32_t* indices,
                                     uint32_t count, const heed_mat4* transforms, float distances[HEED_BLOCK]) {
    char bounds[HEED_BLOCK * sizeof(heed_box)];
    heed_state states[HEED_BLOCK] = {0};
    heed_block_masks masks;
    gather_bounds(bounds, lister->def, shape, indices, count);
    heed_batch batch = {.shape = shape,
                        .count = HEED_BLOCK,
                        .bounds = bounds,
                        .stride = heed_shape_size(shape),
                        .transforms = (const char*)transforms,
                        .transform_stride = sizeof(heed_mat4),
                        .previous = states,
                        .current = states,
                        .masks = &masks,
                        .distances = distances};
    lister->kernels->classify_blocks(&lister->classifier, &batch);
}

/// Measures distances with the kernels that bands use. Of two shapes, the farther counts.
static void measure_band_distances(const heed_array_lister* lister, const uint32_t* indices, uint32_t count,
                                   float distances[HEED_BLOCK]) {
    const heed_cull_def* def = lister->def;
    heed_mat4 packed[HEED_BLOCK];
    const heed_mat4* transforms = def->transforms != NULL ? packed : NULL;
    if (transforms != NULL) {
        gather_block(packed, sizeof packed[0], def->transforms, def->transform_stride, indices, count);
    }
    heed_shape shape = def->spheres != NULL ? HEED_SHAPE_SPHERE : HEED_SHAPE_BOX;
    classify_block_distances(lister, shape, indices, count, transforms, distances);
    if (def->spheres != NULL && def->boxes != NULL) {
        float box_distances[HEED_BLOCK];
        classify_block_distances(lister, HEED_SHAPE_BOX, indices, count, transforms, box_distances);
        for (uint32_t i = 0; i < count; i++) {
            if (box_distances[i] > distances[i] || isnan(box_distances[i])) {
                distances[i] = box_distances[i];
            }
        }
    }
}

static void measure_array_block(const heed_array_lister* lister, const uint32_t* indices, uint32_t count,
                                heed_block_measurements* measurements) {
    const heed_cull_def* def = lister->def;
    const heed_detail_kernels* kernels = heed_get_detail_kernels(lister->kernels->name);
    heed_shape shape = def->spheres != NULL ? HEED_SHAPE_SPHERE : HEED_SHAPE_BOX;
    _Alignas(64) char bounds[HEED_BLOCK * sizeof(heed_box)];
    gather_bounds(bounds, def, shape, indices, count);
    if (def->transforms == NULL) {
        kernels->measure(&lister->context, shape, bounds, measurements);
    } else {
        heed_sphere spheres[HEED_BLOCK] = {0};
        for (size_t i = 0; i < count; i++) {
            spheres[i] = heed_compute_detail_sphere(shape, bounds + i * heed_shape_size(shape),
                                                    (const char*)def->transforms + indices[i] * def->transform_stride);
        }
        kernels->measure(&lister->context, HEED_SHAPE_SPHERE, (const char*)spheres, measurements);
    }
    if (lister->uses_classifier) {
        measure_band_distances(lister, indices, count, measurements->distances);
    }
}

heed_result heed_array_lister_append(const heed_array_lister* lister, const uint32_t* indices, uint32_t count,
                                     heed_prefetch_span upcoming) {
    heed_draw_list* list = lister->list;
    const heed_detail_kernels* kernels = heed_get_detail_kernels(lister->kernels->name);
    for (uint32_t first = 0; first < count; first += HEED_BLOCK) {
        uint32_t lane_count = heed_min(count - first, HEED_BLOCK);
        uint16_t tables[HEED_BLOCK];
        heed_block_measurements measurements;
        gather_block(tables, sizeof tables[0], lister->table_indices, lister->table_stride, indices + first,
                     lane_count);
        measure_array_block(lister, indices + first, lane_count, &measurements);
        HEED_TRY(heed_draw_list_reserve_block(list));
        heed_level_block block = {heed_low_bits(lane_count), &measurements, tables, NULL, upcoming};
        upcoming.begin += HEED_BLOCK * HEED_LEVEL_PREFETCH_SIZE;
        list->unsorted_count += kernels->append_levels(
            &list->tables, &block, indices + first, heed_unsorted_draws_offset(list->unsorted, list->unsorted_count));
    }
    return HEED_OK;
}
