// The coarse depth buffer that selects occluders. It hides no object, so it needs no guarantee.
//
// It follows Hasselgren, Andersson and Akenine-Möller, "Masked Software Occlusion Culling" (2016). Each cell of 8 x 4
// pixels has two inverse depths. The reference layer's holds for the whole cell, and the working layer's for the pixels
// in a mask.
#pragma once

#include "occlusion/mesh.h"

enum {
    /// The screen is selected in this many vertical strips, each with a raster of its own.
    HEED_STRIP_COUNT = 2,
    HEED_RASTER_WIDTH = 64,
    HEED_RASTER_HEIGHT = 112,
    HEED_TILE_WIDTH = 32,
    HEED_TILE_HEIGHT = 8,
    HEED_TILE_CELLS = 8,
};

/// Its cells are in two rows of four. Bit 8 * y + x of a mask is the cell's pixel (x, y).
typedef struct heed_tile {
    /// All of the cell is at least this near.
    float reference_depths[HEED_TILE_CELLS];
    /// The pixels of `working_masks` are at least this near.
    float working_depths[HEED_TILE_CELLS];
    int32_t working_masks[HEED_TILE_CELLS];
} heed_tile;

typedef struct heed_raster {
    heed_tile tiles[HEED_RASTER_HEIGHT / HEED_TILE_HEIGHT][HEED_RASTER_WIDTH / HEED_TILE_WIDTH];
} heed_raster;

/// The pixels whose centres surround a box, both ends included. So a tiny part of a wall is not hidden by its
/// neighbour.
typedef struct heed_pixel_bounds {
    uint8_t left, top, right, bottom;
} heed_pixel_bounds;

/// A node's children as a raster sees them. One that reaches the camera's plane is infinitely near and large.
typedef struct heed_raster_boxes {
    int32_t low[2][HEED_FANOUT], high[2][HEED_FANOUT];
    /// In pixels, with the part that is outside the raster.
    float areas[HEED_FANOUT];
    /// Of the nearest point.
    float inverse_depths[HEED_FANOUT];
} heed_raster_boxes;
