// Makes shadow volumes. The file that includes this has chosen an instruction set.
//
// A caster's volume is its shape at `center + t * step`, with the size `size + t * growth`, for t from 0 to a limit.
// Under a sun, `step` is the light's direction, and `growth` its softness. From a light at l, a point x of the caster
// shadows x + t * (x - l), so `step` runs from the light to the caster, and `growth` is the sum of their sizes. How far
// the shape is outside a plane is linear in t, so each plane cuts the range of t at one end.
#pragma once

#include "cull/kernels/wide_shapes.h"
#include "shadow/kernel.h"

/// For spheres, each vector of sizes has the radius three times.
typedef struct shadow_volume {
    wide3 center, step;
    wide3 size, growth;
    /// The range of t. It is empty if `begin` is above `end`.
    wide_float begin, end;
    /// Where this is not set, the other fields mean nothing.
    wide_mask is_measured;
} shadow_volume;

HEED_INLINE wide3 offset_sizes(wide3 sizes, wide_float term) {
    return wide3_add(sizes, (wide3){term, term, term});
}

/// Sets `center` and `size`.
HEED_INLINE shadow_volume read_casters(heed_shape shape, const heed_bounds_columns* bounds, size_t lane) {
    wide3 first = {wide_read(bounds->values[0] + lane), wide_read(bounds->values[1] + lane),
                   wide_read(bounds->values[2] + lane)};
    wide_float fourth = wide_read(bounds->values[3] + lane);
    if (shape == HEED_SHAPE_SPHERE) {
        return (shadow_volume){.center = first, .size = {fourth, fourth, fourth}};
    }
    wide3 max = {fourth, wide_read(bounds->values[4] + lane), wide_read(bounds->values[5] + lane)};
    return (shadow_volume){.center = wide3_scale(wide3_add(first, max), wide_splat(0.5f)),
                           .size = wide3_scale(wide3_sub(max, first), wide_splat(0.5f))};
}

/// The distance from the light's surface to the caster's.
HEED_INLINE wide_float measure_light_gap(heed_shape shape, const heed_light_source* light,
                                         const shadow_volume* volume) {
    wide_float gap =
        shape == HEED_SHAPE_SPHERE
            ? wide_sub(wide3_length(volume->step), volume->size.x)
            : wide_box_gap((wide_box){wide3_sub(volume->step, volume->size), wide3_add(volume->step, volume->size)});
    return wide_offset(gap, -light->softness);
}

/// `reference` is the point that the receiver's planes are relative to.
HEED_INLINE shadow_volume make_shadow_volume(heed_shape shape, const heed_light_source* light, heed_vec3 reference,
                                             const heed_bounds_columns* bounds, size_t lane) {
    shadow_volume volume = read_casters(shape, bounds, lane);
    volume.size = offset_sizes(volume.size, wide_splat(light->margin));
    volume.step =
        light->is_directional ? wide3_splat(light->vector) : wide3_sub(volume.center, wide3_splat(light->vector));
    wide_float step_size = wide_offset(wide3_size(volume.step), light->softness);
    wide_float extent = wide_add(wide3_size(wide3_sub(volume.center, wide3_splat(reference))), wide3_size(volume.size));
    extent = light->is_directional ? extent : wide_add(extent, step_size);
    wide_float slack =
        wide_add(wide_scale(extent, HEED_SLACK), wide_scale(wide3_size(volume.center), HEED_CASTER_WORLD_SLACK));
    volume.size = offset_sizes(volume.size, wide_offset(slack, HEED_MIN_DEPTH));
    volume.is_measured = wide_below(wide_add(wide_add(extent, step_size), slack), 1 / HEED_MIN_DEPTH);

    wide_float softness = wide_offset(wide_scale(step_size, 2 * HEED_SLACK), light->softness);
    volume.begin = wide_splat(0);
    if (light->is_directional) {
        volume.growth = (wide3){softness, softness, softness};
        volume.end = wide_splat(light->range);
        return volume;
    }
    wide_float gap = measure_light_gap(shape, light, &volume);
    volume.growth = offset_sizes(volume.size, softness);
    volume.end = wide_offset(wide_div(wide_splat((light->range + light->softness) * (1 + HEED_SLACK)), gap), -1);
    // A caster that touches the light may shadow anything.
    volume.is_measured = wide_and(volume.is_measured, wide_above(gap, 0));
    return volume;
}

/// How far a shape of this size extends along a unit normal.
HEED_INLINE wide_float project_size(heed_shape shape, const heed_plane* plane, wide3 size) {
    return shape == HEED_SHAPE_SPHERE ? size.x : wide3_dot(wide3_abs(wide3_splat(plane->normal)), size);
}

/// `center` is the volume's, in the space of the plane.
HEED_INLINE void clip_shadow_volume(heed_shape shape, const heed_plane* plane, wide3 center, shadow_volume* volume) {
    wide_float depth = wide_sub(project_size(shape, plane, volume->size), wide_plane_distance(plane, center));
    wide_float rate =
        wide_sub(wide3_dot(wide3_splat(plane->normal), volume->step), project_size(shape, plane, volume->growth));
    // The shape reaches inside while t * rate <= depth.
    wide_float crossing = wide_div(depth, rate);
    wide_mask is_entering = wide_below(rate, 0);
    volume->begin = wide_select(wide_and(is_entering, wide_greater(crossing, volume->begin)), crossing, volume->begin);
    volume->end = wide_select(wide_and(wide_above(rate, 0), wide_less(crossing, volume->end)), crossing, volume->end);
    volume->end = wide_select(wide_and_not(wide_below(depth, 0), is_entering), wide_splat(-1), volume->end);
}

HEED_INLINE void write_swept_shape(heed_shape shape, const shadow_volume* volume, wide_float t,
                                   heed_bounds_columns* bounds, size_t lane) {
    wide3 center = wide3_add(volume->center, wide3_scale(volume->step, t));
    wide3 size = wide3_add(volume->size, wide3_scale(volume->growth, t));
    wide3 first = shape == HEED_SHAPE_SPHERE ? center : wide3_sub(center, size);
    wide3 second = shape == HEED_SHAPE_SPHERE ? size : wide3_add(center, size);
    const wide_float values[6] = {first.x, first.y, first.z, second.x, second.y, second.z};
    HEED_UNROLL
    for (size_t field = 0; field < heed_shape_size(shape) / sizeof(float); field++) {
        wide_write(bounds->values[field] + lane, values[field]);
    }
}

/// A box's volume ends when its top reaches the ground, so a tall one ends far below it, where there may be no
/// occluder. If both boxes are made to stand on the ground, their hull still has all of the volume that is above it.
HEED_INLINE void stand_boxes_on_ground(const heed_light_source* light, heed_bounds_block* bounds, size_t lane) {
    size_t min = light->up_axis - HEED_AXIS_X, max = min + 3;
    wide_float ground = wide_splat(light->ground.offset);
    wide_mask is_sunk = wide_less(wide_read(bounds->ends.values[min] + lane), ground);
    heed_bounds_columns* boxes[2] = {&bounds->columns, &bounds->ends};
    for (int i = 0; i < 2; i++) {
        wide_float bottom = wide_read(boxes[i]->values[min] + lane), top = wide_read(boxes[i]->values[max] + lane);
        wide_write(boxes[i]->values[min] + lane, wide_select(is_sunk, ground, bottom));
        wide_write(boxes[i]->values[max] + lane, wide_select(wide_less(top, ground), ground, top));
    }
}

HEED_INLINE heed_swept_lanes sweep_shapes(heed_shape shape, const heed_light_source* light,
                                          const heed_classifier* receiver, heed_bounds_block* bounds) {
    heed_swept_lanes lanes = {0, 0};
    bounds->has_ends = true;
    for (size_t lane = 0; lane < heed_bounds_block_get_padded_count(bounds); lane += LANES) {
        shadow_volume volume = make_shadow_volume(shape, light, receiver->reference, &bounds->columns, lane);
        wide3 relative_center = wide3_sub(volume.center, wide3_splat(receiver->reference));
        clip_shadow_volume(shape, &light->ground, volume.center, &volume);
        for (uint32_t i = 0; i < receiver->plane_count; i++) {
            clip_shadow_volume(shape, &receiver->planes[i], relative_center, &volume);
        }
        wide_mask is_empty = wide_greater(volume.begin, volume.end);
        lanes.outside |= (uint64_t)wide_bits(wide_and(volume.is_measured, is_empty)) << lane;
        lanes.inside |= (uint64_t)wide_bits(wide_and_not(volume.is_measured, is_empty)) << lane;
        write_swept_shape(shape, &volume, volume.begin, &bounds->columns, lane);
        write_swept_shape(shape, &volume, volume.end, &bounds->ends, lane);
        if (shape == HEED_SHAPE_BOX && light->up_axis != HEED_AXIS_NONE) {
            stand_boxes_on_ground(light, bounds, lane);
        }
    }
    return (heed_swept_lanes){lanes.outside & heed_low_bits(bounds->count),
                              lanes.inside & heed_low_bits(bounds->count)};
}

static heed_swept_lanes sweep_casters(const heed_light_source* light, const heed_classifier* receiver,
                                      heed_bounds_block* bounds) {
    return bounds->shape == HEED_SHAPE_SPHERE ? sweep_shapes(HEED_SHAPE_SPHERE, light, receiver, bounds)
                                              : sweep_shapes(HEED_SHAPE_BOX, light, receiver, bounds);
}
