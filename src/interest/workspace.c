#include "interest/workspace.h"

heed_result heed_workspace_reserve(heed_workspace* workspace, heed_tracked_allocator* allocator, uint32_t block_count,
                                   uint32_t subscription_count, uint32_t change_count) {
    size_t list_capacity = (size_t)subscription_count + HEED_LIST_PADDING,
           pair_count = (size_t)subscription_count * HEED_LANE_COUNT;
    HEED_TRY(heed_grow(allocator, &workspace->block_subscriptions, block_count, sizeof(uint32_t), 0));
    HEED_TRY(heed_grow(allocator, &workspace->selection.active.items, list_capacity, sizeof(uint32_t), 0));
    HEED_TRY(heed_grow(allocator, &workspace->selection.flagged.items, list_capacity, sizeof(uint32_t), 0));
    HEED_TRY(heed_grow(allocator, &workspace->selection.idle.items, list_capacity, sizeof(uint32_t), 0));
    HEED_TRY(heed_grow(allocator, &workspace->distances, pair_count, sizeof(float), 0));
    HEED_TRY(heed_grow(allocator, &workspace->indices, pair_count + HEED_LIST_PADDING, sizeof(uint32_t), 0));
    HEED_TRY(heed_grow(allocator, &workspace->keys, pair_count, sizeof(uint64_t), 0));
    HEED_TRY(heed_grow(allocator, &workspace->sorted_keys, pair_count + 1, sizeof(uint64_t), 0));
    HEED_TRY(heed_grow(allocator, &workspace->undo_log, pair_count, sizeof(heed_pair_change), 0));
    return heed_list_reserve(allocator, &workspace->changes, (uint64_t)pair_count + change_count,
                             sizeof(heed_pair_change));
}

void heed_workspace_release(heed_workspace* workspace, heed_tracked_allocator* allocator) {
    heed_release(allocator, workspace->block_subscriptions);
    heed_release(allocator, workspace->selection.active.items);
    heed_release(allocator, workspace->selection.flagged.items);
    heed_release(allocator, workspace->selection.idle.items);
    heed_release(allocator, workspace->distances);
    heed_release(allocator, workspace->indices);
    heed_release(allocator, workspace->keys);
    heed_release(allocator, workspace->sorted_keys);
    heed_release(allocator, workspace->undo_log);
    heed_release(allocator, workspace->changes.items);
}
