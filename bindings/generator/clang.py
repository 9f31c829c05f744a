"""Reads a header with clang, which needs no C library or sysroot for that. CLANG names another clang."""

import json
import os
import re
import struct
import subprocess
import sys
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
TARGETS = {"32": "wasm32", "64": "x86_64-linux-gnu"}

Node = dict[str, Any]


def run_clang(header: Path, *flags: str, source: str = "", bits: str = "64") -> str:
    command = [os.environ.get("CLANG", "clang-22"), f"--target={TARGETS[bits]}", "-std=c23", "-ffreestanding"]
    command += [f"-I{ROOT / 'include'}", "-include", str(header), *flags, "-xc", "-"]
    process = subprocess.run(command, input=source, stdout=subprocess.PIPE, encoding="utf-8")
    if process.returncode != 0:
        sys.exit(f"{command[0]} could not compile {header}")
    return process.stdout


def find_last_file(node: Any, file: str) -> str:
    """The dump names a file only where it differs from the one before."""
    if isinstance(node, dict):
        file = node.get("file", file)
        node = [value for key, value in node.items() if key != "includedFrom"]
    for child in node if isinstance(node, list) else []:
        file = find_last_file(child, file)
    return file


def read_declarations(header: Path) -> list[tuple[Path, Node]]:
    """The top of the syntax tree, each node with the file that it is in."""
    found, file = [], ""
    for node in json.loads(run_clang(header, "-fsyntax-only", "-Xclang", "-ast-dump=json"))["inner"]:
        found.append((Path(find_last_file(node["loc"], file)), node))
        file = find_last_file(node, file)
    return found


def read_macro_bodies(header: Path) -> dict[str, str]:
    """The bodies of the macros that take no arguments."""
    return dict(re.findall(r"^#define (\w+) (.+)$", run_clang(header, "-E", "-dM"), re.MULTILINE))


def evaluate(header: Path, c_type: str, expressions: list[str], bits: str = "64") -> dict[str, str]:
    """Constant expressions, as LLVM spells their values."""
    source = "".join(f"const {c_type} value{index} = {text};\n" for index, text in enumerate(expressions))
    assembly = run_clang(header, "-S", "-emit-llvm", "-o", "-", source=source, bits=bits)
    values = dict(re.findall(r"^@value(\d+) = .*constant \w+ (\S+),", assembly, re.MULTILINE))
    return {text: values[str(index)] for index, text in enumerate(expressions)}


def evaluate_integers(header: Path, expressions: list[str], bits: str = "64") -> dict[str, int]:
    return {text: int(value) for text, value in evaluate(header, "long long", expressions, bits).items()}


def evaluate_floats(header: Path, expressions: list[str]) -> dict[str, float]:
    # LLVM gives the bits of a value that has no short decimal form.
    return {
        text: struct.unpack(">d", int(value, 16).to_bytes(8, "big"))[0] if value.startswith("0x") else float(value)
        for text, value in evaluate(header, "double", expressions).items()
    }
