// Object ids, as the world and the layers above it take them from callers.
#pragma once

#include "base/slots.h"
#include "heed/world.h"

_Static_assert(sizeof(heed_object_id) == sizeof(heed_id), "The table of slots reads arrays of object ids");

/// The caller's arrays need no alignment.
static inline heed_object_id heed_object_at(const heed_object_id* ids, size_t index) {
    heed_id id = heed_load_id(ids, index);
    return (heed_object_id){id.slot, id.generation};
}

static inline bool heed_same_object(heed_object_id a, heed_object_id b) {
    return a.slot == b.slot && a.generation == b.generation;
}
