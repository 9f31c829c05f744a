// Floats from the ends of the range, in each field that takes one, with and without the CPU flushing denormals.
#include "occlusion/fixture.h"
#include "world/invariants.h"

#include <float.h>

#ifdef __SSE__
#include <xmmintrin.h>
#endif

static const float edge_cases[] = {NAN,     INFINITY, -INFINITY, FLT_MAX,      -FLT_MAX,      2e19f, -1,
                                   FLT_MIN, 1e-23f,   -0.0f,     FLT_TRUE_MIN, -FLT_TRUE_MIN, 0};

static void set_float(void* floats, size_t index, float value) {
    memcpy((char*)floats + index * sizeof value, &value, sizeof value);
}

static heed_state cull_one(const heed_view* view, heed_cull_def def, heed_kernel kernel) {
    def.count = 1;
    def.kernel = kernel;
    def.bands = make_banded_def().bands;
    heed_state state = 0;
    heed_buckets buckets;
    heed_cull_stats stats = {.size = sizeof stats};
    CHECK_OK(heed_cull_to_bands(view, &def, &state, &(uint32_t){0}, &buckets, &stats));
    return state;
}

static heed_state cull_with_every_kernel(const heed_view* view, heed_cull_def def) {
    heed_state state = cull_one(view, def, HEED_KERNEL_SCALAR);
    for (heed_kernel kernel = HEED_KERNEL_SSE2; kernel <= HEED_KERNEL_AVX512; kernel++) {
        CHECK(!heed_kernel_is_supported(kernel) || cull_one(view, def, kernel) == state);
    }
    return state;
}

/// The stateless calls take anything. A world rejects what they cannot test, and agrees with them on the rest.
static void odd_bounds_are_visible_or_rejected(void) {
    heed_world* world = create_world(make_banded_def());
    heed_view view = make_simple_view();
    add_view(world, view);
    heed_object_def object = make_object_def(1, HEED_OBJECT_STATIC);
    for (size_t i = 0; i < COUNT_OF(edge_cases) * 10; i++) {
        float odd = edge_cases[i / 10];
        bool is_box = i % 10 >= 4;
        heed_sphere sphere = make_sphere(0, -30);
        heed_box box = heed_box_from_sphere(sphere);
        set_float(is_box ? (void*)&box : (void*)&sphere, is_box ? i % 10 - 4 : i % 10, odd);
        heed_cull_def def = heed_default_cull_def();
        def.spheres = is_box ? NULL : &sphere;
        def.boxes = is_box ? &box : NULL;
        heed_state state = cull_with_every_kernel(&view, def);
        bool is_inverted = box.min.x > box.max.x || box.min.y > box.max.y || box.min.z > box.max.z;
        CHECK(!(isnan(odd) || is_inverted) || state == VISIBLE_IN(0));

        heed_object_id id = {0};
        heed_result result =
            is_box ? heed_world_add_box(world, &object, box, &id) : heed_world_add_sphere(world, &object, sphere, &id);
        CHECK_EQUAL(result, !isfinite(odd)                     ? HEED_ERROR_NOT_FINITE
                            : is_inverted || sphere.radius < 0 ? HEED_ERROR_INVERTED_BOUNDS
                                                               : HEED_OK);
        CHECK_OK(heed_world_optimize(world));
        CHECK_EQUAL(update(world).count, result == HEED_OK);
        CHECK(result != HEED_OK || get_combined_state(world, id) == state);
    }
    check_invariants(world);
    heed_world_destroy(world);
}

/// Whatever the scale, the origin goes to the middle of the screen.
static void a_singular_or_odd_transform_never_hides_what_it_leaves_in_view(void) {
    heed_view view = make_simple_view();
    heed_sphere sphere = make_sphere(0, 0);
    heed_box box = heed_box_from_sphere(sphere);
    for (size_t i = 0; i < COUNT_OF(edge_cases) * 8; i++) {
        heed_mat4 transform = make_translation(0, 0, -30);
        for (size_t axis = 0; axis < 3; axis++) {
            transform.m[5 * axis] = i >> axis & 1 ? edge_cases[i / 8] : 0;
        }
        heed_cull_def def = heed_default_cull_def();
        def.transforms = &transform;
        def.spheres = &sphere;
        CHECK(heed_state_is_visible(cull_with_every_kernel(&view, def)));
        def.spheres = NULL;
        def.boxes = &box;
        CHECK(heed_state_is_visible(cull_with_every_kernel(&view, def)));
    }
}

/// The wall starts at a depth of 10, and no scale of X or Y brings it nearer.
static void a_singular_or_odd_occluder_hides_nothing_before_it(void) {
    heed_scene* scene = create_scene();
    heed_occluder_id id = add_wall(scene, make_wall(-5, 5, -10));
    for (size_t i = 0; i < COUNT_OF(edge_cases) * 3; i++) {
        float odd = edge_cases[i / 3];
        heed_mat4 transform = make_translation(0, 0, 0);
        transform.m[0] = i % 3 != 0 ? odd : 1;
        transform.m[5] = i % 3 != 1 ? odd : 1;
        CHECK_OK(heed_scene_move_occluder(scene, id, NULL));
        CHECK_EQUAL(heed_scene_move_occluder(scene, id, &transform), isfinite(odd) ? HEED_OK : HEED_ERROR_NOT_FINITE);
        CHECK(!scene_hides(scene, make_sphere(0, -8)));
        CHECK(!(fabsf(odd) < 1e-9f) || !scene_hides(scene, make_sphere(0, -30)));
        CHECK(isfinite(odd) || scene_hides(scene, make_sphere(0, -30)));
    }
    heed_scene_destroy(scene);
}

/// An object that fills all space is visible to any camera that is accepted.
static void an_odd_camera_is_rejected_or_sees_what_surrounds_it(void) {
    heed_mat4 projection;
    CHECK_OK(heed_mat4_perspective(1, 1, 1, 100, HEED_DEPTH_ZERO_TO_ONE, &projection));
    heed_scene* scene = create_scene();
    add_wall(scene, make_wall(-50, 50, -10));
    heed_depth_buffer* buffer = create_buffer(HEED_KERNEL_BEST);
    heed_box everything = {{-FLT_MAX, -FLT_MAX, -FLT_MAX}, {FLT_MAX, FLT_MAX, FLT_MAX}};
    for (size_t i = 0; i < COUNT_OF(edge_cases) * 24; i++) {
        float odd = edge_cases[i / 24];
        size_t float_index = i % 24;
        heed_mat4 matrix = projection;
        // One element, one row or one column.
        for (size_t k = 0; k < 16; k++) {
            matrix.m[k] =
                float_index == k || float_index == 16 + k / 4 || float_index == 20 + k % 4 ? odd : matrix.m[k];
        }
        heed_view view = heed_matrix_view(&matrix, HEED_DEPTH_ZERO_TO_ONE, (heed_vec3){0, 0, 0});
        view.resolution = (heed_resolution){32, 32};
        heed_result result = heed_depth_buffer_draw(buffer, scene, &view);
        CHECK(isfinite(odd) ? result == HEED_OK || result == HEED_ERROR_EMPTY_MATRIX : result == HEED_ERROR_NOT_FINITE);
        if (result == HEED_OK) {
            heed_cull_def def = heed_default_cull_def();
            def.boxes = &everything;
            def.depth_buffer = buffer;
            CHECK_EQUAL(cull_with_every_kernel(&view, def), VISIBLE_IN(0));
        }
    }
    heed_depth_buffer_destroy(buffer);
    heed_scene_destroy(scene);
}

/// Down to where the coordinates themselves are denormal.
static void a_tiny_world_hides_nothing_in_view(void) {
    for (int exponent = -40; exponent >= -149; exponent--) {
        float unit = ldexpf(1, exponent);
        heed_view view = make_simple_view();
        view.camera.lens.near_distance = 0;
        heed_world_def def = heed_default_world_def();
        def.bands = (heed_bands){.distances = (float[]){9 * unit}, .count = 1};
        heed_world* world = create_world(def);
        add_view(world, view);
        // It pokes into the view, and into the nearer band.
        heed_sphere sphere = {{9 * unit, 0, -6 * unit}, 3 * unit};
        heed_object_id ids[70];
        heed_object_def object = make_object_def(1, HEED_OBJECT_STATIC);
        CHECK_OK(heed_world_add_spheres(world, &object, &sphere, COUNT_OF(ids), 0, NULL, ids));
        CHECK_OK(heed_world_optimize(world));
        heed_object_id box = add_box(world, heed_box_from_sphere(sphere));
        CHECK(update(world).count == COUNT_OF(ids) + 1);
        CHECK_EQUAL(update(world).count, 0);
        CHECK_EQUAL(get_combined_state(world, ids[0]), VISIBLE_IN(0));
        CHECK_EQUAL(get_combined_state(world, box), VISIBLE_IN(0));
        heed_world_destroy(world);
    }
}

static void what_is_too_far_to_measure_is_not_occluded_in_the_tree_either(void) {
    heed_world* world = create_world(make_banded_def());
    add_wall(heed_world_get_scene(world), make_wall(-5, 5, -10));
    heed_view view = make_occluding_view();
    heed_view_id id = add_view(world, view);
    heed_object_id resting = add_sphere_with_def(world, make_object_def(1, HEED_OBJECT_STATIC), make_sphere(0, -30));
    CHECK_OK(heed_world_optimize(world));
    heed_object_id moving = add_sphere_at(world, 0, -30);
    CHECK(update(world).count == 2 && get_combined_state(world, resting) == HIDDEN_IN(1));
    view.reference.x = 1e37f;
    set_view(world, id, view);
    update(world);
    CHECK_EQUAL(get_combined_state(world, moving), VISIBLE_IN(0));
    CHECK_EQUAL(get_combined_state(world, resting), VISIBLE_IN(0));
    heed_world_destroy(world);
}

static void run_all(void) {
    RUN(what_is_too_far_to_measure_is_not_occluded_in_the_tree_either);
    RUN(odd_bounds_are_visible_or_rejected);
    RUN(a_singular_or_odd_transform_never_hides_what_it_leaves_in_view);
    RUN(a_singular_or_odd_occluder_hides_nothing_before_it);
    RUN(an_odd_camera_is_rejected_or_sees_what_surrounds_it);
    RUN(a_tiny_world_hides_nothing_in_view);
}

int main(void) {
    run_all();
#ifdef __SSE__
    enum {
        FLUSH_TO_ZERO = 0x8000,
        DENORMALS_ARE_ZERO = 0x40,
    };
    _mm_setcsr(_mm_getcsr() | FLUSH_TO_ZERO);
    run_all();
    _mm_setcsr(_mm_getcsr() | DENORMALS_ARE_ZERO);
    run_all();
#elif defined(__aarch64__)
    uint64_t control;
    __asm__ volatile("mrs %0, fpcr" : "=r"(control));
    __asm__ volatile("msr fpcr, %0" : : "r"(control | 1u << 24)); // Flush to zero.
    run_all();
#endif
    return 0;
}
