"""glTF's ways to store and place geometry, and the errors for a damaged file."""
import base64
import copy
import math
import struct
import unittest

from gltf import DRACO_WALL, MESHOPT_INDICES, MESHOPT_VERTICES, SLIVER, WALL, Gltf, make_node
from harness import IDENTITY, ModelTest, scenario


def set_instances(model, node=0, **attributes):
    model.root["nodes"][node]["extensions"] = {"EXT_mesh_gpu_instancing": {"attributes": attributes}}


def make_skinned_model(*nodes, skins, vertices=SLIVER):
    model, count = Gltf(*nodes, vertices=vertices, skins=skins), len(vertices) // 3
    model.primitive["attributes"] |= {"JOINTS_0": model.add([0] * 4 * count, "VEC4", count, "B"),
                                      "WEIGHTS_0": model.add([1, 0, 0, 0] * count, "VEC4", count)}
    return model


def make_draco_wall():
    model = Gltf(extensionsRequired=["KHR_draco_mesh_compression"])
    model.root["accessors"] = [{"type": "VEC3", "count": 4, "componentType": 5126},
                               {"type": "SCALAR", "count": 6, "componentType": 5125}]
    compression = {"bufferView": model.add_view(DRACO_WALL), "attributes": {"POSITION": 0}}
    model.primitive |= {"indices": 1, "extensions": {"KHR_draco_mesh_compression": compression}}
    return model


def make_meshopt_wall(extension="EXT_meshopt_compression", vertices=MESHOPT_VERTICES):
    model = Gltf(extensionsRequired=[extension])
    model.root["accessors"] = []
    for data, kind, code, members in [
        (vertices, "VEC3", 5126, {"mode": "ATTRIBUTES", "filter": "EXPONENTIAL", "count": 4, "byteStride": 12}),
        (MESHOPT_INDICES, "SCALAR", 5123, {"mode": "TRIANGLES", "count": 6, "byteStride": 2}),
    ]:
        view = model.add_view(data)
        model.views[view] = {"buffer": 1, "byteLength": 48, "extensions": {extension: model.views[view] | members}}
        model.root["accessors"].append({"bufferView": view, "type": kind, "count": members["count"],
                                        "componentType": code})
    model.primitive["indices"] = 1
    return model


def make_sparse_sliver():
    model = Gltf(vertices=[9, 0, 0, 9, 1, 0, 9, 0, 1])
    model.root["accessors"][0]["sparse"] = {
        "count": 1, "indices": {"bufferView": model.add_view(b"\2\0"), "componentType": 5123},
        "values": {"bufferView": model.add_view(struct.pack("<3f", 4, 0, 0))}}
    return model


class Storage(ModelTest):
    def test_quantised_positions(self):
        for code, number, normalized, x in [("b", -100, False, -100), ("B", 200, False, 200), ("h", -9, False, -9),
                                            ("H", 40000, False, 40000), ("b", -128, True, -1), ("B", 51, True, 0.2),
                                            ("h", -32767, True, -1), ("H", 13107, True, 0.2)]:
            with self.subTest(code=code, normalized=normalized):
                model = Gltf({"mesh": 0, "scale": [70 / x] * 3}, extensionsRequired=["KHR_mesh_quantization"])
                model.primitive["attributes"]["POSITION"] = model.add([number, 0, 0] * 3, "VEC3", 3, code)
                model.root["accessors"][1]["normalized"] = normalized
                self.assertEqual(self.get_distances(model.text()), [70])

    def test_interleaved_positions(self):
        model = Gltf()
        view = model.add_view(struct.pack("<12f", *[0, 30, 0, 0] * 3), byteStride=16)
        model.root["accessors"][0] |= {"bufferView": view, "byteOffset": 4}
        self.assertEqual(self.get_distances(model.text()), [30])

    def test_sparse_values_replace_stored_ones_or_zeros(self):
        model = make_sparse_sliver()
        self.assertEqual(self.get_distances(model.text()), [4])
        del model.root["accessors"][0]["bufferView"]
        self.assertEqual(self.get_distances(model.text(), x=10), [6])

    def test_compressed_walls(self):
        for model in make_draco_wall(), make_meshopt_wall(), make_meshopt_wall("KHR_meshopt_compression"):
            with self.subTest(model.root["extensionsRequired"]):
                self.assertEqual(self.get_distances(model.binary(), "level.glb"), [10])
                self.assertTrue(self.hides(model.text()))

    def test_optional_compression_uses_its_fallback(self):
        model = Gltf(make_node(5))
        model.primitive["indices"] = model.add([0, 1, 2], "SCALAR", 3, "B")
        model.root["accessors"][1] |= {"byteOffset": 0, "bufferView": model.add_view(
            b"\0\1\2", extensions={"KHR_meshopt_compression": {"mode": "UNHEARD_OF"}})}
        self.assertEqual(self.get_distances(model.text()), [6])

    def test_buffer_names(self):
        model = Gltf(make_node(5))
        for index, (name, uri) in enumerate([("my level é.bin", "my%20level%20%C3%a9.bin"), ("a%20b.bin", "a%20b.bin"),
                                             ("100%.bin", "100%.bin"), ("art/c.bin", "art\\c.bin"),
                                             ("d.bin", "C:\\Users\\Art\\d.bin")]):
            with self.subTest(uri):
                self.write(model.data, name)
                self.assertEqual(self.get_distances(model.with_buffer(uri=uri), f"{index}.gltf"), [6])

    def test_buffer_that_starts_like_a_byte_order_mark(self):
        model = Gltf(vertices=struct.unpack("<f", b"\xef\xbb\xbf\x41") + (0, 0) + (30, 0, 0) * 2)
        self.write(model.data, "data.bin")
        self.assertEqual(self.get_distances(model.with_buffer(uri="data.bin")), [24])

    def test_data_uris(self):
        model = Gltf(make_node(5))
        model.data += b"\0"
        for uri in ("data:;base64," + base64.b64encode(model.data).decode().rstrip("="),
                    "data:application/gltf-buffer;base64," + base64.encodebytes(model.data).decode(),
                    "data:," + "".join(f"%{byte:02x}" for byte in model.data)):
            self.assertEqual(self.get_distances(model.with_buffer(uri=uri)), [6])

    def test_strips_and_fans_face_forwards(self):
        corners = [10, -4, -4, 10, -4, 4, 10, 4, 4, 10, 4, -4]
        for mode, indices, code in (4, [0, 1, 2, 0, 2, 3], "I"), (5, [0, 1, 3, 2], "H"), (6, [0, 1, 2, 3], "B"):
            model = Gltf(vertices=corners)
            model.primitive |= {"mode": mode, "indices": model.add(indices, "SCALAR", len(indices), code)}
            self.assertTrue(self.hides(model.text()), mode)

    def test_triangle_with_a_missing_vertex_is_left_out(self):
        model = Gltf(vertices=WALL)
        model.primitive["indices"] = model.add([0, 1, 6, 0, 1, 2, 3, 4, 5], "SCALAR", 9, "B")
        self.assertTrue(self.hides(model.text()))
        self.assertIn("missing vertex are left out: 1", self.run_heed("run", "scenario.json").stderr)


class Placement(ModelTest):
    def test_default_scene(self):
        scenes = [{"nodes": [0]}, {"nodes": [2, 1]}]
        nodes = make_node(10), make_node(20), make_node(30)
        self.assertEqual(self.get_distances(Gltf(*nodes, scenes=scenes).text()), [11])
        self.assertEqual(self.get_distances(Gltf(*nodes, scenes=scenes, scene=1).text()), [31, 21])

    def test_instances_lie_within_their_node_and_leave_its_children_alone(self):
        model = Gltf(make_node(50, scale=[2, 2, 2], children=[1]), make_node(1))
        rotations = model.add([0, 0, 0, 127, 0, 127, 0, 0], "VEC4", 2, "b")
        model.root["accessors"][rotations]["normalized"] = True
        set_instances(model, TRANSLATION=model.add([10, 0, 0, 20, 0, 0], "VEC3", 2), ROTATION=rotations,
                      SCALE=model.add([1, 1, 1, 3, 3, 3], "VEC3", 2))
        self.assertEqual(self.get_distances(model.text()), [50 + 2 * 11, 50 + 2 * (20 - 6), 54])

    def test_mirrored_instance_keeps_its_front(self):
        model = Gltf(vertices=WALL)
        set_instances(model, SCALE=model.add([1, 1, -1], "VEC3", 1))
        self.assertTrue(self.hides(model.text()))

    def test_hidden_nodes_keep_their_numbers_and_hide_nothing(self):
        for visible in False, True:
            parent = {"children": [1], "extensions": {"KHR_node_visibility": {"visible": visible}}}
            child = {"mesh": 0, "extensions": {"KHR_node_visibility": {"visible": True}}}
            text = Gltf(parent, child, vertices=WALL, extensionsRequired=["KHR_node_visibility"]).text()
            self.assertEqual((self.hides(text), self.get_distances(text)), (visible, [10]))

    def test_rigs_share_a_mesh_and_names_and_need_no_bind_matrices(self):
        hips = [{"name": "Hips", "translation": [x, 0, 0]} for x in (20, 40)]
        model = make_skinned_model(make_node(5, skin=0), make_node(5, skin=1), make_node(5), *hips,
                                   {"children": [4], "translation": [30, 0, 0]},
                                   skins=[{"joints": [3]}, {"joints": [4]}])
        self.assertEqual(self.get_distances(model.text()), [21, 71, 6])

    def test_skinned_mesh_occludes_where_it_has_no_skin(self):
        self.assertTrue(self.hides(make_skinned_model({"mesh": 0, "skin": 0}, {"mesh": 0}, {}, skins=[{"joints": [2]}],
                                                      vertices=WALL).text()))

    def test_weights_beyond_0_and_1(self):
        model = Gltf(make_node(50), make_node(50, weights=[3]))
        model.root["meshes"][0]["weights"] = [-2]
        model.primitive["targets"] = [{"POSITION": model.add([5, 0, 0] * 3, "VEC3", 3)}]
        self.assertEqual(self.get_distances(model.text()), [41, 51])
        self.assertEqual(self.get_distances(model.text(), x=100), [100 - 57, 100 - 67])

    def test_errors_that_do_not_affect_geometry(self):
        model = Gltf(make_node(5, name=7, matrix=[], extensions=None), materials=[{"doubleSided": "no"}],
                     images=[{"uri": "absent.png"}], asset={})
        model.views[0]["byteLength"] = None
        model.primitive["material"] = 0
        model.root["meshes"][0]["primitives"].insert(0, {"attributes": {}})
        self.assertEqual(self.get_distances(model.text() + b"\0"), [6])


class Errors(ModelTest):
    def assert_model_rejected(self, model, message):
        self.assert_file_rejected(model.text(), message, "level.gltf")

    def test_accessors(self):
        for members, message in [
            ({"count": 4}, ": expected data within the 36 bytes of its buffer view, got an end offset of 48"),
            ({"byteOffset": 2**32 - 1}, ": expected data within the 36 bytes of its buffer view, got an end offset of "
                                        "4294967331"),
            ({"count": 2**32 - 1}, ".count: expected a count whose data fits in 1024 MiB, got 4294967295"),
            ({"type": "VEC2"}, '.type: expected VEC3, got "VEC2"'),
            ({"componentType": 1}, ".componentType: expected 5120, 5121, 5122, 5123, 5125 or 5126, got 1"),
            ({"bufferView": 1}, ".bufferView: expected an index into bufferViews, from 0 to 0, got 1"),
        ]:
            model = Gltf()
            model.root["accessors"][0] |= members
            self.assert_model_rejected(model, "accessors[0]" + message)
        model = make_sparse_sliver()
        model.root["accessors"][0]["count"] = 2
        self.assert_model_rejected(model,
                                   "accessors[0].sparse.indices: expected indices from 0 to 1, got 2 at element 0")

    def test_buffers(self):
        for uri, message in [
            ("data:;base64,AAAA", "bufferViews[0]: expected data within the 3 bytes of its buffer, got an end offset "
                                  "of 36"),
            ("data:;base64,A*AA", "buffers[0].uri: expected base64, got byte 0x2a at offset 1"),
            ("data:AAAA", 'buffers[0].uri: expected a data URI with a comma before its data, got "data:AAAA"'),
            (".", 'buffers[0].uri: expected the name of an existing file, relative to the model, got "."'),
        ]:
            self.assert_file_rejected(Gltf().with_buffer(uri=uri), message, "level.gltf")

    def test_compressed_data(self):
        where = "bufferViews[1].extensions.EXT_meshopt_compression: "
        self.assert_model_rejected(make_meshopt_wall(vertices=MESHOPT_VERTICES[:-1]),
                                   where + "expected 4 compressed elements")
        self.assert_model_rejected(make_meshopt_wall(vertices=b"\xaf" + MESHOPT_VERTICES[1:]),
                                   where + "expected a header that the installed meshoptimizer supports, got 0xaf")
        model = make_draco_wall()
        model.views[1]["byteLength"] -= 20
        self.assert_model_rejected(model,
                                   "meshes[0].primitives[0].extensions.KHR_draco_mesh_compression: "
                                   "expected a Draco mesh")

    def test_mismatched_accessors(self):
        model = Gltf()
        set_instances(model, TRANSLATION=model.add([0] * 6, "VEC3", 2), SCALE=model.add([1] * 3, "VEC3", 1))
        self.assert_model_rejected(model,
                                   "nodes[0].extensions.EXT_mesh_gpu_instancing.attributes.SCALE: "
                                   "expected an accessor of 2 elements, as the first attribute has, got one of 1")
        model = make_skinned_model({"mesh": 0, "skin": 0}, {}, {}, skins=[{"joints": [1, 2]}])
        model.root["skins"][0]["inverseBindMatrices"] = model.add(IDENTITY, "MAT4", 1)
        self.assert_model_rejected(model,
                                   "skins[0].inverseBindMatrices: expected at least 2 matrices (one per joint), got 1")
        model = Gltf()
        model.primitive["indices"] = model.add([0, 1, 2], "SCALAR", 3)
        self.assert_model_rejected(model,
                                   "meshes[0].primitives[0].indices: "
                                   "expected an accessor of integers, got 1, an accessor of floats")

    def test_cycles(self):
        self.assert_model_rejected(Gltf({"children": [1]}, {"children": [0]}, scenes=[{"nodes": [0]}]),
                                   "nodes[1].children[0]: expected a node that is not an ancestor of this one, got 0")
        self.assert_model_rejected(make_skinned_model({"mesh": 0, "skin": 0}, {"children": [1]},
                                                      skins=[{"joints": [1]}]),
                                   "expected nodes nested at most 1024 deep")

    def test_too_many_instances(self):
        model = Gltf()
        model.root["accessors"].append({"type": "VEC3", "componentType": 5126, "count": 2**24 + 1})
        set_instances(model, TRANSLATION=1)
        self.assert_model_rejected(model, "expected at most 16777216 mesh instances, got 16777217")

    def test_min_version(self):
        for asset in {"version": "2.1"}, {"version": "2.1", "minVersion": "2.0"}:
            self.assertEqual(len(self.run_json(Gltf(asset=asset).text(), "level.gltf")), 300)
        for version, shown in ("2.1", '"2.1"'), ("2.10", '"2.10"'), (3, "3"):
            self.assert_model_rejected(Gltf(asset={"version": "2.10", "minVersion": version}),
                                       f"asset.minVersion: expected a minVersion of at most 2.0, got {shown}")

    def test_small_file_that_expands_to_much_data(self):
        def make_model(count):
            model = Gltf()
            model.root["accessors"].append({"type": "VEC3", "componentType": 5126, "count": count})
            return model

        vertices, targets, instances = make_model(81_000_000), make_model(100_000), make_model(16_000_000)
        vertices.primitive["attributes"]["POSITION"] = 1
        targets.primitive["targets"] = [{"POSITION": 1}] * 100
        set_instances(instances, _ID=1)
        for model, path in (vertices, "accessors[1].count"), (targets, "accessors[1].count"), (instances, "nodes[0]"):
            # A buffer counts as input once it is loaded.
            size = len(model.text()) + (0 if model is vertices else len(model.data))
            self.assert_model_rejected(
                model, f"{path}: expected {size} bytes of input to expand to at most {2**20 + 256 * size} numbers, got")

    def test_scenario_level_that_opened_before_only_warns(self):
        model = Gltf(make_node(5), asset={"version": "2.1", "minVersion": "2.1"})
        model.root["accessors"] = [{"type": "VEC3", "componentType": 5126, "count": 500_000}]
        model.primitive["mode"] = 0
        self.assertEqual(self.get_distances(model.text()), [5])
        self.assertRegex(self.run_heed("run", "scenario.json").stderr, r"\A.*minVersion.*\n.*to expand to.*\n\Z")

    def test_joint_that_is_not_finite(self):
        model = make_skinned_model({"mesh": 0, "skin": 0, "name": "cape"}, {}, {}, skins=[{"joints": [1, 2]}])
        model.root["skins"][0]["inverseBindMatrices"] = model.add(IDENTITY + [math.nan] * 16, "MAT4", 2)
        self.assert_model_rejected(model,
                                   'node "cape": expected world bounds within the range of a 32-bit float, got [')

    def test_any_wrong_number_runs_or_is_rejected(self):
        def numbers(value, path=()):
            if isinstance(value, (dict, list, tuple)):
                for key, member in value.items() if isinstance(value, dict) else enumerate(value):
                    yield from numbers(member, (*path, key))
            elif isinstance(value, int):
                yield path

        self.write(scenario(level="level.gltf"))
        for original in make_meshopt_wall(), make_sparse_sliver():
            for *path, last in numbers([original.root["accessors"], original.views]):
                model = copy.deepcopy(original)
                owner = [model.root["accessors"], model.views]
                for key in path:
                    owner = owner[key]
                owner[last] += 5
                self.write(model.text(), "level.gltf")
                run = self.run_heed("run", "scenario.json", "--json")
                self.assertIn(run.returncode, (0, 2), (path, last, run.stderr))


if __name__ == "__main__":
    unittest.main()
