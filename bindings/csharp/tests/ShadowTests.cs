using System.Linq;
using System.Numerics;

namespace Heed.Tests
{
    /// <summary>Two casters are 30 units up: 7 in front of the fixture's camera, and 8 behind it.</summary>
    internal static class ShadowTests
    {
        private static readonly Sphere[] Casters = { new(new Vector3(0, 30, -10), 1), new(new Vector3(0, 30, 20), 1) };
        private static readonly ViewLight Sun = new() { Range = 50, Direction = -Vector3.UnitY };

        public static void EachFieldOfALightSelectsCasters()
        {
            using var world = new World();
            using var list = new DrawList(hasUserData: true);
            world.Add(Casters, new ObjectId[2], userData: new ulong[] { 7, 8 });
            var mirror = View.FromLens(Lens.LookAt(default, Vector3.UnitZ, Vector3.UnitY, 1, 1, 0.1f, 100));
            mirror.Tags = 4;
            View[] views = { Fixture.View, View.Default, mirror };
            void ExpectCasters(string expected, ViewLight light)
            {
                views[1].Light = light;
                Expect.NoAllocation(() => world.CullToDraws(views, list));
                Expect.Items(expected, list.GetView(1).UserData.ToList().OrderBy(value => value));
            }
            ExpectCasters("7 8", default);
            ExpectCasters("7", Sun);
            ExpectCasters("", new() { Range = 5, Direction = Sun.Direction });
            ExpectCasters("", new() { Range = 50, Direction = Sun.Direction, Up = Vector3.UnitY, MinHeight = 20 });
            ExpectCasters("7 8", new() { Range = 50, Direction = Sun.Direction, Softness = 2 });
            ExpectCasters("7 8", new() { Range = 50, Direction = Sun.Direction, ReceiverTags = 4 });
        }

        public static void WorldsExplainUnseenShadows()
        {
            using var world = new World();
            var ids = new ObjectId[2];
            world.Add(Casters, ids);
            var shadowView = View.FromLens(Lens.LookAt(100 * Vector3.UnitY, default, Vector3.UnitZ, 1, 1, 1, 200));
            shadowView.Light = Sun;
            world.AddView(Fixture.View);
            ViewId id = world.AddView(shadowView);
            world.Update();
            Expect.Equal(Sun, world.GetView(id).Light);
            Expect.Equal(Cause.ShadowUnseen, world.Explain(id, ids[1]).Cause);
            Expect.Equal((1, 1), (world.GetStats(id).VisibleCount, world.GetStats(id).CulledByOcclusion));
        }
    }
}
