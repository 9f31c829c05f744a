#include "world/draws/level_cache.h"

#include "geometry/dvec3.h"

#include <string.h>

enum {
    /// A leaf may be filled in one call of this many, which spreads out the fills after a camera cut.
    LEVEL_FILL_PERIOD = 8,
    /// A fill costs about as much as listing the leaf, so its safe distance must cover this many of the camera's steps.
    LEVEL_FILL_MIN_STEPS = 8,
};

/// A leaf's safe distance, as a fraction of its distance from the eye.
#define LEVEL_SAFE_FRACTION (1.0 / 128)
/// How far a camera's factor may differ from the tracker's. Rounding changes that of a matrix in every frame.
#define LEVEL_FACTOR_TOLERANCE (1.0 / 2048)
/// Bounds the relative change of a size: 0.79% from travel and 0.1% from the factor, which leaves 0.11% for rounding.
#define LEVEL_SIZE_MARGIN 0.01f
/// Lengths and factors between these limits cannot make a size or a distance overflow, or a length underflow.
#define LEVEL_MIN_LENGTH 1e-6
#define LEVEL_MAX_MAGNITUDE 1e15

static bool is_camera_compatible(const heed_detail_camera* last, const heed_detail_camera* camera) {
    return fabs((double)camera->factor - last->factor) <= LEVEL_FACTOR_TOLERANCE * last->factor &&
           camera->is_orthographic == last->is_orthographic && camera->ignored_axis == last->ignored_axis;
}

void heed_level_tracker_advance(heed_level_tracker* tracker, const heed_detail_camera* camera, uint64_t table_hash) {
    bool was_tracking = tracker->is_tracking;
    tracker->is_tracking = camera != NULL && camera->factor < LEVEL_MAX_MAGNITUDE &&
                           heed_vec3_measure_distance(camera->eye, camera->reference) < LEVEL_MAX_MAGNITUDE;
    tracker->call_count++;
    tracker->last_step = INFINITY;
    if (tracker->is_tracking) {
        float factor = camera->factor;
        if (was_tracking && table_hash == tracker->table_hash && is_camera_compatible(&tracker->camera, camera)) {
            factor = tracker->camera.factor;
            tracker->last_step = fmax(heed_vec3_measure_distance(camera->eye, tracker->camera.eye),
                                      heed_vec3_measure_distance(camera->reference, tracker->camera.reference));
        }
        tracker->camera = *camera;
        tracker->camera.factor = factor;
        tracker->table_hash = table_hash;
    }
    // The factor outweighs the rounding of this sum and of the expiries.
    tracker->displacement = fmin((tracker->displacement + tracker->last_step) * (1 + 0x1p-50), tracker->max_expiry);
}

/// Returns 0 for a leaf that is too near the eye, or whose magnitudes are out of range.
static double compute_level_safe_distance(heed_box bounds, heed_vec3 eye) {
    heed_vec3 nearest = {heed_max_float(bounds.min.x, heed_min_float(eye.x, bounds.max.x)),
                         heed_max_float(bounds.min.y, heed_min_float(eye.y, bounds.max.y)),
                         heed_max_float(bounds.min.z, heed_min_float(eye.z, bounds.max.z))};
    double gap = heed_vec3_measure_distance(nearest, eye);
    // The rounding of a measurement grows with the object's size, so the gap must not be tiny compared with that.
    bool is_in_range = gap > LEVEL_MIN_LENGTH && gap < LEVEL_MAX_MAGNITUDE && heed_box_longest_side(bounds) < 16 * gap;
    return is_in_range ? gap * LEVEL_SAFE_FRACTION : 0;
}

/// A block's levels at one bound of its measurements.
typedef struct bounding_levels {
    uint64_t drawn;
    uint32_t buckets[HEED_BLOCK];
    uint8_t histories[HEED_BLOCK];
} bounding_levels;

/// `direction` is 1 for the finest levels that can occur within `safe_distance`, and -1 for the coarsest.
static void choose_bounding_levels(const heed_detail_kernels* kernels, const heed_table_set* tables,
                                   heed_level_block levels, float safe_distance, float direction,
                                   bounding_levels* result) {
    heed_block_measurements bound;
    for (size_t lane = 0; lane < HEED_BLOCK; lane++) {
        // FLT_MIN covers the rounding of a subnormal size.
        float size = levels.measurements->sizes[lane] * (1 + direction * LEVEL_SIZE_MARGIN) + direction * FLT_MIN;
        bound.sizes[lane] = heed_max_float(0, size);
    }
    for (size_t lane = 0; lane < HEED_BLOCK && tables->has_max_distances; lane++) {
        // The padding covers the slack and the rounding of a distance, which grow with it and with the object's size.
        float distance = levels.measurements->distances[lane];
        bound.distances[lane] = distance - direction * (1.125f * safe_distance + 0x1p-16f * fabsf(distance));
    }
    float fades[HEED_BLOCK];
    levels.measurements = &bound;
    levels.histories = memcpy(result->histories, levels.histories, HEED_BLOCK);
    result->drawn = kernels->choose_levels(tables, &levels, (heed_unsorted_draws){result->buckets, NULL, fades});
}

void heed_level_cache_try_fill(heed_level_tracker* tracker, const heed_store* store, uint32_t block,
                               const heed_table_set* tables, const heed_level_block* levels, heed_level_cache* cache) {
    // The bounds of a dirty leaf may not cover its members.
    if (!tracker->is_tracking || (block + tracker->call_count) % LEVEL_FILL_PERIOD != 0 ||
        !heed_store_is_leaf(store, block) || heed_bitset_has(&store->forest.dirty_leaves, block)) {
        return;
    }
    double safe_distance = compute_level_safe_distance(store->blocks[block].summary.bounds, tracker->camera.eye);
    if (!(safe_distance > (double)LEVEL_FILL_MIN_STEPS * tracker->last_step)) {
        return;
    }
    const heed_detail_kernels* kernels = heed_get_detail_kernels(store->def.kernels->name);
    bounding_levels finest, coarsest;
    choose_bounding_levels(kernels, tables, *levels, (float)safe_distance, 1, &finest);
    choose_bounding_levels(kernels, tables, *levels, (float)safe_distance, -1, &coarsest);

    uint64_t same_level = 0, steady = 0;
    for (uint64_t lanes = levels->lanes; lanes != 0;) {
        uint32_t lane = heed_pop_lowest_bit(&lanes);
        same_level |= (uint64_t)(finest.histories[lane] == coarsest.histories[lane]) << lane;
        steady |= (uint64_t)((finest.buckets[lane] == coarsest.buckets[lane]) & (finest.buckets[lane] % 2 == 0))
                  << lane;
    }
    HEED_ASSERT((coarsest.drawn & ~finest.drawn) == 0);
    steady &= same_level & coarsest.drawn;
    uint64_t undrawn = same_level & ~finest.drawn;
    *cache = (heed_level_cache){steady, levels->lanes & ~steady & ~undrawn, tracker->displacement + safe_distance};
    tracker->max_expiry = fmax(tracker->max_expiry, cache->expiry);
    store->blocks[block].has_cached_results = true;
}
