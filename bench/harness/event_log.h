// A record of a server's events, to check that two servers made the same ones.
#pragma once

#include "baselines/interest.h"

typedef struct event_log event_log;

event_log* make_event_log(void);
void free_event_log(event_log* record);

/// Call it while the scene is still in the event's tick.
void log_event(event_log* record, const server_scene* scene, pair_event event);

/// Exits unless each pair has the same events in the same ticks. A few pairs may diverge, but only in a tick in
/// which they are within rounding of a threshold. Hysteresis may keep those apart, so their later events are skipped.
void check_logs_agree(const char* benchmark_name, event_log* a, event_log* b);
