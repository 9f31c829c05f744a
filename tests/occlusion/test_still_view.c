// A view that has been still skips nearly all of its work, and must notice every other change.
#include "occlusion/city.h"
#include "world/invariants.h"

/// An edit may change the city and the view. `round` is 0 or 1, and the second may undo the first.
typedef void city_edit(city* c, heed_view* view, uint32_t round);

static uint64_t seed;

static void replace_objects(city* c, heed_view* view, uint32_t round) {
    (void)view;
    for (uint32_t i = round; i < CITY_OBJECT_COUNT; i += 13) {
        heed_object_def def = make_object_def(1, i % 2 ? HEED_OBJECT_STATIC : 0);
        heed_vec3 p = random_point(&c->r, 90);
        CHECK_OK(heed_world_remove_object(c->world, c->ids[i]));
        c->ids[i] = add_sphere_with_def(c->world, def, (heed_sphere){{p.x, 2, p.z}, 0.5f});
        c->objects[i] = get_object(c->world, c->ids[i]);
    }
}

/// A short move may leave an object in its leaf.
static void move_objects(city* c, heed_view* view, uint32_t round) {
    (void)view;
    for (uint32_t i = round; i < CITY_OBJECT_COUNT; i += 5) {
        city_translate_object(c, i, random_point(&c->r, round == 0 ? 0.4 : 30));
    }
}

/// With so few, most leaves are untouched.
static void move_few_objects(city* c, heed_view* view, uint32_t round) {
    (void)view;
    for (uint32_t i = round; i < CITY_OBJECT_COUNT; i += 41) {
        city_translate_object(c, i, random_point(&c->r, 3));
    }
}

static void change_shapes(city* c, heed_view* view, uint32_t round) {
    (void)view;
    for (uint32_t i = round; i < CITY_OBJECT_COUNT; i += 7) {
        const heed_object* object = &c->objects[i];
        CHECK_OK(object->is_box ? heed_world_move_sphere(c->world, c->ids[i], heed_sphere_from_box(object->box))
                                : heed_world_move_box(c->world, c->ids[i], heed_box_from_sphere(object->sphere)));
        c->objects[i] = get_object(c->world, c->ids[i]);
    }
}

static void change_layers(city* c, heed_view* view, uint32_t round) {
    (void)view;
    for (uint32_t i = 0; i < CITY_OBJECT_COUNT; i += 11) {
        CHECK_OK(heed_world_set_layers(c->world, &c->ids[i], &(uint32_t){round == 0 ? 2 : 1}, 1, 0));
    }
}

static void change_flags(city* c, heed_view* view, uint32_t round) {
    (void)view;
    uint32_t flags = HEED_OBJECT_STATIC | (round == 0 ? HEED_OBJECT_ALWAYS_VISIBLE : 0);
    for (uint32_t i = 0; i < CITY_OBJECT_COUNT; i += 11) {
        CHECK_OK(heed_world_set_flags(c->world, &c->ids[i], &flags, 1, 0));
    }
}

static void change_object_scales(city* c, heed_view* view, uint32_t round) {
    (void)view;
    for (uint32_t i = 0; i < CITY_OBJECT_COUNT; i += 11) {
        CHECK_OK(heed_world_set_distance_scales(c->world, &c->ids[i], &(float){round == 0 ? 0.1f : 3}, 1, 0));
    }
}

static void change_thresholds(city* c, heed_view* view, uint32_t round) {
    (void)view;
    CHECK_OK(heed_world_set_bands(c->world, &(heed_bands){.distances = (float[]){30, 70, 120}, .count = 2 + round}));
}

static void hide_beyond_last_band(city* c, heed_view* view, uint32_t round) {
    (void)view;
    heed_bands bands = make_banded_def().bands;
    bands.hide_beyond_last_band = round == 0;
    CHECK_OK(heed_world_set_bands(c->world, &bands));
}

static void change_margin(city* c, heed_view* view, uint32_t round) {
    (void)c;
    view->margin = round == 0 ? 1.5f : 0;
}

static void change_reference_point(city* c, heed_view* view, uint32_t round) {
    (void)c;
    view->reference.z -= round == 0 ? 1 : 60;
}

static void change_view_scale(city* c, heed_view* view, uint32_t round) {
    (void)c;
    view->distance_scale = round == 0 ? 0.5f : 2;
}

static void change_view_layers(city* c, heed_view* view, uint32_t round) {
    (void)c;
    view->layers = round == 0 ? 2 : 1;
}

static void toggle_resolution(city* c, heed_view* view, uint32_t round) {
    (void)c;
    view->resolution = round == 0 ? (heed_resolution){0, 0} : make_walk_view(STYLE_LENS, 0).resolution;
}

static void shift_origin(city* c, heed_view* view, uint32_t round) {
    CHECK_OK(heed_world_shift(c->world, round == 0 ? (heed_vec3){0.01f, 0, 0} : (heed_vec3){-300.3f, 5, 4096}));
    CHECK_OK(heed_world_get_view(c->world, c->view_id, view));
}

/// The world moves its view too, and the game then puts the camera back.
static void shift_under_the_camera(city* c, heed_view* view, uint32_t round) {
    (void)view;
    CHECK_OK(heed_world_shift(c->world, (heed_vec3){round == 0 ? 0.5f : 20, 0, 0}));
}

static void move_objects_and_optimize(city* c, heed_view* view, uint32_t round) {
    move_objects(c, view, round);
    CHECK_OK(heed_world_optimize(c->world));
}

static void move_objects_into_rows(city* c, heed_view* view, uint32_t round) {
    CHECK_OK(heed_world_set_rows(c->world, 0, c->ids + 500 * round, 500));
    move_objects(c, view, round);
}

static city_edit* const edits[] = {replace_objects,
                                   move_objects,
                                   move_few_objects,
                                   change_shapes,
                                   change_layers,
                                   change_flags,
                                   change_object_scales,
                                   change_thresholds,
                                   hide_beyond_last_band,
                                   change_margin,
                                   change_reference_point,
                                   change_view_scale,
                                   change_view_layers,
                                   toggle_resolution,
                                   shift_origin,
                                   shift_under_the_camera,
                                   move_objects_and_optimize,
                                   move_objects_into_rows};

/// The events of an update must be exactly the changes of state.
static void check_events(const city* c, const heed_object_id* last_ids, const heed_state* last_states) {
    static heed_change changes[CITY_OBJECT_COUNT];
    static bool has_event[CITY_OBJECT_COUNT];
    memset(has_event, 0, sizeof has_event);
    heed_world_events events = get_view_events(c->world, c->view_id);
    for (uint32_t i = 0; i < events.count; i++) {
        CHECK(events.items[i].id.slot < CITY_OBJECT_COUNT);
        has_event[events.items[i].id.slot] = true;
        changes[events.items[i].id.slot] = events.items[i].change;
    }
    for (uint32_t i = 0; i < CITY_OBJECT_COUNT; i++) {
        uint32_t slot = c->ids[i].slot;
        heed_state previous = memcmp(&c->ids[i], &last_ids[i], sizeof *last_ids) == 0 ? last_states[i] : HEED_STATE_NEW;
        CHECK_EQUAL(has_event[slot], previous != c->states[i]);
        CHECK(!has_event[slot] || (changes[slot].previous == previous && changes[slot].current == c->states[i]));
    }
}

/// Returns how many states the edit changed.
static uint32_t check_edit(city* tested, city* fresh, heed_view* view, uint32_t edit_index, uint32_t round) {
    static heed_object_id last_ids[CITY_OBJECT_COUNT];
    static heed_state last_states[CITY_OBJECT_COUNT];
    memcpy(last_ids, tested->ids, sizeof last_ids);
    heed_view fresh_view = *view;
    edits[edit_index](tested, view, round);
    edits[edit_index](fresh, &fresh_view, round);
    city_update_without_history(fresh, view);
    uint32_t changed_count = 0;
    for (uint32_t lag = 0; lag < 2 * MAX_LAG; lag++) {
        memcpy(last_states, tested->states, sizeof last_states);
        city_update(tested, view);
        check_events(tested, lag == 0 ? last_ids : tested->ids, last_states);
        for (uint32_t i = 0; i < CITY_OBJECT_COUNT; i++) {
            heed_state state = tested->states[i], expected = fresh->states[i];
            bool may_lag = lag < MAX_LAG && heed_state_is_visible(last_states[i]);
            if (state != expected && !(may_lag && state == VISIBLE_IN(expected))) {
                printf("  edit %u, round %u, update %u, object %u\n", edit_index, round, lag, i);
                CHECK_EQUAL(state, expected);
            }
            changed_count += state != last_states[i];
        }
        if (lag % MAX_LAG == 0) {
            check_invariants(tested->world);
        }
    }
    return changed_count;
}

static void check_every_edit(heed_world_def def) {
    for (uint32_t i = 0; i < COUNT_OF(edits); i++) {
        city *tested = create_city(def, seed), *fresh = create_city(make_banded_def(), seed);
        heed_view view = make_walk_view(i % 2 ? STYLE_LENS : STYLE_XNA, 0);
        view.layers = 1;
        city_update_without_history(fresh, &view);
        // This is long enough for the objects that are not static to come to rest too.
        for (int frame = 0; frame < 40; frame++) {
            city_update(tested, &view);
        }
        heed_world_stats stats = heed_world_get_stats(tested->world);
        CHECK(def.upkeep_budget == 0 || stats.skipped_count > stats.tested_count);
        uint32_t changed_count = check_edit(tested, fresh, &view, i, 0);
        changed_count += check_edit(tested, fresh, &view, i, 1);
        CHECK(changed_count > 0 || edits[i] == shift_origin);
        destroy_city(tested);
        destroy_city(fresh);
    }
}

static void every_edit_gives_the_states_of_a_fresh_world(void) {
    check_every_edit(make_banded_def());
}

static void every_edit_does_with_movers_in_the_tree(void) {
    heed_world_def def = make_banded_def();
    def.index_movers = true;
    check_every_edit(def);
}

static void every_edit_does_without_a_tree(void) {
    heed_world_def def = make_banded_def();
    def.upkeep_budget = 0;
    check_every_edit(def);
}

int main(int argc, char** argv) {
    seed = parse_seed(argc, argv);
    RUN(every_edit_gives_the_states_of_a_fresh_world);
    RUN_SLOW(every_edit_does_with_movers_in_the_tree);
    RUN_SLOW(every_edit_does_without_a_tree);
}
