// Selects for one strip. It draws the scene into the strip's raster nearest first, through the scene's tree and those
// of its meshes as one. Each box is tested when its turn comes, so what is hidden costs one test however much is in it.
#include "occlusion/depth_queue.h"
#include "occlusion/packet.h"
#include "occlusion/selection.h"

/// A small, detailed prop costs more to draw than it saves, so it is left out. Small means that it spans less than
/// SMALL_SCREEN_FRACTION of the screen. Detailed means that it has more than eight packets, and more than its screen
/// fraction times PACKETS_PER_SCREEN.
#define SMALL_SCREEN_FRACTION 0.025f
#define PACKETS_PER_SCREEN 10000

/// A fraction of the depth, for boxes under MAX_BIASED_AREA pixels. See selector_is_hidden.
#define DEPTH_BIAS 0.02f
#define MAX_BIASED_AREA 16

#define RASTER_PRECISION ((heed_precision){.max_error = 0x1p-3f, .guard_band = 4096})

enum {
    CACHED_CAMERA_COUNT = 64,
    STRIP_PIXELS = HEED_RASTER_WIDTH * HEED_RASTER_HEIGHT,
    /// Roughly what it takes to find a packet and draw it, in work units.
    COST_TO_COVER_A_BOX = 64,
    MAX_RESERVED_CREDIT = 1 << 15,
    /// In pixels. See selector_should_draw.
    MIN_DRAWN_AREA = 30,
    MAX_UNDRAWN_AREA = STRIP_PIXELS / 2,
    /// What a visit reads is seldom in cache, so it is prefetched this many visits ahead.
    VISIT_DELAY = 3,
    MIN_UNDELAYED_AREA = STRIP_PIXELS / 4,
};

typedef enum visit_kind {
    VISIT_SCENE_NODE,
    VISIT_OCCLUDER,
    VISIT_MESH_NODE,
    VISIT_PACKET,
} visit_kind;

/// A box in the scene's tree or a mesh's, and what it holds.
typedef struct queued_visit {
    heed_pixel_bounds bounds;
    /// As in heed_raster_boxes.
    float inverse_depth, area;
    visit_kind kind;
    uint32_t occluder, index;
} queued_visit;

/// The camera in the local space of an occluder's mesh.
typedef struct local_camera {
    uint32_t occluder;
    /// The sign of the area on screen of a quad that hides things, or 0 for either.
    float facing;
    heed_projection projection;
    heed_quad_setup setup;
} local_camera;

typedef struct heed_selector {
    _Alignas(64) heed_raster raster;
    heed_selection_input input;
    heed_projection projection;
    heed_projector projector;
    uint32_t strip;
    heed_selected_packet* packets;
    heed_strip_result result;
    /// The work units for this strip.
    int64_t credit;
    /// The area of the small packets that have been selected without being drawn.
    float undrawn_area;

    heed_depth_queue queue;
    queued_visit visits[HEED_DEPTH_QUEUE_CAPACITY];
    local_camera local_cameras[CACHED_CAMERA_COUNT];
} heed_selector;

size_t heed_selector_get_size(void) {
    return sizeof(heed_selector);
}

static const local_camera* selector_get_local_camera(heed_selector* selector, uint32_t slot) {
    local_camera* cached = &selector->local_cameras[slot % CACHED_CAMERA_COUNT];
    if (cached->occluder != slot) {
        const heed_occluder* occluder = &selector->input.scene->occluders[slot];
        heed_box box = occluder->mesh->bounds;
        heed_vec3 center = heed_box_center(box),
                  half_size = {box.max.x - center.x, box.max.y - center.y, box.max.z - center.z};
        cached->occluder = slot;
        heed_projection_to_local(&selector->projection, &occluder->transform, &cached->projection);
        heed_make_quad_setup(&cached->projection, center, half_size, RASTER_PRECISION, &cached->setup);
        cached->facing = cached->projection.facing * occluder->mesh->facing;
    }
    return cached;
}

/// The occluders that hide most may come last. Once less than half of the credit is left, and less than
/// MAX_RESERVED_CREDIT, a box is therefore visited only if the rest could cover the strip with boxes of its size. A
/// node is at least as large on screen as anything in it, so that prunes whole subtrees.
HEED_INLINE bool selector_has_credit_for(const heed_selector* selector, const queued_visit* visit) {
    int64_t remaining =
        selector->result.packet_count < HEED_MAX_PACKETS_PER_STRIP ? selector->credit - selector->result.cost : 0;
    return remaining > selector->result.cost || remaining > MAX_RESERVED_CREDIT ||
           heed_min_float(visit->area, STRIP_PIXELS) * (float)remaining >= COST_TO_COVER_A_BOX * STRIP_PIXELS;
}

/// A tiny part of a wall may have no pixel of its own, so it must be well behind its neighbours to count as hidden.
HEED_INLINE bool selector_is_hidden(const heed_selector* selector, const queued_visit* visit) {
    float bias = visit->area < MAX_BIASED_AREA ? DEPTH_BIAS * fabsf(visit->inverse_depth) : 0;
    return visit->inverse_depth < INFINITY &&
           selector->input.kernels->is_hidden(&selector->raster, visit->bounds, visit->inverse_depth + bias);
}

static bool is_worth_drawing(const heed_occluder* occluder, uint32_t layers, float area) {
    uint32_t packet_count = occluder->mesh->packet_count;
    float screen_fraction = area / (HEED_STRIP_COUNT * STRIP_PIXELS);
    return heed_occluder_is_active(occluder, layers) && packet_count > 0 &&
           (packet_count <= HEED_PACKET_LANES || screen_fraction >= SMALL_SCREEN_FRACTION ||
            screen_fraction * PACKETS_PER_SCREEN >= (float)packet_count);
}

static void selector_visit(heed_selector* selector, const queued_visit* visit);

static void selector_visit_node(heed_selector* selector, const heed_box_node* node, const heed_projector* projector,
                                uint32_t occluder) {
    heed_raster_boxes boxes;
    uint64_t lanes =
        selector->input.kernels->project_node(projector, &node->boxes, &boxes) & heed_low_bits(node->count);
    selector->result.cost += HEED_COST_OF_NODE + HEED_COST_OF_BOX * heed_count_bits(lanes);
    visit_kind leaf_kind = occluder == HEED_NONE ? VISIT_OCCLUDER : VISIT_PACKET;
    visit_kind node_kind = occluder == HEED_NONE ? VISIT_SCENE_NODE : VISIT_MESH_NODE;
    visit_kind kind = node->has_leaves ? leaf_kind : node_kind;
    while (lanes != 0) {
        uint32_t lane = heed_pop_lowest_bit(&lanes);
        queued_visit child = {{(uint8_t)boxes.low[0][lane], (uint8_t)boxes.low[1][lane], (uint8_t)boxes.high[0][lane],
                               (uint8_t)boxes.high[1][lane]},
                              boxes.inverse_depths[lane],
                              boxes.areas[lane],
                              kind,
                              occluder,
                              node->children[lane]};
        if (selector->queue.count < HEED_DEPTH_QUEUE_CAPACITY) {
            selector->visits[heed_depth_queue_push(&selector->queue, child.inverse_depth)] = child;
        } else if (selector_has_credit_for(selector, &child) && !selector_is_hidden(selector, &child)) {
            // A copy, so that `child` can stay in registers.
            queued_visit copy = child;
            selector_visit(selector, &copy);
        }
    }
}

static void selector_fill_quads(void* context, float facing, const heed_quads8* quads, uint32_t lanes) {
    heed_selector* selector = context;
    selector->result.cost += selector->input.kernels->fill_quads(&selector->raster, facing, quads, lanes);
}

static void selector_draw_packet(heed_selector* selector, uint32_t slot, uint32_t index) {
    const heed_packet* packet = &selector->input.scene->occluders[slot].mesh->packets[index];
    const local_camera* camera = selector_get_local_camera(selector, slot);
    if (camera->projection.facing != 0) {
        uint32_t clipped_count = heed_project_packet(selector->input.kernels, &camera->projection, &camera->setup,
                                                     camera->facing, packet, selector_fill_quads, selector);
        selector->result.cost += HEED_COST_OF_CLIPPING * clipped_count;
    }
}

/// A small packet hides few others, so it is not drawn until there are so many that they may make up a wall.
HEED_INLINE bool selector_should_draw(const heed_selector* selector, const queued_visit* visit) {
    return visit->area >= (float)MIN_DRAWN_AREA || selector->undrawn_area > (float)MAX_UNDRAWN_AREA;
}

static void selector_add_packet(heed_selector* selector, const queued_visit* visit, uint32_t slot, uint32_t index) {
    if (selector->result.packet_count == HEED_MAX_PACKETS_PER_STRIP) {
        return;
    }
    const heed_scene* scene = selector->input.scene;
    selector->result.cost += HEED_COST_OF_PACKET;
    if (selector_should_draw(selector, visit)) {
        selector_draw_packet(selector, slot, index);
    } else {
        selector->result.cost += HEED_PACKET_LANES / 2 * HEED_COST_OF_POLYGON;
        selector->undrawn_area += visit->area;
    }
    heed_pixel_bounds bounds = visit->bounds;
    bounds.left = (uint8_t)(bounds.left + selector->strip * HEED_RASTER_WIDTH);
    bounds.right = (uint8_t)(bounds.right + selector->strip * HEED_RASTER_WIDTH);
    selector->packets[selector->result.packet_count++] =
        (heed_selected_packet){{slot, scene->occluder_slots.items[slot].generation}, index, bounds};
}

static void selector_visit_occluder(heed_selector* selector, const queued_visit* visit) {
    const heed_occluder* occluder = &selector->input.scene->occluders[visit->index];
    if (!is_worth_drawing(occluder, selector->input.layers, visit->area)) {
        return;
    }
    selector->result.cost += HEED_COST_OF_OCCLUDER;
    // One that reaches the left edge has been counted by the strip before.
    selector->result.occluder_count += selector->strip == 0 || visit->bounds.left > 0;
    if (occluder->mesh->packet_count == 1) {
        selector_add_packet(selector, visit, visit->index, 0);
        return;
    }
    const local_camera* camera = selector_get_local_camera(selector, visit->index);
    if (camera->projection.facing != 0) {
        selector_visit_node(selector, occluder->mesh->nodes, &camera->setup.projector, visit->index);
    }
}

static void selector_visit(heed_selector* selector, const queued_visit* visit) {
    const heed_scene* scene = selector->input.scene;
    switch (visit->kind) {
    case VISIT_SCENE_NODE:
        selector_visit_node(selector, &scene->nodes[visit->index], &selector->projector, HEED_NONE);
        break;
    case VISIT_OCCLUDER:
        selector_visit_occluder(selector, visit);
        break;
    case VISIT_MESH_NODE:
        selector_visit_node(selector, &scene->occluders[visit->occluder].mesh->nodes[visit->index],
                            &selector_get_local_camera(selector, visit->occluder)->setup.projector, visit->occluder);
        break;
    case VISIT_PACKET:
        selector_add_packet(selector, visit, visit->occluder, visit->index);
    }
}

static void prefetch_visit(const heed_scene* scene, const queued_visit* visit) {
    const void* data = &scene->occluders[visit->kind == VISIT_OCCLUDER ? visit->index : 0];
    size_t size = offsetof(heed_occluder, shift_record);
    if (visit->kind == VISIT_PACKET) {
        data = &scene->occluders[visit->occluder].mesh->packets[visit->index];
        size = sizeof(heed_packet);
    } else if (visit->kind != VISIT_OCCLUDER) {
        data = &(visit->kind == VISIT_SCENE_NODE ? scene->nodes
                                                 : scene->occluders[visit->occluder].mesh->nodes)[visit->index];
        size = sizeof(heed_box_node);
    }
    heed_prefetch_range(data, size);
    HEED_PREFETCH((const char*)data + size - 1);
}

static void clear_raster(heed_raster* raster, float inverse_depth) {
    heed_tile empty = {0};
    for (int cell = 0; cell < HEED_TILE_CELLS; cell++) {
        empty.reference_depths[cell] = inverse_depth;
        empty.working_depths[cell] = INFINITY;
    }
    for (size_t row = 0; row < HEED_RASTER_HEIGHT / HEED_TILE_HEIGHT; row++) {
        for (size_t column = 0; column < HEED_RASTER_WIDTH / HEED_TILE_WIDTH; column++) {
            raster->tiles[row][column] = empty;
        }
    }
}

static void selector_begin(heed_selector* selector, heed_selection* selection, const heed_selection_input* input,
                           uint32_t strip) {
    heed_rectangle window = selection->window;
    float left = window.low[0], width = (window.high[0] - left) / (float)HEED_STRIP_COUNT;
    window.low[0] = left + width * (float)strip;
    window.high[0] = left + width * (float)(strip + 1);
    selector->input = *input;
    selector->projection = heed_projection_crop(input->projection, window, HEED_RASTER_WIDTH, HEED_RASTER_HEIGHT);
    selector->projector = heed_make_projector(&selector->projection);
    selector->strip = strip;
    selector->packets = selection->packets + strip * HEED_MAX_PACKETS_PER_STRIP;
    selector->result = (heed_strip_result){0};
    selector->credit = input->credit / HEED_STRIP_COUNT;
    selector->undrawn_area = 0;

    clear_raster(&selector->raster, input->projection->has_perspective ? 0 : -FLT_MAX);
    heed_depth_queue_reset(&selector->queue, input->projection->has_perspective);
    for (uint32_t i = 0; i < CACHED_CAMERA_COUNT; i++) {
        selector->local_cameras[i].occluder = HEED_NONE;
    }
}

static void selector_empty_queue(heed_selector* selector) {
    queued_visit delayed[VISIT_DELAY + 1];
    uint32_t first = 0, end = 0;
    while (selector->queue.count > 0) {
        queued_visit visit = selector->visits[heed_depth_queue_pop(&selector->queue)];
        uint32_t delay = VISIT_DELAY;
        if (selector_has_credit_for(selector, &visit) && !selector_is_hidden(selector, &visit)) {
            if (visit.kind != VISIT_PACKET || selector_should_draw(selector, &visit)) {
                prefetch_visit(selector->input.scene, &visit);
            }
            delayed[end++ % (VISIT_DELAY + 1)] = visit;
            // A large box may hide much of what follows.
            delay = visit.area < (float)MIN_UNDELAYED_AREA ? delay : 0;
        }
        while (end - first > (selector->queue.count > 0 ? delay : 0)) {
            selector_visit(selector, &delayed[first++ % (VISIT_DELAY + 1)]);
        }
    }
}

void heed_selection_select_strip(heed_selection* selection, const heed_selection_input* input, uint32_t strip) {
    heed_selector* selector = &selection->selectors[strip];
    selector_begin(selector, selection, input, strip);
    if (input->scene->root != HEED_NONE && input->projection->facing != 0) {
        selector_visit_node(selector, &input->scene->nodes[input->scene->root], &selector->projector, HEED_NONE);
    }
    selector_empty_queue(selector);
    selection->strips[strip] = selector->result;
}
