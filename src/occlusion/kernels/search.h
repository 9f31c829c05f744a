// Finds a polygon that covers a point and is in front of an object.
#pragma once

#include "occlusion/kernels/planes.h"

/// A polygon is chosen for a point that is within this fraction of the seal.
#define CHOICE_FRACTION 0.6f

enum {
    RECENT_POLYGON_COUNT = 16
};

/// The polygons that the last searches in the index have found, with an array for each coefficient of each plane. They
/// are tried first, all at once.
typedef struct recent_polygons {
    float by_x[HEED_POLYGON_PLANES][RECENT_POLYGON_COUNT], by_y[HEED_POLYGON_PLANES][RECENT_POLYGON_COUNT],
        offsets[HEED_POLYGON_PLANES][RECENT_POLYGON_COUNT];
    uint32_t indices[RECENT_POLYGON_COUNT];
    /// How many have ever been added.
    uint32_t count;
} recent_polygons;

/// A point at which no polygon is nearer than `inverse_depth`.
typedef struct uncovered_point {
    float position[2], inverse_depth;
} uncovered_point;

typedef struct polygon_search {
    const heed_occlusion_view* view;
    const occludee* target;
    recent_polygons* recent;
    /// For each of a polygon's planes, the value that a point needs for the polygon to be tried. The depth is somewhat
    /// beyond the target, so that a search which fails says something about the target's neighbours too.
    float limits[8];
    /// The bitset of the polygons that have a point nearer than that depth.
    const uint32_t* near_polygons;
    /// The inverse depth is finite only if the last search has tried every candidate and failed.
    uncovered_point uncovered;
    /// In work units. Searches fail once `cost` is above `max_cost`.
    int32_t cost, max_cost;
} polygon_search;

HEED_INLINE void begin_search(polygon_search* search, const heed_occlusion_view* view, const occludee* target,
                              recent_polygons* recent, int32_t max_cost) {
    const heed_polygon_index* index = &view->polygons.index;
    float beyond = heed_min_float(2 * (target->nearest - target->farthest), fabsf(target->farthest) / 8);
    float depth = target->farthest - (target->is_group ? 0 : beyond);
    uint32_t key = heed_max(heed_make_depth_key(depth), index->min_depth_key) - index->min_depth_key;
    size_t bitset = 2 * HEED_INDEX_CELLS + heed_min(key >> index->depth_shift, HEED_INDEX_DEPTHS - 1);
    search->view = view;
    search->target = target;
    search->recent = recent;
    write_plane_limits(search->limits, -CHOICE_FRACTION * view->polygons.seal, depth);
    search->near_polygons = index->words + bitset * index->word_count;
    search->cost = 0;
    search->max_cost = max_cost;
    search->uncovered = (uncovered_point){0};
}

// ---- Among the recent polygons ----

HEED_INLINE void add_recent_polygon(recent_polygons* recent, const heed_polygon* polygon, uint32_t index) {
    uint32_t entry = recent->count++ % RECENT_POLYGON_COUNT;
    recent->indices[entry] = index;
    HEED_UNROLL
    for (int plane = 0; plane < HEED_POLYGON_PLANES; plane++) {
        recent->by_x[plane][entry] = polygon->by_x[plane];
        recent->by_y[plane][entry] = polygon->by_y[plane];
        recent->offsets[plane][entry] = polygon->offsets[plane];
    }
    recent->offsets[HEED_DEPTH_PLANE][entry] -=
        2 * compute_depth_clearance(heed_polygon_get_plane(polygon, HEED_DEPTH_PLANE), 0);
}

HEED_INLINE uint32_t find_recent_polygon(const recent_polygons* recent, float x, float y, float nearest) {
    float min_depth = nearest + 2 * compute_depth_clearance((heed_half_plane){0}, nearest);
    uint64_t found = 0;
    HEED_UNROLL
    for (size_t first = 0; first < RECENT_POLYGON_COUNT; first += LANES) {
        wide_float values[HEED_POLYGON_PLANES];
        HEED_UNROLL
        for (int plane = 0; plane < HEED_POLYGON_PLANES; plane++) {
            wide_float terms = wide_add(wide_scale(wide_read(recent->by_x[plane] + first), x),
                                        wide_scale(wide_read(recent->by_y[plane] + first), y));
            values[plane] = wide_add(terms, wide_read(recent->offsets[plane] + first));
        }
        wide_mask is_inside = wide_less_equal(wide_splat(0), min_of_four(values[0], values[1], values[2], values[3]));
        found |= (uint64_t)wide_bits(wide_and(is_inside, wide_above(values[HEED_DEPTH_PLANE], min_depth))) << first;
    }
    found &= heed_low_bits(recent->count);
    return found != 0 ? recent->indices[heed_lowest_bit(found)] : HEED_NONE;
}

// ---- In the index ----

HEED_INLINE bool is_within_limits(const polygon_search* search, const heed_polygon* polygon, float x, float y) {
    uint32_t below = 0;
    FOR_PLANES(first) {
        below |= wide_bits(wide_less(evaluate_planes(polygon, first, x, y), wide_read(search->limits + first)))
                 << first;
    }
    return (below & heed_low_bits(HEED_POLYGON_PLANES)) == 0;
}

/// For a polygon that is within the search's limits at the point.
HEED_INLINE bool hides_target_at(polygon_search* search, uint32_t index, float x, float y) {
    const heed_polygon* polygon = &search->view->polygons.polygons[index];
    const heed_rectangle* bounds = &search->view->polygons.bounds[index];
    const occludee* target = search->target;
    if (heed_min_float(heed_min_float(x - bounds->low[0], bounds->high[0] - x),
                       heed_min_float(y - bounds->low[1], bounds->high[1] - y)) < search->limits[0]) {
        return false;
    }
    heed_half_plane depth = heed_polygon_get_plane(polygon, HEED_DEPTH_PLANE);
    float inverse_depth = depth.by_x * x + depth.by_y * y + depth.offset;
    if (inverse_depth > target->nearest + 2 * compute_depth_clearance(depth, target->nearest) ||
        polygon->min_inverse_depth > target->nearest || is_behind_plane(&search->view->projection, target, depth)) {
        return true;
    }
    search->uncovered.inverse_depth = heed_max_float(search->uncovered.inverse_depth, inverse_depth);
    return false;
}

HEED_INLINE uint32_t find_index_bin(const heed_polygon_set* set, int axis, float position) {
    int32_t bin = (int32_t)((position + set->half_size[axis]) * set->bins_per_pixel[axis]);
    return heed_min((uint32_t)(bin > 0 ? bin : 0), HEED_INDEX_BINS - 1);
}

/// Writes the AND of up to 64 words of three bitsets, from `first` on. Returns a bit for each that is not zero.
HEED_INLINE uint64_t intersect_bitsets(const uint32_t* const bitsets[3], size_t first, size_t count,
                                       uint32_t words[64]) {
    uint64_t zero_words = 0;
    for (size_t word = 0; word < count; word += LANES) {
        wide_int in_cell =
            wide_int_and(wide_int_read(bitsets[0] + first + word), wide_int_read(bitsets[1] + first + word));
        wide_int bits = wide_int_and(in_cell, wide_int_read(bitsets[2] + first + word));
        wide_int_write(words + word, bits);
        zero_words |= (uint64_t)wide_bits(wide_int_lacks(bits, UINT32_MAX)) << word;
    }
    return ~zero_words & heed_low_bits((uint32_t)count);
}

_Static_assert(HEED_MAX_THICK_POLYGONS <= 64 * 32, "One call of search_words covers the thick polygons");

/// Tries the candidates in up to 64 words, in order.
HEED_INLINE uint32_t search_words(polygon_search* search, const uint32_t* const bitsets[3], uint32_t first,
                                  uint32_t count, float x, float y) {
    const heed_polygon_set* set = &search->view->polygons;
    uint32_t words[64];
    search->cost += HEED_COST_OF_BITSETS;
    for (uint64_t used_words = intersect_bitsets(bitsets, first, count, words);
         used_words != 0 && search->cost <= search->max_cost;) {
        uint32_t word = heed_lowest_bit(used_words), bits = words[word];
        uint32_t polygon = set->index.order[(first + word) * 32 + heed_lowest_bit(bits)];
        words[word] = bits &= bits - 1;
        used_words &= used_words - (bits == 0);
        search->cost += HEED_COST_OF_CANDIDATE;
        if (is_within_limits(search, &set->polygons[polygon], x, y) && hides_target_at(search, polygon, x, y)) {
            add_recent_polygon(search->recent, &set->polygons[polygon], polygon);
            return polygon;
        }
    }
    return HEED_NONE;
}

HEED_INLINE uint32_t find_indexed_polygon(polygon_search* search, float x, float y) {
    const heed_polygon_set* set = &search->view->polygons;
    const heed_polygon_index* index = &set->index;
    size_t column = index->cells[0][find_index_bin(set, 0, x)], row = index->cells[1][find_index_bin(set, 1, y)];
    const uint32_t* bitsets[3] = {index->words + column * index->word_count, index->words + row * index->word_count,
                                  search->near_polygons};
    search->uncovered = (uncovered_point){{x, y}, search->limits[HEED_DEPTH_PLANE]};
    heed_word_range thin_words = index->thin_words[row - HEED_INDEX_CELLS];
    for (uint32_t first = 0, count = index->thick_words.end, next = thin_words.begin;; first = next, next += count) {
        uint32_t polygon = search_words(search, bitsets, first, count, x, y);
        if (polygon != HEED_NONE || next == thin_words.end) {
            return polygon;
        }
        count = heed_min(thin_words.end - next, 64);
    }
}

/// Returns a polygon that hides the target at a point in or next to the window, or HEED_NONE.
HEED_INLINE uint32_t find_polygon(polygon_search* search, float x, float y) {
    uint32_t polygon = search->cost <= search->max_cost
                           ? find_recent_polygon(search->recent, x, y, search->target->nearest)
                           : HEED_NONE;
    polygon = polygon != HEED_NONE ? polygon : find_indexed_polygon(search, x, y);
    if (polygon != HEED_NONE || search->cost > search->max_cost) {
        search->uncovered.inverse_depth = INFINITY;
    }
    search->cost += HEED_COST_OF_SEARCH;
    return polygon;
}
