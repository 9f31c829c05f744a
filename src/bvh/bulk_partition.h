// The median splits of heed_partition, several times as fast for many items, at the price of memory to work in.
#pragma once

#include "base/memory.h"
#include "bvh/partition.h"

/// As heed_partition. The parts are just as compact and the result is just as repeatable, but the two results differ.
heed_result heed_partition_in_bulk(heed_tracked_allocator* allocator, heed_item* items, uint32_t count,
                                   uint32_t part_count, uint32_t group);
