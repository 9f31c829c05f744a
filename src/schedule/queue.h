// The queue's fields, apart from its code so that tests can look inside.
#pragma once

#include "base/slots.h"
#include "heed/schedule.h"

struct heed_queue {
    heed_tracked_allocator allocator;
    heed_slots slots;
    struct heed_queue_entry* entries;
    uint32_t count;
    uint64_t next_sequence;
    heed_result_buffer flushed;
    uint32_t flushed_count;
};
