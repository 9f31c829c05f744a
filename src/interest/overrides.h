// What the game has set for one observer and one object: a pin, hiding, or a weight.
#pragma once

#include "base/list.h"
#include "heed/interest.h"

typedef struct heed_override {
    heed_object_id id;
    /// As of the last update, and as of the next.
    float weight, next_weight;
    bool is_pinned, is_hidden;
    /// It has been set since the last update.
    bool is_pending;
} heed_override;

/// Returns the index of the first override whose slot is at least `slot`. The list is sorted by slot.
static inline uint32_t heed_overrides_seek(const heed_list* overrides, uint32_t slot) {
    const heed_override* items = overrides->items;
    uint32_t first = 0, count = overrides->count;
    for (; count > 1; count -= count / 2) {
        first += items[first + count / 2 - 1].id.slot < slot ? count / 2 : 0;
    }
    return first + (count > 0 && items[first].id.slot < slot);
}

/// Returns the override of the object in `slot`, or one that has no effect. It reads `id` only if the slot has one.
HEED_INLINE heed_override heed_overrides_get(const heed_list* overrides, uint32_t slot, const heed_object_id* id) {
    const heed_override* items = overrides->items;
    uint32_t index = heed_overrides_seek(overrides, slot);
    if (index < overrides->count && items[index].id.slot == slot && items[index].id.generation == id->generation) {
        return items[index];
    }
    return (heed_override){.weight = 1, .next_weight = 1};
}

/// Replaces a weight of 0 with its default, and checks it.
static inline heed_result heed_read_send_weight(const void* address, float* weight) {
    memcpy(weight, address, sizeof *weight);
    *weight = *weight == 0 ? 1 : *weight;
    return *weight >= 0.001f && *weight <= 1000 ? HEED_OK : HEED_ERROR_WEIGHT;
}

/// Call this when an update has applied the overrides. It drops those that have no effect or no object.
void heed_overrides_commit(heed_list* overrides, const heed_world* world);
