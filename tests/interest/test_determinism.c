#include "interest/fixture.h"
#include "interest/model.h"

/// Of every event, query and send.
static uint64_t hash_of_game(heed_kernel kernel, uint32_t worker_count, uint32_t max_observers, uint32_t tick_count,
                             bool is_calm) {
    model* m = create_model((model_settings){.seed = 5,
                                             .is_calm = is_calm,
                                             .max_objects = 1500,
                                             .max_observers = max_observers,
                                             .kernel = kernel,
                                             .worker_count = worker_count});
    populate(m);
    for (uint32_t i = 0; i < tick_count; i++) {
        play_tick(m);
    }
    CHECK(m->send_count > 0);
    CHECK_EQUAL(m->max_workers > 1, worker_count > 1);
    uint64_t hash = m->hash;
    destroy_model(m);
    return hash;
}

static void compare_with_scalar(heed_kernel kernel) {
    static uint64_t expected[2];
    for (int is_calm = 0; is_calm < 2; is_calm++) {
        if (expected[is_calm] == 0) {
            expected[is_calm] = hash_of_game(HEED_KERNEL_SCALAR, 1, 12, 80, is_calm);
        }
        CHECK(kernel == HEED_KERNEL_SCALAR || hash_of_game(kernel, 1, 12, 80, is_calm) == expected[is_calm]);
    }
}

static void kernels_agree(void) {
    for_each_kernel(compare_with_scalar);
}

static void any_number_of_workers_agree(void) {
    uint64_t expected = hash_of_game(HEED_KERNEL_BEST, 1, 400, 10, false);
    for (uint32_t worker_count = 2; worker_count <= 4; worker_count++) {
        CHECK(hash_of_game(HEED_KERNEL_BEST, worker_count, 400, 10, false) == expected);
    }
}

// ---- Picking sends on several threads ----

enum {
    OBJECTS = 600,
    SHARES = 4,
    CLIENTS_PER_SHARE = 6
};

typedef struct share {
    heed_interest* interest;
    heed_observer_id clients[CLIENTS_PER_SHARE];
    uint64_t hash;
} share;

static void serve_clients(void* argument) {
    share* self = argument;
    for (uint32_t client = 0; client < CLIENTS_PER_SHARE; client++) {
        heed_send sends[32];
        uint32_t count, observer_count;
        CHECK_OK(heed_interest_pick_sends(self->interest, self->clients[client], 300, sends, COUNT_OF(sends), &count));
        CHECK(count > 0);
        CHECK_OK(heed_interest_requeue_sends(self->interest, self->clients[client], sends, client % 2));
        for (uint32_t i = 0; i < count; i++) {
            CHECK_OK(heed_interest_list_observers(self->interest, sends[i].id, 3, NULL, 0, &observer_count));
            self->hash = (self->hash * 31 + sends[i].id.slot) * 31 + observer_count;
        }
    }
}

static uint64_t hash_of_sends(bool is_threaded) {
    server* s = create_server();
    rng r = {2};
    heed_object_id ids[OBJECTS];
    scatter_spheres(s->world, &r, 0, 0, 200, OBJECTS, ids);
    CHECK_OK(heed_interest_set_payloads(s->interest, ids, &(heed_payload){.bytes = 20}, OBJECTS, 0));
    CHECK_OK(heed_interest_set_links(s->interest, ids + 1, 5, ids[0]));
    share shares[SHARES] = {0};
    for (uint32_t i = 0; i < SHARES * CLIENTS_PER_SHARE; i++) {
        heed_vec3 position = random_point(&r, 100);
        shares[i % SHARES].interest = s->interest;
        shares[i % SHARES].clients[i / SHARES] = add_observer(s, observer_at(position.x, position.z));
    }
    heed_workers workers = make_test_workers(SHARES);
    for (uint32_t frame = 0; frame < 20; frame++) {
        for (uint32_t i = frame; i < OBJECTS; i += 20) {
            heed_vec3 position = random_point(&r, 200);
            move_sphere(s, ids[i], position.x, position.z);
        }
        tick(s);
        void* handles[SHARES] = {0};
        for (uint32_t i = 0; i < SHARES; i++) {
            if (is_threaded) {
                handles[i] = workers.enqueue(serve_clients, &shares[i], workers.context);
            } else {
                serve_clients(&shares[i]);
            }
        }
        for (uint32_t i = 0; i < SHARES && is_threaded; i++) {
            workers.wait(handles[i], workers.context);
        }
    }
    destroy_server(s);
    uint64_t hash = 0;
    for (uint32_t i = 0; i < SHARES; i++) {
        hash = hash * 31 + shares[i].hash;
    }
    return hash;
}

static void sends_can_be_picked_on_several_threads(void) {
    CHECK(hash_of_sends(true) == hash_of_sends(false));
}

int main(void) {
    RUN(kernels_agree);
    RUN(sends_can_be_picked_on_several_threads);
    RUN(any_number_of_workers_agree);
    return 0;
}
