// The bulk transforms, against a reference in long doubles.
#include "world/fixture.h"
#include "world/transforms.h"

#include <float.h>

enum {
    /// More than one chunk, and not a multiple of any kernel's width.
    COUNT = 2003
};

static heed_mat4 transforms[COUNT];
static heed_sphere spheres[COUNT], world_spheres[COUNT];
static heed_box boxes[COUNT], world_boxes[COUNT];

/// Sheared and mirrored, with sizes from subnormal to nearly overflowing if `has_extremes`.
static void fill_inputs(uint64_t seed, bool has_extremes) {
    static const double extreme_scales[] = {0, 1e-42, 1e-25, 1, 1e15};
    rng r = {seed};
    for (uint32_t i = 0; i < COUNT; i++) {
        double scales[4];
        for (size_t k = 0; k < 4; k++) {
            scales[k] = has_extremes ? extreme_scales[random_below(&r, COUNT_OF(extreme_scales))] : random_scale(&r);
        }
        for (size_t k = 0; k < 16; k++) {
            transforms[i].m[k] = k % 4 == 3 ? NAN : (float)(random_double(&r, -1, 1) * scales[k / 12]);
        }
        heed_vec3 min = random_point(&r, scales[2]), size = random_point(&r, scales[3]);
        spheres[i] = (heed_sphere){min, size.x};
        boxes[i] = (heed_box){min, {min.x + fabsf(size.x), min.y + fabsf(size.y), min.z + fabsf(size.z)}};
    }
}

static void transform_inputs(uint32_t count) {
    CHECK_OK(heed_transform_spheres(spheres, count, sizeof *spheres, transforms, sizeof *transforms, world_spheres));
    CHECK_OK(heed_transform_boxes(boxes, count, sizeof *boxes, transforms, sizeof *transforms, world_boxes));
}

static long double get_component(heed_vec3 v, size_t axis) {
    const float components[] = {v.x, v.y, v.z};
    return components[axis];
}

/// One coordinate of the transformed point. Adds the magnitudes of its terms to `size`.
static long double transform_coordinate(const heed_mat4* transform, heed_vec3 local, size_t axis, long double* size) {
    long double sum = transform->m[12 + axis];
    *size += fabsl(sum);
    for (size_t from = 0; from < 3; from++) {
        long double term = get_component(local, from) * transform->m[4 * from + axis];
        sum += term;
        *size += fabsl(term);
    }
    return sum;
}

static void check_box(uint32_t i, bool checks_tightness) {
    for (size_t axis = 0; axis < 3; axis++) {
        long double low = INFINITY, high = -INFINITY, size = 0;
        for (uint32_t corner = 0; corner < 8; corner++) {
            heed_vec3 min = boxes[i].min, max = boxes[i].max;
            heed_vec3 local = {corner & 1 ? max.x : min.x, corner & 2 ? max.y : min.y, corner & 4 ? max.z : min.z};
            long double coordinate = transform_coordinate(&transforms[i], local, axis, &size);
            low = fminl(low, coordinate);
            high = fmaxl(high, coordinate);
        }
        long double min = get_component(world_boxes[i].min, axis), max = get_component(world_boxes[i].max, axis);
        CHECK(min <= low && max >= high);
        CHECK(!checks_tightness || (low - min <= 1e-6 * size && max - high <= 1e-6 * size));
    }
}

/// The single transform is held against the true scale in the geometry's tests.
static void check_sphere(uint32_t i, bool checks_tightness) {
    long double squared_error = 0, size = 0;
    for (size_t axis = 0; axis < 3; axis++) {
        long double error = transform_coordinate(&transforms[i], spheres[i].center, axis, &size) -
                            get_component(world_spheres[i].center, axis);
        squared_error += error * error;
    }
    heed_mat4 linear = transforms[i];
    linear.m[12] = linear.m[13] = linear.m[14] = 0;
    long double radius = heed_sphere_transform((heed_sphere){{0, 0, 0}, spheres[i].radius}, &linear).radius;
    CHECK(world_spheres[i].radius >= radius + sqrtl(squared_error));
    CHECK(!checks_tightness || world_spheres[i].radius <= radius * (1 + 3e-6) + 1e-6 * size);
}

static void results_enclose_the_transformed_bounds_tightly(void) {
    for (uint64_t seed = 0; seed < 10; seed++) {
        bool has_extremes = seed % 2 == 1;
        fill_inputs(seed, has_extremes);
        transform_inputs(COUNT);
        for (uint32_t i = 0; i < COUNT; i++) {
            check_box(i, !has_extremes);
            check_sphere(i, !has_extremes);
        }
    }
}

static bool have_same_bits(const void* a, const void* b, size_t size) {
    return memcmp(a, b, size) == 0;
}

static void insert_bad_inputs(void) {
    transforms[1].m[5] = NAN;
    transforms[600].m[12] = INFINITY;
    boxes[2].max.y = -FLT_MAX;
    spheres[2].radius = INFINITY;
    boxes[COUNT - 1].max.z = spheres[COUNT - 1].center.x = NAN;
}

static void bad_input_gives_the_result_of_a_single_transform(void) {
    fill_inputs(20, false);
    insert_bad_inputs();
    transform_inputs(COUNT);
    for (uint32_t i = 0; i < COUNT; i++) {
        if (i == 1 || i == 2 || i == 600 || i == COUNT - 1) {
            heed_sphere sphere = heed_sphere_transform(spheres[i], &transforms[i]);
            heed_box box = heed_box_transform(boxes[i], &transforms[i]);
            CHECK(have_same_bits(&world_spheres[i], &sphere, sizeof sphere));
            CHECK(have_same_bits(&world_boxes[i], &box, sizeof box));
            CHECK(heed_find_invalid_sphere(&sphere, 1, 0) == 0 && heed_find_invalid_box(&box, 1, 0) == 0);
        } else {
            check_box(i, true);
            check_sphere(i, true);
        }
    }
}

/// Copies the inputs to odd addresses and strides, and takes prefixes of every short length.
static void check_kernel_bits(heed_kernel kernel) {
    enum {
        STRIDE = sizeof(heed_mat4) + sizeof(heed_box) + 3
    };
    static char inputs[1 + COUNT * STRIDE], results[2 + COUNT * sizeof(heed_box)];
    for (heed_shape shape = 0; shape < HEED_SHAPE_COUNT; shape++) {
        size_t size = heed_shape_size(shape);
        const char* bounds = shape == HEED_SHAPE_SPHERE ? (const char*)spheres : (const char*)boxes;
        const char* expected = shape == HEED_SHAPE_SPHERE ? (const char*)world_spheres : (const char*)world_boxes;
        for (size_t i = 0; i < COUNT; i++) {
            memcpy(inputs + 1 + i * STRIDE, &transforms[i], sizeof(heed_mat4));
            memcpy(inputs + 1 + i * STRIDE + sizeof(heed_mat4), bounds + i * size, size);
        }
        for (uint32_t i = 0; i <= 20; i++) {
            uint32_t count = i < 20 ? i : COUNT;
            memset(results, 0x55, sizeof results);
            heed_transform_all_bounds(heed_get_world_kernels(kernel),
                                      (heed_transform_batch){shape, count, inputs + 1 + sizeof(heed_mat4), inputs + 1,
                                                             STRIDE, STRIDE, results + 1});
            CHECK(have_same_bits(results + 1, expected, count * size) && results[1 + count * size] == 0x55);
        }
    }
}

static void every_kernel_count_and_stride_gives_the_same_bits(void) {
    for (uint64_t seed = 30; seed < 32; seed++) {
        fill_inputs(seed, seed % 2 == 1);
        insert_bad_inputs();
        transform_inputs(COUNT);
        for_each_kernel(check_kernel_bits);
    }
}

static void a_stride_of_0_repeats_the_first_element(void) {
    static heed_box results[COUNT];
    fill_inputs(40, false);
    CHECK_OK(heed_transform_boxes(boxes, COUNT, 0, transforms, sizeof *transforms, results));
    for (uint32_t i = 0; i < COUNT; i++) {
        boxes[i] = boxes[0];
    }
    transform_inputs(COUNT);
    CHECK(have_same_bits(results, world_boxes, sizeof results));
    CHECK_OK(heed_transform_boxes(boxes, COUNT, sizeof *boxes, transforms, 0, results));
    CHECK(have_same_bits(&results[COUNT - 1], &world_boxes[0], sizeof *results));
}

static void bad_arguments_are_rejected(void) {
    heed_sphere result = {{1, 2, 3}, 4};
    CHECK_OK(heed_transform_spheres(NULL, 0, 0, NULL, 0, NULL));
    CHECK_EQUAL(heed_transform_spheres(NULL, 1, 0, transforms, 0, &result), HEED_ERROR_NULL_POINTER);
    CHECK_EQUAL(heed_transform_spheres(spheres, 1, 0, NULL, 0, &result), HEED_ERROR_NULL_POINTER);
    CHECK_EQUAL(heed_transform_boxes(boxes, 1, 0, transforms, 0, NULL), HEED_ERROR_NULL_POINTER);
    CHECK_EQUAL(heed_transform_spheres(spheres, 1, 15, transforms, 0, &result), HEED_ERROR_STRIDE);
    CHECK_EQUAL(heed_transform_spheres(spheres, 1, 0, transforms, 48, &result), HEED_ERROR_STRIDE);
    CHECK_EQUAL(heed_transform_spheres(spheres, UINT32_MAX, 0, transforms, 0, &result), HEED_ERROR_TOO_MANY_OBJECTS);
    CHECK(result.center.x == 1 && result.radius == 4);
}

int main(void) {
    RUN(results_enclose_the_transformed_bounds_tightly);
    RUN(bad_input_gives_the_result_of_a_single_transform);
    RUN(every_kernel_count_and_stride_gives_the_same_bits);
    RUN(a_stride_of_0_repeats_the_first_element);
    RUN(bad_arguments_are_rejected);
}
