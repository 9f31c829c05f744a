// A store holds a world's objects of one shape, in blocks of 64. An object's index in the store is its index, and its
// index in its block is its lane.
//
// New and moving objects are in dynamic blocks, which together are the dynamic set. Objects that have come to rest are
// in leaf blocks, under the trees.
//
// A move overwrites the bounds, and a removal leaves a hole. An object gets another index only from an update's upkeep,
// heed_world_optimize, a change of shape or a change of rows.
//
// The update relies on these invariants, which tests/world/invariants.c checks:
// - An object's slot points at its index, and the id at that index names the slot.
// - A block's properties cover all of its members, and so does the summary in every node above it.
// - A leaf's own bounds cover its members too, unless movers are indexed and the leaf is dirty.
// - If a block or node records a shared state, every object in it has that state.
// - A leaf has a safe distance or a level cache only if no member has moved, changed or joined since that was measured.
// - An object in a tree that is not resting is in the `moved` queue, or its leaf is dirty.
#pragma once

#include "world/ids.h"
#include "world/storage/columns.h"
#include "world/storage/draw_ranges.h"
#include "world/storage/forest.h"
#include "world/storage/move_log.h"
#include "world/storage/proxy_set.h"
#include "world/storage/state_tables.h"
#include "world/storage/summary.h"

#include <float.h>

/// An object's location is its index, doubled, plus its shape.
static inline uint32_t heed_make_location(heed_shape shape, uint32_t index) {
    return index * 2 + shape;
}

static inline heed_shape heed_location_get_shape(uint32_t location) {
    return location % 2;
}

static inline uint32_t heed_location_get_index(uint32_t location) {
    return location / 2;
}

typedef enum heed_block_kind {
    HEED_BLOCK_FREE,
    /// New and moving objects, which every update tests.
    HEED_BLOCK_DYNAMIC,
    /// Objects that the caller moves by row. Every update tests them too. Their indices are fixed by their rows, so
    /// upkeep leaves them alone.
    HEED_BLOCK_ROWS,
    /// Objects in a tree, which an update skips when it can.
    HEED_BLOCK_LEAF,
} heed_block_kind;

/// A block header. It fits in one cache line, so that a move within a leaf reads no more than that.
typedef struct heed_block {
    /// A bit for each index that holds an object. The other indices hold finite bounds, so kernels can test whole
    /// blocks.
    uint64_t live;
    /// Only a leaf keeps the summary's bounds up to date. Its node has a summary that covers this one.
    heed_summary summary;
    /// For a leaf, its node. For a block of rows, its first row divided by 64.
    uint32_t parent;
    uint8_t kind; ///< A heed_block_kind.
    // The rest are for leaves.
    /// How many members have left since the last refit. A refit is due at HEED_REFIT_DUE, and setting that value asks
    /// for one.
    uint8_t removal_count;
    /// How many inserted objects it has passed to a sibling because it was full.
    uint8_t overflow_count;
    /// Whether it may have a valid draw range, or a safe distance or a level cache in any view. If not, a move has none
    /// to drop.
    bool has_cached_results;
} heed_block;

enum {
    HEED_REFIT_DUE = 16,
    /// Free blocks that are set aside for merging thin leaves. A merge fills new blocks before it frees the old ones.
    HEED_MERGE_BLOCKS = HEED_FANOUT,
};

/// What a world gives each of its stores.
typedef struct heed_store_def {
    heed_tracked_allocator* allocator;
    heed_slots* slots;
    const heed_kernels* kernels;
    uint32_t upkeep_budget;
    bool indexes_movers;
    /// Points at the world's revision, which is stamped on a block when it changes.
    const uint64_t* revision;
    heed_proxy_set* proxies;
} heed_store_def;

#define HEED_DECLARE_COLUMN(type, name) type* name; // NOLINT(bugprone-macro-parentheses)

typedef struct heed_store {
    heed_store_def def;
    heed_shape shape;
    uint32_t object_count, resting_count;

    char* bounds;
    HEED_COLUMNS(HEED_DECLARE_COLUMN)
    /// By index, the index of the object's table of levels. Null until any object is given one.
    uint16_t* tables;
    /// By index, as proxy_set.h describes. Null until any object is given a proxy.
    uint32_t* proxy_links;

    heed_block* blocks;
    uint32_t block_capacity;
    /// By block, the low bits of the revision in which it last gained an object or, for a leaf, in which a member last
    /// moved or had a property changed.
    uint32_t* block_revisions;
    heed_bitset free_blocks;
    /// The blocks that every update tests: the dynamic ones and those of rows.
    heed_bitset tested_blocks;
    /// The blocks that the sweep visits.
    heed_bitset dynamic_blocks;
    /// The dynamic blocks that have a hole, and how many holes there are.
    heed_bitset blocks_with_holes;
    uint32_t hole_count;
    /// The block that took the last dynamic object.
    uint32_t filling_block;
    /// The block of each 64 rows, or HEED_NONE.
    uint32_t* row_blocks;
    uint32_t row_block_count;

    /// Where each of upkeep's three rounds will resume, and how much sweeping is due.
    uint32_t dirty_cursor, merge_cursor, sweep_cursor, sweep_credit;
    /// How many consecutive sweeps have used up their budget and left blocks that were due.
    uint32_t late_sweep_count;
    /// If movers are indexed, how many 64ths of the objects the upkeep budget has beyond its minimum.
    uint32_t extra_budget_64ths;
    /// The larger of what this update's refit pass and its sweep have spent of that budget.
    uint64_t peak_upkeep_cost;

    heed_forest forest;
    heed_move_log move_log;
    heed_state_tables state_tables;
    heed_draw_ranges draw_ranges;
} heed_store;

void heed_store_init(heed_store* store, heed_shape shape, heed_store_def def, uint32_t state_table_count);
void heed_store_release(heed_store* store);

// ---- Capacity ----

/// How many blocks `capacity` objects need, allowing for partly empty leaves and for spare blocks that upkeep works in.
uint32_t heed_store_compute_block_capacity(uint32_t capacity);

/// The block capacity that the store needs to take `new_count` more objects and to have `free_capacity` free indices
/// for the dynamic set.
uint32_t heed_store_compute_required_blocks(const heed_store* store, uint32_t new_count, uint32_t free_capacity);

heed_result heed_store_reserve(heed_store* store, uint32_t block_capacity);

/// Reserves memory for `tables`, now and whenever the store grows.
heed_result heed_store_enable_tables(heed_store* store);

/// The same for `proxy_links`.
heed_result heed_store_enable_proxy_links(heed_store* store);

/// How many free blocks there are, apart from those set aside for merges.
static inline uint32_t heed_store_count_available_blocks(const heed_store* store) {
    return store->free_blocks.count - heed_min(store->free_blocks.count, HEED_MERGE_BLOCKS);
}

static inline bool heed_store_has_dynamic_capacity(const heed_store* store) {
    return store->hole_count > 0 || heed_store_count_available_blocks(store) > 0;
}

static inline bool heed_store_is_short_of_blocks(const heed_store* store) {
    return heed_store_count_available_blocks(store) < 2 * HEED_FANOUT;
}

/// Whether filling holes matters more than keeping dynamic objects in the order in which they came.
static inline bool heed_store_should_fill_holes(const heed_store* store) {
    return store->hole_count > store->tested_blocks.count * (HEED_BLOCK / 8) || heed_store_is_short_of_blocks(store);
}

// ---- Blocks and indices ----

/// Allocates the first free block from `first` on, wrapping round at the end. There must be one.
uint32_t heed_store_allocate_block(heed_store* store, heed_block_kind kind, uint32_t first);
void heed_store_free_block(heed_store* store, uint32_t block_index);

/// Stamps the block as changed, for heed_change_set_next_moved.
static inline void heed_store_mark_block_changed(heed_store* store, uint32_t block) {
    store->block_revisions[block] = (uint32_t)*store->def.revision;
}

/// Call it when a block gains an object, or when a member's table changes. For a leaf, call it on a move too.
static inline void heed_store_invalidate_draw_range(const heed_store* store, uint32_t block) {
    if (HEED_UNLIKELY(store->draw_ranges.count > 0)) {
        uint32_t parent = store->blocks[block].kind == HEED_BLOCK_LEAF ? store->blocks[block].parent : HEED_NONE;
        heed_draw_ranges_invalidate_block(&store->draw_ranges, store->forest.nodes, block, parent);
    }
}

/// Invalidates the block's draw range and level caches, and forgets the last levels of `lanes`.
void heed_store_invalidate_levels(const heed_store* store, uint32_t block, uint64_t lanes);

/// Call it when an object joins or leaves a tree, or when its bounds or its table change there.
static inline void heed_store_mark_proxy_stale(const heed_store* store, uint32_t index) {
    if (HEED_UNLIKELY(store->proxy_links != NULL) && heed_proxy_link_is_proxy(store->proxy_links[index])) {
        heed_bitset_add(&store->def.proxies->stale_groups, heed_proxy_link_get_group(store->proxy_links[index]));
    }
}

/// Marks an index as used. The caller then fills it.
void heed_store_acquire_index(heed_store* store, uint32_t index);
/// Marks an index as unused. If that empties its block, the block is freed, unless it is a leaf.
void heed_store_release_index(heed_store* store, uint32_t index);

/// The first hole of a block that has one.
static inline uint32_t heed_store_find_first_hole(const heed_store* store, uint32_t block) {
    return block * HEED_BLOCK + heed_lowest_bit(~store->blocks[block].live);
}

/// Finds a free index in the dynamic set, taking a new block if need be. heed_store_has_dynamic_capacity must hold.
uint32_t heed_store_find_dynamic_index(heed_store* store);

/// Claims `index`, copies the object at `source_index` there with its state in every view, and points its slot at the
/// copy. Both stores must have the same views. The caller sets the bounds if the stores' shapes differ, and updates the
/// summary if the index is in a leaf.
void heed_store_copy(heed_store* store, uint32_t index, const heed_store* source, uint32_t source_index);

/// Copies an object to a hole, and vacates its old index.
void heed_store_relocate(heed_store* store, uint32_t index, uint32_t old_index);

/// Moves a dynamic block's members into the holes of the other dynamic blocks, as far as they go. Returns how many.
uint32_t heed_store_compact_block(heed_store* store, uint32_t block);

/// The index of the object in a slot, or HEED_NONE if the slot is free or its object is in the other store.
static inline uint32_t heed_store_find_slot(const heed_store* store, uint32_t slot) {
    heed_slot entry = store->def.slots->items[slot];
    bool is_here = entry.generation % 2 == 1 && heed_location_get_shape(entry.location) == store->shape;
    return is_here ? heed_location_get_index(entry.location) : HEED_NONE;
}

/// Returns the next block of `blocks` from `*cursor` on, wrapping round at the end. The set must not be empty.
static inline uint32_t heed_advance_block_cursor(const heed_bitset* blocks, uint32_t* cursor) {
    uint32_t next = heed_bitset_next(blocks, *cursor);
    next = next != HEED_NONE ? next : heed_bitset_next(blocks, 0);
    *cursor = next + 1;
    return next;
}

void heed_store_prefetch(const heed_store* store, uint32_t index);

static inline bool heed_store_is_leaf(const heed_store* store, uint32_t block) {
    return store->blocks[block].kind == HEED_BLOCK_LEAF;
}

static inline uint32_t heed_store_get_row_block(const heed_store* store, uint32_t row) {
    return row / HEED_BLOCK < store->row_block_count ? store->row_blocks[row / HEED_BLOCK] : HEED_NONE;
}

/// See size_class.h.
static inline bool heed_store_has_size_classes(const heed_store* store) {
    return store->tables != NULL || store->proxy_links != NULL;
}

static inline bool heed_store_is_last_tree(const heed_store* store, uint32_t tree) {
    return tree + 1 == (store->proxy_links != NULL ? HEED_TREE_COUNT : HEED_DEFAULT_TREE_COUNT);
}

// ---- Objects ----

static inline char* heed_store_get_bounds(const heed_store* store, uint32_t index) {
    return store->bounds + index * heed_shape_size(store->shape);
}

static inline heed_vec3 heed_store_get_center(const heed_store* store, uint32_t index) {
    const void* bounds = heed_store_get_bounds(store, index);
    return store->shape == HEED_SHAPE_SPHERE ? ((const heed_sphere*)bounds)->center
                                             : heed_box_center(*(const heed_box*)bounds);
}

/// The radius that gives the object its size on screen.
static inline float heed_store_get_detail_radius(const heed_store* store, uint32_t index) {
    const void* bounds = heed_store_get_bounds(store, index);
    if (store->shape == HEED_SHAPE_SPHERE) {
        return ((const heed_sphere*)bounds)->radius;
    }
    const heed_box* box = bounds;
    heed_vec3 sides = {box->max.x - box->min.x, box->max.y - box->min.y, box->max.z - box->min.z};
    return sqrtf(sides.x * sides.x + sides.y * sides.y + sides.z * sides.z) / 2;
}

static inline uint16_t heed_store_get_table(const heed_store* store, uint32_t index) {
    return store->tables != NULL ? store->tables[index] : HEED_NO_TABLE;
}

/// A sphere's box is padded by more than the rounding error, so it always contains the sphere.
HEED_INLINE heed_box heed_compute_bounding_box(heed_shape shape, const void* bounds) {
    if (shape == HEED_SHAPE_BOX) {
        return *(const heed_box*)bounds;
    }
    heed_vec3 c = ((const heed_sphere*)bounds)->center;
    float radius = ((const heed_sphere*)bounds)->radius, rounding = 2 * FLT_EPSILON;
    heed_vec3 r = {radius + (fabsf(c.x) + radius) * rounding, radius + (fabsf(c.y) + radius) * rounding,
                   radius + (fabsf(c.z) + radius) * rounding};
    return (heed_box){{c.x - r.x, c.y - r.y, c.z - r.z}, {c.x + r.x, c.y + r.y, c.z + r.z}};
}

HEED_INLINE heed_box heed_store_get_box(const heed_store* store, uint32_t index) {
    return heed_compute_bounding_box(store->shape, heed_store_get_bounds(store, index));
}

static inline heed_properties heed_store_get_properties(const heed_store* store, uint32_t index) {
    uint32_t layers = store->layers[index];
    uint32_t overrides = (layers == 0 ? HEED_OVERRIDE_NO_LAYERS : 0) |
                         (store->flags[index] & HEED_FLAG_ALWAYS_VISIBLE ? HEED_OVERRIDE_ALWAYS_VISIBLE : 0);
    return (heed_properties){store->scales[index], store->scales[index], layers, layers, overrides};
}

/// Widens the block's properties to cover the object, which must not be in a tree.
static inline void heed_store_widen_properties(heed_store* store, uint32_t index) {
    heed_properties* properties = &store->blocks[index / HEED_BLOCK].summary.properties;
    *properties = heed_properties_union(*properties, heed_store_get_properties(store, index));
}

// ---- States ----

/// Sets the block's entry in `block_states` to the state that all its members share, or to HEED_STATE_MIXED.
void heed_store_update_shared_state(const heed_store* store, const heed_state_table* state_table, uint32_t block);

/// Returns a bit for each of the 64 blocks from `first` that may have a member whose state passes the filter. The
/// filter must have been checked.
static inline uint64_t heed_store_find_blocks(const heed_store* store, uint32_t state_table, uint32_t first,
                                              heed_filter filter) {
    const heed_state* shared = store->state_tables.items[state_table].block_states + first;
    const heed_kernels* kernels = store->def.kernels;
    return kernels->match(shared, heed_exact_filter(HEED_STATE_MIXED)) | kernels->match(shared, filter);
}

/// Returns the members that pass the filter, for a block that heed_store_find_blocks has found.
static inline uint64_t heed_store_match_block(const heed_store* store, uint32_t state_table, uint32_t block,
                                              heed_filter filter) {
    const heed_state_table* table = &store->state_tables.items[state_table];
    uint64_t live = store->blocks[block].live;
    bool is_mixed = table->block_states[block] == HEED_STATE_MIXED;
    return is_mixed ? live & store->def.kernels->match(table->states + block * HEED_BLOCK, filter) : live;
}

/// A batch over consecutive blocks, with all of their properties. The caller adds the outputs.
static inline heed_batch heed_store_make_batch(const heed_store* store, const heed_state_table* state_table,
                                               uint32_t block, uint32_t block_count) {
    uint32_t first = block * HEED_BLOCK;
    return (heed_batch){.shape = store->shape,
                        .count = block_count * HEED_BLOCK,
                        .bounds = heed_store_get_bounds(store, first),
                        .stride = heed_shape_size(store->shape),
                        .scales = store->scales + first,
                        .layers = store->layers + first,
                        .flags = store->flags + first,
                        .previous = state_table->states + first};
}
