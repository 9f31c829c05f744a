// The C side of the benchmark. Its loops run in C, so a round makes one managed-to-native call.
// Each run_ function matches a method in ManagedFrames.cs, and returns the same checksum.
#include "heed/heed.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

constexpr uint32_t VIEWS_PER_FRAME = 4;
constexpr uint64_t FRAME_NS = 16'666'667;
constexpr uint32_t PACKET_BYTES = 1200;
constexpr uint32_t PAYLOAD_BYTES = 40;

/// As Scene.cs. C# pins the arrays, which both sides use.
typedef struct scene {
    const heed_sphere* spheres;
    const heed_box* boxes;
    const heed_mat4* transforms;
    const heed_view* views;
    const float* distances;
    void* results;
    uint32_t count, distance_count;
} scene;

typedef struct fixture {
    scene scene;
    heed_group* group;
    heed_throttle* throttle;
    heed_world* world;
    heed_draw_list* list;
    /// A second world, with bands and tables, for timed fades, proxies and the interest.
    heed_world* banded_world;
    heed_object_id* ids;
    heed_draw_list* fade_list;
    uint64_t* durations_ns;
    heed_interest* interest;
    heed_observer_id observer;
    /// The number of tables, of a proxy's children, and of an observer's overrides.
    uint32_t subset_count;
} fixture;

static void check(heed_result result) {
    if (result != HEED_OK) {
        fprintf(stderr, "%s\n", heed_result_text(result));
        abort();
    }
}

double get_thread_time_us(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static void create_banded_world(fixture* f, heed_bands bands) {
    heed_world_def world_def = heed_default_world_def();
    world_def.bands = bands;
    heed_object_def object_def = heed_default_object_def();
    check(heed_world_create(&world_def, &f->banded_world));
    check(heed_world_add_spheres(f->banded_world, &object_def, f->scene.spheres, f->scene.count, sizeof(heed_sphere),
                                 nullptr, f->ids));
    check(heed_world_set_table_indices(f->banded_world, f->ids, &(uint16_t){0}, f->scene.count, 0));
    check(heed_world_optimize(f->banded_world));
}

static void create_fade_list(fixture* f) {
    heed_detail_table* tables = calloc(f->subset_count, sizeof *tables);
    f->durations_ns = calloc(f->subset_count, sizeof *f->durations_ns);
    check(tables != nullptr && f->durations_ns != nullptr ? HEED_OK : HEED_ERROR_OUT_OF_MEMORY);
    for (uint32_t i = 0; i < f->subset_count; i++) {
        tables[i] = (heed_detail_table){.level_count = 3, .sizes = {0.2f, 0.02f, 0}};
        f->durations_ns[i] = 300'000'000;
    }
    heed_draw_list_def list_def = heed_default_draw_list_def();
    check(heed_draw_list_create(&list_def, &f->fade_list));
    check(heed_draw_list_set_tables(f->fade_list, tables, f->subset_count));
    check(heed_draw_list_set_fade_durations(f->fade_list, f->durations_ns, f->subset_count));
    free(tables);
}

static void create_interest(fixture* f) {
    heed_interest_def interest_def = heed_default_interest_def();
    interest_def.world = f->banded_world;
    interest_def.track_changes = 1;
    heed_observer observer = heed_default_observer();
    heed_payload payload = {.bytes = PAYLOAD_BYTES};
    check(heed_interest_create(&interest_def, &f->interest));
    check(heed_interest_add_observer(f->interest, &observer, &f->observer));
    check(heed_interest_set_payloads(f->interest, f->ids, &payload, f->scene.count, 0));
    check(heed_interest_update(f->interest));
}

fixture* create_fixture(const scene* input) {
    fixture* created = calloc(1, sizeof *created);
    heed_object_id* ids = calloc(input->count, sizeof *ids);
    check(created != nullptr && ids != nullptr ? HEED_OK : HEED_ERROR_OUT_OF_MEMORY);
    created->scene = *input;
    heed_bands bands = {.distances = input->distances, .count = input->distance_count};

    heed_group_def group_def = heed_default_group_def();
    group_def.bands = bands;
    check(heed_group_create(&group_def, &created->group));

    heed_throttle_def throttle_def = heed_default_throttle_def();
    throttle_def.bands = bands;
    check(heed_throttle_create(&throttle_def, &created->throttle));

    heed_world_def world_def = heed_default_world_def();
    heed_object_def object_def = heed_default_object_def();
    check(heed_world_create(&world_def, &created->world));
    check(heed_world_add_spheres(created->world, &object_def, input->spheres, input->count, sizeof(heed_sphere),
                                 nullptr, ids));
    check(heed_world_optimize(created->world));

    heed_draw_list_def list_def = heed_default_draw_list_def();
    list_def.has_user_data = 1;
    check(heed_draw_list_create(&list_def, &created->list));

    created->ids = ids;
    created->subset_count = input->count / 100;
    create_banded_world(created, bands);
    create_fade_list(created);
    create_interest(created);
    return created;
}

void destroy_fixture(fixture* f) {
    heed_interest_destroy(f->interest);
    heed_draw_list_destroy(f->fade_list);
    heed_world_destroy(f->banded_world);
    free(f->durations_ns);
    free(f->ids);
    heed_draw_list_destroy(f->list);
    heed_world_destroy(f->world);
    heed_throttle_destroy(f->throttle);
    heed_group_destroy(f->group);
    free(f);
}

int64_t run_group(fixture* f, uint32_t frame_count) {
    int64_t checksum = 0;
    for (uint32_t i = 0; i < frame_count; i++) {
        check(heed_group_update(f->group, &f->scene.views[i], f->scene.spheres, f->scene.count, sizeof(heed_sphere)));
        checksum += heed_group_get_events(f->group).count;
    }
    return checksum;
}

int64_t run_throttle(fixture* f, uint32_t frame_count) {
    int64_t checksum = 0;
    for (uint32_t i = 0; i < frame_count; i++) {
        check(heed_throttle_update(f->throttle, &f->scene.views[i], f->scene.spheres, f->scene.count,
                                   sizeof(heed_sphere), FRAME_NS));
        checksum += heed_throttle_get_transitions(f->throttle).count;
        for (uint32_t channel = HEED_GAME_AI; channel <= HEED_GAME_EFFECTS; channel++) {
            heed_member_ticks ticks = heed_throttle_get_ticks(f->throttle, channel);
            for (uint32_t tick = 0; tick < ticks.count; tick++) {
                checksum += (int64_t)ticks.items[tick].user_data;
            }
        }
    }
    return checksum;
}

int64_t run_throttle_erase(fixture* f, uint32_t frame_count) {
    int64_t checksum = 0;
    for (uint32_t i = 0; i < frame_count; i++) {
        uint32_t index = i % (f->scene.count - 1);
        check(heed_throttle_erase_swap_back(f->throttle, index, f->scene.count));
        checksum += heed_throttle_get_object_id(f->throttle, index).slot;
    }
    return checksum;
}

int64_t run_cull_to_draws(fixture* f, uint32_t frame_count) {
    int64_t checksum = 0;
    for (uint32_t i = 0; i < frame_count; i++) {
        check(heed_world_cull_to_draws(f->world, &f->scene.views[i], VIEWS_PER_FRAME, f->list));
        for (uint32_t view = 0; view < VIEWS_PER_FRAME; view++) {
            uint32_t count = heed_draw_list_get_view(f->list, view).count;
            checksum += count + (heed_draw_list_get_user_data(f->list, view) != nullptr ? count : 0);
        }
    }
    return checksum;
}

int64_t run_transform_spheres(fixture* f, uint32_t frame_count) {
    heed_sphere* results = f->scene.results;
    for (uint32_t i = 0; i < frame_count; i++) {
        check(heed_transform_spheres(f->scene.spheres, f->scene.count, sizeof(heed_sphere), f->scene.transforms,
                                     sizeof(heed_mat4), results));
    }
    return (int64_t)(results[0].center.x * 1000);
}

int64_t run_transform_boxes(fixture* f, uint32_t frame_count) {
    heed_box* results = f->scene.results;
    for (uint32_t i = 0; i < frame_count; i++) {
        check(heed_transform_boxes(f->scene.boxes, f->scene.count, sizeof(heed_box), f->scene.transforms,
                                   sizeof(heed_mat4), results));
    }
    return (int64_t)(results[0].min.x * 1000);
}

int64_t run_shadow_view(fixture* f, uint32_t frame_count) {
    int64_t checksum = 0;
    heed_view views[2] = {[1] = heed_default_view()};
    views[1].light = (heed_light){.range = 20, .direction = {1, -2, 1}};
    for (uint32_t i = 0; i < frame_count; i++) {
        views[0] = f->scene.views[i];
        check(heed_world_cull_to_draws(f->world, views, 2, f->list));
        checksum += heed_draw_list_get_view(f->list, 1).count;
    }
    return checksum;
}

int64_t run_timed_fades(fixture* f, uint32_t frame_count) {
    int64_t checksum = 0;
    for (uint32_t i = 0; i < frame_count; i++) {
        check(heed_draw_list_set_frame_time(f->fade_list, FRAME_NS));
        check(heed_world_cull_to_draws(f->banded_world, &f->scene.views[i], 1, f->fade_list));
        heed_draws draws = heed_draw_list_get_view(f->fade_list, 0);
        for (uint32_t batch = 0; batch < draws.batch_count; batch++) {
            checksum += draws.batches[batch].count * (1u + draws.batches[batch].is_fading);
        }
    }
    return checksum;
}

int64_t run_requeue_sends(fixture* f, uint32_t frame_count) {
    int64_t checksum = 0;
    heed_send sends[PACKET_BYTES / PAYLOAD_BYTES];
    for (uint32_t i = 0; i < frame_count; i++) {
        uint32_t count;
        check(heed_interest_pick_sends(f->interest, f->observer, PACKET_BYTES, sends, PACKET_BYTES / PAYLOAD_BYTES,
                                       &count));
        check(heed_interest_requeue_sends(f->interest, f->observer, sends, count));
        checksum += count;
    }
    return checksum;
}

// The remaining cases time calls that return only success, so the checksum is the number of calls.

int64_t run_set_frame_time(fixture* f, uint32_t frame_count) {
    for (uint32_t i = 0; i < frame_count; i++) {
        check(heed_draw_list_set_frame_time(f->fade_list, FRAME_NS));
    }
    return frame_count;
}

int64_t run_set_fade_durations(fixture* f, uint32_t frame_count) {
    for (uint32_t i = 0; i < frame_count; i++) {
        check(heed_draw_list_set_fade_durations(f->fade_list, f->durations_ns, f->subset_count));
    }
    return frame_count;
}

int64_t run_set_proxy(fixture* f, uint32_t frame_count) {
    for (uint32_t i = 0; i < frame_count; i++) {
        check(heed_world_set_proxy(f->banded_world, f->ids[0], 0.25f, f->ids + 1, f->subset_count));
    }
    return frame_count;
}

int64_t run_mark_changed(fixture* f, uint32_t frame_count) {
    for (uint32_t i = 0; i < frame_count; i++) {
        check(heed_interest_mark_changed(f->interest, f->ids, f->scene.count));
    }
    return frame_count;
}

int64_t run_set_instances(fixture* f, uint32_t frame_count) {
    for (uint32_t i = 0; i < frame_count; i++) {
        check(heed_interest_set_instances(f->interest, f->ids, &(uint32_t){i % 2}, f->scene.count, 0));
    }
    return frame_count;
}

int64_t run_set_hidden(fixture* f, uint32_t frame_count) {
    for (uint32_t i = 0; i < frame_count; i++) {
        check(heed_interest_set_hidden(f->interest, f->observer, f->ids, f->subset_count, i % 2 == 0));
    }
    return frame_count;
}

int64_t run_set_weights(fixture* f, uint32_t frame_count) {
    for (uint32_t i = 0; i < frame_count; i++) {
        check(heed_interest_set_weights(f->interest, f->observer, f->ids, &(float){2}, f->subset_count, 0));
    }
    return frame_count;
}
