"""Layers, several views, and objects that come, go and move."""
import unittest

from harness import ORIGIN, CommandTest, camera, scenario, spheres

AHEAD, BEHIND = (5, 0, 0), (-20, 0, 0)
BACKWARD = camera(target=[-1, 0, 0])


def make_point_view(x, **keys):
    return {"position": [x, 0, 0]} | keys


def make_cube(x):
    return {"box": [x - 1, -1, -1, x + 1, 1, 1]}


def make_sphere(x):
    return spheres((x, 0, 0))[0]


def get_event_objects(frame):
    return [event["object"] for event in frame["events"]]


class WorldTest(CommandTest):
    def run_frames(self, objects, *frames, **keys):
        return self.run_json(scenario(bands=[10, 30], objects=objects, frames=frames, **keys))

    def assert_states(self, frames, *expected):
        """Takes the visible objects and the bands of each frame."""
        self.assertEqual([(frame["visible"], frame["bands"]) for frame in frames], list(expected))


class Layers(WorldTest):
    def test_mismatch_is_hidden_in_the_last_band(self):
        objects = [make_sphere(5), make_sphere(5) | {"layers": 6}, make_cube(5) | {"layers": 1 << 31},
                   make_sphere(5) | {"layers": 0}]
        frames = self.run_frames(objects, *[{"views": [camera(layers=mask)]} for mask in (None, 1, 4, 1 << 31)])
        self.assert_states(frames, ([0, 1, 2], [0, 0, 0, 2]), ([0], [0, 2, 2, 2]), ([1], [2, 0, 2, 2]),
                           ([2], [2, 2, 0, 2]))

    def test_each_view_has_its_own(self):
        objects = [make_sphere(x) | {"layers": mask} for x in (5, -5) for mask in (1, 2)]
        frames = self.run_frames(objects, {"views": [camera(layers=1), BACKWARD | {"layers": 2}]})
        self.assert_states(frames, ([0, 3], [0, 0, 0, 0]))


class Views(WorldTest):
    def run_views(self, *lists, centers=(AHEAD, BEHIND), **keys):
        return self.run_frames(spheres(*centers), *[{"views": views} for views in lists], **keys)

    def test_counts(self):
        for counts, expected in [("both", ([0, 1], [0, 0])), ("visibility", ([0, 1], [0, 1])),
                                 ("distance", ([0], [0, 0])), ("none", ([0], [0, 1]))]:
            with self.subTest(counts):
                second = BACKWARD | {"reference": BEHIND, "counts": counts}
                self.assert_states(self.run_views([camera(), second]), expected)

    def test_what_no_view_counts_for_is_visible_or_band_0(self):
        frames = self.run_views(*[[camera(counts=counts)] for counts in ("visibility", "distance", "none")])
        self.assert_states(frames, ([0], [0, 0]), ([0, 1], [0, 1]), ([0, 1], [0, 0]))

    def test_view_without_a_camera_reveals_nothing(self):
        self.assert_states(self.run_views([camera(), make_point_view(-20)]), ([0], [0, 0]))

    def test_adding_and_dropping(self):
        frames = self.run_views([camera()], [camera(), BACKWARD], [BACKWARD], [BACKWARD, camera()])
        self.assertEqual([frame["visible"] for frame in frames], [[0], [0, 1], [1], [0, 1]])
        self.assertEqual([get_event_objects(frame) for frame in frames], [[0, 1], [1], [0], [0]])

    def test_reordering_gives_no_events(self):
        self.assertEqual(self.run_views([camera(), BACKWARD], [BACKWARD, camera()])[1]["events"], [])

    def test_history_belongs_to_the_position_in_the_list(self):
        inside, just_outside, distant = make_point_view(9), make_point_view(12), make_point_view(99)
        for lists, band in [([[distant, just_outside]], 0), ([[just_outside, distant]], 1),
                            ([[distant], [distant, just_outside]], 1)]:
            frames = self.run_views([distant, inside], *lists, centers=[(0, 0, 0)], hysteresis=3)
            self.assertEqual(frames[-1]["bands"], [band])

    def test_none(self):
        frames = self.run_frames(spheres(AHEAD, BEHIND), {}, {"views": [camera()]}, {}, {"views": []})
        self.assert_states(frames, ([0, 1], [0, 0]), ([0], [0, 1]), ([0], [0, 1]), ([0, 1], [0, 0]))
        self.assertEqual([get_event_objects(frame) for frame in frames], [[0, 1], [1], [], [1]])

    def test_max_view_count(self):
        max_views = [camera()] * 255 + [BACKWARD]
        frames = self.run_views(max_views, max_views[:-1], [], max_views)
        self.assertEqual([frame["visible"] for frame in frames], [[0, 1], [0], [0, 1], [0, 1]])


class Changes(WorldTest):
    def test_add(self):
        frames = self.run_frames([make_sphere(5)], {"views": [camera()], "add": [make_cube(-20)]},
                                 {"add": [make_sphere(40), make_cube(5)]})
        self.assert_states(frames, ([0], [0, 1]), ([0, 2, 3], [0, 1, 2, 0]))
        self.assertEqual(frames[1]["events"], [{"object": 2, "first": True, "visible": True, "band": 2},
                                               {"object": 3, "first": True, "visible": True, "band": 0}])

    def test_removed_objects_get_no_event(self):
        frames = self.run_frames([make_sphere(5), make_cube(5), make_sphere(5)], {"views": [camera()], "remove": [2]},
                                 {"views": [BACKWARD], "remove": [0]})
        self.assert_states(frames, ([0, 1], [0, 0, None]), ([], [None, 0, None]))
        self.assertEqual([get_event_objects(frame) for frame in frames], [[0, 1], [1]])

    def test_events_ascend_when_slots_are_reused(self):
        frames = self.run_frames([make_sphere(5)] * 4, {"views": [camera()]},
                                 {"views": [BACKWARD], "remove": [0, 2], "add": [make_sphere(-5)] * 3})
        self.assertEqual(get_event_objects(frames[1]), [1, 3, 4, 5, 6])
        self.assertEqual(frames[1]["visible"], [4, 5, 6])

    def test_move_whether_static_or_not(self):
        for is_static in False, True:
            objects = [shape(5) | {"static": is_static}
                       for shape in (make_sphere, make_sphere, make_cube, make_cube)] * 100
            moves = [{"object": 1} | make_sphere(-20), {"object": 4} | make_sphere(40), {"object": 2} | make_cube(6),
                     {"object": 399} | make_cube(20)]
            frames = self.run_frames(objects, {"views": [camera()]}, {"move": moves})
            self.assertEqual(frames[1]["events"], [{"object": 1, "visible": False, "band": 1},
                                                   {"object": 4, "visible": True, "band": 2},
                                                   {"object": 399, "visible": True, "band": 1}])

    def test_move_in_the_frame_that_adds(self):
        frames = self.run_frames([], {"views": [camera()], "add": [make_sphere(5)],
                                      "move": [{"object": 0} | make_sphere(-20)]})
        self.assertEqual(frames[0]["events"], [{"object": 0, "first": True, "visible": False, "band": 1}])

    def test_later_move_wins(self):
        sphere, cube = make_sphere, make_cube
        for shapes in (sphere, sphere, sphere), (sphere, cube, sphere), (cube, sphere, cube), (cube, cube, sphere):
            moves = [{"object": 0} | shape(x) for shape, x in zip(shapes, (40, -5, 20))]
            self.assert_states(self.run_frames([make_sphere(5)], {"views": [camera()], "move": moves}), ([0], [1]))

    def test_change_of_shape_keeps_history_and_layers(self):
        moves = [{"move": [{"object": 0} | bounds]} for bounds in (make_cube(13), make_sphere(12), make_cube(15))]
        frames = self.run_frames([make_sphere(5) | {"layers": 2}], {"views": [ORIGIN | {"layers": 2}]}, *moves,
                                 hysteresis=3)
        self.assertEqual([frame["events"] for frame in frames[1:]],
                         [[], [], [{"object": 0, "visible": True, "band": 1}]])


if __name__ == "__main__":
    unittest.main()
