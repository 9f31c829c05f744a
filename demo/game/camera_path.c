#include "game/camera_path.h"

#include "game/rules.h"
#include "utility/host.h"

#define RUN_SPEED 6.0f
#define WALK_SPEED 1.5f
#define EYE_HEIGHT 1.7f
#define FOV_Y (TAU / 6)

const char* const PHASE_NAMES[PHASE_COUNT] = {"run to the square", "walk along a threshold", "teleport, look round",
                                              "split screen", "alone"};
const uint32_t PHASE_STARTS[PHASE_COUNT + 1] = {0, 70, 170, 250, 360, FRAME_COUNT};

typedef struct player_pose {
    vec3 position;
    /// From +X towards +Z.
    float heading;
} player_pose;

static vec3 make_direction(float heading) {
    return (vec3){cosf(heading), 0, sinf(heading)};
}

static float get_phase_seconds(phase current_phase, uint32_t frame) {
    return ((float)frame - (float)PHASE_STARTS[current_phase]) * FRAME_SECONDS;
}

/// Keeps the spectators on the edge of the close band, and sways as a walker does.
static player_pose get_circling_pose(float seconds) {
    float radius = BAND_DISTANCES[BAND_CLOSE];
    float heading = seconds * WALK_SPEED / radius;
    float sway = 0.4f * sinf(TAU * 1.5f * seconds);
    return (player_pose){add_scaled(SQUARE_CENTER, make_direction(heading), -radius - sway), heading};
}

static player_pose get_first_player_pose(uint32_t frame) {
    if (frame < PHASE_STARTS[PHASE_THRESHOLD]) {
        player_pose arrival = get_circling_pose(0);
        arrival.position.x += RUN_SPEED * get_phase_seconds(PHASE_THRESHOLD, frame);
        return arrival;
    }
    if (frame < PHASE_STARTS[PHASE_TELEPORT]) {
        return get_circling_pose(get_phase_seconds(PHASE_THRESHOLD, frame));
    }
    vec3 junction = {4 * LOT_SIDE, 0, 12 * LOT_SIDE};
    if (frame < PHASE_STARTS[PHASE_SPLIT_SCREEN]) {
        return (player_pose){junction, TAU * get_phase_seconds(PHASE_TELEPORT, frame) /
                                           get_phase_seconds(PHASE_TELEPORT, PHASE_STARTS[PHASE_SPLIT_SCREEN])};
    }
    return (player_pose){
        add_scaled(junction, make_direction(0), RUN_SPEED * get_phase_seconds(PHASE_SPLIT_SCREEN, frame)), 0};
}

static player_pose get_second_player_pose(uint32_t frame) {
    vec3 junction = {11 * LOT_SIDE, 0, 4 * LOT_SIDE};
    float run = RUN_SPEED * get_phase_seconds(PHASE_SPLIT_SCREEN, frame);
    return (player_pose){add_scaled(junction, make_direction(TAU / 4), run), TAU / 4};
}

static heed_lens make_player_lens(const town_map* town, player_pose player) {
    vec3 eye = player.position;
    eye.y = get_ground_height(town, eye) + EYE_HEIGHT;
    heed_lens lens;
    require(heed_lens_look_at(eye, add(eye, make_direction(player.heading)), (vec3){0, 1, 0}, FOV_Y, 16.0f / 9, 0.1f,
                              BAND_DISTANCES[BAND_FAR], &lens));
    return lens;
}

player_cameras get_player_cameras(const town_map* town, uint32_t frame) {
    player_cameras players = {.lenses = {make_player_lens(town, get_first_player_pose(frame))}, .count = 1};
    if (frame >= PHASE_STARTS[PHASE_SPLIT_SCREEN] && frame < PHASE_STARTS[PHASE_ALONE]) {
        players.lenses[players.count++] = make_player_lens(town, get_second_player_pose(frame));
    }
    players.is_cut = frame == PHASE_STARTS[PHASE_TELEPORT];
    return players;
}
