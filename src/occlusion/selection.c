#include "occlusion/selection.h"

#include "base/bits.h"
#include "base/try.h"

/// A pruned selection keeps the packets within this fraction of the screen of a cell that hides something.
#define PRUNING_MARGIN 0.03f

enum {
    MAX_HASH_TABLE_SIZE = 1 << 16
};

_Static_assert(2 * HEED_MAX_SELECTED_PACKETS <= MAX_HASH_TABLE_SIZE, "The table is at most half full");

heed_result heed_selection_reserve(heed_tracked_allocator* allocator, heed_selection* selection) {
    HEED_TRY(heed_grow(allocator, &selection->packets, HEED_MAX_SELECTED_PACKETS, sizeof *selection->packets, 0));
    HEED_TRY(heed_grow(allocator, &selection->hash_table, MAX_HASH_TABLE_SIZE, sizeof(uint16_t), 0));
    return heed_grow(allocator, &selection->selectors, HEED_STRIP_COUNT, heed_selector_get_size(), 0);
}

void heed_selection_release(heed_tracked_allocator* allocator, heed_selection* selection) {
    heed_release(allocator, selection->packets);
    heed_release(allocator, selection->hash_table);
    heed_release(allocator, selection->selectors);
}

/// Appends a packet that reaches the edge of its strip, unless an earlier strip has. The table holds positions plus 1.
static void merge_border_packet(heed_selection* selection, heed_selected_packet packet, uint32_t table_mask) {
    uint32_t hash = (packet.occluder.slot * 0x9E3779B1u + packet.index) * 0x85EBCA6Bu >> 16;
    for (; selection->hash_table[hash & table_mask] != 0; hash++) {
        heed_selected_packet* other = &selection->packets[selection->hash_table[hash & table_mask] - 1];
        if (other->occluder.slot == packet.occluder.slot && other->index == packet.index) {
            other->bounds.right = packet.bounds.right;
            return;
        }
    }
    selection->packets[selection->total.packet_count++] = packet;
    selection->hash_table[hash & table_mask] = (uint16_t)selection->total.packet_count;
}

void heed_selection_merge_strips(heed_selection* selection) {
    uint32_t count = 1;
    for (uint32_t strip = 0; strip < HEED_STRIP_COUNT; strip++) {
        count += selection->strips[strip].packet_count;
    }
    uint32_t table_size = heed_min(4u << heed_highest_bit(count), MAX_HASH_TABLE_SIZE);
    memset(selection->hash_table, 0, table_size * sizeof *selection->hash_table);
    selection->total = (heed_strip_result){0};
    for (uint32_t strip = 0; strip < HEED_STRIP_COUNT; strip++) {
        for (uint32_t i = 0; i < selection->strips[strip].packet_count; i++) {
            heed_selected_packet packet = selection->packets[strip * HEED_MAX_PACKETS_PER_STRIP + i];
            if (packet.bounds.left % HEED_RASTER_WIDTH == 0 || (packet.bounds.right + 1) % HEED_RASTER_WIDTH == 0) {
                merge_border_packet(selection, packet, table_size - 1);
            } else {
                selection->packets[selection->total.packet_count++] = packet;
            }
        }
        selection->total.occluder_count += selection->strips[strip].occluder_count;
        selection->total.cost += selection->strips[strip].cost;
    }
}

bool heed_selection_is_valid(const heed_selection* selection, const heed_scene* scene, uint32_t layers) {
    for (uint32_t i = 0; i < selection->total.packet_count; i++) {
        heed_occluder_id id = selection->packets[i].occluder;
        if (!heed_slots_has(&scene->occluder_slots, (heed_id){id.slot, id.generation}) ||
            !heed_occluder_is_active(&scene->occluders[id.slot], layers)) {
            return false;
        }
    }
    return true;
}

/// The column or row of the grid of cells at a position in the rasters, moved by `offset` screens.
static uint32_t find_grid_cell(const heed_rectangle* window, const float half_size[2], int axis, int32_t pixel,
                               float offset) {
    float fraction = (float)pixel / (float)(axis == 0 ? HEED_STRIP_COUNT * HEED_RASTER_WIDTH : HEED_RASTER_HEIGHT);
    float position = window->low[axis] + fraction * (window->high[axis] - window->low[axis]);
    float cell = 8 * (position / (2 * half_size[axis]) + 0.5f + offset);
    return (uint32_t)heed_min_float(heed_max_float(cell, 0), 7);
}

void heed_selection_prune(heed_selection* selection, uint64_t cells, const float half_size[2]) {
    const heed_rectangle* window = &selection->window;
    uint32_t count = 0;
    for (uint32_t i = 0; i < selection->total.packet_count && cells != 0; i++) {
        heed_pixel_bounds bounds = selection->packets[i].bounds;
        uint64_t touched = heed_make_cell_mask(find_grid_cell(window, half_size, 0, bounds.left, -PRUNING_MARGIN),
                                               find_grid_cell(window, half_size, 1, bounds.top, -PRUNING_MARGIN),
                                               find_grid_cell(window, half_size, 0, bounds.right + 1, PRUNING_MARGIN),
                                               find_grid_cell(window, half_size, 1, bounds.bottom + 1, PRUNING_MARGIN));
        selection->packets[count] = selection->packets[i];
        count += (touched & cells) != 0;
    }
    selection->total.packet_count = count;
}
