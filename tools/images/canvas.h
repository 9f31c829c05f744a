// An image in memory, with a caption above it. Shapes are in pixels from the top left, and are clipped.
#pragma once

#include "common/program.h"

#include <stdint.h>

typedef struct color {
    uint8_t red, green, blue;
} color;

// These stay distinct under the common kinds of colour blindness.
constexpr color KEPT_COLOR = {0, 200, 130};
constexpr color OCCLUDED_COLOR = {240, 80, 30};
constexpr color OUTSIDE_COLOR = {135, 135, 150};
constexpr color KEPT_AGENT_COLOR = {255, 215, 0};
constexpr color OCCLUDED_AGENT_COLOR = {160, 90, 255};
constexpr color VIEW_COLOR = {0, 100, 230};
constexpr color TEXT_COLOR = {235, 235, 235};

typedef struct point {
    double x, y;
} point;

typedef struct rectangle {
    point min, max;
} rectangle;

typedef struct canvas {
    /// Without the caption.
    int width, height;
    /// In rows from the top. The caption's rows lie before them.
    color* pixels;
    int caption_length;
} canvas;

canvas create_canvas(int width, int height, color background);

/// Writes a PNG file, and frees the canvas.
void save_canvas(canvas* image, const char* path);

color mix_colors(color from, color to, double fraction);

/// From 0 to `size`, whatever the position.
int round_to_pixel_edge(double position, int size);

/// `opacity` is from 0 to 1.
void draw_line(canvas* image, point from, point to, color draw_color, double opacity);
void draw_rectangle(canvas* image, rectangle area, color draw_color, double opacity);
void draw_ellipse(canvas* image, rectangle area, color draw_color, double opacity);
void fill_rectangle(canvas* image, rectangle area, color draw_color);

/// Appends a phrase in ASCII.
PRINTF_LIKE(3) void add_caption(canvas* image, color draw_color, const char* format, ...);
