// Each allocation of a whole game fails in turn. The rejected call is made again, and the game must come out the same.
#include "robustness/game.h"

static game run_game(uint32_t fail_in) {
    static game g;
    game_start(&g, fail_in);
    while (g.frame < 20) {
        game_run_frame(&g);
    }
    game_end(&g);
    return g;
}

static void a_failed_allocation_changes_nothing(void) {
    game without_failure = run_game(0);
    printf("  %u allocations\n", without_failure.tracker.allocation_count);
    CHECK(without_failure.tracker.allocation_count > 100 && without_failure.failure_count == 0);
    for (uint32_t fail_in = 1; fail_in <= without_failure.tracker.allocation_count;
         fail_in += is_quick_run() ? 17 : 1) {
        game with_failure = run_game(fail_in);
        CHECK_EQUAL(with_failure.failure_count, 1);
        CHECK_EQUAL(with_failure.hash, without_failure.hash);
    }
}

int main(void) {
    RUN(a_failed_allocation_changes_nothing);
    return 0;
}
