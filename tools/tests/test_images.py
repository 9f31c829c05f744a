"""The files that --pictures writes, and what they show."""
import itertools
import math
import os
import struct
import unittest
import zlib

from harness import IDENTITY, CommandTest, camera, scenario, spheres, wall

CAPTION_HEIGHT = 32
PANEL_GAP = 4
EMPTY = bytes([14, 20, 40])
KEPT = bytes([0, 200, 130])
KEPT_AGENT = bytes([255, 215, 0])


def paeth(left, up, corner):
    return min(left, up, corner, key=lambda value: abs(left + up - corner - value))


def read_rows(path, row_count):
    """The first rows below the caption of an RGB PNG with one data chunk, as lists of pixels."""
    data = path.read_bytes()
    width, _, size = struct.unpack(">II9xI", data[16:37])
    packed, above, rows = zlib.decompress(data[41:41 + size]), bytes(3 * width + 3), []
    for start in range(0, (CAPTION_HEIGHT + row_count) * (3 * width + 1), 3 * width + 1):
        predict = [lambda a, b, c: 0, lambda a, b, c: a, lambda a, b, c: b, lambda a, b, c: (a + b) // 2,
                   paeth][packed[start]]
        row = bytearray(3)
        for i, byte in enumerate(packed[start + 1:start + 1 + 3 * width]):
            row.append((byte + predict(row[i], above[i + 3], above[i])) & 255)
        rows.append([bytes(row[i:i + 3]) for i in range(3, len(row), 3)])
        above = row
    return rows[CAPTION_HEIGHT:]


def is_red(pixel):
    return pixel[0] > pixel[2] + 60


class Images(CommandTest):
    def draw(self, content):
        self.get_output("run", self.write(content), "--pictures", "out")
        return sorted(os.listdir(self.directory / "out"))

    def test_depth_image(self):
        view = camera(aspect=10, fov_y=2 * math.degrees(math.atan(0.1)), resolution=[640, 64])
        self.draw(scenario(view, occluders=[wall()], objects=spheres((20, 0, 0), (20, 0, 15), radius=1)))
        upper, lower = read_rows(self.directory / "out/frame-0000-view-0.png", 197)[64::128 + PANEL_GAP]
        for row in upper, lower:
            self.assertGreater(sum(row[500]), sum(row[100]) + 100)
        self.assertTrue(all(abs(abs(x - 640) - 32) < 3 for x, pixel in enumerate(lower) if is_red(pixel)))
        self.assertEqual((any(map(is_red, upper)), any(map(is_red, lower)), KEPT in lower), (False, True, False))
        self.assertAlmostEqual(upper.index(KEPT), 1080, delta=4)

    def test_occluders_that_hide_nothing_are_shown(self):
        """They are many, so the world's view backs off and drops them from its own depth buffer."""
        tiles = [wall(size=0.02, transform=IDENTITY[:12] + [0, y / 20, z / 20, 1])
                 for y in range(-10, 10) for z in range(-200, 200)]
        views = [camera(position=[0, 0, step / 1000], aspect=20, fov_y=5, resolution=[1280, 64]) for step in range(40)]
        self.draw(scenario(*views, occluders=tiles, objects=spheres((-5, 0, 0))))
        paths = sorted(self.directory.glob("out/*-view-0.png"))[-3:]
        self.assertEqual([any(pixel != EMPTY for row in read_rows(path, 4) for pixel in row) for path in paths],
                         [True] * 3)

    def test_map(self):
        self.draw(scenario(occluders=[wall(size=1)], objects=spheres((20, 0, 0), (5, 0, 0))))
        row = read_rows(self.directory / "out/frame-0000-map.png", 201)[200]
        kept, wall_x = row.index(KEPT), row.index(bytes([30, 30, 36]))
        self.assertLess(kept, wall_x)
        self.assertTrue(any(map(is_red, row[wall_x:])))

    def test_a_model_has_agents_that_do_not_merge(self):
        floor = "v 0 0 0\nv 0 0 10\nv 170 0 10\nv 170 0 0\nf 1 2 3 4\n"
        self.get_output("run", self.write(floor, "level.obj"), "--pictures", "out", "--walk", "--json")
        rows = read_rows(self.directory / "out/frame-0000-map.png", 205)
        self.assertTrue(any(KEPT_AGENT in row for row in rows))
        # Every agent's box crosses the horizon, which is the panel's middle row.
        row = read_rows(self.directory / "out/frame-0000-view-0.png", 361)[360]
        widths = [len(list(run)) for pixel, run in itertools.groupby(row) if pixel == KEPT_AGENT]
        self.assertGreaterEqual(len(widths), 4)
        self.assertLessEqual(max(widths), 2)

    def test_image_count_is_bounded(self):
        names = self.draw(scenario(*[{"position": [0, 0, 0]}] * 100))
        self.assertEqual((len(names), names[0], names[-1]), (12, "frame-0000-map.png", "frame-0099-map.png"))

    def test_views_with_cameras(self):
        views = [{"position": [0, 0, 0]}, camera(near=0, far=math.inf), camera(fov_y=None, height=9),
                 {"position": [0, 0, 0], "view_projection": IDENTITY, "depth": "reversed"},
                 camera(resolution=[1, 8192]), camera()]
        objects = spheres((0, 0, 0), (1e30, 0, 0), radius=3)
        names = self.draw(scenario(frames=[{"views": views}], occluders=[wall()], objects=objects))
        self.assertEqual(names, ["frame-0000-map.png"] + [f"frame-0000-view-{view}.png" for view in (1, 2, 3, 4)])

    def test_empty_scenario(self):
        self.assertEqual(self.draw(scenario(frames=[{}])), ["frame-0000-map.png"])

    def test_output_is_unchanged(self):
        content = scenario(occluders=[wall()], objects=spheres((20, 0, 0)))
        self.assertEqual(self.run_json(content, options=["--pictures", "."]), self.run_json(content))

    def test_invalid_directories(self):
        name = self.write(scenario())
        self.assert_rejected(["run", name, "--pictures"], "--pictures: expected a value")
        self.assert_rejected(["run", name, "--pictures", name], 'expected a directory, got the file "scenario.json"')
        self.assert_rejected(["run", name, "--pictures", "absent/out"], 'got "absent/out": No such file')

    def test_failed_write(self):
        (self.directory / "frame-0000-map.png").mkdir()
        run = self.run_heed("run", self.write(scenario()), "--pictures", ".")
        self.assertEqual(run.returncode, 1)
        self.assertIn("cannot write ./frame-0000-map.png", run.stderr)


if __name__ == "__main__":
    unittest.main()
