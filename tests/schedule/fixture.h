// A scheduler on a simulated clock, with a log of what each task was given.
#pragma once

#include "schedule/invariants.h"
#include "support/check.h"
#include "support/hosts.h"
#include "support/random.h"

#define MS UINT64_C(1000000)
#define FRAME (10 * MS)

typedef struct task_log {
    heed_task_id id;
    bool removed;
    uint32_t tick_count;
    /// Of its last tick, or of when it was added.
    uint32_t last_frame;
    uint64_t last_ns;
    uint64_t delivered_ns;
    uint32_t longest_wait;
    heed_tick last_tick;
} task_log;

/// A task's user data is its index in `tasks`.
typedef struct scheduler_fixture {
    heed_scheduler* scheduler;
    uint32_t frame;
    uint64_t now_ns;
    uint32_t count;
    task_log tasks[2048];
} scheduler_fixture;

static inline scheduler_fixture* create_fixture(heed_scheduler_def def) {
    scheduler_fixture* self = calloc(1, sizeof *self);
    CHECK(self != NULL);
    CHECK_OK(heed_scheduler_create(&def, &self->scheduler));
    return self;
}

static inline scheduler_fixture* create_capped_fixture(uint32_t max_ticks, uint64_t max_ns) {
    heed_scheduler_def def = heed_default_scheduler_def();
    def.cap = (heed_cap){.max_ns = max_ns, .max_ticks = max_ticks};
    return create_fixture(def);
}

static inline scheduler_fixture* create_default_fixture(void) {
    return create_capped_fixture(0, 0);
}

static inline void destroy_fixture(scheduler_fixture* self) {
    heed_scheduler_destroy(self->scheduler);
    free(self);
}

static inline heed_rate make_prioritized_rate(heed_rate rate, int32_t priority, uint32_t max_stretch) {
    rate.priority = priority;
    rate.max_stretch = max_stretch;
    return rate;
}

/// Returns the log of the first, which the others follow.
static inline task_log* add_tasks(scheduler_fixture* self, uint32_t count, heed_rate rate) {
    CHECK(self->count + count <= COUNT_OF(self->tasks));
    for (uint32_t i = 0; i < count; i++, self->count++) {
        task_log* task = &self->tasks[self->count];
        *task = (task_log){.last_frame = self->frame, .last_ns = self->now_ns};
        CHECK_OK(heed_scheduler_add_task(self->scheduler, rate, self->count, &task->id));
    }
    return &self->tasks[self->count - count];
}

static inline void remove_task(scheduler_fixture* self, task_log* task) {
    CHECK_OK(heed_scheduler_remove_task(self->scheduler, task->id));
    task->removed = true;
}

static inline void set_rate(scheduler_fixture* self, const task_log* task, heed_rate rate) {
    CHECK_OK(heed_scheduler_set_rate(self->scheduler, task->id, rate));
}

/// Runs a frame, and returns the number of its ticks.
static inline uint32_t run_frame(scheduler_fixture* self, uint64_t frame_ns) {
    CHECK_OK(heed_scheduler_update(self->scheduler, frame_ns));
    check_scheduler_invariants(self->scheduler);
    self->frame++;
    self->now_ns += frame_ns;
    heed_ticks ticks = heed_scheduler_get_ticks(self->scheduler);
    for (uint32_t i = 0; i < ticks.count; i++) {
        heed_tick tick = ticks.items[i];
        CHECK(tick.user_data < self->count && !tick.removed);
        task_log* task = &self->tasks[tick.user_data];
        CHECK(!task->removed && memcmp(&tick.id, &task->id, sizeof tick.id) == 0);
        uint32_t wait = self->frame - task->last_frame;
        CHECK(wait > 0);
        task->longest_wait = wait > task->longest_wait ? wait : task->longest_wait;
        task->tick_count++;
        task->last_frame = self->frame;
        task->last_ns = self->now_ns;
        task->delivered_ns += tick.elapsed_ns;
        task->last_tick = tick;
    }
    CHECK_EQUAL(heed_scheduler_get_stats(self->scheduler).tick_count, ticks.count);
    return ticks.count;
}

/// The minimum and maximum number of ticks in a frame.
typedef struct load_range {
    uint32_t min_count, max_count;
} load_range;

/// Reports `tick_ns` for each tick, unless that is 0.
static inline load_range run_frames_with_cost(scheduler_fixture* self, uint32_t frames, uint64_t tick_ns) {
    load_range seen = {UINT32_MAX, 0};
    for (uint32_t i = 0; i < frames; i++) {
        uint32_t count = run_frame(self, FRAME);
        seen.min_count = count < seen.min_count ? count : seen.min_count;
        seen.max_count = count > seen.max_count ? count : seen.max_count;
        if (tick_ns > 0) {
            CHECK_OK(heed_scheduler_report(self->scheduler, count * tick_ns));
        }
    }
    return seen;
}

static inline load_range run_frames(scheduler_fixture* self, uint32_t frames) {
    return run_frames_with_cost(self, frames, 0);
}

#define CHECK_LOAD(call, low, high)                                                                                    \
    do {                                                                                                               \
        load_range measured = call;                                                                                    \
        CHECK_NEAR(measured.min_count, ((low) + (high)) / 2.0, ((high) - (low)) / 2.0);                                \
        CHECK_NEAR(measured.max_count, ((low) + (high)) / 2.0, ((high) - (low)) / 2.0);                                \
    } while (0)

/// So that a test can measure the steady state alone.
static inline void reset_counts(scheduler_fixture* self) {
    for (uint32_t i = 0; i < self->count; i++) {
        self->tasks[i].tick_count = self->tasks[i].longest_wait = 0;
    }
}

/// Includes the wait that has yet to end.
static inline uint32_t get_longest_wait(const scheduler_fixture* self, const task_log* task) {
    uint32_t open = self->frame - task->last_frame + 1;
    return open > task->longest_wait ? open : task->longest_wait;
}

/// Fails each allocation of `call` in turn, and checks `unchanged` after each failure.
#define CHECK_EACH_ALLOCATION_FAILURE(tracker, call, unchanged)                                                        \
    for (uint32_t nth = 1;; nth++) {                                                                                   \
        (tracker).fail_in = nth;                                                                                       \
        heed_result result = call;                                                                                     \
        (tracker).fail_in = 0;                                                                                         \
        if (result == HEED_OK) {                                                                                       \
            CHECK(nth > 1);                                                                                            \
            break;                                                                                                     \
        }                                                                                                              \
        CHECK_EQUAL(result, HEED_ERROR_OUT_OF_MEMORY);                                                                 \
        CHECK(unchanged);                                                                                              \
    }
