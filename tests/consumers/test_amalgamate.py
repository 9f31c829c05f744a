"""Runs cmake/amalgamate.py on small libraries, to test its clash errors and its suffixes for kernels."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

GENERATOR = Path(__file__).resolve().parents[2] / "cmake" / "amalgamate.py"

REQUIRED_FILES = {
    "LICENSE": "",
    "include/heed/heed.h": "typedef struct heed_box {\n    int size;\n} heed_box;\n",
    "src/base/exact_math.h": "#define HEED_INLINE static inline\n",
    "src/exported_helpers.c": "",
}
DEFINITIONS = [
    "#define duplicate 1\n",
    "static const int* duplicate(void) {\n}\n",
    "static heed_box\nduplicate(void) {\n}\n",
    "static const int duplicate[] = {1};\n",
    "typedef int duplicate;\n",
    "typedef int (*duplicate)(void);\n",
    "typedef struct {\n    int size;\n} duplicate;\n",
    "struct duplicate {\n    int size;\n};\n",
    "enum {\n    NAME_first, // A comment, with a comma.\n    duplicate = 2\n};\n",
]
INSTRUCTION_SET = """#define LANES VALUE
HEED_INLINE int wide_count_lanes(void) {
    return LANES;
}
"""
# `size` is a function, a member of the kernel's own struct and a member of a shared struct.
KERNEL_BODY = """#include "heed/heed.h"
#include "wide.h"
typedef struct tile {
    int size, lanes[LANES];
} tile;
static int size(heed_box box) {
    tile state = {.size = box.size};
    return state.size * wide_double_lanes();
}
"""
KERNEL = '#include "NAME.h"\n#include "body.h"\nint heed_NAME(void) {\n    return size((heed_box){10});\n}\n'
MAIN = """#include <stdio.h>
int heed_a(void), heed_b(void);
int main(void) { printf("%d %d", heed_a(), heed_b()); }
"""


class AmalgamateTest(unittest.TestCase):
    def setUp(self):
        self.directory = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def run_generator(self, files):
        for name, text in (REQUIRED_FILES | files).items():
            path = self.directory / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
        command = [sys.executable, "-B", GENERATOR, self.directory, "--root", self.directory]
        return subprocess.run(command, capture_output=True, text=True)

    def test_clash_error_names_the_identifier_and_both_files(self):
        for definition in DEFINITIONS:
            with self.subTest(definition):
                result = self.run_generator({f"src/{name}.c": definition.replace("NAME", name) for name in "ab"})
                self.assertEqual(result.returncode, 1)
                self.assertRegex(result.stderr, r"\Aduplicate is defined in a\.c and b\.c: .*\n\Z")

    def test_each_kernel_uses_its_own_instruction_set(self):
        files = {
            "main.c": MAIN,
            "src/body.h": KERNEL_BODY,
            "src/wide.h": "HEED_INLINE int wide_double_lanes(void) {\n    return 2 * wide_count_lanes();\n}\n",
        }
        for name, lane_count in (("a", "1"), ("b", "8")):
            files[f"src/{name}.h"] = INSTRUCTION_SET.replace("VALUE", lane_count)
            files[f"src/{name}.c"] = KERNEL.replace("NAME", name)
        self.assertEqual(self.run_generator(files).stderr, "")
        subprocess.run(["cc", "-Werror", "heed.c", "main.c", "-o", "main"], cwd=self.directory, check=True)
        self.assertEqual(subprocess.check_output([self.directory / "main"], text=True), "20 160")


if __name__ == "__main__":
    unittest.main()
