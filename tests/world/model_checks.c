// Holds the world's objects, states, events, stats and explanations against the model.
#include "world/model.h"

static bool is_same_id(heed_object_id a, heed_object_id b) {
    return a.slot == b.slot && a.generation == b.generation;
}

static bool have_same_bits(const void* a, const void* b, size_t size) {
    return size == 0 || memcmp(a, b, size) == 0;
}

/// Lists the ids by ascending slot.
static const heed_object_id* list_all_ids(model* m) {
    static heed_object_id ids[MAX_MODEL_OBJECTS];
    uint32_t count = 0;
    FOR_EACH_OBJECT(m, object) {
        ids[count++] = object->id;
    }
    return ids;
}

static heed_world_events get_model_events(const heed_world* world, const model_view* view) {
    heed_world_events events = {0};
    CHECK_EQUAL(heed_world_get_view_events(world, view->id, &events),
                view->has_events ? HEED_OK : HEED_ERROR_NO_VIEW_EVENTS);
    return events;
}

// ---- At any time ----

static void check_states(model* m, const heed_world* world, const model_view* view, const heed_object_id* ids) {
    static heed_state states[MAX_MODEL_OBJECTS];
    CHECK_OK(heed_world_get_states(world, view->id, ids, m->object_count, states));
    for (uint32_t i = 0; i < m->object_count; i++) {
        heed_state state = view->states[ids[i].slot];
        CHECK_EQUAL(states[i], state == HEED_STATE_NEW ? HEED_STATE_VISIBLE : state);
    }
}

static void check_events_stay(const model* m, const model_view* view) {
    heed_world_events events = get_model_events(m->world, view);
    CHECK(events.count == view->events.count && (events.count == 0 || events.items == view->events.items));
    for (uint32_t i = 0; i < events.count; i++) {
        heed_world_event event = events.items[i];
        bool is_removed = !is_same_id(m->objects[event.id.slot].id, event.id);
        CHECK((event.change.removed != 0) == is_removed);
        CHECK(is_removed || event.change.current == view->states[event.id.slot]);
    }
}

void check_contents(model* m) {
    static heed_object values[MAX_MODEL_OBJECTS];
    const heed_object_id* ids = list_all_ids(m);
    CHECK_OK(heed_world_get_objects(m->world, ids, m->object_count, values));
    for (uint32_t i = 0; i < m->object_count; i++) {
        CHECK(have_same_bits(&values[i], &m->objects[ids[i].slot].value, sizeof values[i]));
    }
    uint32_t view_count = 0;
    FOR_EACH_VIEW(m, view, 0) {
        check_states(m, m->world, view, ids);
        check_events_stay(m, view);
        view_count += view != m->views;
    }
    heed_world_stats stats = heed_world_get_stats(m->world);
    CHECK(stats.object_count == m->object_count && stats.slot_count == m->slot_count);
    CHECK(stats.view_count == view_count && stats.bytes == m->tracker.bytes);
}

// ---- After an update ----

/// The events are exactly the changes from the model's states to `states`, by ascending slot. Replaying them therefore
/// gives `states`, and each new object has one first event.
static void check_events(model* m, model_view* view, const heed_state* states) {
    view->events = get_model_events(m->world, view);
    uint32_t count = 0;
    FOR_EACH_OBJECT(m, object) {
        uint32_t slot = object->id.slot;
        if (view->has_events && states[slot] != view->states[slot]) {
            CHECK(count < view->events.count);
            heed_world_event event = view->events.items[count++];
            CHECK(is_same_id(event.id, object->id) && event.user_data == object->value.user_data);
            CHECK(event.change.previous == view->states[slot] && event.change.current == states[slot]);
            CHECK(!event.change.removed);
        }
        view->states[slot] = states[slot];
    }
    CHECK_EQUAL(view->events.count, count);
    heed_world_events flat = get_model_events(m->reference_world, view);
    CHECK(flat.count == count && have_same_bits(flat.items, view->events.items, count * sizeof *flat.items));
}

static void check_view_stats(model* m, const model_view* view) {
    heed_view_stats expected = {.size = sizeof expected, .event_count = view->events.count};
    bool hides = m->bands.hide_beyond_last_band && m->bands.count > 0;
    FOR_EACH_OBJECT(m, object) {
        heed_state state = view->states[object->id.slot];
        if (heed_state_is_visible(state)) {
            expected.visible_count++;
        } else if ((object->value.layers & view->view.layers) == 0) {
            expected.culled_by_layer++;
        } else if (hides && heed_state_band(state) == m->bands.count) {
            expected.culled_by_distance++;
        } else {
            expected.culled_by_planes++;
        }
    }
    heed_view_stats stats = {.size = sizeof stats};
    CHECK_OK(heed_world_read_view_stats(m->world, view->id, &stats));
    CHECK(have_same_bits(&stats, &expected, sizeof stats));
}

/// The flat reference world says what each state is, and the rules say whether it may be.
static void check_view(model* m, model_view* view) {
    static heed_state states[MAX_MODEL_OBJECTS];
    volume space = make_volume(&view->view);
    FOR_EACH_OBJECT(m, object) {
        uint32_t slot = object->id.slot;
        CHECK_OK(heed_world_get_state(m->reference_world, view->id, object->id, &states[slot]));
        bool is_certain = check_state(&object->value, &view->view, &space, &m->bands, view->states[slot], states[slot]);
        m->counts->certain_states += is_certain;
        m->counts->close_states += !is_certain;
    }
    check_events(m, view, states);
    check_view_stats(m, view);
}

static heed_state compute_combined_state(model* m, uint32_t slot) {
    bool any_looks = false, any_sees = false;
    uint32_t nearest = UINT32_MAX;
    FOR_EACH_VIEW(m, view, 1) {
        heed_state state = view->states[slot];
        if (view->view.counts & HEED_COUNTS_VISIBILITY && has_volume(&view->view)) {
            any_looks = true;
            any_sees |= heed_state_is_visible(state);
        }
        if (view->view.counts & HEED_COUNTS_DISTANCE && heed_state_band(state) < nearest) {
            nearest = heed_state_band(state);
        }
    }
    return (any_sees || !any_looks ? HEED_STATE_VISIBLE : 0) | (nearest != UINT32_MAX ? nearest : 0);
}

static void check_combined(model* m) {
    static heed_state states[MAX_MODEL_OBJECTS];
    FOR_EACH_OBJECT(m, object) {
        states[object->id.slot] = compute_combined_state(m, object->id.slot);
    }
    check_events(m, m->views, states);
    heed_world_events events = heed_world_get_events(m->world);
    CHECK(events.items == m->views->events.items && events.count == m->views->events.count);
}

static void check_work(model* m) {
    heed_world_stats stats = heed_world_get_stats(m->world);
    heed_world_stats flat = heed_world_get_stats(m->reference_world);
    uint64_t pairs = (uint64_t)m->object_count * stats.view_count;
    // From three views on, the broad phase may skip movers.
    CHECK(flat.resting_count == 0 && (flat.tested_count == pairs || flat.view_count >= 3));
    CHECK(stats.tested_count <= pairs && stats.tested_count + stats.skipped_count == pairs);
    CHECK_EQUAL(stats.event_count, m->views->events.count);
    m->counts->tested += stats.tested_count;
    m->counts->skipped += stats.skipped_count;
}

// ---- Explanations ----

typedef struct expected_state {
    const heed_state* outcome;
    heed_state state;
} expected_state;

static expected_state explain(const model* m, const model_view* view, const model_object* object) {
    heed_explanation why = {.size = sizeof why};
    CHECK_OK(heed_world_explain(m->world, view->id, object->id, &why));
    CHECK_EQUAL(why.last_state, view->states[object->id.slot]);
    CHECK(heed_state_is_visible(why.state) == (why.cause <= HEED_CAUSE_ALWAYS_VISIBLE));
    CHECK((why.cause == HEED_CAUSE_LAYER) == ((object->value.layers & view->view.layers) == 0));
    CHECK(why.cause != HEED_CAUSE_PLANE || (why.plane >= 0 && why.plane_distance > 0));
    CHECK(why.cause != HEED_CAUSE_CORNER || view->view.exact);
    CHECK(heed_state_band(why.state) <= why.band_without_hysteresis);

    float distance;
    double expected = distance_to_object(to_point(view->view.reference), &object->value);
    CHECK_OK(heed_world_get_distances(m->world, view->view.reference, &object->id, 1, &distance));
    CHECK_NEAR(distance, expected, expected * 1e-6);
    CHECK(view->view.ignore_axis != HEED_AXIS_NONE || why.distance == distance);
    expected = distance_in_view(&view->view, &object->value);
    CHECK_NEAR(why.distance, expected, expected * 1e-6);
    return (expected_state){&view->states[object->id.slot], why.state};
}

void update_and_check(model* m) {
    expected_state forecasts[64];
    uint32_t forecast_count = 0;
    for (size_t i = 0; i < COUNT_OF(forecasts); i++) {
        const model_view* view = &m->views[1 + i % MAX_MODEL_VIEWS];
        const model_object* object = &m->objects[random_below(&m->r, m->slot_count)];
        if (view->is_present && is_alive(object)) {
            forecasts[forecast_count++] = explain(m, view, object);
        }
    }

    uint32_t allocation_count = m->tracker.allocation_count;
    CHECK_OK(heed_world_update(m->world));
    CHECK_OK(heed_world_update(m->reference_world));
    CHECK_EQUAL(m->tracker.allocation_count, allocation_count);

    const heed_object_id* ids = list_all_ids(m);
    FOR_EACH_VIEW(m, view, 1) {
        check_view(m, view);
        check_states(m, m->world, view, ids);
    }
    check_combined(m);
    check_states(m, m->world, m->views, ids);
    check_work(m);
    for (uint32_t i = 0; i < forecast_count; i++) {
        CHECK_EQUAL(*forecasts[i].outcome, forecasts[i].state);
    }
}
