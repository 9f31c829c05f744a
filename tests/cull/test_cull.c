#include "support/cameras.h"
#include "support/check.h"
#include "support/hosts.h"

#include <float.h>

static const heed_mat4 identity = {{[0] = 1, [5] = 1, [10] = 1, [15] = 1}};

/// The state of one object in make_simple_view, with thresholds at 10 and 50.
static heed_state classify_one(const heed_sphere* sphere, const heed_box* box, const heed_mat4* transform,
                               heed_kernel kernel, uint32_t invalid_count) {
    heed_view view = make_simple_view();
    heed_cull_def def = heed_default_cull_def();
    def.count = 1;
    def.spheres = sphere;
    def.boxes = box;
    def.transforms = transform;
    def.bands = (heed_bands){.distances = (float[]){10, 50}, .count = 2};
    def.kernel = kernel;
    heed_state state;
    uint32_t index;
    heed_buckets buckets;
    heed_cull_stats stats = {.size = sizeof stats};
    CHECK_OK(heed_cull_to_bands(&view, &def, &state, &index, &buckets, &stats));
    CHECK_EQUAL(stats.invalid_count, invalid_count);
    CHECK_EQUAL(stats.kernel, kernel);
    CHECK_OK(heed_cull_to_indices(&view, &def, &index, &stats));
    CHECK_EQUAL(stats.visible_count, heed_state_is_visible(state));
    CHECK_EQUAL(stats.invalid_count, invalid_count);
    return state;
}

static void check_shapes(heed_kernel kernel) {
    heed_box floor = {{-900, -3, -900}, {900, -3, 900}};
    CHECK_EQUAL(classify_one(NULL, &floor, NULL, kernel, 0), HEED_STATE_VISIBLE);
    heed_box wall = {{-900, -900, 12}, {900, 900, 13}};
    heed_sphere around_wall = heed_sphere_from_box(wall);
    CHECK_EQUAL(classify_one(&around_wall, NULL, NULL, kernel, 0), HEED_STATE_VISIBLE);
    CHECK_EQUAL(classify_one(&around_wall, &wall, NULL, kernel, 0), 1);
    heed_sphere sphere = {{36, 0, -20}, 10};
    heed_box around_sphere = heed_box_from_sphere(sphere);
    CHECK_EQUAL(classify_one(NULL, &around_sphere, NULL, kernel, 0), HEED_STATE_VISIBLE | 1);
    CHECK_EQUAL(classify_one(&sphere, &around_sphere, NULL, kernel, 0), 1);
    CHECK_EQUAL(classify_one(&(heed_sphere){{0, 0, -104}, -5}, NULL, NULL, kernel, 0), HEED_STATE_VISIBLE | 2);

    // A beam along the right plane, 2.8 outside it and 2.8 from the eye. The aligned box about it holds the eye.
    const float s = 0.70710678f;
    heed_box beam = {{-80, -1, -1}, {80, 1, 1}};
    heed_mat4 turned = {{s, 0, -s, 0, 0, 1, 0, 0, s, 0, s, 0, 24, 0, -20, 1}};
    CHECK_EQUAL(classify_one(NULL, &beam, &turned, kernel, 0), 0);
    turned.m[12] = 21;
    CHECK_EQUAL(classify_one(NULL, &beam, &turned, kernel, 0), HEED_STATE_VISIBLE);
    turned.m[12] = 20 + 11.01f / s;
    CHECK_EQUAL(classify_one(NULL, &beam, &turned, kernel, 0), 1);
    turned.m[12] = 20 + 10.99f / s;
    CHECK_EQUAL(classify_one(NULL, &beam, &turned, kernel, 0), 0);

    // Turned, then stretched 6 times along Z: it reaches 6 that way, though no axis is longer than 4.31.
    heed_sphere unit = {{0, 0, 0}, 1};
    heed_mat4 sheared = {{s, 0, -6 * s, 0, 0, -1, 0, 0, s, 0, 6 * s, 0, 0, 0, -105.9f, 1}};
    CHECK_EQUAL(classify_one(&unit, NULL, &sheared, kernel, 0), HEED_STATE_VISIBLE | 2);
    sheared.m[14] = -106.1f;
    CHECK_EQUAL(classify_one(&unit, NULL, &sheared, kernel, 0), 2);
}

static void each_kind_of_bounds_is_tested_as_itself(void) {
    for_each_kernel(check_shapes);
}

static void set_float(void* value, size_t index, float number) {
    memcpy((char*)value + index * sizeof number, &number, sizeof number);
}

static void check_bad_bounds(heed_kernel kernel) {
    const heed_sphere behind = {{0, 0, 70}, 1};
    const heed_box behind_box = heed_box_from_sphere(behind);
    for (size_t i = 0; i < 32; i++) {
        float nan = i < 16 ? NAN : -NAN;
        heed_sphere sphere = behind;
        heed_box box = behind_box;
        heed_mat4 transform = identity;
        set_float(&sphere, i % 4, nan);
        set_float(&box, i % 6, nan);
        set_float(&transform, i % 4 == 3 ? 0 : i % 16, nan);
        const heed_mat4* maybe = i % 16 < 8 ? NULL : &identity;
        CHECK_EQUAL(classify_one(&sphere, NULL, maybe, kernel, 1), HEED_STATE_VISIBLE);
        CHECK_EQUAL(classify_one(NULL, &box, maybe, kernel, 1), HEED_STATE_VISIBLE);
        CHECK_EQUAL(classify_one(&behind, &box, maybe, kernel, 1), HEED_STATE_VISIBLE);
        CHECK_EQUAL(classify_one(&sphere, &behind_box, maybe, kernel, 1), HEED_STATE_VISIBLE);
        CHECK_EQUAL(classify_one(&behind, NULL, &transform, kernel, 1), HEED_STATE_VISIBLE);
        CHECK_EQUAL(classify_one(NULL, &behind_box, &transform, kernel, 1), HEED_STATE_VISIBLE);
    }
    CHECK_EQUAL(classify_one(NULL, &(heed_box){behind_box.max, behind_box.min}, NULL, kernel, 1), HEED_STATE_VISIBLE);
    CHECK_EQUAL(classify_one(&(heed_sphere){{0, 0, 3e38f}, 3.1e38f}, NULL, NULL, kernel, 1), HEED_STATE_VISIBLE);
    CHECK_EQUAL(classify_one(&(heed_sphere){{0, 0, 70}, INFINITY}, NULL, NULL, kernel, 0), HEED_STATE_VISIBLE);
    const float limits[] = {FLT_MAX, INFINITY};
    for (int i = 0; i < 2; i++) {
        heed_box everywhere = {{-limits[i], -limits[i], -limits[i]}, {limits[i], limits[i], limits[i]}};
        CHECK_EQUAL(classify_one(NULL, &everywhere, NULL, kernel, 0), HEED_STATE_VISIBLE);
        CHECK_EQUAL(classify_one(NULL, &everywhere, &identity, kernel, 1), HEED_STATE_VISIBLE);
    }
}

static void nan_and_overflow_are_visible_in_band_0(void) {
    for_each_kernel(check_bad_bounds);
}

/// An array that starts at an odd address and ends with its last item, so that sanitizers see any overrun.
static char* copy_strided(const void* items, size_t size, size_t stride, uint32_t count) {
    char* memory = malloc(1 + (count > 0 ? (count - 1) * stride + size : 0));
    CHECK(memory != NULL);
    for (uint32_t i = 0; i < count; i++) {
        memcpy(memory + 1 + i * stride, (const char*)items + i * size, size);
    }
    return memory;
}

static void check_outputs_agree(const heed_cull_def* def, const heed_state* expected) {
    heed_view view = make_simple_view();
    uint32_t* indices = malloc(def->count * sizeof *indices + 1);
    uint8_t* mask = malloc((def->count + 7) / 8 + (def->count == 0));
    heed_state* states = malloc(def->count + (def->count == 0));
    CHECK(indices != NULL && mask != NULL && states != NULL);
    heed_cull_stats stats = {.size = sizeof stats};
    CHECK_OK(heed_cull_to_mask(&view, def, mask, &stats));
    uint32_t visible_count = stats.visible_count;
    CHECK_OK(heed_cull_to_indices(&view, def, indices, &stats));
    uint32_t next = 0;
    for (uint32_t i = 0; i < (def->count + 7) / 8 * 8; i++) {
        bool is_visible = i < def->count && heed_state_is_visible(expected[i]);
        CHECK_EQUAL(mask[i / 8] >> (i % 8) & 1, is_visible);
        CHECK(!is_visible || indices[next++] == i);
    }
    CHECK(next == stats.visible_count && next == visible_count);

    heed_buckets buckets;
    CHECK_OK(heed_cull_to_bands(&view, def, states, indices, &buckets, &stats));
    CHECK(memcmp(states, expected, def->count) == 0);
    next = 0;
    for (uint32_t band = 0; band < COUNT_OF(buckets.starts); band++) {
        CHECK_EQUAL(buckets.starts[band], next);
        for (uint32_t i = 0; i < def->count && band <= def->bands.count; i++) {
            CHECK(expected[i] != (HEED_STATE_VISIBLE | band) || indices[next++] == i);
        }
    }
    CHECK_EQUAL(stats.visible_count, visible_count);
    free(indices);
    free(mask);
    free(states);
}

static void check_layouts(heed_kernel kernel) {
    enum {
        MAX_COUNT = 2200
    };
    static heed_sphere spheres[MAX_COUNT];
    static heed_box boxes[MAX_COUNT];
    static heed_mat4 transforms[MAX_COUNT];
    static heed_state expected[MAX_COUNT];
    rng r = {11};
    for (int i = 0; i < MAX_COUNT; i++) {
        // The first block is all visible, which is the worst case for an index list.
        spheres[i] = (heed_sphere){random_point(&r, 70), i < 64 ? 200 : random_float(&r, 0, 9)};
        boxes[i] = heed_box_from_sphere((heed_sphere){spheres[i].center, 0.8f * spheres[i].radius});
        transforms[i] = identity;
        transforms[i].m[12] = random_float(&r, -20, 20);
    }
    for (int parts = 1; parts < 8; parts += parts == 3 ? 2 : 1) {
        for (int i = 0; i < MAX_COUNT; i++) {
            expected[i] = classify_one(parts & 1 ? &spheres[i] : NULL, parts & 2 ? &boxes[i] : NULL,
                                       parts & 4 ? &transforms[i] : NULL, kernel, 0);
        }
        const uint32_t counts[] = {0, 1, 63, 64, 65, 256, 321, 2048, MAX_COUNT};
        for (size_t c = 0; c < 2 * COUNT_OF(counts); c++) {
            heed_cull_def def = heed_default_cull_def();
            def.count = counts[c / 2];
            def.sphere_stride += c % 2 * 5;
            def.box_stride += c % 2 * 20;
            def.transform_stride += c % 2 * 3;
            char* arrays[] = {copy_strided(spheres, sizeof spheres[0], def.sphere_stride, def.count),
                              copy_strided(boxes, sizeof boxes[0], def.box_stride, def.count),
                              copy_strided(transforms, sizeof transforms[0], def.transform_stride, def.count)};
            def.spheres = parts & 1 ? (void*)(arrays[0] + 1) : NULL;
            def.boxes = parts & 2 ? (void*)(arrays[1] + 1) : NULL;
            def.transforms = parts & 4 ? (void*)(arrays[2] + 1) : NULL;
            def.bands = (heed_bands){.distances = (float[]){10, 50}, .count = 2};
            def.kernel = kernel;
            check_outputs_agree(&def, expected);
            for (int i = 0; i < 3; i++) {
                free(arrays[i]);
            }
        }
    }
}

static void every_count_stride_and_output_agrees(void) {
    for_each_kernel(check_layouts);
}

static void instances_share_bounds_through_a_zero_stride(void) {
    heed_mat4 transforms[3] = {identity, identity, identity};
    transforms[0].m[14] = 30;
    transforms[1].m[14] = -30;
    transforms[2].m[14] = -70;
    heed_cull_def def = heed_default_cull_def();
    def.count = 3;
    def.boxes = &(heed_box){{-1, -1, -1}, {1, 1, 1}};
    def.box_stride = 0;
    def.transforms = transforms;
    def.bands = (heed_bands){.distances = (float[]){50}, .count = 1};
    check_outputs_agree(&def, (heed_state[]){0, HEED_STATE_VISIBLE, HEED_STATE_VISIBLE | 1});
    def.bands.hide_beyond_last_band = true;
    check_outputs_agree(&def, (heed_state[]){0, HEED_STATE_VISIBLE, 1});
}

static void every_plane_of_a_portal_counts(void) {
    heed_box boxes[] = {{{0, 0, 0}, {1, 1, 1}}, {{9, 0, 0}, {10, 1, 1}}};
    heed_sphere spheres[] = {{{0, 0, 0}, 1}, {{9, 0, 0}, 1}};
    for (uint32_t count = 1; count <= HEED_MAX_PLANES; count++) {
        for (uint32_t deciding = 0; deciding < count; deciding++) {
            heed_view view = heed_default_view();
            view.plane_count = count;
            for (uint32_t i = 0; i < count; i++) {
                view.planes[i] = i == deciding ? (heed_plane){{3, 0, 0}, -15} : (heed_plane){{0, 1, 0}, -4};
            }
            uint32_t indices[2], visible_count;
            CHECK_OK(heed_cull_boxes(&view, boxes, 2, sizeof boxes[0], indices, &visible_count));
            CHECK(visible_count == 1 && indices[0] == 0);
            CHECK_OK(heed_cull_spheres(&view, spheres, 2, sizeof spheres[0], indices, &visible_count));
            CHECK(visible_count == 1 && indices[0] == 0);
        }
    }
}

static void bad_views_and_defs_are_rejected_by_cause(void) {
    heed_view views[8];
    for (size_t i = 0; i < COUNT_OF(views); i++) {
        views[i] = make_simple_view();
    }
    views[0].size = 0;
    views[1].plane_count = 1;
    views[2].plane_count = HEED_MAX_PLANES + 1;
    views[3].reference.z = NAN;
    views[4].margin = -1;
    views[5].distance_scale = INFINITY;
    views[6].camera.kind = 9;
    views[7].counts = 4;
    const heed_result errors[] = {
        HEED_ERROR_STRUCT_SIZE, HEED_ERROR_CAMERA_AND_PLANES, HEED_ERROR_TOO_MANY_PLANES, HEED_ERROR_NOT_FINITE,
        HEED_ERROR_MARGIN,      HEED_ERROR_DISTANCE_SCALE,    HEED_ERROR_UNKNOWN_OPTION,  HEED_ERROR_UNKNOWN_OPTION};
    heed_sphere sphere = {{0, 0, -5}, 1};
    uint32_t index = 7, count = 7;
    for (size_t i = 0; i < COUNT_OF(views); i++) {
        CHECK_EQUAL(heed_cull_spheres(&views[i], &sphere, 1, sizeof sphere, &index, &count), errors[i]);
    }
    heed_view view = make_simple_view();
    CHECK_EQUAL(heed_cull_spheres(NULL, &sphere, 1, sizeof sphere, &index, &count), HEED_ERROR_NULL_POINTER);
    CHECK_EQUAL(heed_cull_spheres(&view, &sphere, 1, sizeof sphere, NULL, &count), HEED_ERROR_NULL_POINTER);
    CHECK_EQUAL(heed_cull_spheres(&view, NULL, 1, sizeof sphere, &index, &count), HEED_ERROR_NO_BOUNDS);
    CHECK_EQUAL(heed_cull_spheres(&view, &sphere, UINT32_MAX, 0, &index, &count), HEED_ERROR_TOO_MANY_OBJECTS);
    CHECK(index == 7 && count == 7);

    heed_cull_def def = heed_default_cull_def();
    heed_cull_stats stats = {.size = sizeof stats};
    def.kernel = heed_kernel_is_supported(HEED_KERNEL_NEON) ? HEED_KERNEL_SSE2 : HEED_KERNEL_NEON;
    CHECK_EQUAL(heed_cull_to_indices(&view, &def, &index, &stats), HEED_ERROR_UNSUPPORTED_KERNEL);
}

static void init_writes_only_the_size_that_it_is_given(void) {
    heed_view view;
    memset(&view, 0xFF, sizeof view);
    heed_view_init(&view, offsetof(heed_view, counts));
    CHECK_EQUAL(view.size, offsetof(heed_view, counts));
    CHECK_EQUAL(view.distance_scale, 1);
    CHECK_EQUAL(view.counts, UINT32_MAX);
}

int main(void) {
    RUN(each_kind_of_bounds_is_tested_as_itself);
    RUN(nan_and_overflow_are_visible_in_band_0);
    RUN(every_count_stride_and_output_agrees);
    RUN(instances_share_bounds_through_a_zero_stride);
    RUN(every_plane_of_a_portal_counts);
    RUN(bad_views_and_defs_are_rejected_by_cause);
    RUN(init_writes_only_the_size_that_it_is_given);
}
