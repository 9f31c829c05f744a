// Random changes to the model's views, bands and origin.
#include "world/model.h"

static void translate(heed_vec3* position, point step) {
    *position = point_to_float(add_scaled(to_point(*position), step, 1));
}

static void translate_view(heed_view* view, point step) {
    translate(&view->reference, step);
    translate(&view->camera.lens.position, step);
    for (float* m = view->camera.view_projection.m; m < view->camera.view_projection.m + 4; m++) {
        m[12] -= (float)dot((point){m[0], m[4], m[8]}, step);
    }
    for (uint32_t i = 0; i < view->plane_count; i++) {
        view->planes[i].offset -= (float)dot(to_point(view->planes[i].normal), step);
    }
}

static void turn_lens(heed_lens* lens, double tangent) {
    point right = to_point(lens->right);
    translate(&lens->right, add_scaled((point){0}, to_point(lens->forward), -tangent));
    translate(&lens->forward, add_scaled((point){0}, right, tangent));
}

heed_view random_view(model* m) {
    rng* r = &m->r;
    camera_style style = random_one_in(r, 4) ? STYLE_LENS : random_below(r, STYLE_COUNT);
    heed_view view = random_camera(r, style, 5, random_double(r, 100, 500)).view;
    if (random_one_in(r, 6)) {
        view = heed_default_view();
    } else if (view.camera.kind != HEED_CAMERA_NONE && random_one_in(r, 6)) {
        heed_vec3 light = point_to_float(random_direction(r));
        CHECK_OK(heed_shadow_caster_planes(&view.camera, light, view.planes, &view.plane_count));
        view.camera = (heed_camera){0};
    } else if (view.plane_count > 0) {
        view.plane_count = 1 + random_below(r, view.plane_count);
    }
    translate_view(&view, to_point(random_position(m)));

    static const uint32_t odd_layers[] = {0, 1, 2, 5, ~1u};
    static const float odd_scales[] = {0, 0.5f, 2.5f};
    view.reference = random_one_in(r, 4) ? random_position(m) : view.reference;
    view.layers = random_one_in(r, 3) ? odd_layers[random_below(r, COUNT_OF(odd_layers))] : view.layers;
    view.distance_scale = random_one_in(r, 3) ? odd_scales[random_below(r, COUNT_OF(odd_scales))] : 1;
    view.margin = random_one_in(r, 3) ? random_float(r, 0, 20) : 0;
    view.counts = random_one_in(r, 2) ? random_below(r, 4) : view.counts;
    view.exact = random_one_in(r, 3);
    view.ignore_axis = random_one_in(r, 3) ? HEED_AXIS_X + random_below(r, 3) : HEED_AXIS_NONE;
    return view;
}

static void add_view(model* m, model_view* added) {
    added->view = random_view(m);
    added->has_events = !random_one_in(&m->r, 3);
    added->events = (heed_world_events){0};
    memset(added->states, HEED_STATE_NEW, sizeof added->states);
    uint32_t flags = added->has_events ? HEED_VIEW_EVENTS : 0;
    added->is_present = TRY_BOTH(m, heed_world_add_view, &added->view, flags, &added->id);
}

static void set_view(model* m, const model_view* view) {
    CHECK(TRY_BOTH(m, heed_world_set_view, view->id, &view->view));
}

void change_random_view(model* m) {
    model_view* view = &m->views[1 + random_below(&m->r, MAX_MODEL_VIEWS)];
    uint32_t choice = random_below(&m->r, 6);
    if (!view->is_present) {
        add_view(m, view);
    } else if (choice < 2) {
        CHECK(TRY_BOTH(m, heed_world_remove_view, view->id));
        view->is_present = false;
    } else {
        // A cut, or a change to nothing but what the view counts for, the layers that it sees or how it measures.
        heed_view other = random_view(m);
        view->view = choice == 2 ? other : view->view;
        view->view.counts = choice == 3 ? random_below(&m->r, 4) : view->view.counts;
        view->view.layers = choice == 4 ? other.layers : view->view.layers;
        view->view.exact = choice == 5 ? other.exact : view->view.exact;
        view->view.ignore_axis = choice == 5 ? other.ignore_axis : view->view.ignore_axis;
        set_view(m, view);
    }
}

void drift_views(model* m) {
    FOR_EACH_VIEW(m, view, 1) {
        if (!random_one_in(&m->r, 4)) {
            translate_view(&view->view, to_point(random_point(&m->r, 1.5)));
            turn_lens(&view->view.camera.lens, 0.01);
            set_view(m, view);
        } else if ((view - m->views) % 2 == 0) {
            view->view.distance_scale *= random_float(&m->r, 0.99, 1.01);
            set_view(m, view);
        }
    }
}

void change_bands(model* m) {
    rng* r = &m->r;
    m->bands = (heed_bands){m->distances, m->hysteresis, random_below(r, MAX_MODEL_THRESHOLDS + 1), false};
    m->bands.hide_beyond_last_band = random_one_in(r, 3);
    bool has_hysteresis = random_one_in(r, 2);
    for (uint32_t i = 0; i < m->bands.count; i++) {
        m->distances[i] = (i > 0 ? m->distances[i - 1] : 0) + random_float(r, 1, 120);
        m->hysteresis[i] = has_hysteresis && !random_one_in(r, 4) ? random_float(r, 0, 60) : 0;
    }
    m->distances[0] = random_one_in(r, 4) ? 0 : m->distances[0];
    if (m->bands.count > 0 && random_one_in(r, 4)) {
        m->distances[m->bands.count - 1] = INFINITY;
    }
    CHECK(TRY_BOTH(m, heed_world_set_bands, &m->bands));
}

void shift_origin(model* m) {
    heed_vec3 offset = random_point(&m->r, 300);
    point step = to_point(offset);
    CHECK(TRY_BOTH(m, heed_world_shift, offset));
    m->origin = add_scaled(m->origin, step, 1);
    FOR_EACH_OBJECT(m, object) {
        if (object->value.is_box) {
            translate(&object->value.box.min, step);
            translate(&object->value.box.max, step);
        } else {
            translate(&object->value.sphere.center, step);
        }
    }
    // How a view rounds is the world's choice. The tests of shifting show that it has the right position.
    FOR_EACH_VIEW(m, view, 1) {
        CHECK_OK(heed_world_get_view(m->world, view->id, &view->view));
    }
}
