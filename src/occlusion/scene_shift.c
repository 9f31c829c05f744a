// Shifts a scene's origin, and measures how far rounding has separated its occluders from their objects' bounds.
// A worst-case bound would grow with every shift, so each occluder records what the two other likely copies of it would
// be: a position that is kept in doubles, and a box that is shifted in floats.
#include "base/try.h"
#include "occlusion/scene.h"

#include <string.h>

/// The fraction of a coordinate that the occlusion tests already allow for. Leaving it out keeps the distant corners of
/// a huge occluder from raising the whole scene's slack.
#define ALLOWED_RELATIVE_DRIFT (HEED_SLACK / 8)

static heed_vec3 get_occluder_translation(const heed_occluder* occluder) {
    const float* m = occluder->transform.m;
    return (heed_vec3){m[12], m[13], m[14]};
}

static double measure_coordinate_drift(float coordinate, double copy) {
    return fmax(0, fabs(coordinate - copy) - ALLOWED_RELATIVE_DRIFT * fabsf(coordinate));
}

/// The largest drift along any axis.
static double measure_point_drift(heed_vec3 point, dvec3 copy) {
    return fmax(measure_coordinate_drift(point.x, copy.x),
                fmax(measure_coordinate_drift(point.y, copy.y), measure_coordinate_drift(point.z, copy.z)));
}

static double measure_occluder_drift(const heed_occluder* occluder) {
    const heed_shift_record* record = &occluder->shift_record;
    heed_box bounds = heed_occluder_compute_bounds(occluder);
    return measure_point_drift(get_occluder_translation(occluder), record->exact_translation) +
           fmax(measure_point_drift(bounds.min, dvec3_from_float(record->rounded_bounds.min)),
                measure_point_drift(bounds.max, dvec3_from_float(record->rounded_bounds.max)));
}

static void scene_shift_occluder(heed_scene* scene, heed_occluder* occluder, heed_vec3 offset) {
    heed_shift_record* record = &occluder->shift_record;
    heed_vec3 translation = get_occluder_translation(occluder);
    // A larger difference than rounding explains means that the occluder is new or has moved. A smaller one may be the
    // game's correction of the transform, which the object's bounds did not get.
    if (measure_occluder_drift(occluder) > record->drift + 2 * scene->shifts.max_rounding_step) {
        record->exact_translation = dvec3_from_float(translation);
        record->rounded_bounds = heed_occluder_compute_bounds(occluder);
    }
    translation = heed_vec3_add(translation, offset);
    memcpy(occluder->transform.m + 12, &translation, sizeof translation);
    record->exact_translation = dvec3_add(record->exact_translation, dvec3_from_float(offset));
    record->rounded_bounds.min = heed_vec3_add(record->rounded_bounds.min, offset);
    record->rounded_bounds.max = heed_vec3_add(record->rounded_bounds.max, offset);
    record->drift = measure_occluder_drift(occluder);
    scene->shifts.max_drift = fmax(scene->shifts.max_drift, record->drift);
}

static bool is_multiple_of_step(heed_vec3 offset, double step) {
    return fmod(offset.x, step) == 0 && fmod(offset.y, step) == 0 && fmod(offset.z, step) == 0;
}

/// Accounts for the rounding of points that no occluder records, up to `max_coordinate` from the new origin.
static void shift_history_append(heed_shift_history* shifts, heed_vec3 offset, float max_coordinate) {
    shifts->total_offset = dvec3_add(shifts->total_offset, dvec3_from_float(offset));
    shifts->max_total_offset = fmax(shifts->max_total_offset, dvec3_length(shifts->total_offset));
    // A coordinate beyond the origin's travel was as large before the shifts, and the tests allow for its size.
    double magnitude = fmin(max_coordinate, 2 * shifts->max_total_offset);
    if (magnitude == 0) {
        return;
    }
    int exponent;
    (void)frexp(magnitude, &exponent);
    double step = ldexp(1, exponent - FLT_MANT_DIG);
    shifts->max_rounding_step = fmax(shifts->max_rounding_step, step);
    // Multiples of the step round a point by less than one step in total. Other offsets make a random walk.
    if (!is_multiple_of_step(offset, shifts->max_rounding_step)) {
        shifts->squared_step_sum += step * step;
    }
}

float heed_scene_get_shift_slack(const heed_scene* scene) {
    const heed_shift_history* shifts = &scene->shifts;
    // Each term is per axis. The factor exceeds the root of 3, and gives the random walk 7 standard deviations.
    return heed_round_up(2 * (shifts->max_drift + shifts->max_rounding_step + sqrt(shifts->squared_step_sum)));
}

bool heed_scene_can_shift(const heed_scene* scene, heed_vec3 offset) {
    bool is_finite = heed_vec3_is_finite(offset);
    for (uint32_t slot = 0; slot < scene->occluder_slots.count; slot++) {
        is_finite &= !heed_scene_is_slot_in_use(&scene->occluder_slots, slot) ||
                     heed_vec3_is_finite(heed_vec3_add(get_occluder_translation(&scene->occluders[slot]), offset));
    }
    return is_finite;
}

void heed_scene_apply_shift(heed_scene* scene, heed_vec3 offset, float max_coordinate) {
    for (uint32_t slot = 0; slot < scene->occluder_slots.count; slot++) {
        if (heed_scene_is_slot_in_use(&scene->occluder_slots, slot)) {
            heed_occluder* occluder = &scene->occluders[slot];
            scene_shift_occluder(scene, occluder, offset);
            heed_box bounds = occluder->shift_record.rounded_bounds;
            max_coordinate = heed_max_float(max_coordinate, heed_vec3_max_magnitude(bounds.min));
            max_coordinate = heed_max_float(max_coordinate, heed_vec3_max_magnitude(bounds.max));
        }
    }
    shift_history_append(&scene->shifts, offset, max_coordinate);
    heed_scene_refit_all(scene);
    scene->revision++;
}

heed_result heed_scene_shift(heed_scene* scene, heed_vec3 offset) {
    HEED_REQUIRE(scene != NULL, HEED_ERROR_NULL_POINTER);
    HEED_REQUIRE(heed_scene_can_shift(scene, offset), HEED_ERROR_NOT_FINITE);
    heed_scene_apply_shift(scene, offset, 0);
    return HEED_OK;
}
