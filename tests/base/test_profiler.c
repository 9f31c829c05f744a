// The zones that updates give to the host's profiler.
#include "world/fixture.h"

/// Writes each zone as "name(inner zones)".
typedef struct recorder {
    char text[1024];
    const char* open[4];
    uint32_t depth;
} recorder;

static void append(recorder* self, const char* text) {
    size_t length = strlen(self->text);
    CHECK(length + strlen(text) < sizeof self->text);
    memcpy(self->text + length, text, strlen(text) + 1);
}

static void begin_zone(const char* name, void* context) {
    recorder* self = context;
    CHECK(self->depth < COUNT_OF(self->open));
    self->open[self->depth++] = name;
    append(self, name);
    append(self, "(");
}

static void end_zone(const char* name, void* context) {
    recorder* self = context;
    CHECK(self->depth > 0);
    self->depth--;
    CHECK(self->open[self->depth] == name);
    append(self, ")");
}

static heed_world* create_profiled_world(recorder* zones) {
    heed_world_def def = make_banded_def();
    def.profiler = (heed_profiler){begin_zone, end_zone, zones};
    heed_world* world = create_world(def);
    add_view(world, make_simple_view());
    add_sphere_at(world, 0, -5);
    return world;
}

static void a_world_gives_a_zone_for_each_phase_of_its_update(void) {
    recorder zones = {0};
    heed_world* world = create_profiled_world(&zones);
    CHECK_EQUAL(update(world).count, 1);
    heed_world_destroy(world);
    CHECK(strcmp(zones.text, "heed_world_update(heed: views()heed: tidy()heed: plan()heed: test()heed: events()"
                             "heed: sweep())") == 0);
}

static void a_move_by_rows_is_a_zone(void) {
    recorder zones = {0};
    heed_world* world = create_profiled_world(&zones);
    heed_sphere sphere = make_sphere(0, 0);
    CHECK_OK(heed_world_move_sphere_rows(world, 0, &sphere, 1, sizeof sphere));
    heed_world_destroy(world);
    CHECK(strcmp(zones.text, "heed: move rows()") == 0);
}

static void a_budget_gives_its_zones_to_the_profiler_of_its_world(void) {
    recorder zones = {0};
    heed_budget_def def = heed_default_budget_def();
    def.world = create_profiled_world(&zones);
    def.preset = HEED_PRESET_NONE;
    heed_budget* budget = NULL;
    heed_channel_def channel = heed_default_channel_def();
    CHECK_OK(heed_budget_create(&def, &budget));
    CHECK_OK(heed_budget_add_channel(budget, &channel, NULL));
    CHECK_OK(heed_budget_add_channel(budget, &channel, NULL));

    CHECK_EQUAL(heed_budget_update(budget, UINT64_MAX), HEED_ERROR_TIME_TOO_LONG);
    CHECK_OK(heed_budget_update(budget, 1));
    heed_world_destroy(def.world);
    CHECK_EQUAL(heed_budget_update(budget, 1), HEED_ERROR_NO_WORLD);
    heed_budget_destroy(budget);
    CHECK(strcmp(zones.text, "heed_budget_update(heed: sets()heed: feed()"
                             "heed: tiers()heed: pace()heed: rates()"
                             "heed: tiers()heed: pace()heed: rates()"
                             "heed: members()heed: ticks())") == 0);
}

static void half_a_profiler_is_rejected(void) {
    heed_world_def def = heed_default_world_def();
    heed_world* world = NULL;
    def.profiler = (heed_profiler){.begin = begin_zone};
    CHECK_EQUAL(heed_world_create(&def, &world), HEED_ERROR_INCOMPLETE_HOOKS);
    def.profiler = (heed_profiler){.end = end_zone};
    CHECK_EQUAL(heed_world_create(&def, &world), HEED_ERROR_INCOMPLETE_HOOKS);
    CHECK(world == NULL);
}

int main(void) {
    RUN(a_world_gives_a_zone_for_each_phase_of_its_update);
    RUN(a_move_by_rows_is_a_zone);
    RUN(a_budget_gives_its_zones_to_the_profiler_of_its_world);
    RUN(half_a_profiler_is_rejected);
}
