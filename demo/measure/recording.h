// Runs one strategy along the camera path, and records each frame's time and work.
#pragma once

#include "strategies/strategy.h"

typedef struct run_config {
    const town_map* town;
    uint32_t agent_count;
    /// Audits every frame, between the timings. That disturbs the caches, and so the times.
    bool is_audited;
} run_config;

enum {
    MAX_PASSES = 9,
    /// The frame that the map shows, late in the split screen.
    MAP_FRAME = 350,
};

typedef struct agent_snapshot {
    vec3 position;
    tier_set tiers;
} agent_snapshot;

typedef struct recording {
    const strategy_def* strategy;
    uint32_t pass_count;
    double passes_ms[FRAME_COUNT][MAX_PASSES];
    /// Every pass does the same work, so a frame's median removes system noise and keeps the strategy's own spikes.
    double frames_ms[FRAME_COUNT];
    double mean_ms, p99_ms, worst_ms;
    work_counts frame_work[FRAME_COUNT];
    uint32_t checksum;
    uint32_t spawned_count;
    /// One for each agent.
    agent_snapshot* snapshots;
} recording;

recording* make_recording(const strategy_def* strategy, const run_config* config);
void free_recording(recording* record);

/// Adds a pass, of at most MAX_PASSES, and brings the figures up to date.
void record_pass(recording* record, const run_config* config);

/// The sum of the frames from `begin` up to `end`.
static inline work_counts sum_work(const recording* record, uint32_t begin, uint32_t end) {
    work_counts sum = {0};
    for (uint32_t i = begin; i < end; i++) {
        for (feature_kind feature = 0; feature < FEATURE_COUNT; feature++) {
            sum.ticks[feature] += record->frame_work[i].ticks[feature];
        }
        sum.tier_changes += record->frame_work[i].tier_changes;
    }
    return sum;
}

static inline uint32_t count_ticks(work_counts work) {
    return work.ticks[FEATURE_AI] + work.ticks[FEATURE_ANIMATION] + work.ticks[FEATURE_IK] +
           work.ticks[FEATURE_EFFECTS];
}

static inline uint32_t compute_ticks_per_frame(const recording* record) {
    return count_ticks(sum_work(record, 0, FRAME_COUNT)) / FRAME_COUNT;
}
