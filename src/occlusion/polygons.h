// The selected occluders' polygons as they fall on screen, at the display's precision.
//
// An object is hidden if polygons in front of it cover its footprint (kernels/coverage.h). That test accepts a point
// which is within the seal of a polygon, so that meshes which merely meet hide things together. Such a point is less
// than 1/128 of a pixel from the true polygon, so no gap of 1/64 closes. In pixels, with u = 2^-24, G the guard band
// and H the window's greater half size, the distance is at most the sum of these:
//
// - HEED_CORNER_ERROR, by which projection may move a corner.
// - The square root of 2, times the distance along either axis at which the test may accept a point. The edges and the
//   bounds together cut out the polygon grown by a square, so a sharp corner is no exception. That distance is the
//   seal, plus the rounding of an edge's equation: 2u(G + H) in its direction, 2uG in its offset, 2uH when it is
//   moved to the middle of a footprint, and 3u times HEED_MAX_PROOF_SIZE when it is evaluated there.
#pragma once

#include "base/memory.h"
#include "occlusion/projection.h"

#include <string.h>

#define HEED_CORNER_ERROR 0x1p-9f

/// In pixels. A larger footprint is proved in tiles, which bounds the rounding within one.
#define HEED_MAX_PROOF_SIZE 512.0f

enum {
    HEED_MAX_POLYGONS = 1 << 16,
    /// The selection is projected in this many parts, each into its own range of the polygons.
    HEED_POLYGON_PART_COUNT = 4,
    HEED_POLYGONS_PER_PART = HEED_MAX_POLYGONS / HEED_POLYGON_PART_COUNT,
    /// Each axis of the window has this many equal bins, which the index groups into this many columns or rows.
    HEED_INDEX_BINS = 1024,
    HEED_INDEX_CELLS = 128,
    HEED_INDEX_DEPTHS = 48,
    HEED_INDEX_BITSETS = 2 * HEED_INDEX_CELLS + HEED_INDEX_DEPTHS,
    HEED_THICKNESS_CLASSES = 64,
    /// At most this many of the thickest polygons are ordered by thickness.
    HEED_MAX_THICK_POLYGONS = 2048,
    /// Bitsets are a multiple of this many 32-bit words long.
    HEED_INDEX_WORD_GROUP = 8,
};

/// The points at which by_x * x + by_y * y + offset is at least 0.
typedef struct heed_half_plane {
    float by_x, by_y, offset;
} heed_half_plane;

enum {
    /// A polygon has a plane for each of four edges, and then this one.
    HEED_DEPTH_PLANE = 4,
    HEED_POLYGON_PLANES,
};

/// A convex polygon, which fills a cache line. Each of its planes is by_x * x + by_y * y + offset. An edge's is at
/// least 0 inside and has |by_x| + |by_y| = 1, but the edge that a triangle lacks is 1 everywhere. The depth plane
/// gives an inverse depth that is no nearer than the polygon.
typedef struct heed_polygon {
    float by_x[HEED_POLYGON_PLANES], by_y[HEED_POLYGON_PLANES], offsets[HEED_POLYGON_PLANES];
    float min_inverse_depth;
} heed_polygon;

static inline heed_half_plane heed_polygon_get_plane(const heed_polygon* polygon, uint32_t index) {
    return (heed_half_plane){polygon->by_x[index], polygon->by_y[index], polygon->offsets[index]};
}

/// What the index needs of a polygon.
typedef struct heed_polygon_key {
    /// Its first and last bin, by axis.
    uint16_t low[2], high[2];
    /// The heed_make_depth_key of its nearest point, in the upper 24 bits, and its thickness class. Class 0 is
    /// thickest.
    uint32_t depth_and_thickness;
} heed_polygon_key;

/// Whole groups of a bitset's words.
typedef struct heed_word_range {
    uint16_t begin, end;
} heed_word_range;

/// Three families of bitsets, with a bit for each polygon. The polygons that may cover a point and be nearer than a
/// depth are the AND of a bitset from each family. The thick polygons come first, thickest first. The others are
/// ordered by their top rows, so that a search reads few of their words.
typedef struct heed_polygon_index {
    /// By bit, the polygon.
    uint16_t* order;
    /// For each column, then each row and then each depth, `word_count` words.
    uint32_t* words;
    uint32_t word_count;
    /// The words of the thick polygons, and for each row those of the others that reach it.
    heed_word_range thick_words, thin_words[HEED_INDEX_CELLS];
    /// A depth key's bitset is (key - min_depth_key) >> depth_shift.
    uint32_t min_depth_key, depth_shift;
    /// By axis and bin, its column's or row's bitset. Those are narrow where polygons are dense, as on the horizon.
    uint8_t cells[2][HEED_INDEX_BINS];
} heed_polygon_index;

typedef struct heed_polygon_set {
    heed_polygon* polygons;
    heed_rectangle* bounds;
    heed_polygon_key* keys;
    uint32_t part_counts[HEED_POLYGON_PART_COUNT], count;
    heed_polygon_index index;

    heed_precision precision;
    /// In pixels.
    float seal;
    /// The relative error of a corner's inverse depth.
    float depth_error;
    /// By axis, the window's half size, and the index's bins in a pixel.
    float half_size[2], bins_per_pixel[2];
} heed_polygon_set;

heed_result heed_polygon_set_reserve(heed_tracked_allocator* allocator, heed_polygon_set* set);
void heed_polygon_set_release(heed_tracked_allocator* allocator, heed_polygon_set* set);

/// Removes the polygons, and sets the tolerances for `projection`.
void heed_polygon_set_reset(heed_polygon_set* set, const heed_projection* projection);

/// Sets `count` and builds the index, once every part has been filled.
void heed_polygon_set_build_index(heed_polygon_set* set);

/// A key that increases with distance. It has 24 bits, of which the last 15 divide an octave.
static inline uint32_t heed_make_depth_key(float inverse_depth) {
    uint32_t bits;
    memcpy(&bits, &inverse_depth, sizeof bits);
    return (bits >> 31 ? bits : INT32_MAX - bits) >> 8;
}
