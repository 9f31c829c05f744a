// Creating a task table, and moving its tasks between buckets.
#include "schedule/rings.h"

enum {
    INITIAL_BUCKET_CAPACITY = 64
};

heed_result heed_task_table_init(heed_task_table* table, heed_tracked_allocator* allocator, uint32_t cost_class_count,
                                 bool is_scattered) {
    HEED_ASSERT(cost_class_count >= 1 && cost_class_count <= HEED_MAX_COST_CLASSES);
    *table =
        (heed_task_table){.allocator = allocator, .costs.class_count = cost_class_count, .is_scattered = is_scattered};
    return heed_rate_buckets_reserve(allocator, &table->buckets, INITIAL_BUCKET_CAPACITY);
}

void heed_task_table_release(heed_task_table* table) {
    heed_release(table->allocator, table->tasks);
    heed_release(table->allocator, table->ahead);
    heed_release(table->allocator, table->buckets.items);
    heed_release(table->allocator, table->buckets.order);
}

heed_result heed_task_table_reserve(heed_task_table* table, uint32_t capacity) {
    HEED_TRY(heed_grow(table->allocator, &table->tasks, capacity, sizeof *table->tasks, 0));
    return heed_grow(table->allocator, &table->ahead, table->is_scattered ? capacity : 0, sizeof *table->ahead, 0);
}

void heed_task_table_configure(heed_task_table* table, uint64_t tick_cost_ns, uint64_t max_off_ns) {
    heed_costs_set_initial_estimate(&table->costs, tick_cost_ns);
    table->max_off_ns = max_off_ns;
}

heed_result heed_task_table_register_rates(heed_task_table* table, const heed_rate* rates, uint32_t count,
                                           size_t stride) {
    return heed_rate_buckets_register(table->allocator, &table->buckets, rates, count, stride);
}

heed_scheduler_stats heed_task_table_get_stats(const heed_task_table* table) {
    return (heed_scheduler_stats){.size = sizeof(heed_scheduler_stats),
                                  .tick_cost_ns = (uint64_t)(heed_costs_get_mean_with_margin(&table->costs) + 0.5),
                                  .tick_count = table->tick_count,
                                  .deferred_count = table->deferred_count,
                                  .over_cap_count = table->over_cap_count};
}

// ---- Changing buckets ----

static bool bucket_is_time_based(const heed_rate_bucket* bucket) {
    return bucket->rate.period_ns > 0;
}

/// How long ago a task that is on last ran or came on, in the units of this bucket's clock. It includes time spent in
/// other buckets.
static uint64_t task_table_get_wait_time(const heed_task_table* table, const heed_rate_bucket* bucket,
                                         const heed_task* task) {
    if (bucket_is_time_based(bucket)) {
        return (table->now_ns - task->on.delivered_ns) / 1000 >> bucket->shift;
    }
    return (uint32_t)(uint16_t)(table->frame - task->last_frame) >> bucket->shift;
}

static void task_table_leave_bucket(heed_task_table* table, uint32_t index) {
    heed_task* task = &table->tasks[index];
    if (task->bucket != HEED_NO_BUCKET) {
        heed_rate_bucket* bucket = &table->buckets.items[task->bucket];
        if (!task->is_follower) {
            table->tasks[task->on.next].is_follower = false;
        }
        task->is_follower = false;
        heed_ring_remove(table->tasks, bucket, index);
        bucket->task_count--;
        // The task takes with it the credit that it has earned. Left behind, that would make the other tasks run early.
        heed_rate_bucket_spend_credit(bucket, heed_task_get_age(bucket, task));
    }
}

/// Sets a task's bucket, and keeps count of its elapsed time as it goes on or off. The task must be in no ring.
static void task_table_assign_bucket(const heed_task_table* table, heed_task* task, uint32_t bucket) {
    if (task->bucket != HEED_NO_BUCKET && bucket == HEED_NO_BUCKET) {
        uint64_t undelivered_ns = table->now_ns - task->on.delivered_ns;
        task->off.undelivered_ns = undelivered_ns;
        task->off.since_ns = table->now_ns;
    } else if (task->bucket == HEED_NO_BUCKET && bucket != HEED_NO_BUCKET) {
        uint64_t off_ns = table->now_ns - task->off.since_ns;
        uint64_t undelivered_ns = task->off.undelivered_ns + (off_ns < table->max_off_ns ? off_ns : table->max_off_ns);
        task->on.delivered_ns = table->now_ns - undelivered_ns;
        task->last_frame = (uint16_t)table->frame;
        task->is_first = true;
        task->has_moved = false;
    }
    task->bucket = bucket & HEED_NO_BUCKET;
}

void heed_task_table_set_bucket(heed_task_table* table, uint32_t index, uint32_t bucket_index, uint32_t cost_class) {
    HEED_ASSERT(cost_class < table->costs.class_count);
    heed_task* task = &table->tasks[index];
    if (task->bucket == bucket_index && !task->is_follower) {
        return;
    }
    task_table_leave_bucket(table, index);
    task_table_assign_bucket(table, task, bucket_index);
    if (bucket_index == HEED_NO_BUCKET) {
        return;
    }
    heed_rate_bucket* bucket = &table->buckets.items[bucket_index];
    if (bucket->task_count == 0) {
        bucket->cost_class = cost_class;
        heed_rate_bucket_reset(bucket);
    }
    HEED_ASSERT(bucket->cost_class == cost_class);
    bucket->task_count++;
    // A task keeps its last frame in 16 bits, so it must count as late before that can wrap round.
    uint32_t timeout = bucket->period;
    if (!bucket_is_time_based(bucket)) {
        timeout = heed_min(timeout, (uint32_t)INT16_MAX >> bucket->shift);
    }
    bool is_overdue = task->has_moved && task_table_get_wait_time(table, bucket, task) >= timeout;
    heed_ring_append(table->tasks, &bucket->heads[is_overdue ? HEED_RING_OVERDUE : HEED_RING_INSERTED], index);
    task->queued_at = (uint32_t)bucket->clock;
    task->has_moved = true;
}

void heed_task_table_follow(heed_task_table* table, uint32_t index, uint32_t previous) {
    HEED_ASSERT(index != previous);
    heed_task* task = &table->tasks[index];
    if (task->is_follower && task->on.previous == previous) {
        return;
    }
    task_table_leave_bucket(table, index);
    task_table_assign_bucket(table, task, table->tasks[previous].bucket);
    if (task->bucket != HEED_NO_BUCKET) {
        table->buckets.items[task->bucket].task_count++;
        heed_ring_insert_after(table->tasks, index, previous);
        task->queued_at = table->tasks[previous].queued_at;
        task->is_follower = true;
    }
}

void heed_task_table_expedite(heed_task_table* table, uint32_t index) {
    heed_task* tasks = table->tasks;
    if (tasks[index].bucket == HEED_NO_BUCKET || tasks[index].is_follower) {
        return;
    }
    heed_rate_bucket* bucket = &table->buckets.items[tasks[index].bucket];
    // The group goes to the head of a ring, as if it had reached its longest wait.
    uint32_t* head = &bucket->heads[HEED_RING_OVERDUE];
    uint32_t size = 1;
    for (uint32_t last = index; tasks[tasks[last].on.next].is_follower; last = tasks[last].on.next) {
        size++;
    }
    for (uint32_t task = index, previous = HEED_NONE, next; size-- > 0; previous = task, task = next) {
        next = tasks[task].on.next;
        heed_ring_remove(tasks, bucket, task);
        if (previous == HEED_NONE) {
            heed_ring_append(tasks, head, task);
            *head = task;
        } else {
            heed_ring_insert_after(tasks, task, previous);
        }
        tasks[task].queued_at = (uint32_t)bucket->clock - bucket->max_wait;
    }
}

// ---- Indices ----

void heed_task_table_add(heed_task_table* table, uint32_t index) {
    table->tasks[index] = (heed_task){.off = {0, table->now_ns}, .bucket = HEED_NO_BUCKET};
}

void heed_task_table_remove(heed_task_table* table, uint32_t index) {
    task_table_leave_bucket(table, index);
    table->tasks[index].bucket = HEED_NO_BUCKET;
}

void heed_task_table_move(heed_task_table* table, uint32_t from, uint32_t to) {
    heed_task* tasks = table->tasks;
    if (tasks[from].bucket != HEED_NO_BUCKET) {
        tasks[tasks[from].on.previous].on.next = to;
        // A task that is alone in its ring has just been pointed at its new index.
        tasks[tasks[from].on.next == to ? from : tasks[from].on.next].on.previous = to;
        uint32_t* heads = table->buckets.items[tasks[from].bucket].heads;
        for (heed_ring ring = 0; ring < HEED_RING_COUNT; ring++) {
            heads[ring] = heads[ring] == from ? to : heads[ring];
        }
    }
    tasks[to] = tasks[from];
}

// ---- Reading ----

float heed_task_table_get_blend(const heed_task_table* table, uint32_t index) {
    const heed_task* task = &table->tasks[index];
    if (task->bucket == HEED_NO_BUCKET || task->is_first) {
        return 1;
    }
    const heed_rate_bucket* bucket = &table->buckets.items[task->bucket];
    uint64_t wait_time = task_table_get_wait_time(table, bucket, task);
    if (!bucket_is_time_based(bucket) && heed_task_get_age(bucket, task) > (uint32_t)UINT16_MAX >> bucket->shift) {
        wait_time = heed_task_get_age(bucket, task);
    }
    return wait_time < bucket->interval ? (float)((double)wait_time / bucket->interval) : 1;
}

heed_next_tick heed_task_table_get_next_tick(const heed_task_table* table, uint32_t index, bool is_limited) {
    const heed_task* task = &table->tasks[index];
    if (task->bucket == HEED_NO_BUCKET) {
        return (heed_next_tick){0};
    }
    const heed_rate_bucket* bucket = &table->buckets.items[task->bucket];
    uint32_t age = heed_task_get_age(bucket, task);
    HEED_ASSERT(age <= bucket->max_wait);
    bool is_stretched = bucket->max_wait > bucket->period &&
                        (age >= bucket->period || bucket->clock - bucket->throttled_at < (int64_t)bucket->max_wait);
    // Under a cap, other tasks' longest waits can crowd out even one that has always been on time.
    bool may_wait = is_stretched || is_limited || table->cap.max_ticks > 0 || table->cap.max_ns > 0;
    uint64_t remaining = (uint64_t)((may_wait ? bucket->max_wait : bucket->period) - age) << bucket->shift;
    if (bucket_is_time_based(bucket)) {
        return (heed_next_tick){.ns = remaining * 1000, .is_stretched = is_stretched};
    }
    return (heed_next_tick){.frames = remaining, .is_stretched = is_stretched};
}
