// Samples a depth buffer's polygons at the pixel centres, for a debug image.
#include "base/try.h"
#include "occlusion/buffer.h"

/// The caller's array needs no alignment.
static float load_pixel(const float* pixels, size_t index) {
    float value;
    memcpy(&value, (const char*)pixels + index * sizeof value, sizeof value);
    return value;
}

static void store_pixel(float* pixels, size_t index, float value) {
    memcpy((char*)pixels + index * sizeof value, &value, sizeof value);
}

/// The first of `size` pixels whose centre is at or after `position`, which is from the middle.
static uint32_t find_next_pixel(double position, uint32_t size) {
    return (uint32_t)fmin(fmax(ceil(position + size / 2.0 - 0.5), 0), size);
}

/// Raises each pixel that the polygon covers to its inverse depth.
static void sample_polygon(const heed_polygon_set* set, uint32_t index, heed_resolution resolution, float* pixels) {
    const heed_polygon* polygon = &set->polygons[index];
    const heed_rectangle* bounds = &set->bounds[index];
    heed_half_plane depth = heed_polygon_get_plane(polygon, HEED_DEPTH_PLANE);
    uint32_t end_row = find_next_pixel((double)bounds->high[1] + set->seal, resolution.height);
    for (uint32_t row = find_next_pixel((double)bounds->low[1] - set->seal, resolution.height); row < end_row; row++) {
        double y = row + 0.5 - resolution.height / 2.0;
        double left = (double)bounds->low[0] - set->seal, right = (double)bounds->high[0] + set->seal;
        for (int edge = 0; edge < 4; edge++) {
            double slope = polygon->by_x[edge], value = polygon->by_y[edge] * y + polygon->offsets[edge] + set->seal;
            if (slope > 0) {
                left = fmax(left, -value / slope);
            } else if (slope < 0) {
                right = fmin(right, -value / slope);
            } else if (value < 0) {
                right = -INFINITY;
            }
        }
        uint32_t end_column = find_next_pixel(right, resolution.width);
        for (uint32_t column = find_next_pixel(left, resolution.width); column < end_column; column++) {
            double x = column + 0.5 - resolution.width / 2.0;
            float on_plane = (float)(depth.by_x * x + depth.by_y * y + depth.offset);
            size_t pixel = (size_t)row * resolution.width + column;
            float inverse_depth = heed_max_float(on_plane, polygon->min_inverse_depth);
            store_pixel(pixels, pixel, heed_max_float(load_pixel(pixels, pixel), inverse_depth));
        }
    }
}

static float convert_to_depth(const heed_projection* projection, float inverse_depth) {
    if (!projection->has_perspective) {
        return -inverse_depth;
    }
    return inverse_depth > 0 ? (float)(projection->w_scale / inverse_depth) : INFINITY;
}

heed_result heed_depth_buffer_get_depths(const heed_depth_buffer* buffer, float* depths, uint32_t count) {
    HEED_REQUIRE(buffer != NULL && (depths != NULL || count == 0), HEED_ERROR_NULL_POINTER);
    uint32_t pixel_count = buffer->resolution.width * buffer->resolution.height;
    HEED_REQUIRE(count >= pixel_count, HEED_ERROR_BUFFER_TOO_SMALL);
    for (uint32_t pixel = 0; pixel < pixel_count; pixel++) {
        store_pixel(depths, pixel, -INFINITY);
    }
    const heed_polygon_set* set = &buffer->view.polygons;
    for (uint32_t i = 0; i < set->count; i++) {
        sample_polygon(set, set->index.order[i], buffer->resolution, depths);
    }
    for (uint32_t pixel = 0; pixel < pixel_count; pixel++) {
        store_pixel(depths, pixel, convert_to_depth(&buffer->view.projection, load_pixel(depths, pixel)));
    }
    return HEED_OK;
}
