// Classification: measures a tile of objects, and turns that into states. Part of body.h.
#pragma once

#include "cull/kernels/estimates.h"
#include "cull/kernels/ground.h"
#include "cull/kernels/rule.h"

HEED_INLINE void measure_in_space(const heed_classifier* classifier, const heed_batch* batch, bool is_exact,
                                  cull_tile* restrict t) {
    heed_frustum_class frustum_class = is_exact ? HEED_UNDECIDED : batch->frustum_class;
    const char* bounds = batch->bounds + t->first * batch->stride;
    // Packed arrays are the usual case, and a constant stride makes their loads cheaper.
    bool is_packed = batch->stride == heed_shape_size(batch->shape);
    if (batch->shape == HEED_SHAPE_SPHERE) {
        if (batch->transforms != NULL) {
            measure_transformed_spheres(classifier, batch, is_exact, t);
        } else if (is_packed) {
            measure_tile_spheres(classifier, frustum_class, bounds, sizeof(heed_sphere), is_exact, t);
        } else {
            measure_tile_spheres(classifier, frustum_class, bounds, batch->stride, is_exact, t);
        }
    } else if (batch->transforms != NULL) {
        measure_transformed_boxes(classifier, batch, is_exact, t);
    } else {
        if (is_packed) {
            load_boxes(classifier, bounds, sizeof(heed_box), t);
        } else {
            load_boxes(classifier, bounds, batch->stride, t);
        }
        measure_tile_boxes(classifier, frustum_class, is_exact, t);
    }
}

static HEED_NOINLINE void measure_exactly(const heed_classifier* classifier, const heed_batch* batch,
                                          cull_tile* restrict t) {
    measure_in_space(classifier, batch, true, t);
    hide_off_corners(classifier, batch, wide_splat(0), false, t);
}

HEED_INLINE void measure_tile(const heed_classifier* classifier, const heed_batch* batch, cull_tile* restrict t) {
    if (HEED_UNLIKELY(classifier->is_exact) && batch->frustum_class == HEED_UNDECIDED) {
        measure_exactly(classifier, batch, t);
    } else {
        measure_in_space(classifier, batch, false, t);
    }
    if (HEED_UNLIKELY(classifier->ignored_axis != HEED_AXIS_NONE) && classifier->threshold_count > 0) {
        measure_on_ground(classifier, batch, t);
    }
    for (size_t i = 0; i < t->count && batch->scales != NULL; i++) {
        t->distance[i] = wide_mul(t->distance[i], wide_load(batch->scales + t->first + i * LANES));
    }
}

HEED_INLINE uint64_t find_invalid(const wide_float distance[STEP]) {
    wide_mask any = wide_or(wide_either_is_nan(distance[0], distance[STEP - 1]),
                            wide_either_is_nan(distance[STEP / 4], distance[STEP / 2]));
    if (!HEED_UNLIKELY(wide_bits(any) != 0)) {
        return 0;
    }
    wide_mask invalid[STEP];
    FOR_STEP(i) {
        invalid[i] = wide_either_is_nan(distance[i], distance[i]);
    }
    return wide_step_bits(invalid);
}

/// Whether each object surely stays in its band, as nearly all do in nearly every frame. Two look-ups are quicker than
/// two comparisons with each threshold.
HEED_INLINE bool are_bands_unchanged(const heed_classifier* classifier, const wide_float distance[STEP],
                                     const heed_state* previous) {
#if defined(WIDE_CAN_LOOK_UP)
    wide_mask stay[STEP];
    FOR_STEP(i) {
        stay[i] = wide_and(wide_less(wide_look_up(classifier->band_starts, previous + i * LANES), distance[i]),
                           wide_less_equal(distance[i], wide_look_up(classifier->band_ends, previous + i * LANES)));
    }
    wide_byte high_bits = wide_byte_splat(HEED_STATE_BAND_MASK - (HEED_TABULATED_BANDS - 1));
    wide_byte are_low = wide_byte_equal(wide_byte_and(wide_byte_read(previous), high_bits), wide_byte_splat(0));
    return wide_bits(wide_and(wide_and(stay[0], stay[1]), wide_and(stay[2], stay[3]))) == heed_low_bits(LANES) &&
           wide_byte_bits(are_low) == heed_low_bits(BYTE_LANES);
#else
    (void)classifier, (void)distance, (void)previous;
    return false;
#endif
}

HEED_INLINE void read_overrides(const heed_classifier* classifier, const heed_batch* batch, size_t first,
                                wide_rule_input* input) {
    wide_mask lacks_layers[STEP];
    FOR_STEP(i) {
        lacks_layers[i] = wide_int_lacks(wide_as_int(wide_load(batch->layers + first + i * LANES)), classifier->layers);
    }
    input->lacks_layers = wide_pack_masks(lacks_layers);
    wide_byte flag = wide_byte_splat(HEED_STATE_VISIBLE);
    input->is_always_visible = wide_byte_equal(wide_byte_and(wide_byte_read(batch->flags + first), flag), flag);
}

/// Turns a measured tile into states and masks. Each of the last three arguments is faster as a constant.
HEED_INLINE void write_states_with(const heed_classifier* restrict classifier, const heed_batch* batch,
                                   const cull_tile* restrict t, uint32_t threshold_count, bool has_hysteresis,
                                   bool with_overrides) {
    heed_state* current_states = batch->current + t->first;
    const heed_state* previous_states = batch->previous + t->first;
    heed_block_masks* masks = batch->masks + t->first / HEED_BLOCK;
    const wide_float* distance = t->distance;
    const wide_mask* outside = t->outside;
    // After a camera cut no band holds, so one failure ends the tries for this tile.
    bool are_steady = has_hysteresis;
    for (size_t first = 0, end = t->count * LANES; first < end; first += HEED_BLOCK) {
        uint64_t visible = 0, unchanged = 0, invalid = 0;
        HEED_UNROLL
        for (size_t lane = 0; lane < HEED_BLOCK; lane += BYTE_LANES, distance += STEP, outside += STEP) {
            wide_rule_input input = {.previous = wide_byte_read(previous_states + first + lane),
                                     .lowest_band = wide_byte_splat(0),
                                     .highest_band = wide_byte_splat(HEED_STATE_BAND_MASK),
                                     .is_outside = wide_pack_masks(outside),
                                     .is_always_visible = wide_byte_splat(0),
                                     .lacks_layers = wide_byte_splat(0)};
            are_steady = are_steady && are_bands_unchanged(classifier, distance, previous_states + first + lane);
            if (!are_steady) {
                input.highest_band = count_exceeded(distance, classifier->inner, threshold_count);
                input.lowest_band =
                    has_hysteresis ? count_exceeded(distance, classifier->outer, threshold_count) : input.highest_band;
                invalid |= find_invalid(distance) << lane;
            }
            if (with_overrides && batch->layers != NULL) {
                read_overrides(classifier, batch, t->first + first + lane, &input);
            }
            wide_rule_output output = apply_state_rule(classifier, input, with_overrides);
            if (with_overrides && batch->reasons != NULL) {
                wide_byte_write(batch->reasons + t->first + first + lane, output.reason);
            }
            wide_byte_write(current_states + first + lane, output.state);
            visible |= wide_byte_bits(output.state) << lane;
            unchanged |= wide_byte_bits(wide_byte_equal(output.state, input.previous)) << lane;
        }
        *masks++ = (heed_block_masks){visible, ~unchanged, invalid};
    }
}

/// A short table unrolls, and stays in registers.
HEED_INLINE void write_states_unrolled(const heed_classifier* classifier, const heed_batch* batch, const cull_tile* t,
                                       bool has_hysteresis) {
    switch (classifier->threshold_count) {
    case 1:
        write_states_with(classifier, batch, t, 1, has_hysteresis, false);
        break;
    case 2:
        write_states_with(classifier, batch, t, 2, has_hysteresis, false);
        break;
    case 3:
        write_states_with(classifier, batch, t, 3, has_hysteresis, false);
        break;
    default:
        write_states_with(classifier, batch, t, 4, has_hysteresis, false);
    }
}

static void write_states(const heed_classifier* classifier, const heed_batch* batch, const cull_tile* t) {
    if (classifier->threshold_count > 4 || classifier->hidden_band != UINT8_MAX || batch->layers != NULL ||
        batch->reasons != NULL) {
        write_states_with(classifier, batch, t, classifier->threshold_count, classifier->has_hysteresis, true);
    } else if (classifier->threshold_count == 0) {
        write_states_with(classifier, batch, t, 0, false, false);
    } else if (classifier->has_hysteresis) {
        write_states_unrolled(classifier, batch, t, true);
    } else {
        write_states_unrolled(classifier, batch, t, false);
    }
}

static float find_clearance(const heed_classifier* classifier, const wide_float* distance) {
    // Where wide_min passes a NaN on, the clearance is 0. Elsewhere it is that of the other objects.
    wide_float min_value[2] = {wide_splat(INFINITY), wide_splat(INFINITY)};
    for (int is_outer = 0; is_outer <= classifier->has_hysteresis; is_outer++) {
        const float* thresholds = is_outer ? classifier->outer : classifier->inner;
        for (uint32_t t = 0; t < classifier->threshold_count; t++) {
            HEED_UNROLL
            for (size_t i = 0; i < HEED_BLOCK / LANES; i++) {
                min_value[i % 2] =
                    wide_min(wide_abs(wide_sub(distance[i], wide_splat(thresholds[t]))), min_value[i % 2]);
            }
        }
    }
    float lanes[LANES];
    wide_write(lanes, wide_min(min_value[0], min_value[1]));
    float clearance = INFINITY;
    for (size_t lane = 0; lane < LANES; lane++) {
        if (!(lanes[lane] >= clearance)) {
            clearance = isnan(lanes[lane]) ? 0 : lanes[lane];
        }
    }
    return clearance;
}

static void classify_blocks(const heed_classifier* classifier, const heed_batch* batch) {
    cull_tile t;
    for (uint32_t first = 0; first < batch->count; first += TILE_OBJECTS) {
        t.first = first;
        t.count = heed_min(batch->count - first, TILE_OBJECTS) / LANES;
        t.prefetch_address = (uintptr_t)batch->bounds + first * batch->stride + batch->lookahead;
        if (batch->estimator != NULL && try_estimate_tile(classifier, batch, &t)) {
            continue;
        }
        measure_tile(classifier, batch, &t);
        write_states(classifier, batch, &t);
        for (size_t i = 0; i < t.count && batch->distances != NULL; i++) {
            wide_store(batch->distances + first + i * LANES, t.distance[i]);
        }
        for (size_t i = 0; i < t.count && batch->clearances != NULL; i += HEED_BLOCK / LANES) {
            batch->clearances[(first + i * LANES) / HEED_BLOCK] = find_clearance(classifier, t.distance + i);
        }
    }
}
