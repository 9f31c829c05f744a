// The occlusion contract against a ray caster: no pixel is nearer than the reference, nothing that shows is hidden, and
// most of what is clearly behind an occluder is.
#include "occlusion/fixture.h"
#include "occlusion/scenes.h"

enum {
    PIXELS_PER_SCENE = 500,
    OBJECTS_PER_SCENE = 120,
    /// Pixels to each side that must be covered for an object to be clearly hidden.
    CLEARANCE = 3,
};

static uint64_t seed;
static caster reference;
static heed_depth_buffer* buffer;

typedef struct test_case {
    rng r;
    test_camera camera;
    double sight;
    scene_kind kind;
    uint32_t number;
} test_case;

typedef struct result_counts {
    uint32_t covered_pixels, shown_objects, hidden_objects, occluded_objects;
} result_counts;

static void check_at(const test_case* t, bool holds, const char* what, double x, double y) {
    if (!holds) {
        printf("case %u, style %d, scene %d, point (%.9g, %.9g) of %u x %u, sight %g, %g from the origin: %s\n",
               t->number, (int)t->camera.style, (int)t->kind, x, y, reference.resolution.width,
               reference.resolution.height, t->sight, norm(t->camera.eye), what);
    }
    CHECK(holds);
}

/// What the caster's own doubles may be out by.
static double compute_depth_tolerance(const test_case* t, double depth) {
    return 1e-9 * depth + 1e-14 * norm(t->camera.eye);
}

static void check_pixels(test_case* t, result_counts* counts) {
    uint32_t width = reference.resolution.width, count = width * reference.resolution.height;
    float* depths = read_depths(buffer);
    for (uint32_t i = 0; i < count && i < PIXELS_PER_SCENE; i++) {
        uint32_t x = i % width, y = i / width;
        if (count > PIXELS_PER_SCENE) {
            double across, down;
            caster_pick_point(&reference, &t->r, &across, &down);
            x = (uint32_t)fmin(fmax(across, 0), width - 1);
            y = (uint32_t)fmin(fmax(down, 0), reference.resolution.height - 1);
        }
        double depth = depths[y * width + x];
        if (depth != INFINITY) {
            depth += compute_depth_tolerance(t, depth);
            check_at(t, !caster_reaches_depth(&reference, x + 0.5, y + 0.5, depth), "the depth is too near", x, y);
            counts->covered_pixels++;
        }
    }
    free(depths);
}

static float round_up(double value) {
    return (float)value < value ? nextafterf((float)value, INFINITY) : (float)value;
}

static void grow_to_hold(heed_box* box, point p) {
    box->min = (heed_vec3){fminf(box->min.x, -round_up(-p.x)), fminf(box->min.y, -round_up(-p.y)),
                           fminf(box->min.z, -round_up(-p.z))};
    box->max = (heed_vec3){fmaxf(box->max.x, round_up(p.x)), fmaxf(box->max.y, round_up(p.y)),
                           fmaxf(box->max.z, round_up(p.z))};
}

/// Makes bounds that one ray barely reaches, and that lie mostly behind its first hit.
static void check_shown_object(test_case* t, result_counts* counts) {
    double x, y;
    caster_pick_point(&reference, &t->r, &x, &y);
    double depth = fmin(caster_depth_at(&reference, x, y), 0.9 * t->sight);
    depth -= compute_depth_tolerance(t, depth) + ldexp(depth, -1 - (int)random_below(&t->r, 30));
    point target = caster_unproject(&reference, x, y, depth);
    if (!caster_is_between_caps(&reference, target) || !caster_reaches_depth(&reference, x, y, depth)) {
        return;
    }
    point away = add_scaled(random_direction(&t->r), t->camera.forward, 2);
    point center = add_scaled(target, away, ldexp(t->sight, -(int)random_below(&t->r, 28)));
    heed_sphere sphere = {point_to_float(center), 0};
    heed_box box = {sphere.center, sphere.center};
    sphere.radius = round_up(get_distance(target, to_point(sphere.center)));
    grow_to_hold(&box, target);
    check_at(t, !hides_sphere(buffer, &t->camera.view, sphere), "a sphere that shows is hidden", x, y);
    check_at(t, !hides_box(buffer, &t->camera.view, box), "a box that shows is hidden", x, y);
    counts->shown_objects++;
}

/// Makes bounds of a pixel or so, well behind all that is near them on the screen.
static void count_hidden_object(test_case* t, result_counts* counts) {
    double x = random_below(&t->r, reference.resolution.width) + 0.5;
    double y = random_below(&t->r, reference.resolution.height) + 0.5;
    double depth = 0;
    for (int down = -CLEARANCE; down <= CLEARANCE && depth < INFINITY; down++) {
        for (int across = -CLEARANCE; across <= CLEARANCE && depth < INFINITY; across++) {
            depth = fmax(depth, caster_depth_at(&reference,
                                                fmin(fmax(x + across, -JITTER), reference.resolution.width + JITTER),
                                                fmin(fmax(y + down, -JITTER), reference.resolution.height + JITTER)));
        }
    }
    depth = 1.2 * depth + 0.2 * t->sight;
    point middle = caster_unproject(&reference, x, y, depth);
    if (depth > t->sight || !caster_is_between_caps(&reference, middle)) {
        return;
    }
    double pixel = fmin(get_distance(middle, caster_unproject(&reference, x + 1, y, depth)),
                        get_distance(middle, caster_unproject(&reference, x, y + 1, depth)));
    heed_sphere sphere = {point_to_float(middle), (float)fmin(pixel / 2, depth / 50)};
    counts->hidden_objects += 2;
    counts->occluded_objects += hides_sphere(buffer, &t->camera.view, sphere);
    counts->occluded_objects += hides_box(buffer, &t->camera.view, heed_box_from_sphere(sphere));
}

/// Slants the screen, and under a parallel projection the rays too, as a cabinet drawing does.
static void skew_projection(rng* r, test_camera* camera) {
    float* m = camera->view.camera.view_projection.m;
    float by_y = random_float(r, -0.5, 0.5);
    float by_z = camera->style == STYLE_ORTHOGRAPHIC ? random_float(r, -0.3, 0.3) : 0;
    for (int i = 0; i < 16; i += 4) {
        m[i] += by_y * m[i + 1] + by_z * m[i + 2];
    }
}

/// `origin_distance` is the camera's distance from the origin, over how far it sees. Styles before STYLE_PLANES are
/// cameras.
static void run_test_case(uint32_t number, heed_resolution resolution, double sight, double origin_distance,
                          result_counts* counts) {
    test_case t = {.r = {seed << 32 | number}, .sight = sight, .number = number};
    t.camera = random_camera(&t.r, number % STYLE_PLANES, origin_distance * sight, sight);
    t.camera.view.resolution = resolution;
    if (random_one_in(&t.r, 4)) {
        skew_projection(&t.r, &t.camera);
    }
    t.kind = number / STYLE_PLANES % SCENE_KIND_COUNT;
    caster_start(&reference, &t.camera.view);
    heed_scene* scene = create_scene();
    add_random_occluders(&t.r, &t.camera, sight, t.kind, scene, &reference);
    for (uint32_t more = random_below(&t.r, 4); more > 0; more--) {
        scene_kind kind = random_one_in(&t.r, 2) ? t.kind : random_below(&t.r, SCENE_KIND_COUNT);
        add_random_occluders(&t.r, &t.camera, sight, kind, scene, &reference);
    }
    CHECK_OK(heed_depth_buffer_draw(buffer, scene, &t.camera.view));
    // The depths of a whole 8K screen take 130 MB, so objects alone probe those.
    if (resolution.width * resolution.height <= 1920 * 1080) {
        check_pixels(&t, counts);
    }
    for (int i = 0; i < OBJECTS_PER_SCENE; i++) {
        check_shown_object(&t, counts);
        // On a tiny screen, CLEARANCE is most of the view.
        if (i % 6 == 0 && resolution.width >= 24 && resolution.height >= 24) {
            count_hidden_object(&t, counts);
        }
    }
    heed_scene_destroy(scene);
}

static heed_resolution random_resolution(rng* r, uint32_t limit) {
    heed_resolution resolution;
    resolution.width = 1 + random_below(r, limit);
    resolution.height = 1 + random_below(r, limit);
    return resolution;
}

static double compute_occluded_fraction(result_counts counts) {
    return counts.occluded_objects / (double)counts.hidden_objects;
}

static void print_counts(result_counts counts) {
    printf("  %u pixels, %u shown objects, %.3f of %u hidden ones\n", counts.covered_pixels, counts.shown_objects,
           compute_occluded_fraction(counts), counts.hidden_objects);
}

static void every_camera_hides_much_and_nothing_that_shows(void) {
    static const uint32_t limits[] = {1, 4, 40, 40, 70, 150, 150, 400};
    rng r = {seed};
    result_counts counts[STYLE_PLANES] = {{0}};
    for (uint32_t number = 0; number < 12 * STYLE_PLANES * SCENE_KIND_COUNT; number++) {
        heed_resolution resolution = random_resolution(&r, limits[random_below(&r, COUNT_OF(limits))]);
        double sight = random_scale(&r);
        run_test_case(number, resolution, sight, random_below(&r, 3), &counts[number % STYLE_PLANES]);
    }
    for (camera_style style = 0; style < STYLE_PLANES; style++) {
        print_counts(counts[style]);
        CHECK(counts[style].covered_pixels > 5000);
        CHECK(counts[style].shown_objects > 2000);
        CHECK(counts[style].hidden_objects > 200);
        CHECK(compute_occluded_fraction(counts[style]) > 0.9);
    }
}

static void distance_from_the_origin_hides_nothing_that_shows(void) {
    rng r = {seed};
    result_counts counts[5] = {{0}};
    for (uint32_t i = 0; i < 5 * STYLE_PLANES * SCENE_KIND_COUNT; i++) {
        heed_resolution resolution = random_resolution(&r, 200);
        run_test_case(10000 + i, resolution, random_scale(&r), pow(10, 1 + i % 5), &counts[i % 5]);
    }
    for (int i = 0; i < 5; i++) {
        print_counts(counts[i]);
        CHECK(counts[i].shown_objects > 2000);
    }
    // Farther out, floats are too coarse to promise any share.
    CHECK(compute_occluded_fraction(counts[0]) > 0.9);
    CHECK(compute_occluded_fraction(counts[1]) > 0.9);
}

static void the_largest_screens_are_as_exact(void) {
    static const heed_resolution resolutions[] = {{8192, 37}, {29, 8192}, {8191, 1},   {1920, 1080},
                                                  {8192, 90}, {1, 8192},  {7680, 4320}};
    rng r = {seed};
    result_counts counts = {0};
    for (uint32_t i = 0; i < STYLE_PLANES * SCENE_KIND_COUNT; i++) {
        heed_resolution resolution = i == 50 ? (heed_resolution){8192, 8192} : resolutions[i % COUNT_OF(resolutions)];
        run_test_case(20000 + i, resolution, random_scale(&r), i % 5 == 0 ? 100 : 1, &counts);
    }
    print_counts(counts);
    CHECK(counts.shown_objects > 2000);
    CHECK(compute_occluded_fraction(counts) > 0.9);
}

int main(int argc, char** argv) {
    seed = parse_seed(argc, argv);
    buffer = create_buffer(HEED_KERNEL_BEST);
    RUN(every_camera_hides_much_and_nothing_that_shows);
    RUN_SLOW(distance_from_the_origin_hides_nothing_that_shows);
    RUN_SLOW(the_largest_screens_are_as_exact);
    heed_depth_buffer_destroy(buffer);
}
