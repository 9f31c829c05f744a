// Entities are sorted by cell into parallel arrays, so an observer's circle is one span of them in each row of cells.
// An observer keeps its spans and a state for each entity in them. In the next tick it copies those into a scratch
// array, where each entity finds its state under the index that it had in the last sort. Sends follow heed's rules.
#include "heed/heed.h"

extern "C" {
#include "baselines/culling.h"
#include "baselines/interest.h"
}

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <numeric>
#include <vector>

namespace {

/// The fastest of widths from 4 to 16 m and depths from 16 to 54 m.
constexpr float CELL_WIDTH = 8, CELL_DEPTH = 32;
/// Scans run on to a multiple of this, so that they have no scalar tail.
constexpr uint32_t LANES = 16;
/// A state has the band, whether the entity has been sent, and the tick of its last send. BAND_OUT is out of the set.
constexpr int32_t BAND_MASK = 3, SENT = 4, TICK_STEP = 8, TICK_MASK = 0xFFF8;
constexpr uint32_t MAX_COUNTED_KEYS = 128;

struct span {
    uint32_t first, count;
};

struct observer_set {
    std::vector<span> spans;
    std::vector<uint16_t> states;
    uint32_t count = 0;
    /// For updates and for arrivals: a little under the priority at which the last packet was full.
    float cutoffs[2] = {};
};

} // namespace

struct grid_baseline {
    const server_scene* scene;
    uint32_t count = scene->entities.count;
    float half_side = scene->entities.side / 2;
    int columns = static_cast<int>(2 * half_side / CELL_WIDTH) + 1,
        rows = static_cast<int>(2 * half_side / CELL_DEPTH) + 1;
    std::vector<uint32_t> cell_starts, cells;
    // By index in the sorted order.
    std::vector<float> xs, ys, zs, radii, weights;
    std::vector<uint32_t> entities, last_entities, last_indices, byte_counts;
    std::vector<uint16_t> last_states;
    // By candidate of one observer. An arrival's priority is negated.
    std::vector<float> distances, priorities;
    std::vector<uint32_t> candidates;
    std::vector<uint16_t> previous_states;
    std::vector<uint8_t> flags;
    std::vector<uint64_t> keys, sorted_keys;
    std::vector<span> spans;
    std::vector<observer_set> sets;
    std::vector<pair_event> events;
    send_totals totals = {};

    explicit grid_baseline(const server_scene* source_scene)
        : scene(source_scene), cell_starts(columns * rows + 2), cells(count), xs(count + 2 * LANES), ys(xs), zs(xs),
          radii(xs), weights(xs), entities(count), last_entities(count), last_indices(xs.size()), byte_counts(count),
          last_states(count, BAND_OUT), distances(xs), priorities(xs), candidates(xs.size()),
          previous_states(xs.size()), flags(xs.size()), keys(count), sorted_keys(count),
          sets(source_scene->observer_count) {
        std::iota(entities.begin(), entities.end(), 0);
    }

    int get_column(float x) const {
        return std::clamp(static_cast<int>((x + half_side) * (1 / CELL_WIDTH)), 0, columns - 1);
    }

    int get_row(float z) const {
        return std::clamp(static_cast<int>((z + half_side) * (1 / CELL_DEPTH)), 0, rows - 1);
    }

    void sort() {
        const heed_sphere* spheres = scene->entities.spheres;
        uint32_t total = count;
#pragma omp simd
        for (size_t i = 0; i < total; i++) {
            cells[i] = get_row(spheres[i].center.z) * columns + get_column(spheres[i].center.x);
        }
        std::fill(cell_starts.begin(), cell_starts.end(), 0);
        for (uint32_t cell : cells) {
            cell_starts[cell + 2]++;
        }
        std::partial_sum(cell_starts.begin(), cell_starts.end(), cell_starts.begin());
        // Going by the last order writes the arrays almost in sequence.
        entities.swap(last_entities);
        for (uint32_t last_index = 0; last_index < total; last_index++) {
            uint32_t entity = last_entities[last_index], index = cell_starts[cells[entity] + 1]++;
            heed_sphere sphere = spheres[entity];
            entities[index] = entity;
            last_indices[index] = last_index;
            xs[index] = sphere.center.x;
            ys[index] = sphere.center.y;
            zs[index] = sphere.center.z;
            radii[index] = sphere.radius;
            weights[index] = scene->payloads[entity].weight;
            byte_counts[index] = scene->payloads[entity].bytes;
        }
    }

    /// Lists the spans that hold what is in range or may just have walked out of it, and returns their total length.
    uint32_t find_candidates(heed_vec3 eye) {
        float extent = get_interest_range(scene) + MAX_RELATIVE_STEP + MAX_ENTITY_RADIUS;
        uint32_t found = 0;
        spans.clear();
        for (int row = get_row(eye.z - extent), last_row = get_row(eye.z + extent); row <= last_row; row++) {
            float middle = (static_cast<float>(row) + 0.5f) * CELL_DEPTH - half_side;
            float gap = std::max(std::abs(middle - eye.z) - CELL_DEPTH / 2, 0.0f);
            float half_chord = std::sqrt(std::max(extent * extent - gap * gap, 0.0f));
            uint32_t first = cell_starts[row * columns + get_column(eye.x - half_chord)];
            spans.push_back({first, cell_starts[row * columns + get_column(eye.x + half_chord) + 1] - first});
        }
        for (span run : spans) {
            const float *x = &xs[run.first], *y = &ys[run.first], *z = &zs[run.first], *radius = &radii[run.first];
            const float* weight = &weights[run.first];
            const uint32_t* last_index = &last_indices[run.first];
            float *distance = &distances[found], *priority = &priorities[found];
            uint32_t* candidate = &candidates[found];
            uint16_t *previous = &previous_states[found], *last = last_states.data();
            size_t padded = (run.count + LANES - 1) / LANES * LANES;
#pragma omp simd
            for (size_t i = 0; i < padded; i++) {
                float gap = std::sqrt(squared_distance(eye, x[i], y[i], z[i])) - radius[i];
                distance[i] = gap > 0 ? gap : 0;
                priority[i] = weight[i];
                candidate[i] = run.first + static_cast<uint32_t>(i);
            }
#pragma GCC unroll 8
            for (size_t i = 0; i < padded; i++) {
                previous[i] = last[last_index[i]];
            }
            found += run.count;
        }
        std::fill_n(&previous_states[found], LANES, BAND_OUT);
        std::fill_n(&distances[found], LANES, INFINITY);
        return found;
    }

    /// Writes the new states and priorities, and flags the changes of band. Returns how many were in the set.
    uint32_t classify_candidates(uint16_t* __restrict states, size_t padded, uint32_t* arrival_count) {
        const float* __restrict distance = distances.data();
        const uint16_t* __restrict previous = previous_states.data();
        float* __restrict priority = priorities.data();
        uint8_t* __restrict flag = flags.data();
        // Distances are not negative, so their bits compare as integers, which keeps the loop free of branches.
        int32_t inner[FIELD_THRESHOLDS], outer[FIELD_THRESHOLDS], now = static_cast<int32_t>(scene->tick) * TICK_STEP;
        for (int t = 0; t < FIELD_THRESHOLDS; t++) {
            inner[t] = std::bit_cast<int32_t>(scene->entities.thresholds[t]);
            outer[t] = std::bit_cast<int32_t>(get_outer_threshold(&scene->entities, t));
        }
        float offset = scene->entities.far_distance / 8;
        uint32_t seen = 0, arrivals = 0;
        for (size_t i = 0; i < padded; i++) {
            int32_t bits = std::bit_cast<int32_t>(distance[i]), state = previous[i], nearest = 0, farthest = 0;
            for (int t = 0; t < FIELD_THRESHOLDS; t++) {
                nearest += bits > outer[t];
                farthest += bits > inner[t];
            }
            int32_t band = std::max(std::min(state & BAND_MASK, farthest), nearest), member = -(band != BAND_OUT);
            seen += state != BAND_OUT;
            flag[i] = band != (state & BAND_MASK);
            state |= (now - TICK_STEP) & TICK_MASK & -(state == BAND_OUT);
            states[i] = static_cast<uint16_t>((state & ~BAND_MASK & member) | band);
            int32_t age = (now - (state & TICK_MASK)) & TICK_MASK & member, sign = -((state & SENT) == 0);
            arrivals += (member & sign) != 0;
            float clamped = std::bit_cast<float>(std::min(bits, inner[FIELD_THRESHOLDS - 1]));
            priority[i] *= static_cast<float>((age ^ sign) - sign) / (clamped + offset);
        }
        *arrival_count = arrivals;
        return seen;
    }

    template <typename visitor> void visit_flagged(size_t padded, visitor visit) const {
        for (size_t first = 0; first < padded; first += 64) {
            uint64_t mask = 0;
            for (size_t i = 0; i < std::min<size_t>(64, padded - first); i += 8) {
                uint64_t bytes;
                std::memcpy(&bytes, &flags[first + i], sizeof bytes);
                mask |= bytes * 0x0102040810204080u >> 56 << i;
            }
            for (; mask != 0; mask &= mask - 1) {
                visit(first + std::countr_zero(mask));
            }
        }
    }

    /// Puts at least the MAX_SENDS + 1 greatest keys in descending order. A few are ranked by counting, with no branch.
    void rank_keys(uint32_t key_count) {
        if (key_count > MAX_COUNTED_KEYS) {
            std::nth_element(keys.begin(), keys.begin() + MAX_SENDS + 1, keys.begin() + key_count, std::greater<>());
            key_count = MAX_SENDS + 1;
        }
        int32_t values[MAX_COUNTED_KEYS] = {};
        for (uint32_t i = 0; i < key_count; i++) {
            values[i] = static_cast<int32_t>((keys[i] >> 32 & -MAX_COUNTED_KEYS) | i);
        }
        for (uint32_t first = 0; first < key_count; first += LANES) {
            int32_t ranks[LANES] = {};
            for (uint32_t i = 0; i < key_count; i++) {
#pragma omp simd
                for (size_t lane = 0; lane < LANES; lane++) {
                    ranks[lane] += values[i] > values[first + lane];
                }
            }
            for (uint32_t i = first; i < std::min(first + LANES, key_count); i++) {
                sorted_keys[ranks[i - first]] = keys[i];
            }
        }
    }

    /// Picks by priority while `bytes` stays within `max_bytes`. Returns true if none of that kind is left.
    bool pick_sends(observer_set& set, size_t padded, bool picks_arrivals, uint32_t max_bytes, uint32_t& bytes) {
        float sign = picks_arrivals ? -1 : 1, *priority = priorities.data();
        uint8_t* flag = flags.data();
        float cutoff = set.cutoffs[picks_arrivals];
        for (int attempt = 0;; cutoff = attempt++ < 2 ? 0.8f * cutoff : 0) {
#pragma omp simd
            for (size_t i = 0; i < padded; i++) {
                flag[i] = sign * priority[i] > cutoff;
            }
            uint32_t key_count = 0;
            visit_flagged(padded, [&](size_t i) {
                keys[key_count++] = uint64_t{std::bit_cast<uint32_t>(std::abs(priority[i]))} << 32 | i;
            });
            rank_keys(key_count);
            for (uint32_t rank = 0; rank < key_count; rank++) {
                auto i = static_cast<uint32_t>(sorted_keys[rank]);
                uint32_t size = byte_counts[candidates[i]], band = set.states[i] & BAND_MASK;
                if (bytes + size > max_bytes) {
                    set.cutoffs[picks_arrivals] =
                        sign * priority[i] * (0.985f - 14.0f / static_cast<float>(set.count + 16));
                    return false;
                }
                bytes += size;
                priority[i] = 0;
                set.states[i] = static_cast<uint16_t>(scene->tick * TICK_STEP | SENT | band);
                add_send(&totals, entities[candidates[i]], size, band, picks_arrivals);
            }
            if (cutoff == 0) {
                set.cutoffs[picks_arrivals] = 0;
                return true;
            }
        }
    }

    void observe(uint32_t observer) {
        observer_set& set = sets[observer];
        uint16_t *last = last_states.data(), *stored = set.states.data();
        for (span run : set.spans) {
            std::memcpy(last + run.first, stored, run.count * sizeof *last);
            stored += run.count;
        }
        uint32_t found = find_candidates(scene->entities.spheres[observer].center), arrival_count, bytes = 0;
        size_t padded = (found + LANES - 1) / LANES * LANES;
        set.states.resize(padded);
        uint32_t seen = classify_candidates(set.states.data(), padded, &arrival_count), unseen = set.count - seen;
        set.count = seen;
        visit_flagged(padded, [&](size_t i) {
            uint8_t previous_band = previous_states[i] & BAND_MASK, band = set.states[i] & BAND_MASK;
            events.push_back({observer, entities[candidates[i]], previous_band, band});
            set.count += (previous_band == BAND_OUT) - (band == BAND_OUT);
        });
        bool are_arrivals_done = arrival_count == 0 || pick_sends(set, padded, true, BYTES_PER_TICK / 2, bytes);
        pick_sends(set, padded, false, BYTES_PER_TICK, bytes);
        if (!are_arrivals_done && bytes + MIN_PAYLOAD <= BYTES_PER_TICK) {
            pick_sends(set, padded, true, BYTES_PER_TICK, bytes);
        }
        // Only a teleport leaves any unseen.
        for (size_t i = 0; unseen > 0 && i < found; i++) {
            last[last_indices[candidates[i]]] = BAND_OUT;
        }
        for (span run : set.spans) {
            for (uint32_t index = run.first; unseen > 0 && index < run.first + run.count; index++) {
                if (last[index] != BAND_OUT) {
                    events.push_back(
                        {observer, last_entities[index], static_cast<uint8_t>(last[index] & BAND_MASK), BAND_OUT});
                    unseen--;
                }
            }
            std::fill_n(last + run.first, run.count, BAND_OUT);
        }
        set.spans = spans;
    }
};

grid_baseline* make_grid_baseline(const server_scene* scene) {
    return new grid_baseline(scene);
}

void free_grid_baseline(grid_baseline* baseline) {
    delete baseline;
}

pair_events run_grid_baseline(grid_baseline* baseline, send_totals* totals) {
    baseline->events.clear();
    baseline->totals = *totals;
    baseline->sort();
    // In the order of cells, so that neighbours share cached entities.
    for (uint32_t entity : baseline->entities) {
        if (entity < baseline->scene->observer_count) {
            baseline->observe(entity);
        }
    }
    *totals = baseline->totals;
    return {baseline->events.data(), baseline->events.size()};
}
