"""A scenario's own occluders, and how the output tells them from the frustum."""
import unittest

from harness import IDENTITY, CommandTest, camera, scenario, spheres, wall

# In front of the wall, behind it, beside it, and behind the camera.
OBJECTS = spheres((5, 0, 0), (20, 0, 0), (20, 0, 15), (-20, 0, 0))
FROM_BEHIND = camera(position=[29, 0, 0])


def make_wall_scenario(*views, **changes):
    return scenario(*views, **{"objects": OBJECTS, "occluders": [wall()]} | changes)


def make_translation(z):
    return IDENTITY[:12] + [0, 0, z, 1]


class Occluders(CommandTest):
    def occluded(self, content):
        return [frame["occluded"] for frame in self.run_json(content)]

    def test_wall(self):
        frame, = self.run_json(make_wall_scenario())
        self.assertEqual((frame["visible"], frame["occluded"]), ([0, 2], [1]))

    def test_no_occluders(self):
        self.assertEqual(self.run_json(make_wall_scenario(occluders=[])),
                         self.run_json(make_wall_scenario(occluders=None)))
        self.assertNotIn("occluded", self.run_json(make_wall_scenario(occluders=[]))[0])

    def test_sides(self):
        self.assertEqual(self.occluded(make_wall_scenario(FROM_BEHIND)), [[]])
        self.assertEqual(self.occluded(make_wall_scenario(FROM_BEHIND, camera(), occluders=[wall(two_sided=True)])),
                         [[0, 3], [1]])

    def test_mirror_keeps_the_front(self):
        mirror = IDENTITY[:10] + [-1] + IDENTITY[11:]
        self.assertEqual(self.occluded(make_wall_scenario(occluders=[wall(transform=mirror)])), [[1]])

    def test_nearly_affine_transform(self):
        self.assertEqual(self.occluded(make_wall_scenario(occluders=[wall(transform=IDENTITY[:15] + [0.9999999])])),
                         [[1]])

    def test_changes_show_at_once_and_last(self):
        changes = [{"enabled": False}, {"transform": make_translation(7.5)}, {"enabled": True}, None,
                   {"transform": make_translation(0)}]
        frames = [{"occluders": [{"occluder": 0} | change]} if change else {} for change in changes]
        content = make_wall_scenario(frames=[{"views": [camera()]}] + frames)
        self.assertEqual(self.occluded(content), [[1], [], [], [2], [2], [1]])

    def test_a_slit_between_pixel_centres_stays_open(self):
        halves = [wall(transform=make_translation(-4.05)), wall(transform=make_translation(4.05))]
        views = [camera(resolution=[32, 32], occlusion=name) for name in ("at_resolution", "strict", None)]
        objects = spheres((20, 0, 0), (20, 0, 5))
        self.assertEqual(self.occluded(make_wall_scenario(*views, occluders=halves, objects=objects)), [[1]] * 3)

    def test_an_object_within_a_pixel_of_the_screen_is_not_outside(self):
        # At x = 20 the screen ends at z = 20, and a pixel is 1.25 wide.
        objects = spheres((20, 0, 20.9), (20, 0, 23))
        content = make_wall_scenario(camera(resolution=[32, 32]), occluders=[wall(size=40)], objects=objects)
        self.assertEqual(self.occluded(content), [[0]])

    def test_unknown_occlusion_value(self):
        self.assert_rejected(["run", self.write(make_wall_scenario(camera(occlusion="exact")))], "at_resolution")

    def test_a_limit_leaves_occluders_out(self):
        for limit, expected in (None, [1]), (0, [1]), (20000, [1]), (1, []):
            self.assertEqual(self.occluded(make_wall_scenario(camera(occlusion_limit=limit))), [expected])

    def test_orthographic(self):
        self.assertEqual(self.occluded(make_wall_scenario(camera(fov_y=None, height=40))), [[1]])

    def test_several_views(self):
        make_point_view = {"position": [0, 0, 0], "resolution": [64, 64]}
        lists = [camera(), make_point_view], [camera(), FROM_BEHIND], [camera(counts="none"), camera(target=[-1, 0, 0])]
        self.assertEqual(self.occluded(make_wall_scenario(frames=[{"views": views} for views in lists])), [[1], [], []])

    def test_removed_objects_are_not_occluded(self):
        self.assertEqual(self.occluded(make_wall_scenario(frames=[{"views": [camera()]}, {"remove": [1]}])), [[1], []])


class Lag(CommandTest):
    """The camera slides past the edge of a wall, which hides more and more of a row of objects."""

    def setUp(self):
        super().setUp()
        views = [camera(position=[0, 0, -step / 20], target=[1, 0, -step / 20]) for step in range(24)]
        self.content = make_wall_scenario(*views, objects=spheres(*((20, 0, 8 + i / 100) for i in range(400))))

    def test_explanations_agree_with_the_frames(self):
        frames = self.run_json(self.content)
        pending_count = 0
        for number in sorted(set(frames[-1]["occluded"]) - set(frames[0]["occluded"]))[::10]:
            explain = ["--explain", str(number)]
            views = [frame["explain"]["views"][0] for frame in self.run_json(self.content, options=explain)]
            self.assertEqual([(view["visible"], view["cause"]) for view in views],
                             [(True, "in_view") if number in frame["visible"] else (False, "occluded")
                              for frame in frames])
            is_pending = any(view.get("pending_occluder") == 0 for view in views)
            text = self.get_output("run", self.write(self.content), *explain)
            self.assertEqual("behind occluder 0, but hiding lags" in text, is_pending)
            pending_count += is_pending
        self.assertGreater(pending_count, 0)


class Output(CommandTest):
    def test_report(self):
        report = self.get_output("run", self.write(make_wall_scenario()))
        self.assertIn("occluders   1 (meshes 1, triangles as placed 2)\n", report)
        self.assertRegex(report, r"frame +visible +outside +occluded .*\n +0 +2 +1 +1 ")
        self.assertIn("2.0 visible, 1.0 outside, 1.0 occluded", report)
        self.assertIn("the frustum saves 25.0%, and occlusion 25.0% (33.3% of what the frustum keeps)", report)

    def test_explain(self):
        for number, cause in (1, "occluded"), (3, "plane"):
            frame, = self.run_json(make_wall_scenario(), options=["--explain", str(number)])
            self.assertEqual(frame["explain"]["views"][0]["cause"], cause)
        self.assertIn("hidden, because it is behind occluders",
                      self.get_output("run", "scenario.json", "--explain", "1"))

    def test_explain_names_the_occluder(self):
        content = make_wall_scenario(occluders=[wall(transform=make_translation(-30)), wall()])
        for number, occluder in (1, 1), (0, None):
            frame, = self.run_json(content, options=["--explain", str(number)])
            self.assertEqual(frame["explain"]["views"][0].get("occluder"), occluder)
        self.assertIn("behind occluders: number 1 is one", self.get_output("run", "scenario.json", "--explain", "1"))


if __name__ == "__main__":
    unittest.main()
