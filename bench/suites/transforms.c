// Moves from local bounds and transforms: heed's bulk transform against an inline loop, each followed by a move by
// rows.
#include "baselines/transform_loop.h"
#include "harness/benchmark.h"
#include "harness/report.h"
#include "suites/suites.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef enum transform_method {
    TRANSFORM_BULK,
    TRANSFORM_INLINE,
    TRANSFORM_SINGLY,
    TRANSFORM_METHOD_COUNT,
} transform_method;

typedef struct transform_scene {
    uint32_t count;
    bool has_boxes;
    heed_mat4* transforms;
    /// Local and world bounds of each shape.
    heed_sphere *spheres, *world_spheres;
    heed_box *boxes, *world_boxes;
    heed_world* world;
} transform_scene;

static transform_scene make_transform_scene(uint32_t count, bool has_boxes) {
    transform_scene scene = {count,
                             has_boxes,
                             allocate_blocks(count, sizeof(heed_mat4)),
                             allocate_blocks(count, sizeof(heed_sphere)),
                             allocate_blocks(count, sizeof(heed_sphere)),
                             allocate_blocks(count, sizeof(heed_box)),
                             allocate_blocks(count, sizeof(heed_box)),
                             nullptr};
    rng r = {count};
    for (uint32_t i = 0; i < count; i++) {
        float yaw = random_float(&r, 0, 6.28), scale = random_float(&r, 0.5, 2);
        float c = scale * cosf(yaw), s = scale * sinf(yaw);
        heed_vec3 p = random_point(&r, 1000);
        scene.transforms[i] = (heed_mat4){{c, 0, -s, 0, 0, scale, 0, 0, s, 0, c, 0, p.x, p.y, p.z, 1}};
        scene.spheres[i] = (heed_sphere){random_point(&r, 1), random_float(&r, 0.5, 2)};
        scene.boxes[i] = heed_box_from_sphere(scene.spheres[i]);
    }
    heed_world_def def = heed_default_world_def();
    heed_object_def object = heed_default_object_def();
    heed_object_id* ids = allocate_blocks(count, sizeof *ids);
    require(heed_world_create(&def, &scene.world));
    require(has_boxes ? heed_world_add_boxes(scene.world, &object, scene.boxes, count, sizeof(heed_box), nullptr, ids)
                      : heed_world_add_spheres(scene.world, &object, scene.spheres, count, sizeof(heed_sphere), nullptr,
                                               ids));
    require(heed_world_set_rows(scene.world, 0, ids, count));
    free(ids);
    return scene;
}

static void free_transform_scene(transform_scene* scene) {
    heed_world_destroy(scene->world);
    free(scene->transforms);
    free(scene->spheres);
    free(scene->world_spheres);
    free(scene->boxes);
    free(scene->world_boxes);
}

static void move_transformed_spheres(const transform_scene* s, transform_method method) {
    if (method == TRANSFORM_BULK) {
        require(heed_transform_spheres(s->spheres, s->count, sizeof(heed_sphere), s->transforms, sizeof(heed_mat4),
                                       s->world_spheres));
    } else if (method == TRANSFORM_INLINE) {
        transform_spheres_inline(s->spheres, s->transforms, s->count, s->world_spheres);
    } else {
        for (uint32_t i = 0; i < s->count; i++) {
            s->world_spheres[i] = heed_sphere_transform(s->spheres[i], &s->transforms[i]);
        }
    }
    require(heed_world_move_sphere_rows(s->world, 0, s->world_spheres, s->count, sizeof(heed_sphere)));
}

static void move_transformed_boxes(const transform_scene* s, transform_method method) {
    if (method == TRANSFORM_BULK) {
        require(heed_transform_boxes(s->boxes, s->count, sizeof(heed_box), s->transforms, sizeof(heed_mat4),
                                     s->world_boxes));
    } else if (method == TRANSFORM_INLINE) {
        transform_boxes_inline(s->boxes, s->transforms, s->count, s->world_boxes);
    } else {
        for (uint32_t i = 0; i < s->count; i++) {
            s->world_boxes[i] = heed_box_transform(s->boxes[i], &s->transforms[i]);
        }
    }
    require(heed_world_move_box_rows(s->world, 0, s->world_boxes, s->count, sizeof(heed_box)));
}

/// Exits unless a sample of the world bounds is within 1 cm of what the single transforms give.
static void check_world_bounds(const transform_scene* s) {
    for (uint32_t i = 0; i < s->count; i += s->count / 100) {
        heed_box actual = s->has_boxes ? s->world_boxes[i] : heed_box_from_sphere(s->world_spheres[i]);
        heed_box expected = s->has_boxes
                                ? heed_box_transform(s->boxes[i], &s->transforms[i])
                                : heed_box_from_sphere(heed_sphere_transform(s->spheres[i], &s->transforms[i]));
        if (!(fabsf(actual.min.x - expected.min.x) + fabsf(actual.max.z - expected.max.z) < 0.01f)) {
            exit_with_message("transform: the implementations disagree on object %u", i);
        }
    }
}

static void measure_transforms(const char* name, uint32_t count, bool has_boxes) {
    enum {
        TURN_COUNT = 12
    };
    transform_scene scene = make_transform_scene(count, has_boxes);
    uint32_t repeat_count = 1 + 100000 / count;
    double times[TRANSFORM_METHOD_COUNT][TURN_COUNT], medians[TRANSFORM_METHOD_COUNT];
    for (uint32_t turn = 0; turn < TURN_COUNT; turn++) {
        for (uint32_t step = 0; step < TRANSFORM_METHOD_COUNT; step++) {
            // The first two exchange places in every turn, so that neither gains from what the other leaves in cache.
            transform_method method = step < TRANSFORM_SINGLY ? (step + turn) % 2 : step;
            double start = get_time_us();
            for (uint32_t i = 0; i < repeat_count; i++) {
                (has_boxes ? move_transformed_boxes : move_transformed_spheres)(&scene, method);
            }
            times[method][turn] = 1000 * (get_time_us() - start) / repeat_count / count;
            check_world_bounds(&scene);
        }
    }
    static const char* const method_names[] = {"heed", "loop", "singly"};
    for (transform_method method = 0; method < TRANSFORM_METHOD_COUNT; method++) {
        medians[method] = compute_percentile(times[method], TURN_COUNT, 0.5);
        report_figure(medians[method], "%s.%s.ns_per_object", name, method_names[method]);
    }
    report_figure(medians[TRANSFORM_INLINE] / medians[TRANSFORM_BULK], "%s", name);
    free_transform_scene(&scene);
}

void run_transforms_suite(void) {
    static const struct {
        const char* name;
        uint32_t count;
    } sizes[] = {{"1k", 1000}, {"40k", 40000}, {"1m", 1000000}};
    for (size_t i = 0; i < 2 * sizeof sizes / sizeof sizes[0]; i++) {
        char name[64];
        snprintf(name, sizeof name, "transform.%s.vs_inline_loop.%s", i % 2 ? "boxes" : "spheres", sizes[i / 2].name);
        if (is_selected(name)) {
            measure_transforms(name, sizes[i / 2].count, i % 2);
        }
    }
}
