#include "robustness/game.h"

#include "world/invariants.h"

void hash_bytes(uint32_t* hash, const void* bytes, size_t size) {
    for (size_t i = 0; i < size; i++) {
        *hash = (*hash ^ ((const uint8_t*)bytes)[i]) * 16777619u;
    }
}

static heed_sphere random_sphere(game* g) {
    heed_vec3 position = random_point(&g->r, 60);
    return make_sphere(position.x, position.z);
}

// ---- Coming and going ----

static void spawn_object(game* g, uint32_t index) {
    heed_object_def def = make_object_def(1, index % 2 ? HEED_OBJECT_STATIC : 0);
    heed_sphere sphere = random_sphere(g);
    heed_object_id* id = &g->objects[index];
    bool is_box = random_one_in(&g->r, 3);
    RETRY_UNTIL_OK(g, is_box ? heed_world_add_box(g->world, &def, heed_box_from_sphere(sphere), id)
                             : heed_world_add_sphere(g->world, &def, sphere, id));
    if (index % 4 == 0) {
        RETRY_UNTIL_OK(g, heed_budget_add_member(g->budget, *id));
    }
    if (index % 32 == 4) {
        CHECK_OK(heed_budget_set_leader(g->budget, *id, g->objects[index - 4]));
        CHECK_OK(heed_budget_set_floor(g->budget, HEED_ALL_CHANNELS, *id, 0, 100000000));
    }
}

static void spawn_wall(game* g, uint32_t index) {
    heed_scene* scene = heed_world_get_scene(g->world);
    heed_vec3 position = random_sphere(g).center;
    heed_mat4 transform = make_translation(position.x, 0, position.z);
    heed_mesh_def def = make_square_def();
    heed_mesh_id mesh = {0};
    RETRY_UNTIL_OK(g, heed_scene_add_mesh(scene, &def, &mesh));
    RETRY_UNTIL_OK(g, heed_scene_add_occluder(scene, mesh, &transform, &g->walls[index]));
    CHECK_OK(heed_scene_remove_mesh(scene, mesh));
}

/// Nearly every rate is new, so those that have been left must be forgotten.
static void spawn_task(game* g, uint32_t index) {
    heed_rate rate = heed_every_ns(50000000 + random_below(&g->r, 500000000));
    RETRY_UNTIL_OK(g, heed_scheduler_add_task(g->scheduler, rate, index, &g->tasks[index]));
}

static void spawn_guest(game* g) {
    heed_view view = make_view_at(random_sphere(g).center.x, HEED_COUNTS_BOTH);
    view.resolution = (heed_resolution){32, 16};
    RETRY_UNTIL_OK(g, heed_world_add_view(g->world, &view, HEED_VIEW_EVENTS, &g->guest));
}

static void create_layers(game* g) {
    heed_world_def world = make_banded_def();
    heed_budget_def budget = heed_default_budget_def();
    heed_group_def group = heed_default_group_def();
    heed_scheduler_def scheduler = heed_default_scheduler_def();
    heed_queue_def queue = heed_default_queue_def();
    world.allocator = budget.allocator = group.allocator = scheduler.allocator = queue.allocator =
        make_test_allocator(&g->tracker);
    scheduler.cap.max_ticks = 5;
    RETRY_UNTIL_OK(g, heed_world_create(&world, &g->world));
    budget.world = g->world;
    RETRY_UNTIL_OK(g, heed_budget_create(&budget, &g->budget));
    RETRY_UNTIL_OK(g, heed_group_create(&group, &g->group));
    RETRY_UNTIL_OK(g, heed_scheduler_create(&scheduler, &g->scheduler));
    RETRY_UNTIL_OK(g, heed_queue_create(&queue, &g->queue));

    heed_channel_def channel = heed_default_channel_def();
    channel.visible_tiers[0] = channel.visible_tiers[1] = channel.hidden_tiers[0] = 0;
    channel.tiers[0].max_members = 6;
    channel.tiers[1].rate = heed_every_frames(16);
    channel.max_transitions = 2;
    channel.min_dwell_ns = 50000000;
    RETRY_UNTIL_OK(g, heed_budget_add_channel(g->budget, &channel, NULL));
}

void game_start(game* g, uint32_t fail_in) {
    *g = (game){.tracker = {.fail_in = fail_in}, .r = {1}};
    create_layers(g);
    heed_view view = make_simple_view();
    RETRY_UNTIL_OK(g, heed_world_add_view(g->world, &view, 0, &g->player));
    spawn_guest(g);
    for (uint32_t i = 0; i < GAME_OBJECTS; i++) {
        spawn_object(g, i);
        // So that arrays grow while there are events, transitions and ticks to be read.
        if (i % 50 == 0) {
            update(g->world);
            CHECK_OK(heed_budget_update(g->budget, 1));
        }
    }
    for (uint32_t i = 0; i < GAME_WALLS; i++) {
        spawn_wall(g, i);
    }
    for (uint32_t i = 0; i < GAME_TASKS; i++) {
        spawn_task(g, i);
    }
    // One to a block, so that the stores have to grow for them.
    for (uint32_t i = 0; i < GAME_ROWS; i++) {
        RETRY_UNTIL_OK(g, heed_world_set_rows(g->world, i * 64, &g->objects[GAME_OBJECTS - 1 - i], 1));
    }
    RETRY_UNTIL_OK(g, heed_world_optimize(g->world));
}

void game_end(game* g) {
    check_invariants(g->world);
    heed_queue_destroy(g->queue);
    heed_scheduler_destroy(g->scheduler);
    heed_group_destroy(g->group);
    heed_budget_destroy(g->budget);
    heed_world_destroy(g->world);
    CHECK_EQUAL(g->tracker.bytes, 0);
}

// ---- A frame ----

static void replace_entities(game* g) {
    uint32_t index = random_below(&g->r, GAME_OBJECTS);
    CHECK_OK(heed_world_remove_object(g->world, g->objects[index]));
    spawn_object(g, index);
    if (g->frame % 4 == 0) {
        index = random_below(&g->r, GAME_TASKS);
        CHECK_OK(heed_scheduler_remove_task(g->scheduler, g->tasks[index]));
        spawn_task(g, index);
    }
    if (g->frame % 8 == 0) {
        index = random_below(&g->r, GAME_WALLS);
        CHECK_OK(heed_scene_remove_occluder(heed_world_get_scene(g->world), g->walls[index]));
        spawn_wall(g, index);
    }
    if (g->frame % 128 == 5) {
        CHECK_OK(heed_world_remove_view(g->world, g->guest));
        spawn_guest(g);
    }
    heed_item_id item = {0};
    RETRY_UNTIL_OK(g, heed_queue_push(g->queue, (int32_t)(index % 7), index, NULL));
    RETRY_UNTIL_OK(g, heed_queue_push(g->queue, 9, index, &item));
    CHECK_OK(heed_queue_cancel(g->queue, item));
}

/// The object may have been replaced since it was given its row, so it is given it again.
static void move_a_row(game* g) {
    uint32_t index = g->frame % GAME_ROWS;
    const heed_object_id* id = &g->objects[GAME_OBJECTS - 1 - index];
    heed_sphere sphere = random_sphere(g);
    heed_box box = heed_box_from_sphere(sphere);
    RETRY_UNTIL_OK(g, heed_world_set_rows(g->world, index * 64, id, 1));
    CHECK_OK(get_object(g->world, *id).is_box ? heed_world_move_box_rows(g->world, index * 64, &box, 1, 0)
                                              : heed_world_move_sphere_rows(g->world, index * 64, &sphere, 1, 0));
}

static void hash_items(game* g, const void* items, uint32_t count, size_t item_size) {
    hash_bytes(&g->hash, items, count * item_size);
    g->work += count;
}

void game_run_frame(game* g) {
    replace_entities(g);
    // The movers change every 64 frames, so objects keep leaving the tree and coming to rest.
    heed_sphere spheres[GAME_MOVERS];
    for (uint32_t i = 0; i < GAME_MOVERS; i++) {
        spheres[i] = random_sphere(g);
    }
    const heed_object_id* movers = g->objects + g->frame / 64 * GAME_MOVERS % (GAME_OBJECTS - GAME_MOVERS - GAME_ROWS);
    RETRY_UNTIL_OK(g, heed_world_move_spheres(g->world, movers, spheres, GAME_MOVERS, sizeof *spheres));
    move_a_row(g);
    heed_view view = make_view_at(fabsf((float)(g->frame % 200) - 100) - 50, HEED_COUNTS_BOTH);
    set_view(g->world, g->player, view);

    heed_world_events events = update(g->world);
    CHECK_OK(heed_budget_update(g->budget, 16666667));
    CHECK_OK(heed_scheduler_update(g->scheduler, 16666667));
    RETRY_UNTIL_OK(g, heed_group_update(g->group, &view, spheres, g->frame % GAME_MOVERS, sizeof *spheres));

    heed_transitions transitions = heed_budget_get_transitions(g->budget);
    heed_member_ticks member_ticks = heed_budget_get_ticks(g->budget, 0);
    heed_ticks ticks = heed_scheduler_get_ticks(g->scheduler);
    heed_group_events group_events = heed_group_get_events(g->group);
    heed_queue_items items = heed_queue_flush(g->queue, g->frame % 32 == 31 ? INT32_MIN : 6);
    hash_items(g, events.items, events.count, sizeof *events.items);
    hash_items(g, transitions.items, transitions.count, sizeof *transitions.items);
    hash_items(g, member_ticks.items, member_ticks.count, sizeof *member_ticks.items);
    hash_items(g, ticks.items, ticks.count, sizeof *ticks.items);
    hash_items(g, group_events.items, group_events.count, sizeof *group_events.items);
    hash_items(g, items.items, items.count, sizeof *items.items);
    g->work += heed_world_get_stats(g->world).tested_count;
    g->frame++;
}
