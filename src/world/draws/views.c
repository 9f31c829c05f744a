#include "world/draws/views.h"

#include "base/sized.h"
#include "world/draws/shadows.h"

heed_result heed_read_draw_view(const heed_view* views, uint32_t index, heed_view* storage, const heed_view** view) {
    HEED_TRY(heed_check_size(views, sizeof *views, _Alignof(heed_view)));
    const heed_view* element = *view = (const heed_view*)((const char*)views + (size_t)index * views->size);
    HEED_REQUIRE(element->size == views->size, HEED_ERROR_STRUCT_SIZE);
    HEED_READ_SIZED(heed_view, element);
    if (element != *view) {
        *storage = *element;
        *view = storage;
    }
    return HEED_OK;
}

heed_result heed_draw_pass_set_views(heed_draw_pass* pass, const heed_view* views, uint32_t view_count) {
    heed_tracked_allocator* allocator = pass->stores->def.allocator;
    uint32_t capacity = 2u << heed_highest_bit(view_count);
    HEED_TRY(heed_grow(allocator, &pass->views, capacity, sizeof *pass->views, 0));
    HEED_TRY(heed_grow(allocator, &pass->classifiers, capacity, sizeof *pass->classifiers, 0));
    pass->view_count = view_count;
    pass->light_count = 0;
    pass->has_occlusion = false;
    pass->context.classifiers = pass->classifiers;
    pass->context.has_max_distances = pass->list->tables.has_max_distances;
    for (uint32_t i = 0; i < view_count; i++) {
        heed_view storage;
        const heed_view* view;
        HEED_TRY(heed_read_draw_view(views, i, &storage, &view));
        if (i == 0) {
            HEED_TRY(heed_make_detail_camera(view, &pass->context.camera));
        }
        HEED_TRY(heed_make_plane_classifier(view, pass->context.camera.eye, &pass->classifiers[i]));
        pass->views[i] =
            (heed_draw_view){.margin = view->margin, .tags = view->tags, .light = HEED_NONE, .first_visit = HEED_NONE};
        if (heed_view_has_light(view)) {
            HEED_TRY(heed_draw_pass_add_light(pass, view, &pass->views[i].light));
        }
        pass->has_occlusion |= view->resolution.width > 0;
    }
    return HEED_OK;
}
