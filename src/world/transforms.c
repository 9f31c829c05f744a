#include "world/transforms.h"

#include "base/bits.h"
#include "base/try.h"
#include "heed/world.h"
#include "world/bounds.h"

#include <string.h>

enum {
    /// One result that is not finite costs a second pass over this many.
    TRANSFORM_CHUNK_SIZE = 512
};

static heed_transform_batch slice_transform_batch(heed_transform_batch batch, uint32_t first, uint32_t count) {
    batch.bounds += first * batch.stride;
    batch.transforms += first * batch.transform_stride;
    batch.results += first * heed_shape_size(batch.shape);
    batch.count = count;
    return batch;
}

/// Replaces the batch's first result with one that is computed in doubles.
static void transform_first_exactly(heed_transform_batch batch) {
    heed_mat4 transform;
    memcpy(&transform, batch.transforms, sizeof transform);
    if (batch.shape == HEED_SHAPE_SPHERE) {
        heed_sphere sphere;
        memcpy(&sphere, batch.bounds, sizeof sphere);
        sphere = heed_sphere_transform(sphere, &transform);
        memcpy(batch.results, &sphere, sizeof sphere);
    } else {
        heed_box box;
        memcpy(&box, batch.bounds, sizeof box);
        box = heed_box_transform(box, &transform);
        memcpy(batch.results, &box, sizeof box);
    }
}

static void transform_bounds_chunk(const heed_world_kernels* kernels, heed_transform_batch chunk) {
    if (kernels->transform_bounds(&chunk)) {
        return;
    }
    for (uint32_t i = 0; i < chunk.count; i++) {
        heed_transform_batch element = slice_transform_batch(chunk, i, 1);
        if (heed_check_bounds(element.shape, element.results) != HEED_OK) {
            transform_first_exactly(element);
        }
    }
}

void heed_transform_all_bounds(const heed_world_kernels* kernels, heed_transform_batch batch) {
    uint32_t tail_count = batch.count % HEED_TRANSFORM_WIDTH, body_count = batch.count - tail_count;
    for (uint32_t first = 0; first < body_count; first += TRANSFORM_CHUNK_SIZE) {
        uint32_t count = heed_min(body_count - first, TRANSFORM_CHUNK_SIZE);
        transform_bounds_chunk(kernels, slice_transform_batch(batch, first, count));
    }
    if (tail_count > 0 && body_count > 0) {
        // The last group ends with the batch, and writes the same results again where it overlaps the one before.
        uint32_t first = batch.count - HEED_TRANSFORM_WIDTH;
        transform_bounds_chunk(kernels, slice_transform_batch(batch, first, HEED_TRANSFORM_WIDTH));
    } else if (tail_count > 0) {
        transform_bounds_chunk(&heed_scalar_world_kernels, batch);
    }
}

static heed_result check_and_transform_bounds(heed_transform_batch batch) {
    HEED_REQUIRE(batch.count == 0 || (batch.bounds != NULL && batch.transforms != NULL && batch.results != NULL),
                 HEED_ERROR_NULL_POINTER);
    HEED_REQUIRE(batch.count <= HEED_MAX_OBJECTS, HEED_ERROR_TOO_MANY_OBJECTS);
    HEED_TRY(heed_check_stride(batch.stride, heed_shape_size(batch.shape)));
    HEED_TRY(heed_check_stride(batch.transform_stride, sizeof(heed_mat4)));
    heed_transform_all_bounds(heed_get_world_kernels(heed_best_kernel()), batch);
    return HEED_OK;
}

heed_result heed_transform_spheres(const heed_sphere* spheres, uint32_t count, size_t stride,
                                   const heed_mat4* transforms, size_t transform_stride, heed_sphere* results) {
    return check_and_transform_bounds((heed_transform_batch){HEED_SHAPE_SPHERE, count, (const char*)spheres,
                                                             (const char*)transforms, stride, transform_stride,
                                                             (char*)results});
}

heed_result heed_transform_boxes(const heed_box* boxes, uint32_t count, size_t stride, const heed_mat4* transforms,
                                 size_t transform_stride, heed_box* results) {
    return check_and_transform_bounds((heed_transform_batch){
        HEED_SHAPE_BOX, count, (const char*)boxes, (const char*)transforms, stride, transform_stride, (char*)results});
}
