// A scheduler's cost should follow the tasks that are due: 100,000 tasks against a million, with 10,000 due in both.
#include "harness/report.h"
#include "suites/suites.h"
#include "support/random.h"

#include "heed/schedule.h"

#include <stdlib.h>

enum {
    DUE_COUNT = 10000,
    FRAME_NS = 16666667,
    ROUNDS = 10,
    /// Both are whole periods of both schedulers, so every task counts alike.
    WARM_UP_FRAMES = 100,
    TURN_FRAMES = 100,
};

typedef struct task_set {
    heed_scheduler* scheduler;
    heed_task_id* ids;
    uint32_t count;
    double times_us[ROUNDS * TURN_FRAMES];
} task_set;

static task_set make_task_set(uint32_t count) {
    task_set tasks = {.ids = allocate_zeroed(count, sizeof(heed_task_id)), .count = count};
    heed_scheduler_def def = heed_default_scheduler_def();
    def.capacity = count;
    require(heed_scheduler_create(&def, &tasks.scheduler));
    heed_rate rate = heed_every_frames(count / DUE_COUNT);
    require(heed_scheduler_add_tasks(tasks.scheduler, &rate, count, 0, nullptr, tasks.ids));
    return tasks;
}

/// Takes every task to another rate and back in a random order, as a long game would.
static void churn_rates(task_set* tasks) {
    rng r = {5};
    for (uint32_t i = tasks->count - 1; i > 0; i--) {
        uint32_t other = random_below(&r, i + 1);
        heed_task_id id = tasks->ids[i];
        tasks->ids[i] = tasks->ids[other];
        tasks->ids[other] = id;
    }
    heed_rate rates[] = {heed_every_frames(7), heed_every_frames(tasks->count / DUE_COUNT)};
    for (int i = 0; i < 2; i++) {
        require(heed_scheduler_set_rates(tasks->scheduler, tasks->ids, &rates[i], tasks->count, 0));
        require(heed_scheduler_update(tasks->scheduler, FRAME_NS));
    }
}

/// Times the update and a reading of its ticks.
static void run_round(task_set* tasks, uint32_t round) {
    for (uint32_t i = 0; i < WARM_UP_FRAMES; i++) {
        require(heed_scheduler_update(tasks->scheduler, FRAME_NS));
    }
    uint64_t sum = 0;
    for (uint32_t frame = 0; frame < TURN_FRAMES; frame++) {
        double start = get_time_us();
        require(heed_scheduler_update(tasks->scheduler, FRAME_NS));
        heed_ticks ticks = heed_scheduler_get_ticks(tasks->scheduler);
        for (uint32_t i = 0; i < ticks.count; i++) {
            sum += ticks.items[i].user_data;
        }
        tasks->times_us[round * TURN_FRAMES + frame] = get_time_us() - start;
        if (ticks.count != DUE_COUNT) {
            exit_with_message("%u of %u tasks were due", ticks.count, tasks->count);
        }
    }
    // Each task's user data is its slot, so the slots' mean is known.
    if (2 * sum != (uint64_t)(tasks->count - 1) * DUE_COUNT * TURN_FRAMES) {
        exit_with_message("some of %u tasks ran more often than others", tasks->count);
    }
}

static void measure_task_sets(const char* name, const char* suffix, task_set* small, task_set* large) {
    for (uint32_t round = 0; round < ROUNDS; round++) {
        run_round(small, round);
        run_round(large, round);
    }
    double small_us = compute_percentile(small->times_us, ROUNDS * TURN_FRAMES, 0.5);
    double large_us = compute_percentile(large->times_us, ROUNDS * TURN_FRAMES, 0.5);
    report_figure(small_us, "%s%s.100k.median_us", name, suffix);
    report_figure(large_us, "%s%s.1m.median_us", name, suffix);
    report_figure(large_us / small_us, "%s%s", name, suffix);
}

static void free_task_set(task_set* tasks) {
    heed_scheduler_destroy(tasks->scheduler);
    free(tasks->ids);
}

static void measure_growth(const char* name) {
    task_set small = make_task_set(100000), large = make_task_set(1000000);
    measure_task_sets(name, "", &small, &large);
    churn_rates(&small);
    churn_rates(&large);
    measure_task_sets(name, ".churned", &small, &large);
    free_task_set(&small);
    free_task_set(&large);
}

void run_schedule_suite(void) {
    run_if_selected("schedule.growth.100k_to_1m", measure_growth);
}
