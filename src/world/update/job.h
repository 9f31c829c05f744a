// One thread's part of an update. Jobs write only to their own blocks and their own change records.
#pragma once

#include "world/world.h"

typedef struct heed_update_job {
    heed_world* world;
    uint32_t index;
    /// A range of the work list.
    uint32_t begin, end;
    uint64_t tested_count;
} heed_update_job;

/// Tests the job's blocks in every view, combines the views' states, and records the changes.
void heed_update_job_run(void* job);
