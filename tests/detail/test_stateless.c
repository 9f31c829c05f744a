// heed_cull_to_draws against the rules, under every kind of camera.
#include "detail/reference.h"
#include "support/hosts.h"

enum {
    MAX_COUNT = 2500,
    SIGHT = 100,
};

/// Its fields are at odd addresses.
typedef struct record {
    char padding, sphere[sizeof(heed_sphere)], box[sizeof(heed_box)], transform[sizeof(heed_mat4)];
    char table[sizeof(uint16_t)];
} record;

static record records[MAX_COUNT];
static heed_sphere spheres[MAX_COUNT];
static heed_box boxes[MAX_COUNT];
static heed_mat4 transforms[MAX_COUNT];
static uint16_t table_indices[MAX_COUNT];
static bool is_invalid[MAX_COUNT];
static draw draws[MAX_COUNT];

/// Turns, scales each axis by itself, and may mirror.
static heed_mat4 random_transform(rng* r, point position) {
    test_camera frame = random_camera(r, STYLE_LENS, 0, 1);
    point columns[4] = {frame.right, frame.up, frame.forward, position};
    heed_mat4 transform = {{[15] = 1}};
    for (size_t i = 0; i < 4; i++) {
        double scale = i < 3 ? random_double(r, 0.2, 2) * (random_one_in(r, 8) ? -1 : 1) : 1;
        heed_vec3 column = point_to_float(add_scaled((point){0}, columns[i], scale));
        memcpy(&transform.m[4 * i], &column, sizeof column);
    }
    return transform;
}

static void make_object(rng* r, const test_camera* camera, bool has_transform, uint32_t i) {
    point position = add_scaled(camera->eye, camera->forward, random_double(r, 0, SIGHT));
    position = add_scaled(position, random_direction(r), random_double(r, 0, SIGHT / 2.0));
    transforms[i] = random_transform(r, position);
    point center = has_transform ? to_point(random_point(r, 3)) : position;
    point half = {random_double(r, 0, 2), random_double(r, 0, 2), random_double(r, 0, 2)};
    spheres[i] = (heed_sphere){point_to_float(center), random_one_in(r, 50) ? 0 : random_float(r, -1, 3)};
    boxes[i] = (heed_box){point_to_float(add_scaled(center, half, -1)), point_to_float(add_scaled(center, half, 1))};
    table_indices[i] = random_table_index(r);
    is_invalid[i] = random_one_in(r, 40);
    if (is_invalid[i]) {
        *(random_one_in(r, 2) ? &spheres[i].radius : &spheres[i].center.y) = NAN;
        boxes[i].max.z = random_one_in(r, 2) ? NAN : boxes[i].min.z - 1;
    }
    memcpy(records[i].sphere, &spheres[i], sizeof spheres[i]);
    memcpy(records[i].box, &boxes[i], sizeof boxes[i]);
    memcpy(records[i].transform, &transforms[i], sizeof transforms[i]);
    memcpy(records[i].table, &table_indices[i], sizeof table_indices[i]);
}

static heed_cull_def random_def(rng* r, bool is_packed) {
    heed_cull_def def = heed_default_cull_def();
    def.count = random_below(r, random_one_in(r, 6) ? MAX_COUNT : 200);
    uint32_t shapes = 1 + random_below(r, 3);
    def.spheres = !(shapes & 1) ? NULL : is_packed ? spheres : (const void*)records[0].sphere;
    def.boxes = !(shapes & 2) ? NULL : is_packed ? boxes : (const void*)records[0].box;
    def.transforms = random_one_in(r, 2) ? NULL : is_packed ? transforms : (const void*)records[0].transform;
    if (!is_packed) {
        def.sphere_stride = def.box_stride = def.transform_stride = sizeof(record);
    }
    if (def.transforms != NULL && random_one_in(r, 4)) {
        def.sphere_stride = def.box_stride = 0;
    }
    return def;
}

/// The size comes from the sphere, and the distance from the farther of the two shapes.
static reference_sphere compute_reference_sphere(const heed_view* view, const heed_cull_def* def, uint32_t index,
                                                 const heed_mat4* transform) {
    if (def->spheres == NULL) {
        return reference_sphere_from_box(view, boxes[index], transform);
    }
    reference_sphere result = reference_sphere_from_sphere(view, spheres[index], transform);
    if (def->boxes != NULL) {
        result.distance = fmax(result.distance, reference_sphere_from_box(view, boxes[index], transform).distance);
    }
    return result;
}

static void run_round(rng* r, heed_kernel kernel, camera_style style, draw_counts* coverage) {
    test_camera camera = random_camera(r, style, random_one_in(r, 2) ? 1 : 300, SIGHT);
    camera.view.detail_bias = random_one_in(r, 2) ? 1 : random_float(r, 0.3, 3);
    camera.view.distance_scale = random_float(r, 0.1, 4);
    camera.view.reference = point_to_float(add_scaled(camera.eye, random_direction(r), random_double(r, 0, 20)));
    // Another view's own bias and reference point must not count.
    bool has_other_view = random_one_in(r, 3);
    heed_view view = camera.view;
    if (has_other_view) {
        view = random_camera(r, random_below(r, STYLE_COUNT), norm(camera.eye), 10 * SIGHT).view;
        view.detail_bias = 7;
    }
    bool is_packed = random_one_in(r, 2);
    heed_cull_def def = random_def(r, is_packed);
    def.kernel = kernel;
    bool has_oriented_boxes = def.boxes != NULL && def.transforms != NULL;
    camera.view.ignore_axis = has_oriented_boxes || random_one_in(r, 2) ? HEED_AXIS_NONE : 1 + random_below(r, 3);
    view = has_other_view ? view : camera.view;
    for (uint32_t i = 0; i < def.count; i++) {
        make_object(r, &camera, def.transforms != NULL, i);
    }
    size_t table_stride = random_one_in(r, 8) ? 0 : is_packed ? sizeof(uint16_t) : sizeof(record);
    table_set tables = random_tables(r, 0.02, SIGHT);
    heed_draw_list* list = create_list(&tables);

    heed_cull_stats stats = {.size = sizeof stats}, expected = stats;
    uint8_t mask[MAX_COUNT / 8 + 1];
    CHECK_OK(heed_cull_to_mask(&view, &def, mask, &expected));
    CHECK_OK(heed_cull_to_draws(&view, has_other_view ? &camera.view : NULL, &def,
                                is_packed ? table_indices : (const void*)records[0].table, table_stride, list, &stats));
    CHECK(memcmp(&stats, &expected, sizeof stats) == 0);
    read_draws(list, true, draws, def.count);
    for (uint32_t i = 0; i < def.count; i++) {
        uint32_t own = def.sphere_stride == 0 ? 0 : i;
        const heed_mat4* transform = def.transforms != NULL ? &transforms[i] : NULL;
        if (!(mask[i / 8] >> i % 8 & 1)) {
            CHECK(!draws[i].is_drawn);
        } else if (is_invalid[own]) {
            CHECK(draws[i].is_drawn && draws[i].level == 0 && !draws[i].is_fading);
        } else {
            reference_sphere bounds = compute_reference_sphere(&camera.view, &def, own, transform);
            check_draw(&camera, &tables, table_indices[table_stride == 0 ? 0 : i], bounds, EMPTY_HISTORY, draws[i],
                       coverage);
        }
    }
    heed_draw_list_destroy(list);
}

static void check_kernel(heed_kernel kernel) {
    rng r = {kernel};
    draw_counts coverage = {0};
    for (uint32_t round = 0; round < (is_quick_run() ? 120u : 360u); round++) {
        run_round(&r, kernel, round % STYLE_PLANES, &coverage);
    }
    check_draw_counts(coverage, false);
}

static void draws_follow_the_rules(void) {
    for_each_kernel(check_kernel);
}

static void what_a_depth_buffer_hides_is_not_drawn(void) {
    heed_view view = make_simple_view();
    view.resolution = (heed_resolution){64, 64};
    heed_scene_def scene_def = heed_default_scene_def();
    heed_depth_buffer_def buffer_def = heed_default_depth_buffer_def();
    heed_scene* scene;
    heed_depth_buffer* buffer;
    heed_occluder_id wall;
    CHECK_OK(heed_scene_create(&scene_def, &scene));
    CHECK_OK(heed_scene_add_box(scene, (heed_box){{-50, -50, -11}, {50, 50, -10}}, NULL, &wall));
    CHECK_OK(heed_depth_buffer_create(&buffer_def, &buffer));
    CHECK_OK(heed_depth_buffer_draw(buffer, scene, &view));

    heed_cull_def def = heed_default_cull_def();
    def.spheres = (heed_sphere[]){{{0, 0, -30}, 1}, {{0, 0, -5}, 1}};
    def.count = 2;
    def.depth_buffer = buffer;
    heed_draw_list* list = create_list(&(table_set){.count = 0});
    heed_cull_stats stats = {.size = sizeof stats};
    CHECK_OK(heed_cull_to_draws(&view, NULL, &def, &(uint16_t){0}, 0, list, &stats));
    read_draws(list, true, draws, 2);
    CHECK(!draws[0].is_drawn && draws[1].is_drawn && stats.occluded_count == 1 && stats.visible_count == 1);
    heed_draw_list_destroy(list);
    heed_depth_buffer_destroy(buffer);
    heed_scene_destroy(scene);
}

static void the_edges_belong_to_the_finer_side(void) {
    table_set tables = {{{2, {0.25f, 0.125f}, 0, 0, 0}, {1, {0}, 8, 0, 0}}, 2};
    heed_draw_list* list = create_list(&tables);
    heed_view view = make_simple_view();
    view.margin = 2;
    heed_cull_def def = heed_default_cull_def();
    // On each size, on the draw distance, and around the eye.
    def.spheres = (heed_sphere[]){{{0, 0, -4}, 1}, {{0, 0, -8}, 1}, {{0, 0, -8}, 0}, {{0, 0, 0}, 1}};
    def.count = 4;
    heed_cull_stats stats = {.size = sizeof stats};
    CHECK_OK(heed_cull_to_draws(&view, NULL, &def, (uint16_t[]){0, 0, 1, 0}, sizeof(uint16_t), list, &stats));
    read_draws(list, true, draws, 4);
    CHECK_EQUAL(heed_draw_list_get(list).count, 4);
    CHECK(draws[0].level == 0 && draws[1].level == 1 && draws[2].level == 0 && draws[3].level == 0);
    heed_draw_list_destroy(list);
}

static draw draw_one_box(const heed_view* view, heed_box box, heed_draw_list* list) {
    heed_cull_def def = heed_default_cull_def();
    def.boxes = &box;
    def.count = 1;
    CHECK_OK(heed_cull_to_draws(view, NULL, &def, &(uint16_t){0}, 0, list, NULL));
    read_draws(list, true, draws, 1);
    return draws[0];
}

static void max_distance_is_measured_to_the_bounds(void) {
    heed_draw_list* list = create_list(&(table_set){{{1, {0}, 60, 0, 0}}, 1});
    heed_view view = make_simple_view();
    view.distance_scale = 100;
    CHECK(draw_one_box(&view, (heed_box){{-1, -2, -500}, {500, 0, 1}}, list).is_drawn);
    CHECK(draw_one_box(&view, (heed_box){{-1, -2, -500}, {500, 0, -60}}, list).is_drawn);
    CHECK(!draw_one_box(&view, (heed_box){{-1, -2, -500}, {500, 0, -61}}, list).is_drawn);
    heed_box below = {{0, -51, -56}, {1, -50, -55}};
    CHECK(!draw_one_box(&view, below, list).is_drawn);
    view.ignore_axis = HEED_AXIS_Y;
    CHECK(draw_one_box(&view, below, list).is_drawn);
    heed_draw_list_destroy(list);
}

/// The fades overlap, and `max_distance` comes while the object is at level 2.
static void a_receding_object_never_pops(void) {
    heed_draw_list* list = create_list(&(table_set){{{4, {0.1f, 0.09f, 0.01f, 0}, 30, 0, 0.5f}}, 1});
    heed_view view = make_simple_view();
    double last_position = 0;
    for (int step = 0; step < 4000; step++) {
        float z = -2 - 0.01f * (float)step;
        draw result = draw_one_box(&view, (heed_box){{0, 0, z - 1}, {1, 1, z}}, list);
        double position = result.is_drawn ? result.level + (double)result.fade : 4;
        CHECK(position >= last_position - 1e-5 && position < last_position + 0.02);
        last_position = position;
    }
    CHECK_EQUAL(last_position, 4);
    heed_draw_list_destroy(list);
}

int main(void) {
    RUN(max_distance_is_measured_to_the_bounds);
    RUN(a_receding_object_never_pops);
    RUN(draws_follow_the_rules);
    RUN(what_a_depth_buffer_hides_is_not_drawn);
    RUN(the_edges_belong_to_the_finer_side);
}
