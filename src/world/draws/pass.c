#include "world/draws/pass.h"

#include "world/draws/shadows.h"

void heed_draw_pass_destroy(heed_tracked_allocator* allocator, heed_draw_pass* pass) {
    if (pass == NULL) {
        return;
    }
    while (pass->depth_buffers != NULL) {
        heed_pooled_depth_buffer* pooled = pass->depth_buffers;
        pass->depth_buffers = pooled->next;
        heed_depth_buffer_release(&pooled->buffer);
        heed_release(allocator, pooled);
    }
    for (heed_draw_scratch* scratch = pass->scratch; scratch < pass->scratch + HEED_MAX_JOBS; scratch++) {
        heed_release(allocator, scratch->movers);
        heed_release(allocator, scratch->child_tests);
        heed_release(allocator, scratch->testers);
        heed_draw_sorter_release(allocator, &scratch->sorter);
        heed_release(allocator, scratch->positions.items);
    }
    void* arrays[] = {
        pass->views,        pass->classifiers, pass->tests.items, pass->items.items, pass->pending_nodes.items,
        pass->visits.items, pass->masks.items, pass->lights,      pass->receivers};
    for (size_t i = 0; i < sizeof arrays / sizeof arrays[0]; i++) {
        heed_release(allocator, arrays[i]);
    }
    heed_range_selector_release(allocator, &pass->ranges);
    heed_unsorted_draws_release(allocator, &pass->output);
    heed_release(allocator, pass);
}

/// Removes the children that each view's depth buffer hides or its light drops. Returns the union of those that remain.
static uint32_t remove_hidden_children(const heed_draw_pass* pass, const heed_node_children* children,
                                       const heed_view_test* tests, uint32_t count, bool are_leaves,
                                       const heed_draw_scratch* scratch) {
    heed_child_tests* results = scratch->child_tests;
    uint32_t can_be_hidden = 0, any_lanes = 0;
    for (uint32_t lane = 0; lane < HEED_FANOUT; lane++) {
        can_be_hidden |= (uint32_t)!(children->properties->overrides[lane] & HEED_OVERRIDE_ALWAYS_VISIBLE) << lane;
    }
    uint64_t visible[HEED_MAX_VIEWS];
    for (uint32_t i = 0; i < count; i++) {
        visible[i] = results[i].lanes;
        if (pass->views[tests[i].view].depth_buffer != NULL) {
            visible[i] &= ~heed_find_occluded_regions(&scratch->testers->by_view[tests[i].view], children->boxes,
                                                      results[i].lanes & can_be_hidden, are_leaves);
        }
    }
    if (pass->light_count > 0) {
        heed_draw_casters casters = {.boxes = children->boxes, .are_leaves = are_leaves, .lanes = can_be_hidden};
        heed_draw_pass_drop_casters(pass, &casters, tests, count, scratch->testers, visible);
    }
    for (uint32_t i = 0; i < count; i++) {
        results[i].lanes = (uint32_t)visible[i];
        any_lanes |= results[i].lanes;
    }
    return any_lanes;
}

uint32_t heed_draw_pass_test_children(const heed_draw_pass* pass, const heed_node_children* children, bool are_leaves,
                                      heed_test_range tests, const heed_draw_scratch* scratch) {
    const heed_view_test* first_test = (const heed_view_test*)pass->tests.items + tests.first;
    uint32_t lanes = pass->cull_node(&pass->context, children, first_test, tests.count, scratch->child_tests);
    if (heed_draw_pass_has_testers(pass) && lanes != 0) {
        return remove_hidden_children(pass, children, first_test, tests.count, are_leaves, scratch);
    }
    return lanes;
}

uint32_t heed_draw_pass_test_node(const heed_draw_pass* pass, const heed_store* store, uint32_t node_index,
                                  heed_test_range tests, const heed_draw_scratch* scratch) {
    const heed_box_node* node = &store->forest.nodes[node_index];
    heed_node_children children;
    heed_get_node_children(&pass->ranges, store, node_index, &children);
    return heed_draw_pass_test_children(pass, &children, node->has_leaves, tests, scratch);
}
