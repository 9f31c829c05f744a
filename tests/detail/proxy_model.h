// The rules of proxies and timed fades, in doubles and without heed's arithmetic or its traversal.
#pragma once

#include "detail/reference.h"

#define NO_PARENT UINT32_MAX

/// What an object's levels remember. All zeros is nothing.
typedef struct level_memory {
    bool is_valid, is_undrawn;
    uint32_t level;
    /// The level that is shown, which lies between two during a fade, and how far the object has faded out.
    double position, absence;
} level_memory;

typedef struct switch_memory {
    bool is_valid, is_replacing;
    double weight;
} switch_memory;

typedef struct proxy_model_object {
    /// Null for a free slot.
    heed_object_id id;
    uint16_t table;
    uint32_t parent, child_count;
    float switch_size;
    level_memory levels;
    switch_memory switches;
} proxy_model_object;

typedef struct expected_draw {
    bool is_drawn;
    uint32_t level;
    heed_fade_kind kind;
    double fade;
} expected_draw;

typedef struct proxy_model_frame {
    const heed_world* world;
    const table_set* tables;
    const uint64_t* durations_ns;
    /// A camera's position, and its 1 / tan(fov_y / 2). An orthographic one has 2 / height instead.
    point eye;
    double factor;
    bool is_orthographic;
    /// Infinite at a cut.
    double elapsed_ns;
    /// By slot, whether any view's planes contain the object.
    const bool* is_visible;
    /// As in heed_world_fill_draw_list, where a proxy's history outlasts the frames that do not see it.
    bool retains_switches;
} proxy_model_frame;

/// Writes each slot's draw, and `objects` with their new histories to `next`. Returns false if rounding could decide
/// any result.
bool evaluate_proxy_model(const proxy_model_frame* frame, const proxy_model_object* objects, uint32_t slot_count,
                          proxy_model_object* next, expected_draw* draws);

/// Checks the form and the order of the batches, and writes a draw for each slot below `slot_count`.
void read_faded_draws(heed_draws result, expected_draw* draws, uint32_t slot_count);
