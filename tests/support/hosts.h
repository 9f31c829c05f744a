// Hooks as a game would supply them.
#pragma once

#include "heed/heed.h"

/// Counts its blocks, checks their sizes, hands out odd addresses, and fails on request.
typedef struct allocation_tracker {
    uint64_t bytes;
    uint32_t allocation_count;
    /// If not 0, the allocation this many from now fails.
    uint32_t fail_in;
    /// Set once `fail_in` has been used. Such a test is run again for each of its allocations.
    bool injects_failures;
} allocation_tracker;

heed_allocator make_test_allocator(allocation_tracker* tracker);

/// A new thread for each task.
heed_workers make_test_workers(uint32_t worker_count);

/// Runs `test` once for each kernel that this CPU supports, or in a quick run for the best.
void for_each_kernel(void (*test)(heed_kernel kernel));
