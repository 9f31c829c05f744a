// Fuzzes scenario files through the command's reader, runner and outputs. Rejecting the input is correct. Any other
// exit is a fault, since the reader promises to check the whole file before the first frame.
#include "cli/output.h"
#include "command.h"
#include "images/images.h"

/// Over all frames. More is valid, but too slow to be worth a fuzzer's time.
constexpr uint64_t MAX_PIXELS = 1 << 24;

/// Replaces stb's, since compressing takes far longer than drawing. It leaves an empty file.
int stbi_write_png_to_func(void (*)(void*, void*, int), void*, int width, int height, int channels, const void* pixels,
                           int) {
    require(width > 0 && height > 0 && channels > 0 && pixels != nullptr);
    return 1;
}

static uint64_t count_pixels(const scenario_def* scenario) {
    uint64_t count = 0;
    for (const scenario_frame* frame = scenario->frames; frame < scenario->frames + scenario->frame_count; frame++) {
        for (uint32_t i = 0; i < frame->view_count; i++) {
            count += (uint64_t)frame->views[i].resolution.width * frame->views[i].resolution.height;
        }
    }
    return count;
}

static void run_scenario(const scenario_def* scenario, uint32_t choice) {
    if (choice % 64 == 0 && count_pixels(scenario) <= MAX_PIXELS / 256) {
        write_images(scenario, nullptr, get_scratch_directory());
    }
    uint32_t explained_object = scenario->object_count > 0 ? choice / 3 % scenario->object_count : NO_OBJECT;
    scenario_runner* runner = runner_create(scenario);
    if (choice % 3 == 0) {
        print_json_lines(scenario, runner, explained_object);
    } else if (choice % 3 == 1 && explained_object != NO_OBJECT) {
        print_history(scenario, runner, explained_object);
    } else {
        print_report(scenario, runner, nullptr);
    }
    runner_destroy(runner);
}

static void test_scenario(const char* path, uint32_t byte_sum) {
    scenario_def scenario = read_scenario(path);
    forbid_rejection();
    if (count_pixels(&scenario) <= MAX_PIXELS) {
        run_scenario(&scenario, byte_sum);
    }
    free_scenario(&scenario);
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    test_input_file(data, size, test_scenario);
    return 0;
}
