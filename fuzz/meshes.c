// Fuzzes occluder meshes with their transforms and cameras. Every kernel must draw and hide alike, bit for bit. A mesh
// must never hide bounds that enclose it, or bounds that a ray reaches.
#include "input.h"
#include "occlusion/ray_caster.h"

/// The ray caster's doubles are a reference only if no input is larger than this.
#define MAX_ORDINARY_VALUE 1e4f

enum {
    MAX_VERTICES = 64,
    MAX_MESH_TRIANGLES = 160,
    MAX_PIXELS = 128 * 64,
    PROBE_COUNT = 12,
    RAYS_PER_PROBE = 16,
};

typedef struct test_case {
    heed_scene* scene;
    heed_view view;
    heed_mat4 transform;
    /// The mesh's bounds, before the transform.
    heed_box bounds;
    bool is_box;
    /// Otherwise, three for each triangle.
    heed_vec3 corners[3 * MAX_MESH_TRIANGLES];
    uint32_t corner_count;
    /// The first of each encloses the mesh.
    heed_box boxes[PROBE_COUNT];
    heed_sphere spheres[PROBE_COUNT];
} test_case;

typedef struct draw_result {
    float depths[MAX_PIXELS];
    uint8_t hidden_boxes[PROBE_COUNT], hidden_spheres[PROBE_COUNT];
    uint32_t polygon_count;
} draw_result;

/// The arrays are of exactly the stated sizes, and are freed at once, so that any out-of-bounds read shows.
static heed_result add_mesh(fuzz_input* input, test_case* test, heed_mesh_id* id) {
    heed_mesh_def def = heed_default_mesh_def();
    def.front = (HEED_FRONT_BOTH_SIDES + read_below(input, 6)) % 6;
    def.vertex_count = 3 + read_below(input, read_one_in(input, 4) ? MAX_VERTICES - 2 : 6);
    def.triangle_count = 1 + read_below(input, read_one_in(input, 4) ? MAX_MESH_TRIANGLES : 6);
    def.index_size = read_one_in(input, 2) ? 2 : 4;
    heed_vec3* vertices = malloc(def.vertex_count * sizeof *vertices);
    float scale = read_one_in(input, 4) ? read_float(input) : 1;
    bool is_flat = read_one_in(input, 4);
    for (uint32_t i = 0; i < def.vertex_count; i++) {
        heed_vec3 v = read_vec3(input);
        vertices[i] = (heed_vec3){v.x * scale, v.y * scale, is_flat ? 0 : v.z * scale};
    }
    char* indices = malloc((size_t)3 * def.triangle_count * def.index_size);
    uint32_t invalid_position = read_one_in(input, 16) ? read_below(input, 3 * def.triangle_count) : UINT32_MAX;
    uint32_t wide_indices[3 * MAX_MESH_TRIANGLES];
    for (uint32_t i = 0; i < 3 * def.triangle_count; i++) {
        // Zeros make a strip.
        uint32_t index =
            i == invalid_position ? read_count(input, 256) : (i / 3 + i % 3 + read_byte(input)) % def.vertex_count;
        uint16_t narrow = (uint16_t)index;
        wide_indices[i] = def.index_size == 2 ? narrow : index;
        memcpy(indices + i * def.index_size, def.index_size == 2 ? (void*)&narrow : (void*)&index, def.index_size);
    }
    def.vertices = vertices;
    def.indices = read_one_in(input, 8) ? nullptr : indices;
    heed_result result = heed_scene_add_mesh(test->scene, &def, id);
    for (uint32_t i = 0; result == HEED_OK && i < 3 * def.triangle_count; i++) {
        uint32_t index = def.indices != nullptr ? wide_indices[i] : i;
        CHECK(index < def.vertex_count);
        test->corners[test->corner_count++] = vertices[index];
    }
    // A vertex that no triangle uses may be anything.
    test->bounds = (heed_box){{NAN, NAN, NAN}, {NAN, NAN, NAN}};
    heed_box_from_points(vertices, def.vertex_count, sizeof *vertices, &test->bounds);
    free(indices);
    free(vertices);
    return result;
}

static bool create_test_case(fuzz_input* input, test_case* test) {
    test->view = heed_default_view();
    test->view.camera = read_camera(input);
    test->view.resolution.width = 128 - read_below(input, 128);
    test->view.resolution.height = 64 - read_below(input, 64);
    if (read_one_in(input, 4)) {
        test->view.resolution.width = HEED_MAX_RESOLUTION >> read_below(input, 14);
        test->view.resolution.height = HEED_MAX_RESOLUTION >> read_below(input, 14);
    }
    test->view.margin = read_one_in(input, 8) ? read_length(input) : 0;
    test->transform = read_transform(input);
    heed_mesh_id mesh;
    heed_occluder_id occluder;
    test->is_box = read_one_in(input, 8);
    test->bounds = test->is_box ? read_box(input) : (heed_box){};
    if ((test->is_box ? heed_scene_add_box_mesh(test->scene, test->bounds, &mesh) : add_mesh(input, test, &mesh)) ||
        heed_scene_add_occluder(test->scene, mesh, &test->transform, &occluder) != HEED_OK) {
        CHECK_EQUAL(heed_scene_get_stats(test->scene).occluder_count, 0);
        return false;
    }
    test->boxes[0] = heed_box_transform(test->bounds, &test->transform);
    test->spheres[0] = heed_sphere_transform(heed_sphere_from_box(test->bounds), &test->transform);
    read_spheres(input, test->spheres + 1, PROBE_COUNT - 1);
    for (uint32_t i = 1; i < PROBE_COUNT; i++) {
        test->boxes[i] = i < 3 ? read_box(input) : heed_box_from_sphere(test->spheres[i]);
    }
    // The resolution chooses the limit, since short inputs have run out by now.
    test->view.occlusion_limit = test->view.resolution.height % 4 == 1 ? test->view.resolution.height : 0;
    return true;
}

static bool has_depth_image(const test_case* test) {
    return test->view.resolution.width * test->view.resolution.height <= MAX_PIXELS;
}

static heed_result draw(const test_case* test, heed_kernel kernel, draw_result* p) {
    // A buffer is large, and what an earlier draw left in it must not matter.
    static heed_depth_buffer* buffers[HEED_KERNEL_AVX512 + 1];
    if (buffers[kernel] == nullptr) {
        heed_depth_buffer_def def = heed_default_depth_buffer_def();
        def.kernel = kernel;
        CHECK_OK(heed_depth_buffer_create(&def, &buffers[kernel]));
    }
    heed_depth_buffer* buffer = buffers[kernel];
    memset(p, 0, sizeof *p);
    heed_result result = heed_depth_buffer_draw(buffer, test->scene, &test->view);
    if (result == HEED_OK) {
        p->polygon_count = heed_depth_buffer_get_stats(buffer).polygon_count;
        CHECK_OK(p->polygon_count > 0 && has_depth_image(test)
                     ? heed_depth_buffer_get_depths(buffer, p->depths, MAX_PIXELS)
                     : HEED_OK);
        CHECK_OK(heed_depth_buffer_test_boxes(buffer, &test->view, test->boxes, PROBE_COUNT, sizeof(heed_box),
                                              p->hidden_boxes));
        CHECK_OK(heed_depth_buffer_test_spheres(buffer, &test->view, test->spheres, PROBE_COUNT, sizeof(heed_sphere),
                                                p->hidden_spheres));
    }
    return result;
}

/// Bounds that are off screen may give either answer.
static bool is_on_screen(const test_case* test, const draw_result* p) {
    uint32_t pixel_count = has_depth_image(test) ? test->view.resolution.width * test->view.resolution.height : 0;
    for (uint32_t i = 0; p->polygon_count > 0 && i < pixel_count; i++) {
        if (p->depths[i] < INFINITY) {
            return true;
        }
    }
    return false;
}

/// Whether each float in `size` bytes is 0, or within a factor of MAX_ORDINARY_VALUE of 1.
static bool are_ordinary(const void* floats, size_t size) {
    for (size_t offset = 0; offset < size; offset += sizeof(float)) {
        float value;
        memcpy(&value, (const char*)floats + offset, sizeof value);
        if (value != 0 && !(fabsf(value) < MAX_ORDINARY_VALUE && fabsf(value) > 1 / MAX_ORDINARY_VALUE)) {
            return false;
        }
    }
    return true;
}

static void check_probes_with_rays(const test_case* test, const draw_result* p) {
    static caster reference;
    const heed_camera* camera = &test->view.camera;
    bool is_camera_ordinary = camera->kind == HEED_CAMERA_LENS
                                  ? are_ordinary(&camera->lens, sizeof camera->lens)
                                  : are_ordinary(&camera->view_projection, sizeof camera->view_projection);
    if (!is_camera_ordinary || !are_ordinary(&test->transform, sizeof test->transform) ||
        !are_ordinary(&test->bounds, sizeof test->bounds)) {
        return;
    }
    caster_start(&reference, &test->view);
    if (test->is_box) {
        caster_add_box(&reference, test->bounds, &test->transform);
    } else {
        caster_add_mesh(&reference, test->corners, nullptr, test->corner_count, &test->transform, 0);
    }
    rng r = {1};
    uint64_t ray_count = 0;
    for (uint32_t i = 0; i < PROBE_COUNT; i++) {
        heed_object box = {.box = test->boxes[i], .is_box = true}, sphere = {.sphere = test->spheres[i]};
        CHECK(!p->hidden_boxes[i] || !caster_reaches_object(&reference, &r, &box, RAYS_PER_PROBE, &ray_count));
        CHECK(!p->hidden_spheres[i] || !caster_reaches_object(&reference, &r, &sphere, RAYS_PER_PROBE, &ray_count));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    static draw_result scalar, wide;
    fuzz_input input = {data, data + size};
    test_case test = {};
    heed_scene_def def = heed_default_scene_def();
    CHECK_OK(heed_scene_create(&def, &test.scene));
    if (create_test_case(&input, &test) && draw(&test, HEED_KERNEL_SCALAR, &scalar) == HEED_OK) {
        CHECK(!(scalar.hidden_boxes[0] || scalar.hidden_spheres[0]) || !is_on_screen(&test, &scalar));
        check_probes_with_rays(&test, &scalar);
        for (heed_kernel kernel = HEED_KERNEL_SSE2; kernel <= HEED_KERNEL_AVX512; kernel++) {
            if (heed_kernel_is_supported(kernel)) {
                CHECK_OK(draw(&test, kernel, &wide));
                CHECK(memcmp((const char*)&scalar, (const char*)&wide, sizeof wide) == 0);
            }
        }
    }
    heed_scene_destroy(test.scene);
    return 0;
}
