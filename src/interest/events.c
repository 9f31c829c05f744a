#include "interest/interest.h"

heed_result heed_event_log_reserve(heed_event_log* log, heed_tracked_allocator* allocator, uint64_t count) {
    HEED_TRY(heed_list_reserve(allocator, &log->items, count, sizeof(heed_interest_event)));
    return heed_list_reserve(allocator, &log->earlier_events, count, sizeof(uint32_t));
}

void heed_event_log_release(heed_event_log* log, heed_tracked_allocator* allocator) {
    heed_release(allocator, log->items.items);
    heed_release(allocator, log->last_events);
    heed_release(allocator, log->earlier_events.items);
}

/// Writes one observer's events, and returns how many objects entered less how many left.
static int64_t write_observer_events(const heed_interest* interest, uint32_t slot) {
    const heed_observer_state* observer = &interest->observers.items[slot];
    const heed_pair_change* changes = heed_interest_get_changes(interest, observer);
    heed_interest_event* restrict events = interest->events.items.items;
    int64_t growth = 0;
    for (uint32_t i = 0, index = observer->first_event; i < observer->change_count; i++) {
        if (!heed_interest_is_event(interest, &changes[i])) {
            continue;
        }
        const heed_object_record* record = &interest->blocks.records[changes[i].location];
        uint32_t was_member = heed_state_is_visible(changes[i].previous_band);
        uint32_t is_member = heed_state_is_visible(changes[i].band);
        uint32_t was_sent = !is_member & ((changes[i].previous_state & (HEED_PAIR_SENT | HEED_PAIR_REQUEUED)) != 0);
        heed_interest_event* event = &events[index++];
        event->id = record->id;
        event->user_data = record->user_data;
        event->observer_slot = slot;
        event->change = (uint8_t)(is_member ? was_member * HEED_INTEREST_CHANGED_BAND : HEED_INTEREST_LEFT);
        event->previous_band = heed_interest_report_band(interest, changes[i].previous_band);
        event->band = heed_interest_report_band(interest, changes[i].band);
        event->flags = (uint8_t)(was_sent * HEED_INTEREST_WAS_SENT + changes[i].is_removed * HEED_INTEREST_REMOVED);
        growth += (int64_t)is_member - was_member;
    }
    return growth;
}

void heed_event_log_publish(heed_interest* interest) {
    heed_observers* observers = &interest->observers;
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < observers->slots.count; slot++) {
        observers->items[slot].first_event = count;
        count += observers->items[slot].event_count;
    }
    // In this order, neighbours share cached records.
    for (uint32_t i = 0; i < observers->order.count; i++) {
        interest->last_update.pair_count +=
            (uint64_t)write_observer_events(interest, heed_observers_get_ordered_slot(observers, i));
    }
    interest->events.items.count = interest->last_update.event_count = count;
    interest->events.is_indexed = false;
}

void heed_event_log_mark_removed(heed_event_log* log, uint32_t slot) {
    heed_interest_event* events = log->items.items;
    uint32_t *earlier_events = log->earlier_events.items, count = log->items.count;
    if (!log->is_indexed) {
        for (uint32_t i = 0; i < count; i++) {
            uint32_t* last = &log->last_events[events[i].id.slot];
            earlier_events[i] = *last < i ? *last : HEED_NONE;
            *last = i;
        }
        log->is_indexed = true;
    }
    // The chain ends at an index that is left from an earlier update, which leads to another slot.
    // Any event that is of an earlier object in this slot is already marked.
    for (uint32_t i = log->last_events[slot]; i < count && events[i].id.slot == slot; i = earlier_events[i]) {
        events[i].flags |= HEED_INTEREST_REMOVED;
    }
}

heed_interest_events heed_interest_get_events(const heed_interest* interest) {
    if (interest == NULL) {
        return (heed_interest_events){0};
    }
    return (heed_interest_events){interest->events.items.items, interest->events.items.count, 0};
}

heed_result heed_interest_get_observer_events(const heed_interest* interest, heed_observer_id observer,
                                              heed_interest_events* events) {
    HEED_REQUIRE(interest != NULL && events != NULL, HEED_ERROR_NULL_POINTER);
    const heed_slots* slots = &interest->observers.slots;
    HEED_REQUIRE(observer.slot < slots->count, HEED_ERROR_NO_SUCH_OBSERVER);
    // Removing an observer advances its slot's generation.
    heed_observer_phase phase = interest->observers.items[observer.slot].phase;
    uint32_t generation = observer.generation + (phase != HEED_OBSERVER_PRESENT);
    HEED_REQUIRE(phase != HEED_OBSERVER_FREE && slots->items[observer.slot].generation == generation,
                 HEED_ERROR_NO_SUCH_OBSERVER);
    const heed_observer_state* state = &interest->observers.items[observer.slot];
    *events = (heed_interest_events){0};
    if (state->event_count > 0 && !interest->is_unfinished) {
        *events = (heed_interest_events){heed_interest_get_events(interest).items + state->first_event,
                                         state->event_count, 0};
    }
    return HEED_OK;
}
