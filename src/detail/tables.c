#include "detail/tables.h"

#include "base/try.h"
#include "geometry/dvec3.h"

#include <string.h>

static heed_detail_table load_detail_table(const heed_detail_table* tables, size_t index) {
    heed_detail_table table;
    memcpy(&table, (const char*)tables + index * sizeof table, sizeof table);
    return table;
}

static heed_result check_detail_table(const heed_detail_table* table) {
    HEED_REQUIRE(table->level_count >= 1 && table->level_count <= HEED_MAX_LEVELS, HEED_ERROR_LEVEL_COUNT);
    for (uint32_t i = 0; i < table->level_count; i++) {
        HEED_REQUIRE(table->sizes[i] >= 0 && table->sizes[i] < (i > 0 ? table->sizes[i - 1] : INFINITY),
                     HEED_ERROR_SIZE_ORDER);
    }
    HEED_REQUIRE(table->max_distance >= 0, HEED_ERROR_DRAW_DISTANCE);
    HEED_REQUIRE(table->hysteresis >= 0 && table->hysteresis < 1 && table->fade >= 0 && table->fade < INFINITY &&
                     (table->hysteresis == 0 || table->fade == 0),
                 HEED_ERROR_LEVEL_BLEND);
    return HEED_OK;
}

heed_result heed_check_tables(const heed_detail_table* tables, uint32_t count, uint32_t* bucket_count) {
    HEED_REQUIRE(tables != NULL || count == 0, HEED_ERROR_NULL_POINTER);
    HEED_REQUIRE(count <= HEED_NO_TABLE, HEED_ERROR_TOO_MANY_TABLES);
    *bucket_count = 2;
    for (uint32_t i = 0; i < count; i++) {
        heed_detail_table table = load_detail_table(tables, i);
        HEED_TRY(check_detail_table(&table));
        *bucket_count += 2 * table.level_count;
    }
    return HEED_OK;
}

heed_result heed_table_set_reserve(heed_tracked_allocator* allocator, heed_table_set* set, uint32_t count,
                                   uint32_t bucket_count) {
    HEED_TRY(heed_grow(allocator, &set->items, count + 1, sizeof *set->items, 0));
    // The level kernel reads the bucket after a table's last for an object that is too small.
    return heed_grow(allocator, &set->buckets, bucket_count + 1, sizeof *set->buckets, 0);
}

#define TABLE_HASH_SEED 0xCBF29CE484222325u

/// One step of FNV-1a, over 32 bits at a time.
static uint64_t hash_table_field(uint64_t hash, float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    hash = (hash ^ bits) * 0x100000001B3u;
    return hash ^ hash >> 32;
}

static void table_set_append_level(heed_table_set* set, heed_level_table* table, uint16_t table_index, float min_size,
                                   float fade) {
    uint32_t row = table->row_count;
    // A fade that would start before the previous level ends is limited to the gap between them.
    double max_start = row > 0 ? table->min_sizes[row - 1] : FLT_MAX;
    float fade_start = (float)fmin(min_size * (1.0 + fade), max_start);
    // The slope is rounded down by enough that no fade exceeds 1.
    double fade_width = (double)fade_start - min_size;
    float fade_slope = fade_width > 0 ? (float)fmin((1 - 0x1p-22) / fade_width, FLT_MAX) : 0;
    table->min_sizes[row] = fade_start;
    table->min_sizes[row + 1] = min_size;
    table->row_count += 2;
    uint8_t level = (uint8_t)(row / 2);
    set->buckets[set->bucket_count++] = (heed_bucket_info){0, 0, table_index, level, HEED_FADE_NONE};
    set->buckets[set->bucket_count++] =
        (heed_bucket_info){fade_start, fade_slope, table_index, level, HEED_FADE_TO_NEXT_LEVEL};
}

static void table_set_append(heed_table_set* set, uint32_t index, const heed_detail_table* source) {
    float max_distance = source->max_distance > 0 ? source->max_distance : INFINITY;
    heed_level_table* table = &set->items[index];
    *table = (heed_level_table){.first_bucket = set->bucket_count,
                                .fade_distance = max_distance / (1 + source->fade),
                                .max_distance = max_distance,
                                .hysteresis_factor = 1 / (1 - source->hysteresis),
                                .fade = source->fade};
    table->overrun_factor = table->hysteresis_factor;
    float min_size = 0;
    for (uint32_t level = 0; level < source->level_count; level++) {
        min_size = source->sizes[level];
        set->level_hash = hash_table_field(set->level_hash, min_size);
        table_set_append_level(set, table, (uint16_t)(index < set->count ? index : HEED_NO_TABLE), min_size,
                               source->fade);
    }
    set->max_row_count = heed_max(set->max_row_count, table->row_count);
    set->has_fades |= source->fade > 0;
    set->has_hysteresis |= source->hysteresis > 0;
    set->has_max_distances |= max_distance < INFINITY;
    set->level_hash = hash_table_field(hash_table_field(set->level_hash, max_distance), source->hysteresis);
    set->level_hash = hash_table_field(set->level_hash + source->level_count, source->fade);
}

static uint64_t hash_table_limits(const heed_table_set* set) {
    uint64_t hash = TABLE_HASH_SEED;
    for (const heed_level_table* table = set->items; table < set->items + set->count; table++) {
        hash = hash_table_field(hash_table_field(hash, heed_level_table_get_min_size(table)), table->max_distance);
        hash = hash_table_field(hash + (table->fade_duration_ns > 0), table->overrun_factor);
    }
    return hash;
}

void heed_table_set_assign(heed_table_set* set, const heed_detail_table* tables, uint32_t count) {
    *set =
        (heed_table_set){.items = set->items, .buckets = set->buckets, .count = count, .level_hash = TABLE_HASH_SEED};
    for (uint32_t i = 0; i < count; i++) {
        heed_detail_table table = load_detail_table(tables, i);
        table_set_append(set, i, &table);
    }
    table_set_append(set, count, &(heed_detail_table){.level_count = 1});
    set->level_bucket_count = set->bucket_count;
    set->hash = hash_table_limits(set);
}

static uint64_t load_fade_duration(const uint64_t* durations_ns, size_t index) {
    uint64_t duration_ns;
    memcpy(&duration_ns, (const char*)durations_ns + index * sizeof duration_ns, sizeof duration_ns);
    return duration_ns;
}

heed_result heed_table_set_check_fade_durations(const heed_table_set* set, const uint64_t* durations_ns,
                                                uint32_t count) {
    HEED_REQUIRE(durations_ns != NULL || count == 0, HEED_ERROR_NULL_POINTER);
    HEED_REQUIRE(count == set->count, HEED_ERROR_FADE_DURATION);
    for (uint32_t i = 0; i < count; i++) {
        uint64_t limit_ns = set->items[i].fade > 0 ? 0 : HEED_MAX_PERIOD_NS;
        HEED_REQUIRE(load_fade_duration(durations_ns, i) <= limit_ns, HEED_ERROR_FADE_DURATION);
    }
    return HEED_OK;
}

void heed_table_set_assign_fade_durations(heed_table_set* set, const uint64_t* durations_ns) {
    set->has_fade_durations = false;
    for (uint32_t i = 0; i < set->count; i++) {
        heed_level_table* table = &set->items[i];
        table->fade_duration_ns = (int64_t)load_fade_duration(durations_ns, i);
        table->overrun_factor = table->hysteresis_factor * (table->fade_duration_ns > 0 ? HEED_FADE_OVERRUN : 1);
        set->has_fade_durations |= table->fade_duration_ns > 0;
    }
    set->hash = hash_table_limits(set);
}

void heed_table_set_add_fade_buckets(heed_table_set* set) {
    set->has_fades = true;
    for (; set->bucket_count < HEED_BUCKET_COPY_COUNT * set->level_bucket_count; set->bucket_count++) {
        heed_bucket_info* bucket = &set->buckets[set->bucket_count];
        *bucket = set->buckets[set->bucket_count - set->level_bucket_count];
        if (bucket->is_fading != HEED_FADE_NONE) {
            bucket->is_fading++;
        }
    }
}

void heed_table_set_release(heed_tracked_allocator* allocator, heed_table_set* set) {
    heed_release(allocator, set->items);
    heed_release(allocator, set->buckets);
}
