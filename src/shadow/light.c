#include "shadow/light.h"

#include "base/try.h"
#include "geometry/boxes.h"
#include "geometry/camera.h"

/// The least volume of the unit normals of a perspective matrix's x, y and w. They are coplanar in a sun's warped
/// shadow map, whose eye is at infinity.
#define MIN_EYE_DETERMINANT 1e-3

/// How far the directions that a sun's cascades give may differ by rounding, as a sum over the axes. The slack of a
/// shadow volume covers it.
#define SAME_DIRECTION_TOLERANCE (HEED_SLACK / 2)

static heed_result set_light_direction(dvec3 direction, heed_light_source* light) {
    HEED_REQUIRE(dvec3_dot(direction, direction) > 0, HEED_ERROR_LIGHT_DIRECTION);
    light->is_directional = true;
    light->vector = dvec3_to_float(dvec3_normalize(direction));
    return HEED_OK;
}

static heed_result locate_light_from_matrix(const heed_camera* camera, heed_light_source* light) {
    const heed_mat4* matrix = &camera->view_projection;
    dplane w = heed_clip_coordinate(matrix, 3);
    dvec3 axis = dvec3_cross(dvec3_normalize(heed_clip_coordinate(matrix, 0).normal),
                             dvec3_normalize(heed_clip_coordinate(matrix, 1).normal));
    if (dvec3_size(w.normal) == 0) {
        double depth_rate = dvec3_dot(axis, heed_clip_coordinate(matrix, 2).normal);
        return set_light_direction(dvec3_scale(axis, camera->depth == HEED_DEPTH_REVERSED ? -depth_rate : depth_rate),
                                   light);
    }
    light->vector = heed_get_camera_position(camera);
    HEED_REQUIRE(fabs(dvec3_dot(axis, dvec3_normalize(w.normal))) > MIN_EYE_DETERMINANT &&
                     heed_vec3_is_finite(light->vector),
                 HEED_ERROR_LIGHT_DIRECTION);
    return HEED_OK;
}

static heed_result locate_light(const heed_view* view, heed_light_source* light) {
    dvec3 direction = dvec3_from_float(view->light.direction);
    if (dvec3_size(direction) > 0 || view->camera.kind == HEED_CAMERA_NONE) {
        return set_light_direction(direction, light);
    }
    if (view->camera.kind == HEED_CAMERA_MATRIX) {
        return locate_light_from_matrix(&view->camera, light);
    }
    light->vector = view->camera.lens.position;
    return HEED_OK;
}

static heed_axis find_up_axis(heed_vec3 up) {
    if ((up.x != 0) + (up.y != 0) + (up.z != 0) != 1) {
        return HEED_AXIS_NONE;
    }
    return (up.x > 0) * HEED_AXIS_X + (up.y > 0) * HEED_AXIS_Y + (up.z > 0) * HEED_AXIS_Z;
}

heed_result heed_make_light_source(const heed_view* view, heed_light_source* light) {
    const heed_light* source = &view->light;
    HEED_REQUIRE(source->range > 0 && isfinite(source->softness) && source->softness >= 0, HEED_ERROR_LIGHT_RANGE);
    HEED_REQUIRE(heed_vec3_is_finite(source->direction), HEED_ERROR_NOT_FINITE);
    dplane ground;
    heed_plane below = {{-source->up.x, -source->up.y, -source->up.z}, source->min_height};
    HEED_TRY(heed_planes_to_double(&below, 1, &ground));
    ground.offset -= HEED_SLACK / 4 * fabs(ground.offset);
    *light = (heed_light_source){.range = source->range,
                                 .softness = source->softness,
                                 .margin = view->margin,
                                 .ground = dplane_to_float(ground),
                                 .up_axis = find_up_axis(source->up),
                                 .receiver_tags = source->receiver_tags,
                                 .occlusion_limit = view->occlusion_limit};
    return locate_light(view, light);
}

bool heed_light_source_merge(heed_light_source* light, const heed_light_source* other) {
    double difference = dvec3_size(dvec3_sub(dvec3_from_float(light->vector), dvec3_from_float(other->vector)));
    bool is_same = light->is_directional == other->is_directional &&
                   difference <= (light->is_directional ? SAME_DIRECTION_TOLERANCE : 0) &&
                   light->range == other->range && light->softness == other->softness &&
                   heed_same_floats(&light->ground, &other->ground, sizeof light->ground) &&
                   light->receiver_tags == other->receiver_tags && light->occlusion_limit == other->occlusion_limit;
    if (is_same) {
        light->margin = heed_max_float(light->margin, other->margin);
    }
    return is_same;
}
