// A point casts a shadow into the frustum if moving it along the light brings it inside every plane. Eliminating the
// length of that move (Fourier-Motzkin) leaves the planes that the light exits by, and one plane for each pair of an
// exit and an entry.
#include "base/try.h"
#include "geometry/camera.h"

/// The plane along the light through the line where `exit` and `entry` meet.
static dplane silhouette_plane(dplane exit, dplane entry, dvec3 light) {
    double exit_weight = -dvec3_dot(entry.normal, light);
    double entry_weight = dvec3_dot(exit.normal, light);
    dplane plane = dplane_add_scaled(dplane_scale(exit, exit_weight), entry, entry_weight);
    // Planes that face each other meet nowhere, and their sum is noise.
    if (dvec3_length(plane.normal) < 1e-3 * (exit_weight + entry_weight)) {
        return DPLANE_OPEN;
    }
    plane.offset -= HEED_SLACK * (exit_weight * fabs(exit.offset) + entry_weight * fabs(entry.offset));
    return dplane_normalize(plane);
}

heed_result heed_shadow_caster_planes(const heed_camera* camera, heed_vec3 light_direction,
                                      heed_plane planes[HEED_MAX_PLANES], uint32_t* plane_count) {
    HEED_REQUIRE(camera != NULL && planes != NULL && plane_count != NULL, HEED_ERROR_NULL_POINTER);
    HEED_REQUIRE(heed_vec3_is_finite(light_direction), HEED_ERROR_NOT_FINITE);
    dvec3 light = dvec3_from_float(light_direction);
    HEED_REQUIRE(dvec3_dot(light, light) > 0, HEED_ERROR_ZERO_DIRECTION);
    dplane sides[6];
    HEED_TRY(heed_get_camera_planes(camera, sides));

    // With k exits there are at most k + k (6 - k) <= 12 planes.
    uint32_t count = 0;
    for (int exit = 0; exit < 6; exit++) {
        double facing = dvec3_dot(sides[exit].normal, light);
        if (dplane_is_open(sides[exit]) || facing < 0) {
            continue;
        }
        planes[count++] = dplane_to_float(sides[exit]);
        for (int entry = 0; entry < 6 && facing > 0; entry++) {
            if (!dplane_is_open(sides[entry]) && dvec3_dot(sides[entry].normal, light) < 0) {
                dplane plane = silhouette_plane(sides[exit], sides[entry], light);
                if (!dplane_is_open(plane)) {
                    planes[count++] = dplane_to_float(plane);
                }
            }
        }
    }
    // A light that shines straight into an unbounded frustum reaches it from anywhere. An open plane says so, where
    // no planes at all would make a view that never counts towards visibility.
    if (count == 0) {
        planes[count++] = dplane_to_float(DPLANE_OPEN);
    }
    *plane_count = count;
    return HEED_OK;
}
