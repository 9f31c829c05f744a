#include "scenario/runner.h"

#include "common/program.h"

#include <stdlib.h>
#include <time.h>

struct scenario_runner {
    const scenario_def* scenario;
    const scenario_frame* next_frame;
    heed_world* world;
    /// What the world has been given so far.
    uint32_t object_count;
    const heed_view* views;
    uint32_t view_count;
    heed_view_id view_ids[HEED_MAX_VIEWS];
    /// By object index. The indices are the objects' user data, which maps an event to its object.
    heed_object_id* ids;
    uint64_t* object_indices;
    heed_state *states, *unoccluded_states;
    frame_counts counts;
    object_event* events;
    /// These three are null without details. A draw list holds slots, which `object_indices_by_slot` maps to objects.
    heed_draw_list* draw_list;
    uint32_t* object_indices_by_slot;
    uint8_t* levels;
    /// By occluder index.
    heed_occluder_id* occluder_ids;
    occluder_state* occluders;
    /// The same scenario without its occluders, which tells what they alone hide. Null if there are none.
    scenario_runner* unoccluded;
};

static uint64_t get_time_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

/// The caller frees the result.
static heed_object_id* list_ids(const scenario_runner* runner, const uint32_t* object_indices, uint32_t count) {
    heed_object_id* ids = allocate(count, sizeof *ids);
    for (uint32_t i = 0; i < count; i++) {
        ids[i] = runner->ids[object_indices[i]];
    }
    return ids;
}

// ---- The steps of a frame ----
// Each returns the nanoseconds that the library took, which leaves out the look-up of ids.

static uint64_t remove_objects(scenario_runner* runner, const uint32_t* object_indices, uint32_t count) {
    heed_object_id* ids = list_ids(runner, object_indices, count);
    uint64_t start = get_time_ns();
    check_result(heed_world_remove_objects(runner->world, ids, count));
    uint64_t nanoseconds = get_time_ns() - start;
    free(ids);
    return nanoseconds;
}

static bool can_batch_objects(const scenario_object* a, const scenario_object* b) {
    return a->bounds.is_box == b->bounds.is_box && a->layers == b->layers && a->is_static == b->is_static;
}

static uint64_t add_objects_up_to(scenario_runner* runner, uint32_t end) {
    uint64_t start = get_time_ns();
    while (runner->object_count < end) {
        uint32_t first = runner->object_count, count = 1;
        const scenario_object* run = &runner->scenario->objects[first];
        while (first + count < end && can_batch_objects(run, run + count)) {
            count++;
        }
        heed_object_def def = heed_default_object_def();
        def.layers = run->layers;
        def.flags = run->is_static ? HEED_OBJECT_STATIC : 0;
        const uint64_t* object_indices = &runner->object_indices[first];
        heed_object_id* ids = &runner->ids[first];
        check_result(run->bounds.is_box ? heed_world_add_boxes(runner->world, &def, &run->bounds.box, count,
                                                               sizeof *run, object_indices, ids)
                                        : heed_world_add_spheres(runner->world, &def, &run->bounds.sphere, count,
                                                                 sizeof *run, object_indices, ids));
        if (runner->scenario->table_count > 0) {
            check_result(heed_world_set_table_indices(runner->world, ids, &run->table, count, sizeof *run));
        }
        runner->object_count += count;
    }
    return get_time_ns() - start;
}

/// One call for each run of a shape, and not for each shape, so that the later of two moves of an object wins.
static uint64_t move_objects(scenario_runner* runner, const scenario_move* moves, uint32_t move_count) {
    heed_object_id* ids = allocate(move_count, sizeof *ids);
    for (uint32_t i = 0; i < move_count; i++) {
        ids[i] = runner->ids[moves[i].object];
    }
    uint64_t start = get_time_ns();
    for (uint32_t first = 0; first < move_count;) {
        const scenario_bounds* bounds = &moves[first].bounds;
        uint32_t count = 1;
        while (first + count < move_count && moves[first + count].bounds.is_box == bounds->is_box) {
            count++;
        }
        check_result(bounds->is_box
                         ? heed_world_move_boxes(runner->world, &ids[first], &bounds->box, count, sizeof *moves)
                         : heed_world_move_spheres(runner->world, &ids[first], &bounds->sphere, count, sizeof *moves));
        first += count;
    }
    uint64_t nanoseconds = get_time_ns() - start;
    free(ids);
    return nanoseconds;
}

static uint64_t change_proxies(scenario_runner* runner, proxy_changes changes) {
    uint64_t nanoseconds = 0;
    for (uint32_t i = 0; i < changes.count; i++) {
        const proxy_change* change = &changes.items[i];
        heed_object_id* ids = list_ids(runner, change->children, change->child_count);
        heed_object_id proxy = change->has_proxy ? runner->ids[change->proxy] : (heed_object_id){};
        uint64_t start = get_time_ns();
        check_result(heed_world_set_proxy(runner->world, proxy, change->switch_size, ids, change->child_count));
        nanoseconds += get_time_ns() - start;
        free(ids);
    }
    return nanoseconds;
}

static uint64_t change_occluders(scenario_runner* runner, const occluder_change* changes, uint32_t count) {
    uint64_t start = get_time_ns();
    heed_scene* scene = heed_world_get_scene(runner->world);
    for (const occluder_change* change = changes; count-- > 0; change++) {
        heed_occluder_id id = runner->occluder_ids[change->occluder];
        if (change->sets_enabled) {
            check_result(heed_scene_enable_occluder(scene, id, change->is_enabled));
            runner->occluders[change->occluder].is_enabled = change->is_enabled;
        }
        if (change->sets_transform) {
            check_result(heed_scene_move_occluder(scene, id, &change->transform));
            runner->occluders[change->occluder].transform = change->transform;
        }
    }
    return get_time_ns() - start;
}

static uint64_t set_views(scenario_runner* runner, const heed_view* views, uint32_t count) {
    if (views == runner->views) {
        return 0;
    }
    uint64_t start = get_time_ns();
    for (uint32_t i = count; i < runner->view_count; i++) {
        check_result(heed_world_remove_view(runner->world, runner->view_ids[i]));
    }
    for (uint32_t i = 0; i < count; i++) {
        check_result(i < runner->view_count ? heed_world_set_view(runner->world, runner->view_ids[i], &views[i])
                                            : heed_world_add_view(runner->world, &views[i], 0, &runner->view_ids[i]));
    }
    runner->views = views;
    runner->view_count = count;
    return get_time_ns() - start;
}

static uint64_t update_world(scenario_runner* runner) {
    uint64_t start = get_time_ns();
    check_result(heed_world_update(runner->world));
    return get_time_ns() - start;
}

static uint64_t fill_draw_list(scenario_runner* runner) {
    if (runner->draw_list == nullptr || runner->view_count == 0) {
        return 0;
    }
    uint64_t start = get_time_ns();
    check_result(heed_world_fill_draw_list(runner->world, runner->view_ids[0], runner->view_ids[0], runner->draw_list));
    return get_time_ns() - start;
}

// ---- Results ----

static outcome classify_object(heed_state state, heed_state unoccluded_state) {
    if (state == STATE_REMOVED) {
        return OUTCOME_REMOVED;
    }
    if (heed_state_is_visible(state)) {
        return OUTCOME_VISIBLE;
    }
    return heed_state_is_visible(unoccluded_state) ? OUTCOME_OCCLUDED : OUTCOME_OUTSIDE;
}

outcome get_outcome(const frame_result* frame, uint32_t object) {
    return classify_object(frame->states[object], frame->unoccluded_states[object]);
}

/// `sign` is 1 to count the object as it is now, and -1 to subtract it from the counts.
static void update_counts(scenario_runner* runner, uint32_t object, int64_t sign) {
    outcome result = classify_object(runner->states[object], runner->unoccluded_states[object]);
    if (result != OUTCOME_REMOVED) {
        runner->counts.objects[result] += (uint32_t)sign;
        runner->counts.triangles[result] += (uint64_t)(sign * runner->scenario->objects[object].triangle_count);
        runner->counts.in_band[heed_state_band(runner->states[object])] += (uint32_t)sign;
    }
}

/// `states` is either of the runner's two arrays.
static void set_state(scenario_runner* runner, heed_state* states, uint32_t object, heed_state state) {
    update_counts(runner, object, -1);
    states[object] = state;
    update_counts(runner, object, 1);
}

/// Every new object has an event, so events and removals are enough to keep the states current.
static void apply_events(scenario_runner* runner, heed_state* states, const heed_world* world) {
    heed_world_events events = heed_world_get_events(world);
    for (uint32_t i = 0; i < events.count; i++) {
        set_state(runner, states, (uint32_t)events.items[i].user_data, events.items[i].change.current);
    }
}

/// With no views, every object is at level 0, just as it is visible in band 0.
const uint8_t* runner_get_levels(scenario_runner* runner) {
    bool has_view = runner->view_count > 0;
    for (uint32_t i = 0; i < runner->object_count; i++) {
        runner->levels[i] = LEVEL_NOT_DRAWN;
        if (runner->states[i] != STATE_REMOVED) {
            runner->object_indices_by_slot[runner->ids[i].slot] = i;
            runner->levels[i] = has_view ? LEVEL_NOT_DRAWN : 0;
        }
    }
    heed_draws draws = heed_draw_list_get(runner->draw_list);
    for (uint32_t i = 0; has_view && i < draws.batch_count; i++) {
        heed_draw_batch batch = draws.batches[i];
        for (uint32_t draw = batch.first; draw < batch.first + batch.count; draw++) {
            runner->levels[runner->object_indices_by_slot[draws.indices[draw]]] = batch.level;
        }
    }
    return runner->levels;
}

static int compare_events(const void* a, const void* b) {
    uint32_t left = ((const object_event*)a)->object, right = ((const object_event*)b)->object;
    return (left > right) - (left < right);
}

/// Returns how many there are.
static uint32_t read_events(scenario_runner* runner) {
    heed_world_events events = heed_world_get_events(runner->world);
    for (uint32_t i = 0; i < events.count; i++) {
        runner->events[i] = (object_event){(uint32_t)events.items[i].user_data, events.items[i].change};
    }
    // They come by slot, and a new object may have the slot of a removed one.
    qsort(runner->events, events.count, sizeof *runner->events, compare_events);
    return events.count;
}

// ---- The runner ----

/// With capacity for every object, as a game would reserve it, so that growth stays out of the frames' times.
static heed_world* create_world(const scenario_def* scenario) {
    heed_world_def def = heed_default_world_def();
    for (uint32_t i = 0; i < scenario->object_count; i++) {
        def.box_capacity += scenario->objects[i].bounds.is_box;
    }
    def.sphere_capacity = scenario->object_count - def.box_capacity;
    def.bands = (heed_bands){.distances = scenario->thresholds,
                             .hysteresis = scenario->hysteresis,
                             .count = scenario->threshold_count,
                             .hide_beyond_last_band = scenario->hide_beyond_last_band};
    heed_world* world = nullptr;
    check_result(heed_world_create(&def, &world));
    return world;
}

static scenario_runner* create_without_occluders(const scenario_def* scenario) {
    scenario_runner* runner = allocate(1, sizeof *runner);
    *runner = (scenario_runner){
        .scenario = scenario,
        .next_frame = scenario->frames,
        .world = create_world(scenario),
        .ids = allocate(scenario->object_count, sizeof *runner->ids),
        .object_indices = allocate(scenario->object_count, sizeof *runner->object_indices),
    };
    for (uint32_t i = 0; i < scenario->object_count; i++) {
        runner->object_indices[i] = i;
    }
    add_objects_up_to(runner, scenario->initial_object_count);
    change_proxies(runner, scenario->initial_proxies);
    check_result(heed_world_optimize(runner->world));
    return runner;
}

static heed_draw_list* create_draw_list(const scenario_def* scenario) {
    heed_draw_list_def def = heed_default_draw_list_def();
    def.capacity = scenario->object_count;
    heed_draw_list* list = nullptr;
    check_result(heed_draw_list_create(&def, &list));
    check_result(heed_draw_list_set_tables(list, scenario->tables, scenario->table_count));
    return list;
}

scenario_runner* runner_create(const scenario_def* scenario) {
    scenario_runner* runner = create_without_occluders(scenario);
    runner->events = allocate(scenario->object_count, sizeof *runner->events);
    runner->states = allocate(scenario->object_count, sizeof *runner->states);
    runner->unoccluded_states = allocate(scenario->object_count, sizeof *runner->unoccluded_states);
    for (uint32_t i = 0; i < scenario->object_count; i++) {
        runner->states[i] = STATE_REMOVED; // Until its first event.
    }
    if (scenario->has_details) {
        runner->draw_list = create_draw_list(scenario);
        // Slots are dense, so there are no more of them than objects.
        runner->object_indices_by_slot = allocate(scenario->object_count, sizeof *runner->object_indices_by_slot);
        runner->levels = allocate(scenario->object_count, sizeof *runner->levels);
    }
    const occluder_set* set = &scenario->occluders;
    if (set->placement_count > 0) {
        runner->unoccluded = create_without_occluders(scenario);
        runner->occluder_ids = allocate(set->placement_count, sizeof *runner->occluder_ids);
        runner->occluders = allocate(set->placement_count, sizeof *runner->occluders);
        for (uint32_t i = 0; i < set->placement_count; i++) {
            runner->occluders[i] = (occluder_state){set->placements[i].transform, true};
        }
        check_result(add_occluders_to_scene(set, heed_world_get_scene(runner->world), runner->occluder_ids));
    }
    return runner;
}

void runner_destroy(scenario_runner* runner) {
    if (runner->unoccluded != nullptr) {
        runner_destroy(runner->unoccluded);
    }
    heed_world_destroy(runner->world);
    heed_draw_list_destroy(runner->draw_list);
    free(runner->levels);
    free(runner->object_indices_by_slot);
    free(runner->occluders);
    free(runner->occluder_ids);
    free(runner->events);
    free(runner->unoccluded_states);
    free(runner->states);
    free(runner->object_indices);
    free(runner->ids);
    free(runner);
}

/// Returns the nanoseconds that the library took.
static uint64_t run_frame(scenario_runner* runner, const scenario_frame* frame) {
    uint64_t nanoseconds = remove_objects(runner, frame->removals, frame->removal_count);
    nanoseconds += add_objects_up_to(runner, frame->object_count);
    nanoseconds += move_objects(runner, frame->moves, frame->move_count);
    nanoseconds += change_proxies(runner, frame->proxies);
    if (runner->occluders != nullptr) {
        nanoseconds += change_occluders(runner, frame->occluder_changes, frame->occluder_change_count);
    }
    nanoseconds += set_views(runner, frame->views, frame->view_count);
    nanoseconds += update_world(runner);
    return nanoseconds + fill_draw_list(runner);
}

frame_result runner_step(scenario_runner* runner) {
    const scenario_frame* frame = runner->next_frame++;
    uint64_t nanoseconds = run_frame(runner, frame), unoccluded_nanoseconds = 0;
    for (uint32_t i = 0; i < frame->removal_count; i++) {
        set_state(runner, runner->states, frame->removals[i], STATE_REMOVED);
    }
    apply_events(runner, runner->states, runner->world);
    if (runner->unoccluded != nullptr) {
        unoccluded_nanoseconds = run_frame(runner->unoccluded, frame);
        apply_events(runner, runner->unoccluded_states, runner->unoccluded->world);
    }
    return (frame_result){.frame_index = (uint32_t)(frame - runner->scenario->frames),
                          .states = runner->states,
                          .object_count = frame->object_count,
                          .unoccluded_states = runner->unoccluded_states,
                          .counts = &runner->counts,
                          .events = runner->events,
                          .event_count = read_events(runner),
                          .occluders = runner->occluders,
                          .views = frame->views,
                          .view_count = frame->view_count,
                          .microseconds = (double)nanoseconds / 1000,
                          .unoccluded_microseconds = (double)unoccluded_nanoseconds / 1000};
}

heed_explanation runner_explain_object(const scenario_runner* runner, uint32_t object, uint32_t view) {
    heed_explanation explanation = {.size = sizeof explanation};
    check_result(heed_world_explain(runner->world, runner->view_ids[view], runner->ids[object], &explanation));
    // The library tests the object again, whereas the update may have skipped it or tested its whole region.
    bool was_visible = heed_state_is_visible(explanation.last_state);
    if (was_visible != heed_state_is_visible(explanation.state)) {
        explanation.cause = was_visible ? HEED_CAUSE_IN_VIEW : HEED_CAUSE_OCCLUDED;
        explanation.state = explanation.last_state;
    }
    return explanation;
}

scenario_bounds runner_get_bounds(const scenario_runner* runner, uint32_t object) {
    heed_object now;
    check_result(heed_world_get_objects(runner->world, &runner->ids[object], 1, &now));
    return now.is_box ? (scenario_bounds){.is_box = true, .box = now.box} : (scenario_bounds){.sphere = now.sphere};
}

const heed_scene* runner_get_scene(const scenario_runner* runner) {
    return heed_world_get_scene(runner->world);
}

heed_kernel runner_get_kernel(const scenario_runner* runner) {
    return (heed_kernel)heed_world_get_stats(runner->world).kernel;
}

int64_t runner_find_occluder_index(const scenario_runner* runner, heed_occluder_id id) {
    for (uint32_t i = 0; id.generation != 0 && i < runner->scenario->occluders.placement_count; i++) {
        if (runner->occluder_ids[i].slot == id.slot) {
            return i;
        }
    }
    return -1;
}
