#include "interest/model.h"

bool has_succeeded(const model* m, heed_result result) {
    if (result != HEED_OK) {
        CHECK_EQUAL(result, HEED_ERROR_OUT_OF_MEMORY);
        CHECK_EQUAL(m->tracker.fail_in, 0);
    }
    return result == HEED_OK;
}

/// Channel 0 tells the first bands apart, and channel 1 the later ones.
static void add_channels(model* m) {
    for (uint32_t channel = 0; channel < MODEL_CHANNELS; channel++) {
        heed_channel_def def = heed_default_channel_def();
        def.tier_count = HEED_MAX_TIERS;
        for (uint32_t band = 0; band <= HEED_MAX_THRESHOLDS; band++) {
            uint32_t tier = band / (1 + 2 * channel);
            def.visible_tiers[band] = def.hidden_tiers[band] = (uint8_t)(tier < MODEL_ASLEEP ? tier : MODEL_ASLEEP - 1);
        }
        for (uint32_t tier = 0; tier < HEED_MAX_TIERS; tier++) {
            def.tiers[tier].rate = heed_off();
        }
        CHECK_OK(heed_budget_add_channel(m->budget, &def, NULL));
    }
}

model* create_model(model_settings settings) {
    model* m = calloc(1, sizeof *m);
    CHECK(m != NULL);
    m->settings = settings;
    m->random.state = settings.seed;
    m->objects = calloc(settings.max_objects, sizeof *m->objects);
    CHECK(m->objects != NULL);

    heed_world_def world = heed_default_world_def();
    world.allocator = make_test_allocator(&m->tracker);
    world.kernel = settings.kernel;
    world.workers = make_test_workers(settings.worker_count);
    world.index_movers = random_one_in(&m->random, 4);
    CHECK_OK(heed_world_create(&world, &m->world));
    CHECK_OK(model_set_bands(
        m, &(heed_bands){.distances = (float[]){25, 50, 100}, .hysteresis = (float[]){2, 2, 5}, .count = 3}));
    m->seen_threshold_count = m->threshold_count;

    heed_budget_def budget = heed_default_budget_def();
    budget.world = m->world;
    budget.allocator = world.allocator;
    budget.sleep_without_views = m->sleeps_without_views = random_one_in(&m->random, 2);
    CHECK_OK(heed_budget_create(&budget, &m->budget));
    add_channels(m);

    heed_interest_def interest = heed_default_interest_def();
    interest.world = m->world;
    interest.allocator = world.allocator;
    interest.use_budget_leaders = m->uses_budget_leaders = !random_one_in(&m->random, 4);
    interest.track_changes = m->tracks_changes = random_one_in(&m->random, 2);
    m->tracker.fail_in = settings.fail_in;
    if (!has_succeeded(m, heed_interest_create(&interest, &m->interest))) {
        CHECK_OK(heed_interest_create(&interest, &m->interest));
    }
    return m;
}

void destroy_model(model* m) {
    uint32_t first = random_below(&m->random, 3), step = 1 + random_below(&m->random, 2);
    for (uint32_t i = 0; i < 3; i++) {
        uint32_t turn = (first + i * step) % 3;
        heed_world_destroy(turn == 0 ? m->world : NULL);
        heed_interest_destroy(turn == 1 ? m->interest : NULL);
        heed_budget_destroy(turn == 2 ? m->budget : NULL);
    }
    CHECK_EQUAL(m->tracker.bytes, 0);
    for (uint32_t slot = 0; slot < m->observer_slot_count; slot++) {
        free(m->observers[slot].pairs);
    }
    free(m->objects);
    free(m);
}

heed_result model_set_bands(model* m, const heed_bands* bands) {
    heed_result result = heed_world_set_bands(m->world, bands);
    if (result == HEED_OK) {
        m->threshold_count = bands->count;
        for (uint32_t i = 0; i < bands->count; i++) {
            m->thresholds[i] = bands->distances[i];
            m->hysteresis[i] = bands->hysteresis != NULL ? bands->hysteresis[i] : 0;
        }
    }
    return result;
}

heed_result model_set_observer(model* m, model_observer* observer, const heed_observer* def) {
    heed_result result = heed_interest_set_observer(m->interest, observer->id, def);
    if (result == HEED_OK) {
        observer->def = *def;
        follow_target(m, observer);
    }
    return result;
}
