// Written against 0.3.0: a throttle runs AI, animation and IK while agents spawn and die and the camera turns.
#include <heed/heed.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static void check_result(heed_result result) {
    if (result != HEED_OK) {
        fprintf(stderr, "expected HEED_OK, got: %s\n", heed_result_text(result));
        exit(EXIT_FAILURE);
    }
}

enum {
    CLOSE,
    MEDIUM,
    FAR,
    BEHIND,
    SQUAD_COUNT
};
enum {
    SQUAD_SIZE = 12,
    MAX_AGENTS = 64,
    CHANNEL_COUNT = 3,
    SAMPLE_FRAMES = 32,
    FRAME_NS = 16000000
};

typedef struct agent {
    heed_sphere bounds;
    uint32_t squad;
    int health;
    bool has_ik;
    uint32_t animation_frame;
} agent;

static heed_throttle* throttle;
static agent agents[MAX_AGENTS];
static uint32_t agent_count, frame, death_count, invalid_ik_count, invalid_elapsed_count;
static uint32_t tick_counts[SQUAD_COUNT][CHANNEL_COUNT];

static void spawn_agents(uint32_t squad, uint32_t count) {
    static const float squad_z[] = {[CLOSE] = -10, [MEDIUM] = -40, [FAR] = -90, [BEHIND] = 12};
    for (uint32_t i = 0; i < count; i++) {
        heed_sphere bounds = {{(float)i - 6, 1, squad_z[squad]}, 0.5f};
        agents[agent_count++] = (agent){.bounds = bounds, .squad = squad, .health = 100};
    }
}

// `turn` runs from 0, facing -z, to 1, facing +z.
static heed_view make_view(float turn) {
    float x = 4 * turn * (1 - turn), z = 2 * turn - 1, length = sqrtf(x * x + z * z);
    heed_lens lens = {.position = {0, 2, 0},
                      .right = {-z / length, 0, x / length},
                      .up = {0, 1, 0},
                      .forward = {x / length, 0, z / length},
                      .tan_left = -1,
                      .tan_right = 1,
                      .tan_bottom = -0.5f,
                      .tan_top = 0.5f,
                      .near_distance = 0.1f,
                      .far_distance = 500};
    return heed_lens_view(&lens);
}

static void run_tick(uint32_t channel, heed_member_tick tick) {
    agent* current = &agents[tick.user_data];
    tick_counts[current->squad][channel]++;
    if (channel == HEED_GAME_ANIMATION) {
        current->animation_frame = frame;
    } else if (channel == HEED_GAME_IK) {
        invalid_ik_count += !current->has_ik || current->animation_frame != frame;
    } else if (current->health <= 0) {
        check_result(heed_throttle_erase_swap_back(throttle, (uint32_t)tick.user_data, agent_count));
        *current = agents[--agent_count];
        death_count++;
    } else if (current->squad != FAR && current->squad != MEDIUM && !tick.is_first) {
        invalid_elapsed_count += tick.elapsed_ns != FRAME_NS;
    }
}

static void run_frames(uint32_t count, float turn) {
    heed_view view = make_view(turn);
    for (uint32_t end = frame + count; frame < end; frame++) {
        check_result(heed_throttle_update(throttle, &view, &agents[0].bounds, agent_count, sizeof *agents, FRAME_NS));
        heed_transitions transitions = heed_throttle_get_transitions(throttle);
        for (uint32_t i = 0; i < transitions.count; i++) {
            if (transitions.items[i].channel == HEED_GAME_IK) {
                // Tiers 0 and 1 of IK run.
                agents[transitions.items[i].user_data].has_ik = transitions.items[i].tier < 2;
            }
        }
        static const uint32_t channels[CHANNEL_COUNT] = {HEED_GAME_AI, HEED_GAME_ANIMATION, HEED_GAME_IK};
        for (uint32_t index = 0; index < CHANNEL_COUNT; index++) {
            heed_member_ticks ticks = heed_throttle_get_ticks(throttle, channels[index]);
            for (uint32_t i = 0; i < ticks.count; i++) {
                if (!ticks.items[i].removed) {
                    run_tick(channels[index], ticks.items[i]);
                }
            }
        }
    }
}

// Waits for dwell and staggering to end, then prints the squad's ticks over SAMPLE_FRAMES frames.
static void print_tick_counts(const char* label, uint32_t squad, float turn) {
    run_frames(64, turn);
    uint32_t* counts = tick_counts[squad];
    counts[HEED_GAME_AI] = counts[HEED_GAME_ANIMATION] = counts[HEED_GAME_IK] = 0;
    run_frames(SAMPLE_FRAMES, turn);
    printf("%s: AI %u, animation %u, IK %u\n", label, counts[HEED_GAME_AI], counts[HEED_GAME_ANIMATION],
           counts[HEED_GAME_IK]);
}

int main(void) {
    heed_throttle_def def = heed_default_throttle_def();
    def.capacity = MAX_AGENTS;
    check_result(heed_throttle_create(&def, &throttle));
    for (uint32_t squad = 0; squad < SQUAD_COUNT; squad++) {
        spawn_agents(squad, SQUAD_SIZE);
    }
    print_tick_counts("12 close agents in 32 frames", CLOSE, 0);
    print_tick_counts("12 medium agents", MEDIUM, 0);
    print_tick_counts("12 far agents", FAR, 0);
    print_tick_counts("12 agents behind the camera", BEHIND, 0);

    // Half of the close squad dies in its next AI tick, in the frame that adds 4 medium agents.
    for (uint32_t i = 0; i < SQUAD_SIZE; i += 2) {
        agents[i].health = 0;
    }
    spawn_agents(MEDIUM, 4);
    print_tick_counts("close agents after 6 deaths", CLOSE, 0);
    print_tick_counts("medium agents after 4 spawns", MEDIUM, 0);

    for (int step = 1; step <= 30; step++) {
        run_frames(1, (float)step / 30);
    }
    print_tick_counts("close agents after the turn", CLOSE, 1);
    print_tick_counts("rear agents after the turn", BEHIND, 1);
    printf("agents alive: %u, dead: %u\n", agent_count, death_count);
    printf("IK ticks without a transition or an animation tick: %u\n", invalid_ik_count);
    printf("band 0 AI ticks whose elapsed time is not one frame: %u\n", invalid_elapsed_count);
    heed_throttle_destroy(throttle);
    return 0;
}
