// A scenario as plain structs, valid throughout and in world space. docs/command.md describes the file.
#pragma once

#include "common/objects.h"
#include "common/occluders.h"
#include "heed/world.h"

typedef struct scenario_move {
    uint32_t object;
    /// They may have another shape than before.
    scenario_bounds bounds;
} scenario_move;

typedef struct occluder_change {
    uint32_t occluder;
    bool sets_enabled, is_enabled;
    bool sets_transform;
    heed_mat4 transform;
} occluder_change;

/// The arguments of one heed_world_set_proxy, with objects as indices.
typedef struct proxy_change {
    bool has_proxy;
    uint32_t proxy;
    float switch_size;
    uint32_t* children;
    uint32_t child_count;
} proxy_change;

typedef struct proxy_changes {
    proxy_change* items;
    uint32_t count;
} proxy_changes;

/// What happens before one update, in the order of the fields.
typedef struct scenario_frame {
    uint32_t* removals;
    uint32_t removal_count;
    /// How many of the scenario's objects have been added by this frame, removed ones included.
    uint32_t object_count;
    scenario_move* moves;
    uint32_t move_count;
    proxy_changes proxies;
    occluder_change* occluder_changes;
    uint32_t occluder_change_count;
    /// The same pointer as in the frame before while the views stay as they are.
    /// A view has a resolution only if it has a camera and the scenario has occluders.
    heed_view* views;
    uint32_t view_count;
} scenario_frame;

typedef struct scenario_def {
    const char* path;
    float thresholds[HEED_MAX_THRESHOLDS], hysteresis[HEED_MAX_THRESHOLDS];
    uint32_t threshold_count;
    bool hide_beyond_last_band;
    /// Whether the file has `details` or `proxies`, even an empty list. Every first view then has a camera.
    bool has_details;
    heed_detail_table* tables;
    uint32_t table_count;
    /// Every object that ever exists, by index, as it is when added.
    scenario_object* objects;
    uint32_t object_count;
    /// Those that exist before the first frame.
    uint32_t initial_object_count;
    proxy_changes initial_proxies;
    /// As they are before the first frame: those that the file lists, and then its level's.
    occluder_set occluders;
    uint32_t listed_occluder_count;
    /// There is at least one.
    scenario_frame* frames;
    uint32_t frame_count;
} scenario_def;

/// Reads a scenario file, or rejects it.
scenario_def read_scenario(const char* path);

void free_scenario(scenario_def* scenario);
