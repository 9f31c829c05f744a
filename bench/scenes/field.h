// The field, the standard scene: spheres of radius 0.5 to 2 spread evenly over L x 20 x L, in random memory order,
// with L = 4 sqrt(count). A camera in the middle sees about a tenth of them.
#pragma once

#include "heed/heed.h"
#include "support/random.h"

enum {
    FIELD_THRESHOLDS = 3,
    /// The vector loops take this many objects at a time.
    BLOCK = 256,
};

typedef struct field {
    uint32_t count;
    float side;
    float far_distance;
    float thresholds[FIELD_THRESHOLDS], hysteresis[FIELD_THRESHOLDS];
    /// Where the objects are now, from allocate_blocks.
    heed_sphere* spheres;
    /// The first this many objects move, each in a straight line from its start.
    uint32_t mover_count;
    heed_vec3 *starts, *velocities;
} field;

/// One frame's camera. Baselines get their planes ready-made, while heed pays for deriving them from the view.
typedef struct camera_pose {
    uint32_t frame;
    heed_view view;
    heed_frustum frustum;
} camera_pose;

/// Release it with free(). Zeroed, aligned to a cache line and padded to whole blocks, which is what suits the vector
/// loops best.
void* allocate_blocks(uint32_t count, size_t size);

/// Anywhere in a field of `side`.
heed_sphere random_field_sphere(rng* r, float side);

/// The far plane and the bands are those of a field of `view_scale_count` objects.
field make_field(uint32_t count, uint32_t view_scale_count);
void free_field(field* scene);

/// Gathers the objects into clumps of many sizes, with empty land between.
void clump_field(field* scene);

/// Sets objects walking and running, at 0.025 to 0.1 a frame: 1.5 to 6 metres a second.
void start_movers(field* scene, uint32_t mover_count);
void set_mover_positions(const field* scene, uint32_t frame);

heed_bands get_field_bands(const field* scene);

/// What an object must pass to leave the band below threshold `t`.
static inline float get_outer_threshold(const field* scene, int t) {
    return scene->thresholds[t] + scene->hysteresis[t];
}

static inline uint32_t compute_next_band(const field* scene, uint32_t previous_band, float distance) {
    uint32_t nearest = 0, farthest = 0;
    for (int t = 0; t < FIELD_THRESHOLDS; t++) {
        nearest += distance > get_outer_threshold(scene, t);
        farthest += distance > scene->thresholds[t];
    }
    uint32_t band = previous_band > farthest ? farthest : previous_band;
    return band < nearest ? nearest : band;
}

camera_pose make_camera_pose(const field* scene, uint32_t frame, heed_vec3 position, float yaw);

/// A player's camera at 60 frames a second: it runs round a circle at 6 metres a second, and turns 60 degrees a second.
/// Each cut takes it elsewhere, with another heading.
camera_pose get_field_camera_pose(const field* scene, uint32_t frame, uint32_t cuts);

/// Moves the camera along X.
void shift_camera_pose(camera_pose* camera, float distance);
