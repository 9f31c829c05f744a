// Times implementations that take turns over the same frames, so that drift in the machine's speed affects all equally.
#pragma once

#include "scenes/field.h"
#include "utility/host.h"

typedef struct timing {
    double median_us, p99_us, worst_us;
    /// Medians of frames that follow a flush of the caches, and of frames that cut to another camera.
    double cold_us, cut_us;
} timing;

typedef struct implementation {
    const char* name;
    void* self;
    const field* scene;
    /// Optional and untimed. Updating the scene's movers, which is the game's own work, is untimed too.
    void (*prepare)(void* self, const camera_pose* camera);
    void (*run)(void* self, const camera_pose* camera);
    timing result;
} implementation;

typedef struct benchmark {
    /// Each implementation's times are reported as NAME.IMPLEMENTATION.median_us and so on.
    const char* name;
    implementation* implementations;
    uint32_t implementation_count;
    /// Timed frames per implementation.
    uint32_t frames;
    /// Called whenever all implementations have reached the same frame.
    void (*check)(const struct benchmark* self, const camera_pose* camera);
} benchmark;

void run_benchmark(const benchmark* bench);

/// Reports, under the benchmark's name and `suffix`, the median time of one implementation over that of another.
void report_ratio(const benchmark* bench, const char* suffix, uint32_t numerator, uint32_t denominator);
