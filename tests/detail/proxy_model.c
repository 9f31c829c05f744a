#include "detail/proxy_model.h"

#include "world/fixture.h"
#include "world/reference.h"

#define OVERRUN 1.25

typedef struct evaluation {
    const proxy_model_frame* frame;
    const proxy_model_object* objects;
    proxy_model_object* next;
    bool is_ambiguous;
} evaluation;

typedef struct measured_object {
    heed_detail_table table;
    /// How much of a fade passes in this frame.
    double fade_step;
    double size, distance, overrun;
} measured_object;

static bool is_below(evaluation* e, double value, double threshold) {
    e->is_ambiguous |= fabs(value - threshold) < 1e-5 * threshold && isfinite(threshold);
    return value < threshold;
}

static measured_object measure_object(const evaluation* e, uint32_t slot) {
    const proxy_model_frame* frame = e->frame;
    heed_view view = heed_default_view();
    view.reference = point_to_float(frame->eye);
    heed_object object = get_object(frame->world, e->objects[slot].id);
    reference_sphere sphere = reference_sphere_from_object(&view, &object);
    measured_object result = {{.level_count = 1}, INFINITY, sphere.radius * frame->factor, sphere.distance, 1};
    result.size /= frame->is_orthographic ? 1 : get_distance(sphere.center, frame->eye);
    uint16_t table = e->objects[slot].table;
    if (table < frame->tables->count) {
        result.table = frame->tables->items[table];
        if (frame->durations_ns[table] > 0) {
            result.fade_step = frame->elapsed_ns / (double)frame->durations_ns[table];
            result.overrun = OVERRUN;
        }
    }
    return result;
}

static double clamp(double value, double low, double high) {
    return fmin(fmax(value, low), high);
}

/// Starts at most 1 away from `target`, and moves towards it.
static double approach(double value, double target, double step) {
    value = clamp(value, target - 1, target + 1);
    return clamp(target, value - step, value + step);
}

// ---- Proxies ----

static double evaluate_switch(evaluation* e, uint32_t slot) {
    measured_object proxy = measure_object(e, slot);
    switch_memory last = e->objects[slot].switches;
    double threshold = e->objects[slot].switch_size, lower = threshold * (1 - proxy.table.hysteresis);
    e->next[slot].switches = (switch_memory){0};
    if (is_below(e, proxy.size * proxy.overrun, lower)) {
        return 1;
    }
    bool is_replacing = is_below(e, proxy.size, last.is_valid && !last.is_replacing ? lower : threshold);
    double weight = last.is_valid ? approach(last.weight, is_replacing, proxy.fade_step) : is_replacing;
    e->next[slot].switches = (switch_memory){true, is_replacing, weight};
    if (proxy.table.fade > 0 && is_below(e, proxy.size, threshold * (1 + proxy.table.fade))) {
        weight = 1 - (proxy.size / threshold - 1) / proxy.table.fade;
        e->is_ambiguous |= fabs(weight - 0.5) < 1e-4;
    }
    return weight;
}

static const expected_draw NOT_DRAWN = {0}, OPAQUE = {.is_drawn = true};

/// How the proxies above let the children of `slot` be drawn, or with `is_for_proxy` the proxy itself.
static expected_draw evaluate_group(evaluation* e, uint32_t slot, bool is_for_proxy) { // NOLINT(misc-no-recursion)
    if (slot == NO_PARENT) {
        return OPAQUE;
    }
    expected_draw outer = evaluate_group(e, e->objects[slot].parent, false);
    if (!outer.is_drawn) {
        e->next[slot].switches = (switch_memory){0};
        return NOT_DRAWN;
    }
    double weight = evaluate_switch(e, slot);
    if (outer.kind == HEED_FADE_NONE && weight > 0 && weight < 1) {
        return (expected_draw){true, 0, is_for_proxy ? HEED_FADE_IN : HEED_FADE_OUT, weight};
    }
    return (weight >= 0.5) == is_for_proxy ? outer : NOT_DRAWN;
}

// ---- Levels ----

static uint32_t count_levels_above(evaluation* e, const heed_detail_table* table, double size) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < table->level_count; i++) {
        count += is_below(e, size, table->sizes[i]);
    }
    return count;
}

static bool is_beyond(evaluation* e, const measured_object* object, double factor) {
    return object->table.max_distance > 0 && !is_below(e, object->distance, object->table.max_distance * factor);
}

static bool is_tracked(evaluation* e, const measured_object* object) {
    const heed_detail_table* table = &object->table;
    double min_size = table->sizes[table->level_count - 1] * (1 - table->hysteresis) / object->overrun;
    return !is_below(e, object->size, min_size) && !is_beyond(e, object, object->overrun);
}

static level_memory advance_levels(evaluation* e, const measured_object* object, level_memory last) {
    const heed_detail_table* table = &object->table;
    uint32_t level = count_levels_above(e, table, object->size);
    if (last.is_valid) {
        uint32_t finest = count_levels_above(e, table, object->size / (1 - table->hysteresis));
        level = (uint32_t)clamp(last.level, finest, level);
    }
    bool is_undrawn = level == table->level_count || is_beyond(e, object, 1);
    level_memory next = {true, is_undrawn, level, level, is_undrawn};
    if (last.is_valid && last.absence == 0 && !last.is_undrawn && !is_undrawn) {
        next.position = approach(last.position, level, object->fade_step);
    } else if (last.is_valid) {
        next.absence = approach(last.absence, is_undrawn, object->fade_step);
    }
    return next;
}

static expected_draw evaluate_levels(evaluation* e, uint32_t slot, const measured_object* object) {
    const heed_detail_table* table = &object->table;
    level_memory now = e->next[slot].levels = advance_levels(e, object, e->objects[slot].levels);
    if (now.absence == 1) {
        return NOT_DRAWN;
    }
    if (now.absence > 0) {
        return (expected_draw){true, (uint32_t)fmin(now.level, table->level_count - 1), HEED_FADE_OUT, now.absence};
    }
    expected_draw result = {true, (uint32_t)now.position, HEED_FADE_NONE, now.position - floor(now.position)};
    double min_size = table->sizes[now.level];
    if (table->fade > 0 && is_below(e, object->size, min_size * (1 + table->fade))) {
        result.fade = 1 - (object->size / min_size - 1) / table->fade;
        e->is_ambiguous |= fabs(result.fade - 0.5) < 1e-4;
    }
    result.kind = result.fade > 0 ? HEED_FADE_TO_NEXT_LEVEL : HEED_FADE_NONE;
    return result;
}

static expected_draw combine_fades(expected_draw own, uint32_t level_count, expected_draw outer) {
    if (!own.is_drawn || outer.kind == HEED_FADE_NONE) {
        return own;
    }
    if (own.kind == HEED_FADE_TO_NEXT_LEVEL && own.level + 1 < level_count) {
        own = (expected_draw){true, own.level + (own.fade >= 0.5), HEED_FADE_NONE, 0};
    }
    double fade = outer.kind == HEED_FADE_OUT ? fmax(outer.fade, own.fade) : fmin(outer.fade, 1 - own.fade);
    return (expected_draw){true, own.level, outer.kind, fade};
}

bool evaluate_proxy_model(const proxy_model_frame* frame, const proxy_model_object* objects, uint32_t slot_count,
                          proxy_model_object* next, expected_draw* draws) {
    evaluation e = {frame, objects, next, false};
    for (uint32_t slot = 0; slot < slot_count; slot++) {
        next[slot] = objects[slot];
        next[slot].levels = (level_memory){0};
        next[slot].switches.is_valid &= frame->retains_switches;
    }
    for (uint32_t slot = 0; slot < slot_count; slot++) {
        draws[slot] = NOT_DRAWN;
        if (!frame->is_visible[slot]) {
            continue;
        }
        measured_object object = measure_object(&e, slot);
        if (!frame->retains_switches && !is_tracked(&e, &object)) {
            continue;
        }
        bool is_proxy = objects[slot].child_count > 0;
        expected_draw outer = evaluate_group(&e, is_proxy ? slot : objects[slot].parent, is_proxy);
        if (outer.is_drawn) {
            draws[slot] = combine_fades(evaluate_levels(&e, slot, &object), object.table.level_count, outer);
        }
    }
    return !e.is_ambiguous;
}

void read_faded_draws(heed_draws result, expected_draw* draws, uint32_t slot_count) {
    memset(draws, 0, slot_count * sizeof *draws);
    uint32_t position = 0;
    int64_t last_key = -1;
    for (const heed_draw_batch* batch = result.batches; batch < result.batches + result.batch_count; batch++) {
        int64_t section = batch->is_fading > HEED_FADE_TO_NEXT_LEVEL ? batch->is_fading : 0;
        int64_t key = section << 32 | batch->table << 8 | batch->level << 1 | (batch->is_fading != 0);
        CHECK(batch->first == position && batch->count > 0 && key > last_key);
        last_key = key;
        for (; position < batch->first + batch->count; position++) {
            uint32_t slot = result.indices[position];
            CHECK(slot < slot_count && !draws[slot].is_drawn);
            double fade = batch->is_fading != 0 ? result.fades[position] : 0;
            CHECK(fade >= 0 && fade <= 1);
            draws[slot] = (expected_draw){true, batch->level, batch->is_fading, fade};
        }
    }
    CHECK_EQUAL(position, result.count);
}
