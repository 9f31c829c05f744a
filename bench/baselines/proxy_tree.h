// What an engine does for proxies. It descends from the districts with a mask of the views that touch each proxy, and
// tests a proxy's children together in vector loops. A counting sort makes the batches.
#pragma once

#include "scenes/proxy_city.h"

typedef struct proxy_tree proxy_tree;

/// Retains `city`.
proxy_tree* create_proxy_tree(const proxy_city* city);
void free_proxy_tree(proxy_tree* self);

/// Reads the views from the city's scene.
void run_proxy_tree(proxy_tree* self);

uint32_t count_proxy_tree_draws(const proxy_tree* self, uint32_t view);
