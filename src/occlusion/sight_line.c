#include "occlusion/sight_line.h"

/// Seams are sealed, so a line may slip through one. More are then tried on a grid round it, with this many to a side
/// and this many pixels apart.
#define GRID_SIDE 5
#define GRID_STEP 0x1p-7

typedef struct occluder_search {
    const heed_scene* scene;
    const heed_projection* camera;
    uint32_t layers;
    /// In pixels from the middle of the screen.
    double x, y;
    /// From the near plane to the nearest hit so far, or at first to the bounds' farthest point.
    double depth;
    uint32_t found;
} occluder_search;

/// The line as the world or one mesh sees it: where `across` and `down` are both 0, and `depth` is positive.
typedef struct sight_line {
    dvec3 origin;
    dplane across, down, depth;
    /// HEED_NONE in the world.
    uint32_t occluder;
    /// The sign of the area on screen of a triangle that hides things, or 0 for either.
    float facing;
} sight_line;

static sight_line make_sight_line(const occluder_search* s, const heed_projection* p, uint32_t occluder, float facing) {
    return (sight_line){dvec3_from_float(p->origin),
                        dplane_add_scaled(p->rows[HEED_ROW_X], p->rows[HEED_ROW_W], -s->x),
                        dplane_add_scaled(p->rows[HEED_ROW_Y], p->rows[HEED_ROW_W], -s->y),
                        dplane_scale(p->rows[HEED_ROW_NEAR], -1),
                        occluder,
                        facing};
}

static double compute_min_over_box(dplane row, dvec3 origin, heed_box box) {
    dvec3 corner = {row.normal.x < 0 ? box.max.x : box.min.x, row.normal.y < 0 ? box.max.y : box.min.y,
                    row.normal.z < 0 ? box.max.z : box.min.z};
    return dplane_distance(row, dvec3_sub(corner, origin));
}

static bool misses_range(dplane row, dvec3 origin, heed_box box, double end) {
    return compute_min_over_box(row, origin, box) > end || compute_min_over_box(dplane_scale(row, -1), origin, box) > 0;
}

static void intersect_triangle(occluder_search* s, const sight_line* l, dvec3 a, dvec3 b, dvec3 c) {
    dvec3 weights = dvec3_cross((dvec3){a.x, b.x, c.x}, (dvec3){a.y, b.y, c.y});
    double area = weights.x + weights.y + weights.z;
    if (area == 0 || area * l->facing < 0) {
        return;
    }
    weights = dvec3_scale(weights, 1 / area);
    double depth = dvec3_dot(weights, (dvec3){a.z, b.z, c.z});
    if (weights.x >= 0 && weights.y >= 0 && weights.z >= 0 && depth >= 0 && depth < s->depth) {
        s->depth = depth;
        s->found = l->occluder;
    }
}

static void intersect_packet(occluder_search* s, const sight_line* l, const heed_packet* packet) {
    for (uint32_t lane = 0; lane < packet->count; lane++) {
        dvec3 seen[4];
        for (int i = 0; i < 4; i++) {
            const float (*c)[HEED_PACKET_LANES] = packet->quads.corners[i];
            dvec3 p = {c[0][lane], c[1][lane], c[2][lane]};
            seen[i] = (dvec3){dplane_distance(l->across, p), dplane_distance(l->down, p), dplane_distance(l->depth, p)};
        }
        intersect_triangle(s, l, seen[0], seen[1], seen[2]);
        intersect_triangle(s, l, seen[0], seen[2], seen[3]);
    }
}

static void intersect_node(occluder_search* s, const sight_line* l, const heed_box_node* nodes, uint32_t index);

static void intersect_occluder(occluder_search* s, uint32_t slot) {
    const heed_occluder* occluder = &s->scene->occluders[slot];
    const heed_mesh* mesh = occluder->mesh;
    heed_projection local;
    heed_projection_to_local(s->camera, &occluder->transform, &local);
    if (!heed_occluder_is_active(occluder, s->layers) || local.facing == 0) {
        return;
    }
    sight_line l = make_sight_line(s, &local, slot, local.facing * mesh->facing);
    if (mesh->packet_count == 1) {
        intersect_packet(s, &l, mesh->packets);
    } else if (mesh->packet_count > 1) {
        intersect_node(s, &l, mesh->nodes, 0);
    }
}

static void intersect_node(occluder_search* s, const sight_line* l, const heed_box_node* nodes, uint32_t index) {
    const heed_box_node* node = &nodes[index];
    for (uint32_t lane = 0; lane < node->count; lane++) {
        heed_box box = heed_boxes8_get(&node->boxes, lane);
        if (misses_range(l->across, l->origin, box, 0) || misses_range(l->down, l->origin, box, 0) ||
            misses_range(l->depth, l->origin, box, s->depth)) {
            continue;
        }
        if (!node->has_leaves) {
            intersect_node(s, l, nodes, node->children[lane]);
        } else if (l->occluder == HEED_NONE) {
            intersect_occluder(s, node->children[lane]);
        } else {
            intersect_packet(s, l, &s->scene->occluders[l->occluder].mesh->packets[node->children[lane]]);
        }
    }
}

static void cast_sight_line(occluder_search* s, double x, double y) {
    s->x = x;
    s->y = y;
    sight_line l = make_sight_line(s, s->camera, HEED_NONE, 0);
    intersect_node(s, &l, s->scene->nodes, s->scene->root);
}

/// Where a point falls along one axis, in pixels from the middle, and clamped to the window.
static double compute_screen_position(const heed_projection* camera, heed_row row, dvec3 point) {
    double position = dplane_distance(camera->rows[row], point) / dplane_distance(camera->rows[HEED_ROW_W], point);
    return fmin(fmax(position, -camera->half_size[row]), camera->half_size[row]);
}

heed_occluder_id heed_find_occluder(const heed_scene* scene, const heed_view* view, heed_box core, float radius) {
    if (scene->root == HEED_NONE) {
        return (heed_occluder_id){0};
    }
    heed_projection camera = heed_make_projection(view);
    dvec3 origin = dvec3_from_float(camera.origin);
    dvec3 middle =
        dvec3_sub(dvec3_scale(dvec3_add(dvec3_from_float(core.min), dvec3_from_float(core.max)), 0.5), origin);

    double x = compute_screen_position(&camera, HEED_ROW_X, middle);
    double y = compute_screen_position(&camera, HEED_ROW_Y, middle);
    occluder_search s = {.scene = scene,
                         .camera = &camera,
                         .layers = view->layers,
                         .depth = fabsf(radius) - compute_min_over_box(camera.rows[HEED_ROW_NEAR], origin, core),
                         .found = HEED_NONE};
    cast_sight_line(&s, x, y);
    for (int i = 0; i < GRID_SIDE * GRID_SIDE && s.found == HEED_NONE; i++) {
        int column = i % GRID_SIDE - GRID_SIDE / 2, row = i / GRID_SIDE - GRID_SIDE / 2;
        cast_sight_line(&s, x + column * GRID_STEP, y + row * GRID_STEP);
    }
    return s.found == HEED_NONE ? (heed_occluder_id){0}
                                : (heed_occluder_id){s.found, scene->occluder_slots.items[s.found].generation};
}
