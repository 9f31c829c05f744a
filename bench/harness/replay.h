// Compares a world of a million objects with the vector loop, on a workload whose frames differ from each other.
// Each side runs the same frames several times from the start, and each frame counts at its fastest. That drops the
// machine's noise and keeps the hitches that are heed's own.
#pragma once

#include "harness/world_fixture.h"
#include "support/random.h"

enum {
    REPLAY_OBJECTS = 1000000,
    /// Untimed frames before the timed ones, in which the world adapts to the workload.
    SETTLING_FRAMES = 80,
};

/// The game's own data. Each side has a copy, and keeping it up is never timed.
typedef struct game_data {
    field scene;
    rng random;
    camera_pose camera;
    /// Every object's index, in the order in which the game goes through them.
    uint32_t* order;
    /// The objects that this frame changed, and their bounds, packed. Only heed's side has the ids.
    uint32_t changed_count;
    uint32_t* changed;
    heed_sphere* changed_spheres;
    heed_object_id* changed_ids;
} game_data;

typedef struct workload {
    /// Timed frames.
    uint32_t frames;
    /// The first this many objects are added without HEED_OBJECT_STATIC.
    uint32_t mover_count;
    /// Whether the game's order is random, rather than that of the slots.
    bool is_shuffled;
    /// Whether the changed objects are new ones that replace the old.
    bool replaces;
    /// Optional. Rearranges the field before the world is made.
    void (*arrange_field)(game_data* game);
    /// Optional and untimed. Sets the world up further, before the first frame.
    void (*set_up_world)(world_fixture* fixture);
    /// Optional. Changes the objects, or the player's camera that `game` already has.
    void (*advance)(game_data* game, uint32_t frame);
    /// Optional, and timed along with the update. Submits the changes to heed.
    void (*submit)(world_fixture* fixture, game_data* game);
} workload;

typedef struct frame_times {
    double mean_us, median_us, p99_us, worst_us;
} frame_times;

typedef struct replay_result {
    frame_times heed, vector_loop;
    /// As of the last frame.
    heed_world_stats stats;
} replay_result;

/// Exits unless the sides agree. With one pass, the times are as they came.
replay_result replay_workload(const char* name, const workload* work, uint32_t passes);

/// Sorts `times`.
frame_times summarize_frames(double* times, uint32_t count);

/// Reports NAME.IMPLEMENTATION.mean_us and so on.
void report_frame_times(const char* name, const char* implementation_name, frame_times times);
