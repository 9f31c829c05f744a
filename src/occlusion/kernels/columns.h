// The footprints of a block of bounds, and what can be decided for all of them at once.
#pragma once

#include "occlusion/kernels/coverage.h"
#include "occlusion/kernels/footprints.h"

/// The caller's bounds may have been rounded inward, and a mesh must not hide its own.
#define WORLD_SLACK (HEED_SLACK / 8)

/// A block of occludees, with an array for each field.
typedef struct occludee_columns {
    /// The low and then the high sides, by axis.
    float sides[2][2][HEED_BLOCK];
    float nearest[HEED_BLOCK], farthest[HEED_BLOCK];
    hull_columns hulls;
} occludee_columns;

HEED_INLINE wide3 read_block_vector(const float (*axes)[HEED_BLOCK], size_t lane) {
    return (wide3){wide_read(axes[0] + lane), wide_read(axes[1] + lane), wide_read(axes[2] + lane)};
}

HEED_INLINE void write_block_vector(float (*axes)[HEED_BLOCK], size_t lane, wide3 v) {
    wide_write(axes[0] + lane, v.x);
    wide_write(axes[1] + lane, v.y);
    wide_write(axes[2] + lane, v.z);
}

/// How much to grow bounds that reach `extent` from the camera, at `position` in the world.
HEED_INLINE wide_float compute_padding(wide_float extent, wide3 position, float margin) {
    wide_float slack =
        wide_add(wide_scale(wide_offset(extent, margin), HEED_SLACK), wide_scale(wide3_size(position), WORLD_SLACK));
    return wide_offset(slack, margin);
}

HEED_INLINE wide_footprint project_padded_spheres(const heed_occlusion_view* view, const heed_bounds_columns* bounds,
                                                  float margin, size_t lane, shape_columns* columns) {
    wide3 position = read_block_vector(bounds->values, lane);
    wide3 center = wide3_sub(position, wide3_splat(view->projector.origin));
    wide_float radius = wide_abs(wide_read(bounds->values[3] + lane));
    radius = wide_add(radius, compute_padding(wide_add(wide3_size(center), radius), position, margin));
    write_block_vector(columns->centers, lane, center);
    wide_write(columns->sizes[0] + lane, radius);
    return project_sphere(&view->projector, view->axes, center, radius);
}

HEED_INLINE wide_footprint project_padded_boxes(const heed_occlusion_view* view, const heed_bounds_columns* bounds,
                                                float margin, size_t lane, shape_columns* columns) {
    wide_box box = {read_block_vector(bounds->values, lane), read_block_vector(bounds->values + 3, lane)};
    wide3 corner = wide3_sub(box.min, wide3_splat(view->projector.origin)), size = wide3_sub(box.max, box.min);
    wide_float padding = compute_padding(wide_add(wide3_size(corner), wide3_size(size)), box.min, margin);
    wide3 paddings = {padding, padding, padding};
    corner = wide3_sub(corner, paddings);
    size = wide3_add(size, wide3_add(paddings, paddings));
    wide3 half_size = wide3_scale(size, wide_splat(0.5f));
    write_block_vector(columns->centers, lane, wide3_add(corner, half_size));
    write_block_vector(columns->sizes, lane, half_size);
    wide_footprint footprint = project_box(&view->projector, corner, size);
    footprint.exists = wide_and(footprint.exists, wide_box_is_ordered(box));
    return footprint;
}

/// Grows a footprint to that of its convex hull with the one at `lane`.
HEED_INLINE void merge_footprint(const occludee_columns* columns, size_t lane, wide_footprint* footprint) {
    HEED_UNROLL
    for (int axis = 0; axis < 2; axis++) {
        footprint->low[axis] = wide_min(footprint->low[axis], wide_read(columns->sides[0][axis] + lane));
        footprint->high[axis] = wide_max(footprint->high[axis], wide_read(columns->sides[1][axis] + lane));
    }
    footprint->nearest = wide_max(footprint->nearest, wide_read(columns->nearest + lane));
    footprint->farthest = wide_min(footprint->farthest, wide_read(columns->farthest + lane));
}

/// Adds a shape to each hull: first the bounds' `columns`, and then their `ends`. Clamps the footprints to the window,
/// and returns a bit for each shape that has one.
HEED_INLINE uint64_t project_shapes(const heed_occlusion_view* view, const heed_bounds_block* bounds, float margin,
                                    bool are_ends, occludee_columns* columns) {
    const heed_bounds_columns* source = are_ends ? &bounds->ends : &bounds->columns;
    shape_columns* shapes = &columns->hulls.items[are_ends];
    uint64_t lanes = 0;
    columns->hulls.shape = bounds->shape;
    columns->hulls.count = 1u + are_ends;
    for (size_t lane = 0; lane < bounds->count; lane += LANES) {
        wide_footprint footprint = bounds->shape == HEED_SHAPE_SPHERE
                                       ? project_padded_spheres(view, source, margin, lane, shapes)
                                       : project_padded_boxes(view, source, margin, lane, shapes);
        HEED_UNROLL
        for (int axis = 0; axis < 2; axis++) {
            footprint.exists = wide_and(footprint.exists, wide_less_equal(footprint.low[axis], footprint.high[axis]));
        }
        if (are_ends) {
            merge_footprint(columns, lane, &footprint);
        }
        HEED_UNROLL
        for (int axis = 0; axis < 2; axis++) {
            float limit = view->projector.half_size[axis];
            wide_write(columns->sides[0][axis] + lane, wide_clamp(footprint.low[axis], -limit, limit));
            wide_write(columns->sides[1][axis] + lane, wide_clamp(footprint.high[axis], -limit, limit));
        }
        wide_write(columns->nearest + lane, footprint.nearest);
        wide_write(columns->farthest + lane, footprint.farthest);
        lanes |= (uint64_t)wide_bits(footprint.exists) << lane;
    }
    return lanes & heed_low_bits(bounds->count);
}

/// Returns a bit for each of the bounds that has a footprint.
HEED_INLINE uint64_t project_bounds(const heed_occlusion_view* view, const heed_bounds_block* bounds, float margin,
                                    occludee_columns* columns) {
    uint64_t lanes = project_shapes(view, bounds, margin, false, columns);
    return HEED_UNLIKELY(bounds->has_ends) ? lanes & project_shapes(view, bounds, margin, true, columns) : lanes;
}

HEED_INLINE occludee get_occludee(const occludee_columns* columns, uint32_t lane) {
    return (occludee){.footprint = {{columns->sides[0][0][lane], columns->sides[0][1][lane]},
                                    {columns->sides[1][0][lane], columns->sides[1][1][lane]}},
                      .nearest = columns->nearest[lane],
                      .farthest = columns->farthest[lane],
                      .hulls = &columns->hulls,
                      .lane = lane};
}

/// The first lane of each wide value that has a bit in `lanes`.
#define FOR_USED_LANES(first, lanes)                                                                                   \
    for (size_t first = heed_lowest_bit(lanes) / LANES * LANES; (first) < HEED_BLOCK && (lanes) >> (first) != 0;       \
         (first) += LANES)

/// Returns those of `lanes` whose value is below `limit`.
HEED_INLINE uint64_t find_below(const float values[HEED_BLOCK], uint64_t lanes, float limit) {
    uint64_t found = 0;
    FOR_USED_LANES(first, lanes) {
        found |= (uint64_t)wide_bits(wide_below(wide_read(values + first), limit)) << first;
    }
    return found & lanes;
}

/// Returns those of `lanes` that show at the point.
HEED_INLINE uint64_t find_showing(const occludee_columns* columns, uint64_t lanes, uncovered_point point) {
    uint64_t found = 0;
    FOR_USED_LANES(first, lanes) {
        wide_float depth = wide_read(columns->farthest + first);
        // Beside a box's outline, a plane that it is wholly behind may be farther away than all of it.
        if (columns->hulls.shape == HEED_SHAPE_BOX) {
            depth = wide_sub(depth, wide_sub(wide_read(columns->nearest + first), depth));
        }
        wide_mask is_showing = wide_above(depth, point.inverse_depth);
        HEED_UNROLL
        for (int axis = 0; axis < 2; axis++) {
            is_showing = wide_and(
                is_showing, wide_and(wide_below(wide_read(columns->sides[0][axis] + first), point.position[axis]),
                                     wide_above(wide_read(columns->sides[1][axis] + first), point.position[axis])));
        }
        found |= (uint64_t)wide_bits(is_showing) << first;
    }
    return found & lanes;
}

/// Returns those of `lanes` that one polygon hides.
HEED_INLINE uint64_t find_behind_polygon(const occludee_columns* columns, uint64_t lanes, const heed_polygon* polygon) {
    // For each plane, the footprints' corners at which it is lowest.
    const float *xs[HEED_POLYGON_PLANES], *ys[HEED_POLYGON_PLANES];
    float limits[HEED_POLYGON_PLANES];
    HEED_UNROLL
    for (int i = 0; i < HEED_POLYGON_PLANES; i++) {
        xs[i] = columns->sides[polygon->by_x[i] < 0][0];
        ys[i] = columns->sides[polygon->by_y[i] < 0][1];
        limits[i] = (fabsf(polygon->by_x[i]) + fabsf(polygon->by_y[i])) * FOOTPRINT_SLACK - polygon->offsets[i];
    }
    uint64_t found = 0;
    FOR_USED_LANES(first, lanes) {
        wide_mask is_hidden = wide_everywhere(true);
        HEED_UNROLL
        for (int i = 0; i < HEED_POLYGON_PLANES; i++) {
            wide_float value = wide_add(wide_scale(wide_read(xs[i] + first), polygon->by_x[i]),
                                        wide_scale(wide_read(ys[i] + first), polygon->by_y[i]));
            wide_float limit = i == HEED_DEPTH_PLANE ? wide_offset(wide_read(columns->nearest + first), limits[i])
                                                     : wide_splat(limits[i]);
            is_hidden = wide_and(is_hidden, wide_less_equal(limit, value));
        }
        found |= (uint64_t)wide_bits(is_hidden) << first;
    }
    return found & lanes;
}

/// Also writes the sum of the members' areas.
HEED_INLINE occludee make_group(const occludee_columns* columns, uint64_t lanes, float* area_sum) {
    float area = 0;
    occludee group = {.footprint = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}},
                      .nearest = -INFINITY,
                      .farthest = INFINITY,
                      .is_group = true,
                      .is_optional = true};
    while (lanes != 0) {
        uint32_t lane = heed_pop_lowest_bit(&lanes);
        for (int axis = 0; axis < 2; axis++) {
            group.footprint.low[axis] = heed_min_float(group.footprint.low[axis], columns->sides[0][axis][lane]);
            group.footprint.high[axis] = heed_max_float(group.footprint.high[axis], columns->sides[1][axis][lane]);
        }
        area += (columns->sides[1][0][lane] - columns->sides[0][0][lane]) *
                (columns->sides[1][1][lane] - columns->sides[0][1][lane]);
        group.nearest = heed_max_float(group.nearest, columns->nearest[lane]);
        group.farthest = heed_min_float(group.farthest, columns->farthest[lane]);
    }
    *area_sum = area;
    return group;
}
