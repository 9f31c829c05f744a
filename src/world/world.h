// The world's struct, which has a member for each concern, and the look-ups by id that the public calls share.
#pragma once

#include "occlusion/scene.h"
#include "world/changes/registry.h"
#include "world/storage/object_ref.h"
#include "world/update/mover_grid.h"
#include "world/update/work_list.h"
#include "world/view_set.h"

/// How an update derives the combined states from those of the views.
typedef struct heed_view_combination {
    /// The union of all views' heed_counts, as of the last update.
    uint32_t counts;
    /// Set if just one view counts, and it counts for both visibility and distance. The combined states are then a copy
    /// of its own.
    const heed_view_record* sole_view;
    /// Set when a combined state may change although no view's state does.
    bool must_combine_all;
    /// Set if an object has been added since the last update.
    bool has_new_objects;
} heed_view_combination;

struct heed_world {
    heed_tracked_allocator allocator;
    heed_workers workers;
    const heed_kernels* kernels;
    heed_profiler profiler;
    heed_band_table bands;

    heed_slots slots;
    /// Whether an add has grown the world past the capacity that the game last reserved.
    bool has_automatic_capacity;
    heed_store stores[HEED_SHAPE_COUNT];
    heed_work_list work;
    heed_mover_grid mover_grid;
    /// The events of the combined states.
    heed_event_list events;
    heed_change_registry changes;
    heed_scene scene;
    heed_view_set views;
    heed_view_combination combination;
    /// Null until heed_world_cull_to_draws first runs.
    struct heed_draw_pass* draw_pass;
    heed_proxy_set proxies;
    /// Null until a list is first filled while there are proxies.
    struct heed_proxy_pass* proxy_pass;

    /// Rises whenever objects may have been relocated, which is what makes a cursor stale.
    uint64_t revision;
    /// The low bits of the revision during the last update.
    uint32_t update_revision;
    /// The number of thresholds in the last update, which is also the highest band that any state can have.
    uint32_t last_band;
    heed_world_stats last_update;
};

static inline uint32_t heed_world_count_objects(const heed_world* world) {
    return world->stores[HEED_SHAPE_SPHERE].object_count + world->stores[HEED_SHAPE_BOX].object_count;
}

/// False if, since the last update began, the block has gained no object and, for a leaf, no member has moved or had a
/// property changed.
static inline bool heed_world_may_have_changed_block(const heed_world* world, const heed_store* store, uint32_t block) {
    return store->block_revisions[block] - world->update_revision <= (uint32_t)world->revision - world->update_revision;
}

/// False if every member of the block has had an update.
static inline bool heed_world_may_have_new_objects(const heed_world* world, const heed_store* store, uint32_t block) {
    return world->combination.has_new_objects && heed_world_may_have_changed_block(world, store, block);
}

static inline heed_result heed_world_check_ids(const heed_world* world, const heed_object_id* ids, uint32_t count) {
    HEED_REQUIRE(world != NULL, HEED_ERROR_NULL_POINTER);
    return heed_slots_check(&world->slots, ids, count, HEED_ERROR_NO_SUCH_OBJECT);
}

/// The id must be valid. As with strchr, the result is not const, and the caller must not change a const world through
/// it.
static inline heed_object_ref heed_world_locate(const heed_world* world, heed_object_id id) {
    uint32_t location = world->slots.items[id.slot].location;
    return (heed_object_ref){(heed_store*)&world->stores[heed_location_get_shape(location)],
                             heed_location_get_index(location)};
}

static inline heed_result heed_world_find_view_record(const heed_world* world, heed_view_id id,
                                                      heed_view_record** record) {
    HEED_REQUIRE(world != NULL, HEED_ERROR_NULL_POINTER);
    *record = heed_view_set_find(&world->views, id);
    return *record != NULL ? HEED_OK : HEED_ERROR_NO_SUCH_VIEW;
}

/// `id` may also be HEED_COMBINED.
static inline heed_result heed_world_find_state_table(const heed_world* world, heed_view_id id, uint32_t* state_table) {
    HEED_REQUIRE(world != NULL, HEED_ERROR_NULL_POINTER);
    *state_table = HEED_COMBINED_STATE_TABLE;
    if (!heed_is_null_view(id)) {
        heed_view_record* record;
        HEED_TRY(heed_world_find_view_record(world, id, &record));
        *state_table = record->state_table;
    }
    return HEED_OK;
}
