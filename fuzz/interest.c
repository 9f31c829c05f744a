// Runs the interest's brute-force model, with moves, raw values and failing allocations of the fuzzer's choosing.
#include "input.h"
#include "interest/model.h"

/// The library may reject any of these. The model reads objects back from the world.
static void apply_raw_values(model* m, fuzz_input* input) {
    uint32_t kind = read_below(input, 5);
    heed_object_id id = random_object(m);
    model_observer* observer = random_observer(m);
    if (kind == 0) {
        heed_world_move_sphere(m->world, id, read_sphere(input));
    } else if (kind == 1) {
        heed_world_move_box(m->world, id, read_box(input));
    } else if (kind == 2) {
        heed_world_set_distance_scales(m->world, &id, &(float){read_length(input)}, 1, 0);
    } else if (kind == 3) {
        band_table table;
        heed_bands bands = read_bands(input, &table);
        model_set_bands(m, &bands);
    } else if (observer != nullptr) {
        heed_observer def = heed_default_observer();
        def.position = read_vec3(input);
        def.distance_scale = read_one_in(input, 2) ? read_length(input) : 1;
        def.ignore_axis = read_count(input, 4);
        def.instance = read_count(input, 2);
        def.max_objects = read_one_in(input, 2) ? read_count(input, 40) : 0;
        model_set_observer(m, observer, &def);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    fuzz_input input = {data, data + size};
    model_settings settings = {.seed = read_byte(&input), .max_observers = 8};
    settings.max_objects = 16u << read_below(&input, 6);
    settings.kernel = read_one_in(&input, 4) ? HEED_KERNEL_SCALAR : HEED_KERNEL_BEST;
    settings.is_calm = read_one_in(&input, 3);
    model* m = create_model(settings);
    populate(m);
    while (input.next < input.end) {
        // Each step has a seed of its own, so that a mutation of one leaves the others much as they were.
        m->random.state = read_below(&input, 65536);
        m->tracker.fail_in = read_one_in(&input, 6) ? 1 + read_below(&input, 6) : 0;
        uint32_t kind = read_below(&input, 4);
        if (kind == 0) {
            check_tick(m, read_below(&input, 3));
        } else if (kind == 1) {
            apply_raw_values(m, &input);
        } else {
            play_move(m, read_byte(&input));
        }
    }
    m->tracker.fail_in = 0;
    check_tick(m, 1);
    CHECK(!m->has_update_failed);
    destroy_model(m);
    return 0;
}
