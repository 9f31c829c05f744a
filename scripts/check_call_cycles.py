"""Fails if the library's source files call each other in a cycle.

It reads the symbols of the object files with nm, so the target `heed` must have been built in BUILD_DIRECTORY.
"""

import argparse
import json
import subprocess
import sys
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

SOURCE_DIRECTORY = Path(__file__).resolve().parent.parent / "src"
# The files of these layers still have cycles.
EXEMPT_LAYERS = {"interest"}


def find_object_files(build_directory: Path) -> dict[Path, Path]:
    """Maps each source file, relative to src/, to its object file in the target `heed`."""
    commands = json.loads((build_directory / "compile_commands.json").read_text(encoding="utf-8"))
    return {
        Path(command["file"]).resolve().relative_to(SOURCE_DIRECTORY): build_directory / command["output"]
        for command in commands
        if "heed.dir" in Path(command["output"]).parts
    }


def read_symbols(object_file: Path, selection: str) -> list[str]:
    command = ["nm", "--extern-only", "--just-symbols", "--quiet", selection, str(object_file)]
    return subprocess.check_output(command, text=True).split()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build_directory", type=Path, metavar="BUILD_DIRECTORY")
    object_files = find_object_files(parser.parse_args().build_directory)
    definitions = {
        symbol: source for source, path in object_files.items() for symbol in read_symbols(path, "--defined-only")
    }
    if not definitions:
        sys.exit("compile_commands.json lists no object file of the target heed that defines a symbol")
    callees = {
        source: {definitions[symbol] for symbol in read_symbols(path, "--undefined-only") if symbol in definitions}
        for source, path in object_files.items()
        if source.parts[0] not in EXEMPT_LAYERS
    }
    try:
        TopologicalSorter(callees).prepare()
    except CycleError as error:
        sys.exit("call cycle in src/: " + " -> ".join(source.as_posix() for source in reversed(error.args[1])))


if __name__ == "__main__":
    main()
