// Filling a query's page, and the cursor that lets the next call resume.
#pragma once

#include "world/world.h"

/// A query runs as a series of passes, each over the blocks of one store. Each kind of query chooses its own passes and
/// their order of blocks. The cursor records the pass and the index at which a page filled up.
typedef struct heed_pager {
    const heed_world* world;
    heed_page* page;
    uint32_t pass;
    /// The first index that is still to be listed, or HEED_NONE at the start of a pass.
    uint32_t index;
} heed_pager;

/// Checks the page, empties it and reads its cursor.
heed_result heed_pager_begin(heed_pager* pager, const heed_world* world, heed_page* page);

/// Lists the block's `matches` from the cursor on. Returns false if the page filled up first.
bool heed_pager_add(heed_pager* pager, const heed_store* store, uint32_t block, uint64_t matches);

static inline void heed_pager_next_pass(heed_pager* pager) {
    pager->pass++;
    pager->index = HEED_NONE;
}

/// Writes the cursor.
void heed_pager_end(const heed_pager* pager);
