#include "world/storage/object_ref.h"

#include "geometry/dvec3.h"

static double compute_interval_distance(double value, double min, double max) {
    if (value < min) {
        return min - value;
    }
    return value > max ? value - max : 0;
}

double heed_object_ref_compute_distance(heed_object_ref object, heed_vec3 point) {
    const void* bounds = heed_store_get_bounds(object.store, object.index);
    if (object.store->shape == HEED_SHAPE_SPHERE) {
        const heed_sphere* sphere = bounds;
        return compute_interval_distance(heed_vec3_measure_distance(sphere->center, point), 0, sphere->radius);
    }
    const heed_box* box = bounds;
    return dvec3_length((dvec3){compute_interval_distance(point.x, box->min.x, box->max.x),
                                compute_interval_distance(point.y, box->min.y, box->max.y),
                                compute_interval_distance(point.z, box->min.z, box->max.z)});
}
