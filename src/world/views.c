// The public calls that add, change and remove views.
#include "base/sized.h"
#include "world/world.h"

heed_result heed_world_add_view(heed_world* world, const heed_view* view, uint32_t flags, heed_view_id* id) {
    HEED_READ_SIZED(heed_view, view);
    HEED_REQUIRE(world != NULL, HEED_ERROR_NULL_POINTER);
    HEED_TRY(heed_check_world_view(view, &world->bands));
    HEED_REQUIRE(id != NULL, HEED_ERROR_NULL_POINTER);
    HEED_REQUIRE((flags & ~(uint32_t)HEED_VIEW_EVENTS) == 0, HEED_ERROR_UNKNOWN_OPTION);
    HEED_TRY(heed_mover_grid_reserve(&world->allocator, &world->mover_grid,
                                     heed_min(world->views.count + 1, HEED_MAX_VIEWS)));
    return heed_view_set_add(&world->views, world->stores, view, flags & HEED_VIEW_EVENTS, id);
}

heed_result heed_world_set_view(heed_world* world, heed_view_id id, const heed_view* view) {
    heed_view_record* record;
    HEED_TRY(heed_world_find_view_record(world, id, &record));
    HEED_READ_SIZED(heed_view, view);
    HEED_TRY(heed_check_world_view(view, &world->bands));
    HEED_TRY(heed_depth_buffer_reserve(&record->depth_buffer, view->resolution));
    // A view has no padding.
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison)
    record->has_changed |= memcmp(&record->view, view, sizeof *view) != 0;
    record->view = *view;
    return HEED_OK;
}

heed_result heed_world_get_view(const heed_world* world, heed_view_id id, heed_view* view) {
    heed_view_record* record;
    HEED_TRY(heed_world_find_view_record(world, id, &record));
    HEED_TRY(HEED_CHECK_SIZED(view));
    return HEED_WRITE_SIZED(view, record->view);
}

heed_result heed_world_get_depth_buffer(const heed_world* world, heed_view_id id, const heed_depth_buffer** buffer) {
    heed_view_record* record;
    HEED_TRY(heed_world_find_view_record(world, id, &record));
    HEED_REQUIRE(buffer != NULL, HEED_ERROR_NULL_POINTER);
    *buffer = record->is_occluding ? &record->depth_buffer : NULL;
    return HEED_OK;
}

uint32_t heed_world_list_views(const heed_world* world, heed_view_id ids[HEED_MAX_VIEWS]) {
    uint32_t count = world != NULL && ids != NULL ? world->views.count : 0;
    for (uint32_t i = 0; i < count; i++) {
        ids[i] = world->views.items[i]->snapshot.id;
    }
    return count;
}

heed_result heed_world_remove_view(heed_world* world, heed_view_id id) {
    heed_view_record* record;
    HEED_TRY(heed_world_find_view_record(world, id, &record));
    world->combination.must_combine_all |= record->snapshot.counts != HEED_COUNTS_NONE;
    heed_view_set_remove(&world->views, world->stores, record);
    return HEED_OK;
}
