// Interest management for servers. Each client is an observer, whose set is the world's objects that are relevant to
// it. An interest reports what enters and leaves each set, and picks what to send next.
// Calls that take a const interest may run at the same time, and read the world. Any other call needs the interest to
// itself, unless it says otherwise. Creating, updating and destroying an interest change the world and its budgets, and
// removing objects or shifting the world changes the interest.
// Bulk calls are linear in `count` and take strides in bytes. If one element is rejected, the whole call is.
// docs/limits.md has the memory costs.
#pragma once

#include "heed/world.h"

typedef struct heed_interest heed_interest;

/// As heed_object_id. Slots are dense, so they can index the server's own array of clients.
typedef struct heed_observer_id {
    uint32_t slot;
    uint32_t generation;
} heed_observer_id;

/// In one interest. A world may have up to 8 interests.
#define HEED_MAX_OBSERVERS (1u << 20)

// ---- The interest ----

/// Start from heed_default_interest_def.
typedef struct heed_interest_def {
    uint32_t size;
    /// How much to reserve memory for. A pair is an observer and one object in its set, and the events are those of one
    /// update. Memory is also reserved for the world's current capacity of objects. An update that needs more
    /// allocates it.
    uint32_t observer_capacity;
    uint32_t pair_capacity;
    uint32_t event_capacity;
    /// Required. The interest uses the world's bands, workers, kernel and profiler. Once the world is destroyed, only
    /// the interest's last events and its stats can be read.
    heed_world* world;
    heed_allocator allocator;
    /// The tags of all the observers, which a channel's `view_tags` selects as it does a view's. The default is none.
    uint32_t tags;
    /// If nonzero, a member that follows a leader in HEED_ALL_CHANNELS of one of the world's budgets is linked to it
    /// here too, as if by heed_interest_set_links. The default is 0, because a link can reveal an object to more
    /// observers.
    uint32_t use_budget_leaders;
    /// If nonzero, an object gets updates only after heed_interest_mark_changed. With the default of 0, every object
    /// whose payload has `bytes` counts as changed in every update.
    uint32_t track_changes;
} heed_interest_def;

/// Writes the defaults into a def of `size` bytes.
HEED_API void heed_interest_def_init(heed_interest_def* def, size_t size);

static inline heed_interest_def heed_default_interest_def(void) {
    heed_interest_def def;
    heed_interest_def_init(&def, sizeof def);
    return def;
}

/// The caller owns the new interest, and frees it with heed_interest_destroy. It covers all of the world's objects.
HEED_API heed_result heed_interest_create(const heed_interest_def* def, heed_interest** interest);

/// Accepts null.
HEED_API void heed_interest_destroy(heed_interest* interest);

/// Brings every observer's set up to date with the objects as they are now, and replaces the events. Call it after
/// heed_world_update and before heed_budget_update. Its cost grows with the pairs in range and the objects that move.
/// If it runs out of memory, there are no events, and the calls that read sets or pick sends return the same error
/// until an update succeeds. That update reports all the changes that were missed.
HEED_API heed_result heed_interest_update(heed_interest* interest);

// ---- Observers ----

/// A client's point of view. Start from heed_default_observer. Its set holds:
/// - the objects in its instance and on its layers that are in range: within the world's last threshold, or at any
///   distance if there is no threshold;
/// - the objects in its instance and on its layers that are HEED_OBJECT_ALWAYS_VISIBLE;
/// - the objects that are pinned to it;
/// - the objects that are linked to any of those.
/// It never holds an object that is hidden from it.
typedef struct heed_observer {
    uint32_t size;
    /// A bit mask of the layers that it sees. The default is all.
    uint32_t layers;
    /// An object whose centre and instance the observer follows. The default is a null id, for none. If the object is
    /// removed, the observer stays where it was in the last update.
    heed_object_id target;
    /// Where it stands if it has no target.
    heed_vec3 position;
    /// Multiplies distances, so 0.5 doubles its range. Finite and at least 0; the default is 1.
    float distance_scale;
    uint32_t ignore_axis; ///< A heed_axis that its distances leave out. The default is none.
    /// With the default of 1, the world's budgets treat the observer as a view without a camera, and each object gets
    /// its nearest band among all such observers. Use 0 for a spectator, who should wake nothing.
    uint32_t counts_for_budgets;
    /// The instance that it is in if it has no target. The default is 0. See heed_interest_set_instances.
    uint32_t instance;
    /// If nonzero, only this many of the objects in range are in the set for being in range: the nearest. Those that
    /// were chosen in the last update count as 10% nearer. Pins, links and HEED_OBJECT_ALWAYS_VISIBLE can add more.
    /// The default is 0, for no limit. With a limit, every update ranks all of the observer's objects in range.
    uint32_t max_objects;
} heed_observer;

/// Writes the defaults into an observer of `size` bytes.
HEED_API void heed_observer_init(heed_observer* observer, size_t size);

static inline heed_observer heed_default_observer(void) {
    heed_observer observer;
    heed_observer_init(&observer, sizeof observer);
    return observer;
}

/// Its set is empty until the next update. Amortised constant time.
HEED_API heed_result heed_interest_add_observer(heed_interest* interest, const heed_observer* observer,
                                                heed_observer_id* id);

/// Replaces every field, from the next update on. The observer keeps its set. Constant time.
HEED_API heed_result heed_interest_set_observer(heed_interest* interest, heed_observer_id id,
                                                const heed_observer* observer);

/// Fills `observer`, whose `size` the caller has set. If it has a target, `position` and `instance` are the target's in
/// the last update, or when it became the target if that is later. Constant time.
HEED_API heed_result heed_interest_get_observer(const heed_interest* interest, heed_observer_id id,
                                                heed_observer* observer);

/// Sets the observers' positions, which must be finite, and clears their targets.
HEED_API heed_result heed_interest_move_observers(heed_interest* interest, const heed_observer_id* ids,
                                                  const heed_vec3* positions, uint32_t count, size_t stride);

/// The next update reports everything in the observer's set as leaving. So that those events can be read,
/// heed_interest_get_observer_events still accepts the id, and the slot is not reused, until the update after that.
/// Constant time.
HEED_API heed_result heed_interest_remove_observer(heed_interest* interest, heed_observer_id id);

// ---- Relevance ----

/// Puts objects in instances, from the next update on. An instance is any number, and stands for a match or a dungeon
/// whose coordinates others may share. Every object starts in instance 0. Observers in other instances never have the
/// object in range, and spend no time on it. It may allocate.
HEED_API heed_result heed_interest_set_instances(heed_interest* interest, const heed_object_id* ids,
                                                 const uint32_t* instances, uint32_t count, size_t stride);

/// Pins or unpins objects for one observer, from the next update on. A pinned object is in the observer's set whatever
/// its distance, layers and instance. To make an object private, pin it to its owner and give it no layers. A pin ends
/// when its object or its observer is removed.
/// It may allocate. Each new entry takes time linear in the observer's pinned, hidden and weighted objects.
HEED_API heed_result heed_interest_set_pinned(heed_interest* interest, heed_observer_id observer,
                                              const heed_object_id* ids, uint32_t count, bool is_pinned);

/// Hides objects from one observer or reveals them, from the next update on. A hidden object is not in the observer's
/// set, whatever its pins, links and flags. It brings no linked object into the set, and takes none out. It still
/// counts as near the observer for budgets. Lifetime and cost are as for heed_interest_set_pinned.
HEED_API heed_result heed_interest_set_hidden(heed_interest* interest, heed_observer_id observer,
                                              const heed_object_id* ids, uint32_t count, bool is_hidden);

/// Links each object to `other`, from the next update on. That replaces the link that this call last gave the object,
/// and a null `other` just removes it. A link also ends when either object is removed. Cycles do no harm.
/// Objects that are linked, directly or not, enter and leave a set together, whatever their layers and instances.
/// A link works both ways, so linking a private object to a public one reveals it. An object's first send comes after
/// that of `other`, unless they are in a cycle. This link decides that order in place of a budget's leader.
/// It may allocate. The next update takes time linear in the number of links.
HEED_API heed_result heed_interest_set_links(heed_interest* interest, const heed_object_id* ids, uint32_t count,
                                             heed_object_id other);

// ---- Events ----

typedef enum heed_interest_change {
    HEED_INTEREST_ENTERED = 0,
    HEED_INTEREST_CHANGED_BAND,
    HEED_INTEREST_LEFT,
} heed_interest_change;

typedef enum heed_interest_flags {
    /// The object has been removed from the world. Unlike a world's event for a removed object, this one must not be
    /// skipped: it is how the client learns that the object has left.
    HEED_INTEREST_REMOVED = 1,
    /// The object is leaving, and heed_interest_pick_sends has picked it since it entered, even if that send was
    /// requeued. A server that spawns objects on their first send despawns only these.
    HEED_INTEREST_WAS_SENT = 2,
} heed_interest_flags;

typedef struct heed_interest_event {
    heed_object_id id;
    /// As of the update, or of the object's removal.
    uint64_t user_data;
    uint32_t observer_slot;
    uint8_t change; ///< A heed_interest_change.
    /// An object outside the set counts as being in the band beyond the last threshold. So that is `previous_band` when
    /// it enters, and `band` when it leaves. An object that is in the set but out of range has that band too.
    uint8_t previous_band, band;
    uint8_t flags; ///< heed_interest_flags.
} heed_interest_event;

typedef struct heed_interest_events {
    const heed_interest_event* items;
    uint32_t count;
    uint32_t reserved;
} heed_interest_events;

/// One event for each pair that the last update changed, by ascending observer slot and then object slot. Where a slot
/// has been reused, its old object leaves before the new one enters. Constant time.
/// The interest owns the array, which stays valid until the next update.
HEED_API heed_interest_events heed_interest_get_events(const heed_interest* interest);

/// One observer's part of that array. Constant time.
HEED_API heed_result heed_interest_get_observer_events(const heed_interest* interest, heed_observer_id observer,
                                                       heed_interest_events* events);

// ---- Sets ----

/// Lists an observer's set as of the last update, leaving out objects removed since. Everything in a set counts as
/// visible, so use `filter` to choose bands. An update makes the page's cursor stale. Linear in the size of the set.
HEED_API heed_result heed_interest_query(const heed_interest* interest, heed_observer_id observer, heed_filter filter,
                                         heed_page* page);

/// For broadcasts: lists the observers whose sets held the object in the last update, in `max_band` or nearer. They are
/// sorted by slot, and those removed since are left out. `count` gets their total number, even if that is more than
/// `capacity`, in which case only the first are written. Linear in the number of observers near the object.
HEED_API heed_result heed_interest_list_observers(const heed_interest* interest, heed_object_id id, uint32_t max_band,
                                                  heed_observer_id* observers, uint32_t capacity, uint32_t* count);

// ---- What to send ----

/// The size and importance of an object's messages. Every object starts with a zeroed payload, and is never picked
/// until it is given a size.
typedef struct heed_payload {
    /// The size of an update. Setting it to 0 says that the object has stopped changing: after the next update, each
    /// observer that has the object gets one last update, of the previous size.
    uint32_t bytes;
    /// The size of the first message after it enters a set, such as a spawn. 0 means the size of an update.
    uint32_t first_bytes;
    /// Multiplies its priority: from 0.001 to 1000. 0 means 1.
    float weight;
    /// The minimum number of interest updates from one of its sends to the next, for each observer. 0 means 1, and
    /// values above 2^22 mean 2^22. It never delays a first send.
    uint32_t min_interval;
} heed_payload;

/// Takes effect at once, and may allocate. A call between an update and its picks makes those picks slower.
HEED_API heed_result heed_interest_set_payloads(heed_interest* interest, const heed_object_id* ids,
                                                const heed_payload* payloads, uint32_t count, size_t stride);

/// Marks objects as changed, for an interest with `track_changes`. From the next update on, each is due for an update
/// to every observer that has it, until it is picked for that observer. Moving an object does not mark it.
HEED_API heed_result heed_interest_mark_changed(heed_interest* interest, const heed_object_id* ids, uint32_t count);

/// Sets weights that multiply the objects' priorities for one observer, from the next update on: from 0.001 to 1000,
/// where 0 means the default of 1. Lifetime and cost are as for heed_interest_set_pinned.
HEED_API heed_result heed_interest_set_weights(heed_interest* interest, heed_observer_id observer,
                                               const heed_object_id* ids, const float* weights, uint32_t count,
                                               size_t stride);

typedef struct heed_send {
    heed_object_id id;
    /// As of the last update.
    uint64_t user_data;
    /// The size that its payload gives for this message.
    uint32_t bytes;
    uint8_t band;
    /// Nonzero if the object has not been picked since it entered the set.
    uint8_t is_first;
    uint8_t reserved[2];
} heed_send;

/// Picks the objects for one packet from the observer's set, up to `capacity` objects and `max_bytes`, and records them
/// as sent. No object is picked twice between two calls to heed_interest_update, unless it is requeued.
/// - Arrivals, which have not been picked since they entered the set, go first. They get up to half of `max_bytes` and
///   of `capacity`, plus any space that the updates leave. Until the packet is three quarters full, one that does not
///   fit is passed over. Linked arrivals are picked together if one packet can hold
///   them, and are otherwise spread over packets.
/// - Updates of changed objects follow in order of priority, and stop at the first that does not fit. Priority is the
///   object's weights, times the number of interest updates since it was last picked, times 9 / (1 + 8d / far), where
///   `far` is the last finite threshold and `d` is the object's distance, up to `far`.
/// - So that a large object is not starved, the first one is picked whatever its size, unless `max_bytes` is 0. Only
///   such a packet of one object exceeds `max_bytes`. If arrivals leave no space for any update, the next call puts
///   updates first.
/// Calls for different observers may run at the same time as each other and as const calls. Linear in the number of
/// sends if the packet is like the observer's last, and otherwise in the size of the set for every 256 sends.
HEED_API heed_result heed_interest_pick_sends(heed_interest* interest, heed_observer_id observer, uint32_t max_bytes,
                                              heed_send* sends, uint32_t capacity, uint32_t* count);

/// Takes back the sends of a lost packet, as heed_interest_pick_sends wrote them, and takes effect at once. The object
/// of a first send is an arrival again, and any other is due for an update once its `min_interval` allows. Objects
/// that are no longer in the set are skipped. A packet that was taken for lost may have arrived, so a client must
/// accept a repeated spawn, and ignore a despawn for an object that it lacks.
/// It may run at the same time as heed_interest_pick_sends may. Each send takes time linear in the
/// size of the set.
HEED_API heed_result heed_interest_requeue_sends(heed_interest* interest, heed_observer_id observer,
                                                 const heed_send* sends, uint32_t count);

// ---- Stats ----

typedef struct heed_interest_stats {
    uint32_t size;
    uint32_t observer_count;
    uint64_t bytes; ///< The memory allocated now.
    // The rest describe the last update that succeeded.
    /// The total size of all sets, and how many pairs of an observer and an object were tested.
    uint64_t pair_count;
    uint64_t tested_count;
    uint32_t event_count;
    /// Threads that shared the work.
    uint32_t worker_count;
} heed_interest_stats;

/// Fills `stats`, whose `size` the caller has set. Constant time.
HEED_API heed_result heed_interest_read_stats(const heed_interest* interest, heed_interest_stats* stats);

static inline heed_interest_stats heed_interest_get_stats(const heed_interest* interest) {
    heed_interest_stats stats = {sizeof stats, 0, 0, 0, 0, 0, 0};
    heed_interest_read_stats(interest, &stats);
    return stats;
}
