// Random changes to the model's rows, and moves by row.
#include "world/model.h"

static model_object* get_object_in_row(model* m, uint32_t row) {
    return m->rows[row].generation != 0 ? &m->objects[m->rows[row].slot] : NULL;
}

void leave_row(model* m, model_object* object) {
    if (object != NULL && object->has_row) {
        m->rows[object->row] = (heed_object_id){0};
        object->has_row = false;
    }
}

/// Lists objects from anywhere, with some rows left empty. They mostly have one shape, so that long moves go through.
static void list_row_candidates(model* m, heed_object_id* ids, uint32_t count) {
    uint32_t start = random_below(&m->r, m->slot_count), sparseness = 1u << random_below(&m->r, 8) / 2 * 2;
    bool is_box = random_one_in(&m->r, 4), takes_both = random_one_in(&m->r, 8);
    for (uint32_t i = 0; i < count; i++) {
        const model_object* object = &m->objects[(start + i) % MAX_MODEL_OBJECTS];
        bool is_listed = (takes_both || object->value.is_box == is_box) && random_one_in(&m->r, sparseness);
        ids[i] = is_listed ? object->id : (heed_object_id){0};
    }
}

void set_rows(model* m) {
    static heed_object_id ids[MAX_MODEL_ROWS];
    uint32_t count = 1 + random_below(&m->r, 1u << random_below(&m->r, 11));
    uint32_t first = random_below(&m->r, MAX_MODEL_ROWS - count + 1);
    if (random_one_in(&m->r, 3)) {
        uint32_t turn = random_below(&m->r, count);
        for (uint32_t i = 0; i < count; i++) {
            ids[i] = m->rows[first + (i + turn) % count];
        }
    } else {
        list_row_candidates(m, ids, count);
    }
    inject_allocation_failure(m);
    if (!check_call_succeeded(m, heed_world_set_rows(m->world, first, ids, count))) {
        return;
    }
    for (uint32_t row = first; row < first + count; row++) {
        leave_row(m, get_object_in_row(m, row));
        heed_object_id id = ids[row - first];
        if (id.generation != 0) {
            model_object* object = &m->objects[id.slot];
            leave_row(m, object);
            m->rows[row] = id;
            object->has_row = true;
            object->row = row;
        }
    }
}

static heed_result assign_rows(model* m, uint32_t first, bool is_box, const heed_object* values, uint32_t count) {
    static heed_sphere spheres[MAX_MODEL_ROWS];
    static heed_box boxes[MAX_MODEL_ROWS];
    for (uint32_t i = 0; i < count; i++) {
        spheres[i] = values[i].sphere;
        boxes[i] = values[i].box;
    }
    if (random_one_in(&m->r, 2)) {
        return is_box ? heed_world_move_box_rows(m->world, first, boxes, count, sizeof *boxes)
                      : heed_world_move_sphere_rows(m->world, first, spheres, count, sizeof *spheres);
    }
    return is_box ? heed_world_move_box_rows(m->world, first, &values->box, count, sizeof *values)
                  : heed_world_move_sphere_rows(m->world, first, &values->sphere, count, sizeof *values);
}

void move_rows(model* m) {
    static heed_object values[MAX_MODEL_ROWS];
    bool is_box = random_one_in(&m->r, 4), stops_short = !random_one_in(&m->r, 4), has_other_shape = false;
    uint32_t first = random_below(&m->r, MAX_MODEL_ROWS), max_count = 1 + random_below(&m->r, MAX_MODEL_ROWS - first),
             count = 0;
    for (; count < max_count; count++) {
        const model_object* object = get_object_in_row(m, first + count);
        bool is_other = object != NULL && object->value.is_box != is_box;
        if (is_other && stops_short) {
            break;
        }
        has_other_shape |= is_other;
        values[count] = object != NULL ? object->value : (heed_object){0};
        displace(m, &values[count], is_box);
    }
    uint32_t allocation_count = m->tracker.allocation_count;
    CHECK_EQUAL(assign_rows(m, first, is_box, values, count), has_other_shape ? HEED_ERROR_ROW_SHAPE : HEED_OK);
    CHECK_EQUAL(m->tracker.allocation_count, allocation_count);
    m->counts->wrong_shapes += has_other_shape;
    for (uint32_t i = 0; i < count && !has_other_shape; i++) {
        model_object* object = get_object_in_row(m, first + i);
        if (object != NULL) {
            object->value = values[i];
            CHECK_OK(is_box ? heed_world_move_box(m->reference_world, object->id, values[i].box)
                            : heed_world_move_sphere(m->reference_world, object->id, values[i].sphere));
            m->counts->moved_by_row++;
        }
    }
}
