#include "input.h"

#include <float.h>

[[noreturn]] void abort_for_fuzzer(int) {
    abort();
}

// ---- Numbers ----

uint8_t read_byte(fuzz_input* input) {
    return input->next < input->end ? *input->next++ : 0;
}

uint32_t read_word(fuzz_input* input) {
    uint32_t word = 0;
    for (int i = 0; i < 4; i++) {
        word = word << 8 | read_byte(input);
    }
    return word;
}

uint32_t read_below(fuzz_input* input, uint32_t limit) {
    uint32_t low = read_byte(input);
    return (limit > 256 ? low + 256 * read_byte(input) : low) % limit;
}

bool read_one_in(fuzz_input* input, uint32_t n) {
    return read_byte(input) % n == n / 2;
}

uint32_t read_count(fuzz_input* input, uint32_t limit) {
    static const uint32_t edges[] = {0, 1, 8, 16, 17, 255, 1000, 1001, 1024, 1025, INT32_MAX, 1u << 31, UINT32_MAX};
    return read_one_in(input, 16) ? edges[read_below(input, COUNT_OF(edges))] : read_below(input, limit);
}

float read_float(fuzz_input* input) {
    static const float edges[] = {0,    FLT_TRUE_MIN, FLT_MIN, 1e-30f,  1e-19f,   1e-7f, 1e-3f,       1e4f,
                                  1e7f, 1e19f,        2e19f,   FLT_MAX, INFINITY, NAN,   FLT_MAX / 2, 1e30f};
    uint8_t byte = read_byte(input);
    if (byte < 240) {
        return (float)(byte >> 1) * (byte % 2 ? -0.25f : 0.25f);
    }
    if (byte < 250) {
        return edges[read_below(input, COUNT_OF(edges))] * (byte % 2 ? -1.0f : 1.0f);
    }
    uint32_t bits = read_word(input);
    float raw;
    memcpy(&raw, &bits, sizeof raw);
    return raw;
}

float read_length(fuzz_input* input) {
    float value = read_float(input);
    return read_one_in(input, 64) ? value : fabsf(value);
}

// ---- Shapes ----

heed_vec3 read_vec3(fuzz_input* input) {
    float x = read_float(input), y = read_float(input), z = read_float(input);
    return (heed_vec3){x, y, z};
}

heed_sphere read_sphere(fuzz_input* input) {
    heed_vec3 center = read_vec3(input);
    return (heed_sphere){center, read_length(input) / 8};
}

heed_box read_box(fuzz_input* input) {
    heed_vec3 a = read_vec3(input), b = read_vec3(input);
    return read_one_in(input, 32) ? (heed_box){a, b} : heed_box_merge((heed_box){a, a}, (heed_box){b, b});
}

heed_mat4 read_transform(fuzz_input* input) {
    heed_mat4 transform = {{[0] = 1, [5] = 1, [10] = 1, [15] = 1}};
    uint32_t style = read_below(input, 8);
    float scale = style == 4 ? read_float(input) : 1;
    for (int i = 0; i < 16; i++) {
        bool is_free = style == 7 || (i % 4 != 3 && (style >= 5 || (style >= 1 && i >= 12)));
        transform.m[i] = is_free ? read_float(input) / (i < 12 ? 16.0f : 1) : transform.m[i] * (i < 12 ? scale : 1);
    }
    return transform;
}

void read_spheres(fuzz_input* input, heed_sphere* spheres, uint32_t count) {
    heed_sphere first = read_sphere(input);
    float spread = read_float(input);
    rng r = {read_byte(input)};
    for (uint32_t i = 0; i < count; i++) {
        heed_vec3 offset = random_point(&r, 1), c = first.center;
        spheres[i] =
            (heed_sphere){{c.x + spread * offset.x, c.y + spread * offset.y, c.z + spread * offset.z}, first.radius};
    }
    if (count > 0 && read_one_in(input, 4)) {
        heed_sphere outlier = read_sphere(input);
        spheres[read_below(input, count)] = outlier;
    }
}

// ---- Views ----

/// One that cannot be made is left as zeros, for the library to reject.
heed_camera read_camera(fuzz_input* input) {
    uint32_t style = read_below(input, 8);
    heed_depth depth = (heed_depth)(1 + read_below(input, 3));
    heed_vec3 position = read_vec3(input), target = read_vec3(input), up = {0, 1, 0};
    position.z += 20;
    float near_distance = read_length(input) / 16, far_distance = 40 + read_length(input);
    float fov = read_one_in(input, 4) ? read_length(input) / 10 : 1.2f;
    if (style < 4) {
        heed_lens lens = {};
        heed_lens_look_at(position, target, up, fov, 1.5f, near_distance, far_distance, &lens);
        float* tangents[] = {&lens.tan_left, &lens.tan_right, &lens.tan_bottom, &lens.tan_top};
        for (size_t i = 0; style == 3 && i < COUNT_OF(tangents); i++) {
            *tangents[i] = read_length(input) * (i % 2 ? 0.125f : -0.125f);
        }
        return heed_lens_camera(&lens);
    }
    heed_mat4 view = {}, projection = {};
    heed_mat4_look_at(position, target, up, &view);
    if (style % 2 == 0) {
        heed_mat4_perspective(fov, 1.5f, near_distance, far_distance, depth, &projection);
    } else {
        heed_mat4_orthographic(45 * fov, 30 * fov, near_distance, far_distance, depth, &projection);
    }
    heed_mat4 matrix = heed_mat4_multiply(&view, &projection);
    for (uint32_t changes = style >= 6 ? read_below(input, 17) : 0; changes > 0; changes--) {
        float value = read_float(input);
        matrix.m[read_below(input, 16)] = value;
    }
    return heed_matrix_camera(&matrix, depth);
}

heed_view read_view(fuzz_input* input) {
    heed_view view = heed_default_view();
    uint32_t style = read_below(input, 8);
    if (style < 6) {
        view.camera = read_camera(input);
    } else if (style == 6) {
        view.plane_count = read_count(input, 5);
        for (uint32_t i = 0; i < view.plane_count && i < HEED_MAX_PLANES; i++) {
            view.planes[i].normal = read_vec3(input);
            view.planes[i].offset = read_float(input);
        }
    }
    if (style < 3) {
        view.resolution.width = 1 + read_below(input, 80);
        view.resolution.height = 1 + read_below(input, 48);
    }
    view.reference = read_vec3(input);
    view.distance_scale = read_one_in(input, 4) ? read_length(input) / 8 : 1;
    view.margin = read_one_in(input, 4) ? read_length(input) / 8 : 0;
    view.layers = read_one_in(input, 4) ? read_below(input, 4) : HEED_ALL_LAYERS;
    view.counts = read_one_in(input, 3) ? read_below(input, 5) : HEED_COUNTS_BOTH;
    view.exact = read_one_in(input, 3);
    view.ignore_axis = read_one_in(input, 3) ? read_below(input, 5) : HEED_AXIS_NONE;
    view.occlusion_mode = read_one_in(input, 3) ? read_below(input, 3) : HEED_OCCLUSION_AT_RESOLUTION;
    view.occlusion_limit = read_one_in(input, 4) ? read_count(input, 200) : 0;
    return view;
}

heed_bands read_bands(fuzz_input* input, band_table* table) {
    heed_bands bands = {.distances = table->distances, .count = read_below(input, 5)};
    bands.count += read_one_in(input, 32) ? HEED_MAX_THRESHOLDS - 3 : 0;
    bands.hysteresis = read_one_in(input, 2) ? table->hysteresis : nullptr;
    bands.hide_beyond_last_band = read_one_in(input, 4);
    float distance = 0;
    for (uint32_t i = 0; i < bands.count; i++) {
        table->distances[i] = distance += i < 4 ? read_length(input) : 0.25f;
        table->hysteresis[i] = i < 4 ? read_length(input) / 4 : 0;
    }
    return bands;
}
