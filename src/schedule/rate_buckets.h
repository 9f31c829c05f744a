// Tasks that have the same rate share a bucket, and take turns in it. A bucket of n tasks with period p earns n / p
// ticks in each frame. So its load stays level whatever is added or removed, and no task needs a phase of its own.
//
// A rate's longest wait is its period times its `max_stretch`. A cap may delay a task until then, but no longer.
#pragma once

#include "base/memory.h"
#include "heed/schedule.h"

enum {
    HEED_BUCKET_BITS = 11,
    HEED_NO_BUCKET = (1 << HEED_BUCKET_BITS) - 1,
};
_Static_assert(HEED_MAX_RATES <= HEED_NO_BUCKET, "A task can store any bucket index");

/// A bucket's queues. Each is a ring, with the task that has waited longest at its head.
typedef enum heed_ring {
    /// Tasks that have run in this bucket.
    HEED_RING_ACTIVE,
    /// Tasks that have yet to run in this bucket. They get the spare ticks, so that tasks which soon leave again do not
    /// make the active tasks run early.
    HEED_RING_INSERTED,
    /// Inserted tasks that have already waited a period in other buckets. They go first, or a task that kept changing
    /// buckets would never run.
    HEED_RING_OVERDUE,
    HEED_RING_COUNT,
} heed_ring;

/// Times are on the bucket's own clock, which counts frames or microseconds, divided by 2^shift.
typedef struct heed_rate_bucket {
    heed_rate rate;
    uint32_t cost_class;
    /// The minimum shift that brings `max_wait` below 2^31, so that tasks can keep their times in 32 bits.
    uint32_t shift;
    uint32_t period, max_wait;
    int64_t clock;
    uint32_t heads[HEED_RING_COUNT];
    uint32_t task_count;
    /// Progress towards the next tick, at the full rate and at the slowest allowed. A tick costs `period` from
    /// `credit`, and `max_wait` from `min_rate_credit`.
    int64_t credit, min_rate_credit;
    /// When the cap last held the bucket back, and how long its tasks have lately waited.
    int64_t throttled_at;
    uint32_t interval;
    /// The part of a tick left over from sharing the cap with buckets of equal priority.
    double fractional_ticks;
    /// Whether a tick that the cap deferred is still to come, at the full rate and at the slowest.
    bool has_deficit, has_min_rate_deficit;

    // These describe the last frame.
    /// How many ticks it earned, its target including any deficit, how many it needed to keep the longest
    /// wait, and how many it ran.
    uint32_t earned_count, target_count, min_count, run_count;
    /// The bucket's part of the run log: a uint32_t index for each task that ran, in order.
    char* run_log;
    /// The size of the last group that ran. A group is a task and its followers.
    uint32_t last_group_size;
} heed_rate_bucket;

typedef struct heed_rate_buckets {
    heed_rate_bucket* items;
    /// Indices into `items`. The first `count` are in use, from the highest priority to the lowest, and the rest are
    /// free.
    uint16_t* order;
    uint32_t count, capacity;
} heed_rate_buckets;

heed_result heed_rate_validate(heed_rate rate);

heed_result heed_rate_buckets_reserve(heed_tracked_allocator* allocator, heed_rate_buckets* buckets, uint32_t capacity);

/// Checks the rates, and makes a bucket for each that has none. A failure may leave empty buckets, which have no
/// effect.
heed_result heed_rate_buckets_register(heed_tracked_allocator* allocator, heed_rate_buckets* buckets,
                                       const heed_rate* rates, uint32_t count, size_t stride);

/// The bucket of a registered rate, or HEED_NO_BUCKET if it is off.
uint32_t heed_rate_buckets_find(const heed_rate_buckets* buckets, heed_rate rate);

void heed_rate_buckets_drop_empty(heed_rate_buckets* buckets);

/// Takes up to `amount` out of the bucket's progress towards its next tick.
static inline void heed_rate_bucket_spend_credit(heed_rate_bucket* bucket, uint32_t amount) {
    if (bucket->credit > 0) {
        bucket->credit = bucket->credit > amount ? bucket->credit - amount : 0;
    }
}

/// Clears the state of a bucket that is empty.
void heed_rate_bucket_reset(heed_rate_bucket* bucket);

/// The caller's arrays need no alignment.
heed_rate heed_rate_load(const heed_rate* rates, size_t index, size_t stride);
