// The interest's copy of the world's objects, and the steps that keep each in a block that suits it.
#pragma once

#include "cull/kernel.h"
#include "heed/interest.h"
#include "interest/blocks.h"

/// Four floats of one object, as heed_lane_columns has them for eight.
typedef struct heed_object_row {
    float values[4];
} heed_object_row;

/// What an object's lane is filled from, besides its bounds.
typedef struct heed_object_info {
    /// An object that has stopped changing keeps the size of its last update.
    heed_object_record record;
    uint32_t layers, instance;
    float weight;
    /// See HEED_PAIR_DUE.
    uint32_t send_rule;
    /// Whether its payload has `bytes`.
    bool is_changing;
    /// It has neither moved nor changed for some time.
    bool is_resting;
    /// It is to leave its block even if it is still in that cell.
    bool must_relocate;
} heed_object_info;

typedef struct heed_objects {
    // By slot, up to the change set's `slot_capacity`.
    uint32_t* locations;
    /// As in the blocks. `extents` is null until theirs are needed.
    heed_object_row *cores, *extents;
    heed_object_info* infos;

    /// The heed_cell_entry of each object that needs a lane.
    heed_list pending;
    /// The world's revision when its moves were last read, if they ever were.
    uint32_t world_revision;
    bool has_read_world;
    bool was_shifted;
    /// Whether any lane's status is marked, and whether any payload has had an interval.
    bool has_marks, has_intervals;
    /// Rises when a payload invalidates the observers' ranked lists.
    uint64_t payload_revision;
} heed_objects;

/// Reserves the interest's arrays that are indexed by slot, for every slot that the world has capacity for.
heed_result heed_objects_reserve_slots(heed_interest* interest);
void heed_objects_release(heed_objects* objects, heed_tracked_allocator* allocator);

/// Takes an object that the world has removed out of its block.
void heed_objects_remove(heed_interest* interest, uint32_t slot, uint64_t user_data);

/// Queues every object for a new key.
void heed_objects_invalidate_keys(heed_interest* interest);

/// Copies an object's record, weight and send rule to its lane.
void heed_objects_write_record(heed_interest* interest, uint32_t slot);

/// Stores the bounds of an object in its rows, and returns whether they have changed. A box needs `extents`.
HEED_INLINE bool heed_objects_store_bounds(const heed_objects* objects, uint32_t slot, heed_shape shape,
                                           const void* bounds) {
    uint64_t core[2], previous[2];
    memcpy(core, bounds, sizeof core);
    if (shape == HEED_SHAPE_BOX) {
        memset((char*)core + sizeof(heed_vec3), 0, sizeof(float));
    }
    memcpy(previous, &objects->cores[slot], sizeof previous);
    memcpy(&objects->cores[slot], core, sizeof core);
    bool has_changed = ((core[0] ^ previous[0]) | (core[1] ^ previous[1])) != 0;
    if (objects->extents != NULL) {
        const char* max = (const char*)bounds + (shape == HEED_SHAPE_BOX ? sizeof(heed_vec3) : 0);
        has_changed |= memcmp((const char*)&objects->extents[slot], max, sizeof(heed_vec3)) != 0;
        memcpy(&objects->extents[slot], max, sizeof(heed_vec3));
    }
    return has_changed;
}

/// Allocates and fills the extents, unless that has been done.
heed_result heed_objects_enable_extents(heed_interest* interest);

// ---- moves.c ----

/// Copies the bounds that have changed into the blocks, and queues the objects that their blocks no longer suit.
heed_result heed_objects_read_moves(heed_interest* interest);

// ---- placement.c ----

/// Does a fraction of the upkeep, and gives a lane to each object that is queued.
heed_result heed_objects_assign_blocks(heed_interest* interest);
