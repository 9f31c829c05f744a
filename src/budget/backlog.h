// A channel's backlog holds the pending sets that are too far back in the pacing order to move soon. An update ranks
// only the other pending sets, the candidates, together with a slice of the backlog.
//
// With n sets pending and r moving per frame, a slice has sqrt(n * r) members, so the slices cover the backlog in
// sqrt(n / r) frames. The candidates last longer than that. So while distances stay the same, the order is exact.
#pragma once

#include "budget/member_table.h"

enum {
    /// A power of two above any wait, so that the low bits of a frame number identify it.
    HEED_BACKLOG_FRAME_RANGE = 1024
};
_Static_assert(HEED_MAX_DEMOTION_WAIT < HEED_BACKLOG_FRAME_RANGE, "Waiting demotions have distinct frame indices");

typedef struct heed_backlog {
    /// Every member of each set in the backlog. The members of one set all have the same current tier.
    heed_sparse_set members;
    /// Valid while `members` is not empty. It has every pending root that is not in `members`, and may have any other
    /// index up to the member capacity.
    heed_sparse_set candidates;
    /// The member at which the next slice starts.
    uint32_t cursor;
    /// How many of `members` wait for a demotion: in all, and by the low bits of the frame in which the wait began.
    uint32_t demotion_count;
    uint32_t demotion_counts_by_frame[HEED_BACKLOG_FRAME_RANGE];
} heed_backlog;

static inline heed_result heed_backlog_reserve(heed_backlog* backlog, heed_tracked_allocator* allocator,
                                               uint32_t capacity) {
    HEED_TRY(heed_sparse_reserve(allocator, &backlog->members, capacity + 1));
    return heed_sparse_reserve(allocator, &backlog->candidates, capacity + 1);
}

static inline void heed_backlog_release(heed_backlog* backlog, heed_tracked_allocator* allocator) {
    heed_sparse_release(allocator, &backlog->members);
    heed_sparse_release(allocator, &backlog->candidates);
}

static inline bool heed_backlog_is_empty(const heed_backlog* backlog) {
    return backlog->members.count == 0;
}

/// Makes the next update rank the set of `root`, which is pending.
static inline void heed_backlog_add_candidate(heed_backlog* backlog, uint32_t root) {
    if (!heed_backlog_is_empty(backlog)) {
        heed_sparse_add(&backlog->candidates, root);
    }
}

/// Adds `delta`, which is 1 or -1, to the demotions that began to wait in frame `waiting_since`.
static inline void heed_backlog_count_demotion(heed_backlog* backlog, uint32_t waiting_since, int32_t delta) {
    backlog->demotion_count += (uint32_t)delta;
    backlog->demotion_counts_by_frame[waiting_since % HEED_BACKLOG_FRAME_RANGE] += (uint32_t)delta;
}

/// Returns how many demotions have waited from `min_wait` to `max_wait` frames, inclusive, as of `frame`.
static inline uint32_t heed_backlog_count_waiting(const heed_backlog* backlog, uint32_t frame, uint32_t min_wait,
                                                  uint32_t max_wait) {
    uint32_t count = 0;
    for (uint32_t wait = min_wait; wait <= max_wait && backlog->demotion_count > 0; wait++) {
        count += backlog->demotion_counts_by_frame[(frame - wait) % HEED_BACKLOG_FRAME_RANGE];
    }
    return count;
}
