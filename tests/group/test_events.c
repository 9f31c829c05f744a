#include "support/cameras.h"
#include "support/check.h"
#include "support/hosts.h"

static const float thresholds[] = {10, 50};

static heed_group_def make_two_threshold_def(void) {
    heed_group_def def = heed_default_group_def();
    def.bands = (heed_bands){.distances = thresholds, .count = 2};
    return def;
}

static heed_group* create_group(heed_group_def def) {
    heed_group* group = NULL;
    CHECK_OK(heed_group_create(&def, &group));
    return group;
}

static heed_group_events update(heed_group* group, const heed_sphere* spheres, uint32_t count) {
    heed_view view = make_simple_view();
    CHECK_OK(heed_group_update(group, &view, spheres, count, sizeof *spheres));
    return heed_group_get_events(group);
}

static void every_object_gets_one_first_event(void) {
    heed_group* group = create_group(make_two_threshold_def());
    CHECK(heed_group_is_visible(group, 1) && heed_group_get_band(group, 1) == 0);
    heed_sphere spheres[] = {{{0, 0, -5}, 1}, {{0, 0, 5}, 1}, {{NAN, 0, 0}, 1}};
    heed_group_events events = update(group, spheres, 3);
    CHECK_EQUAL(events.count, 3);
    for (uint32_t i = 0; i < 3; i++) {
        heed_change change = events.items[i].change;
        CHECK(events.items[i].index == i && heed_is_first(change) && heed_band_changed(change));
        CHECK(heed_became_visible(change) == (i != 1) && heed_became_hidden(change) == (i == 1));
    }
    heed_group_stats stats = heed_group_get_stats(group);
    CHECK(stats.object_count == 3 && stats.visible_count == 2 && stats.invalid_count == 1 && stats.event_count == 3);
    CHECK_EQUAL(stats.kernel, heed_best_kernel());
    CHECK_EQUAL(update(group, spheres, 3).count, 0);

    heed_sphere elsewhere[] = {{{0, 0, -30}, 1}, {{0, 0, 6}, 1}};
    events = update(group, elsewhere, 2);
    heed_change change = events.items[0].change;
    CHECK(events.count == 1 && heed_band_changed(change) && !heed_is_first(change));
    CHECK(!heed_became_visible(change) && !heed_became_hidden(change));
    heed_group_destroy(group);
}

static void groups_share_an_array(void) {
    heed_group* ahead = create_group(make_two_threshold_def());
    heed_group* server = create_group(heed_default_group_def());
    heed_sphere sphere = {{0, 0, 30}, 1};
    heed_view no_camera = heed_default_view();
    update(ahead, &sphere, 1);
    CHECK_OK(heed_group_update(server, &no_camera, &sphere, 1, sizeof sphere));
    CHECK(!heed_group_is_visible(ahead, 0) && heed_group_get_band(ahead, 0) == 1);
    CHECK(heed_group_is_visible(server, 0) && heed_group_get_band(server, 0) == 0);
    heed_group_destroy(ahead);
    heed_group_destroy(server);
}

// ---- Against a model ----

enum {
    MAX_COUNT = 300,
    NONE = MAX_COUNT
};

typedef struct model_object {
    heed_state state;
    /// Which of the last update's events is about it, or NONE.
    uint32_t event;
} model_object;

typedef struct model {
    heed_group* group;
    heed_sphere spheres[MAX_COUNT];
    model_object objects[MAX_COUNT];
    uint32_t count;
    heed_group_events events;
    heed_group_event expected_events[MAX_COUNT];
} model;

/// On the view axis, at a whole distance and a half, so that the state is plain.
static heed_sphere random_sphere(rng* r) {
    return (heed_sphere){{0, 0, (float)random_below(r, 200) - 129.5f}, 0};
}

static heed_state expected_state(heed_sphere sphere) {
    float z = sphere.center.z;
    return (heed_state)((z < -1 && z > -100 ? HEED_STATE_VISIBLE : 0) + (fabsf(z) > 10) + (fabsf(z) > 50));
}

static void model_update(model* m) {
    m->events = update(m->group, m->spheres, m->count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < m->count; i++) {
        heed_state state = expected_state(m->spheres[i]);
        bool has_changed = state != m->objects[i].state;
        if (has_changed) {
            m->expected_events[count++] = (heed_group_event){i, {m->objects[i].state, state, 0, 0}};
        }
        m->objects[i] = (model_object){state, has_changed ? count - 1 : NONE};
    }
    CHECK_EQUAL(m->events.count, count);
}

static void model_invalidate(model* m, uint32_t index) {
    if (m->objects[index].event != NONE) {
        m->expected_events[m->objects[index].event].change.removed = 1;
    }
    m->objects[index] = (model_object){HEED_STATE_NEW, NONE};
}

static void check_query(rng* r, const model* m) {
    uint32_t min_band = random_below(r, 4);
    heed_filter filter = heed_band_filter(random_below(r, 3), min_band, min_band + random_below(r, 2) * 1000);
    uint32_t found[2 * MAX_COUNT], found_count = 0, cursor = 0, page = 1 + random_below(r, 70), count;
    do {
        CHECK_OK(heed_group_query(m->group, filter, &cursor, found + found_count, page, &count));
        found_count += count;
    } while (count == page);
    uint32_t next = 0;
    for (uint32_t i = 0; i < m->count; i++) {
        heed_state state = m->objects[i].state;
        bool is_visible = heed_state_is_visible(state);
        if (state != HEED_STATE_NEW && filter.visibility != (is_visible ? HEED_HIDDEN : HEED_VISIBLE) &&
            heed_state_band(state) >= filter.min_band && heed_state_band(state) <= filter.max_band) {
            CHECK(next < found_count && found[next] == i);
            next++;
        }
        CHECK_EQUAL(heed_group_is_visible(m->group, i), is_visible || state == HEED_STATE_NEW);
        CHECK_EQUAL(heed_group_get_band(m->group, i), state == HEED_STATE_NEW ? 0 : heed_state_band(state));
    }
    CHECK_EQUAL(next, found_count);
}

static void take_random_step(rng* r, model* m) {
    uint32_t index = random_below(r, m->count);
    uint32_t kind = m->count == 0 ? 0 : random_below(r, 40);
    if (kind < 10) {
        for (uint32_t n = random_below(r, 8); n > 0 && m->count < MAX_COUNT; n--) {
            m->spheres[m->count] = random_sphere(r);
            m->objects[m->count++] = (model_object){HEED_STATE_NEW, NONE};
        }
    } else if (kind < 24) {
        CHECK_OK(heed_group_erase_swap_back(m->group, index, m->count));
        model_invalidate(m, index);
        m->spheres[index] = m->spheres[--m->count];
        m->objects[index] = m->objects[m->count];
    } else if (kind < 27) {
        uint32_t count = random_below(r, 50);
        CHECK_OK(heed_group_reset(m->group, index, count));
        for (uint32_t i = index; i < index + count && i < m->count; i++) {
            model_invalidate(m, i);
        }
    } else if (kind < 35) {
        m->spheres[index] = random_sphere(r);
    } else if (kind < 36) {
        CHECK_OK(heed_group_reserve(m->group, heed_group_get_stats(m->group).capacity + 1));
    } else {
        m->count = random_one_in(r, 20) ? index : m->count;
        model_update(m);
    }
}

static void random_use_matches_a_model(void) {
    static model m;
    m.group = create_group(make_two_threshold_def());
    rng r = {21};
    for (int step = 0; step < 20000; step++) {
        take_random_step(&r, &m);
        check_query(&r, &m);
        CHECK(m.events.count == 0 || heed_group_get_events(m.group).items == m.events.items);
        CHECK(m.events.count == 0 ||
              memcmp(m.events.items, m.expected_events, m.events.count * sizeof(heed_group_event)) == 0);
    }
    heed_group_destroy(m.group);
}

// ---- Memory ----

static void an_update_within_the_capacity_never_allocates(void) {
    static heed_sphere spheres[5000];
    allocation_tracker tracker = {0};
    heed_group_def def = make_two_threshold_def();
    def.allocator = make_test_allocator(&tracker);
    def.capacity = 5000;
    heed_group* group = create_group(def);
    uint32_t allocations = tracker.allocation_count;
    CHECK_EQUAL(update(group, spheres, 10).count, 10);
    CHECK_EQUAL(update(group, spheres, 5000).count, 4990);
    CHECK_EQUAL(tracker.allocation_count, allocations);
    CHECK_EQUAL(heed_group_get_stats(group).bytes, tracker.bytes);
    heed_group_destroy(group);
    CHECK_EQUAL(tracker.bytes, 0);
}

static void a_failed_allocation_loses_nothing(void) {
    static heed_sphere spheres[500];
    heed_view view = make_simple_view();
    bool has_failed = true;
    for (uint32_t failing = 1; has_failed; failing++) {
        allocation_tracker tracker = {.fail_in = failing};
        heed_group_def def = make_two_threshold_def();
        def.allocator = make_test_allocator(&tracker);
        def.capacity = 3;
        heed_group* group = NULL;
        heed_result result = heed_group_create(&def, &group);
        if (result == HEED_OK) {
            heed_group_events before = update(group, spheres, 3);
            result = heed_group_update(group, &view, spheres, 500, sizeof spheres[0]);
            if (result != HEED_OK) {
                CHECK(heed_group_get_events(group).items == before.items && before.items[2].index == 2);
                CHECK_EQUAL(update(group, spheres, 500).count, 497);
            }
        }
        has_failed = tracker.fail_in == 0;
        CHECK_EQUAL(result, has_failed ? HEED_ERROR_OUT_OF_MEMORY : HEED_OK);
        heed_group_destroy(group);
        CHECK_EQUAL(tracker.bytes, 0);
    }
}

static void bad_input_is_rejected_by_cause(void) {
    heed_group* group = NULL;
    heed_group_def def = {0};
    CHECK_EQUAL(heed_group_create(&def, &group), HEED_ERROR_STRUCT_SIZE);
    def = heed_default_group_def();
    def.workers.worker_count = 2;
    CHECK_EQUAL(heed_group_create(&def, &group), HEED_ERROR_INCOMPLETE_HOOKS);
    def = heed_default_group_def();
    def.allocator.allocate = make_test_allocator(NULL).allocate;
    CHECK_EQUAL(heed_group_create(&def, &group), HEED_ERROR_INCOMPLETE_HOOKS);
    CHECK(group == NULL);

    group = create_group(make_two_threshold_def());
    heed_sphere sphere = {{0, 0, 30}, 1};
    update(group, &sphere, 1);
    heed_view view = make_simple_view();
    CHECK_EQUAL(heed_group_update(group, &view, &sphere, HEED_MAX_OBJECTS + 1, 0), HEED_ERROR_TOO_MANY_OBJECTS);
    CHECK_EQUAL(heed_group_update(group, &view, NULL, 1, 0), HEED_ERROR_NULL_POINTER);
    view.margin = NAN;
    CHECK_EQUAL(heed_group_update(group, &view, NULL, 0, 0), HEED_ERROR_MARGIN);
    CHECK_EQUAL(heed_group_erase_swap_back(group, 1, 1), HEED_ERROR_INDEX_OUT_OF_RANGE);
    uint32_t cursor = 0, index, count;
    CHECK_EQUAL(heed_group_query(group, heed_band_filter(HEED_VISIBLE, 2, 1), &cursor, &index, 1, &count),
                HEED_ERROR_BAND_RANGE);
    CHECK(heed_group_get_events(group).count == 1 && heed_group_get_band(group, 0) == 1);
    heed_group_destroy(group);
}

static void stats_without_a_size_are_rejected(void) {
    heed_group* group = create_group(make_two_threshold_def());
    CHECK_EQUAL(heed_group_read_stats(group, &(heed_group_stats){0}), HEED_ERROR_STRUCT_SIZE);
    heed_group_destroy(group);
}

int main(void) {
    RUN(every_object_gets_one_first_event);
    RUN(groups_share_an_array);
    RUN(random_use_matches_a_model);
    RUN(an_update_within_the_capacity_never_allocates);
    RUN(a_failed_allocation_loses_nothing);
    RUN(bad_input_is_rejected_by_cause);
    RUN(stats_without_a_size_are_rejected);
}
