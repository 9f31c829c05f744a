// The cameras of successive frames in a level. A path has segments, and each ends at one of the level's cameras.
#pragma once

#include "scenes/level.h"

typedef struct camera_path {
    /// The level's cameras at which the segments end. The camera cuts from each segment to the next.
    uint32_t first_camera, segment_count;
    /// Each segment has this many untimed frames, and then this many timed ones.
    uint32_t warm_up_frames, timed_frames;
    /// If set, the camera advances 0.1 m and turns 1 degree about Y in each frame. Otherwise it is still.
    bool is_walking;
} camera_path;

typedef enum camera_motion {
    MOTION_CUT,
    MOTION_WALK,
    MOTION_STILL,
    MOTION_COUNT,
} camera_motion;

extern const char* const motion_names[MOTION_COUNT];

camera_path make_camera_path(const level_data* level, camera_motion motion);

/// `frame` counts from the start of the segment, and includes the warm-up.
heed_view get_path_view(const level_data* level, const camera_path* path, uint32_t segment, uint32_t frame);
