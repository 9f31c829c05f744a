// A reference to an object in a store, and its distance from a point.
#pragma once

#include "world/storage/store.h"

/// Valid until the object is relocated.
typedef struct heed_object_ref {
    heed_store* store;
    uint32_t index;
} heed_object_ref;

/// The distance from `point` to the object's bounds, which is 0 inside them.
double heed_object_ref_compute_distance(heed_object_ref object, heed_vec3 point);

/// The point that a view measures the object from. That is its reference point, moved level with the object if the view
/// ignores an axis.
static inline heed_vec3 heed_object_ref_get_measuring_point(heed_object_ref object, heed_vec3 reference,
                                                            uint32_t ignored_axis) {
    if (ignored_axis == HEED_AXIS_NONE) {
        return reference;
    }
    return heed_align_on_axis(reference, heed_store_get_center(object.store, object.index), ignored_axis);
}
