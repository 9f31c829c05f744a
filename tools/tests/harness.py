"""Runs the heed command, which the HEED environment variable names, on files that the tests write."""
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

HEED = os.path.abspath(os.environ["HEED"])
BYTE_ORDER_MARK = b"\xef\xbb\xbf"
ORIGIN = {"position": [0, 0, 0]}
IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]


def without_none(members):
    return {key: value for key, value in members.items() if value is not None}


def camera(**changes):
    """At the origin, looking down +X with sides at 45 degrees. A change to None drops the key."""
    view = {"position": [0, 0, 0], "target": [1, 0, 0], "fov_y": 90, "aspect": 1, "near": 2, "far": 50}
    return without_none(view | changes)


def scenario(*views, **changes):
    """One frame for each view."""
    frames = [{"views": [view]} for view in views or [camera()]]
    return without_none({"version": 1, "frames": frames} | changes)


def spheres(*centers, radius=0.25):
    return [{"sphere": [*center, radius]} for center in centers]


def wall(x=10, size=4, **members):
    """A square that faces the origin from the +X side."""
    corners = [[x, -size, -size], [x, -size, size], [x, size, size], [x, size, -size]]
    return {"vertices": corners, "triangles": [[0, 1, 2], [0, 2, 3]]} | members


class CommandTest(unittest.TestCase):
    def setUp(self):
        directory = tempfile.TemporaryDirectory()
        self.addCleanup(directory.cleanup)
        self.directory = Path(directory.name)

    def write(self, content, name="scenario.json"):
        """Takes bytes, text, or a value to write as JSON."""
        if not isinstance(content, (bytes, str)):
            content = json.dumps(content).replace("Infinity", "1e999")
        path = self.directory / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    def run_heed(self, *arguments, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
        return subprocess.run([HEED, *arguments], cwd=self.directory, encoding="utf-8", timeout=120, **options)

    def get_output(self, *arguments, **options):
        run = self.run_heed(*arguments, **options)
        self.assertEqual(run.returncode, 0, run.stderr)
        return run.stdout

    def run_json(self, content, name="scenario.json", options=()):
        """The frames, without their times."""
        lines = self.get_output("run", self.write(content, name), "--json", *options).splitlines()
        frames = [json.loads(line, parse_constant=self.fail) for line in lines]
        for frame in frames:
            self.assertGreaterEqual(frame.pop("update_us"), 0)
        return frames

    def assert_rejected(self, arguments, message):
        run = self.run_heed(*arguments)
        self.assertEqual((run.returncode, run.stdout), (2, ""), run.stderr)
        self.assertIn(message, run.stderr)
        self.assertRegex(run.stderr, r"\Aheed: [^\x00-\x1f\x7f-\x9f]+\n\Z")

    def assert_file_rejected(self, content, message, name="scenario.json"):
        self.assert_rejected(["run", self.write(content, name), "--json"], f"{name}: {message}")


class ModelTest(CommandTest):
    def get_distances(self, content, name="level.gltf", x=0):
        """From (x, 0, 0) to each object, to the nearest whole number."""
        thresholds = [distance + 0.5 for distance in range(126)]
        frames = self.run_json(scenario({"position": [x, 0, 0]}, level=self.write(content, name), bands=thresholds))
        return frames[0]["bands"]

    def hides(self, content, name="level.gltf"):
        """Whether the model hides a small sphere at x = 20 from the origin."""
        return self.run_json(scenario(level=self.write(content, name), objects=spheres((20, 0, 0))))[0]["visible"] == []
