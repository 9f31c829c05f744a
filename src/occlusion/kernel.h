// Occlusion's functions that are compiled once per instruction set.
#pragma once

#include "base/bitset.h"
#include "occlusion/bounds_block.h"
#include "occlusion/polygons.h"
#include "occlusion/raster.h"
#include "occlusion/work_limit.h"

/// A bit for each of a packet's quads. Those in neither mask are out of view.
typedef struct heed_projected_lanes {
    uint32_t projected;
    /// Those that floats cannot project precisely enough.
    uint32_t to_clip;
} heed_projected_lanes;

/// What objects are tested against.
typedef struct heed_occlusion_view {
    heed_projection projection;
    heed_projector projector;
    heed_screen_axis axes[2];
    heed_polygon_set polygons;
} heed_occlusion_view;

/// What tests have done, and may still do.
typedef struct heed_occlusion_work {
    /// The work units that are left. Tests hide nothing once this is 0 or less.
    int64_t credit;
    /// The most of them to spend on one of the bounds.
    int32_t max_cost;
    /// If asked for, a bit for each cell of an 8 x 8 grid over the window in which something was hidden.
    bool records_cells;
    uint64_t hidden_cells;
} heed_occlusion_work;

typedef struct heed_occlusion_kernels {
    // For selecting.
    /// Returns a bit for each box that reaches into the frustum. Unless there is none, it fills `projected`.
    uint32_t (*project_node)(const heed_projector* projector, const heed_boxes8* boxes, heed_raster_boxes* projected);
    bool (*is_hidden)(const heed_raster* raster, heed_pixel_bounds bounds, float inverse_depth);
    /// Returns the cost in work units.
    uint32_t (*fill_quads)(heed_raster* raster, float facing, const heed_quads8* quads, uint32_t lanes);

    heed_projected_lanes (*project_quads)(const heed_quad_setup* setup, const heed_quads8* quads,
                                          heed_quads8* on_screen);

    // For testing.
    /// Appends the quads that hide things to one part of the set, while it has capacity.
    void (*add_polygons)(heed_polygon_set* set, uint32_t part, uint32_t* part_count, float facing,
                         const heed_quads8* quads, uint32_t lanes);
    /// Returns a bit for each of the bounds that is hidden, even when it is grown by `margin`.
    uint64_t (*find_occluded)(const heed_occlusion_view* view, const heed_bounds_block* bounds, float margin,
                              heed_occlusion_work* work);
} heed_occlusion_kernels;

extern const heed_occlusion_kernels heed_scalar_occlusion_kernels, heed_sse2_occlusion_kernels,
    heed_avx2_occlusion_kernels, heed_neon_occlusion_kernels, heed_wasm_occlusion_kernels;

/// The kernel must be one that this CPU runs.
const heed_occlusion_kernels* heed_get_occlusion_kernels(heed_kernel kernel);

/// The bits of heed_occlusion_work.hidden_cells from one column and row to another, both included.
static inline uint64_t heed_make_cell_mask(uint32_t left, uint32_t top, uint32_t right, uint32_t bottom) {
    uint64_t columns = (2u << right) - (1u << left);
    return columns * 0x0101010101010101u & UINT64_MAX << 8 * top & UINT64_MAX >> 8 * (7 - bottom);
}
