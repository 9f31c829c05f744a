// A crowd stands behind a wall, inside the sun's shadow map. It is drawn into that map, and animated, only while its
// shadows show.
#include "check.h"

#include <heed/heed.h>

#include <math.h>
#include <stdio.h>

enum {
    CHARACTER_COUNT = 100
};

static const heed_vec3 up = {0, 1, 0};
static const heed_vec3 crowd_center = {0, 1, -30};

static void create_level(heed_world* world) {
    heed_occluder_id wall;
    check(heed_scene_add_box(heed_world_get_scene(world), (heed_box){{-10, -3, -21}, {10, 4, -20}}, NULL, &wall));
    heed_object_def def = heed_default_object_def();
    for (int i = 0; i < CHARACTER_COUNT; i++) {
        int row = i / 10, column = i % 10;
        heed_sphere bounds = {{(float)column - 4.5f, 1, (float)row - 34.5f}, 1};
        heed_object_id id;
        check(heed_world_add_sphere(world, &def, bounds, &id));
    }
}

static heed_view make_player_view(void) {
    heed_lens lens;
    check(heed_lens_look_at((heed_vec3){0, 1.7f, 0}, crowd_center, up, 1.05f, 16.0f / 9, 0.1f, 500, &lens));
    heed_view view = heed_lens_view(&lens);
    view.resolution = (heed_resolution){1920, 1080};
    return view;
}

static heed_view make_cascade_view(heed_vec3 sun_position) {
    heed_mat4 look, projection;
    check(heed_mat4_look_at(sun_position, crowd_center, up, &look));
    check(heed_mat4_orthographic(80, 80, 0, 200, HEED_DEPTH_ZERO_TO_ONE, &projection));
    heed_mat4 matrix = heed_mat4_multiply(&look, &projection);
    heed_view view = heed_matrix_view(&matrix, HEED_DEPTH_ZERO_TO_ONE, crowd_center);
    view.counts = HEED_COUNTS_VISIBILITY;
    // Shadows fall as far as the ground, which is nowhere below 0. The matrix gives the sun's direction.
    view.light = (heed_light){.range = INFINITY, .up = up, .min_height = 0};
    return view;
}

static void run_frame(heed_world* world, heed_view_id cascade, heed_draw_list* list, const char* name, heed_view view) {
    check(heed_world_set_view(world, cascade, &view));
    check(heed_world_update(world));
    const heed_view views[] = {make_player_view(), view};
    check(heed_world_cull_to_draws(world, views, 2, list));

    // A budget would animate these.
    uint32_t slots[CHARACTER_COUNT];
    heed_page visible = heed_default_page();
    visible.slots = slots;
    visible.capacity = CHARACTER_COUNT;
    check(heed_world_query(world, HEED_COMBINED, heed_visibility_filter(HEED_VISIBLE), &visible));
    printf("%s: %u on screen, %u in the shadow map, %u animated\n", name, heed_draw_list_get_view(list, 0).count,
           heed_draw_list_get_view(list, 1).count, visible.count);
}

int main(void) {
    heed_world_def world_def = heed_default_world_def();
    heed_draw_list_def list_def = heed_default_draw_list_def();
    heed_world* world;
    heed_draw_list* list;
    check(heed_world_create(&world_def, &world));
    check(heed_draw_list_create(&list_def, &list));
    create_level(world);

    heed_view player = make_player_view(), noon = make_cascade_view((heed_vec3){-30, 90, -30});
    heed_view_id player_id, cascade_id;
    check(heed_world_add_view(world, &player, 0, &player_id));
    check(heed_world_add_view(world, &noon, 0, &cascade_id));
    run_frame(world, cascade_id, list, "noon", noon);
    run_frame(world, cascade_id, list, "sunset", make_cascade_view((heed_vec3){-90, 17, -30}));
    noon.light.range = 0;
    run_frame(world, cascade_id, list, "cached map", noon);

    heed_draw_list_destroy(list);
    heed_world_destroy(world);
    return 0;
}
