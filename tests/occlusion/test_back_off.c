// A world spends less on occluders that hide next to nothing, but loses nothing by it for long.
#include "occlusion/fixture.h"

enum {
    PEBBLE_COUNT = 600,
    /// A pillar hides the first few objects. The others are a crowd in plain view.
    HIDDEN_COUNT = 3,
    OBJECT_COUNT = HIDDEN_COUNT + 300,
    /// Backing off has begun after this many updates.
    BACK_OFF_FRAME = 32,
};

/// Hides the crowd once either has moved by CROWD_OFFSET.
static const heed_box idle_wall = {{-40, 3, -50}, {-12, 30, -50}};
static const float CROWD_OFFSET = 62;

typedef struct beach {
    heed_world* world;
    heed_view_id view_id;
    /// If this is not null, the results come from heed_world_cull_to_draws.
    heed_draw_list* draw_list;
    heed_occluder_id wall;
    heed_object_id ids[OBJECT_COUNT];
    uint32_t frame;
} beach;

static heed_sphere make_object_sphere(uint32_t index, float crowd_offset) {
    heed_vec3 p = random_point(&(rng){index}, 1);
    if (index < HIDDEN_COUNT) {
        return (heed_sphere){{0, 6 + 3 * (float)index, -70}, 0.5f};
    }
    return (heed_sphere){{28 + 4 * p.x - crowd_offset, 20 + 8 * p.y, -70 + p.z}, 0.5f};
}

/// The camera sways, so it never rests and never cuts.
static heed_view make_swaying_view(uint32_t frame) {
    heed_view view = make_simple_view();
    view.resolution = (heed_resolution){1000, 1000};
    view.camera.lens.position.x = 0.02f * fabsf((float)(frame % 50) - 25);
    return view;
}

static void create_beach(beach* b, bool has_draw_list) {
    *b = (beach){.world = create_world(heed_default_world_def())};
    heed_scene* scene = heed_world_get_scene(b->world);
    rng r = {1};
    for (int i = 0; i < PEBBLE_COUNT; i++) {
        float z = random_float(&r, -25, -8), x = z * random_float(&r, -1, 1);
        add_wall(scene, (heed_box){{x, -7, z}, {x + 0.2f, -6.8f, z + 0.2f}});
    }
    add_wall(scene, (heed_box){{-2, 0, -50}, {2, 15, -50}});
    b->wall = add_wall(scene, idle_wall);
    for (uint32_t i = 0; i < OBJECT_COUNT; i++) {
        b->ids[i] = add_sphere_with_def(b->world, make_object_def(1, 0), make_object_sphere(i, 0));
    }
    if (has_draw_list) {
        b->draw_list = create_draw_list();
    } else {
        b->view_id = add_view(b->world, make_swaying_view(0));
    }
}

static void destroy_beach(beach* b) {
    heed_draw_list_destroy(b->draw_list);
    heed_world_destroy(b->world);
}

/// Checks that the pillar hides its objects, and returns how many of the crowd are visible.
static uint32_t run_frame(beach* b) {
    heed_view view = make_swaying_view(b->frame++);
    if (b->draw_list != NULL) {
        CHECK_OK(heed_world_cull_to_draws(b->world, &view, 1, b->draw_list));
        heed_draws draws = heed_draw_list_get(b->draw_list);
        for (uint32_t i = 0; i < draws.count; i++) {
            CHECK(draws.indices[i] >= HIDDEN_COUNT);
        }
        return draws.count;
    }
    set_view(b->world, b->view_id, view);
    update(b->world);
    for (uint32_t i = 0; i < HIDDEN_COUNT; i++) {
        CHECK(!heed_state_is_visible(get_state(b->world, b->view_id, b->ids[i])));
    }
    return get_view_stats(b->world, b->view_id).visible_count;
}

static void run_frames_with_visible_crowd(beach* b, uint32_t frame_count) {
    for (uint32_t i = 0; i < frame_count; i++) {
        CHECK_EQUAL(run_frame(b), OBJECT_COUNT - HIDDEN_COUNT);
    }
}

/// The mean over `frame_count` updates.
static uint32_t measure_polygon_count(beach* b, uint32_t frame_count) {
    uint32_t sum = 0;
    for (uint32_t i = 0; i < frame_count; i++) {
        run_frames_with_visible_crowd(b, 1);
        sum += heed_depth_buffer_get_stats(get_view_buffer(b->world, b->view_id)).polygon_count;
    }
    return sum / frame_count;
}

static void the_polygon_count_falls_and_nothing_flickers(void) {
    beach b;
    create_beach(&b, false);
    uint32_t first_count = measure_polygon_count(&b, MAX_LAG);
    run_frames_with_visible_crowd(&b, BACK_OFF_FRAME);
    uint32_t later_count = measure_polygon_count(&b, 10 * MAX_LAG);
    printf("  %u polygons, and then %u\n", first_count, later_count);
    CHECK(first_count > PEBBLE_COUNT && later_count < first_count / 4);
    destroy_beach(&b);
}

static void move_wall_before_crowd(beach* b) {
    heed_mat4 transform = make_translation(CROWD_OFFSET * 0.75f, 0, 0);
    CHECK_OK(heed_scene_move_occluder(heed_world_get_scene(b->world), b->wall, &transform));
}

static void add_wall_before_crowd(beach* b) {
    add_wall(heed_world_get_scene(b->world), (heed_box){{10, 3, -50}, {35, 30, -50}});
}

static void move_crowd_behind_wall(beach* b) {
    for (uint32_t i = HIDDEN_COUNT; i < OBJECT_COUNT; i++) {
        CHECK_OK(heed_world_move_sphere(b->world, b->ids[i], make_object_sphere(i, CROWD_OFFSET)));
    }
}

/// The change comes at each phase of the period between selections in turn.
static void hiding_resumes_within_8_updates_once_a_wall_matters(void) {
    void (*const changes[])(beach*) = {move_wall_before_crowd, add_wall_before_crowd, move_crowd_behind_wall};
    for (uint32_t round = 0; round < 2 * COUNT_OF(changes) * MAX_LAG; round++) {
        beach b;
        create_beach(&b, round % 2);
        run_frames_with_visible_crowd(&b, BACK_OFF_FRAME + round / 2 % MAX_LAG);
        changes[round / 2 / MAX_LAG](&b);
        for (uint32_t lag = 0; lag < 3 * MAX_LAG; lag++) {
            uint32_t visible_count = run_frame(&b);
            CHECK(lag < MAX_LAG || visible_count == 0);
        }
        destroy_beach(&b);
    }
}

int main(void) {
    RUN(the_polygon_count_falls_and_nothing_flickers);
    RUN(hiding_resumes_within_8_updates_once_a_wall_matters);
}
