"""Writes small glTF files."""
import base64
import json
import struct

# From x = 1 to x = 2, and so thin that its distance from the origin is simply its minimum x.
SLIVER = [1, 0, 0, 2, 0, 0, 2, 0.001, 0]
# A square at x = 10 that faces the origin, as two triangles.
WALL = [10, -4, -4, 10, -4, 4, 10, 4, 4, 10, -4, -4, 10, 4, 4, 10, 4, -4]
# Its four corners and six indices, from draco_encoder and from meshoptimizer's encoders with the exponential filter.
DRACO_WALL = base64.b64decode(
    "RFJBQ08CAgEBAAAABAIAAgAAAR//AREB/wAAAQAJAwAAAgEBAQADAwEwARADACiCMAgAAAAA/wcAAAAAIEEAAIDAAACAwAAAAEEL"
)
MESHOPT_VERTICES = base64.b64decode(
    "oAAAAAABDAAAAIABCAAAAAEIAAAAAAEzAAAAgH8BIQAAAAEhAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAUAAA/eD///3g///9"
)
MESHOPT_INDICES = base64.b64decode("4fAAAHaHVmd4qYZliWiYAWkAAA==")
COMPONENT_TYPES = {"b": 5120, "B": 5121, "h": 5122, "H": 5123, "I": 5125, "f": 5126}


def make_node(x, z=0, **members):
    return {"mesh": 0, "translation": [x, 0, z]} | members


class Gltf:
    """One mesh, placed by the given nodes. The scene holds those that have no parent."""

    def __init__(self, *nodes, vertices=SLIVER, **members):
        nodes = nodes or [{"mesh": 0}]
        children = {child for node in nodes for child in node.get("children", [])}
        self.data = b""
        # View 0 is the whole buffer.
        self.views = [{"buffer": 0}]
        self.primitive = {}
        self.root = {
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": [index for index in range(len(nodes)) if index not in children]}],
            "nodes": nodes,
            "meshes": [{"primitives": [self.primitive]}],
            "accessors": [],
        } | members
        self.primitive["attributes"] = {"POSITION": self.add(vertices, "VEC3", len(vertices) // 3)}

    def add(self, numbers, kind, count, code="f"):
        """Returns the index of a new accessor."""
        self.root["accessors"].append({"bufferView": 0, "byteOffset": len(self.data), "type": kind, "count": count,
                                       "componentType": COMPONENT_TYPES[code]})
        self.data += struct.pack(f"<{len(numbers)}{code}", *numbers)
        return len(self.root["accessors"]) - 1

    def add_view(self, data, **members):
        """Returns the index of a new buffer view."""
        self.views.append({"buffer": 0, "byteOffset": len(self.data), "byteLength": len(data)} | members)
        self.data += data
        return len(self.views) - 1

    def with_buffer(self, **buffer):
        size = {"byteLength": len(self.data)}
        views = [size | view for view in self.views]
        return json.dumps(self.root | {"buffers": [size | buffer], "bufferViews": views}).encode()

    def text(self):
        return self.with_buffer(uri="data:application/octet-stream;base64," + base64.b64encode(self.data).decode())

    def binary(self):
        text = self.with_buffer()
        chunks = [(b"JSON", text + b" " * (-len(text) % 4)), (b"BIN\0", self.data)]
        body = b"".join(struct.pack("<I", len(data)) + kind + data for kind, data in chunks)
        return b"glTF" + struct.pack("<II", 2, 12 + len(body)) + body
