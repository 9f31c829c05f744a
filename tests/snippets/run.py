#!/usr/bin/env python3
"""Compiles and runs every C block of the README and the manual, and plays every scenario.

A block that defines main is a whole program. If the page's next ```text block comes before its next C block, the
program must print that text. The programs that a new user copies first are also built as optimised C++.

Any other block is a fragment. The harness for docs/PAGE.md is PAGE.h beside this file. It supplies the game's side, and
includes each fragment by its heading and its number under that heading: "each-frame-2.inc". Harnesses are headers
because they do not compile without their fragments, and clang-tidy would try a .c file.
"""

import argparse
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
COMPILER = shlex.split(os.environ.get("CC", "cc"))
FLAGS = ["-std=c17", "-Wall", "-Wextra", "-Werror", "-Wno-unused-variable", "-Wno-unused-but-set-variable"]
CPP_COMPILER = shlex.split(os.environ.get("CXX", "c++"))
CPP_FLAGS = ["-std=c++23", "-O2", "-Wall", "-Wextra", "-Wpedantic", "-Werror"]
CPP_PAGES = [ROOT / "README.md", ROOT / "docs/getting-started.md"]
ARRAY_LITERAL = re.compile(r"\([\w ]+\[\w*\]\) ?\{")
TIMEOUT_SECONDS = 60


class Failure(Exception):
    pass


@dataclass(frozen=True)
class Block:
    page: Path
    line: int
    language: str
    name: str
    text: str

    def __str__(self) -> str:
        return f"{self.page.relative_to(ROOT)}:{self.line}"

    def is_program(self) -> bool:
        return self.language == "c" and re.search(r"^int main\(", self.text, re.MULTILINE) is not None

    def is_scenario(self) -> bool:
        return self.language == "json" and re.search(r'"(version|frames)"\s*:', self.text) is not None

    def write_source(self, path: Path) -> None:
        """Errors in it are reported against the page."""
        path.write_text(f'#line {self.line} "{self.page.relative_to(ROOT)}"\n{self.text}', encoding="utf-8")


def read_blocks(page: Path) -> Iterator[Block]:
    heading = ""
    counts: Counter[tuple[str, str]] = Counter()
    lines = enumerate(page.read_text(encoding="utf-8").splitlines(keepends=True), start=1)
    for number, line in lines:
        if line.startswith("#"):
            heading = "-".join(re.findall(r"\w+", line.lower()))
        elif fence := re.match(r"\s*```\s*(\w*)", line):
            language = fence[1].lower()
            text = ""
            for _, inner in lines:
                if inner.strip() == "```":
                    break
                text += inner
            counts[heading, language] += 1
            yield Block(page, number + 1, language, f"{heading}-{counts[heading, language]}.inc", text)


def run(command: list[str | Path], text: str = "") -> str:
    try:
        result = subprocess.run(command, input=text, capture_output=True, text=True, timeout=TIMEOUT_SECONDS)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise Failure(error) from error
    if result.returncode != 0:
        raise Failure(f"{Path(command[0]).name} ended with status {result.returncode}\n{result.stderr}")
    return result.stdout


def write_strict_headers(directory: Path) -> None:
    """Shadows each public header with one that ends the program on a rejection, even one that the snippet ignores."""
    directory.mkdir()
    for header in (ROOT / "include/heed").glob("*.h"):
        lines = [f"#include_next <heed/{header.name}>",
                 "HEED_API heed_result require_ok(heed_result result, const char* call, const char* file, int line);"]
        for call in re.findall(r"HEED_API heed_result (\w+)\(", header.read_text(encoding="utf-8")):
            lines.append(f'#define {call}(...) require_ok({call}(__VA_ARGS__), "{call}", __FILE__, __LINE__)')
        (directory / header.name).write_text("\n".join(["#pragma once", *lines, ""]), encoding="utf-8")


class Builder:
    def __init__(self, library: Path, scratch: Path) -> None:
        self.scratch = scratch
        self.links = [scratch / "require_ok.o", library]
        write_strict_headers(scratch / "heed")
        run([*COMPILER, *FLAGS, f"-I{ROOT}/include", "-c", HERE / "require_ok.c", "-o", self.links[0]])

    def create_directory(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.scratch))

    def build_and_run(self, source: Path, blocks: list[Block], directory: Path) -> str:
        openmp = ["-fopenmp"] if any("#pragma omp" in block.text for block in blocks) else []
        run([*COMPILER, *FLAGS, *openmp, f"-I{directory}", f"-I{self.scratch}", f"-I{ROOT}/include",
             source, *self.links, "-lm", "-o", directory / "snippet"])
        return run([directory / "snippet"])

    def build_and_run_as_cpp(self, program: Block, directory: Path) -> str:
        program.write_source(directory / "main.cpp")
        # As system headers, the strict ones may use #include_next under -Wpedantic.
        run([*CPP_COMPILER, *CPP_FLAGS, f"-isystem{self.scratch}", f"-isystem{ROOT}/include",
             directory / "main.cpp", *self.links, "-o", directory / "snippet"])
        return run([directory / "snippet"])

    def check_program(self, program: Block, later_blocks: list[Block]) -> None:
        directory = self.create_directory()
        program.write_source(directory / "main.c")
        output = self.build_and_run(directory / "main.c", [program], directory)
        following = next((block for block in later_blocks if block.language in ("c", "text")), None)
        if following is not None and following.language == "text" and output != following.text:
            raise Failure(f"the output differs from {following}:\n{output}")
        if program.page in CPP_PAGES and (cpp_output := self.build_and_run_as_cpp(program, directory)) != output:
            raise Failure(f"the output as C++ differs from the output as C:\n{cpp_output}")

    def check_fragments(self, page: Path, fragments: list[Block]) -> None:
        harness = HERE / f"{page.stem}.h"
        harness_text = harness.read_text(encoding="utf-8") if harness.exists() else ""
        directory = self.create_directory()
        for fragment in fragments:
            include = f'#include "{fragment.name}"'
            if include not in harness_text.splitlines():
                raise Failure(f"no harness covers {fragment}: {harness.relative_to(ROOT)} needs {include}")
            if (directory / fragment.name).exists():
                raise Failure(f"{fragment} is under a heading that the page has twice")
            fragment.write_source(directory / fragment.name)
        (directory / "main.c").write_text(f'#include "{harness}"\n', encoding="utf-8")
        self.build_and_run(directory / "main.c", fragments, directory)


def reject_array_literals(path: Path) -> None:
    """In C++, a compound literal ends with its statement, so a pointer to one that a user has copied dangles."""
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), start=1):
        if ARRAY_LITERAL.search(line):
            raise Failure(f"line {number} has a compound literal of an array, which dangles in C++: name the array")


def check_page(page: Path, builder: Builder, command: Path | None) -> int:
    """Returns the number of blocks that were run."""
    blocks = list(read_blocks(page))
    fragments = [block for block in blocks if block.language == "c" and not block.is_program()]
    if fragments:
        builder.check_fragments(page, fragments)
    count = len(fragments)
    for index, block in enumerate(blocks):
        try:
            if block.is_program():
                builder.check_program(block, blocks[index + 1:])
                count += 1
            elif block.is_scenario() and command is not None:
                run([command, "run", "/dev/stdin"], block.text)
                count += 1
        except Failure as failure:
            raise Failure(f"the block at line {block.line}: {failure}") from failure
    return count


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("library", type=Path, help="libheed.a")
    parser.add_argument("command", type=Path, nargs="?", help="the heed command; without it, scenarios are skipped")
    arguments = parser.parse_args()
    command = arguments.command.resolve() if arguments.command else None
    passed = failed = 0
    with tempfile.TemporaryDirectory() as scratch:
        builder = Builder(arguments.library.resolve(), Path(scratch))
        for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *ROOT.glob("examples/*.c"),
                     *ROOT.glob("include/heed/*.h")]:
            try:
                reject_array_literals(page)
                if page.suffix == ".md":
                    passed += check_page(page, builder, command)
            except Failure as failure:
                print(f"{page.relative_to(ROOT)}: {failure}", file=sys.stderr)
                failed += 1
    print(f"{passed} snippets passed, {failed} pages failed")
    return 1 if failed or not passed else 0


if __name__ == "__main__":
    sys.exit(main())
