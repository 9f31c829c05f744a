// A world's draw lists against a model with history.
#include "detail/model.h"

static void add_draw_counts(draw_counts* sum, draw_counts part) {
    sum->checked += part.checked;
    sum->undecided += part.undecided;
    sum->coarse += part.coarse;
    sum->fading += part.fading;
    sum->held += part.held;
    sum->too_small += part.too_small;
    sum->too_far += part.too_far;
    sum->fading_by_distance += part.fading_by_distance;
}

/// About one frame in `edit_interval` has an edit, and as many have an unusual query.
static void run_model(uint32_t runs, uint32_t object_count, uint32_t frames, uint32_t edit_interval,
                      bool has_many_views) {
    draw_counts coverage = {0};
    rng r = {edit_interval};
    for (uint32_t run = 0; run < (is_quick_run() ? runs / 3 : runs); run++) {
        detail_settings settings = {random_bits(&r), object_count, run * 5 % STYLE_PLANES,
                                    run % 4 == 1,    run % 5 == 2, run % 7 == 3};
        detail_model* m = create_detail_model(settings);
        for (uint32_t frame = 0; frame < frames; frame++) {
            while (random_one_in(&r, edit_interval)) {
                edit_detail_model(m, (uint32_t)random_bits(&r));
            }
            update_detail_model(m);
            if (random_one_in(&r, 2 * edit_interval)) {
                edit_detail_model(m, (uint32_t)random_bits(&r));
            }
            while (random_one_in(&r, edit_interval)) {
                query_detail_model(m, random_below(&r, QUERY_COUNT));
            }
            // Some runs go for many frames with no query.
            if (run % 3 == 2 ? frame % 40 < 15 : !random_one_in(&r, 8)) {
                query_detail_model(m, has_many_views ? QUERY_MANY_VIEWS : random_below(&r, QUERY_SHADOW));
            }
        }
        add_draw_counts(&coverage, destroy_detail_model(m));
    }
    check_draw_counts(coverage, true);
}

static void resting_objects_under_a_walking_camera(void) {
    run_model(12, 2000, 150, 40, false);
}

static void a_world_that_keeps_changing(void) {
    run_model(24, 600, 100, 2, false);
}

static void many_views_of_a_world_that_keeps_changing(void) {
    run_model(12, 900, 90, 3, true);
}

int main(void) {
    RUN(resting_objects_under_a_walking_camera);
    RUN(a_world_that_keeps_changing);
    RUN(many_views_of_a_world_that_keeps_changing);
}
