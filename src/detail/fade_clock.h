// The time that a list's timed fades advance by, and the detection of camera cuts, at which they do not run.
#pragma once

#include "detail/camera.h"

typedef struct heed_fade_clock {
    /// The time that the game has given since the last call, if `has_frame_time`.
    int64_t frame_ns;
    bool has_frame_time, must_snap;
    /// The camera of the last call.
    heed_detail_camera camera;
    /// From the eye to the centre of the nearest object that could fade, in the last call. Infinite if there was none.
    float nearest_distance;
    /// The eye's longest step between calls, halved for each call since.
    float recent_step;
    bool was_cut;
} heed_fade_clock;

/// The time by which a call with this camera advances its fades. At a cut, it is longer than any fade.
int64_t heed_fade_clock_get_elapsed_ns(const heed_fade_clock* clock, const heed_detail_camera* camera);

/// Call it after a call has succeeded.
void heed_fade_clock_end_frame(heed_fade_clock* clock, const heed_detail_camera* camera, float nearest_distance);

static inline int64_t heed_clamp_fade_offset(int64_t offset_ns, int64_t limit_ns) {
    if (offset_ns < -limit_ns) {
        return -limit_ns;
    }
    return offset_ns < limit_ns ? offset_ns : limit_ns;
}

/// A fade's state is its offset: how much coarser than the target what is drawn is, in nanoseconds of fading. This
/// returns the new offset after the target has become finer by `step_count` levels, and `elapsed_ns` have passed. No
/// fade is more than one level from its target.
static inline int64_t heed_advance_fade(int64_t offset_ns, int32_t step_count, int64_t duration_ns,
                                        int64_t elapsed_ns) {
    offset_ns = heed_clamp_fade_offset(offset_ns, duration_ns) + step_count * duration_ns;
    offset_ns = heed_clamp_fade_offset(offset_ns, duration_ns);
    return offset_ns - heed_clamp_fade_offset(offset_ns, elapsed_ns);
}

/// The weight of the coarser side of a fade whose offset is not 0.
static inline float heed_compute_fade_weight(int64_t offset_ns, int64_t duration_ns) {
    return (float)((double)(offset_ns < 0 ? offset_ns + duration_ns : offset_ns) / (double)duration_ns);
}
