// Bounded text for messages, and safe output of text that comes from the user.
#pragma once

#include <stdio.h>

#define PRINTF_LIKE(format_index) [[gnu::format(printf, format_index, (format_index) + 1)]]

/// A null-terminated string. `{}` is the empty one.
typedef struct text_buffer {
    char text[1024];
} text_buffer;

/// Truncates what does not fit.
PRINTF_LIKE(2) void append_text(text_buffer* buffer, const char* format, ...);

/// `text`, or its first 80 bytes and "..." if it is longer. It does not split a UTF-8 sequence.
text_buffer make_excerpt(const char* text);

/// Escapes control characters, which a terminal would interpret, and bytes that are not UTF-8.
void print_escaped(FILE* stream, const char* text);
