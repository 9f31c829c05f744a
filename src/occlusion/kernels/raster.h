// Draws projected quads into a raster.
//
// Coordinates are shifted here so that the centre of pixel k is at k + 1. Truncating an edge's position then gives the
// first pixel to its right.
#pragma once

#include "occlusion/kernels/quads.h"
#include "occlusion/kernels/tiles.h"

/// In pixels. Every edge moves outward by this, which is more than rounding can part two neighbours.
#define DILATION 0x1p-5f
/// In pixels. The dilation of a thinner quad's neighbours covers it.
#define MIN_RASTER_THICKNESS 0x1p-6f
/// A level edge is given this many columns to a row.
#define MAX_SLOPE 0x1p20f

/// What filling needs to know of eight quads.
typedef struct outlines {
    /// In a given row, an edge is at column `slopes` * row plus `lefts` for a left edge, or plus `rights` for a right
    /// edge. The other of those two is infinite.
    float slopes[4][HEED_PACKET_LANES], lefts[4][HEED_PACKET_LANES], rights[4][HEED_PACKET_LANES];
    /// The range of pixels that each quad's bounds span, from [0] up to but not including [1].
    int32_t columns[2][HEED_PACKET_LANES], rows[2][HEED_PACKET_LANES];
    /// The min inverse depth in the cell whose first pixel is (x, y) is `by_column` * x + `by_row` * y + `at_origin`.
    float by_column[HEED_PACKET_LANES], by_row[HEED_PACKET_LANES], at_origin[HEED_PACKET_LANES];
    float farthest[HEED_PACKET_LANES];
} outlines;

// ---- Setting up ----

HEED_INLINE wide_int find_pixel(wide_float position, int32_t limit) {
    return wide_truncate(wide_clamp(position, 0, (float)limit));
}

HEED_INLINE void outline_edge(outlines* out, size_t lane, int edge, wide3 from, wide3 to, wide_float area) {
    wide_float dx = wide_sub(to.x, from.x), dy = wide_sub(to.y, from.y);
    wide_float rise = wide_max(wide_abs(dy), wide_scale(wide_abs(dx), 1 / MAX_SLOPE));
    wide_mask is_real = wide_above(rise, 1e-12f);
    wide_float slope = wide_keep(is_real, wide_div(dx, wide_copy_sign(rise, dy)));
    wide_float column = wide_sub(from.x, wide_mul(slope, wide_offset(from.y, -1)));
    wide_float dilation = wide_scale(wide_offset(wide_abs(slope), 1), DILATION);
    wide_mask is_left = wide_int_less(wide_int_xor(wide_as_int(area), wide_as_int(dy)), wide_int_splat(0));
    wide_write(out->slopes[edge] + lane, slope);
    wide_write(out->lefts[edge] + lane,
               wide_select(wide_and(is_real, is_left), wide_sub(column, dilation), wide_splat(-INFINITY)));
    wide_write(out->rights[edge] + lane,
               wide_select(wide_and_not(is_real, is_left), wide_add(column, dilation), wide_splat(INFINITY)));
}

/// The least that a plane with this gradient rises from a cell's first pixel, along one axis: to the cell's middle, and
/// from there to an eighth of a pixel beyond the farthest centre.
HEED_INLINE wide_float compute_min_rise(wide_float gradient, float pixel_count) {
    return wide_sub(wide_scale(gradient, (pixel_count + 1) / 2),
                    wide_scale(wide_abs(gradient), (pixel_count - 1) / 2 + 0.125f));
}

HEED_INLINE void outline_depth(outlines* out, size_t lane, const wide_quad* quad) {
    const wide3* c = quad->corners;
    wide_depth_plane plane = fit_depth_plane(quad);
    wide_float into_cell = wide_add(compute_min_rise(plane.by_x, 8), compute_min_rise(plane.by_y, 4));
    wide_write(out->by_column + lane, plane.by_x);
    wide_write(out->by_row + lane, plane.by_y);
    wide_write(out->at_origin + lane, wide_add(plane.offset, into_cell));
    wide_write(out->farthest + lane, min_of_four(c[0].z, c[1].z, c[2].z, c[3].z));
}

/// Returns a bit for each of the quads in `lanes` that may cover a pixel.
HEED_INLINE uint32_t outline_quads(wide_quad* quad, uint32_t lanes, size_t lane, outlines* out) {
    const float shifts[2] = {(HEED_RASTER_WIDTH + 1) / 2.0f, (HEED_RASTER_HEIGHT + 1) / 2.0f};
    wide_int columns[2] = {find_pixel(wide_offset(quad->low[0], shifts[0] - DILATION), HEED_RASTER_WIDTH),
                           find_pixel(wide_offset(quad->high[0], shifts[0] + DILATION), HEED_RASTER_WIDTH)};
    wide_int rows[2] = {find_pixel(wide_offset(quad->low[1], shifts[1] - DILATION), HEED_RASTER_HEIGHT),
                        find_pixel(wide_offset(quad->high[1], shifts[1] + DILATION), HEED_RASTER_HEIGHT)};
    lanes &= wide_bits(wide_and(wide_int_less(columns[0], columns[1]), wide_int_less(rows[0], rows[1]))) << lane;
    if (lanes == 0) {
        return 0;
    }
    HEED_UNROLL
    for (int i = 0; i < 2; i++) {
        wide_int_write(out->columns[i] + lane, columns[i]);
        wide_int_write(out->rows[i] + lane, rows[i]);
    }
    HEED_UNROLL
    for (int i = 0; i < 4; i++) {
        quad->corners[i].x = wide_offset(quad->corners[i].x, shifts[0]);
        quad->corners[i].y = wide_offset(quad->corners[i].y, shifts[1]);
    }
    HEED_UNROLL
    for (int edge = 0; edge < 4; edge++) {
        outline_edge(out, lane, edge, quad->corners[edge], quad->corners[(edge + 1) % 4], quad->area);
    }
    outline_depth(out, lane, quad);
    return lanes;
}

// ---- Filling ----

/// Adds pixels to cells. A cell's working layer gathers pixels until it covers the whole cell, and is then merged into
/// the reference layer.
HEED_INLINE void merge_cells(heed_tile* tile, size_t lane, wide_int mask, wide_float inverse_depth) {
    wide_float reference = wide_read(tile->reference_depths + lane), old_depth = wide_read(tile->working_depths + lane);
    wide_int old_mask = wide_int_read(tile->working_masks + lane);
    wide_int both = wide_int_or(mask, old_mask), full = wide_int_splat(-1);
    wide_float farther = wide_min(inverse_depth, old_depth);
    wide_float filled = wide_max(reference, wide_select(wide_int_equal(mask, full), inverse_depth, farther));
    reference = wide_select(wide_int_equal(both, full), filled, reference);
    wide_write(tile->reference_depths + lane, reference);

    // New pixels that are still in front of the reference layer join the working layer. They replace it instead if it
    // is closer in depth to the reference layer than to them. So when two polygons have filled the cell, the nearer one
    // stays on as its working layer.
    wide_int added = wide_int_keep(wide_greater(inverse_depth, reference), mask);
    wide_mask is_old_far = wide_greater(wide_sub(inverse_depth, old_depth), wide_sub(old_depth, reference));
    wide_mask replaces = wide_and_not(is_old_far, wide_int_equal(added, wide_int_splat(0)));
    wide_int kept = wide_int_and_not(old_mask, wide_int_from_mask(replaces)), joined = wide_int_or(kept, added);
    wide_write(tile->working_depths + lane,
               wide_select(wide_int_equal(joined, kept), old_depth, wide_select(replaces, inverse_depth, farther)));
    wide_int_write(tile->working_masks + lane, joined);
}

/// One quad's outline, in every lane.
typedef struct wide_outline {
    wide_float slopes[4], lefts[4], rights[4];
    wide_float first_column, end_column, first_row, end_row;
} wide_outline;

HEED_INLINE wide_outline splat_outline(const outlines* q, uint32_t lane) {
    wide_outline o;
    HEED_UNROLL
    for (int edge = 0; edge < 4; edge++) {
        o.slopes[edge] = wide_splat(q->slopes[edge][lane]);
        o.lefts[edge] = wide_splat(q->lefts[edge][lane]);
        o.rights[edge] = wide_splat(q->rights[edge][lane]);
    }
    o.first_column = wide_splat((float)q->columns[0][lane]);
    o.end_column = wide_splat((float)q->columns[1][lane]);
    o.first_row = wide_splat((float)q->rows[0][lane]);
    o.end_row = wide_splat((float)q->rows[1][lane]);
    return o;
}

HEED_INLINE void find_spans(const wide_outline* o, float first_row, spans* rows) {
    static const float steps[HEED_TILE_HEIGHT] = {0, 1, 2, 3, 4, 5, 6, 7};
    FOR_PART(part) {
        wide_float row = wide_offset(wide_read(steps + part * LANES), first_row), lefts[4], rights[4];
        HEED_UNROLL
        for (int edge = 0; edge < 4; edge++) {
            wide_float shift = wide_mul(row, o->slopes[edge]);
            lefts[edge] = wide_add(shift, o->lefts[edge]);
            rights[edge] = wide_add(shift, o->rights[edge]);
        }
        wide_float left = wide_max(max_of_four(lefts[0], lefts[1], lefts[2], lefts[3]), o->first_column);
        wide_float right = wide_min(min_of_four(rights[0], rights[1], rights[2], rights[3]), o->end_column);
        wide_mask is_used = wide_and_not(wide_less(row, o->end_row), wide_less(row, o->first_row));
        rows->begin[part] = wide_truncate(wide_min(left, o->end_column));
        rows->end[part] = wide_truncate(wide_keep(is_used, wide_max(right, o->first_column)));
    }
}

/// Returns how many rows of tiles it reaches.
HEED_INLINE uint32_t fill_quad(heed_raster* raster, const outlines* q, uint32_t lane) {
    static const float cell_columns[HEED_TILE_CELLS] = {0, 8, 16, 24, 0, 8, 16, 24};
    static const float cell_rows[HEED_TILE_CELLS] = {0, 0, 0, 0, 4, 4, 4, 4};
    wide_outline outline = splat_outline(q, lane);
    wide_float in_first_tile[PARTS], farthest = wide_splat(q->farthest[lane]);
    float by_column = q->by_column[lane], by_row = q->by_row[lane];
    FOR_PART(part) {
        wide_float rise = wide_add(wide_scale(wide_read(cell_columns + part * LANES), by_column),
                                   wide_scale(wide_read(cell_rows + part * LANES), by_row));
        in_first_tile[part] = wide_offset(rise, q->at_origin[lane]);
    }
    int32_t left = q->columns[0][lane] & -HEED_TILE_WIDTH, right = q->columns[1][lane];
    int32_t top = q->rows[0][lane] & -HEED_TILE_HEIGHT, bottom = q->rows[1][lane];
    for (int32_t y = top; y < bottom; y += HEED_TILE_HEIGHT) {
        spans rows;
        find_spans(&outline, (float)y, &rows);
        for (int32_t x = left; x < right; x += HEED_TILE_WIDTH) {
            heed_tile* tile = &raster->tiles[(uint32_t)y / HEED_TILE_HEIGHT][(uint32_t)x / HEED_TILE_WIDTH];
            wide_int masks[PARTS];
            mask_cells(&rows, x, masks);
            FOR_PART(part) {
                wide_float inverse_depth = wide_offset(in_first_tile[part], by_row * (float)y + by_column * (float)x);
                merge_cells(tile, part * LANES, masks[part], wide_max(inverse_depth, farthest));
            }
        }
    }
    return heed_divide_up((uint32_t)(bottom - top), HEED_TILE_HEIGHT);
}

static uint32_t fill_quads(heed_raster* raster, float facing, const heed_quads8* quads, uint32_t lanes) {
    outlines out;
    uint64_t drawn = 0;
    uint32_t cost = 0;
    FOR_PART(part) {
        wide_quad quad = read_quads(quads, part);
        uint32_t front_lanes = lanes & wide_bits(is_facing(&quad, facing, MIN_RASTER_THICKNESS)) << part * LANES;
        cost += HEED_COST_OF_POLYGON * heed_count_bits(front_lanes);
        drawn |= outline_quads(&quad, front_lanes, part * LANES, &out);
    }
    while (drawn != 0) {
        cost += HEED_COST_OF_TILE_ROW * fill_quad(raster, &out, heed_pop_lowest_bit(&drawn));
    }
    return cost;
}
