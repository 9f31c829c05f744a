#include "world/draws/cull.h"

#include "world/draws/levels.h"
#include "world/draws/movers.h"
#include "world/draws/occlusion.h"

#include "world/draws/visibility.h"

typedef struct draw_cull_job {
    /// Jobs write their own structs, so each has a cache line.
    _Alignas(64) const heed_draw_pass* pass;
    const heed_draw_scratch* scratch;
    /// Null if the world has no proxies.
    heed_proxy_resolver* resolver;
    heed_fade_frame fade_frame;
    uint32_t index;
} draw_cull_job;

// ---- Proxies ----

static const uint32_t* get_leaf_proxy_links(const heed_store* store, const heed_draw_leaf* leaf,
                                            uint32_t scratch[HEED_BLOCK]) {
    if (leaf->indices == NULL) {
        return store->proxy_links + leaf->first_index;
    }
    for (uint64_t lanes = leaf->block.lanes; lanes != 0;) {
        uint32_t lane = heed_pop_lowest_bit(&lanes);
        scratch[lane] = store->proxy_links[leaf->indices[lane]];
    }
    return scratch;
}

/// Removes from the tests what proxies leave undrawn. It comes before occlusion, which costs more.
static heed_resolved_lanes resolve_leaf_proxies(heed_proxy_resolver* resolver, const heed_store* store,
                                                const heed_draw_leaf* leaf, const uint32_t* links, uint64_t in_range,
                                                heed_leaf_tests* tests) {
    uint64_t candidates = 0;
    if (leaf->properties->overrides & HEED_OVERRIDE_ALWAYS_VISIBLE) {
        candidates = heed_find_always_visible(store, leaf, in_range);
    }
    for (uint32_t i = 0; i < tests->count; i++) {
        candidates |= tests->visible[i];
    }
    heed_resolved_lanes resolved = heed_proxy_resolver_filter(resolver, links, candidates);
    for (uint32_t i = 0; i < tests->count; i++) {
        tests->visible[i] &= resolved.drawn;
    }
    return resolved;
}

// ---- Items ----

/// `block` is the leaf's position among the item's output blocks, and the scratch has the results of its node.
static void cull_draw_leaf(draw_cull_job* job, const heed_draw_item* item, const heed_draw_leaf* leaf, uint32_t block) {
    const heed_draw_pass* pass = job->pass;
    const heed_draw_scratch* scratch = job->scratch;
    const heed_child_tests* results = scratch->child_tests;
    heed_leaf_tests tests;
    heed_block_measurements measurements;
    tests.count =
        heed_draw_pass_select_tests(pass, item->tests, results, block % HEED_FANOUT, tests.items, tests.visits);
    uint64_t lanes =
        pass->kernels->cull_block(&pass->context, &leaf->block, tests.items, tests.count, &measurements, tests.visible);
    uint32_t link_scratch[HEED_BLOCK];
    const uint32_t* links = NULL;
    heed_resolved_lanes resolved = {0};
    if (job->resolver != NULL && lanes != 0) {
        links = get_leaf_proxy_links(item->store, leaf, link_scratch);
        resolved = resolve_leaf_proxies(job->resolver, item->store, leaf, links, lanes, &tests);
        lanes = resolved.drawn;
    }
    lanes = lanes != 0 ? heed_refine_visible_lanes(pass, item->store, leaf, lanes, scratch->testers, &tests) : 0;
    if (lanes == 0) {
        return;
    }
    size_t first_position = (size_t)(item->first_output_block + block) * HEED_BLOCK;
    heed_unsorted_draws output = heed_unsorted_draws_offset(pass->output, first_position);
    lanes = heed_choose_leaf_levels(pass, item->store, leaf, lanes, &measurements, &job->fade_frame, output);
    if (resolved.fading != 0) {
        heed_proxy_resolver_apply_fades(job->resolver, links, resolved.fading & lanes, output);
    }
    heed_draw_visit* visits = (heed_draw_visit*)pass->visits.items + item->first_visit;
    uint64_t* masks = pass->masks.items;
    for (uint32_t i = 0; i < tests.count; i++) {
        heed_draw_visit* visit = &visits[tests.visits[i]];
        uint64_t drawn = masks[visit->first_mask + block] = tests.visible[i] & lanes;
        visit->blocks |= (uint64_t)(drawn != 0) << block;
        visit->draw_count += heed_count_bits(drawn);
    }
}

static void cull_node_item(draw_cull_job* job, const heed_draw_item* item) {
    const heed_draw_pass* pass = job->pass;
    const heed_store* store = item->store;
    const uint32_t* children = store->forest.nodes[item->node].children;
    uint64_t lanes = heed_draw_pass_test_node(pass, store, item->node, item->tests, job->scratch);
    while (lanes != 0) {
        uint32_t lane = heed_pop_lowest_bit(&lanes), block = children[lane];
        const heed_block* header = &store->blocks[block];
        heed_draw_leaf leaf = {.block = {store->shape, heed_store_get_bounds(store, block * HEED_BLOCK),
                                         &heed_get_range_cache(&pass->ranges, store)->limits[block], header->live},
                               .properties = &header->summary.properties,
                               .first_index = block * HEED_BLOCK};
        cull_draw_leaf(job, item, &leaf, lane);
    }
}

/// Culls up to eight temporary leaves, from output block `first_block` on, as if they were the children of a node.
static void cull_temporary_node(draw_cull_job* job, const heed_draw_item* item, const heed_mover_set* movers,
                                uint32_t first_block) {
    const heed_draw_pass* pass = job->pass;
    const heed_draw_scratch* scratch = job->scratch;
    heed_temporary_leaf* leaves = scratch->movers->leaves;
    heed_boxes8 boxes = {0};
    heed_properties8 properties = {0};
    heed_node_children children = {.boxes = &boxes, .properties = &properties};
    for (uint32_t lane = 0, first = first_block * HEED_BLOCK; lane < HEED_FANOUT && first < movers->count;
         lane++, first += HEED_BLOCK) {
        uint32_t count = heed_min(movers->count - first, HEED_BLOCK);
        heed_boxes8_set(&boxes, lane,
                        heed_fill_temporary_leaf(pass, item->store, movers->indices + first, count, &leaves[lane]));
        properties.any_layers[lane] = movers->properties.any_layers;
        properties.overrides[lane] = (uint8_t)movers->properties.overrides;
        children.unlimited_layers[lane] = HEED_ALL_LAYERS;
        children.lanes |= 1u << lane;
    }
    uint64_t lanes = heed_draw_pass_test_children(pass, &children, true, item->tests, scratch);
    while (lanes != 0) {
        uint32_t lane = heed_pop_lowest_bit(&lanes);
        heed_draw_leaf leaf = {
            .block = {item->store->shape, leaves[lane].bounds, NULL, heed_low_bits(leaves[lane].count)},
            .properties = &movers->properties,
            .indices = leaves[lane].indices};
        cull_draw_leaf(job, item, &leaf, first_block + lane);
    }
}

static void run_draw_cull_job(void* argument) {
    draw_cull_job* job = argument;
    const heed_draw_pass* pass = job->pass;
    const heed_draw_scratch* scratch = job->scratch;
    const heed_draw_item* items = pass->items.items;
    for (const heed_draw_item* item = items; item < items + pass->items.count; item++) {
        if (item->job != job->index) {
            continue;
        }
        if (pass->has_occlusion) {
            heed_draw_pass_reset_item_credit(pass, item, scratch->testers);
        }
        if (item->node != HEED_NONE) {
            cull_node_item(job, item);
            continue;
        }
        heed_mover_set movers = heed_select_movers(pass, item, scratch->movers);
        for (uint32_t block = 0; block * HEED_BLOCK < movers.count; block += HEED_FANOUT) {
            cull_temporary_node(job, item, &movers, block);
        }
    }
}

heed_result heed_draw_pass_cull(heed_draw_pass* pass, const heed_workers* workers, uint32_t job_count,
                                heed_proxy_resolver* resolvers, heed_fade_frame* fade_frame) {
    const heed_store_def* def = &pass->stores->def;
    HEED_TRY(heed_draw_list_reserve_history(pass->list, def->slots->capacity));
    bool has_movers = pass->stores[0].tested_blocks.count + pass->stores[1].tested_blocks.count > 0;
    draw_cull_job jobs[HEED_MAX_JOBS];
    for (uint32_t i = 0; i < job_count; i++) {
        heed_draw_scratch* scratch = &pass->scratch[i];
        HEED_TRY(heed_grow(def->allocator, &scratch->child_tests, HEED_MAX_VIEWS, sizeof *scratch->child_tests, 0));
        HEED_TRY(heed_grow(def->allocator, &scratch->movers, has_movers, sizeof *scratch->movers, 0));
        jobs[i] = (draw_cull_job){pass, scratch, resolvers != NULL ? &resolvers[i] : NULL, *fade_frame, i};
    }
    HEED_TRY(heed_draw_pass_share_occlusion_credit(pass, job_count));
    if (pass->items.count > 0) {
        heed_run_jobs(workers, run_draw_cull_job, jobs, sizeof jobs[0], job_count);
    }
    heed_draw_pass_end_occlusion(pass, job_count);
    for (uint32_t i = 0; i < job_count; i++) {
        fade_frame->nearest_distance =
            heed_min_float(fade_frame->nearest_distance, jobs[i].fade_frame.nearest_distance);
    }
    return HEED_OK;
}
