#include "world/storage/state_tables.h"

#include "base/bits.h"
#include "base/try.h"

heed_result heed_state_table_enable_levels(heed_tracked_allocator* allocator, heed_state_table* state_table,
                                           uint32_t block_count) {
    // A non-null `levels` records that levels are kept, so even a store with no blocks allocates some.
    block_count = heed_max(block_count, 1);
    HEED_TRY(heed_grow(allocator, &state_table->level_caches, block_count, sizeof *state_table->level_caches, 0));
    return heed_grow(allocator, &state_table->levels, block_count, HEED_BLOCK, 0);
}

static heed_result reserve_state_table(heed_tracked_allocator* allocator, heed_state_table* state_table,
                                       uint32_t block_count, uint32_t node_count) {
    HEED_TRY(heed_grow(allocator, &state_table->states, block_count, HEED_BLOCK, HEED_STATE_NEW));
    // Queries match these 64 at a time, as they do the states of objects.
    HEED_TRY(heed_grow(allocator, &state_table->block_states, heed_divide_up(block_count, 64), 64, HEED_STATE_NEW));
    HEED_TRY(heed_grow(allocator, &state_table->node_states, node_count, 1, HEED_STATE_MIXED));
    HEED_TRY(heed_grow(allocator, &state_table->safe_distances, block_count, sizeof *state_table->safe_distances, 0));
    if (state_table->levels != NULL) {
        HEED_TRY(heed_state_table_enable_levels(allocator, state_table, block_count));
    }
    return heed_grow(allocator, &state_table->plans, block_count, 1, 0);
}

static heed_result reserve_view_groups(heed_tracked_allocator* allocator, heed_state_tables* state_tables,
                                       uint32_t block_count) {
    for (uint32_t group = 0; group < HEED_VIEW_GROUP_COUNT && 1 + 32 * group < state_tables->count; group++) {
        HEED_TRY(heed_grow(allocator, &state_tables->uncommon_views[group], block_count, sizeof(uint32_t), 0xFF));
    }
    return HEED_OK;
}

heed_result heed_state_tables_reserve(heed_tracked_allocator* allocator, heed_state_tables* state_tables,
                                      uint32_t block_count, uint32_t node_count) {
    for (uint32_t i = 0; i < state_tables->count; i++) {
        HEED_TRY(reserve_state_table(allocator, &state_tables->items[i], block_count, node_count));
    }
    return reserve_view_groups(allocator, state_tables, block_count);
}

void heed_state_tables_release(heed_tracked_allocator* allocator, heed_state_tables* state_tables) {
    while (state_tables->count > 0) {
        heed_state_tables_remove_last(allocator, state_tables);
    }
    for (uint32_t group = 0; group < HEED_VIEW_GROUP_COUNT; group++) {
        heed_release(allocator, state_tables->uncommon_views[group]);
    }
}

heed_result heed_state_tables_add(heed_tracked_allocator* allocator, heed_state_tables* state_tables,
                                  uint32_t block_count, uint32_t node_count) {
    HEED_ASSERT(state_tables->count < HEED_MAX_STATE_TABLES);
    heed_result result =
        reserve_state_table(allocator, &state_tables->items[state_tables->count++], block_count, node_count);
    result = result == HEED_OK ? reserve_view_groups(allocator, state_tables, block_count) : result;
    if (result != HEED_OK) {
        heed_state_tables_remove_last(allocator, state_tables);
    }
    return result;
}

void heed_state_tables_remove_last(heed_tracked_allocator* allocator, heed_state_tables* state_tables) {
    heed_state_table* state_table = &state_tables->items[--state_tables->count];
    heed_release(allocator, state_table->states);
    heed_release(allocator, state_table->block_states);
    heed_release(allocator, state_table->node_states);
    heed_release(allocator, state_table->plans);
    heed_release(allocator, state_table->safe_distances);
    heed_release(allocator, state_table->levels);
    heed_release(allocator, state_table->level_caches);
    *state_table = (heed_state_table){0};
}
