// Only fields and inline functions are used, since a shared library hides the rest.
#include "schedule/invariants.h"

#include "schedule/rings.h"
#include "schedule/scheduler.h"
#include "support/check.h"

/// Returns its length.
static uint32_t check_ring(const heed_task_table* table, uint32_t bucket_index, heed_ring ring, uint32_t count) {
    const heed_rate_bucket* bucket = &table->buckets.items[bucket_index];
    uint32_t head = bucket->heads[ring], length = 0;
    for (uint32_t index = head; index != HEED_NONE; length++) {
        CHECK(index < count && length < count);
        const heed_task *task = &table->tasks[index], *previous = &table->tasks[task->on.previous];
        CHECK(task->bucket == bucket_index && previous->on.next == index);
        // An expedited task stays at the longest wait while its task table is paused.
        CHECK(heed_task_get_age(bucket, task) < bucket->max_wait + (ring == HEED_RING_OVERDUE));
        CHECK(index == head ? !task->is_follower
                            : heed_task_get_age(bucket, task) <= heed_task_get_age(bucket, previous));
        CHECK(!task->is_follower || task->queued_at == previous->queued_at);
        index = task->on.next != head ? task->on.next : HEED_NONE;
    }
    return length;
}

void check_task_table(const heed_task_table* table, uint32_t count) {
    uint32_t in_buckets = 0, on = 0;
    for (uint32_t rank = 0; rank < table->buckets.count; rank++) {
        uint32_t bucket_index = table->buckets.order[rank], length = 0;
        const heed_rate_bucket* bucket = &table->buckets.items[bucket_index];
        CHECK(rank == 0 || table->buckets.items[table->buckets.order[rank - 1]].rate.priority >= bucket->rate.priority);
        for (heed_ring ring = 0; ring < HEED_RING_COUNT && bucket->task_count > 0; ring++) {
            length += check_ring(table, bucket_index, ring, count);
        }
        CHECK_EQUAL(length, bucket->task_count);
        CHECK(bucket->task_count == 0 || (bucket->period > 0 && bucket->credit < bucket->period));
        in_buckets += length;
    }
    for (uint32_t index = 0; index < count; index++) {
        on += table->tasks[index].bucket != HEED_NO_BUCKET;
    }
    CHECK_EQUAL(in_buckets, on);
    for (uint32_t i = 0; i < table->costs.class_count; i++) {
        CHECK(isfinite(heed_costs_get_with_margin(&table->costs, i)) && table->costs.means[i] >= 0);
    }
}

void check_scheduler_invariants(const heed_scheduler* scheduler) {
    uint32_t task_count = 0;
    for (uint32_t slot = 0; slot < scheduler->slots.count; slot++) {
        bool is_used = scheduler->slots.items[slot].generation % 2 == 1;
        CHECK(is_used || scheduler->task_table.tasks[slot].bucket == HEED_NO_BUCKET);
        task_count += is_used;
    }
    CHECK_EQUAL(task_count, scheduler->task_count);
    check_task_table(&scheduler->task_table, scheduler->slots.count);
}
