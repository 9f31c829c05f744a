"""Each key of a scenario reaches the library, and the results reach the output."""
import math
import unittest

from harness import ORIGIN, CommandTest, camera, scenario, spheres


def matrix_view(depth="zero_to_one", z=(1.25, -2.5), forward=-1, y=(1, 0)):
    """A camera at the origin that looks along Z, by default from 2 to 10.

    With d as the distance ahead, clip z is z[0] * d + z[1], and clip y is y[0] * Y + y[1] * d.
    """
    matrix = [1, 0, 0, 0, 0, y[0], 0, 0, 0, forward * y[1], forward * z[0], forward, 0, 0, z[1], 0]
    return ORIGIN | {"view_projection": matrix, "depth": depth}


class Cameras(CommandTest):
    def visible(self, view, *centers):
        return self.run_json(scenario(view, objects=spheres(*centers)))[0]["visible"]

    def test_perspective(self):
        centers = (10, 9, 0), (10, 11, 0), (10, 0, 19), (10, 0, 21), (1.5, 0, 0), (51, 0, 0)
        self.assertEqual(self.visible(camera(aspect=2), *centers), [0, 2])
        self.assertEqual(self.visible(camera(aspect=2, up=[0, 0, 1]), *centers), [0, 1])
        self.assertEqual(self.visible(camera(aspect=2, near=0, far=math.inf), *centers), [0, 2, 4, 5])
        self.assertEqual(self.visible(camera(aspect=2, margin=1.5), *centers), [0, 1, 2, 3, 4, 5])

    def test_orthographic(self):
        view = camera(fov_y=None, height=4, aspect=3, near=-5, position=[100, 0, 0], target=[101, 0, 0])
        centers = (140, 2, 0), (140, 3, 0), (140, 0, 6), (140, 0, 7), (96, 0, 0), (94, 0, 0), (151, 0, 0)
        self.assertEqual(self.visible(view, *centers), [0, 2, 4])

    def test_depth_ranges(self):
        centers = (0, 0, -1.6), (0, 0, -2), (0, 0, -10), (0, 0, -10.5)
        for depth, z in ("zero_to_one", (1.25, -2.5)), ("minus_one_to_one", (1.5, -5)), ("reversed", (-0.25, 2.5)):
            with self.subTest(depth):
                self.assertEqual(self.visible(matrix_view(depth, z), *centers), [1, 2])

    def test_matrices_without_a_far_plane(self):
        for view in matrix_view("reversed", (0, 2)), matrix_view("minus_one_to_one", (1, -4)):
            self.assertEqual(self.visible(view, (0, 0, -1), (0, 0, -1e7)), [1])

    def test_left_handed(self):
        self.assertEqual(self.visible(matrix_view(forward=1), (0, 0, -5), (0, 0, 5)), [1])

    def test_flipped_and_off_centre(self):
        self.assertEqual(self.visible(matrix_view(y=(-1, -1)), (0, 2, -5), (0, -8, -5)), [1])

    def test_no_camera(self):
        self.assertEqual(self.visible(ORIGIN, (-1e6, 0, 0), (0, 3, 0)), [0, 1])

    def test_exact(self):
        # Both are 12.8 from an edge of the far face, and reach inside every plane.
        objects = spheres((58, 0, 60), radius=12) + spheres((58, 0, 60), radius=13)
        frames = self.run_json(scenario(camera(), camera(exact=True), camera(exact=False), ORIGIN | {"exact": True},
                                        objects=objects))
        self.assertEqual([frame["visible"] for frame in frames], [[0, 1], [1], [0, 1], [0, 1]])


class Objects(CommandTest):
    def test_boxes(self):
        objects = [{"box": [-900, -1, -900, 900, -1, 900]}, {"box": [-9, -1, -1, -7, 1, 1], "static": True}]
        self.assertEqual(self.run_json(scenario(objects=objects))[0]["visible"], [0])

    def test_boxes_are_not_rounded_to_spheres(self):
        wall_behind, pole_ahead = {"box": [-9, -40, -40, -8, 40, 40]}, {"box": [20, -40, 0, 21, 40, 0]}
        frame = self.run_json(scenario(bands=[7.9, 8.1, 19.9, 20.1], objects=[wall_behind, pole_ahead]))[0]
        self.assertEqual((frame["visible"], frame["bands"]), ([1], [1, 3]))

    def test_transforms(self):
        mirrored = [-2, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 4, 0, 0, 1]
        objects = [{"sphere": [-10, 0, 0, 1], "transform": mirrored},
                   {"box": [9, 0, 0, 10, 0, 0], "transform": mirrored}]
        frame = self.run_json(scenario(bands=[13.9, 14.1, 21.9, 22.1], objects=objects))[0]
        self.assertEqual((frame["visible"], frame["bands"]), ([0], [3, 1]))

    def test_shear_reaches_beyond_the_longest_axis(self):
        objects = [{"sphere": [0, 0, 0, 1], "transform": [3, 1, 0, 0, 3, -1, 0, 0, 0, 0, 1, 0, x, 0, 0, 1]}
                   for x in (54, 56)]
        self.assertEqual(self.run_json(scenario(objects=objects))[0]["visible"], [0])

    def test_none(self):
        self.assertEqual(self.run_json(scenario()), [{"frame": 0, "visible": [], "bands": [], "events": []}])

    def test_many(self):
        frame = self.run_json(scenario(objects=spheres(*[(10, 0, 0), (-10, 0, 0)] * 100_000)))[0]
        self.assertEqual(frame["visible"], list(range(0, 200_000, 2)))


class Bands(CommandTest):
    def bands(self, *views, **keys):
        return [frame["bands"] for frame in self.run_json(scenario(*views, **keys))]

    def test_edges(self):
        objects = spheres((1, 0, 0), (12, 0, 0), (12.5, 0, 0), (1e9, 0, 0), radius=4)
        self.assertEqual(self.bands(ORIGIN, bands=[0, 8, math.inf], objects=objects), [[0, 1, 2, 2]])

    def test_max_threshold_count(self):
        self.assertEqual(self.bands(ORIGIN, bands=list(range(126)), objects=spheres((200, 0, 0))), [[126]])

    def test_reference_and_scale(self):
        views = camera(), camera(reference=[35, 0, 0]), camera(distance_scale=0.5)
        self.assertEqual(self.bands(*views, bands=[10, 30], objects=spheres((40, 0, 0))), [[2], [0], [1]])

    def test_ignore_axis(self):
        views = [ORIGIN | {"ignore_axis": axis} for axis in "xyz"]
        objects = spheres((40, 0, 0), (0, 40, 0), (0, 0, 40))
        self.assertEqual(self.bands(*views, bands=[10], objects=objects), [[0, 1, 1], [1, 0, 1], [1, 1, 0]])

    def test_hysteresis(self):
        views = [{"position": [x, 0, 0]} for x in (9, 12, 14, 11, 9, 32)]
        for hysteresis, expected in (None, "011102"), (3, "001101"), ([3, 0], "001102"):
            bands = self.bands(*views, bands=[10, 30], hysteresis=hysteresis, objects=spheres((0, 0, 0)))
            self.assertEqual(bands, [[int(band)] for band in expected])

    def test_hide_beyond_last_band(self):
        for hide, visible in (False, [0, 1]), (True, [0]):
            content = scenario(bands=[15], hide_beyond_last_band=hide, objects=spheres((10, 0, 0), (20, 0, 0)))
            self.assertEqual(self.run_json(content)[0]["visible"], visible)


class Events(CommandTest):
    def test_first_then_changes_only(self):
        frames = [{"views": [camera()]}, {"expect": "ignored"}, {"views": [camera(far=15)]}]
        objects = spheres((-5, 0, 0), (20, 0, 0))
        results = self.run_json(scenario(about=["ignored"], bands=[10], objects=objects, frames=frames))
        self.assertEqual([frame["frame"] for frame in results], [0, 1, 2])
        self.assertEqual([frame["events"] for frame in results], [
            [{"object": 0, "first": True, "visible": False, "band": 0},
             {"object": 1, "first": True, "visible": True, "band": 1}],
            [],
            [{"object": 1, "visible": False, "band": 1}],
        ])


if __name__ == "__main__":
    unittest.main()
