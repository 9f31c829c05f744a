// Holds the calls that read sets against what the events have told.
#include "interest/model.h"

enum {
    MAX_PAGE = 200
};

static void check_query(model* m, const model_observer* observer) {
    uint32_t slots[MAX_PAGE];
    heed_object_id ids[MAX_PAGE];
    uint64_t user_data[MAX_PAGE];
    heed_page page = heed_default_page();
    page.slots = slots;
    page.ids = ids;
    page.user_data = user_data;
    page.capacity = MAX_PAGE - random_below(&m->random, MAX_PAGE);
    heed_filter filter = heed_visibility_filter((heed_visibility)random_below(&m->random, 2));
    if (random_one_in(&m->random, 2)) {
        filter.min_band = random_below(&m->random, m->seen_threshold_count + 1);
        filter.max_band = filter.min_band + random_below(&m->random, 3);
    }
    bool* is_found = calloc(m->slot_count + 1, sizeof *is_found);
    CHECK(is_found != NULL);
    do {
        CHECK_OK(heed_interest_query(m->interest, observer->id, filter, &page));
        CHECK(page.count <= page.capacity && (page.count > 0 || !page.has_more));
        for (uint32_t i = 0; i < page.count; i++) {
            CHECK(slots[i] < m->slot_count && !is_found[slots[i]]);
            const model_object* object = &m->objects[slots[i]];
            CHECK(is_same_object(ids[i], object->id));
            CHECK(user_data[i] == object->seen.user_data);
            is_found[slots[i]] = true;
            add_to_hash(m, slots[i]);
        }
    } while (page.has_more);
    for (uint32_t slot = 0; slot < m->slot_count; slot++) {
        uint32_t band = observer->pairs[slot].band;
        CHECK_EQUAL(is_found[slot], is_listed(m, observer, slot) && filter.min_band <= band && band <= filter.max_band);
    }
    free(is_found);
}

static void check_object_observers(model* m, heed_object_id id) {
    heed_observer_id found[MODEL_OBSERVERS];
    uint32_t max_band = random_one_in(&m->random, 2) ? UINT32_MAX : random_below(&m->random, 4);
    uint32_t capacity = random_one_in(&m->random, 4) ? random_below(&m->random, 3) : MODEL_OBSERVERS;
    uint32_t count, expected = 0;
    CHECK_OK(heed_interest_list_observers(m->interest, id, max_band, found, capacity, &count));
    for (uint32_t slot = 0; slot < m->observer_slot_count; slot++) {
        const model_observer* observer = &m->observers[slot];
        if (observer->lifecycle == OBSERVER_PRESENT && is_listed(m, observer, id.slot) &&
            observer->pairs[id.slot].band <= max_band) {
            CHECK(expected < count);
            CHECK(expected >= capacity || memcmp(&found[expected], &observer->id, sizeof *found) == 0);
            expected++;
        }
    }
    CHECK_EQUAL(count, expected);
}

static double compute_priority(const model* m, const model_observer* observer, uint32_t slot) {
    double distance = distance_between(&observer->seen, &m->objects[slot].seen).max;
    double edge = m->seen_last_finite_threshold > 1e-18 ? fmin(m->seen_last_finite_threshold, 1e18) : INFINITY;
    double distance_factor = 9 / (1 + 8 * fmin(fmax(distance, 0) / edge, 1));
    double weight = m->objects[slot].payload.weight != 0 ? m->objects[slot].payload.weight : 1;
    model_pair pair = observer->pairs[slot];
    return distance_factor * weight * (pair.seen_weight != 0 ? pair.seen_weight : 1) *
           (m->update_count - pair.picked_at);
}

static uint32_t get_payload_bytes(const model* m, const model_observer* observer, uint32_t slot) {
    const model_object* object = &m->objects[slot];
    if (observer->pairs[slot].is_sent) {
        return object->update_bytes;
    }
    return object->payload.first_bytes > 0 ? object->payload.first_bytes : object->update_bytes;
}

static bool can_be_picked(const model* m, const model_observer* observer, uint32_t slot) {
    model_pair pair = observer->pairs[slot];
    heed_payload payload = m->objects[slot].payload;
    uint32_t age = m->update_count - pair.picked_at;
    bool has_changed = pair.is_dirty || (!m->tracks_changes && payload.bytes > 0);
    return is_listed(m, observer, slot) && get_payload_bytes(m, observer, slot) > 0 &&
           (!pair.is_sent || (has_changed && age > 0 && age >= payload.min_interval));
}

/// Unless the links form a cycle, the object's leader must not be waiting for its own first send.
static void check_leader_was_sent(const model* m, const model_observer* observer, uint32_t slot) {
    heed_object_id leader = m->objects[slot].seen_leader, ancestor = leader;
    for (uint32_t step = 0; step < m->slot_count && model_has(m, ancestor); step++) {
        ancestor = m->objects[ancestor.slot].seen_leader;
    }
    if (model_has(m, leader) && ancestor.generation == 0 && !m->uses_budget_leaders) {
        CHECK(observer->pairs[leader.slot].is_sent || !can_be_picked(m, observer, leader.slot));
    }
}

typedef struct packet_totals {
    uint64_t max_bytes, bytes;
    uint32_t count;
    double lowest_priority;
} packet_totals;

/// Checks that nothing which the packet left out should have been in it.
static void check_unsent_pairs(const model* m, const model_observer* observer, packet_totals packet) {
    double highest_priority = 0, highest_oversized_priority = 0;
    for (uint32_t slot = 0; slot < m->slot_count && packet.count < MAX_PAGE && packet.max_bytes > 0; slot++) {
        if (!can_be_picked(m, observer, slot)) {
            continue;
        }
        CHECK(packet.count > 0 && packet.max_bytes != UINT32_MAX);
        bool does_fit = packet.bytes + get_payload_bytes(m, observer, slot) <= packet.max_bytes;
        if (observer->pairs[slot].is_sent) {
            double priority = compute_priority(m, observer, slot);
            highest_priority = fmax(highest_priority, priority);
            highest_oversized_priority = fmax(highest_oversized_priority, does_fit ? 0 : priority);
        } else {
            CHECK(!does_fit || m->objects[slot].was_linked || packet.bytes >= packet.max_bytes / 2);
        }
    }
    CHECK(highest_priority <= 1.001 * fmin(packet.lowest_priority, highest_oversized_priority));
}

static void check_sends(model* m, model_observer* observer) {
    heed_send sends[MAX_PAGE];
    uint32_t max_bytes = random_one_in(&m->random, 3) ? UINT32_MAX : random_below(&m->random, 1000);
    packet_totals packet = {.max_bytes = max_bytes, .lowest_priority = INFINITY};
    CHECK_OK(heed_interest_pick_sends(m->interest, observer->id, max_bytes, sends, MAX_PAGE, &packet.count));
    for (uint32_t i = 0; i < packet.count; i++) {
        uint32_t slot = sends[i].id.slot;
        model_pair* pair = &observer->pairs[slot];
        CHECK(model_has(m, sends[i].id) && can_be_picked(m, observer, slot));
        CHECK(sends[i].user_data == m->objects[slot].seen.user_data);
        CHECK_EQUAL(sends[i].bytes, get_payload_bytes(m, observer, slot));
        CHECK_EQUAL(sends[i].band, pair->band);
        CHECK_EQUAL(sends[i].is_first != 0, !pair->is_sent);
        if (sends[i].is_first) {
            check_leader_was_sent(m, observer, slot);
        } else {
            CHECK(compute_priority(m, observer, slot) <= 1.001 * packet.lowest_priority);
            packet.lowest_priority = fmin(packet.lowest_priority, compute_priority(m, observer, slot));
        }
        pair->picked_at = m->update_count;
        pair->is_sent = pair->was_picked = true;
        pair->is_dirty = false;
        packet.bytes += sends[i].bytes;
        add_to_hash(m, slot);
    }
    CHECK(packet.bytes <= max_bytes || (max_bytes > 0 && packet.count == 1));
    check_unsent_pairs(m, observer, packet);
    m->send_count += packet.count;
    observer->send_count = packet.count < MODEL_PACKET_SENDS ? packet.count : MODEL_PACKET_SENDS;
    memcpy(observer->sends, sends, observer->send_count * sizeof *sends);
}

void requeue_last_packet(model* m) {
    model_observer* observer = random_observer(m);
    if (observer == NULL) {
        return;
    }
    heed_result result = heed_interest_requeue_sends(m->interest, observer->id, observer->sends, observer->send_count);
    CHECK_EQUAL(result, m->has_update_failed ? HEED_ERROR_OUT_OF_MEMORY : HEED_OK);
    for (uint32_t i = 0; i < observer->send_count && result == HEED_OK; i++) {
        heed_send send = observer->sends[i];
        model_pair* pair = &observer->pairs[send.id.slot];
        if (model_has(m, send.id) && is_listed(m, observer, send.id.slot) && pair->is_sent) {
            pair->is_dirty = pair->is_sent = !send.is_first;
            pair->picked_at -= pair->picked_at == m->update_count;
        }
    }
}

static void check_rejections(model* m, const model_observer* observer, heed_object_id id) {
    heed_page page = heed_default_page();
    heed_send send;
    heed_observer_id found;
    uint32_t count;
    CHECK_EQUAL(heed_interest_query(m->interest, observer->id, heed_visibility_filter(HEED_VISIBLE), &page),
                HEED_ERROR_OUT_OF_MEMORY);
    CHECK_EQUAL(heed_interest_pick_sends(m->interest, observer->id, 100, &send, 1, &count), HEED_ERROR_OUT_OF_MEMORY);
    CHECK_EQUAL(heed_interest_list_observers(m->interest, id, 0, &found, 1, &count), HEED_ERROR_OUT_OF_MEMORY);
}

void check_reads(model* m) {
    for (int i = 0; i < 16; i++) {
        model_observer* observer = i < 3 ? random_observer(m) : NULL;
        heed_object_id id = random_object(m);
        if (m->has_update_failed) {
            if (observer != NULL && id.generation != 0) {
                check_rejections(m, observer, id);
            }
            continue;
        }
        if (observer != NULL) {
            check_query(m, observer);
            check_sends(m, observer);
        }
        if (id.generation != 0) {
            check_object_observers(m, id);
        }
    }
}
