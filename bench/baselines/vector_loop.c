// The vector loops: plain C with no branch per object, in the fastest of the forms tried with GCC and Clang.
// Each works on whole blocks, in several short passes, so that every pass vectorises and keeps its values in registers.
#include "baselines/culling.h"

#include <math.h>
#include <string.h>

static inline float max_float(float a, float b) {
    return a > b ? a : b;
}

static inline uint64_t load_word(const void* bytes) {
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

static inline float compute_plane_distance(heed_plane plane, float x, float y, float z) {
    // With the offset first, this is three fused multiply-adds.
    return plane.offset + plane.normal.x * x + plane.normal.y * y + plane.normal.z * z;
}

static inline bool touches_frustum(const heed_frustum* frustum, float x, float y, float z, float radius) {
    float beyond = compute_plane_distance(frustum->planes[0], x, y, z);
    for (int p = 1; p < 6; p++) {
        beyond = max_float(beyond, compute_plane_distance(frustum->planes[p], x, y, z));
    }
    return beyond <= radius;
}

// ---- Lists ----

/// The positions of each byte's set bits.
static alignas(32) uint32_t bit_positions[256][8];

__attribute__((constructor)) static void tabulate_bit_positions(void) {
    for (uint32_t byte = 0; byte < 256; byte++) {
        for (uint32_t bits = byte, count = 0; bits != 0; bits &= bits - 1) {
            bit_positions[byte][count++] = (uint32_t)__builtin_ctz(bits);
        }
    }
}

/// Appends the indices of a block's flags that are 1, and returns the list's new end.
static inline uint32_t* append_flagged(const uint8_t* flags, uint32_t first, uint32_t* restrict end) {
    for (uint32_t i = 0; i < BLOCK; i += 8) {
        // The product gathers the low bits of eight bytes in its top byte.
        uint32_t byte = (uint32_t)(load_word(flags + i) * 0x0102040810204080u >> 56);
        // Left as a loop, this becomes one vector addition and one store.
#pragma GCC unroll 1
        for (int k = 0; k < 8; k++) {
            end[k] = first + i + bit_positions[byte][k];
        }
        end += __builtin_popcount(byte);
    }
    return end;
}

static uint32_t count_without_padding(const uint32_t* indices, const uint32_t* end, uint32_t count) {
    while (end > indices && end[-1] >= count) {
        end--;
    }
    return (uint32_t)(end - indices);
}

uint32_t vector_cull_spheres(const void* bounds, uint32_t count, const camera_pose* camera,
                             uint32_t* restrict indices) {
    const heed_frustum frustum = camera->frustum;
    uint32_t* end = indices;
    for (uint32_t first = 0; first < count; first += BLOCK) {
        const heed_sphere* s = (const heed_sphere*)bounds + first;
        alignas(64) uint8_t flags[BLOCK];
        for (size_t i = 0; i < BLOCK; i++) {
            flags[i] = touches_frustum(&frustum, s[i].center.x, s[i].center.y, s[i].center.z, s[i].radius);
        }
        end = append_flagged(flags, first, end);
    }
    return count_without_padding(indices, end, count);
}

/// Splits a block of boxes into six columns. GCC vectorises loads with a stride of 2 or 3 but not 6, so this takes
/// one of each. Which order is faster depends on the instruction set, by a quarter either way.
static inline void transpose_boxes(const heed_box* boxes, float columns[restrict 6][BLOCK]) {
#ifdef __AVX512F__
    for (size_t i = 0; i < BLOCK; i++) {
        for (size_t k = 0; k < 3; k++) {
            uint64_t pair = load_word((const char*)&boxes[i] + k * sizeof pair);
            uint32_t low = (uint32_t)pair, high = (uint32_t)(pair >> 32);
            memcpy(&columns[2 * k][i], &low, sizeof low);
            memcpy(&columns[2 * k + 1][i], &high, sizeof high);
        }
    }
#else
    const float* floats = (const float*)boxes;
    alignas(64) float corners[3][2 * BLOCK];
    for (size_t i = 0; i < 2 * BLOCK; i++) {
        for (size_t axis = 0; axis < 3; axis++) {
            corners[axis][i] = floats[3 * i + axis];
        }
    }
    for (size_t i = 0; i < BLOCK; i++) {
        for (size_t axis = 0; axis < 3; axis++) {
            columns[axis][i] = corners[axis][2 * i];
            columns[axis + 3][i] = corners[axis][2 * i + 1];
        }
    }
#endif
}

uint32_t vector_cull_boxes(const void* bounds, uint32_t count, const camera_pose* camera, uint32_t* restrict indices) {
    const heed_frustum frustum = camera->frustum;
    // Each plane tests the corner that is farthest inside it, so it picks its three columns once for all boxes.
    alignas(64) float columns[6][BLOCK];
    const float *x[6], *y[6], *z[6];
    for (int p = 0; p < 6; p++) {
        heed_vec3 normal = frustum.planes[p].normal;
        x[p] = columns[normal.x < 0 ? 3 : 0];
        y[p] = columns[normal.y < 0 ? 4 : 1];
        z[p] = columns[normal.z < 0 ? 5 : 2];
    }
    uint32_t* end = indices;
    for (uint32_t first = 0; first < count; first += BLOCK) {
        transpose_boxes((const heed_box*)bounds + first, columns);
        alignas(64) uint8_t flags[BLOCK];
        for (size_t i = 0; i < BLOCK; i++) {
            float beyond = compute_plane_distance(frustum.planes[0], x[0][i], y[0][i], z[0][i]);
            for (int p = 1; p < 6; p++) {
                beyond = max_float(beyond, compute_plane_distance(frustum.planes[p], x[p][i], y[p][i], z[p][i]));
            }
            flags[i] = beyond <= 0;
        }
        end = append_flagged(flags, first, end);
    }
    return count_without_padding(indices, end, count);
}

// ---- States and events ----
// A classification holds this frame's result for an object, before hysteresis: the farthest band that it may be in, in
// bits 0 and 1, the nearest in bits 2 and 3, and HEED_STATE_VISIBLE. Packed so, it is narrowed from 32 bits to 8 only
// once.

static_assert(FIELD_THRESHOLDS <= 3, "a classification has two bits for a band");
static_assert(BLOCK <= 64 * 8, "one word has a bit for every eight states of a block");

static inline uint32_t count_threshold(uint32_t classification, float distance, float inner, float outer) {
    classification = distance > inner ? classification + 1 : classification;
    return distance > outer ? classification + 4 : classification;
}

static inline heed_state next_state(heed_state previous, uint8_t classification) {
    uint8_t farthest = classification & 3, nearest = classification >> 2 & 3, band = previous & HEED_STATE_BAND_MASK;
    band = band > farthest ? farthest : band;
    band = band < nearest ? nearest : band;
    return band | (classification & HEED_STATE_VISIBLE);
}

/// Stores a block's new states, with an event for each that differs. Few do, so they are sought eight at a time.
static inline void commit_block(baseline_loop* loop, uint32_t first, const heed_state* restrict next) {
    heed_state* states = loop->states + first;
    uint64_t changed_words = 0;
    for (uint64_t word = 0; word < BLOCK / 8; word++) {
        changed_words |= (uint64_t)(load_word(states + 8 * word) != load_word(next + 8 * word)) << word;
    }
    for (; changed_words != 0; changed_words &= changed_words - 1) {
        uint32_t start = 8 * (uint32_t)__builtin_ctzll(changed_words);
        uint64_t differences = load_word(states + start) ^ load_word(next + start);
        do {
            uint32_t byte = (uint32_t)__builtin_ctzll(differences) / 8, i = start + byte;
            loop->events[loop->event_count++] = (heed_group_event){first + i, {states[i], next[i], 0, 0}};
            differences &= ~(UINT64_C(0xFF) << 8 * byte);
        } while (differences != 0);
    }
    memcpy(states, next, BLOCK);
}

static inline void commit_classifications(baseline_loop* loop, uint32_t first, const uint32_t* classifications) {
    const heed_state* states = loop->states + first;
    alignas(64) heed_state next[BLOCK];
    for (size_t i = 0; i < BLOCK; i++) {
        next[i] = next_state(states[i], (uint8_t)classifications[i]);
    }
    commit_block(loop, first, next);
}

static void drop_padding_events(baseline_loop* loop) {
    while (loop->event_count > 0 && loop->events[loop->event_count - 1].index >= loop->scene->count) {
        loop->event_count--;
    }
}

static inline uint32_t classify_distance(const field* scene, uint32_t classification, float distance) {
    for (int t = 0; t < FIELD_THRESHOLDS; t++) {
        classification = count_threshold(classification, distance, scene->thresholds[t], get_outer_threshold(scene, t));
    }
    return classification;
}

void run_vector_loop(void* loop, const camera_pose* camera) {
    // Local copies stay in registers while bytes are written.
    baseline_loop own = *(baseline_loop*)loop;
    const field scene = *own.scene;
    const heed_frustum frustum = camera->frustum;
    const heed_vec3 eye = camera->view.reference;
    own.event_count = 0;
    for (uint32_t first = 0; first < scene.count; first += BLOCK) {
        const heed_sphere* s = scene.spheres + first;
        alignas(64) uint32_t classifications[BLOCK];
        for (size_t i = 0; i < BLOCK; i++) {
            float x = s[i].center.x, y = s[i].center.y, z = s[i].center.z, radius = s[i].radius;
            uint32_t classification = touches_frustum(&frustum, x, y, z, radius) ? HEED_STATE_VISIBLE : 0;
            classifications[i] =
                classify_distance(&scene, classification, sqrtf(squared_distance(eye, x, y, z)) - radius);
        }
        commit_classifications(&own, first, classifications);
    }
    drop_padding_events(&own);
    *(baseline_loop*)loop = own;
}

// ---- Many players ----

typedef struct sphere_columns {
    alignas(64) float x[BLOCK], y[BLOCK], z[BLOCK], radius[BLOCK];
} sphere_columns;

static inline void transpose_spheres(const heed_sphere* spheres, sphere_columns* restrict block) {
    for (size_t i = 0; i < BLOCK; i++) {
        block->x[i] = spheres[i].center.x;
        block->y[i] = spheres[i].center.y;
        block->z[i] = spheres[i].center.z;
        block->radius[i] = spheres[i].radius;
    }
}

void run_players_loop(baseline_loop* loop, const heed_vec3* players, uint32_t player_count, uint8_t* restrict bands) {
    baseline_loop own = *loop;
    const field scene = *own.scene;
    own.event_count = 0;
    for (uint32_t first = 0; first < scene.count; first += BLOCK) {
        sphere_columns block;
        transpose_spheres(scene.spheres + first, &block);
        // Squaring each object's thresholds once spares every player a square root.
        alignas(64) float inner[FIELD_THRESHOLDS][BLOCK], outer[FIELD_THRESHOLDS][BLOCK];
        for (int t = 0; t < FIELD_THRESHOLDS; t++) {
            for (size_t i = 0; i < BLOCK; i++) {
                float near = scene.thresholds[t] + block.radius[i],
                      far = get_outer_threshold(&scene, t) + block.radius[i];
                inner[t][i] = near * near;
                outer[t][i] = far * far;
            }
        }
        alignas(64) heed_state next[BLOCK];
        memset(next, 0xFF, sizeof next);
        for (uint32_t p = 0; p < player_count; p++, bands += BLOCK) {
            const heed_vec3 player = players[p];
            alignas(64) uint32_t classifications[BLOCK];
            for (size_t i = 0; i < BLOCK; i++) {
                float squared = squared_distance(player, block.x[i], block.y[i], block.z[i]);
                uint32_t classification = HEED_STATE_VISIBLE;
                for (int t = 0; t < FIELD_THRESHOLDS; t++) {
                    classification = count_threshold(classification, squared, inner[t][i], outer[t][i]);
                }
                classifications[i] = classification;
            }
            for (size_t i = 0; i < BLOCK; i++) {
                bands[i] = next_state(bands[i], (uint8_t)classifications[i]);
                next[i] = bands[i] < next[i] ? bands[i] : next[i];
            }
        }
        commit_block(&own, first, next);
    }
    drop_padding_events(&own);
    *loop = own;
}

void run_nearest_player_loop(baseline_loop* loop, const heed_vec3* players, uint32_t player_count) {
    baseline_loop own = *loop;
    const field scene = *own.scene;
    own.event_count = 0;
    for (uint32_t first = 0; first < scene.count; first += BLOCK) {
        sphere_columns block;
        transpose_spheres(scene.spheres + first, &block);
        alignas(64) float nearest[BLOCK];
        for (size_t i = 0; i < BLOCK; i++) {
            nearest[i] = INFINITY;
        }
        for (uint32_t p = 0; p < player_count; p++) {
            const heed_vec3 player = players[p];
            for (size_t i = 0; i < BLOCK; i++) {
                float squared = squared_distance(player, block.x[i], block.y[i], block.z[i]);
                nearest[i] = squared < nearest[i] ? squared : nearest[i];
            }
        }
        alignas(64) uint32_t classifications[BLOCK];
        for (size_t i = 0; i < BLOCK; i++) {
            classifications[i] = classify_distance(&scene, HEED_STATE_VISIBLE, sqrtf(nearest[i]) - block.radius[i]);
        }
        commit_classifications(&own, first, classifications);
    }
    drop_padding_events(&own);
    *loop = own;
}
