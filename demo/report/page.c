#include "report/page.h"

static const char HEAD_HTML[] =
    "<!doctype html>\n<html lang='en'><meta charset='utf-8'><meta name='viewport' content='width=device-width'>\n"
    "<title>heed: the town</title>\n<style>\n"
    "body{font:15px/1.5 system-ui,sans-serif;color:#1f2933;background:#fff;max-width:1000px;margin:2em auto;"
    "padding:0 1em}\n"
    "h2{margin:1.6em 0 .2em}p{margin:.4em 0;color:#52606d}svg{width:100%;display:block}\n"
    ".tables{display:flex;flex-wrap:wrap;gap:1em 2em;margin:1em 0}"
    "table{border-collapse:collapse;flex:1 1 24em;font-variant-numeric:tabular-nums}\n"
    "th,td{padding:.35em .6em;text-align:right;border-bottom:1px solid #dde2e7}th:first-child{text-align:left}\n"
    "text{font-size:13px;fill:#52606d}polyline{fill:none;stroke:currentColor;stroke-width:1.4;stroke-linejoin:round;"
    "vector-effect:non-scaling-stroke}\n"
    ".plot{margin:1em 96px 28px 48px}.plot svg{overflow:visible}\n"
    ".phases{display:flex;align-items:end;font-size:13px;line-height:1.2;color:#52606d;margin-bottom:4px}"
    ".phases span{min-width:0;text-align:center}\n"
    ".always{color:#7b8794}.usual{color:#d9651a}.staggered{color:#9c36b5}.heed{color:#0b69c7}"
    ".occluded{color:#1a8754}text[class]{fill:currentColor;font-weight:600}\n"
    ".maps{display:grid;grid-template-columns:1fr 1fr;gap:1em}.key{display:inline-block;margin-right:1.4em}\n"
    "@media(max-width:600px){h1{font-size:1.5em}.maps{grid-template-columns:1fr}.plot{margin:1em 66px 28px 30px}"
    "text,.phases{font-size:10px}.phases span{writing-mode:sideways-lr;height:7em;text-align:start;"
    "align-content:center}\n"
    "table{font-size:12px}th{font-weight:400}th,td{padding:.35em 0 .35em .8em}th:first-child{padding-left:0}}\n"
    "</style>\n";

static void write_summary(FILE* file, recording* const records[STRATEGY_COUNT]) {
    const recording *staggered = records[STAGGERED], *heed = records[HEED];
    fprintf(file,
            "<p>Careful hand-written throttling, <b class='staggered'>staggered</b>, takes <b>%.2f×</b> as long as "
            "<b class='heed'>heed</b> in the p99 frame, and <b>%.2f×</b> as long in the mean. They have the same "
            "distances, hysteresis and periods, and run %u and %u ticks a frame. The times include the ticks and all "
            "of heed's own work.</p>\n",
            staggered->p99_ms / heed->p99_ms, staggered->mean_ms / heed->mean_ms, compute_ticks_per_frame(staggered),
            compute_ticks_per_frame(heed));
}

static void begin_row(FILE* file, const recording* record) {
    fprintf(file, "<tr><th class='%s'>%s", record->strategy->name, record->strategy->name);
}

static void write_time_table(FILE* file, recording* const records[STRATEGY_COUNT]) {
    fputs("<table><tr><th>strategy<th>mean ms<th>p99 ms<th>worst ms\n", file);
    for (int i = 0; i < STRATEGY_COUNT; i++) {
        const recording* record = records[i];
        begin_row(file, record);
        fprintf(file, "<td>%.3f<td>%.3f<td>%.3f\n", record->mean_ms, record->p99_ms, record->worst_ms);
    }
    fputs("</table>", file);
}

static void write_work_table(FILE* file, recording* const records[STRATEGY_COUNT]) {
    fputs("<table><tr><th>strategy<th>ticks a frame<th>tier changes<th>passes\n", file);
    for (int i = 0; i < STRATEGY_COUNT; i++) {
        const recording* record = records[i];
        begin_row(file, record);
        fprintf(file, "<td>%u<td>%u<td>%u\n", compute_ticks_per_frame(record),
                sum_work(record, 0, FRAME_COUNT).tier_changes, record->pass_count);
    }
    fputs("</table>", file);
}

void write_page(const char* path, const run_config* config, recording* const records[STRATEGY_COUNT]) {
    FILE* file = fopen(path, "w");
    if (file == NULL) {
        exit_with_message("cannot write %s", path);
    }
    fputs(HEAD_HTML, file);
    fprintf(file, "<h1>A town of %u agents, run with five strategies</h1>\n", config->agent_count);
    write_summary(file, records);
    write_comparison_plot(file, records);
    fputs("<h2>All five strategies</h2>\n"
          "<p><b class='always'>always</b> runs all the AI, animation, IK and effects in every frame. "
          "<b class='usual'>usual</b> checks each agent's distance and visibility, and runs it when "
          "<code>frame % period == 0</code>. <b class='staggered'>staggered</b> adds the agent's index to the frame, "
          "and has hysteresis. <b class='occluded'>occluded</b> is heed with buildings that hide agents and doors, so "
          "it has less to animate than the others. A frame's time is its median over the passes.</p>\n",
          file);
    fputs("<div class='tables'>", file);
    write_time_table(file, records);
    write_work_table(file, records);
    fputs("</div>\n", file);
    fprintf(file,
            "<p>p99, usual over heed: <b>%.1f×</b>. Mean, always over heed: <b>%.1f×</b>. No ratio has occlusion. "
            "The plot's scale is logarithmic.</p>\n",
            records[USUAL]->p99_ms / records[HEED]->p99_ms, records[ALWAYS]->mean_ms / records[HEED]->mean_ms);
    write_overview_plot(file, records);
    fprintf(file,
            "<h2>Tiers</h2>\n<p>What heed gives each agent in frame %d, during the split screen: the whole town, and "
            "round the first player. The rings are the thresholds.</p>\n",
            MAP_FRAME);
    write_maps(file, config, records[HEED]);
    fputs("<h2>Tiers with occlusion</h2>\n<p>The same frame. Agents behind buildings keep only their AI.</p>\n", file);
    write_maps(file, config, records[OCCLUDED]);
    bool has_failed = ferror(file) != 0;
    if (fclose(file) != 0 || has_failed) {
        exit_with_message("cannot write %s", path);
    }
}
