#include "measure/recording.h"

#include "measure/audit.h"

enum {
    /// Untimed frames before the camera path starts, in which the town wakes and the caches fill.
    WARM_UP_FRAMES = 60
};

recording* make_recording(const strategy_def* strategy, const run_config* config) {
    recording* record = allocate_zeroed(1, sizeof *record);
    record->strategy = strategy;
    record->snapshots = allocate_zeroed(config->agent_count, sizeof *record->snapshots);
    return record;
}

void free_recording(recording* record) {
    free(record->snapshots);
    free(record);
}

static void summarize_recording(recording* record) {
    double sorted[FRAME_COUNT], sum = 0;
    for (uint32_t i = 0; i < FRAME_COUNT; i++) {
        sorted[i] = record->frames_ms[i] = compute_percentile(record->passes_ms[i], record->pass_count, 0.5);
        sum += sorted[i];
    }
    record->mean_ms = sum / FRAME_COUNT;
    record->p99_ms = compute_percentile(sorted, FRAME_COUNT, 0.99);
    record->worst_ms = sorted[FRAME_COUNT - 1];
}

static void record_frame(recording* record, const run_config* config, game_state* game, uint32_t frame) {
    crowd_state* crowd = game->crowd;
    player_cameras players = get_player_cameras(config->town, frame);
    crowd->work = (work_counts){0};
    game->spawner.spawned_count = 0;

    double start = get_time_us();
    record->strategy->run_frame(game, &players, WARM_UP_FRAMES + frame);
    record->passes_ms[frame][record->pass_count] = (get_time_us() - start) / 1000;

    record->frame_work[frame] = crowd->work;
    record->spawned_count += game->spawner.spawned_count;
    if (config->is_audited) {
        audit_frame(record->strategy, game, &players, frame);
    }
    for (uint32_t i = 0; frame == MAP_FRAME && i < crowd->count; i++) {
        record->snapshots[i] = (agent_snapshot){crowd->bounds[i].center, crowd->tiers[i]};
    }
}

void record_pass(recording* record, const run_config* config) {
    const strategy_def* strategy = record->strategy;
    game_state game = {.crowd = make_crowd(config->town, config->agent_count)};
    if (strategy->load != NULL) {
        strategy->load(&game);
    }
    player_cameras opening = get_player_cameras(config->town, 0);
    for (uint32_t frame = strategy->needs_one_warm_up_frame ? WARM_UP_FRAMES - 1 : 0; frame < WARM_UP_FRAMES; frame++) {
        strategy->run_frame(&game, &opening, frame);
    }
    record->spawned_count = 0;
    for (uint32_t frame = 0; frame < FRAME_COUNT; frame++) {
        record_frame(record, config, &game, frame);
    }
    if (record->pass_count++ > 0 && record->checksum != game.crowd->checksum) {
        exit_with_message("%s: two passes gave different results", strategy->name);
    }
    record->checksum = game.crowd->checksum;
    summarize_recording(record);
    if (strategy->unload != NULL) {
        strategy->unload(&game);
    }
    free_crowd(game.crowd);
}
