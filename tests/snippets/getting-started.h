#include "game.h"

typedef struct agent {
    heed_sphere bounds;
    int health;
    bool has_effects;
    uint32_t think_count;
} agent;

static void think(agent* self, uint64_t elapsed_ns) {
    assert(elapsed_ns <= frame_ns);
    self->think_count++;
}

int main(void) {
    heed_view view = view_ahead();
    agent agents[COUNT];
    uint32_t count = COUNT;
    for (uint32_t i = 0; i < count; i++) {
        agents[i] = (agent){.bounds = sphere_ahead(i), .health = i < 5 ? 0 : 100};
    }
    heed_throttle_def def = heed_default_throttle_def();
    heed_throttle* throttle;
    check(heed_throttle_create(&def, &throttle));
#include "in-a-game-1.inc"
    assert(agents[10].think_count == 1 && agents[10].has_effects && !agents[30].has_effects);

#include "adding-and-removing-1.inc"
    assert(count == COUNT - 5);
    for (uint32_t i = 0; i < count; i++) {
        assert(agents[i].health > 0);
    }
    heed_throttle_destroy(throttle);
}
