// Every allocation may fail, every byte is given back, and a frame allocates nothing.
#include "occlusion/city.h"

enum {
    BATCH = 70
};

typedef struct level {
    allocation_tracker tracker;
    heed_scene* scene;
    heed_depth_buffer *buffer, *unreserved_buffer;
    heed_world* world;
    heed_view_id view, second_view;
    heed_mesh_id mesh;
    heed_occluder_id ids[BATCH];
} level;

static heed_view make_view_with_width(uint32_t width) {
    heed_view view = make_occluding_view();
    view.resolution.width = width;
    return view;
}

typedef enum step {
    CREATE_SCENE,
    CREATE_BUFFER,
    CREATE_UNRESERVED_BUFFER,
    ADD_MESH,
    ADD_OCCLUDER,
    DRAW_UNRESERVED,
    ADD_OCCLUDERS,
    ADD_BOX_MESH,
    CREATE_WORLD,
    ADD_VIEW,
    ADD_TO_WORLD,
    ADD_VIEW_WITHOUT_RESOLUTION,
    SET_FIRST_RESOLUTION,
    /// Enough of them to outgrow every table.
    ADD_BOXES,
    STEP_COUNT = ADD_BOXES + 80,
} step;

static heed_result take_step(level* l, step what) {
    heed_scene_def scene_def = heed_default_scene_def();
    heed_depth_buffer_def buffer_def = heed_default_depth_buffer_def();
    heed_world_def world_def = heed_default_world_def();
    scene_def.allocator = buffer_def.allocator = world_def.allocator = make_test_allocator(&l->tracker);
    heed_mesh_def mesh_def = make_square_def();
    heed_mat4 behind = make_translation(0, 0, 50);
    heed_view view = make_occluding_view(), unoccluded = make_simple_view();
    switch (what) {
    case CREATE_SCENE:
        return heed_scene_create(&scene_def, &l->scene);
    case CREATE_UNRESERVED_BUFFER:
        return heed_depth_buffer_create(&buffer_def, &l->unreserved_buffer);
    case CREATE_BUFFER:
        buffer_def.resolution = view.resolution;
        return heed_depth_buffer_create(&buffer_def, &l->buffer);
    case ADD_MESH:
        return heed_scene_add_mesh(l->scene, &mesh_def, &l->mesh);
    case ADD_OCCLUDER:
        return heed_scene_add_occluder(l->scene, l->mesh, NULL, l->ids);
    case DRAW_UNRESERVED:
        return heed_depth_buffer_draw(l->unreserved_buffer, l->scene, &view);
    case ADD_OCCLUDERS:
        return heed_scene_add_occluders(l->scene, l->mesh, &behind, BATCH, 0, l->ids);
    case ADD_BOX_MESH:
        return heed_scene_add_box_mesh(l->scene, make_wall(0, 1, 0), &l->mesh);
    case CREATE_WORLD:
        return heed_world_create(&world_def, &l->world);
    case ADD_VIEW:
        return heed_world_add_view(l->world, &view, HEED_VIEW_EVENTS, &l->view);
    case ADD_TO_WORLD:
        return heed_scene_add_box(heed_world_get_scene(l->world), make_wall(-5, 5, -10), NULL, l->ids);
    case ADD_VIEW_WITHOUT_RESOLUTION:
        return heed_world_add_view(l->world, &unoccluded, 0, &l->second_view);
    case SET_FIRST_RESOLUTION:
        return heed_world_set_view(l->world, l->second_view, &view);
    default:
        return heed_scene_add_box(l->scene, make_wall(0, 1, 0), &behind, l->ids);
    }
}

static void check_nothing_is_drawn(const level* l, step what) {
    heed_view view = make_occluding_view();
    bool is_occluded;
    if (what == DRAW_UNRESERVED) {
        CHECK_EQUAL(heed_depth_buffer_test_sphere(l->unreserved_buffer, &view, make_sphere(0, -20), &is_occluded),
                    HEED_ERROR_OTHER_VIEW);
    } else if (what == SET_FIRST_RESOLUTION) {
        update(l->world);
        CHECK(get_view_buffer(l->world, l->second_view) == NULL);
    }
}

static void each_allocation_fails_in_turn(void) {
    uint32_t failure_count = 0;
    for (bool has_failed = true; has_failed; failure_count += has_failed) {
        level l = {.tracker.fail_in = failure_count + 1};
        has_failed = false;
        for (step what = 0; what < STEP_COUNT; what++) {
            heed_scene_stats before = heed_scene_get_stats(l.scene);
            heed_result result = take_step(&l, what);
            if (result == HEED_OK) {
                continue;
            }
            CHECK_EQUAL(result, HEED_ERROR_OUT_OF_MEMORY);
            heed_scene_stats after = heed_scene_get_stats(l.scene);
            CHECK(after.mesh_count == before.mesh_count && after.occluder_count == before.occluder_count);
            check_nothing_is_drawn(&l, what);
            CHECK_OK(take_step(&l, what));
            has_failed = true;
        }
        CHECK(has_failed == (l.tracker.fail_in == 0));
        CHECK(scene_hides(l.scene, make_sphere(0, -20)) &&
              scene_hides(heed_world_get_scene(l.world), make_sphere(0, -20)));
        CHECK_EQUAL(heed_world_get_stats(l.world).view_count, 2);
        update(l.world);
        heed_view view = make_occluding_view();
        CHECK(hides_sphere(get_view_buffer(l.world, l.second_view), &view, make_sphere(0, -20)));
        CHECK(hides_sphere(l.unreserved_buffer, &view, make_sphere(0, -20)));
        CHECK_EQUAL(l.tracker.bytes, heed_scene_get_stats(l.scene).bytes + heed_depth_buffer_get_stats(l.buffer).bytes +
                                         heed_depth_buffer_get_stats(l.unreserved_buffer).bytes +
                                         heed_world_get_stats(l.world).bytes);
        heed_world_destroy(l.world);
        heed_depth_buffer_destroy(l.buffer);
        heed_depth_buffer_destroy(l.unreserved_buffer);
        heed_scene_destroy(l.scene);
        CHECK_EQUAL(l.tracker.bytes, 0);
    }
    CHECK(failure_count > STEP_COUNT - ADD_BOXES);
}

static void a_frame_allocates_nothing(void) {
    level l = {0};
    for (step what = 0; what < ADD_BOX_MESH; what++) {
        CHECK_OK(take_step(&l, what));
    }
    CHECK_OK(take_step(&l, CREATE_WORLD));
    CHECK_OK(take_step(&l, ADD_VIEW));
    add_wall(heed_world_get_scene(l.world), make_wall(-5, 5, -10));
    heed_object_id object = add_sphere_at(l.world, 0, -40);
    rng r = {1};
    for (uint32_t frame = 0; frame < 50; frame++) {
        for (int i = 0; i < BATCH; i++) {
            heed_vec3 to = random_point(&r, frame % 2 ? 10 : 1000);
            heed_mat4 transform = make_translation(to.x, to.y, to.z);
            // A move may want memory for a better tree, but must do without.
            l.tracker.fail_in = 1;
            CHECK_OK(heed_scene_move_occluder(l.scene, l.ids[i], &transform));
            l.tracker.fail_in = 0;
            CHECK_OK(heed_scene_enable_occluder(l.scene, l.ids[i], random_one_in(&r, 2)));
        }
        uint32_t allocation_count = l.tracker.allocation_count;
        CHECK_OK(heed_scene_shift(l.scene, (heed_vec3){0.01f, 0, 0}));
        heed_view view = make_view_with_width(200 + frame * 150);
        CHECK_OK(heed_depth_buffer_draw(l.buffer, l.scene, &view));
        CHECK(hides_sphere(l.buffer, &view, make_sphere(0, -40)));
        set_view(l.world, l.view, frame % 3 == 1 ? make_simple_view() : view);
        update(l.world);
        CHECK_EQUAL(heed_state_is_visible(get_combined_state(l.world, object)), frame % 3 == 1);
        CHECK_EQUAL(l.tracker.allocation_count, allocation_count);
    }
    heed_world_destroy(l.world);
    heed_depth_buffer_destroy(l.buffer);
    heed_depth_buffer_destroy(l.unreserved_buffer);
    heed_scene_destroy(l.scene);
}

static void no_update_of_a_walk_allocates(void) {
    allocation_tracker tracker = {0};
    heed_world_def def = make_banded_def();
    def.allocator = make_test_allocator(&tracker);
    def.workers = make_test_workers(2);
    city* c = create_city(def, 1);
    c->view_id = add_view(c->world, make_walk_view(STYLE_LENS, 0));
    for (uint32_t frame = 0; frame < 2 * CUT_PERIOD; frame++) {
        city_change_occluders(c);
        city_move_objects(c);
        heed_view view = make_walk_view(STYLE_LENS, frame);
        view.resolution = frame < 70 ? view.resolution : (heed_resolution){HEED_MAX_RESOLUTION, HEED_MAX_RESOLUTION};
        uint32_t allocation_count = tracker.allocation_count;
        city_update(c, &view);
        CHECK_EQUAL(tracker.allocation_count, allocation_count);
    }
    CHECK(get_view_stats(c->world, c->view_id).culled_by_occlusion > 0);
    destroy_city(c);
    CHECK_EQUAL(tracker.bytes, 0);
}

/// Returns whether the allocation of that number was reached.
static bool cull_to_draws_with_a_failure(uint32_t fail_in) {
    allocation_tracker tracker = {0};
    heed_world_def def = make_banded_def();
    def.allocator = make_test_allocator(&tracker);
    heed_world* world = create_world(def);
    add_wall(heed_world_get_scene(world), make_wall(-5, 5, -10));
    add_sphere_at(world, 0, -20);
    add_sphere_at(world, 15, -20);
    heed_draw_list* list = create_draw_list();
    const heed_view views[] = {make_view_with_width(200), make_view_with_width(900)};
    tracker.fail_in = fail_in;
    heed_result result = heed_world_cull_to_draws(world, views, 2, list);
    CHECK_EQUAL(result, tracker.fail_in == 0 ? HEED_ERROR_OUT_OF_MEMORY : HEED_OK);
    // Once a call has succeeded, the same call allocates nothing.
    tracker.fail_in = result == HEED_OK;
    CHECK_OK(heed_world_cull_to_draws(world, views, 2, list));
    CHECK(heed_draw_list_get_view(list, 0).count == 1 && heed_draw_list_get_view(list, 1).count == 1);
    heed_draw_list_destroy(list);
    heed_world_destroy(world);
    CHECK_EQUAL(tracker.bytes, 0);
    return result != HEED_OK;
}

static void each_allocation_of_an_occluded_draw_fails_in_turn(void) {
    uint32_t fail_in = 1;
    while (cull_to_draws_with_a_failure(fail_in)) {
        fail_in++;
    }
    CHECK(fail_in > 4);
}

static void streaming_does_not_grow_the_scene(void) {
    heed_scene* scene = create_scene();
    uint64_t bytes = 0;
    for (int round = 0; round < 20; round++) {
        heed_occluder_id ids[BATCH];
        for (int i = 0; i < BATCH; i++) {
            ids[i] = add_wall(scene, make_wall(0, 1, (float)(round * i)));
        }
        CHECK_OK(heed_scene_remove_occluders(scene, ids, BATCH));
        bytes = round == 0 ? heed_scene_get_stats(scene).bytes : bytes;
        CHECK_EQUAL(heed_scene_get_stats(scene).bytes, bytes);
    }
    heed_scene_destroy(scene);
}

int main(void) {
    RUN(each_allocation_fails_in_turn);
    RUN(a_frame_allocates_nothing);
    RUN(no_update_of_a_walk_allocates);
    RUN(each_allocation_of_an_occluded_draw_fails_in_turn);
    RUN(streaming_does_not_grow_the_scene);
}
