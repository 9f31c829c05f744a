// Projects a packet's quads in floats, and measures them on screen.
#pragma once

#include "occlusion/kernels/parts.h"

/// Adds the offset last, as the error bounds of heed_make_quad_setup assume.
HEED_INLINE wide_float evaluate_row(const heed_plane* row, wide3 point) {
    return wide_offset(wide3_dot(point, wide3_splat(row->normal)), row->offset);
}

/// Whether a quad has all of its corners outside one plane of the frustum.
HEED_INLINE wide_mask is_out_of_view(const heed_projector* projector, const wide3 points[4]) {
    wide_mask all = wide_everywhere(true), outside[5] = {all, all, all, all, all};
    for (int i = 0; i < 4; i++) {
        wide_float x = evaluate_row(&projector->rows[HEED_ROW_X], points[i]);
        wide_float y = evaluate_row(&projector->rows[HEED_ROW_Y], points[i]);
        wide_float w = evaluate_row(&projector->rows[HEED_ROW_W], points[i]);
        wide_float right = wide_scale(w, projector->half_size[0]), bottom = wide_scale(w, projector->half_size[1]);
        wide_mask corner[5] = {wide_greater(x, right), wide_greater(wide_negate(x), right), wide_greater(y, bottom),
                               wide_greater(wide_negate(y), bottom),
                               wide_above(evaluate_row(&projector->rows[HEED_ROW_NEAR], points[i]), 0)};
        HEED_UNROLL
        for (int side = 0; side < 5; side++) {
            outside[side] = wide_and(outside[side], corner[side]);
        }
    }
    return wide_or(wide_or(wide_or(outside[0], outside[1]), wide_or(outside[2], outside[3])), outside[4]);
}

/// Whether corners that are within `max_x` and `max_y` of the middle, at up to `max_inverse_w`, have the precision that
/// the setup asks for. The division rounds twice.
HEED_INLINE wide_mask is_precise(const heed_quad_setup* setup, wide_float max_x, wide_float max_y,
                                 wide_float max_inverse_w) {
    wide_float distance = wide_add(max_x, max_y);
    wide_float row_error = wide_offset(wide_scale(wide_offset(distance, 64), setup->w_error), setup->position_error);
    wide_float error = wide_add(wide_mul(row_error, max_inverse_w), wide_scale(distance, 0x1p-23f));
    return wide_and(wide_and(wide_below(error, setup->precision.max_error),
                             wide_below(wide_max(max_x, max_y), setup->precision.guard_band)),
                    wide_below(max_inverse_w, 0.5f / HEED_MIN_DEPTH));
}

static heed_projected_lanes project_quads(const heed_quad_setup* setup, const heed_quads8* quads,
                                          heed_quads8* on_screen) {
    if (!setup->is_in_range) {
        return (heed_projected_lanes){.to_clip = 0xFF};
    }
    const heed_projector* projector = &setup->projector;
    heed_projected_lanes lanes = {0};
    FOR_PART(part) {
        wide3 points[4];
        wide_float max_x = wide_splat(0), max_y = max_x, max_inverse_w = max_x;
        HEED_UNROLL
        for (int i = 0; i < 4; i++) {
            points[i] = wide3_sub(wide3_read(quads->corners[i], part * LANES), wide3_splat(projector->origin));
            wide_float w = evaluate_row(&projector->rows[HEED_ROW_W], points[i]);
            wide_float inverse_w = wide_invert(wide_max(w, wide_splat(HEED_MIN_DEPTH)));
            wide_float x = wide_mul(evaluate_row(&projector->rows[HEED_ROW_X], points[i]), inverse_w);
            wide_float y = wide_mul(evaluate_row(&projector->rows[HEED_ROW_Y], points[i]), inverse_w);
            max_x = wide_max(max_x, wide_abs(x));
            max_y = wide_max(max_y, wide_abs(y));
            max_inverse_w = wide_max(max_inverse_w, inverse_w);
            wide_write(on_screen->corners[i][0] + part * LANES, x);
            wide_write(on_screen->corners[i][1] + part * LANES, y);
            wide_write(on_screen->corners[i][2] + part * LANES, inverse_w);
        }
        wide_mask is_projected = is_precise(setup, max_x, max_y, max_inverse_w);
        for (int i = 0; i < 4 && (setup->may_cross_near_plane || !projector->has_perspective); i++) {
            wide_float near_distance = evaluate_row(&projector->rows[HEED_ROW_NEAR], points[i]);
            is_projected = wide_and(is_projected, wide_below(near_distance, -setup->near_error));
            if (!projector->has_perspective) {
                wide_write(on_screen->corners[i][2] + part * LANES, wide_offset(near_distance, -setup->near_error));
            }
        }
        uint32_t projected = wide_bits(is_projected);
        lanes.projected |= projected << part * LANES;
        if (projected != heed_low_bits(LANES)) {
            lanes.to_clip |= wide_bits(wide_not(wide_or(is_projected, is_out_of_view(projector, points))))
                             << part * LANES;
        }
    }
    return lanes;
}

/// Projected quads. The z of a corner is its inverse depth.
typedef struct wide_quad {
    wide3 corners[4];
    wide_float low[2], high[2];
    /// Twice the signed area, and the sum of the width and the height.
    wide_float area, span;
} wide_quad;

HEED_INLINE wide_quad read_quads(const heed_quads8* quads, size_t part) {
    wide_quad quad;
    const wide3* c = quad.corners;
    HEED_UNROLL
    for (int i = 0; i < 4; i++) {
        quad.corners[i] = wide3_read(quads->corners[i], part * LANES);
    }
    quad.low[0] = min_of_four(c[0].x, c[1].x, c[2].x, c[3].x);
    quad.low[1] = min_of_four(c[0].y, c[1].y, c[2].y, c[3].y);
    quad.high[0] = max_of_four(c[0].x, c[1].x, c[2].x, c[3].x);
    quad.high[1] = max_of_four(c[0].y, c[1].y, c[2].y, c[3].y);
    wide3 first = wide3_sub(c[2], c[0]), second = wide3_sub(c[3], c[1]);
    quad.area = cross(first.x, second.y, second.x, first.y);
    quad.span = wide_add(wide_sub(quad.high[0], quad.low[0]), wide_sub(quad.high[1], quad.low[1]));
    return quad;
}

/// Whether a quad shows the side that hides things, and is thicker than about half of `min_thickness`.
HEED_INLINE wide_mask is_facing(const wide_quad* quad, float facing, float min_thickness) {
    wide_float area = facing == 0 ? wide_abs(quad->area) : wide_scale(quad->area, facing);
    return wide_greater(area, wide_scale(wide_offset(quad->span, min_thickness), min_thickness));
}

/// Inverse depth as by_x * x + by_y * y + offset.
typedef struct wide_depth_plane {
    wide_float by_x, by_y, offset;
} wide_depth_plane;

/// The plane is lowered until no corner is behind it, so neither a rounded gradient nor a fold brings it too near.
HEED_INLINE wide_depth_plane fit_depth_plane(const wide_quad* quad) {
    const wide3* c = quad->corners;
    wide3 first = wide3_sub(c[2], c[0]), second = wide3_sub(c[3], c[1]);
    wide_float inverse_area = wide_invert(quad->area), offsets[4];
    wide_float by_x = wide_mul(cross(first.z, second.y, second.z, first.y), inverse_area);
    wide_float by_y = wide_mul(cross(second.z, first.x, first.z, second.x), inverse_area);
    HEED_UNROLL
    for (int i = 0; i < 4; i++) {
        offsets[i] = wide_sub(c[i].z, wide_add(wide_mul(by_x, c[i].x), wide_mul(by_y, c[i].y)));
    }
    return (wide_depth_plane){by_x, by_y, min_of_four(offsets[0], offsets[1], offsets[2], offsets[3])};
}
