#include "shadow/reference.h"

heed_view make_sun_view(heed_vec3 direction, float range) {
    heed_view view = heed_default_view();
    view.plane_count = 1;
    view.counts = HEED_COUNTS_VISIBILITY;
    view.light = (heed_light){.range = range, .direction = direction};
    return view;
}

static const heed_vec3 face_directions[FACE_COUNT] = {{1, 0, 0},  {0, 1, 0},  {0, 0, 1},
                                                      {-1, 0, 0}, {0, -1, 0}, {0, 0, -1}};

heed_view make_face_view(heed_vec3 position, float range, uint32_t face) {
    heed_lens lens = {position,
                      face_directions[(face + 1) % 3],
                      face_directions[(face + 2) % 3],
                      face_directions[face],
                      -1,
                      1,
                      -1,
                      1,
                      0,
                      range};
    heed_view view = heed_lens_view(&lens);
    view.counts = HEED_COUNTS_VISIBILITY;
    view.light.range = range;
    return view;
}

uint32_t find_face(heed_vec3 position, point target) {
    point offset = add_scaled(target, to_point(position), -1);
    uint32_t best = 0;
    for (uint32_t face = 1; face < FACE_COUNT; face++) {
        best =
            dot(offset, to_point(face_directions[face])) > dot(offset, to_point(face_directions[best])) ? face : best;
    }
    return best;
}

void read_drawn_slots(const heed_draw_list* list, uint32_t view_index, bool* is_drawn, uint32_t count) {
    heed_draws draws = heed_draw_list_get_view(list, view_index);
    memset(is_drawn, 0, count * sizeof *is_drawn);
    for (uint32_t i = 0; i < draws.count; i++) {
        CHECK(draws.indices[i] < count);
        is_drawn[draws.indices[i]] = true;
    }
}

static point pick_outline_point(rng* r, const heed_object* object) {
    point direction = random_direction(r);
    if (!object->is_box) {
        return add_scaled(to_point(object->sphere.center), direction, object->sphere.radius);
    }
    heed_box box = object->box;
    return (point){direction.x < 0 ? box.min.x : box.max.x, direction.y < 0 ? box.min.y : box.max.y,
                   direction.z < 0 ? box.min.z : box.max.z};
}

/// Returns false if the point is one that the view does not light.
static bool pick_shadowed_point(rng* r, const heed_view* view, const heed_object* object, point* shadowed) {
    const heed_light* light = &view->light;
    const heed_lens* lens = &view->camera.lens;
    bool is_sun = view->camera.kind == HEED_CAMERA_NONE;
    point start = pick_outline_point(r, object);
    point ray = is_sun ? scale_point(to_point(light->direction), 1 / norm(to_point(light->direction)))
                       : add_scaled(start, to_point(lens->position), -1);
    ray = add_scaled(ray, random_direction(r), is_sun ? light->softness / hypot(1, light->softness) : light->softness);
    double fraction = random_double(r, 0, 1);
    *shadowed = add_scaled(start, ray, fraction * fraction * light->range / norm(ray));
    bool is_lit =
        is_sun || (get_distance(*shadowed, to_point(lens->position)) < light->range &&
                   dot(to_point(face_directions[find_face(lens->position, start)]), to_point(lens->forward)) > 0);
    return is_lit && (norm(to_point(light->up)) == 0 || dot(to_point(light->up), *shadowed) >= light->min_height);
}

bool reaches_shadow(const caster* reference, rng* r, const heed_view* view, const heed_object* object,
                    uint32_t point_count, uint64_t* cast_count) {
    for (uint32_t i = 0; i < point_count; i++) {
        point shadowed;
        if (pick_shadowed_point(r, view, object, &shadowed) &&
            caster_reaches_object(reference, r, &(heed_object){.sphere = {point_to_float(shadowed), 0}}, 1,
                                  cast_count)) {
            return true;
        }
    }
    return false;
}
