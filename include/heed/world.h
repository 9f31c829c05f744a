// The world: objects with stable ids, up to 256 views, and a tree that lets an update skip what cannot have changed.
// It copies all that it is given. Calls that take a const world may run at the same time, and any other call needs the
// world to itself.
// Bulk calls are linear in `count` and take strides in bytes. If one element is rejected, the whole call is.
// A stride applies only to the bounds or values that a call sets. Arrays of ids, and the `user_data` of a bulk add, are
// always packed.
// docs/limits.md has the memory costs.
#pragma once

#include "heed/detail.h"
#include "heed/occlusion.h"

typedef struct heed_world heed_world;

/// All zeros is the null id. Slots are dense and reused, so they can index the game's own arrays. The generation
/// changes when a slot is reused, so a whole id is never given out twice.
typedef struct heed_object_id {
    uint32_t slot;
    uint32_t generation;
} heed_object_id;

/// As heed_object_id. Slots are below HEED_MAX_VIEWS.
typedef struct heed_view_id {
    uint32_t slot;
    uint32_t generation;
} heed_view_id;

#define HEED_MAX_VIEWS 256

/// The null view id. Pass it to read combined states or events. In those, an object is visible if any view that counts
/// for visibility sees it, and its band is the nearest among the views that count for distance.
static const heed_view_id HEED_COMBINED = {0, 0};

// ---- The world ----

/// Start from heed_default_world_def.
typedef struct heed_world_def {
    uint32_t size;
    /// How many objects to reserve memory for, as heed_world_reserve does.
    uint32_t sphere_capacity;
    uint32_t box_capacity;
    /// Limits upkeep, in which each update moves resting objects into the tree and moving ones out of it. It is roughly
    /// the most objects of each shape that go each way. The default is 4096. With 0 there is no upkeep, so only
    /// heed_world_optimize builds the tree, and only from static objects.
    uint32_t upkeep_budget;
    heed_bands bands;
    heed_allocator allocator;
    heed_workers workers;
    uint32_t kernel; ///< A heed_kernel.
    uint32_t reserved;
    /// Gets a zone for each phase of an update, for this world and for its budgets and interests.
    heed_profiler profiler;
    /// If nonzero, moving objects stay in the tree too, so that a query by shape need not scan them all. Each move then
    /// costs many times as much, and one update's upkeep may handle an eighth of the objects, or as many as it takes to
    /// keep pace with fast movers, whatever `upkeep_budget` is.
    uint32_t index_movers;
    uint32_t reserved2;
} heed_world_def;

/// Writes the defaults into a def of `size` bytes.
HEED_API void heed_world_def_init(heed_world_def* def, size_t size);

static inline heed_world_def heed_default_world_def(void) {
    heed_world_def def;
    heed_world_def_init(&def, sizeof def);
    return def;
}

/// The caller owns the new world, and frees it with heed_world_destroy.
HEED_API heed_result heed_world_create(const heed_world_def* def, heed_world** world);

/// Accepts null.
HEED_API void heed_world_destroy(heed_world* world);

/// Reserves memory for this many objects in all. Adding more still works, but copies the world into larger arrays. The
/// capacity that a removed object had in the tree is reused only after upkeep has reclaimed it, so a full world also
/// grows if it replaces more than a sixth of its objects at once.
HEED_API heed_result heed_world_reserve(heed_world* world, uint32_t sphere_capacity, uint32_t box_capacity);

/// Copies new bands, which take effect in the next update.
HEED_API heed_result heed_world_set_bands(heed_world* world, const heed_bands* bands);

/// Brings every state up to date and replaces the events. It never allocates. Its cost grows with the number of objects
/// that move or lie near the edge of a view or a band. With occlusion, it also draws the depth buffers and tests the
/// objects in view. An object that comes into sight is visible at once. One that goes behind an occluder may stay
/// visible for up to 8 more updates, but not after a camera cut: a sudden jump, or a move by a tenth of the screen.
HEED_API heed_result heed_world_update(heed_world* world);

/// Rebuilds the tree from all static and resting objects at once, which upkeep would take many updates to do. It is
/// meant for loading screens: it takes O(n log n) time, and briefly needs a second copy of the objects. If adds have
/// grown the world past its reserved capacity, it also reserves memory for a quarter more objects. No state changes.
HEED_API heed_result heed_world_optimize(heed_world* world);

/// For a floating origin: adds `offset` to the position of every object, view and occluder. The sums are rounded to
/// floats, as the game's own are. States and ids do not change. Linear in the number of objects.
HEED_API heed_result heed_world_shift(heed_world* world, heed_vec3 offset);

/// The world's occluders, which hide things in every view that has a resolution. The world owns the scene, and for
/// thread safety a change to the scene counts as a change to the world. Constant time.
HEED_API heed_scene* heed_world_get_scene(heed_world* world);

// ---- Objects ----

typedef enum heed_object_flags {
    /// A hint that the object will seldom move. It can then join the tree without first having to stay still for a
    /// while.
    HEED_OBJECT_STATIC = 1,
    /// The object is visible in every view that sees one of its layers. Its band is not affected.
    HEED_OBJECT_ALWAYS_VISIBLE = 2,
} heed_object_flags;

/// Start from heed_default_object_def.
typedef struct heed_object_def {
    uint32_t size;
    /// A bit mask. In a view that sees none of these layers, the object is hidden and in the farthest band. The default
    /// is 1.
    uint32_t layers;
    /// Multiplies the object's distances. Use less than 1 for something that matters from afar, and 0 to keep it in
    /// band 0. The default is 1.
    float distance_scale;
    uint32_t flags; ///< heed_object_flags.
    /// Comes back in events and queries.
    uint64_t user_data;
} heed_object_def;

/// Writes the defaults into a def of `size` bytes.
HEED_API void heed_object_def_init(heed_object_def* def, size_t size);

static inline heed_object_def heed_default_object_def(void) {
    heed_object_def def;
    heed_object_def_init(&def, sizeof def);
    return def;
}

/// Bounds must be finite, with no negative radius or inverted box. Amortised time is linear in the number of views.
HEED_API heed_result heed_world_add_sphere(heed_world* world, const heed_object_def* def, heed_sphere sphere,
                                           heed_object_id* id);
HEED_API heed_result heed_world_add_box(heed_world* world, const heed_object_def* def, heed_box box,
                                        heed_object_id* id);

/// Writes `count` ids. `stride` applies to the bounds alone. `user_data` is null to use the def's value, or else a
/// packed array with a value for each object.
HEED_API heed_result heed_world_add_spheres(heed_world* world, const heed_object_def* def, const heed_sphere* spheres,
                                            uint32_t count, size_t stride, const uint64_t* user_data,
                                            heed_object_id* ids);
HEED_API heed_result heed_world_add_boxes(heed_world* world, const heed_object_def* def, const heed_box* boxes,
                                          uint32_t count, size_t stride, const uint64_t* user_data,
                                          heed_object_id* ids);

/// Removal causes no event, and sets `change.removed` in the object's events from the last update. Linear in the number
/// of views.
HEED_API heed_result heed_world_remove_object(heed_world* world, heed_object_id id);
HEED_API heed_result heed_world_remove_objects(heed_world* world, const heed_object_id* ids, uint32_t count);

/// Replaces the bounds, in constant time for an object that keeps moving. Setting the same bounds does not count as
/// moving. A sphere may become a box or a box a sphere, and only such a move can allocate. In the bulk calls, `stride`
/// applies to the bounds alone, and `ids` is packed.
HEED_API heed_result heed_world_move_sphere(heed_world* world, heed_object_id id, heed_sphere sphere);
HEED_API heed_result heed_world_move_box(heed_world* world, heed_object_id id, heed_box box);
HEED_API heed_result heed_world_move_spheres(heed_world* world, const heed_object_id* ids, const heed_sphere* spheres,
                                             uint32_t count, size_t stride);
HEED_API heed_result heed_world_move_boxes(heed_world* world, const heed_object_id* ids, const heed_box* boxes,
                                           uint32_t count, size_t stride);

/// Locates the cause when a bulk add or move returns HEED_ERROR_NOT_FINITE or HEED_ERROR_INVERTED_BOUNDS: returns the
/// index of the first element that a world rejects. Returns `count` if every element is valid, and also, without
/// reading any, if the array is null or `count` or `stride` is invalid. `stride` is in bytes. Linear in `count`, and
/// thread safe.
HEED_API uint32_t heed_find_invalid_sphere(const heed_sphere* spheres, uint32_t count, size_t stride);
HEED_API uint32_t heed_find_invalid_box(const heed_box* boxes, uint32_t count, size_t stride);

/// A row is an object's index in the game's own array of moving objects, such as an ECS has. Objects with rows can be
/// moved without ids, at about the cost of a copy.
/// This call gives `ids[i]` the row `first_row + i`, in place of any row that it had. A null id empties the row, as
/// does removing the object. An object that loses its row stays in the world.
/// Objects in rows cannot change their shape. Every update tests them and every query scans them, even with
/// `index_movers`. Rows are stored in blocks of 64, so keep them dense. It may allocate.
HEED_API heed_result heed_world_set_rows(heed_world* world, uint32_t first_row, const heed_object_id* ids,
                                         uint32_t count);

/// Replaces the bounds of the objects in `count` rows, which must all have this shape. A row is empty until
/// heed_world_set_rows fills it. The bounds for an empty row are ignored, but must be valid. It never allocates, and
/// the workers share a large batch.
HEED_API heed_result heed_world_move_sphere_rows(heed_world* world, uint32_t first_row, const heed_sphere* spheres,
                                                 uint32_t count, size_t stride);
HEED_API heed_result heed_world_move_box_rows(heed_world* world, uint32_t first_row, const heed_box* boxes,
                                              uint32_t count, size_t stride);

/// Turns `count` local bounds and affine transforms into world bounds, ready for a bulk add or a move by ids or rows.
/// Strides are in bytes, and 0 gives every object the same value. `results` is packed, and must not overlap the inputs.
/// Each result encloses its transformed bounds, with a margin for rounding of about a millionth of its coordinates. Bad
/// or infinite input gives what heed_sphere_transform or heed_box_transform does, which a world rejects.
/// Linear in `count`, and thread safe. Every CPU gives the same bits.
HEED_API heed_result heed_transform_spheres(const heed_sphere* spheres, uint32_t count, size_t stride,
                                            const heed_mat4* transforms, size_t transform_stride, heed_sphere* results);
HEED_API heed_result heed_transform_boxes(const heed_box* boxes, uint32_t count, size_t stride,
                                          const heed_mat4* transforms, size_t transform_stride, heed_box* results);

/// Each changes one field of heed_object_def for `count` objects. A stride of 0 gives them all the same value.
HEED_API heed_result heed_world_set_layers(heed_world* world, const heed_object_id* ids, const uint32_t* layers,
                                           uint32_t count, size_t stride);
HEED_API heed_result heed_world_set_distance_scales(heed_world* world, const heed_object_id* ids, const float* scales,
                                                    uint32_t count, size_t stride);
HEED_API heed_result heed_world_set_flags(heed_world* world, const heed_object_id* ids, const uint32_t* flags,
                                          uint32_t count, size_t stride);
HEED_API heed_result heed_world_set_user_data(heed_world* world, const heed_object_id* ids, const uint64_t* user_data,
                                              uint32_t count, size_t stride);

/// Whether the object is still there. Ids do not name their world, so another world's may pass. Constant time.
HEED_API bool heed_world_has_object(const heed_world* world, heed_object_id id);

typedef struct heed_object {
    uint64_t user_data;
    /// The bounds are in `box` if `is_box` is set, and otherwise in `sphere`. The other one is zeroed.
    heed_sphere sphere;
    heed_box box;
    uint32_t is_box;
    uint32_t layers;
    float distance_scale;
    uint32_t flags;
} heed_object;

/// Writes `count` objects as they are now.
HEED_API heed_result heed_world_get_objects(const heed_world* world, const heed_object_id* ids, uint32_t count,
                                            heed_object* objects);

/// Writes only their user data, which is quicker.
HEED_API heed_result heed_world_get_user_data(const heed_world* world, const heed_object_id* ids, uint32_t count,
                                              uint64_t* user_data);

/// Writes the distance from `point` to each object's current bounds, or 0 if the point is inside. No distance scale
/// applies. It is worked out in doubles and then rounded.
HEED_API heed_result heed_world_get_distances(const heed_world* world, heed_vec3 point, const heed_object_id* ids,
                                              uint32_t count, float* distances);

// ---- Views ----

typedef enum heed_view_flags {
    /// Keep events for this view alone, as well as the combined ones. They take far more memory than the view does.
    HEED_VIEW_EVENTS = 1,
} heed_view_flags;

/// `flags` is heed_view_flags. It allocates the view's own state for every object, so it is linear in the world's
/// capacity.
HEED_API heed_result heed_world_add_view(heed_world* world, const heed_view* view, uint32_t flags, heed_view_id* id);

/// Replaces every field, including `layers` and `counts`, from the next update on. The view keeps its states, so
/// hysteresis carries on. Constant time. It allocates only when the view first has a resolution.
HEED_API heed_result heed_world_set_view(heed_world* world, heed_view_id id, const heed_view* view);

/// Fills `view`, whose `size` the caller has set. Constant time.
HEED_API heed_result heed_world_get_view(const heed_world* world, heed_view_id id, heed_view* view);

/// Gives the view's depth buffer as of the last update, or null if the view had no resolution or there were no
/// occluders. The world owns the buffer, which stays valid until the view is removed. Constant time.
HEED_API heed_result heed_world_get_depth_buffer(const heed_world* world, heed_view_id id,
                                                 const heed_depth_buffer** buffer);

/// Writes the ids of all views, in a repeatable order, and returns how many. Linear in that number.
HEED_API uint32_t heed_world_list_views(const heed_world* world, heed_view_id ids[HEED_MAX_VIEWS]);

/// Frees the view's own events at once. The combined states change in the next update, with the usual events.
HEED_API heed_result heed_world_remove_view(heed_world* world, heed_view_id id);

// ---- Events and states ----

typedef struct heed_world_event {
    heed_object_id id;
    /// As of the update.
    uint64_t user_data;
    heed_change change;
    uint32_t reserved;
} heed_world_event;

typedef struct heed_world_events {
    const heed_world_event* items;
    uint32_t count;
    uint32_t reserved;
} heed_world_events;

/// One event per object whose combined state the last update changed, by ascending slot. Constant time.
/// The world owns the array, which stays valid until the next update.
HEED_API heed_world_events heed_world_get_events(const heed_world* world);

/// The same for a view that was added with HEED_VIEW_EVENTS, or for HEED_COMBINED.
HEED_API heed_result heed_world_get_view_events(const heed_world* world, heed_view_id view, heed_world_events* events);

/// As of the last update, in one view or HEED_COMBINED. An object or a view added since is visible in band 0.
HEED_API heed_result heed_world_get_state(const heed_world* world, heed_view_id view, heed_object_id id,
                                          heed_state* state);
HEED_API heed_result heed_world_get_states(const heed_world* world, heed_view_id view, const heed_object_id* ids,
                                           uint32_t count, heed_state* states);

// ---- Queries ----

// Qt defines `slots` as a macro. docs/install.md says how to set the field then.
#ifdef slots
#pragma push_macro("slots")
#undef slots
#define HEED_HID_SLOTS
#endif

/// Holds a query's output arrays and its position among the results. Start from heed_default_page, and repeat the same
/// call while `has_more` is set. The order of results is repeatable, but otherwise unspecified.
/// Objects may be added, removed and moved between calls. After an update, a shift, an optimize, or a change of shape
/// or of rows, the next call gets HEED_ERROR_STALE_CURSOR.
typedef struct heed_page {
    uint32_t size;
    /// Only objects on one of these layers are listed. The default, HEED_ALL_LAYERS, lists every object.
    uint32_t layers;
    /// The output arrays. Set those that you need, each with `capacity` elements, and leave the others null. Entries
    /// past `count` are unspecified. Slots are the fastest to list.
    uint32_t* slots;
    heed_object_id* ids;
    uint64_t* user_data;
    /// If this is 0, a query only sets `has_more` to say whether anything matches, and the cursor does not advance.
    uint32_t capacity;
    uint32_t count;
    uint32_t has_more;
    uint32_t reserved;
    /// Opaque. Zeros start from the beginning, and the last page leaves zeros, ready for another query.
    uint64_t cursor[2];
} heed_page;

#ifdef HEED_HID_SLOTS
#undef HEED_HID_SLOTS
#pragma pop_macro("slots")
#endif

/// Writes the defaults into a page of `size` bytes.
HEED_API void heed_page_init(heed_page* page, size_t size);

static inline heed_page heed_default_page(void) {
    heed_page page;
    heed_page_init(&page, sizeof page);
    return page;
}

/// Lists the objects whose state in the last update, in one view or HEED_COMBINED, matches `filter`.
/// Its cost grows with the number of results and of moving objects.
HEED_API heed_result heed_world_query(const heed_world* world, heed_view_id view, heed_filter filter, heed_page* page);

/// The same, sorted by band, at the cost of one scan for each band. `buckets` describes this page.
HEED_API heed_result heed_world_query_by_band(const heed_world* world, heed_view_id view, heed_filter filter,
                                              heed_page* page, heed_buckets* buckets);

/// Each lists the objects whose current bounds intersect the shape, including those added or moved since the last
/// update. A frustum is tested plane by plane, so it may also list an object just off an edge or a corner.
/// The cost grows with the number of results and, unless the world has `index_movers`, of moving objects.
HEED_API heed_result heed_world_query_sphere(const heed_world* world, heed_sphere sphere, heed_page* page);
HEED_API heed_result heed_world_query_box(const heed_world* world, heed_box box, heed_page* page);
HEED_API heed_result heed_world_query_frustum(const heed_world* world, const heed_frustum* frustum, heed_page* page);

// ---- Levels of detail ----

/// Says which of a draw list's tables each object uses. Objects start with HEED_NO_TABLE. A stride of 0 gives them all
/// the same index. The first call allocates.
HEED_API heed_result heed_world_set_table_indices(heed_world* world, const heed_object_id* ids,
                                                  const uint16_t* table_indices, uint32_t count, size_t stride);

/// Makes `proxy` stand in for `count` more children in this world's draw lists: a block for its houses, or a district
/// for its blocks. While the proxy's size on screen is below `switch_size`, it is drawn and nothing below it is.
/// Otherwise the children are drawn and it is not. Sizes are as in heed_detail_table. The proxy's table gives the
/// switch its hysteresis and its fade, and the proxy its own levels. States, bands and events are not affected. Give a
/// proxy bounds that enclose its children, and their layers. `switch_size` is at least 0 and may be infinite. It
/// replaces the proxy's previous one, even if `count` is 0.
/// A child leaves any proxy that it had, and a null `proxy` does only that. A proxy that has no child is an ordinary
/// object, so it is drawn while its children are streamed out. Removing a proxy passes its children to its own proxy.
/// Linear in `count`, in the depth of nesting and, if the size changes, in the proxy's children. It may allocate.
HEED_API heed_result heed_world_set_proxy(heed_world* world, heed_object_id proxy, float switch_size,
                                          const heed_object_id* children, uint32_t count);

/// Culls a renderer's whole frame: fills the list with what each of 1 to HEED_MAX_VIEWS views draws, from the current
/// bounds. Read the results with heed_draw_list_get_view. The views need not be added to the world, and may differ in
/// every call. They cause no states or events, and the world's bands do not apply to them.
/// `views[0]` must have a camera. It measures the sizes and draw distances for all, so an object has one level in every
/// view. For hysteresis and timed fades, the list remembers the levels that its last call drew, so give each player's
/// camera a list.
/// A view with a resolution is occluded by the world's scene. If one of the world's own views had the same camera in
/// the last update, its depth buffer is used.
/// The cost grows with the number of draws and of moving objects, and the workers share it. The call needs the world
/// and the list to itself, and allocates when a frame needs more memory than any before. The first call, and the first
/// after an optimize, a shift or a change of tables, is also linear in the number of objects.
HEED_API heed_result heed_world_cull_to_draws(heed_world* world, const heed_view* views, uint32_t view_count,
                                              heed_draw_list* list);

/// Fills the list with the objects that the last update found visible in `view`, leaving out those that are too small
/// or too far. Its cost grows with the number of visible objects.
/// Sizes and draw distances are measured from `detail_view`, which must have a camera. A null id means `view`. When
/// `view` is a shadow view, pass the main view, so that each shadow uses the same level as its caster.
/// For hysteresis, the world remembers each object's last level in `view`, and the list remembers nothing. So this call
/// changes the world, the first call for each view allocates, and a view should be given the same tables each time. A
/// level is forgotten when an update hides the object, or when its table index changes.
HEED_API heed_result heed_world_fill_draw_list(heed_world* world, heed_view_id view, heed_view_id detail_view,
                                               heed_draw_list* list);

// ---- Stats and explanations ----

typedef struct heed_world_stats {
    uint32_t size;
    uint32_t kernel; ///< The heed_kernel in use.
    uint64_t bytes;  ///< The memory allocated now.
    uint32_t object_count;
    /// The objects in the tree. Every update reads all the others, if the world has a view.
    uint32_t resting_count;
    /// Every object's slot is below this.
    uint32_t slot_count;
    uint32_t view_count;
    // The rest describe the last update.
    /// How many pairs of an object and a view were tested, and how many the update could skip.
    uint64_t tested_count;
    uint64_t skipped_count;
    /// Combined events.
    uint32_t event_count;
    /// Threads that shared the work.
    uint32_t worker_count;
} heed_world_stats;

/// Fills `stats`, whose `size` the caller has set. Constant time.
HEED_API heed_result heed_world_read_stats(const heed_world* world, heed_world_stats* stats);

static inline heed_world_stats heed_world_get_stats(const heed_world* world) {
    heed_world_stats stats = {sizeof stats, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0};
    heed_world_read_stats(world, &stats);
    return stats;
}

/// How many objects the last update found visible, and why it hid the others. Objects removed since are left out. A
/// hidden object counts under the first cause that applies to its current layers and bounds.
typedef struct heed_view_stats {
    uint32_t size;
    uint32_t visible_count;
    uint32_t culled_by_layer;
    /// By `hide_beyond_last_band`.
    uint32_t culled_by_distance;
    /// Includes those that an exact view hides off an edge or a corner.
    uint32_t culled_by_planes;
    /// Includes those whose shadows no receiver sees, if the view has a light.
    uint32_t culled_by_occlusion;
    uint32_t event_count;
} heed_view_stats;

/// Fills `stats`, whose `size` the caller has set. It does not take HEED_COMBINED.
/// The counting is done in this call, so it is linear in the number of objects.
HEED_API heed_result heed_world_read_view_stats(const heed_world* world, heed_view_id view, heed_view_stats* stats);

/// What decides whether an object is visible. More may be added.
typedef enum heed_cause {
    HEED_CAUSE_IN_VIEW = 0,      ///< Visible: it is not wholly outside any plane.
    HEED_CAUSE_NO_PLANES,        ///< Visible: the view has neither camera nor planes.
    HEED_CAUSE_ALWAYS_VISIBLE,   ///< Visible by its flag.
    HEED_CAUSE_LAYER,            ///< Hidden: the view sees none of its layers.
    HEED_CAUSE_BEYOND_LAST_BAND, ///< Hidden by `hide_beyond_last_band`.
    HEED_CAUSE_PLANE,            ///< Hidden: it is outside `plane`.
    HEED_CAUSE_OCCLUDED,         ///< Hidden: it is within the view, but behind occluders.
    HEED_CAUSE_CORNER,           ///< Hidden by an exact view: it lies off an edge or a corner.
    HEED_CAUSE_SHADOW_UNSEEN,    ///< Hidden by a shadow view: no receiver sees its shadow. See heed_light.
} heed_cause;

/// The cause as a phrase for a log. The string is static.
HEED_API const char* heed_cause_text(heed_cause cause);

typedef struct heed_explanation {
    uint32_t size;
    uint32_t cause; ///< A heed_cause.
    /// The plane that the object is farthest outside or, if it is inside them all, the one that it is closest to
    /// crossing. This is a heed_frustum_side, an index into the view's planes, or -1 if there is no plane.
    int32_t plane;
    /// How far outside that plane the bounds are, after the margin. Negative when they reach inside.
    float plane_distance;
    /// `distance` is from the view's reference point to the bounds, leaving out the view's `ignore_axis`.
    /// `scaled_distance` is that times the view's and the object's distance scales.
    float distance;
    float scaled_distance;
    /// The band that a new object would get. If `state` has a different band, hysteresis is holding it there.
    uint32_t band_without_hysteresis;
    /// `state` is what an update would give now. `last_state` is what the last update gave, or HEED_STATE_NEW.
    heed_state state;
    heed_state last_state;
    /// Nonzero if the object is in the tree.
    uint8_t is_resting;
    uint8_t reserved;
    /// With HEED_CAUSE_OCCLUDED, the first occluder on a line from the eye towards the bounds. Other occluders may hide
    /// other parts of the object. The id is null with any other cause, or if the scene has changed since the update and
    /// nothing is on that line now.
    heed_occluder_id occluder;
    /// Nonzero if the cause is HEED_CAUSE_IN_VIEW but occlusion could not be tested, because no depth buffer has been
    /// drawn for the view as it is now. The next update will test it, and may hide the object.
    uint32_t is_occlusion_left_out;
} heed_explanation;

/// Says why an object has its state in one view, using the current bounds, view and bands. Fills `explanation`, whose
/// `size` the caller has set. It does not take HEED_COMBINED.
/// Occlusion is tested against the last update's depth buffer. It is left out if the view's camera, resolution,
/// occlusion limit or layers have changed since. Hiding may lag, so `state` may be hidden while `last_state` is not.
/// Constant time, apart from the occlusion test and the search for the occluder.
HEED_API heed_result heed_world_explain(const heed_world* world, heed_view_id view, heed_object_id id,
                                        heed_explanation* explanation);
