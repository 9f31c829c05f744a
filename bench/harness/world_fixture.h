// A field in a heed world with one camera. Object i of the field has slot i.
#pragma once

#include "harness/benchmark.h"

typedef struct world_fixture {
    const field* scene;
    heed_world* world;
    heed_view_id view;
    heed_object_id* ids;
    uint32_t* visible;
    uint32_t visible_count;
} world_fixture;

/// What does not move is flagged static. `workers` may be null. The tree is still to be built.
world_fixture make_fixture(const field* scene, const heed_workers* workers);

/// The same, with the options of `def`. Its capacity, kernel and bands are filled in.
world_fixture make_fixture_from_def(const field* scene, heed_world_def def);

/// The same as make_fixture, after heed_world_optimize, as a game would leave a loading screen.
world_fixture make_optimized_fixture(const field* scene, const heed_workers* workers);

void free_fixture(world_fixture* fixture);

// The steps of a frame, as callbacks for an implementation.
void move_fixture_objects(void* fixture, const camera_pose* camera);
void update_fixture(void* fixture, const camera_pose* camera);
/// Moves, updates and lists the visible slots.
void run_fixture_frame(void* fixture, const camera_pose* camera);

/// Exits unless the world's states agree with those of a loop that has run the same frames.
void check_fixture_states(const char* name, const world_fixture* fixture, const camera_pose* camera,
                          const heed_state* expected);

/// A benchmark's check, where the first two implementations are fixtures and no loop has their history. Given a
/// fixture's states as its own, the loop must find nothing to change.
void check_two_fixtures(const benchmark* bench, const camera_pose* camera);
