// Results, hooks, the version and the choice of kernel. Every function here takes constant time and is thread safe.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(HEED_BUILDING_SHARED)
#define HEED_EXPORT __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define HEED_EXPORT __attribute__((visibility("default")))
#else
#define HEED_EXPORT
#endif

#ifdef __cplusplus
#define HEED_API extern "C" HEED_EXPORT
#else
#define HEED_API HEED_EXPORT
#endif

#define HEED_VERSION_MAJOR 0
#define HEED_VERSION_MINOR 3
#define HEED_VERSION_PATCH 0

/// The version of the linked library as "major.minor.patch". The string is static.
HEED_API const char* heed_version(void);

/// Why a call was rejected. A rejected call changes nothing. The numbers are stable, and new ones go at the end.
typedef enum heed_result {
    HEED_OK = 0,
    HEED_ERROR_NULL_POINTER,
    HEED_ERROR_OUT_OF_MEMORY,
    HEED_ERROR_STRUCT_SIZE,
    HEED_ERROR_UNKNOWN_OPTION,
    HEED_ERROR_UNSUPPORTED_KERNEL,
    HEED_ERROR_INCOMPLETE_HOOKS,
    HEED_ERROR_NOT_FINITE,
    HEED_ERROR_INVERTED_BOUNDS,
    HEED_ERROR_NO_POINTS,
    HEED_ERROR_NO_BOUNDS,
    HEED_ERROR_ZERO_DIRECTION,
    HEED_ERROR_PARALLEL_UP,
    HEED_ERROR_LENS_AXES,
    HEED_ERROR_FIELD_OF_VIEW,
    HEED_ERROR_CLIP_DISTANCES,
    HEED_ERROR_EMPTY_MATRIX,
    HEED_ERROR_UNBOUNDED_FRUSTUM,
    HEED_ERROR_NO_CAMERA,
    HEED_ERROR_CAMERA_AND_PLANES,
    HEED_ERROR_TOO_MANY_PLANES,
    HEED_ERROR_MARGIN,
    HEED_ERROR_DISTANCE_SCALE,
    HEED_ERROR_TOO_MANY_THRESHOLDS,
    HEED_ERROR_THRESHOLD_ORDER,
    HEED_ERROR_HYSTERESIS,
    HEED_ERROR_BAND_RANGE,
    HEED_ERROR_INDEX_OUT_OF_RANGE,
    HEED_ERROR_TOO_MANY_OBJECTS,
    HEED_ERROR_NO_SUCH_OBJECT,
    HEED_ERROR_DUPLICATE_ID,
    HEED_ERROR_NO_SUCH_VIEW,
    HEED_ERROR_TOO_MANY_VIEWS,
    HEED_ERROR_NO_VIEW_EVENTS,
    HEED_ERROR_STALE_CURSOR,
    HEED_ERROR_TWO_PERIODS,
    HEED_ERROR_TIME_TOO_LONG,
    HEED_ERROR_STRETCH,
    HEED_ERROR_TOO_MANY_RATES,
    HEED_ERROR_NO_SUCH_TASK,
    HEED_ERROR_NO_SUCH_ITEM,
    HEED_ERROR_NO_WORLD,
    HEED_ERROR_NO_SUCH_CHANNEL,
    HEED_ERROR_TOO_MANY_CHANNELS,
    HEED_ERROR_CHANNEL_NAME,
    HEED_ERROR_TIER_COUNT,
    HEED_ERROR_LAST_TIER_CAPPED,
    HEED_ERROR_INCUMBENT_BIAS,
    HEED_ERROR_DEMOTION_WAIT,
    HEED_ERROR_NOT_A_MEMBER,
    HEED_ERROR_ALREADY_A_MEMBER,
    HEED_ERROR_LEADER_CYCLE,
    HEED_ERROR_RESOLUTION,
    HEED_ERROR_OTHER_VIEW,
    HEED_ERROR_INDEX_SIZE,
    HEED_ERROR_TOO_MANY_TRIANGLES,
    HEED_ERROR_NO_SUCH_MESH,
    HEED_ERROR_NO_SUCH_OCCLUDER,
    HEED_ERROR_BUFFER_TOO_SMALL,
    HEED_ERROR_NOT_AFFINE,
    HEED_ERROR_STRIDE,
    HEED_ERROR_ROW_SHAPE,
    HEED_ERROR_NO_SUCH_OBSERVER,
    HEED_ERROR_TOO_MANY_OBSERVERS,
    HEED_ERROR_TOO_MANY_INTERESTS,
    HEED_ERROR_WEIGHT,
    HEED_ERROR_DETAIL_BIAS,
    HEED_ERROR_TOO_MANY_TABLES,
    HEED_ERROR_LEVEL_COUNT,
    HEED_ERROR_SIZE_ORDER,
    HEED_ERROR_DRAW_DISTANCE,
    HEED_ERROR_LEVEL_BLEND,
    HEED_ERROR_CHANNEL_ORDER,
    HEED_ERROR_SWITCH_SIZE,
    HEED_ERROR_PROXY_CYCLE,
    HEED_ERROR_FADE_DURATION,
    HEED_ERROR_LIGHT_RANGE,
    HEED_ERROR_LIGHT_DIRECTION,
} heed_result;

/// The cause as a phrase for a log. It names the field and its valid range, as in "index_size must be 2 or 4". The
/// string is static, and its wording may change between versions.
HEED_API const char* heed_result_text(heed_result result);

// Defs, views and stats begin with their size, so that later versions can append fields. If one comes from an older
// header, the library uses defaults for the fields that it lacks, and never reads or writes past its end.

// A stride is the number of bytes from one element of an array to the next. A stride of 0 does not mean packed: it
// repeats the first element. Any other stride must be at least the size of an element. A stride applies to one array
// only, and a call's other arrays, such as ids and user data, are packed.

/// The maximum number of objects that one call, group or world takes. Schedulers and queues have the same limit.
#define HEED_MAX_OBJECTS (1u << 30)

/// The longest period, duration or frame time that any call takes: one hour.
#define HEED_MAX_PERIOD_NS 3600000000000u

/// Where memory comes from. If both functions are null, heed uses malloc and free.
/// They are called only on the thread that called heed, and blocks need no particular alignment.
typedef struct heed_allocator {
    /// Returns `size` bytes, or null, which the call reports as HEED_ERROR_OUT_OF_MEMORY.
    void* (*allocate)(size_t size, void* context);
    /// `size` is what `allocate` was asked for.
    void (*release)(void* memory, size_t size, void* context);
    void* context;
} heed_allocator;

typedef void heed_work(void* argument);

/// The host's job system. With `worker_count` below 2, heed stays on the calling thread.
/// In each parallel step, an update enqueues up to `worker_count - 1` shares of work, does one itself, and then waits.
typedef struct heed_workers {
    /// Arranges for `task(argument)` to run once, on any thread. Returns a handle for `wait`, which may be null.
    void* (*enqueue)(heed_work* task, void* argument, void* context);
    /// Returns once that task has finished and its writes are visible to the calling thread.
    void (*wait)(void* handle, void* context);
    void* context;
    /// Threads that can work at once, the calling one included. heed uses 32 at most.
    uint32_t worker_count;
    uint32_t reserved;
} heed_workers;

/// The host's profiler, or none if both functions are null. Zones nest, and begin and end on the thread that called
/// heed. Names are static strings, and `end` gets the same pointer that `begin` did. Neither function may call heed.
typedef struct heed_profiler {
    void (*begin)(const char* name, void* context);
    void (*end)(const char* name, void* context);
    void* context;
} heed_profiler;

/// A version of heed's inner loops for one instruction set. All give the same results, bit for bit.
typedef enum heed_kernel {
    HEED_KERNEL_BEST = 0, ///< The fastest that this CPU runs.
    HEED_KERNEL_SCALAR,
    HEED_KERNEL_SSE2,
    HEED_KERNEL_AVX2,
    HEED_KERNEL_NEON,
    HEED_KERNEL_WASM,   ///< WebAssembly's 128-bit SIMD.
    HEED_KERNEL_AVX512, ///< With VBMI2: Intel from Ice Lake on, and AMD from Zen 4.
} heed_kernel;

/// What HEED_KERNEL_BEST stands for on this CPU.
HEED_API heed_kernel heed_best_kernel(void);

/// Whether this build holds the kernel and this CPU runs it.
HEED_API bool heed_kernel_is_supported(heed_kernel kernel);

/// "scalar", "SSE2", "AVX2", "NEON", "wasm SIMD", "AVX-512", "best" or "unknown". The string is static.
HEED_API const char* heed_kernel_name(heed_kernel kernel);
