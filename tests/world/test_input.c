// Bad input is rejected by name and changes nothing, and awkward input works.
#include "world/fixture.h"
#include "world/invariants.h"

#include <float.h>
#include <stdarg.h>

/// Two objects that one view sees, already updated.
typedef struct scene {
    heed_world* world;
    heed_view_id view;
    heed_object_id ids[2];
} scene;

static scene create_fixture(void) {
    scene s = {.world = create_world(make_banded_def())};
    s.view = add_view(s.world, make_simple_view());
    s.ids[0] = add_sphere_at(s.world, 0, -30);
    s.ids[1] = add_sphere_at(s.world, 0, -30);
    update(s.world);
    return s;
}

static void check_unchanged_and_destroy(const scene* s) {
    for (int i = 0; i < 2; i++) {
        heed_object object = get_object(s->world, s->ids[i]);
        CHECK(!object.is_box && object.sphere.center.x == 0 && object.sphere.center.z == -30);
        CHECK(object.layers == 1 && object.distance_scale == 1 && object.flags == 0 && object.user_data == 0);
        CHECK(!heed_world_get_events(s->world).items[i].change.removed);
    }
    heed_world_stats stats = heed_world_get_stats(s->world);
    CHECK(stats.object_count == 2 && stats.slot_count == 2 && stats.view_count == 1);
    CHECK(update(s->world).count == 0 && get_view_events(s->world, s->view).count == 0);
    heed_world_destroy(s->world);
}

/// The results end with -1.
static void check_all(int line, int expected, ...) {
    va_list results;
    va_start(results, expected);
    for (int result = va_arg(results, int); result >= 0; result = va_arg(results, int)) {
        check_near(__FILE__, line, "one of the results", result, expected, 0);
    }
    va_end(results);
}

/// The calls may run in any order.
#define CHECK_ALL(expected, ...) check_all(__LINE__, expected, __VA_ARGS__, -1)

#define CHECK_DEF_REJECTED(field, value, expected)                                                                     \
    do {                                                                                                               \
        heed_world_def def = make_banded_def();                                                                        \
        heed_world* world = NULL;                                                                                      \
        def.field = value;                                                                                             \
        CHECK_EQUAL(heed_world_create(&def, &world), expected);                                                        \
        CHECK(world == NULL);                                                                                          \
    } while (0)

static void bad_defs_are_rejected(void) {
    heed_kernel foreign = heed_kernel_is_supported(HEED_KERNEL_NEON) ? HEED_KERNEL_SSE2 : HEED_KERNEL_NEON;
    CHECK_DEF_REJECTED(size, 4, HEED_ERROR_STRUCT_SIZE);
    CHECK_DEF_REJECTED(kernel, foreign, HEED_ERROR_UNSUPPORTED_KERNEL);
    CHECK_DEF_REJECTED(workers.worker_count, 2, HEED_ERROR_INCOMPLETE_HOOKS);
    CHECK_DEF_REJECTED(allocator.release, make_test_allocator(NULL).release, HEED_ERROR_INCOMPLETE_HOOKS);
    CHECK_DEF_REJECTED(bands.distances, NULL, HEED_ERROR_NULL_POINTER);
    CHECK_DEF_REJECTED(box_capacity, HEED_MAX_OBJECTS + 1, HEED_ERROR_TOO_MANY_OBJECTS);
}

static void a_null_world_is_rejected(void) {
    heed_object_def def = heed_default_object_def();
    heed_view view = make_simple_view();
    heed_page page = heed_default_page();
    heed_object_id id = {0, 1};
    heed_view_id view_id = {0, 1};
    CHECK_ALL(HEED_ERROR_NULL_POINTER, heed_world_reserve(NULL, 1, 1), heed_world_set_bands(NULL, &(heed_bands){0}),
              heed_world_update(NULL), heed_world_optimize(NULL), heed_world_shift(NULL, (heed_vec3){0}),
              heed_world_add_sphere(NULL, &def, make_sphere(0, 0), &id), heed_world_remove_object(NULL, id),
              heed_world_move_sphere(NULL, id, make_sphere(0, 0)), heed_world_set_layers(NULL, &id, &def.layers, 1, 0),
              heed_world_add_view(NULL, &view, 0, &view_id), heed_world_set_view(NULL, view_id, &view),
              heed_world_remove_view(NULL, view_id), heed_world_get_state(NULL, HEED_COMBINED, id, &(heed_state){0}),
              heed_world_query(NULL, HEED_COMBINED, (heed_filter){0}, &page),
              heed_world_query_box(NULL, (heed_box){0}, &page));
    CHECK(!heed_world_has_object(NULL, id) && heed_world_get_events(NULL).count == 0);
    CHECK_EQUAL(heed_world_get_stats(NULL).object_count, 0);
    heed_world_destroy(NULL);
}

static void null_pointers_are_rejected_unless_there_is_nothing_to_point_at(void) {
    scene s = create_fixture();
    heed_world* w = s.world;
    heed_world_def world_def = make_banded_def();
    heed_object_def def = heed_default_object_def();
    heed_view view = make_simple_view();
    heed_page page = heed_default_page();
    CHECK_ALL(HEED_ERROR_NULL_POINTER, heed_world_create(NULL, &w), heed_world_create(&world_def, NULL),
              heed_world_set_bands(w, NULL), heed_world_add_sphere(w, NULL, make_sphere(0, 0), s.ids),
              heed_world_add_sphere(w, &def, make_sphere(0, 0), NULL),
              heed_world_add_boxes(w, &def, NULL, 1, 0, NULL, s.ids), heed_world_remove_objects(w, NULL, 1),
              heed_world_move_spheres(w, s.ids, NULL, 1, 0), heed_world_move_boxes(w, NULL, &(heed_box){0}, 1, 0),
              heed_world_set_layers(w, s.ids, NULL, 1, 0), heed_world_set_distance_scales(w, s.ids, NULL, 1, 0),
              heed_world_set_flags(w, s.ids, NULL, 1, 0), heed_world_set_user_data(w, s.ids, NULL, 1, 0),
              heed_world_get_objects(w, s.ids, 1, NULL), heed_world_get_distances(w, (heed_vec3){0}, s.ids, 1, NULL),
              heed_world_add_view(w, NULL, 0, &s.view), heed_world_add_view(w, &view, 0, NULL),
              heed_world_set_view(w, s.view, NULL), heed_world_get_view(w, s.view, NULL),
              heed_world_get_view_events(w, s.view, NULL), heed_world_get_state(w, s.view, s.ids[0], NULL),
              heed_world_query(w, s.view, (heed_filter){0}, NULL),
              heed_world_query_by_band(w, s.view, (heed_filter){0}, &page, NULL),
              heed_world_query_frustum(w, NULL, &page), heed_world_read_stats(w, NULL),
              heed_world_read_view_stats(w, s.view, NULL), heed_world_explain(w, s.view, s.ids[0], NULL));
    CHECK_ALL(HEED_OK, heed_world_add_boxes(w, &def, NULL, 0, 0, NULL, NULL), heed_world_remove_objects(w, NULL, 0),
              heed_world_move_spheres(w, NULL, NULL, 0, 0), heed_world_set_flags(w, NULL, NULL, 0, 0),
              heed_world_get_states(w, s.view, NULL, 0, NULL));
    check_unchanged_and_destroy(&s);
}

static void structs_must_state_their_size(void) {
    scene s = create_fixture();
    CHECK_ALL(HEED_ERROR_STRUCT_SIZE, heed_world_add_sphere(s.world, &(heed_object_def){0}, make_sphere(0, 0), s.ids),
              heed_world_add_view(s.world, &(heed_view){0}, 0, &s.view),
              heed_world_set_view(s.world, s.view, &(heed_view){0}),
              heed_world_get_view(s.world, s.view, &(heed_view){0}),
              heed_world_query_sphere(s.world, make_sphere(0, 0), &(heed_page){0}),
              heed_world_read_stats(s.world, &(heed_world_stats){0}),
              heed_world_read_view_stats(s.world, s.view, &(heed_view_stats){0}),
              heed_world_explain(s.world, s.view, s.ids[0], &(heed_explanation){0}));
    check_unchanged_and_destroy(&s);
}

/// In each batch, the bad bounds follow good ones.
static void check_bounds_rejected(heed_sphere sphere, heed_box box, heed_result expected) {
    scene s = create_fixture();
    heed_object_def def = heed_default_object_def();
    heed_page page = heed_default_page();
    const heed_sphere spheres[] = {make_sphere(5, 5), sphere};
    const heed_box boxes[] = {heed_box_from_sphere(make_sphere(5, 5)), box};
    CHECK_ALL(expected, heed_world_add_spheres(s.world, &def, spheres, 2, sizeof sphere, NULL, s.ids),
              heed_world_add_boxes(s.world, &def, boxes, 2, sizeof box, NULL, s.ids),
              heed_world_move_spheres(s.world, s.ids, spheres, 2, sizeof sphere),
              heed_world_move_boxes(s.world, s.ids, boxes, 2, sizeof box),
              heed_world_query_sphere(s.world, sphere, &page), heed_world_query_box(s.world, box, &page));
    check_unchanged_and_destroy(&s);
}

static void bad_bounds_are_rejected_with_their_whole_batch(void) {
    const float edge_cases[] = {NAN, INFINITY, -INFINITY};
    for (size_t i = 0; i < 6 * COUNT_OF(edge_cases); i++) {
        float s[4] = {0}, b[6] = {0};
        s[i % 6 % 4] = b[i % 6] = edge_cases[i / 6];
        check_bounds_rejected((heed_sphere){{s[0], s[1], s[2]}, s[3]},
                              (heed_box){{b[0], b[1], b[2]}, {b[3], b[4], b[5]}}, HEED_ERROR_NOT_FINITE);
    }
    for (int axis = 0; axis < 3; axis++) {
        heed_box box = {.min = {(float)(axis == 0), (float)(axis == 1), (float)(axis == 2)}};
        check_bounds_rejected((heed_sphere){.radius = -1}, box, HEED_ERROR_INVERTED_BOUNDS);
    }
}

static void bad_properties_and_ids_are_rejected_with_their_whole_batch(void) {
    scene s = create_fixture();
    heed_world* w = s.world;
    const float bad_scales[] = {-1, NAN, INFINITY};
    for (size_t i = 0; i < COUNT_OF(bad_scales); i++) {
        heed_object_def def = heed_default_object_def();
        def.distance_scale = bad_scales[i];
        CHECK_ALL(HEED_ERROR_DISTANCE_SCALE, heed_world_add_sphere(w, &def, make_sphere(0, 0), s.ids),
                  heed_world_set_distance_scales(w, s.ids, (float[]){2, bad_scales[i]}, 2, sizeof(float)));
    }
    heed_object_def def = make_object_def(1, 4);
    CHECK_ALL(HEED_ERROR_UNKNOWN_OPTION, heed_world_add_sphere(w, &def, make_sphere(0, 0), s.ids),
              heed_world_set_flags(w, s.ids, (uint32_t[]){1, 4}, 2, sizeof(uint32_t)));

    const heed_object_id one_null[] = {s.ids[0], {0}}, one_twice[] = {s.ids[0], s.ids[1], s.ids[0]};
    CHECK_ALL(HEED_ERROR_NO_SUCH_OBJECT, heed_world_remove_objects(w, one_null, 2),
              heed_world_move_boxes(w, one_null, &(heed_box){0}, 2, 0),
              heed_world_set_layers(w, one_null, &(uint32_t){2}, 2, 0),
              heed_world_set_user_data(w, one_null, &(uint64_t){2}, 2, 0));
    CHECK_EQUAL(heed_world_remove_objects(w, one_twice, 3), HEED_ERROR_DUPLICATE_ID);

    def.flags = 0;
    CHECK_ALL(HEED_ERROR_TOO_MANY_OBJECTS, heed_world_reserve(w, HEED_MAX_OBJECTS, 1),
              heed_world_reserve(w, UINT32_MAX, 2), heed_world_remove_objects(w, s.ids, HEED_MAX_OBJECTS + 1),
              heed_world_add_boxes(w, &def, &(heed_box){0}, HEED_MAX_OBJECTS + 1, 0, NULL, s.ids),
              heed_world_move_boxes(w, s.ids, &(heed_box){0}, HEED_MAX_OBJECTS + 1, 0));
    check_unchanged_and_destroy(&s);
}

#define CHECK_VIEW_REJECTED(s, field, value, expected)                                                                 \
    do {                                                                                                               \
        heed_view bad = make_view_at(500, HEED_COUNTS_BOTH);                                                           \
        bad.field = value;                                                                                             \
        CHECK_ALL(expected, heed_world_add_view((s).world, &bad, 0, &(s).view),                                        \
                  heed_world_set_view((s).world, (s).view, &bad));                                                     \
    } while (0)

static void bad_views_are_rejected(void) {
    scene s = create_fixture();
    CHECK_VIEW_REJECTED(s, reference.y, NAN, HEED_ERROR_NOT_FINITE);
    CHECK_VIEW_REJECTED(s, margin, -1, HEED_ERROR_MARGIN);
    CHECK_VIEW_REJECTED(s, distance_scale, -1, HEED_ERROR_DISTANCE_SCALE);
    CHECK_VIEW_REJECTED(s, counts, 4, HEED_ERROR_UNKNOWN_OPTION);
    CHECK_VIEW_REJECTED(s, plane_count, 1, HEED_ERROR_CAMERA_AND_PLANES);
    CHECK_VIEW_REJECTED(s, plane_count, HEED_MAX_PLANES + 1, HEED_ERROR_TOO_MANY_PLANES);
    CHECK_VIEW_REJECTED(s, camera.lens.far_distance, 0, HEED_ERROR_CLIP_DISTANCES);

    heed_view view = make_simple_view();
    heed_view_id quiet;
    CHECK_EQUAL(heed_world_add_view(s.world, &view, 2, &quiet), HEED_ERROR_UNKNOWN_OPTION);
    CHECK_OK(heed_world_add_view(s.world, &view, 0, &quiet));
    CHECK_EQUAL(heed_world_get_view_events(s.world, quiet, &(heed_world_events){0}), HEED_ERROR_NO_VIEW_EVENTS);
    CHECK_OK(heed_world_remove_view(s.world, quiet));
    check_unchanged_and_destroy(&s);
}

static void bad_bands_filters_and_points_are_rejected(void) {
    scene s = create_fixture();
    heed_world* w = s.world;
    const float ascending[] = {40, 60}, descending[] = {60, 40}, hysteresis[] = {1, -1};
    CHECK_EQUAL(heed_world_set_bands(w, &(heed_bands){descending, NULL, 2, 0}), HEED_ERROR_THRESHOLD_ORDER);
    CHECK_EQUAL(heed_world_set_bands(w, &(heed_bands){ascending, hysteresis, 2, 0}), HEED_ERROR_HYSTERESIS);
    CHECK_EQUAL(heed_world_set_bands(w, &(heed_bands){ascending, NULL, 127, 0}), HEED_ERROR_TOO_MANY_THRESHOLDS);

    heed_page page = heed_default_page();
    CHECK_EQUAL(heed_world_query(w, s.view, (heed_filter){3, 0, 0}, &page), HEED_ERROR_UNKNOWN_OPTION);
    CHECK_EQUAL(heed_world_query(w, s.view, heed_band_filter(HEED_VISIBLE, 2, 1), &page), HEED_ERROR_BAND_RANGE);
    CHECK_ALL(HEED_ERROR_NOT_FINITE, heed_world_shift(w, (heed_vec3){1, NAN, 0}),
              heed_world_get_distances(w, (heed_vec3){INFINITY, 0, 0}, s.ids, 1, &(float){0}),
              heed_world_query_frustum(w, &(heed_frustum){.planes[5].offset = NAN}, &page));
    check_unchanged_and_destroy(&s);
}

// ---- Memory ----

/// Repeats a call with each of its allocations failing in turn, until it goes through.
#define SURVIVE_EACH_FAILURE(tracker, world, call)                                                                     \
    for (uint32_t nth = 1;; nth++) {                                                                                   \
        heed_world_stats before = heed_world_get_stats(world);                                                         \
        (tracker).fail_in = nth;                                                                                       \
        heed_result result = call;                                                                                     \
        (tracker).fail_in = 0;                                                                                         \
        if (result == HEED_OK) {                                                                                       \
            CHECK(nth > 1);                                                                                            \
            break;                                                                                                     \
        }                                                                                                              \
        CHECK_EQUAL(result, HEED_ERROR_OUT_OF_MEMORY);                                                                 \
        check_allocation_failure(world, before);                                                                       \
    }

static void check_allocation_failure(heed_world* world, heed_world_stats before) {
    heed_world_stats after = heed_world_get_stats(world);
    CHECK(after.object_count == before.object_count && after.resting_count == before.resting_count);
    CHECK(after.slot_count == before.slot_count && after.view_count == before.view_count);
    if (world != NULL) {
        check_invariants(world);
    }
}

static void any_allocation_may_fail(void) {
    enum {
        COUNT = 3000
    };
    static heed_object_id ids[COUNT];
    allocation_tracker tracker = {0};
    heed_world_def def = make_banded_def();
    def.allocator = make_test_allocator(&tracker);
    def.sphere_capacity = def.box_capacity = 10;
    heed_world* world = NULL;
    heed_view view = make_simple_view();
    heed_view_id view_id;
    heed_object_def object = make_object_def(1, HEED_OBJECT_STATIC);
    heed_sphere sphere = make_sphere(0, -30);
    heed_box box = heed_box_from_sphere(sphere);
    SURVIVE_EACH_FAILURE(tracker, world, heed_world_create(&def, &world));
    SURVIVE_EACH_FAILURE(tracker, world, heed_world_add_view(world, &view, HEED_VIEW_EVENTS, &view_id));
    SURVIVE_EACH_FAILURE(tracker, world, heed_world_add_spheres(world, &object, &sphere, COUNT, 0, NULL, ids));
    SURVIVE_EACH_FAILURE(tracker, world, heed_world_optimize(world));
    CHECK(update(world).count == COUNT && get_combined_state(world, ids[0]) == VISIBLE_IN(1));
    SURVIVE_EACH_FAILURE(tracker, world, heed_world_move_boxes(world, ids, &box, COUNT / 2, 0));
    SURVIVE_EACH_FAILURE(tracker, world, heed_world_reserve(world, 2 * COUNT, 2 * COUNT));
    CHECK(get_view_events(world, view_id).count == COUNT && update(world).count == 0);
    heed_world_destroy(world);
    CHECK_EQUAL(tracker.bytes, 0);
}

static void what_is_reserved_needs_no_more_memory(void) {
    enum {
        COUNT = 5000
    };
    static heed_object_id ids[COUNT];
    allocation_tracker tracker = {0};
    heed_world_def def = make_banded_def();
    def.allocator = make_test_allocator(&tracker);
    def.sphere_capacity = COUNT;
    heed_world* world = create_world(def);
    add_view(world, make_simple_view());
    uint32_t allocation_count = tracker.allocation_count;
    rng r = {1};
    scatter_spheres(world, &r, HEED_OBJECT_STATIC, 0, 200, COUNT, ids);
    for (uint32_t frame = 0; frame < 300; frame++) {
        update(world);
        heed_object_id* replaced = ids + frame * 100 % COUNT;
        CHECK_OK(heed_world_remove_objects(world, replaced, 100));
        scatter_spheres(world, &r, HEED_OBJECT_STATIC, 0, 200, 100, replaced);
    }
    CHECK_EQUAL(tracker.allocation_count, allocation_count);
    heed_world_destroy(world);
}

/// Copies a value to an odd address. Each use has its own buffer.
#define MISALIGNED(value) memcpy((char*)(uint64_t[1 + sizeof(value) / 4]){0} + 1, &(value), sizeof(value))

static void arrays_need_no_alignment(void) {
    heed_world* world = create_world(make_banded_def());
    add_view(world, make_simple_view());
    heed_object_def def = heed_default_object_def();
    heed_sphere sphere = make_sphere(0, 30);
    heed_box box = {{0, 0, -9}, {1, 1, -8}};
    heed_object object = {.user_data = 77, .layers = 6, .distance_scale = 2, .flags = HEED_OBJECT_STATIC};
    heed_object_id id = {0};
    void* ids = MISALIGNED(id);
    CHECK_OK(heed_world_add_spheres(world, &def, MISALIGNED(sphere), 1, 17, MISALIGNED(object.user_data), ids));
    CHECK_ALL(HEED_OK, heed_world_move_boxes(world, ids, MISALIGNED(box), 1, 25),
              heed_world_set_layers(world, ids, MISALIGNED(object.layers), 1, 5),
              heed_world_set_distance_scales(world, ids, MISALIGNED(object.distance_scale), 1, 5),
              heed_world_set_flags(world, ids, MISALIGNED(object.flags), 1, 5),
              heed_world_set_user_data(world, ids, MISALIGNED(object.user_data), 1, 9));
    update(world);

    heed_state state;
    heed_object blank = {0};
    void* output = MISALIGNED(blank);
    object.is_box = true;
    object.box = box;
    CHECK(heed_world_get_states(world, HEED_COMBINED, ids, 1, &state) == HEED_OK && state == VISIBLE_IN(1));
    CHECK_OK(heed_world_get_objects(world, ids, 1, output));
    CHECK(memcmp(output, MISALIGNED(object), sizeof object) == 0);
    float distance = 8;
    CHECK_OK(heed_world_get_distances(world, (heed_vec3){0}, ids, 1, output));
    CHECK(memcmp(output, MISALIGNED(distance), sizeof distance) == 0);

    heed_page page = make_slot_page(MISALIGNED(id), 1);
    page.ids = MISALIGNED(id);
    page.user_data = output;
    CHECK_OK(heed_world_query_box(world, box, &page));
    CHECK(page.count == 1 && memcmp(page.ids, ids, sizeof id) == 0);
    CHECK(memcmp(output, &object.user_data, sizeof object.user_data) == 0);
    CHECK_OK(heed_world_remove_objects(world, ids, 1));
    heed_world_destroy(world);
}

static void bounds_too_large_to_measure_harm_no_other(void) {
    heed_world* world = create_world(make_banded_def());
    add_view(world, make_simple_view());
    heed_object_def def = make_object_def(1, HEED_OBJECT_STATIC);
    heed_object_id vast = add_sphere_with_def(world, def, (heed_sphere){{FLT_MAX, -FLT_MAX, 0}, FLT_MAX});
    heed_object_id ordinary = add_sphere_with_def(world, def, make_sphere(0, 30));
    CHECK_OK(heed_world_optimize(world));
    update(world);
    CHECK(get_combined_state(world, vast) == VISIBLE_IN(0) && get_combined_state(world, ordinary) == HIDDEN_IN(1));
    heed_world_destroy(world);
}

int main(void) {
    RUN(bad_defs_are_rejected);
    RUN(a_null_world_is_rejected);
    RUN(null_pointers_are_rejected_unless_there_is_nothing_to_point_at);
    RUN(structs_must_state_their_size);
    RUN(bad_bounds_are_rejected_with_their_whole_batch);
    RUN(bad_properties_and_ids_are_rejected_with_their_whole_batch);
    RUN(bad_views_are_rejected);
    RUN(bad_bands_filters_and_points_are_rejected);
    RUN(any_allocation_may_fail);
    RUN(what_is_reserved_needs_no_more_memory);
    RUN(arrays_need_no_alignment);
    RUN(bounds_too_large_to_measure_harm_no_other);
}
