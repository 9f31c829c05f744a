#include "harness/report.h"

#include "harness/options.h"

#include <cjson/cJSON.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static const char* selected_prefix = "";
static cJSON* figures;

constexpr size_t NAME_SIZE = 128;

static bool starts_with(const char* text, const char* prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

void begin_report(const char* json_prefix) {
    if (json_prefix != nullptr) {
        selected_prefix = json_prefix;
        figures = cJSON_CreateObject();
    } else {
        heed_kernel kernel = get_selected_kernel() == HEED_KERNEL_BEST ? heed_best_kernel() : get_selected_kernel();
        printf("heed %s, %s kernel\n", heed_version(), heed_kernel_name(kernel));
    }
}

void end_report(void) {
    if (figures != nullptr) {
        char* text = cJSON_Print(figures);
        puts(text);
        cJSON_free(text);
        cJSON_Delete(figures);
    }
}

bool is_selected(const char* name) {
    return starts_with(name, selected_prefix) ||
           (starts_with(selected_prefix, name) && selected_prefix[strlen(name)] == '.');
}

static void add_figure(const char* name, double value) {
    if (figures == nullptr) {
        printf("%-64s %13.3f\n", name, value);
        fflush(stdout);
    } else if (starts_with(name, selected_prefix)) {
        cJSON_AddNumberToObject(figures, name, value);
    }
}

void report_figure(double value, const char* name, ...) {
    char full_name[NAME_SIZE];
    va_list arguments;
    va_start(arguments, name);
    vsnprintf(full_name, sizeof full_name, name, arguments);
    va_end(arguments);
    add_figure(full_name, value);
}
