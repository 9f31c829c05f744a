// Records the order in which the game moves a store's objects, so that upkeep can store them in that order again after
// they have been in a tree. A pass covers the moves between two updates, one window of consecutive moves at a time.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    HEED_ORDER_SKETCH_SIZE = 32
};

/// A MinHash sketch of the pairs of consecutive moves in a window. Two sketches agree in about the fraction of entries
/// that their windows have pairs in common, wherever in the windows those are.
typedef struct heed_order_sketch {
    uint32_t min_hashes[HEED_ORDER_SKETCH_SIZE];
} heed_order_sketch;

/// What has been recorded since the last update.
typedef struct heed_move_window {
    /// All the moves, in or outside the window.
    uint64_t move_count;
    /// The moves in the window.
    uint32_t count;
    /// The moves of objects that are not in the dynamic set.
    uint32_t fixed_count;
    /// The moves of dynamic objects whose index neither follows that of the previous one nor starts a block.
    uint32_t scattered_count;
    /// The index after that of the last dynamic object.
    uint32_t next_index;
} heed_move_window;

typedef struct heed_move_log {
    /// The slot of each move in the window.
    uint32_t* slots;
    uint32_t capacity;
    /// Whether a pass is in progress. Otherwise moves are not recorded.
    bool is_recording;
    /// Whether this pass has seen the game repeat its order, and whether this window has been recorded before.
    bool is_order_stable, is_second_recording;
    /// The sketch of the previous recording.
    heed_order_sketch sketch;
    /// How many moves precede the window, and how many the pass has covered.
    uint64_t first_move, covered_count;
    /// The index of the last object that the pass has covered, or HEED_NONE. Its next move sets `first_move`, so the
    /// window keeps its position among the objects when the game adds or drops moves before it.
    uint32_t anchor_index;
    heed_move_window window;
    /// How many objects have left the trees since the last pass began.
    uint64_t eviction_count;
    /// How many updates must pass before the next pass may begin.
    uint32_t cooldown_updates;
    /// The block that took the last reordered object, and where the search for a block to compact resumes.
    uint32_t filling_block, compaction_cursor;
} heed_move_log;
