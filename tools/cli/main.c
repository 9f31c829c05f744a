// The heed command. docs/command.md is its manual.
#include "cli/output.h"
#include "common/program.h"
#include "images/images.h"
#include "import/assimp_import.h"
#include "navigation/flight.h"
#include "scenario/view.h"

#include <ctype.h>
#include <getopt.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define OPTION_LIST "--json, --explain, --pictures, --walk, --up, --eye-height, --help or --version"
#define SEE_HELP "; see heed --help"
constexpr float MIN_EYE_HEIGHT = 1e-6f;
constexpr float MAX_EYE_HEIGHT = 1e6f;

static const char help[] = "Usage: heed run FILE [--json] [--explain N] [--pictures DIR]\n"
                           "                     [--walk] [--up AXIS] [--eye-height H]\n"
                           "\n"
                           "Runs FILE through heed, and reports what is visible, what is occluded, the\n"
                           "distance bands, the events and the time of each frame. FILE is a scenario\n"
                           "(JSON), or a model (glTF, GLB, OBJ, FBX and whatever else assimp reads) for a\n"
                           "camera to fly through. For a model, the report and the pictures also show what\n"
                           "heed saves for stand-in agents on its floors.\n"
                           "\n"
                           "      --json          print one JSON object per frame in place of the report\n"
                           "      --explain N     say why object N is visible or hidden, and in its band, in\n"
                           "                      each view: in place of the report, or within the JSON\n"
                           "      --pictures DIR  also write PNGs of up to 12 frames into DIR: each view's\n"
                           "                      depth buffer, and a map from above\n"
                           "  -h, --help          print this help\n"
                           "      --version       print the version\n"
                           "\n"
                           "For a model:\n"
                           "      --walk          keep the camera where a player could stand\n"
                           "      --up AXIS       the model's up axis: x, y or z\n"
                           "      --eye-height H  a player's eye height in the model's units; else a guess\n"
                           "\n"
                           "The exit status is 0 on success, 2 for bad usage or input, and 1 otherwise.\n";

typedef struct command_line {
    bool shows_help, shows_version, prints_json, uses_walk;
    /// The options' arguments, or null.
    const char *explained_object, *image_directory, *occlusion, *up, *eye_height;
    /// The arguments that are not options, and then null.
    char** operands;
} command_line;

static command_line parse_command_line(int argc, char** argv) {
    enum {
        OPTION_HELP = UCHAR_MAX + 1,
        OPTION_EXPLAIN,
        OPTION_EYE_HEIGHT,
        OPTION_JSON,
        OPTION_OCCLUSION,
        OPTION_PICTURES,
        OPTION_UP,
        OPTION_VERSION,
        OPTION_WALK
    };
    static const struct option options[] = {
        {"explain", required_argument, nullptr, OPTION_EXPLAIN},
        {"eye-height", required_argument, nullptr, OPTION_EYE_HEIGHT},
        {"help", no_argument, nullptr, OPTION_HELP},
        {"json", no_argument, nullptr, OPTION_JSON},
        {"occlusion", required_argument, nullptr, OPTION_OCCLUSION},
        {"pictures", required_argument, nullptr, OPTION_PICTURES},
        {"up", required_argument, nullptr, OPTION_UP},
        {"version", no_argument, nullptr, OPTION_VERSION},
        {"walk", no_argument, nullptr, OPTION_WALK},
        {},
    };
    command_line command = {};
    opterr = 0; // getopt would print the argument unescaped.
    for (int option; (option = getopt_long(argc, argv, ":h", options, nullptr)) != -1;) {
        switch (option) {
        case 'h':
        case OPTION_HELP:
            command.shows_help = true;
            break;
        case OPTION_EXPLAIN:
            command.explained_object = optarg;
            break;
        case OPTION_EYE_HEIGHT:
            command.eye_height = optarg;
            break;
        case OPTION_JSON:
            command.prints_json = true;
            break;
        case OPTION_OCCLUSION:
            command.occlusion = optarg;
            break;
        case OPTION_PICTURES:
            command.image_directory = optarg;
            break;
        case OPTION_UP:
            command.up = optarg;
            break;
        case OPTION_VERSION:
            command.shows_version = true;
            break;
        case OPTION_WALK:
            command.uses_walk = true;
            break;
        case ':':
            reject_input("%s: expected a value, got nothing" SEE_HELP, argv[optind - 1]);
        default:
            if (optopt >= OPTION_HELP) {
                reject_input("expected no value for this option, got \"%s\"" SEE_HELP,
                             make_excerpt(argv[optind - 1]).text);
            }
            if (optopt != 0) {
                reject_input("expected " OPTION_LIST ", got \"-%c\"" SEE_HELP, optopt);
            }
            reject_input("expected " OPTION_LIST ", got \"%s\"" SEE_HELP, make_excerpt(argv[optind - 1]).text);
        }
    }
    command.operands = argv + optind;
    return command;
}

static uint32_t parse_object_index(const char* text, const scenario_def* scenario) {
    char* end;
    unsigned long object_index = strtoul(text, &end, 10);
    if (scenario->object_count == 0) {
        reject_input("--explain: expected an object index, got \"%s\", but %s has no objects", make_excerpt(text).text,
                     scenario->path);
    }
    if (!isdigit((unsigned char)text[0]) || *end != 0 || object_index >= scenario->object_count) {
        reject_input("--explain: expected an object index from 0 to %u, got \"%s\"", scenario->object_count - 1,
                     make_excerpt(text).text);
    }
    return (uint32_t)object_index;
}

/// 0 if the option was not given.
static float parse_eye_height(const char* text) {
    if (text == nullptr) {
        return 0;
    }
    char* end;
    float height = strtof(text, &end);
    if (*end != 0 || !(height >= MIN_EYE_HEIGHT && height <= MAX_EYE_HEIGHT)) {
        reject_input("--eye-height: expected a number from %g to %g, such as 1.7, got \"%s\"", MIN_EYE_HEIGHT,
                     MAX_EYE_HEIGHT, make_excerpt(text).text);
    }
    return height;
}

static up_axis parse_up_axis(const char* text) {
    static const char* const names[] = {[UP_AXIS_X] = "x", [UP_AXIS_Y] = "y", [UP_AXIS_Z] = "z"};
    if (text == nullptr) {
        return UP_AXIS_OF_FILE;
    }
    for (up_axis axis = UP_AXIS_X; axis <= UP_AXIS_Z; axis++) {
        if (strcasecmp(text, names[axis]) == 0) {
            return axis;
        }
    }
    reject_input("--up: expected x, y or z, got \"%s\"", make_excerpt(text).text);
}

/// The option has no effect.
static void check_occlusion_name(const char* text) {
    for (const char* const* name = occlusion_names; *name != nullptr; name++) {
        if (strcmp(text, *name) == 0) {
            return;
        }
    }
    reject_input("--occlusion: expected at_resolution or strict, got \"%s\"", make_excerpt(text).text);
}

static void run_file(const command_line* command) {
    const char* path = command->operands[1];
    if (path == nullptr) {
        reject_input("run: expected one FILE, got none" SEE_HELP);
    }
    if (command->operands[2] != nullptr) {
        reject_input("run: expected one FILE, got a second, \"%s\"" SEE_HELP, make_excerpt(command->operands[2]).text);
    }
    bool is_model = has_model_extension(path);
    if (!is_model && (command->uses_walk || command->up != nullptr || command->eye_height != nullptr)) {
        reject_input("--walk, --up and --eye-height: expected a model file, got \"%s\"" SEE_HELP, path);
    }
    float eye_height = parse_eye_height(command->eye_height);
    level_summary level = {};
    scenario_def scenario =
        is_model ? plan_flight(path, parse_up_axis(command->up), eye_height, &level) : read_scenario(path);
    if (command->occlusion != nullptr) {
        check_occlusion_name(command->occlusion);
    }
    uint32_t explained_object =
        command->explained_object != nullptr ? parse_object_index(command->explained_object, &scenario) : NO_OBJECT;
    bool prints_report = !command->prints_json && explained_object == NO_OBJECT;
    level_survey survey = {};
    if (is_model && (prints_report || command->uses_walk || command->image_directory != nullptr)) {
        survey = survey_level(&scenario, &level, command->uses_walk);
    }
    // In a run of their own, so that drawing them does not cool the caches for the frames that are timed.
    if (command->image_directory != nullptr) {
        write_images(&scenario, survey.agents.object_count > 0 ? &survey.agents : nullptr, command->image_directory);
    }
    scenario_runner* runner = runner_create(&scenario);
    if (command->prints_json) {
        print_json_lines(&scenario, runner, explained_object);
    } else if (explained_object != NO_OBJECT) {
        print_history(&scenario, runner, explained_object);
    } else {
        print_report(&scenario, runner, is_model ? &survey : nullptr);
    }
    runner_destroy(runner);
    free_survey(&survey);
    free_scenario(&scenario);
}

int main(int argc, char** argv) {
    command_line command = parse_command_line(argc, argv);
    if (command.shows_help) {
        fputs(help, stdout);
    } else if (command.shows_version) {
        printf("heed %s\n", heed_version());
    } else if (command.operands[0] == nullptr) {
        reject_input("expected the command run, as in heed run FILE, got nothing" SEE_HELP);
    } else if (strcmp(command.operands[0], "run") == 0) {
        run_file(&command);
    } else {
        reject_input("expected the command run, got \"%s\"" SEE_HELP, make_excerpt(command.operands[0]).text);
    }
    flush_output();
    return EXIT_SUCCESS;
}
