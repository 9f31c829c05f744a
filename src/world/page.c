#include "world/page.h"

#include "base/sized.h"

void heed_page_init(heed_page* page, size_t size) {
    heed_page defaults = {.layers = HEED_ALL_LAYERS};
    heed_write_sized(page, size, &defaults, sizeof defaults);
}

heed_result heed_pager_begin(heed_pager* pager, const heed_world* world, heed_page* page) {
    HEED_REQUIRE(world != NULL, HEED_ERROR_NULL_POINTER);
    HEED_TRY(HEED_CHECK_SIZED(page));
    // Every release has a cursor. Any field that comes after it must be read only if `size` covers it.
    HEED_REQUIRE(page->size >= offsetof(heed_page, cursor) + sizeof page->cursor, HEED_ERROR_STRUCT_SIZE);
    *pager = (heed_pager){world, page, 0, HEED_NONE};
    if (page->cursor[0] != 0) {
        HEED_REQUIRE(page->cursor[0] == world->revision, HEED_ERROR_STALE_CURSOR);
        pager->pass = (uint32_t)(page->cursor[1] >> 32);
        pager->index = (uint32_t)page->cursor[1];
    }
    page->count = 0;
    page->has_more = false;
    return HEED_OK;
}

void heed_pager_end(const heed_pager* pager) {
    // The last page resets the cursor, so that a page that is reused in the next frame starts from the beginning.
    heed_page* page = pager->page;
    page->cursor[0] = page->has_more ? pager->world->revision : 0;
    page->cursor[1] = page->has_more ? (uint64_t)pager->pass << 32 | pager->index : 0;
}

static uint64_t filter_by_layers(const heed_store* store, uint32_t block, uint64_t matches, uint32_t layers) {
    for (uint64_t rest = matches; rest != 0;) {
        uint32_t lane = heed_pop_lowest_bit(&rest);
        matches &= (store->layers[block * HEED_BLOCK + lane] & layers) != 0 ? UINT64_MAX : ~heed_bit(lane);
    }
    return matches;
}

/// Clears all but the lowest `count` bits.
static uint64_t retain_lowest_bits(uint64_t bits, uint32_t count) {
    uint64_t rest = bits;
    for (; count > 0 && rest != 0; count--) {
        rest &= rest - 1;
    }
    return bits & ~rest;
}

/// Writes the slots of the members in `lanes`, and returns how many. The caller's arrays need no alignment, so they are
/// written as bytes.
static uint32_t write_page_slots(const heed_object_id* ids, uint64_t lanes, char* slots, bool fits_whole_block) {
    if ((lanes & (lanes + 1)) == 0 && fits_whole_block) {
        // A freshly packed leaf has no holes, so its slots are copied whole.
        HEED_UNROLL
        for (size_t i = 0; i < HEED_BLOCK; i++) {
            memcpy(slots + i * sizeof ids->slot, &ids[i].slot, sizeof ids->slot);
        }
        return lanes == UINT64_MAX ? HEED_BLOCK : heed_lowest_bit(~lanes);
    }
    uint32_t count = 0;
    for (; lanes != 0; count++) {
        memcpy(slots + count * sizeof ids->slot, &ids[heed_pop_lowest_bit(&lanes)].slot, sizeof ids->slot);
    }
    return count;
}

static void write_page_ids_and_data(const heed_store* store, uint32_t block, uint64_t lanes, const heed_page* page) {
    for (size_t i = page->count; lanes != 0; i++) {
        uint32_t index = block * HEED_BLOCK + heed_pop_lowest_bit(&lanes);
        if (page->ids != NULL) {
            heed_object_id id = store->ids[index];
            memcpy((char*)page->ids + i * sizeof id, &id, sizeof id);
        }
        if (page->user_data != NULL) {
            uint64_t data = store->user_data[index];
            memcpy((char*)page->user_data + i * sizeof data, &data, sizeof data);
        }
    }
}

bool heed_pager_add(heed_pager* pager, const heed_store* store, uint32_t block, uint64_t matches) {
    heed_page* page = pager->page;
    if (pager->index / HEED_BLOCK == block) {
        matches &= ~heed_low_bits(pager->index % HEED_BLOCK);
    }
    if (page->layers != HEED_ALL_LAYERS) {
        matches = filter_by_layers(store, block, matches, page->layers);
    }
    uint32_t free_count = page->capacity - page->count;
    uint64_t listed = free_count >= HEED_BLOCK ? matches : retain_lowest_bits(matches, free_count);
    if (page->ids != NULL || page->user_data != NULL) {
        write_page_ids_and_data(store, block, listed, page);
    }
    if (page->slots != NULL) {
        char* slots = (char*)page->slots + page->count * sizeof *page->slots;
        page->count += write_page_slots(store->ids + block * HEED_BLOCK, listed, slots, free_count >= HEED_BLOCK);
    } else {
        page->count += heed_count_bits(listed);
    }
    if (listed != matches) {
        pager->index = block * HEED_BLOCK + heed_lowest_bit(matches & ~listed);
        page->has_more = true;
    }
    return listed == matches;
}
