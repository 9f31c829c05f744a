// Written against 0.3.0: a renderer's frame with shadow views, occlusion, nested proxies, timed fades and cuts.
#include <heed/heed.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static void check_result(heed_result result) {
    if (result != HEED_OK) {
        fprintf(stderr, "expected HEED_OK, got: %s\n", heed_result_text(result));
        exit(EXIT_FAILURE);
    }
}

// Each object's table index is its kind.
enum {
    PROP,
    HOUSE,
    BLOCK,
    DISTRICT,
    TABLE_COUNT
};
enum {
    CAMERA,
    NEAR_CASCADE,
    FAR_CASCADE,
    SPOT_LIGHT,
    VIEW_COUNT
};
enum {
    HOUSE_COUNT = 4,
    FRAME_NS = 20000000,
    FADE_NS = 400000000,
    ALL_FADES = -1
};

static const heed_vec3 up = {0, 1, 0};
static heed_world* world;
static heed_draw_list* list;
static heed_view views[VIEW_COUNT];

static heed_object_id add_object(uint16_t table, heed_box box) {
    heed_object_def def = heed_default_object_def();
    def.flags = HEED_OBJECT_STATIC;
    heed_object_id id;
    check_result(heed_world_add_boxes(world, &def, &box, 1, sizeof box, NULL, &id));
    check_result(heed_world_set_table_indices(world, &id, &table, 1, sizeof table));
    return id;
}

static void add_houses(heed_object_id block, float min_x, float switch_size) {
    heed_object_id houses[HOUSE_COUNT];
    for (int i = 0; i < HOUSE_COUNT; i++) {
        float x = min_x + 10 * (float)i;
        houses[i] = add_object(HOUSE, (heed_box){{x, 0, 380}, {x + 8, 10, 420}});
    }
    check_result(heed_world_set_proxy(world, block, switch_size, houses, HOUSE_COUNT));
}

static heed_view make_lens_view(heed_vec3 position, heed_vec3 forward, heed_vec3 lens_up, float far_distance) {
    heed_lens lens = {.position = position,
                      .right = {1, 0, 0},
                      .up = lens_up,
                      .forward = forward,
                      .tan_left = -1,
                      .tan_right = 1,
                      .tan_bottom = -0.5f,
                      .tan_top = 0.5f,
                      .near_distance = 0.1f,
                      .far_distance = far_distance};
    return heed_lens_view(&lens);
}

static heed_view make_cascade_view(float width) {
    heed_mat4 look, projection;
    heed_vec3 position = {0, 100, -10}, target = {0, 0, -10};
    check_result(heed_mat4_look_at(position, target, (heed_vec3){0, 0, -1}, &look));
    check_result(heed_mat4_orthographic(width, width, 0, 200, HEED_DEPTH_ZERO_TO_ONE, &projection));
    heed_mat4 view_projection = heed_mat4_multiply(&look, &projection);
    return heed_matrix_view(&view_projection, HEED_DEPTH_ZERO_TO_ONE, position);
}

// Moves the camera along z by `step` in each frame. A cut is a frame without a frame time.
static void render_frames(int count, float start_z, float step, float forward_z, bool is_cut) {
    for (int i = 1; i <= count; i++) {
        heed_vec3 eye = {0, 2, start_z + step * (float)i};
        views[CAMERA] = make_lens_view(eye, (heed_vec3){0, 0, forward_z}, up, 1000);
        views[CAMERA].resolution = (heed_resolution){1280, 640};
        check_result(heed_draw_list_set_frame_time(list, FRAME_NS));
        if (is_cut) {
            check_result(heed_draw_list_snap(list));
        }
        check_result(heed_world_update(world));
        check_result(heed_world_cull_to_draws(world, views, VIEW_COUNT, list));
    }
}

static uint32_t count_draws(uint32_t view, uint16_t table, int fade_kind) {
    heed_draws draws = heed_draw_list_get_view(list, view);
    uint32_t count = 0;
    for (uint32_t i = 0; i < draws.batch_count; i++) {
        heed_draw_batch batch = draws.batches[i];
        if (batch.table == table && (fade_kind == ALL_FADES || batch.is_fading == fade_kind)) {
            count += batch.count;
        }
    }
    return count;
}

static void print_props(const char* label) {
    printf("%s: camera %u, near cascade %u, far cascade %u, spot light %u\n", label,
           count_draws(CAMERA, PROP, ALL_FADES), count_draws(NEAR_CASCADE, PROP, ALL_FADES),
           count_draws(FAR_CASCADE, PROP, ALL_FADES), count_draws(SPOT_LIGHT, PROP, ALL_FADES));
}

static void print_buildings(const char* label) {
    printf("%s: districts %u, blocks %u, houses %u, blocks fading in %u, houses fading out %u\n", label,
           count_draws(CAMERA, DISTRICT, ALL_FADES), count_draws(CAMERA, BLOCK, ALL_FADES),
           count_draws(CAMERA, HOUSE, ALL_FADES), count_draws(CAMERA, BLOCK, HEED_FADE_IN),
           count_draws(CAMERA, HOUSE, HEED_FADE_OUT));
}

int main(void) {
    heed_world_def world_def = heed_default_world_def();
    check_result(heed_world_create(&world_def, &world));
    heed_draw_list_def list_def = heed_default_draw_list_def();
    check_result(heed_draw_list_create(&list_def, &list));
    const heed_detail_table table = {.level_count = 1, .sizes = {0}};
    const heed_detail_table tables[TABLE_COUNT] = {table, table, table, table};
    const uint64_t durations_ns[TABLE_COUNT] = {[BLOCK] = FADE_NS, [DISTRICT] = FADE_NS};
    check_result(heed_draw_list_set_tables(list, tables, TABLE_COUNT));
    check_result(heed_draw_list_set_fade_durations(list, durations_ns, TABLE_COUNT));

    // 3 props are in front of the wall, 3 are behind it, and 1 is above the frustum with its shadow in view.
    heed_occluder_id wall;
    check_result(
        heed_scene_add_box(heed_world_get_scene(world), (heed_box){{-200, -20, -31}, {200, 60, -30}}, NULL, &wall));
    for (int i = 0; i < 3; i++) {
        float x = 3 * (float)i - 4;
        add_object(PROP, (heed_box){{x, 0, -16}, {x + 1, 2, -15}});
        add_object(PROP, (heed_box){{x, 0, -51}, {x + 1, 2, -50}});
    }
    add_object(PROP, (heed_box){{0, 30, -13}, {1, 31, -12}});
    heed_object_id district = add_object(DISTRICT, (heed_box){{-40, 0, 380}, {40, 10, 420}});
    heed_object_id blocks[] = {add_object(BLOCK, (heed_box){{-40, 0, 380}, {0, 10, 420}}),
                               add_object(BLOCK, (heed_box){{0, 0, 380}, {40, 10, 420}})};
    check_result(heed_world_set_proxy(world, district, 0.3f, blocks, 2)); // Switches at about 300 m.
    add_houses(blocks[0], -40, 0.5f);                                     // Switches at about 115 m.
    check_result(heed_world_optimize(world));

    views[NEAR_CASCADE] = make_cascade_view(30);
    views[FAR_CASCADE] = make_cascade_view(120);
    views[SPOT_LIGHT] = make_lens_view((heed_vec3){0, 20, -45}, (heed_vec3){0, -1, 0}, (heed_vec3){0, 0, -1}, 40);
    render_frames(1, 0, 0, -1, true);
    print_props("props without lights");
    views[NEAR_CASCADE].light = views[FAR_CASCADE].light = (heed_light){.range = INFINITY, .up = up, .min_height = 0};
    views[SPOT_LIGHT].light = (heed_light){.range = 40, .up = up, .min_height = 0};
    render_frames(16, 0, 0, -1, false);
    print_props("props with lights");
    render_frames(1, -35, 0, -1, true);
    print_props("props after a cut to behind the wall");

    render_frames(1, 0, 0, 1, true);
    print_buildings("at 400 m");
    render_frames(100, 0, 2, 1, false);
    print_buildings("at 200 m");
    render_frames(60, 200, 2, 1, false);
    render_frames(30, 320, 0, 1, false);
    print_buildings("at 80 m");

    add_houses(blocks[1], 0, INFINITY);
    render_frames(1, 320, 0, 1, false);
    print_buildings("second block attached");
    check_result(heed_world_set_proxy(world, blocks[1], 0.5f, NULL, 0));
    render_frames(10, 320, 0, 1, false);
    print_buildings("halfway through its fade");
    render_frames(1, 320, 0, 1, true);
    print_buildings("after a cut during the fade");
    render_frames(1, 0, 0, 1, true);
    print_buildings("after a cut to 400 m");

    heed_draw_list_destroy(list);
    heed_world_destroy(world);
    return 0;
}
