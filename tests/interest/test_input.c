#include "interest/fixture.h"

#define CHECK_NULL(call) CHECK_EQUAL(call, HEED_ERROR_NULL_POINTER)

/// An observer at the origin with one object in its set and one outside, and ids that have gone stale.
typedef struct fixture {
    server* server;
    heed_interest* interest;
    heed_observer_id observer, stale_observer;
    heed_object_id close, distant, stale;
} fixture;

static fixture set_up(void) {
    server* s = create_server();
    fixture f = {.server = s, .interest = s->interest};
    f.observer = add_observer(s, observer_at(0, 0));
    f.stale_observer = add_observer(s, observer_at(0, 0));
    f.close = add_sphere_at(s->world, 0, 0);
    f.distant = add_sphere_at(s->world, 900, 0);
    f.stale = add_sphere_at(s->world, 0, 0);
    CHECK_OK(heed_world_remove_object(s->world, f.stale));
    CHECK_OK(heed_interest_remove_observer(s->interest, f.stale_observer));
    CHECK_EQUAL(tick(s).count, 1);
    return f;
}

/// Checks that the rejected calls changed nothing.
static void tear_down(fixture f) {
    CHECK_EQUAL(tick(f.server).count, 0);
    CHECK_EQUAL(heed_interest_get_stats(f.interest).observer_count, 1);
    heed_send send;
    uint32_t count;
    CHECK_OK(heed_interest_pick_sends(f.interest, f.observer, 100, &send, 1, &count));
    CHECK_EQUAL(count, 0);
    destroy_server(f.server);
}

static void bad_defs_are_rejected(void) {
    heed_interest_def good = heed_default_interest_def(), def;
    heed_interest* interests[9] = {0};
    CHECK_EQUAL(heed_interest_create(&good, interests), HEED_ERROR_NO_WORLD);
    good.world = create_world(make_banded_def());
    CHECK_NULL(heed_interest_create(NULL, interests));
    CHECK_NULL(heed_interest_create(&good, NULL));
    def = good;
    def.size = 0;
    CHECK_EQUAL(heed_interest_create(&def, interests), HEED_ERROR_STRUCT_SIZE);
    def = good;
    def.allocator.allocate = make_test_allocator(NULL).allocate;
    CHECK_EQUAL(heed_interest_create(&def, interests), HEED_ERROR_INCOMPLETE_HOOKS);
    def = good;
    def.observer_capacity = HEED_MAX_OBSERVERS + 1;
    CHECK_EQUAL(heed_interest_create(&def, interests), HEED_ERROR_TOO_MANY_OBSERVERS);
    for (size_t i = 0; i < COUNT_OF(interests); i++) {
        CHECK_EQUAL(heed_interest_create(&good, &interests[i]), i < 8 ? HEED_OK : HEED_ERROR_TOO_MANY_INTERESTS);
    }
    heed_interest_destroy(interests[3]);
    CHECK_OK(heed_interest_create(&good, &interests[3]));
    for (size_t i = 0; i < COUNT_OF(interests); i++) {
        heed_interest_destroy(interests[i]);
    }
    heed_world_destroy(good.world);
}

static void check_rejected_observer(fixture f, heed_observer observer, heed_result error) {
    heed_observer_id id;
    CHECK_EQUAL(heed_interest_add_observer(f.interest, &observer, &id), error);
    CHECK_EQUAL(heed_interest_set_observer(f.interest, f.observer, &observer), error);
}

static void bad_observers_are_rejected(void) {
    fixture f = set_up();
    check_rejected_observer(f, observer_at(NAN, 0), HEED_ERROR_NOT_FINITE);
    check_rejected_observer(f, observer_at(900, INFINITY), HEED_ERROR_NOT_FINITE);
    const heed_observer good = observer_at(900, 0);
    heed_observer observer = good;
    const float scales[] = {-1, NAN, INFINITY};
    for (size_t i = 0; i < COUNT_OF(scales); i++) {
        observer.distance_scale = scales[i];
        check_rejected_observer(f, observer, HEED_ERROR_DISTANCE_SCALE);
    }
    observer = good;
    observer.size = 0;
    check_rejected_observer(f, observer, HEED_ERROR_STRUCT_SIZE);
    CHECK_EQUAL(heed_interest_get_observer(f.interest, f.observer, &observer), HEED_ERROR_STRUCT_SIZE);
    observer = good;
    observer.ignore_axis = HEED_AXIS_Z + 1;
    check_rejected_observer(f, observer, HEED_ERROR_UNKNOWN_OPTION);
    observer = good;
    observer.target = f.stale;
    check_rejected_observer(f, observer, HEED_ERROR_NO_SUCH_OBJECT);
    tear_down(f);
}

static void unknown_observers_are_rejected(void) {
    fixture f = set_up();
    heed_interest_events events;
    CHECK_OK(heed_interest_get_observer_events(f.interest, f.stale_observer, &events));
    CHECK_EQUAL(heed_interest_remove_observer(f.interest, f.stale_observer), HEED_ERROR_NO_SUCH_OBSERVER);
    tick(f.server);
    const heed_observer_id ids[] = {f.stale_observer, {0, 0}, {f.observer.slot, 99}, {UINT32_MAX, 1}};
    for (size_t i = 0; i < COUNT_OF(ids); i++) {
        heed_observer observer = observer_at(900, 0);
        heed_page page = heed_default_page();
        heed_send send;
        uint32_t count;
        const heed_observer_id batch[] = {f.observer, ids[i]};
        const heed_result error = HEED_ERROR_NO_SUCH_OBSERVER;
        CHECK_EQUAL(heed_interest_set_observer(f.interest, ids[i], &observer), error);
        CHECK_EQUAL(heed_interest_get_observer(f.interest, ids[i], &observer), error);
        CHECK_EQUAL(heed_interest_move_observers(f.interest, batch, &observer.position, 2, 0), error);
        CHECK_EQUAL(heed_interest_remove_observer(f.interest, ids[i]), error);
        CHECK_EQUAL(heed_interest_set_pinned(f.interest, ids[i], &f.distant, 1, true), error);
        CHECK_EQUAL(heed_interest_set_hidden(f.interest, ids[i], &f.close, 1, true), error);
        CHECK_EQUAL(heed_interest_set_weights(f.interest, ids[i], &f.close, &(float){2}, 1, 0), error);
        CHECK_EQUAL(heed_interest_requeue_sends(f.interest, ids[i], NULL, 0), error);
        CHECK_EQUAL(heed_interest_get_observer_events(f.interest, ids[i], &events), error);
        CHECK_EQUAL(heed_interest_query(f.interest, ids[i], heed_visibility_filter(HEED_VISIBLE), &page), error);
        CHECK_EQUAL(heed_interest_pick_sends(f.interest, ids[i], 100, &send, 1, &count), error);
    }
    tear_down(f);
}

static void one_bad_element_rejects_a_batch(void) {
    fixture f = set_up();
    const heed_result error = HEED_ERROR_NO_SUCH_OBJECT;
    const heed_object_id unknown[] = {f.stale, {f.close.slot, 99}, {UINT32_MAX, 1}};
    heed_payload payloads[] = {{.bytes = 10}, {.bytes = 10}};
    for (size_t i = 0; i < COUNT_OF(unknown); i++) {
        const heed_object_id ids[] = {f.distant, unknown[i]}, close_ids[] = {f.close, unknown[i]};
        uint32_t count;
        CHECK_EQUAL(heed_interest_set_pinned(f.interest, f.observer, ids, 2, true), error);
        CHECK_EQUAL(heed_interest_set_hidden(f.interest, f.observer, close_ids, 2, true), error);
        CHECK_EQUAL(heed_interest_set_weights(f.interest, f.observer, ids, &(float){2}, 2, 0), error);
        CHECK_EQUAL(heed_interest_set_instances(f.interest, close_ids, &(uint32_t){1}, 2, 0), error);
        CHECK_EQUAL(heed_interest_mark_changed(f.interest, ids, 2), error);
        CHECK_OK(heed_interest_requeue_sends(f.interest, f.observer, &(heed_send){.id = unknown[i]}, 1));
        CHECK_EQUAL(heed_interest_set_links(f.interest, ids, 2, f.close), error);
        CHECK_EQUAL(heed_interest_set_links(f.interest, ids, 1, unknown[i]), error);
        CHECK_EQUAL(heed_interest_set_payloads(f.interest, close_ids, payloads, 2, 0), error);
        CHECK_EQUAL(heed_interest_list_observers(f.interest, unknown[i], 3, NULL, 0, &count), error);
    }
    const heed_object_id ids[] = {f.close, f.distant};
    const float weights[] = {-1, 0.0009f, 1001, NAN, INFINITY};
    for (size_t i = 0; i < COUNT_OF(weights); i++) {
        payloads[1].weight = weights[i];
        CHECK_EQUAL(heed_interest_set_payloads(f.interest, ids, payloads, 2, sizeof *payloads), HEED_ERROR_WEIGHT);
        CHECK_EQUAL(heed_interest_set_weights(f.interest, f.observer, ids, &weights[i], 2, 0), HEED_ERROR_WEIGHT);
    }
    CHECK_EQUAL(heed_interest_set_weights(f.interest, f.observer, ids, weights, 2, 2), HEED_ERROR_STRIDE);
    CHECK_EQUAL(heed_interest_set_instances(f.interest, ids, (uint32_t[]){1, 1}, 2, 2), HEED_ERROR_STRIDE);
    CHECK_EQUAL(heed_interest_set_payloads(f.interest, ids, payloads, 2, 4), HEED_ERROR_STRIDE);
    const heed_observer_id observers[] = {f.observer, f.observer};
    const heed_vec3 positions[] = {{900, 0, 0}, {0, NAN, 0}};
    CHECK_EQUAL(heed_interest_move_observers(f.interest, observers, positions, 2, sizeof *positions),
                HEED_ERROR_NOT_FINITE);
    CHECK_EQUAL(heed_interest_move_observers(f.interest, observers, positions, 2, 4), HEED_ERROR_STRIDE);
    tear_down(f);
}

static void null_pointers_are_rejected(void) {
    fixture f = set_up();
    heed_observer observer = observer_at(900, 0);
    heed_observer_id id;
    heed_interest_events events;
    heed_interest_stats stats = {.size = sizeof stats};
    heed_page page = heed_default_page();
    heed_filter filter = heed_visibility_filter(HEED_VISIBLE);
    heed_payload payload = {.bytes = 10};
    heed_send send;
    uint32_t count;
    CHECK_NULL(heed_interest_update(NULL));
    CHECK_EQUAL(heed_interest_get_events(NULL).count, 0);
    CHECK_NULL(heed_interest_add_observer(NULL, &observer, &id));
    CHECK_NULL(heed_interest_add_observer(f.interest, NULL, &id));
    CHECK_NULL(heed_interest_add_observer(f.interest, &observer, NULL));
    CHECK_NULL(heed_interest_set_observer(NULL, f.observer, &observer));
    CHECK_NULL(heed_interest_set_observer(f.interest, f.observer, NULL));
    CHECK_NULL(heed_interest_get_observer(NULL, f.observer, &observer));
    CHECK_NULL(heed_interest_get_observer(f.interest, f.observer, NULL));
    CHECK_NULL(heed_interest_move_observers(NULL, &f.observer, &observer.position, 1, 0));
    CHECK_NULL(heed_interest_move_observers(f.interest, NULL, &observer.position, 1, 0));
    CHECK_NULL(heed_interest_move_observers(f.interest, &f.observer, NULL, 1, 0));
    CHECK_NULL(heed_interest_remove_observer(NULL, f.observer));
    CHECK_NULL(heed_interest_set_pinned(NULL, f.observer, &f.distant, 1, true));
    CHECK_NULL(heed_interest_set_pinned(f.interest, f.observer, NULL, 1, true));
    CHECK_NULL(heed_interest_set_links(NULL, &f.distant, 1, f.close));
    CHECK_NULL(heed_interest_set_links(f.interest, NULL, 1, f.close));
    CHECK_NULL(heed_interest_get_observer_events(NULL, f.observer, &events));
    CHECK_NULL(heed_interest_get_observer_events(f.interest, f.observer, NULL));
    CHECK_NULL(heed_interest_query(NULL, f.observer, filter, &page));
    CHECK_NULL(heed_interest_query(f.interest, f.observer, filter, NULL));
    CHECK_NULL(heed_interest_list_observers(NULL, f.close, 3, &id, 1, &count));
    CHECK_NULL(heed_interest_list_observers(f.interest, f.close, 3, NULL, 1, &count));
    CHECK_NULL(heed_interest_list_observers(f.interest, f.close, 3, &id, 1, NULL));
    CHECK_NULL(heed_interest_set_payloads(NULL, &f.close, &payload, 1, 0));
    CHECK_NULL(heed_interest_set_payloads(f.interest, NULL, &payload, 1, 0));
    CHECK_NULL(heed_interest_set_payloads(f.interest, &f.close, NULL, 1, 0));
    CHECK_NULL(heed_interest_pick_sends(NULL, f.observer, 100, &send, 1, &count));
    CHECK_NULL(heed_interest_pick_sends(f.interest, f.observer, 100, NULL, 1, &count));
    CHECK_NULL(heed_interest_pick_sends(f.interest, f.observer, 100, &send, 1, NULL));
    CHECK_NULL(heed_interest_set_hidden(NULL, f.observer, &f.close, 1, true));
    CHECK_NULL(heed_interest_set_hidden(f.interest, f.observer, NULL, 1, true));
    CHECK_NULL(heed_interest_set_weights(f.interest, f.observer, &f.close, NULL, 1, 0));
    CHECK_NULL(heed_interest_set_instances(NULL, &f.close, &(uint32_t){1}, 1, 0));
    CHECK_NULL(heed_interest_set_instances(f.interest, &f.close, NULL, 1, 0));
    CHECK_NULL(heed_interest_mark_changed(NULL, &f.close, 1));
    CHECK_NULL(heed_interest_mark_changed(f.interest, NULL, 1));
    CHECK_NULL(heed_interest_requeue_sends(NULL, f.observer, NULL, 0));
    CHECK_NULL(heed_interest_requeue_sends(f.interest, f.observer, NULL, 1));
    CHECK_NULL(heed_interest_read_stats(NULL, &stats));
    CHECK_NULL(heed_interest_read_stats(f.interest, NULL));
    stats.size = 0;
    CHECK_EQUAL(heed_interest_read_stats(f.interest, &stats), HEED_ERROR_STRUCT_SIZE);

    CHECK_OK(heed_interest_move_observers(f.interest, NULL, NULL, 0, 0));
    CHECK_OK(heed_interest_set_pinned(f.interest, f.observer, NULL, 0, true));
    CHECK_OK(heed_interest_set_links(f.interest, NULL, 0, f.close));
    CHECK_OK(heed_interest_set_payloads(f.interest, NULL, NULL, 0, 0));
    tear_down(f);
}

static void queries_check_their_filters_and_pages(void) {
    fixture f = set_up();
    add_sphere_with_def(f.server->world, make_object_def(2, 0), make_sphere(0, 0));
    tick(f.server);
    uint32_t slot;
    heed_page page = make_slot_page(&slot, 1);
    heed_filter all = heed_visibility_filter(HEED_VISIBLE);
    CHECK_EQUAL(heed_interest_query(f.interest, f.observer, (heed_filter){9, 0, 3}, &page), HEED_ERROR_UNKNOWN_OPTION);
    CHECK_EQUAL(heed_interest_query(f.interest, f.observer, (heed_filter){0, 2, 1}, &page), HEED_ERROR_BAND_RANGE);
    CHECK_OK(heed_interest_query(f.interest, f.observer, heed_visibility_filter(HEED_HIDDEN), &page));
    CHECK(page.count == 0 && !page.has_more);
    page.layers = 1;
    CHECK_OK(heed_interest_query(f.interest, f.observer, all, &page));
    CHECK(page.count == 1 && slot == f.close.slot && !page.has_more);
    page = make_slot_page(NULL, 0);
    CHECK_OK(heed_interest_query(f.interest, f.observer, all, &page));
    CHECK(page.count == 0 && page.has_more);
    page = make_slot_page(&slot, 1);
    CHECK_OK(heed_interest_query(f.interest, f.observer, all, &page));
    CHECK(page.has_more);
    tick(f.server);
    CHECK_EQUAL(heed_interest_query(f.interest, f.observer, all, &page), HEED_ERROR_STALE_CURSOR);
    page.size = 0;
    CHECK_EQUAL(heed_interest_query(f.interest, f.observer, all, &page), HEED_ERROR_STRUCT_SIZE);
    tear_down(f);
}

int main(void) {
    RUN(bad_observers_are_rejected);
    RUN(unknown_observers_are_rejected);
    RUN(one_bad_element_rejects_a_batch);
    RUN(null_pointers_are_rejected);
    RUN(queries_check_their_filters_and_pages);
    RUN(bad_defs_are_rejected);
    return 0;
}
