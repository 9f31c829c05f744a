#include "world/update/view_occlusion.h"

void heed_world_begin_occlusion(heed_world* world) {
    heed_depth_buffer* buffers[HEED_MAX_VIEWS];
    uint32_t count = 0;
    for (uint32_t i = 0; i < world->views.count; i++) {
        heed_view_record* record = world->views.items[i];
        bool is_occluding = record->view.resolution.width > 0 && world->scene.occluder_count > 0;
        record->has_changed |= is_occluding != record->is_occluding;
        record->is_occluding = is_occluding;
        if (!is_occluding) {
            heed_depth_buffer_invalidate(&record->depth_buffer);
        } else if (heed_depth_buffer_begin_update(&record->depth_buffer, &world->scene, &record->view)) {
            buffers[count++] = &record->depth_buffer;
            record->has_changed = true;
        }
    }
    heed_draw_depth_buffers(&world->workers, &world->scene, buffers, count);
    for (uint32_t i = 0; i < world->views.count; i++) {
        heed_view_record* record = world->views.items[i];
        if (record->is_occluding) {
            record->occlusion.tester = heed_make_occlusion_tester(&record->depth_buffer, record->view.margin);
            record->occlusion.withheld_credit = heed_withhold_credit(&record->occlusion.tester.credit);
        }
    }
}

static uint64_t count_movers_in_view(const heed_store* store, const heed_view_record* record) {
    // A distance scale may bring any of them within the last band.
    heed_classifier classifier = record->classifier;
    classifier.hidden_band = UINT8_MAX;
    uint64_t count = 0;
    for (uint32_t block = heed_bitset_next(&store->tested_blocks, 0); block != HEED_NONE;
         block = heed_bitset_next(&store->tested_blocks, block + 1)) {
        count += heed_count_in_view(store->def.kernels, &classifier, store->shape,
                                    heed_store_get_bounds(store, block * HEED_BLOCK), heed_shape_size(store->shape),
                                    HEED_BLOCK);
    }
    return count;
}

static uint64_t share_view_credit(const heed_world* world, heed_view_record* record) {
    heed_occlusion_tester* tester = &record->occlusion.tester;
    uint64_t resting_count = (uint64_t)record->planned_leaf_count * HEED_BLOCK;
    uint64_t mover_count = (uint64_t)heed_stores_count_mover_blocks(world->stores) * HEED_BLOCK;
    tester->credit += record->occlusion.withheld_credit;
    if (!heed_occlusion_tester_has_ample_credit(tester, mover_count)) {
        mover_count = count_movers_in_view(&world->stores[HEED_SHAPE_SPHERE], record) +
                      count_movers_in_view(&world->stores[HEED_SHAPE_BOX], record);
    }
    return heed_occlusion_tester_share_credit(tester, resting_count + mover_count);
}

uint64_t heed_world_share_occlusion_credit(heed_world* world) {
    uint64_t test_count = 0;
    for (uint32_t i = 0; i < world->views.count; i++) {
        heed_view_record* record = world->views.items[i];
        if (record->is_occluding && record->depth_buffer.view.polygons.count > 0) {
            test_count += share_view_credit(world, record);
        }
    }
    return test_count;
}

void heed_world_occlude_blocks(const heed_world* world, heed_view_record* record, uint32_t job, const heed_store* store,
                               uint32_t first_block, const heed_batch* batch) {
    const heed_occlusion_history* history = &record->depth_buffer.history;
    heed_occlusion_tester tester = record->occlusion.tester;
    tester.counts = record->occlusion.job_counts[job];
    for (uint32_t i = 0; i * HEED_BLOCK < batch->count; i++) {
        uint32_t block = first_block + i;
        batch->masks[i].visible &= store->blocks[block].live;
        if (batch->masks[i].visible == 0) {
            continue;
        }
        uint64_t were_visible = history->is_cut ? 0
                                                : store->def.kernels->match(batch->previous + i * HEED_BLOCK,
                                                                            heed_visibility_filter(HEED_VISIBLE));
        // An object that is relocated may change phase, so its new block is retested at once.
        bool is_retested = history->retested_phases >> block % HEED_RETEST_PHASES & 1 ||
                           heed_world_may_have_changed_block(world, store, block);

        heed_block_hints hints = {.likely_visible = were_visible,
                                  .skipped = is_retested ? 0 : were_visible,
                                  .tries_whole_block = history->is_cut && heed_store_is_leaf(store, block)};
        heed_hide_occluded_in_block(&tester, batch, i, hints);
    }
    record->occlusion.job_counts[job] = tester.counts;
}

void heed_world_end_occlusion(heed_world* world, uint32_t job_count) {
    for (uint32_t i = 0; i < world->views.count; i++) {
        heed_view_record* record = world->views.items[i];
        if (record->is_occluding) {
            heed_occlusion_counts counts = record->occlusion.tester.counts;
            for (uint32_t job = 0; job < job_count; job++) {
                heed_occlusion_counts_add(&counts, record->occlusion.job_counts[job]);
                record->occlusion.job_counts[job] = (heed_occlusion_counts){0};
            }
            heed_depth_buffer_end_update(&record->depth_buffer, counts);
        }
    }
}
