// A camera as the functions that heed_row lists. They are relative to a point at the camera, so that they stay precise
// when they are rounded to floats.
//
// Depth is measured as inverse depth, which is linear across the screen and greater towards the camera. It is 1 / w
// under perspective, and otherwise minus the distance from the near plane.
#pragma once

#include "geometry/camera.h"
#include "heed/cull.h"

/// No w is less than this, and no length greater than its inverse, so that no product overflows.
#define HEED_MIN_DEPTH 1e-15f

/// A bound on the relative error of a row's value in doubles, clipping included.
#define HEED_DOUBLE_ERROR 0x1p-49

/// The rows of a projection. Each is an affine function of position.
typedef enum heed_row {
    /// Divided by w, these are pixels from the middle of the window, rightward and downward.
    HEED_ROW_X,
    HEED_ROW_Y,
    /// 1 without perspective.
    HEED_ROW_W,
    /// Positive outside the plane.
    HEED_ROW_NEAR,
    HEED_ROW_FAR,
    HEED_ROW_COUNT,
} heed_row;

/// In pixels from the middle of the window, by axis.
typedef struct heed_rectangle {
    float low[2], high[2];
} heed_rectangle;

typedef struct heed_projection {
    heed_vec3 origin;
    /// In the world, the normals of the near row and, under perspective, of w have unit length.
    dplane rows[HEED_ROW_COUNT];
    /// Half the window's width and height in pixels. A view's window is its screen and the allowance for jitter.
    float half_size[2];
    bool has_perspective;
    /// The sign of the area on screen of a triangle whose normal, (b - a) x (c - a), faces the camera.
    /// 0 if the camera is too degenerate to draw with.
    float facing;
    /// Multiplying the w of `rows` by this gives the camera's own w.
    double w_scale;
} heed_projection;

/// The view must have been checked, and have a camera and a resolution.
heed_projection heed_make_projection(const heed_view* view);

/// The same camera, with `window` stretched to `width` by `height` pixels.
heed_projection heed_projection_crop(const heed_projection* whole, heed_rectangle window, uint32_t width,
                                     uint32_t height);

/// The same camera in a mesh's local space, which `transform` takes to the world. Its origin is that of the local
/// space.
void heed_projection_to_local(const heed_projection* world, const heed_mat4* transform, heed_projection* local);

// ---- In floats ----

typedef struct heed_projector {
    /// The rows take positions relative to this.
    heed_vec3 origin;
    heed_plane rows[HEED_ROW_COUNT];
    float half_size[2];
    bool has_perspective;
} heed_projector;

/// Rounds a projection to floats, relative to its origin.
heed_projector heed_make_projector(const heed_projection* projection);

/// A screen axis as `shift` + `focal_length` * `across` / w, where `across` is a distance, perpendicular to w's.
typedef struct heed_screen_axis {
    heed_plane across;
    float focal_length, shift;
} heed_screen_axis;

heed_screen_axis heed_make_screen_axis(const heed_projection* world, heed_row row);

/// What a projected corner must satisfy, in pixels.
typedef struct heed_precision {
    /// The most that rounding may move it. The relative error of its w is then at most 1/64 of this.
    float max_error;
    /// The farthest that it may be from the middle of the window, along either axis.
    float guard_band;
} heed_precision;

/// How to project a mesh's quads in floats.
typedef struct heed_quad_setup {
    heed_projector projector;
    heed_precision precision;
    /// Bounds on the rounding of the rows' values. `position_error` is the sum for x and y.
    float position_error, w_error, near_error;
    /// If not set, floats might overflow, and every quad needs doubles.
    bool is_in_range;
    bool may_cross_near_plane;
} heed_quad_setup;

/// For quads within `half_size` of `center`, in the space of `local`.
void heed_make_quad_setup(const heed_projection* local, heed_vec3 center, heed_vec3 half_size, heed_precision precision,
                          heed_quad_setup* setup);
