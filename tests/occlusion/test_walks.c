// Along walks through a changing city, revealing never lags, and hiding lags only as far as the contract allows.
#include "occlusion/city.h"
#include "world/invariants.h"

typedef enum walk_output {
    OUTPUT_STATES,
    OUTPUT_DRAWS,
    /// Draws from the depth buffer of one of the world's own views.
    OUTPUT_DRAWS_AFTER_UPDATE,
} walk_output;

/// `fresh` has the same contents as `tested`, but no history.
typedef struct walk {
    city *tested, *fresh;
    walk_output output;
    /// For each object, the consecutive updates in which only `fresh` has hidden it.
    uint32_t lags[CITY_OBJECT_COUNT];
    /// How many times an object has begun to lag, and has gone on for more than MAX_LAG updates.
    uint32_t lag_count, overdue_count;
    /// Sums over the updates: of the objects that `fresh` occludes, of those among them that lag, and of those in turn
    /// that the tested view's own depth buffer hides, which are waiting for a retest and not for a selection.
    uint32_t occluded_count, lagging_count, awaiting_retest_count;
} walk;

static const camera_style styles[] = {STYLE_LENS,       STYLE_UNITY,   STYLE_INFINITE_REVERSED,
                                      STYLE_OFF_CENTRE, STYLE_OBLIQUE, STYLE_ORTHOGRAPHIC};
static uint64_t seed;

static void start_walk(walk* w, walk_output output, uint64_t city_seed) {
    memset(w, 0, sizeof *w);
    w->tested = create_city(make_banded_def(), city_seed);
    w->fresh = create_city(make_banded_def(), city_seed);
    w->output = output;
}

static void end_walk(walk* w) {
    check_invariants(w->tested->world);
    destroy_city(w->tested);
    destroy_city(w->fresh);
}

static void change_cities(walk* w) {
    city_change_occluders(w->tested);
    city_change_occluders(w->fresh);
    city_move_objects(w->tested);
    city_move_objects(w->fresh);
}

static void cull_cities(walk* w, const heed_view* view) {
    if (w->output != OUTPUT_DRAWS) {
        city_update(w->tested, view);
    }
    if (w->output != OUTPUT_STATES) {
        city_cull_to_draws(w->tested, view);
    }
    city_update_without_history(w->fresh, view);
    w->occluded_count += get_view_stats(w->fresh->world, w->fresh->view_id).culled_by_occlusion;
    for (uint32_t i = 0; i < CITY_OBJECT_COUNT; i++) {
        heed_state state = w->tested->states[i], expected = w->fresh->states[i];
        CHECK(w->output != OUTPUT_STATES || heed_state_band(state) == heed_state_band(expected));
        bool is_lagging = heed_state_is_visible(state) && !heed_state_is_visible(expected);
        w->lags[i] = is_lagging ? w->lags[i] + 1 : 0;
        w->lag_count += w->lags[i] == 1;
        w->overdue_count += w->lags[i] == MAX_LAG + 1;
        w->lagging_count += is_lagging;
        if (is_lagging && w->output == OUTPUT_STATES) {
            const heed_depth_buffer* buffer = get_view_buffer(w->tested->world, w->tested->view_id);
            w->awaiting_retest_count += hides_bounds(buffer, view, &w->tested->objects[i]);
        }
    }
}

static uint32_t count_differences(const walk* w) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < CITY_OBJECT_COUNT; i++) {
        count += heed_state_is_visible(w->tested->states[i]) != heed_state_is_visible(w->fresh->states[i]);
    }
    return count;
}

static void check_walks_with_rays(walk_output output, uint32_t style_count) {
    static walk w;
    rng r = {seed};
    uint32_t awaiting_selection_count = 0;
    for (uint32_t i = 0; i < (is_quick_run() ? 1 : style_count); i++) {
        start_walk(&w, output, seed << 32 | output << 8 | i);
        uint64_t ray_count = 0;
        uint32_t frame = (2 * i + output) * CUT_PERIOD + CUT_PERIOD / 4;
        for (uint32_t update_index = 0; update_index < 56; update_index++) {
            // For a while the camera stands still, and only the city changes.
            frame += update_index < 12 || update_index >= 24;
            heed_view view = make_walk_view(styles[i], frame);
            change_cities(&w);
            cull_cities(&w, &view);
            ray_count += city_check_hidden_objects(w.tested, &view, w.fresh->states, 1, &r);
        }
        printf("  style %d: %u rays, %u occluded, %u lagging, %u of them for a retest\n", (int)styles[i],
               (unsigned)ray_count, w.occluded_count, w.lagging_count, w.awaiting_retest_count);
        CHECK(ray_count > 10000 && w.lagging_count < w.occluded_count / 10);
        CHECK(w.awaiting_retest_count > 0 || output != OUTPUT_STATES);
        awaiting_selection_count += w.lagging_count - w.awaiting_retest_count;
        end_walk(&w);
    }
    CHECK(awaiting_selection_count > 0);
}

static void an_update_hides_nothing_that_a_ray_reaches(void) {
    check_walks_with_rays(OUTPUT_STATES, COUNT_OF(styles));
}

static void draws_omit_nothing_that_a_ray_reaches(void) {
    check_walks_with_rays(OUTPUT_DRAWS, COUNT_OF(styles));
}

static void draws_after_an_update_omit_nothing_that_a_ray_reaches(void) {
    check_walks_with_rays(OUTPUT_DRAWS_AFTER_UPDATE, 2);
}

/// A selection is a heuristic. One that is made for a moving camera has a wider window than a fresh one, so now and
/// then it lacks an occluder that only shows through a slit, and an object stays visible until the next.
static void hiding_seldom_trails_a_fresh_world_for_long_and_never_after_a_cut(void) {
    static walk w;
    for (walk_output output = OUTPUT_STATES; output <= OUTPUT_DRAWS; output++) {
        uint32_t lag_count = 0, overdue_count = 0;
        for (uint32_t i = 0; i < COUNT_OF(styles); i++) {
            start_walk(&w, output, seed << 32 | i);
            for (uint32_t frame = i * CUT_PERIOD; frame <= (i + 1) * CUT_PERIOD; frame++) {
                heed_view view = make_walk_view(styles[i], frame);
                change_cities(&w);
                cull_cities(&w, &view);
                CHECK(frame % CUT_PERIOD != 0 || count_differences(&w) == 0);
            }
            lag_count += w.lag_count;
            overdue_count += w.overdue_count;
            end_walk(&w);
        }
        printf("  %u of %u lags are overdue\n", overdue_count, lag_count);
        CHECK(lag_count > 200 && overdue_count <= lag_count / 200);
    }
}

/// Returns for how many updates any object stays visible that `wall` alone hides, once it has been added before frame
/// `first_frame` of a walk.
static uint32_t measure_lag_behind_wall(walk_output output, heed_box wall, uint32_t first_frame) {
    city* c = create_city(make_banded_def(), seed);
    heed_scene* wall_scene = create_scene();
    add_wall(wall_scene, wall);
    heed_depth_buffer* buffer = create_buffer(HEED_KERNEL_BEST);
    uint32_t lag = 0;
    for (uint32_t frame = 0; frame < first_frame + MAX_LAG + 4; frame++) {
        if (frame == first_frame) {
            add_wall(heed_world_get_scene(c->world), wall);
        }
        heed_view view = make_walk_view(STYLE_LENS, frame);
        (output == OUTPUT_STATES ? city_update : city_cull_to_draws)(c, &view);
        CHECK_OK(heed_depth_buffer_draw(buffer, wall_scene, &view));
        for (uint32_t i = 0; i < CITY_OBJECT_COUNT && frame >= first_frame; i++) {
            if (heed_state_is_visible(c->states[i]) && hides_bounds(buffer, &view, &c->objects[i])) {
                lag = frame + 1 - first_frame;
            }
        }
    }
    heed_depth_buffer_destroy(buffer);
    heed_scene_destroy(wall_scene);
    destroy_city(c);
    return lag;
}

/// The wall comes at each phase of the selection and the retests in turn. It fills the view, just ahead of the camera.
static void a_new_wall_hides_within_8_updates(void) {
    for (walk_output output = OUTPUT_STATES; output <= OUTPUT_DRAWS; output++) {
        uint32_t max_lag = 0;
        for (uint32_t first_frame = 2; first_frame < (output == OUTPUT_STATES ? 14 : 8); first_frame++) {
            uint32_t lag = measure_lag_behind_wall(output, (heed_box){{-50, -50, 52}, {50, 50, 52}}, first_frame);
            max_lag = lag > max_lag ? lag : max_lag;
        }
        printf("  up to %u\n", max_lag);
        CHECK(max_lag > 0 && max_lag <= MAX_LAG);
    }
}

/// The walk stops at each phase of the selection and the retests in turn.
static void after_8_still_updates_the_results_are_those_of_a_fresh_world(void) {
    static walk w;
    for (walk_output output = OUTPUT_STATES; output <= OUTPUT_DRAWS; output++) {
        start_walk(&w, output, seed);
        uint32_t frame = 0, lagging_stop_count = 0;
        for (uint32_t step_count = 1; step_count <= 12; step_count++) {
            heed_view view = make_walk_view(STYLE_LENS, frame);
            for (uint32_t step = 0; step < step_count; step++) {
                // At some stops only the scene has been moving.
                view = make_walk_view(STYLE_LENS, frame += step_count % 4 != 0);
                change_cities(&w);
                cull_cities(&w, &view);
            }
            lagging_stop_count += count_differences(&w) > 0;
            for (uint32_t still_count = 1; still_count <= MAX_LAG + 2; still_count++) {
                cull_cities(&w, &view);
                CHECK(still_count < MAX_LAG || count_differences(&w) == 0);
            }
        }
        CHECK(lagging_stop_count >= (output == OUTPUT_STATES ? 6 : 1));
        end_walk(&w);
    }
}

int main(int argc, char** argv) {
    seed = parse_seed(argc, argv);
    RUN(an_update_hides_nothing_that_a_ray_reaches);
    RUN(draws_omit_nothing_that_a_ray_reaches);
    RUN_SLOW(draws_after_an_update_omit_nothing_that_a_ray_reaches);
    RUN(after_8_still_updates_the_results_are_those_of_a_fresh_world);
    RUN(a_new_wall_hides_within_8_updates);
    RUN_SLOW(hiding_seldom_trails_a_fresh_world_for_long_and_never_after_a_cut);
}
