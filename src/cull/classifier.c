#include "cull/classifier.h"

#include "base/compiler.h"
#include "base/sized.h"
#include "base/try.h"
#include "cull/reference.h"
#include "geometry/camera.h"

/// Lengths below this vanish when squared as floats, and the slack that scales with them vanishes too.
#define TINY_LENGTH 1e-18

/// Planes farther off than this are left open, so that a sum that overflows in a kernel is truly outside.
#define HUGE_LENGTH 1e30

/// How far a normal may deviate from symmetry. With the kernels' own rounding, it stays within HEED_SLACK.
#define SYMMETRY_TOLERANCE (0.375 * HEED_SLACK)

enum {
    DEFAULT_OCCLUSION_LIMIT = 200000
};

void heed_view_init(heed_view* view, size_t size) {
    heed_view defaults = {.reference = {HEED_UNSET_COORDINATE, HEED_UNSET_COORDINATE, HEED_UNSET_COORDINATE},
                          .distance_scale = 1,
                          .layers = HEED_ALL_LAYERS,
                          .counts = HEED_COUNTS_BOTH,
                          .detail_bias = 1,
                          .occlusion_limit = DEFAULT_OCCLUSION_LIMIT};
    heed_write_sized(view, size, &defaults, sizeof defaults);
}

heed_result heed_check_distance_scale(float scale) {
    return isfinite(scale) && scale >= 0 ? HEED_OK : HEED_ERROR_DISTANCE_SCALE;
}

heed_result heed_check_resolution(heed_resolution resolution) {
    HEED_REQUIRE((resolution.width == 0) == (resolution.height == 0) && resolution.width <= HEED_MAX_RESOLUTION &&
                     resolution.height <= HEED_MAX_RESOLUTION,
                 HEED_ERROR_RESOLUTION);
    return HEED_OK;
}

heed_result heed_check_view(const heed_view* view) {
    HEED_REQUIRE(view->plane_count <= HEED_MAX_PLANES, HEED_ERROR_TOO_MANY_PLANES);
    HEED_REQUIRE(view->camera.kind == HEED_CAMERA_NONE || view->plane_count == 0, HEED_ERROR_CAMERA_AND_PLANES);
    HEED_REQUIRE(heed_vec3_is_finite(view->reference), HEED_ERROR_NOT_FINITE);
    HEED_TRY(heed_check_distance_scale(view->distance_scale));
    HEED_REQUIRE(isfinite(view->margin) && view->margin >= 0, HEED_ERROR_MARGIN);
    HEED_REQUIRE(view->counts <= HEED_COUNTS_BOTH, HEED_ERROR_UNKNOWN_OPTION);
    HEED_REQUIRE(view->occlusion_mode <= HEED_OCCLUSION_STRICT, HEED_ERROR_UNKNOWN_OPTION);
    HEED_REQUIRE(view->ignore_axis <= HEED_AXIS_Z, HEED_ERROR_UNKNOWN_OPTION);
    HEED_TRY(heed_check_resolution(view->resolution));
    HEED_REQUIRE(view->resolution.width == 0 || view->camera.kind != HEED_CAMERA_NONE, HEED_ERROR_NO_CAMERA);
    return HEED_OK;
}

/// Makes each plane relative to the reference point, and moves it outward by the margin and the slack.
/// Returns the part of the slack that all planes have.
static double offset_planes(const heed_view* view, dvec3 reference, dplane* planes, uint32_t count) {
    // A lens is exact wherever it stands. Matrices and planes were rounded in world space before heed saw them.
    double world_slack = view->camera.kind == HEED_CAMERA_LENS ? 0x1p-48 : HEED_SLACK / 4;
    double common_slack = world_slack * (fabs(reference.x) + fabs(reference.y) + fabs(reference.z)) + TINY_LENGTH;
    for (uint32_t i = 0; i < count; i++) {
        double offset = dplane_distance(planes[i], reference) - view->margin;
        offset -= common_slack + HEED_SLACK * fabs(offset) + world_slack * fabs(planes[i].offset);
        planes[i] = fabs(offset) < HUGE_LENGTH ? (dplane){planes[i].normal, offset} : DPLANE_OPEN;
    }
    return common_slack;
}

static bool is_within_symmetry_tolerance(dvec3 error) {
    return dvec3_dot(error, error) <= SYMMETRY_TOLERANCE * SYMMETRY_TOLERANCE;
}

HEED_INLINE bool fit_side_pair(dplane low, dplane high, dvec3 forward, heed_side_pair* pair) {
    dplane mean = dplane_scale(dplane_add_scaled(high, low, 1), 0.5);
    dplane middle = dplane_add_scaled(high, mean, -1);
    double slope = dvec3_dot(mean.normal, forward);
    double rounding = HEED_SLACK / 4 * (fabs(middle.offset) + fabs(mean.offset));
    *pair = (heed_side_pair){
        {dvec3_to_float(middle.normal), (float)middle.offset}, (float)slope, (float)(mean.offset - rounding)};
    return !dplane_is_open(low) && !dplane_is_open(high) &&
           is_within_symmetry_tolerance(dvec3_add_scaled(mean.normal, forward, -slope));
}

static void classifier_find_symmetry(const dplane planes[6], double common_slack, heed_classifier* classifier) {
    heed_symmetric_frustum* frustum = &classifier->symmetric;
    dplane near_plane = planes[HEED_SIDE_NEAR];
    dplane far_plane = planes[HEED_SIDE_FAR];
    dvec3 forward = dvec3_scale(near_plane.normal, -1);
    if (dplane_is_open(near_plane) ||
        !(dplane_is_open(far_plane) || is_within_symmetry_tolerance(dvec3_sub(far_plane.normal, forward))) ||
        !fit_side_pair(planes[HEED_SIDE_LEFT], planes[HEED_SIDE_RIGHT], forward, &frustum->across) ||
        !fit_side_pair(planes[HEED_SIDE_BOTTOM], planes[HEED_SIDE_TOP], forward, &frustum->upward)) {
        return;
    }
    frustum->forward = dvec3_to_float(forward);
    frustum->near_depth = (float)near_plane.offset;
    frustum->far_depth = (float)-far_plane.offset;
    classifier->symmetry = HEED_SYMMETRIC;

    float min_offset = INFINITY;
    float max_offset = -INFINITY;
    for (int side = HEED_SIDE_LEFT; side <= HEED_SIDE_BOTTOM; side++) {
        min_offset = planes[side].offset < min_offset ? (float)planes[side].offset : min_offset;
        max_offset = planes[side].offset > max_offset ? (float)planes[side].offset : max_offset;
    }
    classifier->symmetric_slack = HEED_SLACK * (fabsf(min_offset) + fabsf(max_offset));
    if (max_offset - min_offset <= 2 * common_slack + classifier->symmetric_slack) {
        classifier->symmetry = HEED_SYMMETRIC_AND_CENTRED;
        classifier->symmetric_slack += max_offset - min_offset;
        frustum->across.offset = min_offset;
    }
}

static heed_result classifier_set_volume(const heed_view* view, bool finds_symmetry, heed_classifier* classifier) {
    dplane planes[HEED_MAX_PLANES];
    bool has_camera = view->camera.kind != HEED_CAMERA_NONE;
    uint32_t count = has_camera ? 6 : view->plane_count;
    double overscan[2] = {0, 0};
    if (view->resolution.width > 0) {
        overscan[0] = (double)HEED_JITTER_PIXELS / view->resolution.width;
        overscan[1] = (double)HEED_JITTER_PIXELS / view->resolution.height;
    }
    HEED_TRY(has_camera ? heed_get_widened_camera_planes(&view->camera, overscan, planes)
                        : heed_planes_to_double(view->planes, count, planes));
    double common_slack = offset_planes(view, dvec3_from_float(classifier->reference), planes, count);

    uint32_t closed_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (!dplane_is_open(planes[i])) {
            classifier->planes[closed_count] = (heed_plane){dvec3_to_float(planes[i].normal), (float)planes[i].offset};
            classifier->plane_sources[closed_count++] = (uint8_t)i;
        }
    }
    classifier->plane_count = closed_count;
    classifier->has_volume = count > 0;
    classifier->is_exact = view->exact != 0 && closed_count >= 2;
    classifier->symmetry = HEED_ASYMMETRIC;
    classifier->symmetric_slack = 0;
    if (count == 6 && finds_symmetry) {
        classifier_find_symmetry(planes, common_slack, classifier);
    }
    return HEED_OK;
}

static float classifier_get_band_start(const heed_classifier* classifier, uint32_t band) {
    if (band == 0) {
        return -INFINITY;
    }
    return band <= classifier->threshold_count ? classifier->inner[band - 1] : INFINITY;
}

static void classifier_tabulate_bands(heed_classifier* classifier) {
    uint32_t count = classifier->threshold_count;
    float end = INFINITY;
    for (uint32_t band = count < HEED_TABULATED_BANDS ? HEED_TABULATED_BANDS : count; band-- > 0;) {
        // Hysteresis may carry one threshold past the next.
        end = band < count && classifier->outer[band] < end ? classifier->outer[band] : end;
        if (band < HEED_TABULATED_BANDS) {
            classifier->band_starts[band] = classifier_get_band_start(classifier, band);
            classifier->band_ends[band] = end;
        }
    }
}

static void classifier_set_thresholds(const heed_view* view, const heed_band_table* bands,
                                      heed_classifier* classifier) {
    bool hides = bands->hide_beyond_last && classifier->has_volume;
    classifier->hidden_band = hides ? (uint8_t)bands->count : UINT8_MAX;
    classifier->has_hysteresis = bands->has_hysteresis;
    classifier->threshold_count = bands->count;
    // The slack in each distance outweighs the rounding here.
    double factor = classifier->has_reference && view->distance_scale > 0 ? 1.0 / view->distance_scale : INFINITY;
    for (uint32_t i = 0; i < bands->count; i++) {
        double distance = bands->distances[i] + TINY_LENGTH;
        classifier->inner[i] = (float)(distance * factor + TINY_LENGTH);
        classifier->outer[i] = (float)((distance + bands->hysteresis[i]) * factor + TINY_LENGTH);
    }
    if (bands->has_hysteresis) {
        classifier_tabulate_bands(classifier);
    }
}

heed_result heed_make_classifier(const heed_view* view, const heed_band_table* bands, heed_classifier* classifier) {
    HEED_TRY(heed_check_view(view));
    classifier->has_reference = heed_view_resolve_reference(view, &classifier->reference);
    HEED_TRY(classifier_set_volume(view, true, classifier));
    classifier->layers = view->layers;
    classifier->ignored_axis = view->ignore_axis;
    classifier_set_thresholds(view, bands, classifier);
    return HEED_OK;
}

heed_result heed_make_plane_classifier(const heed_view* view, heed_vec3 origin, heed_classifier* classifier) {
    HEED_TRY(heed_check_view(view));
    classifier->reference = origin;
    classifier->layers = view->layers;
    return classifier_set_volume(view, false, classifier);
}

void heed_make_distance_classifier(heed_vec3 reference, uint32_t ignored_axis, heed_classifier* classifier) {
    // The kernels measure distances only if there is a threshold.
    *classifier = (heed_classifier){.reference = reference,
                                    .ignored_axis = ignored_axis,
                                    .has_reference = true,
                                    .hidden_band = UINT8_MAX,
                                    .threshold_count = 1};
}
