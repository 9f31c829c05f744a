#include "support/polytopes.h"

#include "support/check.h"

static point cross(point a, point b) {
    return (point){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

void polytope_add_plane(polytope* space, reference_plane plane, double growth) {
    double length = norm(plane.normal);
    CHECK(space->count < COUNT_OF(space->planes));
    if (isfinite(plane.offset - growth)) {
        space->planes[space->count++] =
            (reference_plane){add_scaled((point){0}, plane.normal, 1 / length), plane.offset / length - growth};
    }
}

void polytope_add_box(polytope* space, point center, const point half_axes[3], double growth) {
    for (int face = 0; face < 6; face++) {
        point normal =
            add_scaled((point){0}, cross(half_axes[(face + 1) % 3], half_axes[(face + 2) % 3]), face < 3 ? 1 : -1);
        polytope_add_plane(
            space, (reference_plane){normal, -dot(normal, center) - fabs(dot(normal, half_axes[face % 3]))}, growth);
    }
}

/// `nearest`, or the distance to `candidate` if that is less and it lies in the polytope.
static double min_distance_with_candidate(double nearest, point p, point candidate, const polytope* space) {
    double distance = get_distance(p, candidate), rounding = 1e-11 * (norm(candidate) + norm(p));
    for (uint32_t i = 0; i < space->count && distance < nearest; i++) {
        distance = get_plane_distance(space->planes[i], candidate) <= rounding ? distance : INFINITY;
    }
    return distance < nearest ? distance : nearest;
}

/// Where the line through `start` meets the plane. It is NaN if they are parallel.
static point intersect_line_with_plane(point start, point direction, reference_plane plane) {
    double slope = dot(direction, plane.normal);
    return add_scaled(start, direction,
                      fabs(slope) > 1e-9 * norm(direction) ? -get_plane_distance(plane, start) / slope : NAN);
}

/// The nearest point is `p` itself, its foot on a face or an edge, or a corner.
double distance_to_polytope(point p, const polytope* space) {
    const reference_plane* planes = space->planes;
    double nearest = min_distance_with_candidate(INFINITY, p, p, space);
    for (uint32_t i = 0; i < space->count && nearest > 0; i++) {
        point on_face = intersect_line_with_plane(p, planes[i].normal, planes[i]);
        nearest = min_distance_with_candidate(nearest, p, on_face, space);
        for (uint32_t j = 0; j < i; j++) {
            point edge = cross(planes[i].normal, planes[j].normal);
            point on_edge =
                norm(edge) > 1e-9 ? intersect_line_with_plane(on_face, cross(edge, planes[i].normal), planes[j]) : p;
            nearest = min_distance_with_candidate(nearest, p, on_edge, space);
            for (uint32_t k = 0; k < j; k++) {
                nearest =
                    min_distance_with_candidate(nearest, p, intersect_line_with_plane(on_edge, edge, planes[k]), space);
            }
        }
    }
    return nearest;
}
