// The throttle says which agents in the game's own array should run their AI, animation, IK and effects in this frame.
// It is a world, a view and a budget, with one object and one member for each index. It never keeps the array.
// Calls that take a const throttle may run at the same time. Any other call needs the throttle, its world and its
// budget to itself.
#pragma once

#include "heed/budget.h"

typedef struct heed_throttle heed_throttle;

/// Start from heed_default_throttle_def.
typedef struct heed_throttle_def {
    uint32_t size;
    /// How many agents to reserve memory for. Within that, a call allocates only as heed_world_set_view does, for a
    /// view with occlusion. Objects that the game adds to the world or the budget use up this capacity too.
    uint32_t capacity;
    /// The default thresholds are 20, 60 and 120, with a hysteresis of 2, 4 and 8, which suit units of metres.
    heed_bands bands;
    heed_allocator allocator;
    heed_workers workers;
    heed_profiler profiler;
    uint32_t kernel; ///< A heed_kernel.
    /// A heed_preset. The default is HEED_PRESET_GAME, which the throttle adjusts so that nothing in view is frozen: no
    /// channel is paced, and an agent that a camera sees beyond band 2 gets the tiers of band 2.
    uint32_t preset;
} heed_throttle_def;

/// Writes the defaults into a def of `size` bytes.
HEED_API void heed_throttle_def_init(heed_throttle_def* def, size_t size);

static inline heed_throttle_def heed_default_throttle_def(void) {
    heed_throttle_def def;
    heed_throttle_def_init(&def, sizeof def);
    return def;
}

/// The caller owns the new throttle, and frees it with heed_throttle_destroy.
HEED_API heed_result heed_throttle_create(const heed_throttle_def* def, heed_throttle** throttle);

/// Also destroys its world and its budget. Accepts null.
HEED_API void heed_throttle_destroy(heed_throttle* throttle);

/// Reads `count` spheres, `stride` bytes apart, and replaces the transitions and the ticks. `frame_ns` is the time
/// since the last call. Linear in `count`. A rejected call leaves the last update's results, so do not run them again.
/// If `count` has grown, the added indices are new agents. If it has shrunk, the agents past it are removed.
/// A null `view` keeps the last one. Until there has been a view, every agent is off.
/// A sphere that is not finite is visible in band 0, and a negative radius counts as its magnitude.
HEED_API heed_result heed_throttle_update(heed_throttle* throttle, const heed_view* view, const heed_sphere* spheres,
                                          uint32_t count, size_t stride, uint64_t frame_ns);

/// As heed_budget_get_ticks. `channel` is a heed_game_channel by default. Each `user_data` is the agent's index.
HEED_API heed_member_ticks heed_throttle_get_ticks(const heed_throttle* throttle, uint32_t channel);

/// As heed_budget_get_transitions. Each `user_data` is the agent's index.
HEED_API heed_transitions heed_throttle_get_transitions(const heed_throttle* throttle);

/// Call this when the game does `array[index] = array[count - 1]; count--`, even while it reads ticks or transitions.
/// In those, the erased agent's entries get `removed`, and the moved agent's get its new index. The moved agent keeps
/// its id, tiers and elapsed times. `count` is the array's length before the erase, including any agents appended
/// since the update. Amortised constant time.
HEED_API heed_result heed_throttle_erase_swap_back(heed_throttle* throttle, uint32_t index, uint32_t count);

/// How many spheres in the last update were not finite. Constant time.
HEED_API uint32_t heed_throttle_get_invalid_count(const heed_throttle* throttle);

// The rest give access to what the throttle owns, in constant time. The game may add objects, members, views, occluders
// and channels, and change any setting. It must leave these to the throttle: updating and destroying the world and the
// budget, all rows, removing the agents' objects or the throttle's view, and the agents' user data.

HEED_API heed_world* heed_throttle_get_world(heed_throttle* throttle);
HEED_API heed_budget* heed_throttle_get_budget(heed_throttle* throttle);

/// The view that heed_throttle_update sets.
HEED_API heed_view_id heed_throttle_get_view_id(const heed_throttle* throttle);

/// The agent's object, for floors, leaders and explanations. The id is null if `index` is past the throttle's count, as
/// it is for an appended agent until the next update.
HEED_API heed_object_id heed_throttle_get_object_id(const heed_throttle* throttle, uint32_t index);
