"""Stand-in agents, the walk, the options for models, and the notes that end the report."""
import math
import re
import unittest

from gltf import Gltf
from harness import IDENTITY, CommandTest, camera, scenario, spheres, wall

CELL, STOREY, CEILING, EYE = 2, 3.5, 3, 1.7
STEPS = 16
# The stairs (/) rise to the east, from the plan below to the plan above.
GROUND_FLOOR = ["#############",
                "#.////#######",
                "#.###########",
                "#...#...#...#",
                "#.......#...#",
                "#...#.......#",
                "#############"]
UPPER_FLOOR = ["#############",
               "##////.######",
               "######.######",
               "#...........#",
               "#.####.####.#",
               "#...##.##...#",
               "#############"]
WIDTH, DEPTH = CELL * len(GROUND_FLOOR[0]), CELL * len(GROUND_FLOOR)
ROOF = 2 * STOREY


def floor(x, z, y, width=CELL, depth=CELL):
    return [(x, y, z), (x, y, z + depth), (x + width, y, z + depth), (x + width, y, z)]


def upright(start, end, bottom, top):
    """Faces +Z if it runs along +X."""
    return [(start[0], bottom, start[1]), (end[0], bottom, end[1]), (end[0], top, end[1]), (start[0], top, start[1])]


def storey(plan, y):
    for row, line in enumerate(plan):
        for column, cell in enumerate(line):
            x, z = CELL * column, CELL * row
            if cell == "#":
                continue
            if cell == ".":
                yield floor(x, z, y)
            if cell == "." or y > 0:
                yield floor(x, z, y + CEILING)[::-1]
            corners = [(x, z), (x + CELL, z), (x + CELL, z + CELL), (x, z + CELL), (x, z)]
            for side, (east, south) in enumerate([(0, -1), (1, 0), (0, 1), (-1, 0)]):
                if plan[row + south][column + east] == "#":
                    yield upright(corners[side], corners[side + 1], y, y + STOREY)


def dungeon():
    """Two storeys under a roof that is larger than both together."""
    quads = [*storey(GROUND_FLOOR, 0), *storey(UPPER_FLOOR, STOREY), floor(0, 0, ROOF, WIDTH, DEPTH)]
    tread, rise = 4 * CELL / STEPS, STOREY / STEPS
    for step in range(STEPS):
        x = 2 * CELL + step * tread
        quads += [floor(x, CELL, (step + 1) * rise, tread), upright((x, CELL), (x, 2 * CELL), 0, (step + 1) * rise)]
    return quads


def obj(quads, transform_point=lambda *point: point):
    return "".join("".join("v {} {} {}\n".format(*transform_point(*corner)) for corner in quad) + "f -4 -3 -2 -1\n"
                   for quad in quads)


def gltf(quads, *nodes, **material):
    vertices = [number for quad in quads for corner in (0, 1, 2, 0, 2, 3) for number in quad[corner]]
    model = Gltf(*nodes, vertices=vertices, materials=[material])
    model.primitive["material"] = 0
    return model.text()


def make_block(x, z, width, depth, height):
    """Its top and its four sides, facing outward."""
    corners = [(x, z), (x, z + depth), (x + width, z + depth), (x + width, z), (x, z)]
    return [floor(x, z, height, width, depth)] + [upright(*side, 0, height) for side in zip(corners, corners[1:])]


def make_hall():
    """An open nave of 22 by 4 m between two arcades of two storeys, in the proportions of Sponza. It has 19 meshes,
    and the last is the east wall."""
    corners = [(22, 12), (0, 12), (0, 0), (22, 0), (22, 12)]
    galleries = [[floor(0, z, y, 22, 4)[::-1], floor(0, z, y + 0.3, 22, 4)] for z in (0, 8) for y in (4, 8)]
    columns = [make_block(x, z, 0.5, 0.5, 8) for x in range(3, 22, 4) for z in (3.5, 8)]
    walls = [[upright(*side, 0, 11)] for side in zip(corners, corners[1:])]
    return [[floor(0, 0, 0, 22, 12)], *galleries, *columns, *walls]


def make_obj_with_parts(parts):
    return "".join(f"o part{index}\n" + obj(quads) for index, quads in enumerate(parts))


class SurveyTest(CommandTest):
    def report(self, content, *options, name="level.obj"):
        return self.get_output("run", self.write(content, name), *options)

    def agents(self, report):
        """Their number, the eye height, and the percentage of those in the frustum that are occluded."""
        found = re.search(r"stand-ins +(\d+) agents.* height of ([\d.]+).*\nagents .*\(([\d.]+)% of what", report)
        return tuple(map(float, found.groups()))


class Walk(SurveyTest):
    def trace(self, quads, *options):
        """The camera's positions, from its distances to four point markers."""
        side = 30
        markers = [(0, 0, 0), (side, 0, 0), (0, side, 0), (0, 0, side)]
        text = "".join(f"o speck{i}\nv {x} {y} {z}\np -1\n" for i, (x, y, z) in enumerate(markers))
        text += "o level\n" + obj(quads)
        runs = [self.run_json(text, "level.obj", ["--explain", str(i), "--eye-height", str(EYE), *options])
                for i in range(len(markers))]
        squares = [[frame["explain"]["views"][0]["distance"] ** 2 for frame in frames] for frames in zip(*runs)]
        return [[(first - other + side ** 2) / (2 * side) for other in others] for first, *others in squares]

    def test_stays_inside_and_visits_both_storeys(self):
        eyes = self.trace(dungeon(), "--walk")
        visited = set()
        for start, end in zip(eyes, eyes[1:]):
            for part in range(10):
                x, y, z = (a + (b - a) * part / 10 for a, b in zip(start, end))
                is_upstairs = y > STOREY
                cell = (UPPER_FLOOR if is_upstairs else GROUND_FLOOR)[int(z / CELL)][int(x / CELL)]
                self.assertNotEqual(cell, "#", (x, y, z))
                if cell == ".":
                    self.assertAlmostEqual(y, EYE + STOREY * is_upstairs, delta=0.25)
                visited.add((is_upstairs, x > WIDTH - 3 * CELL))
        self.assertEqual(len(visited), 4)

    def test_eye_height_moves_the_flight_too(self):
        heights = [y for _, y, _ in self.trace([floor(0, 0, 0, 30, 30)])]
        self.assertAlmostEqual(min(heights), EYE, delta=0.01)
        self.assertAlmostEqual(max(heights), EYE, delta=0.01)

    def test_needs_a_floor(self):
        self.assert_rejected(["run", self.write(obj(dungeon()[:-2 * STEPS - 1]), "level.obj"), "--walk", "--eye-height",
                              "170"], "expected a floor with headroom for an eye height of 170, got none")
        self.assert_rejected(["run", self.write(gltf(dungeon(), alphaMode="BLEND"), "level.gltf"), "--walk"],
                             "--walk: expected an opaque, rigid mesh as a floor, got 0 among 1")


class Framing(SurveyTest):
    def test_far_wall_of_a_hall_is_in_range(self):
        frames = self.run_json(make_obj_with_parts(make_hall()), "level.obj", ["--explain", "18"])
        views = [frame["explain"]["views"][0] for frame in frames]
        self.assertNotIn("far", {view["plane"] for view in views})
        self.assertGreater(max(view["distance"] for view in views if view["visible"]), 20)

    def test_flight_through_a_hall_is_at_eye_height(self):
        frames = self.run_json(make_obj_with_parts(make_hall()), "level.obj", ["--explain", "0"])
        heights = sorted(frame["explain"]["views"][0]["distance"] for frame in frames)
        self.assertAlmostEqual(heights[0], EYE, delta=0.01)
        self.assertAlmostEqual(heights[len(heights) // 2], EYE, delta=0.01)

    def test_small_yard_is_in_metres_unless_it_is_too_low_for_a_person(self):
        def guess_eye_height(scale):
            quads = [floor(0, 0, 0, 12, 12), *make_block(3, 3, 4, 1, 3)]
            return self.agents(self.report(obj(quads, lambda *point: [scale * number for number in point])))[1]

        self.assertEqual(guess_eye_height(1), EYE)
        self.assertLess(guess_eye_height(0.1), 0.1 * EYE)


class Payoff(SurveyTest):
    def get_conclusion(self, content, *options, name="level.obj"):
        last_line = self.report(content, *options, name=name).splitlines()[-1]
        self.assertRegex(last_line, "^conclusion +Occlusion ")
        return last_line

    def test_nothing_is_hidden(self):
        conclusion = self.get_conclusion(obj([floor(0, 0, 0, 9, 9)]), "--eye-height=2")
        self.assertIn("does not pay: it hides nothing", conclusion)

    def test_many_objects_are_hidden(self):
        content = scenario(*[camera()] * 20, occluders=[wall()], objects=spheres((20, 0, 0)) * 2000)
        self.assertIn("pays: the objects that it hides would take 4000.0", self.get_conclusion(content, name="a.json"))

    def test_too_little_is_hidden(self):
        tiles = [wall(transform=IDENTITY[:12] + [0, 0, z / 100, 1]) for z in range(500)]
        cuts = [camera(position=[0, 0, frame % 2], target=[20, 0, 8 * (frame % 2)]) for frame in range(40)]
        content = scenario(*cuts, occluders=tiles, objects=spheres((20, 0, 0)))
        self.assertIn("does not pay: what it hides would take 2.0 us", self.get_conclusion(content, name="a.json"))

    def test_only_agents_are_hidden(self):
        report = self.report(obj(dungeon()), "--walk", "--eye-height", "0.4")
        costs = re.search(r"\ncost .* adds (.*) us a frame for the objects, and (.*) us for", report).groups()
        occluded_count = float(re.search(r"\nsaving +0.0 objects.* ([\d.]+) agents, at 20 us", report)[1])
        agent_count = self.agents(report)[0]
        self.assertGreater(occluded_count, agent_count / 10)
        break_even_count = agent_count * sum(map(float, costs)) / (20 * occluded_count)
        # The costs are measured, so a slow machine may reach the other conclusion.
        found = re.search(r"Occlusion (?:pays only with about (\d+) or more characters|does not pay)", report)
        self.assertAlmostEqual(float(found[1] or agent_count), min(break_even_count, agent_count), delta=2)

    def test_none_without_occluders(self):
        self.assertNotIn("conclusion", self.report(scenario(objects=spheres((20, 0, 0))), name="a.json"))


class Agents(SurveyTest):
    def test_extreme_eye_heights(self):
        content = obj([floor(1e6, 0, 0, 30, 30)])
        self.assertIn("There are no agents", self.report(content, "--eye-height", "1e6"))
        self.assertIn("There are no agents", self.report(content, "--eye-height", "1e-6"))

    def test_one_mesh(self):
        report = self.report(obj(dungeon()))
        self.assertRegex(report, r"\nobjects +1\n")
        self.assertIn("The model is one mesh", report)
        self.assertIn("Try --walk", report)
        shares = re.search(r"\nbands +(.*)%, (.*)%, (.*)%, (.*)% of the agents.* saves (.*)%", report).groups()
        *bands, saving = map(float, shares)
        self.assertAlmostEqual(sum(bands), 100, delta=0.2)
        self.assertAlmostEqual(saving, 100 - sum(share / 2 ** band for band, share in enumerate(bands)), delta=0.2)

    def test_units_axes_and_sides_change_little(self):
        report = self.report(obj(dungeon()), "--walk")
        self.assertNotIn("Try --walk", report)
        count, eye, occluded = self.agents(report)
        self.assertEqual(eye, EYE)
        self.assertGreater(occluded, 60)
        turned = {"mesh": 0, "rotation": [0, math.sin(0.3), 0, math.cos(0.3)], "scale": [1, 1, -1]}
        for name, content, scale, options in [
                ("centimetres.obj", obj(dungeon(), lambda x, y, z: (100 * x, 100 * y, 100 * z)), 100, []),
                ("z.obj", obj(dungeon(), lambda x, y, z: (x, -z, y)), 1, ["--up", "z"]),
                ("turned.gltf", gltf(dungeon(), turned, {"mesh": 0, "scale": [0, 0, 0]}, doubleSided=True), 1, [])]:
            with self.subTest(name):
                other = self.agents(self.report(content, "--walk", *options, name=name))
                self.assertAlmostEqual(other[0], count, delta=0.2 * count)
                self.assertAlmostEqual(other[1], EYE * scale)
                self.assertAlmostEqual(other[2], occluded, delta=10)

    def test_none_stand_in_or_on_a_solid_block(self):
        ground = [floor(0, 0, 0, 30, 30)]
        block = make_block(5, 5, 20, 20, 4)
        report = self.report(obj(ground), "--eye-height", "1.7")
        self.assertIn("the level is open", report)
        eaves = [floor(4.5, 4.5, 3.9, 21, 21)[::-1]]
        for is_two_sided, quads in (False, block), (True, block), (False, block + eaves):
            blocked = self.report(gltf(ground + quads, doubleSided=is_two_sided), "--eye-height", "1.7", name="a.gltf")
            self.assertAlmostEqual(self.agents(blocked)[0] / self.agents(report)[0], 5 / 9, delta=0.05)

    def test_closed_rooms_have_agents_but_no_walk(self):
        report = self.report(obj(storey(["##########", *["#....#...#"] * 4, "##########"], 0)), "--walk")
        self.assertAlmostEqual(int(re.search(r"The walk can reach (\d+)%", report)[1]), 57, delta=4)

    def test_only_the_report_and_the_images_have_them(self):
        frames = self.run_json(obj(dungeon()), "level.obj", ["--walk"])
        self.assertEqual({len(frame["bands"]) for frame in frames}, {1})
        self.assert_rejected(["run", "level.obj", "--explain", "1"], 'from 0 to 0, got "1"')
        self.assertNotIn("agents", self.get_output("run", self.write(scenario(level="level.obj"))))


class Notes(SurveyTest):
    def test_blended_materials(self):
        report = self.report(gltf(dungeon(), {"mesh": 0}, {"mesh": 0}, alphaMode="BLEND"), name="level.gltf")
        self.assertIn("2 of 2 meshes hide nothing, because 1 of 1 materials are blended", report)
        self.assertIn("There are no agents", report)

    def test_split_by_material(self):
        report = self.report(make_obj_with_parts(dungeon()[part::3] for part in range(3)))
        self.assertIn("100% of the triangles are in meshes that span half the level (3 of 3)", report)

    def test_level_on_its_side(self):
        self.assertIn("try --up z", self.report(obj(storey(GROUND_FLOOR, 0), lambda x, y, z: (x, -z, y))))


class Options(SurveyTest):
    def test_occlusion_option_has_no_effect(self):
        # The slit between the walls holds no pixel's centre.
        halves = [wall(transform=[1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, z, 1]) for z in (-4.02, 4.02)]
        content = scenario(camera(resolution=[64, 64]), occluders=halves, objects=spheres((20, 0, 0), (20, 0, 5)))
        for option in "strict", "at_resolution":
            self.assertEqual(self.run_json(content, options=["--occlusion", option])[0]["visible"], [0])

    def test_bad_values(self):
        model = self.write(obj([floor(0, 0, 0)]), "level.obj")
        self.assert_rejected(["run", model, "--up", "w"], '--up: expected x, y or z, got "w"')
        self.assert_rejected(["run", model, "--occlusion", "off"], 'expected at_resolution or strict, got "off"')
        for text in "", "0", "-1", "1,7", "1.7m", "nan", "1e9":
            self.assert_rejected(["run", model, "--eye-height", text], f'to 1e+06, such as 1.7, got "{text}"')
        for option in "--walk", "--up=z", "--eye-height=2":
            self.assert_rejected(["run", self.write(scenario()), option], "expected a model file")


if __name__ == "__main__":
    unittest.main()
