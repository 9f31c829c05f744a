// A program built against an older header passes shorter structs. Each here ends where its block of memory does, so
// that AddressSanitizer sees any access past it.
#include "support/check.h"
#include "world/fixture.h"

static void* blocks[32];
static size_t block_count;

static void* make_block(size_t size) {
    CHECK(block_count < COUNT_OF(blocks));
    uint32_t* block = blocks[block_count++] = malloc(size);
    CHECK(block != NULL);
    *block = (uint32_t)size;
    return block;
}

static void* make_def(void (*init)(void*, size_t), size_t size) {
    void* def = make_block(size);
    init(def, size);
    return def;
}

#define DEFINE_INIT(type)                                                                                              \
    static void init_##type(void* def, size_t size) {                                                                  \
        heed_##type##_init(def, size);                                                                                 \
    }
DEFINE_INIT(view)
DEFINE_INIT(cull_def)
DEFINE_INIT(group_def)
DEFINE_INIT(world_def)
DEFINE_INIT(object_def)
DEFINE_INIT(scene_def)
DEFINE_INIT(mesh_def)
DEFINE_INIT(depth_buffer_def)
DEFINE_INIT(scheduler_def)
DEFINE_INIT(queue_def)
DEFINE_INIT(budget_def)
DEFINE_INIT(channel_def)
DEFINE_INIT(interest_def)
DEFINE_INIT(observer)
DEFINE_INIT(draw_list_def)

/// As the struct would have been before it gained `field`.
#define OLD_DEF(type, field) make_def(init_##type, offsetof(heed_##type, field))
#define OLD_OUTPUT(type, field) make_block(offsetof(heed_##type, field))
/// By bytes, since the whole struct is not there to be accessed.
#define SET(type, def, field, value_type, value)                                                                       \
    memcpy((char*)(def) + offsetof(heed_##type, field), &(value_type){value}, sizeof(value_type))
#define COUNT_IN(type, stats, field) (((const uint32_t*)(stats))[offsetof(heed_##type, field) / sizeof(uint32_t)])

static const heed_sphere SPHERES[] = {{{0, 0, -5}, 1}, {{0, 0, 30}, 1}};

/// It has no distance scale, layers or counts, so it works only if those take their defaults.
static void* make_old_view(void) {
    void* view = OLD_DEF(view, distance_scale);
    heed_camera camera = make_simple_view().camera;
    memcpy((char*)view + offsetof(heed_view, camera), &camera, sizeof camera);
    return view;
}

static void culling_takes_older_structs(void) {
    void* def = OLD_DEF(cull_def, boxes);
    SET(cull_def, def, count, uint32_t, 2);
    SET(cull_def, def, spheres, const heed_sphere*, SPHERES);
    void* stats = OLD_OUTPUT(cull_stats, invalid_count);
    uint32_t indices[2];
    CHECK_OK(heed_cull_to_indices(make_old_view(), def, indices, stats));
    CHECK(COUNT_IN(cull_stats, stats, visible_count) == 1 && indices[0] == 0);

    heed_group* group;
    CHECK_OK(heed_group_create(OLD_DEF(group_def, bands), &group));
    CHECK_OK(heed_group_set_bands(group, &(heed_bands){.distances = (float[]){10}, .count = 1}));
    CHECK_OK(heed_group_update(group, make_old_view(), SPHERES, 2, sizeof SPHERES[0]));
    CHECK(heed_group_get_band(group, 1) == 1 && !heed_group_is_visible(group, 1));
    stats = OLD_OUTPUT(group_stats, visible_count);
    CHECK_OK(heed_group_read_stats(group, stats));
    CHECK(COUNT_IN(group_stats, stats, object_count) == 2 && *(uint32_t*)stats < sizeof(heed_group_stats));
    heed_group_destroy(group);
}

static void a_world_and_its_budget_take_older_structs(void) {
    heed_world* world;
    heed_view_id view;
    heed_object_id ids[2];
    CHECK_OK(heed_world_create(OLD_DEF(world_def, bands), &world));
    CHECK_OK(heed_world_add_view(world, make_old_view(), 0, &view));
    CHECK_OK(
        heed_world_add_spheres(world, OLD_DEF(object_def, distance_scale), SPHERES, 2, sizeof SPHERES[0], NULL, ids));
    update(world);
    CHECK(get_combined_state(world, ids[0]) == HEED_STATE_VISIBLE && get_combined_state(world, ids[1]) == 0);
    CHECK_EQUAL(get_object(world, ids[0]).distance_scale, 1);
    void* explanation = OLD_OUTPUT(explanation, plane);
    CHECK_OK(heed_world_explain(world, view, ids[1], explanation));
    CHECK_EQUAL(COUNT_IN(explanation, explanation, cause), HEED_CAUSE_PLANE);
    CHECK_OK(heed_world_get_view(world, view, OLD_OUTPUT(view, margin)));

    heed_budget* budget;
    void* def = OLD_DEF(budget_def, allocator);
    SET(budget_def, def, world, heed_world*, world);
    CHECK_OK(heed_budget_create(def, &budget));
    void* channel = OLD_DEF(channel_def, hidden_tiers);
    SET(channel_def, channel, visible_tiers, uint8_t, 0);
    CHECK_OK(heed_budget_add_channel(budget, channel, NULL));
    CHECK_OK(heed_budget_add_members(budget, ids, 2));
    CHECK_OK(heed_budget_update(budget, 1000));
    void* stats = OLD_OUTPUT(channel_stats, pending_count);
    CHECK_OK(heed_budget_read_channel_stats(budget, 0, stats));
    CHECK(COUNT_IN(channel_stats, stats, transition_count) == 1 && heed_budget_get_ticks(budget, 0).count == 1);
    heed_budget_destroy(budget);
    heed_world_destroy(world);
}

static void the_other_layers_take_older_defs(void) {
    heed_scene* scene;
    heed_depth_buffer* buffer;
    heed_scheduler* scheduler;
    heed_queue* queue;
    heed_mesh_id mesh;
    CHECK_OK(heed_scene_create(OLD_DEF(scene_def, allocator), &scene));
    // Its index size would be rejected if it were left at 0.
    CHECK_OK(heed_scene_add_mesh(scene, OLD_DEF(mesh_def, index_size), &mesh));
    CHECK_OK(heed_depth_buffer_create(OLD_DEF(depth_buffer_def, resolution), &buffer));
    CHECK_OK(heed_scheduler_create(OLD_DEF(scheduler_def, cap), &scheduler));
    CHECK_OK(heed_queue_create(OLD_DEF(queue_def, allocator), &queue));
    heed_queue_destroy(queue);
    heed_scheduler_destroy(scheduler);
    heed_depth_buffer_destroy(buffer);
    heed_scene_destroy(scene);
}

static void interests_and_draw_lists_take_older_structs(void) {
    heed_world* world = create_world(make_banded_def());
    heed_interest* interest;
    heed_observer_id client;
    heed_draw_list* list;
    void* def = OLD_DEF(interest_def, allocator);
    SET(interest_def, def, world, heed_world*, world);
    CHECK_OK(heed_interest_create(def, &interest));
    // The second sphere is out of range only if the distance scale takes its default.
    CHECK_OK(heed_interest_add_observer(interest, OLD_DEF(observer, target), &client));
    add_sphere_at(world, 0, 0);
    add_sphere_at(world, 5000, 0);
    CHECK_OK(heed_interest_update(interest));
    CHECK_EQUAL(heed_interest_get_events(interest).count, 1);
    CHECK_OK(heed_interest_get_observer(interest, client, OLD_OUTPUT(observer, position)));
    void* stats = OLD_OUTPUT(interest_stats, bytes);
    CHECK_OK(heed_interest_read_stats(interest, stats));
    CHECK_EQUAL(COUNT_IN(interest_stats, stats, observer_count), 1);
    CHECK_OK(heed_draw_list_create(OLD_DEF(draw_list_def, allocator), &list));
    heed_draw_list_destroy(list);
    heed_interest_destroy(interest);
    heed_world_destroy(world);
}

static void a_newer_or_torn_struct_is_rejected(void) {
    heed_world* world;
    CHECK_EQUAL(heed_world_create(make_def(init_world_def, sizeof(heed_world_def) + 8), &world),
                HEED_ERROR_STRUCT_SIZE);
    CHECK_EQUAL(heed_world_create(make_def(init_world_def, sizeof(heed_world_def) - 2), &world),
                HEED_ERROR_STRUCT_SIZE);
}

int main(void) {
    RUN(culling_takes_older_structs);
    RUN(a_world_and_its_budget_take_older_structs);
    RUN(the_other_layers_take_older_defs);
    RUN(interests_and_draw_lists_take_older_structs);
    RUN(a_newer_or_torn_struct_is_rejected);
    while (block_count > 0) {
        free(blocks[--block_count]);
    }
}
