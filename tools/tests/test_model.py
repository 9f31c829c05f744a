"""Model files: where their meshes end up, what is rejected, and the flight."""
import json
import math
import os
import resource
import struct
import unittest

import fbx
from gltf import SLIVER, WALL, Gltf, make_node
from harness import BYTE_ORDER_MARK, IDENTITY, CommandTest, ModelTest, scenario

SLIVER_OBJ = "v 1 0 0\nv 2 0 0\nv 2 0.001 0\nv 50 0 0\nf 1 2 3\n"


def make_node_chain(depth):
    return Gltf(*[{"children": [index + 1]} for index in range(depth)], {"mesh": 0}).text()


class Placement(ModelTest):
    def test_each_instance_is_an_object(self):
        model = Gltf(make_node(30), {"name": "empty"}, make_node(10), make_node(20))
        self.assertEqual(self.get_distances(model.text()), [31, 11, 21])
        self.assertEqual(self.get_distances(model.binary(), "level.glb"), [31, 11, 21])

    def test_each_primitive_is_an_object(self):
        model = Gltf()
        model.root["meshes"][0]["primitives"].append({"attributes": {"POSITION": model.add([7, 0, 0] * 3, "VEC3", 3)}})
        self.assertEqual(self.get_distances(model.text()), [1, 7])

    def test_children_are_transformed_before_parents(self):
        parent = {"children": [1], "translation": [100, 0, 0], "scale": [3, 3, 3], "rotation": [0, 1, 0, 0]}
        self.assertEqual(self.get_distances(Gltf(parent, make_node(10)).text()), [100 - 3 * 12])

    def test_skin_follows_its_joints(self):
        model = Gltf(make_node(100, skin=0), {"translation": [25, 0, 0]}, {"translation": [40, 0, 0]})
        model.primitive["attributes"] |= {"JOINTS_0": model.add([0, 0, 0, 0] + [1, 0, 0, 0] * 2, "VEC4", 3, "B"),
                                          "WEIGHTS_0": model.add([1, 0, 0, 0] * 3, "VEC4", 3)}
        bound_at_five = IDENTITY[:12] + [-5, 0, 0, 1]
        model.root["skins"] = [{"joints": [1, 2], "inverseBindMatrices": model.add(bound_at_five * 2, "MAT4", 2)}]
        self.assertEqual(self.get_distances(model.text()), [21])
        self.assertEqual(self.get_distances(model.text(), x=50), [50 - 37])

    def test_morphs_widen_the_box(self):
        model = Gltf(make_node(20))
        model.primitive["targets"] = [{"POSITION": model.add([x, 0, 0] * 3, "VEC3", 3)} for x in (-3, -4, 5)]
        self.assertEqual(self.get_distances(model.text()), [21 - 3 - 4])
        self.assertEqual(self.get_distances(model.text(), x=50), [50 - 27])

    def test_gltf_from_windows_in_another_directory(self):
        model = Gltf(make_node(5))
        self.write(model.data, "art/data.bin")
        text = BYTE_ORDER_MARK + model.with_buffer(uri="data.bin").replace(b", ", b",\r\n")
        self.assertEqual(self.get_distances(text, "art/LEVEL.GLTF"), [6])

    def test_obj_keeps_its_first_vertex(self):
        for text in SLIVER_OBJ, "\ufeff" + SLIVER_OBJ.replace("\n", "\r\n"), " \t" + SLIVER_OBJ:
            self.assertEqual(self.get_distances(text, "level.OBJ"), [1])

    def test_obj_from_zbrush_ends_with_a_zero(self):
        for end in "\0", "\0\0\r\n":
            self.assertEqual(self.get_distances(SLIVER_OBJ + end, "level.obj"), [1])
        self.assert_file_rejected(SLIVER_OBJ + "\0f 1 2 4\n", "expected UTF-8 text", "level.obj")

    def test_harmless_extensions_and_names(self):
        required = ["EXT_texture_webp", "KHR_materials_unlit"]
        model = Gltf(make_node(5, name="EXT_mesh_gpu_instancing"), extensionsRequired=required,
                     extensionsUsed=required + ["VENDOR_physics"])
        self.assertEqual(self.get_distances(model.text()), [6])

    def test_deep_tree(self):
        self.assertEqual(self.get_distances(make_node_chain(1000)), [1])

    def test_level_is_beside_the_scenario_and_yields_to_objects(self):
        self.write(SLIVER_OBJ, "art/level.obj")
        for objects, count in (None, 1), ([], 0):
            run = self.run_heed("run", self.write(scenario(level="level.obj", objects=objects), "art/a.json"), "--json")
            self.assertEqual(len(json.loads(run.stdout)["bands"]), count)
            self.assertEqual(run.stderr, "")


class Fbx(ModelTest):
    def test_hidden_nodes_hide_nothing(self):
        def visibility(value):
            return [("Visibility", "Visibility", "", "A", value)]

        not_shown = [("Show", "bool", "", "", 0)]
        for parent, child, hides in [([], [], True), (visibility(1.0), visibility(1.0), True), (not_shown, [], True),
                                     ([], visibility(0.0), False), (visibility(0.0), [], False),
                                     ([], not_shown, False)]:
            for form in fbx.text, fbx.binary:
                with self.subTest(parent=parent, child=child, form=form.__name__):
                    self.assertEqual(self.hides(form(fbx.model([WALL], parent, child)), "level.fbx"), hides)

    def test_flight_follows_the_up_axis(self):
        def flight(axis, sign, from_y_up):
            walls = [[n for i in range(0, 18, 3) for n in from_y_up(WALL[i] + 9 * x, WALL[i + 1] + x, WALL[i + 2])]
                     for x in range(5)]
            return self.run_json(fbx.text(fbx.model(walls, up=(axis, sign))), "level.fbx")

        upright = flight(1, 1, lambda x, y, z: (x, y, z))
        self.assertEqual(self.run_heed("run", "level.fbx").stderr, "")
        self.assertEqual(flight(0, 1, lambda x, y, z: (y, -x, z)), upright)
        self.assertEqual(flight(2, -1, lambda x, y, z: (x, z, -y)), upright)
        self.assertEqual(flight(2, 1, lambda x, y, z: (x, -z, y)), upright)
        self.assertIn("says that +Z is up", self.run_heed("run", "level.fbx").stderr)

    def test_scenario_keeps_the_file_s_axes(self):
        self.assertTrue(self.hides(fbx.text(fbx.model([WALL], up=(0, 1))), "level.fbx"))


class Memory(CommandTest):
    def test_out_of_memory_is_not_an_input_error(self):
        def run(*arguments):
            return self.run_heed(*arguments,
                                 preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (1 << 28, 1 << 28)))

        if run("--version").returncode != 0:
            self.skipTest("a sanitizer needs more address space")
        gltf = Gltf()
        gltf.root["accessors"] = [{"type": "VEC3", "componentType": 5126, "count": 50_000_000}]
        stl = self.directory / self.write(bytes(80) + struct.pack("<I", 2_000_000), "level.stl")
        os.truncate(stl, 84 + 50 * 2_000_000)
        # The padding keeps the accessor within the limit on expansion.
        for name in self.write(gltf.text() + b" " * 600_000, "level.gltf"), stl.name:
            result = run("run", name)
            self.assertEqual((result.returncode, result.stderr), (1, "heed: out of memory\n"))


class Errors(CommandTest):
    def test_extensions(self):
        for extension in "VENDOR_unknown", "KHR_gaussian_splatting":
            model = Gltf(extensionsRequired=["KHR_texture_transform", extension])
            message = ("extensionsRequired[1]: expected a supported extension (export the model without this one), "
                       f'got "{extension}"')
            self.assert_file_rejected(model.text(), message, "level.gltf")
            self.assert_file_rejected(model.binary(), message, "level.GLB")
            self.assert_rejected(["run", self.write(scenario(level=self.write(model.text(), "level")))], message)

    def test_no_meshes(self):
        self.assert_file_rejected(Gltf({"name": "empty"}).text(), "expected at least 1 mesh", "level.gltf")
        self.assert_file_rejected("# Nothing but a comment.\n", "expected at least 1 mesh", "level.obj")

    def test_values_out_of_range(self):
        for value in math.nan, math.inf:
            self.assert_file_rejected(Gltf(vertices=[value] + SLIVER[1:]).text(),
                                      f'mesh "", vertex 0: expected finite coordinates, got [{value}, 0, 0]',
                                      "level.gltf")
        giant = Gltf(make_node(0, name="giant", scale=[3e38, 1, 1]))
        self.assert_file_rejected(giant.text(), 'node "giant": expected world bounds', "level.gltf")
        self.assert_file_rejected(Gltf(make_node(-3.3e38), make_node(3.3e38)).text(),
                                  "expected a level small enough for a camera", "level.gltf")

    def test_missing_buffer(self):
        self.assert_rejected(["run", self.write(Gltf().with_buffer(uri="absent.bin"), "level.gltf")], "absent.bin")

    def test_damaged_gltf(self):
        for size in 10, 40:
            self.assert_rejected(["run", self.write(Gltf().binary()[:size], "level.glb")], f"bytes, got {size}; is the")
        self.assert_file_rejected('{"asset": ?}', 'line 1, column 11: expected valid JSON, got "?}"', "level.gltf")

    def test_node_trees(self):
        shared = Gltf({"children": [2]}, {"children": [2]}, {"mesh": 0})
        self.assert_file_rejected(shared.text(), "nodes[1].children[0]: expected a node with no other parent, got 2, a "
                                                 "child of node 0", "level.gltf")
        self.assert_file_rejected(make_node_chain(1100), "expected nodes nested at most 1024 deep, got a depth of",
                                  "level.gltf")
        self.assert_rejected(["run", self.write(make_node_chain(100_000), "level.gltf")], "nested")

    def test_obj_vertices_that_assimp_would_skip(self):
        for vertex in "v .5 0 0", "v 1 0", "v 1 0 0 1 1 1 1":
            self.assert_file_rejected(f"# A level\n{vertex}\n{SLIVER_OBJ}",
                                      "line 2, column 1: expected a vertex of 3, 4 or 6 numbers, each starting with a "
                                      f'digit or a sign, got "{vertex}"', "level.obj")
        self.assert_file_rejected(SLIVER_OBJ.encode("utf-16"), "expected UTF-8 text", "level.obj")


class Flight(CommandTest):
    def assert_mixed(self, nodes):
        frames = self.run_json(Gltf(*nodes).text(), "level.gltf")
        self.assertEqual(len(frames), 300)
        mixed = [frame for frame in frames if 0.02 < len(frame["visible"]) / len(nodes) < 0.8]
        self.assertGreater(len(mixed), 200)
        self.assertEqual({band for frame in frames for band in frame["bands"]}, {0, 1, 2, 3})

    def grid(self, scale=1, offset=0, columns=12, rows=12):
        return [make_node(offset + 3 * scale * x, 3 * scale * z, scale=[scale] * 3)
                for x in range(columns) for z in range(rows)]

    def test_any_scale_and_position(self):
        for scale, offset in (1, 0), (1e-3, 0), (1e5, 0), (1, 1e6):
            with self.subTest(scale=scale, offset=offset):
                self.assert_mixed(self.grid(scale, offset))

    def test_corridors(self):
        self.assert_mixed(self.grid(columns=100, rows=1))
        self.assert_mixed(self.grid(columns=1, rows=100))

    def test_huge_ground(self):
        self.assert_mixed(self.grid() + [make_node(-15000, scale=[10000, 1, 1])])

    def test_level_without_extent(self):
        frames = self.run_json(Gltf(vertices=[0] * 9).text(), "level.gltf")
        self.assertEqual((frames[0]["visible"], frames[-1]["visible"]), ([0], []))


if __name__ == "__main__":
    unittest.main()
