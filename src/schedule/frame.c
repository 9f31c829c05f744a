// Runs one frame of a task table. Each bucket earns ticks, and the cap is shared out in three steps:
// 1. Tasks that have reached their longest wait run, whatever the cap is.
// 2. Each bucket runs at the slowest rate that keeps its tasks within their longest wait.
// 3. The rest of the cap goes to the buckets in order of priority.
//
// A task and its followers are a group, which runs whole or not at all.
#include "schedule/rings.h"

#include <math.h>

#define UNLIMITED_TICKS UINT32_MAX
/// Keeps an estimate that has all but converged from losing a tick to rounding.
#define CAP_TOLERANCE 1.0001

enum {
    /// How many groups that do not fit a ring steps over, to reach the tasks behind them.
    MAX_SKIPPED_GROUPS = 16
};

/// How much may run in the whole frame.
typedef struct frame_limit {
    uint32_t ticks;
    double ns;
    bool has_class_limits;
} frame_limit;

static const frame_limit UNLIMITED_FRAME = {UNLIMITED_TICKS, INFINITY, false};

static heed_rate_bucket* frame_get_bucket(const heed_task_table* table, uint32_t rank) {
    return &table->buckets.items[table->buckets.order[rank]];
}

static double frame_get_tick_cost(const heed_task_table* table, const heed_rate_bucket* bucket) {
    double cost_ns = heed_task_table_get_tick_cost(table, bucket->cost_class);
    if (HEED_UNLIKELY(table->external_load != NULL)) {
        cost_ns += table->external_load->added_costs_ns[bucket->cost_class];
    }
    return cost_ns;
}

static uint32_t frame_get_class_limit_count(const heed_task_table* table) {
    return table->external_load != NULL ? table->external_load->limit_count : 0;
}

/// Returns what remains of `limit` after the ticks so far, and with `includes_min_counts` after each bucket's minimum.
static double frame_get_class_limit_remainder(const heed_task_table* table, const heed_class_limit* limit,
                                              bool includes_min_counts) {
    double remainder = limit->max * CAP_TOLERANCE;
    for (uint32_t rank = 0; rank < table->buckets.count; rank++) {
        const heed_rate_bucket* bucket = frame_get_bucket(table, rank);
        uint32_t count = heed_max(bucket->run_count, includes_min_counts ? bucket->min_count : 0);
        remainder -= count * limit->weights[bucket->cost_class];
    }
    return remainder;
}

/// Lowers `count`, a number of the bucket's ticks, to what the class limits allow.
static uint32_t frame_apply_class_limits(const heed_task_table* table, const heed_rate_bucket* bucket, uint32_t count) {
    for (uint32_t i = 0; i < table->external_load->limit_count; i++) {
        const heed_class_limit* limit = &table->external_load->limits[i];
        double remainder = fmax(frame_get_class_limit_remainder(table, limit, false), 0);
        if (remainder < count * limit->weights[bucket->cost_class]) {
            count = (uint32_t)(remainder / limit->weights[bucket->cost_class]);
        }
    }
    return count;
}

static frame_limit frame_make_limit(const heed_task_table* table, double max_ns) {
    // With an external load, the time cap is among the class limits.
    if (table->external_load == NULL && table->cap.max_ns > 0 && (double)table->cap.max_ns < max_ns) {
        max_ns = (double)table->cap.max_ns;
    }
    return (frame_limit){table->cap.max_ticks > 0 ? table->cap.max_ticks : UNLIMITED_TICKS, max_ns * CAP_TOLERANCE,
                         frame_get_class_limit_count(table) > 0};
}

/// How many more of the bucket's ticks fit.
static uint32_t frame_count_available_ticks(const heed_task_table* table, const heed_rate_bucket* bucket,
                                            frame_limit limit) {
    uint32_t available_ticks = limit.ticks - heed_min(limit.ticks, table->tick_count);
    if (HEED_UNLIKELY(limit.has_class_limits)) {
        available_ticks = frame_apply_class_limits(table, bucket, available_ticks);
    }
    double remaining_ns = limit.ns - table->spent_ns, cost_ns = frame_get_tick_cost(table, bucket);
    if (cost_ns > 0 && remaining_ns < available_ticks * cost_ns) {
        return remaining_ns > 0 ? (uint32_t)(remaining_ns / cost_ns) : 0;
    }
    return available_ticks;
}

// ---- Running tasks ----

static void frame_prefetch_ahead(heed_task_table* table, uint32_t index) {
    heed_task_table_prefetch_ahead(table, index);
    uint32_t* recent = &table->recent[table->run_count++ % HEED_PREFETCH_TASKS];
    table->ahead[*recent] = index;
    *recent = index;
}

static void write_run_log(char* run_log, uint32_t position, uint32_t index) {
    memcpy(run_log + position * sizeof index, &index, sizeof index);
}

/// Logs a group from `position` on, and sends it to the back of the active ring, where it begins to wait again.
static void bucket_requeue_group(heed_task* tasks, heed_rate_bucket* bucket, uint32_t first, uint32_t size,
                                 uint32_t position) {
    for (uint32_t index = first, next; size-- > 0; index = next) {
        next = tasks[index].on.next;
        write_run_log(bucket->run_log, position++, index);
        tasks[index].queued_at = (uint32_t)bucket->clock;
        if (index == bucket->heads[HEED_RING_ACTIVE]) {
            bucket->heads[HEED_RING_ACTIVE] = next;
        } else {
            heed_ring_remove(tasks, bucket, index);
            heed_ring_append(tasks, &bucket->heads[HEED_RING_ACTIVE], index);
        }
    }
}

/// Consecutive tasks at the head of a ring.
typedef struct ring_prefix {
    uint32_t count, last, last_age;
} ring_prefix;

/// Logs and restarts the wait of up to `max_count` tasks from `head` on. It stops at a task that has followers, or that
/// has waited less than `min_age`.
HEED_INLINE ring_prefix frame_restart_single_tasks(heed_task_table* table, const heed_rate_bucket* bucket,
                                                   uint32_t head, uint32_t max_count, uint32_t min_age,
                                                   bool is_scattered) {
    ring_prefix prefix = {0, HEED_NONE, 0};
    const uint32_t clock = (uint32_t)bucket->clock;
    char* run_log = bucket->run_log + bucket->run_count * sizeof(uint32_t);
    heed_task *tasks = table->tasks, *task = &tasks[head];
    for (uint32_t index = head; prefix.count < max_count;) {
        uint32_t next = task->on.next, age = clock - task->queued_at;
        if (age < min_age || tasks[next].is_follower) {
            break;
        }
        if (is_scattered) {
            frame_prefetch_ahead(table, index);
        }
        task->queued_at = clock;
        write_run_log(run_log, prefix.count, index);
        prefix = (ring_prefix){prefix.count + 1, index, age};
        if (next == head) {
            break;
        }
        index = next;
        task = &tasks[next];
    }
    return prefix;
}

/// As frame_run_ring, for a ring whose head is due.
static void frame_run_due_ring(heed_task_table* table, heed_rate_bucket* bucket, heed_ring ring, uint32_t count,
                               uint32_t min_age, frame_limit limit) {
    heed_task* tasks = table->tasks;
    uint32_t first = bucket->heads[ring];
    const uint32_t end = tasks[first].on.previous;
    uint32_t available_ticks = frame_count_available_ticks(table, bucket, limit), run_count = bucket->run_count;

    // Most tasks have no followers, and those at the head are requeued with one splice.
    uint32_t max_count = heed_min(count - run_count, available_ticks);
    ring_prefix prefix = table->is_scattered
                             ? frame_restart_single_tasks(table, bucket, first, max_count, min_age, true)
                             : frame_restart_single_tasks(table, bucket, first, max_count, min_age, false);
    if (prefix.count > 0) {
        first = tasks[prefix.last].on.next;
        heed_ring_splice(tasks, &bucket->heads[ring], prefix.last, &bucket->heads[HEED_RING_ACTIVE]);
        bucket->last_group_size = 1;
        run_count += prefix.count;
        available_ticks -= prefix.count;
    }

    uint32_t skipped_count = 0, last_age = prefix.last_age;
    for (bool is_done = prefix.last == end;
         !is_done && run_count < count && available_ticks > 0 && skipped_count < MAX_SKIPPED_GROUPS;) {
        uint32_t age = heed_task_get_age(bucket, &tasks[first]);
        if (age < min_age) {
            break;
        }
        uint32_t size = 1, last = first;
        for (; tasks[tasks[last].on.next].is_follower; size++) {
            last = tasks[last].on.next;
        }
        uint32_t next = tasks[last].on.next;
        if (size <= available_ticks) {
            if (table->is_scattered) {
                frame_prefetch_ahead(table, first);
            }
            bucket_requeue_group(tasks, bucket, first, size, run_count);
            bucket->last_group_size = size;
            last_age = age;
            run_count += size;
            available_ticks -= size;
        } else {
            // The ticks that this group has earned must not go to active tasks that are not yet due.
            if (ring == HEED_RING_ACTIVE) {
                min_age = heed_max(min_age, bucket->period);
            }
            skipped_count++;
        }
        is_done = last == end;
        first = next;
    }
    if (run_count > bucket->run_count) {
        // An expedited task's age is not a time that it has waited.
        bool was_expedited = ring == HEED_RING_OVERDUE && bucket->clock - bucket->throttled_at > bucket->period;
        bool was_stretched =
            bucket->throttled_at > bucket->clock - last_age && last_age > bucket->period && !was_expedited;
        bucket->interval = was_stretched ? last_age : bucket->period;
        table->tick_count += run_count - bucket->run_count;
        table->spent_ns += (run_count - bucket->run_count) * frame_get_tick_cost(table, bucket);
        bucket->run_count = run_count;
    }
    HEED_ASSERT(bucket->run_count <= bucket->task_count);
}

/// Runs the ring's groups that have waited at least `min_age`, in turn, until the bucket has had `count` ticks.
HEED_INLINE void frame_run_ring(heed_task_table* table, heed_rate_bucket* bucket, heed_ring ring, uint32_t count,
                                uint32_t min_age, frame_limit limit) {
    uint32_t head = bucket->heads[ring];
    if (head != HEED_NONE && bucket->run_count < count && heed_task_get_age(bucket, &table->tasks[head]) >= min_age) {
        frame_run_due_ring(table, bucket, ring, count, min_age, limit);
    }
}

static uint32_t frame_get_head_age(const heed_task_table* table, const heed_rate_bucket* bucket, heed_ring ring) {
    return bucket->heads[ring] != HEED_NONE ? heed_task_get_age(bucket, &table->tasks[bucket->heads[ring]]) : 0;
}

/// Runs all that have waited `age`. Returns whether all fitted in `limit`.
static bool frame_run_older_than(heed_task_table* table, heed_rate_bucket* bucket, uint32_t age, frame_limit limit) {
    bool have_all_run = true;
    for (heed_ring ring = 0; ring < HEED_RING_COUNT; ring++) {
        frame_run_ring(table, bucket, ring, UNLIMITED_TICKS, age, limit);
        have_all_run &= frame_get_head_age(table, bucket, ring) < age;
    }
    return have_all_run;
}

/// Brings the bucket up to `count` ticks. Overdue tasks run first, then the oldest of the inserted tasks and the active
/// tasks that are due. Active tasks run early, which levels the load, only when no other task is waiting.
static void frame_run_up_to(heed_task_table* table, heed_rate_bucket* bucket, uint32_t count, frame_limit limit) {
    HEED_ASSERT(count <= bucket->task_count);
    frame_run_ring(table, bucket, HEED_RING_OVERDUE, count, 0, limit);
    for (uint32_t previous_count = UNLIMITED_TICKS; bucket->run_count < count && bucket->run_count != previous_count;) {
        previous_count = bucket->run_count;
        uint32_t inserted_age = frame_get_head_age(table, bucket, HEED_RING_INSERTED);
        frame_run_ring(table, bucket, HEED_RING_ACTIVE, count, heed_max(bucket->period, inserted_age + 1), limit);
        uint32_t active_age = frame_get_head_age(table, bucket, HEED_RING_ACTIVE);
        frame_run_ring(table, bucket, HEED_RING_INSERTED, count, active_age >= bucket->period ? active_age : 0, limit);
    }
    // The active and inserted rings wait for each other above, so a group that does not fit at the head of one ring
    // would hold up both.
    frame_run_ring(table, bucket, HEED_RING_INSERTED, count, 0, limit);
    bool has_waiting_tasks =
        bucket->heads[HEED_RING_INSERTED] != HEED_NONE || bucket->heads[HEED_RING_OVERDUE] != HEED_NONE;
    frame_run_ring(table, bucket, HEED_RING_ACTIVE, count, has_waiting_tasks ? bucket->period : 0, limit);
}

// ---- Beginning ----

/// Adds `step` for each task to `credit`, and withdraws and returns the whole ticks, at `period` each.
static uint32_t accrue_tick_credit(int64_t* credit, uint32_t task_count, uint32_t step, uint32_t period) {
    *credit += (int64_t)task_count * heed_min(step, period);
    int64_t ticks = *credit >= period ? *credit / period : 0;
    *credit -= ticks * period;
    return (uint32_t)ticks;
}

/// `from` and `to` are the frame's two ends, in frames or microseconds.
static void frame_begin_bucket(heed_task_table* table, heed_rate_bucket* bucket, uint64_t from, uint64_t to) {
    // Every task is due after a longest wait, so a longer step would only make their ages overflow.
    uint64_t full_step = (to >> bucket->shift) - (from >> bucket->shift);
    uint32_t step = full_step < bucket->max_wait ? (uint32_t)full_step : bucket->max_wait;
    bucket->clock += step;
    bucket->run_count = 0;
    bucket->earned_count = accrue_tick_credit(&bucket->credit, bucket->task_count, step, bucket->period);
    bucket->target_count = heed_min(bucket->earned_count + bucket->has_deficit, bucket->task_count);
    bucket->min_count = accrue_tick_credit(&bucket->min_rate_credit, bucket->task_count, step, bucket->max_wait) +
                        bucket->has_min_rate_deficit;
    bucket->min_count = heed_min(bucket->min_count, bucket->target_count);

    double required = (double)bucket->task_count * step / bucket->max_wait;
    table->required_ticks += required;
    table->required_ns += required * frame_get_tick_cost(table, bucket);
    frame_run_older_than(table, bucket, bucket->max_wait, UNLIMITED_FRAME);
    if (bucket->rate.max_stretch == HEED_NEVER_SKIP) {
        frame_run_up_to(table, bucket, bucket->target_count, UNLIMITED_FRAME);
    }
}

static uint32_t bucket_get_shortfall(const heed_rate_bucket* bucket, uint32_t count) {
    return count - heed_min(count, bucket->run_count);
}

void heed_task_table_skip_frame(heed_task_table* table) {
    heed_costs_end_frame(&table->costs);
    heed_rate_buckets_drop_empty(&table->buckets);
    table->tick_count = table->deferred_count = table->over_cap_count = 0;
    table->spent_ns = table->required_ticks = table->required_ns = 0;
    for (uint32_t rank = 0; rank < table->buckets.count; rank++) {
        frame_get_bucket(table, rank)->run_count = 0;
    }
}

void heed_task_table_set_external_load(heed_task_table* table, heed_external_load* load) {
    heed_class_limit time_limit = {.max = (double)table->cap.max_ns};
    for (uint32_t i = 0; i < table->costs.class_count; i++) {
        time_limit.weights[i] = heed_task_table_get_tick_cost(table, i);
    }
    heed_external_load_add_limit(load, &time_limit);
    table->external_load = load;
}

/// Divides the end of `ticks` among the buckets' run logs, in order of rank.
static void frame_assign_run_logs(heed_task_table* table, heed_result_buffer* ticks) {
    heed_result_buffer_reset(table->allocator, ticks);
    size_t offset = heed_result_buffer_get_size(ticks);
    for (uint32_t rank = table->buckets.count; rank-- > 0;) {
        heed_rate_bucket* bucket = frame_get_bucket(table, rank);
        HEED_ASSERT(offset >= bucket->task_count * sizeof(uint32_t));
        offset -= bucket->task_count * sizeof(uint32_t);
        bucket->run_log = (char*)ticks->items + offset;
    }
}

heed_demand heed_task_table_begin_frame(heed_task_table* table, uint64_t frame_ns, heed_result_buffer* ticks) {
    HEED_ASSERT(frame_ns <= HEED_MAX_PERIOD_NS);
    heed_task_table_skip_frame(table);
    frame_assign_run_logs(table, ticks);
    uint64_t start_us = table->now_ns / 1000, end_us = start_us + (table->now_ns % 1000 + frame_ns) / 1000;
    table->now_ns += frame_ns;
    table->frame++;
    for (uint32_t rank = 0; rank < table->buckets.count; rank++) {
        heed_rate_bucket* bucket = frame_get_bucket(table, rank);
        if (bucket->rate.period_ns > 0) {
            frame_begin_bucket(table, bucket, start_us, end_us);
        } else {
            frame_begin_bucket(table, bucket, table->frame - 1, table->frame);
        }
    }

    frame_limit cap_limit = frame_make_limit(table, INFINITY);
    heed_demand demand = {table->spent_ns, table->spent_ns};
    uint32_t available_ticks = cap_limit.ticks - heed_min(cap_limit.ticks, table->tick_count);
    for (uint32_t rank = 0; rank < table->buckets.count; rank++) {
        const heed_rate_bucket* bucket = frame_get_bucket(table, rank);
        uint32_t count = heed_min(bucket_get_shortfall(bucket, bucket->target_count), available_ticks);
        available_ticks -= count;
        demand.min_ns += bucket_get_shortfall(bucket, bucket->min_count) * frame_get_tick_cost(table, bucket);
        demand.max_ns += count * frame_get_tick_cost(table, bucket);
    }
    if (demand.max_ns > cap_limit.ns) {
        demand.max_ns = cap_limit.ns;
    }
    if (demand.max_ns < demand.min_ns) {
        demand.max_ns = demand.min_ns;
    }
    return demand;
}

// ---- Sharing the frame ----

/// Gives buckets of equal priority their `target_count`, or equal fractions of it.
static void frame_distribute_ticks(heed_task_table* table, uint32_t begin, uint32_t end, frame_limit limit) {
    uint32_t available_ticks = frame_count_available_ticks(table, frame_get_bucket(table, begin), limit);
    uint32_t demand = 0, earned_demand = 0;
    for (uint32_t rank = begin; rank < end; rank++) {
        const heed_rate_bucket* bucket = frame_get_bucket(table, rank);
        demand += bucket_get_shortfall(bucket, bucket->target_count);
        earned_demand += bucket_get_shortfall(bucket, bucket->earned_count);
    }
    // The available ticks are divided by `earned_count`, and not by `target_count`. That includes a deficit again in
    // every frame, which would favour small buckets.
    for (uint32_t rank = begin; rank < end && demand > available_ticks; rank++) {
        heed_rate_bucket* bucket = frame_get_bucket(table, rank);
        uint32_t previous_count = bucket->run_count;
        bucket->fractional_ticks += ((double)bucket->earned_count - previous_count) *
                                    (earned_demand > available_ticks ? (double)available_ticks / earned_demand : 1);
        frame_run_up_to(table, bucket,
                        heed_min(previous_count + (uint32_t)fmax(bucket->fractional_ticks, 0), bucket->target_count),
                        limit);
        bucket->fractional_ticks = fmin(bucket->fractional_ticks - (bucket->run_count - previous_count), 2);
    }
    for (uint32_t rank = begin; rank < end; rank++) {
        heed_rate_bucket* bucket = frame_get_bucket(table, rank);
        uint32_t previous_count = bucket->run_count;
        // Removals can leave a task late, and it then catches up. But after the cap has held a bucket back, all its
        // tasks are late, and catching up at once would cause a spike.
        bool catches_up = demand <= available_ticks && bucket->clock - bucket->throttled_at >= bucket->period;
        bool have_all_run = !catches_up || frame_run_older_than(table, bucket, bucket->period, limit);
        // A single overdue task may have left again before its bucket has earned a whole tick.
        frame_run_ring(table, bucket, HEED_RING_OVERDUE, demand <= available_ticks ? bucket->run_count + 1 : 0, 0,
                       limit);
        frame_run_up_to(table, bucket, bucket->target_count, limit);
        if (!have_all_run) {
            bucket->throttled_at = bucket->clock;
        }
        bucket->fractional_ticks =
            demand > available_ticks ? fmax(bucket->fractional_ticks - (bucket->run_count - previous_count), -2) : 0;
    }
}

static void frame_end_bucket(heed_task_table* table, heed_rate_bucket* bucket) {
    bucket->has_deficit = bucket->run_count < bucket->target_count;
    if (bucket->has_deficit) {
        bucket->throttled_at = bucket->clock;
    }
    bucket->has_min_rate_deficit = bucket->run_count < bucket->min_count;
    table->deferred_count += bucket_get_shortfall(bucket, bucket->earned_count);
    table->costs.tick_counts[bucket->cost_class] += bucket->run_count;
    if (bucket->run_count > bucket->target_count) {
        // A group runs whole, and the excess is deducted from later credit.
        uint32_t excess = bucket->run_count - bucket->target_count,
                 in_group = heed_min(excess, bucket->last_group_size - 1);
        bucket->credit -= (int64_t)in_group * bucket->period;
        // A task that fell due before its bucket had earned a tick must not be given that tick as well.
        heed_rate_bucket_spend_credit(bucket, excess > in_group ? bucket->period : 0);
    }
}

static uint32_t frame_count_excess_ticks(const heed_task_table* table, frame_limit limit) {
    uint32_t excess_count = table->tick_count - heed_min(table->tick_count, limit.ticks);
    for (uint32_t i = 0; i < frame_get_class_limit_count(table); i++) {
        const heed_class_limit* class_limit = &table->external_load->limits[i];
        double excess = -frame_get_class_limit_remainder(table, class_limit, false);
        if (excess > 0) {
            double fitting_count = table->tick_count * (class_limit->max / (class_limit->max + excess));
            excess_count = heed_max(excess_count, table->tick_count - (uint32_t)fitting_count);
        }
    }
    if (table->spent_ns > limit.ns) {
        return heed_max(excess_count, table->tick_count - (uint32_t)(table->tick_count * (limit.ns / table->spent_ns)));
    }
    return excess_count;
}

double heed_task_table_run_frame(heed_task_table* table, double max_ns) {
    table->max_ns = max_ns;
    frame_limit limit = frame_make_limit(table, max_ns);
    uint32_t bucket_count = table->buckets.count;
    bool is_capped = limit.ticks != UNLIMITED_TICKS || limit.ns < INFINITY || limit.has_class_limits;
    // If the cap is too small to keep every longest wait, it is better to exceed it evenly than in bursts.
    bool is_cap_sufficient = table->required_ticks <= limit.ticks && table->required_ns <= limit.ns;
    for (uint32_t i = 0; i < frame_get_class_limit_count(table); i++) {
        is_cap_sufficient &= frame_get_class_limit_remainder(table, &table->external_load->limits[i], true) >= 0;
    }
    for (uint32_t rank = 0; rank < bucket_count && is_capped; rank++) {
        heed_rate_bucket* bucket = frame_get_bucket(table, rank);
        frame_run_up_to(table, bucket, bucket->min_count, is_cap_sufficient ? limit : UNLIMITED_FRAME);
    }
    for (uint32_t begin = 0, end = 0; begin < bucket_count; begin = end) {
        while (end < bucket_count &&
               frame_get_bucket(table, end)->rate.priority == frame_get_bucket(table, begin)->rate.priority) {
            end++;
        }
        frame_distribute_ticks(table, begin, end, limit);
    }
    return table->spent_ns;
}

double heed_task_table_run_more(heed_task_table* table, double spare_ns) {
    double before_ns = table->spent_ns;
    frame_limit limit = frame_make_limit(table, before_ns + spare_ns);
    for (uint32_t rank = 0; rank < table->buckets.count; rank++) {
        frame_run_up_to(table, frame_get_bucket(table, rank), frame_get_bucket(table, rank)->target_count, limit);
    }
    table->max_ns = fmax(table->max_ns, before_ns + spare_ns);
    return table->spent_ns - before_ns;
}

void heed_task_table_end_frame(heed_task_table* table) {
    for (uint32_t rank = 0; rank < table->buckets.count; rank++) {
        frame_end_bucket(table, frame_get_bucket(table, rank));
    }
    table->over_cap_count = frame_count_excess_ticks(table, frame_make_limit(table, table->max_ns));
    table->external_load = NULL;
}

void heed_task_table_run_selected(heed_task_table* table, uint64_t frame_ns, const uint32_t* tick_counts) {
    table->now_ns += frame_ns;
    table->frame++;
    for (uint32_t i = 0; i < table->costs.class_count; i++) {
        table->costs.tick_counts[i] = tick_counts[i];
        table->tick_count += tick_counts[i];
        table->spent_ns += tick_counts[i] * heed_task_table_get_tick_cost(table, i);
    }
    table->over_cap_count = frame_count_excess_ticks(table, frame_make_limit(table, INFINITY));
}
