// Walks through a city in which the camera, the objects, the occluders and the lights change in turn, with still frames
// between. What an update skips must not show in its results, nor may the kernel or the workers.
#include "occlusion/city.h"
#include "shadow/reference.h"

enum {
    /// The camera, a high sun, a low and soft sun, and a face of a point light.
    VIEW_COUNT = 4,
    /// Each change lasts this many frames, and is followed by as many without any.
    PHASE_FRAMES = 3,
};

typedef enum change {
    CHANGE_CAMERA,
    CHANGE_OBJECTS,
    CHANGE_OCCLUDERS,
    CHANGE_LIGHTS,
    CHANGE_COUNT,
} change;

typedef struct walk {
    city* city;
    camera_style style;
    uint32_t occlusion_limit;
    uint32_t camera_frame, light_frame;
    heed_view views[VIEW_COUNT];
    heed_view_id view_ids[VIEW_COUNT];
    heed_state states[VIEW_COUNT][CITY_OBJECT_COUNT];
    bool is_drawn[VIEW_COUNT][CITY_OBJECT_COUNT];
} walk;

static uint64_t seed;

static void make_walk_views(walk* w) {
    float turn = 0.1f * (float)w->light_frame;
    w->views[0] = make_walk_view(w->style, w->camera_frame);
    w->views[1] = make_sun_view((heed_vec3){turn, -1, 0.4f}, 30);
    w->views[1].light.up.y = 1;
    w->views[2] = make_sun_view((heed_vec3){-1, -0.08f, turn}, 60);
    w->views[2].light.softness = 0.03f;
    w->views[3] = make_face_view((heed_vec3){-30, 6 + turn, 20}, 70, 0);
    for (uint32_t i = 1; i < VIEW_COUNT; i++) {
        w->views[i].occlusion_limit = w->occlusion_limit;
    }
}

static walk* create_walk(heed_world_def def, camera_style style, uint32_t occlusion_limit) {
    walk* w = calloc(1, sizeof *w);
    CHECK(w != NULL);
    w->city = create_city(def, seed);
    w->style = style;
    w->occlusion_limit = occlusion_limit;
    w->camera_frame = CUT_PERIOD - 5;
    CHECK_OK(heed_world_optimize(w->city->world));
    make_walk_views(w);
    for (uint32_t i = 0; i < VIEW_COUNT; i++) {
        w->view_ids[i] = add_view(w->city->world, w->views[i]);
    }
    return w;
}

static void destroy_walk(walk* w) {
    destroy_city(w->city);
    free(w);
}

static void run_frame(walk* w, uint32_t frame) {
    city* c = w->city;
    change current = frame / PHASE_FRAMES % 2 ? CHANGE_COUNT : frame / PHASE_FRAMES / 2 % CHANGE_COUNT;
    w->camera_frame += current == CHANGE_CAMERA;
    w->light_frame += current == CHANGE_LIGHTS;
    if (current == CHANGE_OBJECTS) {
        city_move_objects(c);
    } else if (current == CHANGE_OCCLUDERS) {
        city_change_occluders(c);
    }
    make_walk_views(w);
    for (uint32_t i = 0; i < VIEW_COUNT; i++) {
        set_view(c->world, w->view_ids[i], w->views[i]);
    }
    update(c->world);
    CHECK_OK(heed_world_cull_to_draws(c->world, w->views, VIEW_COUNT, c->draw_list));
    for (uint32_t i = 0; i < VIEW_COUNT; i++) {
        CHECK_OK(heed_world_get_states(c->world, w->view_ids[i], c->ids, CITY_OBJECT_COUNT, w->states[i]));
        read_drawn_slots(c->draw_list, i, w->is_drawn[i], CITY_OBJECT_COUNT);
    }
}

/// Casts rays at the shadows of some casters that either the update or the draw list has dropped.
static uint64_t check_with_rays(const walk* w, rng* r) {
    static caster reference;
    uint64_t cast_count = 0;
    city_start_caster(w->city, &w->views[0], &reference);
    for (uint32_t view = 1; view < VIEW_COUNT; view++) {
        for (uint32_t i = random_below(r, 8); i < CITY_OBJECT_COUNT; i += 8) {
            bool is_kept = heed_state_is_visible(w->states[view][i]) && w->is_drawn[view][i];
            CHECK(is_kept || !reaches_shadow(&reference, r, &w->views[view], &w->city->objects[i], 2, &cast_count));
        }
    }
    return cast_count;
}

typedef struct caster_counts {
    uint32_t dropped_count, kept_count;
} caster_counts;

/// An explanation tests one object with no history.
static void compare_with_explanations(const walk* w, rng* r, caster_counts* counts) {
    for (uint32_t view = 1; view < VIEW_COUNT; view++) {
        for (uint32_t i = random_below(r, 8); i < CITY_OBJECT_COUNT; i += 8) {
            heed_explanation why = explain(w->city->world, w->view_ids[view], w->city->ids[i]);
            bool is_kept = heed_state_is_visible(why.state);
            counts->kept_count += is_kept;
            counts->dropped_count += why.cause == HEED_CAUSE_SHADOW_UNSEEN;
            CHECK_EQUAL(w->states[view][i], why.state);
            // A draw list does not test the casters that are on screen.
            CHECK(w->is_drawn[view][i] == is_kept || (w->is_drawn[view][i] && w->is_drawn[0][i]));
        }
    }
}

static void no_visible_shadow_is_dropped_on_a_walk(void) {
    static const camera_style styles[] = {STYLE_LENS, STYLE_INFINITE_REVERSED, STYLE_ORTHOGRAPHIC};
    rng r = {seed};
    for (uint32_t i = 0; i < (is_quick_run() ? 1 : COUNT_OF(styles)); i++) {
        walk* w = create_walk(heed_default_world_def(), styles[i], 0);
        uint64_t cast_count = 0;
        caster_counts counts = {0};
        for (uint32_t frame = 0; frame < 2 * PHASE_FRAMES * (CHANGE_COUNT + 1); frame++) {
            run_frame(w, frame);
            cast_count += check_with_rays(w, &r);
            compare_with_explanations(w, &r, &counts);
        }
        CHECK(cast_count > 300 && counts.kept_count > 1000 && counts.dropped_count > 1000);
        destroy_walk(w);
    }
}

static void compare_with_scalar_kernel(heed_kernel kernel, uint32_t occlusion_limit) {
    heed_world_def def = heed_default_world_def();
    def.kernel = HEED_KERNEL_SCALAR;
    walk* expected = create_walk(def, STYLE_LENS, occlusion_limit);
    def.kernel = kernel;
    def.workers = make_test_workers(3);
    walk* actual = create_walk(def, STYLE_LENS, occlusion_limit);
    for (uint32_t frame = 0; frame < PHASE_FRAMES; frame++) {
        run_frame(expected, frame);
        run_frame(actual, frame);
        CHECK(heed_world_get_stats(actual->city->world).worker_count > 1);
        CHECK(memcmp(expected->states, actual->states, sizeof actual->states) == 0);
        CHECK(memcmp(expected->is_drawn, actual->is_drawn, sizeof actual->is_drawn) == 0);
    }
    destroy_walk(expected);
    destroy_walk(actual);
}

static void compare_kernel(heed_kernel kernel) {
    compare_with_scalar_kernel(kernel, 0);
    compare_with_scalar_kernel(kernel, 2000);
}

static void results_depend_on_neither_the_kernel_nor_the_workers(void) {
    for_each_kernel(compare_kernel);
}

static void a_low_limit_drops_fewer_casters(void) {
    uint32_t draw_counts[2], visible_counts[2];
    for (uint32_t i = 0; i < 2; i++) {
        walk* w = create_walk(heed_default_world_def(), STYLE_LENS, i == 0 ? 0 : 100);
        run_frame(w, 0);
        check_with_rays(w, &(rng){seed});
        draw_counts[i] = heed_draw_list_get_view(w->city->draw_list, 1).count;
        visible_counts[i] = get_view_stats(w->city->world, w->view_ids[1]).visible_count;
        destroy_walk(w);
    }
    CHECK(draw_counts[0] < draw_counts[1] && draw_counts[1] < CITY_OBJECT_COUNT);
    CHECK(visible_counts[0] < visible_counts[1] && visible_counts[1] < CITY_OBJECT_COUNT);
}

int main(int argc, char** argv) {
    seed = parse_seed(argc, argv);
    RUN(no_visible_shadow_is_dropped_on_a_walk);
    RUN(results_depend_on_neither_the_kernel_nor_the_workers);
    RUN(a_low_limit_drops_fewer_casters);
    return 0;
}
