// The pair kernels, written once and compiled by each .c file in this directory. Every instruction set gives the same
// bits.
#pragma once

#include "simd/wide.h"

/// Loops over the first lanes of the wide values that make up a block.
#define FOR_LANES(lane)                                                                                                \
    HEED_UNROLL                                                                                                        \
    for (size_t lane = 0; (lane) < HEED_LANE_COUNT; (lane) += LANES)

/// Appends `first` plus the index of each set bit to `items`, and returns the new count.
HEED_INLINE uint32_t append_bits(uint32_t* items, uint32_t count, uint64_t bits, uint32_t first) {
    uint32_t bit_count = heed_count_bits(bits);
    if (bits == heed_low_bits(bit_count) && bit_count > 8) {
        for (uint32_t i = 0; i < 64; i++) {
            items[(size_t)count + i] = first + i;
        }
        return count + bit_count;
    }
    wide_list_bits(bits, heed_max(bit_count, 1), first, (char*)(items + count));
    return count + bit_count;
}

/// Joins the lane masks of eight subscriptions.
HEED_INLINE uint64_t join_masks(const uint8_t masks[8]) {
    // Compilers make this one load.
    return (uint64_t)masks[0] | (uint64_t)masks[1] << 8 | (uint64_t)masks[2] << 16 | (uint64_t)masks[3] << 24 |
           (uint64_t)masks[4] << 32 | (uint64_t)masks[5] << 40 | (uint64_t)masks[6] << 48 | (uint64_t)masks[7] << 56;
}

// ---- Subscriptions ----

static void select_subscriptions(const heed_scan* scan, uint32_t count, float displacement,
                                 heed_scan_lists* selection) {
    const uint32_t *block_statuses = scan->blocks->statuses, *blocks = scan->columns.blocks;
    float* tolerances = scan->columns.tolerances;
    heed_scan_lists lists = {{selection->active.items, 0}, {selection->flagged.items, 0}, {selection->idle.items, 0}};
    for (uint32_t first = 0; first < count; first += 64) {
        uint32_t chunk_count = heed_min(count - first, 64);
        uint64_t active = 0, unflagged = 0, idle = 0;
        uint32_t statuses[64];
        for (size_t i = 0; i < chunk_count; i += HEED_LANE_COUNT) {
            HEED_UNROLL
            for (size_t j = 0; j < HEED_LANE_COUNT; j++) {
                statuses[i + j] = block_statuses[blocks[first + i + j]];
            }
        }
        for (size_t i = 0; i < chunk_count; i += LANES) {
            wide_int status = wide_int_read(statuses + i);
            wide_mask is_idle = wide_int_lacks(status, UINT32_MAX);
            // The factor makes up for the rounding of the difference.
            wide_float tolerance =
                wide_scale(wide_offset(wide_read(tolerances + first + i), -displacement), 1 - 0x1p-22f);
            wide_mask is_inactive = wide_and(is_idle, wide_above(tolerance, 0));
            wide_write(tolerances + first + i, wide_keep(is_inactive, tolerance));
            active |= (uint64_t)wide_bits(wide_not(is_inactive)) << i;
            idle |= (uint64_t)wide_bits(is_idle) << i;
            unflagged |= (uint64_t)wide_bits(wide_int_lacks(status, ~(HEED_STATUS_UNRESOLVED - 1u))) << i;
        }
        active &= heed_low_bits(chunk_count);
        lists.active.count = append_bits(lists.active.items, lists.active.count, active, first);
        lists.flagged.count = append_bits(lists.flagged.items, lists.flagged.count, active & ~unflagged, first);
        lists.idle.count = append_bits(lists.idle.items, lists.idle.count, active & idle, first);
    }
    *selection = lists;
}

static void apply_marks(const heed_scan* scan, heed_index_list list) {
    enum {
        MARK = HEED_STATUS_MARKED
    };
    static const uint32_t MARKS[] = {MARK, MARK << 1, MARK << 2, MARK << 3, MARK << 4, MARK << 5, MARK << 6, MARK << 7};
    const uint32_t* statuses = scan->blocks->statuses;
    const heed_pair_columns columns = scan->columns;
    for (uint32_t i = 0; i < list.count; i++) {
        size_t subscription = list.items[i];
        wide_int status = wide_int_splat((int32_t)statuses[columns.blocks[subscription]]);
        FOR_LANES(lane) {
            uint32_t* states = columns.states + subscription * HEED_LANE_COUNT + lane;
            wide_int state = wide_int_read(states), mark = wide_int_read(MARKS + lane);
            wide_mask is_marked = wide_int_equal(wide_int_and(status, mark), mark);
            wide_mask is_dirty = wide_and_not(is_marked, wide_int_lacks(state, HEED_PAIR_SENT));
            wide_int_write(states, wide_int_or(state, wide_int_keep(is_dirty, wide_int_splat(HEED_PAIR_DIRTY))));
        }
    }
}

// ---- Distances and bands ----

/// The product of the observer's scale and the objects'. `extents` may be null.
HEED_INLINE wide_float compute_scale(const heed_lane_columns* extents, size_t block, size_t lane, float scale) {
    wide_float product = wide_splat(scale);
    if (extents != NULL) {
        product = wide_mul(product, wide_read(extents[block].values[3] + lane));
    }
    return wide_min(product, wide_splat(HEED_HUGE));
}

/// The distances between which some pairs keep their bands.
typedef struct band_limits {
    wide_float start, end;
} band_limits;

/// `is_short` says that the ranges' short tables are valid.
HEED_INLINE band_limits get_band_limits(const heed_ranges* ranges, const heed_state* bands, bool is_short) {
#if LANES == 8
    if (is_short) {
        wide_float starts = wide_read(ranges->short_starts), ends = wide_read(ranges->short_ends);
        wide_int indices = wide_int_and(wide_widen(bands), wide_int_splat(7));
        return (band_limits){wide_permute(&starts, indices), wide_permute(&ends, indices)};
    }
#endif
    (void)is_short;
    float starts[LANES], ends[LANES];
    HEED_UNROLL
    for (size_t i = 0; i < LANES; i++) {
        starts[i] = ranges->starts[heed_state_band(bands[i])];
        ends[i] = ranges->ends[heed_state_band(bands[i])];
    }
    return (band_limits){wide_read(starts), wide_read(ends)};
}

/// The distance that decides a band, which is HEED_UNREACHABLE for an object that is not on `layers`.
HEED_INLINE wide_float apply_layers(wide_float distance, const uint32_t* object_layers, uint32_t layers) {
    wide_mask is_unreachable = wide_int_lacks(wide_int_read(object_layers), layers);
    return wide_max(distance, wide_keep(is_unreachable, wide_splat(HEED_UNREACHABLE)));
}

/// `extents` is null or the blocks', and `is_plain` says that the viewpoint has a scale of 1 and ignores no axis.
HEED_INLINE wide_float measure_lanes(const heed_object_block* blocks, const heed_lane_columns* extents, size_t block,
                                     size_t lane, heed_viewpoint viewpoint, bool is_plain) {
    const float position[] = {viewpoint.position.x, viewpoint.position.y, viewpoint.position.z};
    wide_float squares[3];
    HEED_UNROLL
    for (uint32_t axis = 0; axis < 3; axis++) {
        wide_float gap = wide_sub(wide_splat(position[axis]), wide_read(blocks[block].cores.values[axis] + lane));
        if (extents != NULL) {
            wide_float above = wide_sub(wide_splat(position[axis]), wide_read(extents[block].values[axis] + lane));
            gap = wide_max(wide_max(wide_negate(gap), above), wide_splat(0));
        }
        if (!is_plain) {
            gap = wide_keep(wide_everywhere(viewpoint.ignored_axis != HEED_AXIS_X + axis), gap);
        }
        squares[axis] = wide_mul(gap, gap);
    }
    wide_float length = wide_sqrt(wide3_sum((wide3){squares[0], squares[1], squares[2]}));
    length = wide_scale(wide_min(length, wide_splat(10 * HEED_HUGE)), 1 - HEED_SLACK);
    wide_float distance = wide_max(wide_sub(length, wide_read(blocks[block].cores.values[3] + lane)), wide_splat(0));
    return is_plain ? distance : wide_mul(distance, compute_scale(extents, block, lane, viewpoint.scale));
}

HEED_INLINE void measure_as(const heed_scan* scan, heed_index_list list, uint8_t* restrict masks,
                            const heed_lane_columns* extents, bool is_plain, bool is_short) {
    const heed_object_block* blocks = scan->blocks->items;
    const heed_ranges* restrict ranges = scan->ranges;
    const heed_pair_columns columns = scan->columns, next = scan->next_columns;
    const heed_viewpoint viewpoint = *scan->viewpoint;
    float* restrict distances = scan->distances;
    for (size_t i = 0; i < list.count; i++) {
        size_t subscription = list.items[i], pair = subscription * HEED_LANE_COUNT;
        HEED_PREFETCH(columns.states + pair);
        HEED_PREFETCH(next.blocks + subscription);
        HEED_PREFETCH(next.layers + subscription);
        HEED_PREFETCH(next.tolerances + subscription);
        HEED_PREFETCH(next.bands + pair);
        FOR_LANES(lane) {
            wide_write(distances + pair + lane,
                       measure_lanes(blocks, extents, columns.blocks[subscription], lane, viewpoint, is_plain));
        }
    }
    // In one loop, the chain of dependencies would be too long for the iterations to overlap.
    for (size_t i = 0; i < list.count; i++) {
        size_t subscription = list.items[i], pair = subscription * HEED_LANE_COUNT;
        const uint32_t* layers = blocks[columns.blocks[subscription]].layers;
        uint32_t mask = 0;
        FOR_LANES(lane) {
            wide_float distance =
                apply_layers(wide_read(distances + pair + lane), layers + lane, columns.layers[subscription]);
            band_limits limits = get_band_limits(ranges, columns.bands + pair + lane, is_short);
            mask |= wide_bits(wide_or(wide_less_equal(distance, limits.start), wide_less(limits.end, distance)))
                    << lane;
        }
        masks[i] = (uint8_t)mask;
    }
}

static uint32_t measure(const heed_scan* scan, heed_index_list list, uint32_t* indices) {
    const heed_lane_columns* extents = scan->blocks->extents;
    bool is_short = scan->ranges->band_limit < 8;
    bool is_plain = scan->viewpoint->scale == 1 && scan->viewpoint->ignored_axis == HEED_AXIS_NONE;
    uint32_t count = 0;
    for (uint32_t first = 0; first < list.count; first += HEED_CHUNK_BLOCKS) {
        heed_index_list chunk = {list.items + first, heed_min(list.count - first, HEED_CHUNK_BLOCKS)};
        uint8_t masks[HEED_CHUNK_BLOCKS] = {0};
        if (extents != NULL || !is_short) {
            measure_as(scan, chunk, masks, extents, false, is_short);
        } else if (!is_plain) {
            measure_as(scan, chunk, masks, NULL, false, true);
        } else {
            measure_as(scan, chunk, masks, NULL, true, true);
        }
        for (uint32_t i = 0; i < chunk.count; i += 8) {
            uint64_t bits = join_masks(masks + i);
            if (bits != 0) {
                count = append_bits(indices, count, bits, (first + i) * HEED_LANE_COUNT);
            }
        }
    }
    return count;
}

// ---- Priorities ----

HEED_INLINE wide_mask find_undue(wide_int state, wide_int rule) {
    return wide_int_lacks(wide_int_and(state, rule), HEED_PAIR_DUE);
}

HEED_INLINE void find_urgent_as(const heed_scan* scan, heed_index_list list, heed_urgency urgency,
                                heed_urgent_pairs* urgent, bool has_options) {
    const heed_object_block* blocks = scan->blocks->items;
    const heed_pair_columns columns = scan->columns;
    const float* distances = scan->distances;
    const wide_int time_mask = wide_int_splat(HEED_PAIR_TIME), zero = wide_int_splat(0);
    const uint32_t* next_states = scan->next_columns.states;
    wide_int undue_counts = zero;
    uint8_t masks[HEED_CHUNK_BLOCKS] = {0};
    for (size_t i = 0; i < list.count; i++) {
        size_t subscription = list.items[i];
        const heed_object_block* block = &blocks[columns.blocks[subscription]];
        HEED_PREFETCH(next_states + subscription * HEED_LANE_COUNT);
        uint32_t mask = 0;
        FOR_LANES(lane) {
            size_t pair = subscription * HEED_LANE_COUNT + lane;
            wide_int state = wide_int_read(columns.states + pair), rule = wide_int_read(block->send_rules + lane);
            wide_int age = wide_int_sub(wide_int_splat((int32_t)urgency.now), wide_int_and(state, time_mask));
            age = wide_int_and(age, time_mask);
            wide_mask is_arrival = wide_int_less(state, zero), is_undue = find_undue(state, rule);
            wide_float cutoff = wide_select(is_arrival, wide_splat(urgency.cutoffs[1]), wide_splat(urgency.cutoffs[0]));
            if (has_options) {
                wide_mask is_allowed = wide_or(is_arrival, wide_int_less(wide_int_and(rule, time_mask), age));
                is_undue = wide_or(is_undue, wide_not(is_allowed));
                cutoff = wide_keep(wide_int_lacks(state, HEED_PAIR_WEIGHTED), cutoff);
            }
            undue_counts = wide_count(undue_counts, is_undue);
            age = wide_int_and_not(age, wide_int_from_mask(is_undue));
            // This converts the age to a float, by putting it in the mantissa of 2^23, whose lowest bit is worth 1.
            wide_float biased_age = wide_as_float(wide_int_or(age, wide_as_int(wide_splat(0x1p23f))));
            wide_float product = wide_mul(wide_offset(biased_age, -0x1p23f), wide_read(block->weights + lane));
            wide_float distance = wide_min(wide_read(distances + pair), wide_splat(urgency.far));
            wide_float priority = wide_div(product, wide_offset(distance, urgency.offset));
            wide_write(urgent->priorities + i * HEED_LANE_COUNT + lane, priority);
            mask |= wide_bits(wide_greater(priority, cutoff)) << lane;
        }
        masks[i] = (uint8_t)mask;
    }
    uint32_t count = 0, lane_counts[LANES];
    for (uint32_t i = 0; i < list.count; i += 8) {
        count = append_bits(urgent->indices, count, join_masks(masks + i), i * HEED_LANE_COUNT);
    }
    urgent->count = count;
    urgent->due_count = list.count * HEED_LANE_COUNT;
    wide_int_write(lane_counts, undue_counts);
    for (size_t lane = 0; lane < LANES; lane++) {
        urgent->due_count -= lane_counts[lane];
    }
}

static void find_urgent(const heed_scan* scan, heed_index_list list, const heed_urgency* urgency,
                        heed_urgent_pairs* urgent) {
    if (urgency->has_options) {
        find_urgent_as(scan, list, *urgency, urgent, true);
    } else {
        find_urgent_as(scan, list, *urgency, urgent, false);
    }
}

// ---- Tolerances ----

static void renew_tolerances(const heed_scan* scan, heed_index_list list) {
    // Several times the relative error of a distance.
    const float error = 8 * HEED_SLACK;
    const heed_pair_columns columns = scan->columns;
    for (uint32_t i = 0; i < list.count; i++) {
        size_t subscription = list.items[i], index = columns.blocks[subscription],
               pair = subscription * HEED_LANE_COUNT;
        const heed_object_block* block = &scan->blocks->items[index];
        uint32_t undue_lanes = 0;
        FOR_LANES(lane) {
            wide_int state = wide_int_read(columns.states + pair + lane);
            undue_lanes |= wide_bits(find_undue(state, wide_int_read(block->send_rules + lane))) << lane;
        }
        if (undue_lanes != HEED_ALL_LANES) {
            continue;
        }
        float tolerances[HEED_LANE_COUNT], tolerance = HEED_HUGE;
        FOR_LANES(lane) {
            band_limits limits =
                get_band_limits(scan->ranges, columns.bands + pair + lane, scan->ranges->band_limit < 8);
            wide_float distance = apply_layers(wide_read(scan->distances + pair + lane), block->layers + lane,
                                               columns.layers[subscription]);
            wide_float slack = wide_min(wide_sub(wide_scale(distance, 1 - error), limits.start),
                                        wide_sub(limits.end, wide_scale(distance, 1 + error)));
            wide_float scale = compute_scale(scan->blocks->extents, index, lane, scan->viewpoint->scale);
            slack = wide_div(slack, wide_max(scale, wide_splat(1 / HEED_HUGE)));
            // The constant covers lengths that underflow when they are squared.
            wide_float margin = wide_offset(wide_scale(wide_read(block->cores.values[3] + lane), error), 1 / HEED_HUGE);
            wide_write(tolerances + lane, wide_sub(slack, margin));
        }
        for (size_t lane = 0; lane < HEED_LANE_COUNT; lane++) {
            tolerance = tolerances[lane] < tolerance ? tolerances[lane] : tolerance;
        }
        columns.tolerances[subscription] = tolerance > 0 ? tolerance : 0;
    }
}

// ---- Sorting ----

/// Counts the keys below each key. That is quadratic, but has no branch to mispredict.
static void sort_keys(const uint64_t* keys, uint32_t count, uint64_t* sorted_keys) {
    enum {
        WIDTH = 4 * LANES
    };
    int32_t values[HEED_MAX_RANK_SORT + WIDTH], ranks[HEED_MAX_RANK_SORT];
    for (uint32_t i = 0; i < count; i++) {
        values[i] = (int32_t)(keys[i] >> 32);
    }
    memset(values + count, 0, WIDTH * sizeof values[0]);
    for (size_t first = 0; first < count; first += WIDTH) {
        wide_int own[4], counts[4];
        HEED_UNROLL
        for (size_t j = 0; j < 4; j++) {
            own[j] = wide_int_read(values + first + j * LANES);
            counts[j] = wide_int_splat(0);
        }
        for (uint32_t i = 0; i < count; i++) {
            HEED_UNROLL
            for (size_t j = 0; j < 4; j++) {
                counts[j] = wide_count(counts[j], wide_int_less(wide_int_splat(values[i]), own[j]));
            }
        }
        HEED_UNROLL
        for (size_t j = 0; j < 4; j++) {
            wide_int_write(ranks + first + j * LANES, counts[j]);
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        sorted_keys[ranks[i]] = keys[i];
    }
}

#define HEED_PAIR_KERNELS {select_subscriptions, apply_marks, measure, find_urgent, renew_tolerances, sort_keys}
