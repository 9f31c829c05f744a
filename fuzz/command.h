// What the fuzzers of the command's readers share: its exits, its memory, its files, and a mutator for JSON.
#pragma once

#include <stddef.h>
#include <stdint.h>

void require(bool condition);

/// Calls `test` on a file that holds the input. It may reject the file until it calls forbid_rejection.
/// Any other exit is a fault, and so is a leak.
void test_input_file(const uint8_t* data, size_t size, void (*test)(const char* path, uint32_t byte_sum));

void forbid_rejection(void);

/// For memory that the command allocated.
void command_free(void* block);

/// It holds the input file and level.obj.
const char* get_scratch_directory(void);
