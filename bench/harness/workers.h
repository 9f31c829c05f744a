// Two workers on OpenMP tasks. Calls that use them must be made by the primary thread of a parallel region.
#pragma once

#include "heed/base.h"

static void* enqueue_task(heed_work* task, void* argument, [[maybe_unused]] void* context) {
#pragma omp task
    task(argument);
    return nullptr;
}

static void wait_for_tasks([[maybe_unused]] void* handle, [[maybe_unused]] void* context) {
#pragma omp taskwait
}

static inline heed_workers make_two_workers(void) {
    return (heed_workers){.enqueue = enqueue_task, .wait = wait_for_tasks, .worker_count = 2};
}
