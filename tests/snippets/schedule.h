#include "game.h"

enum {
    PRIORITY_SCENERY = 1
};

static uint32_t thought_count;
static uint64_t loaded_asset;

static void think(uint64_t agent, uint64_t elapsed_ns) {
    assert(agent < COUNT && elapsed_ns == frame_ns);
    thought_count++;
}

static void show_pose(float pose) {
    assert(pose >= 1 && pose <= 2);
}

static uint64_t now_ns(void) {
    static uint64_t clock_ns;
    return clock_ns += 1000;
}

static void run_ticks(heed_ticks ticks) {
    assert(ticks.count == COUNT / 3);
}

static void load(uint64_t asset) {
    loaded_asset = asset;
}

int main(void) {
#include "each-frame-1.inc"

#include "each-frame-2.inc"
    assert(thought_count == COUNT / 3);

    float previous_pose = 1, latest_pose = 2;
#include "smoothing-between-ticks-1.inc"

#include "capping-the-work-1.inc"

#include "capping-the-work-2.inc"
    check(heed_scheduler_set_cap(scheduler, (heed_cap){.max_ticks = 10}));
    // With the default max_stretch, COUNT / 8 tasks would run in each frame.
    for (int frame = 0; frame < 200; frame++) {
        check(heed_scheduler_update(scheduler, frame_ns));
        assert(frame < 100 || heed_scheduler_get_ticks(scheduler).count == 10);
    }
    assert(heed_scheduler_get_stats(scheduler).tick_cost_ns > 0);
    heed_scheduler_destroy(scheduler);

    uint64_t asset = 7, deadline_ns = now_ns() + frame_ns;
#include "pacing-one-off-work-1.inc"

#include "pacing-one-off-work-2.inc"
    assert(loaded_asset == asset);
    heed_queue_destroy(queue);
}
