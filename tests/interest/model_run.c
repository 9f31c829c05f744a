// The changes that a game makes between updates. Any of them may run out of memory.
#include "interest/model.h"

enum {
    MAX_BATCH = 100
};

// ---- Random things ----

static bool is_unusual(model* m, uint32_t one_in) {
    return random_one_in(&m->random, m->settings.is_calm ? 40 * one_in : one_in);
}

static heed_vec3 nudged(model* m, heed_vec3 position, double reach) {
    heed_vec3 step = random_point(&m->random, reach);
    return (heed_vec3){position.x + step.x, position.y + step.y, position.z + step.z};
}

/// Mostly on a map with two crowds, and otherwise on one spot or far away.
static heed_vec3 random_position(model* m) {
    static const struct {
        heed_vec3 center;
        double reach;
    } regions[] = {{{0, 0, 0}, 500},      {{0, 0, 0}, 500},   {{0, 0, 0}, 150},       {{0, 0, 0}, 150},
                   {{0, 0, 0}, 150},      {{40, 0, -30}, 30}, {{40, 0, -30}, 30},     {{-200, 5, 90}, 4},
                   {{25, 0, 0}, 0},       {{0, 0, 0}, 0},     {{1e7f, 0, -1e7f}, 99}, {{1e30f, 0, 0}, 99},
                   {{0, -1e30f, 0}, 1e30}};
    if (m->settings.is_calm) {
        heed_vec3 position = random_point(&m->random, 160);
        return (heed_vec3){position.x, position.y / 100, position.z};
    }
    uint32_t region = random_below(&m->random, random_one_in(&m->random, 3) ? COUNT_OF(regions) : 9);
    heed_vec3 position = nudged(m, regions[region].center, regions[region].reach);
    position.y /= region < 2 ? 8 : 1;
    return position;
}

static float random_size(model* m) {
    uint32_t kind = m->settings.is_calm ? 255 : random_below(&m->random, 256);
    return kind == 0   ? (float)random_scale(&m->random)
           : kind < 32 ? 0
                       : random_float(&m->random, 0, kind < 36 ? 90 : 3);
}

static heed_box random_box_at(model* m, heed_vec3 c) {
    float x = random_size(m), y = random_size(m), z = random_size(m);
    return (heed_box){{c.x - x, c.y - y, c.z - z}, {c.x + x, c.y + y, c.z + z}};
}

static float random_distance_scale(model* m) {
    static const float scales[] = {0, 0.01f, 0.5f, 0.5f, 0.7f, 2, 3, 100};
    return is_unusual(m, 6) ? scales[random_below(&m->random, COUNT_OF(scales))] : 1;
}

static uint32_t random_layers(model* m) {
    return is_unusual(m, 4) ? random_below(&m->random, 4) | random_below(&m->random, 2) << 31 : 1;
}

static uint32_t random_instance(model* m) {
    static const uint32_t instances[] = {0, 1, UINT32_MAX};
    return is_unusual(m, 2) ? instances[random_below(&m->random, COUNT_OF(instances))] : 0;
}

static uint32_t random_flags(model* m) {
    uint32_t flags = random_one_in(&m->random, 3) ? HEED_OBJECT_STATIC : 0;
    return flags | (is_unusual(m, 30) ? HEED_OBJECT_ALWAYS_VISIBLE : 0);
}

heed_object_id random_object(model* m) {
    heed_object_id id = {0};
    for (int i = 0; i < 8 && id.generation == 0 && m->slot_count > 0; i++) {
        // The first slots come up more often, so that pins, links, targets and removals meet.
        uint32_t limit = m->slot_count > 24 && random_one_in(&m->random, 3) ? 24 : m->slot_count;
        id = m->objects[random_below(&m->random, limit)].id;
    }
    return id;
}

model_observer* random_observer(model* m) {
    for (int i = 0; i < 8 && m->observer_slot_count > 0; i++) {
        model_observer* observer = &m->observers[random_below(&m->random, m->observer_slot_count)];
        if (observer->lifecycle == OBSERVER_PRESENT) {
            return observer;
        }
    }
    return NULL;
}

/// Writes up to `limit` different objects, and returns how many.
static uint32_t random_objects(model* m, uint32_t limit, heed_object_id* ids) {
    uint32_t count = 0;
    for (uint32_t tries = 1 + random_below(&m->random, limit); tries > 0; tries--) {
        ids[count] = random_object(m);
        uint32_t first = 0;
        while (!is_same_object(ids[first], ids[count])) {
            first++;
        }
        count += first == count && ids[count].generation != 0;
    }
    return count;
}

static heed_object object_now(const model* m, heed_object_id id) {
    heed_object object;
    CHECK_OK(heed_world_get_objects(m->world, &id, 1, &object));
    return object;
}

// ---- Objects ----

static void add_object(model* m, heed_vec3 position) {
    if (m->object_count == m->settings.max_objects) {
        return;
    }
    heed_object_def def = heed_default_object_def();
    def.layers = random_layers(m);
    def.distance_scale = random_distance_scale(m);
    def.flags = random_flags(m);
    def.user_data = random_bits(&m->random);
    heed_object_id id;
    if (!has_succeeded(m, random_one_in(&m->random, 3)
                              ? heed_world_add_box(m->world, &def, random_box_at(m, position), &id)
                              : heed_world_add_sphere(m->world, &def, (heed_sphere){position, random_size(m)}, &id))) {
        return;
    }
    CHECK(id.slot < m->settings.max_objects);
    m->objects[id.slot].id = id;
    m->object_count++;
    m->slot_count = id.slot < m->slot_count ? m->slot_count : id.slot + 1;
    if (!random_one_in(&m->random, 4)) {
        has_succeeded(m, heed_budget_add_member(m->budget, id));
    }
}

static void add_objects(model* m) {
    bool is_clump = random_one_in(&m->random, 3);
    heed_vec3 center = random_position(m);
    for (uint32_t count = 1 + random_below(&m->random, m->settings.max_objects / 8); count > 0; count--) {
        add_object(m, is_clump ? nudged(m, center, 5) : random_position(m));
    }
}

static void remove_object(model* m, heed_object_id id) {
    model_object* object = &m->objects[id.slot];
    if (is_same_object(object->seen_id, id)) {
        object->seen.user_data = object_now(m, id).user_data;
    }
    CHECK_OK(heed_world_remove_object(m->world, id));
    *object = (model_object){.seen_id = object->seen_id,
                             .seen = object->seen,
                             .seen_instance = object->seen_instance,
                             .has_new_user_data = object->has_new_user_data};
    m->object_count--;
    for (uint32_t slot = 0; slot < m->observer_slot_count; slot++) {
        model_pair* pair = &m->observers[slot].pairs[id.slot];
        pair->is_pinned = pair->is_hidden = false;
        pair->weight = 0;
    }
}

static void remove_objects(model* m) {
    uint32_t limit = random_one_in(&m->random, 8) ? 2 * m->settings.max_objects : 20;
    for (uint32_t count = 1 + random_below(&m->random, limit); count > 0; count--) {
        heed_object_id id = random_object(m);
        if (id.generation != 0) {
            remove_object(m, id);
        }
    }
}

/// The slot is reused, and perhaps again, before an update sees it.
static void replace_object(model* m) {
    heed_object_id id = random_object(m);
    if (id.generation != 0) {
        heed_object old = object_now(m, id);
        remove_object(m, id);
        add_object(m, old.is_box ? old.box.min : old.sphere.center);
    }
}

static void walk(model* m, heed_object_id id, double reach) {
    heed_object object = object_now(m, id);
    heed_vec3 step = random_point(&m->random, reach), c = object.sphere.center;
    heed_vec3 low = object.box.min, high = object.box.max;
    heed_box box = {{low.x + step.x, low.y + step.y, low.z + step.z},
                    {high.x + step.x, high.y + step.y, high.z + step.z}};
    heed_sphere sphere = {{c.x + step.x, c.y + step.y, c.z + step.z}, object.sphere.radius};
    CHECK_OK(object.is_box ? heed_world_move_box(m->world, id, box) : heed_world_move_sphere(m->world, id, sphere));
}

/// Static objects stay, and so come to rest in the world's tree.
static void walk_crowd(model* m) {
    double reach = is_unusual(m, 4) ? 30 : 2;
    uint32_t step = 1 + random_below(&m->random, 3);
    for (uint32_t slot = 0; slot < m->slot_count; slot += step) {
        heed_object_id id = m->objects[slot].id;
        if (id.generation != 0 && !(object_now(m, id).flags & HEED_OBJECT_STATIC)) {
            walk(m, id, reach);
        }
    }
}

static void walk_few(model* m) {
    heed_object_id ids[MAX_BATCH];
    for (uint32_t i = random_objects(m, 20, ids); i-- > 0;) {
        walk(m, ids[i], 4);
    }
}

/// They change their size too, and often their shape.
static void teleport_objects(model* m) {
    uint32_t limit = random_one_in(&m->random, 8) ? 2 * m->settings.max_objects : 20;
    bool is_gathering = random_one_in(&m->random, 3);
    heed_vec3 center = random_position(m);
    for (uint32_t count = 1 + random_below(&m->random, limit); count > 0 && m->object_count > 0; count--) {
        heed_object_id id = random_object(m);
        heed_vec3 position = is_gathering ? nudged(m, center, 10) : random_position(m);
        heed_result result = random_one_in(&m->random, 3)
                                 ? heed_world_move_box(m->world, id, random_box_at(m, position))
                                 : heed_world_move_sphere(m->world, id, (heed_sphere){position, random_size(m)});
        if (id.generation != 0 && result != HEED_ERROR_ROW_SHAPE) {
            has_succeeded(m, result);
        }
    }
}

static void set_properties(model* m) {
    heed_object_id ids[MAX_BATCH];
    for (uint32_t i = random_objects(m, 20, ids); i-- > 0;) {
        switch (random_below(&m->random, 4)) {
        case 0:
            CHECK_OK(heed_world_set_layers(m->world, &ids[i], &(uint32_t){random_layers(m)}, 1, 0));
            break;
        case 1:
            CHECK_OK(heed_world_set_distance_scales(m->world, &ids[i], &(float){random_distance_scale(m)}, 1, 0));
            break;
        case 2:
            CHECK_OK(heed_world_set_flags(m->world, &ids[i], &(uint32_t){random_flags(m)}, 1, 0));
            break;
        default:
            m->objects[ids[i].slot].has_new_user_data = true;
            CHECK_OK(heed_world_set_user_data(m->world, &ids[i], &(uint64_t){random_bits(&m->random)}, 1, 0));
        }
    }
}

/// Spheres take the rows from 0, and boxes those from MAX_BATCH.
static void set_rows(model* m) {
    heed_object_id ids[MAX_BATCH];
    uint32_t count = random_objects(m, MAX_BATCH, ids);
    bool is_box = random_one_in(&m->random, 2);
    for (uint32_t i = 0; i < count; i++) {
        ids[i] = (object_now(m, ids[i]).is_box != 0) == is_box ? ids[i] : (heed_object_id){0};
    }
    has_succeeded(m, heed_world_set_rows(m->world, is_box ? MAX_BATCH : 0, ids, count));
}

static void move_rows(model* m) {
    heed_sphere spheres[MAX_BATCH];
    heed_box boxes[MAX_BATCH];
    uint32_t first = random_below(&m->random, 8), count = random_below(&m->random, MAX_BATCH - first);
    for (uint32_t i = 0; i < count; i++) {
        spheres[i].center = random_position(m);
        spheres[i].radius = random_size(m);
        boxes[i] = random_box_at(m, spheres[i].center);
    }
    CHECK_OK(random_one_in(&m->random, 2)
                 ? heed_world_move_sphere_rows(m->world, first, spheres, count, sizeof *spheres)
                 : heed_world_move_box_rows(m->world, MAX_BATCH + first, boxes, count, sizeof *boxes));
}

// ---- The whole world ----

static void set_bands(model* m) {
    static const uint32_t counts[] = {0, 1, 1, 2, 3, 3, 3, 4, 6, 7, 8, 9, 15, 16, 20, HEED_MAX_THRESHOLDS};
    float distances[HEED_MAX_THRESHOLDS], hysteresis[HEED_MAX_THRESHOLDS], distance = 0;
    heed_bands bands = {.distances = distances, .count = counts[random_below(&m->random, COUNT_OF(counts))]};
    bands.hysteresis = random_one_in(&m->random, 4) ? NULL : hysteresis;
    bands.hide_beyond_last_band = random_one_in(&m->random, 4);
    for (uint32_t i = 0; i < bands.count; i++) {
        bool is_zero = i == 0 && random_one_in(&m->random, 6);
        distances[i] = distance += is_zero ? 0 : random_float(&m->random, 10, 200) / (float)bands.count;
        hysteresis[i] = random_float(&m->random, 0, random_one_in(&m->random, 6) ? 60 : 4);
    }
    if (bands.count > 0 && random_one_in(&m->random, 6)) {
        distances[bands.count - 1] = INFINITY;
    }
    CHECK_OK(model_set_bands(m, &bands));
}

static void shift(model* m) {
    heed_vec3 offset = random_point(&m->random, 60);
    CHECK_OK(heed_world_shift(m->world, offset));
    for (uint32_t slot = 0; slot < m->observer_slot_count; slot++) {
        heed_vec3* p = &m->observers[slot].def.position;
        *p = (heed_vec3){p->x + offset.x, p->y + offset.y, p->z + offset.z};
    }
}

static void toggle_view(model* m) {
    heed_view view = heed_default_view();
    view.reference = random_position(m);
    if (m->view.generation != 0) {
        CHECK_OK(heed_world_remove_view(m->world, m->view));
        m->view = (heed_view_id){0};
    } else if (random_one_in(&m->random, 2)) {
        has_succeeded(m, heed_world_add_view(m->world, &view, 0, &m->view));
    }
}

static void change_world(model* m) {
    switch (random_below(&m->random, 4)) {
    case 0:
        set_bands(m);
        break;
    case 1:
        shift(m);
        break;
    case 2:
        toggle_view(m);
        break;
    default:
        has_succeeded(m, heed_world_optimize(m->world));
    }
}

// ---- Observers ----

static heed_observer random_observer_def(model* m) {
    heed_observer def = heed_default_observer();
    def.position = random_position(m);
    def.target = random_one_in(&m->random, 3) ? random_object(m) : def.target;
    def.layers = random_one_in(&m->random, 3) ? random_layers(m) : def.layers;
    def.distance_scale = random_distance_scale(m);
    def.ignore_axis = random_one_in(&m->random, 2) ? random_below(&m->random, 4) : HEED_AXIS_NONE;
    def.counts_for_budgets = !random_one_in(&m->random, 4);
    def.instance = random_one_in(&m->random, 3) ? random_instance(m) : 0;
    def.max_objects = random_one_in(&m->random, 5) ? 1 + random_below(&m->random, m->settings.max_objects / 8) : 0;
    return def;
}

static void add_observer(model* m) {
    uint32_t taken_count = 0;
    for (uint32_t slot = 0; slot < m->observer_slot_count; slot++) {
        taken_count += m->observers[slot].lifecycle != OBSERVER_FREE;
    }
    heed_observer def = random_observer_def(m);
    heed_observer_id id;
    if (taken_count >= m->settings.max_observers ||
        !has_succeeded(m, heed_interest_add_observer(m->interest, &def, &id))) {
        return;
    }
    CHECK(id.slot <= m->observer_slot_count && id.slot < MODEL_OBSERVERS);
    model_observer* observer = &m->observers[id.slot];
    CHECK(observer->lifecycle == OBSERVER_FREE && id.generation > observer->id.generation);
    free(observer->pairs);
    *observer = (model_observer){.lifecycle = OBSERVER_PRESENT, .id = id, .def = def, .seen = def};
    observer->pairs = calloc(m->settings.max_objects, sizeof(model_pair));
    CHECK(observer->pairs != NULL);
    follow_target(m, observer);
    m->observer_slot_count += id.slot == m->observer_slot_count;
}

static void remove_observers(model* m) {
    for (uint32_t count = random_one_in(&m->random, 12) ? 8 : 1; count > 0; count--) {
        model_observer* observer = random_observer(m);
        if (observer != NULL) {
            CHECK_OK(heed_interest_remove_observer(m->interest, observer->id));
            observer->lifecycle = OBSERVER_REMOVED;
        }
    }
}

static void set_observer(model* m) {
    model_observer* observer = random_observer(m);
    if (observer != NULL) {
        heed_observer def = random_observer_def(m);
        def.position = random_one_in(&m->random, 2) ? observer->def.position : def.position;
        CHECK_OK(model_set_observer(m, observer, &def));
    }
}

static void walk_observers(model* m) {
    for (uint32_t slot = 0; slot < m->observer_slot_count; slot++) {
        model_observer* observer = &m->observers[slot];
        bool stays = random_one_in(&m->random, 3) || (observer->def.target.generation != 0 && slot % 4 != 0);
        if (observer->lifecycle == OBSERVER_PRESENT && !stays) {
            observer->def.position = nudged(m, observer->def.position, 3);
            observer->def.target = (heed_object_id){0};
            CHECK_OK(heed_interest_move_observers(m->interest, &observer->id, &observer->def.position, 1, 0));
        }
    }
}

// ---- Pins, links and payloads ----

static void set_pins(model* m) {
    heed_object_id ids[MAX_BATCH];
    uint32_t count = random_objects(m, 30, ids);
    model_observer* observer = random_observer(m);
    bool is_pinned = random_one_in(&m->random, 2);
    if (observer != NULL &&
        has_succeeded(m, heed_interest_set_pinned(m->interest, observer->id, ids, count, is_pinned))) {
        for (uint32_t i = 0; i < count; i++) {
            observer->pairs[ids[i].slot].is_pinned = is_pinned;
        }
    }
}

static void set_hidden(model* m) {
    heed_object_id ids[MAX_BATCH];
    uint32_t count = random_objects(m, 30, ids);
    model_observer* observer = random_observer(m);
    bool is_hidden = random_one_in(&m->random, 2);
    if (observer != NULL &&
        has_succeeded(m, heed_interest_set_hidden(m->interest, observer->id, ids, count, is_hidden))) {
        for (uint32_t i = 0; i < count; i++) {
            observer->pairs[ids[i].slot].is_hidden = is_hidden;
        }
    }
}

static void set_weights(model* m) {
    heed_object_id ids[MAX_BATCH];
    float weights[MAX_BATCH] = {0};
    uint32_t count = random_objects(m, 30, ids);
    for (uint32_t i = 0; i < count; i++) {
        weights[i] =
            random_one_in(&m->random, 3) ? 0 : random_float(&m->random, 0.01, random_one_in(&m->random, 2) ? 1 : 100);
    }
    model_observer* observer = random_observer(m);
    if (observer != NULL &&
        has_succeeded(m, heed_interest_set_weights(m->interest, observer->id, ids, weights, count, sizeof *weights))) {
        for (uint32_t i = 0; i < count; i++) {
            observer->pairs[ids[i].slot].weight = weights[i];
        }
    }
}

static void set_instances(model* m) {
    heed_object_id ids[MAX_BATCH];
    uint32_t instances[MAX_BATCH] = {0}, count = random_objects(m, 40, ids);
    for (uint32_t i = 0; i < count; i++) {
        instances[i] = random_instance(m);
    }
    if (has_succeeded(m, heed_interest_set_instances(m->interest, ids, instances, count, sizeof *instances))) {
        for (uint32_t i = 0; i < count; i++) {
            m->objects[ids[i].slot].instance = instances[i];
        }
    }
}

static void mark_changes(model* m) {
    heed_object_id ids[MAX_BATCH];
    uint32_t count = random_objects(m, MAX_BATCH, ids);
    CHECK_OK(heed_interest_mark_changed(m->interest, ids, count));
    for (uint32_t i = 0; i < count; i++) {
        m->objects[ids[i].slot].is_marked = true;
    }
}

static void set_leaders(model* m) {
    heed_object_id ids[MAX_BATCH];
    uint32_t count = random_objects(m, 8, ids);
    heed_object_id leader = random_one_in(&m->random, 3) ? (heed_object_id){0} : random_object(m);
    if (has_succeeded(m, heed_interest_set_links(m->interest, ids, count, leader))) {
        for (uint32_t i = 0; i < count; i++) {
            m->objects[ids[i].slot].leader = leader;
        }
    }
}

/// The checks read these links back from the budget.
static void change_budget(model* m) {
    heed_object_id ids[MAX_BATCH];
    heed_object_id leader = random_one_in(&m->random, 4) ? (heed_object_id){0} : random_object(m);
    for (uint32_t i = random_objects(m, 8, ids); i-- > 0;) {
        uint32_t channels = random_one_in(&m->random, 3) ? 1u << 1 : HEED_ALL_CHANNELS;
        heed_result result = !heed_budget_has_member(m->budget, ids[i]) ? heed_budget_add_member(m->budget, ids[i])
                             : random_one_in(&m->random, 4)
                                 ? heed_budget_remove_member(m->budget, ids[i])
                                 : heed_budget_set_leaders_masked(m->budget, &ids[i], 1, leader, channels);
        if (result != HEED_ERROR_LEADER_CYCLE && result != HEED_ERROR_NOT_A_MEMBER) {
            has_succeeded(m, result);
        }
    }
}

static void set_payloads(model* m) {
    heed_object_id ids[MAX_BATCH];
    heed_payload payloads[MAX_BATCH] = {0};
    uint32_t count = random_objects(m, MAX_BATCH, ids);
    for (uint32_t i = 0; i < count; i++) {
        payloads[i].bytes = random_below(&m->random, random_one_in(&m->random, 30) ? 2000 : 40);
        payloads[i].bytes *= !random_one_in(&m->random, 8);
        payloads[i].first_bytes = random_one_in(&m->random, 2) ? random_below(&m->random, 200) : 0;
        payloads[i].weight = random_one_in(&m->random, 4) ? random_float(&m->random, 0.01, 100) : 0;
        payloads[i].min_interval = is_unusual(m, 8) ? random_below(&m->random, 12) : 0;
    }
    if (count > 0 &&
        has_succeeded(m, heed_interest_set_payloads(m->interest, ids, payloads, count, sizeof *payloads))) {
        for (uint32_t i = 0; i < count; i++) {
            model_object* object = &m->objects[ids[i].slot];
            object->is_marked |= object->payload.bytes > 0 && payloads[i].bytes == 0;
            object->update_bytes = payloads[i].bytes > 0 ? payloads[i].bytes : object->update_bytes;
            object->payload = payloads[i];
        }
    }
}

// ---- Play ----

void populate(model* m) {
    for (uint32_t i = 0; i < m->settings.max_objects / 2; i++) {
        add_object(m, random_position(m));
    }
    for (uint32_t i = 0; i < m->settings.max_observers / 2; i++) {
        add_observer(m);
    }
}

void play_move(model* m, uint32_t choice) {
    static void (*const moves[])(model*) = {
        add_objects,      remove_objects, replace_object,   walk_crowd,         walk_crowd,   walk_few,
        teleport_objects, set_properties, set_rows,         move_rows,          change_world, add_observer,
        add_observer,     set_observer,   remove_observers, set_pins,           set_leaders,  walk_observers,
        walk_observers,   set_payloads,   change_budget,    check_reads,        set_hidden,   set_weights,
        set_instances,    mark_changes,   set_payloads,     requeue_last_packet};
    moves[choice % COUNT_OF(moves)](m);
}

void play_tick(model* m) {
    if (m->settings.is_calm) {
        walk_crowd(m);
        walk_observers(m);
    }
    for (uint32_t count = random_below(&m->random, m->settings.is_calm ? 2 : 8); count > 0; count--) {
        play_move(m, random_below(&m->random, UINT32_MAX));
    }
    check_tick(m, random_one_in(&m->random, 4) ? random_below(&m->random, 4) : 1);
}
