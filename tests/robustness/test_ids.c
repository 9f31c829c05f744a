// Stale and forged ids, and counters at the end of their range. test_world_ids.c has those of objects and views.
#include "occlusion/fixture.h"

#include "budget/budget.h"
#include "occlusion/scene.h"
#include "schedule/queue.h"
#include "schedule/scheduler.h"

/// One kind of id, in terms of another.
typedef struct id_kind {
    void* owner;
    heed_slots* slots;
    heed_id (*make)(void* owner);
    heed_result (*end)(void* owner, heed_id id);
    /// Tries every other call that takes such an id.
    bool (*is_rejected)(void* owner, heed_id id);
    heed_result stale;
} id_kind;

static void check_rejected(id_kind kind, heed_id id) {
    CHECK(kind.is_rejected(kind.owner, id) && kind.end(kind.owner, id) == kind.stale);
}

static void check_kind(id_kind kind) {
    heed_id first = kind.make(kind.owner);
    CHECK_OK(kind.end(kind.owner, first));
    // The last is the generation that the free slot holds.
    const heed_id forged[] = {first, {0, 0}, {1, 1}, {UINT32_MAX, 1}, {0, UINT32_MAX}, {0, first.generation + 1}};
    for (size_t i = 0; i < COUNT_OF(forged); i++) {
        check_rejected(kind, forged[i]);
    }
    kind.slots->items[first.slot].generation = UINT32_MAX - 1;
    heed_id last = kind.make(kind.owner);
    CHECK(last.slot == first.slot && last.generation == UINT32_MAX);
    check_rejected(kind, first);
    CHECK_OK(kind.end(kind.owner, last));
    for (int i = 0; i < 3; i++) {
        CHECK(kind.make(kind.owner).slot != first.slot);
    }
    check_rejected(kind, first);
    check_rejected(kind, last);
    check_rejected(kind, (heed_id){0, 0});
}

// ---- Meshes and occluders ----

static heed_id make_mesh(void* scene) {
    heed_mesh_id id = add_mesh(scene, make_square_def());
    return (heed_id){id.slot, id.generation};
}

static heed_result remove_mesh(void* scene, heed_id id) {
    return heed_scene_remove_mesh(scene, (heed_mesh_id){id.slot, id.generation});
}

static bool rejects_mesh(void* scene, heed_id id) {
    heed_occluder_id made;
    return heed_scene_add_occluder(scene, (heed_mesh_id){id.slot, id.generation}, NULL, &made) ==
           HEED_ERROR_NO_SUCH_MESH;
}

static heed_id make_occluder(void* scene) {
    heed_occluder_id id = add_wall(scene, make_wall(-5, 5, -10));
    return (heed_id){id.slot, id.generation};
}

static heed_result remove_occluder(void* scene, heed_id id) {
    return heed_scene_remove_occluder(scene, (heed_occluder_id){id.slot, id.generation});
}

static bool rejects_occluder(void* scene, heed_id untyped) {
    heed_occluder_id id = {untyped.slot, untyped.generation};
    return heed_scene_move_occluder(scene, id, NULL) == HEED_ERROR_NO_SUCH_OCCLUDER &&
           heed_scene_enable_occluder(scene, id, false) == HEED_ERROR_NO_SUCH_OCCLUDER &&
           heed_scene_set_layers(scene, &id, &(uint32_t){0}, 1, 0) == HEED_ERROR_NO_SUCH_OCCLUDER;
}

static void mesh_and_occluder_slots_retire(void) {
    heed_scene* scene = create_scene();
    check_kind((id_kind){scene, &scene->mesh_slots, make_mesh, remove_mesh, rejects_mesh, HEED_ERROR_NO_SUCH_MESH});
    check_kind((id_kind){scene, &scene->occluder_slots, make_occluder, remove_occluder, rejects_occluder,
                         HEED_ERROR_NO_SUCH_OCCLUDER});
    CHECK_OK(heed_scene_shift(scene, (heed_vec3){0, 0, -20}));
    CHECK(scene_hides(scene, make_sphere(0, -40)) && !scene_hides(scene, make_sphere(0, -20)));
    heed_scene_destroy(scene);
}

static void a_rejected_box_uses_up_no_id(void) {
    heed_scene* scene = create_scene();
    heed_mat4 nowhere = make_translation(NAN, 0, 0);
    CHECK_EQUAL(heed_scene_add_box(scene, make_wall(0, 1, 0), &nowhere, &(heed_occluder_id){0}), HEED_ERROR_NOT_FINITE);
    CHECK_EQUAL(heed_scene_get_stats(scene).mesh_count, 0);
    heed_id mesh = make_mesh(scene), occluder = make_occluder(scene);
    CHECK(mesh.slot == 0 && mesh.generation == 1 && occluder.slot == 0 && occluder.generation == 1);
    heed_scene_destroy(scene);
}

// ---- Tasks and items ----

static heed_id make_task(void* scheduler) {
    heed_task_id id = {0};
    CHECK_OK(heed_scheduler_add_task(scheduler, heed_every_frames(1), 0, &id));
    return (heed_id){id.slot, id.generation};
}

static heed_result remove_task(void* scheduler, heed_id id) {
    return heed_scheduler_remove_task(scheduler, (heed_task_id){id.slot, id.generation});
}

static bool rejects_task(void* scheduler, heed_id untyped) {
    heed_task_id id = {untyped.slot, untyped.generation};
    return heed_scheduler_set_rate(scheduler, id, heed_off()) == HEED_ERROR_NO_SUCH_TASK &&
           heed_scheduler_get_blend(scheduler, id, &(float){0}) == HEED_ERROR_NO_SUCH_TASK;
}

static void task_slots_retire(void) {
    heed_scheduler_def def = heed_default_scheduler_def();
    heed_scheduler* scheduler = NULL;
    CHECK_OK(heed_scheduler_create(&def, &scheduler));
    check_kind((id_kind){scheduler, &scheduler->slots, make_task, remove_task, rejects_task, HEED_ERROR_NO_SUCH_TASK});
    CHECK_OK(heed_scheduler_update(scheduler, 1));
    CHECK_EQUAL(heed_scheduler_get_ticks(scheduler).count, 3);
    heed_scheduler_destroy(scheduler);
}

static heed_id make_item(void* queue) {
    heed_item_id id = {0};
    CHECK_OK(heed_queue_push(queue, 0, 0, &id));
    return (heed_id){id.slot, id.generation};
}

static heed_result cancel_item(void* queue, heed_id id) {
    return heed_queue_cancel(queue, (heed_item_id){id.slot, id.generation});
}

static heed_result pull_item(void* queue, heed_id id) {
    heed_result result = heed_queue_set_priority(queue, (heed_item_id){id.slot, id.generation}, 1);
    heed_queue_item item;
    CHECK(result != HEED_OK || (heed_queue_pull(queue, &item, 1) == 1 && item.id.generation == id.generation));
    return result;
}

static bool rejects_item(void* queue, heed_id id) {
    return heed_queue_set_priority(queue, (heed_item_id){id.slot, id.generation}, 1) == HEED_ERROR_NO_SUCH_ITEM;
}

static void item_slots_retire_whether_cancelled_or_pulled(void) {
    for (int pulls = 0; pulls < 2; pulls++) {
        heed_queue_def def = heed_default_queue_def();
        heed_queue* queue = NULL;
        CHECK_OK(heed_queue_create(&def, &queue));
        check_kind((id_kind){queue, &queue->slots, make_item, pulls ? pull_item : cancel_item, rejects_item,
                             HEED_ERROR_NO_SUCH_ITEM});
        CHECK_EQUAL(heed_queue_flush(queue, INT32_MIN).count, 3);
        heed_queue_destroy(queue);
    }
}

// ---- Budgets ----

static heed_budget* create_paced_budget(heed_world* world) {
    heed_budget_def def = heed_default_budget_def();
    def.world = world;
    heed_budget* budget = NULL;
    CHECK_OK(heed_budget_create(&def, &budget));
    heed_channel_def channel = heed_default_channel_def();
    channel.visible_tiers[0] = 0;
    channel.tiers[0].rate = heed_every_frames(3);
    channel.max_transitions = 4;
    channel.max_demotion_wait = 5;
    CHECK_OK(heed_budget_add_channel(budget, &channel, NULL));
    return budget;
}

/// The counts of frames, of memberships and of the tasks' generations all pass 2^32 along the way.
static void an_old_budget_acts_as_a_young_one(void) {
    heed_world* world = create_world(make_banded_def());
    heed_view_id view = add_view(world, make_simple_view());
    heed_budget *young = create_paced_budget(world), *old = create_paced_budget(world);
    old->clock.frame = UINT32_MAX - 20;
    old->channels.items[0]->task_table.frame = UINT32_MAX - 20;
    old->clock.real_ns = heed_bit(48) - 20000;
    heed_object_id ids[60] = {0};
    for (uint32_t frame = 0; frame < COUNT_OF(ids); frame++) {
        ids[frame] = add_sphere_at(world, frame % 2 ? 30 : 0, -5);
        for (int i = 0; i < 2; i++) {
            heed_budget* budget = i == 0 ? young : old;
            CHECK_OK(heed_budget_add_member(budget, ids[frame]));
            CHECK_OK(frame % 4 == 2 ? heed_budget_set_leader(budget, ids[frame - 2], ids[frame]) : HEED_OK);
            CHECK_OK(frame >= 18 && frame < 22 ? heed_budget_set_floor(budget, 0, ids[frame], 0, 1000) : HEED_OK);
        }
        if (frame % 10 == 9) {
            CHECK_OK(heed_world_remove_object(world, ids[frame]));
        }
        set_view(world, view, make_view_at(frame / 9 % 2 ? 30 : 0, HEED_COUNTS_BOTH));
        update(world);
        CHECK_OK(heed_budget_update(young, 1000));
        CHECK_OK(heed_budget_update(old, 1000));
        heed_transitions expected = heed_budget_get_transitions(young), reported = heed_budget_get_transitions(old);
        CHECK_EQUAL(reported.count, expected.count);
        CHECK(reported.count == 0 ||
              memcmp(reported.items, expected.items, reported.count * sizeof *reported.items) == 0);
        CHECK_EQUAL(heed_budget_get_ticks(old, 0).count, heed_budget_get_ticks(young, 0).count);
    }
    heed_budget_destroy(old);
    heed_budget_destroy(young);
    heed_world_destroy(world);
}

int main(void) {
    RUN(mesh_and_occluder_slots_retire);
    RUN(a_rejected_box_uses_up_no_id);
    RUN(task_slots_retire);
    RUN(item_slots_retire_whether_cancelled_or_pulled);
    RUN(an_old_budget_acts_as_a_young_one);
    return 0;
}
