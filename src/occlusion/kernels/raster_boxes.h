// Tests the boxes of the occluders' trees against the frustum and a raster.
#pragma once

#include "occlusion/kernels/footprints.h"
#include "occlusion/kernels/tiles.h"

HEED_INLINE wide_mask is_box_outside(const heed_projector* projector, wide3 center, wide3 half_size) {
    const heed_plane* w = &projector->rows[HEED_ROW_W];
    heed_plane planes[6] = {projector->rows[HEED_ROW_NEAR], projector->rows[HEED_ROW_FAR]};
    HEED_UNROLL
    for (int side = 0; side < 4; side++) {
        const heed_plane* row = &projector->rows[side / 2];
        float sign = side % 2 == 0 ? 1 : -1, limit = projector->half_size[side / 2];
        planes[2 + side] =
            (heed_plane){{row->normal.x * sign - w->normal.x * limit, row->normal.y * sign - w->normal.y * limit,
                          row->normal.z * sign - w->normal.z * limit},
                         row->offset * sign - w->offset * limit};
    }
    wide_mask is_outside = wide_everywhere(false);
    HEED_UNROLL
    for (int i = 0; i < 6; i++) {
        wide_float radius = wide3_dot(half_size, wide3_abs(wide3_splat(planes[i].normal)));
        is_outside = wide_or(is_outside, wide_greater(wide_plane_distance(&planes[i], center), radius));
    }
    return is_outside;
}

HEED_INLINE void write_raster_boxes(const wide_footprint* footprint, size_t lane, heed_raster_boxes* boxes) {
    wide_float sizes[2], infinity = wide_splat(INFINITY);
    HEED_UNROLL
    for (int axis = 0; axis < 2; axis++) {
        float size = axis == 0 ? HEED_RASTER_WIDTH : HEED_RASTER_HEIGHT;
        wide_float low = wide_select(footprint->exists, footprint->low[axis], wide_negate(infinity));
        wide_float high = wide_select(footprint->exists, footprint->high[axis], infinity);
        wide_int_write(boxes->low[axis] + lane,
                       wide_truncate(wide_clamp(wide_offset(low, (size - 1) / 2), 0, size - 1)));
        wide_int_write(boxes->high[axis] + lane,
                       wide_truncate(wide_clamp(wide_offset(high, (size + 1) / 2), 0, size - 1)));
        sizes[axis] = wide_offset(wide_sub(high, low), 0.25f);
    }
    wide_write(boxes->areas + lane, wide_mul(sizes[0], sizes[1]));
    wide_write(boxes->inverse_depths + lane, wide_select(footprint->exists, footprint->nearest, infinity));
}

static uint32_t project_node(const heed_projector* projector, const heed_boxes8* boxes, heed_raster_boxes* projected) {
    uint32_t lanes = 0;
    FOR_PART(part) {
        wide_box box = {wide3_read(boxes->sides[0], part * LANES), wide3_read(boxes->sides[1], part * LANES)};
        wide3 low = wide3_scale(box.min, wide_splat(0.5f)), high = wide3_scale(box.max, wide_splat(0.5f));
        wide3 origin = wide3_splat(projector->origin);
        wide_mask is_outside = is_box_outside(projector, wide3_sub(wide3_add(low, high), origin), wide3_sub(high, low));
        uint32_t inside = wide_bits(wide_not(is_outside));
        if (inside != 0) {
            wide_footprint footprint = project_box(projector, wide3_sub(box.min, origin), wide3_sub(box.max, box.min));
            write_raster_boxes(&footprint, part * LANES, projected);
        }
        lanes |= inside << part * LANES;
    }
    return lanes;
}

static bool is_hidden(const heed_raster* raster, heed_pixel_bounds bounds, float inverse_depth) {
    wide_float depth = wide_splat(inverse_depth);
    for (int32_t y = bounds.top & -HEED_TILE_HEIGHT; y <= bounds.bottom; y += HEED_TILE_HEIGHT) {
        spans rows;
        FOR_PART(part) {
            wide_int row = wide_int_add(get_lane_indices(part), wide_int_splat(y));
            wide_mask is_outside = wide_or(wide_int_less(row, wide_int_splat(bounds.top)),
                                           wide_int_less(wide_int_splat(bounds.bottom), row));
            rows.begin[part] = wide_int_splat(bounds.left);
            rows.end[part] = wide_int_keep(wide_not(is_outside), wide_int_splat(bounds.right + 1));
        }
        for (int32_t x = bounds.left & -HEED_TILE_WIDTH; x <= bounds.right; x += HEED_TILE_WIDTH) {
            const heed_tile* tile = &raster->tiles[(uint32_t)y / HEED_TILE_HEIGHT][(uint32_t)x / HEED_TILE_WIDTH];
            wide_int touched[PARTS], showing = wide_int_splat(0);
            mask_cells(&rows, x, touched);
            FOR_PART(part) {
                wide_mask is_open = wide_less_equal(wide_read(tile->reference_depths + part * LANES), depth);
                wide_mask is_in_front = wide_greater(wide_read(tile->working_depths + part * LANES), depth);
                wide_int covered = wide_int_keep(is_in_front, wide_int_read(tile->working_masks + part * LANES));
                showing = wide_int_or(showing, wide_int_and_not(wide_int_keep(is_open, touched[part]), covered));
            }
            if (wide_bits(wide_int_lacks(showing, UINT32_MAX)) != heed_low_bits(LANES)) {
                return false;
            }
        }
    }
    return true;
}
