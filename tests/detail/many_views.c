#include "detail/many_views.h"

#include "world/fixture.h"
#include "world/reference.h"

heed_view random_draw_view(rng* r, double sight, bool may_be_occluded) {
    if (random_one_in(r, 20)) {
        return heed_default_view();
    }
    camera_style style = random_below(r, STYLE_COUNT);
    heed_view view = random_camera(r, style, sight / 3, random_one_in(r, 2) ? sight : sight / 5).view;
    view.layers = random_one_in(r, 3) ? random_below(r, 4) : HEED_ALL_LAYERS;
    view.margin = random_one_in(r, 4) ? 2 : 0;
    view.exact = random_one_in(r, 6);
    // Only the first view's bias and reference point count.
    view.detail_bias = 9;
    if (may_be_occluded && style != STYLE_PLANES && random_one_in(r, 3)) {
        view.resolution = (heed_resolution){40, 24};
    }
    return view;
}

typedef struct checked_view {
    const heed_view* view;
    volume space;
    /// Null unless the view has a resolution.
    heed_depth_buffer* depth_buffer;
    draw* draws;
} checked_view;

static checked_view read_checked_view(const many_views_call* call, uint32_t index, uint32_t slot_count) {
    const heed_view* view = &call->views[index];
    checked_view result = {view, make_volume(view), NULL, malloc((slot_count + 1) * sizeof(draw))};
    CHECK(result.draws != NULL);
    // The planes are relative to the camera's eye, so that is what their slack scales with.
    result.space.reference =
        call->camera->style == STYLE_ORTHOGRAPHIC ? to_point(call->views[0].reference) : call->camera->eye;
    read_view_draws(heed_draw_list_get_view(call->list, index), false, result.draws, slot_count);
    if (view->resolution.width > 0) {
        heed_depth_buffer_def def = heed_default_depth_buffer_def();
        CHECK_OK(heed_depth_buffer_create(&def, &result.depth_buffer));
        CHECK_OK(heed_depth_buffer_draw(result.depth_buffer, heed_world_get_scene(call->world), view));
    }
    return result;
}

static answer is_visible_in(const checked_view* view, const heed_object* object) {
    if ((object->layers & view->view->layers) == 0) {
        return SURELY_NO;
    }
    if (object->flags & HEED_OBJECT_ALWAYS_VISIBLE) {
        return SURELY_YES;
    }
    answer result = touches_volume(object, &view->space);
    bool is_occluded = false;
    if (view->depth_buffer != NULL && result != SURELY_NO) {
        CHECK_OK(object->is_box
                     ? heed_depth_buffer_test_box(view->depth_buffer, view->view, object->box, &is_occluded)
                     : heed_depth_buffer_test_sphere(view->depth_buffer, view->view, object->sphere, &is_occluded));
    }
    return is_occluded ? SURELY_NO : result;
}

static bool has_any_hysteresis(const table_set* tables) {
    for (uint32_t i = 0; i < tables->count; i++) {
        if (tables->items[i].hysteresis > 0) {
            return true;
        }
    }
    return false;
}

static void check_drawn_object(const many_views_call* call, const checked_view* views, drawn_object drawn,
                               draw_counts* coverage) {
    heed_object object = get_object(call->world, drawn.id);
    draw agreed = {0};
    for (uint32_t i = 0; i < call->view_count; i++) {
        agreed = views[i].draws[drawn.id.slot].is_drawn ? views[i].draws[drawn.id.slot] : agreed;
    }
    bool is_surely_visible = false;
    for (uint32_t i = 0; i < call->view_count; i++) {
        draw actual = views[i].draws[drawn.id.slot];
        answer expected = is_visible_in(&views[i], &object);
        CHECK(actual.is_drawn ? expected != SURELY_NO : expected != SURELY_YES || !agreed.is_drawn);
        CHECK(!actual.is_drawn || is_same_draw(actual, agreed));
        is_surely_visible |= expected == SURELY_YES;
    }
    list_history last = *drawn.history;
    *drawn.history = (list_history){0};
    if (agreed.is_drawn || is_surely_visible) {
        bool has_history = last.id.generation == drawn.id.generation && last.table == drawn.table;
        level_range levels =
            check_draw(call->camera, call->tables, drawn.table, reference_sphere_from_object(&call->views[0], &object),
                       has_history ? last.levels : EMPTY_HISTORY, agreed, coverage);
        if (agreed.is_drawn && has_any_hysteresis(call->tables)) {
            *drawn.history = (list_history){drawn.id, drawn.table, levels};
        }
    }
}

void check_many_views(const many_views_call* call, const drawn_object* objects, uint32_t slot_count,
                      draw_counts* coverage) {
    checked_view* views = malloc(call->view_count * sizeof *views);
    CHECK(views != NULL);
    for (uint32_t i = 0; i < call->view_count; i++) {
        views[i] = read_checked_view(call, i, slot_count);
    }
    CHECK_EQUAL(heed_draw_list_get_view(call->list, call->view_count).count, 0);
    for (uint32_t slot = 0; slot < slot_count; slot++) {
        if (heed_world_has_object(call->world, objects[slot].id)) {
            check_drawn_object(call, views, objects[slot], coverage);
            continue;
        }
        for (uint32_t i = 0; i < call->view_count; i++) {
            CHECK(!views[i].draws[slot].is_drawn);
        }
    }
    for (uint32_t i = 0; i < call->view_count; i++) {
        heed_depth_buffer_destroy(views[i].depth_buffer);
        free(views[i].draws);
    }
    free(views);
}
