#include "heed/base.h"

#define HEED_STRINGIFY(token) #token
#define HEED_VERSION_TEXT(major, minor, patch) HEED_STRINGIFY(major) "." HEED_STRINGIFY(minor) "." HEED_STRINGIFY(patch)

const char* heed_version(void) {
    return HEED_VERSION_TEXT(HEED_VERSION_MAJOR, HEED_VERSION_MINOR, HEED_VERSION_PATCH);
}

const char* heed_result_text(heed_result result) {
    static const char* const texts[] = {
        [HEED_OK] = "no error",
        [HEED_ERROR_NULL_POINTER] = "a required pointer is null; an array may be null only if its count is 0",
        [HEED_ERROR_OUT_OF_MEMORY] = "out of memory",
        [HEED_ERROR_STRUCT_SIZE] = "size must be the struct's sizeof, from this or an older version of heed",
        [HEED_ERROR_UNKNOWN_OPTION] = "an enum or flags field must hold a value that heed's headers define for it",
        [HEED_ERROR_UNSUPPORTED_KERNEL] =
            "kernel must be one that this CPU and build support: see heed_kernel_is_supported",
        [HEED_ERROR_INCOMPLETE_HOOKS] =
            "allocator and profiler must set both functions or neither, and workers both if worker_count > 1",
        [HEED_ERROR_NOT_FINITE] =
            "a coordinate, radius, angle, distance or matrix element must be finite, not NaN or infinite",
        [HEED_ERROR_INVERTED_BOUNDS] = "radius must be at least 0, and a box's min must not exceed its max on any axis",
        [HEED_ERROR_NO_POINTS] = "count must be at least 1 to enclose points",
        [HEED_ERROR_NO_BOUNDS] = "spheres or boxes must be set when count is above 0",
        [HEED_ERROR_ZERO_DIRECTION] =
            "target - position, up, a lens's axes and light_direction must have a length above 0",
        [HEED_ERROR_PARALLEL_UP] = "up must not be parallel to the view direction, target - position",
        [HEED_ERROR_LENS_AXES] = "a lens's right, up and forward must be perpendicular, with cosines within 0.001",
        [HEED_ERROR_FIELD_OF_VIEW] =
            "fov_y must be in (0, pi); aspect, width, height > 0; tan_left < tan_right; tan_bottom < tan_top",
        [HEED_ERROR_CLIP_DISTANCES] =
            "near_distance must be below far_distance, at least 0 in a lens, and above 0 in a perspective matrix",
        [HEED_ERROR_EMPTY_MATRIX] = "view_projection must define at least one frustum plane",
        [HEED_ERROR_UNBOUNDED_FRUSTUM] = "frustum must be bounded, with a finite far plane, to have corners",
        [HEED_ERROR_NO_CAMERA] =
            "camera.kind must be HEED_CAMERA_MATRIX or HEED_CAMERA_LENS for a frustum, occlusion or detail",
        [HEED_ERROR_CAMERA_AND_PLANES] = "plane_count must be 0 in a view that has a camera",
        [HEED_ERROR_TOO_MANY_PLANES] = "plane_count must be at most 16",
        [HEED_ERROR_MARGIN] = "margin must be finite and at least 0",
        [HEED_ERROR_DISTANCE_SCALE] = "distance_scale must be finite and at least 0",
        [HEED_ERROR_TOO_MANY_THRESHOLDS] = "bands.count must be at most 126 thresholds",
        [HEED_ERROR_THRESHOLD_ORDER] = "the thresholds in bands.distances must be at least 0 and strictly ascending",
        [HEED_ERROR_HYSTERESIS] = "bands.hysteresis[i] must be finite and at least 0",
        [HEED_ERROR_BAND_RANGE] = "filter.min_band must not exceed filter.max_band",
        [HEED_ERROR_INDEX_OUT_OF_RANGE] = "index must be below count, and a mesh's vertex indices below vertex_count",
        [HEED_ERROR_TOO_MANY_OBJECTS] =
            "a count, capacity or total must be at most 2^30, or 2^29 for pair_capacity and event_capacity",
        [HEED_ERROR_NO_SUCH_OBJECT] = "the object id is null or stale; it must name an object in the world",
        [HEED_ERROR_DUPLICATE_ID] = "ids must not contain the same id twice",
        [HEED_ERROR_NO_SUCH_VIEW] = "the view id is null or stale; it must name a view in the world",
        [HEED_ERROR_TOO_MANY_VIEWS] = "view_count must be from 1 to 256, and a world must have at most 256 views",
        [HEED_ERROR_NO_VIEW_EVENTS] = "the view must be added with HEED_VIEW_EVENTS in flags to have its own events",
        [HEED_ERROR_STALE_CURSOR] =
            "page.cursor is stale, since the storage changed after the previous page; zero it to restart",
        [HEED_ERROR_TWO_PERIODS] = "a rate must set period_frames or period_ns, not both",
        [HEED_ERROR_TIME_TOO_LONG] =
            "period_ns, frame_ns, game_ns, real_ns and work_ns must be at most 3.6e12 (one hour)",
        [HEED_ERROR_STRETCH] = "max_stretch must be from 1 to 1024",
        [HEED_ERROR_TOO_MANY_RATES] = "a scheduler's tasks must have at most 1024 distinct rates",
        [HEED_ERROR_NO_SUCH_TASK] = "the task id is null or stale; it must name a task in the scheduler",
        [HEED_ERROR_NO_SUCH_ITEM] =
            "the item id is null or stale; it must name an item that has not been pulled or cancelled",
        [HEED_ERROR_NO_WORLD] = "def.world must be set, and must not have been destroyed",
        [HEED_ERROR_NO_SUCH_CHANNEL] =
            "channel must be below the budget's channel count, and a leader's channel_mask must not be 0",
        [HEED_ERROR_TOO_MANY_CHANNELS] = "a budget must have at most 16 channels",
        [HEED_ERROR_CHANNEL_NAME] = "a channel's name must be at most 31 bytes, plus a null terminator",
        [HEED_ERROR_TIER_COUNT] = "tier_count must be from 1 to 8, and must not change after the channel is added",
        [HEED_ERROR_LAST_TIER_CAPPED] = "tiers[tier_count - 1].max_members must be 0",
        [HEED_ERROR_INCUMBENT_BIAS] = "incumbent_bias must be from 0 to 1",
        [HEED_ERROR_DEMOTION_WAIT] = "max_demotion_wait must be at most 1000 frames",
        [HEED_ERROR_NOT_A_MEMBER] = "the object id must name a member of the budget",
        [HEED_ERROR_ALREADY_A_MEMBER] = "the object id must not already name a member of the budget",
        [HEED_ERROR_LEADER_CYCLE] = "leader must not be one of ids, or follow one of them",
        [HEED_ERROR_RESOLUTION] =
            "resolution.width and resolution.height must both be from 1 to 8192, or both 0 where optional",
        [HEED_ERROR_OTHER_VIEW] = "depth_buffer must be drawn for this camera, resolution, occlusion_limit and layers",
        [HEED_ERROR_INDEX_SIZE] = "index_size must be 2 or 4",
        [HEED_ERROR_TOO_MANY_TRIANGLES] = "triangle_count must be at most 2^24",
        [HEED_ERROR_NO_SUCH_MESH] = "the mesh id is null or stale; it must name a mesh in the scene",
        [HEED_ERROR_NO_SUCH_OCCLUDER] = "the occluder id is null or stale; it must name an occluder in the scene",
        [HEED_ERROR_BUFFER_TOO_SMALL] = "count must be at least the depth buffer's width * height",
        [HEED_ERROR_NOT_AFFINE] =
            "transform must be affine and not transposed: m[3], m[7] and m[11] must be 0, and m[15] must be 1",
        [HEED_ERROR_STRIDE] = "a stride must be 0, or at least the size of an element in bytes",
        [HEED_ERROR_ROW_SHAPE] =
            "an object that has a row must keep its shape: sphere calls take spheres, and box calls boxes",
        [HEED_ERROR_NO_SUCH_OBSERVER] = "the observer id is null or stale; it must name an observer in the interest",
        [HEED_ERROR_TOO_MANY_OBSERVERS] = "observer_capacity and the number of observers must be at most 2^20",
        [HEED_ERROR_TOO_MANY_INTERESTS] = "a world must have at most 8 interests",
        [HEED_ERROR_WEIGHT] = "a weight must be 0, or from 0.001 to 1000",
        [HEED_ERROR_DETAIL_BIAS] = "detail_bias must be finite and above 0",
        [HEED_ERROR_TOO_MANY_TABLES] = "count must be at most 65535 detail tables",
        [HEED_ERROR_LEVEL_COUNT] = "a detail table's level_count must be from 1 to 16",
        [HEED_ERROR_SIZE_ORDER] = "a detail table's sizes must be finite, at least 0 and strictly descending",
        [HEED_ERROR_DRAW_DISTANCE] = "a detail table's max_distance must be at least 0",
        [HEED_ERROR_LEVEL_BLEND] =
            "a detail table's hysteresis must be in [0, 1), its fade finite and at least 0, and one of them 0",
        [HEED_ERROR_CHANNEL_ORDER] = "ticks_with and runs_with must each be an earlier channel or HEED_NO_CHANNEL",
        [HEED_ERROR_SWITCH_SIZE] = "switch_size must be at least 0, and not NaN",
        [HEED_ERROR_PROXY_CYCLE] = "proxy must not be one of children, or be nested below one of them",
        [HEED_ERROR_FADE_DURATION] =
            "durations_ns must have one entry for each table: at most 3.6e12 (one hour), and 0 if the table has a fade",
        [HEED_ERROR_LIGHT_RANGE] = "light.range must be at least 0, and light.softness finite and at least 0",
        [HEED_ERROR_LIGHT_DIRECTION] =
            "light.direction must not be zero unless the view's camera is orthographic or has a finite eye",
    };
    return (size_t)result < sizeof texts / sizeof texts[0] ? texts[result] : "unknown result";
}
