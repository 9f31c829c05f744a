// The loops over one observer's subscriptions, which are compiled once for each instruction set.
#pragma once

#include "geometry/dvec3.h"
#include "interest/ranges.h"
#include "interest/subscriptions.h"

enum {
    /// `find_urgent` takes at most this many subscriptions.
    HEED_CHUNK_BLOCKS = 64,
    HEED_CHUNK_PAIRS = HEED_CHUNK_BLOCKS * HEED_LANE_COUNT,
    /// Every list that a kernel writes needs this much capacity beyond its maximum count.
    HEED_LIST_PADDING = 64,
    /// `sort_keys` takes at most this many keys.
    HEED_MAX_RANK_SORT = 128,
};

/// What the kernels read and write for one observer.
typedef struct heed_scan {
    const heed_blocks* blocks;
    const heed_ranges* ranges;
    const heed_viewpoint* viewpoint;
    heed_pair_columns columns;
    /// By pair: the scaled distance, which is 0 inside the bounds and never more than the true one.
    float* distances;
    /// The subscriptions of the observer that is scanned next, which the kernels prefetch by the indices of `columns`.
    heed_pair_columns next_columns;
} heed_scan;

/// The indices of some of an observer's subscriptions.
typedef struct heed_index_list {
    uint32_t* items;
    uint32_t count;
} heed_index_list;

/// Returns the pair that `index` stands for, which is a position in the list times 8, plus a lane.
HEED_INLINE uint32_t heed_index_list_get_pair(heed_index_list list, uint32_t index) {
    return list.items[index / HEED_LANE_COUNT] * HEED_LANE_COUNT + index % HEED_LANE_COUNT;
}

typedef struct heed_scan_lists {
    /// The subscriptions that have to be scanned. Of those, the ones whose blocks have vacated or unresolved lanes, and
    /// the ones whose blocks have no status.
    heed_index_list active, flagged, idle;
} heed_scan_lists;

/// A pair's priority is age * weight / (min(distance, far) + offset). It is urgent if it is due and that exceeds the
/// cutoff for its kind, or if it is due and weighted.
typedef struct heed_urgency {
    uint32_t now;
    float far, offset;
    /// For updates and for arrivals.
    float cutoffs[2];
    /// Whether any send rule may have an interval, or any pair a weight.
    bool has_options;
} heed_urgency;

/// Its indices are as for heed_index_list_get_pair.
typedef struct heed_urgent_pairs {
    /// How many pairs are due, and how many of those are urgent.
    uint32_t due_count, count;
    uint32_t indices[HEED_CHUNK_PAIRS + HEED_LIST_PADDING];
    /// By index.
    float priorities[HEED_CHUNK_PAIRS];
} heed_urgent_pairs;

typedef struct heed_pair_kernels {
    /// Subtracts `displacement` from the tolerances of the first `count` subscriptions, and fills `selection`.
    void (*select_subscriptions)(const heed_scan* scan, uint32_t count, float displacement, heed_scan_lists* selection);
    /// Makes the sent pairs of marked objects dirty.
    void (*apply_marks)(const heed_scan* scan, heed_index_list list);
    /// Writes the distances, which the next two read. It lists the pairs that are outside their bands, as indices for
    /// heed_index_list_get_pair, and returns their count.
    uint32_t (*measure)(const heed_scan* scan, heed_index_list list, uint32_t* indices);
    void (*find_urgent)(const heed_scan* scan, heed_index_list list, const heed_urgency* urgency,
                        heed_urgent_pairs* urgent);
    /// Gives a tolerance to each subscription that has no pair that is due.
    void (*renew_tolerances)(const heed_scan* scan, heed_index_list list);
    /// Sorts by the high 32 bits, which must be distinct and below 2^31.
    void (*sort_keys)(const uint64_t* keys, uint32_t count, uint64_t* sorted_keys);
} heed_pair_kernels;

extern const heed_pair_kernels heed_scalar_pair_kernels, heed_sse2_pair_kernels, heed_avx2_pair_kernels,
    heed_neon_pair_kernels, heed_wasm_pair_kernels;

const heed_pair_kernels* heed_get_pair_kernels(heed_kernel kernel);
