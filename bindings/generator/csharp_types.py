"""Chooses the C# name and type for each of the API's."""

import re
import sys
from pathlib import Path

from api import Api, Function, Parameter, Type

PRIMITIVES = {
    "void": "void", "bool": "bool", "char": "byte", "float": "float", "double": "double", "size_t": "nuint",
    "int8_t": "sbyte", "uint8_t": "byte", "int16_t": "short", "uint16_t": "ushort",
    "int32_t": "int", "uint32_t": "int", "int64_t": "long", "uint64_t": "ulong",
}
# uint32_t is int, which is what C# counts and indexes with, except in these sets of bits.
BIT_SET = re.compile(r"(.*_)?(layers|tags|channel_mask)")

NUMERICS = {"heed_vec3": "Vector3", "heed_mat4": "Matrix4x4", "heed_plane": "Plane"}
# These would clash with the names of .NET or of an engine.
RENAMED = {"heed_camera": "ViewCamera", "heed_resolution": "ViewResolution", "heed_object": "ObjectInfo"}
# The name of each public enum, and what its values' names leave out. Any other enum is internal.
PUBLIC_ENUMS = {
    "heed_axis": ("WorldAxis", "HEED_AXIS_"),  # Unity has an Axis.
    "heed_camera_kind": ("CameraKind", "HEED_CAMERA_"),
    "heed_cause": ("Cause", "HEED_CAUSE_"),
    "heed_containment": ("Containment", "HEED_"),
    "heed_counts": ("Counts", "HEED_COUNTS_"),
    "heed_depth": ("DepthRange", "HEED_DEPTH_"),
    "heed_front": ("Front", "HEED_FRONT_"),
    "heed_frustum_side": ("FrustumSide", "HEED_SIDE_"),
    "heed_interest_change": ("InterestChange", "HEED_INTEREST_"),
    "heed_kernel": ("Kernel", "HEED_KERNEL_"),
    "heed_object_flags": ("ObjectFlags", "HEED_OBJECT_"),
    "heed_occlusion_mode": ("OcclusionMode", "HEED_OCCLUSION_"),
    "heed_preset": ("Preset", "HEED_PRESET_"),
    "heed_result": ("Result", "HEED_ERROR_"),
    "heed_tier_rule": ("TierRule", "HEED_RULE_"),
    "heed_view_flags": ("ViewFlags", "HEED_VIEW_"),
    "heed_visibility": ("Visibility", "HEED_"),
}
DECLARED_TYPE = re.compile(r"\[StructLayout\(.*\n.* struct (\w+)|class (\w+) : Handle\b")


def to_pascal_case(name: str) -> str:
    return "".join(word.capitalize() for word in name.lower().removeprefix("heed_").split("_"))


class Types:
    """A struct or a handle that the binding declares under the C name is used. The rest are generated."""

    def __init__(self, api: Api, sources: Path) -> None:
        self.api = api
        self.opaque = {declaration.name for declaration in api.opaque}
        texts = [path.read_text(encoding="utf-8") for path in sources.rglob("*.cs") if ".g" not in path.suffixes]
        self.declared = {match[1] or match[2] for text in texts for match in DECLARED_TYPE.finditer(text)}

    def get_declared_name(self, name: str) -> str | None:
        public = RENAMED.get(name, to_pascal_case(name))
        return public if public in self.declared else NUMERICS.get(name)

    def get_name(self, name: str) -> str:
        """For a struct or an enum."""
        if name in PUBLIC_ENUMS:
            return PUBLIC_ENUMS[name][0]
        return self.get_declared_name(name) or f"Native{to_pascal_case(name)}"

    def get_storage_type(self, type: Type, name: str) -> str:
        """A type as it is stored in memory, without its length. `name` is that of the field or parameter."""
        if declared := self.get_declared_name(type.name):
            return declared + "*" * type.pointers
        type = self.api.resolve(type)
        if type.name == "function" or type.name in self.opaque or (type.name == "char" and type.pointers):
            return "IntPtr" + "*" * (type.pointers - 1)
        if type.name.startswith("heed_"):
            return self.get_name(type.name) + "*" * type.pointers
        if type.name not in PRIMITIVES:
            sys.exit(f"{name}: the API cannot have the type {type.name}. Use a fixed-width type.")
        is_bit_set = type.name == "uint32_t" and BIT_SET.fullmatch(name)
        return ("uint" if is_bit_set else PRIMITIVES[type.name]) + "*" * type.pointers

    def get_field_type(self, type: Type, name: str) -> str:
        # A bool would make the struct one that has to be marshalled.
        stored = self.get_storage_type(type, name)
        return "byte" if stored == "bool" else stored

    def get_argument_type(self, type: Type, name: str) -> str:
        # Calling conventions treat a number differently from a struct that wraps one.
        if type.length:
            return self.get_storage_type(type, name) + "*"
        return self.get_storage_type(type if type.pointers else self.api.resolve(type), name)

    def get_parameter_type(self, function: Function, parameter: Parameter) -> str:
        """A pointer becomes a handle or a reference only where it cannot be an array."""
        type = parameter.type
        if type.name in self.opaque and not type.length:
            if type.pointers == 2:
                return "out IntPtr"
            handle = f"{to_pascal_case(type.name)}Handle"
            return handle if handle in self.declared and function.name != f"{type.name}_destroy" else "IntPtr"
        if type.pointers == 1 and not type.length and self.api.find_struct(type.name):
            if self.api.can_grow(type.name):
                modifier = "in" if type.const else "out" if function.name == f"{type.name}_init" else "ref"
                return f"{modifier} {self.get_name(type.name)}"
            if type.const and not any(p.name.endswith("count") and not p.type.pointers for p in function.parameters):
                return f"in {self.get_name(type.name)}"
        return self.get_argument_type(type, parameter.name)
