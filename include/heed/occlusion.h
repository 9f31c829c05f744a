// Occlusion: the meshes that hide things, a depth buffer drawn from them in software, and tests against it.
// An object is never hidden if any line from the eye reaches it, though a seam under 1/64 of a pixel may count as
// closed. So the results hold under MSAA, TAA and upscaling.
// Calls that take a const object may run at the same time, and any other call needs the object to itself.
// Bulk calls are linear in `count` and take strides in bytes. If one element is rejected, the whole call is.
// docs/limits.md has the memory costs.
#pragma once

#include "heed/cull.h"

// ---- The scene ----

/// A set of occluders. It copies all that it is given.
typedef struct heed_scene heed_scene;

/// All zeros is null. Slots are dense and reused, so they can index the game's own arrays. An id is never reused.
typedef struct heed_mesh_id {
    uint32_t slot;
    uint32_t generation;
} heed_mesh_id;

/// As heed_mesh_id.
typedef struct heed_occluder_id {
    uint32_t slot;
    uint32_t generation;
} heed_occluder_id;

/// Start from heed_default_scene_def.
typedef struct heed_scene_def {
    uint32_t size;
    uint32_t reserved;
    heed_allocator allocator;
} heed_scene_def;

/// Writes the defaults into a def of `size` bytes.
HEED_API void heed_scene_def_init(heed_scene_def* def, size_t size);

static inline heed_scene_def heed_default_scene_def(void) {
    heed_scene_def def;
    heed_scene_def_init(&def, sizeof def);
    return def;
}

/// The caller owns the new scene, and frees it with heed_scene_destroy. A world has a scene of its own.
HEED_API heed_result heed_scene_create(const heed_scene_def* def, heed_scene** scene);

/// Does nothing if `scene` is null or belongs to a world.
HEED_API void heed_scene_destroy(heed_scene* scene);

/// For a floating origin: adds `offset` to every occluder's translation, in floats. Linear in their number.
HEED_API heed_result heed_scene_shift(heed_scene* scene, heed_vec3 offset);

// ---- Meshes ----

#define HEED_MAX_TRIANGLES (1u << 24)

/// Which side of a triangle is its front, the side from which it hides things. The handedness is that of the game's
/// world coordinates, so the choice does not depend on the camera.
typedef enum heed_front {
    HEED_FRONT_RIGHT_HANDED_CCW = 0, ///< glTF, OpenGL, three.js.
    HEED_FRONT_RIGHT_HANDED_CW,      ///< XNA, Godot.
    HEED_FRONT_LEFT_HANDED_CW,       ///< Unity, Direct3D.
    HEED_FRONT_LEFT_HANDED_CCW,
    HEED_FRONT_BOTH_SIDES,
} heed_front;

/// Opaque triangles, as the game draws them. Start from heed_default_mesh_def.
typedef struct heed_mesh_def {
    uint32_t size;
    uint32_t front; ///< A heed_front.
    /// Only the vertices that triangles use are read, and those must be finite. The default stride suits a packed
    /// array.
    const heed_vec3* vertices;
    size_t vertex_stride;
    /// Three for each triangle. If this is null, each three consecutive vertices make a triangle.
    const void* indices;
    uint32_t vertex_count;
    /// Up to HEED_MAX_TRIANGLES. Triangles with no area are dropped.
    uint32_t triangle_count;
    /// The size of an index in bytes: 2, or the default of 4.
    uint32_t index_size;
    uint32_t reserved;
} heed_mesh_def;

/// Writes the defaults into a def of `size` bytes.
HEED_API void heed_mesh_def_init(heed_mesh_def* def, size_t size);

static inline heed_mesh_def heed_default_mesh_def(void) {
    heed_mesh_def def;
    heed_mesh_def_init(&def, sizeof def);
    return def;
}

/// Copies a mesh into the scene, in O(n log n) time. It hides nothing until heed_scene_add_occluder places it.
HEED_API heed_result heed_scene_add_mesh(heed_scene* scene, const heed_mesh_def* def, heed_mesh_id* id);

/// The same for a solid box, which hides nothing from a camera inside it. It may be flat. Constant time.
HEED_API heed_result heed_scene_add_box_mesh(heed_scene* scene, heed_box box, heed_mesh_id* id);

/// The id becomes stale at once. Occluders that use the mesh go on working, and its memory is freed when the last of
/// them is removed. Constant time.
HEED_API heed_result heed_scene_remove_mesh(heed_scene* scene, heed_mesh_id id);

// ---- Occluders ----
// Each change shows in the next depth buffer that is drawn, and is logarithmic in the number of occluders.

/// Places a mesh in the scene. `transform` must be finite and affine, or null for the identity. If it mirrors the mesh,
/// the winding is flipped to match, so the same faces are the front.
HEED_API heed_result heed_scene_add_occluder(heed_scene* scene, heed_mesh_id mesh, const heed_mat4* transform,
                                             heed_occluder_id* id);

/// Places one mesh `count` times, and writes `count` ids.
HEED_API heed_result heed_scene_add_occluders(heed_scene* scene, heed_mesh_id mesh, const heed_mat4* transforms,
                                              uint32_t count, size_t stride, heed_occluder_id* ids);

/// Adds a box mesh that belongs to this occluder alone, and places it. `transform` may be null.
HEED_API heed_result heed_scene_add_box(heed_scene* scene, heed_box box, const heed_mat4* transform,
                                        heed_occluder_id* id);

HEED_API heed_result heed_scene_remove_occluder(heed_scene* scene, heed_occluder_id id);
HEED_API heed_result heed_scene_remove_occluders(heed_scene* scene, const heed_occluder_id* ids, uint32_t count);

/// Replaces the transform. Null is the identity. It never fails for lack of memory.
HEED_API heed_result heed_scene_move_occluder(heed_scene* scene, heed_occluder_id id, const heed_mat4* transform);
HEED_API heed_result heed_scene_move_occluders(heed_scene* scene, const heed_occluder_id* ids,
                                               const heed_mat4* transforms, uint32_t count, size_t stride);

/// An occluder starts switched on. Constant time.
HEED_API heed_result heed_scene_enable_occluder(heed_scene* scene, heed_occluder_id id, bool is_enabled);
HEED_API heed_result heed_scene_enable_occluders(heed_scene* scene, const heed_occluder_id* ids, uint32_t count,
                                                 bool is_enabled);

/// Sets each occluder's bit mask of layers. It hides things only in views that see one of them, and starts with all.
/// Constant time for each.
HEED_API heed_result heed_scene_set_layers(heed_scene* scene, const heed_occluder_id* ids, const uint32_t* layers,
                                           uint32_t count, size_t stride);

typedef struct heed_scene_stats {
    uint32_t size;
    /// Includes removed meshes that occluders still use.
    uint32_t mesh_count;
    uint64_t bytes; ///< The memory allocated now. For a world's scene, that of the whole world.
    uint32_t occluder_count;
    uint32_t reserved;
} heed_scene_stats;

/// Fills `stats`, whose `size` the caller has set. Constant time.
HEED_API heed_result heed_scene_read_stats(const heed_scene* scene, heed_scene_stats* stats);

static inline heed_scene_stats heed_scene_get_stats(const heed_scene* scene) {
    heed_scene_stats stats = {sizeof stats, 0, 0, 0, 0};
    heed_scene_read_stats(scene, &stats);
    return stats;
}

// ---- The depth buffer ----

/// Start from heed_default_depth_buffer_def.
typedef struct heed_depth_buffer_def {
    uint32_t size;
    uint32_t kernel; ///< A heed_kernel.
    /// If not zero, the memory for drawing is reserved at once, and drawing never allocates, at any resolution.
    heed_resolution resolution;
    heed_allocator allocator;
    uint32_t occlusion_mode; ///< A heed_occlusion_mode. It has no effect.
    uint32_t reserved;
} heed_depth_buffer_def;

/// Writes the defaults into a def of `size` bytes.
HEED_API void heed_depth_buffer_def_init(heed_depth_buffer_def* def, size_t size);

static inline heed_depth_buffer_def heed_default_depth_buffer_def(void) {
    heed_depth_buffer_def def;
    heed_depth_buffer_def_init(&def, sizeof def);
    return def;
}

/// The caller owns the new buffer, and frees it with heed_depth_buffer_destroy.
HEED_API heed_result heed_depth_buffer_create(const heed_depth_buffer_def* def, heed_depth_buffer** buffer);

/// Does nothing if `buffer` is null or belongs to a world.
HEED_API void heed_depth_buffer_destroy(heed_depth_buffer* buffer);

/// Draws the scene as the view sees it. The view must have a camera and a resolution. The buffer keeps no pointer to
/// the scene or the view. The cost grows with the triangles that show, up to the view's `occlusion_limit`. Hidden
/// triangles cost little. The result does not depend on earlier draws.
HEED_API heed_result heed_depth_buffer_draw(heed_depth_buffer* buffer, const heed_scene* scene, const heed_view* view);

/// Sets `is_occluded` if the buffer hides all of the bounds, grown by the view's margin. The frustum is not tested, so
/// bounds that are off screen may give either answer. Bounds with a NaN and inverted boxes are not occluded.
/// The view must have the camera, resolution, occlusion limit and layers that the buffer was drawn for.
/// Linear in the number of polygons needed to cover the bounds on screen. Each call may spend what drawing has left of
/// the view's `occlusion_limit`, and finds nothing more occluded after that.
HEED_API heed_result heed_depth_buffer_test_sphere(const heed_depth_buffer* buffer, const heed_view* view,
                                                   heed_sphere sphere, bool* is_occluded);
HEED_API heed_result heed_depth_buffer_test_box(const heed_depth_buffer* buffer, const heed_view* view, heed_box box,
                                                bool* is_occluded);

/// Writes 1 for each that is occluded, and 0 for the others.
HEED_API heed_result heed_depth_buffer_test_spheres(const heed_depth_buffer* buffer, const heed_view* view,
                                                    const heed_sphere* spheres, uint32_t count, size_t stride,
                                                    uint8_t* are_occluded);
HEED_API heed_result heed_depth_buffer_test_boxes(const heed_depth_buffer* buffer, const heed_view* view,
                                                  const heed_box* boxes, uint32_t count, size_t stride,
                                                  uint8_t* are_occluded);

/// For a debug image: writes each pixel's depth, in rows from the top. Anything beyond that depth is hidden there,
/// and INFINITY means that nothing is. Depth is clip space's w under perspective, and otherwise the distance from the
/// near plane. `count` is the capacity of `depths`, and must be at least the width times the height. Linear in the
/// pixels that the polygons cover.
HEED_API heed_result heed_depth_buffer_get_depths(const heed_depth_buffer* buffer, float* depths, uint32_t count);

typedef struct heed_depth_buffer_stats {
    uint32_t size;
    uint32_t kernel; ///< The heed_kernel in use.
    uint64_t bytes;  ///< The memory allocated now. For a world's buffer, that of the whole world.
    // The rest describe the last draw.
    heed_resolution resolution;
    /// Occluders that were selected: those in view, and not already hidden by nearer ones.
    uint32_t occluder_count;
    /// Polygons that objects are tested against. Coplanar triangles are merged into quads, which count as one each.
    uint32_t polygon_count;
} heed_depth_buffer_stats;

/// Fills `stats`, whose `size` the caller has set. Constant time.
HEED_API heed_result heed_depth_buffer_read_stats(const heed_depth_buffer* buffer, heed_depth_buffer_stats* stats);

static inline heed_depth_buffer_stats heed_depth_buffer_get_stats(const heed_depth_buffer* buffer) {
    heed_depth_buffer_stats stats = {sizeof stats, 0, 0, {0, 0}, 0, 0};
    heed_depth_buffer_read_stats(buffer, &stats);
    return stats;
}
