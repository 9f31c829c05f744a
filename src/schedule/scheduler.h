// The scheduler's fields, apart from its code so that tests can look inside.
#pragma once

#include "base/slots.h"
#include "schedule/task_table.h"

/// What the scheduler keeps for a task, beside what the task table does.
typedef struct heed_task_record {
    uint64_t user_data;
    uint32_t generation;
    /// Where its last tick was among that frame's ticks.
    uint32_t tick;
} heed_task_record;

struct heed_scheduler {
    heed_tracked_allocator allocator;
    heed_slots slots;
    uint32_t task_count;
    /// Both are indexed by slot.
    heed_task_record* records;
    heed_task_table task_table;
    heed_result_buffer ticks;
    uint32_t tick_count;
};
