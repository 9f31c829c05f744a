// Drawing a depth buffer is three steps: selecting packets, projecting them and indexing the polygons. The first two
// are split into a fixed number of tasks, so the result does not depend on the workers.
#include "base/workers.h"

#include "occlusion/buffer.h"
#include "occlusion/packet.h"

void heed_depth_buffer_begin_draw(heed_depth_buffer* buffer, const heed_scene* scene, const heed_view* view,
                                  const heed_projection* projection, bool must_select) {
    const float* half_size = projection->half_size;
    buffer->camera = view->camera;
    buffer->resolution = view->resolution;
    buffer->layers = view->layers;
    buffer->limit = view->occlusion_limit;
    buffer->shift_slack = heed_scene_get_shift_slack(scene);
    buffer->must_select = must_select;
    if (must_select) {
        buffer->selection.window = (heed_rectangle){{-half_size[0], -half_size[1]}, {half_size[0], half_size[1]}};
    } else if (buffer->kept_cells != UINT64_MAX) {
        heed_selection_prune(&buffer->selection, buffer->kept_cells, half_size);
    }
    buffer->kept_cells = UINT64_MAX;
    buffer->view.projection = *projection;
    buffer->view.projector = heed_make_projector(projection);
    buffer->view.axes[0] = heed_make_screen_axis(projection, HEED_ROW_X);
    buffer->view.axes[1] = heed_make_screen_axis(projection, HEED_ROW_Y);
    heed_polygon_set_reset(&buffer->view.polygons, projection);
}

static void run_selection_task(heed_depth_buffer* buffer, const heed_scene* scene, uint32_t strip) {
    if (buffer->must_select) {
        int64_t credit = heed_compute_drawing_credit(buffer->limit);
        heed_selection_input input = {scene, buffer->kernels, &buffer->view.projection, buffer->layers, credit};
        heed_selection_select_strip(&buffer->selection, &input, strip);
    }
}

/// One part of a buffer's polygons, while it is being filled.
typedef struct polygon_part {
    heed_depth_buffer* buffer;
    uint32_t index, count;
} polygon_part;

static void add_part_polygons(void* context, float facing, const heed_quads8* quads, uint32_t lanes) {
    polygon_part* part = context;
    part->buffer->kernels->add_polygons(&part->buffer->view.polygons, part->index, &part->count, facing, quads, lanes);
}

static void add_packet_polygons(polygon_part* part, const heed_projection* local, float facing,
                                const heed_packet* packet) {
    heed_quad_setup setup;
    heed_make_quad_setup(local, packet->center, packet->half_size, part->buffer->view.polygons.precision, &setup);
    heed_project_packet(part->buffer->kernels, local, &setup, facing, packet, add_part_polygons, part);
}

/// The parts take turns, so that they fill evenly. A turn is a run of packets, since neighbours often share an
/// occluder.
static uint32_t get_part_packet(uint32_t part, uint32_t position) {
    const uint32_t run_length = 32;
    return (position / run_length * HEED_POLYGON_PART_COUNT + part) * run_length + position % run_length;
}

static void run_projection_task(heed_depth_buffer* buffer, const heed_scene* scene, uint32_t part) {
    const heed_selection* selection = &buffer->selection;
    polygon_part output = {buffer, part, 0};
    uint32_t local_slot = HEED_NONE, end = buffer->view.projection.facing != 0 ? selection->total.packet_count : 0;
    heed_projection local = {0};
    for (uint32_t position = 0, i; (i = get_part_packet(part, position)) < end; position++) {
        heed_selected_packet selected = selection->packets[i],
                             next = selection->packets[heed_min(get_part_packet(part, position + 3), end - 1)];
        const heed_occluder* occluder = &scene->occluders[selected.occluder.slot];
        heed_prefetch_range(&scene->occluders[next.occluder.slot].mesh->packets[next.index], sizeof(heed_packet));
        if (selected.occluder.slot != local_slot) {
            local_slot = selected.occluder.slot;
            heed_projection_to_local(&buffer->view.projection, &occluder->transform, &local);
        }
        if (local.facing != 0) {
            add_packet_polygons(&output, &local, local.facing * occluder->mesh->facing,
                                &occluder->mesh->packets[selected.index]);
        }
    }
    buffer->view.polygons.part_counts[part] = output.count;
}

static void run_index_task(heed_depth_buffer* buffer, const heed_scene* scene, uint32_t index) {
    (void)scene, (void)index;
    heed_polygon_set_build_index(&buffer->view.polygons);
}

/// One of the three steps, for all buffers.
typedef struct draw_step {
    void (*run_task)(heed_depth_buffer* buffer, const heed_scene* scene, uint32_t index);
    uint32_t tasks_per_buffer;
    const heed_scene* scene;
    heed_depth_buffer* const* buffers;
    uint32_t buffer_count;
} draw_step;

static void run_draw_step_task(void* context, uint32_t index) {
    const draw_step* step = context;
    step->run_task(step->buffers[index / step->tasks_per_buffer], step->scene, index % step->tasks_per_buffer);
}

/// `cost` is an estimate for the whole step, in work units.
static void run_draw_step(const heed_workers* workers, draw_step step, int64_t cost) {
    heed_run_interleaved_tasks(workers, heed_count_jobs(workers, (uint64_t)cost * HEED_TESTS_PER_UNIT),
                               run_draw_step_task, &step, step.buffer_count * step.tasks_per_buffer);
}

void heed_draw_depth_buffers(const heed_workers* workers, const heed_scene* scene, heed_depth_buffer* const* buffers,
                             uint32_t count) {
    if (count == 0) {
        return;
    }
    int64_t selection_cost = 0, packet_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        selection_cost += buffers[i]->must_select ? buffers[i]->selection.total.cost : 0;
    }
    run_draw_step(workers, (draw_step){run_selection_task, HEED_STRIP_COUNT, scene, buffers, count}, selection_cost);
    for (uint32_t i = 0; i < count; i++) {
        if (buffers[i]->must_select) {
            heed_selection_merge_strips(&buffers[i]->selection);
        }
        packet_count += buffers[i]->selection.total.packet_count;
    }
    run_draw_step(workers, (draw_step){run_projection_task, HEED_POLYGON_PART_COUNT, scene, buffers, count},
                  packet_count * (HEED_COST_OF_PACKET + 2 * HEED_COST_OF_POLYGON));
    run_draw_step(workers, (draw_step){run_index_task, 1, scene, buffers, count}, packet_count * HEED_COST_OF_POLYGON);
}
