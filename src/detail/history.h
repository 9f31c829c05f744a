// What hysteresis and timed fades remember from one call to the next.
#pragma once

#include "base/bits.h"

/// The bits of heed_level_record.history.
enum {
    /// As in heed_level_block.histories.
    HEED_HISTORY_LEVEL = 0x1F,
    /// The object is too small or too far, although it may still be fading out.
    HEED_HISTORY_UNDRAWN = 0x20,
    /// The object has a fade offset, between two levels or between being drawn and not.
    HEED_HISTORY_CHANGING_LEVEL = 0x40,
    HEED_HISTORY_APPEARING = 0x80,
};

/// The level that an object had in a list's last heed_world_cull_to_draws.
typedef struct heed_level_record {
    /// The record applies only if these three match the call and the object.
    uint32_t call_index;
    uint16_t table;
    uint8_t generation;
    uint8_t history;
} heed_level_record;

/// Whether a proxy had replaced its children.
typedef struct heed_switch_record {
    /// The record applies only if these two match the call and the proxy's group.
    uint32_t call_index, serial;
    int64_t fade_offset_ns;
    bool is_replacing;
} heed_switch_record;

/// Whether a record is from the call before. It has the current call's index if an attempt at that ran out of memory.
static inline bool heed_is_recent_call(uint32_t record_call_index, uint32_t call_index) {
    return call_index - record_call_index <= 1;
}
