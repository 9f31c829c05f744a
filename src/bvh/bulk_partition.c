// Long runs are split near a sample's median, after Floyd and Rivest, "Expected Time Bounds for Selection" (1975). A
// run that fits the cache is sorted once along each axis, and then splits with no search at all, after Brown, "Building
// a Balanced k-d Tree in O(kn log n) Time" (2015).
#include "bvh/bulk_partition.h"

#include "base/assert.h"
#include "base/bits.h"
#include "base/try.h"

#include <string.h>

enum {
    /// Fewer items than this are faster to partition without sorting.
    MIN_SORTED_ITEMS = 512,
    MAX_SORTED_ITEMS = 8192,
    PARTITION_RADIX = 2048,
    PIVOT_SAMPLE_SIZE = 256,
    /// Samples that keep missing, as they do among equal items, fall back to quickselect.
    MAX_SAMPLE_ROUNDS = 5,
    PARTITION_BLOCK_SIZE = 128,
};

typedef struct partition_workspace {
    heed_item* items;
    uint32_t count, part_count, group;
    /// The run that is sorted, and where it starts among the items.
    heed_item run[MAX_SORTED_ITEMS];
    uint32_t run_start;
    /// By axis, positions in the run in ascending order.
    uint16_t lists[3][MAX_SORTED_ITEMS];
    uint16_t scratch[2][MAX_SORTED_ITEMS];
    /// By axis and position in the run, its rank in that order.
    uint16_t ranks[3][MAX_SORTED_ITEMS];
    uint32_t keys[MAX_SORTED_ITEMS];
    uint32_t digit_starts[2][PARTITION_RADIX];
} partition_workspace;

static uint32_t get_part_start(const partition_workspace* w, uint32_t part) {
    return heed_partition_get_start(w->count, w->part_count, part);
}

// ---- Runs that fit the cache ----

/// A radix sort in two digits, into the axis's list. It tells apart one part in four million of the run's extent.
static void sort_run_along_axis(partition_workspace* w, uint32_t count, int axis, double low, double high) {
    uint32_t *by_low = w->digit_starts[0], *by_high = w->digit_starts[1];
    memset(w->digit_starts, 0, sizeof w->digit_starts);
    double scale = high > low ? (PARTITION_RADIX * PARTITION_RADIX - 1) / (high - low) : 0;
    HEED_UNROLL
    for (uint32_t i = 0; i < count; i++) {
        uint32_t key = w->keys[i] = (uint32_t)((w->run[i].center[axis] - low) * scale);
        by_low[key % PARTITION_RADIX]++;
        by_high[key / PARTITION_RADIX]++;
    }
    for (uint32_t value = 0, low_sum = 0, high_sum = 0; value < PARTITION_RADIX; value++) {
        uint32_t low_count = by_low[value], high_count = by_high[value];
        by_low[value] = low_sum;
        by_high[value] = high_sum;
        low_sum += low_count;
        high_sum += high_count;
    }
    HEED_UNROLL
    for (uint32_t i = 0; i < count; i++) {
        w->scratch[0][by_low[w->keys[i] % PARTITION_RADIX]++] = (uint16_t)i;
    }
    HEED_UNROLL
    for (uint32_t i = 0; i < count; i++) {
        uint16_t position = w->scratch[0][i];
        uint32_t rank = by_high[w->keys[position] / PARTITION_RADIX]++;
        w->lists[axis][rank] = position;
        w->ranks[axis][position] = (uint16_t)rank;
    }
}

/// Splits the lists of the other two axes where that of `axis` has its `middle`, and keeps the order on both sides.
HEED_INLINE void split_sorted_lists(partition_workspace* w, int axis, size_t begin, size_t middle, size_t end) {
    uint16_t* lists[2] = {w->lists[(axis + 1) % 3], w->lists[(axis + 2) % 3]};
    const uint16_t* ranks = w->ranks[axis];
    uint16_t limit = ranks[w->lists[axis][middle]];
    size_t below[2] = {begin, begin};
    for (size_t i = begin; i < end; i++) {
        HEED_UNROLL
        for (int l = 0; l < 2; l++) {
            // Writing to both sides is quicker than choosing one.
            uint16_t position = lists[l][i];
            lists[l][below[l]] = w->scratch[l][i - below[l]] = position;
            below[l] += ranks[position] < limit;
        }
    }
    for (int l = 0; l < 2; l++) {
        memcpy(lists[l] + middle, w->scratch[l], (end - middle) * sizeof w->scratch[l][0]);
    }
}

static void partition_sorted_run(partition_workspace* w, uint32_t first_part, uint32_t part_count, uint32_t begin,
                                 uint32_t end) {
    float sizes[3];
    HEED_UNROLL
    for (int a = 0; a < 3; a++) {
        sizes[a] = w->run[w->lists[a][end - 1]].center[a] - w->run[w->lists[a][begin]].center[a];
    }
    int axis = heed_find_longest_axis(sizes);
    if (part_count <= 2) {
        heed_item* items = w->items + w->run_start;
        for (uint32_t i = begin; i < end; i++) {
            items[i] = w->run[w->lists[axis][i]];
        }
        return;
    }
    uint32_t left_parts = heed_partition_count_left_parts(part_count, w->group);
    uint32_t middle = get_part_start(w, first_part + left_parts) - w->run_start;
    split_sorted_lists(w, axis, begin, middle, end);
    partition_sorted_run(w, first_part, left_parts, begin, middle);
    partition_sorted_run(w, first_part + left_parts, part_count - left_parts, middle, end);
}

// ---- Longer runs ----

static void sample_items(const heed_item* items, uint32_t count, heed_item sample[PIVOT_SAMPLE_SIZE]) {
    // Steps of the golden ratio spread evenly, and never line up with the rows of a grid.
    for (uint32_t i = 0; i < PIVOT_SAMPLE_SIZE; i++) {
        sample[i] = items[(uint64_t)(uint32_t)(i * 0x9E3779B9u) * count >> 32];
    }
}

/// Lists those of a block of items that are on the wrong side of `limit`, without branching.
HEED_INLINE uint32_t find_misplaced_items(const heed_item* items, int axis, float limit, bool belong_below,
                                          uint8_t* offsets) {
    uint32_t count = 0;
    HEED_UNROLL
    for (uint32_t i = 0; i < PARTITION_BLOCK_SIZE; i++) {
        // Towards the middle, so that memory is read in one direction.
        uint32_t at = belong_below ? i : PARTITION_BLOCK_SIZE - 1 - i;
        offsets[count] = (uint8_t)at;
        count += (items[at].center[axis] < limit) != belong_below;
    }
    return count;
}

/// Moves the items below `limit` to the front, and counts them. It writes only those that must move, after Edelkamp
/// and Weiß, "BlockQuicksort" (2016).
static uint32_t partition_in_blocks(heed_item* items, uint32_t count, int axis, float limit) {
    uint8_t low_offsets[PARTITION_BLOCK_SIZE], high_offsets[PARTITION_BLOCK_SIZE];
    uint32_t low = 0, high = count, low_count = 0, high_count = 0;
    while (high - low >= 2 * PARTITION_BLOCK_SIZE) {
        heed_item *lows = items + low, *highs = items + high - PARTITION_BLOCK_SIZE;
        low_count = low_count > 0 ? low_count : find_misplaced_items(lows, axis, limit, true, low_offsets);
        high_count = high_count > 0 ? high_count : find_misplaced_items(highs, axis, limit, false, high_offsets);
        while (low_count > 0 && high_count > 0) {
            heed_items_swap(&lows[low_offsets[--low_count]], &highs[high_offsets[--high_count]]);
        }
        low += low_count == 0 ? PARTITION_BLOCK_SIZE : 0;
        high -= high_count == 0 ? PARTITION_BLOCK_SIZE : 0;
    }
    for (uint32_t i = low; i < high; i++) {
        bool is_below = items[i].center[axis] < limit;
        heed_items_swap(&items[i], &items[low]);
        low += is_below;
    }
    return low;
}

static void split_long_run(heed_item* items, uint32_t count, uint32_t left_count) {
    heed_item sample[PIVOT_SAMPLE_SIZE];
    sample_items(items, count, sample);
    int axis = heed_items_find_longest_axis(sample, PIVOT_SAMPLE_SIZE);
    for (int round = 0; round < MAX_SAMPLE_ROUNDS && count > 4 * PIVOT_SAMPLE_SIZE; round++) {
        // A little towards the middle, so that the target rank most likely ends up on the shorter side.
        uint32_t rank = (uint32_t)((uint64_t)left_count * (PIVOT_SAMPLE_SIZE - 16) / count) + 8;
        heed_items_select_smallest(sample, PIVOT_SAMPLE_SIZE, rank, axis);
        heed_items_select_smallest(sample + rank, PIVOT_SAMPLE_SIZE - rank, 1, axis);
        uint32_t below = partition_in_blocks(items, count, axis, sample[rank].center[axis]);
        if (left_count < below) {
            count = below;
        } else {
            items += below;
            count -= below;
            left_count -= below;
        }
        sample_items(items, count, sample);
    }
    heed_items_select_smallest(items, count, left_count, axis);
}

static void partition_run(partition_workspace* w, uint32_t first_part, uint32_t part_count) {
    uint32_t begin = get_part_start(w, first_part), count = get_part_start(w, first_part + part_count) - begin;
    if (part_count < 2) {
        return;
    }
    if (count <= MAX_SORTED_ITEMS) {
        w->run_start = begin;
        memcpy(w->run, w->items + begin, count * sizeof w->run[0]);
        heed_box box = heed_items_compute_bounds(w->run, count);
        sort_run_along_axis(w, count, 0, box.min.x, box.max.x);
        sort_run_along_axis(w, count, 1, box.min.y, box.max.y);
        sort_run_along_axis(w, count, 2, box.min.z, box.max.z);
        partition_sorted_run(w, first_part, part_count, 0, count);
        return;
    }
    uint32_t left_parts = heed_partition_count_left_parts(part_count, w->group);
    split_long_run(w->items + begin, count, get_part_start(w, first_part + left_parts) - begin);
    partition_run(w, first_part, left_parts);
    partition_run(w, first_part + left_parts, part_count - left_parts);
}

heed_result heed_partition_in_bulk(heed_tracked_allocator* allocator, heed_item* items, uint32_t count,
                                   uint32_t part_count, uint32_t group) {
    HEED_ASSERT(part_count <= count);
    if (count < MIN_SORTED_ITEMS) {
        heed_partition(items, count, part_count, group);
        return HEED_OK;
    }
    partition_workspace* w = heed_allocate(allocator, 1, sizeof *w);
    HEED_REQUIRE(w != NULL, HEED_ERROR_OUT_OF_MEMORY);
    w->items = items;
    w->count = count;
    w->part_count = part_count;
    w->group = group;
    partition_run(w, 0, part_count);
    heed_release(allocator, w);
    return HEED_OK;
}
