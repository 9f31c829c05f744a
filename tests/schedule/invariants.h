#pragma once

#include "heed/schedule.h"

struct heed_task_table;

/// Checks the rings and buckets of a task table whose tasks are the indices below `count`. Those that are free are off.
void check_task_table(const struct heed_task_table* table, uint32_t count);

void check_scheduler_invariants(const heed_scheduler* scheduler);
