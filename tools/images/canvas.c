#include "images/canvas.h"

#include <errno.h>
#include <math.h>
#include <stb/stb_easy_font.h>
#include <stb/stb_image_write.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

constexpr int CAPTION_HEIGHT = 32;
constexpr color CAPTION_BACKGROUND = {24, 24, 28};
constexpr int CAPTION_GAP = 10;
constexpr int TEXT_SCALE = 2;
constexpr int MAX_CAPTION_TEXT = 64;
constexpr int MAX_STROKES_PER_LETTER = 16;
constexpr int ELLIPSE_SIDES = 48;
/// stb would otherwise try all five filters on every row.
constexpr int PNG_FILTER_UP = 2;

static_assert(sizeof(color) == 3, "stb takes packed pixels");

static canvas get_caption_area(const canvas* image) {
    return (canvas){image->width, CAPTION_HEIGHT, image->pixels - image->width * CAPTION_HEIGHT, 0};
}

static void fill_canvas(canvas image, color draw_color) {
    fill_rectangle(&image, (rectangle){{0, 0}, {image.width, image.height}}, draw_color);
}

canvas create_canvas(int width, int height, color background) {
    color* pixels = allocate((size_t)width * (CAPTION_HEIGHT + height), sizeof *pixels);
    canvas image = {width, height, pixels + width * CAPTION_HEIGHT, CAPTION_GAP};
    fill_canvas(get_caption_area(&image), CAPTION_BACKGROUND);
    fill_canvas(image, background);
    return image;
}

static void write_to_stream(void* stream, void* bytes, int size) {
    fwrite(bytes, 1, (size_t)size, stream);
}

void save_canvas(canvas* image, const char* path) {
    color* pixels = get_caption_area(image).pixels;
    stbi_write_force_png_filter = PNG_FILTER_UP;
    // Through a stream, since stb would not report a full disk.
    FILE* stream = fopen(path, "wb");
    if (stream == nullptr ||
        !stbi_write_png_to_func(write_to_stream, stream, image->width, CAPTION_HEIGHT + image->height, sizeof *pixels,
                                pixels, 0) ||
        ferror(stream) || fclose(stream) != 0) {
        fail("cannot write %s: %s", path, strerror(errno));
    }
    free(pixels);
}

// ---- Shapes ----

static uint8_t mix_channel(uint8_t from, uint8_t to, double fraction) {
    return (uint8_t)lround(from + (to - from) * fraction);
}

color mix_colors(color from, color to, double fraction) {
    fraction = fmin(fmax(fraction, 0), 1);
    return (color){mix_channel(from.red, to.red, fraction), mix_channel(from.green, to.green, fraction),
                   mix_channel(from.blue, to.blue, fraction)};
}

/// Narrows a line's range to where `start + t * step` is from 0 to `size`.
static void clip_to_span(double start, double step, double size, double* first, double* last) {
    if (step != 0) {
        double to_zero = -start / step, to_size = (size - start) / step;
        *first = fmax(*first, fmin(to_zero, to_size));
        *last = fmin(*last, fmax(to_zero, to_size));
    } else if (start < 0 || start > size) {
        *last = -1;
    }
}

void draw_line(canvas* image, point from, point to, color draw_color, double opacity) {
    point step = {to.x - from.x, to.y - from.y};
    double first = 0, last = 1;
    clip_to_span(from.x, step.x, image->width, &first, &last);
    clip_to_span(from.y, step.y, image->height, &first, &last);
    if (!isfinite(step.x + step.y) || first > last) {
        return;
    }
    double length = (last - first) * fmax(fabs(step.x), fabs(step.y));
    int count = (int)ceil(fmin(fmax(length, 1), image->width + image->height));
    for (int i = 0; i < count; i++) {
        double t = first + (last - first) * (i + 0.5) / count, x = from.x + t * step.x, y = from.y + t * step.y;
        if (x >= 0 && x < image->width && y >= 0 && y < image->height) {
            color* pixel = &image->pixels[(int)y * image->width + (int)x];
            *pixel = mix_colors(*pixel, draw_color, opacity);
        }
    }
}

void draw_rectangle(canvas* image, rectangle area, color draw_color, double opacity) {
    point corners[] = {area.min, {area.max.x, area.min.y}, area.max, {area.min.x, area.max.y}};
    for (int i = 0; i < 4; i++) {
        draw_line(image, corners[i], corners[(i + 1) % 4], draw_color, opacity);
    }
}

static point get_ellipse_point(rectangle area, int side) {
    double angle = 2 * M_PI * side / ELLIPSE_SIDES;
    return (point){area.min.x + (area.max.x - area.min.x) * (1 + cos(angle)) / 2,
                   area.min.y + (area.max.y - area.min.y) * (1 + sin(angle)) / 2};
}

void draw_ellipse(canvas* image, rectangle area, color draw_color, double opacity) {
    for (int side = 0; side < ELLIPSE_SIDES; side++) {
        draw_line(image, get_ellipse_point(area, side), get_ellipse_point(area, side + 1), draw_color, opacity);
    }
}

int round_to_pixel_edge(double position, int size) {
    return (int)lround(fmin(fmax(position, 0), size));
}

void fill_rectangle(canvas* image, rectangle area, color draw_color) {
    int left = round_to_pixel_edge(area.min.x, image->width), right = round_to_pixel_edge(area.max.x, image->width);
    int top = round_to_pixel_edge(area.min.y, image->height), bottom = round_to_pixel_edge(area.max.y, image->height);
    for (int y = top; y < bottom; y++) {
        for (int x = left; x < right; x++) {
            image->pixels[y * image->width + x] = draw_color;
        }
    }
}

// ---- The caption ----

typedef struct font_vertex {
    float x, y, z;
    uint8_t color[4];
} font_vertex;

void add_caption(canvas* image, color draw_color, const char* format, ...) {
    char text[MAX_CAPTION_TEXT];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

    font_vertex strokes[MAX_CAPTION_TEXT * MAX_STROKES_PER_LETTER][4];
    int count = stb_easy_font_print(0, 0, text, nullptr, strokes, sizeof strokes);
    canvas caption = get_caption_area(image);
    point origin = {image->caption_length, (CAPTION_HEIGHT - 8.0 * TEXT_SCALE) / 2};
    for (int i = 0; i < count; i++) {
        const font_vertex *min = &strokes[i][0], *max = &strokes[i][2];
        rectangle stroke = {{origin.x + TEXT_SCALE * min->x, origin.y + TEXT_SCALE * min->y},
                            {origin.x + TEXT_SCALE * max->x, origin.y + TEXT_SCALE * max->y}};
        fill_rectangle(&caption, stroke, draw_color);
    }
    image->caption_length += TEXT_SCALE * (stb_easy_font_width(text) + CAPTION_GAP);
}
