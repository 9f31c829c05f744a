// Decides which tasks run in each frame. It knows a task only by an index that its owner picks, and leaves ids, user
// data and the array of ticks to that owner: a scheduler, or a channel of a budget.
//
// Owners use the functions here and leave the fields alone. A frame is heed_task_table_begin_frame, then
// heed_task_table_run_frame and heed_task_table_end_frame, and then heed_task_table_deliver_task for every due task.
#pragma once

#include "base/assert.h"
#include "base/bitset.h"
#include "schedule/costs.h"
#include "schedule/external_load.h"
#include "schedule/rate_buckets.h"

#include <string.h>

/// It is kept to 24 bytes, since a budget has one for each member in each channel.
typedef struct heed_task {
    /// `off` is valid while `bucket` is HEED_NO_BUCKET, and `on` otherwise.
    union {
        struct {
            /// The time up to which its ticks have reported elapsed time.
            uint64_t delivered_ns;
            /// Its neighbours in its ring.
            uint32_t next, previous;
        } on;
        struct {
            /// The elapsed time that it had yet to be given when it was turned off, and when that was.
            uint64_t undelivered_ns, since_ns;
        } off;
    };
    /// The low bits of its bucket's clock when it began to wait there.
    uint32_t queued_at;
    /// The low bits of the frame in which it last ran or came on.
    uint16_t last_frame;
    uint16_t bucket : HEED_BUCKET_BITS;
    uint16_t is_first : 1;
    /// It has entered a bucket since it last ran.
    uint16_t has_moved : 1;
    /// It runs together with the task before it in its ring. A ring's head never does.
    uint16_t is_follower : 1;
    /// The owner has marked its last result as out of date.
    uint16_t is_stale : 1;
} heed_task;

enum {
    HEED_PREFETCH_TASKS = 32
};

typedef struct heed_task_table {
    heed_tracked_allocator* allocator;
    heed_task* tasks;
    heed_rate_buckets buckets;
    heed_costs costs;
    heed_cap cap;
    /// Null, except during a frame for which the owner has set one.
    const heed_external_load* external_load;
    uint64_t max_off_ns;
    uint64_t frame, now_ns;

    /// With `is_scattered`, `ahead` names for each task one that ran a little after it last time, which is worth
    /// prefetching.
    bool is_scattered;
    uint32_t* ahead;
    /// The tasks that ran last, whose `ahead` is still to be set.
    uint32_t recent[HEED_PREFETCH_TASKS];
    uint32_t run_count;

    // These describe the last frame.
    uint32_t tick_count, deferred_count, over_cap_count;
    /// The estimated cost of the ticks, with margins, and the maximum that the owner allowed.
    double spent_ns, max_ns;
    /// The ticks and the time that an average frame needs so that no task exceeds its longest wait.
    double required_ticks, required_ns;
} heed_task_table;

// ---- Lifetime and settings ----

/// `is_scattered` says that the tasks which are on may lie anywhere in a large array, so prefetching is worth 4 bytes
/// a task. The task table needs releasing even if this fails.
heed_result heed_task_table_init(heed_task_table* table, heed_tracked_allocator* allocator, uint32_t cost_class_count,
                                 bool is_scattered);
void heed_task_table_release(heed_task_table* table);

/// Reserves the indices below `capacity`.
heed_result heed_task_table_reserve(heed_task_table* table, uint32_t capacity);

/// The arguments are as in heed_scheduler_def.
void heed_task_table_configure(heed_task_table* table, uint64_t tick_cost_ns, uint64_t max_off_ns);

static inline void heed_task_table_set_cap(heed_task_table* table, heed_cap cap) {
    table->cap = cap;
}

/// What a time cap allows for one tick of the class.
static inline double heed_task_table_get_tick_cost(const heed_task_table* table, uint32_t cost_class) {
    return heed_costs_get_with_margin(&table->costs, cost_class);
}

static inline heed_result heed_task_table_report(heed_task_table* table, uint32_t cost_class, uint64_t work_ns) {
    return heed_costs_report(&table->costs, cost_class, work_ns);
}

// ---- Tasks ----

/// Checks the rates, and makes sure that each has a bucket until the next frame. Up to 64 buckets are reserved. Beyond
/// that it may allocate, or drop buckets that an earlier call made and that are still empty.
heed_result heed_task_table_register_rates(heed_task_table* table, const heed_rate* rates, uint32_t count,
                                           size_t stride);

/// Starts a task that is off, at an index that is free.
void heed_task_table_add(heed_task_table* table, uint32_t index);

/// Frees the index. The task's followers, if any, keep running together.
void heed_task_table_remove(heed_task_table* table, uint32_t index);

/// Gives a task another index, which is free.
void heed_task_table_move(heed_task_table* table, uint32_t from, uint32_t to);

/// A task may lie across two cache lines.
static inline void heed_task_table_prefetch(const heed_task_table* table, uint32_t index) {
    HEED_PREFETCH(&table->tasks[index]);
    HEED_PREFETCH((const char*)&table->tasks[index + 1] - 1);
}

/// For a scattered task table: prefetches a task that ran a little after this one when it last ran, which is
/// only a hint, since its index may have been freed.
static inline void heed_task_table_prefetch_ahead(const heed_task_table* table, uint32_t index) {
    uint32_t ahead = table->ahead[index];
    heed_task_table_prefetch(table, ahead);
    HEED_PREFETCH(&table->ahead[ahead]);
}

/// The bucket of a rate that has been registered. The index is valid until that bucket is dropped for being empty.
static inline uint32_t heed_task_table_find_bucket(const heed_task_table* table, heed_rate rate) {
    return heed_rate_buckets_find(&table->buckets, rate);
}

/// Moves the task to bucket `bucket_index`. All tasks of one priority must have the same cost class. The task stops
/// following any other. If its rate changes, its own followers stay behind.
void heed_task_table_set_bucket(heed_task_table* table, uint32_t index, uint32_t bucket_index, uint32_t cost_class);

/// Has the task take the rate of `previous`, and run straight after it whenever that one runs.
void heed_task_table_follow(heed_task_table* table, uint32_t index, uint32_t previous);

static inline void heed_task_table_mark_stale(heed_task_table* table, uint32_t index) {
    table->tasks[index].is_stale = true;
}

/// Returns whether the task has been marked stale, or is on and has yet to run. It clears the mark.
static inline bool heed_task_table_consume_stale(heed_task_table* table, uint32_t index) {
    heed_task* task = &table->tasks[index];
    bool is_stale = task->is_stale || (task->is_first && task->bucket != HEED_NO_BUCKET);
    task->is_stale = false;
    return is_stale;
}

/// Makes the task and its followers run in the next frame, whatever the cap is. It has no effect on a task that is off
/// or is a follower.
void heed_task_table_expedite(heed_task_table* table, uint32_t index);

/// Whether the task is on, and has run since it came on.
static inline bool heed_task_table_has_result(const heed_task_table* table, uint32_t index) {
    return table->tasks[index].bucket != HEED_NO_BUCKET && !table->tasks[index].is_first;
}

/// As heed_scheduler_get_blend.
float heed_task_table_get_blend(const heed_task_table* table, uint32_t index);

/// The longest until a task's next tick if nothing changes. At most one of the two times is set.
typedef struct heed_next_tick {
    uint64_t frames, ns;
    bool is_stretched;
} heed_next_tick;

/// `is_limited` says that the owner passes heed_task_table_run_frame a finite time.
heed_next_tick heed_task_table_get_next_tick(const heed_task_table* table, uint32_t index, bool is_limited);

// ---- Each frame ----

/// The time that a frame's ticks would take. `min_ns` is for those that must run, and `max_ns` for all that the
/// task table's own cap allows.
typedef struct heed_demand {
    double min_ns, max_ns;
} heed_demand;

/// `ticks` is the owner's array of ticks, with capacity for every task, and this discards its contents. Its end holds
/// the run log, which lists the tasks that run so that delivering them needs no traversal of a ring. An entry is
/// smaller than a tick, so ticks that are written in order from the front overwrite only entries that have been
/// delivered.
heed_demand heed_task_table_begin_frame(heed_task_table* table, uint64_t frame_ns, heed_result_buffer* ticks);

/// Picks the tasks that run, within `max_ns` as well as the cap. It may be infinite. Returns the time that they take.
double heed_task_table_run_frame(heed_task_table* table, double max_ns);

/// Runs more of the due tasks, with `spare_ns` beyond the time taken so far. Returns the time that this adds.
double heed_task_table_run_more(heed_task_table* table, double spare_ns);

void heed_task_table_end_frame(heed_task_table* table);

/// Call this instead of the four above, for a frame in which no time passes and nothing runs.
void heed_task_table_skip_frame(heed_task_table* table);

/// Applies `load` to the coming frame. Call it after heed_task_table_skip_frame, which brings the costs up to date, and
/// before heed_task_table_begin_frame. `load` must stay valid until heed_task_table_end_frame.
void heed_task_table_set_external_load(heed_task_table* table, heed_external_load* load);

/// Runs a frame whose tasks the owner selects, after heed_task_table_skip_frame. `tick_counts` has their number in each
/// cost class. The owner then calls heed_task_table_deliver_task for each.
void heed_task_table_run_selected(heed_task_table* table, uint64_t frame_ns, const uint32_t* tick_counts);

/// The tasks of one rate that will probably run: `count` of them in a ring, from `next` on.
typedef struct heed_predicted_tasks {
    const heed_task* tasks;
    uint32_t next, count;
} heed_predicted_tasks;

/// Assumes that no cap holds tasks back. Call it between heed_task_table_begin_frame and heed_task_table_run_frame.
static inline heed_predicted_tasks heed_task_table_predict_due(const heed_task_table* table, uint32_t rank) {
    const heed_rate_bucket* bucket = &table->buckets.items[table->buckets.order[rank]];
    uint32_t head = bucket->heads[HEED_RING_ACTIVE];
    uint32_t count = bucket->target_count - heed_min(bucket->target_count, bucket->run_count);
    return (heed_predicted_tasks){table->tasks, head, head != HEED_NONE ? count : 0};
}

/// Steps past the next predicted task, which brings it into the cache.
HEED_INLINE void heed_predicted_tasks_advance(heed_predicted_tasks* predicted) {
    HEED_PREFETCH((const char*)&predicted->tasks[predicted->next + 1] - 1);
    predicted->next = predicted->tasks[predicted->next].on.next;
    predicted->count--;
}

static inline uint32_t heed_task_table_get_rate_count(const heed_task_table* table) {
    return table->buckets.count;
}

/// The tasks of one rate that run in this frame.
typedef struct heed_due_tasks {
    const char* run_log;
    uint32_t count, cost_class;
} heed_due_tasks;

/// Returns the task at `position`, which is below `due.count`.
static inline uint32_t heed_due_tasks_get(heed_due_tasks due, uint32_t position) {
    uint32_t index;
    memcpy(&index, due.run_log + position * sizeof index, sizeof index);
    return index;
}

/// Rank 0 is the rate with the highest priority.
static inline heed_due_tasks heed_task_table_get_due(const heed_task_table* table, uint32_t rank) {
    const heed_rate_bucket* bucket = &table->buckets.items[table->buckets.order[rank]];
    return (heed_due_tasks){bucket->run_log, bucket->run_count, bucket->cost_class};
}

typedef struct heed_delivery {
    bool is_first;
    uint64_t elapsed_ns;
} heed_delivery;

/// Records a tick of a task that is on, and returns the time since its last.
static inline heed_delivery heed_task_table_deliver_task(heed_task_table* table, uint32_t index) {
    heed_task* task = &table->tasks[index];
    heed_delivery delivery = {task->is_first, table->now_ns - task->on.delivered_ns};
    task->on.delivered_ns = table->now_ns;
    task->last_frame = (uint16_t)table->frame;
    task->is_first = false;
    task->has_moved = false;
    return delivery;
}

/// Fills in what describes the last frame, and the cost of a tick.
heed_scheduler_stats heed_task_table_get_stats(const heed_task_table* table);
