#include "world/view_set.h"

heed_result heed_check_world_view(const heed_view* view, const heed_band_table* bands) {
    heed_classifier classifier;
    heed_light_source light;
    HEED_TRY(heed_make_classifier(view, bands, &classifier));
    return heed_view_has_light(view) ? heed_make_light_source(view, &light) : HEED_OK;
}

static void swap_view_records(heed_view_set* views, heed_store* stores, uint32_t a, uint32_t b) {
    heed_view_record* record = views->items[a];
    views->items[a] = views->items[b];
    views->items[b] = record;
    views->items[a]->state_table = a + 1;
    views->items[b]->state_table = b + 1;
    for (heed_shape shape = 0; shape < HEED_SHAPE_COUNT; shape++) {
        heed_state_table* state_tables = stores[shape].state_tables.items;
        heed_state_table state_table = state_tables[a + 1];
        state_tables[a + 1] = state_tables[b + 1];
        state_tables[b + 1] = state_table;
    }
}

static void release_view_results(heed_store* stores, heed_view_record* record) {
    heed_depth_buffer_release(&record->depth_buffer);
    heed_event_list_release(stores->def.allocator, &record->events);
}

/// Frees a view. Its state table must be the last one in each store that has one for it.
static void release_view_record(heed_store* stores, heed_view_record* record) {
    for (heed_shape shape = 0; shape < HEED_SHAPE_COUNT; shape++) {
        HEED_ASSERT(record->state_table + 1 >= stores[shape].state_tables.count);
        if (record->state_table < stores[shape].state_tables.count) {
            heed_state_tables_remove_last(stores->def.allocator, &stores[shape].state_tables);
        }
    }
    heed_release(stores->def.allocator, record);
}

static heed_result reserve_view_storage(heed_store* stores, heed_view_record* record) {
    heed_depth_buffer_init(&record->depth_buffer, stores->def.allocator, stores->def.kernels);
    HEED_TRY(heed_depth_buffer_reserve(&record->depth_buffer, record->view.resolution));
    uint32_t block_counts[HEED_SHAPE_COUNT];
    for (heed_shape shape = 0; shape < HEED_SHAPE_COUNT; shape++) {
        uint32_t capacity = stores[shape].block_capacity;
        HEED_TRY(heed_state_tables_add(stores->def.allocator, &stores[shape].state_tables, capacity,
                                       heed_forest_compute_node_capacity(capacity)));
        block_counts[shape] = capacity;
    }
    return heed_event_list_reserve(stores->def.allocator, &record->events, stores->def.slots->capacity, block_counts);
}

heed_result heed_view_set_add(heed_view_set* views, heed_store stores[HEED_SHAPE_COUNT], const heed_view* view,
                              bool has_events, heed_view_id* id) {
    uint32_t slot = 0;
    while (slot < HEED_MAX_VIEWS && (views->by_slot[slot] != NULL || views->generations[slot] == UINT32_MAX)) {
        slot++;
    }
    HEED_REQUIRE(slot < HEED_MAX_VIEWS, HEED_ERROR_TOO_MANY_VIEWS);

    heed_view_record* record = heed_allocate(stores->def.allocator, 1, sizeof *record);
    HEED_REQUIRE(record != NULL, HEED_ERROR_OUT_OF_MEMORY);
    uint32_t last = views->count + views->removed_count;
    *record = (heed_view_record){
        .state_table = last + 1, .view = *view, .has_changed = true, .events.is_enabled = has_events};
    heed_result result = reserve_view_storage(stores, record);
    if (result != HEED_OK) {
        release_view_results(stores, record);
        release_view_record(stores, record);
        return result;
    }
    *id = record->snapshot.id = (heed_view_id){slot, ++views->generations[slot]};
    views->by_slot[slot] = views->items[last] = record;
    swap_view_records(views, stores, last, views->count++);
    return HEED_OK;
}

void heed_view_set_remove(heed_view_set* views, heed_store stores[HEED_SHAPE_COUNT], heed_view_record* record) {
    views->by_slot[record->snapshot.id.slot] = NULL;
    views->first_receiver = NULL;
    release_view_results(stores, record);
    swap_view_records(views, stores, record->state_table - 1, --views->count);
    if (record->snapshot.counts != HEED_COUNTS_NONE) {
        views->removed_count++;
    } else {
        swap_view_records(views, stores, views->count, views->count + views->removed_count);
        release_view_record(stores, record);
    }
}

void heed_view_set_release_last_removed(heed_view_set* views, heed_store stores[HEED_SHAPE_COUNT]) {
    HEED_ASSERT(views->removed_count > 0);
    views->removed_count--;
    release_view_record(stores, views->items[views->count + views->removed_count]);
}
