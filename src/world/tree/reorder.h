// Restores the order of the dynamic set. A batch of moves is many times faster if its objects are stored consecutively,
// and objects that have been in a tree come back in another order.
#pragma once

#include "world/storage/store.h"

/// Records moves of the `length` objects from `index` on. Call it only while `store->move_log.is_recording`.
void heed_reorder_record_moves(heed_store* store, uint32_t index, uint32_t length);

/// Call it once in each update. It relocates about `budget` objects at most, and starts, advances or ends a pass.
void heed_reorder_dynamic_set(heed_store* store, uint32_t budget);
