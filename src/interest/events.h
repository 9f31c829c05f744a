// The events of the last update.
#pragma once

#include "base/list.h"
#include "heed/interest.h"

typedef struct heed_event_log {
    heed_list items;
    /// An index by object slot, which the first removal after an update builds. `last_events` has each slot's last
    /// event, or an index that is left from an earlier update. `earlier_events` has the one before each event.
    uint32_t* last_events;
    heed_list earlier_events;
    bool is_indexed;
} heed_event_log;

/// Gives an empty log capacity for `count` events.
heed_result heed_event_log_reserve(heed_event_log* log, heed_tracked_allocator* allocator, uint64_t count);
void heed_event_log_release(heed_event_log* log, heed_tracked_allocator* allocator);

/// Turns the observers' changes into events, and updates the count of pairs. The log must have the capacity.
void heed_event_log_publish(heed_interest* interest);

void heed_event_log_mark_removed(heed_event_log* log, uint32_t slot);
