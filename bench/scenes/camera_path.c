#include "scenes/camera_path.h"

#include <math.h>

enum {
    MAX_SEGMENTS = 6,
    /// The longest that hiding may lag.
    WARM_UP_FRAMES = 8,
    TIMED_FRAMES = 24,
};

static const float metres_per_frame = 0.1f, radians_per_frame = (float)M_PI / 180;

const char* const motion_names[MOTION_COUNT] = {"cut", "walk", "still"};

camera_path make_camera_path(const level_data* level, camera_motion motion) {
    if (motion == MOTION_CUT) {
        return (camera_path){.segment_count = level->camera_count, .timed_frames = 1};
    }
    return (camera_path){.segment_count = level->camera_count < MAX_SEGMENTS ? level->camera_count : MAX_SEGMENTS,
                         .warm_up_frames = WARM_UP_FRAMES,
                         .timed_frames = TIMED_FRAMES,
                         .is_walking = motion == MOTION_WALK};
}

static heed_vec3 rotate_about_y(heed_vec3 vector, float angle) {
    float cosine = cosf(angle), sine = sinf(angle);
    return (heed_vec3){vector.x * cosine - vector.z * sine, vector.y, vector.x * sine + vector.z * cosine};
}

heed_view get_path_view(const level_data* level, const camera_path* path, uint32_t segment, uint32_t frame) {
    heed_view view = level->cameras[(path->first_camera + segment) % level->camera_count].view;
    if (!path->is_walking) {
        return view;
    }
    heed_lens lens = view.camera.lens;
    float remaining_frames = (float)(path->warm_up_frames + path->timed_frames - 1 - frame);
    float heading = atan2f(lens.forward.z, lens.forward.x), angle = remaining_frames * radians_per_frame;
    lens.position.x -= remaining_frames * metres_per_frame * cosf(heading);
    lens.position.z -= remaining_frames * metres_per_frame * sinf(heading);
    lens.right = rotate_about_y(lens.right, angle);
    lens.up = rotate_about_y(lens.up, angle);
    lens.forward = rotate_about_y(lens.forward, angle);
    return make_display_view(&lens);
}
