// Creating, reserving and destroying a budget, and the callbacks that it gives its world.
#include "base/sized.h"
#include "budget/api/presets.h"
#include "budget/budget.h"

static void budget_handle_removed_object(heed_change_set* changes, heed_object_id id, uint64_t user_data) {
    (void)user_data;
    heed_budget* budget = (heed_budget*)changes;
    uint32_t member = heed_member_table_find(&budget->members, id);
    if (member != HEED_NONE) {
        heed_budget_erase_member(budget, member);
    }
}

/// Lists the links that apply to every channel, for the world's other readers.
static void budget_visit_links(const heed_change_set* changes, heed_link_visitor* visit, void* context) {
    const heed_budget* budget = (const heed_budget*)changes;
    const heed_extension_pool* pool = &budget->extensions;
    const heed_member* members = budget->members.items;
    for (uint32_t i = 0; i < pool->capacity && pool->count > 0; i++) {
        const heed_link_node* node = &budget->links.nodes[i];
        if (pool->items[i].member != HEED_NONE && node->channel_mask == HEED_ALL_CHANNELS) {
            visit(context, members[pool->items[i].member].id.slot, members[pool->items[node->leader].member].id.slot);
        }
    }
}

void heed_budget_def_init(heed_budget_def* def, size_t size) {
    heed_budget_def defaults = {0};
    heed_write_sized(def, size, &defaults, sizeof defaults);
}

heed_result heed_budget_create(const heed_budget_def* def, heed_budget** budget) {
    HEED_READ_SIZED(heed_budget_def, def);
    HEED_REQUIRE(budget != NULL, HEED_ERROR_NULL_POINTER);
    HEED_REQUIRE(def->world != NULL, HEED_ERROR_NO_WORLD);
    heed_tracked_allocator allocator;
    HEED_TRY(heed_tracked_allocator_init(&allocator, &def->allocator));
    heed_budget* created = heed_allocate(&allocator, 1, sizeof *created);
    HEED_REQUIRE(created != NULL, HEED_ERROR_OUT_OF_MEMORY);
    *created =
        (heed_budget){.reader.changes = {.world = def->world,
                                         .forget = budget_handle_removed_object,
                                         .visit_links = budget_visit_links},
                      .allocator = allocator,
                      .extensions.first_free = HEED_NONE,
                      .ranker.changes = &created->reader.changes,
                      .pacer = {.channels = &created->channels, .ranker = &created->ranker},
                      .sleeps_without_views = def->sleep_without_views != 0 || def->preset == HEED_PRESET_SERVER};
    heed_change_set_open(&created->reader.changes);
    heed_result result = heed_budget_add_preset_channels(created, def->preset);
    if (result == HEED_OK) {
        result = heed_budget_reserve(created, def->capacity);
    }
    if (result != HEED_OK) {
        heed_budget_destroy(created);
        return result;
    }
    *budget = created;
    return HEED_OK;
}

void heed_budget_destroy(heed_budget* budget) {
    if (budget == NULL) {
        return;
    }
    heed_tracked_allocator* allocator = &budget->allocator;
    heed_change_set_close(&budget->reader.changes);
    for (uint32_t i = 0; i < budget->channels.count; i++) {
        heed_pipeline_destroy(heed_budget_get_pipeline(budget, i), allocator);
    }
    heed_sparse_release(allocator, &budget->reader.changes.changed);
    heed_member_table_release(&budget->members, allocator);
    heed_extension_pool_release(&budget->extensions, allocator);
    heed_link_forest_release(&budget->links, allocator);
    heed_pacer_release(&budget->pacer, allocator);
    heed_release(allocator, budget->ranker.keys);
    heed_release(allocator, budget);
}

heed_result heed_budget_reserve(heed_budget* budget, uint32_t capacity) {
    HEED_REQUIRE(budget != NULL, HEED_ERROR_NULL_POINTER);
    return capacity > budget->members.capacity ? heed_budget_grow_members(budget, capacity) : HEED_OK;
}

heed_result heed_budget_read_stats(const heed_budget* budget, heed_budget_stats* stats) {
    HEED_REQUIRE(budget != NULL, HEED_ERROR_NULL_POINTER);
    HEED_TRY(HEED_CHECK_SIZED(stats));
    heed_budget_stats result = {sizeof result, budget->members.count, budget->allocator.bytes, budget->channels.count,
                                0};
    return HEED_WRITE_SIZED(stats, result);
}
