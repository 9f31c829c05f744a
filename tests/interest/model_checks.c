// Replays an update's events as a client would, and holds the sets that they make against the rules.
#include "interest/model.h"

// ---- Bands ----

distance_range distance_between(const heed_observer* observer, const heed_object* object) {
    heed_box core = object->is_box ? object->box : (heed_box){object->sphere.center, object->sphere.center};
    const double from[] = {observer->position.x, observer->position.y, observer->position.z};
    const double low[] = {core.min.x, core.min.y, core.min.z}, high[] = {core.max.x, core.max.y, core.max.z};
    double squares = 0, size = 0;
    for (uint32_t axis = 0; axis < 3; axis++) {
        if (observer->ignore_axis != HEED_AXIS_X + axis) {
            double below = low[axis] - from[axis], above = from[axis] - high[axis];
            double gap = below > 0 ? below : above > 0 ? above : 0;
            squares += gap * gap;
            size += gap + high[axis] - low[axis];
        }
    }
    double to_core = sqrt(squares), radius = object->sphere.radius;
    double scale = (double)observer->distance_scale * object->distance_scale;
    // Floats cannot square the largest lengths or the smallest, and scales are limited likewise.
    double min = (to_core < 1e18 ? to_core : 1e18) - radius - (size < 1e18 ? size : 1e18) * 0x1p-17 - 1e-17;
    return (distance_range){min * (scale < 1e18 ? scale : 1e18) - 1e-17, (to_core - radius) * scale};
}

static uint32_t next_band(const model* m, double distance, uint32_t previous) {
    uint32_t lowest = 0, highest = 0;
    for (uint32_t i = 0; i < m->threshold_count && distance > m->thresholds[i]; i++) {
        lowest += distance > (double)m->thresholds[i] + m->hysteresis[i];
        highest++;
    }
    return previous < lowest ? lowest : previous > highest ? highest : previous;
}

static bool can_be_in_range(const model_observer* observer, const model_object* object) {
    return (object->seen.layers & observer->seen.layers) != 0 && object->seen_instance == observer->seen.instance;
}

static void check_band(const model* m, const model_observer* observer, uint32_t slot, uint32_t previous,
                       uint32_t band) {
    if (!can_be_in_range(observer, &m->objects[slot])) {
        CHECK_EQUAL(band, m->threshold_count);
        return;
    }
    distance_range distance = distance_between(&observer->def, &m->objects[slot].seen);
    bool is_unknown = observer->pairs[slot].is_band_unknown;
    uint32_t nearest = next_band(m, distance.min, is_unknown ? 0 : previous);
    uint32_t farthest = next_band(m, distance.max, is_unknown ? m->threshold_count : previous);
    if (band < nearest || band > farthest) {
        printf("seed %u, update %u: observer %u has object %u at %.9g, and it was in band %u of %u\n",
               (unsigned)m->settings.seed, m->update_count, observer->id.slot, slot, distance.max, previous,
               m->threshold_count);
        CHECK_EQUAL(band, farthest);
    }
}

// ---- Links ----

static uint32_t find_root(uint32_t* parents, uint32_t slot) {
    while (parents[slot] != slot) {
        slot = parents[slot] = parents[parents[slot]];
    }
    return slot;
}

/// Gives linked objects the same root. The budget's links count if they have all of `channel_mask`, unless that is 0.
/// The caller frees the array.
static uint32_t* find_roots(const model* m, bool has_own_links, uint32_t channel_mask) {
    uint32_t* roots = calloc(m->slot_count + 1, sizeof *roots);
    CHECK(roots != NULL);
    for (uint32_t slot = 0; slot < m->slot_count; slot++) {
        roots[slot] = slot;
    }
    for (uint32_t slot = 0; slot < m->slot_count; slot++) {
        const model_object* object = &m->objects[slot];
        if (has_own_links && model_has(m, object->leader)) {
            uint32_t root = find_root(roots, object->leader.slot);
            roots[find_root(roots, slot)] = root;
        }
        heed_object_id leader;
        uint32_t bits;
        if (channel_mask != 0 && heed_budget_get_leaders(m->budget, &object->id, 1, &leader, &bits) == HEED_OK &&
            (bits & channel_mask) == channel_mask) {
            uint32_t root = find_root(roots, leader.slot);
            roots[find_root(roots, slot)] = root;
        }
    }
    for (uint32_t slot = 0; slot < m->slot_count; slot++) {
        roots[slot] = find_root(roots, slot);
    }
    return roots;
}

// ---- Events ----

static void hash_event(model* m, heed_interest_event event) {
    add_to_hash(m, (uint64_t)event.id.slot << 32 | event.id.generation);
    add_to_hash(m, (uint64_t)event.observer_slot << 32 | (uint32_t)event.previous_band << 8 | event.band);
    m->event_counts[event.change]++;
}

/// The next event if it is about this object, or else null.
static const heed_interest_event* take_event(heed_interest_events* events, heed_object_id id) {
    if (events->count == 0 || !is_same_object(events->items->id, id)) {
        return NULL;
    }
    events->count--;
    return events->items++;
}

static void apply_event(model* m, const model_observer* observer, const heed_interest_event* event) {
    model_pair* pair = &observer->pairs[event->id.slot];
    CHECK(event->change <= HEED_INTEREST_LEFT);
    CHECK_EQUAL(event->observer_slot, observer->id.slot);
    bool was_sent = event->change == HEED_INTEREST_LEFT && pair->was_picked;
    CHECK_EQUAL(event->flags,
                (model_has(m, event->id) ? 0 : HEED_INTEREST_REMOVED) | (was_sent ? HEED_INTEREST_WAS_SENT : 0));
    CHECK_EQUAL(event->change == HEED_INTEREST_ENTERED, !pair->is_in_set);
    CHECK_EQUAL(event->previous_band, pair->is_in_set ? pair->band : m->threshold_count);
    CHECK(event->change != HEED_INTEREST_CHANGED_BAND || event->band != event->previous_band);
    CHECK(event->change != HEED_INTEREST_LEFT || event->band == m->threshold_count);
    pair->is_in_set = event->change != HEED_INTEREST_LEFT;
    pair->band = event->band;
    pair->is_sent &= pair->is_in_set;
    pair->was_picked &= pair->is_in_set;
    hash_event(m, *event);
}

/// Events that are out of order, or about anything else, are left over at the end.
static void replay_events(model* m, model_observer* observer, const model_object* before, heed_interest_events events) {
    model_observer previous_observer = *observer;
    observer->seen = observer->def;
    for (uint32_t slot = 0; slot < m->slot_count; slot++) {
        const model_object* object = &m->objects[slot];
        model_pair* pair = &observer->pairs[slot];
        // New thresholds renumber the band beyond the last, without an event.
        bool was_beyond = pair->band == m->seen_threshold_count &&
                          (pair->band > 0 || !can_be_in_range(&previous_observer, &before[slot]));
        pair->band = was_beyond ? (uint8_t)m->threshold_count : pair->band;
        if (pair->is_in_set && !model_has(m, before[slot].seen_id)) {
            const heed_interest_event* event = take_event(&events, before[slot].seen_id);
            CHECK(event != NULL && event->change == HEED_INTEREST_LEFT);
            // Or as a failed update saw it.
            CHECK(event->user_data == before[slot].seen.user_data ||
                  (m->has_update_failed && before[slot].has_new_user_data));
            apply_event(m, observer, event);
        }
        if (object->id.generation == 0) {
            continue;
        }
        uint32_t previous = pair->is_in_set ? pair->band : m->threshold_count;
        const heed_interest_event* event = take_event(&events, object->id);
        if (event != NULL) {
            CHECK(event->user_data == object->seen.user_data);
            apply_event(m, observer, event);
        }
        bool is_band_unknown = !pair->is_in_set && (pair->is_hidden || observer->def.max_objects != 0);
        if (observer->lifecycle == OBSERVER_PRESENT && !is_band_unknown) {
            check_band(m, observer, slot, previous, pair->is_in_set ? pair->band : m->threshold_count);
        }
        pair->is_band_unknown = is_band_unknown;
        pair->is_dirty = pair->is_sent && (pair->is_dirty || before[slot].is_marked);
        pair->seen_weight = pair->weight;
    }
    CHECK_EQUAL(events.count, 0);
}

/// Whether the object is in the set and in range.
static bool is_member_in_range(const model* m, const model_observer* observer, uint32_t slot) {
    model_pair pair = observer->pairs[slot];
    return pair.is_in_set && can_be_in_range(observer, &m->objects[slot]) &&
           (m->threshold_count == 0 || pair.band < m->threshold_count);
}

/// An object that is clearly in range may be left out only if enough nearer ones are in the set.
static void check_limit(const model* m, const model_observer* observer) {
    double nearest_excluded = INFINITY;
    for (uint32_t slot = 0; slot < m->slot_count; slot++) {
        const model_object* object = &m->objects[slot];
        if (!observer->pairs[slot].is_in_set && !observer->pairs[slot].is_hidden && can_be_in_range(observer, object)) {
            double distance = distance_between(&observer->seen, &object->seen).max;
            if (m->threshold_count == 0 || distance <= m->thresholds[m->threshold_count - 1]) {
                nearest_excluded = fmin(nearest_excluded, fmax(distance, 0));
            }
        }
    }
    uint32_t nearer_count = 0;
    for (uint32_t slot = 0; slot < m->slot_count; slot++) {
        nearer_count += is_member_in_range(m, observer, slot) &&
                        0.899 * distance_between(&observer->seen, &m->objects[slot].seen).min <= nearest_excluded;
    }
    CHECK(nearest_excluded == INFINITY || nearer_count >= observer->seen.max_objects);
}

/// The bands are known to be right by now, and they decide the rest. Returns the size of the set.
static uint32_t check_set(const model* m, const model_observer* observer, const uint32_t* roots) {
    enum {
        IS_IN_RANGE = 1,
        IS_FORCED = 2
    };
    uint8_t* reasons = calloc(m->slot_count + 1, sizeof *reasons);
    CHECK(reasons != NULL);
    bool is_present = observer->lifecycle == OBSERVER_PRESENT,
         has_limit = is_present && observer->seen.max_objects != 0;
    for (uint32_t slot = 0; slot < m->slot_count && is_present; slot++) {
        const model_object* object = &m->objects[slot];
        model_pair pair = observer->pairs[slot];
        bool is_anywhere = (m->threshold_count == 0 && !has_limit) || (object->seen.flags & HEED_OBJECT_ALWAYS_VISIBLE);
        bool is_forced = !pair.is_hidden && (pair.is_pinned || (is_anywhere && can_be_in_range(observer, object)));
        reasons[roots[slot]] |= (is_member_in_range(m, observer, slot) ? IS_IN_RANGE : 0) | (is_forced ? IS_FORCED : 0);
    }
    uint32_t count = 0, limited_count = 0;
    for (uint32_t slot = 0; slot < m->slot_count; slot++) {
        CHECK_EQUAL(observer->pairs[slot].is_in_set, reasons[roots[slot]] != 0 && !observer->pairs[slot].is_hidden);
        count += observer->pairs[slot].is_in_set;
        limited_count += reasons[slot] == IS_IN_RANGE;
    }
    free(reasons);
    if (has_limit) {
        CHECK(limited_count <= observer->seen.max_objects);
        check_limit(m, observer);
    }
    return count;
}

/// Adopts the library's rounding of a box's centre.
static float checked_middle(float actual, double low, double high) {
    CHECK_NEAR(actual, (low + high) / 2, (fabs(low) + fabs(high)) * 0x1p-23 + 1e-37);
    return actual;
}

void follow_target(const model* m, model_observer* observer) {
    heed_observer actual = {.size = sizeof actual}, *def = &observer->def;
    CHECK_OK(heed_interest_get_observer(m->interest, observer->id, &actual));
    heed_vec3 p = actual.position;
    if (model_has(m, def->target)) {
        heed_object target;
        CHECK_OK(heed_world_get_objects(m->world, &def->target, 1, &target));
        heed_box box = target.box;
        def->position = !target.is_box ? target.sphere.center
                                       : (heed_vec3){checked_middle(p.x, box.min.x, box.max.x),
                                                     checked_middle(p.y, box.min.y, box.max.y),
                                                     checked_middle(p.z, box.min.z, box.max.z)};
        def->instance = m->objects[def->target.slot].instance;
        CHECK(is_same_object(actual.target, def->target));
    }
    CHECK(p.x == def->position.x && p.y == def->position.y && p.z == def->position.z);
    CHECK(actual.layers == def->layers && actual.distance_scale == def->distance_scale);
    CHECK(actual.ignore_axis == def->ignore_axis && actual.counts_for_budgets == def->counts_for_budgets);
    CHECK(actual.instance == def->instance && actual.max_objects == def->max_objects);
}

/// Reads the objects back from the world, and returns them as they were. The caller frees the array.
static model_object* see_objects(model* m) {
    model_object* before = calloc(m->slot_count + 1, sizeof *before);
    CHECK(before != NULL);
    for (uint32_t slot = 0; slot < m->slot_count; slot++) {
        model_object* object = &m->objects[slot];
        before[slot] = *object;
        object->seen_id = object->id;
        object->seen_leader = model_has(m, object->leader) ? object->leader : (heed_object_id){0};
        object->seen_instance = object->instance;
        object->has_new_user_data = object->is_marked = object->was_linked = false;
        object->seen = (heed_object){0};
        CHECK_OK(heed_world_get_objects(m->world, &object->id, object->id.generation != 0, &object->seen));
    }
    return before;
}

static void check_update(model* m) {
    model_object* before = see_objects(m);
    uint32_t* roots = find_roots(m, true, m->uses_budget_leaders ? HEED_ALL_CHANNELS : 0);
    for (uint32_t slot = 0; slot < m->slot_count; slot++) {
        if (roots[slot] != slot) {
            m->objects[slot].was_linked = m->objects[roots[slot]].was_linked = true;
        }
    }
    heed_interest_events all = heed_interest_get_events(m->interest);
    uint32_t event_count = 0, pair_count = 0, observer_count = 0;
    for (uint32_t slot = 0; slot < m->observer_slot_count; slot++) {
        model_observer* observer = &m->observers[slot];
        heed_interest_events events;
        heed_result result = heed_interest_get_observer_events(m->interest, observer->id, &events);
        if (observer->lifecycle == OBSERVER_FREE) {
            CHECK_EQUAL(result, HEED_ERROR_NO_SUCH_OBSERVER);
            continue;
        }
        CHECK_OK(result);
        CHECK(events.count == 0 || events.items == all.items + event_count);
        event_count += events.count;
        observer_count += observer->lifecycle == OBSERVER_PRESENT;
        replay_events(m, observer, before, events);
        pair_count += check_set(m, observer, roots);
        observer->lifecycle = observer->lifecycle == OBSERVER_REMOVED ? OBSERVER_GONE : OBSERVER_PRESENT;
    }
    heed_interest_stats stats = heed_interest_get_stats(m->interest);
    CHECK_EQUAL(all.count, event_count);
    CHECK_EQUAL(stats.event_count, event_count);
    CHECK_EQUAL(stats.pair_count, pair_count);
    CHECK_EQUAL(stats.observer_count, observer_count);
    m->max_workers = stats.worker_count > m->max_workers ? stats.worker_count : m->max_workers;
    m->seen_threshold_count = m->threshold_count;
    m->seen_last_finite_threshold = 0;
    for (uint32_t i = 0; i < m->threshold_count && isfinite(m->thresholds[i]); i++) {
        m->seen_last_finite_threshold = m->thresholds[i];
    }
    free(roots);
    free(before);
}

// ---- The budget ----

/// Over the view and the observers that count, or UINT8_MAX if there is none. Where a band is unknown, `is_nearest`
/// chooses between its bounds.
static uint32_t nearest_band(const model* m, heed_object_id id, bool is_nearest) {
    uint32_t nearest = UINT8_MAX;
    if (m->view.generation != 0) {
        heed_state state;
        CHECK_OK(heed_world_get_state(m->world, m->view, id, &state));
        nearest = heed_state_band(state);
    }
    for (uint32_t slot = 0; slot < m->observer_slot_count; slot++) {
        const model_observer* observer = &m->observers[slot];
        if (observer->lifecycle == OBSERVER_PRESENT && observer->def.counts_for_budgets) {
            model_pair pair = observer->pairs[id.slot];
            uint32_t band = pair.is_in_set ? pair.band : m->threshold_count;
            if (pair.is_band_unknown && can_be_in_range(observer, &m->objects[id.slot])) {
                distance_range distance = distance_between(&observer->seen, &m->objects[id.slot].seen);
                band = is_nearest ? next_band(m, distance.min, 0) : next_band(m, distance.max, m->threshold_count);
            }
            nearest = band < nearest ? band : nearest;
        }
    }
    return nearest;
}

static void check_tiers(const model* m, uint32_t channel, bool is_lower_bound) {
    heed_channel_def def = {.size = sizeof def};
    CHECK_OK(heed_budget_get_channel(m->budget, channel, &def));
    uint32_t* roots = find_roots(m, false, 1u << channel);
    uint8_t* best = malloc(m->slot_count + 1);
    CHECK(best != NULL);
    memset(best, MODEL_ASLEEP, m->slot_count + 1);
    // Held tiers depend on the history, which the budget's own model follows.
    bool holds_tiers = false;
    for (uint32_t slot = 0; slot < m->slot_count; slot++) {
        if (heed_budget_has_member(m->budget, m->objects[slot].id)) {
            uint32_t band = nearest_band(m, m->objects[slot].id, is_lower_bound);
            holds_tiers |= band == UINT8_MAX && !m->sleeps_without_views;
            uint8_t tier = band != UINT8_MAX ? def.visible_tiers[band] : MODEL_ASLEEP;
            best[roots[slot]] = tier < best[roots[slot]] ? tier : best[roots[slot]];
        }
    }
    for (uint32_t slot = 0; slot < m->slot_count && !holds_tiers; slot++) {
        uint8_t tier;
        if (heed_budget_get_tier(m->budget, channel, m->objects[slot].id, &tier) == HEED_OK) {
            CHECK(is_lower_bound ? tier >= best[roots[slot]] : tier <= best[roots[slot]]);
        }
    }
    free(best);
    free(roots);
}

void check_tick(model* m, uint32_t world_update_count) {
    for (uint32_t i = 0; i < world_update_count; i++) {
        CHECK_OK(heed_world_update(m->world));
    }
    bool has_failed = !has_succeeded(m, heed_interest_update(m->interest));
    m->update_count++;
    for (uint32_t slot = 0; slot < m->observer_slot_count; slot++) {
        model_observer* observer = &m->observers[slot];
        observer->lifecycle = observer->lifecycle == OBSERVER_GONE ? OBSERVER_FREE : observer->lifecycle;
        if (observer->lifecycle == OBSERVER_PRESENT) {
            follow_target(m, observer);
        }
    }
    if (has_failed) {
        m->failed_update_count++;
        CHECK_EQUAL(heed_interest_get_events(m->interest).count, 0);
    } else {
        check_update(m);
    }
    m->has_update_failed = has_failed;
    check_reads(m);
    // A budget may update less often than the interest does.
    if (!random_one_in(&m->random, 4)) {
        CHECK_OK(heed_budget_update(m->budget, 33000000));
        for (uint32_t channel = 0; channel < MODEL_CHANNELS && world_update_count > 0 && !m->has_update_failed;
             channel++) {
            check_tiers(m, channel, true);
            check_tiers(m, channel, false);
        }
    }
}
