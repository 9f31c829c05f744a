// Follows the world's moves. Bounds are first copied by slot, in the world's order. Each block with a moved object then
// gathers its own, so that neither pass writes to scattered memory.
#include "interest/interest.h"

#include "simd/native.h"

HEED_INLINE void copy_moved_bounds(heed_interest* interest, const heed_change_set_block* source, heed_shape shape) {
    const heed_objects objects = interest->objects;
    uint32_t* statuses = interest->blocks.statuses;
    const heed_object_id* ids = source->ids;
    const char* bounds = source->bounds;
    for (uint64_t live = source->live; live != 0;) {
        size_t index = heed_pop_lowest_bit(&live);
        uint32_t slot = ids[index].slot, location = objects.locations[slot];
        if (HEED_UNLIKELY(location == HEED_NONE)) {
            heed_sparse_add(&interest->change_set.changed, slot);
        } else if (heed_objects_store_bounds(&objects, slot, shape, bounds + index * heed_shape_size(shape))) {
            statuses[location / HEED_LANE_COUNT] |= (uint32_t)HEED_STATUS_MOVED << location % HEED_LANE_COUNT;
        }
    }
}

static bool find_next_moved_block(const heed_interest* interest, heed_change_set_block* source) {
    if (!interest->objects.has_read_world) {
        return heed_change_set_next_block(&interest->change_set, source);
    }
    return heed_change_set_next_moved(&interest->change_set, interest->objects.world_revision, source);
}

HEED_INLINE void gather_lane_columns(const heed_object_row* rows, const uint32_t* slots, heed_lane_columns* columns) {
    HEED_UNROLL
    for (size_t lane = 0; lane < HEED_LANE_COUNT; lane += LANES) {
        heed_object_row gathered[LANES];
        wide_float components[4];
        HEED_UNROLL
        for (size_t i = 0; i < LANES; i++) {
            gathered[i] = rows[slots[lane + i]];
        }
        wide_load_rows((const char*)gathered, sizeof gathered[0], components);
        HEED_UNROLL
        for (size_t i = 0; i < 4; i++) {
            wide_store(columns->values[i] + lane, components[i]);
        }
    }
}

HEED_INLINE wide3 read_lane_points(const heed_lane_columns* columns, size_t lane) {
    return (wide3){wide_read(columns->values[0] + lane), wide_read(columns->values[1] + lane),
                   wide_read(columns->values[2] + lane)};
}

/// Returns the lanes whose objects have left the block's cell, or have grown beyond its class's bounds.
HEED_INLINE uint32_t find_out_of_bounds_lanes(const heed_interest* interest, uint32_t block) {
    const heed_blocks* blocks = &interest->blocks;
    heed_cell_key key = blocks->headers[block].key;
    heed_cell_bounds cell = heed_grid_get_cell_bounds(&interest->grid, key);
    wide3 center = {wide_splat(cell.center[0]), wide_splat(cell.center[1]), wide_splat(cell.center[2])};
    float max_size = interest->grid.classes[heed_cell_key_get_class(key)].max_size;
    uint32_t lanes = 0;
    HEED_UNROLL
    for (size_t lane = 0; lane < HEED_LANE_COUNT; lane += LANES) {
        wide3 anchor = read_lane_points(&blocks->items[block].cores, lane);
        wide3 offset = wide3_abs(wide3_sub(anchor, center));
        wide_float size = wide_read(blocks->items[block].cores.values[3] + lane);
        if (blocks->extents != NULL) {
            size = wide_add(size, wide3_length(wide3_sub(read_lane_points(&blocks->extents[block], lane), anchor)));
        }
        wide_mask is_outside = wide_above(wide_max(wide_max(offset.x, offset.y), offset.z), cell.half_size);
        lanes |= wide_bits(wide_or(is_outside, wide_above(size, max_size))) << lane;
    }
    return lanes;
}

HEED_INLINE void refresh_object_block(heed_interest* interest, uint32_t block, uint32_t changed_lanes) {
    heed_objects* objects = &interest->objects;
    heed_blocks* blocks = &interest->blocks;
    heed_block_header* header = &blocks->headers[block];
    const uint32_t* slots = blocks->items[block].slots;
    gather_lane_columns(objects->cores, slots, &blocks->items[block].cores);
    if (blocks->extents != NULL) {
        gather_lane_columns(objects->extents, slots, &blocks->extents[block]);
    }
    header->recent_lanes |= (uint8_t)changed_lanes;
    uint32_t woken_lanes = heed_cell_key_is_resting(header->key) && !objects->was_shifted ? changed_lanes : 0;
    for (uint64_t lanes = (find_out_of_bounds_lanes(interest, block) | woken_lanes) & header->live_lanes; lanes != 0;) {
        uint32_t lane = heed_pop_lowest_bit(&lanes);
        if ((woken_lanes >> lane & 1) != 0) {
            objects->infos[slots[lane]].is_resting = false;
        }
        HEED_PREFETCH(&objects->infos[slots[lane]]);
        heed_sparse_add(&interest->change_set.changed, slots[lane]);
    }
}

heed_result heed_objects_read_moves(heed_interest* interest) {
    heed_objects* objects = &interest->objects;
    for (heed_change_set_block source = {.shape = HEED_SHAPE_SPHERE}; find_next_moved_block(interest, &source);) {
        copy_moved_bounds(interest, &source, HEED_SHAPE_SPHERE);
    }
    for (heed_change_set_block source = {.shape = HEED_SHAPE_BOX}; find_next_moved_block(interest, &source);) {
        if (source.live != 0) {
            HEED_TRY(heed_objects_enable_extents(interest));
            copy_moved_bounds(interest, &source, HEED_SHAPE_BOX);
        }
    }
    objects->has_read_world = true;
    objects->world_revision = heed_change_set_get_settings(&interest->change_set).revision;

    for (uint32_t block = 1; block < interest->blocks.limit; block++) {
        uint32_t status = interest->blocks.statuses[block];
        uint32_t changed_lanes =
            heed_status_get_lanes(status, HEED_STATUS_MOVED) | heed_status_get_lanes(status, HEED_STATUS_MARKED);
        if (block + 8 < interest->blocks.limit && interest->blocks.statuses[block + 4] != 0) {
            heed_prefetch_range(&interest->blocks.items[block + 8], offsetof(heed_object_block, weights));
            HEED_UNROLL
            for (uint32_t lane = 0; lane < HEED_LANE_COUNT; lane++) {
                HEED_PREFETCH(&objects->cores[interest->blocks.items[block + 4].slots[lane]]);
            }
        }
        // A shift moves the cells, even past an object that is too far out for it to change.
        if (changed_lanes != 0 || objects->was_shifted) {
            refresh_object_block(interest, block, changed_lanes);
        }
    }
    objects->was_shifted = false;
    return HEED_OK;
}
