#include "harness/agreement.h"

#include "utility/host.h"

#include <inttypes.h>
#include <stdlib.h>

static double get_tolerance(const field* scene) {
    return 2e-5 * scene->far_distance;
}

bool is_near_threshold(const field* scene, double distance) {
    bool is_near = false;
    for (int t = 0; t < FIELD_THRESHOLDS; t++) {
        is_near |= fabs(distance - scene->thresholds[t]) < get_tolerance(scene);
        is_near |= fabs(distance - get_outer_threshold(scene, t)) < get_tolerance(scene);
    }
    return is_near;
}

bool can_hysteresis_explain(const field* scene, double distance, heed_state a, heed_state b) {
    return compute_next_band(scene, heed_state_band(a), (float)distance) == heed_state_band(a) &&
           compute_next_band(scene, heed_state_band(b), (float)distance) == heed_state_band(b);
}

void check_hysteresis_mismatch_count(const char* benchmark_name, const field* scene, uint32_t count) {
    // Hysteresis holds objects in rings, whose area grows as the root of the count: about 800 in a million.
    if (count > 2 + sqrt(scene->count) / 25) {
        exit_with_message("%s: the implementations' hysteresis differs for %u objects", benchmark_name, count);
    }
}

static bool is_near_frustum(const field* scene, const camera_pose* camera, bool as_box, heed_sphere sphere) {
    double x = sphere.center.x, y = sphere.center.y, z = sphere.center.z;
    double outside = -INFINITY;
    for (int i = 0; i < 6; i++) {
        heed_plane plane = camera->frustum.planes[i];
        heed_vec3 n = plane.normal;
        double extent = sphere.radius * (as_box ? fabsf(n.x) + fabsf(n.y) + fabsf(n.z) : 1);
        outside = fmax(outside, n.x * x + n.y * y + n.z * z + plane.offset - extent);
    }
    return fabs(outside) < get_tolerance(scene);
}

void check_agreement(const char* benchmark_name, const field* scene, const camera_pose* camera, const heed_state* a,
                     const heed_state* b) {
    uint32_t band_mismatch_count = 0;
    for (uint32_t i = 0; i < scene->count; i++) {
        if (a[i] == b[i]) {
            continue;
        }
        heed_sphere sphere = scene->spheres[i];
        double distance = distance_to_sphere(camera->view.reference, sphere);
        bool visibility_differs = heed_state_is_visible(a[i]) != heed_state_is_visible(b[i]) &&
                                  !is_near_frustum(scene, camera, false, sphere);
        bool bands_differ = heed_state_band(a[i]) != heed_state_band(b[i]) && !is_near_threshold(scene, distance);
        if (visibility_differs || (bands_differ && !can_hysteresis_explain(scene, distance, a[i], b[i]))) {
            exit_with_message("%s: the implementations disagree on object %u in frame %u", benchmark_name, i,
                              camera->frame);
        }
        band_mismatch_count += bands_differ;
    }
    check_hysteresis_mismatch_count(benchmark_name, scene, band_mismatch_count);
}

void check_lists_agree(const char* benchmark_name, const field* scene, const camera_pose* camera, bool as_boxes,
                       const uint32_t* a, uint32_t a_count, const uint32_t* b, uint32_t b_count) {
    int* count_differences = allocate_zeroed(scene->count, sizeof *count_differences);
    for (uint32_t i = 0; i < a_count; i++) {
        count_differences[a[i]]++;
    }
    for (uint32_t i = 0; i < b_count; i++) {
        count_differences[b[i]]--;
    }
    for (uint32_t i = 0; i < scene->count; i++) {
        if (count_differences[i] != 0 && !is_near_frustum(scene, camera, as_boxes, scene->spheres[i])) {
            exit_with_message("%s: the implementations disagree on object %u in frame %u", benchmark_name, i,
                              camera->frame);
        }
    }
    free(count_differences);
}

void check_event_counts(const char* benchmark_name, uint64_t a, uint64_t b) {
    if (fabs((double)a - (double)b) > 0.002 * (double)a) {
        exit_with_message("%s: the implementations made %" PRIu64 " and %" PRIu64 " events", benchmark_name, a, b);
    }
}
