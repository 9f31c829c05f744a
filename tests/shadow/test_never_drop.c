// Every kind of camera and occluder, with casters whose shadows barely reach a point that the camera barely sees. None
// may be dropped. Casters whose shadows are clearly outside the camera's planes must be.
#include "occlusion/scenes.h"
#include "shadow/reference.h"

#include <float.h>

enum {
    CASTER_COUNT = 100,
    MAX_CASE_VIEWS = 1 + FACE_COUNT,
};

static uint64_t seed;
static caster reference;

typedef struct test_case {
    rng r;
    uint32_t number;
    test_camera camera;
    double sight;
    heed_world* world;
    /// `vector` is a sun's direction or a point light's position.
    bool is_sun;
    heed_vec3 vector;
    heed_light light;
    float margin;
    /// By slot, the caster and the index of the view that must have it.
    heed_object_id ids[CASTER_COUNT];
    uint32_t view_indices[CASTER_COUNT], count;
} test_case;

static test_case create_test_case(uint32_t number, double sight, double origin_distance) {
    test_case t = {
        .r = {seed << 32 | number}, .number = number, .sight = sight, .world = create_world(heed_default_world_def())};
    t.camera = random_camera(&t.r, number % STYLE_PLANES, origin_distance * sight, sight);
    t.camera.view.resolution = (heed_resolution){640, 360};
    t.is_sun = random_one_in(&t.r, 2);
    // A sun may shine along the camera's axis or across it, and a point light may be at the eye.
    point direction =
        random_one_in(&t.r, 3) ? random_one_in(&t.r, 2) ? t.camera.forward : t.camera.right : random_direction(&t.r);
    t.vector =
        point_to_float(t.is_sun ? scale_point(direction, random_one_in(&t.r, 2) ? 3 : -1)
                                : add_scaled(t.camera.eye, direction, ldexp(sight, 2 - (int)random_below(&t.r, 10))));
    t.light.softness = random_one_in(&t.r, 2) ? 0 : random_float(&t.r, 0, t.is_sun ? 0.3 : sight / 20);
    const heed_vec3 ups[] = {{0, 0, 0}, {3, 0, 0}, {0, 1, 0}, {0, 0, 0.3f}, {0, -1, 0}, random_point(&t.r, 2)};
    t.light.up = ups[random_below(&t.r, COUNT_OF(ups))];
    t.light.min_height = FLT_MAX;
    t.margin = random_one_in(&t.r, 2) ? 0 : random_float(&t.r, 0, sight / 100);
    return t;
}

static float round_up(double value) {
    return (float)value < value ? nextafterf((float)value, INFINITY) : (float)value;
}

/// Adds bounds that just contain `touched`.
static void add_touching_caster(test_case* t, point touched) {
    point center = add_scaled(touched, random_direction(&t->r), ldexp(t->sight, -4 - (int)random_below(&t->r, 20)));
    heed_object_def def = make_object_def(1, t->number % 2 ? HEED_OBJECT_STATIC : 0);
    heed_sphere sphere = {point_to_float(center), 0};
    sphere.radius = round_up(get_distance(touched, to_point(sphere.center)));
    heed_box box = {{-round_up(-touched.x), -round_up(-touched.y), -round_up(-touched.z)},
                    {round_up(touched.x), round_up(touched.y), round_up(touched.z)}};
    box = heed_box_merge(box, (heed_box){sphere.center, sphere.center});
    heed_object_id* id = &t->ids[t->count++];
    CHECK_OK(random_one_in(&t->r, 2) ? heed_world_add_box(t->world, &def, box, id)
                                     : heed_world_add_sphere(t->world, &def, sphere, id));
}

/// Adds a caster on a ray from `seen` to the rim of the light, and extends the light's limits just far enough.
static void add_caster_for_point(test_case* t, point seen) {
    point vector = to_point(t->vector), rim = random_direction(&t->r), blocker;
    double fraction = ldexp(random_double(&t->r, 0.5, 0.99), -(int)random_below(&t->r, 6)), range;
    if (t->is_sun) {
        point across = cross_product(vector, rim);
        point ray = add_scaled(scale_point(vector, 1 / norm(vector)), across, t->light.softness / norm(across));
        range = fraction * t->sight;
        blocker = add_scaled(seen, ray, -range / norm(ray));
    } else {
        point source = add_scaled(vector, rim, t->light.softness);
        range = get_distance(seen, vector);
        blocker = add_scaled(seen, add_scaled(source, seen, -1), random_one_in(&t->r, 2) ? fraction : 1 - fraction);
        range = fmax(range, get_distance(blocker, vector));
    }
    t->light.range = fmaxf(t->light.range, round_up(range));
    t->light.min_height = fminf(t->light.min_height, -round_up(-dot(to_point(t->light.up), seen)));
    t->view_indices[t->count] = 1 + (t->is_sun ? 0 : find_face(t->vector, blocker));
    add_touching_caster(t, add_scaled(blocker, random_direction(&t->r), t->margin));
}

/// The point is on a surface, in mid-air, or close to the near plane.
static void try_adding_caster(test_case* t) {
    double x, y;
    caster_pick_point(&reference, &t->r, &x, &y);
    double depth = fmin(caster_depth_at(&reference, x, y), 0.9 * t->sight);
    depth -= 1e-9 * depth + 1e-14 * norm(t->camera.eye) + ldexp(depth, -1 - (int)random_below(&t->r, 30));
    depth = random_one_in(&t->r, 8) ? fmin(depth, 1.01 * t->camera.near_distance) : depth;
    point seen = caster_unproject(&reference, x, y, depth);
    if (caster_is_between_caps(&reference, seen) && caster_reaches_depth(&reference, x, y, depth)) {
        add_caster_for_point(t, seen);
    }
}

/// Returns how many views it has written.
static uint32_t make_case_views(const test_case* t, heed_view views[MAX_CASE_VIEWS]) {
    uint32_t count = t->is_sun ? 2 : 1 + FACE_COUNT;
    views[0] = t->camera.view;
    for (uint32_t i = 1; i < count; i++) {
        views[i] = t->is_sun ? make_sun_view(t->vector, 1) : make_face_view(t->vector, t->light.range, i - 1);
        heed_vec3 direction = views[i].light.direction;
        views[i].light = t->light;
        views[i].light.direction = direction;
        views[i].margin = t->margin;
    }
    return count;
}

/// Checks both a draw list and the world's own views, and destroys the world.
static void check_casters(test_case* t, bool are_kept) {
    heed_view views[MAX_CASE_VIEWS];
    heed_view_id view_ids[MAX_CASE_VIEWS];
    bool is_drawn[MAX_CASE_VIEWS][CASTER_COUNT];
    uint32_t view_count = make_case_views(t, views);
    heed_draw_list* list = create_draw_list();
    CHECK_OK(heed_world_optimize(t->world));
    for (uint32_t i = 0; i < view_count; i++) {
        view_ids[i] = add_view(t->world, views[i]);
    }
    update(t->world);
    CHECK_OK(heed_world_cull_to_draws(t->world, views, view_count, list));
    for (uint32_t i = 0; i < view_count; i++) {
        read_drawn_slots(list, i, is_drawn[i], CASTER_COUNT);
    }
    for (uint32_t slot = 0; slot < t->count; slot++) {
        uint32_t view = t->view_indices[slot];
        bool is_visible = heed_state_is_visible(get_state(t->world, view_ids[view], t->ids[slot]));
        if (is_visible != are_kept || is_drawn[view][slot] != are_kept) {
            printf("case %u, style %d, sight %g, caster %u, view %u\n", t->number, (int)t->camera.style, t->sight, slot,
                   view);
        }
        CHECK_EQUAL(is_visible, are_kept);
        CHECK_EQUAL(is_drawn[view][slot], are_kept);
    }
    heed_draw_list_destroy(list);
    heed_world_destroy(t->world);
}

static void a_shadow_that_reaches_a_visible_point_is_kept(void) {
    static const double sights[] = {100, 0.01, 1e5}, origin_distances[] = {0, 1, 100, 3000};
    uint32_t case_count = is_quick_run() ? 48 : 768, caster_count = 0;
    for (uint32_t number = 0; number < case_count; number++) {
        test_case t = create_test_case(number, sights[number / 7 % 3], origin_distances[number / 5 % 4]);
        caster_start(&reference, &t.camera.view);
        add_random_occluders(&t.r, &t.camera, t.sight, number / STYLE_PLANES % SCENE_KIND_COUNT,
                             heed_world_get_scene(t.world), &reference);
        // With few casters, the range and the ground are tight for more of them.
        for (uint32_t i = random_one_in(&t.r, 2) ? CASTER_COUNT : 2; i > 0; i--) {
            try_adding_caster(&t);
        }
        t.light.range = t.count == 0 || random_one_in(&t.r, 4) ? INFINITY : t.light.range;
        caster_count += t.count;
        check_casters(&t, true);
    }
    CHECK(caster_count > 20 * case_count);
}

/// Whether one plane has the whole shadow of the sphere outside, with a hundredth of the case's sight to spare.
static bool is_clearly_outside(const test_case* t, point center, double radius) {
    point vector = to_point(t->vector),
          step = t->is_sun ? scale_point(vector, 1 / norm(vector)) : add_scaled(center, vector, -1);
    double growth = t->is_sun ? t->light.softness : radius + t->light.softness;
    double end = t->is_sun ? t->light.range : (t->light.range + t->light.softness) / (norm(step) - growth) - 1;
    for (int side = HEED_SIDE_LEFT; side <= HEED_SIDE_BOTTOM && end > 0; side++) {
        reference_plane plane = t->camera.planes[side];
        double gap = get_plane_distance(plane, center) - radius - t->sight / 100;
        if (gap > 0 && gap + end * (dot(plane.normal, step) - growth) > 0) {
            return true;
        }
    }
    return false;
}

static void a_shadow_that_is_clearly_outside_is_dropped(void) {
    uint32_t case_count = is_quick_run() ? 24 : 120, caster_count = 0;
    for (uint32_t number = 0; number < case_count; number++) {
        test_case t = create_test_case(number, 100, 1);
        t.camera.view.resolution = (heed_resolution){0, 0};
        t.light.range = random_float(&t.r, 20, 200);
        t.light.up = (heed_vec3){0, 0, 0};
        for (uint32_t i = 0; i < CASTER_COUNT; i++) {
            point center = add_scaled(t.is_sun ? t.camera.eye : to_point(t.vector), random_direction(&t.r),
                                      random_double(&t.r, 0, t.light.range));
            heed_sphere sphere = {point_to_float(center), random_float(&t.r, 0, 3)};
            if (is_clearly_outside(&t, center, sphere.radius + t.margin)) {
                t.view_indices[t.count] = 1 + (t.is_sun ? 0 : find_face(t.vector, center));
                t.ids[t.count++] =
                    add_sphere_with_def(t.world, make_object_def(1, i % 2 ? HEED_OBJECT_STATIC : 0), sphere);
            }
        }
        caster_count += t.count;
        check_casters(&t, false);
    }
    CHECK(caster_count > 20 * case_count);
}

int main(int argc, char** argv) {
    seed = parse_seed(argc, argv);
    RUN(a_shadow_that_reaches_a_visible_point_is_kept);
    RUN(a_shadow_that_is_clearly_outside_is_dropped);
    return 0;
}
