#include "world/tree/pack.h"

#include "world/tree/tree.h"

/// Objects in `source` that have been partitioned into `leaf_count` parts.
typedef struct leaf_packing {
    heed_store* store;
    const heed_store* source;
    const heed_item* items;
    uint32_t count, leaf_count;
} leaf_packing;

static heed_item make_object_item(const heed_store* store, uint32_t index) {
    return heed_make_item(heed_store_get_center(store, index), index);
}

static float get_object_size(const heed_store* store, uint32_t index) {
    return heed_box_longest_side(heed_store_get_box(store, index));
}

/// The size above which one of these neighbours would stretch its leaf. Fewer than half are above it.
static double find_size_limit(const heed_store* store, const heed_item* items, uint32_t count) {
    heed_box centers = HEED_NO_BOX;
    double total_size = 0;
    for (uint32_t i = 0; i < count; i++) {
        heed_vec3 center = {items[i].center[0], items[i].center[1], items[i].center[2]};
        centers = heed_box_union(centers, (heed_box){center, center});
        total_size += get_object_size(store, items[i].value);
    }
    // Game levels are mostly flat, so a leaf's share of the width is about the square root of its share of the objects.
    return heed_box_longest_side(centers) * sqrt((double)HEED_LEAF_FILL / count) + 2 * total_size / count;
}

static void pack_leaf(const leaf_packing* pack, uint32_t part, uint32_t node) {
    heed_store* store = pack->store;
    uint32_t leaf = heed_store_allocate_block(store, HEED_BLOCK_LEAF, 0), index = leaf * HEED_BLOCK;
    uint32_t end = heed_partition_get_start(pack->count, pack->leaf_count, part + 1);
    for (uint32_t i = heed_partition_get_start(pack->count, pack->leaf_count, part); i < end; i++, index++) {
        heed_store_copy(store, index, pack->source, pack->items[i].value);
        if (!heed_flags_are_resting(store->flags[index])) {
            heed_bitset_add(&store->forest.dirty_leaves, leaf);
        }
    }
    for (uint32_t i = 0; i < store->state_tables.count; i++) {
        heed_store_update_shared_state(store, &store->state_tables.items[i], leaf);
    }
    heed_tree_attach(store, node, leaf);
}

// ---- One node ----

/// Moves the members that are much larger than their neighbours to the dynamic set, from which they will be inserted
/// again. Returns how many items stay.
static uint32_t evict_oversized(heed_store* store, heed_item* items, uint32_t count, uint32_t reserved_blocks) {
    double limit = find_size_limit(store, items, count);
    uint32_t retained_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t index = items[i].value;
        if (get_object_size(store, index) > limit && store->flags[index] & HEED_FLAG_IN_TREE &&
            heed_store_count_available_blocks(store) > reserved_blocks) {
            heed_store_relocate(store, heed_store_find_dynamic_index(store), index);
        } else {
            items[retained_count++] = items[i];
        }
    }
    return retained_count;
}

uint32_t heed_tree_repack_node(heed_store* store, uint32_t node, const uint32_t* inserted_indices,
                               uint32_t inserted_count) {
    HEED_ASSERT(inserted_count <= HEED_BLOCK);
    const heed_box_node old = store->forest.nodes[node];
    heed_item items[(HEED_FANOUT + 1) * HEED_BLOCK];
    uint32_t count = 0;
    for (; count < inserted_count; count++) {
        items[count] = make_object_item(store, inserted_indices[count]);
    }
    for (uint32_t lane = 0; lane < old.count; lane++) {
        for (uint64_t live = store->blocks[old.children[lane]].live; live != 0;) {
            uint32_t index = old.children[lane] * HEED_BLOCK + heed_pop_lowest_bit(&live);
            HEED_PREFETCH(&store->def.slots->items[store->ids[index].slot]);
            items[count++] = make_object_item(store, index);
        }
    }
    uint32_t max_leaf_count = heed_divide_up(count, HEED_LEAF_FILL);
    uint32_t usable = inserted_count == 0 ? store->free_blocks.count : heed_store_count_available_blocks(store);
    if (count == 0 || usable < max_leaf_count || (max_leaf_count > HEED_FANOUT && !heed_tree_can_split(store, node))) {
        return 0;
    }

    count = evict_oversized(store, items, count, max_leaf_count);
    leaf_packing pack = {store, store, items, count, heed_divide_up(count, HEED_LEAF_FILL)};
    bool splits = pack.leaf_count > HEED_FANOUT;
    heed_partition(items, count, pack.leaf_count, 1);
    uint32_t sibling = splits ? heed_tree_allocate_node(store, true) : node;
    store->forest.nodes[node].count = 0;
    for (uint32_t part = 0; part < pack.leaf_count; part++) {
        pack_leaf(&pack, part, part < pack.leaf_count / 2 ? node : sibling);
    }
    for (uint32_t i = 0; i < inserted_count; i++) {
        heed_store_release_index(store, inserted_indices[i]);
    }
    store->object_count -= count - inserted_count;
    store->resting_count -= count - inserted_count;
    for (uint32_t lane = 0; lane < old.count; lane++) {
        store->blocks[old.children[lane]].live = 0;
        heed_store_free_block(store, old.children[lane]);
    }
    if (splits) {
        heed_tree_add_sibling(store, node, sibling);
    } else {
        heed_tree_invalidate_shared_states(store, node);
        heed_tree_refit_ancestors(store, node);
    }
    return count;
}

// ---- A whole store ----

/// A node over the parts from `first_part`, with up to `span` of them under each child.
static uint32_t pack_subtree(const leaf_packing* pack, uint32_t first_part, uint32_t span) {
    uint32_t node = heed_tree_allocate_node(pack->store, span == 1);
    uint32_t end = heed_min(first_part + HEED_FANOUT * span, pack->leaf_count);
    for (uint32_t part = first_part; part < end; part += span) {
        if (span == 1) {
            pack_leaf(pack, part, node);
        } else {
            heed_tree_attach(pack->store, node, pack_subtree(pack, part, span / HEED_FANOUT));
        }
    }
    return node;
}

/// Moves the items that are larger than `max_size`, or too large for their part, to the end. Returns how many others
/// there are.
static uint32_t partition_oversized_items(const heed_store* source, heed_item* items, uint32_t count, float max_size) {
    uint32_t leaf_count = heed_divide_up(count, HEED_LEAF_FILL), retained_count = 0;
    for (uint32_t part = 0; part < leaf_count; part++) {
        uint32_t begin = heed_partition_get_start(count, leaf_count, part),
                 end = heed_partition_get_start(count, leaf_count, part + 1);
        double limit = fmin(find_size_limit(source, items + begin, end - begin), max_size);
        for (uint32_t i = begin; i < end; i++) {
            heed_item item = items[i];
            if (!(get_object_size(source, item.value) > limit)) {
                items[i] = items[retained_count];
                items[retained_count++] = item;
            }
        }
    }
    return retained_count;
}

static float compute_size_class_limit(heed_size_class* size_class, const heed_store* source, const heed_item* items,
                                      uint32_t count) {
    if (!heed_store_has_size_classes(source)) {
        return INFINITY;
    }
    for (uint32_t i = 0; i < count; i++) {
        heed_size_class_add(size_class, get_object_size(source, items[i].value));
    }
    return heed_size_class_get_limit(size_class);
}

static void pack_trees(heed_store* store, const heed_store* source, heed_item* items, uint32_t count) {
    for (uint32_t tree = 0; count > 0; tree++) {
        float max_size = compute_size_class_limit(&store->forest.size_classes[tree], source, items, count);
        heed_partition(items, count, heed_divide_up(count, HEED_LEAF_FILL), HEED_FANOUT);
        uint32_t retained_count =
            heed_store_is_last_tree(store, tree) ? count : partition_oversized_items(source, items, count, max_size);
        leaf_packing pack = {store, source, items, retained_count, heed_divide_up(retained_count, HEED_LEAF_FILL)};
        if (retained_count < count) {
            heed_partition(items, retained_count, pack.leaf_count, HEED_FANOUT);
        }
        uint32_t span = 1;
        while (span * HEED_FANOUT < pack.leaf_count) {
            span *= HEED_FANOUT;
        }
        store->forest.roots[tree] = pack_subtree(&pack, 0, span);
        items += retained_count;
        count -= retained_count;
    }
}

static void copy_row_blocks(heed_store* store, const heed_store* source) {
    for (uint32_t i = 0; i < source->row_block_count; i++) {
        uint32_t old = source->row_blocks[i];
        if (old != HEED_NONE) {
            uint32_t block = store->row_blocks[i] = heed_store_allocate_block(store, HEED_BLOCK_ROWS, 0);
            store->blocks[block].parent = i;
            for (uint64_t live = source->blocks[old].live; live != 0;) {
                uint32_t lane = heed_pop_lowest_bit(&live);
                heed_store_copy(store, block * HEED_BLOCK + lane, source, old * HEED_BLOCK + lane);
            }
        }
    }
}

void heed_tree_pack_store(heed_store* store, heed_store* source, heed_item* items) {
    // Moving objects are laid out in slot order, which is the order that games tend to move them in.
    const heed_slots* slots = source->def.slots;
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < slots->count; slot++) {
        heed_slot entry = slots->items[slot];
        uint32_t index = heed_location_get_index(entry.location);
        if (entry.generation % 2 == 0 || heed_location_get_shape(entry.location) != source->shape ||
            source->blocks[index / HEED_BLOCK].kind == HEED_BLOCK_ROWS) {
            continue;
        }
        uint8_t flags = source->flags[index];
        if (heed_flags_are_resting(flags) || flags & HEED_FLAG_STATIC || source->def.indexes_movers) {
            source->flags[index] = (flags | HEED_FLAG_IDLE) & (uint8_t)~HEED_FLAG_QUEUED;
            items[count++] = make_object_item(source, index);
        } else {
            heed_store_copy(store, heed_store_find_dynamic_index(store), source, index);
        }
    }
    copy_row_blocks(store, source);
    pack_trees(store, source, items, count);
}
