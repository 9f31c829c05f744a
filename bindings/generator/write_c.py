"""Writes the source file that gives the inline helpers symbols, so that the headers need no macro for it."""

from api import Api, Function, Type


def format_declaration(type: Type, name: str) -> str:
    array = f"[{type.length}]" if type.length else ""
    return f"{'const ' if type.const else ''}{type.name}{'*' * type.pointers} {name}{array}"


def format_wrapper(function: Function) -> str:
    parameters = ", ".join(format_declaration(p.type, p.name) for p in function.parameters) or "void"
    arguments = ", ".join(parameter.name for parameter in function.parameters)
    keyword = "" if function.result == Type("void") else "return "
    return (
        f"\n#undef {function.name}\nHEED_API {format_declaration(function.result, function.name)}({parameters}) {{\n"
        f"    {keyword}inline_{function.name}({arguments});\n}}\n"
    )


def format_exported_helpers(api: Api) -> str:
    helpers = [function for function in api.functions if function.inline and function.exported]
    return (
        "// Exports the headers' inline helpers, for languages that cannot compile them.\n// clang-format off\n\n"
        + "".join(f"#define {helper.name} inline_{helper.name}\n" for helper in helpers)
        + '\n#include "heed/heed.h"\n'
        + "".join(format_wrapper(helper) for helper in helpers)
    )
