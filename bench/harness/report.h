// The figures that a run prints.
#pragma once

#include "utility/host.h"

/// With a `json_prefix`, only figures whose names start with it are measured, and they are printed as JSON at the end.
void begin_report(const char* json_prefix);
void end_report(void);

/// Whether `json_prefix` selects the figure `name`, or any whose name is `name`, a dot and a suffix.
bool is_selected(const char* name);

static inline void run_if_selected(const char* name, void (*measure)(const char* name)) {
    if (is_selected(name)) {
        measure(name);
    }
}

/// `name` is a printf format.
[[gnu::format(printf, 2, 3)]] void report_figure(double value, const char* name, ...);
