#include "world/draws/output.h"

#include <string.h>

const uint16_t* heed_store_get_block_tables(const heed_store* store, uint32_t block, uint16_t scratch[HEED_BLOCK]) {
    if (store->tables != NULL) {
        return store->tables + (size_t)block * HEED_BLOCK;
    }
    return memset(scratch, 0xFF, HEED_BLOCK * sizeof *scratch);
}

void heed_write_block_draw_indices(const heed_draw_list* list, const heed_store* store, uint32_t block,
                                   uint32_t indices[HEED_BLOCK]) {
    uint32_t first = block * HEED_BLOCK;
    uint32_t* restrict output = indices;
    if (list->has_user_data) {
        uint32_t first_location = heed_make_location(store->shape, first);
        for (uint32_t lane = 0; lane < HEED_BLOCK; lane++) {
            output[lane] = first_location + heed_make_location(0, lane);
        }
        return;
    }
    const heed_object_id* restrict ids = store->ids + first;
    for (size_t lane = 0; lane < HEED_BLOCK; lane++) {
        output[lane] = ids[lane].slot;
    }
}

void heed_resolve_draw_indices(const heed_store stores[HEED_SHAPE_COUNT], const heed_view_draws* view) {
    uint32_t* indices = view->arrays.indices;
    uint64_t* user_data = view->user_data;
    for (uint32_t i = 0, count = user_data != NULL ? view->count : 0; i < count; i++) {
        const heed_store* store = &stores[heed_location_get_shape(indices[i])];
        uint32_t index = heed_location_get_index(indices[i]);
        user_data[i] = store->user_data[index];
        indices[i] = store->ids[index].slot;
    }
}
