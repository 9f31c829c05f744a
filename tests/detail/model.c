#include "detail/model.h"

#include "detail/many_views.h"
#include "world/fixture.h"
#include "world/invariants.h"

enum {
    SIGHT = 100,
    MAX_SLOTS = 4096,
    ROW_COUNT = 40,
    MOVER_COUNT = 40,
};

enum {
    MAIN,
    SHADOW,
    VIEW_COUNT
};

typedef struct model_object {
    /// Null for a free slot.
    heed_object_id id;
    uint16_t table;
    bool is_visible[VIEW_COUNT];
    level_range history[VIEW_COUNT];
} model_object;

struct detail_model {
    detail_settings settings;
    rng random;
    allocation_tracker tracker;
    /// The drawn world, and its reference copy.
    heed_world* worlds[2];
    heed_budget* budgets[2];
    heed_view_id views[VIEW_COUNT];
    /// The main camera is `camera_at_origin`, zoomed, turned about the Y axis and moved.
    test_camera camera_at_origin, cameras[VIEW_COUNT];
    point position, velocity, lead;
    double yaw, turn, zoom, zoom_rate;
    float bias;
    table_set tables[2];
    heed_draw_list* lists[2];
    heed_object_id rows[ROW_COUNT];
    model_object objects[MAX_SLOTS];
    uint32_t slot_count;
    draw draws[VIEW_COUNT][MAX_SLOTS];
    /// By list.
    list_history list_histories[2][MAX_SLOTS];
    draw_counts coverage;
};

/// Makes a call, in which `world` stands for each of the two.
#define IN_BOTH(m, call)                                                                                               \
    for (size_t world_index = 0; world_index < 2; world_index++) {                                                     \
        heed_world* world = (m)->worlds[world_index];                                                                  \
        CHECK_OK(call);                                                                                                \
    }

// ---- Cameras ----

static point rotate_yaw(point p, double yaw) {
    return (point){p.x * cos(yaw) + p.z * sin(yaw), p.y, p.z * cos(yaw) - p.x * sin(yaw)};
}

static test_camera position_camera(const detail_model* m) {
    test_camera c = m->camera_at_origin;
    c.eye = to_point(point_to_float(m->position));
    c.top_edge /= m->zoom;
    c.bottom_edge /= m->zoom;
    if (c.view.camera.kind == HEED_CAMERA_LENS) {
        heed_lens* lens = &c.view.camera.lens;
        lens->position = point_to_float(c.eye);
        lens->right = point_to_float(rotate_yaw(c.right, m->yaw));
        lens->up = point_to_float(rotate_yaw(c.up, m->yaw));
        lens->forward = point_to_float(rotate_yaw(c.forward, m->yaw));
        lens->tan_top = (float)c.top_edge;
        lens->tan_bottom = (float)c.bottom_edge;
    } else {
        for (size_t row = 0; row < 4; row++) {
            float* e = c.view.camera.view_projection.m + row;
            double scale = row == 1 ? m->zoom : 1;
            point normal = rotate_yaw((point){e[0] * scale, e[4] * scale, e[8] * scale}, m->yaw);
            e[0] = (float)normal.x;
            e[4] = (float)normal.y;
            e[8] = (float)normal.z;
            e[12] = (float)(e[12] * scale - dot(normal, c.eye));
        }
    }
    c.view.reference = point_to_float(add_scaled(c.eye, m->lead, 1));
    c.view.detail_bias = m->bias;
    c.view.layers = 1;
    c.view.ignore_axis = m->settings.seed % 4 == 0 ? HEED_AXIS_Y : HEED_AXIS_NONE;
    c.view.resolution = m->settings.has_occlusion ? (heed_resolution){48, 32} : (heed_resolution){0, 0};
    return c;
}

static void set_main_view(detail_model* m) {
    m->cameras[MAIN] = position_camera(m);
    IN_BOTH(m, heed_world_set_view(world, m->views[MAIN], &m->cameras[MAIN].view))
}

static void add_model_view(detail_model* m, size_t view) {
    m->cameras[view] =
        view == MAIN
            ? position_camera(m)
            : random_camera(&m->random, random_one_in(&m->random, 2) ? STYLE_ORTHOGRAPHIC : STYLE_PLANES, 20, SIGHT);
    IN_BOTH(m, heed_world_add_view(world, &m->cameras[view].view, HEED_VIEW_EVENTS, &m->views[view]))
    for (uint32_t slot = 0; slot < m->slot_count; slot++) {
        m->objects[slot].history[view] = EMPTY_HISTORY;
    }
}

// ---- Edits ----

static heed_sphere random_sphere(rng* r) {
    heed_vec3 center = random_point(r, 0.7 * SIGHT);
    center.y /= 3;
    return (heed_sphere){center, random_float(r, 0.3, 2)};
}

static heed_box random_box_in_sphere(rng* r, heed_sphere sphere) {
    heed_box box = heed_box_from_sphere(sphere);
    box.max.y -= random_float(r, 0, sphere.radius);
    return box;
}

static void set_table(detail_model* m, model_object* object) {
    uint16_t table = random_table_index(&m->random);
    IN_BOTH(m, heed_world_set_table_indices(world, &object->id, &table, 1, 0))
    if (table != object->table) {
        object->history[MAIN] = object->history[SHADOW] = EMPTY_HISTORY;
    }
    object->table = table;
}

static void add_object(detail_model* m) {
    rng* r = &m->random;
    if (heed_world_get_stats(m->worlds[0]).slot_count == MAX_SLOTS) {
        return;
    }
    heed_object_def def = make_object_def(1, random_one_in(r, 4) ? 0 : HEED_OBJECT_STATIC);
    def.distance_scale = random_one_in(r, 8) ? 3 : 1;
    heed_sphere sphere = random_sphere(r);
    heed_box box = random_box_in_sphere(r, sphere);
    bool is_box = random_one_in(r, 3);
    heed_object_id id;
    IN_BOTH(m, is_box ? heed_world_add_box(world, &def, box, &id) : heed_world_add_sphere(world, &def, sphere, &id))
    CHECK_OK(heed_budget_add_member(m->budgets[0], id));
    CHECK_OK(heed_budget_add_member(m->budgets[1], id));
    m->objects[id.slot] = (model_object){id, HEED_NO_TABLE, {false, false}, {EMPTY_HISTORY, EMPTY_HISTORY}};
    m->slot_count = id.slot < m->slot_count ? m->slot_count : id.slot + 1;
    if (!random_one_in(r, 10)) {
        set_table(m, &m->objects[id.slot]);
    }
}

static bool is_live(const detail_model* m, heed_object_id id) {
    return heed_world_has_object(m->worlds[0], id);
}

static bool is_in_row(const detail_model* m, heed_object_id id) {
    for (size_t row = 0; row < ROW_COUNT; row++) {
        if (memcmp(&m->rows[row], &id, sizeof id) == 0) {
            return true;
        }
    }
    return false;
}

static void move_object_randomly(detail_model* m, heed_object_id id, double reach) {
    heed_object object = get_object(m->worlds[0], id);
    point step = to_point(random_point(&m->random, reach));
    heed_sphere sphere = {point_to_float(add_scaled(to_point(object.sphere.center), step, 1)), object.sphere.radius};
    heed_box box = {point_to_float(add_scaled(to_point(object.box.min), step, 1)),
                    point_to_float(add_scaled(to_point(object.box.max), step, 1))};
    IN_BOTH(m, object.is_box ? heed_world_move_box(world, id, box) : heed_world_move_sphere(world, id, sphere))
}

/// It stays where it is, and so mostly in its leaf.
static void resize_object(detail_model* m, heed_object_id id, bool changes_shape) {
    heed_object object = get_object(m->worlds[0], id);
    reference_sphere old = reference_sphere_from_object(&m->cameras[MAIN].view, &object);
    heed_sphere sphere = {point_to_float(old.center), (float)(old.radius * random_double(&m->random, 0.6, 1.1))};
    heed_box box = random_box_in_sphere(&m->random, sphere);
    bool is_box = (object.is_box != 0) != (changes_shape && !is_in_row(m, id));
    IN_BOTH(m, is_box ? heed_world_move_box(world, id, box) : heed_world_move_sphere(world, id, sphere))
}

static void edit_object(detail_model* m, uint32_t kind) {
    rng* r = &m->random;
    model_object* object = &m->objects[random_below(r, m->slot_count)];
    heed_object_id id = object->id;
    uint32_t value = random_below(r, 4);
    if (!is_live(m, id)) {
        return;
    }
    if (kind == 0) {
        IN_BOTH(m, heed_world_remove_object(world, id))
        *object = (model_object){0};
    } else if (kind == 1) {
        move_object_randomly(m, id, value == 0 ? 20 : 0.5);
    } else if (kind == 2) {
        resize_object(m, id, value == 0);
    } else if (kind == 3) {
        set_table(m, object);
    } else if (kind == 4) {
        IN_BOTH(m, heed_world_set_layers(world, &id, &value, 1, 0))
    } else if (kind == 5) {
        IN_BOTH(m, heed_world_set_flags(world, &id, &value, 1, 0))
    } else if (!get_object(m->worlds[0], id).is_box && !is_in_row(m, id)) {
        uint32_t row = random_below(r, ROW_COUNT);
        m->rows[row] = id;
        IN_BOTH(m, heed_world_set_rows(world, row, &id, 1))
    }
}

static void replace_tables(detail_model* m, size_t list) {
    m->tables[list] = random_tables(&m->random, 0.02, SIGHT);
    CHECK_OK(heed_draw_list_set_tables(m->lists[list], m->tables[list].items, m->tables[list].count));
}

static void edit_camera(detail_model* m, uint32_t kind) {
    rng* r = &m->random;
    if (kind == 0) {
        m->bias = random_float(r, 0.6, 1.6);
    } else if (kind == 1) {
        // The slower rate takes many frames to add up to anything.
        m->zoom_rate = m->zoom_rate != 0 ? 0 : random_double(r, -1, 1) * (random_one_in(r, 2) ? 1e-6 : 3e-3);
    } else if (kind == 2) {
        m->position = to_point(random_point(r, 20));
        m->yaw += random_double(r, -1, 1);
    } else if (kind == 3) {
        m->lead = to_point(random_point(r, 10));
    } else {
        m->velocity =
            add_scaled((point){0}, random_direction(r), random_one_in(r, 4) ? 0 : random_double(r, 0.005, 0.2));
        m->turn = random_one_in(r, 2) ? 0 : random_double(r, -0.02, 0.02);
    }
    set_main_view(m);
}

static void shift_origin(detail_model* m) {
    heed_vec3 offset = random_point(&m->random, 8);
    IN_BOTH(m, heed_world_shift(world, offset))
    // A camera that stays behind has not travelled, though all its distances change.
    m->position = add_scaled(m->position, to_point(offset), random_one_in(&m->random, 2));
    set_main_view(m);
    IN_BOTH(m, heed_world_set_view(world, m->views[SHADOW], &m->cameras[SHADOW].view))
}

void edit_detail_model(detail_model* m, uint32_t choice) {
    uint32_t kind = choice % 32;
    if (kind < 18) {
        for (uint32_t i = random_below(&m->random, 12); i < 12; i++) {
            kind < 14 ? edit_object(m, kind % 7) : add_object(m);
        }
    } else if (kind < 26) {
        edit_camera(m, kind - 18);
    } else if (kind < 28) {
        replace_tables(m, kind - 26);
    } else if (kind == 28) {
        IN_BOTH(m, heed_world_optimize(world))
    } else if (kind == 29) {
        shift_origin(m);
    } else if (kind == 30) {
        uint32_t capacity = m->slot_count + random_below(&m->random, 2000);
        IN_BOTH(m, heed_world_reserve(world, capacity, capacity))
    } else {
        size_t view = random_below(&m->random, VIEW_COUNT);
        IN_BOTH(m, heed_world_remove_view(world, m->views[view]))
        add_model_view(m, view);
    }
}

// ---- Frames ----

static void read_visibility(detail_model* m, size_t view) {
    static uint32_t slots[MAX_SLOTS];
    heed_page page = make_slot_page(slots, MAX_SLOTS);
    CHECK_OK(heed_world_query(m->worlds[1], m->views[view], heed_visibility_filter(HEED_VISIBLE), &page));
    for (uint32_t slot = 0; slot < m->slot_count; slot++) {
        m->objects[slot].is_visible[view] = false;
    }
    for (uint32_t i = 0; i < page.count; i++) {
        m->objects[slots[i]].is_visible[view] = true;
    }
}

static void check_same_items(const void* a, uint32_t a_count, const void* b, uint32_t b_count, size_t size) {
    CHECK(a_count == b_count && (a_count == 0 || memcmp(a, b, a_count * size) == 0));
}

/// Every change of a state or a tier is an event or a transition, so the states and the tiers are the same too.
static void compare_with_reference_world(const detail_model* m) {
    heed_view_id views[] = {HEED_COMBINED, m->views[MAIN], m->views[SHADOW]};
    for (size_t i = 0; i < COUNT_OF(views); i++) {
        heed_world_events a = get_view_events(m->worlds[0], views[i]), b = get_view_events(m->worlds[1], views[i]);
        check_same_items(a.items, a.count, b.items, b.count, sizeof *a.items);
    }
    heed_transitions a = heed_budget_get_transitions(m->budgets[0]), b = heed_budget_get_transitions(m->budgets[1]);
    check_same_items(a.items, a.count, b.items, b.count, sizeof *a.items);
}

static void move_movers(detail_model* m) {
    for (uint32_t slot = 0; slot < MOVER_COUNT && slot < m->slot_count; slot++) {
        if (is_live(m, m->objects[slot].id)) {
            move_object_randomly(m, m->objects[slot].id, 1);
        }
    }
    heed_sphere spheres[ROW_COUNT] = {0};
    for (size_t row = 0; row < ROW_COUNT; row++) {
        if (is_live(m, m->rows[row])) {
            spheres[row] = get_object(m->worlds[0], m->rows[row]).sphere;
            spheres[row].center.x += random_float(&m->random, -1, 1);
        }
    }
    IN_BOTH(m, heed_world_move_sphere_rows(world, 0, spheres, ROW_COUNT, sizeof spheres[0]))
}

void update_detail_model(detail_model* m) {
    m->position = add_scaled(m->position, m->velocity, 1);
    m->yaw += m->turn;
    m->zoom *= 1 + m->zoom_rate;
    set_main_view(m);
    // The reference copy's bias stays at 1.
    heed_view default_view = m->cameras[MAIN].view;
    default_view.detail_bias = 1;
    set_view(m->worlds[1], m->views[MAIN], default_view);
    move_movers(m);
    IN_BOTH(m, heed_world_update(world))
    CHECK_OK(heed_budget_update(m->budgets[0], 16000000));
    CHECK_OK(heed_budget_update(m->budgets[1], 16000000));
    compare_with_reference_world(m);
    for (size_t view = 0; view < VIEW_COUNT; view++) {
        read_visibility(m, view);
        for (model_object* object = m->objects; object < m->objects + m->slot_count; object++) {
            object->history[view] = object->is_visible[view] ? object->history[view] : EMPTY_HISTORY;
        }
    }
}

static void check_query(detail_model* m, size_t view, size_t camera, size_t list) {
    CHECK_OK(heed_world_fill_draw_list(m->worlds[0], m->views[view], m->views[camera], m->lists[list]));
    read_draws(m->lists[list], false, m->draws[view], m->slot_count);
    for (uint32_t slot = 0; slot < m->slot_count; slot++) {
        model_object* object = &m->objects[slot];
        if (!object->is_visible[view]) {
            CHECK(!m->draws[view][slot].is_drawn);
            continue;
        }
        heed_object now = get_object(m->worlds[0], object->id);
        reference_sphere bounds = reference_sphere_from_object(&m->cameras[camera].view, &now);
        level_range history = object->history[object->is_visible[camera] ? camera : view];
        object->history[view] = check_draw(&m->cameras[camera], &m->tables[list], object->table, bounds, history,
                                           m->draws[view][slot], &m->coverage);
    }
}

static void check_many_views_query(detail_model* m, size_t list) {
    static drawn_object objects[MAX_SLOTS];
    for (uint32_t slot = 0; slot < m->slot_count; slot++) {
        objects[slot] = (drawn_object){m->objects[slot].id, m->objects[slot].table, &m->list_histories[list][slot]};
    }
    heed_view views[12] = {m->cameras[MAIN].view};
    uint32_t view_count = 1 + random_below(&m->random, random_one_in(&m->random, 4) ? COUNT_OF(views) : 3);
    for (uint32_t i = 1; i < view_count; i++) {
        views[i] = random_draw_view(&m->random, SIGHT, m->settings.has_occlusion);
    }
    CHECK_OK(heed_world_cull_to_draws(m->worlds[0], views, view_count, m->lists[list]));
    many_views_call call = {m->worlds[0], m->lists[list], &m->tables[list], &m->cameras[MAIN], views, view_count};
    check_many_views(&call, objects, m->slot_count, &m->coverage);
}

void query_detail_model(detail_model* m, detail_query query) {
    if (query == QUERY_MANY_VIEWS || query == QUERY_MANY_VIEWS_OTHER_LIST) {
        check_many_views_query(m, query == QUERY_MANY_VIEWS_OTHER_LIST);
        return;
    }
    read_visibility(m, MAIN);
    read_visibility(m, SHADOW);
    if (query == QUERY_MAIN_THEN_SHADOW || query == QUERY_SHADOW_THEN_MAIN) {
        check_query(m, query == QUERY_MAIN_THEN_SHADOW ? MAIN : SHADOW, MAIN, 0);
        check_query(m, query == QUERY_MAIN_THEN_SHADOW ? SHADOW : MAIN, MAIN, 0);
        for (uint32_t slot = 0; slot < m->slot_count; slot++) {
            bool is_in_both = m->objects[slot].is_visible[MAIN] && m->objects[slot].is_visible[SHADOW];
            CHECK(!is_in_both || is_same_draw(m->draws[MAIN][slot], m->draws[SHADOW][slot]));
        }
    } else if (query == QUERY_MAIN || query == QUERY_OTHER_LIST) {
        check_query(m, MAIN, MAIN, query == QUERY_OTHER_LIST);
    } else {
        bool is_own_camera = query == QUERY_SHADOW_BY_ITSELF && m->cameras[SHADOW].style != STYLE_PLANES;
        check_query(m, SHADOW, is_own_camera ? SHADOW : MAIN, 0);
    }
}

// ---- The model ----

detail_model* create_detail_model(detail_settings settings) {
    detail_model* m = calloc(1, sizeof *m);
    CHECK(m != NULL);
    m->settings = settings;
    m->random.state = settings.seed;
    rng* r = &m->random;
    heed_world_def def = make_banded_def();
    def.allocator = make_test_allocator(&m->tracker);
    def.index_movers = settings.indexes_movers;
    def.upkeep_budget = random_one_in(r, 2) ? 200 : def.upkeep_budget;
    def.workers = settings.has_workers ? make_test_workers(3) : def.workers;
    for (size_t i = 0; i < 2; i++) {
        m->worlds[i] = create_world(def);
        heed_budget_def budget = heed_default_budget_def();
        budget.world = m->worlds[i];
        budget.preset = HEED_PRESET_GAME;
        CHECK_OK(heed_budget_create(&budget, &m->budgets[i]));
        m->lists[i] = create_list(&m->tables[i]);
        replace_tables(m, i);
    }
    // A camera that looks up or down, or through a slit, would see little of the objects.
    do {
        m->camera_at_origin = random_camera(r, settings.style, 0, SIGHT);
    } while (fabs(m->camera_at_origin.forward.y) > 0.3 || m->camera_at_origin.top_edge < 0.5 ||
             m->camera_at_origin.right_edge < 0.5);
    m->zoom = m->bias = 1;
    m->velocity = add_scaled((point){0}, random_direction(r), 0.03);
    m->turn = random_double(r, -0.005, 0.005);
    add_model_view(m, MAIN);
    add_model_view(m, SHADOW);
    for (uint32_t i = 0; i < settings.object_count; i++) {
        add_object(m);
    }
    for (int i = 0; i < 8 && settings.has_occlusion; i++) {
        heed_box wall = heed_box_from_sphere((heed_sphere){random_sphere(r).center, 8});
        heed_occluder_id id;
        IN_BOTH(m, heed_scene_add_box(heed_world_get_scene(world), wall, NULL, &id))
    }
    return m;
}

draw_counts destroy_detail_model(detail_model* m) {
    check_invariants(m->worlds[0]);
    for (size_t i = 0; i < 2; i++) {
        heed_draw_list_destroy(m->lists[i]);
        heed_budget_destroy(m->budgets[i]);
        heed_world_destroy(m->worlds[i]);
    }
    CHECK_EQUAL(m->tracker.bytes, 0);
    draw_counts coverage = m->coverage;
    free(m);
    return coverage;
}
