#include "game.h"

#include <math.h>

enum {
    MOVER_COUNT = 10,
    TABLE_COUNT = 1,
    CASTS_SHADOWS = 1,
    FIRST_ENTITY = 1000,
};

typedef struct chunk {
    heed_object_id ids[64];
    uint32_t first_row, count;
} chunk;

static uint32_t submitted_counts[8];

static void submit(uint32_t view, uint32_t table, uint32_t level, const uint64_t* entities, uint32_t count) {
    assert(table == 0 && level == 0 && entities[0] >= FIRST_ENTITY);
    submitted_counts[view] += count;
}

static float get_sphere_x(const heed_world* world, heed_object_id id) {
    heed_object object;
    check(heed_world_get_objects(world, &id, 1, &object));
    return object.sphere.center.x;
}

int main(void) {
    heed_world_def world_def = heed_default_world_def();
    heed_world* world;
    check(heed_world_create(&world_def, &world));
    const heed_detail_table tables[TABLE_COUNT] = {{.level_count = 1}};
    heed_sphere spheres[COUNT];
    heed_object_id ids[COUNT];
    uint64_t entities[COUNT];
    uint16_t table_indices[COUNT] = {0};
    fill_row(spheres);
    for (uint32_t i = 0; i < COUNT; i++) {
        entities[i] = FIRST_ENTITY + i;
    }
#include "loading-1.inc"

    const struct {
        heed_vec3 position, target;
        float angle, range;
    } spot = {eye, target, 1, 10}, lamp = {.position = {0, 0, -100}, .range = 5};
    heed_view views[8] = {view_ahead()};
    uint32_t view_count = 1;
#include "lights-1.inc"

#include "each-frame-1.inc"
    const uint32_t expected_counts[] = {COUNT, 9, 0, 0, 0, 0, 5, 5};
    for (uint32_t view = 0; view < 8; view++) {
        assert(submitted_counts[view] == expected_counts[view]);
    }

    {
        // This camera is far above the row of spheres, so it sees none of their shadows.
        const float lowest_ground = -10, filter_radius = 0.1f, bulb_radius = 0.1f;
        heed_view camera = views[0], cascade = views[6], spot_view = views[1];
        camera.camera.lens.position.y = 10000;
        heed_mat4 projection;
        check(heed_mat4_orthographic(10, 10, 0, 1000, HEED_DEPTH_ZERO_TO_ONE, &projection));
        cascade.camera = heed_matrix_camera(&projection, HEED_DEPTH_ZERO_TO_ONE);
#include "shadow-casters-1.inc"
        check(heed_world_cull_to_draws(world, (heed_view[]){camera, cascade, spot_view, views[1]}, 4, list));
        assert(heed_draw_list_get_view(list, 1).count == 0 && heed_draw_list_get_view(list, 2).count == 0);
        assert(heed_draw_list_get_view(list, 3).count == 9);
    }

    {
        chunk source = {{ids[0], ids[1], ids[2]}, 0, 3}, target = {.first_row = 64};
        uint32_t index = 0;
#include "an-ecs-1.inc"
        const heed_sphere source_bounds[] = {{{1, 0, -9}, 1}, {{2, 0, -9}, 1}}, target_bounds = {{3, 0, -9}, 1};
        check(heed_world_move_sphere_rows(world, source.first_row, source_bounds, source.count, sizeof(heed_sphere)));
        check(heed_world_move_sphere_rows(world, target.first_row, &target_bounds, target.count, sizeof(heed_sphere)));
        assert(get_sphere_x(world, ids[2]) == 1 && get_sphere_x(world, ids[1]) == 2 &&
               get_sphere_x(world, ids[0]) == 3);
    }

    const heed_vec3 scroll = {100, 50, 0};
    const heed_box sprites[] = {{{115, 50, 0}, {117, 52, 0}}, {{117, 50, 0}, {119, 52, 0}}};
    check(heed_world_add_boxes(world, &object_def, sprites, 2, sizeof sprites[0], NULL, ids));
#include "a-2d-game-1.inc"
    assert(heed_draw_list_get(list).count == 1 && heed_draw_list_get(list).indices[0] == ids[0].slot);
    heed_draw_list_destroy(list);
    heed_world_destroy(world);
}
