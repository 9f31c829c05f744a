#include "budget/change_reader.h"

enum {
    /// How many members ahead an object's slot is prefetched, and then its states. Those of one frame are scattered.
    CHANGE_READER_SLOT_LOOKAHEAD = 24,
    CHANGE_READER_STATE_LOOKAHEAD = 12,
    /// With more sets than this pending in a run source, polling them costs more than following all changes of
    /// visibility. Polling resumes below a quarter of it.
    MAX_POLLED_PENDING_SETS = 256,
    /// A `combined_limit` that includes every band.
    UNLIMITED_COMBINED_BAND = HEED_MAX_THRESHOLDS + 1,
};

// ---- Changes to views and tier maps ----

/// Whether the channel's earned tiers can change for members that the world has not added to the change set, now that
/// its views are `views` and were `map->views`.
static bool has_view_lookup_changed(const heed_tier_map* map, heed_view_summary views) {
    if (views.counts != map->views.counts || views.has_no_bands != map->views.has_no_bands) {
        return true;
    }
    if (!views.has_visibility_only_view && !map->views.has_visibility_only_view) {
        return false;
    }
    // A view that counts for distance may have been added and removed since the last update. Meanwhile, the world
    // omitted the changes that matter only without it.
    bool lacks_distance_view = views.has_no_bands || !(views.counts & HEED_COUNTS_DISTANCE);
    // When a view that counts for visibility alone joins or leaves, the world adds only the objects visible in it.
    return lacks_distance_view || heed_tier_map_favors_hidden(map);
}

/// Tells the world which changes of state can affect each channel.
static void change_reader_set_filters(heed_change_reader* reader, const heed_channel_list* channels) {
    heed_change_set* changes = &reader->changes;
    changes->filters = reader->filters;
    changes->filter_count = channels->count;
    changes->band_limit = 0;
    for (uint32_t i = 0; i < channels->count; i++) {
        const heed_channel* source = channels->items[i]->run_source;
        heed_state_filter* filter = &reader->filters[i];
        *filter = heed_tier_map_make_filter(&channels->items[i]->tier_map);
        filter->combined_limit = source != NULL ? heed_tier_map_get_running_limit(&source->tier_map) : 0;
        changes->band_limit = heed_max(changes->band_limit, heed_max(filter->band_limit, filter->combined_limit));
    }
}

/// When a view is added or removed, the world adds the objects in its range to the change set. This adds the members
/// whose tier can change although their states have not, because a channel's tier map or view summary has changed.
static void change_reader_refresh_views(heed_change_reader* reader, const heed_member_table* members,
                                        const heed_channel_list* channels) {
    const heed_counting_views* counting_views = heed_change_set_get_counting_views(&reader->changes);
    if (!reader->have_tier_maps_changed && reader->views_revision == counting_views->revision) {
        return;
    }
    bool affects_near = false;
    for (uint32_t i = 0; i < channels->count; i++) {
        heed_tier_map* map = &channels->items[i]->tier_map;
        heed_view_summary views = heed_tier_map_summarize_views(map, counting_views);
        if (reader->have_tier_maps_changed || has_view_lookup_changed(map, views)) {
            affects_near = true;
        }
        map->views = views;
        map->has_had_bands |= (views.counts & HEED_COUNTS_DISTANCE) != 0;
    }
    if (reader->have_tier_maps_changed) {
        change_reader_set_filters(reader, channels);
    }
    if (affects_near) {
        HEED_FOR_EACH(member, &members->awake) {
            heed_sparse_add(&reader->changes.changed, members->items[member].id.slot);
        }
        heed_change_set_add_near(&reader->changes);
    }
    reader->have_tier_maps_changed = false;
    reader->views_revision = counting_views->revision;
}

// ---- Changes to objects ----

static void prefetch_member_states(const heed_member_table* members, const heed_channel_list* channels,
                                   uint32_t member) {
    HEED_PREFETCH(&members->items[member]);
    for (uint32_t i = 0; i < channels->count; i++) {
        // The tiers come last in the struct, which may lie across two cache lines.
        HEED_PREFETCH((const char*)&channels->items[i]->states[member + 1] - 1);
    }
}

/// Whether a floor, a set, dwell or pacing keeps the member running. It may then be beyond the band limit, where the
/// world reports no change of visibility.
static bool is_running_unearned(const heed_channel* channel, uint32_t member) {
    const heed_member_state* state = &channel->states[member];
    return heed_channel_is_tier_on(channel, state->current) && !heed_channel_is_tier_on(channel, state->earned);
}

/// Chooses how each channel with a run source learns the visibility of the members that run unearned there: by polling
/// them, or from the world, which then reports changes of visibility in every band.
static void change_reader_choose_polling(heed_change_reader* reader, const heed_member_table* members,
                                         const heed_channel_list* channels) {
    for (uint32_t i = 0; i < channels->count; i++) {
        const heed_channel* source = channels->items[i]->run_source;
        heed_state_filter* filter = &reader->filters[i];
        if (source == NULL) {
            continue;
        }
        if (source->pending.count > MAX_POLLED_PENDING_SETS) {
            filter->combined_limit = UNLIMITED_COMBINED_BAND;
        } else if (source->pending.count < MAX_POLLED_PENDING_SETS / 4 &&
                   filter->combined_limit > reader->changes.band_limit) {
            filter->combined_limit = heed_tier_map_get_running_limit(&source->tier_map);
            HEED_FOR_EACH(member, &members->awake) {
                if (is_running_unearned(source, member)) {
                    heed_sparse_add(&reader->changes.changed, members->items[member].id.slot);
                }
            }
        }
    }
}

/// Not inlined, since the compiler would hoist its set-up into the path for players' views.
HEED_NOINLINE static heed_earned_tier look_up_tier_for_any_views(const heed_channel* channel, uint32_t member,
                                                                 const heed_object_snapshot* object) {
    return heed_channel_look_up_tier(channel, channel->tier_map.views, member, object);
}

/// Updates the member's earned tiers. Returns whether the next update must read it again.
static bool change_reader_read_member(const heed_change_reader* reader, heed_member_table* members,
                                      const heed_channel_list* channels, uint32_t slot) {
    heed_object_snapshot object;
    heed_change_set_read(&reader->changes, slot, reader->changes.band_limit, &object);
    // A new object stays in the change set, since its first real state may be one that the world omits.
    bool needs_polling = object.is_new;
    uint32_t member = members->indices[slot];
    members->items[member].user_data = object.user_data;
    bool is_awake = false;
    for (uint32_t i = 0, channel_count = channels->count; i < channel_count; i++) {
        heed_channel* channel = channels->items[i];
        heed_member_state* state = &channel->states[member];
        heed_earned_tier earned = channel->tier_map.views.has_only_player_views
                                      ? heed_tier_map_look_up_for_players(&channel->tier_map, &object)
                                      : look_up_tier_for_any_views(channel, member, &object);
        if (channel->run_source != NULL) {
            earned = heed_channel_apply_run_source(channel, member, &object, earned);
            needs_polling |= reader->filters[i].combined_limit < UNLIMITED_COMBINED_BAND &&
                             is_running_unearned(channel->run_source, member);
        }
        uint32_t current = state->current;
        is_awake |= heed_min(earned.tier, current) < heed_channel_get_last_tier(channel);
        if (state->earned == earned.tier && state->is_in_view == earned.is_due_to_visibility) {
            continue;
        }
        // A task that is off needs no mark, since it counts as stale when it comes on.
        bool is_stale = earned.is_due_to_visibility && !state->is_in_view && heed_channel_is_tier_on(channel, current);
        if (is_stale) {
            heed_task_table_mark_stale(&channel->task_table, member);
        }
        if (is_stale || state->earned != earned.tier) {
            heed_sparse_add(&channel->changed, member);
        }
        state->earned = earned.tier & HEED_TIER_MASK;
        state->is_in_view = earned.is_due_to_visibility;
    }
    heed_sparse_put(&members->awake, member, is_awake);
    return needs_polling;
}

/// Whether a channel that runs with `source` may owe the member's earned tier to that.
static bool may_depend_on_run_source(const heed_channel_list* channels, const heed_channel* source, uint32_t member) {
    for (uint32_t i = source->index + 1u; i < channels->count; i++) {
        if (channels->items[i]->run_source == source && channels->items[i]->states[member].is_in_view) {
            return true;
        }
    }
    return false;
}

void heed_change_reader_follow_transitions(heed_change_reader* reader, heed_member_table* members,
                                           const heed_channel_list* channels, const heed_channel* source,
                                           const heed_transition* transitions, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        bool is_on = heed_channel_is_tier_on(source, transitions[i].tier);
        if (heed_channel_is_tier_on(source, transitions[i].previous_tier) == is_on) {
            continue;
        }
        uint32_t slot = transitions[i].id.slot, member = members->indices[slot];
        if (!heed_channel_is_tier_on(source, source->states[member].earned) &&
            (is_on || may_depend_on_run_source(channels, source, member))) {
            heed_sparse_put(&reader->changes.changed, slot, change_reader_read_member(reader, members, channels, slot));
        }
    }
}

void heed_change_reader_update(heed_change_reader* reader, heed_member_table* members,
                               const heed_channel_list* channels, uint64_t* scratch_keys) {
    change_reader_refresh_views(reader, members, channels);
    change_reader_choose_polling(reader, members, channels);
    heed_sparse_set* changed = &reader->changes.changed;
    const uint32_t count = heed_member_set_drain(changed, members->indices, scratch_keys);
    for (uint32_t i = 0, prefetched_slots = 0, prefetched_states = 0; i < count; i++) {
        for (; prefetched_slots < heed_min(count, i + CHANGE_READER_SLOT_LOOKAHEAD); prefetched_slots++) {
            heed_change_set_prefetch(&reader->changes, (uint32_t)scratch_keys[prefetched_slots]);
        }
        for (; prefetched_states < heed_min(count, i + CHANGE_READER_STATE_LOOKAHEAD); prefetched_states++) {
            prefetch_member_states(members, channels, members->indices[scratch_keys[prefetched_states]]);
            heed_change_set_prefetch_states(&reader->changes, (uint32_t)scratch_keys[prefetched_states]);
        }
        if (change_reader_read_member(reader, members, channels, (uint32_t)scratch_keys[i])) {
            heed_sparse_add(changed, (uint32_t)scratch_keys[i]);
        }
    }
}
