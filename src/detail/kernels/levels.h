// Chooses levels from measurements. Part of body.h.
//
// Neighbours have different tables, so the lanes here are a table's rows and not objects: one comparison of an object's
// size with all of them gives its row. No branch depends on that row, since none would be predicted.
#pragma once

#include "simd/wide.h"

/// The number of rows whose smallest size exceeds `size`.
HEED_INLINE uint32_t find_row(const heed_level_table* table, float size, uint32_t max_row_count) {
    uint64_t smaller = wide_bits(wide_less(wide_splat(size), wide_read(table->min_sizes)));
    for (uint32_t row = LANES; HEED_UNLIKELY(row < max_row_count); row += LANES) {
        smaller |= (uint64_t)wide_bits(wide_less(wide_splat(size), wide_read(table->min_sizes + row))) << row;
    }
    return heed_lowest_bit(~smaller);
}

/// Fades an object out as it nears `max_distance`, by advancing it through its remaining levels. Returns its new row.
static uint32_t apply_distance_fade(const heed_level_table* table, float distance, uint32_t row, float* fade) {
    uint32_t level = row / 2, level_count = table->row_count / 2;
    float progress = (distance - table->fade_distance) / (table->max_distance - table->fade_distance);
    float position = (float)level + (row % 2 == 1 ? *fade : 0);
    position += progress * ((float)level_count - position);
    level = heed_min((uint32_t)position, level_count - 1);
    *fade = heed_min_float(position - (float)level, 1);
    return 2 * level + 1;
}

/// The last three arguments are constants.
HEED_INLINE uint64_t write_levels(const heed_table_set* table_set, const heed_level_block* block,
                                  heed_unsorted_draws draws, bool has_history, bool has_fades_or_distances,
                                  bool prefetches) {
    const heed_table_set tables = *table_set;
    const heed_level_block input = *block;
    uint64_t drawn = 0;
    heed_prefetch_span upcoming = input.upcoming;
    for (uint64_t lanes = input.lanes; lanes != 0; lanes &= lanes - 1) {
        size_t lane = heed_lowest_bit(lanes);
        if (prefetches && upcoming.begin + HEED_LEVEL_PREFETCH_SIZE <= upcoming.end) {
            heed_prefetch_range(upcoming.array + upcoming.begin, HEED_LEVEL_PREFETCH_SIZE);
            upcoming.begin += HEED_LEVEL_PREFETCH_SIZE;
        }
        const heed_level_table* table = heed_table_set_get(&tables, input.tables[lane]);
        float size = input.measurements->sizes[lane];
        uint32_t row = find_row(table, size, tables.max_row_count);
        if (has_history) {
            uint32_t last_row = 2 * (uint32_t)(uint8_t)(input.histories[lane] - 1);
            uint32_t finest_row = find_row(table, size * table->hysteresis_factor, tables.max_row_count);
            row = heed_min(row, heed_max(last_row, finest_row));
            input.histories[lane] = (uint8_t)(row / 2 + 1);
        }
        bool is_drawn = row < table->row_count;
        if (has_fades_or_distances) {
            const heed_bucket_info* bucket = &tables.buckets[table->first_bucket + row];
            draws.fades[lane] = (bucket->fade_start - size) * bucket->fade_slope;
            float distance = tables.has_max_distances ? input.measurements->distances[lane] : 0;
            is_drawn &= !(distance > table->max_distance);
            if (HEED_UNLIKELY(is_drawn & (distance > table->fade_distance))) {
                row = apply_distance_fade(table, distance, row, &draws.fades[lane]);
            }
        }
        draws.buckets[lane] = table->first_bucket + row;
        drawn |= (uint64_t)is_drawn << lane;
    }
    return drawn;
}

HEED_INLINE uint64_t write_levels_for_block(const heed_table_set* tables, const heed_level_block* block,
                                            heed_unsorted_draws draws, bool has_fades_or_distances) {
    if (block->histories != NULL) {
        return write_levels(tables, block, draws, true, has_fades_or_distances, false);
    }
    if (block->upcoming.begin < block->upcoming.end) {
        return write_levels(tables, block, draws, false, has_fades_or_distances, true);
    }
    return write_levels(tables, block, draws, false, has_fades_or_distances, false);
}

static uint64_t choose_levels(const heed_table_set* tables, const heed_level_block* block, heed_unsorted_draws draws) {
    return tables->has_fades || tables->has_max_distances ? write_levels_for_block(tables, block, draws, true)
                                                          : write_levels_for_block(tables, block, draws, false);
}

/// Compaction is a separate pass, so that no store's address depends on the previous object's level.
static uint32_t append_levels(const heed_table_set* tables, const heed_level_block* block, const uint32_t* indices,
                              heed_unsorted_draws draws) {
    uint32_t buckets[HEED_BLOCK];
    float fades[HEED_BLOCK];
    const bool has_fades = tables->has_fades;
    uint32_t count = 0;
    for (uint64_t lanes = choose_levels(tables, block, (heed_unsorted_draws){buckets, NULL, fades}); lanes != 0;
         count++) {
        size_t lane = heed_pop_lowest_bit(&lanes);
        draws.buckets[count] = buckets[lane];
        draws.indices[count] = indices[lane];
        if (has_fades) {
            draws.fades[count] = fades[lane];
        }
    }
    return count;
}
