// Shorthand for setting up small worlds. Every call must succeed.
#pragma once

#include "support/cameras.h"
#include "support/check.h"
#include "support/hosts.h"

#define VISIBLE_IN(band) (HEED_STATE_VISIBLE | (band))
#define HIDDEN_IN(band) (band)

/// With thresholds at 10 and 50.
static inline heed_world_def make_banded_def(void) {
    static const float thresholds[] = {10, 50};
    heed_world_def def = heed_default_world_def();
    def.bands = (heed_bands){.distances = thresholds, .count = 2};
    return def;
}

static inline heed_world* create_world(heed_world_def def) {
    heed_world* world = NULL;
    CHECK_OK(heed_world_create(&def, &world));
    return world;
}

static inline heed_object_def make_object_def(uint32_t layers, uint32_t flags) {
    heed_object_def def = heed_default_object_def();
    def.layers = layers;
    def.flags = flags;
    return def;
}

/// A sphere of radius 1, level with make_simple_view, which looks towards negative `z`.
static inline heed_sphere make_sphere(float x, float z) {
    return (heed_sphere){{x, 0, z}, 1};
}

static inline heed_object_id add_sphere_with_def(heed_world* world, heed_object_def def, heed_sphere sphere) {
    heed_object_id id = {0};
    CHECK_OK(heed_world_add_sphere(world, &def, sphere, &id));
    return id;
}

static inline heed_object_id add_sphere_at(heed_world* world, float x, float z) {
    return add_sphere_with_def(world, heed_default_object_def(), make_sphere(x, z));
}

static inline heed_object_id add_box(heed_world* world, heed_box box) {
    heed_object_def def = heed_default_object_def();
    heed_object_id id = {0};
    CHECK_OK(heed_world_add_box(world, &def, box, &id));
    return id;
}

/// Scatters spheres over the square of half-side `range` about (x, 0).
static inline void scatter_spheres(heed_world* world, rng* r, uint32_t flags, float x, float range, uint32_t count,
                                   heed_object_id* ids) {
    for (uint32_t i = 0; i < count; i++) {
        heed_vec3 position = random_point(r, range);
        ids[i] = add_sphere_with_def(world, make_object_def(1, flags), make_sphere(x + position.x, position.z));
    }
}

/// make_simple_view, moved along the X axis.
static inline heed_view make_view_at(float x, heed_counts counts) {
    heed_view view = make_simple_view();
    view.reference.x = view.camera.lens.position.x = x;
    view.counts = counts;
    return view;
}

/// With its own events.
static inline heed_view_id add_view(heed_world* world, heed_view view) {
    heed_view_id id = {0};
    CHECK_OK(heed_world_add_view(world, &view, HEED_VIEW_EVENTS, &id));
    return id;
}

static inline void set_view(heed_world* world, heed_view_id id, heed_view view) {
    CHECK_OK(heed_world_set_view(world, id, &view));
}

static inline heed_world_events update(heed_world* world) {
    CHECK_OK(heed_world_update(world));
    return heed_world_get_events(world);
}

static inline heed_world_events get_view_events(const heed_world* world, heed_view_id view) {
    heed_world_events events = {0};
    CHECK_OK(heed_world_get_view_events(world, view, &events));
    return events;
}

static inline heed_state get_state(const heed_world* world, heed_view_id view, heed_object_id id) {
    heed_state state = 0;
    CHECK_OK(heed_world_get_state(world, view, id, &state));
    return state;
}

static inline heed_state get_combined_state(const heed_world* world, heed_object_id id) {
    return get_state(world, HEED_COMBINED, id);
}

static inline heed_object get_object(const heed_world* world, heed_object_id id) {
    heed_object object = {0};
    CHECK_OK(heed_world_get_objects(world, &id, 1, &object));
    return object;
}

static inline heed_explanation explain(const heed_world* world, heed_view_id view, heed_object_id id) {
    heed_explanation explanation = {.size = sizeof explanation};
    CHECK_OK(heed_world_explain(world, view, id, &explanation));
    return explanation;
}

static inline heed_page make_slot_page(uint32_t* slots, uint32_t capacity) {
    heed_page page = heed_default_page();
    page.slots = slots;
    page.capacity = capacity;
    return page;
}

static inline bool is_event(heed_world_event event, heed_object_id id, heed_state previous, heed_state current) {
    return event.id.slot == id.slot && event.id.generation == id.generation && event.change.previous == previous &&
           event.change.current == current;
}
