#include "world/draws/occlusion.h"

#include "world/draws/shadows.h"
#include "world/draws/views.h"

static const heed_depth_buffer* find_world_depth_buffer(const heed_view_set* world_views, const heed_scene* scene,
                                                        const heed_view* view) {
    for (uint32_t i = 0; i < world_views->count; i++) {
        const heed_depth_buffer* buffer = &world_views->items[i]->depth_buffer;
        if (heed_depth_buffer_is_for(buffer, view) && buffer->history.scene_revision == scene->revision) {
            return buffer;
        }
    }
    return NULL;
}

/// Makes `*link` a buffer that is reserved for `view`.
static heed_result reserve_pooled_depth_buffer(const heed_store_def* def, heed_pooled_depth_buffer** link,
                                               const heed_view* view) {
    if (*link == NULL) {
        *link = heed_allocate(def->allocator, 1, sizeof **link);
        HEED_REQUIRE(*link != NULL, HEED_ERROR_OUT_OF_MEMORY);
        (*link)->next = NULL;
        heed_depth_buffer_init(&(*link)->buffer, def->allocator, def->kernels);
    }
    return heed_depth_buffer_reserve(&(*link)->buffer, view->resolution);
}

/// Appends the buffers that have to be drawn to `prepared`.
static heed_result assign_depth_buffers(heed_draw_pass* pass, const heed_view* views, const heed_view_set* world_views,
                                        const heed_scene* scene, heed_depth_buffer** prepared,
                                        uint32_t* prepared_count) {
    heed_pooled_depth_buffer** link = &pass->depth_buffers;
    for (uint32_t i = 0; i < pass->view_count; i++) {
        heed_view storage;
        const heed_view* view;
        HEED_TRY(heed_read_draw_view(views, i, &storage, &view));
        if (view->resolution.width == 0) {
            continue;
        }
        pass->views[i].depth_buffer = find_world_depth_buffer(world_views, scene, view);
        if (pass->views[i].depth_buffer == NULL) {
            HEED_TRY(reserve_pooled_depth_buffer(&pass->stores->def, link, view));
            heed_depth_buffer* buffer = &(*link)->buffer;
            pass->views[i].depth_buffer = pass->views[i].pooled_buffer = buffer;
            if (heed_depth_buffer_begin_update(buffer, scene, view)) {
                prepared[(*prepared_count)++] = buffer;
            }
            link = &(*link)->next;
        }
    }
    return HEED_OK;
}

static heed_result reserve_testers(const heed_draw_pass* pass, heed_draw_scratch* scratch) {
    return heed_grow(pass->stores->def.allocator, &scratch->testers, 1, sizeof *scratch->testers, 0);
}

static void make_view_testers(const heed_draw_pass* pass, uint32_t job) {
    for (uint32_t i = 0; i < pass->view_count; i++) {
        const heed_draw_view* view = &pass->views[i];
        if (view->depth_buffer != NULL) {
            pass->scratch[job].testers->by_view[i] = heed_make_occlusion_tester(view->depth_buffer, view->margin);
        }
    }
}

heed_result heed_draw_pass_begin_occlusion(heed_draw_pass* pass, const heed_view* views,
                                           const heed_view_set* world_views, const heed_scene* scene,
                                           const heed_workers* workers) {
    pass->has_occlusion &= scene->occluder_count > 0;
    if (!heed_draw_pass_has_testers(pass)) {
        return HEED_OK;
    }
    HEED_TRY(reserve_testers(pass, pass->scratch));
    if (pass->has_occlusion) {
        heed_depth_buffer* buffers[HEED_MAX_VIEWS];
        uint32_t count = 0;
        heed_result result = assign_depth_buffers(pass, views, world_views, scene, buffers, &count);
        // A buffer that has been prepared is drawn even if a later one could not be reserved.
        heed_draw_depth_buffers(workers, scene, buffers, count);
        HEED_TRY(result);
    }
    make_view_testers(pass, 0);
    for (uint32_t i = 0; i < pass->view_count; i++) {
        if (pass->views[i].depth_buffer != NULL) {
            pass->views[i].withheld_credit = heed_withhold_credit(&pass->scratch->testers->by_view[i].credit);
        }
    }
    return heed_draw_pass_begin_shadows(pass);
}

heed_result heed_draw_pass_share_occlusion_credit(heed_draw_pass* pass, uint32_t job_count) {
    if (!heed_draw_pass_has_testers(pass)) {
        return HEED_OK;
    }
    for (uint32_t job = 1; job < job_count; job++) {
        HEED_TRY(reserve_testers(pass, &pass->scratch[job]));
        make_view_testers(pass, job);
    }
    for (uint32_t i = 0; i < pass->view_count; i++) {
        heed_draw_view* view = &pass->views[i];
        if (view->depth_buffer != NULL) {
            view->block_credit =
                (view->withheld_credit + pass->scratch->testers->by_view[i].credit) / (view->block_count + 1);
        }
    }
    heed_draw_pass_share_light_credit(pass, job_count);
    return HEED_OK;
}

void heed_draw_pass_reset_item_credit(const heed_draw_pass* pass, const heed_draw_item* item,
                                      heed_draw_testers* testers) {
    const heed_view_test* tests = (const heed_view_test*)pass->tests.items + item->tests.first;
    for (uint32_t i = 0; i < item->tests.count; i++) {
        testers->by_view[tests[i].view].credit = pass->views[tests[i].view].block_credit * item->block_count;
    }
    heed_draw_pass_reset_light_credit(pass, item, testers);
}

void heed_draw_pass_end_occlusion(heed_draw_pass* pass, uint32_t job_count) {
    for (uint32_t i = 0; i < pass->view_count && pass->has_occlusion; i++) {
        const heed_draw_view* view = &pass->views[i];
        if (view->pooled_buffer == NULL) {
            continue;
        }
        heed_occlusion_counts counts = {0};
        for (uint32_t job = 0; job < job_count; job++) {
            heed_occlusion_counts_add(&counts, pass->scratch[job].testers->by_view[i].counts);
            if (view->receiver != NULL) {
                heed_occlusion_counts_add(&counts, view->receiver->job_counts[job]);
            }
        }
        heed_depth_buffer_end_update(view->pooled_buffer, counts);
    }
}
