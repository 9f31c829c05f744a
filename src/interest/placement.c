// Gives objects their lanes, and keeps the blocks full and the objects at rest apart from the others.
#include "interest/interest.h"

enum {
    /// Upkeep visits each block about once in this many updates.
    BLOCK_UPKEEP_PERIOD = 32
};

// ---- Upkeep ----

/// Queues the objects that have come to rest, or all of them if `must_relocate`.
static void queue_for_upkeep(heed_interest* interest, uint32_t block, bool must_relocate) {
    heed_block_header* header = &interest->blocks.headers[block];
    uint32_t idle_lanes = heed_cell_key_is_resting(header->key) ? 0 : ~(uint32_t)header->recent_lanes;
    for (uint64_t lanes = header->live_lanes & (must_relocate ? HEED_ALL_LANES : idle_lanes); lanes != 0;) {
        uint32_t lane = heed_pop_lowest_bit(&lanes), slot = interest->blocks.items[block].slots[lane];
        // An object that counts as changed in every update keeps its subscriptions active anyway.
        bool is_changing = (interest->blocks.items[block].send_rules[lane] & HEED_PAIR_SENT) != 0;
        bool comes_to_rest = (idle_lanes >> lane & 1) != 0 && !is_changing;
        if (comes_to_rest || must_relocate) {
            interest->objects.infos[slot].is_resting |= comes_to_rest;
            interest->objects.infos[slot].must_relocate = true;
            heed_sparse_add(&interest->change_set.changed, slot);
        }
    }
    header->recent_lanes = 0;
}

/// A block is emptied if the earlier blocks of its cell have more free lanes than it has objects.
static void run_block_upkeep(heed_interest* interest) {
    const heed_cell_entry* entries = interest->grid.entries.items;
    uint64_t count = interest->grid.entries.count, phase = interest->update_count % BLOCK_UPKEEP_PERIOD;
    uint32_t end = (uint32_t)(count * (phase + 1) / BLOCK_UPKEEP_PERIOD), free_count = 0;
    for (uint32_t i = (uint32_t)(count * phase / BLOCK_UPKEEP_PERIOD); i < end; i++) {
        uint32_t block = entries[i].index, live_count = heed_count_bits(interest->blocks.headers[block].live_lanes);
        if (i > 0 && !heed_cell_key_is_equal(entries[i - 1].key, entries[i].key)) {
            free_count = 0;
        }
        queue_for_upkeep(interest, block, live_count < free_count);
        if (live_count < free_count) {
            free_count -= live_count;
        } else {
            free_count += heed_count_bits(heed_blocks_get_free_lanes(&interest->blocks, block));
        }
    }
}

static void unlist_empty_blocks(heed_interest* interest) {
    heed_cell_entry* entries = interest->grid.entries.items;
    uint32_t kept_count = 0;
    for (uint32_t i = 0; i < interest->grid.entries.count; i++) {
        if (!heed_blocks_is_retired(&interest->blocks, entries[i].index)) {
            entries[kept_count++] = entries[i];
        }
    }
    interest->grid.entries.count = kept_count;
    interest->blocks.has_emptied_block = false;
}

// ---- Lanes ----

/// Copies an object into a lane, which is free or its own.
static void write_object_lane(heed_interest* interest, uint32_t slot, uint32_t location) {
    heed_objects* objects = &interest->objects;
    heed_blocks* blocks = &interest->blocks;
    heed_object_info* info = &objects->infos[slot];
    uint32_t block = location / HEED_LANE_COUNT, lane = location % HEED_LANE_COUNT;
    uint32_t previous = objects->locations[slot], status = HEED_STATUS_MOVED;
    bool is_unresolved = heed_blocks_is_always_visible(blocks, block);
    if (previous != HEED_NONE) {
        uint32_t previous_status = blocks->statuses[previous / HEED_LANE_COUNT] >> previous % HEED_LANE_COUNT;
        status |= previous_status & (HEED_STATUS_MARKED | HEED_STATUS_UNRESOLVED);
        is_unresolved |= heed_blocks_is_always_visible(blocks, previous / HEED_LANE_COUNT);
    }
    if (previous != location) {
        if (previous != HEED_NONE) {
            heed_blocks_vacate(blocks, previous, location, info->record.user_data);
        }
        blocks->headers[block].live_lanes |= (uint8_t)(1 << lane);
        blocks->headers[block].recent_lanes |= (uint8_t)(1 << lane);
    }
    heed_blocks_add_status(blocks, location, status | (is_unresolved ? HEED_STATUS_UNRESOLVED : 0));
    for (uint32_t i = 0; i < 4; i++) {
        blocks->items[block].cores.values[i][lane] = objects->cores[slot].values[i];
        if (blocks->extents != NULL) {
            blocks->extents[block].values[i][lane] = objects->extents[slot].values[i];
        }
    }
    blocks->items[block].layers[lane] = info->layers;
    blocks->items[block].slots[lane] = slot;
    objects->locations[slot] = location;
    info->must_relocate = false;
    heed_objects_write_record(interest, slot);
    if (interest->source.bands[slot] == HEED_UNMEASURED) {
        heed_sparse_add(&interest->stale_nearest_bands, slot);
    }
    heed_sparse_remove(&interest->change_set.changed, slot);
}

/// Reads a queued object from the world into its rows, and computes its key.
static heed_result read_queued_object(heed_interest* interest, uint32_t slot, heed_cell_key* key) {
    heed_objects* objects = &interest->objects;
    heed_change_set_object object = heed_change_set_get_object(&interest->change_set, slot);
    if (object.shape == HEED_SHAPE_BOX || object.scale != 1) {
        HEED_TRY(heed_objects_enable_extents(interest));
    }
    heed_objects_store_bounds(objects, slot, object.shape, object.bounds);
    const float* core = objects->cores[slot].values;
    float size = core[3];
    if (objects->extents != NULL) {
        float* extent = objects->extents[slot].values;
        float x = extent[0] - core[0], y = extent[1] - core[1], z = extent[2] - core[2];
        size += sqrtf(x * x + y * y + z * z);
        extent[3] = object.scale;
    }
    uint32_t reach_class = HEED_ALWAYS_CLASS;
    if (!object.is_always_visible) {
        reach_class = heed_grid_choose_class(&interest->grid, size, object.scale);
    }
    heed_grid_widen_class(&interest->grid, reach_class, size, object.scale);
    heed_object_info* info = &objects->infos[slot];
    info->record.id = object.id;
    info->record.user_data = object.user_data;
    info->layers = object.layers;
    *key = heed_grid_make_key(&interest->grid, info->instance, reach_class, info->is_resting,
                              (heed_vec3){core[0], core[1], core[2]});
    return HEED_OK;
}

/// Updates the queued objects that can keep their lanes, and lists the others in `pending`, sorted by key.
static heed_result list_pending_objects(heed_interest* interest) {
    heed_objects* objects = &interest->objects;
    heed_list* pending = &objects->pending;
    pending->count = 0;
    HEED_TRY(heed_list_reserve(&interest->allocator, pending, 2 * (uint64_t)interest->change_set.changed.count,
                               sizeof(heed_cell_entry)));
    HEED_FOR_EACH(slot, &interest->change_set.changed) {
        heed_cell_key key;
        HEED_TRY(read_queued_object(interest, slot, &key));
        uint32_t location = objects->locations[slot];
        if (location != HEED_NONE && !objects->infos[slot].must_relocate &&
            heed_cell_key_is_equal(key, interest->blocks.headers[location / HEED_LANE_COUNT].key)) {
            write_object_lane(interest, slot, location);
        } else {
            if (location != HEED_NONE) {
                interest->blocks.headers[location / HEED_LANE_COUNT].leaving_lanes |=
                    (uint8_t)(1 << location % HEED_LANE_COUNT);
            }
            ((heed_cell_entry*)pending->items)[pending->count++] = (heed_cell_entry){key, slot};
        }
    }
    heed_sort_cell_entries(pending);
    return HEED_OK;
}

/// The pending objects of one cell that have no lane yet.
typedef struct pending_run {
    const heed_cell_entry *next, *end;
} pending_run;

static void fill_free_lanes(heed_interest* interest, uint32_t block, pending_run* run) {
    for (uint64_t lanes = heed_blocks_get_free_lanes(&interest->blocks, block); lanes != 0 && run->next < run->end;) {
        write_object_lane(interest, run->next++->index, block * HEED_LANE_COUNT + heed_pop_lowest_bit(&lanes));
    }
}

/// Fills the cell's blocks, and then new ones. Its entries start at `first_entry`.
static heed_result fill_cell_blocks(heed_interest* interest, uint32_t first_entry, pending_run run) {
    heed_grid* grid = &interest->grid;
    heed_cell_key key = run.next->key;
    const heed_cell_entry* entries = grid->entries.items;
    for (uint32_t i = first_entry;
         i < grid->entries.count && run.next < run.end && heed_cell_key_is_equal(entries[i].key, key); i++) {
        // A block that all of its objects are leaving is better dropped.
        const heed_block_header* header = &interest->blocks.headers[entries[i].index];
        if (header->live_lanes != header->leaving_lanes) {
            fill_free_lanes(interest, entries[i].index, &run);
        }
    }
    while (run.next < run.end) {
        uint32_t block;
        HEED_TRY(heed_list_reserve(&interest->allocator, &grid->new_entries, 1, sizeof *entries));
        HEED_TRY(heed_list_reserve(&interest->allocator, &grid->entries, grid->new_entries.count + 1, sizeof *entries));
        HEED_TRY(heed_blocks_acquire(&interest->blocks, &interest->allocator, key, &block));
        ((heed_cell_entry*)grid->new_entries.items)[grid->new_entries.count++] = (heed_cell_entry){key, block};
        fill_free_lanes(interest, block, &run);
    }
    return HEED_OK;
}

heed_result heed_objects_assign_blocks(heed_interest* interest) {
    interest->grid.new_entries.count = 0;
    run_block_upkeep(interest);
    HEED_TRY(list_pending_objects(interest));
    const heed_cell_entry* pending = interest->objects.pending.items;
    uint32_t count = interest->objects.pending.count, entry = 0;
    heed_result result = HEED_OK;
    for (uint32_t first = 0, end = 0; first < count && result == HEED_OK; first = end) {
        while (end < count && heed_cell_key_is_equal(pending[end].key, pending[first].key)) {
            end++;
        }
        for (uint32_t i = first + 8; i < heed_min(end + 8, count); i++) {
            HEED_PREFETCH(&interest->objects.infos[pending[i].index]);
            HEED_PREFETCH(&interest->objects.cores[pending[i].index]);
        }
        entry = heed_seek_cell_entry(&interest->grid.entries, entry, pending[first].key);
        result = fill_cell_blocks(interest, entry, (pending_run){pending + first, pending + end});
    }
    if (interest->blocks.has_emptied_block) {
        unlist_empty_blocks(interest);
    }
    heed_grid_merge_new_entries(&interest->grid);
    return result;
}
