"""Usage, exit statuses, the forms that a file may take, and the report."""
import json
import os
import re
import unittest

from harness import BYTE_ORDER_MARK, CommandTest, camera, scenario, spheres, wall

SAMPLE = scenario(bands=[10, 30], objects=spheres((5, 0, 0), (20, 0, 0), (-20, 0, 0)))


class Usage(CommandTest):
    def test_help(self):
        for arguments in ["--help"], ["-h"], ["run", "--help"]:
            self.assertIn("Usage: heed run FILE [--json] [--explain N] [--pictures DIR]", self.get_output(*arguments))

    def test_version(self):
        self.assertRegex(self.get_output("--version"), r"\Aheed \d+\.\d+\.\d+\n\Z")

    def test_bad_usage(self):
        self.assert_rejected([], "expected the command run, as in heed run FILE, got nothing")
        self.assert_rejected(["fly"], 'expected the command run, got "fly"')
        self.assert_rejected(["run"], "run: expected one FILE, got none")
        self.assert_rejected(["run", "a.json", "b.json"], 'run: expected one FILE, got a second, "b.json"')
        self.assert_rejected(["run", "a.json", "--jason"], '--help or --version, got "--jason"')
        self.assert_rejected(["run", "a.json", "--json=1"], 'expected no value for this option, got "--json=1"')
        self.assert_rejected(["run", "-xy", "a.json"], 'got "-x"')
        self.assert_rejected(["run", "a.json", "--e", "0"], 'got "--e"')

    def test_options_may_come_first(self):
        self.assertEqual(json.loads(self.get_output("--json", "run", self.write(SAMPLE)))["visible"], [0, 1])

    @unittest.skipUnless(os.path.exists("/dev/full"), "needs /dev/full")
    def test_failed_write(self):
        name = self.write(SAMPLE)
        for arguments in ["--help"], ["run", name], ["run", name, "--json"]:
            with open("/dev/full", "w") as full:
                run = self.run_heed(*arguments, stdout=full)
            self.assertEqual(run.returncode, 1)
            self.assertIn("cannot write the output", run.stderr)


class Files(CommandTest):
    def test_byte_order_mark_and_crlf(self):
        text = json.dumps(SAMPLE, indent=2).replace("\n", "\r\n") + "\r\n"
        self.assertEqual(self.run_json(BYTE_ORDER_MARK + text.encode()), self.run_json(SAMPLE))

    def test_any_other_extension(self):
        self.assertEqual(self.run_json(SAMPLE, "report.txt"), self.run_json(SAMPLE))

    def test_pipe(self):
        padded = json.dumps(SAMPLE | {"about": "x" * 3_000_000})
        self.assertEqual(json.loads(self.get_output("run", "/dev/stdin", "--json", input=padded))["bands"], [0, 1, 1])

    def test_unreadable(self):
        self.assert_rejected(["run", "absent.json"], "absent.json: No such file")
        self.assert_rejected(["run", "."], ".: Is a directory")
        self.assert_file_rejected("", "expected a scenario or a model, got an empty file")
        self.assert_rejected(["run", self.write("#VRML V2.0", "level.unknown")], 'got the extension ".unknown"')

    def test_utf16(self):
        for encoding in "utf-16", "utf-16-le", "utf-16-be":
            self.assert_file_rejected(json.dumps(SAMPLE).encode(encoding), "expected UTF-8 text, got a zero byte at")

    def test_size_limits(self):
        for name, limit in ("big.json", 128), ("big.glb", 1024):
            os.truncate(self.directory / self.write("{", name), (limit << 20) + 1)
            self.assert_rejected(["run", name], f"expected at most {limit} MiB, got {(limit << 20) + 1} bytes")

    def test_syntax_errors(self):
        self.assert_file_rejected('{\r\n  "é": [1, NaN]\r\n}', 'line 2, column 12: expected valid JSON, got "NaN]"')
        self.assert_file_rejected('{"version": 1}\n\n  }',
                                  'line 3, column 3: expected nothing after the JSON value, got "}"')
        self.assert_file_rejected('{"version": 1,\n}\n', 'line 2, column 1: expected valid JSON, got "}"')
        self.assert_file_rejected("{version: 1}", 'line 1, column 2: expected valid JSON, got "version: 1}"')
        self.assert_file_rejected('{"version": 1\n', "line 1, column 14: expected valid JSON, got the end of the file")
        self.assert_file_rejected(json.dumps(SAMPLE)[:-1], "line 1")
        self.assert_file_rejected("[" * 100_000, "line 1, column 1001: expected JSON nested at most 1000 deep")
        self.assert_file_rejected('["\\"' + "[" * 2000 + '" [', "line 1, column 2007: expected valid JSON")

    def test_control_characters_stay_text(self):
        self.assert_file_rejected(scenario(**{"\x1b[2J\n\x9bé": 1}), r"\u001b[2J\u000a\u009bé: unknown key")
        self.assert_rejected(["--\x1b"], r"--\u001b")
        self.assertIn(r"a\u001b%s.json", self.get_output("run", self.write(SAMPLE, "a\x1b%s.json")))


class Report(CommandTest):
    def rows(self, report):
        """The table, without its times."""
        return [[int(cell) for cell in line.split()[:-1]] for line in re.findall(r"^ +\d.*", report, re.MULTILINE)]

    def test_counts(self):
        frames = [{"views": [camera()]}, {"views": [camera(target=[-1, 0, 0])]}]
        report = self.get_output("run", self.write(SAMPLE | {"frames": frames}))
        self.assertEqual(self.rows(report), [[0, 2, 1, 1, 2, 0, 3], [1, 1, 2, 1, 2, 0, 3]])
        self.assertRegex(report, r"file +scenario.json\nobjects +3\nframes +2\nthresholds +10 30\n")
        self.assertRegex(report, r"kernel +(scalar|SSE2|AVX2|AVX-512|NEON)\n")
        self.assertIn("1.5 visible, 1.5 culled, 3.0 events", report)
        self.assertRegex(report, r"median [\d.]+ us, worst [\d.]+ us \(frame [01]\)")

    def test_removed_objects_are_not_counted(self):
        frames = [{"views": [camera()]}, {"remove": [0, 2], "add": spheres((40, 0, 0))}]
        report = self.get_output("run", self.write(SAMPLE | {"frames": frames}))
        self.assertEqual(self.rows(report)[1], [1, 2, 0, 0, 1, 1, 1])

    def test_counts_agree_with_the_json(self):
        """The report keeps its counts from frame to frame, while the JSON is written afresh from the states."""
        positions = [(x, 0, z) for x in (-20, 5, 20, 40) for z in (0, 15)]
        frames = [{"views": [camera()], "remove": [0]}, {}, {"add": spheres(*positions), "remove": [4]},
                  {"move": [{"object": 6, "box": [-9, 0, 0, -8, 1, 1]}], "remove": [12]},
                  {"occluders": [{"occluder": 0, "enabled": False}]}, {"views": []}, {"views": [camera(far=9)]}]
        results = self.run_json(scenario(bands=[10, 30], objects=spheres(*positions), occluders=[wall()],
                                         frames=frames))
        self.assertIn(12, results[2]["occluded"])
        for row, frame in zip(self.rows(self.get_output("run", "scenario.json")), results):
            bands = [frame["bands"].count(band) for band in range(3)]
            visible, occluded = len(frame["visible"]), len(frame["occluded"])
            self.assertEqual(row[1:-1], [visible, sum(bands) - visible - occluded, occluded, *bands])

    def test_many_frames_are_sampled(self):
        for count in 21, 22, 41, 42, 1000:
            numbers = [row[0] for row in self.rows(self.get_output("run", self.write(scenario(*[camera()] * count))))]
            self.assertEqual((numbers[0], numbers[-1]), (0, count - 1))
            self.assertIn(len(numbers), range(11, 22))


if __name__ == "__main__":
    unittest.main()
