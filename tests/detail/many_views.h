// Checks the results of heed_world_cull_to_draws against the rules for visibility and for levels, in doubles.
#pragma once

#include "detail/reference.h"

/// What a list drew for one slot in its last call. All zeros is nothing.
typedef struct list_history {
    heed_object_id id;
    uint16_t table;
    level_range levels;
} list_history;

typedef struct drawn_object {
    /// Null for a free slot.
    heed_object_id id;
    uint16_t table;
    list_history* history;
} drawn_object;

typedef struct many_views_call {
    heed_world* world;
    const heed_draw_list* list;
    const table_set* tables;
    /// The camera of views[0].
    const test_camera* camera;
    const heed_view* views;
    uint32_t view_count;
} many_views_call;

/// A camera of any kind, a set of planes or neither, near the origin, with random layers, margin and exactness.
heed_view random_draw_view(rng* r, double sight, bool may_be_occluded);

/// `objects` is indexed by slot. This also replaces their histories.
void check_many_views(const many_views_call* call, const drawn_object* objects, uint32_t slot_count,
                      draw_counts* coverage);
