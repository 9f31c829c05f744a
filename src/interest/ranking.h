// Ranks an observer's pairs that are due for a send. A cutoff guesses the lowest priority that will fit in the next
// packet, so few more pairs than are sent have to be sorted. A wrong guess costs time, and changes no result.
#pragma once

#include "heed/interest.h"
#include "interest/kernel.h"

struct heed_observer_state;

/// Arrays of two are indexed by this.
typedef enum heed_send_kind {
    HEED_SEND_UPDATE,
    HEED_SEND_ARRIVAL,
} heed_send_kind;

enum {
    HEED_RANKED_LIST_CAPACITY = 64,
    HEED_MAX_RANKED = 256,
};

/// It has what picking needs of a pair, so that a packet costs few cache misses.
typedef struct heed_ranked_pair {
    float priority;
    uint32_t pair, location;
    uint8_t reported_band;
} heed_ranked_pair;

/// What an update has ranked for an observer's next packet, by descending priority.
typedef struct heed_ranked_list {
    heed_ranked_pair pairs[2][HEED_RANKED_LIST_CAPACITY];
} heed_ranked_list;

typedef struct heed_send_queue {
    /// The ranked list is valid while this equals the objects' `payload_revision`, which is never 0 by then.
    uint64_t revision;
    /// The ranked list has `counts` pairs, which include every pair whose priority is above `cutoffs`.
    uint32_t counts[2];
    float cutoffs[2], next_cutoffs[2];
    /// How many pairs were due in the update that ranked them, and that update's time.
    uint32_t due_count, time;
    /// How many of the ranked list's updates have been picked, and how many of those have been recorded as sent. The
    /// next pass records the rest, since it loads their states anyway.
    uint32_t picked_count, flushed_count;
    /// Whether arrivals left no space for any update in the last packet.
    bool are_updates_overdue;
} heed_send_queue;

static inline void heed_record_sent_pairs(uint32_t* states, const heed_ranked_pair* pairs, uint32_t count,
                                          uint32_t time) {
    for (uint32_t i = 0; i < count; i++) {
        states[pairs[i].pair] = (states[pairs[i].pair] & ~(HEED_PAIR_DUE | HEED_PAIR_TIME)) | HEED_PAIR_SENT | time;
    }
}

/// Brings the observer's states up to date with what has been picked.
static inline void heed_send_queue_flush(heed_send_queue* queue, const heed_ranked_list* ranked_list,
                                         uint32_t* states) {
    heed_record_sent_pairs(states, ranked_list->pairs[HEED_SEND_UPDATE] + queue->flushed_count,
                           queue->picked_count - queue->flushed_count, queue->time);
    queue->flushed_count = queue->picked_count;
}

/// A ranking in progress. It keeps the `limit` highest priorities of each kind, and raises the cutoffs to match.
typedef struct heed_ranking {
    const heed_interest* interest;
    const struct heed_observer_state* observer;
    heed_urgency urgency;
    uint32_t limit, due_count, counts[2];
    /// Larger arrivals are left out. heed_ranking_begin sets no such limit.
    uint32_t max_arrival_bytes;
    /// A key has a pair in its low 32 bits. Keys ascend as priorities descend.
    uint64_t keys[2][HEED_MAX_RANKED + HEED_CHUNK_PAIRS];
} heed_ranking;

/// `limit` is at most HEED_MAX_RANKED.
void heed_ranking_begin(heed_ranking* ranking, const heed_interest* interest,
                        const struct heed_observer_state* observer, const float cutoffs[2], uint32_t limit);

/// Adds the urgent pairs of at most HEED_CHUNK_BLOCKS measured subscriptions. The scan's subscription 0 is the
/// observer's `first_subscription`.
void heed_ranking_add(heed_ranking* ranking, const heed_scan* scan, heed_index_list list, uint32_t first_subscription);

/// Writes at most `limit` pairs of one kind by descending priority, and returns their count.
uint32_t heed_ranking_finish(heed_ranking* ranking, heed_send_kind kind, heed_ranked_pair* pairs);

/// Sorts keys by their high 32 bits, which must be below 2^31, and distinct if there are at most HEED_MAX_RANK_SORT
/// keys. It overwrites `keys`.
void heed_sort_pair_keys(const heed_pair_kernels* kernels, uint64_t* keys, uint32_t count, uint64_t* sorted_keys);
