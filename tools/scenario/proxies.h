// A scenario file's proxies.
#pragma once

#include "common/json.h"
#include "scenario/scenario.h"

/// What the file has done to each object so far, by index.
typedef struct object_graph {
    bool* removed;
    /// The index of the object's proxy plus 1, or 0. It may be that of a removed object, which stands for its own
    /// proxy.
    uint32_t* proxies;
} object_graph;

/// An index into the scenario's objects, of one that exists at this point.
uint32_t read_object_index(json_value value, const scenario_def* scenario, const bool* removed);

/// Fills `changes`, which is empty, and rejects every change that the library would reject.
void read_proxy_changes(json_value source, const scenario_def* scenario, object_graph* graph, proxy_changes* changes);

void free_proxy_changes(proxy_changes* changes);
