"""Checks three rules of the sources that no compiler here does.

Includes point down the table of layers in docs/architecture.md, so a new layer needs only a row there. In the library,
compiler extensions stay in COMPILER_HEADERS. In the other code that MSVC builds, GNU extensions need a compiler test
around them, since clang-cl accepts them.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LAYER_ROW = re.compile(r"^\| `(\w+)` \|.*\|(.*)\|$", re.MULTILINE)
INCLUDE = re.compile(r'\s*#\s*include\s*(?:"(.+)"|<(heed/.+)>)')
ABOVE_ALL_LAYERS = {Path("include/heed/heed.h"), Path("src/exported_helpers.c")}

EXTENSION = re.compile(r"\b__\w+|\b_Pragma\b|#\s*pragma\s+(?:GCC|clang)\b|\b(?:asm|typeof)\b")
PORTABLE = re.compile(r"__(?:m\d+[id]?|mmask\d+|cplusplus|FILE__|LINE__|VA_ARGS__|func__)")
COMPILER_HEADERS = {"src/base/compiler.h", "src/base/exact_math.h", "src/simd/x86.h", "include/heed/base.h"}

GNU_EXTENSION = re.compile(r"\b__(?:attribute__|builtin_\w+|asm__|typeof__|int128)\b|#\s*pragma\s+(?:GCC|omp)\b")
COMPILER_TEST = re.compile(r"^#(?:el)?if.*\b(?:_MSC_VER|__GNUC__|__clang__|__aarch64__)\b(?s:.*?)^#endif", re.M)


def list_sources(*directories: str) -> set[Path]:
    """Returns the C files under `directories`, relative to ROOT."""
    return {path.relative_to(ROOT) for directory in directories for path in (ROOT / directory).rglob("*.[ch]")}


def read_layers() -> dict[str, set[str]]:
    """For each layer, itself and all that it builds on, directly or not."""
    page = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    layers: dict[str, set[str]] = {}
    for name, bases in LAYER_ROW.findall(page.split("## Layers\n")[1].split("\n## ")[0]):
        dependencies = {name}
        for base in re.findall(r"`(\w+)`", bases):
            # This also rules out cycles.
            if base not in layers:
                sys.exit(f"docs/architecture.md: {name} builds on {base}, which is not in an earlier row")
            dependencies |= layers[base]
        layers[name] = dependencies
    return layers


def get_layer(path: Path) -> str:
    """Takes a path from the root, or one as an include spells it."""
    parts = path.parts[1:] if path.parts[0] in ("src", "include") else path.parts
    return path.stem if parts[0] == "heed" else parts[0]


def find_violations(path: Path, layers: dict[str, set[str]]) -> Iterator[str]:
    layer = get_layer(path)
    if layer not in layers:
        yield f"{path}: {layer} is not among the layers in docs/architecture.md"
        return
    for number, line in enumerate((ROOT / path).read_text(encoding="utf-8").splitlines(), 1):
        if include := INCLUDE.match(line):
            included = Path(include[1] or include[2])
            if ".." in included.parts or get_layer(included) not in layers[layer]:
                yield f"{path}:{number}: {layer} may not include {included}"
        if path.as_posix() not in COMPILER_HEADERS:
            for word in EXTENSION.findall(line.partition("//")[0]):
                if not PORTABLE.fullmatch(word):
                    yield f"{path}:{number}: {word} belongs in src/base/compiler.h"


def find_unguarded_extensions(path: Path) -> Iterator[str]:
    text = COMPILER_TEST.sub("", (ROOT / path).read_text(encoding="utf-8"))
    for extension in GNU_EXTENSION.findall(text):
        yield f"{path}: MSVC lacks {extension}, so it needs an #if on _MSC_VER or __GNUC__"


def main() -> None:
    layers = read_layers()
    errors: list[str] = []
    for path in sorted(list_sources("include", "src") - ABOVE_ALL_LAYERS):
        errors += find_violations(path, layers)
    for path in sorted(list_sources("demo", "examples", "tests") - list_sources("tests/platforms", "tests/snippets")):
        errors += find_unguarded_extensions(path)
    if errors:
        sys.exit("\n".join(errors))


if __name__ == "__main__":
    main()
