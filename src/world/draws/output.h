// What the world's two kinds of draw list share: reading a block's tables, and naming its objects in the results.
#pragma once

#include "detail/list.h"
#include "world/storage/store.h"

/// A block's table indices. All are HEED_NO_TABLE if no object was ever given one.
const uint16_t* heed_store_get_block_tables(const heed_store* store, uint32_t block, uint16_t scratch[HEED_BLOCK]);

static inline void heed_store_prefetch_draw_inputs(const heed_store* store, uint32_t block, bool with_bounds) {
    uint32_t first = block * HEED_BLOCK;
    if (with_bounds) {
        heed_prefetch_range(heed_store_get_bounds(store, first), HEED_BLOCK * heed_shape_size(store->shape));
    }
    heed_prefetch_range(store->ids + first, HEED_BLOCK * sizeof *store->ids);
    if (store->tables != NULL) {
        heed_prefetch_range(store->tables + first, HEED_BLOCK * sizeof *store->tables);
    }
}

/// What stands for an object while draws are sorted: its slot or, if the list has user data, its location.
static inline uint32_t heed_get_draw_index(const heed_draw_list* list, const heed_store* store, uint32_t index) {
    return list->has_user_data ? heed_make_location(store->shape, index) : store->ids[index].slot;
}

/// The same for all the lanes of a block.
void heed_write_block_draw_indices(const heed_draw_list* list, const heed_store* store, uint32_t block,
                                   uint32_t indices[HEED_BLOCK]);

/// If the view has user data, writes that and replaces its locations by slots.
void heed_resolve_draw_indices(const heed_store stores[HEED_SHAPE_COUNT], const heed_view_draws* view);
