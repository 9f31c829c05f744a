#include "images/images.h"

#include "common/program.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>

constexpr int MAX_FRAMES = 12;
constexpr int MAX_VIEWS_PER_FRAME = 4;

static void create_directory(const char* output_directory) {
    struct stat status;
    if ((mkdir(output_directory, 0777) != 0 && errno != EEXIST) || stat(output_directory, &status) != 0) {
        reject_input("--pictures: expected a directory that exists or can be created, got \"%s\": %s", output_directory,
                     strerror(errno));
    }
    if (!S_ISDIR(status.st_mode)) {
        reject_input("--pictures: expected a directory, got the file \"%s\"", output_directory);
    }
}

static void write_frame(const scenario_def* scenario, const scene_snapshot* objects, const scene_snapshot* agents,
                        const char* output_directory) {
    const frame_result* frame = &objects->frame;
    char path[PATH_MAX + NAME_MAX];
    canvas image = draw_map_image(scenario, objects, agents);
    snprintf(path, sizeof path, "%s/frame-%04u-map.png", output_directory, frame->frame_index);
    save_canvas(&image, path);
    for (uint32_t view = 0, written = 0; view < frame->view_count && written < MAX_VIEWS_PER_FRAME; view++) {
        if (frame->views[view].camera.kind != HEED_CAMERA_NONE) {
            image = draw_depth_image(objects, agents, view);
            snprintf(path, sizeof path, "%s/frame-%04u-view-%u.png", output_directory, frame->frame_index, view);
            save_canvas(&image, path);
            written++;
        }
    }
}

void write_images(const scenario_def* scenario, const scenario_def* agents, const char* output_directory) {
    create_directory(output_directory);
    scenario_runner *runner = runner_create(scenario),
                    *agent_runner = agents != nullptr ? runner_create(agents) : nullptr;
    for (uint32_t frame_index = 0; frame_index < scenario->frame_count; frame_index++) {
        scene_snapshot objects = {runner, runner_step(runner)}, agent_snapshot = {.runner = agent_runner};
        if (agents != nullptr) {
            agent_snapshot.frame = runner_step(agent_runner);
        }
        if (is_frame_sampled(frame_index, scenario->frame_count, MAX_FRAMES)) {
            write_frame(scenario, &objects, agents != nullptr ? &agent_snapshot : nullptr, output_directory);
        }
    }
    if (agents != nullptr) {
        runner_destroy(agent_runner);
    }
    runner_destroy(runner);
}
