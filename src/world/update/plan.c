#include "world/update/plan.h"

#include "world/tree/tree.h"
#include "world/update/view_shadows.h"

typedef struct plan_traversal {
    const heed_store* store;
    const heed_state_table* state_table;
    heed_view_record* record;
    heed_prover* prove;
    heed_bitset* planned_leaves;
} plan_traversal;

static heed_frustum_class get_lane_frustum_class(const heed_proof* proof, uint32_t lane) {
    return (proof->inside >> lane & 1) * HEED_INSIDE + (proof->outside >> lane & 1) * HEED_OUTSIDE;
}

static void plan_leaf(const plan_traversal* traversal, uint32_t leaf, heed_frustum_class frustum_class, float slack) {
    static const uint8_t plans[] = {[HEED_UNDECIDED] = HEED_PLAN_TEST_UNDECIDED,
                                    [HEED_INSIDE] = HEED_PLAN_TEST_INSIDE,
                                    [HEED_OUTSIDE] = HEED_PLAN_TEST_OUTSIDE};
    heed_safe_distance safe_distance = traversal->state_table->safe_distances[leaf];
    // Both comparisons are evaluated, so that there is one unpredictable branch and not two.
    bool is_safe = safe_distance.frustum_class == frustum_class;
    is_safe &= safe_distance.expiry > traversal->record->safe_distances.displacement + slack;
    if (!is_safe || !heed_view_record_can_use_safe_distance(traversal->record, frustum_class)) {
        traversal->state_table->plans[leaf] = plans[frustum_class];
        heed_bitset_add(traversal->planned_leaves, leaf);
        traversal->record->planned_leaf_count += frustum_class != HEED_OUTSIDE;
        HEED_PREFETCH(&traversal->store->blocks[leaf]);
        HEED_PREFETCH(traversal->state_table->states + leaf * HEED_BLOCK);
    }
}

static void prefetch_forest_node(const heed_forest* forest, uint32_t node_index) {
    heed_prefetch_range(&forest->nodes[node_index], sizeof *forest->nodes);
    heed_prefetch_range(&forest->properties[node_index], sizeof *forest->properties);
}

static heed_proof prove_node(const plan_traversal* traversal, uint32_t node_index, const heed_state* states,
                             heed_frustum_class frustum_class) {
    const heed_forest* forest = &traversal->store->forest;
    return traversal->prove(&traversal->record->classifier, &forest->nodes[node_index].boxes,
                            &forest->properties[node_index], states, frustum_class);
}

/// Those of `lanes` that had no visible member. After a cut that says nothing, so the jobs try each leaf instead.
static uint32_t find_likely_hidden_leaves(const plan_traversal* traversal, const heed_box_node* node, uint64_t lanes) {
    uint32_t found = 0;
    while (lanes != 0 && !traversal->record->depth_buffer.history.is_cut) {
        uint32_t lane = heed_pop_lowest_bit(&lanes), leaf = node->children[lane];
        uint64_t visible = traversal->store->def.kernels->match(traversal->state_table->states + leaf * HEED_BLOCK,
                                                                heed_visibility_filter(HEED_VISIBLE));
        found |= (uint32_t)((visible & traversal->store->blocks[leaf].live) == 0) << lane;
    }
    return found;
}

/// Returns those of the node's children in `lanes` that the view's depth buffer hides or its light drops.
static uint32_t find_hidden_children(const plan_traversal* traversal, const heed_box_node* node, uint32_t lanes) {
    heed_view_record* record = traversal->record;
    uint32_t hidden = record->has_light ? heed_view_record_find_dropped_regions(record, node, lanes) : 0;
    if (record->is_occluding) {
        lanes = node->has_leaves ? find_likely_hidden_leaves(traversal, node, lanes & ~hidden) : lanes & ~hidden;
        hidden |= heed_find_occluded_regions(&record->occlusion.tester, &node->boxes, lanes, node->has_leaves);
    }
    return hidden;
}

/// Adds occlusion and the light to a proof. A child that they hide counts as outside. Any other may hold objects that
/// they now hide, so it cannot be proved to stay visible.
static void apply_hiding_to_proof(const plan_traversal* traversal, uint32_t node_index, const heed_state* states,
                                  heed_proof* proof) {
    const heed_box_node* node = &traversal->store->forest.nodes[node_index];
    // An object whose distance overflows is never occluded.
    uint32_t measurable = 0;
    for (uint32_t lane = 0; lane < HEED_FANOUT; lane++) {
        proof->holds &= ~((uint32_t)heed_state_is_visible(states[lane]) << lane);
        measurable |= (uint32_t)(proof->slack[lane] < INFINITY) << lane;
    }
    uint32_t candidates = (uint32_t)heed_low_bits(node->count) & measurable & ~proof->outside & ~proof->holds;
    uint32_t hidden = find_hidden_children(traversal, node, candidates);
    if (hidden != 0) {
        proof->holds |= hidden & prove_node(traversal, node_index, states, HEED_OUTSIDE).holds;
        proof->outside |= hidden;
        proof->inside &= ~hidden;
    }
}

/// Returns the node's shared state. A leaf that is to be tested counts as mixed: if it turns out not to be, the next
/// update's walk passes that up.
static heed_state plan_node(const plan_traversal* traversal, uint32_t node_index, heed_frustum_class frustum_class) {
    const heed_box_node* node = &traversal->store->forest.nodes[node_index];
    const heed_state* known =
        node->has_leaves ? traversal->state_table->block_states : traversal->state_table->node_states;
    uint64_t lanes = heed_low_bits(node->count);
    heed_state states[HEED_FANOUT];
    HEED_UNROLL
    for (uint32_t lane = 0; lane < HEED_FANOUT; lane++) {
        states[lane] = known[node->children[lane < node->count ? lane : 0]];
    }
    heed_proof proof = prove_node(traversal, node_index, states, frustum_class);
    if (heed_view_record_hides_within_planes(traversal->record) && frustum_class != HEED_OUTSIDE) {
        apply_hiding_to_proof(traversal, node_index, states, &proof);
    }
    for (uint64_t undecided = node->has_leaves ? 0 : lanes & ~(uint64_t)proof.holds; undecided != 0;) {
        prefetch_forest_node(&traversal->store->forest, node->children[heed_pop_lowest_bit(&undecided)]);
    }
    for (uint64_t undecided = lanes & ~(uint64_t)proof.holds; undecided != 0;) {
        uint32_t lane = heed_pop_lowest_bit(&undecided);
        if (node->has_leaves) {
            plan_leaf(traversal, node->children[lane], get_lane_frustum_class(&proof, lane), proof.slack[lane]);
            states[lane] = HEED_STATE_MIXED;
        } else {
            states[lane] = plan_node(traversal, node->children[lane], get_lane_frustum_class(&proof, lane));
        }
    }
    bool is_shared = true;
    for (uint32_t lane = 1; lane < node->count; lane++) {
        is_shared &= states[lane] == states[0];
    }
    return traversal->state_table->node_states[node_index] = is_shared ? states[0] : HEED_STATE_MIXED;
}

static bool is_view_settled(const heed_view_record* record) {
    return heed_view_record_hides_within_planes(record) && !record->has_changed &&
           (!record->is_occluding || record->depth_buffer.history.is_settled);
}

/// A settled view's states can change only in the leaves that have.
static void plan_changed_leaves(const heed_world* world, const plan_traversal* traversal) {
    const heed_store* store = traversal->store;
    for (uint32_t block = 0; block < store->block_capacity; block++) {
        if (HEED_UNLIKELY(heed_world_may_have_changed_block(world, store, block)) && heed_store_is_leaf(store, block)) {
            heed_tree_invalidate_node_states(store, traversal->state_table, store->blocks[block].parent);
            plan_leaf(traversal, block, HEED_UNDECIDED, 0);
        }
    }
}

/// Which of the 64 blocks from `first` are outside the trees and need a visit. With no views, only new objects do.
static uint64_t plan_mover_blocks(const heed_world* world, const heed_store* store, uint32_t first) {
    uint64_t blocks = store->tested_blocks.words[first / 64], planned = 0;
    if (world->views.count > 0) {
        return blocks;
    }
    while (blocks != 0 && world->combination.has_new_objects) {
        uint32_t bit = heed_pop_lowest_bit(&blocks);
        planned |= (uint64_t)heed_world_may_have_new_objects(world, store, first + bit) << bit;
    }
    return planned;
}

static uint64_t plan_store(heed_world* world, const heed_store* store) {
    heed_work_list* work = &world->work;
    for (uint32_t i = 0; i < world->views.count; i++) {
        heed_view_record* record = world->views.items[i];
        plan_traversal traversal = {store, &store->state_tables.items[record->state_table], record,
                                    heed_get_prover(world->kernels->name), &work->planned_leaves};
        if (is_view_settled(record)) {
            plan_changed_leaves(world, &traversal);
            continue;
        }
        for (uint32_t tree = 0; tree < HEED_TREE_COUNT; tree++) {
            if (store->forest.roots[tree] != HEED_NONE) {
                plan_node(&traversal, store->forest.roots[tree], HEED_UNDECIDED);
            }
        }
    }
    // In ascending order, which is the order of memory.
    uint32_t count = work->starts[store->shape];
    for (uint32_t first = 0; first < store->block_capacity; first += 64) {
        uint64_t blocks = work->planned_leaves.words[first / 64] | plan_mover_blocks(world, store, first);
        if (world->combination.must_combine_all) {
            blocks = ~store->free_blocks.words[first / 64] & heed_low_bits(store->block_capacity - first);
        }
        while (blocks != 0) {
            work->blocks[count++] = first + heed_pop_lowest_bit(&blocks);
        }
    }
    work->starts[store->shape + 1] = count;
    // For all the views that use it, the broad phase takes about as long as one view's tests.
    uint32_t pass_count = world->views.count - world->mover_grid.view_count + (world->mover_grid.view_count > 0);
    uint64_t tests = work->planned_leaves.count + (uint64_t)store->tested_blocks.count * pass_count;
    heed_bitset_clear(&work->planned_leaves);
    return tests * HEED_BLOCK;
}

uint64_t heed_world_plan_work(heed_world* world) {
    heed_mover_grid_build(&world->mover_grid, world->stores, &world->views);
    uint64_t tests = 0;
    for (heed_shape shape = 0; shape < HEED_SHAPE_COUNT; shape++) {
        tests += plan_store(world, &world->stores[shape]);
    }
    for (uint32_t i = 0; i < world->views.count; i++) {
        world->views.items[i]->has_changed = false;
    }
    return tests;
}
