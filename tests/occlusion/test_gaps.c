// The error bound: a gap of 1/64 of a pixel never closes.
#include "occlusion/fixture.h"
#include "occlusion/ray_caster.h"

#define TURN 6.283185307179586

enum {
    TIP_COUNT = 32,
    MAX_VERTICES = 4 * 6 + 3 * TIP_COUNT,
    PROBE_COUNT = 4,
};

typedef enum gap_shape {
    GAP_SLIT,
    GAP_HOLE,
    /// The hole is also ringed by sharp triangles that point at its center.
    GAP_HOLE_WITH_TIPS,
} gap_shape;

/// A gap round the point (x, y) of the screen. Positions (u, v) are in pixels from there, along turned axes.
typedef struct gap_case {
    test_camera camera;
    gap_shape shape;
    double x, y, cosine, sine;
    /// In pixels, how far the panels extend from the gap.
    double extent;
    /// For the panels at negative and at positive u, the depth at the gap and its relative change over the extent.
    double depths[2], slopes[2];
    double probe_depth;
    /// The meshes' origin.
    heed_vec3 pivot;
    uint64_t tip_seed;
} gap_case;

typedef struct gap_counts {
    uint32_t case_count;
    /// Cases in which rounding to floats has widened the gap by less than 1%.
    uint32_t exact_count;
    /// Cases that hide a probe once the gap is shut, so that only the gap can have kept it visible.
    uint32_t control_count;
} gap_counts;

static uint64_t seed;
static caster reference;

static uint32_t random_screen_size(rng* r) {
    return random_one_in(r, 2) ? 64u << random_below(r, 8) : 64 + random_below(r, HEED_MAX_RESOLUTION - 63);
}

/// Also starts the reference for its camera.
static gap_case make_random_case(rng* r, camera_style style, gap_shape shape) {
    double sight = random_scale(r), origin_distance = random_one_in(r, 2) ? 1 : ldexp(1, (int)random_below(r, 13));
    gap_case gap = {.camera = random_camera(r, style, origin_distance * sight, sight), .shape = shape};
    heed_resolution* resolution = &gap.camera.view.resolution;
    resolution->width = random_screen_size(r);
    resolution->height = random_screen_size(r);
    caster_start(&reference, &gap.camera.view);
    gap.x = random_double(r, -JITTER, resolution->width + JITTER);
    gap.y = random_double(r, -JITTER, resolution->height + JITTER);
    double angle = random_one_in(r, 4) ? TURN * random_below(r, 8) / 8 : random_double(r, 0, TURN);
    gap.cosine = cos(angle);
    gap.sine = sin(angle);
    gap.extent = fmax(resolution->width, resolution->height) * pow(2, random_double(r, -6, 1));
    for (int side = 0; side < 2; side++) {
        bool is_coplanar = side == 1 && random_one_in(r, 2);
        double fraction = pow(2, random_double(r, -7, -2));
        gap.depths[side] =
            is_coplanar ? gap.depths[0] : 2 * gap.camera.near_distance * (1 - fraction) + sight * fraction;
        gap.slopes[side] = is_coplanar ? gap.slopes[0] : random_double(r, -0.2, 0.2) * random_below(r, 2);
    }
    gap.probe_depth = 0.95 * sight;
    gap.pivot = point_to_float(caster_unproject(&reference, gap.x, gap.y, gap.depths[0]));
    gap.tip_seed = random_bits(r);
    return gap;
}

/// Relative to the pivot. The vertices of one side are in one plane.
static heed_vec3 make_vertex(const gap_case* gap, int side, double u, double v) {
    double change = gap->slopes[side] * v / gap->extent;
    double depth = gap->depths[side] * (reference.is_parallel ? 1 + change : 1 / (1 + change));
    point p = caster_unproject(&reference, gap->x + u * gap->cosine - v * gap->sine,
                               gap->y + u * gap->sine + v * gap->cosine, depth);
    return point_to_float(add_scaled(p, to_point(gap->pivot), -1));
}

static heed_vec3* write_panel(heed_vec3* vertices, const gap_case* gap, int side, screen_rectangle panel) {
    return write_quad(vertices, make_vertex(gap, side, panel.left, panel.top),
                      make_vertex(gap, side, panel.right, panel.top), make_vertex(gap, side, panel.right, panel.bottom),
                      make_vertex(gap, side, panel.left, panel.bottom));
}

/// Each tip is on the hole's outline. A seal that moved only the edges would draw it out across the hole.
static heed_vec3* write_tips(heed_vec3* vertices, const gap_case* gap, double half_width) {
    rng r = {gap->tip_seed};
    for (int i = 0; i < TIP_COUNT; i++) {
        double angle = TURN * (i + random_double(&r, 0, 1)) / TIP_COUNT, u = cos(angle), v = sin(angle);
        double tip = half_width / fmax(fabs(u), fabs(v)), length = gap->extent * random_double(&r, 0.05, 0.7);
        double half_base = length * pow(2, random_double(&r, -8, -2));
        *vertices++ = make_vertex(gap, i % 2, u * tip, v * tip);
        *vertices++ = make_vertex(gap, i % 2, u * length - v * half_base, v * length + u * half_base);
        *vertices++ = make_vertex(gap, i % 2, u * length + v * half_base, v * length - u * half_base);
    }
    return vertices;
}

/// Returns the vertex count. The first six vertices are one panel.
static uint32_t write_vertices(heed_vec3 vertices[MAX_VERTICES], const gap_case* gap, double half_width) {
    double extent = gap->extent;
    heed_vec3* end = write_panel(vertices, gap, 0, (screen_rectangle){-extent, -half_width, -extent, extent});
    end = write_panel(end, gap, 1, (screen_rectangle){half_width, extent, -extent, extent});
    if (gap->shape != GAP_SLIT) {
        end = write_panel(end, gap, 0, (screen_rectangle){-extent / 2, extent / 2, -extent, -half_width});
        end = write_panel(end, gap, 1, (screen_rectangle){-extent / 2, extent / 2, half_width, extent});
    }
    if (gap->shape == GAP_HOLE_WITH_TIPS) {
        end = write_tips(end, gap, half_width);
    }
    return (uint32_t)(end - vertices);
}

static heed_mat4 make_pivot_transform(const gap_case* gap) {
    return make_translation(gap->pivot.x, gap->pivot.y, gap->pivot.z);
}

/// The half width to ask for, so that the gap is MIN_GAP wide once its vertices have been rounded to floats.
static double find_half_width(const gap_case* gap) {
    heed_mat4 transform = make_pivot_transform(gap);
    for (double excess = 0;; excess = fmax(2 * excess, 0x1p-20)) {
        heed_vec3 vertices[MAX_VERTICES];
        uint32_t count = write_vertices(vertices, gap, MIN_GAP / 2 + excess);
        caster_start(&reference, &gap->camera.view);
        caster_add_mesh(&reference, vertices, NULL, count, &transform, 0);
        if (caster_reaches_depth(&reference, gap->x, gap->y, gap->probe_depth)) {
            return MIN_GAP / 2 + excess;
        }
        CHECK(excess < gap->extent);
    }
}

/// Counts the hidden ones among bounds of several sizes, which all contain a point behind the gap.
static uint32_t count_hidden_probes(heed_depth_buffer* buffer, const gap_case* gap, double half_width) {
    heed_vec3 vertices[MAX_VERTICES];
    uint32_t count = write_vertices(vertices, gap, half_width), hidden_count = 0;
    heed_scene* scene = create_scene();
    add_triangles(scene, vertices, 6, make_pivot_transform(gap));
    add_triangles(scene, vertices + 6, count - 6, make_pivot_transform(gap));
    CHECK_OK(heed_depth_buffer_draw(buffer, scene, &gap->camera.view));
    heed_scene_destroy(scene);
    point target = caster_unproject(&reference, gap->x, gap->y, gap->probe_depth);
    rng r = {gap->tip_seed};
    for (int i = 0; i < PROBE_COUNT; i++) {
        double offset = i == 0 ? 0 : gap->extent * pow(2, random_double(&r, -9, -2)),
               angle = random_double(&r, 0, TURN);
        point center =
            caster_unproject(&reference, gap->x + offset * cos(angle), gap->y + offset * sin(angle), gap->probe_depth);
        heed_sphere sphere = make_enclosing_sphere(center, get_distance(center, target) * random_double(&r, 1, 2));
        hidden_count += hides_sphere(buffer, &gap->camera.view, sphere);
        hidden_count += hides_box(buffer, &gap->camera.view, heed_box_from_sphere(sphere));
    }
    return hidden_count;
}

static void check_random_gaps(heed_kernel kernel, gap_shape shape, uint32_t round_count) {
    heed_depth_buffer* buffer = create_buffer(kernel);
    gap_counts counts = {0};
    for (uint32_t round = 0; round < round_count; round++) {
        rng r = {seed << 32 | (uint64_t)kernel << 28 | (uint64_t)shape << 24 | round};
        gap_case gap = make_random_case(&r, round % STYLE_PLANES, shape);
        if (!caster_is_between_caps(&reference, caster_unproject(&reference, gap.x, gap.y, gap.probe_depth))) {
            continue;
        }
        double half_width = find_half_width(&gap);
        uint32_t hidden_count = count_hidden_probes(buffer, &gap, half_width);
        if (hidden_count > 0) {
            printf("  round %u closes a gap of %g pixels\n", round, 2 * half_width);
        }
        CHECK_EQUAL(hidden_count, 0);
        counts.case_count++;
        counts.exact_count += 2 * half_width < 1.01 * MIN_GAP;
        counts.control_count += count_hidden_probes(buffer, &gap, -MIN_GAP) > 0;
    }
    printf("    %u gaps, %u exact, %u hide when shut\n", counts.case_count, counts.exact_count, counts.control_count);
    CHECK(counts.case_count > 0.7 * round_count && counts.exact_count > 0.7 * counts.case_count);
    CHECK(counts.control_count > 0.98 * counts.case_count);
    heed_depth_buffer_destroy(buffer);
}

static void check_slits(heed_kernel kernel) {
    check_random_gaps(kernel, GAP_SLIT, is_quick_run() ? 500 : 3000);
}

static void slits_stay_open(void) {
    for_each_kernel(check_slits);
}

static void check_holes(heed_kernel kernel) {
    check_random_gaps(kernel, GAP_HOLE, is_quick_run() ? 200 : 1000);
    check_random_gaps(kernel, GAP_HOLE_WITH_TIPS, is_quick_run() ? 200 : 600);
}

static void holes_stay_open_even_among_sharp_tips(void) {
    for_each_kernel(check_holes);
}

/// The slit runs up a ramp that may pass behind the eye, and both may be far from the origin.
static void check_ramps(heed_kernel kernel) {
    heed_depth_buffer* buffer = create_buffer(kernel);
    rng r = {seed << 32 | kernel};
    for (int round = 0; round < 600; round++) {
        uint32_t size = random_screen_size(&r);
        heed_view view = make_simple_view();
        view.resolution = (heed_resolution){size, size};
        heed_lens* lens = &view.camera.lens;
        double roll = random_double(&r, 0, TURN);
        lens->right = (heed_vec3){(float)cos(roll), (float)sin(roll), 0};
        lens->up = (heed_vec3){-lens->right.y, lens->right.x, 0};
        lens->position = random_point(&r, ldexp(1, (int)random_below(&r, 17)));
        heed_vec3 eye = lens->position;
        bool is_shut = round % 3 == 0;
        float half_width = is_shut ? 0 : (float)(10 * MIN_GAP / size), extent = ldexpf(4, (int)random_below(&r, 10));
        float rise = extent * (float)random_below(&r, 12);
        heed_scene* scene = create_scene();
        for (int side = -1; side <= 1; side += 2) {
            heed_vec3 a = {(float)side * half_width, -extent, rise - 10}, b = {(float)side * extent, a.y, a.z};
            heed_vec3 c = {b.x, extent, -rise - 10}, d = {a.x, c.y, c.z};
            add_triangles(scene, (heed_vec3[]){a, b, c, a, c, d}, 6, make_translation(eye.x, eye.y, eye.z));
        }
        CHECK_OK(heed_depth_buffer_draw(buffer, scene, &view));
        CHECK_EQUAL(hides_sphere(buffer, &view, (heed_sphere){{eye.x, eye.y, eye.z - 60}, 0}), is_shut);
        heed_scene_destroy(scene);
    }
    heed_depth_buffer_destroy(buffer);
}

static void a_slit_stays_open_at_a_grazing_angle(void) {
    for_each_kernel(check_ramps);
}

int main(int argc, char** argv) {
    seed = parse_seed(argc, argv);
    RUN(slits_stay_open);
    RUN(holes_stay_open_even_among_sharp_tips);
    RUN(a_slit_stays_open_at_a_grazing_angle);
}
