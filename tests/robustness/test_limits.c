// A count past a limit is rejected before any array is read or any memory is asked for. Every array here has one
// element, so a sanitizer sees a call that reads first.
#include "occlusion/fixture.h"

#define CHECK_TOO_MANY(call) CHECK_EQUAL(call, HEED_ERROR_TOO_MANY_OBJECTS)

static allocation_tracker tracker;

static const uint32_t excesses[] = {HEED_MAX_OBJECTS + 1, 1u << 31, UINT32_MAX};

static void check_world(heed_world* world, heed_object_id id, uint32_t count) {
    heed_object_def def = heed_default_object_def();
    heed_sphere sphere = make_sphere(0, 0);
    heed_box box = make_wall(0, 1, 0);
    CHECK_TOO_MANY(heed_world_reserve(world, count, count));
    CHECK_TOO_MANY(heed_world_add_spheres(world, &def, &sphere, count, sizeof sphere, NULL, &id));
    CHECK_TOO_MANY(heed_world_add_boxes(world, &def, &box, count, sizeof box, NULL, &id));
    CHECK_TOO_MANY(heed_world_move_spheres(world, &id, &sphere, count, sizeof sphere));
    CHECK_TOO_MANY(heed_world_move_boxes(world, &id, &box, count, sizeof box));
    CHECK_TOO_MANY(heed_world_remove_objects(world, &id, count));
    CHECK_TOO_MANY(heed_world_set_layers(world, &id, &(uint32_t){1}, count, 4));
    CHECK_TOO_MANY(heed_world_set_flags(world, &id, &(uint32_t){1}, count, 4));
    CHECK_TOO_MANY(heed_world_set_distance_scales(world, &id, &(float){1}, count, 4));
    CHECK_TOO_MANY(heed_world_set_user_data(world, &id, &(uint64_t){1}, count, 8));
    CHECK_TOO_MANY(heed_world_set_table_indices(world, &id, &(uint16_t){0}, count, 2));
    CHECK_TOO_MANY(heed_world_set_rows(world, 0, &id, count));
    CHECK_TOO_MANY(heed_world_move_sphere_rows(world, 0, &sphere, count, sizeof sphere));
    CHECK_TOO_MANY(heed_world_move_box_rows(world, 0, &box, count, sizeof box));
    CHECK_TOO_MANY(heed_world_get_objects(world, &id, count, &(heed_object){0}));
    CHECK_TOO_MANY(heed_world_get_user_data(world, &id, count, &(uint64_t){0}));
    CHECK_TOO_MANY(heed_world_get_distances(world, sphere.center, &id, count, &(float){0}));
    CHECK_TOO_MANY(heed_world_get_states(world, HEED_COMBINED, &id, count, &(heed_state){0}));
}

static void check_scene(heed_scene* scene, heed_mesh_id mesh, heed_occluder_id id, uint32_t count) {
    heed_mat4 transform = make_translation(0, 0, 0);
    CHECK_TOO_MANY(heed_scene_add_occluders(scene, mesh, &transform, count, sizeof transform, &id));
    CHECK_TOO_MANY(heed_scene_move_occluders(scene, &id, &transform, count, sizeof transform));
    CHECK_TOO_MANY(heed_scene_remove_occluders(scene, &id, count));
    CHECK_TOO_MANY(heed_scene_enable_occluders(scene, &id, count, false));
    CHECK_TOO_MANY(heed_scene_set_layers(scene, &id, &(uint32_t){1}, count, 4));
    heed_mesh_def def = make_square_def();
    def.triangle_count = count == excesses[0] ? HEED_MAX_TRIANGLES + 1 : count;
    CHECK_EQUAL(heed_scene_add_mesh(scene, &def, &mesh), HEED_ERROR_TOO_MANY_TRIANGLES);
}

static void check_budget(heed_budget* budget, heed_object_id id, uint32_t count) {
    CHECK_TOO_MANY(heed_budget_reserve(budget, count));
    CHECK_TOO_MANY(heed_budget_add_members(budget, &id, count));
    CHECK_TOO_MANY(heed_budget_remove_members(budget, &id, count));
    CHECK_TOO_MANY(heed_budget_set_floors(budget, 0, &id, count, 0, HEED_FOREVER));
    CHECK_TOO_MANY(heed_budget_set_leaders(budget, &id, count, id));
    CHECK_TOO_MANY(heed_budget_get_tiers(budget, 0, &id, count, &(uint8_t){0}));
    CHECK_TOO_MANY(heed_budget_get_blends(budget, 0, &id, count, &(float){0}));
}

static void worlds_scenes_and_budgets_reject_at_once(void) {
    heed_world_def world_def = make_banded_def();
    heed_budget_def def = heed_default_budget_def();
    world_def.allocator = def.allocator = make_test_allocator(&tracker);
    def.world = create_world(world_def);
    def.preset = HEED_PRESET_SERVER;
    heed_budget* budget = NULL;
    CHECK_OK(heed_budget_create(&def, &budget));
    heed_object_id id = add_sphere_at(def.world, 0, 0);
    CHECK_OK(heed_budget_add_member(budget, id));
    heed_scene* scene = heed_world_get_scene(def.world);
    heed_mesh_id mesh = add_mesh(scene, make_square_def());
    heed_occluder_id occluder = add_occluder(scene, mesh, make_translation(0, 0, 0));
    tracker.fail_in = 1;
    for (size_t i = 0; i < COUNT_OF(excesses); i++) {
        check_world(def.world, id, excesses[i]);
        check_scene(scene, mesh, occluder, excesses[i]);
        check_budget(budget, id, excesses[i]);
    }
    // One more than the remaining capacity.
    heed_sphere sphere = make_sphere(0, 0);
    heed_object_def object = heed_default_object_def();
    heed_mat4 transform = make_translation(0, 0, 0);
    CHECK_TOO_MANY(heed_world_add_spheres(def.world, &object, &sphere, HEED_MAX_OBJECTS, sizeof sphere, NULL, &id));
    CHECK_TOO_MANY(heed_scene_add_occluders(scene, mesh, &transform, HEED_MAX_OBJECTS, sizeof transform, &occluder));
    CHECK_EQUAL(tracker.fail_in, 1);
    tracker.fail_in = 0;
    heed_budget_destroy(budget);
    heed_world_destroy(def.world);
}

static void interests_and_draw_lists_reject_at_once(void) {
    heed_interest_def def = heed_default_interest_def();
    heed_draw_list_def list_def = heed_default_draw_list_def();
    def.allocator = list_def.allocator = make_test_allocator(&tracker);
    def.world = create_world(make_banded_def());
    heed_interest* interest = NULL;
    heed_draw_list* list = NULL;
    heed_observer observer = heed_default_observer();
    heed_observer_id client;
    CHECK_OK(heed_interest_create(&def, &interest));
    CHECK_OK(heed_interest_add_observer(interest, &observer, &client));
    CHECK_OK(heed_draw_list_create(&list_def, &list));
    heed_object_id id = add_sphere_at(def.world, 0, 0);
    heed_view view = make_simple_view();
    heed_sphere sphere = make_sphere(0, 0);
    heed_cull_def objects = heed_default_cull_def();
    objects.spheres = &sphere;
    tracker.fail_in = 1;
    for (size_t i = 0; i < COUNT_OF(excesses); i++) {
        uint32_t count = objects.count = excesses[i];
        CHECK_TOO_MANY(heed_interest_move_observers(interest, &client, &sphere.center, count, sizeof sphere));
        CHECK_TOO_MANY(heed_interest_set_pinned(interest, client, &id, count, true));
        CHECK_TOO_MANY(heed_interest_set_hidden(interest, client, &id, count, true));
        CHECK_TOO_MANY(heed_interest_set_weights(interest, client, &id, &(float){1}, count, sizeof(float)));
        CHECK_TOO_MANY(heed_interest_set_instances(interest, &id, &(uint32_t){1}, count, sizeof(uint32_t)));
        CHECK_TOO_MANY(heed_interest_mark_changed(interest, &id, count));
        CHECK_TOO_MANY(heed_interest_requeue_sends(interest, client, &(heed_send){0}, count));
        CHECK_TOO_MANY(heed_interest_set_links(interest, &id, count, id));
        CHECK_TOO_MANY(heed_interest_set_payloads(interest, &id, &(heed_payload){0}, count, sizeof(heed_payload)));
        CHECK_TOO_MANY(heed_cull_to_draws(&view, NULL, &objects, &(uint16_t){0}, 2, list, NULL));
        CHECK_EQUAL(heed_draw_list_set_tables(list, &(heed_detail_table){0}, count), HEED_ERROR_TOO_MANY_TABLES);
    }
    CHECK_EQUAL(tracker.fail_in, 1);
    tracker.fail_in = 0;
    heed_draw_list_destroy(list);
    heed_interest_destroy(interest);
    heed_world_destroy(def.world);
}

static void groups_schedulers_and_queues_reject_at_once(void) {
    heed_group_def group_def = heed_default_group_def();
    heed_scheduler_def scheduler_def = heed_default_scheduler_def();
    heed_queue_def queue_def = heed_default_queue_def();
    group_def.allocator = scheduler_def.allocator = queue_def.allocator = make_test_allocator(&tracker);
    heed_group* group = NULL;
    heed_scheduler* scheduler = NULL;
    heed_queue* queue = NULL;
    heed_rate rate = heed_every_frames(1);
    heed_task_id task;
    heed_item_id item;
    CHECK_OK(heed_group_create(&group_def, &group));
    CHECK_OK(heed_scheduler_create(&scheduler_def, &scheduler));
    CHECK_OK(heed_queue_create(&queue_def, &queue));
    CHECK_OK(heed_scheduler_add_task(scheduler, rate, 0, &task));
    CHECK_OK(heed_queue_push(queue, 0, 0, &item));
    heed_view view = make_simple_view();
    heed_sphere sphere = make_sphere(0, 0);
    tracker.fail_in = 1;
    for (size_t i = 0; i < COUNT_OF(excesses); i++) {
        uint32_t count = excesses[i], fewer = count - 1;
        CHECK_TOO_MANY(heed_group_reserve(group, count));
        CHECK_TOO_MANY(heed_group_update(group, &view, &sphere, count, sizeof sphere));
        CHECK_TOO_MANY(heed_scheduler_add_tasks(scheduler, &rate, fewer, sizeof rate, NULL, &task));
        CHECK_TOO_MANY(heed_scheduler_remove_tasks(scheduler, &task, count));
        CHECK_TOO_MANY(heed_scheduler_set_rates(scheduler, &task, &rate, count, sizeof rate));
        CHECK_TOO_MANY(heed_scheduler_get_blends(scheduler, &task, count, &(float){0}));
        CHECK_TOO_MANY(heed_queue_push_items(queue, &(int32_t){0}, &(uint64_t){0}, fewer, &item));
        CHECK_TOO_MANY(heed_queue_cancel_items(queue, &item, count));
    }
    CHECK_EQUAL(tracker.fail_in, 1);
    tracker.fail_in = 0;
    heed_queue_destroy(queue);
    heed_scheduler_destroy(scheduler);
    heed_group_destroy(group);
}

int main(void) {
    RUN(groups_schedulers_and_queues_reject_at_once);
    RUN(interests_and_draw_lists_reject_at_once);
    RUN(worlds_scenes_and_budgets_reject_at_once);
    return 0;
}
