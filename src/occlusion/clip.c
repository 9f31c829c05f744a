#include "occlusion/clip.h"

#include "base/bits.h"

#include <string.h>

/// In pixels, how far outside the window quads are clipped.
#define CLIP_BORDER 8.0

enum {
    CLIP_PLANE_COUNT = 6,
    MAX_CLIP_CORNERS = 4 + CLIP_PLANE_COUNT,
};

typedef struct clip_corner {
    /// The rows' values, up to the near plane's.
    double values[HEED_ROW_FAR];
} clip_corner;

typedef struct quad_clipper {
    const heed_projection* projection;
    float facing;
    /// The rounding of the near row's value, the min w, and the window's half size with the border.
    double near_error, min_w, half_size[2];
    heed_clipped_quads* clipped;
} quad_clipper;

/// Positive outside the plane.
HEED_INLINE double compute_clip_distance(const quad_clipper* clipper, int plane, const clip_corner* corner) {
    const double* v = corner->values;
    if (plane < 2) {
        return plane == 0 ? v[HEED_ROW_NEAR] + clipper->near_error : clipper->min_w - v[HEED_ROW_W];
    }
    int axis = plane / 2 - 1;
    return (plane % 2 == 0 ? v[axis] : -v[axis]) - clipper->half_size[axis] * v[HEED_ROW_W];
}

HEED_INLINE uint32_t clip_to_plane(const quad_clipper* clipper, int plane, clip_corner polygon[MAX_CLIP_CORNERS],
                                   uint32_t count) {
    double distances[MAX_CLIP_CORNERS];
    bool is_cut = false;
    for (uint32_t i = 0; i < count; i++) {
        distances[i] = compute_clip_distance(clipper, plane, &polygon[i]);
        is_cut |= distances[i] > 0;
    }
    if (!is_cut) {
        return count;
    }
    clip_corner kept[2 * MAX_CLIP_CORNERS];
    uint32_t kept_count = 0;
    for (uint32_t i = 0, before = count - 1; i < count; before = i++) {
        if ((distances[i] > 0) != (distances[before] > 0)) {
            uint32_t in = distances[i] > 0 ? before : i, out = i + before - in;
            double fraction = distances[in] / (distances[in] - distances[out]);
            for (int row = 0; row < HEED_ROW_FAR; row++) {
                double start = polygon[in].values[row];
                kept[kept_count].values[row] = start + (polygon[out].values[row] - start) * fraction;
            }
            kept_count++;
        }
        if (distances[i] <= 0) {
            kept[kept_count++] = polygon[i];
        }
    }
    // More than one new corner means that rounding has made a sliver cross itself.
    kept_count = kept_count <= count + 1 ? kept_count : 0;
    memcpy(polygon, kept, kept_count * sizeof kept[0]);
    return kept_count;
}

static void append_clipped_fan(heed_clipped_quads* clipped, const heed_vec3* points, uint32_t count) {
    for (uint32_t second = 1; second + 1 < count; second += 2) {
        uint32_t fan[4] = {0, second, second + 1, second + 2 < count ? second + 2 : 0};
        uint32_t lane = clipped->count % HEED_PACKET_LANES;
        HEED_ASSERT(clipped->count < HEED_MAX_CLIPPED_PACKETS * HEED_PACKET_LANES);
        heed_quads8* packet = &clipped->packets[clipped->count++ / HEED_PACKET_LANES];
        if (lane == 0) {
            memset(packet, 0, sizeof *packet);
        }
        for (int i = 0; i < 4; i++) {
            packet->corners[i][0][lane] = points[fan[i]].x;
            packet->corners[i][1][lane] = points[fan[i]].y;
            packet->corners[i][2][lane] = points[fan[i]].z;
        }
    }
}

/// The area on screen of a flat polygon's part in front of the eye has the sign of this determinant.
static bool is_back_face(const clip_corner polygon[3], float facing) {
    dvec3 corners[3];
    for (int i = 0; i < 3; i++) {
        const double* v = polygon[i].values;
        corners[i] = (dvec3){v[HEED_ROW_X], v[HEED_ROW_Y], v[HEED_ROW_W]};
    }
    dvec3 normal = dvec3_cross(dvec3_sub(corners[1], corners[0]), dvec3_sub(corners[2], corners[0]));
    return dvec3_dot(normal, corners[0]) * facing < 0;
}

static void clip_flat_polygon(const quad_clipper* clipper, clip_corner polygon[MAX_CLIP_CORNERS], uint32_t count) {
    if (is_back_face(polygon, clipper->facing)) {
        return;
    }
    HEED_UNROLL
    for (int plane = 0; plane < CLIP_PLANE_COUNT; plane++) {
        count = clip_to_plane(clipper, plane, polygon, count);
    }
    heed_vec3 points[MAX_CLIP_CORNERS];
    for (uint32_t i = 0; i < count; i++) {
        const double* v = polygon[i].values;
        double inverse = 1 / v[HEED_ROW_W];
        double inverse_depth = clipper->projection->has_perspective ? inverse : v[HEED_ROW_NEAR] - clipper->near_error;
        points[i] = dvec3_to_float((dvec3){v[HEED_ROW_X] * inverse, v[HEED_ROW_Y] * inverse, inverse_depth});
    }
    append_clipped_fan(clipper->clipped, points, count);
}

static void clip_quad(const quad_clipper* clipper, const heed_quads8* quads, uint32_t lane) {
    dvec3 points[4];
    clip_corner corners[4], polygon[MAX_CLIP_CORNERS];
    for (int i = 0; i < 4; i++) {
        points[i] = (dvec3){quads->corners[i][0][lane], quads->corners[i][1][lane], quads->corners[i][2][lane]};
        for (int row = 0; row < HEED_ROW_FAR; row++) {
            corners[i].values[row] = dplane_distance(clipper->projection->rows[row], points[i]);
        }
    }
    // Close to the eye, even a slight fold shows.
    dvec3 fourth = dvec3_sub(points[3], points[0]);
    dvec3 normal = dvec3_cross(dvec3_sub(points[1], points[0]), dvec3_sub(points[2], points[0]));
    bool is_flat = dvec3_dot(normal, fourth) == 0;
    memcpy(polygon, corners, sizeof corners);
    clip_flat_polygon(clipper, polygon, is_flat && dvec3_dot(fourth, fourth) > 0 ? 4 : 3);
    if (!is_flat) {
        polygon[0] = corners[0];
        memcpy(polygon + 1, corners + 2, 2 * sizeof corners[0]);
        clip_flat_polygon(clipper, polygon, 3);
    }
}

void heed_clip_quads(const heed_projection* local, float max_error, float facing, const heed_packet* packet,
                     uint64_t lanes, heed_clipped_quads* clipped) {
    double errors[HEED_ROW_FAR];
    dvec3 reach = dvec3_add(dvec3_from_float(packet->half_size),
                            (dvec3){fabsf(packet->center.x), fabsf(packet->center.y), fabsf(packet->center.z)});
    for (int row = 0; row < HEED_ROW_FAR; row++) {
        dvec3 normal = local->rows[row].normal;
        dvec3 magnitudes = {fabs(normal.x), fabs(normal.y), fabs(normal.z)};
        errors[row] = (dvec3_dot(magnitudes, reach) + fabs(local->rows[row].offset)) * HEED_DOUBLE_ERROR;
    }
    double half_width = local->half_size[0] + CLIP_BORDER, half_height = local->half_size[1] + CLIP_BORDER;
    double error_at_unit_w =
        errors[HEED_ROW_X] + errors[HEED_ROW_Y] + (half_width + half_height + 64) * errors[HEED_ROW_W];
    // Doubles get a half of `max_error`, and the rounding to floats needs less than the other.
    quad_clipper clipper = {.projection = local,
                            .facing = facing,
                            .near_error = errors[HEED_ROW_NEAR],
                            .min_w = 2 * error_at_unit_w / max_error + HEED_MIN_DEPTH,
                            .half_size = {half_width, half_height},
                            .clipped = clipped};
    clipped->count = 0;
    while (lanes != 0 && (local->has_perspective || errors[HEED_ROW_NEAR] < HEED_DOUBLE_ERROR / HEED_MIN_DEPTH)) {
        clip_quad(&clipper, &packet->quads, heed_pop_lowest_bit(&lanes));
    }
}
