// Grows every array of a world whose size depends on its slots or blocks, so that an update never allocates.
#pragma once

#include "world/world.h"

/// Reserves `slot_count` slots, and `blocks[shape]` blocks in each store. It never reduces a capacity.
heed_result heed_world_reserve_blocks(heed_world* world, uint32_t slot_count, const uint32_t blocks[HEED_SHAPE_COUNT]);

/// If the game has left the capacity to heed, reserves headroom beyond the current objects.
heed_result heed_world_reserve_headroom(heed_world* world);

/// Reserves memory for `count` more objects in one store's dynamic set, and for `new_slots` more ids.
heed_result heed_world_reserve_objects(heed_world* world, heed_shape shape, uint32_t count, uint32_t new_slots);
