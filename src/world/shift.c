// The floating origin.
#include "cull/reference.h"
#include "geometry/dvec3.h"
#include "world/proxies.h"
#include "world/tree/tree.h"

static void shift_point(heed_vec3* point, heed_vec3 offset) {
    *point = heed_vec3_add(*point, offset);
}

static heed_view make_shifted_view(heed_view view, heed_vec3 offset) {
    // An unset reference point stays unset, unless it stands for the origin.
    if (heed_view_has_explicit_reference(&view) || (view.camera.kind == HEED_CAMERA_NONE && view.plane_count == 0)) {
        heed_view_resolve_reference(&view, &view.reference);
        shift_point(&view.reference, offset);
    }
    if (view.camera.kind == HEED_CAMERA_LENS) {
        shift_point(&view.camera.lens.position, offset);
    }
    for (int i = 0; i < 4 && view.camera.kind == HEED_CAMERA_MATRIX; i++) {
        float* m = view.camera.view_projection.m + i;
        m[12] = (float)(m[12] - dvec3_dot((dvec3){m[0], m[4], m[8]}, dvec3_from_float(offset)));
    }
    for (uint32_t i = 0; i < view.plane_count; i++) {
        heed_plane* plane = &view.planes[i];
        plane->offset =
            heed_round_down(plane->offset - dvec3_dot(dvec3_from_float(plane->normal), dvec3_from_float(offset)));
    }
    if (heed_view_has_light(&view)) {
        view.light.min_height = heed_round_down(view.light.min_height +
                                                dvec3_dot(dvec3_from_float(view.light.up), dvec3_from_float(offset)));
    }
    return view;
}

/// Returns the largest absolute coordinate among the results, which is infinite if one overflows. `offset` must be
/// finite. With `is_dry_run`, nothing changes.
static float shift_store(heed_store* store, heed_vec3 offset, bool is_dry_run) {
    float max_coordinate = 0;
    for (uint32_t block = 0; block < store->block_capacity; block++) {
        if (!is_dry_run) {
            heed_store_mark_block_changed(store, block);
        }
        for (uint64_t live = store->blocks[block].live; live != 0;) {
            // A sphere starts with its one point, and a box is two.
            heed_vec3* points = (void*)heed_store_get_bounds(store, block * HEED_BLOCK + heed_pop_lowest_bit(&live));
            for (int i = 0; i < (store->shape == HEED_SHAPE_BOX ? 2 : 1); i++) {
                heed_vec3 shifted = heed_vec3_add(points[i], offset);
                max_coordinate = heed_max_float(max_coordinate, heed_vec3_max_magnitude(shifted));
                if (!is_dry_run) {
                    points[i] = shifted;
                }
            }
        }
    }
    return max_coordinate;
}

heed_result heed_world_shift(heed_world* world, heed_vec3 offset) {
    HEED_REQUIRE(world != NULL, HEED_ERROR_NULL_POINTER);
    HEED_REQUIRE(heed_scene_can_shift(&world->scene, offset), HEED_ERROR_NOT_FINITE);
    for (uint32_t i = 0; i < world->views.count; i++) {
        heed_view view = make_shifted_view(world->views.items[i]->view, offset);
        HEED_TRY(heed_check_world_view(&view, &world->bands));
    }
    float max_coordinate = 0;
    for (heed_shape shape = 0; shape < HEED_SHAPE_COUNT; shape++) {
        max_coordinate = heed_max_float(max_coordinate, shift_store(&world->stores[shape], offset, true));
    }
    HEED_REQUIRE(isfinite(max_coordinate), HEED_ERROR_NOT_FINITE);

    for (uint32_t i = 0; i < world->views.count; i++) {
        world->views.items[i]->view = make_shifted_view(world->views.items[i]->view, offset);
        world->views.items[i]->safe_distances.displacement = INFINITY;
        world->views.items[i]->level_tracker.is_tracking = false;
    }
    world->views.first_receiver = NULL;
    for (uint32_t i = 0; i < world->views.count + world->views.removed_count; i++) {
        shift_point(&world->views.items[i]->snapshot.reference, offset);
    }
    for (heed_shape shape = 0; shape < HEED_SHAPE_COUNT; shape++) {
        shift_store(&world->stores[shape], offset, false);
        heed_tree_refit_all(&world->stores[shape]);
        heed_draw_ranges_invalidate_all(&world->stores[shape].draw_ranges);
    }
    for (heed_change_set* change_set = world->changes.first; change_set != NULL; change_set = change_set->next) {
        if (change_set->observers != NULL) {
            change_set->observers->shift(change_set, offset);
        }
    }
    heed_world_mark_all_proxies_stale(world);
    world->revision++;
    heed_scene_apply_shift(&world->scene, offset, max_coordinate);
    return HEED_OK;
}
