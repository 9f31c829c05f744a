// Queries by state. A block whose members share a state is taken or passed over whole.
#include "world/page.h"

/// Returns false if the page filled up.
static bool query_store_by_state(heed_pager* pager, const heed_store* store, uint32_t state_table, heed_filter filter) {
    uint32_t start = pager->index != HEED_NONE ? pager->index / HEED_BLOCK : 0;
    uint64_t done = heed_low_bits(start % 64);
    for (uint32_t first = start - start % 64; first < store->block_capacity; first += 64, done = 0) {
        for (uint64_t blocks = heed_store_find_blocks(store, state_table, first, filter) & ~done; blocks != 0;) {
            uint32_t block = first + heed_pop_lowest_bit(&blocks);
            uint64_t matches = heed_store_match_block(store, state_table, block, filter);
            if (matches != 0 && !heed_pager_add(pager, store, block, matches)) {
                return false;
            }
        }
    }
    return true;
}

/// With `buckets`, there is a pass over each store for each band. Without, there is one for all bands.
static heed_result run_state_query(const heed_world* world, heed_view_id view, heed_filter filter, heed_page* page,
                                   heed_buckets* buckets) {
    uint32_t state_table;
    heed_pager pager;
    HEED_TRY(heed_world_find_state_table(world, view, &state_table));
    HEED_TRY(heed_check_filter(&filter));
    HEED_TRY(heed_pager_begin(&pager, world, page));
    uint32_t last_band = buckets != NULL ? heed_min(filter.max_band, world->last_band) : 0;
    if (buckets != NULL) {
        *buckets = (heed_buckets){{0}};
        pager.pass = heed_max(pager.pass, filter.min_band * HEED_SHAPE_COUNT);
    }
    for (; pager.pass / HEED_SHAPE_COUNT <= last_band; heed_pager_next_pass(&pager)) {
        const heed_store* store = &world->stores[pager.pass % HEED_SHAPE_COUNT];
        uint32_t band = pager.pass / HEED_SHAPE_COUNT;
        heed_filter pass_filter = buckets != NULL ? (heed_filter){filter.visibility, band, band} : filter;
        bool is_complete = query_store_by_state(&pager, store, state_table, pass_filter);
        if (buckets != NULL) {
            buckets->starts[band + 1] = page->count;
        }
        if (!is_complete) {
            break;
        }
    }
    for (uint32_t band = 0; band <= HEED_MAX_THRESHOLDS && buckets != NULL; band++) {
        buckets->starts[band + 1] = heed_max(buckets->starts[band + 1], buckets->starts[band]);
    }
    heed_pager_end(&pager);
    return HEED_OK;
}

heed_result heed_world_query(const heed_world* world, heed_view_id view, heed_filter filter, heed_page* page) {
    return run_state_query(world, view, filter, page, NULL);
}

heed_result heed_world_query_by_band(const heed_world* world, heed_view_id view, heed_filter filter, heed_page* page,
                                     heed_buckets* buckets) {
    HEED_REQUIRE(buckets != NULL, HEED_ERROR_NULL_POINTER);
    return run_state_query(world, view, filter, page, buckets);
}
