// heed_world_fill_draw_list, which lists what the last update found visible in one of the world's own views.
#include "world/draws/output.h"
#include "world/draws/proxy_pass.h"
#include "world/proxies.h"

typedef struct view_lister {
    heed_draw_list* list;
    const heed_detail_kernels* kernels;
    heed_draw_context context;
    const heed_store* store;
    /// The state tables of the view that is listed and of the view whose camera chooses levels.
    uint32_t state_table, camera_state_table;
    heed_level_tracker* tracker;
    /// Null if the world has no proxies.
    heed_proxy_resolver* resolver;
    /// The indices of the members of cached leaves that have yet to be measured.
    uint32_t pending_count;
    uint32_t pending_indices[2 * HEED_BLOCK];
} view_lister;

static const heed_state_table* get_listed_state_table(const view_lister* lister) {
    return &lister->store->state_tables.items[lister->state_table];
}

/// While the camera sees an object, its shadow uses the camera's last level, so that the two agree.
static void copy_camera_histories(const view_lister* lister, uint32_t block, uint64_t lanes, uint8_t* histories) {
    const heed_state_table* camera = &lister->store->state_tables.items[lister->camera_state_table];
    size_t first = (size_t)block * HEED_BLOCK;
    lanes &= lister->store->def.kernels->match(camera->states + first, heed_visibility_filter(HEED_VISIBLE));
    while (lanes != 0) {
        uint32_t lane = heed_pop_lowest_bit(&lanes);
        histories[lane] = camera->levels != NULL ? camera->levels[first + lane] : 0;
    }
}

/// Measures a whole block of packed `bounds` into `levels`, and appends the draws. A block must have been reserved.
static void append_measured_draws(const view_lister* lister, const char* bounds, heed_level_block* levels,
                                  heed_block_measurements* measurements, const uint32_t* draw_indices) {
    heed_draw_list* list = lister->list;
    lister->kernels->measure(&lister->context, lister->store->shape, bounds, measurements);
    levels->measurements = measurements;
    list->unsorted_count += lister->kernels->append_levels(
        &list->tables, levels, draw_indices, heed_unsorted_draws_offset(list->unsorted, list->unsorted_count));
}

static bool has_proxy_links(const heed_store* store, uint32_t block) {
    uint32_t common_bits = HEED_NONE;
    for (uint64_t live = store->blocks[block].live; live != 0;) {
        common_bits &= store->proxy_links[block * HEED_BLOCK + heed_pop_lowest_bit(&live)];
    }
    return common_bits != HEED_NONE;
}

/// Appends the draws of a block that has a proxy or a child. Such a block has no level cache.
static void append_linked_draws(const view_lister* lister, uint32_t block, heed_level_block levels,
                                const uint32_t* draw_indices) {
    heed_draw_list* list = lister->list;
    const uint32_t* links = lister->store->proxy_links + (size_t)block * HEED_BLOCK;
    heed_resolved_lanes resolved = heed_proxy_resolver_filter(lister->resolver, links, levels.lanes);
    if (resolved.drawn == 0) {
        return;
    }
    heed_block_measurements measurements;
    lister->kernels->measure(&lister->context, lister->store->shape,
                             heed_store_get_bounds(lister->store, block * HEED_BLOCK), &measurements);
    levels.lanes = resolved.drawn;
    levels.measurements = &measurements;
    uint32_t buckets[HEED_BLOCK];
    float fades[HEED_BLOCK] = {0};
    heed_unsorted_draws by_lane = {buckets, NULL, fades};
    uint64_t drawn = lister->kernels->choose_levels(&list->tables, &levels, by_lane);
    heed_proxy_resolver_apply_fades(lister->resolver, links, resolved.fading & drawn, by_lane);
    for (; drawn != 0; list->unsorted_count++) {
        uint32_t lane = heed_pop_lowest_bit(&drawn);
        list->unsorted.buckets[list->unsorted_count] = buckets[lane];
        list->unsorted.indices[list->unsorted_count] = draw_indices[lane];
        list->unsorted.fades[list->unsorted_count] = fades[lane];
    }
}

static heed_result append_uncached_block(const view_lister* lister, uint32_t block) {
    const heed_store* store = lister->store;
    heed_draw_list* list = lister->list;
    HEED_TRY(heed_draw_list_reserve_block(list));
    uint64_t lanes = heed_store_match_block(store, lister->state_table, block, heed_visibility_filter(HEED_VISIBLE));
    if (lanes == 0) {
        return HEED_OK;
    }
    uint8_t* histories = get_listed_state_table(lister)->levels + (size_t)block * HEED_BLOCK;
    if (lister->state_table != lister->camera_state_table) {
        copy_camera_histories(lister, block, lanes, histories);
    }
    heed_block_measurements measurements;
    uint16_t scratch[HEED_BLOCK];
    uint32_t indices[HEED_BLOCK];
    heed_write_block_draw_indices(list, store, block, indices);
    heed_level_block input = {
        .lanes = lanes, .tables = heed_store_get_block_tables(store, block, scratch), .histories = histories};
    if (lister->resolver != NULL && has_proxy_links(store, block)) {
        append_linked_draws(lister, block, input, indices);
        return HEED_OK;
    }
    append_measured_draws(lister, heed_store_get_bounds(store, block * HEED_BLOCK), &input, &measurements, indices);
    heed_level_cache_try_fill(lister->tracker, store, block, &list->tables, &input,
                              &get_listed_state_table(lister)->level_caches[block]);
    return HEED_OK;
}

/// Gathers up to 64 pending objects into a block, and appends their draws.
static heed_result append_pending_objects(view_lister* lister) {
    const heed_store* store = lister->store;
    HEED_TRY(heed_draw_list_reserve_block(lister->list));
    uint8_t* levels = get_listed_state_table(lister)->levels;
    uint32_t count = heed_min(lister->pending_count, HEED_BLOCK), draw_indices[HEED_BLOCK];
    union {
        heed_sphere spheres[HEED_BLOCK];
        heed_box boxes[HEED_BLOCK];
    } bounds;
    memset(&bounds, 0, sizeof bounds);
    uint16_t tables[HEED_BLOCK];
    uint8_t histories[HEED_BLOCK];
    for (uint32_t lane = 0; lane < count; lane++) {
        uint32_t index = lister->pending_indices[lane];
        if (store->shape == HEED_SHAPE_SPHERE) {
            bounds.spheres[lane] = ((const heed_sphere*)store->bounds)[index];
        } else {
            bounds.boxes[lane] = ((const heed_box*)store->bounds)[index];
        }
        tables[lane] = heed_store_get_table(store, index);
        histories[lane] = levels[index];
        draw_indices[lane] = heed_get_draw_index(lister->list, store, index);
    }
    heed_block_measurements measurements;
    heed_level_block input = {.lanes = heed_low_bits(count), .tables = tables, .histories = histories};
    append_measured_draws(lister, (const char*)&bounds, &input, &measurements, draw_indices);
    for (uint32_t lane = 0; lane < count; lane++) {
        levels[lister->pending_indices[lane]] = histories[lane];
    }
    lister->pending_count -= count;
    memmove(lister->pending_indices, lister->pending_indices + count, lister->pending_count * sizeof(uint32_t));
    return HEED_OK;
}

static heed_result append_cached_block(view_lister* lister, uint32_t block) {
    const heed_store* store = lister->store;
    heed_draw_list* list = lister->list;
    HEED_TRY(heed_draw_list_reserve_block(list));
    const heed_level_cache* cache = &get_listed_state_table(lister)->level_caches[block];
    uint32_t first = block * HEED_BLOCK, indices[HEED_BLOCK];
    uint64_t live = store->blocks[block].live;
    uint16_t scratch[HEED_BLOCK];
    const uint16_t* table_indices = heed_store_get_block_tables(store, block, scratch);
    const uint8_t* histories = get_listed_state_table(lister)->levels + first;
    const heed_table_set tables = list->tables;
    const heed_unsorted_draws draws = list->unsorted;
    heed_write_block_draw_indices(list, store, block, indices);
    size_t count = list->unsorted_count;
    for (uint64_t lanes = cache->steady_lanes & live; lanes != 0; count++) {
        size_t lane = heed_pop_lowest_bit(&lanes);
        HEED_ASSERT(histories[lane] > 0);
        draws.buckets[count] =
            heed_table_set_get(&tables, table_indices[lane])->first_bucket + 2u * histories[lane] - 2;
        draws.indices[count] = indices[lane];
    }
    list->unsorted_count = (uint32_t)count;
    for (uint64_t lanes = cache->measured_lanes & live; lanes != 0;) {
        uint32_t index = lister->pending_indices[lister->pending_count++] = first + heed_pop_lowest_bit(&lanes);
        HEED_PREFETCH(heed_store_get_bounds(store, index));
    }
    return lister->pending_count >= HEED_BLOCK ? append_pending_objects(lister) : HEED_OK;
}

static bool is_block_cached(const view_lister* lister, uint32_t block) {
    return heed_level_cache_is_valid(&get_listed_state_table(lister)->level_caches[block], lister->tracker);
}

static heed_result append_block_draws(view_lister* lister, uint32_t block) {
    return is_block_cached(lister, block) ? append_cached_block(lister, block) : append_uncached_block(lister, block);
}

static void prefetch_listed_block(const view_lister* lister, uint32_t block) {
    const heed_store* store = lister->store;
    uint32_t first = block * HEED_BLOCK;
    HEED_PREFETCH(&store->blocks[block]);
    HEED_PREFETCH(get_listed_state_table(lister)->levels + first);
    heed_store_prefetch_draw_inputs(store, block, !is_block_cached(lister, block));
}

static heed_result append_store_draws(view_lister* lister) {
    // Listing runs one block behind, so that the next block is being prefetched meanwhile.
    uint32_t pending_block = HEED_NONE;
    for (uint32_t first = 0; first < lister->store->block_capacity; first += 64) {
        uint64_t blocks =
            heed_store_find_blocks(lister->store, lister->state_table, first, heed_visibility_filter(HEED_VISIBLE));
        while (blocks != 0) {
            uint32_t block = first + heed_pop_lowest_bit(&blocks);
            prefetch_listed_block(lister, block);
            if (pending_block != HEED_NONE) {
                HEED_TRY(append_block_draws(lister, pending_block));
            }
            pending_block = block;
        }
    }
    if (pending_block != HEED_NONE) {
        HEED_TRY(append_block_draws(lister, pending_block));
    }
    return lister->pending_count > 0 ? append_pending_objects(lister) : HEED_OK;
}

heed_result heed_world_fill_draw_list(heed_world* world, heed_view_id view, heed_view_id detail_view,
                                      heed_draw_list* list) {
    heed_view_record *record, *camera_record;
    HEED_TRY(heed_world_find_view_record(world, view, &record));
    HEED_TRY(heed_world_find_view_record(world, heed_is_null_view(detail_view) ? view : detail_view, &camera_record));
    HEED_REQUIRE(list != NULL, HEED_ERROR_NULL_POINTER);
    view_lister lister = {.list = list,
                          .kernels = heed_get_detail_kernels(world->kernels->name),
                          .context.has_max_distances = list->tables.has_max_distances,
                          .state_table = record->state_table,
                          .camera_state_table = camera_record->state_table,
                          .tracker = &record->level_tracker};
    HEED_TRY(heed_make_detail_camera(&camera_record->view, &lister.context.camera));
    heed_world_refresh_proxies(world);
    HEED_TRY(heed_world_begin_view_proxies(world, list, &lister.context.camera, camera_record->snapshot.id,
                                           &lister.resolver));
    heed_level_tracker_advance(lister.tracker, record == camera_record ? &lister.context.camera : NULL,
                               list->tables.level_hash);
    list->unsorted_count = 0;
    for (heed_shape shape = 0; shape < HEED_SHAPE_COUNT; shape++) {
        heed_store* store = &world->stores[shape];
        HEED_TRY(heed_state_table_enable_levels(&world->allocator, &store->state_tables.items[record->state_table],
                                                store->block_capacity));
        lister.store = store;
        HEED_TRY(append_store_draws(&lister));
    }
    HEED_TRY(heed_draw_list_sort_unsorted(list, list->has_user_data));
    heed_resolve_draw_indices(world->stores, &list->views[0]);
    if (lister.resolver != NULL) {
        heed_proxy_resolver_commit(lister.resolver);
    }
    return HEED_OK;
}
