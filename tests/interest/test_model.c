#include "interest/fixture.h"
#include "interest/model.h"

static void play_games(uint32_t game_count, uint32_t tick_count, model_settings settings) {
    uint64_t event_counts[3] = {0}, send_count = 0;
    for (uint32_t game = 0; game < game_count; game++) {
        settings.seed = settings.max_objects + game;
        model* m = create_model(settings);
        populate(m);
        for (uint32_t tick = 0; tick < tick_count; tick++) {
            play_tick(m);
        }
        CHECK_EQUAL(m->failed_update_count, 0);
        for (size_t change = 0; change < COUNT_OF(event_counts); change++) {
            event_counts[change] += m->event_counts[change];
        }
        send_count += m->send_count;
        destroy_model(m);
    }
    CHECK(event_counts[0] > 1000 && event_counts[1] > 1000 && event_counts[2] > 1000 && send_count > 1000);
}

static void small_worlds_agree_with_the_model(void) {
    play_games(40, 150, (model_settings){.max_objects = 60, .max_observers = 5});
}

static void worlds_of_a_few_cells_agree_with_the_model(void) {
    play_games(8, 150, (model_settings){.max_objects = 400, .max_observers = 12});
}

static void large_worlds_agree_with_the_model(void) {
    play_games(2, 120, (model_settings){.max_objects = 4000, .max_observers = 16});
}

static void walking_crowds_agree_with_the_model(void) {
    play_games(2, 200, (model_settings){.max_objects = 3000, .max_observers = 16, .is_calm = true});
}

/// Random play seldom gets here. Each of a party of four is replaced in turn, while any of the others drop out.
static void an_object_in_a_reused_slot_enters_with_its_linked_objects(void) {
    for (uint32_t variant = 0; variant < 4 * 16; variant++) {
        uint32_t replaced = variant % 4, staying = variant / 4 & ~(1u << replaced);
        server* s = create_server();
        add_observer(s, observer_at(0, 0));
        heed_object_id ids[4];
        scatter_spheres(s->world, &(rng){1}, 0, 0, 5, 4, ids);
        CHECK_OK(heed_interest_set_links(s->interest, ids, 4, ids[replaced]));
        tick(s);
        CHECK_OK(heed_world_remove_object(s->world, ids[replaced]));
        heed_object_id inserted = add_sphere_at(s->world, 900, 0);
        for (uint32_t i = 0; i < 4; i++) {
            CHECK_OK(heed_interest_set_links(s->interest, &ids[i], staying >> i & 1, inserted));
        }
        tick(s);
        CHECK_EQUAL(pair_count(s), staying != 0 ? 4 : 3);
        destroy_server(s);
    }
}

int main(void) {
    RUN(an_object_in_a_reused_slot_enters_with_its_linked_objects);
    RUN(small_worlds_agree_with_the_model);
    RUN(worlds_of_a_few_cells_agree_with_the_model);
    RUN_SLOW(large_worlds_agree_with_the_model);
    RUN_SLOW(walking_crowds_agree_with_the_model);
    return 0;
}
