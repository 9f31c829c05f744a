// The memory that one thread uses to update observers.
#pragma once

#include "base/workers.h"
#include "interest/kernel.h"

typedef struct heed_workspace {
    /// By block: the index of the current observer's subscription on it. Other entries are left from earlier observers.
    uint32_t* block_subscriptions;
    /// Each of its lists has capacity for one observer's subscriptions.
    heed_scan_lists selection;
    // These have capacity for one observer's pairs.
    float* distances;
    uint32_t* indices;
    uint64_t *keys, *sorted_keys;
    heed_pair_change* undo_log;
    /// The heed_pair_change items of all the observers that it has served in this update, each observer's by slot.
    heed_list changes;
    /// Keeps two threads' counts off one cache line.
    char padding[64];
} heed_workspace;

/// Reserves for a pass over `subscription_count` subscriptions, after `change_count` more changes.
heed_result heed_workspace_reserve(heed_workspace* workspace, heed_tracked_allocator* allocator, uint32_t block_count,
                                   uint32_t subscription_count, uint32_t change_count);
void heed_workspace_release(heed_workspace* workspace, heed_tracked_allocator* allocator);
