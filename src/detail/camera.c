#include "detail/camera.h"

#include "base/try.h"
#include "cull/reference.h"
#include "geometry/camera.h"

#include <string.h>

/// Sets the camera's eye and projection kind, and returns its factor.
static double detail_camera_set_projection(heed_detail_camera* camera, const heed_camera* source) {
    if (source->kind == HEED_CAMERA_LENS) {
        camera->eye = source->lens.position;
        return 2 / ((double)source->lens.tan_top - source->lens.tan_bottom);
    }
    dplane y = heed_clip_coordinate(&source->view_projection, 1), w = heed_clip_coordinate(&source->view_projection, 3);
    double depth_scale = dvec3_length(w.normal);
    camera->is_orthographic = depth_scale == 0;
    if (camera->is_orthographic) {
        return dvec3_length(y.normal) / fabs(w.offset);
    }
    camera->eye = heed_get_camera_position(source);
    // An off-centre projection adds some of w to y, which moves the image and does not scale it.
    return dvec3_length(dvec3_cross(y.normal, w.normal)) / (depth_scale * depth_scale);
}

heed_result heed_make_detail_camera(const heed_view* view, heed_detail_camera* camera) {
    HEED_REQUIRE(view->camera.kind != HEED_CAMERA_NONE, HEED_ERROR_NO_CAMERA);
    HEED_REQUIRE(isfinite(view->detail_bias) && view->detail_bias > 0, HEED_ERROR_DETAIL_BIAS);
    HEED_REQUIRE(heed_vec3_is_finite(view->reference), HEED_ERROR_NOT_FINITE);
    HEED_REQUIRE(view->ignore_axis <= HEED_AXIS_Z, HEED_ERROR_UNKNOWN_OPTION);
    *camera = (heed_detail_camera){.ignored_axis = view->ignore_axis};
    heed_view_resolve_reference(view, &camera->reference);
    // The slack outweighs all rounding, so a size that is on a threshold counts as the finer level.
    double factor = detail_camera_set_projection(camera, &view->camera) * view->detail_bias * (1.0 + HEED_SLACK);
    // A matrix that has no eye or no height gives everything an infinite size.
    if (!heed_vec3_is_finite(camera->eye) || !(factor > 0)) {
        factor = INFINITY;
        camera->is_orthographic = true;
    }
    camera->factor = heed_round_up(factor);
    if (camera->is_orthographic) {
        camera->eye = camera->reference;
    }
    camera->is_reference_at_eye = camera->ignored_axis == HEED_AXIS_NONE && camera->eye.x == camera->reference.x &&
                                  camera->eye.y == camera->reference.y && camera->eye.z == camera->reference.z;
    return HEED_OK;
}

heed_sphere heed_compute_detail_sphere(heed_shape shape, const void* bounds, const void* transform) {
    heed_mat4 matrix;
    memcpy(&matrix, transform, sizeof matrix);
    const float* m = matrix.m;
    dvec3 x = {m[0], m[1], m[2]}, y = {m[4], m[5], m[6]}, z = {m[8], m[9], m[10]};
    double xx = dvec3_dot(x, x), yy = dvec3_dot(y, y), zz = dvec3_dot(z, z);
    double xy = fabs(dvec3_dot(x, y)), yz = fabs(dvec3_dot(y, z)), zx = fabs(dvec3_dot(z, x));
    // Both radii are exact unless the transform shears, and then they are a little too large.
    dvec3 local_center;
    double radius;
    if (shape == HEED_SHAPE_SPHERE) {
        heed_sphere sphere;
        memcpy(&sphere, bounds, sizeof sphere);
        local_center = dvec3_from_float(sphere.center);
        radius = fabsf(sphere.radius) * sqrt(fmax(fmax(xx + xy + zx, yy + xy + yz), zz + yz + zx));
    } else {
        heed_box box;
        memcpy(&box, bounds, sizeof box);
        dvec3 h = dvec3_scale(dvec3_sub(dvec3_from_float(box.max), dvec3_from_float(box.min)), 0.5);
        local_center = dvec3_add(dvec3_from_float(box.min), h);
        double cross_terms = 2 * (h.x * h.y * xy + h.y * h.z * yz + h.z * h.x * zx);
        bool is_ordered = h.x >= 0 && h.y >= 0 && h.z >= 0;
        radius = is_ordered ? sqrt(h.x * h.x * xx + h.y * h.y * yy + h.z * h.z * zz + cross_terms) : NAN;
    }
    dvec3 center = dvec3_add_scaled((dvec3){m[12], m[13], m[14]}, x, local_center.x);
    center = dvec3_add_scaled(dvec3_add_scaled(center, y, local_center.y), z, local_center.z);
    return (heed_sphere){dvec3_to_float(center), isnan(xx + yy + zz) ? NAN : (float)radius};
}
