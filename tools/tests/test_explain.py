"""--explain, in JSON and as text."""
import math
import re
import unittest

from harness import ORIGIN, CommandTest, camera, scenario, spheres

ADDED_THEN_REMOVED = scenario(objects=spheres((1, 0, 0)),
                              frames=[{}, {}, {"add": spheres((5, 0, 0))}, {}, {"remove": [1]}, {}])


def walk(*get_distances):
    """Away from a point at the origin, past thresholds with hysteresis."""
    views = [{"position": [x, 0, 0]} for x in get_distances]
    return scenario(*views, bands=[10, 30], hysteresis=[3, 1], objects=spheres((0, 0, 0), radius=0))


class Json(CommandTest):
    def explain(self, content, number=0):
        return [frame["explain"] for frame in self.run_json(content, options=["--explain", str(number)])]

    def first_view(self, view, bounds, **keys):
        return self.explain(scenario(view, objects=[bounds], **keys))[0]["views"][0]

    def test_every_member(self):
        content = scenario(camera(distance_scale=0.5), bands=[2, 30], hysteresis=1, objects=spheres((6, 0, 0)))
        explanation = self.explain(content)[0]
        self.assertAlmostEqual(explanation["views"][0].pop("plane_distance"), -4.25, delta=5e-4)
        self.assertEqual(explanation, {
            "object": 0, "status": "present", "layers": 1, "visible": True, "band": 1,
            "views": [{"visible": True, "band": 1, "cause": "in_view", "counts": "both", "layers": 0xFFFFFFFF,
                       "plane": "near", "distance": 5.75, "scaled_distance": 2.875, "band_start": 2, "band_end": 30,
                       "hysteresis": 1, "held": False}]})

    def test_each_plane(self):
        side = 4 / math.sqrt(2) - 0.25
        for plane, center, distance in [("near", (1, 0, 0), 0.75), ("far", (60, 0, 0), 9.75),
                                        ("left", (10, 0, -14), side), ("right", (10, 0, 14), side),
                                        ("top", (10, 14, 0), side), ("bottom", (10, -14, 0), side)]:
            with self.subTest(plane):
                view = self.first_view(camera(), spheres(center)[0])
                self.assertEqual((view["visible"], view["cause"], view["plane"]), (False, "plane", plane))
                self.assertAlmostEqual(view["plane_distance"], distance, delta=5e-4)

    def test_box_and_margin(self):
        view = self.first_view(camera(margin=2), {"box": [55, -9, -9, 70, 9, 9]})
        self.assertEqual((view["plane"], view["distance"]), ("far", 55))
        self.assertAlmostEqual(view["plane_distance"], 3, delta=5e-4)

    def test_beyond_last_band(self):
        view = self.first_view(camera(), spheres((20, 0, 0))[0], bands=[10], hide_beyond_last_band=True)
        self.assertEqual((view["cause"], view["band_start"], view["band_end"]), ("beyond_last_band", 10, None))

    def test_overflow_is_null(self):
        view = self.first_view({"position": [-3e38, 0, 0]}, spheres((3e38, 0, 0))[0], bands=[math.inf])
        self.assertEqual((view["distance"], view["band_end"]), (None, None))

    def test_views_and_their_combination(self):
        views = [camera(layers=1), ORIGIN, camera(counts="none")]
        content = scenario(bands=[10], objects=[{"sphere": [5, 0, 0, 1], "layers": 6}], frames=[{"views": views}])
        explanation = self.explain(content)[0]
        self.assertEqual((explanation["visible"], explanation["band"], explanation["layers"]), (False, 0, 6))
        self.assertEqual([(view["cause"], view["band"], view["counts"], "plane" in view)
                          for view in explanation["views"]],
                         [("layer", 1, "both", True), ("no_planes", 0, "distance", False),
                          ("in_view", 0, "none", True)])

    def test_hysteresis(self):
        views = [explanation["views"][0] for explanation in self.explain(walk(9, 12, 14, 12, 30.5))]
        self.assertEqual([(view["band"], view["held"], view["hysteresis"]) for view in views],
                         [(0, False, 3), (0, True, 3), (1, False, 1), (1, False, 1), (1, True, 1)])

    def test_absent_object(self):
        self.assertEqual(self.explain(ADDED_THEN_REMOVED, 1)[::2], [
            {"object": 1, "status": "not_yet_added"},
            {"object": 1, "status": "present", "layers": 1, "visible": True, "band": 0, "views": []},
            {"object": 1, "status": "removed"}])

    def test_changes_nothing_else(self):
        frames = self.run_json(walk(9, 12, 14), options=["--explain=0"])
        for frame in frames:
            del frame["explain"]
        self.assertEqual(frames, self.run_json(walk(9, 12, 14)))


class TextOutput(CommandTest):
    def explain(self, content, number=0):
        return self.get_output("run", self.write(content), "--explain", str(number))

    def frames(self, text):
        return [int(number) for number in re.findall(r"^frame (\d+)", text, re.MULTILINE)]

    def test_causes(self):
        views = [camera(far=15, distance_scale=2), camera(layers=9), camera(far=21, counts="none")]
        text = self.explain(scenario(bands=[10, 50], objects=[{"sphere": [20, 0, 0, 1], "layers": 6}],
                                     frames=[{"views": views}]))
        rounded = re.sub(r"\d+\.\d+", lambda number: str(round(float(number[0]))), text)
        self.assertEqual(rounded.splitlines()[2:], [
            "frame 0: hidden in band 1",
            "  view 0, which counts for both",
            "    hidden, because it is outside a plane: the far plane, by 4",
            "    distance 19, scaled 38: band 1, from 10 to 50",
            "  view 1, which counts for both",
            "    hidden, because the view sees none of its layers: the object has 0x6, and the view 0x9",
            "    distance 19, scaled 19: band 2, the last, because of its layers",
            "  view 2, which counts for none",
            "    visible, because it is within the view: 2 from leaving by the far plane",
            "    distance 19, scaled 19: band 1, from 10 to 50"])

    def test_only_changes_of_band_and_hysteresis(self):
        text = self.explain(walk(1, 2, 9, 11, 12, 14, 20))
        self.assertEqual(self.frames(text), [0, 3, 5])
        self.assertIn("band 0, from 0 to 10, held out of band 1 by hysteresis until 13\n", text)

    def test_only_changes_of_the_plane_that_hides(self):
        views = [camera(far=far) for far in (50, 21, 15, 10)] + [camera(near=30), camera(near=30, counts="none")]
        self.assertEqual(self.frames(self.explain(scenario(*views, objects=spheres((20, 0, 0))))), [0, 2, 4, 5])

    def test_absent_object(self):
        self.assertEqual(self.explain(ADDED_THEN_REMOVED, 1).split("\n\n")[1:], [
            "frame 0: it does not exist yet",
            "frame 2: visible in band 0, because there are no views",
            "frame 4: it has been removed\n"])


class Errors(CommandTest):
    def test_bad_numbers(self):
        arguments = ["run", self.write(ADDED_THEN_REMOVED), "--explain"]
        self.assert_rejected(arguments, "--explain: expected a value, got nothing")
        for text in "", "one", "-1", "+1", " 1", "1.5", "0x1", "--json":
            self.assert_rejected(arguments + [text], f'--explain: expected an object index from 0 to 1, got "{text}"')
        for number in 2, (1 << 32) - 1, 1 << 32, 1 << 64:
            self.assert_rejected(arguments + [str(number)], f'from 0 to 1, got "{number}"')
        self.assert_rejected(["run", self.write(scenario()), "--explain", "0"], "scenario.json has no objects")


if __name__ == "__main__":
    unittest.main()
