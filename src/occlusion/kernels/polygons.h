// Turns projected quads into the polygons that objects are tested against.
#pragma once

#include "occlusion/kernels/quads.h"

/// In pixels. A thinner quad may be a back face that the error of its corners has turned round.
#define MIN_POLYGON_THICKNESS (4 * HEED_CORNER_ERROR)

/// In pixels, how far a depth plane is moved downhill. It covers the distance from an accepted point to the true
/// polygon, and the rounding of the plane's terms.
#define DEPTH_PLANE_SLACK 0x1p-6f

/// Eight polygons, with an array for each number of heed_polygon, of its bounds and of heed_polygon_key.
typedef struct polygon_columns {
    float by_x[HEED_POLYGON_PLANES][HEED_PACKET_LANES], by_y[HEED_POLYGON_PLANES][HEED_PACKET_LANES],
        offsets[HEED_POLYGON_PLANES][HEED_PACKET_LANES];
    float min_inverse_depths[HEED_PACKET_LANES], bounds[4][HEED_PACKET_LANES];
    int32_t bins[4][HEED_PACKET_LANES];
    float max_inverse_depths[HEED_PACKET_LANES], thicknesses[HEED_PACKET_LANES];
} polygon_columns;

HEED_INLINE void write_polygon_edge(const wide_quad* quad, int edge, size_t lane, polygon_columns* columns) {
    wide3 from = quad->corners[edge], to = quad->corners[(edge + 1) % 4];
    wide_float dx = wide_sub(to.x, from.x), dy = wide_sub(to.y, from.y), length = wide_add(wide_abs(dx), wide_abs(dy));
    wide_mask is_real = wide_above(length, 0x1p-40f);
    wide_float factor = wide_keep(is_real, wide_copy_sign(wide_invert(length), quad->area));
    wide_float by_x = wide_mul(wide_negate(dy), factor), by_y = wide_mul(dx, factor);
    wide_write(columns->by_x[edge] + lane, by_x);
    wide_write(columns->by_y[edge] + lane, by_y);
    wide_float offset = wide_negate(wide_add(wide_mul(by_x, from.x), wide_mul(by_y, from.y)));
    wide_write(columns->offsets[edge] + lane, wide_select(is_real, offset, wide_splat(1)));
}

HEED_INLINE void write_polygon_depths(const heed_polygon_set* set, wide_quad quad, size_t lane,
                                      polygon_columns* columns) {
    wide3* c = quad.corners;
    HEED_UNROLL
    for (int i = 0; i < 4; i++) {
        c[i].z = wide_sub(c[i].z, wide_scale(wide_abs(c[i].z), set->depth_error));
    }
    wide_depth_plane plane = fit_depth_plane(&quad);
    wide_float slack = wide_scale(wide_add(wide_abs(plane.by_x), wide_abs(plane.by_y)), DEPTH_PLANE_SLACK);
    wide_write(columns->by_x[HEED_DEPTH_PLANE] + lane, plane.by_x);
    wide_write(columns->by_y[HEED_DEPTH_PLANE] + lane, plane.by_y);
    wide_write(columns->offsets[HEED_DEPTH_PLANE] + lane, wide_sub(plane.offset, slack));
    wide_write(columns->min_inverse_depths + lane, min_of_four(c[0].z, c[1].z, c[2].z, c[3].z));
    wide_write(columns->max_inverse_depths + lane, max_of_four(c[0].z, c[1].z, c[2].z, c[3].z));
}

HEED_INLINE wide_int find_index_bins(const heed_polygon_set* set, int axis, wide_float position) {
    wide_float bin = wide_scale(wide_offset(position, set->half_size[axis]), set->bins_per_pixel[axis]);
    return wide_truncate(wide_clamp(bin, 0, HEED_INDEX_BINS - 1));
}

/// Returns a bit for each of `lanes` that is on screen and hides things.
HEED_INLINE uint32_t write_polygon_columns(const heed_polygon_set* set, float facing, const wide_quad* quad,
                                           uint32_t lanes, size_t lane, polygon_columns* columns) {
    wide_mask is_used = is_facing(quad, facing, MIN_POLYGON_THICKNESS);
    HEED_UNROLL
    for (int axis = 0; axis < 2; axis++) {
        is_used = wide_and(is_used, wide_and(wide_below(quad->low[axis], set->half_size[axis]),
                                             wide_above(quad->high[axis], -set->half_size[axis])));
    }
    lanes &= wide_bits(is_used) << lane;
    if (lanes == 0) {
        return 0;
    }
    HEED_UNROLL
    for (int axis = 0; axis < 2; axis++) {
        wide_write(columns->bounds[axis] + lane, quad->low[axis]);
        wide_write(columns->bounds[2 + axis] + lane, quad->high[axis]);
        wide_int_write(columns->bins[axis] + lane,
                       find_index_bins(set, axis, wide_offset(quad->low[axis], -set->seal)));
        wide_int_write(columns->bins[2 + axis] + lane,
                       find_index_bins(set, axis, wide_offset(quad->high[axis], set->seal)));
    }
    HEED_UNROLL
    for (int edge = 0; edge < 4; edge++) {
        write_polygon_edge(quad, edge, lane, columns);
    }
    write_polygon_depths(set, *quad, lane, columns);
    wide_write(columns->thicknesses + lane, wide_div(wide_abs(quad->area), quad->span));
    return lanes;
}

/// There are four classes to an octave, from 4,096 pixels down.
HEED_INLINE uint32_t classify_thickness(float thickness) {
    uint32_t bits, max_bits = (127 + 12) << 23;
    memcpy(&bits, &thickness, sizeof bits);
    return heed_min((max_bits - heed_min(bits, max_bits)) >> 21, HEED_THICKNESS_CLASSES - 1);
}

HEED_INLINE void store_polygon(const heed_polygon_set* set, uint32_t index, const polygon_columns* columns,
                               uint32_t lane) {
    heed_polygon* polygon = &set->polygons[index];
    HEED_UNROLL
    for (int plane = 0; plane < HEED_POLYGON_PLANES; plane++) {
        polygon->by_x[plane] = columns->by_x[plane][lane];
        polygon->by_y[plane] = columns->by_y[plane][lane];
        polygon->offsets[plane] = columns->offsets[plane][lane];
    }
    polygon->min_inverse_depth = columns->min_inverse_depths[lane];
    set->bounds[index] = (heed_rectangle){{columns->bounds[0][lane], columns->bounds[1][lane]},
                                          {columns->bounds[2][lane], columns->bounds[3][lane]}};
    set->keys[index] = (heed_polygon_key){{(uint16_t)columns->bins[0][lane], (uint16_t)columns->bins[1][lane]},
                                          {(uint16_t)columns->bins[2][lane], (uint16_t)columns->bins[3][lane]},
                                          heed_make_depth_key(columns->max_inverse_depths[lane]) << 8 |
                                              classify_thickness(columns->thicknesses[lane])};
}

static void add_polygons(heed_polygon_set* set, uint32_t set_part, uint32_t* part_count, float facing,
                         const heed_quads8* quads, uint32_t lanes) {
    polygon_columns columns;
    uint64_t used = 0;
    FOR_PART(part) {
        wide_quad quad = read_quads(quads, part);
        used |= write_polygon_columns(set, facing, &quad, lanes, part * LANES, &columns);
    }
    // A copy, since for all that the compiler knows a store to a key could change the original.
    const heed_polygon_set target = {.polygons = set->polygons, .bounds = set->bounds, .keys = set->keys};
    uint32_t count = *part_count;
    while (used != 0 && count < HEED_POLYGONS_PER_PART) {
        store_polygon(&target, set_part * HEED_POLYGONS_PER_PART + count++, &columns, heed_pop_lowest_bit(&used));
    }
    *part_count = count;
}
