// Each test has to prove that shapes are disjoint or contained. A NaN fails every comparison, and so intersects.
#include "geometry/overlap.h"
#include "geometry/separation.h"

/// Far more than the relative difference between rounded_box_max_distance and the same sum without directed rounding.
#define DISTANCE_ESTIMATE_SLACK 0x1p-40

/// Compares without directed rounding, which is slow, unless `inner` reaches almost exactly to the surface.
HEED_INLINE bool is_within_sphere(rounded_box inner, heed_vec3 center, double radius) {
    const double from[3] = {center.x, center.y, center.z};
    double square = 0;
    HEED_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        double above = inner.max[axis] - from[axis], below = from[axis] - inner.min[axis];
        double span = above > below ? above : below;
        square += span * span;
    }
    double estimate = sqrt(square) + inner.radius;
    if (fabs(estimate - radius) > estimate * DISTANCE_ESTIMATE_SLACK) {
        return estimate < radius;
    }
    return rounded_box_max_distance(inner, center) <= radius;
}

HEED_INLINE heed_containment sphere_contains(heed_sphere sphere, rounded_box inner) {
    rounded_box outer = rounded_box_from_sphere(sphere);
    if (rounded_boxes_are_disjoint(outer, inner)) {
        return HEED_DISJOINT;
    }
    return is_within_sphere(inner, sphere.center, outer.radius) ? HEED_CONTAINS : HEED_INTERSECTS;
}

HEED_INLINE heed_containment box_contains(heed_box box, rounded_box inner) {
    rounded_box outer = rounded_box_from_box(box);
    if (rounded_boxes_are_disjoint(outer, inner)) {
        return HEED_DISJOINT;
    }
    bool is_inside = true;
    HEED_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        is_inside = is_inside && outer.min[axis] <= add_down(inner.min[axis], -inner.radius) &&
                    add_up(inner.max[axis], inner.radius) <= outer.max[axis];
    }
    return is_inside ? HEED_CONTAINS : HEED_INTERSECTS;
}

// ---- Frustums ----

/// How far outside a plane the nearest and the farthest parts of a shape are.
typedef struct plane_distances {
    double nearest, farthest;
} plane_distances;

/// One term of a distance from a plane, less the slack that covers the rounding of that plane. `is_finite` promises
/// that `value` is finite, which only saves time.
HEED_INLINE double compute_term_with_slack(double value, double factor, bool is_finite) {
    if (!is_finite && isinf(value)) {
        return scale_extent(value, factor);
    }
    return value * factor - HEED_SLACK * fabs(value);
}

HEED_INLINE plane_distances compute_plane_distances(heed_plane plane, rounded_box s, bool is_shape_finite) {
    const double normal[3] = {plane.normal.x, plane.normal.y, plane.normal.z};
    if (fabsf(plane.normal.x) + fabsf(plane.normal.y) + fabsf(plane.normal.z) == 0) {
        return (plane_distances){-INFINITY, -INFINITY};
    }
    double offset = compute_term_with_slack(plane.offset, 1, false);
    plane_distances distances = {offset - s.radius, offset + s.radius};
    HEED_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        double at_min = compute_term_with_slack(s.min[axis], normal[axis], is_shape_finite);
        double at_max = compute_term_with_slack(s.max[axis], normal[axis], is_shape_finite);
        distances.nearest += min_or_nan(at_min, at_max);
        distances.farthest += max_or_nan(at_min, at_max);
    }
    return distances;
}

/// It combines the planes' results without branches, since they are unpredictable.
HEED_INLINE heed_containment classify_against_planes(const heed_frustum* frustum, rounded_box inner, bool is_finite) {
    bool is_outside = false, is_inside = true, has_nan = false;
    for (int i = 0; i < 6; i++) {
        plane_distances distances = compute_plane_distances(frustum->planes[i], inner, is_finite);
        is_outside |= distances.nearest > 0;
        is_inside &= distances.farthest <= 0;
        has_nan |= isnan(distances.nearest) != 0;
    }
    heed_containment if_not_disjoint = is_inside ? HEED_CONTAINS : HEED_INTERSECTS;
    return is_outside && !has_nan ? HEED_DISJOINT : if_not_disjoint;
}

static heed_containment frustum_contains_unbounded(const heed_frustum* frustum, rounded_box inner) {
    // A frustum whose planes are all open would never look at the shape's NaN.
    return isnan(inner.radius) ? HEED_INTERSECTS : classify_against_planes(frustum, inner, false);
}

HEED_INLINE heed_containment frustum_contains(const heed_frustum* frustum, rounded_box inner) {
    if (frustum == NULL) {
        return HEED_INTERSECTS;
    }
    double sum = (inner.min[0] + inner.max[0]) + (inner.min[1] + inner.max[1]) + (inner.min[2] + inner.max[2]);
    return isfinite(sum) ? classify_against_planes(frustum, inner, true) : frustum_contains_unbounded(frustum, inner);
}

// ---- Each pair of shapes ----

heed_containment heed_frustum_contains_point(const heed_frustum* frustum, heed_vec3 point) {
    return frustum_contains(frustum, rounded_box_from_point(point));
}

heed_containment heed_frustum_contains_sphere(const heed_frustum* frustum, heed_sphere sphere) {
    return frustum_contains(frustum, rounded_box_from_sphere(sphere));
}

heed_containment heed_frustum_contains_box(const heed_frustum* frustum, heed_box box) {
    return frustum_contains(frustum, rounded_box_from_box(box));
}

heed_containment heed_sphere_contains_point(heed_sphere sphere, heed_vec3 point) {
    return sphere_contains(sphere, rounded_box_from_point(point));
}

heed_containment heed_sphere_contains_sphere(heed_sphere sphere, heed_sphere other) {
    return sphere_contains(sphere, rounded_box_from_sphere(other));
}

heed_containment heed_sphere_contains_box(heed_sphere sphere, heed_box box) {
    return sphere_contains(sphere, rounded_box_from_box(box));
}

heed_containment heed_box_contains_point(heed_box box, heed_vec3 point) {
    return box_contains(box, rounded_box_from_point(point));
}

heed_containment heed_box_contains_sphere(heed_box box, heed_sphere sphere) {
    return box_contains(box, rounded_box_from_sphere(sphere));
}

heed_containment heed_box_contains_box(heed_box box, heed_box other) {
    return box_contains(box, rounded_box_from_box(other));
}

bool heed_frustum_intersects_point(const heed_frustum* frustum, heed_vec3 point) {
    return frustum_contains(frustum, rounded_box_from_point(point)) != HEED_DISJOINT;
}

bool heed_frustum_intersects_sphere(const heed_frustum* frustum, heed_sphere sphere) {
    return frustum_contains(frustum, rounded_box_from_sphere(sphere)) != HEED_DISJOINT;
}

bool heed_frustum_intersects_box(const heed_frustum* frustum, heed_box box) {
    return frustum_contains(frustum, rounded_box_from_box(box)) != HEED_DISJOINT;
}

bool heed_sphere_intersects_point(heed_sphere sphere, heed_vec3 point) {
    return !rounded_boxes_are_disjoint(rounded_box_from_sphere(sphere), rounded_box_from_point(point));
}

bool heed_sphere_intersects_sphere(heed_sphere sphere, heed_sphere other) {
    return !rounded_boxes_are_disjoint(rounded_box_from_sphere(sphere), rounded_box_from_sphere(other));
}

bool heed_sphere_intersects_box(heed_sphere sphere, heed_box box) {
    return !rounded_boxes_are_disjoint(rounded_box_from_sphere(sphere), rounded_box_from_box(box));
}

bool heed_box_intersects_point(heed_box box, heed_vec3 point) {
    return !rounded_boxes_are_disjoint(rounded_box_from_box(box), rounded_box_from_point(point));
}

bool heed_box_intersects_sphere(heed_box box, heed_sphere sphere) {
    return !rounded_boxes_are_disjoint(rounded_box_from_box(box), rounded_box_from_sphere(sphere));
}

bool heed_box_intersects_box(heed_box box, heed_box other) {
    return !rounded_boxes_are_disjoint(rounded_box_from_box(box), rounded_box_from_box(other));
}

// ---- Exact tests ----

bool heed_frustum_touches_sphere(const heed_frustum* frustum, heed_sphere sphere) {
    heed_containment by_planes = heed_frustum_contains_sphere(frustum, sphere);
    dplane planes[6];
    if (by_planes != HEED_INTERSECTS || frustum == NULL ||
        heed_planes_to_double(frustum->planes, 6, planes) != HEED_OK) {
        return by_planes != HEED_DISJOINT;
    }
    dvec3 center = dvec3_from_float(sphere.center);
    double radius = fabsf(sphere.radius);
    for (int i = 0; i < 6; i++) {
        double slack = HEED_SLACK * (dvec3_size(center) + radius + fabs(planes[i].offset));
        planes[i].offset = dplane_distance(planes[i], center) - slack;
    }
    return !heed_is_sphere_separated(planes, 6, radius);
}

bool heed_frustum_touches_box(const heed_frustum* frustum, heed_box box) {
    heed_containment by_planes = heed_frustum_contains_box(frustum, box);
    if (by_planes != HEED_INTERSECTS || isnan(rounded_box_from_box(box).radius)) {
        return by_planes != HEED_DISJOINT;
    }
    // As planes, a box may be infinite, and its far corners do not add to the slack.
    heed_frustum sides = {{{{-1, 0, 0}, box.min.x},
                           {{0, -1, 0}, box.min.y},
                           {{0, 0, -1}, box.min.z},
                           {{1, 0, 0}, -box.max.x},
                           {{0, 1, 0}, -box.max.y},
                           {{0, 0, 1}, -box.max.z}}};
    return heed_frustum_touches_frustum(frustum, &sides);
}

bool heed_frustum_touches_frustum(const heed_frustum* frustum, const heed_frustum* other) {
    dplane planes[12];
    return frustum == NULL || other == NULL || heed_planes_to_double(frustum->planes, 6, planes) != HEED_OK ||
           heed_planes_to_double(other->planes, 6, planes + 6) != HEED_OK || !heed_is_volume_empty(planes, 12);
}
