// Inserts objects from the dynamic set into the trees.
#pragma once

#include "world/storage/store.h"

/// Inserts the members of a dynamic block that are set in `lanes`, while there is free capacity. Returns the cost,
/// counted in objects moved. Once the cost reaches `budget`, it may leave some of them where they are.
uint32_t heed_tree_insert_resting(heed_store* store, uint32_t block, uint64_t lanes, uint32_t budget);
