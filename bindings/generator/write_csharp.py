"""Writes the C# binding's raw layer, and the layouts that its tests compare every struct with."""

import html
import re
import textwrap

from api import Constant, Enum, Field, Function, Struct
from csharp_types import PRIMITIVES, PUBLIC_ENUMS, Types, to_pascal_case

FIXED_BUFFER_TYPES = {"uint", *PRIMITIVES.values()} - {"nuint"}
# The keywords of C# that C and C++ allow as names.
KEYWORDS = set("""abstract as base byte checked decimal delegate event finally fixed foreach implicit in interface
    internal is lock null object out override params readonly ref sbyte sealed stackalloc string typeof uint ulong
    unchecked unsafe ushort""".split())


def format_block(head: str, members: list[str], gap: str = "\n") -> str:
    return f"{head}\n{{\n{textwrap.indent(gap.join(members), '    ')}}}\n"


def format_file(namespace: str, members: list[str]) -> str:
    usings = "using System;\nusing System.Numerics;\nusing System.Runtime.InteropServices;\n\n"
    return usings + format_block(f"namespace {namespace}", members)


def format_summary(doc: str, c_name: str) -> str:
    text = re.sub(r"`(.+?)`", r"<c>\1</c>", html.escape(doc, quote=False)) or f"C's <c>{c_name}</c>."
    return f"/// <summary>{text}</summary>\n"


def format_import(types: Types, function: Function) -> str:
    parameters = []
    for parameter in function.parameters:
        type, name = types.get_parameter_type(function, parameter), to_pascal_case(parameter.name)
        name = name[0].lower() + name[1:]
        attribute = "[MarshalAs(UnmanagedType.U1)] " if type == "bool" else ""
        parameters.append(f"{attribute}{type} {'@' if name in KEYWORDS else ''}{name}")
    result = types.get_argument_type(function.result, function.name)
    return (
        "[DllImport(Library, CallingConvention = CallingConvention.Cdecl)]\n"
        + ("[return: MarshalAs(UnmanagedType.U1)]\n" if result == "bool" else "")
        + f"public static extern {result} {function.name}({', '.join(parameters)});\n"
    )


def format_constant(constant: Constant) -> str:
    if isinstance(constant.value, list):
        return ""
    type = PRIMITIVES[constant.type.name]
    if type == "int" and constant.value >= 2**31:
        type = "uint"
    return f"public const {type} {constant.name} = {constant.value}{'f' if type == 'float' else ''};\n"


def format_imports(types: Types) -> str:
    # The inline helpers are left out: each is a line of C#, which costs less than a call across the boundary.
    members = ["".join(format_constant(constant) for constant in types.api.constants)]
    members += [format_import(types, function) for function in types.api.functions if not function.inline]
    return format_file("Heed", [format_block("internal static unsafe partial class Native", members)])


def format_enum(types: Types, enum: Enum) -> str:
    is_public = enum.name in PUBLIC_ENUMS
    is_flags = enum.name.endswith("_flags") or enum.name == "heed_counts"
    members = []
    if is_flags and is_public and all(value.value for value in enum.values):
        members.append(format_summary("No flags.", "") + "None = 0,\n")
    for value in enum.values:
        if is_public:
            name = to_pascal_case(value.name.removeprefix(PUBLIC_ENUMS[enum.name][1]))
            members.append(f"{format_summary(value.doc, value.name)}{name} = {value.value},\n")
        else:
            members.append(f"{value.name} = {value.value},\n")
    head = format_summary(enum.doc, enum.name) + ("[Flags]\n" if is_flags else "")
    head += f"{'public' if is_public else 'internal'} enum {types.get_name(enum.name)}"
    return format_block(head, members, "\n" if is_public else "")


def format_enums(types: Types) -> str:
    return format_file("Heed", [format_enum(types, enum) for enum in types.api.enums])


def format_field(types: Types, field: Field) -> str:
    type, name, length = types.get_field_type(field.type, field.name), to_pascal_case(field.name), field.type.length
    if length is None:
        return f"public {type} {name};\n"
    if type in FIXED_BUFFER_TYPES:
        return f"public fixed {type} {name}[{length}];\n"
    return f"public {type} {', '.join(f'{name}{index}' for index in range(length))};\n"


def format_struct(types: Types, struct: Struct) -> str:
    members = [format_field(types, field) for field in struct.fields]
    if [field.name for field in struct.fields[:2]] == ["items", "count"]:
        item = types.get_field_type(struct.fields[0].type, "items").removesuffix("*")
        signature = f"public readonly Borrowed<{item}> Borrow(BufferLifetime lifetime)"
        members.append(f"\n{signature} => new(Items, Count, lifetime);\n")
    head = f"[StructLayout(LayoutKind.Sequential)]\ninternal unsafe struct {types.get_name(struct.name)}"
    return format_block(head, members, "")


def format_structs(types: Types) -> str:
    undeclared = [struct for struct in types.api.structs if not types.get_declared_name(struct.name)]
    return format_file("Heed", [format_struct(types, struct) for struct in undeclared])


def format_layout(types: Types, struct: Struct) -> str:
    rows = [f'new("{types.get_name(struct.name)}", {struct.size["64"]}, canGrow: {str(struct.can_grow).lower()}']
    for field in struct.fields:
        type = types.get_field_type(field.type, field.name)
        kind = "array" if field.type.length else "pointer" if type.endswith("*") else type
        rows.append(f'    ("{to_pascal_case(field.name)}", "{kind}", {field.offset["64"]}, {field.size["64"]})')
    return ",\n".join(rows) + "),\n"


def format_layouts(types: Types) -> str:
    rows = [format_layout(types, struct) for struct in types.api.structs]
    table = format_block("private static readonly CStruct[] Structs =", rows, "")
    return format_file("Heed.Tests", [format_block("internal static partial class AbiTests", [table.rstrip() + ";\n"])])
