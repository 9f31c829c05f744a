// Rows: objects that the caller moves by their index in an array of its own. Each 64 rows have a block in each store
// that holds any of them, in which row r has lane r % 64. So a move of many rows is a single copy.
#include "base/profiler.h"
#include "base/sized.h"
#include "bvh/partition.h"
#include "world/bounds.h"
#include "world/capacity.h"

/// How many rows, from `row` up to `end`, are in the same block as `row`.
static uint32_t count_rows_in_block(uint32_t row, uint32_t end) {
    return heed_min(end - row, HEED_BLOCK - row % HEED_BLOCK);
}

/// Which of the rows that count_rows_in_block counts hold an object of the store's shape.
static uint64_t find_occupied_rows(const heed_store* store, uint32_t row, uint32_t end) {
    uint32_t block = heed_store_get_row_block(store, row);
    return block != HEED_NONE
               ? store->blocks[block].live & heed_low_bits(count_rows_in_block(row, end)) << row % HEED_BLOCK
               : 0;
}

static heed_result check_row_range(const heed_world* world, uint32_t first_row, const void* values, uint32_t count) {
    HEED_REQUIRE(world != NULL && (values != NULL || count == 0), HEED_ERROR_NULL_POINTER);
    return (uint64_t)first_row + count <= HEED_MAX_OBJECTS ? HEED_OK : HEED_ERROR_TOO_MANY_OBJECTS;
}

// ---- Setting ----

static bool is_null_object(heed_object_id id) {
    return id.slot == 0 && id.generation == 0;
}

/// The object's row, or HEED_NONE if it has none.
static uint32_t get_object_row(heed_object_ref object) {
    const heed_block* block = &object.store->blocks[object.index / HEED_BLOCK];
    return block->kind == HEED_BLOCK_ROWS ? block->parent * HEED_BLOCK + object.index % HEED_BLOCK : HEED_NONE;
}

/// The index of the store's object in this row, or HEED_NONE.
static uint32_t find_row_occupant(const heed_store* store, uint32_t row) {
    bool is_occupied = find_occupied_rows(store, row, row + 1) != 0;
    return is_occupied ? heed_store_get_row_block(store, row) * HEED_BLOCK + row % HEED_BLOCK : HEED_NONE;
}

/// How much capacity a call needs in one store, counting the holes of the dynamic set and the indices of the open
/// blocks. A block of rows that the call empties and then needs again is not counted, since it frees as much as it
/// takes.
typedef struct row_demand {
    int64_t used_capacity, max_used_capacity;
    uint32_t row_block_count;
} row_demand;

static void add_row_demand(row_demand* demand, int64_t count) {
    demand->used_capacity += count;
    demand->max_used_capacity =
        demand->used_capacity > demand->max_used_capacity ? demand->used_capacity : demand->max_used_capacity;
}

/// Checks one row's id, and counts the capacity that setting it will take. Objects that earlier rows of this call have
/// taken have HEED_FLAG_LISTED.
static heed_result plan_row(heed_world* world, uint32_t first_row, uint32_t row, heed_object_id id,
                            row_demand demands[HEED_SHAPE_COUNT]) {
    heed_object_ref object = {0};
    if (!is_null_object(id)) {
        HEED_REQUIRE(heed_world_has_object(world, id), HEED_ERROR_NO_SUCH_OBJECT);
        object = heed_world_locate(world, id);
        HEED_REQUIRE(!(object.store->flags[object.index] & HEED_FLAG_LISTED), HEED_ERROR_DUPLICATE_ID);
        object.store->flags[object.index] |= HEED_FLAG_LISTED;
    }
    for (heed_shape shape = 0; shape < HEED_SHAPE_COUNT; shape++) {
        uint32_t index = find_row_occupant(&world->stores[shape], row);
        add_row_demand(&demands[shape], index != HEED_NONE && !(world->stores[shape].flags[index] & HEED_FLAG_LISTED));
    }
    if (object.store != NULL) {
        row_demand* demand = &demands[object.store->shape];
        if (heed_store_get_row_block(object.store, row) == HEED_NONE && demand->row_block_count <= row / HEED_BLOCK) {
            add_row_demand(demand, HEED_BLOCK);
        }
        demand->row_block_count = row / HEED_BLOCK + 1;
        // It leaves a hole in the dynamic set if it is there now, or an earlier row of this call will send it there.
        bool is_displaced = get_object_row(object) >= first_row && get_object_row(object) < row;
        demand->used_capacity -=
            is_displaced || object.store->blocks[object.index / HEED_BLOCK].kind == HEED_BLOCK_DYNAMIC;
    }
    return HEED_OK;
}

static heed_result plan_rows(heed_world* world, uint32_t first_row, const heed_object_id* ids, uint32_t count,
                             row_demand demands[HEED_SHAPE_COUNT]) {
    heed_result result = HEED_OK;
    uint32_t done = 0;
    while (done < count && result == HEED_OK) {
        result = plan_row(world, first_row, first_row + done, heed_object_at(ids, done), demands);
        done += result == HEED_OK;
    }
    for (uint32_t i = 0; i < done; i++) {
        if (!is_null_object(heed_object_at(ids, i))) {
            heed_object_ref object = heed_world_locate(world, heed_object_at(ids, i));
            object.store->flags[object.index] &= (uint8_t)~HEED_FLAG_LISTED;
        }
    }
    return result;
}

static heed_result reserve_row_capacity(heed_world* world, const row_demand demands[HEED_SHAPE_COUNT]) {
    uint32_t blocks[HEED_SHAPE_COUNT] = {0};
    bool fits = true;
    for (heed_shape shape = 0; shape < HEED_SHAPE_COUNT; shape++) {
        heed_store* store = &world->stores[shape];
        row_demand demand = demands[shape];
        HEED_REQUIRE(demand.max_used_capacity <= HEED_MAX_OBJECTS, HEED_ERROR_TOO_MANY_OBJECTS);
        blocks[shape] = heed_store_compute_required_blocks(store, 0, (uint32_t)demand.max_used_capacity);
        fits &= blocks[shape] <= store->block_capacity;
        if (demand.row_block_count > store->row_block_count) {
            uint32_t capacity = heed_next_capacity(store->row_block_count, demand.row_block_count);
            HEED_TRY(heed_grow(&world->allocator, &store->row_blocks, capacity, sizeof *store->row_blocks, 0xFF));
            store->row_block_count = capacity;
        }
    }
    return fits ? HEED_OK : heed_world_reserve_blocks(world, world->slots.capacity, blocks);
}

static void clear_row(heed_store* store, uint32_t row) {
    uint32_t index = find_row_occupant(store, row);
    if (index != HEED_NONE) {
        // Moves by row do not reset the idle count, so the object may not really be resting.
        store->flags[index] &= (uint8_t)~HEED_FLAG_IDLE;
        heed_store_relocate(store, heed_store_find_dynamic_index(store), index);
    }
}

static uint32_t get_or_allocate_row_block(heed_store* store, uint32_t row) {
    uint32_t* entry = &store->row_blocks[row / HEED_BLOCK];
    if (*entry == HEED_NONE) {
        if (heed_store_count_available_blocks(store) == 0) {
            // There are at least 64 holes, so the members of any dynamic block fit in the holes of the others.
            HEED_ASSERT(store->hole_count >= HEED_BLOCK);
            heed_store_compact_block(store, heed_bitset_first(&store->blocks_with_holes));
        }
        HEED_ASSERT(heed_store_count_available_blocks(store) > 0);
        uint32_t before = row >= HEED_BLOCK ? heed_store_get_row_block(store, row - HEED_BLOCK) : HEED_NONE;
        *entry = heed_store_allocate_block(store, HEED_BLOCK_ROWS, before != HEED_NONE ? before : 0);
        store->blocks[*entry].parent = row / HEED_BLOCK;
    }
    return *entry;
}

heed_result heed_world_set_rows(heed_world* world, uint32_t first_row, const heed_object_id* ids, uint32_t count) {
    row_demand demands[HEED_SHAPE_COUNT] = {0};
    HEED_TRY(check_row_range(world, first_row, ids, count));
    HEED_TRY(plan_rows(world, first_row, ids, count, demands));
    HEED_TRY(reserve_row_capacity(world, demands));
    for (uint32_t row = first_row; row < first_row + count; row++) {
        heed_object_id id = heed_object_at(ids, row - first_row);
        if (!is_null_object(id) && get_object_row(heed_world_locate(world, id)) == row) {
            continue;
        }
        for (heed_shape shape = 0; shape < HEED_SHAPE_COUNT; shape++) {
            clear_row(&world->stores[shape], row);
        }
        if (!is_null_object(id)) {
            heed_store* store = heed_world_locate(world, id).store;
            // Finding a block may move the object.
            uint32_t index = get_or_allocate_row_block(store, row) * HEED_BLOCK + row % HEED_BLOCK;
            heed_store_relocate(store, index, heed_world_locate(world, id).index);
        }
    }
    world->revision++;
    return HEED_OK;
}

// ---- Moving ----

/// One thread's part of a move: the rows from `begin` up to `end`, of which the first has `bounds`.
typedef struct row_move_job {
    const heed_store *store, *other_store;
    const char* bounds;
    size_t stride;
    uint32_t begin, end;
    heed_result shape_result, bounds_result;
} row_move_job;

static void check_row_job(void* argument) {
    row_move_job* job = argument;
    for (uint32_t row = job->begin; row < job->end; row += count_rows_in_block(row, job->end)) {
        if (find_occupied_rows(job->other_store, row, job->end) != 0) {
            job->shape_result = HEED_ERROR_ROW_SHAPE;
            return;
        }
    }
    job->bounds_result = heed_check_all_bounds(job->store->def.kernels, job->store->shape, job->bounds,
                                               job->end - job->begin, job->stride);
}

HEED_INLINE void copy_row_bounds(row_move_job job, size_t size) {
    const heed_store* store = job.store;
    // Backwards, since the end of a long array is what the check has left in cache, and the update starts at the front.
    for (uint32_t stop = job.end, row; stop > job.begin; stop = row) {
        row = heed_max(job.begin, (stop - 1) / HEED_BLOCK * HEED_BLOCK);
        uint32_t block = heed_store_get_row_block(store, row);
        if (block == HEED_NONE) {
            continue;
        }
        for (uint32_t joined = 1;
             joined < 64 && row > job.begin && heed_store_get_row_block(store, row - 1) + 1 == block && block > 0;
             joined++, block--) {
            row = heed_max(job.begin, row - HEED_BLOCK);
        }
        char* stored = heed_store_get_bounds(store, block * HEED_BLOCK + row % HEED_BLOCK);
        const char* source = job.bounds + (row - job.begin) * job.stride;
        if (job.stride == size) {
            memcpy(stored, source, (stop - row) * size);
        }
        for (size_t i = 0; i < stop - row && job.stride != size; i++) {
            memcpy(stored + i * size, source + i * job.stride, size);
        }
    }
}

static void copy_row_job(void* argument) {
    const row_move_job* job = argument;
    if (job->store->shape == HEED_SHAPE_SPHERE) {
        copy_row_bounds(*job, sizeof(heed_sphere));
    } else {
        copy_row_bounds(*job, sizeof(heed_box));
    }
}

/// Checks all of `batch`, and then copies it. The error is the same for any number of jobs.
static heed_result run_row_move_jobs(const heed_workers* workers, row_move_job batch) {
    // Checking and copying 8 bytes takes about as long as testing an object.
    uint32_t count = batch.end - batch.begin;
    uint32_t job_count = heed_count_jobs(workers, (uint64_t)count * heed_shape_size(batch.store->shape) / 8);
    row_move_job jobs[HEED_MAX_JOBS];
    jobs[0] = batch;
    for (uint32_t i = 1; i < job_count; i++) {
        // Jobs start at a block, so that no two write to one cache line.
        uint32_t begin = (batch.begin + heed_partition_get_start(count, job_count, i)) / HEED_BLOCK * HEED_BLOCK;
        jobs[i] = batch;
        jobs[i].bounds += (begin - batch.begin) * batch.stride;
        jobs[i].begin = jobs[i - 1].end = begin;
    }
    heed_run_jobs(workers, check_row_job, jobs, sizeof jobs[0], job_count);
    for (uint32_t i = 0; i < job_count; i++) {
        HEED_TRY(jobs[i].shape_result);
    }
    for (uint32_t i = 0; i < job_count; i++) {
        HEED_TRY(jobs[i].bounds_result);
    }
    heed_run_jobs(workers, copy_row_job, jobs, sizeof jobs[0], job_count);
    return HEED_OK;
}

static heed_result move_rows(heed_world* world, uint32_t first_row, heed_shape shape, const char* bounds,
                             uint32_t count, size_t stride) {
    HEED_TRY(check_row_range(world, first_row, bounds, count));
    HEED_TRY(heed_check_stride(stride, heed_shape_size(shape)));
    row_move_job batch = {.store = &world->stores[shape],
                          .other_store = &world->stores[1 - shape],
                          .bounds = bounds,
                          .stride = stride,
                          .begin = first_row,
                          .end = first_row + count};
    heed_result result;
    HEED_ZONE(&world->profiler, "heed: move rows", result = run_row_move_jobs(&world->workers, batch));
    return result;
}

heed_result heed_world_move_sphere_rows(heed_world* world, uint32_t first_row, const heed_sphere* spheres,
                                        uint32_t count, size_t stride) {
    return move_rows(world, first_row, HEED_SHAPE_SPHERE, (const char*)spheres, count, stride);
}

heed_result heed_world_move_box_rows(heed_world* world, uint32_t first_row, const heed_box* boxes, uint32_t count,
                                     size_t stride) {
    return move_rows(world, first_row, HEED_SHAPE_BOX, (const char*)boxes, count, stride);
}
