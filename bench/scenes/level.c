#include "scenes/level.h"

#include "scenario/scenario.h"
#include "support/random.h"
#include "utility/host.h"

#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

heed_view make_display_view(const heed_lens* lens) {
    heed_view view = heed_lens_view(lens);
    view.resolution = DISPLAY;
    return view;
}

void add_camera(level_data* level, const heed_lens* lens) {
    camera_pose camera = {.frame = level->camera_count, .view = make_display_view(lens)};
    require(heed_frustum_from_lens(lens, &camera.frustum));
    level->cameras[level->camera_count++] = camera;
}

static void copy_objects(const scenario_def* source, level_data* level) {
    level->spheres = allocate_zeroed(source->initial_object_count, sizeof *level->spheres);
    level->boxes = allocate_zeroed(source->initial_object_count, sizeof *level->boxes);
    for (uint32_t i = 0; i < source->initial_object_count; i++) {
        scenario_bounds bounds = source->objects[i].bounds;
        if (bounds.is_box) {
            level->boxes[level->box_count++] = bounds.box;
        } else {
            level->spheres[level->sphere_count++] = bounds.sphere;
        }
    }
}

static void copy_cameras(const scenario_def* source, level_data* level) {
    level->cameras = allocate_zeroed(source->frame_count, sizeof *level->cameras);
    for (uint32_t i = 0; i < source->frame_count; i++) {
        const scenario_frame* frame = &source->frames[i];
        if (frame->view_count != 1 || frame->views[0].camera.kind != HEED_CAMERA_LENS) {
            exit_with_message("%s: frame %u needs exactly one view, with fov_y", source->path, i);
        }
        add_camera(level, &frame->views[0].camera.lens);
    }
}

static level_data read_level(const char* path) {
    scenario_def source = read_scenario(path);
    if (source.occluders.placement_count == 0 || source.initial_object_count == 0) {
        exit_with_message("%s: needs both occluders and objects", path);
    }
    level_data level = {.occluders = source.occluders};
    source.occluders = (occluder_set){0};
    const char* name = basename(path) + strlen("level-");
    snprintf(level.name, sizeof level.name, "%.*s", (int)(strlen(name) - strlen(".json")), name);
    copy_objects(&source, &level);
    copy_cameras(&source, &level);
    free_scenario(&source);
    return level;
}

void visit_levels(const char* directory, void (*visit)(level_data* level, void* context), void* context) {
    level_data level = generate_city();
    visit(&level, context);
    free_level(&level);
    char pattern[PATH_MAX];
    snprintf(pattern, sizeof pattern, "%s/level-*.json", directory);
    glob_t files = {0};
    if (glob(pattern, 0, nullptr, &files) == 0) {
        for (size_t i = 0; i < files.gl_pathc; i++) {
            level = read_level(files.gl_pathv[i]);
            visit(&level, context);
            free_level(&level);
        }
    }
    globfree(&files);
}

void pad_objects(level_data* level, uint32_t object_count) {
    uint32_t original_count = level->sphere_count + level->box_count;
    if (original_count >= object_count) {
        return;
    }
    uint32_t sphere_count = object_count - level->box_count;
    heed_sphere* spheres = allocate_zeroed(sphere_count, sizeof *spheres);
    memcpy(spheres, level->spheres, level->sphere_count * sizeof *spheres);
    rng random = {1};
    for (uint32_t i = level->sphere_count; i < sphere_count; i++) {
        if (level->sphere_count > 0) {
            spheres[i] = spheres[random_below(&random, level->sphere_count)];
        } else {
            spheres[i] = heed_sphere_from_box(level->boxes[random_below(&random, level->box_count)]);
        }
        spheres[i].center.x += spheres[i].radius * random_float(&random, -4, 4);
        spheres[i].center.z += spheres[i].radius * random_float(&random, -4, 4);
    }
    free(level->spheres);
    level->spheres = spheres;
    level->sphere_count = sphere_count;
}

void free_level(level_data* level) {
    free_occluders(&level->occluders);
    free(level->spheres);
    free(level->boxes);
    free(level->cameras);
}

visible_list make_visible_list(const level_data* level) {
    return (visible_list){.spheres = allocate_zeroed(level->sphere_count, sizeof(uint32_t)),
                          .boxes = allocate_zeroed(level->box_count, sizeof(uint32_t))};
}

void free_visible_list(visible_list* list) {
    free(list->spheres);
    free(list->boxes);
}
