#include "world/draws/visibility.h"

#include "world/draws/shadows.h"

uint64_t heed_find_always_visible(const heed_store* store, const heed_draw_leaf* leaf, uint64_t lanes) {
    uint64_t found = 0;
    while (lanes != 0) {
        uint32_t lane = heed_pop_lowest_bit(&lanes);
        found |= (uint64_t)((store->flags[heed_draw_leaf_get_object(leaf, lane)] & HEED_FLAG_ALWAYS_VISIBLE) != 0)
                 << lane;
    }
    return found;
}

static uint64_t find_on_layers(const heed_store* store, const heed_draw_leaf* leaf, uint64_t lanes, uint32_t layers) {
    uint64_t found = 0;
    while (lanes != 0) {
        uint32_t lane = heed_pop_lowest_bit(&lanes);
        found |= (uint64_t)((store->layers[heed_draw_leaf_get_object(leaf, lane)] & layers) != 0) << lane;
    }
    return found;
}

static uint64_t find_unoccluded(heed_occlusion_tester* tester, const heed_draw_leaf* leaf, uint64_t lanes) {
    heed_state states[HEED_BLOCK] = {0};
    heed_block_masks masks = {.visible = lanes};
    heed_batch batch = {.shape = leaf->block.shape,
                        .count = HEED_BLOCK,
                        .bounds = leaf->block.bounds,
                        .stride = heed_shape_size(leaf->block.shape),
                        .previous = states,
                        .current = states,
                        .masks = &masks};
    heed_hide_occluded(tester, &batch);
    return masks.visible;
}

uint64_t heed_refine_visible_lanes(const heed_draw_pass* pass, const heed_store* store, const heed_draw_leaf* leaf,
                                   uint64_t in_range, heed_draw_testers* testers, heed_leaf_tests* tests) {
    uint64_t always_visible = 0, any_lanes = 0;
    if (leaf->properties->overrides & HEED_OVERRIDE_ALWAYS_VISIBLE) {
        always_visible = heed_find_always_visible(store, leaf, in_range);
    }
    for (uint32_t i = 0; i < tests->count; i++) {
        const heed_draw_view* view = &pass->views[tests->items[i].view];
        uint32_t layers = pass->classifiers[tests->items[i].view].layers;
        uint64_t lanes = tests->visible[i] | always_visible;
        if (!heed_properties_all_match_layers(leaf->properties, layers)) {
            lanes = find_on_layers(store, leaf, lanes, layers);
        }
        if (view->depth_buffer != NULL) {
            lanes = (lanes & always_visible) |
                    find_unoccluded(&testers->by_view[tests->items[i].view], leaf, lanes & ~always_visible);
        }
        tests->visible[i] = lanes;
        any_lanes |= lanes;
    }
    if (pass->light_count == 0) {
        return any_lanes;
    }
    heed_draw_casters casters = {.block = &leaf->block, .lanes = ~always_visible};
    heed_draw_pass_drop_casters(pass, &casters, tests->items, tests->count, testers, tests->visible);
    any_lanes = 0;
    for (uint32_t i = 0; i < tests->count; i++) {
        any_lanes |= tests->visible[i];
    }
    return any_lanes;
}
