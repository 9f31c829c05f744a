// Measures spheres and boxes against a view. Part of body.h.
//
// An object is hidden only when a comparison says that it is outside by more than its slack. Bad input and overflow
// make the slack NaN or infinite, so no such comparison holds, and a NaN distance exceeds no threshold.
//
// The work is done in several short passes over a tile. One long pass does the same arithmetic at half the speed,
// because its chains of dependent operations are longer than the CPU can look ahead.
//
// `is_exact` is a constant wherever it matters for speed, so that other views run none of its code.
#pragma once

#include "cull/kernel.h"
#include "cull/kernels/wide_shapes.h"

enum {
    TILE_OBJECTS = 4 * HEED_BLOCK,
    TILE_WIDTH = TILE_OBJECTS / LANES
};

/// The working memory for up to TILE_OBJECTS objects, which the passes hand on to each other.
typedef struct cull_tile {
    /// A box's min and max, or in points[0] a sphere's centre. All are relative to the reference point.
    wide3 points[2][TILE_WIDTH];
    /// How far outside a plane the object's point may be: its slack, plus a sphere's radius.
    wide_float extent[TILE_WIDTH];
    /// Once the tile is measured, this is never more than the true distance. It is NaN where the bounds cannot be
    /// tested.
    wide_float distance[TILE_WIDTH];
    /// For exact views only: an upper bound on how far the object's centre is outside any plane.
    wide_float center_excess[TILE_WIDTH];
    wide_mask outside[TILE_WIDTH];
    /// The index in the batch of the first object, and the number of wide values in use.
    size_t first, count;
    /// Bounds that will be loaded later. Prefetching them while computing keeps memory busy too.
    uintptr_t prefetch_address;
} cull_tile;

/// Prefetches part `part` of `parts` of the cache lines that a wide value's bounds span. The address is an integer
/// because it may lie beyond the array.
HEED_INLINE void prefetch_bounds(uintptr_t address, size_t size, size_t part, size_t parts) {
    HEED_UNROLL
    for (size_t offset = part * 64; offset < LANES * size; offset += parts * 64) {
        HEED_PREFETCH((const void*)(address + offset)); // NOLINT(performance-no-int-to-ptr)
    }
}

/// Three planes to a pass is as many as fit in registers. A box is tested at its innermost corner.
HEED_INLINE void test_three_planes(const heed_classifier* classifier, uint32_t first, bool is_first_pass,
                                   heed_shape shape, bool is_exact, cull_tile* restrict t) {
    heed_plane planes[3];
    const wide3 *x[3], *y[3], *z[3];
    HEED_UNROLL
    for (uint32_t p = 0; p < 3; p++) {
        planes[p] = classifier->planes[first + p < classifier->plane_count ? first + p : first];
        x[p] = t->points[shape == HEED_SHAPE_BOX && planes[p].normal.x < 0];
        y[p] = t->points[shape == HEED_SHAPE_BOX && planes[p].normal.y < 0];
        z[p] = t->points[shape == HEED_SHAPE_BOX && planes[p].normal.z < 0];
    }
    for (size_t i = 0; i < t->count; i++) {
        if (shape == HEED_SHAPE_BOX) {
            prefetch_bounds(t->prefetch_address + i * LANES * sizeof(heed_box), sizeof(heed_box), !is_first_pass, 3);
        }
        wide_float excess[3];
        HEED_UNROLL
        for (uint32_t p = 0; p < 3; p++) {
            excess[p] = wide_plane_distance(&planes[p], (wide3){x[p][i].x, y[p][i].y, z[p][i].z});
        }
        wide_float max_value = wide_max(wide_max(excess[0], excess[1]), excess[2]);
        wide_mask outside = wide_greater(max_value, t->extent[i]);
        if (is_exact) {
            t->center_excess[i] = is_first_pass ? max_value : wide_max(max_value, t->center_excess[i]);
        }
        t->outside[i] = is_first_pass ? outside : wide_or(outside, t->outside[i]);
    }
}

HEED_INLINE void test_planes(const heed_classifier* classifier, heed_frustum_class frustum_class, heed_shape shape,
                             bool is_exact, cull_tile* restrict t) {
    if (!is_exact && (frustum_class != HEED_UNDECIDED || classifier->plane_count == 0)) {
        memset(t->outside, frustum_class == HEED_OUTSIDE ? 0xFF : 0, t->count * sizeof t->outside[0]);
        return;
    }
    test_three_planes(classifier, 0, true, shape, is_exact, t);
    for (uint32_t first = 3; first < classifier->plane_count; first += 3) {
        test_three_planes(classifier, first, false, shape, is_exact, t);
    }
}

// ---- Spheres ----

/// A sphere whose centre is relative to the reference point, and whose radius is not negative.
HEED_INLINE wide_sphere load_sphere(const char* address, size_t stride, wide3 reference) {
    wide_sphere sphere = wide_load_sphere(address, stride);
    return (wide_sphere){wide3_sub(sphere.center, reference), wide_abs(sphere.radius)};
}

HEED_INLINE void prefetch_spheres(const cull_tile* t, size_t i, size_t stride) {
    prefetch_bounds(t->prefetch_address + i * LANES * stride, sizeof(heed_sphere), 0, 1);
}

/// Sets the distance and returns the extent, given the length of the sphere's centre.
HEED_INLINE wide_float store_sphere_distance(cull_tile* t, size_t i, wide_float length, wide_float radius) {
    wide_float extent = wide_add(radius, wide_scale(length, HEED_SLACK));
    t->distance[i] = wide_sub(length, extent);
    return extent;
}

HEED_INLINE void store_sphere(cull_tile* t, size_t i, wide_sphere sphere) {
    t->points[0][i] = sphere.center;
    t->extent[i] = store_sphere_distance(t, i, wide3_length(sphere.center), sphere.radius);
}

/// How spheres are tested against the planes, where that takes one pass.
typedef enum sphere_test {
    SPHERE_TEST_ALL_INSIDE,
    SPHERE_TEST_ALL_OUTSIDE,
    SPHERE_TEST_SYMMETRIC,
    SPHERE_TEST_CENTRED,
} sphere_test;

/// A sphere along a symmetric frustum's own axes.
typedef struct view_space_sphere {
    wide_float depth, across, upward, radius;
} view_space_sphere;

HEED_INLINE wide_float compute_middle_distance(const heed_side_pair* pair, wide3 point, sphere_test test) {
    return test == SPHERE_TEST_CENTRED ? wide3_dot(wide3_splat(pair->middle.normal), point)
                                       : wide_plane_distance(&pair->middle, point);
}

HEED_INLINE view_space_sphere sphere_to_view_space(const heed_symmetric_frustum* frustum, wide_sphere sphere,
                                                   sphere_test test) {
    return (view_space_sphere){wide3_dot(wide3_splat(frustum->forward), sphere.center),
                               compute_middle_distance(&frustum->across, sphere.center, test),
                               compute_middle_distance(&frustum->upward, sphere.center, test), sphere.radius};
}

HEED_INLINE wide_float side_pair_distance(const heed_side_pair* pair, wide_float offset, wide_float depth,
                                          sphere_test test) {
    wide_float opening = wide_scale(depth, pair->slope);
    return wide_add(wide_abs(offset), test == SPHERE_TEST_CENTRED ? opening : wide_offset(opening, pair->offset));
}

HEED_INLINE wide_float cap_distance(float near_depth, float far_depth, wide_float depth) {
    return wide_max(wide_sub(wide_splat(near_depth), depth), wide_sub(depth, wide_splat(far_depth)));
}

HEED_INLINE void test_sphere_at(cull_tile* t, size_t i, const heed_symmetric_frustum* frustum, sphere_test test,
                                bool is_exact, view_space_sphere sphere, wide_float length) {
    wide_float extent = store_sphere_distance(t, i, length, sphere.radius);
    if (test == SPHERE_TEST_ALL_INSIDE || test == SPHERE_TEST_ALL_OUTSIDE) {
        t->outside[i] = wide_everywhere(test == SPHERE_TEST_ALL_OUTSIDE);
        return;
    }
    wide_float sides = wide_max(side_pair_distance(&frustum->across, sphere.across, sphere.depth, test),
                                side_pair_distance(&frustum->upward, sphere.upward, sphere.depth, test));
    sides = test == SPHERE_TEST_CENTRED ? wide_offset(sides, frustum->across.offset) : sides;
    wide_float excess = wide_max(cap_distance(frustum->near_depth, frustum->far_depth, sphere.depth), sides);
    t->outside[i] = wide_greater(excess, extent);
    if (is_exact) {
        t->center_excess[i] = excess;
    }
}

HEED_INLINE void measure_spheres_single_pass(const heed_classifier* classifier, const char* bounds, size_t stride,
                                             sphere_test test, bool is_exact, cull_tile* restrict t) {
    const heed_symmetric_frustum frustum = classifier->symmetric;
    wide3 reference = wide3_splat(classifier->reference);
    // Each iteration tests the spheres that the previous one loaded, which shortens the chains of dependent
    // instructions.
    wide_sphere loaded = load_sphere(bounds, stride, reference);
    wide_float length = wide3_length(loaded.center);
    view_space_sphere sphere = sphere_to_view_space(&frustum, loaded, test);
    size_t i = 0, last = t->count - 1;
    prefetch_spheres(t, last, stride);
    for (; i < last; i++) {
        prefetch_spheres(t, i, stride);
        loaded = load_sphere(bounds + (i + 1) * LANES * stride, stride, reference);
        test_sphere_at(t, i, &frustum, test, is_exact, sphere, length);
        length = wide3_length(loaded.center);
        sphere = sphere_to_view_space(&frustum, loaded, test);
    }
    test_sphere_at(t, i, &frustum, test, is_exact, sphere, length);
}

HEED_INLINE void measure_tile_spheres(const heed_classifier* classifier, heed_frustum_class frustum_class,
                                      const char* bounds, size_t stride, bool is_exact, cull_tile* restrict t) {
    if (frustum_class == HEED_OUTSIDE) {
        measure_spheres_single_pass(classifier, bounds, stride, SPHERE_TEST_ALL_OUTSIDE, false, t);
    } else if (frustum_class == HEED_INSIDE || (!is_exact && classifier->plane_count == 0)) {
        measure_spheres_single_pass(classifier, bounds, stride, SPHERE_TEST_ALL_INSIDE, false, t);
    } else if (classifier->symmetry == HEED_SYMMETRIC_AND_CENTRED) {
        measure_spheres_single_pass(classifier, bounds, stride, SPHERE_TEST_CENTRED, is_exact, t);
    } else if (classifier->symmetry == HEED_SYMMETRIC) {
        measure_spheres_single_pass(classifier, bounds, stride, SPHERE_TEST_SYMMETRIC, is_exact, t);
    } else {
        wide3 reference = wide3_splat(classifier->reference);
        for (size_t i = 0; i < t->count; i++, bounds += LANES * stride) {
            prefetch_spheres(t, i, stride);
            store_sphere(t, i, load_sphere(bounds, stride, reference));
        }
        test_planes(classifier, frustum_class, HEED_SHAPE_SPHERE, is_exact, t);
    }
}

// ---- Boxes ----

/// The greatest magnitude of any coordinate of an ordered box.
HEED_INLINE wide_float compute_box_magnitude(wide3 low, wide3 high) {
    return wide_max(wide_max(wide_max(high.x, high.y), high.z), wide_negate(wide_min(wide_min(low.x, low.y), low.z)));
}

HEED_INLINE void load_boxes(const heed_classifier* classifier, const char* bounds, size_t stride,
                            cull_tile* restrict t) {
    wide3 reference = wide3_splat(classifier->reference);
    for (size_t i = 0; i < t->count; i++, bounds += LANES * stride) {
        prefetch_bounds(t->prefetch_address + i * LANES * stride, sizeof(heed_box), 2, 3);
        wide_box box = wide_load_box(bounds, stride);
        wide3 low = t->points[0][i] = wide3_sub(box.min, reference);
        wide3 high = t->points[1][i] = wide3_sub(box.max, reference);
        // With one band, all that matters of the distance is whether it is NaN.
        t->distance[i] = t->extent[i] = wide_nan_where(wide_not(wide_box_is_ordered(box)),
                                                       wide_scale(compute_box_magnitude(low, high), 2 * HEED_SLACK));
    }
}

/// A gap that overflows becomes 0.
HEED_INLINE wide_float box_distance(wide_float gap) {
    return wide_scale(wide_keep(wide_below(gap, INFINITY), gap), 1 - HEED_SLACK);
}

/// Bounds how far outside a box's centre is, given that of its innermost corner. The two differ by at most the sum of
/// its half sides.
HEED_INLINE wide_float box_center_excess(const cull_tile* t, size_t i, wide_float corner_excess) {
    return wide_add(corner_excess, wide_scale(wide3_sum(wide3_sub(t->points[1][i], t->points[0][i])), 0.5f));
}

HEED_INLINE void measure_tile_boxes(const heed_classifier* classifier, heed_frustum_class frustum_class, bool is_exact,
                                    cull_tile* restrict t) {
    test_planes(classifier, frustum_class, HEED_SHAPE_BOX, is_exact, t);
    for (size_t i = 0; is_exact && i < t->count; i++) {
        t->center_excess[i] = box_center_excess(t, i, t->center_excess[i]);
    }
    for (size_t i = 0; i < t->count && classifier->threshold_count > 0; i++) {
        wide_float gap = wide_box_gap((wide_box){t->points[0][i], t->points[1][i]});
        t->distance[i] = wide_nan_where(wide_either_is_nan(t->extent[i], t->extent[i]), box_distance(gap));
    }
}
