// A world and a budget on a simulated clock, with a log of the transitions and ticks of each member. Every call must
// succeed.
#pragma once

#include "budget/invariants.h"
#include "schedule/fixture.h"
#include "world/fixture.h"

enum {
    SCENE_SLOTS = 2048,
    SCENE_CHANNELS = 4
};

/// Distances that fall in each band.
#define CLOSE 5.0f
#define MEDIUM 30.0f
#define FAR 70.0f
#define BEYOND 95.0f

typedef struct member_log {
    uint8_t tier;
    uint32_t transition_count, tick_count;
    /// Of its last transition and its last tick.
    uint32_t transition_frame, tick_frame;
    uint64_t delivered_ns;
    heed_member_tick last_tick;
} member_log;

typedef struct scene {
    heed_world* world;
    heed_budget* budget;
    heed_view_id player;
    allocation_tracker tracker;
    uint32_t frame;
    member_log logs[SCENE_CHANNELS][SCENE_SLOTS];
} scene;

/// With thresholds at 10, 50 and 80, and a player at the origin who sees 100 towards negative `z`.
static inline scene* create_scene(heed_preset preset) {
    scene* self = calloc(1, sizeof *self);
    CHECK(self != NULL);
    heed_world_def world = heed_default_world_def();
    world.bands = (heed_bands){.distances = (float[]){10, 50, 80}, .count = 3};
    self->world = create_world(world);
    self->player = add_view(self->world, make_simple_view());
    heed_budget_def def = heed_default_budget_def();
    def.world = self->world;
    def.preset = preset;
    def.allocator = make_test_allocator(&self->tracker);
    CHECK_OK(heed_budget_create(&def, &self->budget));
    return self;
}

static inline void destroy_scene(scene* self) {
    heed_budget_destroy(self->budget);
    heed_world_destroy(self->world);
    CHECK_EQUAL(self->tracker.bytes, 0);
    free(self);
}

/// The tier is the band, seen or not: every frame, every 2nd, every 4th, off.
static inline heed_channel_def make_band_channel_def(void) {
    heed_channel_def def = heed_default_channel_def();
    def.tier_count = 4;
    for (uint8_t tier = 0; tier < 3; tier++) {
        def.visible_tiers[tier] = def.hidden_tiers[tier] = tier;
        def.tiers[tier].rate = heed_every_frames(1u << tier);
    }
    def.tiers[3].rate = heed_off();
    return def;
}

static inline scene* create_scene_with_channel(heed_channel_def def) {
    scene* self = create_scene(HEED_PRESET_NONE);
    CHECK_OK(heed_budget_add_channel(self->budget, &def, NULL));
    return self;
}

static inline heed_channel_def get_channel_def(const scene* self, uint32_t channel) {
    heed_channel_def def = {.size = sizeof def};
    CHECK_OK(heed_budget_get_channel(self->budget, channel, &def));
    return def;
}

static inline heed_channel_stats get_channel_stats(const scene* self, uint32_t channel) {
    heed_channel_stats stats = {.size = sizeof stats};
    CHECK_OK(heed_budget_read_channel_stats(self->budget, channel, &stats));
    return stats;
}

static inline uint32_t get_channel_count(const scene* self) {
    return heed_budget_get_stats(self->budget).channel_count;
}

static inline bool is_same_id(heed_object_id a, heed_object_id b) {
    return a.slot == b.slot && a.generation == b.generation;
}

static inline void register_member(scene* self, heed_object_id id) {
    CHECK(id.slot < SCENE_SLOTS && get_channel_count(self) <= SCENE_CHANNELS);
    CHECK_OK(heed_budget_add_member(self->budget, id));
    for (uint32_t channel = 0; channel < get_channel_count(self); channel++) {
        self->logs[channel][id.slot] = (member_log){.tier = (uint8_t)(get_channel_def(self, channel).tier_count - 1)};
    }
}

/// Bounds that are `distance` in front of the player, or behind if it is negative.
static inline heed_sphere make_sphere_ahead(float distance) {
    return make_sphere(0, distance < 0 ? 1 - distance : -1 - distance);
}

static inline heed_object_id add_member(scene* self, float distance) {
    heed_object_id id = add_sphere_with_def(self->world, heed_default_object_def(), make_sphere_ahead(distance));
    register_member(self, id);
    return id;
}

/// From `first` on, each `gap` farther than the last. They join out of order, so that slots say nothing of distance.
static inline void add_member_row(scene* self, float first, float gap, uint32_t count, heed_object_id* ids) {
    for (uint32_t i = 0; i < count; i++) {
        uint32_t index = (i * 7919 + 3) % count;
        ids[index] = add_member(self, first + gap * (float)index);
    }
}

static inline void move_member(scene* self, heed_object_id id, float distance) {
    CHECK_OK(heed_world_move_sphere(self->world, id, make_sphere_ahead(distance)));
}

static inline void teleport_player(scene* self, float x) {
    set_view(self->world, self->player, make_view_at(x, HEED_COUNTS_BOTH));
}

static inline void set_floor(scene* self, heed_object_id id, uint32_t tier, uint64_t duration_ns) {
    CHECK_OK(heed_budget_set_floor(self->budget, 0, id, tier, duration_ns));
}

static inline void set_leader(scene* self, heed_object_id id, heed_object_id leader) {
    CHECK_OK(heed_budget_set_leader(self->budget, id, leader));
}

static inline const member_log* get_member_log(const scene* self, heed_object_id id) {
    return &self->logs[0][id.slot];
}

/// Also checks that replaying the transitions gives the same tier.
static inline uint8_t get_channel_tier(const scene* self, uint32_t channel, heed_object_id id) {
    uint8_t tier = HEED_LAST_TIER;
    CHECK_OK(heed_budget_get_tier(self->budget, channel, id, &tier));
    CHECK_EQUAL(tier, self->logs[channel][id.slot].tier);
    return tier;
}

static inline uint8_t get_tier(const scene* self, heed_object_id id) {
    return get_channel_tier(self, 0, id);
}

static inline void log_ticks(scene* self, uint32_t channel) {
    heed_member_ticks ticks = heed_budget_get_ticks(self->budget, channel);
    for (uint32_t i = 0; i < ticks.count; i++) {
        heed_member_tick tick = ticks.items[i];
        CHECK(!tick.removed && heed_budget_has_member(self->budget, tick.id));
        member_log* log = &self->logs[channel][tick.id.slot];
        CHECK(tick.tier == log->tier && log->tick_frame != self->frame);
        log->tick_count++;
        log->tick_frame = self->frame;
        log->delivered_ns += tick.elapsed_ns;
        log->last_tick = tick;
    }
    CHECK_EQUAL(get_channel_stats(self, channel).tick_count, ticks.count);
}

/// Runs a frame, and checks what holds in every one.
static inline heed_transitions step_frame_by(scene* self, uint64_t frame_ns) {
    update(self->world);
    uint32_t allocations = self->tracker.allocation_count;
    check_budget_invariants(self->budget);
    CHECK_OK(heed_budget_update(self->budget, frame_ns));
    check_updated_budget(self->budget);
    CHECK_EQUAL(self->tracker.allocation_count, allocations);
    self->frame++;
    heed_transitions transitions = heed_budget_get_transitions(self->budget);
    for (uint32_t i = 0; i < transitions.count; i++) {
        heed_transition change = transitions.items[i];
        CHECK(!change.removed && heed_budget_has_member(self->budget, change.id));
        member_log* log = &self->logs[change.channel][change.id.slot];
        CHECK(change.previous_tier == log->tier && change.tier != log->tier && log->transition_frame != self->frame);
        log->tier = change.tier;
        log->transition_frame = self->frame;
        log->transition_count++;
    }
    for (uint32_t channel = 0; channel < get_channel_count(self); channel++) {
        log_ticks(self, channel);
    }
    return transitions;
}

static inline heed_transitions step_frame(scene* self) {
    return step_frame_by(self, FRAME);
}

/// Returns the number of transitions.
static inline uint32_t step_frames(scene* self, uint32_t frames) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < frames; i++) {
        count += step_frame(self).count;
    }
    return count;
}

static inline bool is_transition(heed_transition change, heed_object_id id, uint8_t previous_tier, uint8_t tier) {
    return is_same_id(change.id, id) && change.previous_tier == previous_tier && change.tier == tier;
}
