#include "world/draws/levels.h"

#include "world/draws/output.h"

/// By lane, each object's heed_level_record.history before and after the call.
typedef struct leaf_history {
    uint8_t previous[HEED_BLOCK], current[HEED_BLOCK];
} leaf_history;

heed_result heed_draw_list_reserve_history(heed_draw_list* list, uint32_t slot_capacity) {
    uint32_t record_count = heed_table_set_has_history(&list->tables) ? slot_capacity : 0;
    HEED_TRY(heed_grow(&list->allocator, &list->level_records, record_count, sizeof *list->level_records, 0));
    uint32_t offset_count = list->tables.has_fade_durations ? slot_capacity : 0;
    return heed_grow(&list->allocator, &list->fade_offsets_ns, offset_count, sizeof *list->fade_offsets_ns, 0);
}

// ---- Timed fades ----

/// Starts, reverses or continues one object's fade. Returns whether it is still fading, and if so writes its draw.
static bool advance_object_fade(const heed_draw_list* list, const heed_level_table* table, int64_t elapsed_ns,
                                uint32_t slot, leaf_history* history, uint32_t lane, heed_unsorted_draws output) {
    int32_t previous = history->previous[lane], current = history->current[lane];
    bool is_undrawn = (current & HEED_HISTORY_UNDRAWN) != 0;
    bool is_appearing = ((previous ^ current) & HEED_HISTORY_UNDRAWN) != 0 || (previous & HEED_HISTORY_APPEARING) != 0;
    if (is_undrawn && !is_appearing) {
        return false;
    }
    int32_t fade_bit = is_appearing ? HEED_HISTORY_APPEARING : HEED_HISTORY_CHANGING_LEVEL;
    int32_t step_count = is_appearing ? ((previous & HEED_HISTORY_UNDRAWN) != 0) - is_undrawn
                                      : (previous & HEED_HISTORY_LEVEL) - (current & HEED_HISTORY_LEVEL);
    int64_t* offset_ns = &list->fade_offsets_ns[slot];
    *offset_ns =
        heed_advance_fade(previous & fade_bit ? *offset_ns : 0, step_count, table->fade_duration_ns, elapsed_ns);
    uint32_t level_count = table->row_count / 2,
             level = heed_min((uint32_t)(current & HEED_HISTORY_LEVEL), level_count) - 1;
    // The coarser level may have gone with a change of tables.
    if (*offset_ns == 0 || (!is_appearing && *offset_ns > 0 && level + 1 == level_count)) {
        return false;
    }
    history->current[lane] |= (uint8_t)fade_bit;
    if (is_appearing) {
        output.buckets[lane] = heed_table_set_get_fade_bucket(&list->tables, table, level, HEED_FADE_OUT);
    } else {
        level -= *offset_ns < 0;
        output.buckets[lane] = heed_table_set_get_fade_bucket(&list->tables, table, level, HEED_FADE_TO_NEXT_LEVEL);
    }
    output.fades[lane] = heed_compute_fade_weight(*offset_ns, table->fade_duration_ns);
    return true;
}

/// Returns `drawn`, and the lanes that are still fading out.
static uint64_t advance_leaf_fades(const heed_draw_pass* pass, const heed_store* store, const heed_draw_leaf* leaf,
                                   const heed_level_block* block, uint64_t drawn, heed_fade_frame* frame,
                                   leaf_history* history, heed_unsorted_draws output) {
    const heed_draw_list* list = pass->list;
    const heed_vec3 eye = pass->context.camera.eye;
    float min_squared_distance = INFINITY;
    for (uint64_t lanes = block->lanes; lanes != 0;) {
        uint32_t lane = heed_pop_lowest_bit(&lanes), index = heed_draw_leaf_get_object(leaf, lane);
        const heed_level_table* table = heed_table_set_get(&list->tables, block->tables[lane]);
        history->current[lane] |= drawn >> lane & 1 ? 0 : HEED_HISTORY_UNDRAWN;
        if (table->fade_duration_ns == 0) {
            continue;
        }
        heed_vec3 center = heed_store_get_center(store, index);
        float x = center.x - eye.x, y = center.y - eye.y, z = center.z - eye.z;
        min_squared_distance = heed_min_float(min_squared_distance, x * x + y * y + z * z);
        if (history->previous[lane] != history->current[lane] && history->previous[lane] != 0) {
            uint32_t slot = store->ids[index].slot;
            // A failed attempt at this call may have advanced the fade already.
            int64_t elapsed_ns = list->level_records[slot].call_index != list->call_index ? frame->elapsed_ns : 0;
            drawn |= (uint64_t)advance_object_fade(list, table, elapsed_ns, slot, history, lane, output) << lane;
        }
    }
    frame->nearest_distance = heed_min_float(frame->nearest_distance, sqrtf(min_squared_distance));
    return drawn;
}

// ---- Levels ----

static heed_level_record make_level_record(const heed_draw_list* list, heed_object_id id, uint16_t table,
                                           uint8_t history) {
    return (heed_level_record){list->call_index, table, (uint8_t)(id.generation / 2), history};
}

static uint64_t choose_levels_with_history(const heed_draw_pass* pass, const heed_store* store,
                                           const heed_draw_leaf* leaf, heed_level_block block, heed_fade_frame* frame,
                                           heed_unsorted_draws output) {
    const heed_draw_list* list = pass->list;
    leaf_history history;
    for (uint64_t lanes = block.lanes; lanes != 0;) {
        uint32_t lane = heed_pop_lowest_bit(&lanes);
        heed_object_id id = store->ids[heed_draw_leaf_get_object(leaf, lane)];
        heed_level_record last = list->level_records[id.slot], now = make_level_record(list, id, block.tables[lane], 0);
        bool applies = heed_is_recent_call(last.call_index, now.call_index);
        applies &= last.table == now.table;
        applies &= last.generation == now.generation;
        history.previous[lane] = applies ? last.history : 0;
        history.current[lane] = history.previous[lane] & HEED_HISTORY_LEVEL;
    }
    block.histories = history.current;
    uint64_t drawn = pass->kernels->choose_levels(&list->tables, &block, output), recorded = drawn;
    if (list->tables.has_fade_durations) {
        drawn = advance_leaf_fades(pass, store, leaf, &block, drawn, frame, &history, output);
        recorded = block.lanes;
    }
    while (recorded != 0) {
        uint32_t lane = heed_pop_lowest_bit(&recorded);
        heed_object_id id = store->ids[heed_draw_leaf_get_object(leaf, lane)];
        list->level_records[id.slot] = make_level_record(list, id, block.tables[lane], history.current[lane]);
    }
    return drawn;
}

uint64_t heed_choose_leaf_levels(const heed_draw_pass* pass, const heed_store* store, const heed_draw_leaf* leaf,
                                 uint64_t lanes, const heed_block_measurements* measurements, heed_fade_frame* frame,
                                 heed_unsorted_draws output) {
    uint16_t tables[HEED_BLOCK];
    heed_level_block block = {.lanes = lanes, .measurements = measurements, .tables = tables};
    if (leaf->indices == NULL) {
        block.tables = heed_store_get_block_tables(store, leaf->first_index / HEED_BLOCK, tables);
        heed_write_block_draw_indices(pass->list, store, leaf->first_index / HEED_BLOCK, output.indices);
    } else {
        while (lanes != 0) {
            uint32_t lane = heed_pop_lowest_bit(&lanes), index = leaf->indices[lane];
            tables[lane] = heed_store_get_table(store, index);
            output.indices[lane] = heed_get_draw_index(pass->list, store, index);
        }
    }
    if (heed_table_set_has_history(&pass->list->tables)) {
        return choose_levels_with_history(pass, store, leaf, block, frame, output);
    }
    return pass->kernels->choose_levels(&pass->list->tables, &block, output);
}
