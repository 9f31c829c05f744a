#include "world/update/view_shadows.h"

#include "cull/batch.h"

enum {
    /// In the object tests that heed_count_jobs takes.
    COST_OF_CASTER = 16
};

/// Returns whether the list differs from the last update's, or any view in it has changed.
static bool list_world_receivers(heed_view_set* views, uint32_t receiver_tags) {
    bool has_changed = views->first_receiver == NULL;
    views->first_receiver = NULL;
    for (uint32_t i = views->count; i-- > 0;) {
        heed_view_record* record = views->items[i];
        heed_shadow_receiver* receiver = &record->receiver;
        bool is_default = !record->has_light && (record->snapshot.counts & HEED_COUNTS_VISIBILITY) != 0;
        uint32_t tags = record->has_light ? 0 : record->view.tags & receiver_tags;
        has_changed |= is_default != receiver->is_default || tags != receiver->tags;
        receiver->is_default = is_default;
        receiver->tags = tags;
        if (is_default || tags != 0) {
            has_changed |= record->has_changed;
            receiver->classifier = &record->classifier;
            receiver->depth_buffer = record->is_occluding ? &record->depth_buffer : NULL;
            receiver->margin = record->view.margin;
            receiver->job_counts = record->occlusion.job_counts;
            receiver->next = views->first_receiver;
            views->first_receiver = receiver;
        }
    }
    return has_changed;
}

static void begin_shadow_view(heed_world* world, heed_view_record* record, bool have_receivers_changed) {
    heed_view_shadow* shadow = &record->shadow;
    record->has_changed |= have_receivers_changed;
    HEED_ASSERT_OK(heed_make_light_source(&record->view, &shadow->light));
    shadow->tester = heed_make_caster_tester(&shadow->light, world->views.first_receiver, world->kernels->name, 0);
    shadow->withheld_credit = heed_withhold_credit(&shadow->tester.credit);
    shadow->is_unseen = heed_is_light_view_unseen(&shadow->tester, &record->classifier);
}

void heed_world_begin_shadows(heed_world* world) {
    heed_view_set* views = &world->views;
    uint32_t receiver_tags = 0;
    bool has_lights = false;
    for (uint32_t i = 0; i < views->count; i++) {
        heed_view_record* record = views->items[i];
        record->has_light = heed_view_has_light(&record->view);
        has_lights |= record->has_light;
        receiver_tags |= record->has_light ? record->view.light.receiver_tags : 0;
    }
    if (!has_lights) {
        views->first_receiver = NULL;
        return;
    }
    bool have_receivers_changed = list_world_receivers(views, receiver_tags);
    for (uint32_t i = 0; i < views->count; i++) {
        if (views->items[i]->has_light) {
            begin_shadow_view(world, views->items[i], have_receivers_changed);
        }
    }
}

uint64_t heed_world_share_shadow_credit(heed_world* world) {
    uint64_t test_count = 0;
    for (uint32_t i = 0; i < world->views.count; i++) {
        heed_view_record* record = world->views.items[i];
        if (record->has_light) {
            int64_t block_count = record->planned_leaf_count + heed_stores_count_mover_blocks(world->stores);
            record->shadow.block_credit =
                (record->shadow.withheld_credit + record->shadow.tester.credit) / (block_count + 1);
            test_count += (uint64_t)block_count * HEED_BLOCK * COST_OF_CASTER;
        }
    }
    return test_count;
}

uint32_t heed_view_record_find_dropped_regions(heed_view_record* record, const heed_box_node* node, uint32_t lanes) {
    return record->shadow.is_unseen
               ? lanes
               : heed_find_dropped_regions(&record->shadow.tester, &node->boxes, lanes, node->has_leaves);
}

void heed_view_record_drop_casters(const heed_view_record* record, uint32_t job, const heed_store* store,
                                   uint32_t first_block, const heed_batch* batch) {
    heed_caster_tester tester = record->shadow.tester;
    tester.job = job;
    for (uint32_t i = 0; i * HEED_BLOCK < batch->count; i++) {
        uint32_t block = first_block + i;
        uint64_t lanes = heed_batch_select_hideable(batch, i, store->blocks[block].live);
        tester.credit = record->shadow.block_credit;
        if (!record->shadow.is_unseen) {
            lanes = heed_find_dropped_casters(&tester, store->shape, heed_store_get_bounds(store, block * HEED_BLOCK),
                                              lanes);
        }
        heed_batch_hide_lanes(batch, i, lanes);
    }
}
