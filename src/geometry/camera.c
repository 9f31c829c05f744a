#include "geometry/camera.h"

#include "base/try.h"

/// The largest cosine between two axes of a lens.
#define LENS_SKEW_LIMIT 1e-3

/// The relative error of an element of a float matrix that is the product of a view and a projection.
#define MATRIX_ERROR 0x1p-22

heed_camera heed_matrix_camera(const heed_mat4* view_projection, heed_depth depth) {
    heed_camera camera = {.kind = HEED_CAMERA_MATRIX, .depth = depth};
    if (view_projection != NULL) {
        camera.view_projection = *view_projection;
    }
    return camera;
}

heed_camera heed_lens_camera(const heed_lens* lens) {
    heed_camera camera = {.kind = HEED_CAMERA_LENS};
    if (lens != NULL) {
        camera.lens = *lens;
    }
    return camera;
}

dvec3 heed_intersect_planes(dplane a, dplane b, dplane c) {
    dvec3 bc = dvec3_cross(b.normal, c.normal);
    dvec3 sum = dvec3_scale(bc, a.offset);
    sum = dvec3_add_scaled(sum, dvec3_cross(c.normal, a.normal), b.offset);
    sum = dvec3_add_scaled(sum, dvec3_cross(a.normal, b.normal), c.offset);
    return dvec3_scale(sum, -1 / dvec3_dot(a.normal, bc));
}

heed_result heed_planes_to_double(const heed_plane* planes, uint32_t count, dplane* converted) {
    for (uint32_t i = 0; i < count; i++) {
        HEED_REQUIRE(heed_vec3_is_finite(planes[i].normal) && planes[i].offset < INFINITY, HEED_ERROR_NOT_FINITE);
        converted[i] = dplane_normalize((dplane){dvec3_from_float(planes[i].normal), planes[i].offset});
    }
    return HEED_OK;
}

// ---- From a lens ----

static heed_result check_lens(const heed_lens* lens) {
    HEED_REQUIRE(heed_vec3_is_finite(lens->position) && heed_vec3_is_finite(lens->right) &&
                     heed_vec3_is_finite(lens->up) && heed_vec3_is_finite(lens->forward),
                 HEED_ERROR_NOT_FINITE);
    HEED_REQUIRE(isfinite(lens->tan_left) && isfinite(lens->tan_right) && isfinite(lens->tan_bottom) &&
                     isfinite(lens->tan_top) && isfinite(lens->near_distance) && !isnan(lens->far_distance),
                 HEED_ERROR_NOT_FINITE);
    HEED_REQUIRE(lens->tan_left < lens->tan_right && lens->tan_bottom < lens->tan_top, HEED_ERROR_FIELD_OF_VIEW);
    HEED_REQUIRE(lens->near_distance >= 0 && lens->near_distance < lens->far_distance, HEED_ERROR_CLIP_DISTANCES);
    return HEED_OK;
}

/// The side through `eye` that is rotated from `forward` towards `outward` by the angle whose tangent is given.
static dplane make_lens_side_plane(dvec3 eye, dvec3 forward, dvec3 outward, double tangent) {
    dvec3 normal = dvec3_normalize(dvec3_add_scaled(outward, forward, -tangent));
    return (dplane){normal, -dvec3_dot(normal, eye)};
}

static heed_result get_lens_planes(const heed_lens* lens, const double overscan[2], dplane planes[6]) {
    HEED_TRY(check_lens(lens));
    dvec3 eye = dvec3_from_float(lens->position);
    dvec3 right = dvec3_normalize(dvec3_from_float(lens->right));
    dvec3 up = dvec3_normalize(dvec3_from_float(lens->up));
    dvec3 forward = dvec3_normalize(dvec3_from_float(lens->forward));
    HEED_REQUIRE(!isnan(right.x + up.x + forward.x), HEED_ERROR_ZERO_DIRECTION);
    HEED_REQUIRE(fabs(dvec3_dot(right, up)) <= LENS_SKEW_LIMIT && fabs(dvec3_dot(up, forward)) <= LENS_SKEW_LIMIT &&
                     fabs(dvec3_dot(forward, right)) <= LENS_SKEW_LIMIT,
                 HEED_ERROR_LENS_AXES);

    double eye_depth = dvec3_dot(forward, eye);
    planes[HEED_SIDE_NEAR] = (dplane){dvec3_scale(forward, -1), eye_depth + lens->near_distance};
    planes[HEED_SIDE_FAR] = (dplane){forward, -eye_depth - lens->far_distance};
    double across = overscan[0] * ((double)lens->tan_right - lens->tan_left);
    double upward = overscan[1] * ((double)lens->tan_top - lens->tan_bottom);
    planes[HEED_SIDE_LEFT] = make_lens_side_plane(eye, forward, dvec3_scale(right, -1), across - lens->tan_left);
    planes[HEED_SIDE_RIGHT] = make_lens_side_plane(eye, forward, right, across + lens->tan_right);
    planes[HEED_SIDE_TOP] = make_lens_side_plane(eye, forward, up, upward + lens->tan_top);
    planes[HEED_SIDE_BOTTOM] = make_lens_side_plane(eye, forward, dvec3_scale(up, -1), upward - lens->tan_bottom);
    return HEED_OK;
}

// ---- From a matrix ----
// Each plane is a sum or a difference of two clip coordinates, each held as the dplane that evaluates it.

typedef struct clip_space {
    dplane x, y, z, w;
} clip_space;

/// The maximum distance of a visible point from the eye, per unit of its w.
static double compute_max_distance_per_w(const clip_space* clip) {
    double max_distance = 0;
    for (int corner = 0; corner < 4; corner++) {
        dvec3 edge = heed_intersect_planes((dplane){clip->x.normal, corner & 1 ? 1 : -1},
                                           (dplane){clip->y.normal, corner & 2 ? 1 : -1}, (dplane){clip->w.normal, -1});
        max_distance = fmax(max_distance, dvec3_length(edge));
    }
    return max_distance;
}

/// In a perspective far plane, z and w nearly cancel, so what is left is partly rounding error. This tilts the plane
/// outward by as much as `error` in its normal could move it anywhere in view. If only rounding error is left, the
/// plane becomes open.
static dplane tilt_plane_by_error(const clip_space* clip, dplane plane, double error) {
    dvec3 eye = heed_intersect_planes(clip->x, clip->y, clip->w);
    dvec3 axis = dvec3_normalize(clip->w.normal);
    dvec3 tilt = dvec3_add_scaled(plane.normal, axis, -dvec3_dot(plane.normal, axis));
    plane.offset -= 2 * error * dvec3_length(eye);
    if (dvec3_length(tilt) <= error) {
        // Squaring the plane with the view axis keeps a centred frustum symmetric, which is faster to test.
        plane = (dplane){dvec3_sub(plane.normal, tilt), plane.offset + dvec3_dot(tilt, eye)};
        error += dvec3_length(tilt);
    }
    double w_weight = error * compute_max_distance_per_w(clip);
    bool exceeds_error = dvec3_length(plane.normal) > 2 * w_weight * dvec3_length(clip->w.normal);
    return exceeds_error && isfinite(plane.offset) ? dplane_add_scaled(plane, clip->w, -w_weight) : DPLANE_OPEN;
}

/// The plane whose outside is sign * coordinate > limit * w.
static dplane make_clip_plane(const clip_space* clip, dplane coordinate, double sign, double limit) {
    dplane plane = dplane_add_scaled(dplane_scale(coordinate, sign), clip->w, -limit);
    plane.offset -= MATRIX_ERROR * (fabs(coordinate.offset) + limit * fabs(clip->w.offset));
    double magnitude = dvec3_length(coordinate.normal) + limit * dvec3_length(clip->w.normal);
    if (2 * dvec3_length(plane.normal) < magnitude) {
        plane = tilt_plane_by_error(clip, plane, MATRIX_ERROR * magnitude);
    }
    return dplane_normalize(plane);
}

static heed_result get_matrix_planes(const heed_mat4* matrix, uint32_t depth, const double overscan[2],
                                     dplane planes[6]) {
    HEED_REQUIRE(depth >= HEED_DEPTH_ZERO_TO_ONE && depth <= HEED_DEPTH_REVERSED, HEED_ERROR_UNKNOWN_OPTION);
    for (int i = 0; i < 16; i++) {
        HEED_REQUIRE(isfinite(matrix->m[i]), HEED_ERROR_NOT_FINITE);
    }
    clip_space clip = {heed_clip_coordinate(matrix, 0), heed_clip_coordinate(matrix, 1),
                       heed_clip_coordinate(matrix, 2), heed_clip_coordinate(matrix, 3)};
    dplane low_z = make_clip_plane(&clip, clip.z, -1, depth == HEED_DEPTH_MINUS_ONE_TO_ONE ? 1 : 0);
    dplane high_z = make_clip_plane(&clip, clip.z, 1, 1);
    planes[HEED_SIDE_NEAR] = depth == HEED_DEPTH_REVERSED ? high_z : low_z;
    planes[HEED_SIDE_FAR] = depth == HEED_DEPTH_REVERSED ? low_z : high_z;
    planes[HEED_SIDE_LEFT] = make_clip_plane(&clip, clip.x, -1, 1 + 2 * overscan[0]);
    planes[HEED_SIDE_RIGHT] = make_clip_plane(&clip, clip.x, 1, 1 + 2 * overscan[0]);
    planes[HEED_SIDE_TOP] = make_clip_plane(&clip, clip.y, 1, 1 + 2 * overscan[1]);
    planes[HEED_SIDE_BOTTOM] = make_clip_plane(&clip, clip.y, -1, 1 + 2 * overscan[1]);
    for (int i = 0; i < 6; i++) {
        if (!dplane_is_open(planes[i])) {
            return HEED_OK;
        }
    }
    return HEED_ERROR_EMPTY_MATRIX;
}

heed_result heed_get_widened_camera_planes(const heed_camera* camera, const double overscan[2], dplane planes[6]) {
    switch (camera->kind) {
    case HEED_CAMERA_NONE:
        return HEED_ERROR_NO_CAMERA;
    case HEED_CAMERA_MATRIX:
        return get_matrix_planes(&camera->view_projection, camera->depth, overscan, planes);
    case HEED_CAMERA_LENS:
        return get_lens_planes(&camera->lens, overscan, planes);
    default:
        return HEED_ERROR_UNKNOWN_OPTION;
    }
}

heed_result heed_get_camera_planes(const heed_camera* camera, dplane planes[6]) {
    return heed_get_widened_camera_planes(camera, (const double[]){0, 0}, planes);
}

heed_vec3 heed_get_camera_position(const heed_camera* camera) {
    if (camera->kind == HEED_CAMERA_LENS) {
        return camera->lens.position;
    }
    const heed_mat4* matrix = &camera->view_projection;
    dplane w = heed_clip_coordinate(matrix, 3);
    dplane depth_plane = w;
    if (dvec3_size(w.normal) == 0) {
        double near_z = camera->depth == HEED_DEPTH_MINUS_ONE_TO_ONE ? -1 : 0;
        if (camera->depth == HEED_DEPTH_REVERSED) {
            near_z = 1;
        }
        depth_plane = dplane_add_scaled(heed_clip_coordinate(matrix, 2), w, -near_z);
    }
    return dvec3_to_float(
        heed_intersect_planes(heed_clip_coordinate(matrix, 0), heed_clip_coordinate(matrix, 1), depth_plane));
}
