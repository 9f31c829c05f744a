// Views and projections, as matrices or as a lens. Each is worked out in double precision and rounded once.
#include "base/try.h"
#include "geometry/dvec3.h"

#define HEED_PI 3.14159265358979323846

/// Rounding two parallel vectors to floats can leave a sine this large between them.
#define PARALLEL_SINE FLT_EPSILON

heed_mat4 heed_mat4_multiply(const heed_mat4* first, const heed_mat4* second) {
    heed_mat4 product;
    if (first == NULL || second == NULL) {
        for (int i = 0; i < 16; i++) {
            product.m[i] = NAN;
        }
        return product;
    }
    for (int row = 0; row < 4; row++) {
        for (int column = 0; column < 4; column++) {
            double sum = 0;
            for (int i = 0; i < 4; i++) {
                sum += (double)first->m[4 * row + i] * second->m[4 * i + column];
            }
            product.m[4 * row + column] = (float)sum;
        }
    }
    return product;
}

/// Finite arguments can still make an element that overflows a float.
static heed_result store_if_finite(const heed_mat4* matrix, heed_mat4* destination) {
    for (int i = 0; i < 16; i++) {
        HEED_REQUIRE(isfinite(matrix->m[i]), HEED_ERROR_NOT_FINITE);
    }
    *destination = *matrix;
    return HEED_OK;
}

// ---- Views ----

typedef struct view_axes {
    heed_vec3 right, up, forward;
} view_axes;

static heed_result get_view_axes(heed_vec3 position, heed_vec3 target, heed_vec3 up, view_axes* axes) {
    HEED_REQUIRE(heed_vec3_is_finite(position) && heed_vec3_is_finite(target) && heed_vec3_is_finite(up),
                 HEED_ERROR_NOT_FINITE);
    dvec3 to_target = dvec3_sub(dvec3_from_float(target), dvec3_from_float(position));
    HEED_REQUIRE(dvec3_length(to_target) > 0 && dvec3_length(dvec3_from_float(up)) > 0, HEED_ERROR_ZERO_DIRECTION);
    dvec3 forward = dvec3_normalize(to_target);
    dvec3 sideways = dvec3_cross(forward, dvec3_normalize(dvec3_from_float(up)));
    HEED_REQUIRE(dvec3_length(sideways) > PARALLEL_SINE, HEED_ERROR_PARALLEL_UP);
    dvec3 right = dvec3_normalize(sideways);
    *axes = (view_axes){dvec3_to_float(right), dvec3_to_float(dvec3_cross(right, forward)), dvec3_to_float(forward)};
    return HEED_OK;
}

/// The translation comes from the axis as rounded, so that the eye stays at the origin of a distant view.
static void set_view_axis(heed_mat4* view, int column, heed_vec3 axis, heed_vec3 eye) {
    view->m[column] = axis.x;
    view->m[4 + column] = axis.y;
    view->m[8 + column] = axis.z;
    view->m[12 + column] = (float)-dvec3_dot(dvec3_from_float(axis), dvec3_from_float(eye));
}

heed_result heed_mat4_look_at(heed_vec3 position, heed_vec3 target, heed_vec3 up, heed_mat4* view) {
    HEED_REQUIRE(view != NULL, HEED_ERROR_NULL_POINTER);
    view_axes axes;
    HEED_TRY(get_view_axes(position, target, up, &axes));
    heed_mat4 matrix = {.m[15] = 1};
    set_view_axis(&matrix, 0, axes.right, position);
    set_view_axis(&matrix, 1, axes.up, position);
    set_view_axis(&matrix, 2, (heed_vec3){-axes.forward.x, -axes.forward.y, -axes.forward.z}, position);
    return store_if_finite(&matrix, view);
}

// ---- Projections ----

typedef struct depth_range {
    double at_near, at_far;
} depth_range;

static heed_result get_depth_range(heed_depth depth, depth_range* range) {
    switch (depth) {
    case HEED_DEPTH_ZERO_TO_ONE:
        *range = (depth_range){0, 1};
        return HEED_OK;
    case HEED_DEPTH_MINUS_ONE_TO_ONE:
        *range = (depth_range){-1, 1};
        return HEED_OK;
    case HEED_DEPTH_REVERSED:
        *range = (depth_range){1, 0};
        return HEED_OK;
    default:
        return HEED_ERROR_UNKNOWN_OPTION;
    }
}

static heed_result check_perspective(float fov_y, float aspect, float near_distance, float far_distance) {
    HEED_REQUIRE(isfinite(fov_y) && isfinite(aspect) && isfinite(near_distance) && !isnan(far_distance),
                 HEED_ERROR_NOT_FINITE);
    HEED_REQUIRE(fov_y > 0 && fov_y < HEED_PI && aspect > 0, HEED_ERROR_FIELD_OF_VIEW);
    HEED_REQUIRE(near_distance >= 0 && near_distance < far_distance, HEED_ERROR_CLIP_DISTANCES);
    return HEED_OK;
}

heed_result heed_mat4_perspective(float fov_y, float aspect, float near_distance, float far_distance, heed_depth depth,
                                  heed_mat4* projection) {
    HEED_REQUIRE(projection != NULL, HEED_ERROR_NULL_POINTER);
    HEED_TRY(check_perspective(fov_y, aspect, near_distance, far_distance));
    HEED_REQUIRE(near_distance > 0, HEED_ERROR_CLIP_DISTANCES);
    depth_range range;
    HEED_TRY(get_depth_range(depth, &range));

    // Depth is linear in 1 / distance. Far appears only as a divisor, so an infinite one needs no special case.
    double slope = (range.at_near - range.at_far) / (1.0 / near_distance - 1.0 / far_distance);
    double tan_y = tan(0.5 * fov_y);
    heed_mat4 matrix = {{
        [0] = (float)(1 / (tan_y * aspect)),
        [5] = (float)(1 / tan_y),
        [10] = (float)(slope / far_distance - range.at_far),
        [11] = -1,
        [14] = (float)slope,
    }};
    return store_if_finite(&matrix, projection);
}

heed_result heed_mat4_orthographic(float width, float height, float near_distance, float far_distance, heed_depth depth,
                                   heed_mat4* projection) {
    HEED_REQUIRE(projection != NULL, HEED_ERROR_NULL_POINTER);
    HEED_REQUIRE(isfinite(width) && isfinite(height) && isfinite(near_distance) && isfinite(far_distance),
                 HEED_ERROR_NOT_FINITE);
    HEED_REQUIRE(width > 0 && height > 0, HEED_ERROR_FIELD_OF_VIEW);
    HEED_REQUIRE(near_distance < far_distance, HEED_ERROR_CLIP_DISTANCES);
    depth_range range;
    HEED_TRY(get_depth_range(depth, &range));

    double slope = (range.at_far - range.at_near) / ((double)far_distance - near_distance);
    heed_mat4 matrix = {{
        [0] = 2 / width,
        [5] = 2 / height,
        [10] = (float)-slope,
        [14] = (float)(range.at_near - slope * near_distance),
        [15] = 1,
    }};
    return store_if_finite(&matrix, projection);
}

heed_result heed_lens_look_at(heed_vec3 position, heed_vec3 target, heed_vec3 up, float fov_y, float aspect,
                              float near_distance, float far_distance, heed_lens* lens) {
    HEED_REQUIRE(lens != NULL, HEED_ERROR_NULL_POINTER);
    view_axes axes;
    HEED_TRY(get_view_axes(position, target, up, &axes));
    HEED_TRY(check_perspective(fov_y, aspect, near_distance, far_distance));

    double tan_y = tan(0.5 * fov_y);
    float tan_top = heed_round_up(tan_y);
    float tan_right = heed_round_up(tan_y * aspect);
    HEED_REQUIRE(isfinite(tan_right), HEED_ERROR_NOT_FINITE);
    *lens = (heed_lens){
        .position = position,
        .right = axes.right,
        .up = axes.up,
        .forward = axes.forward,
        .tan_left = -tan_right,
        .tan_right = tan_right,
        .tan_bottom = -tan_top,
        .tan_top = tan_top,
        .near_distance = near_distance,
        .far_distance = far_distance,
    };
    return HEED_OK;
}
