// A piece is a part of a footprint that has yet to be covered: a polygon with up to eight corners, a lane to each.
//
// Splitting one loses nothing to rounding. Each new corner is moved outward by more than its error, so the two parts
// together wind round every point at least as often as the piece did. That holds even if they are not quite convex.
#pragma once

#include "occlusion/kernels/parts.h"

enum {
    MAX_PIECE_CORNERS = 8
};

/// The corners are in the order that gives a positive area. The lanes from `count` on repeat the first corner.
typedef struct piece {
    wide_float x[PARTS], y[PARTS];
    uint32_t count;
} piece;

HEED_INLINE piece make_rectangular_piece(float half_width, float half_height) {
    static const float x_signs[8] = {-1, 1, 1, -1, -1, -1, -1, -1}, y_signs[8] = {-1, -1, 1, 1, -1, -1, -1, -1};
    piece rectangle;
    rectangle.count = 4;
    FOR_PART(part) {
        rectangle.x[part] = wide_scale(wide_read(x_signs + part * LANES), half_width);
        rectangle.y[part] = wide_scale(wide_read(y_signs + part * LANES), half_height);
    }
    return rectangle;
}

HEED_INLINE float average_four_corners(const wide_float lanes[PARTS], uint32_t count) {
    float values[8];
    FOR_PART(part) {
        wide_write(values + part * LANES, lanes[part]);
    }
    return ((values[0] + values[count / 2]) + (values[(count + 2) / 4] + values[3 * count / 4])) / 4;
}

/// Writes a plane's value at each corner, and returns whether any is below `limit`.
HEED_INLINE bool evaluate_corners(const piece* source, heed_half_plane plane, float limit, wide_float values[PARTS]) {
    wide_mask is_below = wide_everywhere(false);
    FOR_PART(part) {
        wide_float terms = wide_add(wide_scale(source->x[part], plane.by_x), wide_scale(source->y[part], plane.by_y));
        values[part] = wide_offset(terms, plane.offset);
        is_below = wide_or(is_below, wide_below(values[part], limit));
    }
    return wide_bits(is_below) != 0;
}

/// For each lane, the index of the corner that is that many after `first`. `first` is at most `count`.
HEED_INLINE wide_int make_corner_indices(uint32_t first, uint32_t count, size_t part) {
    wide_int indices = wide_int_add(get_lane_indices(part), wide_int_splat((int32_t)first));
    wide_int wrap =
        wide_int_keep(wide_int_less(wide_int_splat((int32_t)count - 1), indices), wide_int_splat((int32_t)count));
    return wide_int_and(wide_int_sub(indices, wrap), wide_int_splat(7));
}

/// The piece that starts at the point `ends[0]`, has the `length` corners after `before`, and ends at `ends[1]`.
HEED_INLINE piece join_corners(const piece* source, uint32_t before, uint32_t length, const wide2 ends[2]) {
    piece joined;
    joined.count = length + 2;
    FOR_PART(part) {
        wide_int lanes = get_lane_indices(part), indices = make_corner_indices(before, source->count, part);
        wide_mask is_last = wide_int_equal(lanes, wide_int_splat((int32_t)length + 1));
        wide_mask is_kept = wide_and(wide_int_less(wide_int_splat(0), lanes),
                                     wide_int_less(lanes, wide_int_splat((int32_t)length + 1)));
        joined.x[part] =
            wide_select(is_kept, wide_permute(source->x, indices), wide_select(is_last, ends[1].u, ends[0].u));
        joined.y[part] =
            wide_select(is_kept, wide_permute(source->y, indices), wide_select(is_last, ends[1].v, ends[0].v));
    }
    return joined;
}

HEED_INLINE wide2 splat_corner(const piece* source, uint32_t index) {
    wide_int indices = wide_int_splat((int32_t)index);
    return (wide2){wide_permute(source->x, indices), wide_permute(source->y, indices)};
}

/// Splits a piece that has the most corners along a diagonal.
static void halve_piece(piece* rest, piece* other) {
    wide2 first = splat_corner(rest, 0), middle = splat_corner(rest, 4);
    *other = join_corners(rest, 4, 3, (wide2[]){middle, first});
    *rest = join_corners(rest, 0, 3, (wide2[]){first, middle});
}

/// For each edge whose ends have `values` of opposite signs, the point at which that is 0, moved outward by `error`.
HEED_INLINE piece intersect_edges(const piece* source, const wide_float values[PARTS], float error) {
    piece points;
    points.count = source->count;
    FOR_PART(part) {
        wide_int next = make_corner_indices(1, MAX_PIECE_CORNERS, part);
        wide_float fraction = wide_div(values[part], wide_sub(values[part], wide_permute(values, next)));
        wide_float dx = wide_sub(wide_permute(source->x, next), source->x[part]);
        wide_float dy = wide_sub(wide_permute(source->y, next), source->y[part]);
        points.x[part] =
            wide_add(wide_add(source->x[part], wide_copy_sign(wide_splat(error), dy)), wide_mul(dx, fraction));
        points.y[part] =
            wide_add(wide_sub(source->y[part], wide_copy_sign(wide_splat(error), dx)), wide_mul(dy, fraction));
    }
    return points;
}

/// Leaves in `rest` its part where `shift` plus the linear function that has `corner_values` is at least 0, and writes
/// the other part to `outside`. `error` is 2^-21 of a bound on the coordinates, where rounding makes up 6 * 2^-24.
/// Returns false if the corners are all on one side.
HEED_INLINE bool split_piece(piece* rest, const wide_float corner_values[PARTS], float shift, float error,
                             piece* outside) {
    wide_float values[PARTS];
    uint32_t count = rest->count, all = (1u << count) - 1, inside = 0;
    FOR_PART(part) {
        values[part] = wide_offset(corner_values[part], shift);
        inside |= wide_bits(wide_less_equal(wide_splat(0), values[part])) << part * LANES;
    }
    inside = (inside & all) | (inside & all) << count;
    uint32_t entering_edges = ~inside & inside >> 1 & all;
    if (entering_edges == 0) {
        return false;
    }
    // Rounding may give several runs of corners inside. All but the first then go with the outside.
    uint32_t entry_edge = heed_lowest_bit(entering_edges), length = heed_lowest_bit(~(inside >> (entry_edge + 1)));
    uint32_t exit_edge = entry_edge + length < count ? entry_edge + length : entry_edge + length - count;
    piece points = intersect_edges(rest, values, error);
    wide2 entry_point = splat_corner(&points, entry_edge), exit_point = splat_corner(&points, exit_edge);
    *outside = join_corners(rest, exit_edge, count - length, (wide2[]){exit_point, entry_point});
    *rest = join_corners(rest, entry_edge, length, (wide2[]){entry_point, exit_point});
    return true;
}
