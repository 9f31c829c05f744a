// Result texts, the version, and the search for the element that made a bulk call fail.
#include "support/check.h"

#include <float.h>

enum {
    /// More than two blocks, so that both the SIMD and the scalar validation run.
    OBJECT_COUNT = 150
};

static void every_result_has_a_distinct_text(void) {
    for (heed_result a = HEED_OK; a <= HEED_ERROR_LIGHT_DIRECTION; a++) {
        CHECK(strcmp(heed_result_text(a), heed_result_text(1000)) != 0);
        for (heed_result b = HEED_OK; b < a; b++) {
            CHECK(strcmp(heed_result_text(a), heed_result_text(b)) != 0);
        }
    }
}

static void texts_state_the_limits_of_the_headers(void) {
    static const struct {
        heed_result result;
        const char* field;
        int limit;
    } cases[] = {
        {HEED_ERROR_TOO_MANY_PLANES, "plane_count", HEED_MAX_PLANES},
        {HEED_ERROR_TOO_MANY_THRESHOLDS, "bands.count", HEED_MAX_THRESHOLDS},
        {HEED_ERROR_TOO_MANY_VIEWS, "views", HEED_MAX_VIEWS},
        {HEED_ERROR_STRETCH, "max_stretch", HEED_MAX_STRETCH},
        {HEED_ERROR_TOO_MANY_RATES, "rates", HEED_MAX_RATES},
        {HEED_ERROR_TOO_MANY_CHANNELS, "channels", HEED_MAX_CHANNELS},
        {HEED_ERROR_TIER_COUNT, "tier_count", HEED_MAX_TIERS},
        {HEED_ERROR_DEMOTION_WAIT, "max_demotion_wait", HEED_MAX_DEMOTION_WAIT},
        {HEED_ERROR_RESOLUTION, "resolution.width", HEED_MAX_RESOLUTION},
        {HEED_ERROR_TOO_MANY_TABLES, "tables", HEED_NO_TABLE},
        {HEED_ERROR_LEVEL_COUNT, "level_count", HEED_MAX_LEVELS},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char limit[16];
        snprintf(limit, sizeof limit, " %d", cases[i].limit);
        CHECK(strstr(heed_result_text(cases[i].result), cases[i].field) != NULL);
        CHECK(strstr(heed_result_text(cases[i].result), limit) != NULL);
    }
}

static void the_library_has_the_version_of_its_header(void) {
    char expected[40];
    snprintf(expected, sizeof expected, "%d.%d.%d", HEED_VERSION_MAJOR, HEED_VERSION_MINOR, HEED_VERSION_PATCH);
    CHECK(strcmp(heed_version(), expected) == 0);
}

typedef struct entity {
    heed_sphere sphere;
    heed_box box;
} entity;

static void the_index_is_that_of_the_element_that_a_world_rejects(void) {
    static const struct {
        entity bounds;
        heed_result expected;
    } cases[] = {
        {{{{0, NAN, 0}, 1}, {{0, 0, 0}, {1, 1, NAN}}}, HEED_ERROR_NOT_FINITE},
        {{{{0, 0, 0}, INFINITY}, {{-INFINITY, 0, 0}, {1, 1, 1}}}, HEED_ERROR_NOT_FINITE},
        {{{{0, 0, 0}, -1}, {{0, 2, 0}, {1, 1, 1}}}, HEED_ERROR_INVERTED_BOUNDS},
        {{{{FLT_MAX, 0, 0}, -0.0f}, {{-FLT_MAX, 0, 0}, {FLT_MAX, 0, 0}}}, HEED_OK},
    };
    heed_world_def def = heed_default_world_def();
    heed_object_def object_def = heed_default_object_def();
    heed_world* world;
    entity entities[OBJECT_COUNT] = {0};
    const heed_sphere* spheres = &entities[0].sphere;
    const heed_box* boxes = &entities[0].box;
    heed_object_id ids[OBJECT_COUNT];
    CHECK_OK(heed_world_create(&def, &world));
    CHECK_OK(heed_world_add_spheres(world, &object_def, spheres, OBJECT_COUNT, sizeof(entity), NULL, ids));
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        // Descending, so that the later invalid elements remain and the first must be the one reported.
        for (uint32_t index = OBJECT_COUNT; index-- > 0;) {
            entities[index] = cases[i].bounds;
            uint32_t expected_index = cases[i].expected == HEED_OK ? OBJECT_COUNT : index;
            CHECK_EQUAL(heed_world_move_spheres(world, ids, spheres, OBJECT_COUNT, sizeof(entity)), cases[i].expected);
            CHECK_EQUAL(heed_find_invalid_sphere(spheres, OBJECT_COUNT, sizeof(entity)), expected_index);
            CHECK_EQUAL(heed_world_move_boxes(world, ids, boxes, OBJECT_COUNT, sizeof(entity)), cases[i].expected);
            CHECK_EQUAL(heed_find_invalid_box(boxes, OBJECT_COUNT, sizeof(entity)), expected_index);
        }
        memset(entities, 0, sizeof entities);
    }
    heed_world_destroy(world);
}

static void invalid_arguments_give_the_count(void) {
    heed_sphere sphere = {{NAN, 0, 0}, 1};
    heed_box box = {{NAN, 0, 0}, {1, 1, 1}};
    CHECK_EQUAL(heed_find_invalid_sphere(&sphere, 5, 0), 0);
    CHECK_EQUAL(heed_find_invalid_sphere(NULL, 5, sizeof sphere), 5);
    CHECK_EQUAL(heed_find_invalid_sphere(&sphere, 5, sizeof sphere - 1), 5);
    CHECK_EQUAL(heed_find_invalid_box(&box, 5, sizeof sphere), 5);
    CHECK_EQUAL(heed_find_invalid_box(&box, UINT32_MAX, sizeof box), UINT32_MAX);
}

int main(void) {
    RUN(every_result_has_a_distinct_text);
    RUN(texts_state_the_limits_of_the_headers);
    RUN(the_library_has_the_version_of_its_header);
    RUN(the_index_is_that_of_the_element_that_a_world_rejects);
    RUN(invalid_arguments_give_the_count);
}
