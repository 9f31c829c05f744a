// Writes a report of synthetic frame times, so that the test of its layout does not depend on the machine's speed.
#include "report/page.h"

static const strategy_def STRATEGIES[STRATEGY_COUNT] = {
    {.name = "always"}, {.name = "usual"}, {.name = "staggered"}, {.name = "heed"}, {.name = "occluded"},
};

/// Each line is a ramp. Most cross, so that their means are not in the order of their ends, and three end together.
static const struct {
    double first, last;
} RAMPS[STRATEGY_COUNT] = {{40, 30}, {3, 0.1}, {2, 1}, {0.2, 1.02}, {0.5, 0.98}};

static void generate_times(recording* record, double first_ms, double last_ms) {
    for (uint32_t frame = 0; frame < FRAME_COUNT; frame++) {
        record->frames_ms[frame] = first_ms + (last_ms - first_ms) * frame / (FRAME_COUNT - 1);
    }
    record->mean_ms = (first_ms + last_ms) / 2;
    record->p99_ms = record->worst_ms = fmax(first_ms, last_ms);
    record->pass_count = 1;
}

int main(int argc, char** argv) {
    if (argc != 3) {
        exit_with_message("usage: page-sample FILE SCALE_MS");
    }
    double scale_ms = strtod(argv[2], NULL);
    town_map* town = make_town();
    recording* storage = allocate_zeroed(STRATEGY_COUNT, sizeof *storage);
    recording* records[STRATEGY_COUNT];
    for (int i = 0; i < STRATEGY_COUNT; i++) {
        records[i] = &storage[i];
        records[i]->strategy = &STRATEGIES[i];
        // The table is at its widest with counts as large as the real town's.
        records[i]->frame_work[0] = (work_counts){.ticks = {80000 * FRAME_COUNT}, .tier_changes = 100000};
        generate_times(records[i], RAMPS[i].first * scale_ms, RAMPS[i].last * scale_ms);
    }
    write_page(argv[1], &(run_config){.town = town}, records);
    free(storage);
    free(town);
    return 0;
}
