#include "world/update/mover_grid.h"

enum {
    /// The broad phase costs about as much as testing every block in GRID_COST_VIEWS views, and GRID_COST_BLOCKS more.
    GRID_COST_VIEWS = 2,
    GRID_COST_BLOCKS = 128,
    /// A view's proofs cost about as much as testing this many blocks.
    MIN_GRID_BLOCKS = 16,
    /// The grid is fitted to this many movers, leaving out the most extreme few at each end.
    GRID_SAMPLE_COUNT = 128,
    GRID_TRIM_COUNT = 2,
    /// A view's common state is that of at least three quarters of this many movers.
    STATE_SAMPLE_COUNT = 16,
    /// Proofs descend through regions of 512, 64 and 8 cells, to single cells.
    GRID_LEVEL_COUNT = 4,
    /// A region is not divided if it has fewer movers than this on average, or if a view has more regions than this.
    MIN_REGION_MOVERS = 32,
    MAX_DIVIDED_REGIONS = 32,
};

heed_result heed_mover_grid_reserve(heed_tracked_allocator* allocator, heed_mover_grid* grid, uint32_t view_count) {
    uint32_t group_count = view_count > GRID_COST_VIEWS ? heed_divide_up(view_count, HEED_GRID_VIEW_COUNT) : 0;
    return heed_grow(allocator, &grid->cell_views, group_count, sizeof *grid->cell_views, 0);
}

// ---- Sampling ----

typedef struct mover_sample {
    uint32_t count;
    uint32_t locations[GRID_SAMPLE_COUNT];
} mover_sample;

/// Takes movers at even intervals from the `block_count` blocks outside the trees.
static void sample_movers(const heed_store* stores, uint32_t block_count, mover_sample* sample) {
    uint32_t visited_count = 0;
    sample->count = 0;
    for (const heed_store* store = stores; store < stores + HEED_SHAPE_COUNT; store++) {
        for (uint32_t first = 0; first < store->block_capacity; first += 64) {
            for (uint64_t blocks = store->tested_blocks.words[first / 64]; blocks != 0;) {
                uint32_t block = first + heed_pop_lowest_bit(&blocks);
                visited_count++;
                while ((uint64_t)sample->count * block_count < (uint64_t)visited_count * GRID_SAMPLE_COUNT) {
                    uint64_t live = store->blocks[block].live, later = live & ~heed_low_bits(sample->count * 23 % 64);
                    uint32_t index = block * HEED_BLOCK + heed_lowest_bit(later != 0 ? later : live);
                    sample->locations[sample->count++] = heed_make_location(store->shape, index);
                }
            }
        }
    }
    HEED_ASSERT(sample->count == GRID_SAMPLE_COUNT);
}

/// Returns the state that most sampled movers had in the last update, or HEED_STATE_NEW if too few share one.
static heed_state find_common_state(const heed_store* stores, const mover_sample* sample, uint32_t state_table) {
    heed_state states[STATE_SAMPLE_COUNT], majority = HEED_STATE_NEW;
    // Boyer and Moore's majority vote.
    for (uint32_t i = 0, lead = 0; i < STATE_SAMPLE_COUNT; i++) {
        uint32_t location = sample->locations[i * (GRID_SAMPLE_COUNT / STATE_SAMPLE_COUNT)];
        const heed_store* store = &stores[heed_location_get_shape(location)];
        states[i] = store->state_tables.items[state_table].states[heed_location_get_index(location)];
        majority = lead == 0 ? states[i] : majority;
        lead = states[i] == majority ? lead + 1 : lead - 1;
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < STATE_SAMPLE_COUNT; i++) {
        count += states[i] == majority;
    }
    return count >= STATE_SAMPLE_COUNT * 3 / 4 ? majority : HEED_STATE_NEW;
}

/// The greatest of `sign * values[i]` after the GRID_TRIM_COUNT greatest, times `sign`.
static float find_trimmed_extreme(const float values[GRID_SAMPLE_COUNT], float sign) {
    float greatest[GRID_TRIM_COUNT + 1];
    for (size_t rank = 0; rank <= GRID_TRIM_COUNT; rank++) {
        greatest[rank] = -INFINITY;
    }
    for (size_t i = 0; i < GRID_SAMPLE_COUNT; i++) {
        float value = sign * values[i];
        if (value <= greatest[GRID_TRIM_COUNT]) {
            continue;
        }
        for (size_t rank = 0; rank <= GRID_TRIM_COUNT; rank++) {
            float lower = heed_min_float(greatest[rank], value);
            greatest[rank] = heed_max_float(greatest[rank], value);
            value = lower;
        }
    }
    return sign * greatest[GRID_TRIM_COUNT];
}

// ---- Fitting ----

/// How a region of one level is divided into eight children.
typedef struct grid_level {
    /// By child, the index of its first cell and its box, where the region is the one that starts at cell 0.
    uint32_t first_cells[HEED_FANOUT];
    heed_boxes8 boxes;
    /// The bits of a cell's index that vary within a child.
    uint32_t inner_bits;
} grid_level;

typedef struct grid_hierarchy {
    uint32_t level_count;
    grid_level levels[GRID_LEVEL_COUNT];
    heed_properties8 properties;
} grid_hierarchy;

/// Sets the grid's properties, and each axis's origin and size limit. Writes each axis's length.
static void fit_grid_bounds(heed_mover_grid* grid, const heed_store* stores, const mover_sample* sample,
                            float lengths[3]) {
    float centers[3][GRID_SAMPLE_COUNT], half_sizes[3][GRID_SAMPLE_COUNT], scales[GRID_SAMPLE_COUNT];
    grid->properties = HEED_NO_PROPERTIES;
    for (uint32_t i = 0; i < GRID_SAMPLE_COUNT; i++) {
        const heed_store* store = &stores[heed_location_get_shape(sample->locations[i])];
        uint32_t index = heed_location_get_index(sample->locations[i]);
        heed_box box = heed_store_get_box(store, index);
        const float min[3] = {box.min.x, box.min.y, box.min.z}, max[3] = {box.max.x, box.max.y, box.max.z};
        for (size_t axis = 0; axis < 3; axis++) {
            centers[axis][i] = min[axis] / 2 + max[axis] / 2;
            half_sizes[axis][i] = max[axis] / 2 - min[axis] / 2;
        }
        // Most blocks are uniform, and then the object's columns need not be read.
        heed_properties properties = store->blocks[index / HEED_BLOCK].summary.properties;
        scales[i] = properties.min_scale == properties.max_scale ? properties.min_scale : store->scales[index];
        grid->properties = heed_properties_union(grid->properties, properties);
    }
    grid->properties.overrides &= ~(uint32_t)HEED_OVERRIDE_ALWAYS_VISIBLE;
    grid->properties.min_scale = find_trimmed_extreme(scales, -1);
    grid->properties.max_scale = find_trimmed_extreme(scales, 1);
    for (size_t axis = 0; axis < 3; axis++) {
        float min = find_trimmed_extreme(centers[axis], -1), max = find_trimmed_extreme(centers[axis], 1);
        float half_size = find_trimmed_extreme(half_sizes[axis], 1);
        // The last terms give the axis a length even if all the centres are equal.
        float margin = (max - min) / 8 + HEED_SLACK * fabsf(min) + 1e-18f;
        grid->axes[axis] = (heed_grid_axis){.origin = min - margin, .max_half_size = 1.5f * half_size};
        lengths[axis] = max - min + 2 * margin;
    }
}

static void set_level_boxes(const heed_mover_grid* grid, const float lengths[3], grid_level* level) {
    for (size_t a = 0; a < 3; a++) {
        const heed_grid_axis* axis = &grid->axes[a];
        // The slack exceeds all the rounding in finding an object's cell and a region's box.
        float padding = axis->max_half_size + HEED_SLACK * (fabsf(axis->origin) + lengths[a] + axis->max_half_size);
        uint32_t unit = axis->field_mask & (0u - axis->field_mask);
        float size = unit != 0 ? (float)((level->inner_bits & axis->field_mask) + unit) / axis->scale : lengths[a];
        for (size_t child = 0; child < HEED_FANOUT; child++) {
            float start = axis->origin + (float)(level->first_cells[child] & axis->field_mask) / axis->scale;
            level->boxes.sides[0][a][child] = start - padding;
            level->boxes.sides[1][a][child] = start + size + padding;
        }
    }
}

/// Halves the longest side of the cells, once for each bit of a cell's index.
static void divide_grid(heed_mover_grid* grid, const float lengths[3], grid_hierarchy* hierarchy) {
    uint32_t split_axes[3 * GRID_LEVEL_COUNT], cell_counts[3] = {1, 1, 1}, next_bits[3];
    for (uint32_t split = 0; split < 3 * hierarchy->level_count; split++) {
        uint32_t longest = 0;
        for (uint32_t a = 1; a < 3; a++) {
            longest = lengths[a] / (float)cell_counts[a] > lengths[longest] / (float)cell_counts[longest] ? a : longest;
        }
        split_axes[split] = longest;
        cell_counts[longest] *= 2;
    }
    uint32_t cell_count = 1;
    for (size_t a = 0; a < 3; a++) {
        grid->axes[a].field_mask = (cell_counts[a] - 1) * cell_count;
        next_bits[a] = cell_count *= cell_counts[a];
        grid->axes[a].limit = (float)cell_count;
        grid->axes[a].scale = (float)cell_count / lengths[a];
    }
    uint32_t inner_bits = cell_count - 1;
    for (uint32_t depth = 0; depth < hierarchy->level_count; depth++) {
        grid_level* level = &hierarchy->levels[depth];
        for (uint32_t split = 0; split < 3; split++) {
            uint32_t bit = next_bits[split_axes[3 * depth + split]] /= 2;
            inner_bits &= ~bit;
            for (uint32_t child = 0; child < HEED_FANOUT; child++) {
                level->first_cells[child] |= (child >> split & 1) * bit;
            }
        }
        level->inner_bits = inner_bits;
        set_level_boxes(grid, lengths, level);
    }
}

static void fit_grid(heed_mover_grid* grid, const heed_store* stores, const mover_sample* sample, uint32_t block_count,
                     grid_hierarchy* hierarchy) {
    *hierarchy = (grid_hierarchy){.level_count = 1};
    for (uint32_t movers = block_count * (HEED_BLOCK / HEED_FANOUT);
         movers >= MIN_REGION_MOVERS && hierarchy->level_count < GRID_LEVEL_COUNT; movers /= HEED_FANOUT) {
        hierarchy->level_count++;
    }
    float lengths[3];
    fit_grid_bounds(grid, stores, sample, lengths);
    divide_grid(grid, lengths, hierarchy);
    for (size_t lane = 0; lane < HEED_FANOUT; lane++) {
        hierarchy->properties.min_scale[lane] = grid->properties.min_scale;
        hierarchy->properties.max_scale[lane] = grid->properties.max_scale;
        hierarchy->properties.any_layers[lane] = grid->properties.any_layers;
        hierarchy->properties.all_layers[lane] = grid->properties.all_layers;
        hierarchy->properties.overrides[lane] = (uint8_t)grid->properties.overrides;
    }
}

// ---- Marking ----

/// Regions of one level in which a proof has failed, each given by its first cell.
typedef struct grid_region_list {
    uint32_t count;
    uint16_t first_cells[MAX_DIVIDED_REGIONS * HEED_FANOUT];
} grid_region_list;

static void divide_regions(const heed_mover_grid* grid, const grid_hierarchy* hierarchy, const grid_level* level,
                           heed_prover* prove, const heed_view_record* record, const grid_region_list* regions,
                           grid_region_list* children) {
    heed_state states[HEED_FANOUT];
    memset(states, record->broad_phase.common_state, sizeof states);
    children->count = 0;
    for (uint32_t i = 0; i < regions->count; i++) {
        heed_boxes8 boxes;
        for (size_t a = 0; a < 3; a++) {
            float offset = (float)(regions->first_cells[i] & grid->axes[a].field_mask) / grid->axes[a].scale;
            for (size_t child = 0; child < HEED_FANOUT; child++) {
                boxes.sides[0][a][child] = level->boxes.sides[0][a][child] + offset;
                boxes.sides[1][a][child] = level->boxes.sides[1][a][child] + offset;
            }
        }
        uint32_t holds = prove(&record->classifier, &boxes, &hierarchy->properties, states, HEED_UNDECIDED).holds;
        for (size_t child = 0; child < HEED_FANOUT; child++) {
            children->first_cells[children->count] = (uint16_t)(regions->first_cells[i] | level->first_cells[child]);
            children->count += ~holds >> child & 1;
        }
    }
}

/// Adds `view_bit` to each cell in which the view's common state is not proved to hold. If those are more than a
/// quarter of all, it returns false instead.
static bool mark_view_cells(const heed_mover_grid* grid, const grid_hierarchy* hierarchy, heed_prover* prove,
                            const heed_view_record* record, uint32_t* cell_views, uint32_t view_bit) {
    grid_region_list lists[2];
    lists[0].count = 1;
    lists[0].first_cells[0] = 0;
    uint32_t depth = 0;
    for (; depth < hierarchy->level_count && lists[depth % 2].count <= MAX_DIVIDED_REGIONS; depth++) {
        divide_regions(grid, hierarchy, &hierarchy->levels[depth], prove, record, &lists[depth % 2],
                       &lists[1 - depth % 2]);
    }
    const grid_region_list* regions = &lists[depth % 2];
    if (4 * regions->count > 1u << 3 * depth) {
        return false;
    }
    uint32_t inner_bits = hierarchy->levels[depth - 1].inner_bits;
    for (uint32_t i = 0; i < regions->count; i++) {
        // Visits every subset of inner_bits.
        uint32_t offset = 0;
        do {
            cell_views[regions->first_cells[i] | offset] |= view_bit;
            offset = (offset - inner_bits) & inner_bits;
        } while (offset != 0);
    }
    cell_views[HEED_GRID_CELL_COUNT] |= view_bit;
    return true;
}

/// Sets each view's common state, and returns how many views have one.
static uint32_t choose_common_states(const heed_store* stores, const heed_view_set* views, const mover_sample* sample) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < views->count; i++) {
        heed_view_record* record = views->items[i];
        heed_state state = find_common_state(stores, sample, record->state_table);
        state = heed_view_record_hides_within_planes(record) && heed_state_is_visible(state) ? HEED_STATE_NEW : state;
        record->broad_phase.is_cache_valid &= state == record->broad_phase.common_state;
        record->broad_phase.common_state = state;
        count += state != HEED_STATE_NEW;
    }
    return count;
}

static bool is_common_state_neutral(const heed_view_record* record) {
    heed_state state = record->broad_phase.common_state;
    uint32_t effects = heed_state_is_visible(state) ? HEED_COUNTS_VISIBILITY : 0;
    effects |= heed_state_band(state) < record->classifier.threshold_count ? HEED_COUNTS_DISTANCE : 0;
    return (effects & record->snapshot.counts) == 0;
}

static bool is_grid_worthwhile(uint32_t view_count, uint32_t block_count) {
    return block_count >= MIN_GRID_BLOCKS &&
           (uint64_t)view_count * block_count >= (uint64_t)GRID_COST_VIEWS * block_count + GRID_COST_BLOCKS;
}

void heed_mover_grid_build(heed_mover_grid* grid, const heed_store stores[HEED_SHAPE_COUNT],
                           const heed_view_set* views) {
    grid->view_count = 0;
    memset(grid->group_views, 0, sizeof grid->group_views);
    memset(grid->neutral_views, 0, sizeof grid->neutral_views);
    for (uint32_t i = 0; i < views->count; i++) {
        heed_view_broad_phase* broad_phase = &views->items[i]->broad_phase;
        broad_phase->is_cache_valid =
            broad_phase->is_active && broad_phase->state_table == views->items[i]->state_table;
        broad_phase->state_table = views->items[i]->state_table;
        broad_phase->is_active = false;
    }
    uint32_t block_count = stores[HEED_SHAPE_SPHERE].tested_blocks.count + stores[HEED_SHAPE_BOX].tested_blocks.count;
    if (!is_grid_worthwhile(views->count, block_count)) {
        return;
    }
    mover_sample sample = {0};
    sample_movers(stores, block_count, &sample);
    if (!is_grid_worthwhile(choose_common_states(stores, views, &sample), block_count)) {
        return;
    }
    grid_hierarchy hierarchy;
    fit_grid(grid, stores, &sample, block_count, &hierarchy);
    memset(grid->cell_views, 0, heed_divide_up(views->count, HEED_GRID_VIEW_COUNT) * sizeof *grid->cell_views);
    heed_prover* prove = heed_get_prover(stores->def.kernels->name);
    for (uint32_t i = 0; i < views->count; i++) {
        heed_view_record* record = views->items[i];
        uint32_t group = i / HEED_GRID_VIEW_COUNT, view_bit = 1u << i % HEED_GRID_VIEW_COUNT;
        if (record->broad_phase.common_state != HEED_STATE_NEW &&
            mark_view_cells(grid, &hierarchy, prove, record, grid->cell_views[group], view_bit)) {
            record->broad_phase.is_active = true;
            grid->group_views[group] |= view_bit;
            grid->neutral_views[group] |= is_common_state_neutral(record) ? view_bit : 0;
            grid->view_count++;
        }
    }
}
