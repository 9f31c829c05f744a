// Keeps a world's heed_proxy_set in step with its objects.
#pragma once

#include "world/world.h"

/// Call it before an object is removed. The object leaves its proxy, and its own children become children of that one.
void heed_world_unlink_proxy(heed_world* world, heed_object_ref object);

/// Brings the stale groups up to date, and invalidates the draw ranges that depended on them.
void heed_world_refresh_proxies(heed_world* world);

/// For a change that affects every object's bounds.
void heed_world_mark_all_proxies_stale(heed_world* world);
