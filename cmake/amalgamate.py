"""Writes the library as two files, heed.h and heed.c.

File-scope names are unique across src/, so the sources are concatenated, and each header appears once. The exception is
a header that depends on an instruction set: it is repeated in each source file that includes it, and the names that it
defines get that file's path as a suffix.

Definitions are found by regular expressions, which rely on the layout that clang-format gives the sources.
"""

import argparse
import re
import sys
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
EXPORTED_HELPERS = "exported_helpers.c"
EXACT_MATH = "base/exact_math.h"
DISABLED_WARNINGS = """
// Joining the sources causes these warnings: inline functions are no longer in headers, and one file's local variables
// can shadow another file's types.
#if defined(__GNUC__) || defined(__clang__)
#pragma GCC diagnostic ignored "-Wunused-function"
#pragma GCC diagnostic ignored "-Wshadow"
#endif
"""

INCLUDE = re.compile(r'^#include "(.+)"\n', re.MULTILINE)
# Each instruction set has its own wide functions. A header that defines or includes any is repeated.
WIDE_FUNCTION = re.compile(r"^HEED_INLINE .*\bwide_\w+\(", re.MULTILINE)
COMMENT = re.compile(r"//.*")
DEFINITION = re.compile(
    r"""^(?:\#define\ (\w+)                                   # macro
          | (?:static|HEED_INLINE)\b[\w\s*]*?(\w+)\ ?[(\[=;]  # function or variable
          | typedef\ [\w\ *]*\(\*(\w+)\)                      # function pointer type
          | typedef\ [\w\ *]*?(\w+)[(\[;]                     # other type without a body
          | (?:typedef\ )?(?:struct|union|enum)\ (\w+)\ \{    # tag
          | \}\ (\w+);                                        # type with a body
        )""",
    re.MULTILINE | re.VERBOSE,
)
FORWARD_DECLARATION = re.compile(r"^typedef struct (\w+) \1;", re.MULTILINE)
ENUM_BODY = re.compile(r"^(?:typedef )?enum\b[\w ]*\{([^}]*)\}", re.MULTILINE)
ENUMERATOR = re.compile(r"(?:^|,)\s*([A-Za-z_]\w*)")
UNDEF = re.compile(r"^#undef (\w+)", re.MULTILINE)
STRUCT_BODY = re.compile(r"(^(?:typedef )?(?:struct|union) [\w ]*\{\n(?s:.*?)^\})", re.MULTILINE)
# Group 1 is an identifier. The other alternatives skip comments, strings and member accesses.
IDENTIFIER = re.compile(r'//.*|"(?:\\.|[^"\\\n])*"|(?:\.|->)\w+|(\w+)')
# In the body of a struct, an identifier that is followed by one of these is the name of a member.
MEMBER_TERMINATORS = (";", ",", "[")


class SourceTree:
    """The library's files, by the paths that #include gives them."""

    def __init__(self, root: Path) -> None:
        self.texts = {
            path.relative_to(directory).as_posix(): path.read_text(encoding="utf-8").replace("#pragma once\n", "")
            for directory in (root / "include", root / "src")
            for path in directory.rglob("*.[ch]")
        }
        self.dependencies: dict[str, list[str]] = {}

    def list_dependencies(self, path: str) -> list[str]:
        """Returns `path` and all that it includes, each after its own includes."""
        if path not in self.dependencies:
            paths = [item for include in INCLUDE.findall(self.texts[path]) for item in self.list_dependencies(include)]
            self.dependencies[path] = list(dict.fromkeys([*paths, path]))
        return self.dependencies[path]

    def is_repeated(self, path: str) -> bool:
        return path.endswith(".h") and any(WIDE_FUNCTION.search(self.texts[p]) for p in self.list_dependencies(path))

    def expand_includes(self, path: str, seen: set[str]) -> str:
        """Returns the text of `path`, with each #include replaced by its file, unless that is in `seen`."""
        if path in seen:
            return ""
        seen.add(path)
        text = INCLUDE.sub(lambda match: self.expand_includes(match[1], seen), self.texts[path])
        return f"\n// ======== {path} ========\n{text}"


def find_definitions(text: str) -> set[str]:
    """Returns the file-scope names that `text` defines, except for functions and variables with external linkage."""
    code = FORWARD_DECLARATION.sub("", COMMENT.sub("", text))
    names = {name for groups in DEFINITION.findall(code) for name in groups if name}
    names.update(name for body in ENUM_BODY.findall(code) for name in ENUMERATOR.findall(body))
    return names - set(UNDEF.findall(code))


def find_clashes(tree: SourceTree, paths: list[str]) -> list[str]:
    """Returns an error message for each name that more than one of `paths` defines."""
    paths_by_name = defaultdict(list)
    for path in paths:
        for name in find_definitions(tree.texts[path]):
            paths_by_name[name].append(path)
    return [
        f"{name} is defined in {' and '.join(defining_paths)}: file-scope names must be unique across the library"
        for name, defining_paths in sorted(paths_by_name.items())
        if len(defining_paths) > 1
    ]


def add_suffix(text: str, names: set[str], suffix: str) -> str:
    """Appends `suffix` to each use of `names` in `text`. Struct members keep their names."""

    def rename_identifiers(code: str, is_struct_body: bool) -> str:
        def rename_identifier(match: re.Match[str]) -> str:
            is_member = is_struct_body and code.startswith(MEMBER_TERMINATORS, match.end())
            return match[0] + suffix if match[1] in names and not is_member else match[0]

        return IDENTIFIER.sub(rename_identifier, code)

    parts = STRUCT_BODY.split(text)
    return "".join(rename_identifiers(part, is_struct_body=index % 2 == 1) for index, part in enumerate(parts))


def join_sources(tree: SourceTree) -> str:
    sources = sorted(path for path in tree.texts if path.endswith(".c") and path != EXPORTED_HELPERS)
    paths = dict.fromkeys(path for source in sources for path in tree.list_dependencies(source))
    shared_headers = [path for path in paths if path.endswith(".h") and not tree.is_repeated(path)]
    if clashes := find_clashes(tree, shared_headers + sources):
        sys.exit("\n".join(clashes))

    seen = {path for path in shared_headers if path.startswith("heed/")}
    parts = [tree.expand_includes(path, seen) for path in shared_headers]
    for source in sources:
        repeated_headers = [path for path in tree.list_dependencies(source) if path not in seen and path != source]
        names = {name for path in repeated_headers for name in find_definitions(tree.texts[path])}
        # Two underscores, so that the result differs from every name in the sources.
        suffix = "__" + source.removesuffix(".c").replace("/", "_")
        parts.append(add_suffix(tree.expand_includes(source, set(seen)), names, suffix))
    return "".join(parts)


def wrap_for_shared_library(text: str) -> str:
    return f"\n#ifdef HEED_BUILDING_SHARED\n{text}#endif\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output_directory", type=Path, help="where to write the two files")
    parser.add_argument("--root", type=Path, default=ROOT, help="the checkout")
    arguments = parser.parse_args()

    tree = SourceTree(arguments.root)
    licence = (arguments.root / "LICENSE").read_text(encoding="utf-8")
    notice = f"/* heed, as two generated files. Make changes in its sources, not here.\n\n{licence}*/\n"
    header = notice + "#pragma once\n" + tree.expand_includes("heed/heed.h", set())
    # The helpers are renamed before the header and exported last, so that the library's own calls stay inline.
    renames, _, exports = tree.texts[EXPORTED_HELPERS].partition('#include "heed/heed.h"\n')
    source = notice + tree.expand_includes(EXACT_MATH, set()) + DISABLED_WARNINGS + wrap_for_shared_library(renames)
    source += '\n#include "heed.h"\n' + join_sources(tree) + wrap_for_shared_library(exports)
    arguments.output_directory.mkdir(parents=True, exist_ok=True)
    (arguments.output_directory / "heed.h").write_text(header, encoding="utf-8")
    (arguments.output_directory / "heed.c").write_text(source, encoding="utf-8")


if __name__ == "__main__":
    main()
