// Builds a heed_polygon_index. A polygon toggles its bit where its range of bitsets starts and after it ends, and a
// prefix XOR then fills the range. So a large polygon costs no more than a small one.
#include "base/bits.h"
#include "occlusion/polygons.h"

/// How many polygons have each thickness class, and by axis how many start or end in each bin.
typedef struct key_histograms {
    uint32_t thicknesses[HEED_THICKNESS_CLASSES], bins[2][HEED_INDEX_BINS];
} key_histograms;

/// Also sets the index's range of depths.
static void count_polygon_keys(heed_polygon_set* set, key_histograms* histograms) {
    uint32_t min_key = UINT32_MAX, max_key = 0;
    for (uint32_t part = 0; part < HEED_POLYGON_PART_COUNT; part++) {
        const heed_polygon_key* keys = set->keys + part * HEED_POLYGONS_PER_PART;
        for (uint32_t i = 0, count = set->part_counts[part]; i < count; i++) {
            heed_polygon_key key = keys[i];
            histograms->thicknesses[key.depth_and_thickness & 0xFF]++;
            min_key = heed_min(min_key, key.depth_and_thickness >> 8);
            max_key = heed_max(max_key, key.depth_and_thickness >> 8);
            for (int axis = 0; axis < 2; axis++) {
                histograms->bins[axis][key.low[axis]]++;
                histograms->bins[axis][key.high[axis]]++;
            }
        }
    }
    set->index.min_depth_key = min_key;
    set->index.depth_shift = 0;
    while ((max_key - min_key) >> set->index.depth_shift >= HEED_INDEX_DEPTHS) {
        set->index.depth_shift++;
    }
}

/// Gives each column and each row about the same number of polygons' ends.
static void assign_index_cells(heed_polygon_set* set, const key_histograms* histograms) {
    _Static_assert(2 * HEED_INDEX_CELLS <= 256, "A byte holds the bitset of any column or row");
    uint64_t cells_per_end = ((uint64_t)HEED_INDEX_CELLS << 32) / (2 * set->count + 1);
    for (uint32_t axis = 0; axis < 2; axis++) {
        uint64_t cell = (uint64_t)axis * HEED_INDEX_CELLS << 32;
        for (uint32_t bin = 0; bin < HEED_INDEX_BINS; bin++) {
            set->index.cells[axis][bin] = (uint8_t)(cell >> 32);
            cell += cells_per_end * histograms->bins[axis][bin];
        }
    }
}

/// A counting sort of the polygons into the order of their bits. A thick polygon's bucket is its thickness class, and
/// the buckets of the rows follow those.
typedef struct bit_order {
    uint32_t first_thin_class;
    /// By bucket, the next bit.
    uint32_t positions[HEED_THICKNESS_CLASSES + HEED_INDEX_CELLS + 1];
    /// By row, the first bit of a thin polygon that ends in it.
    uint32_t first_ending[HEED_INDEX_CELLS];
} bit_order;

static uint32_t get_index_row(const heed_polygon_index* index, uint32_t bin) {
    return index->cells[1][bin] - (uint32_t)HEED_INDEX_CELLS;
}

HEED_INLINE uint32_t get_polygon_bucket(const heed_polygon_index* index, const bit_order* order, heed_polygon_key key) {
    uint32_t thickness = key.depth_and_thickness & 0xFF;
    return thickness < order->first_thin_class ? thickness : HEED_THICKNESS_CLASSES + get_index_row(index, key.low[1]);
}

static uint16_t round_up_to_word_group(uint32_t bit_count) {
    return (uint16_t)(heed_divide_up(bit_count, 32 * HEED_INDEX_WORD_GROUP) * HEED_INDEX_WORD_GROUP);
}

static void begin_bit_order(heed_polygon_set* set, const key_histograms* histograms, bit_order* order) {
    uint32_t thick_count = 0, thickness = 0, *counts = order->positions + 1;
    memset(order->positions, 0, sizeof order->positions);
    memset(order->first_ending, 0xFF, sizeof order->first_ending);
    for (; thickness < HEED_THICKNESS_CLASSES &&
           thick_count + histograms->thicknesses[thickness] <= HEED_MAX_THICK_POLYGONS;
         thickness++) {
        thick_count += counts[thickness] = histograms->thicknesses[thickness];
    }
    order->first_thin_class = thickness;
    set->index.thick_words = (heed_word_range){0, round_up_to_word_group(thick_count)};
    for (uint32_t part = 0; part < HEED_POLYGON_PART_COUNT && thick_count < set->count; part++) {
        const heed_polygon_key* keys = set->keys + part * HEED_POLYGONS_PER_PART;
        for (uint32_t i = 0; i < set->part_counts[part]; i++) {
            uint32_t bucket = get_polygon_bucket(&set->index, order, keys[i]);
            counts[bucket] += bucket >= HEED_THICKNESS_CLASSES;
        }
    }
    for (uint32_t bucket = 0; bucket < HEED_THICKNESS_CLASSES + HEED_INDEX_CELLS; bucket++) {
        order->positions[bucket + 1] += order->positions[bucket];
    }
}

static void toggle_polygon_bits(const heed_polygon_set* set, bit_order* order) {
    const heed_polygon_index* index = &set->index;
    uint32_t min_depth_key = index->min_depth_key, depth_shift = index->depth_shift;
    size_t word_count = index->word_count;
    for (uint32_t part = 0; part < HEED_POLYGON_PART_COUNT; part++) {
        uint32_t first = part * HEED_POLYGONS_PER_PART, end = first + set->part_counts[part];
        for (uint32_t polygon = first; polygon < end; polygon++) {
            heed_polygon_key key = set->keys[polygon];
            uint32_t bucket = get_polygon_bucket(index, order, key);
            uint32_t position = order->positions[bucket]++, bit = 1u << position % 32;
            uint32_t* words = index->words + position / 32;
            index->order[position] = (uint16_t)polygon;
            for (int axis = 0; axis < 2; axis++) {
                words[index->cells[axis][key.low[axis]] * word_count] ^= bit;
                words[(index->cells[axis][key.high[axis]] + 1u) * word_count] ^= bit;
            }
            size_t depth = ((key.depth_and_thickness >> 8) - min_depth_key) >> depth_shift;
            words[(2 * (size_t)HEED_INDEX_CELLS + depth) * word_count] ^= bit;
            uint32_t* first_ending = &order->first_ending[get_index_row(index, key.high[1])];
            *first_ending = heed_min(*first_ending, bucket >= HEED_THICKNESS_CLASSES ? position : UINT32_MAX);
        }
    }
}

/// Every bit must have been assigned.
static void find_thin_words(heed_polygon_index* index, const bit_order* order) {
    uint32_t first = UINT32_MAX;
    for (uint32_t row = HEED_INDEX_CELLS; row-- > 0;) {
        first = heed_min(first, order->first_ending[row]);
        uint16_t end = round_up_to_word_group(order->positions[HEED_THICKNESS_CLASSES + row]);
        uint32_t begin = heed_max(first / (32 * HEED_INDEX_WORD_GROUP) * HEED_INDEX_WORD_GROUP, index->thick_words.end);
        index->thin_words[row] = (heed_word_range){(uint16_t)heed_min(begin, end), end};
    }
}

/// Each family's ranges end within it, so one pass serves all three.
static void accumulate_bitsets(uint32_t* words, size_t word_count, size_t bitset_count) {
    for (size_t first = 0; first < word_count * (bitset_count - 1); first += HEED_INDEX_WORD_GROUP) {
        const uint32_t* restrict previous = words + first;
        uint32_t* restrict next = words + first + word_count;
        for (size_t i = 0; i < HEED_INDEX_WORD_GROUP; i++) {
            next[i] ^= previous[i];
        }
    }
}

void heed_polygon_set_build_index(heed_polygon_set* set) {
    for (uint32_t part = 0; part < HEED_POLYGON_PART_COUNT; part++) {
        set->count += set->part_counts[part];
    }
    if (set->count == 0) {
        return;
    }
    key_histograms histograms = {0};
    count_polygon_keys(set, &histograms);
    assign_index_cells(set, &histograms);
    bit_order order;
    begin_bit_order(set, &histograms, &order);
    size_t word_count = set->index.word_count = round_up_to_word_group(set->count);
    memset(set->index.words, 0, HEED_INDEX_BITSETS * word_count * sizeof *set->index.words);
    toggle_polygon_bits(set, &order);
    find_thin_words(&set->index, &order);
    accumulate_bitsets(set->index.words, word_count, HEED_INDEX_BITSETS);
}
