#include "import/cpp_memory.h"

#include "common/program.h"

#include <new>

void install_new_handler(void) {
    std::set_new_handler([] { fail("out of memory"); });
}
