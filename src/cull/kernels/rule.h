// The one rule that turns what is known of an object into its state. Classification applies it to each object. A proof
// applies it to the best and the worst object that a set could hold. An explanation reads the reason that it gives.
#pragma once

#include "cull/kernel.h"
#include "simd/wide.h"

/// How many of the thresholds each distance exceeds.
HEED_INLINE wide_byte count_exceeded(const wide_float distance[STEP], const float* thresholds, uint32_t count) {
    wide_int exceeded[STEP];
    FOR_STEP(i) {
        exceeded[i] = wide_int_splat(0);
    }
    for (uint32_t t = 0; t < count; t++) {
        FOR_STEP(i) {
            exceeded[i] = wide_count(exceeded[i], wide_above(distance[i], thresholds[t]));
        }
    }
    return wide_pack(exceeded);
}

/// Each field has a byte for each object. False is 0 and true is 255.
typedef struct wide_rule_input {
    wide_byte previous;
    /// How many thresholds its distance exceeds, with their hysteresis and without.
    wide_byte lowest_band, highest_band;
    wide_byte is_outside;
    /// These two count only `with_overrides`.
    wide_byte is_always_visible, lacks_layers;
} wide_rule_input;

typedef struct wide_rule_output {
    wide_byte state;
    wide_byte reason; ///< A heed_reason.
} wide_rule_output;

HEED_INLINE wide_byte override_reason(wide_byte reason, wide_byte applies, heed_reason new_reason) {
    return wide_byte_select(applies, wide_byte_splat((uint8_t)new_reason), reason);
}

/// Without `with_overrides`, neither hiding by distance, the always-visible flag nor layers apply.
HEED_INLINE wide_rule_output apply_state_rule(const heed_classifier* classifier, wide_rule_input input,
                                              bool with_overrides) {
    // HEED_STATE_NEW is beyond every band, so a new object takes the highest.
    wide_byte band = wide_byte_and(input.previous, wide_byte_splat(HEED_STATE_BAND_MASK));
    band = wide_byte_min(wide_byte_max(band, input.lowest_band), input.highest_band);

    // Each reason overrides those before it.
    wide_byte reason = override_reason(wide_byte_splat(HEED_REASON_INSIDE), input.is_outside, HEED_REASON_OUTSIDE);
    if (with_overrides) {
        reason = override_reason(reason, wide_byte_equal(band, wide_byte_splat(classifier->hidden_band)),
                                 HEED_REASON_BEYOND);
        reason = override_reason(reason, input.is_always_visible, HEED_REASON_ALWAYS_VISIBLE);
        reason = override_reason(reason, input.lacks_layers, HEED_REASON_LAYERS);
        band = wide_byte_select(input.lacks_layers, wide_byte_splat((uint8_t)classifier->threshold_count), band);
    }
    return (wide_rule_output){wide_byte_or(band, wide_byte_and(reason, wide_byte_splat(HEED_STATE_VISIBLE))), reason};
}
