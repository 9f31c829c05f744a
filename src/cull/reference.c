#include "cull/reference.h"

#include "geometry/camera.h"

static float resolve_coordinate(float coordinate) {
    return coordinate == HEED_UNSET_COORDINATE ? 0 : coordinate;
}

bool heed_view_resolve_reference(const heed_view* view, heed_vec3* reference) {
    bool is_explicit = heed_view_has_explicit_reference(view);
    heed_vec3 stored = view->reference;
    *reference = (heed_vec3){resolve_coordinate(stored.x), resolve_coordinate(stored.y), resolve_coordinate(stored.z)};
    if (is_explicit) {
        return true;
    }
    if (view->camera.kind == HEED_CAMERA_NONE) {
        return view->plane_count == 0;
    }
    heed_vec3 position = heed_get_camera_position(&view->camera);
    if (!heed_vec3_is_finite(position)) {
        return false;
    }
    *reference = position;
    return true;
}
