"""Writes small FBX files. A record is a name, a list of values and a list of records."""
import struct


def properties(rows):
    return ("Properties70", [], [("P", list(row), []) for row in rows])


def model(meshes, parent_properties=(), mesh_properties=(), up=(1, 1)):
    """Each mesh is the coordinates of separate triangles. All are children of one node."""
    objects = [("Model", [1, "Model::parent", "Null"], [properties(parent_properties)])]
    links = [(1, 0)]
    for index, vertices in enumerate(meshes):
        node, geometry = 10 + 2 * index, 11 + 2 * index
        corners = [~corner if corner % 3 == 2 else corner for corner in range(len(vertices) // 3)]
        arrays = [("Vertices", [[float(n) for n in vertices]], []), ("PolygonVertexIndex", [corners], [])]
        objects += [("Model", [node, f"Model::{index}", "Mesh"], [properties(mesh_properties)]),
                    ("Geometry", [geometry, "Geometry::", "Mesh"], arrays)]
        links += [(node, 1), (geometry, node)]
    settings = [("UpAxis", "int", "Integer", "", up[0]), ("UpAxisSign", "int", "Integer", "", up[1])]
    return [("FBXHeaderExtension", [], [("FBXVersion", [7400], [])]), ("GlobalSettings", [], [properties(settings)]),
            ("Objects", [], objects), ("Connections", [], [("C", ["OO", *link], []) for link in links])]


def text(records):
    def format_value(value):
        if isinstance(value, list):
            return f"*{len(value)} {{\na: {','.join(map(str, value))}\n}}"
        return f'"{value}"' if isinstance(value, str) else str(value)

    return "".join(f"{name}: {', '.join(map(format_value, values))}" + (f" {{\n{text(inner)}}}\n" if inner else "\n")
                   for name, values, inner in records)


def pack_value(value, is_id):
    if isinstance(value, str):
        return b"S" + struct.pack("<I", len(value)) + value.encode()
    if isinstance(value, list):
        code = "d" if isinstance(value[0], float) else "i"
        data = struct.pack(f"<{len(value)}{code}", *value)
        return code.encode() + struct.pack("<III", len(value), 0, len(data)) + data
    kind, code = (b"D", "d") if isinstance(value, float) else (b"L", "q") if is_id else (b"I", "i")
    return kind + struct.pack("<" + code, value)


def pack_records(records, offset):
    header_size, data = 13, b""
    for name, values, inner in records:
        body = b"".join(pack_value(value, name in ("Model", "Geometry", "C")) for value in values)
        start = offset + len(data) + header_size + len(name) + len(body)
        nested = pack_records(inner, start) if inner else b""
        data += struct.pack("<IIIB", start + len(nested), len(values), len(body), len(name))
        data += name.encode() + body + nested
    return data + bytes(header_size)


def binary(records):
    header = b"Kaydara FBX Binary  \0\x1a\0" + struct.pack("<I", 7400)
    return header + pack_records(records, len(header))
