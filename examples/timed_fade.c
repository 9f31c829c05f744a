// A tree takes a tenth of a second to change its mesh, so the fade finishes although the camera has stopped.
#include "check.h"

#include <heed/heed.h>

#include <stdio.h>

static void draw_frame(heed_world* world, heed_draw_list* list, float distance) {
    heed_vec3 eye = {0, 2, distance}, target = {0, 2, 0}, up = {0, 1, 0};
    heed_lens lens;
    check(heed_lens_look_at(eye, target, up, 1.05f, 16.0f / 9, 0.1f, 1000, &lens));
    heed_view view = heed_lens_view(&lens);
    check(heed_world_cull_to_draws(world, &view, 1, list));

    heed_draws draws = heed_draw_list_get(list);
    heed_draw_batch batch = draws.batches[0];
    printf("%.0f m: level %u", distance, batch.level);
    if (batch.is_fading == HEED_FADE_TO_NEXT_LEVEL) {
        printf(", with %.0f%% of the next", 100 * draws.fades[batch.first]);
    }
    printf("\n");
}

int main(void) {
    heed_world_def world_def = heed_default_world_def();
    heed_draw_list_def list_def = heed_default_draw_list_def();
    heed_world* world;
    heed_draw_list* list;
    check(heed_world_create(&world_def, &world));
    check(heed_draw_list_create(&list_def, &list));

    const heed_detail_table table = {.level_count = 2, .sizes = {0.1f, 0}, .hysteresis = 0.1f};
    const uint64_t duration_ns = 100000000, frame_ns = 25000000;
    check(heed_draw_list_set_tables(list, &table, 1));
    check(heed_draw_list_set_fade_durations(list, &duration_ns, 1));

    heed_object_def def = heed_default_object_def();
    heed_object_id tree;
    const uint16_t table_index = 0;
    check(heed_world_add_sphere(world, &def, (heed_sphere){{0, 2, 0}, 2}, &tree));
    check(heed_world_set_table_indices(world, &tree, &table_index, 1, 0));

    const float distances[] = {34, 37, 40, 40, 40, 40};
    for (size_t i = 0; i < sizeof distances / sizeof distances[0]; i++) {
        check(heed_draw_list_set_frame_time(list, frame_ns));
        draw_frame(world, list, distances[i]);
    }
    // A cut does not fade.
    check(heed_draw_list_set_frame_time(list, frame_ns));
    check(heed_draw_list_snap(list));
    draw_frame(world, list, 30);

    heed_draw_list_destroy(list);
    heed_world_destroy(world);
    return 0;
}
