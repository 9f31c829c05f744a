#include "cull/estimator.h"

#include "geometry/dvec3.h"

/// As a fraction of an object's distance: its slack, of up to twice HEED_SLACK, and the rounding of both methods.
#define ESTIMATE_RELATIVE_ERROR (3 * HEED_SLACK)

static heed_plane plane_to_world(heed_plane plane, heed_vec3 reference) {
    return (heed_plane){plane.normal,
                        (float)(plane.offset - dvec3_dot(dvec3_from_float(plane.normal), dvec3_from_float(reference)))};
}

static float compute_l1_norm(heed_vec3 v) {
    return fabsf(v.x) + fabsf(v.y) + fabsf(v.z);
}

static void estimator_init_boxes(const heed_classifier* classifier, heed_estimator* estimator) {
    for (uint32_t p = 0; p < 6; p++) {
        estimator->planes[p] =
            plane_to_world(classifier->planes[p < classifier->plane_count ? p : 0], classifier->reference);
    }
    // A box's size is measured from the world's origin, and its slack from the reference point.
    estimator->relative_error = ESTIMATE_RELATIVE_ERROR;
    estimator->absolute_error = ESTIMATE_RELATIVE_ERROR * compute_l1_norm(classifier->reference);
}

static void estimator_init_spheres(const heed_classifier* classifier, heed_estimator* estimator) {
    heed_symmetric_frustum frustum = classifier->symmetric;
    heed_side_pair *across = &frustum.across, *upward = &frustum.upward;
    if (classifier->symmetry == HEED_SYMMETRIC_AND_CENTRED) {
        across->middle.offset = upward->middle.offset = 0;
        upward->offset = across->offset;
    }
    // An estimate does not measure distance, so it takes a sphere's size to be its depth plus its radius. Along each of
    // the frustum's three axes, the centre is no farther off than that size plus the estimate. Dividing by the volume
    // that the axes span turns those three bounds into one on the distance.
    dvec3 sideways = dvec3_cross(dvec3_from_float(across->middle.normal), dvec3_from_float(upward->middle.normal));
    estimator->relative_error = 3 * ESTIMATE_RELATIVE_ERROR /
                                (fabsf((float)dvec3_dot(sideways, dvec3_from_float(frustum.forward))) + FLT_EPSILON);
    float offsets =
        fabsf(across->middle.offset) + fabsf(across->offset) + fabsf(upward->middle.offset) + fabsf(upward->offset);
    estimator->absolute_error =
        estimator->relative_error * offsets + HEED_SLACK * compute_l1_norm(classifier->reference);

    heed_sphere_estimator* spheres = &estimator->spheres;
    float apex_error = fabsf(across->offset) + fabsf(upward->offset);
    spheres->has_apex = apex_error <= estimator->absolute_error + HEED_SLACK;
    estimator->absolute_error += spheres->has_apex ? apex_error : 0;
    spheres->forward = plane_to_world((heed_plane){frustum.forward, 0}, classifier->reference);
    spheres->near_depth = frustum.near_depth;
    spheres->far_depth = frustum.far_depth;
    spheres->across =
        (heed_side_pair){plane_to_world(across->middle, classifier->reference), across->slope, across->offset};
    spheres->upward =
        (heed_side_pair){plane_to_world(upward->middle, classifier->reference), upward->slope, upward->offset};
}

heed_estimator* heed_make_estimator(const heed_classifier* classifier, heed_shape shape, heed_estimator* estimator) {
    bool is_supported = shape == HEED_SHAPE_SPHERE ? classifier->symmetry != HEED_ASYMMETRIC
                                                   : classifier->plane_count > 0 && classifier->plane_count <= 6;
    if (!is_supported || classifier->hidden_band != UINT8_MAX) {
        return NULL;
    }
    estimator->tiles_to_skip = estimator->next_tiles_to_skip = 0;
    if (shape == HEED_SHAPE_BOX) {
        estimator_init_boxes(classifier, estimator);
    } else {
        estimator_init_spheres(classifier, estimator);
    }
    // The error bound omits a part that grows with the estimate itself. The factor of 1.05 more than makes up for that.
    bool is_useful = estimator->relative_error < 1.0f / 64 && estimator->absolute_error < 1e6f;
    estimator->relative_error *= 1.05f;
    estimator->absolute_error = estimator->absolute_error * 1.05f + FLT_MIN;
    return is_useful ? estimator : NULL;
}
