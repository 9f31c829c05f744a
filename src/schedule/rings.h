// The doubly linked rings in which a bucket's tasks wait. A head of HEED_NONE is an empty ring.
#pragma once

#include "schedule/task_table.h"

static inline void heed_ring_insert_after(heed_task* tasks, uint32_t index, uint32_t previous) {
    uint32_t next = tasks[previous].on.next;
    tasks[index].on.next = next;
    tasks[index].on.previous = previous;
    tasks[previous].on.next = tasks[next].on.previous = index;
}

static inline void heed_ring_append(heed_task* tasks, uint32_t* head, uint32_t index) {
    if (*head == HEED_NONE) {
        *head = tasks[index].on.next = tasks[index].on.previous = index;
    } else {
        heed_ring_insert_after(tasks, index, tasks[*head].on.previous);
    }
}

/// The task may be in any of the bucket's rings.
static inline void heed_ring_remove(heed_task* tasks, heed_rate_bucket* bucket, uint32_t index) {
    uint32_t next = tasks[index].on.next, previous = tasks[index].on.previous;
    HEED_ASSERT(tasks[next].on.previous == index && tasks[previous].on.next == index);
    tasks[previous].on.next = next;
    tasks[next].on.previous = previous;
    for (heed_ring ring = 0; ring < HEED_RING_COUNT; ring++) {
        if (bucket->heads[ring] == index) {
            bucket->heads[ring] = next != index ? next : HEED_NONE;
        }
    }
}

/// Moves the tasks from the head of ring `*from` through `last` to the back of ring `*to`, which may be the same ring.
static inline void heed_ring_splice(heed_task* tasks, uint32_t* from, uint32_t last, uint32_t* to) {
    uint32_t first = *from, next = tasks[last].on.next;
    *from = next;
    if (from == to) {
        return;
    }
    if (next == first) {
        *from = HEED_NONE;
    } else {
        tasks[next].on.previous = tasks[first].on.previous;
        tasks[tasks[first].on.previous].on.next = next;
    }
    uint32_t tail = *to != HEED_NONE ? tasks[*to].on.previous : last;
    *to = *to != HEED_NONE ? *to : first;
    tasks[tail].on.next = first;
    tasks[first].on.previous = tail;
    tasks[last].on.next = *to;
    tasks[*to].on.previous = last;
}

/// How long the task has waited in its bucket, on that bucket's clock.
static inline uint32_t heed_task_get_age(const heed_rate_bucket* bucket, const heed_task* task) {
    return (uint32_t)bucket->clock - task->queued_at;
}
