// The world, whose events must add up to its states, and whose tree must change no answer.
#include "calls.h"

enum {
    /// These follow from the thresholds in src/occlusion/history.c.
    MIN_OBJECTS_FOR_LAG = 128,
    MIN_OCCLUDERS_FOR_LAG = 8,
};

// ---- Objects ----

static void add_objects(game_pair* pair, const heed_sphere* spheres, const heed_box* boxes, uint32_t count) {
    heed_object_def def = heed_default_object_def();
    def.flags = read_one_in(&pair->input, 4) ? read_below(&pair->input, 5) : HEED_OBJECT_STATIC;
    def.layers = read_one_in(&pair->input, 4) ? read_below(&pair->input, 4) : 1;
    def.distance_scale = read_one_in(&pair->input, 4) ? read_length(&pair->input) / 8 : 1;
    ON_BOTH(pair, boxes != nullptr ? heed_world_add_boxes(g->world, &def, boxes, count, sizeof *boxes, nullptr,
                                                          g->created_ids.objects)
                                   : heed_world_add_spheres(g->world, &def, spheres, count, sizeof *spheres, nullptr,
                                                            g->created_ids.objects));
    for (uint32_t i = check_ids_created(pair, &pair->objects, count) ? count : 0; i-- > 0;) {
        uint32_t slot = pair->tested.created_ids.objects[i].slot;
        pair->states[slot] = HEED_STATE_NEW;
        for (uint32_t view = 0; view < MAX_FUZZED_VIEWS; view++) {
            pair->view_states[view][slot] = HEED_STATE_NEW;
        }
    }
}

static void add_or_move(game_pair* pair, const id_batch* moved) {
    heed_sphere spheres[MAX_BATCH];
    heed_box boxes[MAX_BATCH];
    uint32_t count = moved != nullptr ? moved->count : read_add_count(pair, &pair->objects);
    bool are_boxes = read_one_in(&pair->input, 2);
    read_spheres(&pair->input, spheres, count);
    for (uint32_t i = 0; i < count && are_boxes; i++) {
        boxes[i] = i == 0 ? read_box(&pair->input) : heed_box_from_sphere(spheres[i]);
    }
    if (moved == nullptr) {
        add_objects(pair, spheres, are_boxes ? boxes : nullptr, count);
        return;
    }
    ON_BOTH(pair, are_boxes ? heed_world_move_boxes(g->world, moved->ids.objects, boxes, count, sizeof *boxes)
                            : heed_world_move_spheres(g->world, moved->ids.objects, spheres, count, sizeof *spheres));
    check_ids_used(pair, moved);
}

void call_objects(game_pair* pair) {
    uint32_t call = read_below(&pair->input, 8);
    if (call < 2) {
        add_or_move(pair, nullptr);
        return;
    }
    id_batch batch = read_ids(pair, &pair->objects, read_one_in(&pair->input, 2) ? MAX_BATCH : 4);
    const heed_object_id* ids = batch.ids.objects;
    if (call < 4) {
        add_or_move(pair, &batch);
    } else if (call == 4) {
        ON_BOTH(pair, heed_world_remove_objects(g->world, ids, batch.count));
        for (uint32_t i = check_ids_removed(pair, &pair->objects, &batch) ? batch.count : 0; i-- > 0;) {
            remove_id(&pair->members, ids[i]);
        }
    } else {
        uint32_t bits = read_below(&pair->input, 5);
        float scale = read_length(&pair->input) / 8;
        ON_BOTH(pair, call == 5   ? heed_world_set_layers(g->world, ids, &bits, batch.count, 0)
                      : call == 6 ? heed_world_set_flags(g->world, ids, &bits, batch.count, 0)
                                  : heed_world_set_distance_scales(g->world, ids, &scale, batch.count, 0));
        check_ids_used(pair, &batch);
    }
    CHECK_EQUAL(heed_world_get_stats(pair->tested.world).object_count, pair->objects.count);
}

// ---- Queries ----

typedef struct query {
    uint32_t kind, layers;
    heed_view_id view;
    heed_filter filter;
    heed_sphere sphere;
    heed_box box;
    heed_frustum frustum;
} query;

/// Marks the slots that it finds.
static heed_result run_query(const heed_world* world, const query* q, uint32_t capacity, bool found[MAX_IDS]) {
    heed_page page = heed_default_page();
    page.layers = q->layers;
    page.capacity = capacity;
    page.slots = malloc(capacity * sizeof *page.slots);
    heed_buckets buckets;
    heed_result result;
    do {
        result = q->kind == 0   ? heed_world_query(world, q->view, q->filter, &page)
                 : q->kind == 1 ? heed_world_query_by_band(world, q->view, q->filter, &page, &buckets)
                 : q->kind == 2 ? heed_world_query_sphere(world, q->sphere, &page)
                 : q->kind == 3 ? heed_world_query_box(world, q->box, &page)
                                : heed_world_query_frustum(world, &q->frustum, &page);
        for (uint32_t i = 0; i < page.count && result == HEED_OK; i++) {
            CHECK(!found[page.slots[i]]);
            found[page.slots[i]] = true;
        }
    } while (result == HEED_OK && page.has_more);
    free(page.slots);
    return result;
}

/// An exact test agrees with the planes wherever they are sure.
static void check_exact_tests(fuzz_input* input, const heed_frustum* frustum) {
    heed_sphere sphere = read_sphere(input);
    heed_containment by_planes = heed_frustum_contains_sphere(frustum, sphere);
    CHECK(heed_frustum_touches_sphere(frustum, sphere) == (by_planes != HEED_DISJOINT) || by_planes == HEED_INTERSECTS);
    heed_box box = read_box(input);
    bool touches = heed_frustum_touches_box(frustum, box);
    CHECK(!touches || heed_frustum_intersects_box(frustum, box));
    CHECK(touches || !isfinite(box.min.x + box.min.y + box.min.z) ||
          heed_frustum_contains_point(frustum, box.min) != HEED_CONTAINS);
}

static void compare_queries(game_pair* pair) {
    query q = {.kind = read_below(&pair->input, 5)};
    q.layers = read_one_in(&pair->input, 4) ? read_below(&pair->input, 4) : HEED_ALL_LAYERS;
    if (q.kind < 2) {
        q.view = read_id(pair, &pair->views).ids.views[0];
        q.filter.visibility = read_below(&pair->input, 4);
        q.filter.min_band = read_count(&pair->input, 3);
        q.filter.max_band = read_count(&pair->input, 6);
    } else if (q.kind < 4) {
        q.sphere = read_sphere(&pair->input);
        q.box = read_box(&pair->input);
    } else {
        heed_camera camera = read_camera(&pair->input);
        heed_frustum_from_camera(&camera, &q.frustum);
        check_exact_tests(&pair->input, &q.frustum);
    }
    bool found[MAX_IDS] = {}, expected[MAX_IDS] = {};
    CHECK_EQUAL(run_query(pair->tested.world, &q, 1 + read_byte(&pair->input), found),
                run_query(pair->reference.world, &q, MAX_IDS, expected));
    CHECK_SAME(found, expected, MAX_IDS);
}

// ---- The world ----

/// What an occlusion limit leaves out depends on the tree.
static heed_view read_unlimited_view(game_pair* pair) {
    heed_view view = read_view(&pair->input);
    view.occlusion_limit = 0;
    return view;
}

/// Small steps are what the tree's shortcuts have to survive.
static heed_view read_nearby_view(game_pair* pair, heed_view_id id) {
    heed_view view = heed_default_view();
    heed_world_get_view(pair->tested.world, id, &view);
    float step = read_float(&pair->input) / 16;
    view.reference.x += step;
    view.camera.lens.position.x += step;
    view.distance_scale *= read_one_in(&pair->input, 3) ? 1 + read_float(&pair->input) / 1024 : 1;
    return view;
}

void call_world(game_pair* pair) {
    band_table table;
    uint32_t call = read_below(&pair->input, 12);
    id_batch id = read_id(pair, &pair->views);
    if (call < 2 && pair->views.count < MAX_FUZZED_VIEWS) {
        heed_view view = read_unlimited_view(pair);
        view.tags = read_below(&pair->input, 4);
        ON_BOTH(pair, heed_world_add_view(g->world, &view, call == 0 ? HEED_VIEW_EVENTS : 0, g->created_ids.views));
        if (check_ids_created(pair, &pair->views, 1)) {
            memset(pair->view_states[pair->tested.created_ids.views[0].slot], HEED_STATE_NEW, MAX_IDS);
        }
    } else if (call < 5) {
        heed_view view = call < 3 ? read_unlimited_view(pair) : read_nearby_view(pair, id.ids.views[0]);
        view.tags ^= read_one_in(&pair->input, 4) ? read_below(&pair->input, 4) : 0;
        ON_BOTH(pair, heed_world_set_view(g->world, id.ids.views[0], &view));
        check_ids_used(pair, &id);
    } else if (call == 5) {
        ON_BOTH(pair, heed_world_remove_view(g->world, id.ids.views[0]));
        check_ids_removed(pair, &pair->views, &id);
    } else if (call == 6) {
        heed_bands bands = read_bands(&pair->input, &table);
        ON_BOTH(pair, heed_world_set_bands(g->world, &bands));
    } else if (call == 7) {
        heed_vec3 offset = read_vec3(&pair->input);
        ON_BOTH(pair, heed_world_shift(g->world, offset));
    } else if (call == 8) {
        heed_world_optimize(pair->tested.world);
    } else if (call == 9) {
        uint32_t sphere_capacity = read_below(&pair->input, 1000);
        heed_world_reserve(pair->tested.world, sphere_capacity, read_below(&pair->input, 1000));
    } else {
        compare_queries(pair);
    }
}

static void replay_world_events(const game_pair* pair, heed_view_id view, heed_world_events events,
                                heed_state reported[MAX_IDS]) {
    for (uint32_t i = 0; i < events.count; i++) {
        heed_world_event event = events.items[i];
        CHECK(heed_world_has_object(pair->tested.world, event.id) &&
              (i == 0 || events.items[i - 1].id.slot < event.id.slot));
        CHECK(event.change.previous == reported[event.id.slot] && event.change.previous != event.change.current);
        reported[event.id.slot] = event.change.current;
    }
    heed_state states[MAX_IDS];
    CHECK_OK(heed_world_get_states(pair->tested.world, view, pair->objects.live, pair->objects.count, states));
    for (uint32_t i = 0; i < pair->objects.count; i++) {
        CHECK(states[i] == reported[pair->objects.live[i].slot]);
    }
}

static void check_view(game_pair* pair, heed_view_id view) {
    const heed_world* world = pair->tested.world;
    heed_state states[MAX_IDS], reference[MAX_IDS];
    CHECK_OK(heed_world_get_states(world, view, pair->objects.live, pair->objects.count, states));
    CHECK_OK(heed_world_get_states(pair->reference.world, view, pair->objects.live, pair->objects.count, reference));
    CHECK_SAME(states, reference, pair->objects.count);
    heed_world_events events;
    if (heed_world_get_view_events(world, view, &events) == HEED_OK) {
        replay_world_events(pair, view, events, pair->view_states[view.slot]);
    }
    // An explanation is recomputed, so it shows a state that has been kept too long.
    for (uint32_t i = 0; i < pair->objects.count; i += 97) {
        heed_explanation explanation = {.size = sizeof explanation};
        CHECK_OK(heed_world_explain(world, view, pair->objects.live[i], &explanation));
        CHECK(explanation.state == states[i] && explanation.last_state == states[i]);
    }
}

/// In a world that is large enough for hiding to lag, the lag depends on the tree too. A change of limit is a cut,
/// which has no lag, and a limit this high is never reached.
static void prevent_occlusion_lag(game_pair* pair) {
    if (heed_world_get_stats(pair->tested.world).slot_count < MIN_OBJECTS_FOR_LAG &&
        pair->occluders.count < MIN_OCCLUDERS_FOR_LAG) {
        return;
    }
    pair->cut_count++;
    for (uint32_t i = 0; i < pair->views.count; i++) {
        heed_view_id id = {pair->views.live[i].slot, pair->views.live[i].generation};
        heed_view view = heed_default_view();
        CHECK_OK(heed_world_get_view(pair->tested.world, id, &view));
        view.occlusion_limit = UINT32_MAX - pair->cut_count;
        ON_BOTH(pair, heed_world_set_view(g->world, id, &view));
    }
}

void update_world(game_pair* pair) {
    prevent_occlusion_lag(pair);
    uint32_t allocation_count = pair->tested.tracker.allocation_count;
    ON_BOTH(pair, heed_world_update(g->world));
    CHECK(pair->result == HEED_OK && pair->tested.tracker.allocation_count == allocation_count);
    heed_world_events events = heed_world_get_events(pair->tested.world),
                      reference = heed_world_get_events(pair->reference.world);
    CHECK_EQUAL(events.count, reference.count);
    CHECK_SAME(events.items, reference.items, events.count);
    replay_world_events(pair, HEED_COMBINED, events, pair->states);
    for (uint32_t i = 0; i < pair->views.count; i++) {
        check_view(pair, (heed_view_id){pair->views.live[i].slot, pair->views.live[i].generation});
    }
}
