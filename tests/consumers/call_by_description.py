"""Uses a shared library as another language would, from api.json alone. Takes the paths of the two."""

import ctypes
import json
import sys

with open(sys.argv[1], encoding="utf-8") as file:
    api = json.load(file)
library = ctypes.CDLL(sys.argv[2])
functions = {function["name"]: function for function in api["functions"]}
constants = {constant["name"]: constant["value"] for constant in api["constants"]}
aliases = {alias["name"]: alias["type"] for alias in api["aliases"]}
types = {"void": None, "size_t": ctypes.c_size_t} | {enum["name"]: ctypes.c_int for enum in api["enums"]}


def get_ctype(description):
    name = description["name"]
    if description.get("pointers"):
        return ctypes.c_void_p
    if name in aliases:
        element = get_ctype(aliases[name])
    else:
        element = types[name] if name in types else getattr(ctypes, "c_" + name.removesuffix("_t"))
    return element * description["length"] if "length" in description else element


def call_function(name, *arguments):
    function = getattr(library, name)
    function.restype = get_ctype(functions[name]["result"])
    function.argtypes = [get_ctype(parameter["type"]) for parameter in functions[name]["parameters"]]
    return function(*arguments)


for struct in api["structs"]:
    fields = [(field["name"], get_ctype(field["type"])) for field in struct["fields"]]
    structure = types[struct["name"]] = type(struct["name"], (ctypes.Structure,), {"_fields_": fields})
    assert ctypes.sizeof(structure) == struct["size"]["64"], struct["name"]
    for field in struct["fields"]:
        assert getattr(structure, field["name"]).offset == field["offset"]["64"], (struct["name"], field["name"])

for name, function in functions.items():
    assert hasattr(library, name) == function["exported"], name
assert not functions["heed_default_view"]["exported"]

rate = call_function("heed_every_frames", 3)
assert (rate.period_frames, rate.max_stretch) == (3, constants["HEED_DEFAULT_STRETCH"])
assert call_function("heed_state_band", constants["HEED_STATE_VISIBLE"] | 5) == 5
change = types["heed_change"](previous=constants["HEED_STATE_VISIBLE"], current=0)
assert call_function("heed_became_hidden", change)
