using System;
using System.Globalization;
using System.Linq;
using System.Numerics;
using static Heed.Tests.Fixture;

namespace Heed.Tests
{
    /// <summary>Exceptions name the invalid argument or element, and give its value.</summary>
    internal static class ErrorTests
    {
        private static readonly Vector3 NanVector = new(0, float.NaN, 0);

        public static void InvalidBoundsAreFoundAmongManyElements()
        {
            const int Count = 100_000;
            using var world = new World();
            var ids = new ObjectId[Count];
            var agents = new (long Health, Sphere Bounds)[Count];
            world.Add(Strided<Sphere>.Field(agents, in agents[0].Bounds), ids);
            agents[41_235].Bounds = agents[Count - 1].Bounds = new Sphere(NanVector, 1.5f);
            const string Value = "Center = (0, NaN, 0), Radius = 1.5";
            ExpectElement("spheres", 41_235, Value,
                () => world.Move(ids, Strided<Sphere>.Field(agents, in agents[0].Bounds)));
            ExpectElement("spheres", 41_235, Value,
                () => world.Add(Strided<Sphere>.Field(agents, in agents[0].Bounds), ids));
            ExpectElement("spheres", 0, Value,
                () => world.MoveRows(3, Strided<Sphere>.Repeat(new(NanVector, 1.5f), 2)));

            Box[] boxes = { Wall, new(Vector3.One, Vector3.Zero) };
            const string Inverted = "Min = (1, 1, 1), Max = (0, 0, 0)";
            ExpectElement("boxes", 1, Inverted, () => world.Add(boxes, ids));
            ExpectElement("boxes", 1, Inverted, () => world.Move(ids.AsSpan(0, 2), boxes));
            ExpectElement("boxes", 1, Inverted, () => world.MoveRows(0, boxes));
            Expect.Equal(Count, world.GetStats().ObjectCount);
        }

        public static void AFramesViewsAreNamedByIndex()
        {
            using var world = new World();
            using var list = new DrawList();
            View[] views = { Fixture.View, View.Default, Fixture.View };
            views[2].Margin = -1;
            ExpectArgument("views[2].Margin", -1, () => world.CullToDraws(views, list));
            ExpectArgument("views[0].Camera.Kind", "None", () => world.CullToDraws(views.AsSpan(1, 1), list));
            ExpectArgument("views.Length", 0, () => world.CullToDraws(default, list));
            ExpectArgument("views.Length", 257, () => world.CullToDraws(new View[257], list));
        }

        public static void ALightNamesItsInvalidField()
        {
            using var world = new World();
            using var list = new DrawList();
            void ExpectField(string name, object value, ViewLight light)
            {
                View[] views = { Fixture.View, View.Default };
                views[1].Light = light;
                ExpectArgument($"views[1].Light.{name}", value, () => world.CullToDraws(views, list));
                ExpectArgument($"view.Light.{name}", value, () => world.AddView(views[1]));
            }
            ExpectField("Range", -1, new() { Range = -1 });
            ExpectField("Softness", -2, new() { Range = 1, Softness = -2 });
            ExpectField("Direction", "(0, 0, 0)", new() { Range = 1 });
            ExpectField("Direction", "(0, NaN, 0)", new() { Range = 1, Direction = NanVector });
            ExpectField("Up", "(0, NaN, 0)", new() { Range = 1, Direction = Vector3.One, Up = NanVector });
            ExpectField("MinHeight", "NaN", new() { Range = 1, Direction = Vector3.One, MinHeight = float.NaN });
        }

        public static void ProxiesAndFadesNameTheirArguments()
        {
            using var world = new World();
            var ids = new ObjectId[3];
            world.Add(Spheres, ids);
            world.Remove(ids[2]);
            world.SetProxy(ids[0], 1, new[] { ids[1] });
            ExpectArgument("switchSize", -1, () => world.SetProxy(ids[0], -1, default));
            ExpectArgument("proxy", ids[1], () => world.SetProxy(ids[1], 1, new[] { ids[0] }));
            ExpectArgument("proxy", ids[2], () => world.SetProxy(ids[2], 1, default));
            ExpectElement("children", 1, ids[2], () => world.SetProxy(ids[0], 1, ids.AsSpan(1)));

            using var list = new DrawList();
            list.SetTables(new[] { new DetailTable(new float[1]), new DetailTable(new float[1], fade: 1) });
            TimeSpan hour = TimeSpan.FromHours(1);
            ExpectArgument("durations.Length", 3, () => list.SetFadeDurations(new TimeSpan[3]));
            ExpectElement("durations", 1, hour, () => list.SetFadeDurations(new[] { hour, hour }));
            foreach (TimeSpan invalid in new[] { -hour, hour + new TimeSpan(1), TimeSpan.MaxValue })
            {
                ExpectElement("durations", 0, invalid, () => list.SetFadeDurations(new[] { invalid, default }));
            }
            ExpectArgument("frameNs", ulong.MaxValue, () => list.SetFrameTime(ulong.MaxValue));
        }

        public static void OverridesAndRequeuesNameTheirArguments()
        {
            using var world = new World();
            using var interest = new Interest(world);
            var ids = new ObjectId[3];
            world.Add(Spheres, ids);
            ObserverId observer = interest.AddObserver(Observer.Default);
            ExpectElement("weights", 2, 1001, () => interest.SetWeights(observer, ids, new float[] { 0, 1000, 1001 }));
            interest.RemoveObserver(observer);
            ExpectArgument("observer", observer, () => interest.SetWeights(observer, ids, new float[3]));
            ExpectArgument("observer", observer, () => interest.SetHidden(observer, ids, true));
            ExpectArgument("observer", observer, () => interest.RequeueSends(observer, default));
        }

        public static void AThrottleNamesItsArguments()
        {
            using var throttle = new Throttle();
            View view = Fixture.View;
            ExpectArgument("frameNs", ulong.MaxValue, () => throttle.Update(view, Fixture.Spheres, ulong.MaxValue));
            view.Margin = -1;
            ExpectArgument("view.Margin", -1, () => throttle.Update(view, Fixture.Spheres, 1));
            ExpectArgument("index, count", "3, 3", () => throttle.EraseSwapBack(3, 3));
            ExpectArgument("preset", 9, () => new Throttle(preset: (Preset)9));
            ExpectElement("distances", 1, 2, () => new Throttle(new Bands(new float[] { 5, 2 })));
        }

        public static void EveryBulkCallFindsAStaleObjectId()
        {
            using var world = new World();
            using var budget = new Budget(world, Preset.Game);
            using var interest = new Interest(world);
            ObserverId observer = interest.AddObserver(Observer.Default);
            var ids = new ObjectId[3];
            world.Add(Spheres, ids);
            world.Remove(ids[1]);
            ExpectElement("ids", 1, ids[1], () => budget.Add(ids));
            budget.Add(new[] { ids[0], ids[2] });
            Action[] calls =
            {
                () => world.Remove(ids),
                () => world.Move(ids, Spheres),
                () => world.Move(ids, new Box[3]),
                () => world.SetRows(0, new[] { default, ids[1] }),
                () => world.SetLayers(ids, new uint[3]),
                () => world.SetDistanceScales(ids, new float[3]),
                () => world.SetFlags(ids, new ObjectFlags[3]),
                () => world.SetUserData(ids, new ulong[3]),
                () => world.SetTableIndices(ids, new ushort[3]),
                () => world.GetObjects(ids, new ObjectInfo[3]),
                () => world.GetUserData(ids, new ulong[3]),
                () => world.GetDistances(Vector3.Zero, ids, new float[3]),
                () => world.GetStates(ViewId.Combined, ids, new State[3]),
                () => budget.Remove(ids),
                () => budget.SetFloors(0, ids, 0),
                () => budget.SetSoftFloors(0, ids, 0),
                () => budget.GetFloors(0, ids, new Floors[3]),
                () => budget.SetLeaders(ids, default),
                () => budget.SetLeaders(ids, default, 1),
                () => budget.GetLeaders(ids, new ObjectId[3]),
                () => budget.GetTiers(0, ids, new byte[3]),
                () => budget.GetBlends(0, ids, new float[3]),
                () => interest.SetLinks(ids, default),
                () => interest.SetPinned(observer, ids, true),
                () => interest.SetHidden(observer, ids, true),
                () => interest.SetWeights(observer, ids, new float[3]),
                () => interest.SetInstances(ids, new int[3]),
                () => interest.MarkChanged(ids),
                () => interest.SetPayloads(ids, Strided<Payload>.Repeat(new Payload(1), 3)),
            };
            Array.ForEach(calls, call => ExpectElement("ids", 1, ids[1], call));
            ExpectArgument("other", ids[1], () => interest.SetLinks(new[] { ids[0] }, ids[1]));
            ExpectArgument("leader", ids[1], () => budget.SetLeaders(new[] { ids[0] }, ids[1]));
            ExpectArgument("id", ids[1], () => world.GetObject(ids[1]));
        }

        public static void DuplicatesMembersAndCyclesAreFound()
        {
            using var world = new World();
            using var budget = new Budget(world, Preset.Game);
            var ids = new ObjectId[3];
            world.Add(Spheres, ids);
            ObjectId[] duplicates = { ids[0], ids[1], ids[0] };
            ExpectElement("ids", 2, ids[0], () => world.Remove(duplicates));
            ExpectElement("ids", 3, ids[0], () => world.SetRows(0, new[] { default, ids[0], default, ids[0] }));
            ExpectElement("ids", 2, ids[0], () => budget.Add(duplicates));
            budget.Add(ids[1]);
            ExpectElement("ids", 1, ids[1], () => budget.Add(ids));
            budget.Add(new[] { ids[0], ids[2] });
            ExpectElement("ids", 2, ids[0], () => budget.Remove(duplicates));
            budget.SetLeader(ids[2], ids[1]);
            ExpectElement("ids", 1, ids[1], () => budget.SetLeaders(ids.AsSpan(0, 2), ids[2]));
        }

        public static void RowsOfTheOtherShapeAreFound()
        {
            using var world = new World();
            ObjectId[] ids = { world.Add(Spheres[0]), world.Add(Wall), world.Add(Spheres[2]) };
            world.SetRows(4, ids);
            ExpectElement("spheres", 1, "Center = (0, 0, 20), Radius = 1", () => world.MoveRows(4, Spheres));
            ExpectElement("boxes", 1, "Min = (0, 0, 0), Max = (0, 0, 0)", () => world.MoveRows(5, new Box[2]));
            ExpectElement("ids", 1, ids[1], () => world.Move(ids, Spheres));
            Expect.Equal((Spheres[0], Wall), (world.GetObject(ids[0]).Sphere, world.GetObject(ids[1]).Box));
        }

        public static void InvalidPropertiesAreFound()
        {
            using var world = new World();
            using var interest = new Interest(world);
            var ids = new ObjectId[3];
            world.Add(Spheres, ids);
            ExpectElement("scales", 2, "-0.5", () => world.SetDistanceScales(ids, new[] { 1, 0, -0.5f }));
            ExpectElement("flags", 1, "64", () => world.SetFlags(ids, new ObjectFlags[] { 0, (ObjectFlags)64, 0 }));
            Payload[] payloads = { default, new(10), new(10, weight: 5000) };
            ExpectElement("payloads", 2, "Weight = 5000", () => interest.SetPayloads(ids, payloads));
            ObserverId[] observers = ids.Select(_ => interest.AddObserver(Observer.Default)).ToArray();
            Vector3[] points = { default, default, NanVector };
            ExpectElement("positions", 2, "(0, NaN, 0)", () => interest.MoveObservers(observers, points));
            interest.RemoveObserver(observers[1]);
            ExpectElement("ids", 1, observers[1], () => interest.MoveObservers(observers, new Vector3[3]));
            ExpectElement("points", 2, "(0, NaN, 0)", () => Box.FromPoints(points));
            ExpectElement("points", 2, "(0, NaN, 0)", () => Sphere.FromPoints(points));
        }

        public static void InvalidOccludersAreFoundAndTheOthersRemain()
        {
            using var scene = new OccluderScene();
            MeshId mesh = scene.AddBoxMesh(Wall);
            var ids = new OccluderId[3];
            scene.AddOccluders(mesh, Strided<Matrix4x4>.Repeat(Matrix4x4.Identity, 3), ids);
            Matrix4x4[] transforms = { Matrix4x4.Identity, Matrix4x4.Identity, default };
            string zeros = $"({string.Join(", ", new int[16])})";
            ExpectElement("transforms", 2, zeros, () => scene.AddOccluders(mesh, transforms, new OccluderId[3]));
            ExpectElement("transforms", 2, zeros, () => scene.Move(ids, transforms));
            ExpectElement("ids", 1, ids[0], () => scene.Remove(new[] { ids[0], ids[0] }));
            scene.Remove(ids[2]);
            ExpectElement("ids", 2, ids[2], () => scene.Remove(ids));
            ExpectElement("ids", 2, ids[2], () => scene.Move(ids, Strided<Matrix4x4>.Repeat(Matrix4x4.Identity, 3)));
            ExpectElement("ids", 2, ids[2], () => scene.SetEnabled(ids, false));
            ExpectElement("ids", 2, ids[2], () => scene.SetLayers(ids, new uint[3]));
            Expect.Equal(2, scene.GetStats().OccluderCount);

            Vector3[] vertices = { Vector3.UnitX, NanVector, Vector3.UnitY, NanVector, default, default };
            ExpectElement("vertices", 1, "(0, NaN, 0)", () => scene.AddMesh(vertices, Front.BothSides));
            ExpectElement(
                "vertices", 3, "(0, NaN, 0)", () => scene.AddMesh(vertices, new[] { 0, 2, 3 }, Front.BothSides));
            ExpectElement("indices", 1, 9, () => scene.AddMesh(vertices, new ushort[] { 0, 9, 2 }, Front.BothSides));
        }

        public static void InvalidTasksAndItemsAreFoundAndTheOthersRemain()
        {
            using var scheduler = new Scheduler();
            TaskId[] tasks = { scheduler.Add(Rate.Off), scheduler.Add(Rate.Off) };
            Rate[] rates = { Rate.EveryFrames(1), new() { PeriodFrames = 2 } };
            const string Value = "PeriodNs = 0, PeriodFrames = 2, MaxStretch = 0";
            ExpectElement("rates", 1, Value, () => scheduler.Add(rates, new TaskId[2]));
            ExpectElement("rates", 1, Value, () => scheduler.SetRates(tasks, rates));
            ExpectElement("ids", 1, tasks[0], () => scheduler.Remove(new[] { tasks[0], tasks[0] }));
            scheduler.Remove(tasks[1]);
            ExpectElement("ids", 1, tasks[1], () => scheduler.Remove(tasks));
            ExpectElement("ids", 1, tasks[1], () => scheduler.SetRates(tasks, new Rate[2]));
            ExpectElement("ids", 1, tasks[1], () => scheduler.GetBlends(tasks, new float[2]));

            using var queue = new WorkQueue();
            ItemId[] items = { queue.Push(0, 0), queue.Push(0, 0) };
            ExpectElement("ids", 1, items[0], () => queue.Cancel(new[] { items[0], items[0] }));
            queue.Cancel(items[1]);
            ExpectElement("ids", 1, items[1], () => queue.Cancel(items));
            Expect.Equal(1, queue.Count);
        }

        public static void InvalidBandsPlanesAndTablesAreFound()
        {
            ExpectElement("distances", 2, 5, () => new Group(new Bands(new float[] { 0, 5, 5 })));
            ExpectElement("distances", 1, "NaN", () => new World(new Bands(new[] { 0, float.NaN })));
            ExpectElement("hysteresis", 1, -1, () => new World(new Bands(Distances, new float[] { 0, -1, 0 })));
            Plane[] planes = Enumerable.Repeat(new Plane(Vector3.UnitX, 0), 6).ToArray();
            planes[4].Normal = NanVector;
            const string Value = "Normal = (0, NaN, 0), D = 0";
            ExpectElement("planes", 4, Value, () => Frustum.FromPlanes(planes));
            ExpectElement("planes", 4, Value, () => Frustum.FromUnityPlanes(planes));
            View view = View.Default;
            view.SetPlanes(planes);
            ExpectElement("planes", 4, Value, () => Cull.Spheres(view, Spheres, new int[3]));
            using var list = new DrawList();
            DetailTable[] tables = { new(new float[] { 2, 1 }), new(new float[] { 1, 2 }) };
            ExpectElement(
                "tables", 1, "LevelCount = 2, sizes = (1, 2), MaxDistance = 0, Hysteresis = 0, Fade = 0",
                () => list.SetTables(tables));
        }

        public static void ArgumentsAndFieldsAreGivenWithTheirValues()
        {
            ExpectArgument("fovY", 200, () => Matrices.Perspective(200, 1, 1, 10, DepthRange.ZeroToOne));
            ExpectArgument("near, far", "10, 1", () => Matrices.Perspective(1, 1, 10, 1, DepthRange.ZeroToOne));
            ExpectArgument("up", "(0, NaN, 0)", () => Matrices.LookAt(Vector3.Zero, Vector3.UnitZ, NanVector));
            using var world = new World();
            using var budget = new Budget(world);
            View view = Fixture.View;
            view.Margin = -2;
            ExpectArgument("view.Margin", -2, () => world.AddView(view));
            using var list = new DrawList();
            View detailView = Fixture.View;
            detailView.Reference = NanVector;
            ExpectArgument(
                "detailView.Reference", "(0, NaN, 0)",
                () => Cull.ToDraws(Fixture.View, detailView, default, default, list));
            ChannelDef def = ChannelDef.Default;
            def.TierCount = 9;
            ExpectArgument("def.TierCount", 9, () => budget.AddChannel(def));
            ExpectArgument("channel", 3, () => budget.GetChannel(3));
            ExpectArgument("capacity", -1, () => budget.Reserve(-1));
            var tooShort = Expect.Throws<ArgumentException>(() => world.Add(Spheres, new ObjectId[2]));
            Expect.True(tooShort.Message.StartsWith("ids: expected at least 3 elements, got 2"));
        }

        public static void ValuesDoNotDependOnTheCulture()
        {
            CultureInfo original = CultureInfo.CurrentCulture;
            var decimalComma = (CultureInfo)original.Clone();
            decimalComma.NumberFormat.NumberDecimalSeparator = ",";
            CultureInfo.CurrentCulture = decimalComma;
            try
            {
                ExpectElement("distances", 1, "0.5", () => new Group(new Bands(new[] { 1, 0.5f })));
            }
            finally
            {
                CultureInfo.CurrentCulture = original;
            }
        }

        private static void ExpectElement(string name, int index, object value, Action call) =>
            Expect.Equal(index, ExpectMessage($"{name}[{index}]", value, call).ElementIndex);

        private static void ExpectArgument(string name, object value, Action call) =>
            Expect.Equal(null, ExpectMessage(name, value, call).ElementIndex);

        private static HeedException ExpectMessage(string name, object value, Action call)
        {
            var exception = Expect.Throws<HeedException>(call);
            string message = exception.Message, prefix = $"{name}: ", suffix = $", got {value}";
            if (!message.StartsWith(prefix) || !message.EndsWith(suffix))
            {
                Expect.Equal($"{prefix}...{suffix}", message);
            }
            return exception;
        }
    }
}
