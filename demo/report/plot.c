#include "report/page.h"

/// In pixels. A plot is as wide as the page allows, so x coordinates are percentages and its text keeps its size.
enum {
    HEIGHT = 240,
    LABEL_HEIGHT = 16,
    LEADER_WIDTH = 12,
};

/// A multiple of every period, so that a line which swings from frame to frame is labelled at its middle.
enum {
    LABELLED_FRAMES = 16
};

typedef struct label {
    const char* name;
    /// Where the line ends, and where the label is drawn.
    double line_y, y;
} label;

typedef struct axis {
    double low_ms, high_ms;
    bool is_logarithmic;
} axis;

static double frame_to_x(uint32_t frame) {
    return 100.0 * frame / (FRAME_COUNT - 1);
}

static double ms_to_y(axis range, double ms) {
    ms = fmax(ms, range.low_ms);
    double fraction =
        range.is_logarithmic ? log(ms / range.low_ms) / log(range.high_ms / range.low_ms) : ms / range.high_ms;
    return HEIGHT * (1 - fraction);
}

static void begin_plot(FILE* file) {
    fputs("<div class='plot'><div class='phases'>", file);
    for (phase i = 0; i < PHASE_COUNT; i++) {
        fprintf(file, "<span style='flex:%u'>%s</span>", PHASE_STARTS[i + 1] - PHASE_STARTS[i], PHASE_NAMES[i]);
    }
    fprintf(file, "</div>\n<svg height='%d' role='img' aria-label='Frame times'>\n", HEIGHT);
    fputs("<text x='-6' y='-12' text-anchor='end'>ms</text>\n", file);
    for (phase i = 0; i < PHASE_COUNT; i++) {
        double left = frame_to_x(PHASE_STARTS[i]), right = fmin(frame_to_x(PHASE_STARTS[i + 1]), 100);
        fprintf(file, "<rect x='%.2f%%' width='%.2f%%' height='%d' fill='%s'/>", left, right - left, HEIGHT,
                i % 2 == 0 ? "#f8f9fb" : "#edf0f4");
        fprintf(file, "<text x='%.2f%%' y='%d' text-anchor='middle'>%s%u</text>\n", left, HEIGHT + 18,
                i == 0 ? "frame " : "", PHASE_STARTS[i]);
    }
}

static void write_grid_line(FILE* file, axis range, double ms) {
    double y = ms_to_y(range, ms);
    fprintf(file, "<line x2='100%%' y1='%.1f' y2='%.1f' stroke='#d5dbe1'/>", y, y);
    fprintf(file, "<text x='-6' y='%.1f' text-anchor='end'>%g</text>\n", y + 4, ms);
}

static void write_lines(FILE* file, axis range, recording* const* records, int count) {
    fprintf(file, "<svg viewBox='0 0 100 %d' preserveAspectRatio='none'>\n", HEIGHT);
    for (int i = 0; i < count; i++) {
        fprintf(file, "<polyline class='%s' points='", records[i]->strategy->name);
        for (uint32_t frame = 0; frame < FRAME_COUNT; frame++) {
            fprintf(file, "%.2f,%.1f ", frame_to_x(frame), ms_to_y(range, records[i]->frames_ms[frame]));
        }
        fputs("'/>\n", file);
    }
    fputs("</svg>\n", file);
}

static label make_label(axis range, const recording* record) {
    double y = 0;
    for (uint32_t frame = FRAME_COUNT - LABELLED_FRAMES; frame < FRAME_COUNT; frame++) {
        y += ms_to_y(range, record->frames_ms[frame]) / LABELLED_FRAMES;
    }
    return (label){record->strategy->name, y, y};
}

static int compare_highest_first(const void* a, const void* b) {
    double first = ((const label*)a)->line_y, second = ((const label*)b)->line_y;
    return (first > second) - (first < second);
}

/// Labels that overlap each move by half of the overlap, so a cluster stays centred on its lines. Halving converges
/// quickly.
static void spread_labels(label* labels, int count) {
    for (int round = 0; round < 64; round++) {
        for (int i = 1; i < count; i++) {
            double overlap = fmax(labels[i - 1].y + LABEL_HEIGHT - labels[i].y, 0);
            labels[i - 1].y -= overlap / 2;
            labels[i].y += overlap / 2;
        }
        labels[0].y = fmax(labels[0].y, 0);
        labels[count - 1].y = fmin(labels[count - 1].y, HEIGHT);
    }
}

/// The labels are in the order in which the lines end, each joined to its own by a stroke.
static void write_labels(FILE* file, axis range, recording* const* records, int count) {
    label labels[STRATEGY_COUNT];
    for (int i = 0; i < count; i++) {
        labels[i] = make_label(range, records[i]);
    }
    qsort(labels, (size_t)count, sizeof(label), compare_highest_first);
    spread_labels(labels, count);
    fputs("<svg x='100%'>\n", file);
    for (int i = 0; i < count; i++) {
        label each = labels[i];
        fprintf(file, "<path class='%s' stroke='currentColor' d='M1 %.1fL%d %.1f'/>", each.name, each.line_y,
                LEADER_WIDTH, each.y);
        fprintf(file, "<text class='%s' x='%d' y='%.1f' dy='4'>%s</text>\n", each.name, LEADER_WIDTH + 2, each.y,
                each.name);
    }
    fputs("</svg>", file);
}

static void end_plot(FILE* file, axis range, recording* const* records, int count) {
    write_lines(file, range, records, count);
    write_labels(file, range, records, count);
    fputs("</svg></div>\n", file);
}

void write_overview_plot(FILE* file, recording* const records[STRATEGY_COUNT]) {
    double fastest = INFINITY, slowest = 0;
    for (int i = 0; i < STRATEGY_COUNT; i++) {
        slowest = fmax(slowest, records[i]->worst_ms);
        for (uint32_t frame = 0; frame < FRAME_COUNT; frame++) {
            fastest = fmin(fastest, records[i]->frames_ms[frame]);
        }
    }
    // A coarse clock can read zero.
    fastest = fmax(fastest, 1e-3);
    axis range = {fastest / 1.5, fmax(slowest, fastest) * 1.5, true};
    begin_plot(file);
    for (int power = (int)ceil(log10(range.low_ms)); pow(10, power) <= range.high_ms; power++) {
        write_grid_line(file, range, pow(10, power));
    }
    end_plot(file, range, records, STRATEGY_COUNT);
}

void write_comparison_plot(FILE* file, recording* const records[STRATEGY_COUNT]) {
    double slowest = fmax(fmax(records[STAGGERED]->worst_ms, records[HEED]->worst_ms), 1e-3);
    double step = pow(10, floor(log10(slowest)));
    if (slowest < 1.5 * step) {
        step /= 5;
    } else if (slowest < 4 * step) {
        step /= 2;
    }
    int steps = (int)ceil(slowest / step);
    axis range = {0, steps * step, false};
    begin_plot(file);
    for (int i = 0; i <= steps; i++) {
        write_grid_line(file, range, i * step);
    }
    end_plot(file, range, (recording* const[]){records[STAGGERED], records[HEED]}, 2);
}
