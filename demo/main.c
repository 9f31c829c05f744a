#include "measure/audit.h"
#include "report/page.h"

static const char usage[] = "usage: heed-demo [--short] [--report FILE]\n"
                            "Runs a town of walking agents with five strategies, and prints the frame times.\n"
                            "  --short        a small crowd, with every frame audited\n"
                            "  --report FILE  also write an HTML report\n";

enum {
    AGENT_COUNT = 20000,
    SHORT_AGENT_COUNT = 1200,
    PASS_COUNT = 5,
    SHORT_PASS_COUNT = 2,
};

static void print_figures(recording* const records[STRATEGY_COUNT]) {
    printf("%-9s %9s %9s %9s %12s %13s %9s\n", "strategy", "mean ms", "p99 ms", "worst ms", "ticks/frame",
           "tier changes", "checksum");
    for (int i = 0; i < STRATEGY_COUNT; i++) {
        const recording* record = records[i];
        work_counts work = sum_work(record, 0, FRAME_COUNT);
        printf("%-9s %9.3f %9.3f %9.3f %12u %13u  %08x\n", record->strategy->name, record->mean_ms, record->p99_ms,
               record->worst_ms, compute_ticks_per_frame(record), work.tier_changes, record->checksum);
    }
}

static void print_summary(recording* const records[STRATEGY_COUNT]) {
    const recording *staggered = records[STAGGERED], *heed = records[HEED];
    printf("\nCareful hand-written throttling (staggered) takes %.2fx as long as heed in the p99 frame,\n"
           "and %.2fx as long in the mean. They have the same distances, hysteresis and periods.\n\n",
           staggered->p99_ms / heed->p99_ms, staggered->mean_ms / heed->mean_ms);
    printf("p99, usual over heed: %.1fx\nmean, always over heed: %.1fx\n", records[USUAL]->p99_ms / heed->p99_ms,
           records[ALWAYS]->mean_ms / heed->mean_ms);
    puts("No ratio has occlusion. Only `occluded` does: it is heed with buildings that hide agents.");
}

static void run_demo(bool is_short, const char* report_path) {
    town_map* town = make_town();
    run_config config = {
        .town = town, .agent_count = is_short ? SHORT_AGENT_COUNT : AGENT_COUNT, .is_audited = is_short};
    printf("Running %u agents for %d frames, with five strategies...\n\n", config.agent_count, FRAME_COUNT);
    fflush(stdout);

    recording* records[STRATEGY_COUNT] = {
        make_recording(&ALWAYS_STRATEGY, &config), make_recording(&USUAL_STRATEGY, &config),
        make_recording(&STAGGERED_STRATEGY, &config), make_recording(&HEED_STRATEGY, &config),
        make_recording(&OCCLUDED_STRATEGY, &config)};
    // One pass of this takes longer than all the others together.
    record_pass(records[ALWAYS], &config);
    for (int i = 0; i < (is_short ? SHORT_PASS_COUNT : PASS_COUNT); i++) {
        for (int each = USUAL; each < STRATEGY_COUNT; each++) {
            record_pass(records[each], &config);
        }
    }
    print_figures(records);
    print_summary(records);
    if (report_path != NULL) {
        write_page(report_path, &config, records);
        printf("report: %s\n", report_path);
    }
    audit_same_work(records[STAGGERED], records[HEED]);
    audit_smoothness(records[USUAL], records[STAGGERED]);
    audit_smoothness(records[USUAL], records[HEED]);
    audit_occlusion(records[HEED], records[OCCLUDED]);
    for (int i = 0; i < STRATEGY_COUNT; i++) {
        free_recording(records[i]);
    }
    free(town);
}

int main(int argc, char** argv) {
    bool is_short = false;
    const char* report_path = NULL;
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--short") == 0) {
            is_short = true;
        } else if (strcmp(argv[i], "--report") == 0 && i + 1 < argc) {
            report_path = argv[++i];
        } else {
            bool is_help = strcmp(argv[i], "--help") == 0;
            fputs(usage, is_help ? stdout : stderr);
            return is_help ? 0 : 2;
        }
    }
    run_demo(is_short, report_path);
    return 0;
}
