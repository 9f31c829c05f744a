#include "harness/replay.h"

#include "baselines/culling.h"
#include "harness/agreement.h"
#include "harness/report.h"

#include <stdlib.h>

static game_data make_game(const workload* work) {
    game_data game = {.scene = make_field(REPLAY_OBJECTS, REPLAY_OBJECTS),
                      .random = {3},
                      .order = allocate_zeroed(REPLAY_OBJECTS, sizeof *game.order),
                      .changed = allocate_zeroed(REPLAY_OBJECTS, sizeof *game.changed),
                      .changed_spheres = allocate_zeroed(REPLAY_OBJECTS, sizeof *game.changed_spheres),
                      .changed_ids = allocate_zeroed(REPLAY_OBJECTS, sizeof *game.changed_ids)};
    // Any object may start to walk, so all get a velocity.
    start_movers(&game.scene, REPLAY_OBJECTS);
    game.scene.mover_count = work->mover_count;
    for (uint32_t i = 0; i < REPLAY_OBJECTS; i++) {
        uint32_t other = work->is_shuffled ? random_below(&game.random, i + 1) : i;
        game.order[i] = game.order[other];
        game.order[other] = i;
    }
    if (work->arrange_field != nullptr) {
        work->arrange_field(&game);
    }
    return game;
}

static void free_game(game_data* game) {
    free_field(&game->scene);
    free(game->order);
    free(game->changed);
    free(game->changed_spheres);
    free(game->changed_ids);
}

static void advance(const workload* work, game_data* game, uint32_t frame) {
    game->camera = get_field_camera_pose(&game->scene, frame, 0);
    game->changed_count = 0;
    if (work->advance != nullptr) {
        work->advance(game, frame);
    }
}

/// Each side's turn lowers `fastest` where a frame beat it, and returns the number of events in the timed frames.
static uint64_t run_heed_pass(const workload* work, game_data* game, world_fixture* fixture, double* fastest) {
    uint64_t event_count = 0;
    for (uint32_t frame = 0; frame < SETTLING_FRAMES + work->frames; frame++) {
        advance(work, game, frame);
        for (uint32_t i = 0; i < game->changed_count; i++) {
            game->changed_ids[i] = fixture->ids[game->changed[i]];
            game->changed_spheres[i] = game->scene.spheres[game->changed[i]];
        }
        double start = get_time_us();
        if (work->submit != nullptr) {
            work->submit(fixture, game);
        }
        update_fixture(fixture, &game->camera);
        fastest[frame] = fmin(fastest[frame], get_time_us() - start);
        event_count += frame >= SETTLING_FRAMES ? heed_world_get_events(fixture->world).count : 0;
        for (uint32_t i = 0; i < game->changed_count && work->replaces; i++) {
            fixture->ids[game->changed[i]] = game->changed_ids[i];
        }
    }
    return event_count;
}

/// The loop reads the game's own array, so moves, adds and removes cost it nothing.
static uint64_t run_loop_pass(const workload* work, game_data* game, baseline_loop* loop, double* fastest) {
    uint64_t event_count = 0;
    for (uint32_t frame = 0; frame < SETTLING_FRAMES + work->frames; frame++) {
        advance(work, game, frame);
        for (uint32_t i = 0; i < game->changed_count && work->replaces; i++) {
            loop->states[game->changed[i]] = HEED_STATE_NEW;
        }
        double start = get_time_us();
        run_vector_loop(loop, &game->camera);
        fastest[frame] = fmin(fastest[frame], get_time_us() - start);
        event_count += frame >= SETTLING_FRAMES ? loop->event_count : 0;
    }
    return event_count;
}

static heed_world_stats run_both_passes(const char* name, const workload* work, double* heed_times,
                                        double* loop_times) {
    game_data heed_side = make_game(work), baseline_side = make_game(work);
    world_fixture fixture = make_optimized_fixture(&heed_side.scene, nullptr);
    if (work->set_up_world != nullptr) {
        work->set_up_world(&fixture);
    }
    baseline_loop loop = make_loop(&baseline_side.scene);
    uint64_t heed_events = run_heed_pass(work, &heed_side, &fixture, heed_times);
    uint64_t loop_events = run_loop_pass(work, &baseline_side, &loop, loop_times);
    check_fixture_states(name, &fixture, &heed_side.camera, loop.states);
    check_event_counts(name, heed_events, loop_events);
    heed_world_stats stats = heed_world_get_stats(fixture.world);
    free_loop(&loop);
    free_fixture(&fixture);
    free_game(&baseline_side);
    free_game(&heed_side);
    return stats;
}

frame_times summarize_frames(double* times, uint32_t count) {
    double sum = 0;
    for (uint32_t i = 0; i < count; i++) {
        sum += times[i];
    }
    return (frame_times){sum / count, compute_percentile(times, count, 0.5), compute_percentile(times, count, 0.99),
                         compute_percentile(times, count, 1)};
}

replay_result replay_workload(const char* name, const workload* work, uint32_t passes) {
    uint32_t frames = SETTLING_FRAMES + work->frames;
    double* heed_times = allocate_zeroed(frames, sizeof *heed_times);
    double* loop_times = allocate_zeroed(frames, sizeof *loop_times);
    for (uint32_t i = 0; i < frames; i++) {
        heed_times[i] = loop_times[i] = INFINITY;
    }
    replay_result result = {0};
    for (uint32_t pass = 0; pass < passes; pass++) {
        result.stats = run_both_passes(name, work, heed_times, loop_times);
    }
    result.heed = summarize_frames(heed_times + SETTLING_FRAMES, work->frames);
    result.vector_loop = summarize_frames(loop_times + SETTLING_FRAMES, work->frames);
    free(heed_times);
    free(loop_times);
    return result;
}

void report_frame_times(const char* name, const char* implementation_name, frame_times times) {
    report_figure(times.mean_us, "%s.%s.mean_us", name, implementation_name);
    report_figure(times.median_us, "%s.%s.median_us", name, implementation_name);
    report_figure(times.p99_us, "%s.%s.p99_us", name, implementation_name);
    report_figure(times.worst_us, "%s.%s.worst_us", name, implementation_name);
}
