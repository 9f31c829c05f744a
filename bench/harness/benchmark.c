#include "harness/benchmark.h"

#include "harness/report.h"

#include <stdlib.h>

enum {
    ROUNDS = 10,
    /// Untimed frames at the start of each turn, which bring the implementation's data back into cache.
    WARM_UP_FRAMES = 3,
    /// Several times the last-level cache.
    FLUSH_BYTES = 128 << 20,
};

static void flush_caches(void) {
    static volatile char filler[FLUSH_BYTES];
    for (size_t i = 0; i < sizeof filler; i += 64) {
        filler[i]++;
    }
}

static double time_frame(const implementation* impl, uint32_t frame, uint32_t cuts, bool is_cold) {
    camera_pose camera = get_field_camera_pose(impl->scene, frame, cuts);
    set_mover_positions(impl->scene, frame);
    if (impl->prepare != nullptr) {
        impl->prepare(impl->self, &camera);
    }
    if (is_cold) {
        flush_caches();
    }
    double start = get_time_us();
    impl->run(impl->self, &camera);
    return get_time_us() - start;
}

typedef struct samples {
    double* steady;
    double cold[ROUNDS], cut[ROUNDS];
} samples;

/// Runs one implementation's frames of a round. Returns the index of its last frame.
static uint32_t run_round(const implementation* impl, uint32_t round, uint32_t frames, samples* times) {
    uint32_t frame = round * (WARM_UP_FRAMES + frames + 2);
    for (uint32_t i = 0; i < WARM_UP_FRAMES; i++) {
        time_frame(impl, frame++, round, false);
    }
    for (uint32_t i = 0; i < frames; i++) {
        times->steady[round * frames + i] = time_frame(impl, frame++, round, false);
    }
    times->cut[round] = time_frame(impl, frame++, round + 1, false);
    times->cold[round] = time_frame(impl, frame, round + 1, true);
    return frame;
}

void run_benchmark(const benchmark* bench) {
    uint32_t frames = bench->frames / ROUNDS;
    samples* times = allocate_zeroed(bench->implementation_count, sizeof *times);
    for (uint32_t i = 0; i < bench->implementation_count; i++) {
        times[i].steady = allocate_zeroed(bench->frames, sizeof(double));
    }
    for (uint32_t round = 0; round < ROUNDS; round++) {
        uint32_t frame = 0;
        for (uint32_t i = 0; i < bench->implementation_count; i++) {
            frame = run_round(&bench->implementations[i], round, frames, &times[i]);
        }
        camera_pose camera = get_field_camera_pose(bench->implementations[0].scene, frame, round + 1);
        bench->check(bench, &camera);
    }
    for (uint32_t i = 0; i < bench->implementation_count; i++) {
        implementation* impl = &bench->implementations[i];
        impl->result = (timing){.median_us = compute_percentile(times[i].steady, frames * ROUNDS, 0.5),
                                .p99_us = compute_percentile(times[i].steady, frames * ROUNDS, 0.99),
                                .worst_us = compute_percentile(times[i].steady, frames * ROUNDS, 1),
                                .cold_us = compute_percentile(times[i].cold, ROUNDS, 0.5),
                                .cut_us = compute_percentile(times[i].cut, ROUNDS, 0.5)};
        report_figure(impl->result.median_us, "%s.%s.median_us", bench->name, impl->name);
        report_figure(impl->result.p99_us, "%s.%s.p99_us", bench->name, impl->name);
        report_figure(impl->result.worst_us, "%s.%s.worst_us", bench->name, impl->name);
        report_figure(impl->result.cold_us, "%s.%s.cold_us", bench->name, impl->name);
        report_figure(impl->result.cut_us, "%s.%s.cut_us", bench->name, impl->name);
        free(times[i].steady);
    }
    free(times);
}

void report_ratio(const benchmark* bench, const char* suffix, uint32_t numerator, uint32_t denominator) {
    const implementation* implementations = bench->implementations;
    report_figure(implementations[numerator].result.median_us / implementations[denominator].result.median_us, "%s%s",
                  bench->name, suffix);
}
