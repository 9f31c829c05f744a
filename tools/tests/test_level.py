"""Which of a level's meshes occlude, and what a flight through it saves."""
import re
import unittest

from gltf import WALL, Gltf
from harness import IDENTITY, CommandTest, ModelTest, camera, scenario, spheres, wall, without_none

WALL_VERTICES = "".join("v {} {} {}\n".format(*corner) for corner in wall()["vertices"])
WALL_OBJ = f"mtllib level.mtl\n{WALL_VERTICES}usemtl paint\nf 1 2 3 4\n"


def make_wall_model(material, *nodes):
    model = Gltf(*nodes, vertices=WALL, materials=[material], extensionsUsed=list(material.get("extensions", [])))
    model.primitive["material"] = 0
    return model


class Meshes(ModelTest):
    def test_gltf_materials(self):
        def transmission(factor, extension="KHR_materials_transmission"):
            return {"extensions": {extension: without_none({"transmissionFactor": factor})}}

        adobe = "ADOBE_materials_thin_transparency"
        for material, is_opaque in [({}, True), ({"alphaMode": "OPAQUE"}, True), (transmission(0), True),
                                    ({"alphaMode": "BLEND"}, False), ({"alphaMode": "MASK"}, False),
                                    ({"pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0.5]}}, False),
                                    (transmission(0.5), False), (transmission(None), True),
                                    (transmission(0.5, adobe), False), (transmission(None, adobe), False),
                                    (transmission(0, adobe), True)]:
            with self.subTest(material):
                self.assertEqual(self.hides(make_wall_model(material).text()), is_opaque)

    def test_obj_materials(self):
        for lines, is_opaque in [("d 1", True), ("Tr 0", True), ("illum 2\nTf 0 0 0", True),
                                 ("illum 4\nTf 1 1 1", True), ("d 0.9", False), ("Tr 0.1", False),
                                 ("map_d holes.png", False), ("illum 4\nTf 0.5 0.5 0.5", False)]:
            with self.subTest(lines):
                self.write(f"newmtl paint\n{lines}\n", "level.mtl")
                self.assertEqual(self.hides(WALL_OBJ, "level.obj"), is_opaque)

    def test_missing_obj_materials_give_a_warning(self):
        self.assertIn("its .mtl file is missing", self.run_heed("run", self.write(WALL_OBJ, "level.obj")).stderr)

    def test_concave_polygon_keeps_its_notch(self):
        self.assertFalse(self.hides(WALL_VERTICES + "v 10 -3 0\nf 3 5 4 1 2\n", "level.obj"))

    def test_sides(self):
        turned = {"mesh": 0, "rotation": [0, 1, 0, 0], "translation": [20, 0, 0]}
        self.assertFalse(self.hides(make_wall_model({}, turned).text()))
        self.assertTrue(self.hides(make_wall_model({"doubleSided": True}, turned).text()))
        self.assertTrue(self.hides(make_wall_model({}, {"mesh": 0, "scale": [1, 1, -1]}).text()))

    def test_points_and_lines(self):
        for mode in range(4):
            model = make_wall_model({})
            model.primitive["mode"] = mode
            self.assertFalse(self.hides(model.text()))

    def test_morphed(self):
        model = make_wall_model({})
        model.primitive["targets"] = [{"POSITION": model.add([0, 1, 0] * 6, "VEC3", 6)}]
        self.assertFalse(self.hides(model.text()))

    def test_skinned(self):
        model = make_wall_model({}, {"mesh": 0, "skin": 0}, {"name": "joint"})
        model.primitive["attributes"] |= {"JOINTS_0": model.add([0] * 24, "VEC4", 6, "B"),
                                          "WEIGHTS_0": model.add([1, 0, 0, 0] * 6, "VEC4", 6)}
        model.root["skins"] = [{"joints": [1], "inverseBindMatrices": model.add(IDENTITY, "MAT4", 1)}]
        self.assertFalse(self.hides(model.text()))

    def test_instances_share_a_mesh_and_hide_each_other(self):
        model = make_wall_model({}, *[{"mesh": 0, "translation": [x, 0, 0]} for x in (10, 0, 20)])
        content = scenario(level=self.write(model.text(), "level.gltf"))
        self.assertEqual(self.run_json(content)[0]["occluded"], [0, 2])
        self.assertIn("occluders   3 (meshes 1, triangles as placed 6)", self.get_output("run", "scenario.json"))

    def test_listed_occluders_come_first(self):
        level = self.write(make_wall_model({}, {"mesh": 0, "translation": [15, 0, 0]}).text(), "level.gltf")
        frames = [{"views": [camera()]}, {"occluders": [{"occluder": 0, "enabled": False}]}]
        content = scenario(level=level, occluders=[wall()], objects=spheres((20, 0, 0), (30, 0, 0)), frames=frames)
        self.assertEqual([frame["occluded"] for frame in self.run_json(content)], [[0, 1], [1]])


class Flight(CommandTest):
    def test_walks_between_low_walls_and_not_above_them(self):
        def quad(name, *corners):
            return f"o {name}\n" + "".join("v {} {} {}\n".format(*corner) for corner in corners) + "f -4 -3 -2 -1\n"

        # The masts put mid height far above the walls, and the cellar is the lowest floor.
        text = quad("ground", (0, 0, -20), (0, 0, 20), (200, 0, 20), (200, 0, -20))
        text += quad("cellar", (0, -30, -20), (0, -30, 20), (200, -30, 20), (200, -30, -20))
        for x in range(10, 200, 10):
            text += quad(f"wall{x}", (x, 0, -20), (x, 0, 20), (x, 4, 20), (x, 4, -20))
            text += quad(f"crate{x}", (x + 5, 0, -1), (x + 5, 0, 1), (x + 5, 1, 1), (x + 5, 1, -1))
            text += quad(f"mast{x}", (x, 0, 19), (x, 0, 20), (x, 60, 20), (x, 60, 19))
        report = self.get_output("run", self.write(text, "level.obj"))
        for label in "objects", "triangles":
            frustum, occlusion = re.search(label + r" +the frustum saves (.*)%, and occlusion (.*?)%", report).groups()
            self.assertGreater(float(frustum), 30)
            self.assertGreater(float(occlusion), 10)


if __name__ == "__main__":
    unittest.main()
