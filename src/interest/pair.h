// A pair is an observer and one object. It has a band and a state.
//
// The band is a heed_state: HEED_BEYOND out of range, plus HEED_STATE_VISIBLE if the object is in the set. The state
// has 32 bits. Picking sends writes only states, and queries read only bands, so the two can run at the same time.
#pragma once

#include "world/changes/change_set.h"

enum {
    /// Objects are stored in blocks of this many lanes, and an observer has this many pairs with each block.
    HEED_LANE_COUNT = 8,
    HEED_ALL_LANES = (1 << HEED_LANE_COUNT) - 1,
};

/// The number of the update after which the object was last picked, or of the one before it entered. It wraps.
#define HEED_PAIR_TIME ((1u << 23) - 1)
/// The object is in the set, and has been picked since it entered.
#define HEED_PAIR_SENT (1u << 23)
/// The object has been marked as changed since it was last picked. Only a sent pair has this.
#define HEED_PAIR_DIRTY (1u << 24)
/// The object is in the set, and the observer has its own weight for it.
#define HEED_PAIR_WEIGHTED (1u << 25)
/// The object is among the nearest, for an observer with `max_objects`.
#define HEED_PAIR_ADMITTED (1u << 26)
/// During an observer's update: the pair's previous band and state have been saved.
#define HEED_PAIR_LOGGED (1u << 27)
/// During an observer's update: the object may have to enter or leave the set.
#define HEED_PAIR_UNRESOLVED (1u << 28)
/// The object's first send has been requeued since it entered. The client may have it all the same.
#define HEED_PAIR_REQUEUED (1u << 29)
/// The object is in the set, and has not been picked since it entered.
#define HEED_PAIR_ARRIVAL (1u << 31)
/// A pair is due for a send if its state shares one of these bits with its object's send rule. The rule's time bits
/// hold the age that an update must exceed.
#define HEED_PAIR_DUE (HEED_PAIR_ARRIVAL | HEED_PAIR_SENT | HEED_PAIR_DIRTY)

/// What an update did to one pair. Events are made from these, and a failed update is undone with them.
typedef struct heed_pair_change {
    /// The pair's index among its observer's, and the location that has its object's record.
    uint32_t pair, location;
    uint32_t previous_state;
    heed_state previous_band, band;
    bool is_removed;
} heed_pair_change;
