// Random changes to the model's objects.
#include "world/model.h"

#include <float.h>

void inject_allocation_failure(model* m) {
    // Growing takes a few allocations or a few dozen.
    uint32_t range = random_one_in(&m->r, 2) ? 8 : 64;
    m->tracker.fail_in = random_below(&m->r, range);
}

bool check_call_succeeded(model* m, heed_result result) {
    if (result != HEED_OK) {
        CHECK(result == HEED_ERROR_OUT_OF_MEMORY && m->tracker.fail_in == 0);
        check_contents(m);
        m->counts->failure_count++;
    }
    m->tracker.fail_in = 0;
    return result == HEED_OK;
}

// ---- Random parts ----

heed_vec3 random_position(model* m) {
    point position = to_point(random_point(&m->r, FIELD_RADIUS));
    position.y /= 40;
    return point_to_float(add_scaled(m->origin, position, 1));
}

static heed_vec3 random_position_near(rng* r, heed_vec3 center, double range) {
    point step = to_point(random_point(r, range));
    step.y /= 10;
    return point_to_float(add_scaled(to_point(center), step, 1));
}

/// Mostly the default, since a single odd member can stop its leaf from being skipped.
static uint32_t random_layers(rng* r) {
    static const uint32_t odd_layers[] = {0, 2, 3, 4, 0x80000000u, HEED_ALL_LAYERS};
    return random_one_in(r, 6) ? odd_layers[random_below(r, COUNT_OF(odd_layers))] : 1;
}

static float random_distance_scale(rng* r) {
    static const float odd_scales[] = {0, 1e-30f, 0.25f, 0.9f, 3, 1e30f};
    return random_one_in(r, 6) ? odd_scales[random_below(r, COUNT_OF(odd_scales))] : 1;
}

static uint32_t random_flags(rng* r) {
    uint32_t flags = random_one_in(r, 4) ? 0 : HEED_OBJECT_STATIC;
    return random_one_in(r, 12) ? flags | HEED_OBJECT_ALWAYS_VISIBLE : flags;
}

static void set_bounds(heed_object* object, bool is_box, heed_vec3 c, float size) {
    object->is_box = is_box;
    object->sphere = is_box ? (heed_sphere){0} : (heed_sphere){c, size};
    object->box = is_box ? (heed_box){{c.x - size, c.y, c.z - size / 2}, {c.x + size, c.y + size, c.z}} : (heed_box){0};
}

static void set_random_bounds(model* m, heed_object* object, bool is_box, heed_vec3 center) {
    rng* r = &m->r;
    static const float odd_sizes[] = {0, 1e-30f, 1e-3f, 60, 5000, 1e19f, FLT_MAX / 2};
    float size = random_one_in(r, 400) ? odd_sizes[random_below(r, COUNT_OF(odd_sizes))] : random_float(r, 0.2, 2);
    if (m->mixes_sizes && random_one_in(r, 10)) {
        size = random_one_in(r, 8) ? random_float(r, 2000, 20000) : random_float(r, 100, 400);
    }
    if (random_one_in(r, 3000)) {
        center.x = random_one_in(r, 2) ? 1e7f : -FLT_MAX / 4;
    }
    set_bounds(object, is_box, center, size);
}

static heed_vec3 get_position(const heed_object* object) {
    heed_box box = object->box;
    return object->is_box ? (heed_vec3){box.min.x / 2 + box.max.x / 2, box.min.y, box.max.z} : object->sphere.center;
}

// ---- Batches ----

/// The arguments of a bulk call. The values serve as a strided array of each field.
typedef struct batch {
    uint32_t count;
    heed_object_id ids[MAX_MODEL_OBJECTS];
    heed_object values[MAX_MODEL_OBJECTS];
} batch;

static void append(batch* b, const model_object* object) {
    b->ids[b->count] = object->id;
    b->values[b->count++] = object->value;
}

static void record(model* m, const batch* b) {
    for (uint32_t i = 0; i < b->count; i++) {
        m->objects[b->ids[i].slot].value = b->values[i];
    }
}

/// Up to `max_count` objects: a neighbourhood, or a scattering from everywhere.
static batch* pick(model* m, uint32_t max_count) {
    static batch b;
    b.count = 0;
    point center = to_point(random_position(m));
    bool is_scattered = random_one_in(&m->r, 3);
    double radius = 2.0 * FIELD_RADIUS * sqrt((double)max_count / (m->object_count + 1));
    FOR_EACH_OBJECT(m, object) {
        bool is_picked = is_scattered ? random_below(&m->r, m->object_count) < max_count
                                      : get_distance(center, to_point(get_position(&object->value))) < radius;
        if (is_picked && b.count < max_count) {
            append(&b, object);
        }
    }
    return &b;
}

// ---- Adding and removing ----

static bool try_add(model* m, const heed_object_def* def, bool is_box, batch* b) {
    static uint64_t user_data[MAX_MODEL_OBJECTS];
    const heed_object* first = b->values;
    if (b->count == 1) {
        return is_box ? TRY_BOTH(m, heed_world_add_box, def, first->box, b->ids)
                      : TRY_BOTH(m, heed_world_add_sphere, def, first->sphere, b->ids);
    }
    const uint64_t* own_data = random_one_in(&m->r, 4) ? NULL : user_data;
    for (uint32_t i = 0; i < b->count && own_data != NULL; i++) {
        b->values[i].user_data = user_data[i] = random_bits(&m->r);
    }
    return is_box ? TRY_BOTH(m, heed_world_add_boxes, def, &first->box, b->count, sizeof *first, own_data, b->ids)
                  : TRY_BOTH(m, heed_world_add_spheres, def, &first->sphere, b->count, sizeof *first, own_data, b->ids);
}

void add_objects(model* m, uint32_t max_count) {
    static const double spreads[] = {0, 2, 40, 80, 80, 160};
    static batch b;
    rng* r = &m->r;
    heed_object_def def = heed_default_object_def();
    def.layers = random_layers(r);
    def.distance_scale = random_distance_scale(r);
    def.flags = random_flags(r);
    def.user_data = random_bits(r);
    bool is_box = random_one_in(r, 4);
    double spread = spreads[random_below(r, COUNT_OF(spreads))];
    heed_vec3 center = random_position(m);
    b.count = max_count < MAX_MODEL_OBJECTS - m->object_count ? max_count : MAX_MODEL_OBJECTS - m->object_count;
    for (uint32_t i = 0; i < b.count; i++) {
        b.values[i] = (heed_object){
            .user_data = def.user_data, .layers = def.layers, .distance_scale = def.distance_scale, .flags = def.flags};
        set_random_bounds(m, &b.values[i], is_box, random_position_near(r, center, spread));
    }
    if (!try_add(m, &def, is_box, &b)) {
        return;
    }

    m->object_count += b.count;
    // Slots are dense: the table grows only when it is full.
    m->slot_count = m->object_count > m->slot_count ? m->object_count : m->slot_count;
    for (uint32_t i = 0; i < b.count; i++) {
        uint32_t slot = b.ids[i].slot;
        CHECK(slot < m->slot_count && !is_alive(&m->objects[slot]));
        m->objects[slot] = (model_object){.id = b.ids[i], .value = b.values[i], .keeps_moving = random_one_in(r, 40)};
        FOR_EACH_VIEW(m, view, 0) {
            view->states[slot] = HEED_STATE_NEW;
        }
    }
}

void remove_objects(model* m, uint32_t max_count) {
    const batch* b = pick(m, max_count);
    CHECK(b->count == 1 ? TRY_BOTH(m, heed_world_remove_object, b->ids[0])
                        : TRY_BOTH(m, heed_world_remove_objects, b->ids, b->count));
    m->object_count -= b->count;
    for (uint32_t i = 0; i < b->count; i++) {
        CHECK(!heed_world_has_object(m->world, b->ids[i]));
        leave_row(m, &m->objects[b->ids[i].slot]);
        m->objects[b->ids[i].slot] = (model_object){0};
    }
}

// ---- Moving ----

static void try_move(model* m, bool is_box, const batch* b) {
    const heed_object* first = b->values;
    for (uint32_t i = 0; i < b->count; i++) {
        const model_object* object = &m->objects[b->ids[i].slot];
        if (object->has_row && object->value.is_box != is_box) {
            CHECK_EQUAL(is_box ? heed_world_move_boxes(m->world, b->ids, &first->box, b->count, sizeof *first)
                               : heed_world_move_spheres(m->world, b->ids, &first->sphere, b->count, sizeof *first),
                        HEED_ERROR_ROW_SHAPE);
            m->counts->wrong_shapes++;
            return;
        }
    }
    bool has_moved;
    if (b->count == 1) {
        has_moved = is_box ? TRY_BOTH(m, heed_world_move_box, b->ids[0], first->box)
                           : TRY_BOTH(m, heed_world_move_sphere, b->ids[0], first->sphere);
    } else {
        has_moved = is_box ? TRY_BOTH(m, heed_world_move_boxes, b->ids, &first->box, b->count, sizeof *first)
                           : TRY_BOTH(m, heed_world_move_spheres, b->ids, &first->sphere, b->count, sizeof *first);
    }
    if (has_moved) {
        record(m, b);
    }
}

void move_dynamic_objects(model* m) {
    static batch b;
    for (uint32_t is_box = 0; is_box < 2; is_box++) {
        b.count = 0;
        FOR_EACH_OBJECT(m, object) {
            if (object->keeps_moving && object->value.is_box == is_box) {
                append(&b, object);
                set_bounds(&b.values[b.count - 1], is_box, random_position_near(&m->r, get_position(&object->value), 2),
                           1);
                object->keeps_moving = !random_one_in(&m->r, 100);
            }
        }
        try_move(m, is_box, &b);
    }
}

void displace(model* m, heed_object* value, bool is_box) {
    heed_vec3 center =
        random_one_in(&m->r, 4) ? random_position(m) : random_position_near(&m->r, get_position(value), 3);
    set_random_bounds(m, value, is_box, center);
}

/// Each object stays as it is, steps aside or teleports. Those of the other shape change shape.
void move_objects(model* m) {
    rng* r = &m->r;
    batch* b = pick(m, 1u << random_below(r, 9));
    bool is_box = random_one_in(r, 4);
    for (heed_object* value = b->values; value < b->values + b->count; value++) {
        if (value->is_box != is_box || !random_one_in(r, 3)) {
            displace(m, value, is_box);
        }
    }
    try_move(m, is_box, b);
}

// ---- Properties ----

void change_properties(model* m) {
    rng* r = &m->r;
    batch* b = pick(m, 1u << random_below(r, 9));
    const heed_object* first = b->values;
    size_t stride = random_one_in(r, 2) ? 0 : sizeof *first;
    for (heed_object* value = b->values; value < b->values + b->count; value++) {
        bool is_shared = stride == 0 && value != first;
        value->layers = is_shared ? first->layers : random_layers(r);
        value->distance_scale = is_shared ? first->distance_scale : random_distance_scale(r);
        value->flags = is_shared ? first->flags : random_flags(r);
        value->user_data = is_shared ? first->user_data : random_bits(r);
    }

    // One field to a call, so that no setter can lean on the bookkeeping of another.
#define SET(function, field)                                                                                           \
    CHECK(TRY_BOTH(m, function, b->ids, &first->field, b->count, stride));                                             \
    for (uint32_t i = 0; i < b->count; i++) {                                                                          \
        m->objects[b->ids[i].slot].value.field = b->values[i].field;                                                   \
    }
    switch (random_below(r, 4)) {
    case 0:
        SET(heed_world_set_layers, layers);
        break;
    case 1:
        SET(heed_world_set_distance_scales, distance_scale);
        break;
    case 2:
        SET(heed_world_set_flags, flags);
        break;
    default:
        SET(heed_world_set_user_data, user_data);
    }
}
