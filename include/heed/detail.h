// Levels of detail by size on screen, and the lists that a renderer draws from. They are for presentation alone, and
// never change a state, a band, an event or a tier. But tables reorder a world's storage, which may change the update
// in which occlusion hides an object, within the lag that heed_world_update allows. Calls that take a const list may
// run at the same time, and any other call needs the list to itself.
#pragma once

#include "heed/cull.h"

// ---- Tables ----

#define HEED_MAX_LEVELS 16

/// The table index of an object that has no table. Whenever it is visible, it is drawn at level 0. So is an object
/// whose index is past the list's last table.
#define HEED_NO_TABLE 0xFFFFu

/// The levels of detail that some objects share, as in Unity's LODGroup.
/// An object's size is the fraction of the view's height that its bounding sphere would fill in the middle of the view.
/// That is r / (d * tan(fov_y / 2)), or 2r / height under an orthographic camera, and it is multiplied by the view's
/// `detail_bias`. r is a sphere's radius or half of a box's diagonal. d is the distance from the camera to the centre,
/// so turning the camera changes no size.
typedef struct heed_detail_table {
    /// From 1 to HEED_MAX_LEVELS.
    uint32_t level_count;
    /// The smallest size at which each level is used: finite, strictly descending and at least 0. An object smaller
    /// than the last is not drawn.
    float sizes[HEED_MAX_LEVELS];
    /// An object that is farther than this from the view's reference point is not drawn. As for bands, the distance is
    /// to the nearest point of the bounds and leaves out `ignore_axis`, but no `distance_scale` applies. 0 is no limit.
    float max_distance;
    /// An object leaves level i for a coarser one only once its size is below sizes[i] * (1 - hysteresis). At least 0
    /// and below 1. It needs the object's last level, so it works only in a world.
    float hysteresis;
    /// The next level blends in as an object's size falls from sizes[i] * (1 + fade), or from sizes[i - 1] if that is
    /// less, to sizes[i]. From max_distance / (1 + fade) on, an object also passes through its remaining levels, and
    /// has faded out at `max_distance`. Finite and at least 0. A table cannot have both hysteresis and this fade,
    /// but it can fade in time instead: see heed_draw_list_set_fade_durations.
    float fade;
} heed_detail_table;

// ---- Draw lists ----

/// Holds the tables, and the result of the last call that filled it.
typedef struct heed_draw_list heed_draw_list;

/// Start from heed_default_draw_list_def.
typedef struct heed_draw_list_def {
    uint32_t size;
    /// How many drawn objects to reserve memory for. A call that draws more allocates. docs/limits.md has the memory
    /// costs.
    uint32_t capacity;
    heed_allocator allocator;
    /// If nonzero, a world also lists each drawn object's user data: see heed_draw_list_get_user_data.
    uint32_t has_user_data;
    uint32_t reserved;
} heed_draw_list_def;

/// Writes the defaults into a def of `size` bytes.
HEED_API void heed_draw_list_def_init(heed_draw_list_def* def, size_t size);

static inline heed_draw_list_def heed_default_draw_list_def(void) {
    heed_draw_list_def def;
    heed_draw_list_def_init(&def, sizeof def);
    return def;
}

/// The caller owns the new list, which has no tables, and frees it with heed_draw_list_destroy.
HEED_API heed_result heed_draw_list_create(const heed_draw_list_def* def, heed_draw_list** list);

/// Accepts null.
HEED_API void heed_draw_list_destroy(heed_draw_list* list);

/// Replaces the list's tables with copies of these, up to 65,535. None of them has a fade duration. Linear in
/// `count`, and it may allocate.
HEED_API heed_result heed_draw_list_set_tables(heed_draw_list* list, const heed_detail_table* tables, uint32_t count);

/// Makes tables fade in time, in heed_world_cull_to_draws. An object then takes its table's duration to change level,
/// to appear or to disappear, even if the camera stops. The other calls ignore durations.
/// `count` must be the list's number of tables. A duration is at most HEED_MAX_PERIOD_NS, and 0 means no timed fade. It
/// must be 0 for a table that has a `fade`. Linear in `count`, and it may allocate.
HEED_API heed_result heed_draw_list_set_fade_durations(heed_draw_list* list, const uint64_t* durations_ns,
                                                       uint32_t count);

/// Gives the time since the list's last heed_world_cull_to_draws, by which the next one advances its timed fades. It is
/// at most HEED_MAX_PERIOD_NS, and 0 pauses them. Constant time.
/// Call it in every frame, since one that is given no time does not fade.
HEED_API heed_result heed_draw_list_set_frame_time(heed_draw_list* list, uint64_t frame_ns);

/// For a camera cut: the next heed_world_cull_to_draws ends every timed fade, and starts none. It does so by itself if
/// the camera suddenly zooms, or jumps by a large part of the distance to what it draws. Constant time.
HEED_API heed_result heed_draw_list_snap(heed_draw_list* list);

/// How a batch's objects are blended, each by its own fade from 0 to 1. Only proxies and timed fades cause the last
/// two.
typedef enum heed_fade_kind {
    HEED_FADE_NONE = 0,
    /// The batch's level has the weight 1 - fade, and the next level, if there is one, has the weight fade.
    HEED_FADE_TO_NEXT_LEVEL,
    /// The batch's level has the weight 1 - fade, and no other level is drawn.
    HEED_FADE_OUT,
    /// The batch's level has the weight fade, and no other level is drawn.
    HEED_FADE_IN,
} heed_fade_kind;

/// Objects that are drawn with the same mesh or, while they fade, with the same two meshes.
typedef struct heed_draw_batch {
    /// The batch's range in the `indices` and `fades` of heed_draws. It is never empty.
    uint32_t first, count;
    /// The table's index, or HEED_NO_TABLE.
    uint16_t table;
    uint8_t level;
    /// A heed_fade_kind, so nonzero if the objects are fading.
    uint8_t is_fading;
} heed_draw_batch;

typedef struct heed_draws {
    /// Sorted by table and then by level. At each level, the batch that fades to the next comes after the other. The
    /// batches of HEED_FADE_OUT and then of HEED_FADE_IN follow all of those, in the same order.
    const heed_draw_batch* batches;
    /// From heed_cull_to_draws, these are indices into the caller's array, ascending in each batch. From a world they
    /// are the objects' slots, in a repeatable but unspecified order.
    const uint32_t* indices;
    /// Parallel to `indices`. In a fading batch, each is from 0 to 1: see heed_fade_kind. In other batches they are
    /// unspecified.
    const float* fades;
    uint32_t batch_count, count;
} heed_draws;

/// What the list was last filled with. A call that is rejected leaves that as it is. Constant time.
/// The list owns the arrays, which stay valid until it is filled again.
HEED_API heed_draws heed_draw_list_get(const heed_draw_list* list);

/// The same for `views[view_index]` of heed_world_cull_to_draws, or no draws if there was no such view. The other calls
/// fill view 0, which is also what heed_draw_list_get gives.
HEED_API heed_draws heed_draw_list_get_view(const heed_draw_list* list, uint32_t view_index);

/// The user data of a view's draws, parallel to its `indices` and valid for as long. It is null unless the list has
/// `has_user_data` and a world filled that view. Constant time.
HEED_API const uint64_t* heed_draw_list_get_user_data(const heed_draw_list* list, uint32_t view_index);

/// Culls as heed_cull_to_indices does, and fills the list with the visible objects that are large and near enough.
/// `table_indices` says which of the list's tables each object uses, and `stats` may be null.
/// Sizes and draw distances are measured from `detail_view`, which must have a camera. Null means `view`. When `view`
/// is a shadow view, pass the main view, so that each shadow uses the same level as its caster.
/// An object that has both a sphere and a box takes its size from the sphere. Bounds with a NaN and inverted boxes get
/// level 0. Linear in the number of objects.
HEED_API heed_result heed_cull_to_draws(const heed_view* view, const heed_view* detail_view, const heed_cull_def* def,
                                        const uint16_t* table_indices, size_t table_stride, heed_draw_list* list,
                                        heed_cull_stats* stats);
