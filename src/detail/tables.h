// A draw list's tables of levels, in the form that the kernels read.
//
// A table has two rows for each level: an even one for steady objects, and an odd one for those that are fading to the
// next level. Each row of each table is a bucket, and becomes a batch if it has any draws. If proxies or timed
// fades are in use, two more copies of those buckets follow, for HEED_FADE_OUT and HEED_FADE_IN.
#pragma once

#include "base/assert.h"
#include "base/bits.h"
#include "base/memory.h"
#include "heed/detail.h"

enum {
    HEED_MAX_ROWS = 2 * HEED_MAX_LEVELS
};

/// A timed fade to nothing may go on until the object is this many times as far as its table allows, or as much
/// smaller.
#define HEED_FADE_OVERRUN 1.25f

typedef struct heed_level_table {
    _Alignas(64) uint32_t first_bucket;
    uint32_t row_count;
    /// Objects fade out from `fade_distance` to `max_distance`. Both are infinite if there is no limit.
    float fade_distance, max_distance;
    /// 1 / (1 - hysteresis).
    float hysteresis_factor;
    /// The same, times HEED_FADE_OVERRUN if there is a fade duration.
    float overrun_factor;
    /// As in heed_detail_table.
    float fade;
    /// The smallest size of each row, descending, and 0 after the last. So an object's row is the number of these that
    /// exceed its size.
    _Alignas(32) float min_sizes[HEED_MAX_ROWS];
    int64_t fade_duration_ns;
} heed_level_table;

typedef struct heed_bucket_info {
    /// In a fading bucket, an object's fade is (fade_start - size) * fade_slope.
    float fade_start, fade_slope;
    uint16_t table;
    uint8_t level, is_fading;
} heed_bucket_info;

typedef struct heed_table_set {
    /// After the caller's `count` tables comes one for the objects that have none.
    heed_level_table* items;
    heed_bucket_info* buckets;
    uint32_t count, bucket_count;
    /// The number of buckets without the copies.
    uint32_t level_bucket_count;
    /// The greatest `row_count`.
    uint32_t max_row_count;
    /// Whether any table has each feature. `has_fades` is also set if there are copies of the buckets.
    bool has_fades, has_hysteresis, has_max_distances, has_fade_durations;
    /// Lets a world tell whether its cached limits came from these tables.
    uint64_t hash;
    /// The same for cached levels, which depend on every field.
    uint64_t level_hash;
} heed_table_set;

/// Checks the caller's tables, and writes how many buckets they need.
heed_result heed_check_tables(const heed_detail_table* tables, uint32_t count, uint32_t* bucket_count);

heed_result heed_table_set_reserve(heed_tracked_allocator* allocator, heed_table_set* set, uint32_t count,
                                   uint32_t bucket_count);

/// The tables must have been checked, and memory reserved for them.
void heed_table_set_assign(heed_table_set* set, const heed_detail_table* tables, uint32_t count);

heed_result heed_table_set_check_fade_durations(const heed_table_set* set, const uint64_t* durations_ns,
                                                uint32_t count);

/// The durations must have been checked.
void heed_table_set_assign_fade_durations(heed_table_set* set, const uint64_t* durations_ns);

enum {
    /// With the copies, there are this many times as many buckets.
    HEED_BUCKET_COPY_COUNT = HEED_FADE_IN
};

/// Adds the copies of the buckets. Memory must have been reserved for them.
void heed_table_set_add_fade_buckets(heed_table_set* set);

static inline uint32_t heed_table_set_get_fade_bucket(const heed_table_set* set, const heed_level_table* table,
                                                      uint32_t level, heed_fade_kind kind) {
    uint32_t bucket = (kind - HEED_FADE_TO_NEXT_LEVEL) * set->level_bucket_count + table->first_bucket + 2 * level + 1;
    HEED_ASSERT(kind != HEED_FADE_NONE && 2 * level < table->row_count && bucket < set->bucket_count);
    return bucket;
}

/// The smallest size at which the table's objects are drawn, without hysteresis.
static inline float heed_level_table_get_min_size(const heed_level_table* table) {
    return table->min_sizes[(table->row_count - 1) % HEED_MAX_ROWS];
}

/// Whether an object's level can depend on its last one.
static inline bool heed_table_set_has_history(const heed_table_set* set) {
    return set->has_hysteresis || set->has_fade_durations;
}

void heed_table_set_release(heed_tracked_allocator* allocator, heed_table_set* set);

/// Accepts any index, HEED_NO_TABLE included.
static inline const heed_level_table* heed_table_set_get(const heed_table_set* set, uint32_t index) {
    return &set->items[heed_min(index, set->count)];
}
