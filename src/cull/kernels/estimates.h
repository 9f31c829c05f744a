// The estimates that estimator.h describes. Part of body.h.
#pragma once

#include "cull/estimator.h"
#include "cull/kernels/exact.h"

/// Beyond this size, classification may overflow.
#define MAX_ESTIMATED_SIZE 1e15f

/// Per-lane statistics of a tile's estimates, which decide whether they are conclusive.
typedef struct estimate_summary {
    /// The smallest magnitude of any estimate, and the largest size of any object, which the error grows with.
    wide_float margin, size;
    /// A sum over all objects, which turns NaN or infinite if any of them does. A minimum or a maximum might lose that.
    wide_float checksum;
} estimate_summary;

HEED_INLINE estimate_summary estimate_summary_init(void) {
    return (estimate_summary){wide_splat(INFINITY), wide_splat(0), wide_splat(0)};
}

/// Adds an estimate to the summary, and returns the lanes in which the object is outside.
HEED_INLINE wide_mask estimate_summary_add(estimate_summary* summary, wide_float excess) {
    summary->margin = wide_min(summary->margin, wide_abs(excess));
    return wide_above(excess, 0);
}

HEED_INLINE bool estimate_summary_is_conclusive(estimate_summary all, wide_float error_bound) {
    wide_mask is_in_range = wide_below(wide_add(all.checksum, all.size), MAX_ESTIMATED_SIZE);
    return wide_bits(wide_and(wide_less(error_bound, all.margin), is_in_range)) == heed_low_bits(LANES);
}

HEED_INLINE wide_float estimate_plane_distance(const heed_plane* plane, wide3 point) {
    wide_float sum = wide_mul_add(point.x, wide_splat(plane->normal.x), wide_splat(plane->offset));
    sum = wide_mul_add(point.y, wide_splat(plane->normal.y), sum);
    return wide_mul_add(point.z, wide_splat(plane->normal.z), sum);
}

// ---- Spheres in a symmetric frustum ----

HEED_INLINE view_space_sphere estimate_view_space_sphere(const heed_sphere_estimator* e, const char* bounds,
                                                         size_t stride) {
    wide_sphere sphere = wide_load_sphere(bounds, stride);
    return (view_space_sphere){estimate_plane_distance(&e->forward, sphere.center),
                               estimate_plane_distance(&e->across.middle, sphere.center),
                               estimate_plane_distance(&e->upward.middle, sphere.center), wide_abs(sphere.radius)};
}

HEED_INLINE wide_float estimate_side_pair_distance(const heed_side_pair* pair, wide_float offset, wide_float depth,
                                                   bool has_apex) {
    if (has_apex) {
        return wide_mul_add(depth, wide_splat(pair->slope), wide_abs(offset));
    }
    return wide_add(wide_abs(offset), wide_mul_add(depth, wide_splat(pair->slope), wide_splat(pair->offset)));
}

HEED_INLINE void estimate_sphere(cull_tile* t, size_t i, const heed_sphere_estimator* e, view_space_sphere sphere,
                                 bool has_apex, bool is_exact, estimate_summary* summary) {
    wide_float caps = cap_distance(e->near_depth, e->far_depth, sphere.depth);
    wide_float sides = wide_max(estimate_side_pair_distance(&e->across, sphere.across, sphere.depth, has_apex),
                                estimate_side_pair_distance(&e->upward, sphere.upward, sphere.depth, has_apex));
    wide_float center_excess = wide_max(sides, caps), excess = wide_sub(center_excess, sphere.radius);
    if (is_exact) {
        t->center_excess[i] = center_excess;
    }
    summary->checksum = wide_add(summary->checksum, wide_abs(excess));
    summary->size = wide_max(summary->size, wide_add(wide_abs(sphere.depth), sphere.radius));
    t->outside[i] = estimate_summary_add(summary, excess);
}

HEED_INLINE estimate_summary estimate_spheres(const heed_estimator* estimator, const char* bounds, size_t stride,
                                              bool has_apex, bool is_exact, cull_tile* restrict t) {
    const heed_sphere_estimator e = estimator->spheres;
    estimate_summary all = estimate_summary_init();
    // Each iteration tests the spheres that the previous one loaded, which shortens the chains of dependent
    // instructions.
    view_space_sphere sphere = estimate_view_space_sphere(&e, bounds, stride);
    size_t i = 0, last = t->count - 1;
    uintptr_t prefetch_address = t->prefetch_address;
    prefetch_spheres(t, last, stride);
    for (; i < last; i++) {
        prefetch_bounds(prefetch_address + i * LANES * stride, sizeof(heed_sphere), 0, 1);
        view_space_sphere next = estimate_view_space_sphere(&e, bounds + (i + 1) * LANES * stride, stride);
        estimate_sphere(t, i, &e, sphere, has_apex, is_exact, &all);
        sphere = next;
    }
    estimate_sphere(t, i, &e, sphere, has_apex, is_exact, &all);
    return all;
}

// ---- Boxes ----

enum {
    /// As many as fit in registers, with what they need.
    PLANES_PER_PASS = LANES < 16 ? 3 : 6
};

HEED_INLINE void estimate_planes(const heed_estimator* e, uint32_t first, bool is_first_pass, bool is_last_pass,
                                 bool is_exact, cull_tile* restrict t, estimate_summary* summary) {
    heed_plane planes[PLANES_PER_PASS];
    const wide3 *x[PLANES_PER_PASS], *y[PLANES_PER_PASS], *z[PLANES_PER_PASS];
    HEED_UNROLL
    for (uint32_t p = 0; p < PLANES_PER_PASS; p++) {
        planes[p] = e->planes[first + p];
        x[p] = t->points[planes[p].normal.x < 0];
        y[p] = t->points[planes[p].normal.y < 0];
        z[p] = t->points[planes[p].normal.z < 0];
    }
    for (size_t i = 0, count = t->count; i < count; i++) {
        prefetch_bounds(t->prefetch_address + i * LANES * sizeof(heed_box), sizeof(heed_box), is_first_pass ? 1 : 2,
                        1 + 6 / PLANES_PER_PASS);
        wide_float excess = estimate_plane_distance(&planes[0], (wide3){x[0][i].x, y[0][i].y, z[0][i].z});
        HEED_UNROLL
        for (uint32_t p = 1; p < PLANES_PER_PASS; p++) {
            excess = wide_max(excess, estimate_plane_distance(&planes[p], (wide3){x[p][i].x, y[p][i].y, z[p][i].z}));
        }
        excess = is_first_pass ? excess : wide_max(excess, t->distance[i]);
        if (is_last_pass) {
            t->outside[i] = estimate_summary_add(summary, excess);
            if (is_exact) {
                t->center_excess[i] = box_center_excess(t, i, excess);
            }
        } else {
            t->distance[i] = excess;
        }
    }
}

HEED_INLINE estimate_summary estimate_boxes(const heed_estimator* e, const char* bounds, size_t stride, bool is_exact,
                                            cull_tile* restrict t) {
    estimate_summary all = estimate_summary_init();
    wide_mask are_ordered = wide_everywhere(true);
    wide_float min_value = wide_splat(0), max_value = min_value;
    for (size_t i = 0, count = t->count; i < count; i++) {
        prefetch_bounds(t->prefetch_address + i * LANES * stride, sizeof(heed_box), 0, 1 + 6 / PLANES_PER_PASS);
        wide_box box = wide_load_box(bounds + i * LANES * stride, stride);
        t->points[0][i] = box.min;
        t->points[1][i] = box.max;
        are_ordered = wide_and(are_ordered, wide_box_is_ordered(box));
        min_value = wide_min(min_value, wide_min(wide_min(box.min.x, box.min.y), box.min.z));
        max_value = wide_max(max_value, wide_max(wide_max(box.max.x, box.max.y), box.max.z));
    }
    all.size = wide_max(max_value, wide_negate(min_value));
    all.checksum = wide_nan_where(wide_not(are_ordered), all.checksum);
    estimate_planes(e, 0, true, PLANES_PER_PASS == 6, is_exact, t, &all);
    if (PLANES_PER_PASS < 6) {
        estimate_planes(e, PLANES_PER_PASS, false, true, is_exact, t, &all);
    }
    return all;
}

// ---- Tiles ----

HEED_INLINE bool estimate_tile(const heed_classifier* classifier, const heed_batch* batch, bool is_exact,
                               cull_tile* restrict t) {
    const char* bounds = batch->bounds + t->first * batch->stride;
    bool is_packed = batch->stride == heed_shape_size(batch->shape);
    estimate_summary all;
    if (batch->shape == HEED_SHAPE_BOX) {
        all = is_packed ? estimate_boxes(batch->estimator, bounds, sizeof(heed_box), is_exact, t)
                        : estimate_boxes(batch->estimator, bounds, batch->stride, is_exact, t);
    } else if (!is_packed) {
        all = estimate_spheres(batch->estimator, bounds, batch->stride, false, is_exact, t);
    } else {
        all = batch->estimator->spheres.has_apex
                  ? estimate_spheres(batch->estimator, bounds, sizeof(heed_sphere), true, is_exact, t)
                  : estimate_spheres(batch->estimator, bounds, sizeof(heed_sphere), false, is_exact, t);
    }
    wide_float error_bound =
        wide_offset(wide_scale(all.size, batch->estimator->relative_error), batch->estimator->absolute_error);
    if (is_exact && estimate_summary_is_conclusive(all, error_bound)) {
        hide_off_corners(classifier, batch, error_bound, true, t);
    }
    heed_block_masks* masks = batch->masks + t->first / HEED_BLOCK;
    for (size_t first = 0, end = t->count * LANES; first < end; first += HEED_BLOCK) {
        uint64_t outside = 0;
        HEED_UNROLL
        for (size_t lane = 0; lane < HEED_BLOCK; lane += BYTE_LANES) {
            outside |= wide_step_bits(t->outside + (first + lane) / LANES) << lane;
        }
        *masks++ = (heed_block_masks){.visible = ~outside};
    }
    return estimate_summary_is_conclusive(all, error_bound);
}

static HEED_NOINLINE bool estimate_by_planes(const heed_classifier* classifier, const heed_batch* batch,
                                             cull_tile* restrict t) {
    return estimate_tile(classifier, batch, false, t);
}

static HEED_NOINLINE bool estimate_exactly(const heed_classifier* classifier, const heed_batch* batch,
                                           cull_tile* restrict t) {
    return estimate_tile(classifier, batch, true, t);
}

/// Returns false if the tile needs the full test.
HEED_INLINE bool try_estimate_tile(const heed_classifier* classifier, const heed_batch* batch, cull_tile* restrict t) {
    enum {
        MAX_TILES_TO_SKIP = 63
    };
    heed_estimator* estimator = batch->estimator;
    if (estimator->tiles_to_skip > 0) {
        estimator->tiles_to_skip--;
        return false;
    }
    bool is_done =
        classifier->is_exact ? estimate_exactly(classifier, batch, t) : estimate_by_planes(classifier, batch, t);
    estimator->tiles_to_skip = is_done ? 0 : estimator->next_tiles_to_skip;
    estimator->next_tiles_to_skip = is_done ? 0 : heed_min(2 * estimator->tiles_to_skip + 1, MAX_TILES_TO_SKIP);
    return is_done;
}
