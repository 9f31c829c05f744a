// What the game says about its objects' messages: their sizes and weights, and when they change.
#include "interest/interest.h"

#include "world/ids.h"

enum {
    MAX_SEND_INTERVAL = 1 << 22
};

static void set_object_payload(heed_interest* interest, uint32_t slot, heed_payload payload) {
    heed_objects* objects = &interest->objects;
    heed_object_info *info = &objects->infos[slot], previous = *info;
    uint32_t* bytes = info->record.bytes;
    HEED_ASSERT_OK(heed_read_send_weight(&payload.weight, &info->weight));
    info->is_changing = payload.bytes > 0;
    bytes[HEED_SEND_UPDATE] = payload.bytes > 0 ? payload.bytes : bytes[HEED_SEND_UPDATE];
    bytes[HEED_SEND_ARRIVAL] = payload.first_bytes > 0 ? payload.first_bytes : bytes[HEED_SEND_UPDATE];
    info->send_rule = heed_min(heed_max(payload.min_interval, 1), MAX_SEND_INTERVAL) - 1;
    info->send_rule |= bytes[HEED_SEND_ARRIVAL] > 0 ? HEED_PAIR_ARRIVAL : 0;
    info->send_rule |= bytes[HEED_SEND_UPDATE] > 0 ? HEED_PAIR_DIRTY : 0;
    info->send_rule |= info->is_changing && !interest->def.track_changes ? HEED_PAIR_SENT : 0;
    objects->has_intervals |= payload.min_interval > 1;

    uint32_t location = objects->locations[slot];
    if (location == HEED_NONE) {
        return;
    }
    heed_objects_write_record(interest, slot);
    objects->payload_revision += info->send_rule != previous.send_rule || info->weight != previous.weight;
    if (info->send_rule != previous.send_rule) {
        heed_blocks_add_status(&interest->blocks, location, HEED_STATUS_MOVED);
    }
    if (previous.is_changing && !info->is_changing) {
        heed_blocks_add_status(&interest->blocks, location, HEED_STATUS_MARKED);
        objects->has_marks = true;
    }
}

heed_result heed_interest_set_payloads(heed_interest* interest, const heed_object_id* ids, const heed_payload* payloads,
                                       uint32_t count, size_t stride) {
    HEED_TRY(heed_check_strided(payloads, count, stride, sizeof *payloads));
    HEED_TRY(heed_interest_check_ids(interest, ids, count));
    for (uint32_t i = 0; i < count; i++) {
        float weight;
        HEED_TRY(heed_read_send_weight((const char*)payloads + i * stride + offsetof(heed_payload, weight), &weight));
    }
    heed_observers* observers = &interest->observers;
    HEED_TRY(heed_objects_reserve_slots(interest));
    HEED_TRY(heed_grow(&interest->allocator, &observers->ranked_lists, heed_max(observers->slots.capacity, 1),
                       sizeof *observers->ranked_lists, 0));
    for (uint32_t i = 0; i < count; i++) {
        heed_payload payload;
        memcpy(&payload, (const char*)payloads + i * stride, sizeof payload);
        set_object_payload(interest, heed_object_at(ids, i).slot, payload);
    }
    return HEED_OK;
}

heed_result heed_interest_mark_changed(heed_interest* interest, const heed_object_id* ids, uint32_t count) {
    HEED_TRY(heed_interest_check_ids(interest, ids, count));
    for (uint32_t i = 0; i < count; i++) {
        // An object that has no block yet is in no set, and its first send will be current.
        uint32_t location = heed_interest_get_location(interest, heed_object_at(ids, i).slot);
        if (location != HEED_NONE) {
            heed_blocks_add_status(&interest->blocks, location, HEED_STATUS_MARKED);
        }
    }
    interest->objects.has_marks |= count > 0;
    return HEED_OK;
}
