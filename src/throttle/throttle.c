// Agent i is the world's object in row i, whose user data is i.
#include "heed/throttle.h"

#include "base/bits.h"
#include "base/memory.h"
#include "base/sized.h"
#include "budget/api/user_data.h"
#include "throttle/game_preset.h"

#include <float.h>
#include <math.h>

enum {
    /// The world rejects a whole move for one bad sphere, so spheres are moved in batches of this many.
    THROTTLE_BATCH_SIZE = 1024
};

struct heed_throttle {
    heed_tracked_allocator allocator;
    heed_world* world;
    heed_budget* budget;
    heed_view_id view_id;
    /// By index.
    heed_object_id* ids;
    uint32_t count, capacity;
    uint32_t invalid_count;
    /// `has_distant_tiers` is used only with the game preset.
    bool has_game_preset, has_distant_tiers;
};

/// An agent's bounds from when it is added until its first move.
static const heed_sphere throttle_initial_sphere = {{0, 0, 0}, 0};

// ---- Agents ----

/// Removes the agents from `count` on. It goes backwards, so that agents added later get the slots in the same order.
static void throttle_truncate(heed_throttle* throttle, uint32_t count) {
    while (throttle->count > count) {
        heed_world_remove_object(throttle->world, throttle->ids[--throttle->count]);
    }
}

/// Adds agents until there are at least `count`. On failure it adds none.
static heed_result throttle_extend(heed_throttle* throttle, uint32_t count) {
    HEED_REQUIRE(count <= HEED_MAX_OBJECTS, HEED_ERROR_TOO_MANY_OBJECTS);
    if (count <= throttle->count) {
        return HEED_OK;
    }
    if (count > throttle->capacity) {
        uint32_t capacity = heed_next_capacity(throttle->capacity, count);
        HEED_TRY(heed_grow(&throttle->allocator, &throttle->ids, capacity, sizeof *throttle->ids, 0));
        throttle->capacity = capacity;
    }
    uint32_t first = throttle->count, added_count = count - first;
    heed_object_id* added = throttle->ids + first;
    heed_object_def def = heed_default_object_def();
    HEED_TRY(heed_world_add_spheres(throttle->world, &def, &throttle_initial_sphere, added_count, 0, NULL, added));
    throttle->count = count;
    for (uint64_t index = first; index < count; index++) {
        heed_world_set_user_data(throttle->world, &throttle->ids[index], &index, 1, 0);
    }
    heed_result result = heed_world_set_rows(throttle->world, first, added, added_count);
    if (result == HEED_OK) {
        result = heed_budget_add_members(throttle->budget, added, added_count);
    }
    if (result != HEED_OK) {
        throttle_truncate(throttle, first);
    }
    return result;
}

heed_result heed_throttle_erase_swap_back(heed_throttle* throttle, uint32_t index, uint32_t count) {
    HEED_REQUIRE(throttle != NULL, HEED_ERROR_NULL_POINTER);
    HEED_REQUIRE(index < count, HEED_ERROR_INDEX_OUT_OF_RANGE);
    HEED_TRY(throttle_extend(throttle, count));
    throttle_truncate(throttle, count);
    heed_world_remove_object(throttle->world, throttle->ids[index]);
    throttle->count--;
    if (index == throttle->count) {
        return HEED_OK;
    }
    heed_object_id moved = throttle->ids[throttle->count];
    throttle->ids[index] = moved;
    heed_budget_replace_user_data(throttle->budget, moved, index);
    // The row's block is still in use, so this needs no memory.
    return heed_world_set_rows(throttle->world, index, &moved, 1);
}

// ---- Lifetime ----

void heed_throttle_def_init(heed_throttle_def* def, size_t size) {
    static const float distances[] = {20, 60, 120}, hysteresis[] = {2, 4, 8};
    heed_throttle_def defaults = {.bands = {distances, hysteresis, 3, 0}, .preset = HEED_PRESET_GAME};
    heed_write_sized(def, size, &defaults, sizeof defaults);
}

/// A world's table of rows grows with the highest row that has been set, and not with its capacity.
static heed_result throttle_reserve_rows(heed_world* world, uint32_t row_count) {
    heed_object_def def = heed_default_object_def();
    heed_object_id id;
    HEED_TRY(heed_world_add_sphere(world, &def, throttle_initial_sphere, &id));
    HEED_TRY(heed_world_set_rows(world, row_count - 1, &id, 1));
    return heed_world_remove_object(world, id);
}

static heed_result throttle_create_parts(heed_throttle* throttle, const heed_throttle_def* def) {
    heed_world_def world_def = heed_default_world_def();
    world_def.sphere_capacity = def->capacity;
    world_def.bands = def->bands;
    world_def.allocator = def->allocator;
    world_def.workers = def->workers;
    world_def.profiler = def->profiler;
    world_def.kernel = def->kernel;
    HEED_TRY(heed_world_create(&world_def, &throttle->world));
    heed_view view = heed_default_view();
    view.counts = HEED_COUNTS_NONE;
    HEED_TRY(heed_world_add_view(throttle->world, &view, 0, &throttle->view_id));

    heed_budget_def budget_def = heed_default_budget_def();
    budget_def.capacity = def->capacity;
    budget_def.world = throttle->world;
    budget_def.allocator = def->allocator;
    budget_def.preset = def->preset;
    HEED_TRY(heed_budget_create(&budget_def, &throttle->budget));
    if (def->preset == HEED_PRESET_GAME) {
        heed_game_preset_remove_pacing(throttle->budget);
        heed_game_preset_set_distant_tiers(throttle->budget, true);
        throttle->has_game_preset = throttle->has_distant_tiers = true;
    }
    HEED_TRY(heed_grow(&throttle->allocator, &throttle->ids, def->capacity, sizeof *throttle->ids, 0));
    throttle->capacity = def->capacity;
    return def->capacity > 0 ? throttle_reserve_rows(throttle->world, def->capacity) : HEED_OK;
}

heed_result heed_throttle_create(const heed_throttle_def* def, heed_throttle** throttle) {
    HEED_READ_SIZED(heed_throttle_def, def);
    HEED_REQUIRE(throttle != NULL, HEED_ERROR_NULL_POINTER);
    heed_tracked_allocator allocator;
    HEED_TRY(heed_tracked_allocator_init(&allocator, &def->allocator));
    heed_throttle* created = heed_allocate(&allocator, 1, sizeof *created);
    HEED_REQUIRE(created != NULL, HEED_ERROR_OUT_OF_MEMORY);
    *created = (heed_throttle){.allocator = allocator};
    heed_result result = throttle_create_parts(created, def);
    if (result != HEED_OK) {
        heed_throttle_destroy(created);
        return result;
    }
    *throttle = created;
    return HEED_OK;
}

void heed_throttle_destroy(heed_throttle* throttle) {
    if (throttle != NULL) {
        heed_budget_destroy(throttle->budget);
        heed_world_destroy(throttle->world);
        heed_release(&throttle->allocator, throttle->ids);
        heed_release(&throttle->allocator, throttle);
    }
}

// ---- Updating ----

/// Moves one agent to a sphere that the world may reject.
static void throttle_move_agent(heed_throttle* throttle, uint32_t index, const char* bounds) {
    // It contains every camera, so it is visible in band 0.
    static const heed_sphere unbounded_sphere = {{0, 0, 0}, FLT_MAX};
    heed_sphere sphere;
    memcpy(&sphere, bounds, sizeof sphere);
    sphere.radius = fabsf(sphere.radius);
    if (heed_world_move_sphere_rows(throttle->world, index, &sphere, 1, 0) != HEED_OK) {
        heed_world_move_sphere_rows(throttle->world, index, &unbounded_sphere, 1, 0);
        throttle->invalid_count++;
    }
}

static void throttle_move_agents(heed_throttle* throttle, const char* bounds, size_t stride) {
    throttle->invalid_count = 0;
    for (uint32_t first = 0; first < throttle->count; first += THROTTLE_BATCH_SIZE) {
        uint32_t count = heed_min(throttle->count - first, THROTTLE_BATCH_SIZE);
        const heed_sphere* batch = (const heed_sphere*)(bounds + first * stride);
        if (heed_world_move_sphere_rows(throttle->world, first, batch, count, stride) != HEED_OK) {
            for (uint32_t index = first; index < first + count; index++) {
                throttle_move_agent(throttle, index, bounds + index * stride);
            }
        }
    }
}

heed_result heed_throttle_update(heed_throttle* throttle, const heed_view* view, const heed_sphere* spheres,
                                 uint32_t count, size_t stride, uint64_t frame_ns) {
    HEED_REQUIRE(throttle != NULL && (spheres != NULL || count == 0), HEED_ERROR_NULL_POINTER);
    HEED_TRY(heed_check_stride(stride, sizeof *spheres));
    HEED_REQUIRE(frame_ns <= HEED_MAX_PERIOD_NS, HEED_ERROR_TIME_TOO_LONG);
    uint32_t previous_count = throttle->count;
    HEED_TRY(throttle_extend(throttle, count));
    heed_result result = view != NULL ? heed_world_set_view(throttle->world, throttle->view_id, view) : HEED_OK;
    if (result != HEED_OK) {
        throttle_truncate(throttle, previous_count);
        return result;
    }

    // Nothing fails from here on.
    throttle_truncate(throttle, count);
    throttle_move_agents(throttle, (const char*)spheres, stride);
    HEED_TRY(heed_world_update(throttle->world));
    if (throttle->has_game_preset &&
        throttle->has_distant_tiers != heed_game_preset_allows_distant_tiers(throttle->world)) {
        throttle->has_distant_tiers = !throttle->has_distant_tiers;
        heed_game_preset_set_distant_tiers(throttle->budget, throttle->has_distant_tiers);
    }
    return heed_budget_update(throttle->budget, frame_ns);
}

// ---- Reading ----

heed_member_ticks heed_throttle_get_ticks(const heed_throttle* throttle, uint32_t channel) {
    return heed_budget_get_ticks(throttle != NULL ? throttle->budget : NULL, channel);
}

heed_transitions heed_throttle_get_transitions(const heed_throttle* throttle) {
    return heed_budget_get_transitions(throttle != NULL ? throttle->budget : NULL);
}

uint32_t heed_throttle_get_invalid_count(const heed_throttle* throttle) {
    return throttle != NULL ? throttle->invalid_count : 0;
}

heed_world* heed_throttle_get_world(heed_throttle* throttle) {
    return throttle != NULL ? throttle->world : NULL;
}

heed_budget* heed_throttle_get_budget(heed_throttle* throttle) {
    return throttle != NULL ? throttle->budget : NULL;
}

heed_view_id heed_throttle_get_view_id(const heed_throttle* throttle) {
    return throttle != NULL ? throttle->view_id : (heed_view_id){0, 0};
}

heed_object_id heed_throttle_get_object_id(const heed_throttle* throttle, uint32_t index) {
    return throttle != NULL && index < throttle->count ? throttle->ids[index] : (heed_object_id){0, 0};
}
