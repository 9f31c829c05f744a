// Compares a polygon's planes with a point or an object. A lane is a plane.
#pragma once

#include "occlusion/kernels/parts.h"

/// A block of spheres or boxes, relative to the projection's origin. `sizes` has half of each side of a box, or first
/// a sphere's radius.
typedef struct shape_columns {
    float centers[3][HEED_BLOCK], sizes[3][HEED_BLOCK];
} shape_columns;

/// Each of a block's bounds is the convex hull of its entries in the first `count` of `items`.
typedef struct hull_columns {
    shape_columns items[2];
    uint32_t count;
    heed_shape shape;
} hull_columns;

/// What is to be hidden.
typedef struct occludee {
    heed_rectangle footprint;
    /// Inverse depths.
    float nearest, farthest;
    /// Whether it stands for several objects. If so, it has no bounds.
    bool is_group;
    /// Whether its contents are tested if it is not hidden.
    bool is_optional;
    /// Its bounds are at `lane` in `hulls`.
    const hull_columns* hulls;
    uint32_t lane;
} occludee;

/// The first lane of each wide value that has planes. The lanes after the last plane mean nothing.
#define FOR_PLANES(first)                                                                                              \
    HEED_UNROLL                                                                                                        \
    for (size_t first = 0; (first) < HEED_POLYGON_PLANES; (first) += LANES)

/// `field` is an array's offset in heed_polygon.
HEED_INLINE wide_float read_planes(const heed_polygon* polygon, size_t field, size_t first) {
    return wide_read((const char*)polygon + field + first * sizeof(float));
}

HEED_INLINE wide_float evaluate_planes(const heed_polygon* polygon, size_t first, float x, float y) {
    wide_float terms = wide_add(wide_scale(read_planes(polygon, offsetof(heed_polygon, by_x), first), x),
                                wide_scale(read_planes(polygon, offsetof(heed_polygon, by_y), first), y));
    return wide_add(terms, read_planes(polygon, offsetof(heed_polygon, offsets), first));
}

/// How much each plane falls from the middle of a rectangle to one of its corners.
HEED_INLINE wide_float compute_plane_spreads(const heed_polygon* polygon, size_t first, const float half_size[2]) {
    return wide_add(wide_scale(wide_abs(read_planes(polygon, offsetof(heed_polygon, by_x), first)), half_size[0]),
                    wide_scale(wide_abs(read_planes(polygon, offsetof(heed_polygon, by_y), first)), half_size[1]));
}

HEED_INLINE void write_plane_limits(float limits[8], float edge_limit, float depth_limit) {
    FOR_PART(part) {
        wide_mask is_depth = wide_int_equal(get_lane_indices(part), wide_int_splat(HEED_DEPTH_PLANE));
        wide_write(limits + part * LANES, wide_select(is_depth, wide_splat(depth_limit), wide_splat(edge_limit)));
    }
}

/// How far above an inverse depth a polygon's plane is cut, so that rounding leaves the rest in front of that depth.
HEED_INLINE float compute_depth_clearance(heed_half_plane depth, float inverse_depth) {
    return (fabsf(depth.by_x) + fabsf(depth.by_y)) * 0x1p-8f + fabsf(inverse_depth) * 0x1p-21f;
}

HEED_INLINE bool is_shape_above_plane(const shape_columns* shapes, heed_shape shape, uint32_t lane, dplane plane) {
    dvec3 n = plane.normal;
    double gap =
        dplane_distance(plane, (dvec3){shapes->centers[0][lane], shapes->centers[1][lane], shapes->centers[2][lane]});
    if (shape == HEED_SHAPE_SPHERE) {
        double radius = shapes->sizes[0][lane];
        return gap > 0 && gap * gap > dvec3_dot(n, n) * radius * radius;
    }
    dvec3 half_size = {shapes->sizes[0][lane], shapes->sizes[1][lane], shapes->sizes[2][lane]};
    return gap > dvec3_dot((dvec3){fabs(n.x), fabs(n.y), fabs(n.z)}, half_size);
}

/// Whether all of the target is behind the plane in space of a polygon that has this depth plane. Then all of the
/// polygon hides it, even the parts that are farther away than the target's nearest point.
static bool is_behind_plane(const heed_projection* projection, const occludee* target, heed_half_plane depth) {
    if (target->is_group) {
        return false;
    }
    const dplane* rows = projection->rows;
    dplane plane = projection->has_perspective ? (dplane){{0, 0, 0}, -1} : dplane_scale(rows[HEED_ROW_NEAR], -1);
    plane = dplane_add_scaled(plane, rows[HEED_ROW_X], depth.by_x);
    plane = dplane_add_scaled(plane, rows[HEED_ROW_Y], depth.by_y);
    plane = dplane_add_scaled(plane, rows[HEED_ROW_W], depth.offset);
    for (uint32_t i = 0; i < target->hulls->count; i++) {
        if (!is_shape_above_plane(&target->hulls->items[i], target->hulls->shape, target->lane, plane)) {
            return false;
        }
    }
    return true;
}
