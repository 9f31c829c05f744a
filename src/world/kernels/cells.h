// Locates a block's objects in a mover grid. Each .c file in this directory compiles it.
#pragma once

#include "cull/kernels/wide_shapes.h"
#include "world/kernel.h"

/// Returns one axis's field of the cell index, and clears `fits` where the object is outside the grid.
HEED_INLINE wide_int find_cell_field(const heed_grid_axis* axis, wide_float center, wide_mask* fits) {
    wide_float field = wide_scale(wide_sub(center, wide_splat(axis->origin)), axis->scale);
    wide_mask is_inside = wide_and(wide_less_equal(wide_splat(0), field), wide_below(field, axis->limit));
    *fits = wide_and(*fits, is_inside);
    return wide_int_and(wide_truncate(wide_keep(is_inside, field)), wide_int_splat((int32_t)axis->field_mask));
}

/// Writes `cells` in the order of a wide value's lanes, which is the order that wide_read restores.
HEED_INLINE void find_block_cells(const heed_grid_axis axes[3], heed_shape shape, const char* bounds,
                                  uint32_t* restrict cells) {
    const wide3 max_half =
        wide3_splat((heed_vec3){axes[0].max_half_size, axes[1].max_half_size, axes[2].max_half_size});
    const wide_float max_radius = wide_min(wide_min(max_half.x, max_half.y), max_half.z);
    for (size_t lane = 0; lane < HEED_BLOCK; lane += LANES) {
        size_t size = heed_shape_size(shape);
        for (size_t offset = 0; offset < LANES * size; offset += 64) {
            // The address is an integer because it may lie beyond the array.
            // NOLINTNEXTLINE(performance-no-int-to-ptr)
            HEED_PREFETCH((const void*)((uintptr_t)bounds + (2 * HEED_BLOCK + lane) * size + offset));
        }
        wide3 center;
        wide_mask fits;
        if (shape == HEED_SHAPE_SPHERE) {
            wide_sphere sphere = wide_load_sphere(bounds + lane * sizeof(heed_sphere), sizeof(heed_sphere));
            center = sphere.center;
            fits = wide_less_equal(sphere.radius, max_radius);
        } else {
            wide_box box = wide_load_box(bounds + lane * sizeof(heed_box), sizeof(heed_box));
            center = wide3_scale(wide3_add(box.min, box.max), wide_splat(0.5f));
            wide3 half = wide3_scale(wide3_sub(box.max, box.min), wide_splat(0.5f));
            fits = wide_and(wide_and(wide_less_equal(half.x, max_half.x), wide_less_equal(half.y, max_half.y)),
                            wide_less_equal(half.z, max_half.z));
        }
        wide_int cell = find_cell_field(&axes[0], center.x, &fits);
        cell = wide_int_or(cell, find_cell_field(&axes[1], center.y, &fits));
        cell = wide_int_or(cell, find_cell_field(&axes[2], center.z, &fits));
        wide_write(cells + lane,
                   wide_select(fits, wide_as_float(cell), wide_as_float(wide_int_splat(HEED_GRID_CELL_COUNT))));
    }
}

/// One step of transposing two 32 x 32 bit matrices, which are the low and the high halves of `rows`. `low_columns` has
/// the columns whose index lacks the bit `distance`.
HEED_INLINE void exchange_bit_blocks(uint64_t* rows, size_t distance, uint64_t low_columns) {
    for (size_t first = 0; first < HEED_GRID_VIEW_COUNT; first += 2 * distance) {
        for (size_t row = first; row < first + distance; row++) {
            uint64_t difference = (rows[row] >> distance ^ rows[row + distance]) & low_columns;
            rows[row] ^= difference << distance;
            rows[row + distance] ^= difference;
        }
    }
}

/// It first puts `masks` in the order of the objects.
HEED_INLINE void transpose_view_masks(uint32_t* masks, uint64_t* restrict lanes) {
    for (size_t lane = 0; lane < HEED_BLOCK; lane += LANES) {
        wide_store(masks + lane, wide_read(masks + lane));
    }
    for (size_t i = 0; i < HEED_GRID_VIEW_COUNT; i++) {
        lanes[i] = masks[i] | (uint64_t)masks[i + HEED_GRID_VIEW_COUNT] << 32;
    }
    exchange_bit_blocks(lanes, 16, 0x0000FFFF0000FFFFu);
    exchange_bit_blocks(lanes, 8, 0x00FF00FF00FF00FFu);
    exchange_bit_blocks(lanes, 4, 0x0F0F0F0F0F0F0F0Fu);
    exchange_bit_blocks(lanes, 2, 0x3333333333333333u);
    exchange_bit_blocks(lanes, 1, 0x5555555555555555u);
}

HEED_INLINE uint64_t find_lanes_with_view(const uint32_t* masks, uint32_t view) {
    uint64_t lacking = 0;
    HEED_UNROLL
    for (size_t first = 0; first < HEED_BLOCK; first += BYTE_LANES) {
        wide_mask lacks_view[STEP];
        FOR_STEP(i) {
            lacks_view[i] = wide_int_lacks(wide_as_int(wide_read(masks + first + i * LANES)), 1u << view);
        }
        lacking |= wide_step_bits(lacks_view) << first;
    }
    return ~lacking;
}

static uint32_t find_candidates(const heed_grid_axis axes[3], const uint32_t* cell_views, heed_shape shape,
                                const char* bounds, uint64_t lanes[HEED_GRID_VIEW_COUNT]) {
    uint32_t cells[HEED_BLOCK], masks[HEED_BLOCK], any_views = 0;
    if (shape == HEED_SHAPE_SPHERE) {
        find_block_cells(axes, HEED_SHAPE_SPHERE, bounds, cells);
    } else {
        find_block_cells(axes, HEED_SHAPE_BOX, bounds, cells);
    }
    HEED_UNROLL
    for (size_t lane = 0; lane < HEED_BLOCK; lane++) {
        masks[lane] = cell_views[cells[lane]];
    }
    for (size_t lane = 0; lane < HEED_BLOCK; lane++) {
        any_views |= masks[lane];
    }
    // With more views than a wide value has lanes, one transposition is quicker than a pass for each.
    if (heed_count_bits(any_views) > LANES) {
        transpose_view_masks(masks, lanes);
        return any_views;
    }
    for (uint64_t views = any_views; views != 0;) {
        uint32_t view = heed_pop_lowest_bit(&views);
        lanes[view] = find_lanes_with_view(masks, view);
    }
    return any_views;
}
