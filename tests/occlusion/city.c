#include "occlusion/city.h"

enum {
    /// The occluders stand on a square grid, with streets along each multiple of GRID_SPACING.
    GRID_SIZE = 20,
    GRID_SPACING = 10,
    RAYS_PER_SUSPECT = 200,
};

static const heed_box unit_box = {{-0.5f, 0, -0.5f}, {0.5f, 1, 0.5f}};

static point normalize(point p) {
    return add_scaled((point){0, 0, 0}, p, 1 / norm(p));
}

static heed_mat4 make_building_transform(rng* r, uint32_t index) {
    uint32_t column = index % GRID_SIZE, row = index / GRID_SIZE;
    point across = normalize((point){1, 0, random_double(r, -0.5, 0.5)});
    double width = random_double(r, 1, 5), thickness = random_double(r, 0.2, 4);
    heed_mat4 transform = make_translation((float)(GRID_SPACING * (column + 0.5 - GRID_SIZE / 2.0)), 0,
                                           (float)(GRID_SPACING * (row + 0.5 - GRID_SIZE / 2.0)));
    transform.m[0] = (float)(width * across.x);
    transform.m[2] = (float)(width * across.z);
    transform.m[5] = random_float(r, 2, 12);
    transform.m[8] = (float)(-thickness * across.z);
    transform.m[10] = (float)(thickness * across.x);
    return transform;
}

static void add_building(city* c, uint32_t index) {
    heed_mat4 transform = make_building_transform(&c->r, index);
    c->occluders[index] =
        (city_occluder){add_occluder(heed_world_get_scene(c->world), c->mesh, transform), true, transform};
}

static bool is_mover(uint32_t index) {
    return index % 4 == 0;
}

static void add_object(city* c, uint32_t index) {
    heed_vec3 p = random_point(&c->r, 1);
    float half_extent = GRID_SIZE * GRID_SPACING / 2.0f;
    heed_sphere sphere = {{p.x * half_extent, 1 + 12 * p.y * p.y, p.z * half_extent}, 0};
    sphere.radius = random_one_in(&c->r, 50) ? 4 : random_float(&c->r, 0, 0.8);
    heed_object_def def = make_object_def(1, is_mover(index) ? 0 : HEED_OBJECT_STATIC);
    CHECK_OK(index % 3 == 0 ? heed_world_add_box(c->world, &def, heed_box_from_sphere(sphere), &c->ids[index])
                            : heed_world_add_sphere(c->world, &def, sphere, &c->ids[index]));
    CHECK_EQUAL(c->ids[index].slot, index);
    c->objects[index] = get_object(c->world, c->ids[index]);
}

city* create_city(heed_world_def def, uint64_t seed) {
    city* c = calloc(1, sizeof *c);
    CHECK(c != NULL);
    c->r = (rng){seed};
    c->world = create_world(def);
    c->draw_list = create_draw_list();
    CHECK_OK(heed_scene_add_box_mesh(heed_world_get_scene(c->world), unit_box, &c->mesh));
    for (uint32_t i = 0; i < CITY_OCCLUDER_COUNT; i++) {
        add_building(c, i);
    }
    for (uint32_t i = 0; i < CITY_OBJECT_COUNT; i++) {
        add_object(c, i);
    }
    return c;
}

void destroy_city(city* c) {
    heed_draw_list_destroy(c->draw_list);
    heed_world_destroy(c->world);
    free(c);
}

heed_view make_walk_view(camera_style style, uint32_t frame) {
    static const point headings[] = {{0, 0, -1}, {1, 0, 0}, {0, 0, 1}, {-1, 0, 0}};
    static const double speeds[] = {0.1, 0.03, 0.3}, turn_rates[] = {0.002, -0.015, 0, 0.03, -0.005};
    uint32_t leg = frame / CUT_PERIOD;
    double step = frame % CUT_PERIOD - CUT_PERIOD / 2.0;
    bool is_parallel = style == STYLE_ORTHOGRAPHIC;
    point heading = headings[leg % COUNT_OF(headings)], side = cross_product(heading, (point){0, 1, 0});
    test_camera camera = {.style = style, .near_distance = 0.25};
    camera.eye = add_scaled((point){0, is_parallel ? 15 : 2 + 2 * (leg % 2), 0}, heading,
                            step * speeds[leg % COUNT_OF(speeds)] - 60);
    camera.eye = add_scaled(camera.eye, side, step * (leg % 2 ? 0.1 : -0.05));
    camera.forward = add_scaled(heading, side, step * turn_rates[leg % COUNT_OF(turn_rates)]);
    camera.forward.y = is_parallel ? -0.15 : 0.05;
    camera.forward = normalize(camera.forward);
    camera.right = normalize(cross_product(camera.forward, (point){0, 1, 0}));
    camera.up = cross_product(camera.right, camera.forward);
    camera.right_edge = is_parallel ? 40 : 1;
    camera.left_edge = style == STYLE_OFF_CENTRE ? -0.5 : -camera.right_edge;
    camera.top_edge = 0.5625 * camera.right_edge;
    camera.bottom_edge = -camera.top_edge;
    camera.far_distance = style == STYLE_INFINITE_REVERSED ? INFINITY : 250;
    complete_camera(&(rng){style}, &camera);
    camera.view.resolution = (heed_resolution){1280, 720};
    return camera.view;
}

static void replace_or_toggle_occluder(city* c, uint32_t index) {
    heed_scene* scene = heed_world_get_scene(c->world);
    city_occluder* occluder = &c->occluders[index];
    if (occluder->id.generation == 0) {
        add_building(c, index);
    } else if (!occluder->is_enabled || random_one_in(&c->r, 2)) {
        occluder->is_enabled = !occluder->is_enabled;
        CHECK_OK(heed_scene_enable_occluder(scene, occluder->id, occluder->is_enabled));
    } else {
        CHECK_OK(heed_scene_remove_occluder(scene, occluder->id));
        *occluder = (city_occluder){0};
    }
}

void city_change_occluders(city* c) {
    for (uint32_t i = 3; i < CITY_OCCLUDER_COUNT; i += 8) {
        city_occluder* occluder = &c->occluders[i];
        if (occluder->id.generation != 0) {
            occluder->transform.m[i % 3 == 0 ? 14 : 12] += i % 16 == 3 ? 0.06f : -0.11f;
            CHECK_OK(heed_scene_move_occluder(heed_world_get_scene(c->world), occluder->id, &occluder->transform));
        }
    }
    // Losing a selected occluder ends a selection's reuse, so most frames lose none.
    for (uint32_t count = random_one_in(&c->r, 4) ? 6 : 0; count > 0; count--) {
        replace_or_toggle_occluder(c, 7 * random_below(&c->r, CITY_OCCLUDER_COUNT / 7));
    }
}

static heed_vec3 add_vectors(heed_vec3 a, heed_vec3 b) {
    return (heed_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

void city_translate_object(city* c, uint32_t index, heed_vec3 offset) {
    heed_object* object = &c->objects[index];
    if (object->is_box) {
        object->box = (heed_box){add_vectors(object->box.min, offset), add_vectors(object->box.max, offset)};
        CHECK_OK(heed_world_move_box(c->world, c->ids[index], object->box));
    } else {
        object->sphere.center = add_vectors(object->sphere.center, offset);
        CHECK_OK(heed_world_move_sphere(c->world, c->ids[index], object->sphere));
    }
}

void city_move_objects(city* c) {
    for (uint32_t i = 0; i < CITY_OBJECT_COUNT; i++) {
        if (is_mover(i) || random_one_in(&c->r, 500)) {
            heed_vec3 velocity = random_point(&(rng){i}, is_mover(i) ? 0.15 : 3);
            city_translate_object(c, i, (heed_vec3){velocity.x, 0, velocity.z});
        }
    }
}

void city_update(city* c, const heed_view* view) {
    if (c->view_id.generation == 0) {
        c->view_id = add_view(c->world, *view);
    }
    set_view(c->world, c->view_id, *view);
    update(c->world);
    CHECK_OK(heed_world_get_states(c->world, c->view_id, c->ids, CITY_OBJECT_COUNT, c->states));
}

void city_update_without_history(city* c, const heed_view* view) {
    if (c->view_id.generation != 0) {
        CHECK_OK(heed_world_remove_view(c->world, c->view_id));
        c->view_id = (heed_view_id){0};
    }
    city_update(c, view);
}

void city_cull_to_draws(city* c, const heed_view* view) {
    CHECK_OK(heed_world_cull_to_draws(c->world, view, 1, c->draw_list));
    heed_draws draws = heed_draw_list_get(c->draw_list);
    memset(c->states, HIDDEN_IN(0), sizeof c->states);
    for (uint32_t i = 0; i < draws.count; i++) {
        c->states[draws.indices[i]] = VISIBLE_IN(0);
    }
}

void city_start_caster(const city* c, const heed_view* view, caster* reference) {
    caster_start(reference, view);
    for (uint32_t i = 0; i < CITY_OCCLUDER_COUNT; i++) {
        if (c->occluders[i].is_enabled) {
            caster_add_box(reference, unit_box, &c->occluders[i].transform);
        }
    }
}

uint64_t city_check_hidden_objects(const city* c, const heed_view* view, const heed_state* expected_states,
                                   uint32_t ray_count, rng* r) {
    static caster reference;
    city_start_caster(c, view, &reference);
    uint64_t cast_count = 0;
    for (uint32_t i = 0; i < CITY_OBJECT_COUNT; i++) {
        bool is_suspect = expected_states != NULL && heed_state_is_visible(expected_states[i]);
        CHECK(heed_state_is_visible(c->states[i]) ||
              !caster_reaches_object(&reference, r, &c->objects[i], is_suspect ? RAYS_PER_SUSPECT : ray_count,
                                     &cast_count));
    }
    return cast_count;
}
