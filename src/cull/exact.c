#include "cull/exact.h"

#include "geometry/separation.h"

#include <string.h>

/// Collects the planes that the object straddles, relative to its centre and moved outward by its slack.
/// Without `axes` it is a sphere, and `size` is its radius. With them, `size` bounds its extent.
HEED_INLINE uint32_t find_straddled_planes(const heed_classifier* classifier, dvec3 center, double size,
                                           const heed_half_axes* axes, dplane planes[HEED_MAX_PLANES]) {
    center = dvec3_sub(center, dvec3_from_float(classifier->reference));
    double slack = 2 * HEED_SLACK * (dvec3_size(center) + size) + classifier->symmetric_slack;
    uint32_t count = 0;
    for (uint32_t i = 0; i < classifier->plane_count; i++) {
        dvec3 normal = dvec3_from_float(classifier->planes[i].normal);
        double offset = dvec3_dot(normal, center) + (classifier->planes[i].offset - slack);
        planes[count] = (dplane){normal, offset};
        count += offset > -(axes != NULL ? dvec3_size(heed_half_axes_project(normal, axes)) : size);
    }
    return count;
}

static bool is_sphere_off_corner(const heed_classifier* classifier, const char* bounds, const heed_mat4* transform) {
    heed_sphere sphere;
    memcpy(&sphere, bounds, sizeof sphere);
    sphere = transform != NULL ? heed_sphere_transform(sphere, transform) : sphere;
    double radius = fabsf(sphere.radius);
    dplane planes[HEED_MAX_PLANES];
    uint32_t count = find_straddled_planes(classifier, dvec3_from_float(sphere.center), radius, NULL, planes);
    return count >= 2 && heed_is_sphere_separated(planes, count, radius);
}

static dvec3 get_transform_row(const heed_mat4* transform, size_t row) {
    return (dvec3){transform->m[4 * row], transform->m[4 * row + 1], transform->m[4 * row + 2]};
}

static bool is_box_off_corner(const heed_classifier* classifier, const char* bounds, const heed_mat4* transform) {
    heed_box box;
    memcpy(&box, bounds, sizeof box);
    dvec3 center = dvec3_scale(dvec3_add(dvec3_from_float(box.min), dvec3_from_float(box.max)), 0.5);
    dvec3 half = dvec3_scale(dvec3_sub(dvec3_from_float(box.max), dvec3_from_float(box.min)), 0.5);
    heed_half_axes axes = {{{half.x, 0, 0}, {0, half.y, 0}, {0, 0, half.z}}};
    double size = dvec3_size(half);
    if (transform != NULL) {
        dvec3 x = get_transform_row(transform, 0), y = get_transform_row(transform, 1),
              z = get_transform_row(transform, 2);
        dvec3 translation = get_transform_row(transform, 3);
        axes = (heed_half_axes){{dvec3_scale(x, half.x), dvec3_scale(y, half.y), dvec3_scale(z, half.z)}};
        // The terms of the centre may cancel, which leaves their rounding.
        double terms = dvec3_size(x) * fabs(center.x) + dvec3_size(y) * fabs(center.y) + dvec3_size(z) * fabs(center.z);
        size = dvec3_size(axes.items[0]) + dvec3_size(axes.items[1]) + dvec3_size(axes.items[2]) +
               (terms + dvec3_size(translation)) / 8;
        center =
            dvec3_add_scaled(dvec3_add_scaled(dvec3_add_scaled(translation, x, center.x), y, center.y), z, center.z);
    }
    dplane planes[HEED_MAX_PLANES];
    uint32_t count = find_straddled_planes(classifier, center, size, &axes, planes);
    return count >= 2 && heed_is_obb_separated(planes, count, &axes);
}

bool heed_is_off_corner(const heed_classifier* classifier, const heed_batch* batch, size_t index) {
    heed_mat4 copy;
    const heed_mat4* transform = NULL;
    if (batch->transforms != NULL) {
        transform = memcpy(&copy, batch->transforms + index * batch->transform_stride, sizeof copy);
    }
    const char* bounds = batch->bounds + index * batch->stride;
    return batch->shape == HEED_SHAPE_SPHERE ? is_sphere_off_corner(classifier, bounds, transform)
                                             : is_box_off_corner(classifier, bounds, transform);
}
