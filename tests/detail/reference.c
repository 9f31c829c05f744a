#include "detail/reference.h"

#include "world/reference.h"

table_set random_tables(rng* r, double size, double sight) {
    table_set set = {.count = random_one_in(r, 16) ? 0 : 3 + random_below(r, MAX_TEST_TABLES - 2)};
    for (uint32_t t = 0; t < set.count; t++) {
        heed_detail_table* table = &set.items[t];
        table->level_count = random_one_in(r, 10) ? HEED_MAX_LEVELS : 1 + random_below(r, 4);
        double min_size = size * random_double(r, 1, 6);
        for (uint32_t level = 0; level < table->level_count; level++) {
            table->sizes[level] = (float)min_size;
            min_size *= random_double(r, table->level_count > 4 ? 0.7 : 0.3, 0.9);
        }
        table->sizes[table->level_count - 1] *= random_one_in(r, 5) ? 0.0f : 1.0f;
        table->max_distance = random_one_in(r, 3) ? random_float(r, 0.3 * sight, sight) : 0;
        // A wide fraction reaches past the next level.
        float fraction = random_float(r, 0.02, random_one_in(r, 4) ? 0.9 : 0.25);
        uint32_t blend = random_below(r, 5);
        table->hysteresis = blend < 2 ? fraction : 0;
        table->fade = blend > 2 ? 2 * fraction : 0;
    }
    return set;
}

uint16_t random_table_index(rng* r) {
    return (uint16_t)(random_one_in(r, 20) ? HEED_NO_TABLE : random_below(r, MAX_TEST_TABLES + 1));
}

heed_draw_list* create_list(const table_set* tables) {
    heed_draw_list_def def = heed_default_draw_list_def();
    heed_draw_list* list = NULL;
    CHECK_OK(heed_draw_list_create(&def, &list));
    CHECK_OK(heed_draw_list_set_tables(list, tables->items, tables->count));
    return list;
}

static point get_matrix_column(const heed_mat4* transform, size_t index) {
    static const heed_mat4 identity = {{[0] = 1, [5] = 1, [10] = 1, [15] = 1}};
    const float* m = (transform != NULL ? transform : &identity)->m + 4 * index;
    return (point){m[0], m[1], m[2]};
}

static point transform_point(heed_vec3 p, const heed_mat4* t) {
    return add_scaled(
        add_scaled(add_scaled(get_matrix_column(t, 3), get_matrix_column(t, 0), p.x), get_matrix_column(t, 1), p.y),
        get_matrix_column(t, 2), p.z);
}

reference_sphere reference_sphere_from_sphere(const heed_view* view, heed_sphere sphere, const heed_mat4* transform) {
    double scale = fmax(fmax(norm(get_matrix_column(transform, 0)), norm(get_matrix_column(transform, 1))),
                        norm(get_matrix_column(transform, 2)));
    reference_sphere result = {transform_point(sphere.center, transform), fabs((double)sphere.radius) * scale, 0};
    point offset = add_scaled(result.center, to_point(view->reference), -1);
    offset.x *= view->ignore_axis != HEED_AXIS_X;
    offset.y *= view->ignore_axis != HEED_AXIS_Y;
    offset.z *= view->ignore_axis != HEED_AXIS_Z;
    result.distance = fmax(norm(offset) - result.radius, 0);
    return result;
}

reference_sphere reference_sphere_from_box(const heed_view* view, heed_box box, const heed_mat4* transform) {
    point low = transform_point(box.min, transform), high = transform_point(box.max, transform);
    reference_sphere result = {add_scaled(low, add_scaled(high, low, -1), 0.5), get_distance(low, high) / 2, 0};
    if (transform == NULL) {
        result.distance = distance_in_view(view, &(heed_object){.box = box, .is_box = true});
        return result;
    }
    CHECK_EQUAL(view->ignore_axis, HEED_AXIS_NONE);
    point offset = add_scaled(result.center, to_point(view->reference), -1), diagonal = add_scaled(high, low, -1);
    for (size_t i = 0; i < 3; i++) {
        point axis = get_matrix_column(transform, i);
        double gap = (fabs(dot(offset, axis)) - fabs(dot(diagonal, axis)) / 2) / norm(axis);
        result.distance = hypot(result.distance, fmax(gap, 0));
    }
    return result;
}

reference_sphere reference_sphere_from_object(const heed_view* view, const heed_object* object) {
    return object->is_box ? reference_sphere_from_box(view, object->box, NULL)
                          : reference_sphere_from_sphere(view, object->sphere, NULL);
}

void read_draws(const heed_draw_list* list, bool is_ascending, draw* draws, uint32_t count) {
    read_view_draws(heed_draw_list_get(list), is_ascending, draws, count);
}

void read_view_draws(heed_draws result, bool is_ascending, draw* draws, uint32_t count) {
    memset(draws, 0, count * sizeof *draws);
    uint32_t at = 0;
    int32_t last_key = -1;
    for (uint32_t b = 0; b < result.batch_count; b++) {
        heed_draw_batch batch = result.batches[b];
        bool is_fading = batch.is_fading != 0;
        int32_t key = (batch.table * HEED_MAX_LEVELS + batch.level) * 2 + is_fading;
        CHECK(batch.first == at && batch.count > 0 && batch.level < HEED_MAX_LEVELS && key > last_key);
        last_key = key;
        for (; at < batch.first + batch.count; at++) {
            uint32_t index = result.indices[at];
            CHECK(index < count && !draws[index].is_drawn);
            CHECK(!is_ascending || at == batch.first || index > result.indices[at - 1]);
            draws[index] = (draw){true, is_fading, batch.level, batch.table, is_fading ? result.fades[at] : 0};
            CHECK(draws[index].fade >= 0 && draws[index].fade <= 1);
        }
    }
    CHECK_EQUAL(at, result.count);
}

static uint32_t count_sizes_above(const heed_detail_table* table, double size, double fraction) {
    uint32_t count = 0;
    while (count < table->level_count && size < table->sizes[count] * fraction) {
        count++;
    }
    return count;
}

static uint8_t compute_next_level(const heed_detail_table* table, double size, uint32_t last) {
    uint32_t fresh = count_sizes_above(table, size, 1);
    uint32_t with_hysteresis = count_sizes_above(table, size, 1.0 - table->hysteresis);
    if (fresh <= last) {
        return (uint8_t)fresh;
    }
    return (uint8_t)(with_hysteresis > last ? with_hysteresis : last);
}

/// An object's level plus its fade, which is the table's level count if it is not drawn.
static double compute_position(const heed_detail_table* table, uint32_t level, double size, double distance) {
    double max_distance = table->max_distance > 0 ? table->max_distance : INFINITY;
    if (level == table->level_count || distance > max_distance) {
        return table->level_count;
    }
    double end = table->sizes[level],
           start = fmin(end * (1.0 + table->fade), level > 0 ? table->sizes[level - 1] : INFINITY);
    double position = level + (size < start && start > end ? (start - size) / (start - end) : 0);
    double fade_distance = max_distance / (1.0 + table->fade);
    if (distance > fade_distance) {
        position += (table->level_count - position) * (distance - fade_distance) / (max_distance - fade_distance);
    }
    return position;
}

level_range check_draw(const test_camera* camera, const table_set* tables, uint16_t table_index,
                       reference_sphere bounds, level_range history, draw actual, draw_counts* coverage) {
    if (table_index >= tables->count) {
        CHECK(is_same_draw(actual, (draw){.is_drawn = true, .table = HEED_NO_TABLE}));
        return (level_range){0, 0};
    }
    const heed_detail_table* table = &tables->items[table_index];
    double distance = camera->style == STYLE_ORTHOGRAPHIC ? 1 : get_distance(bounds.center, camera->eye);
    double size = 2 * bounds.radius / (distance * (camera->top_edge - camera->bottom_edge)) * camera->view.detail_bias;
    // A matrix of floats holds its eye and its height only so well.
    bool is_lens = camera->view.camera.kind == HEED_CAMERA_LENS;
    double eye_error = is_lens || camera->style == STYLE_ORTHOGRAPHIC ? 0 : 2e-5 * norm(camera->eye);
    double error = (is_lens ? 4e-6 : 2e-5) + eye_error / distance;
    double largest = size * (1 + error), smallest = size * (1 - error);
    level_range levels = {compute_next_level(table, largest, history.finest),
                          compute_next_level(table, smallest, history.coarsest)};
    double distance_error = 1e-5 * (norm(bounds.center) + norm(to_point(camera->view.reference)) + bounds.radius);
    double min_position = compute_position(table, levels.finest, largest, bounds.distance - distance_error);
    double max_position = compute_position(table, levels.coarsest, smallest, bounds.distance);

    if (actual.is_drawn) {
        CHECK_EQUAL(actual.table, table_index);
        CHECK(actual.level < table->level_count && min_position < table->level_count);
        double position = actual.level + (double)actual.fade;
        CHECK(position >= min_position - 1e-4 && position <= max_position + 1e-4);
        CHECK(!actual.is_fading || (table->fade > 0 && max_position > actual.level));
    } else {
        CHECK_EQUAL(max_position, table->level_count);
    }
    coverage->checked++;
    coverage->undecided += levels.finest != levels.coarsest;
    coverage->coarse += actual.level > 0;
    coverage->fading += actual.is_fading;
    coverage->held += levels.coarsest < compute_next_level(table, largest, NO_HISTORY);
    coverage->too_small += levels.finest == table->level_count;
    coverage->too_far += table->max_distance > 0 && bounds.distance > table->max_distance;
    coverage->fading_by_distance +=
        actual.is_fading && min_position > compute_position(table, levels.finest, largest, 0);
    return levels;
}

void check_draw_counts(draw_counts coverage, bool has_history) {
    uint64_t some = coverage.checked / 500;
    CHECK(coverage.undecided < some && coverage.coarse > some && coverage.fading > some);
    CHECK(coverage.fading_by_distance > some);
    CHECK(coverage.too_small > some && coverage.too_far > some && (coverage.held > some) == has_history);
}
