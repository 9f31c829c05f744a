// Storage for objects, in blocks of eight that share a cell. An object's location is its block times 8, plus its lane.
//
// A lane that an object has vacated keeps the object's record, and is not reused until an update succeeds. By then
// every observer has moved or ended its pair in that lane. Block 0 is always empty.
#pragma once

#include "base/bitset.h"
#include "interest/grid.h"
#include "interest/pair.h"

/// A block's status has a byte for each of these, with a bit for each lane. It covers the time since the last update
/// that succeeded. Each constant is the bit of lane 0.
enum {
    /// The object's distances or its send rule may have changed.
    HEED_STATUS_MOVED = 1 << 0,
    HEED_STATUS_MARKED = 1 << 8,
    /// The object may have to enter or leave sets for a reason other than distance.
    HEED_STATUS_UNRESOLVED = 1 << 16,
    HEED_STATUS_VACATED = 1 << 24,
};

/// Four floats of each lane, by component.
typedef struct heed_lane_columns {
    float values[4][HEED_LANE_COUNT];
} heed_lane_columns;

/// What the kernels read. An empty lane has no layers and no send rule.
typedef struct heed_object_block {
    /// A sphere's centre and radius, or a box's min and 0. The first three are the object's anchor point.
    heed_lane_columns cores;
    uint32_t layers[HEED_LANE_COUNT], slots[HEED_LANE_COUNT];
    float weights[HEED_LANE_COUNT];
    uint32_t send_rules[HEED_LANE_COUNT];
} heed_object_block;

/// What events and sends report of an object.
typedef struct heed_object_record {
    heed_object_id id;
    uint64_t user_data;
    /// The sizes of an update and of a first send.
    uint32_t bytes[2];
} heed_object_record;

typedef struct heed_block_header {
    heed_cell_key key;
    uint8_t live_lanes;
    /// The lanes whose objects have been inserted, moved or marked since upkeep last visited the block.
    uint8_t recent_lanes;
    /// The live lanes whose objects are waiting for another lane.
    uint8_t leaving_lanes;
} heed_block_header;

typedef struct heed_blocks {
    /// Every block in use is below `limit`.
    uint32_t limit, capacity;
    heed_object_block* items;
    /// A box's max or a sphere's centre, and the distance scale. Null until there is a box or a scale other than 1.
    heed_lane_columns* extents;
    heed_block_header* headers;
    uint32_t* statuses;
    /// The first of the subscriptions on each block, or 0.
    uint32_t* first_subscriptions;
    /// By location.
    heed_object_record* records;
    /// By location, for a vacated lane: where its object went, or HEED_NONE if it was removed.
    uint32_t* destinations;
    heed_bitset free_blocks;
    /// Whether the grid may list a block that is retired.
    bool has_emptied_block;
} heed_blocks;

/// Returns a mask of the lanes that have one kind of status.
static inline uint32_t heed_status_get_lanes(uint32_t status, uint32_t kind) {
    return status / kind & HEED_ALL_LANES;
}

static inline void heed_blocks_add_status(heed_blocks* blocks, uint32_t location, uint32_t kinds) {
    blocks->statuses[location / HEED_LANE_COUNT] |= kinds << location % HEED_LANE_COUNT;
}

static inline bool heed_blocks_is_live(const heed_blocks* blocks, uint32_t location) {
    return (blocks->headers[location / HEED_LANE_COUNT].live_lanes >> location % HEED_LANE_COUNT & 1) != 0;
}

static inline uint32_t heed_blocks_get_layers(const heed_blocks* blocks, uint32_t location) {
    return blocks->items[location / HEED_LANE_COUNT].layers[location % HEED_LANE_COUNT];
}

static inline uint32_t heed_blocks_get_slot(const heed_blocks* blocks, uint32_t location) {
    return blocks->items[location / HEED_LANE_COUNT].slots[location % HEED_LANE_COUNT];
}

static inline bool heed_blocks_is_always_visible(const heed_blocks* blocks, uint32_t block) {
    return heed_cell_key_get_class(blocks->headers[block].key) == HEED_ALWAYS_CLASS;
}

static inline uint32_t heed_blocks_get_free_lanes(const heed_blocks* blocks, uint32_t block) {
    uint32_t vacated_lanes = heed_status_get_lanes(blocks->statuses[block], HEED_STATUS_VACATED);
    return HEED_ALL_LANES & ~(blocks->headers[block].live_lanes | vacated_lanes);
}

/// A block that has lost its last object leaves the grid, and is freed once an update has succeeded.
static inline bool heed_blocks_is_retired(const heed_blocks* blocks, uint32_t block) {
    // The status alone usually shows that an object has stayed.
    uint32_t vacated_lanes = heed_status_get_lanes(blocks->statuses[block], HEED_STATUS_VACATED);
    uint32_t moved_lanes = heed_status_get_lanes(blocks->statuses[block], HEED_STATUS_MOVED);
    return ((vacated_lanes != 0) & ((moved_lanes & ~vacated_lanes) == 0)) && blocks->headers[block].live_lanes == 0;
}

heed_result heed_blocks_reserve(heed_blocks* blocks, heed_tracked_allocator* allocator, uint32_t capacity);
void heed_blocks_release(heed_blocks* blocks, heed_tracked_allocator* allocator);

/// Acquires an empty block for a cell.
heed_result heed_blocks_acquire(heed_blocks* blocks, heed_tracked_allocator* allocator, heed_cell_key key,
                                uint32_t* block);

void heed_blocks_vacate(heed_blocks* blocks, uint32_t location, uint32_t destination, uint64_t user_data);

/// Call this when an update has succeeded. It clears the statuses, and frees the retired blocks.
void heed_blocks_commit(heed_blocks* blocks);
