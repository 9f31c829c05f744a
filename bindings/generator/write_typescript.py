"""Writes the JavaScript package's raw layer: every size, offset, constant and signature on wasm32."""

import re

from api import Api, Function, Type

# The reserved words of JavaScript that C and C++ allow as names.
KEYWORDS = set("""arguments await debugger eval extends finally function implements import in instanceof interface let
    null package super typeof var with yield""".split())


def to_camel_case(name: str) -> str:
    return re.sub(r"_(.)", lambda match: match[1].upper(), name.removeprefix("heed_"))


def format_literal(value: int | float) -> str:
    return f"{value}n" if isinstance(value, int) and abs(value) > 2**53 else repr(value)


def get_scalar_type(api: Api, type: Type) -> str | None:
    """What WebAssembly's C ABI passes for a type, or None for a struct that goes as the address of a copy."""
    type = api.resolve(type)
    if type.pointers or type.length:
        return "number"
    if struct := api.find_struct(type.name):
        only = struct.fields[0].type
        return get_scalar_type(api, only) if len(struct.fields) == 1 and not only.length else None
    return {"void": "void", "int64_t": "bigint", "uint64_t": "bigint"}.get(type.name, "number")


def format_signature(api: Api, function: Function) -> str:
    parameters = [
        f"{p.name}{'_' if p.name in KEYWORDS else ''}: {get_scalar_type(api, p.type) or 'number'}"
        for p in function.parameters
    ]
    result = get_scalar_type(api, function.result)
    if result is None:
        parameters.insert(0, "returned: number")
    return f"  {function.name}({', '.join(parameters)}): {result or 'void'};\n"


def format_table(name: str, entries: dict[str, str]) -> str:
    rows = "".join(f"  {key}: {value},\n" for key, value in entries.items())
    return f"export const {name} = Object.freeze({{\n{rows}}} as const);\n"


def format_abi(api: Api) -> str:
    numbers: dict[str, int | float] = {value.name: value.value for enum in api.enums for value in enum.values}
    numbers |= {constant.name: constant.value for constant in api.constants if not isinstance(constant.value, list)}
    errors = {name: value for name, value in numbers.items() if name.startswith("HEED_ERROR_")}
    error_names = {str(value): f'"{name.removeprefix("HEED_ERROR_")}"' for name, value in errors.items()}
    offsets = {s.name: ", ".join(f"{to_camel_case(f.name)}: {f.offset['32']}" for f in s.fields) for s in api.structs}
    return (
        format_table("C", {name.removeprefix("HEED_"): format_literal(value) for name, value in numbers.items()})
        + format_table("sizeOf", {to_camel_case(struct.name): str(struct.size["32"]) for struct in api.structs})
        + format_table("at", {to_camel_case(name): f"{{ {text} }}" for name, text in offsets.items()})
        + format_table("errorNames", error_names)
        + "export interface Exports {\n  memory: { readonly buffer: ArrayBuffer };\n"
        + "".join(format_signature(api, function) for function in api.functions if function.exported)
        + "}\n"
    )
