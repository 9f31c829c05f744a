#include "detail/fade_clock.h"

#include "geometry/dvec3.h"

/// A step of the eye is a cut if it exceeds both this fraction of the nearest distance and this many recent steps.
#define FADE_CUT_DISTANCE_FRACTION 0.5f
#define FADE_CUT_STEP_RATIO 8
/// So is a zoom by more than this factor in one call.
#define FADE_CUT_ZOOM 1.5f

static float measure_eye_step(const heed_fade_clock* clock, const heed_detail_camera* camera) {
    return (float)heed_vec3_measure_distance(camera->eye, clock->camera.eye);
}

/// Whether the game has left this call free to fade.
static bool is_fading_allowed(const heed_fade_clock* clock) {
    return clock->has_frame_time && !clock->must_snap;
}

static bool is_fade_cut(const heed_fade_clock* clock, const heed_detail_camera* camera) {
    const heed_detail_camera* last = &clock->camera;
    if (!is_fading_allowed(clock) || camera->is_orthographic != last->is_orthographic ||
        camera->factor > last->factor * FADE_CUT_ZOOM || last->factor > camera->factor * FADE_CUT_ZOOM) {
        return true;
    }
    float step = measure_eye_step(clock, camera);
    return step > FADE_CUT_DISTANCE_FRACTION * clock->nearest_distance &&
           step > FADE_CUT_STEP_RATIO * clock->recent_step;
}

int64_t heed_fade_clock_get_elapsed_ns(const heed_fade_clock* clock, const heed_detail_camera* camera) {
    return is_fade_cut(clock, camera) ? (int64_t)HEED_MAX_PERIOD_NS : clock->frame_ns;
}

void heed_fade_clock_end_frame(heed_fade_clock* clock, const heed_detail_camera* camera, float nearest_distance) {
    float step = is_fading_allowed(clock) ? measure_eye_step(clock, camera) : 0;
    bool is_cut = is_fade_cut(clock, camera);
    // A camera that repeats a jump, or up to doubles it, is just fast. Any other is slow again after one call.
    float recent_step =
        is_cut ? step * 2 / FADE_CUT_STEP_RATIO : heed_max_float(step, clock->was_cut ? 0 : clock->recent_step / 2);
    *clock = (heed_fade_clock){
        .camera = *camera, .nearest_distance = nearest_distance, .recent_step = recent_step, .was_cut = is_cut};
}
