// For mkdtemp.
#define _XOPEN_SOURCE 700 // NOLINT(bugprone-reserved-identifier)

#include "command.h"

#include "common/program.h"

#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_BLOCKS = 1 << 16,
    PATH_SIZE = 4096,
};

void require(bool condition) {
    if (!condition) {
        abort();
    }
}

// ---- The command's exits and memory ----
// The build renames them to these. A rejection leaves its memory to the end of the process, which here does not come.

static jmp_buf on_rejection;
static bool may_reject;
static void* blocks[MAX_BLOCKS];
static size_t block_count;

[[noreturn]] void command_exit(int status) {
    require(status == EXIT_BAD_INPUT && may_reject);
    longjmp(on_rejection, 1);
}

static void* track_block(void* block) {
    require(block_count < MAX_BLOCKS);
    return blocks[block_count++] = block;
}

static void* untrack_block(void* block) {
    for (size_t i = block_count; block != nullptr && i-- > 0;) {
        if (blocks[i] == block) {
            blocks[i] = blocks[--block_count];
            break;
        }
    }
    return block;
}

void* command_calloc(size_t count, size_t size) {
    return track_block(calloc(count, size));
}

void* command_realloc(void* block, size_t size) {
    return track_block(realloc(untrack_block(block), size));
}

void command_free(void* block) {
    free(untrack_block(block));
}

void forbid_rejection(void) {
    may_reject = false;
}

// ---- The scratch directory ----

static char scratch_directory[PATH_SIZE / 2], input_path[PATH_SIZE], level_path[PATH_SIZE];

/// Replaces resolve_relative_path, so that no `level` or `uri` leads out of the directory.
char* resolve_scratch_path(const char*, const char* path) {
    char* chosen = allocate(PATH_SIZE, 1);
    bool is_known = strcmp(path, "level.obj") == 0 || strcmp(path, ".") == 0;
    snprintf(chosen, PATH_SIZE, "%s/%s", scratch_directory, is_known ? path : "missing.obj");
    return chosen;
}

static void write_file(const char* path, const void* bytes, size_t size) {
    FILE* file = fopen(path, "wb");
    require(file != nullptr && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
}

static void create_scratch_directory(void) {
    static const char level[] = "o wall\nv 8 -2 -3\nv 8 -2 3\nv 8 2 3\nv 8 2 -3\nf 1 2 3 4\n"
                                "o sign\nv 12 0 0\nv 12 0 1\nv 12 1 0\nf 5 6 7\n";
    const char* temporary = getenv("TMPDIR");
    snprintf(scratch_directory, sizeof scratch_directory, "%s/heed-fuzz-XXXXXX",
             temporary != nullptr ? temporary : "/tmp");
    require(mkdtemp(scratch_directory) != nullptr);
    snprintf(input_path, sizeof input_path, "%s/input", scratch_directory);
    snprintf(level_path, sizeof level_path, "%s/level.obj", scratch_directory);
    write_file(level_path, level, strlen(level));
}

const char* get_scratch_directory(void) {
    return scratch_directory;
}

// ---- Running ----

/// The file is all JSON, so any choice that a test makes comes from its sum.
static uint32_t sum_bytes(const uint8_t* data, size_t size) {
    uint32_t sum = 0;
    for (size_t i = 0; i < size; i++) {
        sum += data[i];
    }
    return sum;
}

void test_input_file(const uint8_t* data, size_t size, void (*test)(const char* path, uint32_t byte_sum)) {
    if (scratch_directory[0] == 0) {
        create_scratch_directory();
    }
    write_file(input_path, data, size);
    may_reject = true;
    if (setjmp(on_rejection) != 0) {
        while (block_count > 0) {
            free(blocks[--block_count]);
        }
        return;
    }
    test(input_path, sum_bytes(data, size));
    require(block_count == 0);
}

// ---- Mutation ----

size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t max_size);

static bool is_in_number(uint8_t c) {
    return (c >= '0' && c <= '9') || c == '-' || c == '.';
}

/// Changing bytes at random seldom leaves valid JSON, so most mutations swap one number for an edge value.
size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size, unsigned seed) {
    static const char* const numbers[] = {"0",    "1",    "-1",    "2",      "3",     "0.5",       "-7",     "40",
                                          "1e-7", "1e7",  "1e-20", "1e-45",  "2e19",  "-2e19",     "3.4e38", "-3.4e38",
                                          "1e30", "8192", "1e999", "179.99", "1e-38", "4294967295"};
    const size_t number_count = sizeof numbers / sizeof *numbers;
    const char* number = numbers[seed / 4 % number_count];
    size_t first = seed / 4 / number_count % (size + 1), length = strlen(number);
    while (first < size && !(first > 0 && strchr("[,: ", data[first - 1]) != nullptr && is_in_number(data[first]))) {
        first++;
    }
    size_t end = first;
    while (end < size && (is_in_number(data[end]) || data[end] == 'e')) {
        end++;
    }
    if (seed % 4 == 0 || first == size || size - (end - first) + length > max_size) {
        return LLVMFuzzerMutate(data, size, max_size);
    }
    memmove(data + first + length, data + end, size - end);
    memcpy(data + first, number, length); // NOLINT(bugprone-not-null-terminated-result)
    return size - (end - first) + length;
}
