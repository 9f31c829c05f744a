#include "occlusion/mesh.h"

#include "base/bits.h"
#include "base/sized.h"
#include "base/try.h"
#include "bvh/bulk_partition.h"
#include "geometry/boxes.h"
#include "geometry/dvec3.h"
#include "occlusion/merge.h"

void heed_mesh_def_init(heed_mesh_def* def, size_t size) {
    heed_mesh_def defaults = {.vertex_stride = sizeof(heed_vec3), .index_size = 4};
    heed_write_sized(def, size, &defaults, sizeof defaults);
}

typedef struct mesh_builder {
    heed_mesh* mesh;
    const heed_quad_list* list;
    uint32_t node_count;
} mesh_builder;

static heed_box fill_packet(heed_packet* packet, const heed_quad* quads, uint32_t count) {
    heed_vec3 first = quads[0].corners[0];
    heed_quad degenerate = {{first, first, first, first}};
    heed_box box = HEED_NO_BOX;
    for (uint32_t lane = 0; lane < HEED_PACKET_LANES; lane++) {
        const heed_quad* quad = lane < count ? &quads[lane] : &degenerate;
        box = heed_box_union(box, heed_quad_bounds(quad));
        HEED_UNROLL
        for (int i = 0; i < 4; i++) {
            packet->quads.corners[i][0][lane] = quad->corners[i].x;
            packet->quads.corners[i][1][lane] = quad->corners[i].y;
            packet->quads.corners[i][2][lane] = quad->corners[i].z;
        }
    }
    packet->count = count;
    packet->padding = 0;
    heed_vec3 m = packet->center = heed_box_center(box);
    packet->half_size =
        (heed_vec3){heed_max_float(box.max.x - m.x, m.x - box.min.x), heed_max_float(box.max.y - m.y, m.y - box.min.y),
                    heed_max_float(box.max.z - m.z, m.z - box.min.z)};
    return box;
}

static heed_box mesh_builder_add_packet(const mesh_builder* builder, uint32_t index) {
    uint32_t begin = heed_partition_get_start(builder->list->count, builder->mesh->packet_count, index);
    uint32_t count = heed_partition_get_start(builder->list->count, builder->mesh->packet_count, index + 1) - begin;
    heed_quad quads[HEED_PACKET_LANES];
    heed_quad_list_read(builder->list, begin, count, quads);
    return fill_packet(&builder->mesh->packets[index], quads, count);
}

/// Fills the next node, for the packets from `first`, with up to `span` of them under each child.
static heed_box mesh_builder_add_node(mesh_builder* builder, uint32_t first, uint32_t span) {
    heed_box_node* node = &builder->mesh->nodes[builder->node_count++];
    *node = (heed_box_node){.has_leaves = span == 1};
    heed_box box = HEED_NO_BOX;
    for (uint32_t end = heed_min(first + HEED_PACKET_LANES * span, builder->mesh->packet_count); first < end;
         first += span) {
        node->children[node->count] = node->has_leaves ? first : builder->node_count;
        heed_box child = node->has_leaves ? mesh_builder_add_packet(builder, first)
                                          : mesh_builder_add_node(builder, first, span / HEED_PACKET_LANES);
        heed_boxes8_set(&node->boxes, node->count++, child);
        box = heed_box_union(box, child);
    }
    return box;
}

/// Its packets and nodes are still to be filled.
static heed_result allocate_mesh(heed_tracked_allocator* allocator, uint32_t packet_count, float facing,
                                 heed_mesh** mesh) {
    uint32_t node_count = 0;
    for (uint32_t span = 1; span < packet_count; span *= HEED_PACKET_LANES) {
        node_count += heed_divide_up(packet_count, span * HEED_PACKET_LANES);
    }
    heed_mesh* created = heed_allocate(allocator, 1, sizeof *created);
    HEED_REQUIRE(created != NULL, HEED_ERROR_OUT_OF_MEMORY);
    *created = (heed_mesh){.packet_count = packet_count, .facing = facing, .reference_count = 1};
    created->packets = heed_allocate(allocator, packet_count, sizeof *created->packets);
    if (created->packets == NULL ||
        heed_grow(allocator, &created->nodes, node_count, sizeof *created->nodes, 0) != HEED_OK) {
        heed_mesh_destroy(allocator, created);
        return HEED_ERROR_OUT_OF_MEMORY;
    }
    *mesh = created;
    return HEED_OK;
}

static heed_result create_mesh_from_quads(heed_tracked_allocator* allocator, heed_quad_list* list, float facing,
                                          heed_mesh** mesh) {
    uint32_t packet_count = heed_divide_up(list->count, HEED_PACKET_LANES), span = 1;
    HEED_TRY(heed_partition_in_bulk(allocator, list->items, list->count, packet_count, HEED_PACKET_LANES));
    HEED_TRY(allocate_mesh(allocator, packet_count, facing, mesh));
    while (span * HEED_PACKET_LANES < packet_count) {
        span *= HEED_PACKET_LANES;
    }
    mesh_builder builder = {*mesh, list, 0};
    if (packet_count > 0) {
        builder.mesh->bounds =
            packet_count > 1 ? mesh_builder_add_node(&builder, 0, span) : mesh_builder_add_packet(&builder, 0);
    }
    return HEED_OK;
}

heed_result heed_mesh_create(heed_tracked_allocator* allocator, const heed_mesh_def* def, heed_mesh** mesh) {
    static const float facings[] = {[HEED_FRONT_RIGHT_HANDED_CCW] = 1,
                                    [HEED_FRONT_RIGHT_HANDED_CW] = -1,
                                    [HEED_FRONT_LEFT_HANDED_CW] = 1,
                                    [HEED_FRONT_LEFT_HANDED_CCW] = -1,
                                    [HEED_FRONT_BOTH_SIDES] = 0};
    HEED_READ_SIZED(heed_mesh_def, def);
    HEED_TRY(heed_check_mesh_def(def));
    heed_quad_list list;
    heed_result result = heed_quad_list_init(allocator, def, &list);
    if (result == HEED_OK) {
        result = heed_quad_list_merge(allocator, &list);
    }
    if (result == HEED_OK) {
        result = create_mesh_from_quads(allocator, &list, facings[def->front], mesh);
    }
    heed_quad_list_release(allocator, &list);
    return result;
}

heed_result heed_mesh_create_box(heed_tracked_allocator* allocator, heed_box box, heed_mesh** mesh) {
    HEED_REQUIRE(heed_vec3_is_finite(box.min) && heed_vec3_is_finite(box.max), HEED_ERROR_NOT_FINITE);
    HEED_REQUIRE(box.min.x <= box.max.x && box.min.y <= box.max.y && box.min.z <= box.max.z,
                 HEED_ERROR_INVERTED_BOUNDS);
    // Bits 0, 1 and 2 choose the max of x, y and z.
    static const uint8_t faces[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                        {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    heed_quad quads[6];
    for (int face = 0; face < 6; face++) {
        for (int i = 0; i < 4; i++) {
            uint8_t bits = faces[face][i];
            quads[face].corners[i] = (heed_vec3){bits & 1 ? box.max.x : box.min.x, bits & 2 ? box.max.y : box.min.y,
                                                 bits & 4 ? box.max.z : box.min.z};
        }
    }
    HEED_TRY(allocate_mesh(allocator, 1, 1, mesh));
    (*mesh)->bounds = fill_packet((*mesh)->packets, quads, 6);
    return HEED_OK;
}

void heed_mesh_destroy(heed_tracked_allocator* allocator, heed_mesh* mesh) {
    heed_release(allocator, mesh->nodes);
    heed_release(allocator, mesh->packets);
    heed_release(allocator, mesh);
}
