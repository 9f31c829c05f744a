// Creating, drawing and destroying a depth buffer.
#include "occlusion/buffer.h"

#include "base/sized.h"
#include "base/try.h"

void heed_depth_buffer_def_init(heed_depth_buffer_def* def, size_t size) {
    heed_depth_buffer_def defaults = {0};
    heed_write_sized(def, size, &defaults, sizeof defaults);
}

void heed_depth_buffer_init(heed_depth_buffer* buffer, heed_tracked_allocator* allocator, const heed_kernels* kernels) {
    *buffer = (heed_depth_buffer){
        .allocator = allocator, .kernel = kernels->name, .kernels = heed_get_occlusion_kernels(kernels->name)};
}

heed_result heed_depth_buffer_reserve(heed_depth_buffer* buffer, heed_resolution resolution) {
    if (resolution.width == 0) {
        return HEED_OK;
    }
    HEED_TRY(heed_selection_reserve(buffer->allocator, &buffer->selection));
    return heed_polygon_set_reserve(buffer->allocator, &buffer->view.polygons);
}

heed_result heed_depth_buffer_create(const heed_depth_buffer_def* def, heed_depth_buffer** buffer) {
    HEED_READ_SIZED(heed_depth_buffer_def, def);
    HEED_REQUIRE(buffer != NULL, HEED_ERROR_NULL_POINTER);
    heed_tracked_allocator allocator;
    const heed_kernels* kernels;
    HEED_TRY(heed_tracked_allocator_init(&allocator, &def->allocator));
    HEED_TRY(heed_find_kernels(def->kernel, &kernels));
    HEED_TRY(heed_check_resolution(def->resolution));
    HEED_REQUIRE(def->occlusion_mode <= HEED_OCCLUSION_STRICT, HEED_ERROR_UNKNOWN_OPTION);
    heed_depth_buffer* created = heed_allocate(&allocator, 1, sizeof *created);
    HEED_REQUIRE(created != NULL, HEED_ERROR_OUT_OF_MEMORY);
    heed_depth_buffer_init(created, &created->own_allocator, kernels);
    created->own_allocator = allocator;
    heed_result result = heed_depth_buffer_reserve(created, def->resolution);
    if (result != HEED_OK) {
        heed_depth_buffer_destroy(created);
        return result;
    }
    *buffer = created;
    return HEED_OK;
}

void heed_depth_buffer_release(heed_depth_buffer* buffer) {
    heed_selection_release(buffer->allocator, &buffer->selection);
    heed_polygon_set_release(buffer->allocator, &buffer->view.polygons);
}

void heed_depth_buffer_destroy(heed_depth_buffer* buffer) {
    if (buffer != NULL && buffer->allocator == &buffer->own_allocator) {
        heed_depth_buffer_release(buffer);
        heed_release(buffer->allocator, buffer);
    }
}

heed_result heed_depth_buffer_draw(heed_depth_buffer* buffer, const heed_scene* scene, const heed_view* view) {
    HEED_REQUIRE(buffer != NULL && scene != NULL, HEED_ERROR_NULL_POINTER);
    HEED_READ_SIZED(heed_view, view);
    heed_classifier classifier;
    HEED_TRY(heed_make_classifier(view, &(heed_band_table){0}, &classifier));
    HEED_REQUIRE(view->camera.kind != HEED_CAMERA_NONE, HEED_ERROR_NO_CAMERA);
    HEED_REQUIRE(view->resolution.width > 0, HEED_ERROR_RESOLUTION);
    HEED_TRY(heed_depth_buffer_reserve(buffer, view->resolution));
    heed_projection projection = heed_make_projection(view);
    heed_depth_buffer_begin_draw(buffer, scene, view, &projection, true);
    heed_draw_depth_buffers(&(heed_workers){0}, scene, &buffer, 1);
    return HEED_OK;
}

bool heed_depth_buffer_has_settings(const heed_depth_buffer* buffer, const heed_view* view) {
    return buffer->camera.kind != HEED_CAMERA_NONE && buffer->layers == view->layers &&
           buffer->limit == view->occlusion_limit && buffer->resolution.width == view->resolution.width &&
           buffer->resolution.height == view->resolution.height;
}

bool heed_depth_buffer_is_for(const heed_depth_buffer* buffer, const heed_view* view) {
    const heed_camera *a = &buffer->camera, *b = &view->camera;
    if (a->kind != b->kind || !heed_depth_buffer_has_settings(buffer, view)) {
        return false;
    }
    if (a->kind == HEED_CAMERA_LENS) {
        return heed_same_floats(&a->lens, &b->lens, sizeof a->lens);
    }
    return a->depth == b->depth &&
           heed_same_floats(&a->view_projection, &b->view_projection, sizeof a->view_projection);
}

heed_result heed_depth_buffer_read_stats(const heed_depth_buffer* buffer, heed_depth_buffer_stats* stats) {
    HEED_REQUIRE(buffer != NULL, HEED_ERROR_NULL_POINTER);
    HEED_TRY(HEED_CHECK_SIZED(stats));
    heed_depth_buffer_stats result = {.size = sizeof result,
                                      .kernel = buffer->kernel,
                                      .bytes = buffer->allocator->bytes,
                                      .resolution = buffer->resolution,
                                      .occluder_count = buffer->selection.total.occluder_count,
                                      .polygon_count = buffer->view.polygons.count};
    return HEED_WRITE_SIZED(stats, result);
}
