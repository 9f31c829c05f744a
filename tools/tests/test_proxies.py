"""Proxies, in the JSON output. Under camera(), an object's size is its radius over its distance."""
import unittest

from harness import ORIGIN, CommandTest, camera, scenario

# Two houses, their block and its district.
OBJECTS = [{"sphere": [40, 0, z, radius]} for z, radius in ((-1, 1), (1, 1), (0, 2), (0, 3))]


def make_proxy(index, switch_size, *children):
    return {"object": index, "switch_size": switch_size, "children": children}


def make_camera(distance):
    return camera(position=[40 - distance, 0, 0], target=[40, 0, 0])


NESTED = [make_proxy(2, 0.2, 0, 1), make_proxy(3, 0.1, 2)]


class Proxies(CommandTest):
    def list_drawn(self, content):
        return [[index for index, level in enumerate(frame["levels"]) if level is not None]
                for frame in self.run_json(content)]

    def test_nested_proxies_replace_their_children(self):
        content = scenario(*map(make_camera, (5, 20, 40, 20, 5)), objects=OBJECTS, proxies=NESTED)
        self.assertEqual(self.list_drawn(content), [[0, 1], [2], [3], [2], [0, 1]])

    def test_the_table_of_the_proxy_gives_hysteresis(self):
        content = scenario(*map(make_camera, (9, 11, 13, 11, 9)), objects=[*OBJECTS[:2], OBJECTS[2] | {"detail": 0}],
                           details=[{"sizes": [0], "hysteresis": 0.2}], proxies=NESTED[:1])
        self.assertEqual(self.list_drawn(content), [[0, 1], [0, 1], [2], [2], [0, 1]])

    def test_frames_change_proxies(self):
        frames = [{"views": [make_camera(20)]},
                  {"proxies": NESTED},
                  {"proxies": [{"object": None, "children": [1]}]},
                  {"remove": [2]},
                  {"proxies": [make_proxy(3, 1)]},
                  {"remove": [0], "proxies": [make_proxy(3, 0)]}]
        self.assertEqual(self.list_drawn(scenario(objects=OBJECTS, frames=frames)),
                         [[0, 1, 2, 3], [2], [1, 2], [0, 1], [1, 3], [1, 3]])

    def test_proxies_add_levels_and_change_nothing_else(self):
        baseline = scenario(make_camera(5), make_camera(40), bands=[10], objects=OBJECTS)
        frames = self.run_json(baseline | {"proxies": NESTED})
        for frame in frames:
            del frame["levels"]
        self.assertEqual(frames, self.run_json(baseline))

    def test_a_cycle_is_rejected_even_through_a_removed_proxy(self):
        frames = [{"remove": [2], "proxies": [make_proxy(0, 1, 3)]}]
        self.assert_file_rejected(scenario(objects=OBJECTS, proxies=NESTED, frames=frames),
                                  "frames[0].proxies[0].children[0]: expected an object other than 0 and the proxies "
                                  "above it, got 3")

    def test_bad_entries_are_rejected(self):
        cases = [(make_proxy(2, 1, 2), "children[0]: expected an object other than 2"),
                 (make_proxy(2, -1, 0), "switch_size: expected at least 0, got -1"),
                 (make_proxy(None, 1, 0), "switch_size: expected no switch_size"),
                 (make_proxy(4, 1, 0), "object: expected"),
                 ({"object": 2}, "switch_size: expected"),
                 ({"children": [0]}, "object: expected")]
        for proxy, message in cases:
            with self.subTest(message):
                self.assert_file_rejected(scenario(camera(), objects=OBJECTS, proxies=[proxy]), f"proxies[0].{message}")
        self.assert_file_rejected(scenario(ORIGIN, objects=OBJECTS, proxies=[]), "frames[0].views[0]: expected fov_y")

    def test_nesting_has_a_limit(self):
        chain = [make_proxy(index, 1, index + 1) for index in range(33)]
        objects = OBJECTS[:1] * 34
        self.assertEqual(self.list_drawn(scenario(camera(), objects=objects[:33], proxies=chain[:32])), [[0]])
        self.assert_file_rejected(scenario(camera(), objects=objects, proxies=chain),
                                  "proxies[32].object: expected an object with fewer than 32 proxies above it, got 32")


if __name__ == "__main__":
    unittest.main()
