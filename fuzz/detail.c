// Draws raw bounds under raw cameras and tables, where a world and the stateless call must agree, and under proxies.
// Then it runs the model of a world's draw lists, with edits and queries of the fuzzer's choosing.
#include "detail/model.h"
#include "input.h"
#include "world/fixture.h"
#include "world/reference.h"

enum {
    COUNT = 100
};

static heed_detail_table read_table(fuzz_input* input) {
    heed_detail_table table = {.level_count = 1 + read_count(input, 4)};
    float size = read_length(input) + 0.01f;
    for (uint32_t i = 0; i < HEED_MAX_LEVELS; i++) {
        table.sizes[i] = size;
        size /= 3;
    }
    table.max_distance = read_one_in(input, 3) ? read_length(input) : 0;
    table.fade = read_one_in(input, 2) ? read_length(input) : 0;
    return table;
}

/// With no hysteresis, an object that both find visible has the same draw in both.
static void compare_with_world(const heed_view* view, const heed_cull_def* def, const uint16_t* tables,
                               heed_draw_list* list, const draw* expected) {
    heed_world* world = create_world(heed_default_world_def());
    heed_object_def object = make_object_def(1, HEED_OBJECT_STATIC);
    heed_object_id ids[COUNT];
    heed_view_id id;
    if (heed_world_add_view(world, view, 0, &id) == HEED_OK &&
        heed_world_add_spheres(world, &object, def->spheres, COUNT, sizeof(heed_sphere), nullptr, ids) == HEED_OK) {
        CHECK_OK(heed_world_set_table_indices(world, ids, tables, COUNT, sizeof *tables));
        CHECK_OK(heed_world_optimize(world));
        volume space = make_volume(view);
        for (int call = 0; call < 2; call++) {
            update(world);
            CHECK_OK(call == 0 ? heed_world_fill_draw_list(world, id, id, list)
                               : heed_world_cull_to_draws(world, view, 1, list));
            draw draws[COUNT];
            read_draws(list, false, draws, COUNT);
            for (uint32_t i = 0; i < COUNT; i++) {
                // The many-view call has its own slack, so it need only draw what surely touches the view.
                heed_object bounds = get_object(world, ids[i]);
                bool must_be_visible = call == 0 || touches_volume(&bounds, &space) == SURELY_YES;
                if (must_be_visible && heed_state_is_visible(get_state(world, id, ids[i])) && expected[i].is_drawn) {
                    CHECK(draws[i].is_drawn && draws[i].level == expected[i].level);
                }
            }
        }
    }
    heed_world_destroy(world);
}

/// Links raw spheres at random. Each object without children is then drawn, or else exactly one proxy above it is.
static void draw_under_proxies(fuzz_input* input, const heed_view* view, const heed_sphere* spheres) {
    heed_world* world = create_world(heed_default_world_def());
    heed_draw_list* list = create_list(&(table_set){.count = 0});
    heed_object_def object = make_object_def(1, HEED_OBJECT_STATIC);
    heed_object_id ids[COUNT];
    bool has_objects = heed_world_add_spheres(world, &object, spheres, COUNT, sizeof *spheres, nullptr, ids) == HEED_OK;
    uint32_t parents[COUNT], child_counts[COUNT + 1] = {};
    for (uint32_t i = 0; i < COUNT && has_objects; i++) {
        uint32_t proxy = i < COUNT / 4 ? read_below(input, COUNT / 4) : i % (COUNT / 4);
        float switch_size = i < COUNT / 4 ? read_length(input) : 0.1f;
        bool is_linked = i % 2 == 0 && heed_world_set_proxy(world, ids[proxy], switch_size, &ids[i], 1) == HEED_OK;
        parents[i] = is_linked ? proxy : COUNT;
        child_counts[parents[i]]++;
    }
    CHECK_OK(heed_world_optimize(world));
    heed_view views[] = {*view, heed_default_view()};
    if (has_objects && heed_world_cull_to_draws(world, views, 2, list) == HEED_OK) {
        draw draws[COUNT];
        read_view_draws(heed_draw_list_get_view(list, 1), false, draws, COUNT);
        for (uint32_t i = 0; i < COUNT; i++) {
            uint32_t drawn_count = 0;
            for (uint32_t above = i; above != COUNT; above = parents[above]) {
                drawn_count += draws[above].is_drawn;
            }
            CHECK(drawn_count == 1 || (drawn_count == 0 && child_counts[i] > 0));
        }
    }
    heed_draw_list_destroy(list);
    heed_world_destroy(world);
}

static void draw_raw_values(fuzz_input* input) {
    heed_draw_list* list = create_list(&(table_set){.count = 0});
    heed_detail_table tables[2];
    tables[0] = read_table(input);
    tables[1] = read_table(input);
    heed_draw_list_set_tables(list, tables, 2);
    heed_view view = read_view(input);
    view.detail_bias = read_one_in(input, 3) ? read_length(input) : 1;
    heed_sphere spheres[COUNT];
    read_spheres(input, spheres, COUNT);
    spheres[0] = read_sphere(input);
    draw_under_proxies(input, &view, spheres);
    heed_box box = read_box(input);
    heed_mat4 transform = read_transform(input);
    uint16_t indices[COUNT];
    for (uint32_t i = 0; i < COUNT; i++) {
        indices[i] = (uint16_t)(i % 3);
    }
    heed_cull_def def = heed_default_cull_def();
    def.count = COUNT;
    def.spheres = read_one_in(input, 4) ? nullptr : spheres;
    def.boxes = def.spheres == nullptr || read_one_in(input, 4) ? &box : nullptr;
    def.transforms = read_one_in(input, 3) ? &transform : nullptr;
    def.box_stride = def.transform_stride = 0;
    heed_cull_stats stats = {.size = sizeof stats};
    if (heed_cull_to_draws(&view, nullptr, &def, indices, sizeof *indices, list, &stats) == HEED_OK) {
        draw draws[COUNT];
        read_draws(list, true, draws, COUNT);
        CHECK(heed_draw_list_get(list).count <= stats.visible_count);
        if (def.boxes == nullptr && def.transforms == nullptr) {
            compare_with_world(&view, &def, indices, list, draws);
        }
    }
    heed_draw_list_destroy(list);
}

static void run_model(fuzz_input* input) {
    detail_settings settings = {.seed = read_byte(input)};
    settings.object_count = 16u << read_below(input, 6);
    settings.style = read_below(input, STYLE_PLANES);
    settings.has_occlusion = read_one_in(input, 4);
    settings.indexes_movers = read_one_in(input, 4);
    detail_model* m = create_detail_model(settings);
    while (input->next < input->end) {
        uint32_t kind = read_below(input, 3);
        if (kind == 0) {
            update_detail_model(m);
        } else if (kind == 1) {
            edit_detail_model(m, read_byte(input));
        } else {
            query_detail_model(m, read_below(input, QUERY_COUNT));
        }
    }
    destroy_detail_model(m);
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    fuzz_input input = {data, data + size};
    draw_raw_values(&input);
    run_model(&input);
    return 0;
}
