#include "interest/interest.h"

#include "world/ids.h"

static heed_result check_override_call(const heed_interest* interest, heed_observer_id observer,
                                       const heed_object_id* ids, uint32_t count) {
    HEED_TRY(heed_interest_check_observer(interest, observer));
    return heed_interest_check_ids(interest, ids, count);
}

static heed_result reserve_overrides(heed_interest* interest, heed_observer_id observer, uint32_t count) {
    heed_list* overrides = &interest->observers.items[observer.slot].overrides;
    return heed_list_reserve(&interest->allocator, overrides, count, sizeof(heed_override));
}

/// Finds or inserts the object's override, and makes it pending. There must be capacity for one more.
static heed_override* edit_override(heed_observer_state* observer, heed_object_id id) {
    heed_list* overrides = &observer->overrides;
    heed_override current = heed_overrides_get(overrides, id.slot, &id);
    uint32_t index = heed_overrides_seek(overrides, id.slot);
    heed_override* item = (heed_override*)overrides->items + index;
    if (index == overrides->count || item->id.slot != id.slot) {
        memmove(item + 1, item, (overrides->count++ - index) * sizeof *item);
    }
    *item = current;
    item->id = id;
    item->is_pending = observer->has_pending_overrides = true;
    return item;
}

heed_result heed_interest_set_pinned(heed_interest* interest, heed_observer_id observer, const heed_object_id* ids,
                                     uint32_t count, bool is_pinned) {
    HEED_TRY(check_override_call(interest, observer, ids, count));
    HEED_TRY(reserve_overrides(interest, observer, count));
    for (uint32_t i = 0; i < count; i++) {
        edit_override(&interest->observers.items[observer.slot], heed_object_at(ids, i))->is_pinned = is_pinned;
    }
    return HEED_OK;
}

heed_result heed_interest_set_hidden(heed_interest* interest, heed_observer_id observer, const heed_object_id* ids,
                                     uint32_t count, bool is_hidden) {
    HEED_TRY(check_override_call(interest, observer, ids, count));
    HEED_TRY(reserve_overrides(interest, observer, count));
    for (uint32_t i = 0; i < count; i++) {
        edit_override(&interest->observers.items[observer.slot], heed_object_at(ids, i))->is_hidden = is_hidden;
    }
    return HEED_OK;
}

heed_result heed_interest_set_weights(heed_interest* interest, heed_observer_id observer, const heed_object_id* ids,
                                      const float* weights, uint32_t count, size_t stride) {
    HEED_TRY(check_override_call(interest, observer, ids, count));
    HEED_TRY(heed_check_strided(weights, count, stride, sizeof *weights));
    for (uint32_t i = 0; i < count; i++) {
        float weight;
        HEED_TRY(heed_read_send_weight((const char*)weights + i * stride, &weight));
    }
    HEED_TRY(reserve_overrides(interest, observer, count));
    for (uint32_t i = 0; i < count; i++) {
        heed_override* item = edit_override(&interest->observers.items[observer.slot], heed_object_at(ids, i));
        HEED_ASSERT_OK(heed_read_send_weight((const char*)weights + i * stride, &item->next_weight));
    }
    interest->observers.items[observer.slot].has_weights = true;
    return HEED_OK;
}

void heed_overrides_commit(heed_list* overrides, const heed_world* world) {
    heed_override* items = overrides->items;
    uint32_t kept_count = 0;
    for (uint32_t i = 0; i < overrides->count; i++) {
        heed_override item = items[i];
        item.weight = item.next_weight;
        item.is_pending = false;
        if ((item.is_pinned || item.is_hidden || item.weight != 1) && heed_world_has_object(world, item.id)) {
            items[kept_count++] = item;
        }
    }
    overrides->count = kept_count;
}
