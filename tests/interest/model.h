// A world, an interest and a budget under random play, beside a model that tries every pair in double precision.
#pragma once

#include "support/check.h"
#include "support/hosts.h"
#include "support/random.h"

enum {
    MODEL_OBSERVERS = 512,
    MODEL_CHANNELS = 2,
    MODEL_PACKET_SENDS = 8,
    /// The tier of a member that sleeps for want of views.
    MODEL_ASLEEP = HEED_MAX_TIERS - 1
};

typedef struct model_settings {
    uint64_t seed;
    uint32_t max_objects, max_observers;
    heed_kernel kernel;
    uint32_t worker_count;
    /// If not 0, this allocation fails.
    uint32_t fail_in;
    /// A crowd of ordinary objects walks on a flat map, and little else happens. That is where the shortcuts apply.
    bool is_calm;
} model_settings;

typedef struct model_object {
    /// Null if the slot is free.
    heed_object_id id;
    heed_object_id leader;
    uint32_t instance;
    heed_payload payload;
    /// The last size of an update that was not 0.
    uint32_t update_bytes;
    bool is_marked;
    /// What the last update saw in the slot. Removing that object renews its user data.
    heed_object_id seen_id;
    heed_object seen;
    heed_object_id seen_leader;
    uint32_t seen_instance;
    bool was_linked;
    bool has_new_user_data;
} model_object;

/// What an observer has been told about the object that the last update saw in a slot.
typedef struct model_pair {
    bool is_in_set;
    uint8_t band;
    /// It is hidden or may be over the limit, so no event has reported its band.
    bool is_band_unknown;
    /// Of the object that is in the slot now. A weight of 0 means 1.
    bool is_pinned, is_hidden;
    float weight, seen_weight;
    bool is_sent, is_dirty;
    /// Whether it has been picked since it entered, even if that send was requeued.
    bool was_picked;
    /// The update after which it was last picked.
    uint32_t picked_at;
} model_pair;

typedef enum observer_lifecycle {
    OBSERVER_FREE = 0,
    OBSERVER_PRESENT,
    OBSERVER_REMOVED,
    /// The last update emptied its set.
    OBSERVER_GONE,
} observer_lifecycle;

typedef struct model_observer {
    observer_lifecycle lifecycle;
    heed_observer_id id;
    /// As it is now, and as the last update saw it.
    heed_observer def, seen;
    /// By object slot.
    model_pair* pairs;
    /// The start of its last packet.
    heed_send sends[MODEL_PACKET_SENDS];
    uint32_t send_count;
} model_observer;

typedef struct model {
    model_settings settings;
    rng random;
    allocation_tracker tracker;
    heed_world* world;
    heed_interest* interest;
    heed_budget* budget;
    heed_view_id view;
    bool uses_budget_leaders, sleeps_without_views, tracks_changes;

    float thresholds[HEED_MAX_THRESHOLDS], hysteresis[HEED_MAX_THRESHOLDS];
    uint32_t threshold_count;
    /// As of the last update.
    uint32_t seen_threshold_count;
    double seen_last_finite_threshold;

    model_object* objects;
    uint32_t object_count, slot_count;
    model_observer observers[MODEL_OBSERVERS];
    uint32_t observer_slot_count;

    bool has_update_failed;
    /// The first counts the failures too.
    uint32_t update_count, failed_update_count, max_workers;
    uint64_t event_counts[3], send_count;
    /// Of all events and sends so far.
    uint64_t hash;
} model;

static inline bool is_same_object(heed_object_id a, heed_object_id b) {
    return a.slot == b.slot && a.generation == b.generation;
}

static inline bool model_has(const model* m, heed_object_id id) {
    return id.generation != 0 && is_same_object(m->objects[id.slot].id, id);
}

/// Whether the object was in the set in the last update, and is still in the world.
static inline bool is_listed(const model* m, const model_observer* observer, uint32_t slot) {
    return observer->pairs[slot].is_in_set && model_has(m, m->objects[slot].seen_id);
}

static inline void add_to_hash(model* m, uint64_t value) {
    m->hash = random_bits(&(rng){m->hash ^ value});
}

// ---- model.c ----

model* create_model(model_settings settings);

/// Destroys the world, the interest and the budget in a random order, and checks that nothing leaks.
void destroy_model(model* m);

/// Whether a call succeeded. It may fail only for lack of memory, once the tracker has rejected some.
bool has_succeeded(const model* m, heed_result result);

/// These pass on the library's answer, and follow it if it is HEED_OK.
heed_result model_set_bands(model* m, const heed_bands* bands);
heed_result model_set_observer(model* m, model_observer* observer, const heed_observer* def);

// ---- model_run.c ----

/// Each is null if a few tries find none.
heed_object_id random_object(model* m);
model_observer* random_observer(model* m);

/// Adds about half of the objects and observers that the settings allow.
void populate(model* m);

/// Makes one kind of change, which any number chooses.
void play_move(model* m, uint32_t choice);

/// A few random changes, and then a tick.
void play_tick(model* m);

// ---- model_checks.c ----

typedef struct distance_range {
    double min, max;
} distance_range;

/// The scaled distance, and the least that rounding towards the nearer band may make of it.
distance_range distance_between(const heed_observer* observer, const heed_object* object);

/// Moves an observer to its target's centre, if it has one, and checks that the library agrees on where it is.
void follow_target(const model* m, model_observer* observer);

/// Updates the world some number of times, then the interest and the budget, and checks all that they say.
void check_tick(model* m, uint32_t world_update_count);

// ---- model_reads.c ----

/// Checks queries, lists of observers and sends against the last update. Changes may have been made since.
void check_reads(model* m);

/// Hands back the start of a random observer's last packet.
void requeue_last_packet(model* m);
