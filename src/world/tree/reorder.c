#include "world/tree/reorder.h"

#include <string.h>

enum {
    /// The updates between two passes. This bounds the cost for a game whose objects stop and start all the time.
    REORDER_COOLDOWN_UPDATES = 64,
    /// How many objects ahead to prefetch.
    REORDER_PREFETCH_DISTANCE = 8,
};

/// 2^64 divided by the golden ratio.
#define ORDER_HASH_MULTIPLIER 0x9E3779B97F4A7C15u

void heed_reorder_record_moves(heed_store* store, uint32_t index, uint32_t length) {
    heed_move_log* log = &store->move_log;
    heed_move_window* window = &log->window;
    if (log->anchor_index - index < length) {
        log->first_move = window->move_count + (log->anchor_index - index) + 1;
        log->anchor_index = HEED_NONE;
        *window = (heed_move_window){.move_count = window->move_count};
    }
    uint64_t skipped_count = log->first_move > window->move_count ? log->first_move - window->move_count : 0;
    window->move_count += length;
    for (uint64_t i = skipped_count; i < length && window->count < log->capacity; i++) {
        uint32_t moved_index = index + (uint32_t)i;
        log->slots[window->count++] = store->ids[moved_index].slot;
        if (store->blocks[moved_index / HEED_BLOCK].kind == HEED_BLOCK_DYNAMIC) {
            window->scattered_count += moved_index != window->next_index && moved_index % HEED_BLOCK != 0;
            window->next_index = moved_index + 1;
        } else {
            window->fixed_count++;
        }
    }
}

/// Objects outside the dynamic set interrupt a batch in any order, so reordering gains little where they are many.
static bool is_window_scattered(const heed_move_window* window) {
    return window->scattered_count > 1 + window->count / HEED_BLOCK + window->fixed_count / 4;
}

/// Replaces the log's sketch with that of its window, and returns whether over a quarter of their entries agree.
static bool update_order_sketch(heed_move_log* log) {
    heed_order_sketch previous = log->sketch;
    uint32_t* min_hashes = log->sketch.min_hashes;
    memset(min_hashes, 0xFF, sizeof log->sketch);
    for (uint32_t i = 1; i < log->window.count; i++) {
        uint64_t product = ((uint64_t)log->slots[i - 1] << 32 | log->slots[i]) * ORDER_HASH_MULTIPLIER;
        uint32_t hash = (uint32_t)((product ^ product >> 32) * ORDER_HASH_MULTIPLIER >> 32);
        min_hashes[hash % HEED_ORDER_SKETCH_SIZE] = heed_min(min_hashes[hash % HEED_ORDER_SKETCH_SIZE], hash);
    }
    uint32_t used_count = 0, equal_count = 0;
    for (uint32_t i = 0; i < HEED_ORDER_SKETCH_SIZE; i++) {
        used_count += min_hashes[i] != UINT32_MAX;
        equal_count += min_hashes[i] != UINT32_MAX && min_hashes[i] == previous.min_hashes[i];
    }
    return equal_count > used_count / 4;
}

/// Makes `filling_block` a dynamic block with a hole, and adds the relocations that this takes to `*cost`. Returns
/// false if there is no free block.
static bool prepare_filling_block(heed_store* store, uint32_t* cost) {
    heed_move_log* log = &store->move_log;
    if (heed_bitset_has(&store->blocks_with_holes, log->filling_block)) {
        return true;
    }
    // Reordering leaves holes in all the old blocks, long before it empties any.
    if (heed_store_is_short_of_blocks(store) && store->hole_count >= HEED_BLOCK) {
        *cost += heed_store_compact_block(
            store, heed_advance_block_cursor(&store->blocks_with_holes, &log->compaction_cursor));
    }
    if (heed_store_count_available_blocks(store) == 0) {
        return false;
    }
    log->filling_block = heed_store_allocate_block(store, HEED_BLOCK_DYNAMIC, log->filling_block);
    return true;
}

/// Relocates the window's dynamic objects to consecutive indices. Returns how many of its moves that has covered.
static uint32_t relocate_window_objects(heed_store* store, uint32_t budget) {
    heed_move_log* log = &store->move_log;
    uint32_t count = log->window.count, cost = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t upcoming_slot = log->slots[heed_min(i + REORDER_PREFETCH_DISTANCE, count - 1)];
        uint32_t upcoming_index = heed_store_find_slot(store, upcoming_slot);
        if (upcoming_index != HEED_NONE) {
            heed_store_prefetch(store, upcoming_index);
        }
        uint32_t index = heed_store_find_slot(store, log->slots[i]);
        if (index == HEED_NONE || store->blocks[index / HEED_BLOCK].kind != HEED_BLOCK_DYNAMIC) {
            continue;
        }
        if (cost >= budget || !prepare_filling_block(store, &cost)) {
            return i;
        }
        // Compaction may have relocated the object.
        heed_store_relocate(store, heed_store_find_first_hole(store, log->filling_block),
                            heed_store_find_slot(store, log->slots[i]));
        cost++;
    }
    return count;
}

/// Returns how many moves the window advances by.
static uint32_t process_move_window(heed_store* store, uint32_t budget) {
    heed_move_log* log = &store->move_log;
    if (!is_window_scattered(&log->window)) {
        return log->window.count;
    }
    // Reordering would gain nothing for a game that uses another order in each frame.
    log->is_order_stable = log->is_order_stable || update_order_sketch(log);
    if (log->is_order_stable) {
        return relocate_window_objects(store, budget);
    }
    return log->is_second_recording ? log->window.count : 0;
}

void heed_reorder_dynamic_set(heed_store* store, uint32_t budget) {
    heed_move_log* log = &store->move_log;
    if (!log->is_recording) {
        log->cooldown_updates -= log->cooldown_updates > 0;
        // Evictions that use up the budget have a backlog, which would need a second pass.
        bool can_begin = log->cooldown_updates == 0 && log->capacity > 0 && budget > 0;
        if (can_begin && log->eviction_count > store->dynamic_blocks.count / 2) {
            log->is_recording = true;
            log->is_order_stable = log->is_second_recording = false;
            log->first_move = log->covered_count = log->eviction_count = 0;
            log->anchor_index = HEED_NONE;
        }
        return;
    }
    // A game may update more often than it moves its objects.
    if (log->window.move_count == 0) {
        return;
    }
    uint32_t advance = process_move_window(store, budget);
    log->first_move += advance;
    log->covered_count += advance;
    log->anchor_index = advance > 0 ? heed_store_find_slot(store, log->slots[advance - 1]) : HEED_NONE;
    log->is_second_recording = advance == 0;
    // The second condition ends a pass whose anchor keeps moving towards the first move.
    if (log->first_move >= log->window.move_count || log->covered_count >= log->window.move_count) {
        log->is_recording = false;
        log->cooldown_updates = REORDER_COOLDOWN_UPDATES;
    }
    log->window = (heed_move_window){0};
}
