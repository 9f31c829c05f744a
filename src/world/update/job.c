#include "world/update/job.h"

#include "simd/native.h"
#include "world/update/broad_phase.h"
#include "world/update/view_occlusion.h"
#include "world/update/view_shadows.h"

#include <float.h>

enum {
    /// Every view tests this many blocks before the job moves on, so that the blocks stay in cache.
    UPDATE_CHUNK_BLOCKS = 32,
    UPDATE_PREFETCH_BLOCKS = HEED_LOOKAHEAD / HEED_BLOCK,
};

typedef struct update_chunk {
    heed_update_job* job;
    const heed_store* store;
    /// The chunk's blocks, their first index in the work list, their count, and how many more of this store's blocks
    /// the job has after them.
    const uint32_t* blocks;
    uint32_t first, count, following;
    /// Bit i stands for blocks[i].
    uint64_t dynamic, must_combine;
} update_chunk;

/// Stores a block's new states, and records those that have changed from `previous`.
static void commit_block_states(const update_chunk* chunk, uint32_t index, const heed_state_table* state_table,
                                heed_event_list* events, const heed_state* previous, const heed_state* current,
                                uint64_t changed) {
    if (events->is_enabled) {
        uint32_t first = chunk->blocks[index] * HEED_BLOCK;
        const heed_store_changes* changes = &events->changes[chunk->store->shape];
        changes->masks[chunk->blocks[index]] = changed;
        memcpy(changes->previous + first, previous, HEED_BLOCK);
        events->changed_blocks[chunk->job->begin + events->changed_block_counts[chunk->job->index]++] =
            heed_make_location(chunk->store->shape, first);
        // Most blocks have few changes, whose misses can overlap with the tests that follow.
        HEED_PREFETCH(&chunk->store->ids[first + heed_lowest_bit(changed)]);
        HEED_PREFETCH(&chunk->store->user_data[first + heed_lowest_bit(changed)]);
    }
    memcpy(state_table->states + chunk->blocks[index] * HEED_BLOCK, current, HEED_BLOCK);
}

// ---- One view ----

/// Stores a block's new states in one view, and records its changes for the events, the change sets and the combined
/// states.
static void store_view_results(update_chunk* chunk, heed_view_record* record, uint32_t index, const heed_state* current,
                               const heed_block_masks* masks) {
    const heed_store* store = chunk->store;
    heed_world* world = chunk->job->world;
    const heed_state_table* state_table = &store->state_tables.items[record->state_table];
    const heed_state_table* combined = &store->state_tables.items[HEED_COMBINED_STATE_TABLE];
    bool is_also_combined = record == world->combination.sole_view && !world->combination.must_combine_all;
    uint32_t block = chunk->blocks[index];
    uint64_t live = store->blocks[block].live;
    chunk->job->tested_count += heed_count_bits(live);
    if ((masks->changed & live) != 0) {
        const heed_state* previous = state_table->states + block * HEED_BLOCK;
        if (!heed_view_filter_is_empty(record->change_filter) && !record->has_new_role) {
            world->work.published_changes[chunk->first + index] |=
                masks->changed & live &
                heed_view_filter_match_changes(record->change_filter, &world->changes.counting_views, &record->snapshot,
                                               store, block, current);
        }
        if (HEED_UNLIKELY(state_table->levels != NULL)) {
            uint64_t flipped =
                store->def.kernels->match(previous, heed_visibility_filter(HEED_VISIBLE)) ^ masks->visible;
            if ((flipped & live) != 0) {
                heed_state_table_invalidate_levels(state_table, block, flipped & live);
            }
        }
        if (is_also_combined) {
            commit_block_states(chunk, index, combined, &world->events, previous, current, masks->changed & live);
        } else if (record->snapshot.counts != HEED_COUNTS_NONE) {
            chunk->must_combine |= heed_bit(index);
            HEED_PREFETCH(combined->states + block * HEED_BLOCK);
        }
        commit_block_states(chunk, index, state_table, &record->events, previous, current, masks->changed & live);
    }

    uint64_t visible = masks->visible & live;
    if ((chunk->dynamic >> index & 1) || (visible != 0 && visible != live)) {
        state_table->block_states[block] = HEED_STATE_MIXED;
    } else {
        heed_store_update_shared_state(store, state_table, block);
    }
    if (is_also_combined) {
        combined->block_states[block] = state_table->block_states[block];
    }
}

static heed_safe_distance compute_safe_distance(const update_chunk* chunk, const heed_view_record* record,
                                                uint32_t leaf, heed_frustum_class frustum_class, float clearance) {
    if (!heed_view_record_can_use_safe_distance(record, frustum_class)) {
        return (heed_safe_distance){0};
    }
    chunk->store->blocks[leaf].has_cached_results = true;
    float rate =
        heed_max_float(chunk->store->blocks[leaf].summary.properties.max_scale, record->safe_distances.min_rate);
    // A distance that has overflowed is only known to be beyond FLT_MAX, so the clearance is capped. The last factor
    // shortens the result by more than the rounding here and in the scaled distances.
    float travel = heed_min_float(clearance, FLT_MAX / 2) / rate;
    float expiry = ((float)record->safe_distances.displacement + travel) * (1 - 4 * FLT_EPSILON);
    return (heed_safe_distance){expiry, frustum_class};
}

/// Tests consecutive blocks that have the same plan.
static void test_block_run(update_chunk* chunk, heed_view_record* record, uint32_t begin, uint32_t count,
                           heed_leaf_plan plan) {
    static const heed_frustum_class frustum_classes[] = {[HEED_PLAN_TEST_UNDECIDED] = HEED_UNDECIDED,
                                                         [HEED_PLAN_TEST_INSIDE] = HEED_INSIDE,
                                                         [HEED_PLAN_TEST_OUTSIDE] = HEED_OUTSIDE};
    const heed_store* store = chunk->store;
    const heed_state_table* state_table = &store->state_tables.items[record->state_table];
    uint32_t first_block = chunk->blocks[begin];
    heed_properties properties = store->blocks[first_block].summary.properties;
    for (uint32_t i = 1; i < count; i++) {
        properties = heed_properties_union(properties, store->blocks[first_block + i].summary.properties);
    }

    heed_state current[UPDATE_CHUNK_BLOCKS * HEED_BLOCK];
    heed_block_masks masks[UPDATE_CHUNK_BLOCKS];
    float clearances[UPDATE_CHUNK_BLOCKS] = {0};
    heed_batch batch = heed_store_make_batch(store, state_table, first_block, count);
    batch.frustum_class = frustum_classes[plan];
    batch.current = current;
    batch.masks = masks;
    batch.clearances = heed_view_record_can_use_safe_distance(record, batch.frustum_class) ? clearances : NULL;
    heed_batch_omit_unused_columns(&batch, &properties, &record->classifier);
    uint32_t upcoming = chunk->blocks[heed_min(begin + UPDATE_PREFETCH_BLOCKS, chunk->count + chunk->following - 1)];
    batch.lookahead = (size_t)(upcoming - first_block) * HEED_BLOCK * batch.stride;
    store->def.kernels->classify_blocks(&record->classifier, &batch);
    if (record->is_occluding) {
        heed_world_occlude_blocks(chunk->job->world, record, chunk->job->index, store, first_block, &batch);
    }
    if (record->has_light) {
        heed_view_record_drop_casters(record, chunk->job->index, store, first_block, &batch);
    }

    for (uint32_t i = 0; i < count; i++) {
        store_view_results(chunk, record, begin + i, current + i * HEED_BLOCK, &masks[i]);
        state_table->plans[first_block + i] = HEED_PLAN_SKIP;
        if (!(chunk->dynamic >> (begin + i) & 1)) {
            state_table->safe_distances[first_block + i] =
                compute_safe_distance(chunk, record, first_block + i, batch.frustum_class, clearances[i]);
        }
    }
}

/// Returns a bit for each of the chunk's blocks whose entry in `plans` is not HEED_PLAN_SKIP.
static uint64_t find_planned_blocks(const update_chunk* chunk, const uint8_t* plans) {
    uint64_t planned = 0;
    if (chunk->blocks[chunk->count - 1] - chunk->blocks[0] == UPDATE_CHUNK_BLOCKS - 1 &&
        chunk->count == UPDATE_CHUNK_BLOCKS) {
        for (uint32_t i = 0; i < UPDATE_CHUNK_BLOCKS; i += BYTE_LANES) {
            wide_byte are_skipped =
                wide_byte_equal(wide_byte_read(plans + chunk->blocks[0] + i), wide_byte_splat(HEED_PLAN_SKIP));
            planned |= (wide_byte_bits(are_skipped) ^ heed_low_bits(BYTE_LANES)) << i;
        }
        return planned;
    }
    for (uint32_t i = 0; i < chunk->count; i++) {
        planned |= (uint64_t)(plans[chunk->blocks[i]] != HEED_PLAN_SKIP) << i;
    }
    return planned;
}

static heed_leaf_plan get_block_plan(const update_chunk* chunk, const uint8_t* plans, uint32_t index) {
    return chunk->dynamic >> index & 1 ? HEED_PLAN_TEST_UNDECIDED : plans[chunk->blocks[index]];
}

static void test_chunk_in_view(update_chunk* chunk, heed_view_record* record) {
    const uint8_t* plans = chunk->store->state_tables.items[record->state_table].plans;
    uint64_t planned = find_planned_blocks(chunk, plans) | (record->broad_phase.is_active ? 0 : chunk->dynamic);
    while (planned != 0) {
        uint32_t begin = heed_lowest_bit(planned), end = begin + 1;
        heed_leaf_plan plan = get_block_plan(chunk, plans, begin);
        while (planned >> end & 1 && chunk->blocks[end] == chunk->blocks[end - 1] + 1 &&
               get_block_plan(chunk, plans, end) == plan) {
            end++;
        }
        test_block_run(chunk, record, begin, end - begin, plan);
        planned &= ~heed_low_bits(end);
    }
}

// ---- All views ----

/// Returns the views of one group whose states may affect the block's combined ones.
static uint64_t find_contributing_views(const update_chunk* chunk, uint32_t index, uint32_t group) {
    const heed_world* world = chunk->job->world;
    uint64_t views = heed_low_bits(heed_min(world->views.count - group * HEED_GRID_VIEW_COUNT, HEED_GRID_VIEW_COUNT));
    uint32_t neutral_views = chunk->dynamic >> index & 1 ? world->mover_grid.neutral_views[group] : 0;
    if (neutral_views != 0) {
        views &= ~neutral_views | chunk->store->state_tables.uncommon_views[group][chunk->blocks[index]];
    }
    return views;
}

static void combine_block_states(const update_chunk* chunk, uint32_t index) {
    enum {
        VECTORS_PER_BLOCK = HEED_BLOCK / BYTE_LANES
    };
    heed_world* world = chunk->job->world;
    const heed_store* store = chunk->store;
    uint32_t block = chunk->blocks[index];
    wide_byte bands = wide_byte_splat(HEED_STATE_BAND_MASK), visible[VECTORS_PER_BLOCK], band[VECTORS_PER_BLOCK];
    for (uint32_t p = 0; p < VECTORS_PER_BLOCK; p++) {
        visible[p] = wide_byte_splat(world->combination.counts & HEED_COUNTS_VISIBILITY ? 0 : HEED_STATE_VISIBLE);
        band[p] = wide_byte_splat(world->combination.counts & HEED_COUNTS_DISTANCE ? (uint8_t)world->bands.count : 0);
    }
    for (uint32_t first = 0; first < world->views.count; first += HEED_GRID_VIEW_COUNT) {
        for (uint64_t views = find_contributing_views(chunk, index, first / HEED_GRID_VIEW_COUNT); views != 0;) {
            uint32_t v = first + heed_pop_lowest_bit(&views), counts = world->views.items[v]->snapshot.counts;
            const heed_state* states = store->state_tables.items[v + 1].states + block * HEED_BLOCK;
            HEED_UNROLL
            for (uint32_t p = 0; p < VECTORS_PER_BLOCK; p++) {
                wide_byte view_states = wide_byte_read(states + p * BYTE_LANES);
                if (counts & HEED_COUNTS_VISIBILITY) {
                    visible[p] = wide_byte_or(visible[p], view_states);
                }
                if (counts & HEED_COUNTS_DISTANCE) {
                    band[p] = wide_byte_min(band[p], wide_byte_and(view_states, bands));
                }
            }
        }
    }

    const heed_state_table* state_table = &store->state_tables.items[HEED_COMBINED_STATE_TABLE];
    heed_state current[HEED_BLOCK];
    uint64_t unchanged = 0;
    for (size_t p = 0; p < VECTORS_PER_BLOCK; p++) {
        wide_byte combined = wide_byte_or(wide_byte_and_not(visible[p], bands), band[p]);
        wide_byte previous = wide_byte_read(state_table->states + block * HEED_BLOCK + p * BYTE_LANES);
        wide_byte_write(current + p * BYTE_LANES, combined);
        unchanged |= wide_byte_bits(wide_byte_equal(combined, previous)) << p * BYTE_LANES;
    }
    uint64_t changed = store->blocks[block].live & ~unchanged;
    if (changed != 0) {
        commit_block_states(chunk, index, state_table, &world->events, state_table->states + block * HEED_BLOCK,
                            current, changed);
    }
    if (!(chunk->dynamic >> index & 1)) {
        heed_store_update_shared_state(store, state_table, block);
    }
}

static void update_chunk_states(update_chunk* chunk) {
    heed_world* world = chunk->job->world;
    for (uint32_t i = 0; i < chunk->count; i++) {
        chunk->dynamic |= heed_bitset_has(&chunk->store->tested_blocks, chunk->blocks[i]) ? heed_bit(i) : 0;
    }
    // heed_view_filter_match_changes needs the views that count for visibility alone to be tested first.
    for (uint32_t pass = 0; pass < 2; pass++) {
        for (uint32_t v = 0; v < world->views.count; v++) {
            if ((world->views.items[v]->snapshot.counts == HEED_COUNTS_VISIBILITY) == (pass == 0)) {
                test_chunk_in_view(chunk, world->views.items[v]);
            }
        }
    }
    if (world->combination.must_combine_all) {
        chunk->must_combine = heed_low_bits(chunk->count);
    }
    // With no view that counts, nothing else would give a new object its first combined state.
    for (uint32_t i = 0; i < chunk->count && world->combination.counts == HEED_COUNTS_NONE; i++) {
        chunk->must_combine |= (uint64_t)heed_world_may_have_new_objects(world, chunk->store, chunk->blocks[i]) << i;
    }
    while (chunk->must_combine != 0) {
        combine_block_states(chunk, heed_pop_lowest_bit(&chunk->must_combine));
    }
}

void heed_update_job_run(void* job) {
    // A copy, since neighbouring jobs share a cache line.
    heed_update_job local_job = *(heed_update_job*)job;
    const heed_work_list* work = &local_job.world->work;
    local_job.tested_count += heed_broad_phase_plan_blocks(local_job.world, local_job.begin, local_job.end);
    for (uint32_t first = local_job.begin, count; first < local_job.end; first += count) {
        heed_shape shape = heed_work_list_get_shape(work, first);
        uint32_t left = heed_min(local_job.end, work->starts[shape + 1]) - first;
        count = heed_min(left, UPDATE_CHUNK_BLOCKS);
        update_chunk_states(&(update_chunk){.job = &local_job,
                                            .store = &local_job.world->stores[shape],
                                            .blocks = work->blocks + first,
                                            .first = first,
                                            .count = count,
                                            .following = left - count});
    }
    *(heed_update_job*)job = local_job;
}
