// Tries to prove, from a summary alone, that every object in a set would keep the state that they all share. It takes
// eight sets at a time. A proof's slack is several times an object's, so it never disagrees with testing each object. A
// NaN makes the proof fail.
#pragma once

#include "cull/kernels/rule.h"
#include "cull/kernels/wide_shapes.h"

#define PROOF_SLACK (8 * HEED_SLACK)

HEED_INLINE wide_byte mask_to_low_bytes(wide_mask mask) {
    return wide_low_bytes(wide_int_from_mask(mask));
}

HEED_INLINE wide_byte count_exceeded_low_bytes(wide_float distance, const float* thresholds, uint32_t count) {
    wide_int exceeded = wide_int_splat(0);
    for (uint32_t t = 0; t < count; t++) {
        exceeded = wide_count(exceeded, wide_above(distance, thresholds[t]));
    }
    return wide_low_bytes(exceeded);
}

HEED_INLINE wide_mask keeps_state(const heed_classifier* classifier, wide_rule_input input, wide_int state) {
    return wide_int_equal(wide_int_from_low_bytes(apply_state_rule(classifier, input, true).state), state);
}

static heed_proof prove_states(const heed_classifier* classifier, const heed_boxes8* boxes,
                               const heed_properties8* properties, const heed_state states[HEED_FANOUT],
                               heed_frustum_class frustum_class) {
    heed_proof proof = {0};
    wide3 reference = wide3_splat(classifier->reference);
    for (size_t lane = 0; lane < HEED_FANOUT; lane += LANES) {
        wide3 sides[2] = {wide3_sub(wide3_read(boxes->sides[0], lane), reference),
                          wide3_sub(wide3_read(boxes->sides[1], lane), reference)};
        wide3 extent = {wide_max(wide_negate(sides[0].x), sides[1].x), wide_max(wide_negate(sides[0].y), sides[1].y),
                        wide_max(wide_negate(sides[0].z), sides[1].z)};
        // Doubled, so that it overflows before any member's length can.
        wide_float farthest = wide_scale(wide3_length(wide3_add(extent, extent)), 0.5f);
        wide_float slack = wide_scale(farthest, PROOF_SLACK);
        wide_float plane_slack = wide_offset(slack, classifier->symmetric_slack);

        wide_float gap;
        if (HEED_UNLIKELY(classifier->ignored_axis != HEED_AXIS_NONE)) {
            gap = wide_box_ground_gap((wide_box){sides[0], sides[1]}, classifier->ignored_axis);
            farthest = wide2_length(wide3_flatten(extent, classifier->ignored_axis));
            // A member whose length in space overflows cannot be measured on the ground either.
            slack = wide_select(wide_below(slack, INFINITY), wide_scale(farthest, PROOF_SLACK), slack);
        } else {
            gap = wide_box_gap((wide_box){sides[0], sides[1]});
        }

        wide_write(proof.slack + lane, slack);
        wide_mask outside = wide_everywhere(frustum_class == HEED_OUTSIDE), inside = wide_not(outside);
        for (uint32_t p = 0; p < classifier->plane_count && frustum_class == HEED_UNDECIDED; p++) {
            const heed_plane* plane = &classifier->planes[p];
            size_t x = plane->normal.x < 0, y = plane->normal.y < 0, z = plane->normal.z < 0;
            wide3 innermost = {sides[x].x, sides[y].y, sides[z].z};
            wide3 outermost = {sides[1 - x].x, sides[1 - y].y, sides[1 - z].z};
            outside = wide_or(outside, wide_greater(wide_plane_distance(plane, innermost), plane_slack));
            inside = wide_and(inside, wide_less(wide_plane_distance(plane, outermost), wide_negate(plane_slack)));
        }

        wide_float nearest = wide_sub(gap, slack);
        wide_float min_value = wide_mul(nearest, wide_read(properties->min_scale + lane));
        wide_float max_value = wide_mul(wide_add(farthest, slack), wide_read(properties->max_scale + lane));
        wide_int any_layers = wide_int_read(properties->any_layers + lane);
        wide_int overrides = wide_widen(properties->overrides + lane);
        wide_mask are_within_seen = wide_and(wide_int_lacks(any_layers, ~classifier->layers),
                                             wide_int_lacks(overrides, HEED_OVERRIDE_NO_LAYERS));
        wide_mask may_lack_layers = wide_and_not(
            wide_int_lacks(wide_int_read(properties->all_layers + lane), classifier->layers), are_within_seen);

        // The rule is monotonic, so every member's state lies between those of the best and the worst there could be.
        wide_int state = wide_widen(states + lane);
        wide_rule_input best = {
            .previous = wide_low_bytes(state),
            .lowest_band = wide_byte_splat(0),
            .highest_band = count_exceeded_low_bytes(min_value, classifier->inner, classifier->threshold_count),
            .is_outside = mask_to_low_bytes(outside),
            .is_always_visible = mask_to_low_bytes(wide_not(wide_int_lacks(overrides, HEED_OVERRIDE_ALWAYS_VISIBLE))),
            .lacks_layers = mask_to_low_bytes(wide_int_lacks(any_layers, classifier->layers))};
        wide_rule_input worst = {
            .previous = wide_low_bytes(state),
            .lowest_band = count_exceeded_low_bytes(max_value, classifier->outer, classifier->threshold_count),
            .highest_band = wide_byte_splat(HEED_STATE_BAND_MASK),
            .is_outside = mask_to_low_bytes(wide_not(inside)),
            .is_always_visible = wide_byte_splat(0),
            .lacks_layers = mask_to_low_bytes(may_lack_layers)};
        proof.holds |= wide_bits(wide_and(keeps_state(classifier, best, state), keeps_state(classifier, worst, state)))
                       << lane;
        proof.inside |= wide_bits(inside) << lane;
        proof.outside |= wide_bits(wide_and_not(outside, inside)) << lane;
    }
    return proof;
}
