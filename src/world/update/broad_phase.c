#include "world/update/broad_phase.h"

#include "simd/native.h"

enum {
    /// A block with more candidates than this is quicker to test whole. It is a multiple of 4.
    MAX_GATHERED_LANES = 24,
    CANDIDATE_PREFETCH_BLOCKS = 2,
};

/// One view's candidates that have yet to be classified, by their index in the store.
typedef struct candidate_list {
    const heed_view_record* record;
    uint8_t* plans;
    const heed_state* states;
    heed_state common_state;
    uint32_t count;
    uint32_t indices[HEED_BLOCK + MAX_GATHERED_LANES];
} candidate_list;

/// A pass over one store's blocks, for one group of views.
typedef struct broad_phase_pass {
    const heed_world* world;
    const heed_store* store;
    uint32_t group;
    /// Covers every block so far.
    heed_properties properties;
    uint64_t tested_count;
    /// The store's array for this group, and the views whose bits in it are out of date.
    uint32_t* uncommon_views;
    uint32_t uncached_views;
    candidate_list lists[HEED_GRID_VIEW_COUNT];
} broad_phase_pass;

static void plan_mover_block(const broad_phase_pass* pass, const candidate_list* list, uint32_t block) {
    list->plans[block] = HEED_PLAN_TEST_UNDECIDED;
    pass->uncommon_views[block] |= 1u << (list - pass->lists);
}

HEED_INLINE void gather_column(void* restrict copy, const void* column, size_t size, const uint32_t* indices) {
    HEED_UNROLL
    for (size_t lane = 0; lane < HEED_BLOCK; lane++) {
        memcpy((char*)copy + lane * size, (const char*)column + indices[lane] * size, size);
    }
}

/// Classifies the list's first 64 entries, and plans the block of each that may change.
static HEED_NOINLINE void test_candidates(const broad_phase_pass* pass, const candidate_list* list) {
    const heed_store* store = pass->store;
    _Alignas(64) char bounds[HEED_BLOCK * sizeof(heed_box)];
    heed_state previous[HEED_BLOCK], current[HEED_BLOCK];
    float scales[HEED_BLOCK];
    uint32_t layers[HEED_BLOCK];
    uint8_t flags[HEED_BLOCK];
    heed_block_masks masks;
    heed_batch batch = {.shape = store->shape,
                        .count = HEED_BLOCK,
                        .bounds = bounds,
                        .stride = heed_shape_size(store->shape),
                        .scales = scales,
                        .layers = layers,
                        .flags = flags,
                        .previous = previous,
                        .current = current,
                        .masks = &masks};
    heed_batch_omit_unused_columns(&batch, &pass->properties, &list->record->classifier);
    gather_column(previous, list->states, sizeof *previous, list->indices);
    if (store->shape == HEED_SHAPE_SPHERE) {
        gather_column(bounds, store->bounds, sizeof(heed_sphere), list->indices);
    } else {
        gather_column(bounds, store->bounds, sizeof(heed_box), list->indices);
    }
    if (batch.scales != NULL) {
        gather_column(scales, store->scales, sizeof *scales, list->indices);
    }
    if (batch.layers != NULL) {
        gather_column(layers, store->layers, sizeof *layers, list->indices);
        gather_column(flags, store->flags, sizeof *flags, list->indices);
    }
    store->def.kernels->classify_blocks(&list->record->classifier, &batch);
    // Occlusion and shadows are left to the usual test.
    uint64_t undecided = heed_view_record_hides_within_planes(list->record) ? masks.visible : 0;
    for (uint64_t lanes = masks.changed | undecided; lanes != 0;) {
        plan_mover_block(pass, list, list->indices[heed_pop_lowest_bit(&lanes)] / HEED_BLOCK);
    }
}

static void add_candidates(broad_phase_pass* pass, candidate_list* list, uint32_t block, uint64_t lanes) {
    uint32_t count = heed_count_bits(lanes);
    if (count > MAX_GATHERED_LANES) {
        plan_mover_block(pass, list, block);
        return;
    }
    // Writing four at a time, even past `count`, makes the loop's length predictable.
    for (uint32_t* indices = list->indices + list->count; lanes != 0; indices += 4) {
        HEED_UNROLL
        for (size_t i = 0; i < 4; i++) {
            indices[i] = block * HEED_BLOCK + heed_lowest_bit(lanes | heed_bit(63));
            lanes &= lanes - 1;
        }
    }
    list->count += count;
    if (list->count >= HEED_BLOCK) {
        test_candidates(pass, list);
        pass->tested_count += HEED_BLOCK;
        list->count -= HEED_BLOCK;
        memcpy(list->indices, list->indices + HEED_BLOCK, MAX_GATHERED_LANES * sizeof *list->indices);
    }
}

/// The members whose scale, layers or flags the grid's proofs do not cover.
static uint64_t find_uncovered_lanes(const heed_mover_grid* grid, const heed_store* store, uint32_t block) {
    if (heed_properties_cover(&grid->properties, &store->blocks[block].summary.properties)) {
        return 0;
    }
    uint64_t lanes = 0;
    for (uint32_t lane = 0; lane < HEED_BLOCK; lane++) {
        heed_properties properties = heed_store_get_properties(store, block * HEED_BLOCK + lane);
        lanes |= (uint64_t)!heed_properties_cover(&grid->properties, &properties) << lane;
    }
    return lanes;
}

HEED_INLINE uint64_t find_uncommon_lanes(const candidate_list* list, uint32_t block) {
    uint64_t common = 0;
    HEED_UNROLL
    for (uint32_t lane = 0; lane < HEED_BLOCK; lane += BYTE_LANES) {
        wide_byte states = wide_byte_read(list->states + block * HEED_BLOCK + lane);
        common |= wide_byte_bits(wide_byte_equal(states, wide_byte_splat(list->common_state))) << lane;
    }
    return ~common;
}

static void find_block_candidates(broad_phase_pass* pass, uint32_t block) {
    const heed_world* world = pass->world;
    const heed_mover_grid* grid = &world->mover_grid;
    const heed_store* store = pass->store;
    uint64_t marked_lanes[HEED_GRID_VIEW_COUNT];
    uint32_t marked_views = heed_get_world_kernels(world->kernels->name)
                                ->find_candidates(grid->axes, grid->cell_views[pass->group], store->shape,
                                                  heed_store_get_bounds(store, block * HEED_BLOCK), marked_lanes);
    uint64_t live = store->blocks[block].live, uncovered = find_uncovered_lanes(grid, store, block);
    pass->properties = heed_properties_union(pass->properties, store->blocks[block].summary.properties);

    uint32_t scanned_views = pass->uncommon_views[block] | pass->uncached_views;
    if (uncovered != 0 || heed_world_may_have_changed_block(world, store, block)) {
        scanned_views = UINT32_MAX;
    }
    pass->uncommon_views[block] = 0;
    for (uint64_t views = (marked_views | scanned_views) & grid->group_views[pass->group]; views != 0;) {
        uint32_t view = heed_pop_lowest_bit(&views);
        uint64_t lanes = marked_views >> view & 1 ? marked_lanes[view] : 0;
        if (scanned_views >> view & 1) {
            uint64_t uncommon = live & find_uncommon_lanes(&pass->lists[view], block);
            pass->uncommon_views[block] |= (uint32_t)(uncommon != 0) << view;
            lanes |= uncommon | uncovered;
        } else {
            HEED_PREFETCH(pass->lists[view].states + block * HEED_BLOCK);
        }
        add_candidates(pass, &pass->lists[view], block, live & lanes);
    }
}

static void prefetch_uncommon_states(const broad_phase_pass* pass, uint32_t block) {
    for (uint64_t views = pass->uncommon_views[block] & pass->world->mover_grid.group_views[pass->group]; views != 0;) {
        HEED_PREFETCH(pass->lists[heed_pop_lowest_bit(&views)].states + block * HEED_BLOCK);
    }
}

static uint64_t run_broad_phase_pass(const heed_world* world, const heed_store* store, uint32_t group, uint32_t begin,
                                     uint32_t end) {
    broad_phase_pass pass = {.world = world,
                             .store = store,
                             .group = group,
                             .properties = HEED_NO_PROPERTIES,
                             .uncommon_views = store->state_tables.uncommon_views[group]};
    for (uint64_t views = world->mover_grid.group_views[group]; views != 0;) {
        uint32_t view = heed_pop_lowest_bit(&views);
        candidate_list* list = &pass.lists[view];
        list->record = world->views.items[group * HEED_GRID_VIEW_COUNT + view];
        list->states = store->state_tables.items[list->record->state_table].states;
        list->plans = store->state_tables.items[list->record->state_table].plans;
        list->common_state = list->record->broad_phase.common_state;
        pass.uncached_views |= (uint32_t)!list->record->broad_phase.is_cache_valid << view;
    }
    for (uint32_t i = begin; i < end; i++) {
        if (heed_bitset_has(&store->tested_blocks, world->work.blocks[i])) {
            prefetch_uncommon_states(&pass, world->work.blocks[heed_min(i + CANDIDATE_PREFETCH_BLOCKS, end - 1)]);
            find_block_candidates(&pass, world->work.blocks[i]);
        }
    }
    for (candidate_list* list = pass.lists; list < pass.lists + HEED_GRID_VIEW_COUNT; list++) {
        if (list->count > 0) {
            for (uint32_t i = list->count; i < HEED_BLOCK; i++) {
                list->indices[i] = list->indices[0];
            }
            test_candidates(&pass, list);
            pass.tested_count += list->count;
        }
    }
    return pass.tested_count;
}

uint64_t heed_broad_phase_plan_blocks(const heed_world* world, uint32_t begin, uint32_t end) {
    uint64_t tested_count = 0;
    for (heed_shape shape = 0; shape < HEED_SHAPE_COUNT; shape++) {
        uint32_t store_begin = heed_max(begin, world->work.starts[shape]);
        uint32_t store_end = heed_min(end, world->work.starts[shape + 1]);
        for (uint32_t group = 0; group < HEED_VIEW_GROUP_COUNT && store_begin < store_end; group++) {
            if (world->mover_grid.group_views[group] != 0) {
                tested_count += run_broad_phase_pass(world, &world->stores[shape], group, store_begin, store_end);
            }
        }
    }
    return tested_count;
}
