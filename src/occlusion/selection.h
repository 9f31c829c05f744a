// The selection is the packets that are worth projecting: those that a coarse depth buffer finds not to be hidden. Any
// subset of the occluders is conservative, so it needs no guarantee, and it can serve several frames.
#pragma once

#include "occlusion/kernel.h"
#include "occlusion/scene.h"

enum {
    HEED_MAX_PACKETS_PER_STRIP = 16383,
    HEED_MAX_SELECTED_PACKETS = HEED_STRIP_COUNT * HEED_MAX_PACKETS_PER_STRIP,
};

typedef struct heed_selected_packet {
    heed_occluder_id occluder;
    uint32_t index;
    /// Where its box is, in the pixels of all the strips' rasters together.
    heed_pixel_bounds bounds;
} heed_selected_packet;

/// What one strip has selected.
typedef struct heed_strip_result {
    uint32_t packet_count, occluder_count;
    /// In work units.
    int64_t cost;
} heed_strip_result;

typedef struct heed_selection {
    /// Until the strips are merged, each has its own range.
    heed_selected_packet* packets;
    heed_strip_result strips[HEED_STRIP_COUNT];
    heed_strip_result total;
    /// The part of the screen that it is for, which may reach past the edges.
    heed_rectangle window;
    /// Working memory.
    struct heed_selector* selectors;
    uint16_t* hash_table;
} heed_selection;

/// What to select from, and for which camera.
typedef struct heed_selection_input {
    const heed_scene* scene;
    const heed_occlusion_kernels* kernels;
    const heed_projection* projection;
    uint32_t layers;
    /// The work units for all strips together.
    int64_t credit;
} heed_selection_input;

heed_result heed_selection_reserve(heed_tracked_allocator* allocator, heed_selection* selection);
void heed_selection_release(heed_tracked_allocator* allocator, heed_selection* selection);

size_t heed_selector_get_size(void);

/// Selects for one strip of the window. Different strips may run at the same time.
void heed_selection_select_strip(heed_selection* selection, const heed_selection_input* input, uint32_t strip);

/// Joins the strips' packets, without duplicates, and sets `total`.
void heed_selection_merge_strips(heed_selection* selection);

/// Whether every selected occluder still exists, is enabled and is on one of `layers`.
bool heed_selection_is_valid(const heed_selection* selection, const heed_scene* scene, uint32_t layers);

/// Drops the packets that are far from all of `cells`, which are as in heed_occlusion_work for a window of `half_size`.
void heed_selection_prune(heed_selection* selection, uint64_t cells, const float half_size[2]);
