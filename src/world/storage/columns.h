// What a store keeps for each object, in parallel arrays that are indexed by its index.
#pragma once

#include "heed/world.h"

/// Every column but the bounds, whose type depends on the store's shape. A store declares, grows, copies, prefetches
/// and frees whatever is listed here, so a new field needs only a line here and a first value in objects.c.
#define HEED_COLUMNS(COLUMN)                                                                                           \
    COLUMN(heed_object_id, ids)                                                                                        \
    COLUMN(uint64_t, user_data)                                                                                        \
    COLUMN(float, scales)                                                                                              \
    COLUMN(uint32_t, layers)                                                                                           \
    COLUMN(uint8_t, flags)

/// The bits of `flags`. They are the store's own, and differ from the public heed_object_flags.
enum {
    /// A counter in two bits: how many sweeps have passed since the object last moved. At 3, the object is resting.
    HEED_FLAG_IDLE = 0x03,
    /// The object has moved while in a tree, and waits in the forest's `moved` queue to be taken out.
    HEED_FLAG_QUEUED = 0x04,
    /// Set only during a call, to detect an id that the caller has listed twice.
    HEED_FLAG_LISTED = 0x08,
    HEED_FLAG_STATIC = 0x20,
    HEED_FLAG_IN_TREE = 0x40,
    HEED_FLAG_ALWAYS_VISIBLE = HEED_STATE_VISIBLE,
};

static inline uint8_t heed_make_stored_flags(uint32_t object_flags) {
    uint8_t flags = object_flags & HEED_OBJECT_STATIC ? HEED_FLAG_STATIC | HEED_FLAG_IDLE : 0;
    return object_flags & HEED_OBJECT_ALWAYS_VISIBLE ? flags | HEED_FLAG_ALWAYS_VISIBLE : flags;
}

static inline bool heed_flags_are_resting(uint8_t flags) {
    return (flags & HEED_FLAG_IDLE) == HEED_FLAG_IDLE;
}

static inline heed_result heed_check_object_flags(uint32_t flags) {
    return flags <= (HEED_OBJECT_STATIC | HEED_OBJECT_ALWAYS_VISIBLE) ? HEED_OK : HEED_ERROR_UNKNOWN_OPTION;
}
