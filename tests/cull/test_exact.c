// Exact tests, on their own and in every layer, against brute force in doubles.
#include "simd/cpu.h"
#include "support/polytopes.h"
#include "world/fixture.h"
#include "world/reference.h"

enum {
    /// Several tiles, and part of a block.
    COUNT = 600
};

/// The object of each kind that stands at one index.
typedef struct object_set {
    heed_sphere spheres[COUNT];
    heed_box boxes[COUNT];
    /// These turn, shear and mirror `unit_box`.
    heed_mat4 transforms[COUNT];
} object_set;

typedef enum kind {
    SPHERES,
    BOXES,
    TURNED_BOXES,
    KIND_COUNT,
} kind;

static const heed_box unit_box = {{-1, -1, -1}, {1, 1, 1}};

static heed_view make_exact_view(heed_view view) {
    view.exact = true;
    return view;
}

static heed_frustum make_frustum(const heed_view* view) {
    heed_frustum frustum;
    CHECK_OK(view->plane_count > 0 ? heed_frustum_from_planes(view->planes, &frustum)
                                   : heed_frustum_from_camera(&view->camera, &frustum));
    return frustum;
}

/// Near the surface of the view, and most often near an edge or a corner. Some are far larger than the view.
static void generate_objects(rng* r, const test_camera* camera, double sight, object_set* objects) {
    for (uint32_t i = 0; i < COUNT; i++) {
        double size = sight * random_double(r, 0.01, 0.1) * (random_one_in(r, 4) ? 30 : 1);
        point center =
            add_scaled(random_visible_point(r, camera), random_direction(r), size * random_double(r, 0.5, 2));
        objects->spheres[i] = (heed_sphere){point_to_float(center), (float)size};
        point half = {size * random_double(r, 0.01, 2), size * random_double(r, 0.01, 2), size};
        objects->boxes[i] =
            (heed_box){point_to_float(add_scaled(center, half, -1)), point_to_float(add_scaled(center, half, 1))};
        for (size_t row = 0; row < 4; row++) {
            heed_vec3 values = row < 3 ? random_point(r, size) : point_to_float(center);
            memcpy(&objects->transforms[i].m[4 * row], &values, sizeof values);
        }
    }
}

static heed_cull_def make_cull_def(const object_set* objects, kind which) {
    heed_cull_def def = heed_default_cull_def();
    def.count = COUNT;
    def.spheres = which == SPHERES ? objects->spheres : NULL;
    def.boxes = which == BOXES ? objects->boxes : which == TURNED_BOXES ? &unit_box : NULL;
    def.box_stride = which == BOXES ? sizeof(heed_box) : 0;
    def.transforms = which == TURNED_BOXES ? objects->transforms : NULL;
    return def;
}

static point get_matrix_row(const heed_mat4* transform, size_t row) {
    return (point){transform->m[4 * row], transform->m[4 * row + 1], transform->m[4 * row + 2]};
}

static answer compute_expected(const object_set* objects, kind which, uint32_t i, const volume* space) {
    if (which == TURNED_BOXES) {
        const heed_mat4* m = &objects->transforms[i];
        return cell_touches_volume(get_matrix_row(m, 3),
                                   (point[]){get_matrix_row(m, 0), get_matrix_row(m, 1), get_matrix_row(m, 2)}, space);
    }
    heed_object object = which == BOXES ? (heed_object){.box = objects->boxes[i], .is_box = true}
                                        : (heed_object){.sphere = objects->spheres[i]};
    return touches_volume(&object, space);
}

static void cull(const heed_view* view, const heed_cull_def* def, uint8_t mask[COUNT / 8]) {
    heed_cull_stats stats = {.size = sizeof stats};
    CHECK_OK(heed_cull_to_mask(view, def, mask, &stats));
}

static bool has_bit(const uint8_t* mask, uint32_t i) {
    return mask[i / 8] >> i % 8 & 1;
}

/// Every kernel gives `expected`, both by estimates and by the full test that bands need.
static void check_kernels(const heed_view* view, heed_cull_def def, const uint8_t* expected) {
    for (def.kernel = HEED_KERNEL_SCALAR; def.kernel < HEED_KERNEL_COUNT; def.kernel++) {
        if (!heed_kernel_is_supported(def.kernel)) {
            continue;
        }
        uint8_t mask[COUNT / 8];
        cull(view, &def, mask);
        CHECK(memcmp(mask, expected, sizeof mask) == 0);
        heed_state states[COUNT];
        uint32_t indices[COUNT];
        heed_buckets buckets;
        heed_cull_stats stats = {.size = sizeof stats};
        CHECK_OK(heed_cull_to_bands(view, &def, states, indices, &buckets, &stats));
        for (uint32_t i = 0; i < COUNT; i++) {
            CHECK(heed_state_is_visible(states[i]) == has_bit(expected, i));
        }
    }
}

static void check_group(const heed_view* view, const object_set* objects, const uint8_t* expected) {
    heed_group_def def = heed_default_group_def();
    heed_group* group = NULL;
    CHECK_OK(heed_group_create(&def, &group));
    CHECK_OK(heed_group_update(group, view, objects->spheres, COUNT, sizeof(heed_sphere)));
    for (uint32_t i = 0; i < COUNT; i++) {
        CHECK(heed_group_is_visible(group, i) == has_bit(expected, i));
    }
    heed_group_destroy(group);
}

static void exact_views_hide_all_that_is_apart_and_nothing_else(void) {
    static object_set objects;
    rng r = {1};
    uint32_t gains[KIND_COUNT] = {0}, close_count = 0, total = 0;
    for (uint32_t round = 0; round < (is_quick_run() ? 1 : 3) * STYLE_COUNT; round++) {
        double sight = random_double(&r, 10, 1000);
        test_camera camera = random_camera(&r, round % STYLE_COUNT, sight * (round % 2), sight);
        heed_view default_view = camera.view;
        default_view.margin = round % 5 == 4 ? (float)sight / 50 : 0;
        if (round % 7 == 6 && default_view.plane_count == 0) {
            CHECK_OK(heed_shadow_caster_planes(&default_view.camera, random_point(&r, 1), default_view.planes,
                                               &default_view.plane_count));
            default_view.camera = (heed_camera){0};
        }
        heed_view view = make_exact_view(default_view);
        volume space = make_volume(&view);
        generate_objects(&r, &camera, sight, &objects);
        for (kind which = 0; which < KIND_COUNT; which++) {
            heed_cull_def def = make_cull_def(&objects, which);
            uint8_t by_planes[COUNT / 8], mask[COUNT / 8];
            cull(&default_view, &def, by_planes);
            cull(&view, &def, mask);
            for (uint32_t i = 0; i < COUNT; i++, total++) {
                answer expected = compute_expected(&objects, which, i, &space);
                CHECK(is_allowed(has_bit(mask, i), expected) && has_bit(mask, i) <= has_bit(by_planes, i));
                gains[which] += has_bit(mask, i) != has_bit(by_planes, i);
                close_count += expected == TOO_CLOSE;
            }
            check_kernels(&view, def, mask);
            if (which == SPHERES) {
                check_group(&view, &objects, mask);
            }
        }
    }
    printf("    %u, %u and %u more hidden, %u of %u too close to call\n", gains[0], gains[1], gains[2], close_count,
           total);
    CHECK(gains[SPHERES] > 50 && gains[BOXES] > 50 && gains[TURNED_BOXES] > 50 && close_count < total / 10);
}

/// Rounded outward, so that it holds the point.
static heed_box make_bounding_box(point p) {
    heed_vec3 v = point_to_float(p);
    return (heed_box){{nextafterf(v.x, -INFINITY), nextafterf(v.y, -INFINITY), nextafterf(v.z, -INFINITY)},
                      {nextafterf(v.x, INFINITY), nextafterf(v.y, INFINITY), nextafterf(v.z, INFINITY)}};
}

/// Each object reaches just as far as a point of the view, at every scale.
static void what_barely_touches_is_kept(void) {
    static object_set objects;
    rng r = {2};
    for (uint32_t round = 0; round < 8 * STYLE_COUNT; round++) {
        double sight = random_scale(&r);
        test_camera camera = random_camera(&r, round % STYLE_COUNT, sight * random_double(&r, 0, 30), sight);
        heed_view view = make_exact_view(camera.view);
        heed_frustum frustum = make_frustum(&view);
        for (uint32_t i = 0; i < COUNT; i++) {
            point seen = random_visible_point(&r, &camera);
            heed_vec3 end = point_to_float(add_scaled(seen, random_direction(&r), sight * random_double(&r, 0, 2)));
            objects.spheres[i] = (heed_sphere){end, nextafterf((float)get_distance(to_point(end), seen), INFINITY)};
            objects.boxes[i] = heed_box_merge(make_bounding_box(seen), (heed_box){end, end});
            if (heed_frustum_intersects_point(&frustum, point_to_float(seen))) {
                CHECK(heed_frustum_touches_sphere(&frustum, objects.spheres[i]));
                CHECK(heed_frustum_touches_box(&frustum, objects.boxes[i]));
            }
        }
        uint8_t all[COUNT / 8];
        memset(all, 0xFF, sizeof all);
        check_kernels(&view, make_cull_def(&objects, SPHERES), all);
        check_kernels(&view, make_cull_def(&objects, BOXES), all);
    }
}

// ---- One shape at a time ----

static volume make_frustum_volume(const heed_frustum* frustum) {
    heed_view view = make_exact_view(heed_default_view());
    view.plane_count = 6;
    memcpy(view.planes, frustum->planes, sizeof frustum->planes);
    return make_volume(&view);
}

static void a_frustum_touches_spheres_and_boxes_exactly(void) {
    static object_set objects;
    rng r = {3};
    uint32_t gain = 0;
    for (camera_style style = 0; style < STYLE_COUNT; style++) {
        test_camera camera = random_camera(&r, style, 100, 100);
        heed_frustum frustum = make_frustum(&camera.view);
        volume space = make_frustum_volume(&frustum);
        generate_objects(&r, &camera, 100, &objects);
        for (uint32_t i = 0; i < COUNT; i++) {
            bool touches = heed_frustum_touches_sphere(&frustum, objects.spheres[i]);
            CHECK(is_allowed(touches, compute_expected(&objects, SPHERES, i, &space)));
            gain += touches != heed_frustum_intersects_sphere(&frustum, objects.spheres[i]);
            CHECK(is_allowed(heed_frustum_touches_box(&frustum, objects.boxes[i]),
                             compute_expected(&objects, BOXES, i, &space)));
        }
    }
    CHECK(gain > 50);
}

static double distance_to_both(const heed_frustum pair[2], double growth) {
    polytope both = {.count = 0};
    for (int i = 0; i < 2; i++) {
        volume space = make_frustum_volume(&pair[i]);
        for (uint32_t p = 0; p < space.count; p++) {
            polytope_add_plane(&both, space.planes[p], growth);
        }
    }
    return distance_to_polytope((point){0}, &both);
}

static void a_frustum_touches_another_exactly(void) {
    rng r = {4};
    uint32_t counts[2] = {0};
    for (uint32_t round = 0; round < 2000; round++) {
        heed_frustum pair[2];
        for (int i = 0; i < 2; i++) {
            test_camera camera = random_camera(&r, random_below(&r, STYLE_COUNT), 60, 100);
            pair[i] = make_frustum(&camera.view);
        }
        bool touches = heed_frustum_touches_frustum(&pair[0], &pair[1]);
        CHECK(touches ? distance_to_both(pair, 0.05) < INFINITY : distance_to_both(pair, 0) == INFINITY);
        CHECK(heed_frustum_touches_frustum(&pair[0], &pair[0]));
        counts[touches]++;
    }
    CHECK(counts[0] > 300 && counts[1] > 300);
}

static void cascades_touch_where_they_share_a_plane(void) {
    heed_view first = make_simple_view(), second = first;
    second.camera.lens.near_distance = 100;
    second.camera.lens.far_distance = INFINITY;
    heed_frustum a = make_frustum(&first), b = make_frustum(&second);
    CHECK(heed_frustum_touches_frustum(&a, &b));
    second.camera.lens.near_distance = 100.01f;
    b = make_frustum(&second);
    CHECK(!heed_frustum_touches_frustum(&a, &b));
}

/// 3.266 from an edge of make_simple_view, though only 2.83 outside each plane.
static const heed_sphere off_edge = {{14, 14, -10}, 3};

static void odd_shapes_touch_unless_they_are_surely_apart(void) {
    heed_lens lens;
    heed_frustum tilted;
    CHECK_OK(heed_lens_look_at((heed_vec3){0, 30, 0}, (heed_vec3){0, 26.58f, -9.397f}, (heed_vec3){0, 1, 0}, 1.047f,
                               1.78f, 0.1f, 100, &lens));
    CHECK_OK(heed_frustum_from_lens(&lens, &tilted));
    heed_box slab = {{-INFINITY, -90, -INFINITY}, {INFINITY, -80, INFINITY}};
    CHECK(heed_frustum_intersects_box(&tilted, slab) && !heed_frustum_touches_box(&tilted, slab));
    slab.max.y = -58;
    CHECK(heed_frustum_touches_box(&tilted, slab));

    heed_view view = make_simple_view();
    heed_frustum frustum = make_frustum(&view), broken = frustum;
    broken.planes[0].normal.x = NAN;
    CHECK(!heed_frustum_touches_sphere(&frustum, (heed_sphere){off_edge.center, -3}));
    CHECK(heed_frustum_touches_sphere(&frustum, (heed_sphere){off_edge.center, INFINITY}));
    CHECK(heed_frustum_touches_sphere(&frustum, (heed_sphere){{NAN, 14, -10}, 3}));
    CHECK(heed_frustum_touches_box(&frustum, (heed_box){{1, 1, -9}, {0, 0, -10}}));
    CHECK(heed_frustum_touches_sphere(NULL, off_edge) && heed_frustum_touches_box(NULL, unit_box));
    CHECK(heed_frustum_touches_sphere(&broken, off_edge) && heed_frustum_touches_frustum(&frustum, &broken));
    CHECK(heed_frustum_touches_frustum(NULL, &frustum) && heed_frustum_touches_frustum(&frustum, NULL));
}

// ---- In the layers ----

static void transformed_spheres_and_bad_bounds(void) {
    heed_view view = make_exact_view(make_simple_view());
    const heed_mat4 doubling = {{[0] = 2, [5] = 2, [10] = 2, [12] = 14, [13] = 14, [14] = -10}};
    const heed_sphere spheres[] = {{{0, 0, 0}, 1.5f}, {{0, 0, 0}, 1.65f}, {{NAN, 0, 0}, 1}, {{0, 0, 0}, -1.5f}};
    heed_cull_def def = heed_default_cull_def();
    def.count = COUNT_OF(spheres);
    def.spheres = spheres;
    def.transforms = &doubling;
    def.transform_stride = 0;
    uint8_t mask[COUNT / 8];
    cull(&view, &def, mask);
    CHECK_EQUAL(mask[0], 2 + 4);
}

static void a_world_explains_corners_and_honours_flags(void) {
    heed_world* world = create_world(make_banded_def());
    heed_view_id view = add_view(world, make_exact_view(make_simple_view()));
    heed_object_id apart = add_sphere_with_def(world, make_object_def(1, 0), off_edge),
                   behind = add_sphere_at(world, 0, 5);
    heed_object_id flagged = add_sphere_with_def(world, make_object_def(1, HEED_OBJECT_ALWAYS_VISIBLE), off_edge);
    update(world);
    CHECK(get_combined_state(world, apart) == HIDDEN_IN(1) && get_combined_state(world, flagged) == VISIBLE_IN(1));
    heed_explanation why = explain(world, view, apart);
    CHECK(why.cause == HEED_CAUSE_CORNER && why.state == HIDDEN_IN(1) && why.plane_distance < 0);
    CHECK_EQUAL(explain(world, view, behind).cause, HEED_CAUSE_PLANE);
    heed_view_stats stats = {.size = sizeof stats};
    CHECK_OK(heed_world_read_view_stats(world, view, &stats));
    CHECK(stats.culled_by_planes == 2 && stats.visible_count == 1);

    set_view(world, view, make_simple_view());
    heed_world_events events = update(world);
    CHECK(events.count == 1 && is_event(events.items[0], apart, HIDDEN_IN(1), VISIBLE_IN(1)));
    heed_world_destroy(world);
}

int main(void) {
    RUN(exact_views_hide_all_that_is_apart_and_nothing_else);
    RUN(what_barely_touches_is_kept);
    RUN(a_frustum_touches_spheres_and_boxes_exactly);
    RUN(a_frustum_touches_another_exactly);
    RUN(cascades_touch_where_they_share_a_plane);
    RUN(odd_shapes_touch_unless_they_are_surely_apart);
    RUN(transformed_spheres_and_bad_bounds);
    RUN(a_world_explains_corners_and_honours_flags);
}
