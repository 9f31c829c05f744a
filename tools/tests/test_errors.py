"""An invalid scenario is rejected before any frame is printed, with the path, the expected value and the actual one."""
import math
import unittest

from harness import IDENTITY, ORIGIN, CommandTest, camera, scenario, spheres, wall, without_none

POINT = [0, 0, 0, 0]
PROJECTIVE = [1, 0, 0, 5] + IDENTITY[4:]
HUGE_SCALE = [3e38] + IDENTITY[1:]
FLOAT = "a 32-bit float, from -3.4e+38 to 3.4e+38"
UINT32 = "an integer from 0 to 4294967295"
AFFINE = "an affine matrix (0, 0, 0 and 1 at elements 3, 7, 11 and 15, and the translation at 12 to 14)"
FINITE_VERTICES = "a matrix that keeps the vertices within the range of a 32-bit float"


def make_matrix_view(**changes):
    return {"position": [0, 0, 0], "view_projection": IDENTITY, "depth": "reversed"} | changes


class Errors(CommandTest):
    def check_errors(self, cases, make_scenario=lambda content: content, prefix=""):
        """Each case is an input, the JSON path after `prefix`, and the texts after "expected" and "got"."""
        for case, path, expected, actual in cases:
            with self.subTest(path=path, actual=actual):
                self.assert_file_rejected(make_scenario(case), f"{prefix}{path}: expected {expected}, got {actual}\n")

    def test_keys(self):
        for content, message in [
            (scenario(Bands=[]), "Bands: unknown key; expected version, about, bands,"),
            ('{"version": 1, "bands": [1], "bands": [2]}', "bands: duplicate key; expected one value, got [1] and [2]"),
            (scenario(objects=[{"sphere": POINT, "radius": 1}]), "objects[0].radius: unknown key"),
            (scenario(details=[{"size": [1]}]), "details[0].size: unknown key"),
            (scenario(occluders=[wall(mesh=1)]), "occluders[0].mesh: unknown key"),
            (scenario(camera(fov=60)), "frames[0].views[0].fov: unknown key"),
            (scenario(frames=[{"view": []}]), "frames[0].view: unknown key"),
            (scenario(frames=[{"move": [{"layers": 1}]}]), "frames[0].move[0].layers: unknown key"),
            (scenario(frames=[{"occluders": [{"two_sided": True}]}]), "frames[0].occluders[0].two_sided: unknown key"),
        ]:
            with self.subTest(message):
                self.assert_file_rejected(content, message)

    def test_long_values_are_shortened(self):
        self.check_errors([
            ("x" * 100_000, "", "true or false", f'"{"x" * 80}..."'),
            ("x" + "é" * 100, "", "true or false", f'"x{"é" * 39}..."'),
            ("%s\x1b[2J", "", "true or false", r'"%s\u001b[2J"'),
            ([0] * 100_000, "", "true or false", "an array of length 100000"),
        ], lambda value: scenario(hide_beyond_last_band=value), "hide_beyond_last_band")
        self.assert_file_rejected(scenario(**{"k" * 100_000: 1}), "k" * 80 + "...: unknown key; expected version")

    def test_invalid_utf8_is_escaped(self):
        self.assert_file_rejected(b'{"version": "caf\xe9 \x9b"}', r'version: expected 1, got "caf\xe9 \x9b"')

    def test_top_level(self):
        self.check_errors([
            ([], "the top level", "an object", "[]"),
            (scenario(version=None), "version", "1", "nothing"),
            (scenario(version="1"), "version", "1", '"1"'),
            (scenario(version=2, portals=[]), "version", "1", "2"),
            (scenario(frames=None), "frames", "at least 1 frame", "nothing"),
            (scenario(frames=[]), "frames", "at least 1 frame", "[]"),
            (scenario(frames={}), "frames", "an array", "an object"),
            (scenario(frames=[{}, 3]), "frames[1]", "an object", "3"),
            (scenario(objects={}), "objects", "an array", "an object"),
            (scenario(occluders=True), "occluders", "an array", "true"),
            (scenario(level=1), "level", "a string", "1"),
            (scenario(level="absent.glb", objects=[]), "level", "the path of a model file, relative to the scenario",
             '"absent.glb": No such file or directory'),
            (scenario(level="."), "level", "the path of a regular file", '"."'),
        ])

    def test_bands(self):
        self.check_errors([
            ({"bands": 5}, "bands", "an array", "5"),
            ({"bands": [1, None]}, "bands[1]", "a number", "null"),
            ({"bands": [-1]}, "bands[0]", "at least 0", "-1"),
            ({"bands": [2, 1]}, "bands[1]", "more than the previous threshold, 2", "1"),
            ({"bands": [1, 1 + 1e-12]}, "bands[1]", "more than the previous threshold, 1",
             "1.000000000001 (1 as a 32-bit float)"),
            ({"bands": [math.inf, math.inf]}, "bands[1]", "more than the previous threshold, inf", "infinity"),
            ({"bands": [1e39]}, "bands[0]", FLOAT, "1e+39"),
            ({"bands": list(range(127))}, "bands", "at most 126 thresholds", "an array of length 127"),
            ({"hysteresis": -1}, "hysteresis", "at least 0", "-1"),
            ({"hysteresis": math.inf}, "hysteresis", FLOAT, "infinity"),
            ({"bands": [1, 2], "hysteresis": [1]}, "hysteresis", "a number, or an array of 2 (one per threshold)",
             "[1]"),
            ({"bands": [1, 2], "hysteresis": [1, -1]}, "hysteresis[1]", "at least 0", "-1"),
            ({"hide_beyond_last_band": 1}, "hide_beyond_last_band", "true or false", "1"),
        ], lambda keys: scenario(**keys))

    def test_objects(self):
        self.check_errors([
            ({}, "", "either sphere or box", "neither"),
            ({"sphere": POINT, "box": [0] * 6}, "", "either sphere or box", "both"),
            ({"sphere": [0, 0, 0]}, ".sphere", "an array of 4 numbers", "an array of length 3"),
            ({"sphere": [0, 0, "0", 1]}, ".sphere[2]", "a number", '"0"'),
            ({"sphere": [0, -4e38, 0, 1]}, ".sphere[1]", FLOAT, "-4e+38"),
            ({"sphere": [0, 0, 0, math.inf]}, ".sphere[3]", FLOAT, "infinity"),
            ({"sphere": [0, 0, 0, -1]}, ".sphere", "[x, y, z, radius] with a radius of at least 0", "[0, 0, 0, -1]"),
            ({"box": [0, 0, 2, 1, 1, 1]}, ".box", "min x, y, z and then max x, y, z, with min <= max",
             "[0, 0, 2, 1, 1, 1]"),
            ({"sphere": POINT, "transform": IDENTITY[:12]}, ".transform", "an array of 16 numbers",
             "an array of length 12"),
            ({"sphere": POINT, "transform": PROJECTIVE}, ".transform", AFFINE, PROJECTIVE),
            ({"sphere": [1e30, 0, 0, 1], "transform": HUGE_SCALE}, ".transform",
             "a matrix that keeps the bounds within the range of a 32-bit float", HUGE_SCALE),
            ({"sphere": POINT, "layers": -1}, ".layers", UINT32, "-1"),
            ({"sphere": POINT, "layers": 1.5}, ".layers", UINT32, "1.5"),
            ({"sphere": POINT, "layers": 1 << 32}, ".layers", UINT32, "4294967296"),
            ({"sphere": POINT, "static": "yes"}, ".static", "true or false", '"yes"'),
        ], lambda invalid: scenario(objects=[{"sphere": POINT}, invalid]), "objects[1]")

    def test_details(self):
        table = {"sizes": [0.5, 0.1]}
        sizes, positive = "an array of 1 to 16 sizes", "more than 0 (omit it for no limit)"
        self.check_errors([
            ({"sizes": None}, "sizes", sizes, "nothing"),
            ({"sizes": 1}, "sizes", "an array", "1"),
            ({"sizes": []}, "sizes", sizes, "[]"),
            ({"sizes": list(range(17, 0, -1))}, "sizes", sizes, "an array of length 17"),
            ({"sizes": [1, -1]}, "sizes[1]", "at least 0", "-1"),
            ({"sizes": [0.1, 0.5]}, "sizes[1]", "less than the previous size, 0.1", "0.5"),
            ({"sizes": [1, 1 - 1e-12]}, "sizes[1]", "less than the previous size, 1",
             "0.999999999999 (1 as a 32-bit float)"),
            ({"sizes": [math.inf]}, "sizes[0]", FLOAT, "infinity"),
            ({"max_distance": 0}, "max_distance", positive, "0"),
            ({"max_distance": 1e-60}, "max_distance", positive, "1e-60 (0 as a 32-bit float)"),
            ({"max_distance": -1}, "max_distance", positive, "-1"),
            ({"hysteresis": -0.1}, "hysteresis", "at least 0", "-0.1"),
            ({"hysteresis": 1 - 1e-12}, "hysteresis", "less than 1 (a fraction of a size)",
             "0.999999999999 (1 as a 32-bit float)"),
            ({"fade": -0.1}, "fade", "at least 0", "-0.1"),
            ({"fade": 0.1, "hysteresis": 0.1}, "fade", "0 in a table with hysteresis", "0.1"),
        ], lambda invalid: scenario(details=[table, without_none(table | invalid)]), "details[1].")
        self.check_errors([
            (scenario(details=table), "details", "an array", "an object"),
            (scenario(details=[[0.5]]), "details[0]", "an object", "[0.5]"),
            (scenario(details=[table] * 65536), "details", "at most 65535 tables", "an array of length 65536"),
            (scenario(objects=[{"sphere": POINT, "detail": 0}]), "objects[0].detail",
             "an index into details, which is empty", "0"),
            (scenario(details=[table], frames=[{"add": [{"sphere": POINT, "detail": 65536}]}]),
             "frames[0].add[0].detail", "an index into details, from 0 to 0", "65536"),
            (scenario(details=[table], objects=[{"sphere": POINT, "detail": -1}]), "objects[0].detail",
             "an index into details, from 0 to 0", "-1"),
            (scenario(camera(), ORIGIN, details=[table]), "frames[1].views[0]",
             "fov_y, height or view_projection, since details are measured in the first view", "no camera"),
        ])

    def test_occluders(self):
        self.check_errors([
            ({"vertices": None}, "vertices", "at least 3 vertices", "nothing"),
            ({"vertices": [[0, 0, 0]]}, "vertices", "at least 3 vertices", "an array of length 1"),
            ({"vertices": [0, 0, 0]}, "vertices[0]", "an array of 3 numbers", "0"),
            ({"vertices": [[0, math.inf, 0]]}, "vertices[0][1]", FLOAT, "infinity"),
            ({"triangles": None}, "triangles", "at least 1 triangle", "nothing"),
            ({"triangles": []}, "triangles", "at least 1 triangle", "[]"),
            ({"triangles": [0, 1, 2]}, "triangles[0]", "an array of 3 vertex indices", "0"),
            ({"triangles": [[0, 1, 2, 3]]}, "triangles[0]", "an array of 3 vertex indices", "[0, 1, 2, 3]"),
            ({"triangles": [[0, 1, 2], [0, 1, 4]]}, "triangles[1][2]", "an index into vertices, from 0 to 3", "4"),
            ({"triangles": [[-1, 1, 2]]}, "triangles[0][0]", "an index into vertices, from 0 to 3", "-1"),
            ({"two_sided": 1}, "two_sided", "true or false", "1"),
            ({"transform": PROJECTIVE}, "transform", AFFINE, PROJECTIVE),
            ({"transform": HUGE_SCALE}, "transform", FINITE_VERTICES, HUGE_SCALE),
        ], lambda invalid: scenario(occluders=[wall(), without_none(wall() | invalid)]), "occluders[1].")

    def test_occluder_changes(self):
        self.check_errors([
            ({"enabled": True}, ".occluder", "an index into occluders, from 0 to 0", "nothing"),
            ({"occluder": 1, "enabled": True}, ".occluder", "an index into occluders, from 0 to 0", "1"),
            ({"occluder": 0}, "", "enabled, transform or both", "neither"),
            ({"occluder": 0, "enabled": 0}, ".enabled", "true or false", "0"),
            ({"occluder": 0, "transform": HUGE_SCALE}, ".transform", FINITE_VERTICES, HUGE_SCALE),
        ], lambda change: scenario(occluders=[wall()], frames=[{}, {"occluders": [change]}]), "frames[1].occluders[0]")

    def test_views(self):
        up = "a nonzero vector that is not parallel to the view direction"
        depths = "zero_to_one, minus_one_to_one or reversed"
        self.check_errors([
            (camera(position=None), "position", "an array of 3 numbers", "nothing"),
            (camera(target=None), "target", "an array of 3 numbers", "nothing"),
            (camera(near=None), "near", "a number", "nothing"),
            (camera(target=[0, 0, 0]), "target", "a point other than position", "[0, 0, 0]"),
            (camera(target=[0, -1, 0]), "up", up + " [0, -1, 0]", "[0, 1, 0] (the default)"),
            (camera(up=[0, 0, 0]), "up", up + " [1, 0, 0]", "[0, 0, 0]"),
            (camera(fov_y=0), "fov_y", "more than 0", "0"),
            (camera(fov_y=180), "fov_y", "less than 180", "180"),
            (camera(fov_y=200), "fov_y", "less than 180", "200"),
            (camera(aspect=-1), "aspect", "more than 0", "-1"),
            (camera(near=-1), "near", "at least 0", "-1"),
            (camera(near=50), "near", "less than far, 50", "50"),
            (camera(far=-1), "far", "more than 0", "-1"),
            (camera(far=1e39), "far", FLOAT, "1e+39"),
            (camera(fov_y=None, height=0), "height", "more than 0", "0"),
            (camera(fov_y=None, height=1, far=math.inf), "far", "a finite distance in an orthographic camera",
             "infinity"),
            (camera(height=1), "height", "no value with fov_y (a view has at most one camera)", "1"),
            (camera(view_projection=IDENTITY), "view_projection", "no value with fov_y (a view has at most one camera)",
             IDENTITY),
            (camera(depth="reversed"), "depth", "no value without view_projection", '"reversed"'),
            (camera(fov_y=None), "target", "no value without a camera (add fov_y, height or view_projection)",
             "[1, 0, 0]"),
            (make_matrix_view(height=1), "view_projection", "no value with height (a view has at most one camera)",
             IDENTITY),
            (make_matrix_view(near=1), "near", "no value with view_projection (the matrix is the whole camera)", "1"),
            (make_matrix_view(depth="gl"), "depth", depths, '"gl"'),
            ({"position": [0, 0, 0], "view_projection": IDENTITY}, "depth", depths, "nothing"),
            (camera(reference=[0, 0]), "reference", "an array of 3 numbers", "an array of length 2"),
            (camera(resolution=[640]), "resolution", "[width, height]", "[640]"),
            (camera(resolution=[640, 0]), "resolution[1]", "an integer from 1 to 8192", "0"),
            (camera(margin=-1), "margin", "at least 0", "-1"),
            (camera(distance_scale=-1), "distance_scale", "at least 0", "-1"),
            (camera(layers="all"), "layers", UINT32, '"all"'),
            (camera(counts="all"), "counts", "none, visibility, distance or both", '"all"'),
            (camera(exact=1), "exact", "true or false", "1"),
            (camera(ignore_axis="Y"), "ignore_axis", "x, y or z", '"Y"'),
            (camera(ignore_axis=1), "ignore_axis", "x, y or z", "1"),
            (camera(occlusion_limit=-1), "occlusion_limit", UINT32, "-1"),
            (camera(detail_bias=0), "detail_bias", "more than 0", "0"),
            (camera(detail_bias=math.inf), "detail_bias", FLOAT, "infinity"),
        ], lambda invalid: scenario(camera(), camera(), invalid), "frames[2].views[0].")

    def test_camera_that_the_library_rejects(self):
        for view, members in [
            (make_matrix_view(view_projection=[0] * 16), f'view_projection {[0] * 16}, depth "reversed"'),
            (camera(fov_y=None, height=3e38, aspect=9), "height 3e+38, target [1, 0, 0], aspect 9, near 2, far 50"),
        ]:
            self.assert_file_rejected(scenario(view), "frames[0].views[0]: expected a valid camera (")
            self.assert_rejected(["run", "scenario.json"], f"), got position [0, 0, 0], {members}\n")

    def test_frames(self):
        first = {"views": [camera()], "remove": [0], "add": [{"sphere": POINT}]}
        present, added = "an object that has not been removed", "an index into the list of objects added so far"
        self.check_errors([
            ({"views": [camera()] * 257}, "views", "at most 256 views", "an array of length 257"),
            ({"occluders": [{"occluder": 0, "enabled": True}]}, "occluders[0].occluder",
             "an index into occluders, which is empty", "0"),
            ({"add": [{"sphere": [0, 0, 0, -1]}]}, "add[0].sphere", "[x, y, z, radius] with a radius of at least 0",
             "[0, 0, 0, -1]"),
            ({"remove": [0]}, "remove[0]", present, "0"),
            ({"remove": [2, 2]}, "remove[1]", present, "2"),
            ({"remove": [3], "add": [{"sphere": POINT}]}, "remove[0]", added + ", from 0 to 2", "3"),
            ({"remove": [1], "move": [{"object": 1, "sphere": POINT}]}, "move[0].object", present, "1"),
            ({"add": [{"sphere": POINT}], "move": [{"object": index, "sphere": POINT} for index in (3, 4)]},
             "move[1].object", added + ", from 0 to 3", "4"),
            ({"move": [{"sphere": POINT}]}, "move[0].object", added + ", from 0 to 2", "nothing"),
            ({"move": [{"object": 1}]}, "move[0]", "either sphere or box", "neither"),
        ], lambda invalid: scenario(objects=spheres((1, 0, 0), (2, 0, 0)), frames=[first, invalid]), "frames[1].")


if __name__ == "__main__":
    unittest.main()
