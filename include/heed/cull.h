// Views, bands and states, and the stateless calls that replace a renderer's cull loop.
// Nothing here allocates or keeps a pointer, and everything is thread safe.
#pragma once

#include "heed/geometry.h"

// ---- Views ----

#define HEED_ALL_LAYERS 0xFFFFFFFFu

/// Which parts of a world's combined state a view contributes to, with a typical use of each.
typedef enum heed_counts {
    HEED_COUNTS_NONE = 0,       ///< A minimap.
    HEED_COUNTS_VISIBILITY = 1, ///< A mirror or a shadow volume.
    HEED_COUNTS_DISTANCE = 2,   ///< A listener.
    HEED_COUNTS_BOTH = 3,       ///< A player.
} heed_counts;

#define HEED_MAX_RESOLUTION 8192

/// In pixels, each up to HEED_MAX_RESOLUTION.
typedef struct heed_resolution {
    uint32_t width, height;
} heed_resolution;

/// Both values give the same occlusion, which heed/occlusion.h describes.
typedef enum heed_occlusion_mode {
    HEED_OCCLUSION_AT_RESOLUTION = 0,
    HEED_OCCLUSION_STRICT,
} heed_occlusion_mode;

/// See heed/occlusion.h.
typedef struct heed_depth_buffer heed_depth_buffer;

/// An axis of the world.
typedef enum heed_axis {
    HEED_AXIS_NONE = 0,
    HEED_AXIS_X,
    HEED_AXIS_Y,
    HEED_AXIS_Z,
} heed_axis;

/// Makes a view a *shadow view*, which hides the objects whose shadows no *receiver* sees: those whose whole shadow
/// volume is outside each receiver or occluded in it. In heed_world_cull_to_draws the receiver is `views[0]`. Among a
/// world's own views, each one that counts for visibility is. A shadow view is never a receiver, and one that has no
/// receiver hides nothing more. Groups and the stateless calls ignore this struct.
/// The view's `margin` grows each caster, so set it to the shadow filter's radius plus any bias, in world units.
/// Its `occlusion_limit` bounds the tests of the volumes. A caster is tested once for all the views of one light in
/// heed_world_cull_to_draws, with the largest of their margins.
typedef struct heed_light {
    /// In world units: how far a sun's shadow can fall beyond its caster, or how far a spot or point light shines. It
    /// may be INFINITY. The default of 0 turns all of this off, which is what a cached shadow map needs.
    float range;
    /// For soft shadows: the tangent of a sun's angular radius, or another light's radius in world units. Finite and at
    /// least 0.
    float softness;
    /// The direction in which a sun's light travels, of any length. If it is zero, the view's camera is the light: an
    /// orthographic one is a sun, and a perspective one a spot light or a face of a point light. So set it only for a
    /// view without a camera, or for a sun whose shadow map is warped by a perspective.
    heed_vec3 direction;
    /// Optional. No shadow is seen at a point p where dot(up, p) < min_height, so give the height of the lowest ground.
    /// That ends the volumes there, which hides far more than `range` alone. A zero `up` sets no such limit.
    heed_vec3 up;
    float min_height;
    /// The views that have one of these `tags` are receivers too, such as a mirror or a second player.
    uint32_t receiver_tags;
} heed_light;

/// A camera, a convex set of planes or neither, and a point to measure distance from. Start from heed_default_view.
/// With neither camera nor planes, everything is visible and only bands change.
typedef struct heed_view {
    uint32_t size;
    heed_camera camera;
    /// A portal or a shadow volume, in place of a camera. Normals point outward, and may have any length.
    heed_plane planes[HEED_MAX_PLANES];
    uint32_t plane_count;
    /// The point that distances are measured from, such as the player's position. Until a component is set, a view with
    /// a camera measures from the camera: its eye, or the centre of an orthographic near plane. A view with only planes
    /// then has everything in band 0 and does not count for distance, and a view with neither measures from the origin.
    /// The unset value is finite and within 1e-30 of the origin, and a copy of it is unset too.
    heed_vec3 reference;
    /// Multiplies the distances for bands, so 0.5 doubles their range. Finite and at least 0; the default is 1.
    float distance_scale;
    /// Moves every plane outward by this many world units, and grows bounds by as much for occlusion.
    /// It never affects bands. Finite and at least 0.
    float margin;
    /// A bit mask of the layers that the view sees, of a world's objects and of occluders. The default is all.
    uint32_t layers;
    /// A heed_counts, which only a world uses. The default is HEED_COUNTS_BOTH.
    uint32_t counts;
    /// Set this to the display's resolution to turn occlusion on, which also needs a camera. The default of zeros
    /// leaves it off. With a resolution, the view sees one pixel past each edge of the screen, to allow for jitter.
    heed_resolution resolution;
    uint32_t occlusion_mode; ///< A heed_occlusion_mode. It has no effect.
    /// A bit mask with meanings of the game's choosing, such as "player" or "shadow". A budget's channel can select
    /// views by it: see `view_tags` in heed/budget.h. The default is none.
    uint32_t tags;
    /// Planes are tested one at a time, so bounds just off an edge or corner of the view can pass them all. If this is
    /// nonzero, a further test hides those too.
    uint32_t exact;
    /// A heed_axis to leave out of distances. Give the up axis to measure along the ground. The default is none.
    uint32_t ignore_axis;
    /// Multiplies sizes on screen, for a quality setting: see heed/detail.h. Finite and above 0; the default is 1.
    float detail_bias;
    /// Limits the work of drawing occluders and of testing objects against them, in steps of 80 to 250 ns on a
    /// desktop CPU. Near the limit, fewer objects are hidden. The default is 200,000, and 0 is no limit.
    uint32_t occlusion_limit;
    /// For a view that culls shadow casters. The default of zeros is no light.
    heed_light light;
} heed_view;

/// Writes the defaults into a view of `size` bytes.
HEED_API void heed_view_init(heed_view* view, size_t size);

static inline heed_view heed_default_view(void) {
    heed_view view;
    heed_view_init(&view, sizeof view);
    return view;
}

/// The default view through `lens`, with distances measured from its position.
static inline heed_view heed_lens_view(const heed_lens* lens) {
    heed_view view = heed_default_view();
    view.camera = heed_lens_camera(lens);
    view.reference = view.camera.lens.position;
    return view;
}

/// The default view through a view-projection matrix, with distances measured from `reference`.
static inline heed_view heed_matrix_view(const heed_mat4* view_projection, heed_depth depth, heed_vec3 reference) {
    heed_view view = heed_default_view();
    view.camera = heed_matrix_camera(view_projection, depth);
    view.reference = reference;
    return view;
}

// ---- Bands ----

#define HEED_MAX_THRESHOLDS 126

/// `count` thresholds make the bands 0 to `count`. Distance is measured to the nearest point of an object's bounds, and
/// an object exactly on a threshold is in the nearer band. The arrays are read only during the call. A zeroed struct
/// gives a single band.
typedef struct heed_bands {
    /// Ascending, in world units. The first may be 0 and the last INFINITY.
    const float* distances;
    /// For each threshold, how far beyond it an object must go to leave the nearer band. Null means 0 for all.
    const float* hysteresis;
    uint32_t count;
    /// If nonzero, objects beyond the last threshold are hidden, as in Unity. It applies to every view that has a
    /// camera or planes.
    uint32_t hide_beyond_last_band;
} heed_bands;

// ---- States ----

/// The top bit is set when visible, and the other seven hold the band.
typedef uint8_t heed_state;

#define HEED_STATE_VISIBLE 0x80u
#define HEED_STATE_BAND_MASK 0x7Fu
/// The previous state in an object's first event.
#define HEED_STATE_NEW 0x7Fu

static inline bool heed_state_is_visible(heed_state state) {
    return (state & HEED_STATE_VISIBLE) != 0;
}

static inline uint32_t heed_state_band(heed_state state) {
    return state & HEED_STATE_BAND_MASK;
}

/// What an event reports.
typedef struct heed_change {
    heed_state previous, current;
    /// Nonzero once the object has been removed since the update. Skip such an event.
    uint8_t removed;
    uint8_t reserved;
} heed_change;

static inline bool heed_is_first(heed_change change) {
    return change.previous == HEED_STATE_NEW;
}

/// Also true of a first event that is visible.
static inline bool heed_became_visible(heed_change change) {
    return heed_state_is_visible(change.current) && !heed_state_is_visible(change.previous);
}

/// Also true of a first event that is hidden.
static inline bool heed_became_hidden(heed_change change) {
    return !heed_state_is_visible(change.current) && (heed_state_is_visible(change.previous) || heed_is_first(change));
}

/// Also true of every first event.
static inline bool heed_band_changed(heed_change change) {
    return heed_state_band(change.previous) != heed_state_band(change.current);
}

typedef enum heed_visibility {
    HEED_VISIBLE_OR_HIDDEN = 0,
    HEED_VISIBLE,
    HEED_HIDDEN,
} heed_visibility;

/// Which states a query matches.
typedef struct heed_filter {
    uint32_t visibility; ///< A heed_visibility.
    /// Both inclusive. A `max_band` beyond the last band is fine.
    uint32_t min_band, max_band;
} heed_filter;

static inline heed_filter heed_band_filter(heed_visibility visibility, uint32_t min_band, uint32_t max_band) {
    heed_filter filter = {(uint32_t)visibility, min_band, max_band};
    return filter;
}

static inline heed_filter heed_visibility_filter(heed_visibility visibility) {
    return heed_band_filter(visibility, 0, HEED_MAX_THRESHOLDS);
}

/// In a list sorted by band, band b runs from starts[b] up to starts[b + 1].
typedef struct heed_buckets {
    uint32_t starts[HEED_MAX_THRESHOLDS + 2];
} heed_buckets;

// ---- Stateless culling ----
// Each call is linear in the number of objects. Strides are in bytes, and arrays need no alignment.
// A negative radius counts as its magnitude. Bounds with a NaN and inverted boxes are visible in band 0.

/// Writes the visible indices in ascending order. `indices` has capacity for `count`.
HEED_API heed_result heed_cull_spheres(const heed_view* view, const heed_sphere* spheres, uint32_t count, size_t stride,
                                       uint32_t* indices, uint32_t* visible_count);

/// As heed_cull_spheres.
HEED_API heed_result heed_cull_boxes(const heed_view* view, const heed_box* boxes, uint32_t count, size_t stride,
                                     uint32_t* indices, uint32_t* visible_count);

/// The objects to cull. Start from heed_default_cull_def, whose strides suit packed arrays.
/// A stride of 0 gives every object the same value: one mesh's bounds, say, under many transforms.
typedef struct heed_cull_def {
    uint32_t size;
    uint32_t count;
    /// Set either or both. With both, an object is visible only if its sphere and its box both are, and its distance is
    /// that of the farther one.
    const heed_sphere* spheres;
    size_t sphere_stride;
    const heed_box* boxes;
    size_t box_stride;
    /// Optional affine transforms from local bounds to the world. A transformed box is tested as an oriented box.
    const heed_mat4* transforms;
    size_t transform_stride;
    /// Used by heed_cull_to_bands, and by the other calls only for `hide_beyond_last_band`. These calls keep no
    /// history, so they ignore hysteresis.
    heed_bands bands;
    /// Optional. If set, objects that pass the planes are tested for occlusion too. It must have been drawn for the
    /// same view. For this test, a transformed box is replaced by the axis-aligned box that encloses it.
    const heed_depth_buffer* depth_buffer;
    uint32_t kernel; ///< A heed_kernel.
    uint32_t reserved;
} heed_cull_def;

/// Writes the defaults into a def of `size` bytes.
HEED_API void heed_cull_def_init(heed_cull_def* def, size_t size);

static inline heed_cull_def heed_default_cull_def(void) {
    heed_cull_def def;
    heed_cull_def_init(&def, sizeof def);
    return def;
}

/// Set `size` before the call: `heed_cull_stats stats = {.size = sizeof stats};`
typedef struct heed_cull_stats {
    uint32_t size;
    uint32_t visible_count;
    /// Objects kept visible in band 0 because their bounds could not be tested.
    uint32_t invalid_count;
    uint32_t kernel; ///< The heed_kernel that ran.
    /// Objects that would have been visible but for the depth buffer.
    uint32_t occluded_count;
} heed_cull_stats;

/// Writes `stats->visible_count` indices in ascending order. `indices` has capacity for `def->count`.
/// In this call and the next two, no output may be null, `stats` included.
HEED_API heed_result heed_cull_to_indices(const heed_view* view, const heed_cull_def* def, uint32_t* indices,
                                          heed_cull_stats* stats);

/// Sets bit i % 8 of mask[i / 8] when object i is visible, and clears the others. `mask` has (count + 7) / 8 bytes.
HEED_API heed_result heed_cull_to_mask(const heed_view* view, const heed_cull_def* def, uint8_t* mask,
                                       heed_cull_stats* stats);

/// Writes every object's state, and the visible indices sorted by band and then by index.
/// `states` and `indices` each have capacity for `def->count`.
HEED_API heed_result heed_cull_to_bands(const heed_view* view, const heed_cull_def* def, heed_state* states,
                                        uint32_t* indices, heed_buckets* buckets, heed_cull_stats* stats);
