// Splits work among the host's threads.
#pragma once

#include "heed/base.h"

enum {
    HEED_MAX_JOBS = 32
};

heed_result heed_check_workers(const heed_workers* workers);

/// How many jobs to split `test_count` object tests into. It is 1 if waking a thread would cost more than it saves.
uint32_t heed_count_jobs(const heed_workers* workers, uint64_t test_count);

/// Adds `cost` to the least of the `job_count` loads, and returns its index.
uint32_t heed_assign_to_lightest_job(uint64_t* loads, uint32_t job_count, uint64_t cost);

/// Runs `task` on each of the `count` structs in `jobs`, the first on this thread, and returns when all are done.
void heed_run_jobs(const heed_workers* workers, heed_work* task, void* jobs, size_t job_size, uint32_t count);

/// Calls `run_task` with each index below `task_count`, on `job_count` threads that take turns. That balances tasks
/// whose costs are unknown but like their neighbours'.
void heed_run_interleaved_tasks(const heed_workers* workers, uint32_t job_count,
                                void (*run_task)(void* context, uint32_t index), void* context, uint32_t task_count);
