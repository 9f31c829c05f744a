#include "geometry/separation.h"

#include "base/assert.h"

enum {
    /// A volume's planes, and the sides of a cube or an octant.
    MAX_SEARCH_PLANES = HEED_MAX_PLANES + 6,
    /// Several times what a search takes, unless rounding makes it cycle.
    MAX_SEARCH_STEPS = 64,
};

/// A search treats coefficients and sines below this as zero. It is far below the slack.
#define SEARCH_EPSILON 0x1p-30

// ---- The search ----
// Goldfarb and Idnani, "A numerically stable dual method for solving strictly convex quadratic programs" (1983), for
// the volume's nearest point to the origin. Its multipliers are the weights.

typedef struct plane_search {
    const dplane* planes;
    double* weights;
    /// The nearest point to the origin that lies on the active planes.
    dvec3 point;
    uint32_t active[3], active_count;
} plane_search;

/// The plane that the point is farthest outside, or `count` if there is none.
static uint32_t plane_search_find_violated(const plane_search* search, uint32_t count) {
    uint32_t violated = count;
    double max_distance = SEARCH_EPSILON * dvec3_size(search->point);
    for (uint32_t i = 0; i < count; i++) {
        double distance = dplane_distance(search->planes[i], search->point);
        if (distance > max_distance) {
            violated = i;
            max_distance = distance;
        }
    }
    return violated;
}

/// Splits `normal` into a combination of the active planes' normals, and returns the residual, which is perpendicular
/// to them.
static dvec3 plane_search_decompose_normal(const plane_search* search, dvec3 normal, double coefficients[3]) {
    if (search->active_count == 0) {
        return normal;
    }
    dvec3 a = search->planes[search->active[0]].normal;
    if (search->active_count == 1) {
        coefficients[0] = dvec3_dot(normal, a) / dvec3_dot(a, a);
        return dvec3_add_scaled(normal, a, -coefficients[0]);
    }
    dvec3 b = search->planes[search->active[1]].normal, edge = dvec3_cross(a, b);
    dvec3 c = search->active_count == 3 ? search->planes[search->active[2]].normal : edge;
    double factor = 1 / dvec3_dot(edge, c);
    coefficients[0] = dvec3_dot(normal, dvec3_cross(b, c)) * factor;
    coefficients[1] = dvec3_dot(normal, dvec3_cross(c, a)) * factor;
    coefficients[2] = dvec3_dot(normal, edge) * factor;
    return dvec3_scale(edge, search->active_count == 3 ? 0 : coefficients[2]);
}

typedef enum search_outcome {
    PLANE_ENTERED,
    PLANE_LEFT,
    VOLUME_IS_EMPTY,
} search_outcome;

/// Slides the point along the active planes, until it meets plane `entering` or an active plane's weight reaches 0.
static search_outcome plane_search_step(plane_search* search, uint32_t entering) {
    dplane plane = search->planes[entering];
    double* weights = search->weights;
    double coefficients[3] = {0};
    dvec3 residual = plane_search_decompose_normal(search, plane.normal, coefficients);
    double square = dvec3_dot(residual, residual);
    bool can_slide = square > SEARCH_EPSILON * SEARCH_EPSILON;
    double step = can_slide ? dplane_distance(plane, search->point) / square : INFINITY;
    uint32_t leaving = search->active_count;
    for (uint32_t i = 0; i < search->active_count; i++) {
        if (coefficients[i] > SEARCH_EPSILON && weights[search->active[i]] < step * coefficients[i]) {
            step = weights[search->active[i]] / coefficients[i];
            leaving = i;
        }
    }
    if (!can_slide && leaving == search->active_count) {
        // With these weights, the normals cancel.
        for (uint32_t i = 0; i < search->active_count; i++) {
            weights[search->active[i]] = -coefficients[i];
        }
        weights[entering] = 1;
        return VOLUME_IS_EMPTY;
    }
    search->point = dvec3_add_scaled(search->point, residual, can_slide ? -step : 0);
    for (uint32_t i = 0; i < search->active_count; i++) {
        weights[search->active[i]] -= step * coefficients[i];
    }
    weights[entering] += step;
    if (leaving < search->active_count) {
        weights[search->active[leaving]] = 0;
        search->active[leaving] = search->active[--search->active_count];
        return PLANE_LEFT;
    }
    HEED_ASSERT(search->active_count < 3);
    search->active[search->active_count++] = entering;
    return PLANE_ENTERED;
}

/// Searches among `count` planes, and returns a weighted mean of the first `summed_count`. The others describe the
/// shape. Whatever the search does, every point that is inside those planes is inside the result.
static dplane find_separator(const dplane* planes, uint32_t count, uint32_t summed_count) {
    HEED_ASSERT(count <= MAX_SEARCH_PLANES);
    double weights[MAX_SEARCH_PLANES] = {0};
    plane_search search = {.planes = planes, .weights = weights};
    search_outcome outcome = PLANE_ENTERED;
    for (uint32_t step = 0, entering = 0; step < MAX_SEARCH_STEPS && outcome != VOLUME_IS_EMPTY; step++) {
        entering = outcome == PLANE_ENTERED ? plane_search_find_violated(&search, count) : entering;
        if (entering == count) {
            break;
        }
        outcome = plane_search_step(&search, entering);
    }
    dplane sum = {{0, 0, 0}, 0};
    double total = 0;
    for (uint32_t i = 0; i < summed_count; i++) {
        if (weights[i] > 0) {
            sum = dplane_add_scaled(sum, planes[i], weights[i]);
            total += weights[i];
        }
    }
    return total > 0 ? dplane_scale(sum, 1 / total) : DPLANE_OPEN;
}

// ---- The proofs ----

bool heed_is_sphere_separated(const dplane* planes, uint32_t count, double radius) {
    dplane separator = find_separator(planes, count, count);
    return separator.offset > radius * dvec3_length(separator.normal);
}

bool heed_is_obb_separated(const dplane* planes, uint32_t count, const heed_half_axes* axes) {
    static const dplane cube[6] = {{{1, 0, 0}, -1},  {{-1, 0, 0}, -1}, {{0, 1, 0}, -1},
                                   {{0, -1, 0}, -1}, {{0, 0, 1}, -1},  {{0, 0, -1}, -1}};
    // Along its own axes, the box is a cube.
    dplane local[MAX_SEARCH_PLANES];
    for (uint32_t i = 0; i < count; i++) {
        dvec3 normal = heed_half_axes_project(planes[i].normal, axes);
        if (planes[i].offset > dvec3_size(normal)) {
            return true;
        }
        local[i] = dplane_normalize((dplane){normal, planes[i].offset});
    }
    for (uint32_t i = 0; i < 6; i++) {
        local[count + i] = cube[i];
    }
    dplane separator = find_separator(local, count + 6, count);
    return separator.offset > dvec3_size(separator.normal);
}

/// A point's slack grows with the magnitudes of its coordinates. Within one octant that is linear, so it tilts the
/// planes, and needs no bound on how far off the point may be. The octant is mirrored to be the positive one.
static bool is_octant_empty(const dplane* planes, uint32_t count, dvec3 signs) {
    dplane tilted[MAX_SEARCH_PLANES];
    for (uint32_t i = 0; i < count; i++) {
        dvec3 n = planes[i].normal;
        tilted[i] = (dplane){{n.x * signs.x - HEED_SLACK, n.y * signs.y - HEED_SLACK, n.z * signs.z - HEED_SLACK},
                             planes[i].offset - HEED_SLACK * fabs(planes[i].offset)};
    }
    tilted[count] = (dplane){{-1, 0, 0}, 0};
    tilted[count + 1] = (dplane){{0, -1, 0}, 0};
    tilted[count + 2] = (dplane){{0, 0, -1}, 0};
    dplane separator = find_separator(tilted, count + 3, count);
    // Part of the tilt covers the values that the search treated as zero.
    double min_component = -HEED_SLACK / 16;
    dvec3 n = separator.normal;
    return separator.offset > 0 && n.x >= min_component && n.y >= min_component && n.z >= min_component;
}

bool heed_is_volume_empty(const dplane* planes, uint32_t count) {
    for (uint32_t octant = 0; octant < 8; octant++) {
        if (!is_octant_empty(planes, count, (dvec3){octant & 1 ? -1 : 1, octant & 2 ? -1 : 1, octant & 4 ? -1 : 1})) {
            return false;
        }
    }
    return true;
}
