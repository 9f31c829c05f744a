// A world, a reference world that takes the same calls but never builds a tree, and a naive record of what both should
// hold.
#pragma once

#include "support/check.h"
#include "support/hosts.h"
#include "world/reference.h"

enum {
    MAX_MODEL_OBJECTS = 12000,
    MAX_MODEL_ROWS = 3000,
    MAX_MODEL_VIEWS = 4,
    MAX_MODEL_THRESHOLDS = 6,
    /// Objects and views lie within about this of the model's origin, in X and Z.
    FIELD_RADIUS = 400,
};

typedef struct model_object {
    /// Null while the slot is free.
    heed_object_id id;
    heed_object value;
    bool keeps_moving, has_row;
    uint32_t row;
} model_object;

typedef struct model_view {
    bool is_present, has_events;
    heed_view_id id;
    heed_view view;
    /// As of the last update. The states are by slot.
    heed_world_events events;
    heed_state states[MAX_MODEL_OBJECTS];
} model_view;

/// Counts that show that a run covered the cases under test.
typedef struct coverage_counts {
    uint64_t tested, skipped, certain_states, close_states, listed;
    uint32_t failure_count, max_levels, lost_levels, max_trees, moved_by_row, wrong_shapes;
} coverage_counts;

typedef struct model {
    rng r;
    allocation_tracker tracker;
    heed_world *world, *reference_world;
    /// Follows the shifts.
    point origin;
    heed_bands bands;
    float distances[MAX_MODEL_THRESHOLDS], hysteresis[MAX_MODEL_THRESHOLDS];
    uint32_t object_count, slot_count;
    model_object objects[MAX_MODEL_OBJECTS];
    /// Only the world has rows. The reference world gets the same moves by id.
    heed_object_id rows[MAX_MODEL_ROWS];
    /// Whether one object in ten is far larger than the rest.
    bool mixes_sizes;
    /// The first is the combined one.
    model_view views[1 + MAX_MODEL_VIEWS];
    coverage_counts* counts;
} model;

static inline bool is_alive(const model_object* object) {
    return object->id.generation != 0;
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are declared here
#define FOR_EACH_OBJECT(m, object)                                                                                     \
    for (model_object* object = (m)->objects; object < (m)->objects + (m)->slot_count; object++)                       \
        if (is_alive(object))

#define FOR_EACH_VIEW(m, view, first)                                                                                  \
    for (model_view* view = (m)->views + (first); view <= (m)->views + MAX_MODEL_VIEWS; view++)                        \
        if ((view)->is_present)
// NOLINTEND(bugprone-macro-parentheses)

/// Makes a call on the world, with an allocation failure injected. If it succeeds, so must the reference world's.
/// The arguments are evaluated twice.
#define TRY_BOTH(m, function, ...)                                                                                     \
    (inject_allocation_failure(m), check_call_succeeded(m, function((m)->world, __VA_ARGS__)) &&                       \
                                       (CHECK_OK(function((m)->reference_world, __VA_ARGS__)), true))

// ---- model_edits.c ----

void inject_allocation_failure(model* m);

/// Checks that an error was caused by the injected failure, and that it changed nothing.
bool check_call_succeeded(model* m, heed_result result);

heed_vec3 random_position(model* m);
void add_objects(model* m, uint32_t max_count);
void remove_objects(model* m, uint32_t max_count);
void move_dynamic_objects(model* m);
void move_objects(model* m);
void change_properties(model* m);

/// Gives the object bounds of this shape near its own, or now and then far away.
void displace(model* m, heed_object* value, bool is_box);

// ---- model_rows.c ----

void leave_row(model* m, model_object* object);
void set_rows(model* m);
void move_rows(model* m);

// ---- model_views.c ----

heed_view random_view(model* m);
void change_random_view(model* m);
void drift_views(model* m);
void change_bands(model* m);
void shift_origin(model* m);

// ---- model_checks.c ----

/// Checks all that can be read from the world at any time.
void check_contents(model* m);

void update_and_check(model* m);

// ---- model_queries.c ----

void check_random_query(model* m);
