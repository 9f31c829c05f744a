// The group, whose events must add up to its states, and whose visibility must be that of the stateless calls.
#include "calls.h"

static void check_states(const game_pair* pair) {
    heed_state states[MAX_BATCH];
    CHECK_OK(heed_group_get_states(pair->tested.group, 0, pair->group_count, states));
    for (uint32_t i = 0; i < pair->group_count; i++) {
        CHECK_EQUAL(states[i], pair->group_states[i] == HEED_STATE_NEW ? HEED_STATE_VISIBLE : pair->group_states[i]);
    }
}

static void replay_events(game_pair* pair, uint32_t count) {
    for (uint32_t i = pair->group_count; i < count; i++) {
        pair->group_states[i] = HEED_STATE_NEW;
    }
    pair->group_count = count;
    heed_group_events events = heed_group_get_events(pair->tested.group),
                      reference = heed_group_get_events(pair->reference.group);
    CHECK_EQUAL(events.count, reference.count);
    CHECK_SAME(events.items, reference.items, events.count);
    for (uint32_t i = 0; i < events.count; i++) {
        heed_group_event event = events.items[i];
        CHECK(event.index < count && (i == 0 || events.items[i - 1].index < event.index));
        CHECK(event.change.previous == pair->group_states[event.index] &&
              event.change.previous != event.change.current);
        pair->group_states[event.index] = event.change.current;
    }
    CHECK(memchr(pair->group_states, HEED_STATE_NEW, count) == nullptr);
}

static void update_group(game_pair* pair) {
    heed_sphere spheres[MAX_BATCH];
    uint32_t count = read_below(&pair->input, MAX_BATCH + 1);
    read_spheres(&pair->input, spheres, count);
    heed_view view = read_view(&pair->input);
    ON_BOTH(pair, heed_group_update(g->group, &view, spheres, count, sizeof *spheres));
    if (pair->result != HEED_OK) {
        return;
    }
    replay_events(pair, count);
    uint32_t indices[MAX_BATCH], visible_count, next = 0;
    CHECK_OK(heed_cull_spheres(&view, spheres, count, sizeof *spheres, indices, &visible_count));
    for (uint32_t i = 0; i < count; i++) {
        bool is_listed = next < visible_count && indices[next] == i;
        next += is_listed;
        // Only the group may hide what is beyond the last band.
        CHECK(is_listed == heed_state_is_visible(pair->group_states[i]) ||
              (is_listed && heed_state_band(pair->group_states[i]) > 0));
    }
}

void call_group(game_pair* pair) {
    band_table table;
    uint32_t call = read_below(&pair->input, 8), index = read_count(&pair->input, pair->group_count + 1);
    if (call == 4) {
        heed_bands bands = read_bands(&pair->input, &table);
        ON_BOTH(pair, heed_group_set_bands(g->group, &bands));
    } else if (call == 5) {
        heed_group_reserve(pair->tested.group, read_below(&pair->input, 2000));
    } else if (call == 6) {
        ON_BOTH(pair, heed_group_erase_swap_back(g->group, index, pair->group_count));
        CHECK((pair->result == HEED_OK) == (index < pair->group_count));
        if (pair->result == HEED_OK) {
            pair->group_states[index] = pair->group_states[--pair->group_count];
        }
    } else if (call == 7) {
        uint32_t count = read_count(&pair->input, 70);
        ON_BOTH(pair, heed_group_reset(g->group, index, count));
        for (uint32_t i = index; pair->result == HEED_OK && i < pair->group_count && i - index < count; i++) {
            pair->group_states[i] = HEED_STATE_NEW;
        }
    } else {
        update_group(pair);
    }
    check_states(pair);
}
