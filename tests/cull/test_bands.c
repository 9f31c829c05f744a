// The rules for distance, through the group.
#include "support/cameras.h"
#include "support/check.h"
#include "support/hosts.h"

static heed_group* make_group(heed_bands bands, heed_kernel kernel) {
    heed_group_def def = heed_default_group_def();
    def.bands = bands;
    def.kernel = kernel;
    heed_group* group = NULL;
    CHECK_OK(heed_group_create(&def, &group));
    return group;
}

/// Updates with one sphere straight ahead whose surface is `distance` away, and returns its state.
static heed_state update_at_distance(heed_group* group, const heed_view* view, float distance) {
    heed_sphere sphere = {{0, 0, -(distance + 4)}, 4};
    CHECK_OK(heed_group_update(group, view, &sphere, 1, sizeof sphere));
    heed_state state;
    CHECK_OK(heed_group_get_states(group, 0, 1, &state));
    return state;
}

static void check_edges(heed_kernel kernel) {
    heed_group* group = make_group((heed_bands){.distances = (float[]){0, 10, 50, INFINITY}, .count = 4}, kernel);
    heed_view view = make_simple_view();
    const float distances[] = {-3, 0, 0.01f, 10, 10.01f, 50, 50.01f, 1e9f};
    const uint32_t bands[] = {0, 0, 1, 1, 2, 2, 3, 3};
    for (size_t i = 0; i < COUNT_OF(distances); i++) {
        CHECK_EQUAL(heed_state_band(update_at_distance(group, &view, distances[i])), bands[i]);
    }
    CHECK(heed_state_is_visible(update_at_distance(group, &view, 90)));
    heed_group_destroy(group);
}

static void on_a_threshold_is_the_nearer_band(void) {
    for_each_kernel(check_edges);
}

static void check_every_table_size(heed_kernel kernel) {
    float distances[HEED_MAX_THRESHOLDS];
    heed_view view = heed_default_view();
    for (uint32_t count = 0; count <= HEED_MAX_THRESHOLDS; count++) {
        heed_group* group = make_group((heed_bands){.distances = distances, .count = count}, kernel);
        for (uint32_t band = 0; band <= count; band++) {
            CHECK_EQUAL(update_at_distance(group, &view, (float)band + 0.5f), HEED_STATE_VISIBLE | band);
        }
        heed_group_destroy(group);
        distances[count % HEED_MAX_THRESHOLDS] = (float)count + 1;
    }
}

static void every_table_size_works(void) {
    for_each_kernel(check_every_table_size);
}

static void check_hysteresis(heed_kernel kernel) {
    const float distances[] = {10, 20, 30};
    const float hysteresis[] = {15, 0, 3};
    heed_group* group = make_group((heed_bands){distances, hysteresis, 3, 0}, kernel);
    heed_view view = make_simple_view();
    CHECK_EQUAL(heed_state_band(update_at_distance(group, &view, 31)), 3);
    rng r = {3};
    uint32_t band = 3;
    for (int i = 0; i < 2000; i++) {
        float distance = (float)random_below(&r, 80) / 2;
        uint32_t lowest = 0, highest = 0;
        for (int t = 0; t < 3; t++) {
            lowest += distance > distances[t] + hysteresis[t];
            highest += distance > distances[t];
        }
        uint32_t expected = band < lowest ? lowest : band > highest ? highest : band;
        CHECK_EQUAL(heed_state_band(update_at_distance(group, &view, distance)), expected);
        CHECK_EQUAL(heed_group_get_events(group).count, expected != band);
        band = expected;
    }
    heed_group_destroy(group);
}

static void hysteresis_delays_only_outward_transitions(void) {
    for_each_kernel(check_hysteresis);
}

static void hiding_beyond_the_last_band_is_on_request(void) {
    heed_group* group = make_group((heed_bands){(float[]){10, 50}, (float[]){0, 5}, 2, true}, HEED_KERNEL_BEST);
    heed_view view = make_simple_view();
    CHECK_EQUAL(update_at_distance(group, &view, 49), HEED_STATE_VISIBLE | 1);
    CHECK_EQUAL(update_at_distance(group, &view, 54), HEED_STATE_VISIBLE | 1);
    CHECK_EQUAL(update_at_distance(group, &view, 56), 2);

    heed_view server = heed_default_view();
    CHECK_EQUAL(update_at_distance(group, &server, 56), HEED_STATE_VISIBLE | 2);
    CHECK_OK(heed_group_set_bands(group, &(heed_bands){.hide_beyond_last_band = true}));
    CHECK_EQUAL(update_at_distance(group, &view, 56), HEED_STATE_VISIBLE);
    heed_group_destroy(group);
}

static void reference_and_scale_change_only_bands(void) {
    heed_group* group = make_group((heed_bands){.distances = (float[]){0, 10, 50}, .count = 3}, HEED_KERNEL_BEST);
    heed_view view = make_simple_view();
    CHECK_EQUAL(update_at_distance(group, &view, 80), HEED_STATE_VISIBLE | 3);
    view.distance_scale = 0.125f;
    CHECK_EQUAL(update_at_distance(group, &view, 80), HEED_STATE_VISIBLE | 1);
    view.distance_scale = 0;
    CHECK_EQUAL(update_at_distance(group, &view, 500), 0);
    view.distance_scale = 1;
    view.reference = (heed_vec3){0, 0, -95};
    CHECK_EQUAL(update_at_distance(group, &view, 80), HEED_STATE_VISIBLE | 1);
    CHECK_EQUAL(update_at_distance(group, &view, 5), HEED_STATE_VISIBLE | 3);
    heed_group_destroy(group);
}

static void margin_changes_only_visibility(void) {
    heed_group* group = make_group((heed_bands){.distances = (float[]){102}, .count = 1}, HEED_KERNEL_BEST);
    heed_view view = make_simple_view();
    CHECK_EQUAL(update_at_distance(group, &view, 104), 1);
    view.margin = 5;
    CHECK_EQUAL(update_at_distance(group, &view, 104), HEED_STATE_VISIBLE | 1);
    CHECK_EQUAL(update_at_distance(group, &view, 106), 1);
    // These are 4.95 and 5.09 outside the right plane.
    heed_sphere beside[] = {{{27, 0, -20}, 0}, {{27.2f, 0, -20}, 0}};
    CHECK_OK(heed_group_update(group, &view, beside, 2, sizeof beside[0]));
    CHECK(heed_group_is_visible(group, 0) && !heed_group_is_visible(group, 1));
    heed_group_destroy(group);
}

static void bad_bands_are_rejected_and_the_old_ones_stay(void) {
    heed_group* group = make_group((heed_bands){.distances = (float[]){10}, .count = 1}, HEED_KERNEL_BEST);
    const float many[HEED_MAX_THRESHOLDS + 1] = {0};
    const struct {
        heed_bands bands;
        heed_result cause;
    } cases[] = {
        {{NULL, NULL, 1, 0}, HEED_ERROR_NULL_POINTER},
        {{many, NULL, COUNT_OF(many), 0}, HEED_ERROR_TOO_MANY_THRESHOLDS},
        {{(float[]){50, 40}, NULL, 2, 0}, HEED_ERROR_THRESHOLD_ORDER},
        {{(float[]){50, 50}, NULL, 2, 0}, HEED_ERROR_THRESHOLD_ORDER},
        {{(float[]){-1}, NULL, 1, 0}, HEED_ERROR_THRESHOLD_ORDER},
        {{(float[]){50, NAN}, NULL, 2, 0}, HEED_ERROR_NOT_FINITE},
        {{(float[]){50}, (float[]){-1}, 1, 0}, HEED_ERROR_HYSTERESIS},
    };
    heed_view view = make_simple_view();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        CHECK_EQUAL(heed_group_set_bands(group, &cases[i].bands), cases[i].cause);
        CHECK_EQUAL(heed_state_band(update_at_distance(group, &view, 20)), 1);
    }
    heed_group_destroy(group);
}

int main(void) {
    RUN(on_a_threshold_is_the_nearer_band);
    RUN(every_table_size_works);
    RUN(hysteresis_delays_only_outward_transitions);
    RUN(hiding_beyond_the_last_band_is_on_request);
    RUN(reference_and_scale_change_only_bands);
    RUN(margin_changes_only_visibility);
    RUN(bad_bands_are_rejected_and_the_old_ones_stay);
}
