// Fills a packet from the ranked list that the update has left, and ranks the observer's pairs again if that runs out.
#include "interest/interest.h"

#include "geometry/boxes.h"

/// A number of bytes and of sends.
typedef struct packet_size {
    uint64_t bytes, count;
} packet_size;

typedef struct packet_builder {
    const heed_interest* interest;
    heed_observer_state* observer;
    const heed_ranked_list* ranked_list;
    const heed_object_record* records;
    heed_pair_columns columns;
    uint32_t now;
    char* sends;
    packet_size size, capacity;
} packet_builder;

/// One pass over the pairs of one kind, in order of priority.
typedef struct send_phase {
    heed_send_kind kind;
    /// The packet may grow to this.
    packet_size limit;
    /// While the packet has fewer bytes than this, a pair that does not fit is skipped, and does not end the phase.
    uint64_t min_bytes;
} send_phase;

HEED_INLINE bool does_packet_fit(packet_size size, packet_size added, packet_size limit) {
    return size.bytes + added.bytes <= limit.bytes && size.count + added.count <= limit.count;
}

/// Returns 0 if the pair has been picked since it was ranked, or if its object has been removed.
HEED_INLINE uint32_t get_pending_bytes(const packet_builder* packet, const heed_ranked_pair* ranked,
                                       heed_send_kind kind) {
    // An arrival may have been picked through a link.
    bool is_pending = kind != HEED_SEND_ARRIVAL || (packet->columns.states[ranked->pair] & HEED_PAIR_ARRIVAL) != 0;
    return is_pending ? packet->records[ranked->location].bytes[kind] : 0;
}

/// Returns false if the send does not fit. The first of a packet always does.
HEED_INLINE bool append_send(const packet_builder* packet, packet_size* size, const heed_ranked_pair* ranked,
                             heed_send_kind kind, packet_size limit) {
    const heed_object_record* record = &packet->records[ranked->location];
    uint32_t bytes = record->bytes[kind];
    if (!does_packet_fit(*size, (packet_size){bytes, 1}, limit) && size->count > 0) {
        return false;
    }
    // The fields are written one by one, since reading them back from a local struct would stall.
    char* send = packet->sends + size->count++ * sizeof(heed_send);
    memcpy(send + offsetof(heed_send, id), &record->id, sizeof record->id);
    memcpy(send + offsetof(heed_send, user_data), &record->user_data, sizeof record->user_data);
    memcpy(send + offsetof(heed_send, bytes), &bytes, sizeof bytes);
    memcpy(send + offsetof(heed_send, band), (uint8_t[4]){0, kind == HEED_SEND_ARRIVAL}, 4);
    memcpy(send + offsetof(heed_send, band), &ranked->reported_band, 1);
    size->bytes += bytes;
    if (kind == HEED_SEND_ARRIVAL) {
        heed_record_sent_pairs(packet->columns.states, ranked, 1, packet->now);
    }
    return true;
}

/// Fills `ranked` for the slot's object, and returns the size of its first send if that is due, or else 0.
static uint32_t find_linked_arrival(const packet_builder* packet, uint32_t slot, heed_ranked_pair* ranked) {
    ranked->location = heed_interest_get_location(packet->interest, slot);
    ranked->pair =
        heed_pair_columns_find_pair(&packet->columns, packet->observer->subscriptions.count, ranked->location);
    if (ranked->pair == HEED_NONE) {
        return 0;
    }
    ranked->reported_band = heed_interest_report_band(packet->interest, packet->columns.bands[ranked->pair]);
    return get_pending_bytes(packet, ranked, HEED_SEND_ARRIVAL);
}

/// Appends the arrivals of the group that starts at slot `first`, in its order. Returns false if any is left.
static bool append_linked_arrivals(const packet_builder* packet, packet_size* size, uint32_t first, packet_size limit) {
    const heed_links* links = &packet->interest->links;
    const packet_size empty = {0, 0};
    packet_size group = empty;
    heed_ranked_pair ranked;
    for (uint32_t slot = first; slot != HEED_NONE && does_packet_fit(empty, group, packet->capacity);
         slot = heed_links_get_next(links, slot)) {
        uint32_t bytes = find_linked_arrival(packet, slot, &ranked);
        group = (packet_size){group.bytes + bytes, group.count + (bytes > 0)};
    }
    if (does_packet_fit(empty, group, packet->capacity)) {
        // It is never split. If it has to wait, it starts a later packet.
        limit = size->count == 0 ? packet->capacity : limit;
        if (!does_packet_fit(*size, group, limit)) {
            return false;
        }
    }
    for (uint32_t slot = first; slot != HEED_NONE; slot = heed_links_get_next(links, slot)) {
        if (find_linked_arrival(packet, slot, &ranked) > 0 &&
            !append_send(packet, size, &ranked, HEED_SEND_ARRIVAL, limit)) {
            return false;
        }
    }
    return true;
}

/// Returns the index of the pair that ends the phase, or `count`.
HEED_INLINE uint32_t pick_ranked_pairs(packet_builder* restrict packet, send_phase phase, const heed_ranked_pair* pairs,
                                       uint32_t count, bool* has_skipped) {
    const heed_links* links = &packet->interest->links;
    for (uint32_t i = 0; phase.kind == HEED_SEND_ARRIVAL && i < heed_min(count, HEED_RANKED_LIST_CAPACITY / 2); i++) {
        HEED_PREFETCH(&packet->records[pairs[i].location]);
        HEED_PREFETCH(&packet->columns.states[pairs[i].pair]);
    }
    packet_size size = packet->size;
    uint32_t index = 0;
    for (; index < count; index++) {
        if (get_pending_bytes(packet, &pairs[index], phase.kind) == 0) {
            continue;
        }
        uint32_t slot = packet->records[pairs[index].location].id.slot;
        bool does_fit = phase.kind == HEED_SEND_ARRIVAL && heed_links_has(links, slot)
                            ? append_linked_arrivals(packet, &size, heed_links_get_first(links, slot), phase.limit)
                            : append_send(packet, &size, &pairs[index], phase.kind, phase.limit);
        if (!does_fit && (size.bytes >= phase.min_bytes || size.count == phase.limit.count)) {
            break;
        }
        *has_skipped |= !does_fit;
    }
    packet->size = size;
    return index;
}

/// Ranks the pairs of one kind whose priorities exceed `*cutoff`, which it raises if there are too many.
HEED_NOINLINE static uint32_t rank_pairs_again(const packet_builder* packet, send_phase phase, float* cutoff,
                                               heed_ranked_pair pairs[HEED_MAX_RANKED]) {
    heed_send_kind kind = phase.kind;
    const heed_interest* interest = packet->interest;
    float cutoffs[2] = {INFINITY, INFINITY}, distances[HEED_CHUNK_PAIRS];
    cutoffs[kind] = *cutoff;
    heed_send_queue_flush(&packet->observer->queue, packet->ranked_list, packet->columns.states);
    heed_ranking ranking;
    heed_ranking_begin(&ranking, interest, packet->observer, cutoffs, HEED_MAX_RANKED);
    // Arrivals that would be skipped must not crowd the others out of the ranking.
    if (packet->size.count > 0 && packet->size.bytes < phase.min_bytes) {
        ranking.max_arrival_bytes = (uint32_t)(phase.limit.bytes - packet->size.bytes);
    }
    uint32_t changed_pairs[HEED_CHUNK_PAIRS + HEED_LIST_PADDING], indices[HEED_CHUNK_BLOCKS],
        subscription_count = packet->observer->subscriptions.count;
    for (uint32_t i = 0; i < HEED_CHUNK_BLOCKS; i++) {
        indices[i] = i;
    }
    for (uint32_t first = 0; first < subscription_count; first += HEED_CHUNK_BLOCKS) {
        heed_scan scan = {.blocks = &interest->blocks,
                          .ranges = &interest->ranges,
                          .viewpoint = &packet->observer->viewpoint,
                          .columns = heed_pair_columns_skip(&packet->columns, first),
                          .distances = distances,
                          .next_columns = packet->columns};
        heed_index_list list = {indices, heed_min(subscription_count - first, HEED_CHUNK_BLOCKS)};
        interest->kernels->measure(&scan, list, changed_pairs);
        heed_ranking_add(&ranking, &scan, list, first);
    }
    uint32_t count = heed_ranking_finish(&ranking, kind, pairs);
    *cutoff = ranking.urgency.cutoffs[kind];
    return count;
}

/// Returns true if no pair of the phase's kind is left.
HEED_INLINE bool run_send_phase(packet_builder* packet, send_phase phase) {
    heed_send_queue* queue = &packet->observer->queue;
    bool is_valid = queue->revision == packet->interest->objects.payload_revision;
    uint32_t first = phase.kind == HEED_SEND_UPDATE ? queue->picked_count : 0;
    const heed_ranked_pair* pairs = packet->ranked_list->pairs[phase.kind] + first;
    uint32_t count = is_valid ? queue->counts[phase.kind] - first : 0;
    float cutoff = queue->cutoffs[phase.kind];
    heed_ranked_pair buffer[HEED_MAX_RANKED];
    for (uint32_t attempt = 0;; attempt++) {
        bool has_skipped = false;
        uint64_t previous_count = packet->size.count;
        uint32_t index = pick_ranked_pairs(packet, phase, pairs, count, &has_skipped);
        if (phase.kind == HEED_SEND_UPDATE && attempt == 0) {
            queue->picked_count += index;
        } else if (phase.kind == HEED_SEND_UPDATE) {
            heed_record_sent_pairs(packet->columns.states, pairs, index, packet->now);
        }
        if (index < count) {
            // Priorities are spread about evenly below this one, so about 14 more pairs will pass. Arrivals vary more.
            float margin = heed_min_float(
                (phase.kind == HEED_SEND_ARRIVAL ? 0.25f : 0.015f) + 14 / (float)(queue->due_count + 1), 1);
            queue->next_cutoffs[phase.kind] = (1 - margin) * pairs[index].priority;
            return false;
        }
        // Skipped pairs are ranked again each time, so they can fill the list.
        if ((is_valid && cutoff == 0) || (count == HEED_MAX_RANKED && packet->size.count == previous_count)) {
            queue->next_cutoffs[phase.kind] = 0;
            return !has_skipped;
        }
        cutoff = attempt == 0 ? 0.75f * cutoff : 0;
        count = rank_pairs_again(packet, phase, &cutoff, buffer);
        pairs = buffer;
        is_valid = true;
    }
}

static bool pick_arrivals(packet_builder* packet, packet_size limit, uint64_t min_bytes) {
    return run_send_phase(packet, (send_phase){HEED_SEND_ARRIVAL, limit, min_bytes});
}

/// Servers tend to go through their clients by slot. This reads nothing that picking writes.
HEED_INLINE void prefetch_later_packets(const heed_interest* interest, uint32_t slot) {
    const heed_observers* observers = &interest->observers;
    if (slot + 3 < observers->slots.count) {
        heed_prefetch_range(&observers->items[slot + 3], sizeof *observers->items);
        heed_prefetch_range(&observers->ranked_lists[slot + 2],
                            observers->items[slot + 2].queue.counts[HEED_SEND_UPDATE] * sizeof(heed_ranked_pair));
        const heed_ranked_pair* pairs = observers->ranked_lists[slot + 1].pairs[HEED_SEND_UPDATE];
        for (uint32_t i = 0; i < observers->items[slot + 1].queue.counts[HEED_SEND_UPDATE]; i++) {
            HEED_PREFETCH(&interest->blocks.records[pairs[i].location]);
        }
    }
}

heed_result heed_interest_pick_sends(heed_interest* interest, heed_observer_id id, uint32_t max_bytes, heed_send* sends,
                                     uint32_t capacity, uint32_t* count) {
    HEED_TRY(heed_interest_check_observer(interest, id));
    HEED_TRY(heed_interest_check_finished(interest));
    HEED_REQUIRE(count != NULL && (sends != NULL || capacity == 0), HEED_ERROR_NULL_POINTER);
    *count = 0;
    if (interest->observers.ranked_lists == NULL || max_bytes == 0 || capacity == 0) {
        return HEED_OK;
    }
    heed_observer_state* observer = &interest->observers.items[id.slot];
    packet_builder packet = {.interest = interest,
                             .observer = observer,
                             .ranked_list = &interest->observers.ranked_lists[id.slot],
                             .records = interest->blocks.records,
                             .columns = heed_interest_get_columns(interest, observer),
                             .now = heed_interest_get_time(interest),
                             .sends = (char*)sends,
                             .capacity = {max_bytes, capacity}};
    prefetch_later_packets(interest, id.slot);
    packet_size half = {max_bytes / 2, capacity / 2};
    bool are_arrivals_done = !observer->queue.are_updates_overdue && pick_arrivals(&packet, half, 0);
    uint64_t arrival_count = packet.size.count;
    bool are_updates_done = run_send_phase(&packet, (send_phase){HEED_SEND_UPDATE, packet.capacity, 0});
    observer->queue.are_updates_overdue = !are_updates_done && packet.size.count == arrival_count;
    if (!are_arrivals_done) {
        pick_arrivals(&packet, packet.capacity, max_bytes - max_bytes / 4);
    }
    *count = (uint32_t)packet.size.count;
    return HEED_OK;
}

heed_result heed_interest_requeue_sends(heed_interest* interest, heed_observer_id id, const heed_send* sends,
                                        uint32_t count) {
    HEED_TRY(heed_interest_check_observer(interest, id));
    HEED_TRY(heed_interest_check_finished(interest));
    HEED_REQUIRE(sends != NULL || count == 0, HEED_ERROR_NULL_POINTER);
    HEED_REQUIRE(count <= HEED_MAX_OBJECTS, HEED_ERROR_TOO_MANY_OBJECTS);
    heed_observer_state* observer = &interest->observers.items[id.slot];
    heed_pair_columns columns = heed_interest_get_columns(interest, observer);
    if (interest->observers.ranked_lists != NULL) {
        heed_send_queue_flush(&observer->queue, &interest->observers.ranked_lists[id.slot], columns.states);
    }
    for (uint32_t i = 0; i < count; i++) {
        heed_send send;
        memcpy(&send, (const char*)sends + i * sizeof send, sizeof send);
        uint32_t location = heed_interest_get_location(interest, send.id.slot);
        uint32_t pair = heed_pair_columns_find_pair(&columns, observer->subscriptions.count, location);
        if (pair == HEED_NONE || (columns.states[pair] & HEED_PAIR_SENT) == 0 ||
            interest->blocks.records[location].id.generation != send.id.generation) {
            continue;
        }
        uint32_t state = columns.states[pair], time = state & HEED_PAIR_TIME;
        // A pair of age 0 has no priority.
        time -= time == heed_interest_get_time(interest);
        state = (state & ~(HEED_PAIR_DUE | HEED_PAIR_TIME)) | (time & HEED_PAIR_TIME);
        columns.states[pair] =
            state | (send.is_first ? HEED_PAIR_ARRIVAL | HEED_PAIR_REQUEUED : HEED_PAIR_SENT | HEED_PAIR_DIRTY);
        columns.tolerances[pair / HEED_LANE_COUNT] = 0;
        observer->queue.revision = 0;
    }
    return HEED_OK;
}
