"""Levels of detail, in the JSON output. Under camera(), an object's size is its radius over its distance."""
import unittest

from harness import ORIGIN, CommandTest, camera, scenario, wall

TABLE = {"sizes": [0.25, 0.1, 0.03]}


def make_sphere(x, radius=1, **members):
    return {"sphere": [x, 0, 0, radius], "detail": 0} | members


class Levels(CommandTest):
    def levels(self, *views, details=(TABLE,), **keys):
        return [frame["levels"] for frame in self.run_json(scenario(*views, details=details, **keys))]

    def test_sizes_zoom_and_bias(self):
        objects = [make_sphere(3), make_sphere(5), make_sphere(20), make_sphere(40), make_sphere(40, 12),
                   make_sphere(-5)]
        views = camera(), camera(fov_y=30), camera(detail_bias=0.5), camera(distance_scale=9)
        self.assertEqual(self.levels(*views, objects=objects), [
            [0, 1, 2, None, 0, None], [0, 0, 1, 2, 0, None], [1, 1, None, None, 1, None], [0, 1, 2, None, 0, None]])

    def test_boxes_transforms_and_an_orthographic_camera(self):
        scaled = [4, 0, 0, 0, 0, 4, 0, 0, 0, 0, 4, 0, 30, 0, 0, 1]
        objects = [make_sphere(5), make_sphere(45), make_sphere(0, transform=scaled),
                   {"box": [9, -2, -2, 11, 2, 2], "detail": 0}]
        self.assertEqual(self.levels(camera(fov_y=None, height=22), objects=objects), [[2, 2, 0, 0]])

    def test_each_object_has_its_own_table_or_none(self):
        details = [TABLE, {"sizes": [0], "max_distance": 10}, {"sizes": [0.9, 0.8, 0.7, 0], "fade": 0.5}]
        objects = [make_sphere(20), make_sphere(20, detail=1), make_sphere(20, detail=2), make_sphere(5, 4.1, detail=2),
                   {"sphere": [40, 0, 0, 0]}]
        self.assertEqual(self.levels(camera(), camera(reference=[15, 0, 0]), details=details, objects=objects),
                         [[2, None, 3, 1, 0], [2, 0, 3, 1, 0]])

    def test_hysteresis_holds_until_the_object_is_hidden(self):
        frames = [{"views": [camera()]}] + [{"move": [{"object": 0, "sphere": [x, 0, 0, 1]}]}
                                            for x in (4.5, 5.5, 4.5, 3, -9, 4.5)]
        self.assertEqual(self.levels(details=[TABLE | {"hysteresis": 0.2}], objects=[make_sphere(3)], frames=frames),
                         [[0], [0], [1], [1], [0], [None], [1]])

    def test_an_object_inherits_nothing_with_its_slot(self):
        frames = [{"views": [camera()]},
                  {"remove": [0], "add": [make_sphere(4.5)]},
                  {"remove": [1], "add": [{"sphere": [20, 0, 0, 1]}, make_sphere(20)]},
                  {"move": [{"object": 4, "box": [4, 0, 0, 6, 0, 0]}]}]
        self.assertEqual(self.levels(details=[TABLE | {"hysteresis": 0.2}], objects=[make_sphere(3), make_sphere(20)],
                                     frames=frames),
                         [[0, 2], [None, 2, 1], [None, None, 1, 0, 2], [None, None, 1, 0, 1]])

    def test_only_the_first_view_draws(self):
        frames = [{"views": [camera(), camera(target=[-1, 0, 0]), ORIGIN]}]
        self.assertEqual(self.levels(objects=[make_sphere(5), make_sphere(-5)], frames=frames), [[1, None]])

    def test_without_views_everything_is_at_level_0(self):
        frames = [{}, {"views": [camera()]}, {"views": [], "remove": [0]}]
        self.assertEqual(self.levels(objects=[make_sphere(5), make_sphere(40)], frames=frames),
                         [[0, 0], [1, None], [None, 0]])

    def test_an_occluded_object_is_not_drawn(self):
        self.assertEqual(self.levels(objects=[make_sphere(5), make_sphere(20)], occluders=[wall()]), [[1, None]])

    def test_the_meshes_of_a_level_have_no_table(self):
        self.write("v 40 0 0\nv 40 0 0.1\nv 40 0.1 0\nf 1 2 3\n", "speck.obj")
        frames = [{"views": [camera()], "add": [make_sphere(20)]}]
        self.assertEqual(self.levels(level="speck.obj", frames=frames), [[0, 2]])

    def test_details_add_levels_and_change_nothing_else(self):
        objects = [{"sphere": [x, 0, 0, 1]} for x in (5, 40, -5)]
        baseline = scenario(camera(), camera(fov_y=30, detail_bias=3), bands=[10], objects=objects)
        frames = self.run_json(baseline | {"details": [TABLE], "objects": [each | {"detail": 0} for each in objects]})
        self.assertEqual([frame.pop("levels") for frame in frames], [[1, None, None], [0, 0, None]])
        self.assertEqual(frames, self.run_json(baseline))

    def test_no_tables_and_no_objects(self):
        self.assertEqual(self.levels(details=[], objects=[{"sphere": [5, 0, 0, 1]}]), [[0]])
        self.assertEqual(self.levels(), [[]])


if __name__ == "__main__":
    unittest.main()
