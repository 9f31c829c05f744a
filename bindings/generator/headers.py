"""Describes all that a header and its includes declare under heed's prefix."""

import re
import sys
from pathlib import Path

import clang
from api import Alias, Api, Constant, Declaration, Enum, Enumerator, Field, Function, Parameter, Struct, Type
from clang import Node

NAMED_TYPE = re.compile(r"(const )?(?:struct |enum )?(\w+) ?((?:\* ?(?:const ?)?)*)(?:\[(\d+)\])?")
FUNCTION_TYPE = re.compile(r"([^(]+)(?:\((\*+)\))?\(([^()]*)\)")
DOCUMENTED_MACRO = re.compile(r"^((?:///.*\n)*)#define (HEED_\w+) (?:.*///<(.*))?", re.MULTILINE)
LINKAGE = re.compile(r"\b(?:HEED_EXPORT|__attribute__|static|extern)\b")
NUMBER_TYPES = ["int32_t", "uint32_t", "int64_t", "uint64_t", "float", "double"]


def parse_type(text: str) -> Type:
    if named := NAMED_TYPE.fullmatch(text.strip()):
        return Type(named[2], bool(named[1]), named[3].count("*"), int(named[4]) if named[4] else None)
    if function := FUNCTION_TYPE.fullmatch(text):
        parameters = [] if function[3] == "void" else [parse_type(part) for part in function[3].split(",")]
        return Type("function", pointers=len(function[2] or ""), result=parse_type(function[1]), parameters=parameters)
    sys.exit(f"The API cannot have the type {text}. Use a fixed-width type, or give it a typedef.")


def get_type(node: Node) -> Type:
    return parse_type(node["type"]["qualType"])


def get_children(node: Node, kind: str) -> list[Node]:
    return [child for child in node.get("inner", []) if child.get("kind") == kind]


def get_descendants(node: Node, kind: str) -> list[Node]:
    return [node] if node.get("kind") == kind else [d for c in node.get("inner", []) for d in get_descendants(c, kind)]


def get_doc(node: Node) -> str:
    comments = get_children(node, "FullComment")
    texts = [text["text"] for comment in comments for text in get_descendants(comment, "TextComment")]
    return " ".join("".join(texts).split())


def get_include_name(file: Path) -> str:
    return f"{file.parent.name}/{file.name}"


def read_macros(header: Path) -> list[Constant]:
    """The macros that stand for numbers."""
    bodies = clang.read_macro_bodies(header)
    found = {
        name: (get_include_name(file), " ".join((above.replace("///", "") + beside).split()))
        for file in sorted({header, *(clang.ROOT / "include/heed").glob("*.h")})
        for above, name, beside in DOCUMENTED_MACRO.findall(file.read_text(encoding="utf-8"))
        if name in bodies and not LINKAGE.search(bodies[name])
    }
    choices = ", ".join(f"{type}: {index}" for index, type in enumerate(NUMBER_TYPES))
    # On this target int64_t is long long, which covers every suffix that a 64-bit literal may portably have.
    indices = clang.evaluate_integers(header, [f"_Generic({name}, {choices}, default: -1)" for name in found], "32")
    types = {name: NUMBER_TYPES[index] for name, index in zip(found, indices.values()) if index >= 0}
    floats = clang.evaluate_floats(header, [name for name, type in types.items() if "int" not in type])
    integers = clang.evaluate_integers(header, [name for name in types if name not in floats])
    values = floats | {name: value % 2**64 if types[name] == "uint64_t" else value for name, value in integers.items()}
    return [Constant(name, *found[name], Type(type), values[name]) for name, type in types.items()]


def read_parameter(header: Path, file: Path, node: Node) -> Parameter:
    # The tree has an array parameter as a plain pointer, so its length comes from the text.
    type, end = get_type(node), node["loc"]["offset"] + node["loc"]["tokLen"]
    if array := re.match(r"\[(.+?)\]", file.read_bytes()[end:].decode()):
        type.pointers -= 1
        type.length = clang.evaluate_integers(header, [array[1]])[array[1]]
    return Parameter(node["name"], type)


def read_function(header: Path, file: Path, node: Node, api: Api) -> Function:
    if node.get("variadic"):
        sys.exit(f"{node['name']}: the API cannot have variadic functions.")
    result = parse_type(node["type"]["qualType"].partition("(")[0])
    parameters = [read_parameter(header, file, child) for child in get_children(node, "ParmVarDecl")]
    is_inline = node.get("storageClass") == "static"
    # A later library would return a longer struct than its caller has allocated.
    is_tied_to_header = any(api.can_grow(t.name) and not t.pointers for t in [result, *(p.type for p in parameters)])
    is_exported = not (is_inline and is_tied_to_header)
    return Function(node["name"], get_include_name(file), get_doc(node), is_inline, is_exported, result, parameters)


def read_fields(node: Node) -> list[Field]:
    members = get_children(node, "FieldDecl")
    if node["tagUsed"] != "struct" or any("name" not in member or member.get("isBitfield") for member in members):
        sys.exit(f"{node['name']}: the API cannot have unions, bitfields or unnamed fields.")
    return [Field(member["name"], get_doc(member), get_type(member), {}, {}) for member in members]


def compute_layouts(header: Path, api: Api) -> None:
    """Fills in the sizes, the offsets and the enums' values."""
    outputs = {f"sizeof({struct.name})": struct.size for struct in api.structs}
    for struct in api.structs:
        for field in struct.fields:
            outputs[f"offsetof({struct.name}, {field.name})"] = field.offset
            outputs[f"sizeof((({struct.name}*)0)->{field.name})"] = field.size
    for bits in clang.TARGETS:
        for expression, value in clang.evaluate_integers(header, list(outputs), bits).items():
            outputs[expression][bits] = value
    enumerators = {value.name: value for enum in api.enums for value in enum.values}
    for name, value in clang.evaluate_integers(header, list(enumerators)).items():
        enumerators[name].value = value


def describe_api(header: Path) -> Api:
    api = Api()
    nodes = [pair for pair in clang.read_declarations(header) if pair[1].get("name", "").lower().startswith("heed_")]
    complete = {node["name"] for _, node in nodes if node.get("completeDefinition")}
    tags = {node["name"] for _, node in nodes if node["kind"] in ("RecordDecl", "EnumDecl")}
    for file, node in nodes:
        kind, name = node["kind"], node["name"]
        common = (name, get_include_name(file), get_doc(node))
        if kind == "EnumDecl":
            values = [Enumerator(child["name"], get_doc(child), 0) for child in get_children(node, "EnumConstantDecl")]
            api.enums.append(Enum(*common, values))
        elif node.get("completeDefinition"):
            fields = read_fields(node)
            api.structs.append(Struct(*common, fields[0].name == "size", {}, fields))
        elif kind == "TypedefDecl" and name not in tags:
            api.aliases.append(Alias(*common, get_type(node)))
        elif kind == "TypedefDecl" and "struct " in node["type"]["qualType"] and name not in complete:
            if "previousDecl" not in node:
                api.opaque.append(Declaration(*common))
        elif kind == "VarDecl":
            numbers = [int(literal["value"]) for literal in get_descendants(node, "IntegerLiteral")]
            if any(numbers) or get_descendants(node, "FloatingLiteral") or get_descendants(node, "DeclRefExpr"):
                sys.exit(f"{name}: a constant that is not all zeros must be a macro or an enumerator.")
            api.constants.append(Constant(*common, get_type(node), numbers))
        elif kind == "FunctionDecl" and "previousDecl" not in node:
            api.functions.append(read_function(header, file, node, api))
    api.constants += read_macros(header)
    compute_layouts(header, api)
    return api
