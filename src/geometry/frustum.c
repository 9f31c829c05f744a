#include "base/try.h"
#include "geometry/camera.h"

#include <string.h>

static void round_planes(const dplane planes[6], heed_frustum* frustum) {
    for (int i = 0; i < 6; i++) {
        frustum->planes[i] = dplane_to_float(planes[i]);
    }
}

heed_result heed_frustum_from_camera(const heed_camera* camera, heed_frustum* frustum) {
    HEED_REQUIRE(camera != NULL && frustum != NULL, HEED_ERROR_NULL_POINTER);
    dplane planes[6];
    HEED_TRY(heed_get_camera_planes(camera, planes));
    round_planes(planes, frustum);
    return HEED_OK;
}

heed_result heed_frustum_from_matrix(const heed_mat4* view_projection, heed_depth depth, heed_frustum* frustum) {
    heed_camera camera = heed_matrix_camera(view_projection, depth);
    return heed_frustum_from_camera(view_projection != NULL ? &camera : NULL, frustum);
}

heed_result heed_frustum_from_lens(const heed_lens* lens, heed_frustum* frustum) {
    heed_camera camera = heed_lens_camera(lens);
    return heed_frustum_from_camera(lens != NULL ? &camera : NULL, frustum);
}

heed_result heed_frustum_from_planes(const heed_plane planes[6], heed_frustum* frustum) {
    HEED_REQUIRE(planes != NULL && frustum != NULL, HEED_ERROR_NULL_POINTER);
    dplane converted[6];
    HEED_TRY(heed_planes_to_double(planes, 6, converted));
    round_planes(converted, frustum);
    return HEED_OK;
}

heed_result heed_frustum_from_unity_planes(const heed_plane planes[6], heed_frustum* frustum) {
    static const heed_frustum_side sides[6] = {HEED_SIDE_LEFT, HEED_SIDE_RIGHT, HEED_SIDE_BOTTOM,
                                               HEED_SIDE_TOP,  HEED_SIDE_NEAR,  HEED_SIDE_FAR};
    HEED_REQUIRE(planes != NULL, HEED_ERROR_NULL_POINTER);
    heed_plane outward[6];
    for (int i = 0; i < 6; i++) {
        heed_vec3 normal = planes[i].normal;
        outward[sides[i]] = (heed_plane){{-normal.x, -normal.y, -normal.z}, -planes[i].offset};
    }
    return heed_frustum_from_planes(outward, frustum);
}

/// Where an edge never meets the far plane, their crossing lies behind the eye, well outside the other planes.
static bool is_on_frustum(const dplane planes[6], dvec3 point) {
    for (int i = 0; i < 6; i++) {
        double slack = 16 * HEED_SLACK * (dvec3_length(point) + fabs(planes[i].offset));
        if (dplane_is_open(planes[i]) || dplane_distance(planes[i], point) > slack) {
            return false;
        }
    }
    return heed_vec3_is_finite(dvec3_to_float(point));
}

heed_result heed_frustum_get_corners(const heed_frustum* frustum, heed_vec3 corners[8]) {
    static const heed_frustum_side edges[4][2] = {{HEED_SIDE_TOP, HEED_SIDE_LEFT},
                                                  {HEED_SIDE_TOP, HEED_SIDE_RIGHT},
                                                  {HEED_SIDE_BOTTOM, HEED_SIDE_RIGHT},
                                                  {HEED_SIDE_BOTTOM, HEED_SIDE_LEFT}};
    HEED_REQUIRE(frustum != NULL && corners != NULL, HEED_ERROR_NULL_POINTER);
    dplane planes[6];
    HEED_TRY(heed_planes_to_double(frustum->planes, 6, planes));
    heed_vec3 found[8];
    for (int i = 0; i < 8; i++) {
        dplane cap = planes[i < 4 ? HEED_SIDE_NEAR : HEED_SIDE_FAR];
        dvec3 corner = heed_intersect_planes(cap, planes[edges[i % 4][0]], planes[edges[i % 4][1]]);
        HEED_REQUIRE(is_on_frustum(planes, corner), HEED_ERROR_UNBOUNDED_FRUSTUM);
        found[i] = dvec3_to_float(corner);
    }
    memcpy(corners, found, sizeof found);
    return HEED_OK;
}
