// Planes, spheres, boxes, cameras and frustums: plain values and pure functions.
// Nothing here allocates or keeps a pointer, everything is thread safe, and cost is constant unless stated.
// Lengths are in the game's own world units and angles in radians.
#pragma once

#include "heed/base.h"

typedef struct heed_vec3 {
    float x, y, z;
} heed_vec3;

/// The translation is at 12..14: XNA's row-vector layout, which is also OpenGL's and Unity's column-major one.
typedef struct heed_mat4 {
    float m[16];
} heed_mat4;

/// A point p is outside where dot(normal, p) + offset > 0, so the normal points outward.
/// A zero normal accepts everything.
typedef struct heed_plane {
    heed_vec3 normal;
    float offset;
} heed_plane;

typedef struct heed_sphere {
    heed_vec3 center;
    float radius;
} heed_sphere;

/// Aligned with the axes.
typedef struct heed_box {
    heed_vec3 min, max;
} heed_box;

// ---- Matrices ----

/// The depths that a projection maps the near and far planes to. Zero is not a valid value, so the range must always be
/// stated.
typedef enum heed_depth {
    HEED_DEPTH_ZERO_TO_ONE = 1,  ///< Direct3D, Vulkan, Metal, WebGPU, XNA.
    HEED_DEPTH_MINUS_ONE_TO_ONE, ///< OpenGL, three.js, Unity's Camera.projectionMatrix.
    HEED_DEPTH_REVERSED,         ///< Near is 1 and far is 0.
} heed_depth;

/// The transform that applies `first` and then `second`: multiply(view, projection) is a view-projection.
HEED_API heed_mat4 heed_mat4_multiply(const heed_mat4* first, const heed_mat4* second);

/// A right-handed view matrix, which looks down -Z.
HEED_API heed_result heed_mat4_look_at(heed_vec3 position, heed_vec3 target, heed_vec3 up, heed_mat4* view);

/// A right-handed projection. `fov_y` is the whole vertical angle and `aspect` is width over height.
/// `far_distance` may be INFINITY.
HEED_API heed_result heed_mat4_perspective(float fov_y, float aspect, float near_distance, float far_distance,
                                           heed_depth depth, heed_mat4* projection);

/// A right-handed projection centred on the view axis. The distances are finite, and may be negative.
HEED_API heed_result heed_mat4_orthographic(float width, float height, float near_distance, float far_distance,
                                            heed_depth depth, heed_mat4* projection);

// ---- Cameras ----

/// A perspective camera without a matrix. It needs no handedness, and keeps a distant far plane precise.
typedef struct heed_lens {
    heed_vec3 position;
    /// Perpendicular to each other (cosines within 0.001), and of any length but zero.
    heed_vec3 right, up, forward;
    /// Signed tangents of the angles from `forward` to each side. A centred lens has tan_left = -tan_right.
    float tan_left, tan_right, tan_bottom, tan_top;
    /// Along `forward`, with 0 <= near < far. Far may be INFINITY.
    float near_distance, far_distance;
} heed_lens;

/// A centred lens that sees what heed_mat4_look_at and heed_mat4_perspective would.
HEED_API heed_result heed_lens_look_at(heed_vec3 position, heed_vec3 target, heed_vec3 up, float fov_y, float aspect,
                                       float near_distance, float far_distance, heed_lens* lens);

typedef enum heed_camera_kind {
    HEED_CAMERA_NONE = 0,
    HEED_CAMERA_MATRIX,
    HEED_CAMERA_LENS,
} heed_camera_kind;

/// Make one with heed_matrix_camera or heed_lens_camera. All zeros is no camera.
typedef struct heed_camera {
    uint32_t kind;  ///< A heed_camera_kind, which says which of the fields below count.
    uint32_t depth; ///< The heed_depth of `view_projection`.
    heed_mat4 view_projection;
    heed_lens lens;
} heed_camera;

/// Infinite, oblique, orthographic, off-centre, left-handed and Y-flipped projections all work.
HEED_API heed_camera heed_matrix_camera(const heed_mat4* view_projection, heed_depth depth);
HEED_API heed_camera heed_lens_camera(const heed_lens* lens);

// ---- Frustums ----

/// For a matrix, right and top are clip space's +X and +Y, so a Y-flipped projection swaps top and bottom.
typedef enum heed_frustum_side {
    HEED_SIDE_NEAR = 0,
    HEED_SIDE_FAR,
    HEED_SIDE_LEFT,
    HEED_SIDE_RIGHT,
    HEED_SIDE_TOP,
    HEED_SIDE_BOTTOM,
} heed_frustum_side;

/// Planes with outward unit normals, indexed by heed_frustum_side. A degenerate plane, such as an infinite far plane,
/// has a zero normal and an offset of -FLT_MAX, so it accepts everything.
typedef struct heed_frustum {
    heed_plane planes[6];
} heed_frustum;

HEED_API heed_result heed_frustum_from_camera(const heed_camera* camera, heed_frustum* frustum);
HEED_API heed_result heed_frustum_from_matrix(const heed_mat4* view_projection, heed_depth depth,
                                              heed_frustum* frustum);
HEED_API heed_result heed_frustum_from_lens(const heed_lens* lens, heed_frustum* frustum);

/// From outward planes in heed_frustum_side order, with normals of any length.
HEED_API heed_result heed_frustum_from_planes(const heed_plane planes[6], heed_frustum* frustum);

/// From what Unity's GeometryUtility.CalculateFrustumPlanes gives: inward, as left, right, down, up, near, far.
HEED_API heed_result heed_frustum_from_unity_planes(const heed_plane planes[6], heed_frustum* frustum);

/// Near top-left, top-right, bottom-right and bottom-left, then the same on the far plane.
/// Returns HEED_ERROR_UNBOUNDED_FRUSTUM when the planes enclose no finite volume.
HEED_API heed_result heed_frustum_get_corners(const heed_frustum* frustum, heed_vec3 corners[8]);

/// The maximum number of planes in a view.
#define HEED_MAX_PLANES 16

/// The volume that holds everything whose shadow can fall where `camera` sees: its frustum, swept towards the light.
/// `light_direction` is the direction in which the light travels. The result suits a heed_view's `planes` and
/// `plane_count`.
HEED_API heed_result heed_shadow_caster_planes(const heed_camera* camera, heed_vec3 light_direction,
                                               heed_plane planes[HEED_MAX_PLANES], uint32_t* plane_count);

// ---- Making bounds ----
// Each result encloses its input after rounding. A NaN in the input gives bounds with a NaN, which are always visible.
// A negative radius counts as its magnitude.

/// `stride` is in bytes, and the points need no alignment. An empty array or a point that is not finite is rejected.
/// Linear in `count`.
HEED_API heed_result heed_box_from_points(const heed_vec3* points, uint32_t count, size_t stride, heed_box* box);

/// As heed_box_from_points. The sphere is close to the smallest, but not always the smallest.
HEED_API heed_result heed_sphere_from_points(const heed_vec3* points, uint32_t count, size_t stride,
                                             heed_sphere* sphere);

HEED_API heed_box heed_box_from_sphere(heed_sphere sphere);
HEED_API heed_sphere heed_sphere_from_box(heed_box box);
HEED_API heed_box heed_box_merge(heed_box a, heed_box b);
HEED_API heed_sphere heed_sphere_merge(heed_sphere a, heed_sphere b);

/// `transform` is affine: elements 3, 7, 11 and 15 are not read.
HEED_API heed_box heed_box_transform(heed_box box, const heed_mat4* transform);

/// Safe under mirroring and shear, and tight when the transformed axes are perpendicular. `transform` is affine.
HEED_API heed_sphere heed_sphere_transform(heed_sphere sphere, const heed_mat4* transform);

// ---- Containment ----
// Shapes are closed: touching counts as intersecting, and a point on the surface is contained. A NaN gives
// HEED_INTERSECTS. A frustum is tested plane by plane, so a shape just off an edge or corner may count as intersecting.

typedef enum heed_containment {
    HEED_DISJOINT = 0,
    HEED_CONTAINS, ///< The second shape lies wholly within the first.
    HEED_INTERSECTS,
} heed_containment;

HEED_API heed_containment heed_frustum_contains_point(const heed_frustum* frustum, heed_vec3 point);
HEED_API heed_containment heed_frustum_contains_sphere(const heed_frustum* frustum, heed_sphere sphere);
HEED_API heed_containment heed_frustum_contains_box(const heed_frustum* frustum, heed_box box);
HEED_API heed_containment heed_sphere_contains_point(heed_sphere sphere, heed_vec3 point);
HEED_API heed_containment heed_sphere_contains_sphere(heed_sphere sphere, heed_sphere other);
HEED_API heed_containment heed_sphere_contains_box(heed_sphere sphere, heed_box box);
HEED_API heed_containment heed_box_contains_point(heed_box box, heed_vec3 point);
HEED_API heed_containment heed_box_contains_sphere(heed_box box, heed_sphere sphere);
HEED_API heed_containment heed_box_contains_box(heed_box box, heed_box other);

/// Each is true unless the matching `contains` gives HEED_DISJOINT.
HEED_API bool heed_frustum_intersects_point(const heed_frustum* frustum, heed_vec3 point);
HEED_API bool heed_frustum_intersects_sphere(const heed_frustum* frustum, heed_sphere sphere);
HEED_API bool heed_frustum_intersects_box(const heed_frustum* frustum, heed_box box);
HEED_API bool heed_sphere_intersects_point(heed_sphere sphere, heed_vec3 point);
HEED_API bool heed_sphere_intersects_sphere(heed_sphere sphere, heed_sphere other);
HEED_API bool heed_sphere_intersects_box(heed_sphere sphere, heed_box box);
HEED_API bool heed_box_intersects_point(heed_box box, heed_vec3 point);
HEED_API bool heed_box_intersects_sphere(heed_box box, heed_sphere sphere);
HEED_API bool heed_box_intersects_box(heed_box box, heed_box other);

// ---- Exact tests ----
// These say whether two shapes share a point, to within rounding. Unlike the tests above, they give false for a shape
// just off an edge or corner. Frustums and boxes may be unbounded. A NaN, an inverted box or a null frustum gives true.
// They cost as much as the plane-by-plane test when that is decisive, and otherwise several times as much.

HEED_API bool heed_frustum_touches_sphere(const heed_frustum* frustum, heed_sphere sphere);
HEED_API bool heed_frustum_touches_box(const heed_frustum* frustum, heed_box box);
HEED_API bool heed_frustum_touches_frustum(const heed_frustum* frustum, const heed_frustum* other);
