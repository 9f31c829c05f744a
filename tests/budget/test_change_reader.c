// Random edits of a world and its views, with unpaired updates. With no pacing, dwell or caps, every member's tier
// must be what the table gives for its states in the world's last update.
#include "budget/fixture.h"

enum {
    OBJECTS = 160,
    VIEWS = 12,
    BUDGETS = 2,
    CHANNELS = 3,
    BANDS = 6
};

typedef struct view_record {
    heed_view_id id;
    bool counts_for_sight, counts_for_distance;
    uint32_t tags;
} view_record;

typedef struct object_record {
    heed_object_id id;
    uint64_t user_data;
    /// By index in `updated_views`. Until an update has seen the object, it is visible in band 0 in each.
    heed_state states[VIEWS];
} object_record;

typedef struct budget_record {
    heed_budget* budget;
    bool sleeps_without_views;
    uint32_t channel_count;
    heed_channel_def defs[CHANNELS];
    /// Whether the channel has had a view that counts for distance in any of the budget's updates.
    bool has_had_bands[CHANNELS];
    bool has_member[OBJECTS];
    /// What the transitions have reported, by slot.
    uint8_t tiers[CHANNELS][OBJECTS];
    /// The same before the last update.
    uint8_t previous_tiers[CHANNELS][OBJECTS];
} budget_record;

typedef struct model {
    rng r;
    heed_world* world;
    object_record objects[OBJECTS];
    view_record views[VIEWS], updated_views[VIEWS];
    uint32_t view_count, updated_view_count, max_view_count;
    budget_record budgets[BUDGETS];
    uint32_t transition_count;
} model;

// ---- The reference lookup ----

static uint32_t get_min(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

static bool uses_view(const heed_channel_def* def, const view_record* view) {
    return (view->counts_for_sight || view->counts_for_distance) &&
           (def->view_tags == 0 || (def->view_tags & view->tags) != 0);
}

static uint32_t look_up_tier(const heed_channel_def* def, bool is_visible, uint32_t band) {
    return get_min((is_visible ? def->visible_tiers : def->hidden_tiers)[band], def->tier_count - 1);
}

static bool is_visible_in_channel(const model* m, const heed_channel_def* def, const object_record* object) {
    bool is_visible = false;
    for (uint32_t i = 0; i < m->updated_view_count; i++) {
        const view_record* view = &m->updated_views[i];
        is_visible |= uses_view(def, view) && view->counts_for_sight && heed_state_is_visible(object->states[i]);
    }
    return is_visible;
}

static uint32_t compute_reference_tier(const model* m, const budget_record* b, uint32_t channel,
                                       const object_record* object, uint32_t previous_tier) {
    const heed_channel_def* def = &b->defs[channel];
    bool has_views = false, has_sight = false;
    uint32_t own_band = UINT32_MAX, world_band = UINT32_MAX;
    for (uint32_t i = 0; i < m->updated_view_count; i++) {
        const view_record* view = &m->updated_views[i];
        uint32_t band = view->counts_for_distance ? heed_state_band(object->states[i]) : UINT32_MAX;
        world_band = get_min(world_band, band);
        if (uses_view(def, view)) {
            has_views = true;
            has_sight |= view->counts_for_sight;
            own_band = get_min(own_band, band);
        }
    }
    if (!has_views) {
        return b->sleeps_without_views ? def->tier_count - 1 : previous_tier;
    }
    uint32_t mirror_band = own_band != UINT32_MAX ? own_band : world_band != UINT32_MAX ? world_band : 0;
    uint32_t best = UINT32_MAX;
    for (uint32_t i = 0; i < m->updated_view_count; i++) {
        const view_record* view = &m->updated_views[i];
        if (uses_view(def, view)) {
            bool is_visible = view->counts_for_sight ? heed_state_is_visible(object->states[i]) : !has_sight;
            uint32_t band = view->counts_for_distance ? heed_state_band(object->states[i]) : mirror_band;
            best = get_min(best, look_up_tier(def, is_visible, band));
        }
    }
    bool may_be_promoted =
        world_band != UINT32_MAX || (!b->has_had_bands[channel] && is_visible_in_channel(m, def, object));
    return may_be_promoted || best > previous_tier ? best : previous_tier;
}

static bool is_tier_on(const heed_channel_def* def, uint32_t tier) {
    return def->tiers[tier].rate.period_frames > 0;
}

static uint32_t apply_runs_with(const model* m, const budget_record* b, const heed_channel_def* def,
                                const uint8_t tiers[CHANNELS][OBJECTS], const object_record* object, uint32_t tier) {
    if (def->runs_with == HEED_NO_CHANNEL || !is_visible_in_channel(m, def, object) ||
        !is_tier_on(&b->defs[def->runs_with], tiers[def->runs_with][object->id.slot])) {
        return tier;
    }
    for (uint32_t raised = tier + 1; raised-- > 0;) {
        if (is_tier_on(def, raised)) {
            return raised;
        }
    }
    return tier;
}

// ---- Edits ----

static heed_sphere make_random_sphere(rng* r) {
    heed_vec3 position = random_point(r, 90);
    return make_sphere(position.x, position.z);
}

static void add_object(model* m, object_record* object) {
    heed_object_def def = make_object_def(1 + random_below(&m->r, 3), random_below(&m->r, 2));
    def.user_data = random_bits(&m->r);
    *object = (object_record){add_sphere_with_def(m->world, def, make_random_sphere(&m->r)), def.user_data, {0}};
    memset(object->states, VISIBLE_IN(0), sizeof object->states);
    CHECK(object->id.slot < OBJECTS);
}

static void toggle_member(budget_record* b, heed_object_id id) {
    b->has_member[id.slot] = !b->has_member[id.slot];
    CHECK_OK((b->has_member[id.slot] ? heed_budget_add_member : heed_budget_remove_member)(b->budget, id));
    for (uint32_t channel = 0; channel < b->channel_count; channel++) {
        b->tiers[channel][id.slot] = (uint8_t)(b->defs[channel].tier_count - 1);
    }
}

static void edit_object(model* m) {
    object_record* object = &m->objects[random_below(&m->r, OBJECTS)];
    uint32_t kind = random_below(&m->r, 10), bits = random_below(&m->r, 4);
    if (kind == 0) {
        CHECK_OK(heed_world_remove_object(m->world, object->id));
        for (uint32_t i = 0; i < BUDGETS; i++) {
            m->budgets[i].has_member[object->id.slot] = false;
        }
        add_object(m, object);
        toggle_member(&m->budgets[bits % BUDGETS], object->id);
    } else if (kind == 1) {
        toggle_member(&m->budgets[bits % BUDGETS], object->id);
    } else if (kind == 2) {
        object->user_data = random_bits(&m->r);
        CHECK_OK(heed_world_set_user_data(m->world, &object->id, &object->user_data, 1, 0));
    } else if (kind < 5) {
        CHECK_OK((kind == 3 ? heed_world_set_layers : heed_world_set_flags)(m->world, &object->id, &bits, 1, 0));
    } else if (kind == 5) {
        CHECK_OK(heed_world_move_box(m->world, object->id, heed_box_from_sphere(make_random_sphere(&m->r))));
    } else {
        CHECK_OK(heed_world_move_sphere(m->world, object->id, make_random_sphere(&m->r)));
    }
}

/// Changes one thing about the view, so that each kind of change is seen alone.
static void change_view(rng* r, heed_view* view) {
    uint32_t kind = random_below(r, 8);
    if (kind == 0) {
        view->counts = random_below(r, 4);
    } else if (kind == 1) {
        view->tags = random_below(r, 8);
    } else if (kind == 2) {
        view->layers = 1 + random_below(r, 3);
    } else if (kind == 3) {
        view->camera = random_one_in(r, 2) ? make_simple_view().camera : heed_default_view().camera;
    } else if (kind == 4) {
        view->camera.lens.position = make_random_sphere(r).center;
    } else {
        view->reference = make_random_sphere(r).center;
    }
}

static void edit_views(model* m) {
    uint32_t index = random_below(&m->r, m->max_view_count);
    view_record* record = &m->views[get_min(index, m->view_count)];
    heed_view view = make_simple_view();
    if (index >= m->view_count) {
        for (uint32_t i = 0; i < 10; i++) {
            change_view(&m->r, &view);
        }
        CHECK_OK(heed_world_add_view(m->world, &view, random_below(&m->r, 2), &record->id));
        m->view_count++;
    } else if (random_one_in(&m->r, 4)) {
        CHECK_OK(heed_world_remove_view(m->world, record->id));
        *record = m->views[--m->view_count];
        return;
    } else {
        CHECK_OK(heed_world_get_view(m->world, record->id, &view));
        change_view(&m->r, &view);
        set_view(m->world, record->id, view);
    }
    record->counts_for_sight = (view.counts & HEED_COUNTS_VISIBILITY) != 0 && view.camera.kind != HEED_CAMERA_NONE;
    record->counts_for_distance = (view.counts & HEED_COUNTS_DISTANCE) != 0;
    record->tags = view.tags;
}

static void edit_world(model* m) {
    uint32_t kind = random_below(&m->r, 3);
    if (kind == 0) {
        float distances[BANDS - 1], hysteresis[BANDS - 1];
        for (uint32_t i = 0; i < BANDS - 1; i++) {
            distances[i] = 20 * (float)i + random_float(&m->r, 5, 20);
            hysteresis[i] = random_float(&m->r, 0, 4);
        }
        heed_bands bands = {distances, hysteresis, random_below(&m->r, BANDS), 0};
        bands.hide_beyond_last_band = random_one_in(&m->r, 4);
        CHECK_OK(heed_world_set_bands(m->world, &bands));
    } else if (kind == 1) {
        CHECK_OK(heed_world_optimize(m->world));
    } else {
        CHECK_OK(heed_world_shift(m->world, random_point(&m->r, 5)));
    }
}

/// Tables are a mix of the ordinary kind, where farther and hidden are worse, and of arbitrary ones.
static void change_table(rng* r, heed_channel_def* def) {
    uint32_t style = random_below(r, 3), band_range = 1 + random_below(r, BANDS), hidden_penalty = random_below(r, 4);
    for (uint32_t band = 0; band < BANDS && style > 0; band++) {
        uint32_t ordinary = band < band_range ? band / 2 : HEED_LAST_TIER - 4;
        def->visible_tiers[band] = (uint8_t)(style == 1 ? ordinary : random_below(r, 6));
        def->hidden_tiers[band] = (uint8_t)(style == 1 ? ordinary + hidden_penalty : random_below(r, 6));
    }
    if (style == 0) {
        uint8_t* table = random_one_in(r, 2) ? def->visible_tiers : def->hidden_tiers;
        uint32_t band = random_below(r, BANDS);
        table[band] = (uint8_t)random_below(r, 6);
    }
}

static void edit_channel(model* m, budget_record* b) {
    uint32_t channel = get_min(random_below(&m->r, CHANNELS), b->channel_count);
    heed_channel_def* def = &b->defs[channel];
    bool is_new = channel == b->channel_count;
    if (is_new) {
        *def = heed_default_channel_def();
        def->tier_count = 2 + random_below(&m->r, 4);
        memset(b->tiers[channel], (int)def->tier_count - 1, OBJECTS);
        b->channel_count++;
    }
    if (is_new || random_one_in(&m->r, 2)) {
        change_table(&m->r, def);
    } else if (channel > 0 && random_one_in(&m->r, 2)) {
        uint32_t* source = random_one_in(&m->r, 2) ? &def->runs_with : &def->ticks_with;
        *source = random_one_in(&m->r, 4) ? HEED_NO_CHANNEL : random_below(&m->r, channel);
    } else if (random_one_in(&m->r, 2)) {
        def->view_tags = random_one_in(&m->r, 3) ? 0 : random_below(&m->r, 8);
    } else {
        heed_tier* tier = &def->tiers[random_below(&m->r, def->tier_count)];
        tier->rate = heed_every_frames(random_below(&m->r, 3));
    }
    CHECK_OK(is_new ? heed_budget_add_channel(b->budget, def, NULL) : heed_budget_set_channel(b->budget, channel, def));
}

// ---- Updates ----

static void update_world(model* m) {
    update(m->world);
    memcpy(m->updated_views, m->views, sizeof m->views);
    m->updated_view_count = m->view_count;
    for (object_record* object = m->objects; object < m->objects + OBJECTS; object++) {
        for (uint32_t i = 0; i < m->view_count; i++) {
            object->states[i] = get_state(m->world, m->views[i].id, object->id);
        }
    }
}

/// Fills `channel`'s row of `ticked`, and reads the earlier ones.
static void check_channel(const model* m, const budget_record* b, uint32_t channel, bool ticked[CHANNELS][OBJECTS]) {
    const heed_channel_def* def = &b->defs[channel];
    bool* has_ticked = ticked[channel];
    heed_member_ticks ticks = heed_budget_get_ticks(b->budget, channel);
    for (uint32_t i = 0; i < ticks.count; i++) {
        heed_member_tick tick = ticks.items[i];
        CHECK_EQUAL(tick.tier, b->tiers[channel][tick.id.slot]);
        CHECK(b->has_member[tick.id.slot] && tick.user_data == get_object(m->world, tick.id).user_data);
        has_ticked[tick.id.slot] = true;
    }
    for (const object_record* object = m->objects; object < m->objects + OBJECTS; object++) {
        uint32_t slot = object->id.slot;
        if (!b->has_member[slot]) {
            continue;
        }
        uint32_t earned_tier = compute_reference_tier(m, b, channel, object, b->previous_tiers[channel][slot]);
        // `runs_with` first sees its source before this update's transitions, and a channel may then hold the result.
        earned_tier = apply_runs_with(m, b, def, b->previous_tiers, object, earned_tier);
        earned_tier = compute_reference_tier(m, b, channel, object, earned_tier);
        uint32_t tier = apply_runs_with(m, b, def, b->tiers, object, earned_tier),
                 period = def->tiers[tier].rate.period_frames;
        CHECK_EQUAL(b->tiers[channel][slot], tier);
        if (def->ticks_with != HEED_NO_CHANNEL) {
            CHECK(has_ticked[slot] == (period > 0 && ticked[def->ticks_with][slot]));
        } else {
            CHECK(period > 1 || has_ticked[slot] == (period == 1));
        }
        // A channel that holds its tiers now holds this one, even if `runs_with` gave it.
        earned_tier = compute_reference_tier(m, b, channel, object, tier);
        heed_tier_explanation why = {.size = sizeof why};
        CHECK_OK(heed_budget_explain(b->budget, channel, object->id, &why));
        CHECK(why.tier == tier && why.earned_tier == earned_tier);
        CHECK_EQUAL(why.rule, tier == earned_tier ? HEED_RULE_NONE : HEED_RULE_RUNS_WITH);
    }
}

static void update_budget(model* m, budget_record* b) {
    memcpy(b->previous_tiers, b->tiers, sizeof b->tiers);
    check_budget_invariants(b->budget);
    CHECK_OK(heed_budget_update(b->budget, FRAME));
    check_updated_budget(b->budget);
    heed_transitions transitions = heed_budget_get_transitions(b->budget);
    for (uint32_t i = 0; i < transitions.count; i++) {
        heed_transition change = transitions.items[i];
        CHECK(b->has_member[change.id.slot] && change.user_data == get_object(m->world, change.id).user_data);
        CHECK_EQUAL(change.previous_tier, b->tiers[change.channel][change.id.slot]);
        b->tiers[change.channel][change.id.slot] = change.tier;
    }
    m->transition_count += transitions.count;
    bool ticked[CHANNELS][OBJECTS] = {{0}};
    for (uint32_t channel = 0; channel < b->channel_count; channel++) {
        for (const view_record* view = m->updated_views; view < m->updated_views + m->updated_view_count; view++) {
            b->has_had_bands[channel] |= view->counts_for_distance && uses_view(&b->defs[channel], view);
        }
        check_channel(m, b, channel, ticked);
    }
}

static void replace_budget(model* m, budget_record* b) {
    heed_budget_destroy(b->budget);
    *b = (budget_record){.sleeps_without_views = random_one_in(&m->r, 2)};
    heed_budget_def def = heed_default_budget_def();
    def.world = m->world;
    def.sleep_without_views = b->sleeps_without_views;
    CHECK_OK(heed_budget_create(&def, &b->budget));
    edit_channel(m, b);
    for (uint32_t i = 0; i < OBJECTS; i++) {
        if (!random_one_in(&m->r, 4)) {
            toggle_member(b, m->objects[i].id);
        }
    }
}

/// Returns the number of transitions.
static uint32_t run_model(uint64_t seed) {
    static model m;
    m = (model){.r = {seed}, .max_view_count = (uint32_t[]){1, 2, 4, VIEWS}[seed % 4]};
    heed_world_def def = make_banded_def();
    def.upkeep_budget = 16;
    m.world = create_world(def);
    for (uint32_t i = 0; i < OBJECTS; i++) {
        add_object(&m, &m.objects[i]);
    }
    for (uint32_t i = 0; i < BUDGETS; i++) {
        replace_budget(&m, &m.budgets[i]);
    }
    for (uint32_t call = 0; call < 1000; call++) {
        uint32_t kind = random_below(&m.r, 100);
        // The second budget is left behind for long spells.
        budget_record* b = &m.budgets[random_one_in(&m.r, 5)];
        if (kind < 40) {
            edit_object(&m);
        } else if (kind < 58) {
            edit_views(&m);
        } else if (kind < 61) {
            edit_world(&m);
        } else if (kind < 65) {
            edit_channel(&m, b);
        } else if (kind < 82) {
            update_world(&m);
        } else if (!random_one_in(&m.r, 100)) {
            update_budget(&m, b);
        } else {
            replace_budget(&m, b);
        }
    }
    for (uint32_t i = 0; i < BUDGETS; i++) {
        heed_budget_destroy(m.budgets[i].budget);
    }
    heed_world_destroy(m.world);
    return m.transition_count;
}

static void every_tier_is_what_a_reference_lookup_gives(void) {
    uint32_t seed_count = is_quick_run() ? 8 : 100, transition_count = 0;
    for (uint64_t seed = 0; seed < seed_count; seed++) {
        transition_count += run_model(seed);
    }
    CHECK(transition_count > 1000 * seed_count);
}

int main(void) {
    RUN(every_tier_is_what_a_reference_lookup_gives);
}
