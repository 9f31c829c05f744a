#include "world/draws/plan.h"

/// A node whose children are nodes and have yet to be tested.
typedef struct heed_pending_node {
    uint32_t node;
    heed_test_range tests;
} heed_pending_node;

static heed_result add_draw_item(heed_draw_pass* pass, heed_draw_item item) {
    heed_tracked_allocator* allocator = pass->stores->def.allocator;
    HEED_TRY(heed_list_reserve(allocator, &pass->items, 1, sizeof item));
    HEED_TRY(heed_list_reserve(allocator, &pass->visits, item.tests.count, sizeof(heed_draw_visit)));
    HEED_TRY(heed_list_reserve(allocator, &pass->masks, item.tests.count * item.block_count, sizeof(uint64_t)));
    item.first_visit = pass->visits.count;
    item.first_output_block = pass->output_block_count;
    ((heed_draw_item*)pass->items.items)[pass->items.count++] = item;
    pass->output_block_count += item.block_count;

    const heed_view_test* tests = (const heed_view_test*)pass->tests.items + item.tests.first;
    heed_draw_visit* visits = (heed_draw_visit*)pass->visits.items + item.first_visit;
    for (uint32_t i = 0; i < item.tests.count; i++) {
        heed_draw_view* view = &pass->views[tests[i].view];
        visits[i] = (heed_draw_visit){.first_mask = pass->masks.count + i * item.block_count,
                                      .first_output_block = item.first_output_block,
                                      .next = view->first_visit};
        view->first_visit = item.first_visit + i;
        view->block_count += item.block_count;
    }
    pass->visits.count += item.tests.count;
    pass->masks.count += item.tests.count * item.block_count;
    return HEED_OK;
}

static heed_result add_draw_node(heed_draw_pass* pass, const heed_store* store, uint32_t index, heed_test_range tests) {
    const heed_box_node* node = &store->forest.nodes[index];
    heed_prefetch_range(node, offsetof(heed_box_node, count));
    if (node->has_leaves) {
        return add_draw_item(
            pass, (heed_draw_item){.store = store, .node = index, .block_count = node->count, .tests = tests});
    }
    HEED_TRY(heed_list_reserve(store->def.allocator, &pass->pending_nodes, 1, sizeof(heed_pending_node)));
    ((heed_pending_node*)pass->pending_nodes.items)[pass->pending_nodes.count++] = (heed_pending_node){index, tests};
    return HEED_OK;
}

static heed_result expand_pending_node(heed_draw_pass* pass, const heed_store* store, heed_pending_node parent) {
    heed_child_tests* results = pass->scratch[0].child_tests;
    uint64_t lanes = heed_draw_pass_test_node(pass, store, parent.node, parent.tests, pass->scratch);
    HEED_TRY(heed_list_reserve(store->def.allocator, &pass->tests, (uint64_t)HEED_FANOUT * parent.tests.count,
                               sizeof(heed_view_test)));
    heed_view_test* tests = pass->tests.items;
    while (lanes != 0) {
        uint32_t lane = heed_pop_lowest_bit(&lanes), first = pass->tests.count;
        uint32_t count = heed_draw_pass_select_tests(pass, parent.tests, results, lane, tests + first, NULL);
        pass->tests.count += count;
        HEED_TRY(add_draw_node(pass, store, store->forest.nodes[parent.node].children[lane],
                               (heed_test_range){first, count}));
    }
    return HEED_OK;
}

static heed_result add_store_items(heed_draw_pass* pass, const heed_store* store) {
    heed_test_range all_views = {0, pass->view_count};
    // The batches depend only on the store, since the order of the results depends on them.
    uint32_t block = heed_bitset_next(&store->tested_blocks, 0);
    for (uint32_t remaining = store->tested_blocks.count; remaining > 0;) {
        heed_draw_item item = {.store = store, .node = HEED_NONE, .first_block = block, .tests = all_views};
        item.block_count = heed_min(remaining, HEED_MOVER_BATCH_BLOCKS);
        remaining -= item.block_count;
        HEED_TRY(add_draw_item(pass, item));
        for (uint32_t i = 0; i < item.block_count && remaining > 0; i++) {
            block = heed_bitset_next(&store->tested_blocks, block + 1);
        }
    }
    pass->pending_nodes.count = 0;
    for (uint32_t tree = 0; tree < HEED_TREE_COUNT; tree++) {
        if (store->forest.roots[tree] != HEED_NONE) {
            HEED_TRY(add_draw_node(pass, store, store->forest.roots[tree], all_views));
        }
    }
    for (uint32_t i = 0; i < pass->pending_nodes.count; i++) {
        HEED_TRY(expand_pending_node(pass, store, ((const heed_pending_node*)pass->pending_nodes.items)[i]));
    }
    return HEED_OK;
}

/// An estimate, in the object tests that heed_count_jobs takes.
static uint32_t estimate_item_cost(const heed_draw_pass* pass, const heed_draw_item* item) {
    uint32_t cost_per_object = item->node == HEED_NONE ? 2 : 3 + item->tests.count / 2;
    cost_per_object += heed_draw_pass_has_testers(pass) ? 8 : 0;
    return item->block_count * HEED_BLOCK * cost_per_object;
}

/// Each job gets a contiguous part of the movers, as in a move by rows, so their bounds are still in its core's cache.
/// The nodes are balanced separately.
static uint32_t assign_item_jobs(heed_draw_pass* pass, const heed_workers* workers) {
    heed_draw_item* items = pass->items.items;
    uint64_t total_cost = 0;
    for (uint32_t i = 0; i < pass->items.count && workers->worker_count > 1; i++) {
        total_cost += estimate_item_cost(pass, &items[i]);
    }
    uint32_t job_count = heed_count_jobs(workers, total_cost);
    uint64_t loads[HEED_MAX_JOBS] = {0}, mover_block_counts[HEED_SHAPE_COUNT] = {0};
    for (heed_draw_item* item = items; job_count > 1 && item < items + pass->items.count; item++) {
        if (item->node != HEED_NONE) {
            item->job = heed_assign_to_lightest_job(loads, job_count, estimate_item_cost(pass, item));
            continue;
        }
        uint64_t* preceding_count = &mover_block_counts[item->store->shape];
        item->job =
            (uint32_t)((*preceding_count + item->block_count / 2) * job_count / item->store->tested_blocks.count);
        *preceding_count += item->block_count;
    }
    return job_count;
}

heed_result heed_draw_pass_plan(heed_draw_pass* pass, const heed_workers* workers, uint32_t* job_count) {
    heed_tracked_allocator* allocator = pass->stores->def.allocator;
    pass->tests.count = pass->items.count = pass->visits.count = pass->masks.count = pass->output_block_count = 0;
    HEED_TRY(heed_grow(allocator, &pass->scratch[0].child_tests, HEED_MAX_VIEWS, sizeof(heed_child_tests), 0));
    HEED_TRY(heed_list_reserve(allocator, &pass->tests, pass->view_count, sizeof(heed_view_test)));
    for (uint32_t view = 0; view < pass->view_count; view++) {
        uint16_t planes = (uint16_t)heed_low_bits(pass->classifiers[view].plane_count);
        ((heed_view_test*)pass->tests.items)[pass->tests.count++] = (heed_view_test){(uint16_t)view, planes};
    }
    for (heed_shape shape = 0; shape < HEED_SHAPE_COUNT; shape++) {
        HEED_TRY(add_store_items(pass, &pass->stores[shape]));
    }
    *job_count = assign_item_jobs(pass, workers);
    if (pass->output_block_count > pass->output_block_capacity) {
        uint32_t capacity = heed_next_capacity(pass->output_block_capacity, pass->output_block_count);
        HEED_TRY(heed_unsorted_draws_reserve(allocator, &pass->output, (size_t)capacity * HEED_BLOCK));
        pass->output_block_capacity = capacity;
    }
    return HEED_OK;
}
