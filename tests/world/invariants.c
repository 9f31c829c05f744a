// Only fields and inline functions are used, since a shared library hides the rest.
#include "world/invariants.h"

#include "support/check.h"
#include "world/world.h"

// ---- Summaries ----

static heed_summary get_lane_summary(const heed_forest* forest, uint32_t node, uint32_t lane) {
    const heed_properties8* t = &forest->properties[node];
    return (heed_summary){
        heed_boxes8_get(&forest->nodes[node].boxes, lane),
        {t->min_scale[lane], t->max_scale[lane], t->any_layers[lane], t->all_layers[lane], t->overrides[lane]}};
}

static heed_summary summarize_object(const heed_store* store, uint32_t index) {
    const void* bounds = heed_store_get_bounds(store, index);
    heed_vec3 c = heed_store_get_center(store, index);
    float r = store->shape == HEED_SHAPE_SPHERE ? ((const heed_sphere*)bounds)->radius : 0;
    heed_box round_sphere = {{c.x - r, c.y - r, c.z - r}, {c.x + r, c.y + r, c.z + r}};
    uint32_t layers = store->layers[index];
    uint32_t overrides = (layers == 0 ? HEED_OVERRIDE_NO_LAYERS : 0) |
                         (store->flags[index] & HEED_FLAG_ALWAYS_VISIBLE ? HEED_OVERRIDE_ALWAYS_VISIBLE : 0);
    return (heed_summary){store->shape == HEED_SHAPE_BOX ? *(const heed_box*)bounds : round_sphere,
                          {store->scales[index], store->scales[index], layers, layers, overrides}};
}

static bool box_covers(heed_box a, heed_box b) {
    return a.min.x <= b.min.x && a.min.y <= b.min.y && a.min.z <= b.min.z && a.max.x >= b.max.x && a.max.y >= b.max.y &&
           a.max.z >= b.max.z;
}

static bool properties_cover(heed_properties a, heed_properties b) {
    return a.min_scale <= b.min_scale && a.max_scale >= b.max_scale && (b.any_layers & ~a.any_layers) == 0 &&
           (a.all_layers & ~b.all_layers) == 0 && (b.overrides & ~a.overrides) == 0;
}

/// A null summary stands above the root and the dynamic set.
static bool covers(const heed_summary* a, const heed_summary* b) {
    return a == NULL || (box_covers(a->bounds, b->bounds) && properties_cover(a->properties, b->properties));
}

// ---- Stores ----

/// What a traversal has visited.
typedef struct traversal_counts {
    uint32_t objects, blocks, nodes, queued;
} traversal_counts;

static void check_block(const heed_store* store, uint32_t block_index, const heed_summary* above,
                        traversal_counts* found) {
    const heed_block* block = &store->blocks[block_index];
    bool is_leaf = above != NULL;
    CHECK(heed_store_is_leaf(store, block_index) == is_leaf && block->kind != HEED_BLOCK_FREE);
    bool is_dirty = heed_bitset_has(&store->forest.dirty_leaves, block_index);
    CHECK(block->live != 0 || is_dirty);
    bool may_exceed_bounds = store->def.indexes_movers && is_dirty;
    CHECK(!is_leaf || (covers(above, &block->summary) && (may_exceed_bounds || covers(&block->summary, above))));
    found->blocks++;
    for (uint64_t live = block->live; live != 0; found->objects++) {
        uint32_t index = block_index * HEED_BLOCK + heed_pop_lowest_bit(&live);
        heed_slot slot = store->def.slots->items[store->ids[index].slot];
        CHECK(slot.generation % 2 == 1 && slot.generation == store->ids[index].generation);
        CHECK_EQUAL(slot.location, heed_make_location(store->shape, index));
        uint8_t flags = store->flags[index];
        CHECK(((flags & HEED_FLAG_IN_TREE) != 0) == is_leaf && !(flags & HEED_FLAG_LISTED));
        // Otherwise upkeep would never take out a member that has moved.
        CHECK(!is_leaf || heed_flags_are_resting(flags) || is_dirty || flags & HEED_FLAG_QUEUED);
        found->queued += (flags & HEED_FLAG_QUEUED) != 0;
        heed_summary object = summarize_object(store, index);
        CHECK(covers(above, &object) && properties_cover(block->summary.properties, object.properties));
        for (const heed_state_table* state_table = store->state_tables.items;
             state_table < store->state_tables.items + store->state_tables.count; state_table++) {
            CHECK(state_table->block_states[block_index] == HEED_STATE_MIXED ||
                  state_table->block_states[block_index] == state_table->states[index]);
            CHECK(state_table->safe_distances[block_index].expiry == 0 || block->has_cached_results);
            CHECK(state_table->levels == NULL || state_table->level_caches[block_index].expiry == 0 ||
                  block->has_cached_results);
        }
    }
}

/// Returns the levels of nodes from this one down.
static uint32_t check_node(const heed_store* store, uint32_t node_index, const heed_summary* above,
                           traversal_counts* found) {
    const heed_forest* forest = &store->forest;
    const heed_box_node* node = &forest->nodes[node_index];
    CHECK(node->count >= 1 && node->count <= HEED_FANOUT && !heed_bitset_has(&forest->free_nodes, node_index));
    found->nodes++;
    uint32_t levels_below = 0;
    for (uint32_t lane = 0; lane < node->count; lane++) {
        uint32_t child = node->children[lane];
        heed_summary summary = get_lane_summary(forest, node_index, lane);
        CHECK(covers(above, &summary));
        CHECK_EQUAL(node->has_leaves ? store->blocks[child].parent : forest->nodes[child].parent, node_index);
        for (const heed_state_table* state_table = store->state_tables.items;
             state_table < store->state_tables.items + store->state_tables.count; state_table++) {
            heed_state below = (node->has_leaves ? state_table->block_states : state_table->node_states)[child];
            CHECK(state_table->node_states[node_index] == HEED_STATE_MIXED ||
                  state_table->node_states[node_index] == below);
        }
        if (node->has_leaves) {
            check_block(store, child, &summary, found);
        } else {
            uint32_t levels = check_node(store, child, &summary, found);
            CHECK(lane == 0 || levels == levels_below);
            levels_below = levels;
        }
    }
    return levels_below + 1;
}

static void check_bitset(const heed_bitset* set) {
    uint32_t count = 0;
    for (uint32_t word = 0; word < set->word_count; word++) {
        count += heed_count_bits(set->words[word]);
    }
    CHECK(set->count == count && heed_bitset_next(set, 0) >= set->lower_bound);
}

static uint32_t check_store(const heed_store* store) {
    const heed_forest* forest = &store->forest;
    traversal_counts found = {0};
    uint32_t levels = 0, hole_count = 0;
    for (const uint32_t* root = forest->roots; root < forest->roots + HEED_TREE_COUNT; root++) {
        CHECK(*root == HEED_NONE || forest->nodes[*root].parent == HEED_NONE);
        levels = heed_max(levels, *root != HEED_NONE ? check_node(store, *root, NULL, &found) : 0);
    }
    CHECK_EQUAL(found.objects, store->resting_count);
    CHECK_EQUAL(found.nodes + forest->free_nodes.count, heed_forest_compute_node_capacity(store->block_capacity));

    for (uint32_t block_index = 0; block_index < store->block_capacity; block_index++) {
        const heed_block* block = &store->blocks[block_index];
        bool is_dynamic = block->kind == HEED_BLOCK_DYNAMIC, has_rows = block->kind == HEED_BLOCK_ROWS;
        CHECK(heed_bitset_has(&store->tested_blocks, block_index) == (is_dynamic || has_rows));
        CHECK(heed_bitset_has(&store->dynamic_blocks, block_index) == is_dynamic);
        if (is_dynamic || has_rows) {
            check_block(store, block_index, NULL, &found);
        }
        hole_count += is_dynamic ? heed_count_bits(~block->live) : 0;
        CHECK(!has_rows || heed_store_get_row_block(store, block->parent * HEED_BLOCK) == block_index);
        CHECK(heed_bitset_has(&store->blocks_with_holes, block_index) == (is_dynamic && block->live != UINT64_MAX));
        CHECK(!heed_bitset_has(&forest->dirty_leaves, block_index) || heed_store_is_leaf(store, block_index));
        CHECK(!heed_bitset_has(&forest->thin_leaves, block_index) || heed_store_is_leaf(store, block_index));
        CHECK(heed_bitset_has(&store->free_blocks, block_index) == (block->kind == HEED_BLOCK_FREE));
        CHECK(block->kind != HEED_BLOCK_FREE || block->live == 0);
        for (uint32_t state_table = 0; state_table < store->state_tables.count; state_table++) {
            CHECK_EQUAL(store->state_tables.items[state_table].plans[block_index], HEED_PLAN_SKIP);
        }
    }
    for (uint32_t i = 0; i < store->row_block_count; i++) {
        uint32_t block_index = store->row_blocks[i];
        CHECK(block_index == HEED_NONE ||
              (store->blocks[block_index].kind == HEED_BLOCK_ROWS && store->blocks[block_index].parent == i));
    }
    CHECK(found.objects == store->object_count && hole_count == store->hole_count);
    CHECK(found.queued <= forest->moved_count && forest->moved_count <= forest->moved_capacity);
    CHECK_EQUAL(found.blocks + store->free_blocks.count, store->block_capacity);

    const heed_bitset* sets[] = {&store->free_blocks,   &store->tested_blocks, &store->blocks_with_holes,
                                 &forest->dirty_leaves, &forest->thin_leaves,  &forest->free_nodes};
    for (size_t i = 0; i < COUNT_OF(sets); i++) {
        check_bitset(sets[i]);
    }
    return levels;
}

// ---- The world ----

/// Every index has been seen to point at its own slot, so equal counts show that every slot points back.
static void check_slots(const heed_slots* slots, uint32_t object_count) {
    uint32_t used_count = 0, retired_count = 0;
    for (uint32_t slot = 0; slot < slots->count; slot++) {
        used_count += slots->items[slot].generation % 2;
        retired_count += slots->items[slot].generation == 0;
    }
    CHECK(used_count == object_count && used_count + retired_count + slots->free_count == slots->count);
    for (uint32_t i = 0, slot = slots->first_free; i < slots->free_count; i++, slot = slots->items[slot].location) {
        CHECK(slot < slots->count && slots->items[slot].generation % 2 == 0);
    }
}

uint32_t check_invariants(const heed_world* world) {
    uint32_t levels = 0;
    for (heed_shape shape = 0; shape < HEED_SHAPE_COUNT; shape++) {
        CHECK_EQUAL(world->stores[shape].state_tables.count, 1 + world->views.count + world->views.removed_count);
        levels = heed_max(levels, check_store(&world->stores[shape]));
    }
    CHECK_EQUAL(world->work.planned_leaves.count, 0);
    check_slots(&world->slots, heed_world_count_objects(world));
    for (uint32_t i = 0; i < world->views.count; i++) {
        const heed_view_record* record = world->views.items[i];
        CHECK(record->state_table == i + 1 && world->views.by_slot[record->snapshot.id.slot] == record);
    }
    return levels;
}
