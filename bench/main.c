#include "harness/options.h"
#include "harness/report.h"
#include "suites/suites.h"

#include <stdio.h>
#include <string.h>

static const char usage[] =
    "usage: heed-bench [--json [PREFIX]] [--kernel NAME] [--levels DIR]\n"
    "Runs heed and its baselines in turn, checks that they agree, and prints times and ratios.\n"
    "  --json PREFIX  print one JSON object of the figures whose names start with PREFIX\n"
    "  --kernel NAME  give heed this kernel: best, scalar, sse2, avx2, avx512 or neon. The baselines are\n"
    "                 still built for this CPU, and the town (budget.vs_*) keeps the best kernel\n"
    "  --levels DIR   measure occlusion on DIR/level-*.json, as well as on a generated city\n";

int main(int argc, char** argv) {
    const char* json_prefix = nullptr;
    for (int i = 1; i < argc; i++) {
        bool has_value = i + 1 < argc && argv[i + 1][0] != '-';
        if (strcmp(argv[i], "--json") == 0) {
            json_prefix = has_value ? argv[++i] : "";
        } else if (strcmp(argv[i], "--kernel") == 0 && has_value) {
            select_kernel(argv[++i]);
        } else if (strcmp(argv[i], "--levels") == 0 && has_value) {
            set_level_directory(argv[++i]);
        } else {
            bool is_help = strcmp(argv[i], "--help") == 0;
            fputs(usage, is_help ? stdout : stderr);
            return is_help ? 0 : 2;
        }
    }
    begin_report(json_prefix);
#define SUITE(name) run_##name##_suite();
#include "suite_list.h"
#undef SUITE
    end_report();
    return 0;
}
