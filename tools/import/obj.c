#include "import/obj.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#define BLANKS " \t"
#define LINE_ENDS "\r\n"

bool is_obj(const input_file* file) {
    return strcasecmp(get_extension(file->path), ".obj") == 0;
}

/// By assimp's rule, under which ".5" is no number.
static int count_numbers(const char* line, size_t length) {
    int count = 0;
    for (size_t i = 1; i < length; i++) {
        bool starts_number = isdigit((unsigned char)line[i]) || line[i] == '-' || line[i] == '+';
        count += starts_number && isblank((unsigned char)line[i - 1]);
    }
    return count;
}

void prepare_obj(input_file* file) {
    trim_trailing_zeros(file);
    require_text(file);
    for (char* line = file->bytes; *line != 0; line += strspn(line, LINE_ENDS)) {
        size_t length = strcspn(line, LINE_ENDS), indent = strspn(line, BLANKS);
        memmove(line, line + indent, length - indent);
        memset(line + length - indent, ' ', indent);
        if (line[0] == 'v' && isblank((unsigned char)line[1])) {
            int count = count_numbers(line, length);
            if (count != 3 && count != 4 && count != 6) {
                reject_input_at(file, line, "a vertex of 3, 4 or 6 numbers, each starting with a digit or a sign");
            }
        }
        line += length;
    }
}
