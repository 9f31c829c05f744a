// A camera, reduced to what is needed to measure sizes on screen and draw distances.
#pragma once

#include "cull/kernel.h"

typedef struct heed_detail_camera {
    /// An orthographic camera has no eye, so `eye` is then the reference point.
    heed_vec3 eye, reference;
    /// An object's size is its radius times this, divided by its distance from the eye unless the camera is
    /// orthographic.
    float factor;
    /// The heed_axis that draw distances leave out.
    uint32_t ignored_axis;
    bool is_orthographic;
    /// Whether a draw distance is measured from `eye` on all three axes.
    bool is_reference_at_eye;
} heed_detail_camera;

/// Checks that the view has a camera, and checks its bias. The view must be a full struct, as HEED_READ_SIZED gives.
/// An invalid camera gives an unspecified result, so the caller must reject it, as making a classifier does.
heed_result heed_make_detail_camera(const heed_view* view, heed_detail_camera* camera);

/// The sphere that gives local bounds their size on screen under an affine transform. Its radius is NaN if the bounds
/// are invalid. `bounds` and `transform` need no alignment.
heed_sphere heed_compute_detail_sphere(heed_shape shape, const void* bounds, const void* transform);
