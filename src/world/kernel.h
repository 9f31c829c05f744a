// The world's own kernels, which transform bounds and locate movers in a grid. As in cull/kernel.h, every instruction
// set gives the same bits.
#pragma once

#include "cull/kernel.h"

enum {
    /// A mover grid has this many cells, and then one for the objects that fit in none.
    HEED_GRID_CELL_COUNT = 4096,
    /// A cell's mask has a bit for each of this many views.
    HEED_GRID_VIEW_COUNT = 32,
    /// The most objects that a transform kernel takes at a time.
    HEED_TRANSFORM_WIDTH = 8,
};

/// Maps an object's centre to a cell. A cell's index has a bit field for each axis.
typedef struct heed_grid_axis {
    /// The field is (centre - origin) * scale, masked by `field_mask`. It must be at least 0 and below `limit`.
    float origin, scale, limit;
    uint32_t field_mask;
    /// An object that extends farther than this from its centre fits in no cell.
    float max_half_size;
} heed_grid_axis;

/// Local bounds and their transforms. `results` is packed.
typedef struct heed_transform_batch {
    heed_shape shape;
    uint32_t count;
    const char *bounds, *transforms;
    size_t stride, transform_stride;
    char* results;
} heed_transform_batch;

typedef struct heed_world_kernels {
    /// `batch->count` is a multiple of HEED_TRANSFORM_WIDTH, except for the scalar kernel. Returns false if any result
    /// may be infinite or NaN, as that of an inverted box is.
    bool (*transform_bounds)(const heed_transform_batch* batch);
    /// Looks up a block of packed, valid bounds in `cell_views`, and returns the union of their cells' masks. For each
    /// view in that, it writes the lanes whose cell has the view's bit.
    uint32_t (*find_candidates)(const heed_grid_axis axes[3], const uint32_t* cell_views, heed_shape shape,
                                const char* bounds, uint64_t lanes[HEED_GRID_VIEW_COUNT]);
} heed_world_kernels;

extern const heed_world_kernels heed_scalar_world_kernels, heed_sse2_world_kernels, heed_avx2_world_kernels,
    heed_neon_world_kernels, heed_wasm_world_kernels;

/// `kernel` is the name of a heed_kernels.
const heed_world_kernels* heed_get_world_kernels(heed_kernel kernel);
