// Checks with rays, on each level, that no dropped caster shadows a point that the camera sees. It times nothing, and
// exits if the check fails.
#include "harness/options.h"
#include "harness/ray_tracer.h"
#include "harness/report.h"
#include "scenes/level.h"
#include "suites/suites.h"
#include "support/random.h"
#include "utility/vector.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    POINTS_PER_CASTER = 6
};

typedef struct light_case {
    /// The sine of a sun's elevation, or 0 for a point light.
    float sun_height;
    /// For a point light, as a fraction of its range.
    float softness;
    bool has_ground;
} light_case;

static const light_case light_cases[] = {{0.85f, 0, true},     {0.5f, 0.05f, true}, {0.09f, 0, false},
                                         {0.02f, 0.01f, true}, {0, 0, false},       {0, 0.02f, true}};

typedef struct level_check {
    const level_data* level;
    ray_tracer* tracer;
    heed_world* world;
    heed_draw_list* list;
    /// By slot.
    heed_object* objects;
    uint32_t object_count;
    /// Around the objects.
    heed_box bounds;
    rng random;
    uint64_t caster_count, dropped_count, ray_count;
} level_check;

static void load_level(level_check* check) {
    const level_data* level = check->level;
    heed_world_def world_def = heed_default_world_def();
    world_def.kernel = get_selected_kernel();
    heed_draw_list_def list_def = heed_default_draw_list_def();
    heed_object_def def = heed_default_object_def();
    def.flags = HEED_OBJECT_STATIC;
    check->object_count = level->sphere_count + level->box_count;
    heed_object_id* ids = allocate_zeroed(check->object_count, sizeof *ids);
    heed_occluder_id* occluder_ids = allocate_zeroed(level->occluders.placement_count, sizeof *occluder_ids);
    check->objects = allocate_zeroed(check->object_count, sizeof *check->objects);
    require(heed_world_create(&world_def, &check->world));
    require(heed_draw_list_create(&list_def, &check->list));
    require(add_occluders_to_scene(&level->occluders, heed_world_get_scene(check->world), occluder_ids));
    require(heed_world_add_spheres(check->world, &def, level->spheres, level->sphere_count, sizeof(heed_sphere),
                                   nullptr, ids));
    require(heed_world_add_boxes(check->world, &def, level->boxes, level->box_count, sizeof(heed_box), nullptr,
                                 ids + level->sphere_count));
    require(heed_world_optimize(check->world));
    require(heed_world_get_objects(check->world, ids, check->object_count, check->objects));
    for (uint32_t i = 0; i < check->object_count; i++) {
        const heed_object* object = &check->objects[i];
        heed_box box = object->is_box ? object->box : heed_box_from_sphere(object->sphere);
        check->bounds = i > 0 ? heed_box_merge(check->bounds, box) : box;
    }
    free(occluder_ids);
    free(ids);
}

static vec3 pick_direction(rng* random) {
    return normalize(random_point(random, 1));
}

/// A point on a sphere or at a corner of a box, since the outline of a shadow is where it shows first.
static vec3 pick_caster_point(rng* random, const heed_object* object) {
    vec3 direction = pick_direction(random);
    if (!object->is_box) {
        return add_scaled(object->sphere.center, direction, object->sphere.radius);
    }
    heed_box box = object->box;
    return (vec3){direction.x < 0 ? box.min.x : box.max.x, direction.y < 0 ? box.min.y : box.max.y,
                  direction.z < 0 ? box.min.z : box.max.z};
}

/// Returns false if the point that it has picked is out of the light's range or view.
static bool pick_shadowed_point(rng* random, const heed_view* view, const heed_object* object, vec3* point) {
    const heed_light* light = &view->light;
    vec3 start = pick_caster_point(random, object), offset = scale(pick_direction(random), light->softness);
    float distance = light->range * powf(random_float(random, 0, 1), 3);
    if (view->camera.kind == HEED_CAMERA_NONE) {
        *point = add_scaled(start, normalize(add(light->direction, offset)), distance);
        return true;
    }
    vec3 position = view->camera.lens.position;
    heed_frustum frustum;
    require(heed_frustum_from_lens(&view->camera.lens, &frustum));
    *point = add_scaled(start, normalize(subtract(start, add(position, offset))), distance);
    return length(subtract(*point, position)) < light->range && heed_frustum_intersects_point(&frustum, start);
}

/// A seam under 1/64 of a pixel may close, so rays to each side of the point have to arrive too.
static bool is_point_seen(const ray_tracer* tracer, const heed_lens* lens, vec3 point) {
    static const double offsets[][2] = {{0, 0}, {1, 0.3}, {-1, -0.3}, {-0.3, 1}, {0.3, -1}};
    double depth = dot(subtract(point, lens->position), lens->forward);
    double half_gap = depth * (lens->tan_top - lens->tan_bottom) / DISPLAY.height / 128;
    const double eye[3] = {lens->position.x, lens->position.y, lens->position.z};
    for (size_t i = 0; i < sizeof offsets / sizeof offsets[0]; i++) {
        vec3 shift = add_scaled(scale(lens->right, (float)offsets[i][0]), lens->up, (float)offsets[i][1]);
        double to[3] = {point.x + shift.x * half_gap, point.y + shift.y * half_gap, point.z + shift.z * half_gap},
               from[3];
        for (int axis = 0; axis < 3; axis++) {
            from[axis] = eye[axis] + (to[axis] - eye[axis]) * lens->near_distance / depth;
        }
        if (is_segment_blocked(tracer, from, to)) {
            return false;
        }
    }
    return true;
}

/// A sun's view has no planes, so it would draw everything. A point light's is one face, near the camera.
static heed_view make_light_view(level_check* check, const light_case* source, const heed_lens* camera) {
    float level_size = length(subtract(check->bounds.max, check->bounds.min));
    vec3 heading = normalize(flatten(pick_direction(&check->random)));
    heed_view view = heed_default_view();
    if (source->sun_height > 0) {
        view.light = (heed_light){.range = level_size / 2,
                                  .softness = source->softness,
                                  .direction = scale(heading, sqrtf(1 - source->sun_height * source->sun_height))};
        view.light.direction.y = -source->sun_height;
    } else {
        heed_lens lens;
        float range = level_size / 4;
        vec3 position = add_scaled(camera->position, flatten(pick_direction(&check->random)), range / 2);
        require(heed_lens_look_at(position, add(position, heading), (vec3){0, 1, 0}, TAU / 4, 1, 0, range, &lens));
        view = heed_lens_view(&lens);
        view.light = (heed_light){.range = range, .softness = source->softness * range};
    }
    view.light.up.y = source->has_ground;
    view.light.min_height = check->bounds.min.y;
    return view;
}

static void check_dropped_caster(level_check* check, const camera_pose* camera, const heed_view* view, uint32_t slot) {
    check->dropped_count++;
    for (uint32_t i = 0; i < POINTS_PER_CASTER; i++) {
        vec3 point;
        if (!pick_shadowed_point(&check->random, view, &check->objects[slot], &point) ||
            (view->light.up.y > 0 && point.y < view->light.min_height) ||
            !heed_frustum_intersects_point(&camera->frustum, point)) {
            continue;
        }
        check->ray_count++;
        if (is_point_seen(check->tracer, &camera->view.camera.lens, point)) {
            exit_with_message("%s: camera %u sees the shadow of dropped object %u at (%g, %g, %g)", check->level->name,
                              camera->frame, slot, point.x, point.y, point.z);
        }
    }
}

static void check_light(level_check* check, const camera_pose* camera, heed_view light_view) {
    heed_view views[] = {camera->view, light_view, light_view};
    views[2].light.range = 0;
    require(heed_world_cull_to_draws(check->world, views, 3, check->list));
    heed_draws kept = heed_draw_list_get_view(check->list, 1), all = heed_draw_list_get_view(check->list, 2);
    bool* is_kept = allocate_zeroed(check->object_count, sizeof *is_kept);
    for (uint32_t i = 0; i < kept.count; i++) {
        is_kept[kept.indices[i]] = true;
    }
    for (uint32_t i = 0; i < all.count; i++) {
        if (!is_kept[all.indices[i]]) {
            check_dropped_caster(check, camera, &light_view, all.indices[i]);
        }
    }
    check->caster_count += all.count;
    free(is_kept);
}

static void check_level(level_data* level, void* context) {
    char name[128];
    snprintf(name, sizeof name, "%s.%s", (const char*)context, level->name);
    if (!is_selected(name)) {
        return;
    }
    level_check check = {.level = level, .tracer = create_ray_tracer(&level->occluders), .random = {1}};
    load_level(&check);
    for (const camera_pose* camera = level->cameras; camera < level->cameras + level->camera_count; camera++) {
        for (size_t i = 0; i < sizeof light_cases / sizeof light_cases[0]; i++) {
            check_light(&check, camera, make_light_view(&check, &light_cases[i], &camera->view.camera.lens));
        }
    }
    report_figure((double)check.dropped_count / (double)check.caster_count, "%s.dropped", name);
    report_figure((double)check.ray_count, "%s.ray_count", name);
    heed_draw_list_destroy(check.list);
    heed_world_destroy(check.world);
    destroy_ray_tracer(check.tracer);
    free(check.objects);
}

static void check_levels(const char* name) {
    visit_levels(get_level_directory(), check_level, (void*)name);
}

void run_shadow_rays_suite(void) {
    run_if_selected("shadow.rays", check_levels);
}
