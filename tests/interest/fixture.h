// Shorthand for setting up a small server. Every call must succeed.
#pragma once

#include "world/fixture.h"

typedef struct server {
    heed_world* world;
    heed_interest* interest;
    /// The interest's alone.
    allocation_tracker tracker;
} server;

/// Gives the world thresholds at 10, 50 and 100, and fills in the interest's world and allocator.
static inline server* create_server_with(heed_world_def world, heed_interest_def def) {
    server* self = calloc(1, sizeof *self);
    CHECK(self != NULL);
    world.bands = (heed_bands){.distances = (float[]){10, 50, 100}, .count = 3};
    def.world = self->world = create_world(world);
    def.allocator = make_test_allocator(&self->tracker);
    CHECK_OK(heed_interest_create(&def, &self->interest));
    return self;
}

static inline server* create_server(void) {
    return create_server_with(heed_default_world_def(), heed_default_interest_def());
}

static inline void destroy_server(server* self) {
    CHECK(self->interest == NULL || heed_interest_get_stats(self->interest).bytes == self->tracker.bytes);
    heed_interest_destroy(self->interest);
    heed_world_destroy(self->world);
    CHECK_EQUAL(self->tracker.bytes, 0);
    free(self);
}

static inline heed_observer observer_at(float x, float z) {
    heed_observer observer = heed_default_observer();
    observer.position = (heed_vec3){x, 0, z};
    return observer;
}

static inline heed_observer_id add_observer(server* self, heed_observer observer) {
    heed_observer_id id = {0};
    CHECK_OK(heed_interest_add_observer(self->interest, &observer, &id));
    return id;
}

static inline void move_observer(server* self, heed_observer_id id, float x, float z) {
    CHECK_OK(heed_interest_move_observers(self->interest, &id, &(heed_vec3){x, 0, z}, 1, 0));
}

static inline void move_sphere(server* self, heed_object_id id, float x, float z) {
    CHECK_OK(heed_world_move_sphere(self->world, id, make_sphere(x, z)));
}

static inline void set_payload(server* self, heed_object_id id, uint32_t bytes, float weight) {
    CHECK_OK(heed_interest_set_payloads(self->interest, &id, &(heed_payload){.bytes = bytes, .weight = weight}, 1, 0));
}

static inline heed_interest_events tick(server* self) {
    update(self->world);
    CHECK_OK(heed_interest_update(self->interest));
    return heed_interest_get_events(self->interest);
}

static inline uint64_t pair_count(const server* self) {
    return heed_interest_get_stats(self->interest).pair_count;
}
