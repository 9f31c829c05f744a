#include "world/draws/shadows.h"

heed_result heed_draw_pass_add_light(heed_draw_pass* pass, const heed_view* view, uint32_t* index) {
    heed_light_source source;
    HEED_TRY(heed_make_light_source(view, &source));
    HEED_TRY(heed_grow(pass->stores->def.allocator, &pass->lights, HEED_MAX_VIEWS, sizeof *pass->lights, 0));
    // A light's views are mostly adjacent, so the search starts at the last light.
    for (*index = pass->light_count; (*index)-- > 0;) {
        if (heed_light_source_merge(&pass->lights[*index].source, &source)) {
            return HEED_OK;
        }
    }
    *index = pass->light_count++;
    pass->lights[*index] = (heed_draw_light){.source = source};
    return HEED_OK;
}

static heed_result list_draw_receivers(heed_draw_pass* pass) {
    uint32_t receiver_tags = 0;
    for (uint32_t i = 0; i < pass->light_count; i++) {
        receiver_tags |= pass->lights[i].source.receiver_tags;
    }
    heed_tracked_allocator* allocator = pass->stores->def.allocator;
    pass->first_receiver = NULL;
    for (uint32_t i = pass->view_count; i-- > 0;) {
        heed_draw_view* view = &pass->views[i];
        if (view->light == HEED_NONE && (i == 0 || (view->tags & receiver_tags) != 0)) {
            // The last receiver comes first, so the array grows only before there is a pointer into it.
            HEED_TRY(heed_grow(allocator, &pass->receivers, i + 1, sizeof *pass->receivers, 0));
            pass->receivers[i] = (heed_draw_receiver){.receiver = {.classifier = &pass->classifiers[i],
                                                                   .depth_buffer = view->depth_buffer,
                                                                   .margin = view->margin,
                                                                   .is_default = i == 0,
                                                                   .tags = view->tags,
                                                                   .job_counts = pass->receivers[i].job_counts,
                                                                   .next = pass->first_receiver}};
            pass->first_receiver = view->receiver = &pass->receivers[i].receiver;
        }
    }
    return HEED_OK;
}

static void make_light_testers(const heed_draw_pass* pass, uint32_t job) {
    for (uint32_t i = 0; i < pass->light_count; i++) {
        pass->scratch[job].testers->by_light[i] = heed_make_caster_tester(&pass->lights[i].source, pass->first_receiver,
                                                                          pass->stores->def.kernels->name, job);
    }
}

heed_result heed_draw_pass_begin_shadows(heed_draw_pass* pass) {
    if (pass->light_count == 0) {
        return HEED_OK;
    }
    HEED_TRY(list_draw_receivers(pass));
    make_light_testers(pass, 0);
    heed_caster_tester* testers = pass->scratch->testers->by_light;
    for (uint32_t i = 0; i < pass->light_count; i++) {
        pass->lights[i].withheld_credit = heed_withhold_credit(&testers[i].credit);
    }
    for (uint32_t i = 0; i < pass->view_count; i++) {
        heed_draw_view* view = &pass->views[i];
        view->is_unseen =
            view->light != HEED_NONE && heed_is_light_view_unseen(&testers[view->light], &pass->classifiers[i]);
    }
    return HEED_OK;
}

void heed_draw_pass_share_light_credit(heed_draw_pass* pass, uint32_t job_count) {
    for (const heed_draw_view* view = pass->views; view < pass->views + pass->view_count; view++) {
        if (view->light != HEED_NONE) {
            pass->lights[view->light].block_count += view->block_count;
        }
    }
    for (uint32_t i = 0; i < pass->light_count; i++) {
        heed_draw_light* light = &pass->lights[i];
        light->block_credit =
            (light->withheld_credit + pass->scratch->testers->by_light[i].credit) / (light->block_count + 1);
    }
    for (uint32_t job = 1; job < job_count; job++) {
        make_light_testers(pass, job);
    }
}

void heed_draw_pass_reset_light_credit(const heed_draw_pass* pass, const heed_draw_item* item,
                                       heed_draw_testers* testers) {
    const heed_view_test* tests = (const heed_view_test*)pass->tests.items + item->tests.first;
    for (uint32_t i = 0; i < pass->light_count; i++) {
        testers->by_light[i].credit = 0;
    }
    for (uint32_t i = 0; i < item->tests.count; i++) {
        uint32_t light = pass->views[tests[i].view].light;
        if (light != HEED_NONE) {
            testers->by_light[light].credit += pass->lights[light].block_credit * item->block_count;
        }
    }
}

static uint64_t find_dropped_lanes(heed_caster_tester* tester, const heed_draw_casters* casters, uint64_t lanes) {
    if (casters->boxes != NULL) {
        return heed_find_dropped_regions(tester, casters->boxes, (uint32_t)lanes, casters->are_leaves);
    }
    return heed_find_dropped_casters(tester, casters->block->shape, casters->block->bounds, lanes);
}

void heed_draw_pass_drop_casters(const heed_draw_pass* pass, const heed_draw_casters* casters,
                                 const heed_view_test* tests, uint32_t count, heed_draw_testers* testers,
                                 uint64_t* visible) {
    // A shadow volume starts with its caster, so one that the first view sees needs no test.
    uint64_t candidates = casters->lanes;
    if (count > 0 && tests[0].view == 0 && pass->views[0].receiver != NULL) {
        candidates &= ~visible[0];
    }
    // By light, the lanes to test, and then those that are dropped.
    uint64_t lanes[HEED_MAX_VIEWS];
    memset(lanes, 0, pass->light_count * sizeof *lanes);
    for (uint32_t i = 0; i < count; i++) {
        const heed_draw_view* view = &pass->views[tests[i].view];
        if (view->light != HEED_NONE) {
            visible[i] &= view->is_unseen ? ~casters->lanes : UINT64_MAX;
            lanes[view->light] |= visible[i] & candidates;
        }
    }
    for (uint32_t light = 0; light < pass->light_count; light++) {
        if (lanes[light] != 0) {
            lanes[light] = find_dropped_lanes(&testers->by_light[light], casters, lanes[light]);
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t light = pass->views[tests[i].view].light;
        if (light != HEED_NONE) {
            visible[i] &= ~lanes[light];
        }
    }
}
