// What heed is measured against. These files are built with -O3 -march=native.
#pragma once

#include "scenes/field.h"

static inline float squared_distance(heed_vec3 point, float x, float y, float z) {
    return (x - point.x) * (x - point.x) + (y - point.y) * (y - point.y) + (z - point.z) * (z - point.z);
}

static inline bool is_in_frustum(const heed_frustum* frustum, heed_sphere sphere) {
    // The sides reject the most, so they go first.
    static const int order[6] = {HEED_SIDE_LEFT, HEED_SIDE_RIGHT, HEED_SIDE_FAR,
                                 HEED_SIDE_NEAR, HEED_SIDE_TOP,   HEED_SIDE_BOTTOM};
    for (int i = 0; i < 6; i++) {
        heed_plane plane = frustum->planes[order[i]];
        heed_vec3 n = plane.normal;
        if (n.x * sphere.center.x + n.y * sphere.center.y + n.z * sphere.center.z + plane.offset > sphere.radius) {
            return false;
        }
    }
    return true;
}

/// What a hand-written loop keeps: a state for each object of the field, and the last frame's events.
typedef struct baseline_loop {
    const field* scene;
    heed_state* states;
    heed_group_event* events;
    uint32_t event_count;
} baseline_loop;

baseline_loop make_loop(const field* scene);
void free_loop(baseline_loop* loop);

// Both do a group's work: six planes, a band with hysteresis, and an event if the state changed.
/// The best that plain C does: it has no branch per object, and the compiler vectorises it.
void run_vector_loop(void* loop, const camera_pose* camera);
/// The loop that comes to mind first, which stops at the first plane that rejects. It mostly waits on mispredictions.
void run_early_exit_loop(void* loop, const camera_pose* camera);

/// A server's vector loop: each player's own band with hysteresis, and an event if the nearest of those changed.
/// `bands` has a byte for each player and object, padding included, and starts as HEED_STATE_NEW.
void run_players_loop(baseline_loop* loop, const heed_vec3* players, uint32_t player_count, uint8_t* bands);
/// A vector loop that does less: it keeps one band, for the distance to whichever player is nearest.
void run_nearest_player_loop(baseline_loop* loop, const heed_vec3* players, uint32_t player_count);

/// Lists the visible indices in ascending order, and returns their number. Both arrays are from allocate_blocks.
typedef uint32_t cull_function(const void* bounds, uint32_t count, const camera_pose* camera, uint32_t* indices);

cull_function vector_cull_spheres, vector_cull_boxes;
/// glm_aabb_frustum on each box.
cull_function cglm_cull_boxes;

/// Bullet's btDbvt: one tree for what rests and one for what moves, as in its own broadphase.
typedef struct bullet_world bullet_world;

typedef struct bullet_setup {
    /// Whether to copy each finished tree into an arena, which packs its nodes in the order that they are walked.
    bool is_cloned;
    /// How many frames of travel a mover's box is stretched by, so that it is seldom reinserted.
    float lookahead_frames;
} bullet_setup;

bullet_world* make_bullet(const field* scene, bullet_setup setup);
void free_bullet(bullet_world* world);

/// Updates the movers, and lists the visible spheres with collideKDOP. Returns their number.
uint32_t run_bullet(bullet_world* world, const camera_pose* camera, uint32_t* indices);
