// A world with enough occluders and visible objects that it reuses its selection and staggers its retests.
// Two cities with the same seed that are given the same calls have the same contents and ids, on every platform.
#pragma once

#include "occlusion/fixture.h"
#include "occlusion/ray_caster.h"

enum {
    CITY_OCCLUDER_COUNT = 400,
    CITY_OBJECT_COUNT = 4000,
    /// A walk has a camera cut at each multiple of this many frames.
    CUT_PERIOD = 40,
};

typedef struct city_occluder {
    /// Null while it is removed.
    heed_occluder_id id;
    bool is_enabled;
    heed_mat4 transform;
} city_occluder;

typedef struct city {
    rng r;
    heed_world* world;
    heed_mesh_id mesh;
    city_occluder occluders[CITY_OCCLUDER_COUNT];
    /// Each object's slot is its index.
    heed_object_id ids[CITY_OBJECT_COUNT];
    heed_object objects[CITY_OBJECT_COUNT];
    /// Null until the first city_update.
    heed_view_id view_id;
    heed_draw_list* draw_list;
    /// The results of the last city_update or city_cull_to_draws. The latter gives band 0.
    heed_state states[CITY_OBJECT_COUNT];
} city;

/// The caller frees it with destroy_city.
city* create_city(heed_world_def def, uint64_t seed);
void destroy_city(city* c);

/// Each leg between two cuts has another speed and rate of turn.
heed_view make_walk_view(camera_style style, uint32_t frame);

/// Moves an eighth of the occluders. Now and then it also removes, adds, disables or enables some.
void city_change_occluders(city* c);

/// Moves a quarter of the objects, and now and then one of the static ones.
void city_move_objects(city* c);

void city_translate_object(city* c, uint32_t index, heed_vec3 offset);

void city_update(city* c, const heed_view* view);

/// As city_update, but through a new view, which has no history.
void city_update_without_history(city* c, const heed_view* view);

void city_cull_to_draws(city* c, const heed_view* view);

/// Starts `reference` with the occluders that are enabled.
void city_start_caster(const city* c, const heed_view* view, caster* reference);

/// Checks with rays that no hidden object can be seen, and returns how many rays were cast. Each object gets
/// `ray_count`, and many more if it is visible in `expected_states`, which may be null.
uint64_t city_check_hidden_objects(const city* c, const heed_view* view, const heed_state* expected_states,
                                   uint32_t ray_count, rng* r);
