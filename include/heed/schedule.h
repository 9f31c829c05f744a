// The scheduler, which spreads recurring tasks over frames, and the queue, which paces one-off work.
// Neither runs anything or reads a clock: the game does the work, and gives time in nanoseconds.
// Calls that take a const object may run at the same time. Any other call needs the object to itself.
// Bulk calls are linear in `count` and take strides in bytes. If one element is rejected, the whole call is.
// docs/limits.md has the memory costs.
#pragma once

#include "heed/base.h"

// ---- Rates ----

#define HEED_MAX_STRETCH 1024
/// The maximum number of different rates that the tasks of one scheduler have at a time.
#define HEED_MAX_RATES 1024

/// The `max_stretch` of a task that runs on time whatever the cap.
#define HEED_NEVER_SKIP 1
#define HEED_DEFAULT_STRETCH 8

/// How often a task runs. Set at most one of the two periods. If both are 0, the task is off.
typedef struct heed_rate {
    /// Up to an hour, and rounded up to whole microseconds. A task runs at most once a frame.
    uint64_t period_ns;
    uint32_t period_frames;
    /// How many periods a cap may make the task wait between ticks, from 1 to HEED_MAX_STRETCH. The period times this
    /// is the task's longest wait, after which it runs even if that exceeds the cap. With a period in nanoseconds, it
    /// runs in the first frame that reaches that time.
    uint32_t max_stretch;
    /// A cap delays tasks of lower priority first, and stretches the periods of equal priorities alike.
    int32_t priority;
    uint32_t reserved;
} heed_rate;

/// Make rates with these three, and then change `priority` or `max_stretch` if need be.
static inline heed_rate heed_every_frames(uint32_t frames) {
    heed_rate rate = {0, frames, HEED_DEFAULT_STRETCH, 0, 0};
    return rate;
}

static inline heed_rate heed_every_ns(uint64_t nanoseconds) {
    heed_rate rate = {nanoseconds, 0, HEED_DEFAULT_STRETCH, 0, 0};
    return rate;
}

static inline heed_rate heed_off(void) {
    return heed_every_frames(0);
}

/// How much may run in a frame. 0 in either field is no cap. A task that has reached its longest wait runs whatever the
/// cap is: see `max_stretch` in heed_rate.
typedef struct heed_cap {
    /// Takes effect once the cost of a tick is known, from a report or a def.
    uint64_t max_ns;
    uint32_t max_ticks;
    uint32_t reserved;
} heed_cap;

// ---- The scheduler ----

typedef struct heed_scheduler heed_scheduler;

/// All zeros is no task. Slots are dense and reused, so they can index the game's own arrays. An id is never reused.
typedef struct heed_task_id {
    uint32_t slot;
    uint32_t generation;
} heed_task_id;

/// Start from heed_default_scheduler_def.
typedef struct heed_scheduler_def {
    uint32_t size;
    /// How many tasks to reserve memory for.
    uint32_t capacity;
    heed_cap cap;
    /// An estimate of one tick's cost, which `cap.max_ns` uses until the first report. 0 is no estimate.
    uint64_t tick_cost_ns;
    /// When a task has been off, how much of that time to include in its next tick's `elapsed_ns`. The default of 0
    /// includes none, and UINT64_MAX includes all.
    uint64_t max_off_ns;
    heed_allocator allocator;
} heed_scheduler_def;

/// Writes the defaults into a def of `size` bytes.
HEED_API void heed_scheduler_def_init(heed_scheduler_def* def, size_t size);

static inline heed_scheduler_def heed_default_scheduler_def(void) {
    heed_scheduler_def def;
    heed_scheduler_def_init(&def, sizeof def);
    return def;
}

/// The caller owns the new scheduler, and frees it with heed_scheduler_destroy.
HEED_API heed_result heed_scheduler_create(const heed_scheduler_def* def, heed_scheduler** scheduler);

/// Accepts null.
HEED_API void heed_scheduler_destroy(heed_scheduler* scheduler);

/// Reserves memory for this many tasks in all. Linear in `capacity` when it grows.
HEED_API heed_result heed_scheduler_reserve(heed_scheduler* scheduler, uint32_t capacity);

/// Takes effect in the next update. Constant time.
HEED_API heed_result heed_scheduler_set_cap(heed_scheduler* scheduler, heed_cap cap);

/// The first tick comes within one period. `user_data` comes back in each tick. Amortised constant time.
HEED_API heed_result heed_scheduler_add_task(heed_scheduler* scheduler, heed_rate rate, uint64_t user_data,
                                             heed_task_id* id);

/// Writes `count` ids. `stride` applies to `rates` alone, and 0 gives every task the same rate. `user_data` is a packed
/// array, or null to give each task its slot as its user data.
HEED_API heed_result heed_scheduler_add_tasks(heed_scheduler* scheduler, const heed_rate* rates, uint32_t count,
                                              size_t stride, const uint64_t* user_data, heed_task_id* ids);

/// Sets `removed` in the task's tick from the last update, if it has one. Constant time.
HEED_API heed_result heed_scheduler_remove_task(heed_scheduler* scheduler, heed_task_id id);
HEED_API heed_result heed_scheduler_remove_tasks(heed_scheduler* scheduler, const heed_task_id* ids, uint32_t count);

/// The next tick comes within one new period, and no time is lost. Setting the same rate changes nothing.
/// Constant time. It allocates only to hold more than 64 different rates.
HEED_API heed_result heed_scheduler_set_rate(heed_scheduler* scheduler, heed_task_id id, heed_rate rate);
HEED_API heed_result heed_scheduler_set_rates(heed_scheduler* scheduler, const heed_task_id* ids,
                                              const heed_rate* rates, uint32_t count, size_t stride);

/// Begins a frame, `frame_ns` after the last, and replaces the ticks. It never allocates. Its cost grows with the
/// number of due tasks and of different rates. A frame longer than HEED_MAX_PERIOD_NS is rejected.
HEED_API heed_result heed_scheduler_update(heed_scheduler* scheduler, uint64_t frame_ns);

typedef struct heed_tick {
    heed_task_id id;
    uint64_t user_data;
    /// The time since the task last ran or was added. Time spent off counts only up to `max_off_ns`.
    uint64_t elapsed_ns;
    /// Nonzero in a task's first tick, and in its first after being off.
    uint8_t is_first;
    /// Nonzero once the task has been removed since the update. Skip such a tick.
    uint8_t removed;
    uint8_t reserved[6];
} heed_tick;

typedef struct heed_ticks {
    const heed_tick* items;
    uint32_t count;
    uint32_t reserved;
} heed_ticks;

/// The tasks to run in this frame, in a repeatable but unspecified order. Constant time.
/// The scheduler owns the array, which stays valid until the next update.
HEED_API heed_ticks heed_scheduler_get_ticks(const heed_scheduler* scheduler);

/// Reports how long this frame's ticks took, from which the scheduler learns the cost of one. Several reports in one
/// frame add up. A single frame that costs far more or less than expected is treated as an outlier, and two in a row as
/// a real change. A report of over an hour is rejected. Constant time.
HEED_API heed_result heed_scheduler_report(heed_scheduler* scheduler, uint64_t work_ns);

/// Gives a factor for interpolating between a task's results: 0 in the frame of a tick, and rising towards 1 as the
/// next one nears. It allows for a period that a cap has stretched. A task that is off, or has yet to tick, is at 1.
/// Constant time per task.
HEED_API heed_result heed_scheduler_get_blend(const heed_scheduler* scheduler, heed_task_id id, float* blend);
HEED_API heed_result heed_scheduler_get_blends(const heed_scheduler* scheduler, const heed_task_id* ids, uint32_t count,
                                               float* blends);

typedef struct heed_scheduler_stats {
    uint32_t size;
    uint32_t task_count;
    uint64_t bytes; ///< The memory allocated now.
    /// What the time cap allows for one tick: the learnt cost, and a margin for how much it varies. 0 while unknown.
    uint64_t tick_cost_ns;
    // The rest describe the last update.
    uint32_t tick_count;
    /// Ticks that were due, but that the cap held back.
    uint32_t deferred_count;
    /// Ticks that ran in excess of the cap, because their tasks had reached their longest wait or are HEED_NEVER_SKIP.
    uint32_t over_cap_count;
    uint32_t reserved;
} heed_scheduler_stats;

/// Fills `stats`, whose `size` the caller has set. Constant time.
HEED_API heed_result heed_scheduler_read_stats(const heed_scheduler* scheduler, heed_scheduler_stats* stats);

static inline heed_scheduler_stats heed_scheduler_get_stats(const heed_scheduler* scheduler) {
    heed_scheduler_stats stats = {sizeof stats, 0, 0, 0, 0, 0, 0, 0};
    heed_scheduler_read_stats(scheduler, &stats);
    return stats;
}

// ---- The queue ----

typedef struct heed_queue heed_queue;

/// As heed_task_id. It goes stale once the item is pulled or cancelled.
typedef struct heed_item_id {
    uint32_t slot;
    uint32_t generation;
} heed_item_id;

typedef struct heed_queue_item {
    heed_item_id id;
    uint64_t user_data;
    int32_t priority;
    uint32_t reserved;
} heed_queue_item;

/// Start from heed_default_queue_def.
typedef struct heed_queue_def {
    uint32_t size;
    /// How many pending items to reserve memory for.
    uint32_t capacity;
    heed_allocator allocator;
} heed_queue_def;

/// Writes the defaults into a def of `size` bytes.
HEED_API void heed_queue_def_init(heed_queue_def* def, size_t size);

static inline heed_queue_def heed_default_queue_def(void) {
    heed_queue_def def;
    heed_queue_def_init(&def, sizeof def);
    return def;
}

/// The caller owns the new queue, and frees it with heed_queue_destroy.
HEED_API heed_result heed_queue_create(const heed_queue_def* def, heed_queue** queue);

/// Accepts null.
HEED_API void heed_queue_destroy(heed_queue* queue);

/// Items come out highest priority first, and those of equal priority in the order that they were pushed. `id` may be
/// null. Pushing, cancelling, changing and pulling an item are each logarithmic in the number pending.
HEED_API heed_result heed_queue_push(heed_queue* queue, int32_t priority, uint64_t user_data, heed_item_id* id);

/// The same for `count` items. `ids` may be null.
HEED_API heed_result heed_queue_push_items(heed_queue* queue, const int32_t* priorities, const uint64_t* user_data,
                                           uint32_t count, heed_item_id* ids);

HEED_API heed_result heed_queue_cancel(heed_queue* queue, heed_item_id id);
HEED_API heed_result heed_queue_cancel_items(heed_queue* queue, const heed_item_id* ids, uint32_t count);

/// Among the items of its new priority, the item is still ordered by when it was pushed.
HEED_API heed_result heed_queue_set_priority(heed_queue* queue, heed_item_id id, int32_t priority);

/// Takes out up to `capacity` items, and returns how many. To stop at a deadline, pull one at a time.
HEED_API uint32_t heed_queue_pull(heed_queue* queue, heed_queue_item* items, uint32_t capacity);

typedef struct heed_queue_items {
    const heed_queue_item* items;
    uint32_t count;
    uint32_t reserved;
} heed_queue_items;

/// Takes out every item of `min_priority` or above, as for a loading screen: INT32_MIN empties the queue.
/// It never allocates. The queue owns the array, which stays valid until the next flush.
HEED_API heed_queue_items heed_queue_flush(heed_queue* queue, int32_t min_priority);

/// Whether any item above `priority` is pending. Constant time.
HEED_API bool heed_queue_has_above(const heed_queue* queue, int32_t priority);

/// The number pending. Constant time.
HEED_API uint32_t heed_queue_get_count(const heed_queue* queue);
