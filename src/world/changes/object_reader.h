// For a reader of the change set that keeps its own copy of the objects: what they are now, and which may have moved.
#pragma once

#include "cull/kernel.h"
#include "world/changes/change_set.h"

/// What a reader shares with its world.
typedef struct heed_change_set_settings {
    const heed_band_table* bands;
    const heed_workers* workers;
    heed_kernel kernel;
    /// Every object's slot is below this.
    uint32_t slot_capacity;
    /// Pass this to heed_change_set_next_moved later, to get the objects that have moved since now.
    uint32_t revision;
} heed_change_set_settings;

heed_change_set_settings heed_change_set_get_settings(const heed_change_set* change_set);

/// Returns HEED_ERROR_NO_SUCH_OBJECT unless every object is in the world.
heed_result heed_change_set_check_ids(const heed_change_set* change_set, const heed_object_id* ids, uint32_t count);

typedef struct heed_change_set_object {
    heed_object_id id;
    uint64_t user_data;
    heed_shape shape;
    /// Valid until the world changes.
    const void* bounds;
    float scale;
    uint32_t layers;
    bool is_always_visible;
} heed_change_set_object;

/// The slot must hold an object.
heed_change_set_object heed_change_set_get_object(const heed_change_set* change_set, uint32_t slot);
heed_vec3 heed_change_set_get_center(const heed_change_set* change_set, uint32_t slot);

/// An iterator over the blocks of one shape, each of up to 64 objects. To start, set `shape` and zero the rest.
typedef struct heed_change_set_block {
    heed_shape shape;
    uint32_t next;
    uint64_t live;
    const heed_object_id* ids;
    const char* bounds;
} heed_change_set_block;

/// Advances to the next block that may hold an object that has been added or moved since `revision`. Returns false when
/// there is none.
bool heed_change_set_next_moved(const heed_change_set* change_set, uint32_t revision, heed_change_set_block* block);

/// Advances to the next block, whether or not it has changed.
bool heed_change_set_next_block(const heed_change_set* change_set, heed_change_set_block* block);
