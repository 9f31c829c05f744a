#include "scenario/proxies.h"

#include <stdlib.h>

/// Bounds the time that the search for a cycle takes.
constexpr uint32_t MAX_PROXY_DEPTH = 32;

uint32_t read_object_index(json_value value, const scenario_def* scenario, const bool* removed) {
    uint32_t index = json_read_index(value, scenario->object_count, "the list of objects added so far");
    JSON_EXPECT(!removed[index], value, "an object that has not been removed");
    return index;
}

/// The index of the object's proxy plus 1, or 0.
static uint32_t find_proxy(object_graph* graph, uint32_t object) {
    uint32_t proxy = graph->proxies[object];
    while (proxy != 0 && graph->removed[proxy - 1]) {
        proxy = graph->proxies[proxy - 1];
    }
    // Shortening the path means that no removed object is passed often.
    for (uint32_t next = object + 1; next != proxy;) {
        uint32_t* link = &graph->proxies[next - 1];
        next = *link;
        *link = proxy;
    }
    return proxy;
}

/// Writes `proxy` and the proxies above it, and returns how many.
static uint32_t list_proxy_chain(json_value source, object_graph* graph, uint32_t proxy,
                                 uint32_t chain[MAX_PROXY_DEPTH]) {
    uint32_t count = 0;
    for (uint32_t next = proxy + 1; next != 0; next = find_proxy(graph, next - 1)) {
        JSON_EXPECT(count < MAX_PROXY_DEPTH, source, "an object with fewer than %u proxies above it", MAX_PROXY_DEPTH);
        chain[count++] = next - 1;
    }
    return count;
}

static proxy_change read_proxy_change(json_value source, const scenario_def* scenario, object_graph* graph) {
    json_check_keys(&source, NAMES("object", "switch_size", "children"));
    json_value proxy = json_get_member(&source, "object"), switch_size = json_get_member(&source, "switch_size");
    json_value children = json_get_member(&source, "children");
    proxy_change change = {.has_proxy = !cJSON_IsNull(proxy.item)};
    uint32_t chain[MAX_PROXY_DEPTH], chain_length = 0;
    if (change.has_proxy) {
        change.proxy = read_object_index(proxy, scenario, graph->removed);
        change.switch_size = json_read_unbounded_float(switch_size);
        JSON_EXPECT(change.switch_size >= 0, switch_size, "at least 0");
        chain_length = list_proxy_chain(proxy, graph, change.proxy, chain);
    } else {
        JSON_EXPECT(!json_exists(switch_size), switch_size, "no switch_size, since object is null");
    }
    change.children = allocate(json_get_length(children), sizeof *change.children);
    for (json_value child = json_get_first(&children); json_exists(child); child = json_get_next(child)) {
        uint32_t index = change.children[change.child_count++] = read_object_index(child, scenario, graph->removed);
        for (uint32_t i = 0; i < chain_length; i++) {
            JSON_EXPECT(index != chain[i], child, "an object other than %u and the proxies above it", change.proxy);
        }
        graph->proxies[index] = change.has_proxy ? change.proxy + 1 : 0;
    }
    return change;
}

void read_proxy_changes(json_value source, const scenario_def* scenario, object_graph* graph, proxy_changes* changes) {
    uint32_t count = json_count_objects(source);
    if (count > 0) {
        changes->items = allocate(count, sizeof *changes->items);
    }
    for (json_value change = json_get_first(&source); json_exists(change); change = json_get_next(change)) {
        changes->items[changes->count++] = read_proxy_change(change, scenario, graph);
    }
}

void free_proxy_changes(proxy_changes* changes) {
    for (uint32_t i = 0; i < changes->count; i++) {
        free(changes->items[i].children);
    }
    free(changes->items);
}
