// Divides one time cap among several task tables. A tick or a set cannot be split, so a table seldom uses exactly its
// quota. The others get what it leaves, and it is credited with that much for a later frame, as in deficit round robin.
#pragma once

#include "schedule/task_table.h"

/// One task table's request for time in one frame.
typedef struct heed_cap_request {
    /// Its frame has begun, and gave `demand`.
    heed_task_table* table;
    heed_demand demand;
    /// Greater than 0.
    double weight;
    /// Persists between frames: the unused part of earlier quotas, for a tick or a set that costs more than one quota.
    double* credit_ns;
    /// Outputs: the time that it was first offered, and the time that its ticks take.
    double limit_ns, spent_ns;
} heed_cap_request;

/// Runs the frames of up to HEED_MAX_CHANNELS task tables, within `cap_ns` in total. It reorders `requests`.
void heed_shared_cap_run(heed_cap_request* requests, uint32_t count, double cap_ns);
