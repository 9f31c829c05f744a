// Rows, which must do what moves by id do in a world that has none.
#include "calls.h"

static void set_rows(game_pair* pair) {
    id_batch batch = read_ids(pair, &pair->objects, read_one_in(&pair->input, 2) ? MAX_BATCH : 4);
    uint32_t first = read_below(&pair->input, read_one_in(&pair->input, 2) ? MAX_ROWS - MAX_BATCH : 70);
    uint32_t gap = read_one_in(&pair->input, 3) ? 1 + read_below(&pair->input, 4) : 0;
    for (uint32_t i = 0; i < batch.count && gap > 0; i += gap) {
        batch.ids.objects[i] = (heed_object_id){};
    }
    heed_result result = heed_world_set_rows(pair->tested.world, first, batch.ids.objects, batch.count);
    if (result != HEED_OK) {
        CHECK(result == HEED_ERROR_OUT_OF_MEMORY || (result == HEED_ERROR_DUPLICATE_ID && batch.has_duplicate) ||
              (result == HEED_ERROR_NO_SUCH_OBJECT && batch.has_stale));
        return;
    }
    bool is_listed[MAX_IDS] = {};
    for (uint32_t i = 0; i < batch.count; i++) {
        heed_object_id id = batch.ids.objects[i];
        if (id.generation != 0) {
            CHECK(heed_world_has_object(pair->reference.world, id) && !is_listed[id.slot]);
            is_listed[id.slot] = true;
        }
    }
    for (uint32_t row = 0; row < MAX_ROWS; row++) {
        pair->rows[row] = is_listed[pair->rows[row].slot] ? (heed_object_id){} : pair->rows[row];
    }
    memcpy(pair->rows + first, batch.ids.objects, batch.count * sizeof pair->rows[0]);
}

/// Transforms the spheres in place. No result may be smaller than the single transform's by more than its rounding.
static void transform_spheres(fuzz_input* input, heed_sphere* spheres, uint32_t count) {
    heed_sphere results[MAX_BATCH];
    heed_mat4 transform = read_transform(input);
    CHECK_OK(heed_transform_spheres(spheres, count, sizeof *spheres, &transform, 0, results));
    for (uint32_t i = 0; i < count; i++) {
        heed_sphere expected = heed_sphere_transform(spheres[i], &transform);
        if (heed_find_invalid_sphere(&expected, 1, 0) == 1) {
            CHECK(results[i].radius >= expected.radius * 0.999f);
        }
        spheres[i] = results[i];
    }
}

static void move_rows(game_pair* pair) {
    uint32_t first = read_below(&pair->input, read_one_in(&pair->input, 2) ? MAX_ROWS - MAX_BATCH : 70);
    uint32_t count = read_below(&pair->input, MAX_BATCH + 1);
    bool are_boxes = read_one_in(&pair->input, 2), has_other_shape = false;
    heed_sphere spheres[MAX_BATCH];
    heed_box boxes[MAX_BATCH];
    read_spheres(&pair->input, spheres, count);
    if (read_one_in(&pair->input, 4)) {
        transform_spheres(&pair->input, spheres, count);
    }
    for (uint32_t i = 0; i < count; i++) {
        heed_object object;
        boxes[i] = i == 0 ? read_box(&pair->input) : heed_box_from_sphere(spheres[i]);
        has_other_shape |=
            heed_world_get_objects(pair->reference.world, &pair->rows[first + i], 1, &object) == HEED_OK &&
            (object.is_box != 0) != are_boxes;
    }
    heed_result result = are_boxes
                             ? heed_world_move_box_rows(pair->tested.world, first, boxes, count, sizeof *boxes)
                             : heed_world_move_sphere_rows(pair->tested.world, first, spheres, count, sizeof *spheres);
    CHECK((result == HEED_ERROR_ROW_SHAPE) == has_other_shape && result != HEED_ERROR_OUT_OF_MEMORY);
    for (uint32_t i = 0; i < count && result == HEED_OK; i++) {
        heed_object_id id = pair->rows[first + i];
        if (heed_world_has_object(pair->reference.world, id)) {
            CHECK_OK(are_boxes ? heed_world_move_box(pair->reference.world, id, boxes[i])
                               : heed_world_move_sphere(pair->reference.world, id, spheres[i]));
        }
    }
}

void call_rows(game_pair* pair) {
    static heed_object objects[MAX_IDS], expected[MAX_IDS];
    if (read_one_in(&pair->input, 2)) {
        move_rows(pair);
    } else {
        set_rows(pair);
    }
    CHECK_OK(heed_world_get_objects(pair->tested.world, pair->objects.live, pair->objects.count, objects));
    CHECK_OK(heed_world_get_objects(pair->reference.world, pair->objects.live, pair->objects.count, expected));
    CHECK(memcmp((const void*)objects, (const void*)expected, pair->objects.count * sizeof objects[0]) == 0);
}
