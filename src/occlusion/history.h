// What a world's depth buffer remembers between updates, to save work while the camera moves smoothly.
//
// Only hiding ever lags. The selected occluders are projected again whenever the camera or the scene changes, and every
// hidden object is tested against them. Two things may wait: a new selection, and the test of an object that is already
// visible. Together they wait for at most 8 updates, and a cut ends both waits.
#pragma once

#include "occlusion/selection.h"

enum {
    /// Visible objects are retested in this many phases, one in each update.
    HEED_RETEST_PHASES = 4,
    HEED_ALL_RETEST_PHASES = (1 << HEED_RETEST_PHASES) - 1,
};

/// What an update's tests have found.
typedef struct heed_occlusion_counts {
    /// A hidden region counts as several objects.
    uint64_t hidden_count;
    /// Includes those that were not retested.
    uint64_t visible_count;
    /// As in heed_occlusion_work.
    uint64_t hidden_cells;
} heed_occlusion_counts;

static inline void heed_occlusion_counts_add(heed_occlusion_counts* sum, heed_occlusion_counts counts) {
    sum->hidden_count += counts.hidden_count;
    sum->visible_count += counts.visible_count;
    sum->hidden_cells |= counts.hidden_cells;
}

typedef struct heed_occlusion_history {
    uint64_t scene_revision;
    uint32_t update_count;

    /// The updates since the selection was made.
    uint32_t selection_age;
    /// Whether the selection is what the present camera and scene would give with no history.
    bool is_selection_current;
    /// How far the picture has moved since the selection was made, at each side of the window.
    heed_rectangle displacement;
    /// How far it and the eye have moved in an update, at most. Older moves count for less.
    float recent_speed, recent_step;
    /// The inverse depth at which motion is measured.
    float typical_inverse_depth;

    /// The phases of visible objects that this update tests, and those that have yet to be tested against the polygons.
    uint32_t retested_phases, stale_phases;
    /// Whether this update is a cut, so that the last one says nothing about it.
    bool is_cut;
    /// Set if the polygons are the same as in the last update, and every object has been tested against them.
    bool is_settled;

    heed_occlusion_counts last_counts;
    /// For how many updates the selection has cost more than the hidden objects were worth.
    uint32_t low_yield_count;
    bool is_backed_off;
} heed_occlusion_history;

/// Call this if the tests may give other results although the camera and the scene are the same.
static inline void heed_occlusion_history_require_retests(heed_occlusion_history* history) {
    history->stale_phases = HEED_ALL_RETEST_PHASES;
}

/// Starts an update. Returns whether the buffer has to be drawn, in which case it has been prepared for that.
bool heed_depth_buffer_begin_update(heed_depth_buffer* buffer, const heed_scene* scene, const heed_view* view);

/// Ends an update, given the sum of its tests' counts.
void heed_depth_buffer_end_update(heed_depth_buffer* buffer, heed_occlusion_counts counts);
