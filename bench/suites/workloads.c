// A world of a million against the vector loop, under what games do to it.
#include "harness/replay.h"
#include "harness/report.h"
#include "suites/suites.h"

#include <stdio.h>

enum {
    ALL = REPLAY_OBJECTS,
    TENTH = REPLAY_OBJECTS / 10,
    /// How many objects start, stop, come or go in a frame.
    TURNOVER = 1000,
    PASSES = 3,
};

// ---- What the game does ----

/// Marks `count` objects as changed, from index `first` in the game's order, which wraps round.
static void mark_changed(game_data* game, uint32_t first, uint32_t count) {
    game->changed_count = count;
    for (uint32_t i = 0; i < count; i++) {
        game->changed[i] = game->order[(first + i) % ALL];
    }
}

static void step_object(game_data* game, uint32_t object) {
    game->scene.spheres[object].center.x += game->scene.velocities[object].x;
    game->scene.spheres[object].center.z += game->scene.velocities[object].z;
}

static void walk_objects(game_data* game, uint32_t first, uint32_t count) {
    mark_changed(game, first, count);
    for (uint32_t i = 0; i < count; i++) {
        step_object(game, game->changed[i]);
    }
}

static void walk_movers(game_data* game, [[maybe_unused]] uint32_t frame) {
    walk_objects(game, 0, game->scene.mover_count);
}

/// Both sides read the game's own array, so there is no list of changes to pack.
static void walk_array(game_data* game, [[maybe_unused]] uint32_t frame) {
    for (uint32_t i = 0; i < ALL; i++) {
        step_object(game, i);
    }
}

static void walk_sliding_window(game_data* game, uint32_t frame) {
    walk_objects(game, frame * TURNOVER, TENTH);
}

static void walk_once_settled(game_data* game, uint32_t frame) {
    walk_objects(game, 0, frame >= SETTLING_FRAMES ? TENTH : 0);
}

static void cut_camera(game_data* game, uint32_t frame) {
    heed_vec3 position = random_point(&game->random, game->scene.side / 2);
    position.y = 0;
    game->camera = make_camera_pose(&game->scene, frame, position, random_float(&game->random, 0, 2 * M_PI));
}

/// Replaces the changed objects with new spheres, in the square of `side` about (x, z).
static void scatter_changed(game_data* game, float x, float z, float side) {
    for (uint32_t i = 0; i < game->changed_count; i++) {
        heed_sphere sphere = random_field_sphere(&game->random, side);
        sphere.center.x += x;
        sphere.center.z += z;
        game->scene.spheres[game->changed[i]] = sphere;
    }
}

static void stream_scattered(game_data* game, uint32_t frame) {
    mark_changed(game, frame * TURNOVER, TURNOVER);
    scatter_changed(game, 0, 0, game->scene.side);
}

/// The map is laid out in columns of square chunks, and advances along +X. Each chunk replaces the oldest one.
static void load_chunk(game_data* game, uint32_t chunk) {
    enum {
        ROWS = 32
    };
    uint32_t column = chunk / ROWS, row = chunk % ROWS;
    float side = game->scene.side / ROWS, start = (side - game->scene.side) / 2;
    mark_changed(game, chunk * TURNOVER, TURNOVER);
    scatter_changed(game, start + (float)column * side, start + (float)row * side, side);
}

static void lay_out_chunks(game_data* game) {
    for (uint32_t chunk = 0; chunk < ALL / TURNOVER; chunk++) {
        load_chunk(game, chunk);
    }
}

static void stream_chunks(game_data* game, uint32_t frame) {
    load_chunk(game, ALL / TURNOVER + frame);
    // The camera keeps to the middle of what is loaded.
    shift_camera_pose(&game->camera, (float)frame * game->scene.side * TURNOVER / ALL);
}

/// These span much of the map, so a node that holds one is of no use for ruling out its neighbours.
static void make_some_huge(game_data* game) {
    for (uint32_t i = 0; i < ALL; i += 100) {
        game->scene.spheres[i].radius = random_float(&game->random, game->scene.side / 4, game->scene.side);
    }
}

// ---- Submitting the changes to heed ----

static void move_by_id(world_fixture* fixture, game_data* game) {
    require(heed_world_move_spheres(fixture->world, game->changed_ids, game->changed_spheres, game->changed_count,
                                    sizeof(heed_sphere)));
}

static void assign_rows(world_fixture* fixture) {
    require(heed_world_set_rows(fixture->world, 0, fixture->ids, ALL));
}

static void move_by_row(world_fixture* fixture, game_data* game) {
    require(heed_world_move_sphere_rows(fixture->world, 0, game->scene.spheres, ALL, sizeof(heed_sphere)));
}

static void remove_and_add(world_fixture* fixture, game_data* game) {
    heed_object_def def = heed_default_object_def();
    def.flags = HEED_OBJECT_STATIC;
    require(heed_world_remove_objects(fixture->world, game->changed_ids, game->changed_count));
    require(heed_world_add_spheres(fixture->world, &def, game->changed_spheres, game->changed_count,
                                   sizeof(heed_sphere), nullptr, game->changed_ids));
}

// ---- The benchmarks ----

static const struct {
    const char* name;
    workload work;
} workloads[] = {
    {"rest", {.frames = 200}},
    {"cut", {.frames = 100, .advance = cut_camera}},
    {"tenth_moving", {.frames = 200, .mover_count = TENTH, .advance = walk_movers, .submit = move_by_id}},
    {"waking", {.frames = 200, .is_shuffled = true, .advance = walk_sliding_window, .submit = move_by_id}},
    {"streaming",
     {.frames = 200, .is_shuffled = true, .replaces = true, .advance = stream_scattered, .submit = remove_and_add}},
    {"mass_wake", {.frames = 8, .is_shuffled = true, .advance = walk_once_settled, .submit = move_by_id}},
    {"all_moving", {.frames = 100, .mover_count = ALL, .advance = walk_movers, .submit = move_by_id}},
    {"all_moving_by_array",
     {.frames = 100, .mover_count = ALL, .set_up_world = assign_rows, .advance = walk_array, .submit = move_by_row}},
    {"all_shuffled",
     {.frames = 100, .mover_count = ALL, .is_shuffled = true, .advance = walk_movers, .submit = move_by_id}},
};

/// The loop's frames are all alike, so its mean is what heed's slow frames are compared with too.
static void measure_workload(const char* name, const workload* work) {
    replay_result result = replay_workload(name, work, PASSES);
    report_frame_times(name, "heed", result.heed);
    report_frame_times(name, "vector_loop", result.vector_loop);
    report_figure(result.vector_loop.mean_us / result.heed.mean_us, "%s", name);
    report_figure(result.vector_loop.mean_us / result.heed.p99_us, "%s.p99", name);
    report_figure(result.vector_loop.mean_us / result.heed.worst_us, "%s.worst", name);
}

static void measure_mixed_sizes(const char* name) {
    replay_result even = replay_workload(name, &(workload){.frames = 100}, PASSES);
    replay_result mixed = replay_workload(name, &(workload){.frames = 100, .arrange_field = make_some_huge}, PASSES);
    report_frame_times(name, "even", even.heed);
    report_frame_times(name, "mixed", mixed.heed);
    report_figure(mixed.vector_loop.mean_us / mixed.heed.mean_us, "%s.vs_vector_loop", name);
    report_figure(mixed.heed.mean_us / even.heed.mean_us, "%s.slowdown", name);
}

/// Streams until every object has been replaced twice, to show whether the index degrades.
static void measure_long_streaming(const char* name, workload work) {
    work.frames = 2 * ALL / TURNOVER;
    work.replaces = true;
    work.submit = remove_and_add;
    replay_result result = replay_workload(name, &work, 1);
    report_figure(result.heed.median_us, "%s.median_us", name);
    report_figure(result.heed.p99_us, "%s.p99_us", name);
    report_figure(result.heed.worst_us, "%s.worst_us", name);
    report_figure(100.0 * result.stats.resting_count / ALL, "%s.percent_in_tree", name);
    report_figure(result.heed.p99_us / result.heed.median_us, "%s.p99_over_median", name);
    report_figure(result.vector_loop.mean_us / result.heed.mean_us, "%s.vs_vector_loop", name);
}

static void measure_scattered_streaming(const char* name) {
    measure_long_streaming(name, (workload){.advance = stream_scattered});
}

static void measure_chunk_streaming(const char* name) {
    measure_long_streaming(name, (workload){.arrange_field = lay_out_chunks, .advance = stream_chunks});
}

void run_workloads_suite(void) {
    for (size_t i = 0; i < sizeof workloads / sizeof workloads[0]; i++) {
        char name[64];
        snprintf(name, sizeof name, "world.vs_vector_loop.%s", workloads[i].name);
        if (is_selected(name)) {
            measure_workload(name, &workloads[i].work);
        }
    }
    run_if_selected("world.mixed_sizes", measure_mixed_sizes);
    run_if_selected("world.streaming", measure_scattered_streaming);
    run_if_selected("world.chunk_streaming", measure_chunk_streaming);
}
