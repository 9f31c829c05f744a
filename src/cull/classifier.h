// A view and its bands, reduced to the numbers that the kernels compare against.
// Positions are relative to the view's reference point, so precision is best where the player is.
#pragma once

#include "cull/bands.h"

/// A view with a resolution sees this many pixels past each edge of its screen, where jitter may move a sample.
#define HEED_JITTER_PIXELS 1

/// Two opposite sides of a symmetric frustum. A point p at depth z is outside by
/// |middle(p)| + slope * z + offset, which takes one dot product where two planes take two.
typedef struct heed_side_pair {
    heed_plane middle;
    float slope, offset;
} heed_side_pair;

typedef enum heed_symmetry {
    HEED_ASYMMETRIC,
    HEED_SYMMETRIC,
    /// Symmetric, with the reference point at the eye. Both middle planes then pass through it, and both pairs have the
    /// same offset.
    HEED_SYMMETRIC_AND_CENTRED,
} heed_symmetry;

typedef struct heed_symmetric_frustum {
    heed_vec3 forward;
    float near_depth, far_depth;
    heed_side_pair across, upward;
} heed_symmetric_frustum;

enum {
    HEED_TABULATED_BANDS = 8
};

typedef struct heed_classifier {
    heed_vec3 reference;
    uint32_t layers;
    /// The heed_axis that distances leave out.
    uint32_t ignored_axis;

    /// Whether the view measures distance. If not, `reference` is the origin and every threshold is infinite.
    bool has_reference;
    /// Whether the view has a camera or planes. Even if so, `plane_count` may be 0, since open planes are left out.
    bool has_volume;
    /// Whether the view asks for exact tests, and has planes enough to make an edge.
    bool is_exact;
    /// The view's planes, moved outward by the margin and the slack, and each one's index in the view. Open planes,
    /// which accept everything, are left out.
    uint32_t plane_count;
    heed_plane planes[HEED_MAX_PLANES];
    uint8_t plane_sources[HEED_MAX_PLANES];

    /// Unless the view is asymmetric, spheres are tested against `symmetric`, which is quicker. It differs from
    /// `planes` by no more than `symmetric_slack` plus the sphere's own slack.
    heed_symmetry symmetry;
    heed_symmetric_frustum symmetric;
    float symmetric_slack;

    /// Objects in this band are hidden. Without `hide_beyond_last_band`, it is a band that no state has.
    uint8_t hidden_band;
    bool has_hysteresis;
    uint32_t threshold_count;
    /// The thresholds without and with hysteresis, divided by the view's distance scale. An object enters the nearer
    /// band at `inner`, and leaves it beyond `outer`.
    float inner[HEED_MAX_THRESHOLDS];
    float outer[HEED_MAX_THRESHOLDS];
    /// A shortcut for the first few bands, filled only with hysteresis. An object keeps its band while start < distance
    /// <= end.
    float band_starts[HEED_TABULATED_BANDS], band_ends[HEED_TABULATED_BANDS];
} heed_classifier;

/// Also checks the view, which must be a full struct, as HEED_READ_SIZED gives. `classifier` is undefined if the view
/// is rejected.
heed_result heed_make_classifier(const heed_view* view, const heed_band_table* bands, heed_classifier* classifier);

/// As heed_make_classifier, but it makes only the planes, relative to `origin`, and the layers.
heed_result heed_make_plane_classifier(const heed_view* view, heed_vec3 origin, heed_classifier* classifier);

/// A classifier that hides nothing, for heed_batch.distances.
void heed_make_distance_classifier(heed_vec3 reference, uint32_t ignored_axis, heed_classifier* classifier);

/// Returns `position`, moved along a heed_axis until it has the same coordinate as `other`. The distance between the
/// two then ignores that axis.
static inline heed_vec3 heed_align_on_axis(heed_vec3 position, heed_vec3 other, uint32_t axis) {
    return (heed_vec3){axis == HEED_AXIS_X ? other.x : position.x, axis == HEED_AXIS_Y ? other.y : position.y,
                       axis == HEED_AXIS_Z ? other.z : position.z};
}

heed_result heed_check_distance_scale(float scale);
heed_result heed_check_resolution(heed_resolution resolution);

/// Checks all but the camera and the planes themselves.
heed_result heed_check_view(const heed_view* view);
