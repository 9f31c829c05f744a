// The culling group: one view over the game's own array of spheres, with a state per index and change events.
// It never keeps the array, so groups can share one, and each update may pass another.
// Calls that take a const group may run at the same time. Any other call needs the group to itself.
#pragma once

#include "heed/cull.h"

typedef struct heed_group heed_group;

/// Start from heed_default_group_def.
typedef struct heed_group_def {
    uint32_t size;
    /// How many objects to reserve memory for. An update within the capacity never allocates. docs/limits.md has the
    /// memory costs.
    uint32_t capacity;
    heed_bands bands;
    heed_allocator allocator;
    heed_workers workers;
    uint32_t kernel; ///< A heed_kernel.
    uint32_t reserved;
} heed_group_def;

/// Writes the defaults into a def of `size` bytes.
HEED_API void heed_group_def_init(heed_group_def* def, size_t size);

static inline heed_group_def heed_default_group_def(void) {
    heed_group_def def;
    heed_group_def_init(&def, sizeof def);
    return def;
}

/// The caller owns the new group, and frees it with heed_group_destroy.
HEED_API heed_result heed_group_create(const heed_group_def* def, heed_group** group);

/// Accepts null.
HEED_API void heed_group_destroy(heed_group* group);

/// Raises the capacity, leaving the count and the events as they are. Linear in `capacity` when it grows.
HEED_API heed_result heed_group_reserve(heed_group* group, uint32_t capacity);

/// Copies new bands, which take effect in the next update.
HEED_API heed_result heed_group_set_bands(heed_group* group, const heed_bands* bands);

/// Tests `count` spheres, `stride` bytes apart, and replaces the events. Linear in `count`.
/// The group keeps a state for each index. If `count` has shrunk, the states past it are discarded. If it has grown,
/// the added indices are new objects.
/// A sphere with a NaN is visible in band 0, and a negative radius counts as its magnitude. This call does no
/// occlusion, even if the view has a resolution.
HEED_API heed_result heed_group_update(heed_group* group, const heed_view* view, const heed_sphere* spheres,
                                       uint32_t count, size_t stride);

/// The same, with occlusion. `depth_buffer` must have been drawn for this view, or be null for no occlusion.
HEED_API heed_result heed_group_update_occluded(heed_group* group, const heed_view* view,
                                                const heed_depth_buffer* depth_buffer, const heed_sphere* spheres,
                                                uint32_t count, size_t stride);

typedef struct heed_group_event {
    /// The index that the object had in the update. Later erases do not change it.
    uint32_t index;
    heed_change change;
} heed_group_event;

typedef struct heed_group_events {
    const heed_group_event* items;
    uint32_t count;
    uint32_t reserved;
} heed_group_events;

/// One event per object that the last update changed, by ascending index. Constant time.
/// The group owns the array, which stays valid until the next update.
HEED_API heed_group_events heed_group_get_events(const heed_group* group);

/// Each reads the last update's result. An index that the update did not cover is visible in band 0. Constant time.
HEED_API bool heed_group_is_visible(const heed_group* group, uint32_t index);
HEED_API uint32_t heed_group_get_band(const heed_group* group, uint32_t index);

/// The same for the `count` indices from `first`, written to `states`. Linear in `count`.
HEED_API heed_result heed_group_get_states(const heed_group* group, uint32_t first, uint32_t count, heed_state* states);

/// Writes up to `capacity` indices whose state in the last update matches `filter`. Linear in the indices scanned.
/// Start with `*cursor` at 0 and call again until `*count` is less than `capacity`: no match is skipped.
HEED_API heed_result heed_group_query(const heed_group* group, heed_filter filter, uint32_t* cursor, uint32_t* indices,
                                      uint32_t capacity, uint32_t* count);

/// Call this when the game does `array[index] = array[count - 1]; count--`. It moves the last object's state to
/// `index`. `count` is the array's length before the erase, including any objects appended since the update.
/// Logarithmic in the number of events.
HEED_API heed_result heed_group_erase_swap_back(heed_group* group, uint32_t index, uint32_t count);

/// Makes the `count` indices from `first` new, as when pooled objects are reused: each gets a first event in the
/// next update, and its unread event is marked removed. Linear in `count`.
HEED_API heed_result heed_group_reset(heed_group* group, uint32_t first, uint32_t count);

typedef struct heed_group_stats {
    uint32_t size;
    uint32_t kernel; ///< The heed_kernel in use.
    uint64_t bytes;  ///< The memory allocated now.
    uint32_t capacity;
    // The rest describe the last update.
    uint32_t object_count;
    /// Leaves out objects that have been erased or reset since.
    uint32_t visible_count;
    /// Spheres kept visible in band 0 because they could not be tested.
    uint32_t invalid_count;
    uint32_t event_count;
    /// Threads that shared the work.
    uint32_t worker_count;
    /// Spheres that would have been visible but for the depth buffer.
    uint32_t occluded_count;
    uint32_t reserved;
} heed_group_stats;

/// Fills `stats`, whose `size` the caller has set. Linear in the count, at a small fraction of an update.
HEED_API heed_result heed_group_read_stats(const heed_group* group, heed_group_stats* stats);

static inline heed_group_stats heed_group_get_stats(const heed_group* group) {
    heed_group_stats stats = {sizeof stats, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0};
    heed_group_read_stats(group, &stats);
    return stats;
}
