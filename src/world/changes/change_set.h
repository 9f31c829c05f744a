// A change set tells a layer above the world, called a reader, what has changed as of the world's last update.
//
// Each reader has its own change set. A change set holds the set of objects whose state has changed in any view that
// counts. Because it is a set and not a list of events, it loses nothing however seldom it is read, and its order
// depends on neither storage nor threads.
#pragma once

#include "base/sparse_set.h"
#include "heed/world.h"

enum {
    /// How many change sets of one world may have observers.
    HEED_MAX_OBSERVER_SOURCES = 8,
    HEED_MAX_COUNTING_VIEWS = HEED_MAX_VIEWS + HEED_MAX_OBSERVER_SOURCES,
};

typedef struct heed_observer_source heed_observer_source;
typedef void heed_link_visitor(void* context, uint32_t follower_slot, uint32_t leader_slot);

/// Describes one use that a reader makes of the objects' states. Each limit is an exclusive maximum band.
typedef struct heed_state_filter {
    /// It uses the views that have one of these tags, or every view if this is 0.
    uint32_t view_tags;
    /// It treats alike all states from `band_limit` on and all hidden ones from `hidden_limit` on, which is no greater.
    /// It ignores visibility from `visibility_limit` on.
    uint8_t band_limit, hidden_limit, visibility_limit;
    /// While an object's nearest band in any view or among any observers is below this, its visibility matters in each
    /// of the filter's views, whatever its band there.
    uint8_t combined_limit;
} heed_state_filter;

typedef struct heed_change_set {
    /// Null once the world has been destroyed.
    heed_world* world;
    /// Called as soon as an object is removed, so that the reader can mark the results that the game has yet to read.
    /// The reader must ignore ids that it does not know.
    void (*forget)(struct heed_change_set* self, heed_object_id id, uint64_t user_data);
    /// Optional. Lists this reader's links from followers to leaders, so that other readers can use them.
    void (*visit_links)(const struct heed_change_set* self, heed_link_visitor* visit, void* context);
    /// Optional. A reader that has observers is also notified of changes to layers, distance scales and flags.
    heed_observer_source* observers;
    /// The world may leave out the changes that make no difference to any of these filters, which the reader owns.
    const heed_state_filter* filters;
    uint32_t filter_count;
    /// The reader treats all bands from this one on alike, in every filter.
    uint32_t band_limit;
    /// The slots whose states or user data have changed. The reader takes out those that it has dealt with, and may
    /// add its own. Slots from `slot_capacity` on are left out.
    heed_sparse_set changed;
    uint32_t slot_capacity;
    struct heed_change_set* next;
} heed_change_set;

/// Joins the change set to its world. The caller must have set `world` and `forget`.
void heed_change_set_open(heed_change_set* change_set);

/// Leaves `changed` for the reader to release.
void heed_change_set_close(heed_change_set* change_set);

/// Adds every object whose combined band, or whose band among any observers, is below the change set's limit. Its cost
/// follows the world's blocks, or with observers its objects.
void heed_change_set_add_near(heed_change_set* change_set);

/// Returns the world's profiler, which the layers above it use too.
const heed_profiler* heed_change_set_get_profiler(const heed_change_set* change_set);

/// Tells the other readers that this one's links have changed.
void heed_change_set_mark_links_changed(heed_change_set* change_set);

/// Returns a number that rises whenever any reader calls heed_change_set_mark_links_changed.
uint64_t heed_change_set_get_link_revision(const heed_change_set* change_set);

/// Lists the links of all the world's readers.
void heed_change_set_visit_links(const heed_change_set* change_set, heed_link_visitor* visit, void* context);

/// A view as the last update saw it. It may have been changed or removed since.
typedef struct heed_view_snapshot {
    heed_view_id id;
    /// Its heed_counts, less visibility if it has neither camera nor planes.
    uint32_t counts;
    uint32_t tags, layers;
    heed_vec3 reference;
    float distance_scale;
    uint32_t ignored_axis; ///< A heed_axis.
    /// Null for one of the world's own views. Otherwise this view stands for all the observers of that change set, and
    /// has no id or reference point.
    const heed_change_set* source;
} heed_view_snapshot;

/// A `view_tags` of 0 matches every view.
static inline bool heed_view_snapshot_matches_tags(const heed_view_snapshot* view, uint32_t view_tags) {
    return view_tags == 0 || (view_tags & view->tags) != 0;
}

/// The tags of any number of views.
typedef struct heed_tag_union {
    bool has_views;
    uint32_t tags;
} heed_tag_union;

/// The views that counted in the last update.
typedef struct heed_counting_views {
    /// Rises when a view joins or leaves, or its counts or tags change. The objects whose states in that view pass the
    /// filters are then added to the change sets.
    uint64_t revision;
    /// The first `view_count` items are the world's own views. The rest stand for observers.
    uint32_t count, view_count;
    const heed_view_snapshot* items[HEED_MAX_COUNTING_VIEWS];
    /// Of the items that count for distance, and of the others.
    heed_tag_union distance_tags, visibility_only_tags;
} heed_counting_views;

const heed_counting_views* heed_change_set_get_counting_views(const heed_change_set* change_set);

/// An object as the last update saw it. Only its user data is current.
typedef struct heed_object_snapshot {
    uint64_t user_data;
    /// No update has seen it, so it counts as visible in band 0.
    bool is_new;
    heed_state combined;
    /// Whether any view that counts for visibility sees it, in any band, and the union of those views' tags.
    bool is_visible;
    uint32_t visible_tags;
    /// Its state in each counting view. A view is left out if it counts for distance and has the object at or beyond
    /// the band limit.
    uint32_t count;
    const heed_view_snapshot* views[HEED_MAX_COUNTING_VIEWS];
    heed_state states[HEED_MAX_COUNTING_VIEWS];
} heed_object_snapshot;

/// Starts loading what heed_change_set_read and heed_change_set_measure need first.
void heed_change_set_prefetch(const heed_change_set* change_set, uint32_t slot);

/// Starts loading the rest of what heed_change_set_read needs. The slot must hold an object.
void heed_change_set_prefetch_states(const heed_change_set* change_set, uint32_t slot);

/// Starts loading the rest of what heed_change_set_measure needs. The slot must hold an object.
void heed_change_set_prefetch_bounds(const heed_change_set* change_set, uint32_t slot);

/// The slot must hold an object.
void heed_change_set_read(const heed_change_set* change_set, uint32_t slot, uint32_t band_limit,
                          heed_object_snapshot* entry);

typedef struct heed_distance_key {
    /// The distance to the bounds, times the view's and the object's distance scales.
    float distance;
    /// Breaks ties when `distance` is 0: the unscaled distance to the centre of the bounds.
    float center_distance;
} heed_distance_key;

/// Measures the object's current bounds from each view that sees one of its layers, and lowers `nearest` to the minimum
/// result.
void heed_change_set_measure(const heed_change_set* change_set, uint32_t slot, const heed_view_snapshot* const* views,
                             uint32_t view_count, heed_distance_key* nearest);

// ---- Observers ----

enum {
    /// Instead of a band: beyond the last threshold, however many there are.
    HEED_BEYOND = HEED_STATE_BAND_MASK,
    /// Instead of a band: the observers have yet to measure the object.
    HEED_UNMEASURED = 0xFF,
};

/// Any number of observers that a reader keeps. To the other readers they are one view that counts for distance.
struct heed_observer_source {
    /// This is among the counting views unless its `counts` are HEED_COUNTS_NONE.
    heed_view_snapshot view;
    /// By slot, up to the change set's `slot_capacity`: the nearest band that any of them gives the object.
    uint8_t* bands;
    /// The band that HEED_BEYOND stands for. It may change only while the observers do not count.
    uint32_t last_band;
    /// Does for the observers what heed_change_set_measure does for views.
    void (*measure)(const heed_change_set* self, uint32_t slot, heed_distance_key* nearest);
    /// Called by heed_world_shift, with its offset.
    void (*shift)(heed_change_set* self, heed_vec3 offset);
};

/// Whether the world has capacity for one more change set that has observers.
bool heed_change_set_can_observe(const heed_world* world);

/// Whether any reader may use the observers' bands. Only readers with no observers of their own do.
bool heed_change_set_has_band_readers(const heed_change_set* change_set);

/// Adds the change set's observers to the counting views, or removes them.
void heed_change_set_set_counting(heed_change_set* change_set, bool is_counting);

/// Sets an object's nearest band among the change set's observers, and adds the object to each change set to which the
/// change matters.
void heed_change_set_set_band(heed_change_set* change_set, uint32_t slot, uint8_t band);
