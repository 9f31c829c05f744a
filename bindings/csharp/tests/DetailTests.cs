using System;
using System.Linq;
using System.Numerics;
using static Heed.Tests.Fixture;

namespace Heed.Tests
{
    /// <summary>In the fixture's view, a sphere at distance d has the size 1.83 / d.</summary>
    internal static class DetailTests
    {
        private static readonly float[] Sizes = { 0.2f, 0.04f };

        public static void ArraysAreBatchedByTableAndLevel()
        {
            using var list = new DrawList();
            list.SetTables(new[] { new DetailTable(Sizes), new DetailTable(Sizes, maxDistance: 30) });
            var def = new CullDef { Spheres = Fixture.Spheres };
            Expect.Equal(2, Cull.ToDraws(Fixture.View, def, Strided<ushort>.Repeat(0, 3), list).VisibleCount);
            Expect.Equal("0/0: 0, 0/1: 2", DescribeBatches(list));
            Cull.ToDraws(Fixture.View, def, new ushort[] { DrawList.NoTable, 0, 1 }, list);
            Expect.Equal("65535/0: 0", DescribeBatches(list));

            View detailView = Fixture.View;
            detailView.DetailBias = 5;
            Cull.ToDraws(View.Default, detailView, def, new ushort[3], list);
            Expect.Equal("0/0: 0 1 2", DescribeBatches(list));
            Cull.ToDraws(Fixture.View, default, default, list);
            Expect.Equal("", DescribeBatches(list));
        }

        public static void FadesAreParallelToIndices()
        {
            using var list = new DrawList();
            list.SetTables(new[] { new DetailTable(Sizes, fade: 0.5f) });
            Cull.ToDraws(Fixture.View, new CullDef { Spheres = Fixture.Spheres }, new ushort[3], list);
            Expect.Items("False True", list.Batches.ToList().Select(batch => batch.IsFading));
            Expect.Items("None ToNextLevel", list.Batches.ToList().Select(batch => batch.FadeKind));
            DrawBatch fading = list.Batches[1];
            float fade = list.Fades.Slice(fading.First, fading.Count)[0];
            Expect.True(Math.Abs(fade - 0.712f) < 0.005f);
        }

        public static void WorldsHoldLevelsAndShareThemWithShadows()
        {
            using var world = new World();
            using var list = new DrawList(capacity: 3);
            list.SetTables(new[] { new DetailTable(Sizes, hysteresis: 0.2f) });
            var ids = new ObjectId[3];
            world.Add(Fixture.Spheres, ids);
            world.SetTableIndices(ids, Strided<ushort>.Repeat(0, 3));
            ViewId player = world.AddView(Fixture.View), sun = world.AddView(View.Default);
            world.Update();
            world.FillDrawList(player, list);
            world.Move(ids[0], CreateSphere(-10));
            world.Update();
            world.FillDrawList(player, list);
            Expect.Equal($"0/0: {ids[0].Slot}, 0/1: {ids[2].Slot}", DescribeBatches(list));
            world.FillDrawList(sun, player, list);
            Expect.Equal($"0/0: {ids[0].Slot}, 0/1: {ids[1].Slot} {ids[2].Slot}", DescribeBatches(list));
        }

        public static void OneCallCullsEveryViewOfAFrame()
        {
            using var world = new World();
            using DrawList list = new(hasUserData: true), plainList = new();
            var ids = new ObjectId[3];
            world.Add(Fixture.Spheres, ids);
            world.SetUserData(ids, new ulong[] { 10, 11, 12 });
            world.SetTableIndices(ids, Strided<ushort>.Repeat(0, 3));
            list.SetTables(new[] { new DetailTable(Sizes) });
            var rearView = View.FromLens(Heed.Lens.LookAt(default, Vector3.UnitZ, Vector3.UnitY, 1, 1, 0.1f, 100));
            View[] views = { Fixture.View, rearView, View.Default };
            Expect.NoAllocation(() => world.CullToDraws(views, list));
            Expect.Equal($"0/0: {ids[0].Slot}, 0/1: {ids[2].Slot}", DescribeBatches(list));
            Expect.Items("10,12 11 10,11,12 ", Enumerable.Range(0, 4).Select(
                index => string.Join(",", list.GetView(index).UserData.ToList().OrderBy(value => value))));
            ViewDraws rear = list.GetView(1);
            Expect.Equal((1, ids[1].Slot), ((int)rear.Batches[0].Level, rear.Indices[0]));
            world.CullToDraws(views, list);
            Expect.Throws<InvalidOperationException>(() => _ = rear.UserData[0]);
            plainList.SetTables(new[] { new DetailTable(Sizes) });
            world.CullToDraws(views, plainList);
            Expect.Equal((2, 0), (plainList.Indices.Count, plainList.GetView(0).UserData.Count));
        }

        public static void TimedFadesAdvancePauseAndEndAtACut()
        {
            using var world = new World();
            using var list = new DrawList(hasUserData: true);
            ObjectId id = world.Add(CreateSphere(-5));
            world.SetTableIndices(new[] { id }, new ushort[1]);
            list.SetTables(new[] { new DetailTable(Sizes) });
            list.SetFadeDurations(new[] { TimeSpan.FromSeconds(1) });
            Expect.Equal("0/0:None", CullAndDescribeFades(world, list, null));
            world.Move(id, CreateSphere(-10));
            Expect.Equal("0/0:ToNextLevel:25%", CullAndDescribeFades(world, list, 250));
            Expect.Equal("0/0:ToNextLevel:25%", CullAndDescribeFades(world, list, 0));
            Expect.Equal("0/0:ToNextLevel:75%", CullAndDescribeFades(world, list, 500));
            Expect.Equal("0/1:None", CullAndDescribeFades(world, list, null));
        }

        public static void ProxiesReplaceTheirChildrenAndFade()
        {
            using var world = new World();
            using var list = new DrawList(hasUserData: true);
            var ids = new ObjectId[2];
            // The proxy's size is 0.183.
            Sphere[] spheres = { new(new Vector3(0, 0, -40), 4), CreateSphere(-40) };
            world.Add(spheres, ids, userData: new ulong[] { 7, 8 });
            world.SetTableIndices(ids, new ushort[2]);
            list.SetTables(new[] { new DetailTable(new[] { 0.001f }) });
            list.SetFadeDurations(new[] { TimeSpan.FromSeconds(1) });
            world.SetProxy(ids[0], 0.17f, ids.AsSpan(1));
            Expect.Equal("8/0:None", CullAndDescribeFades(world, list, null));
            world.SetProxy(ids[0], 0.2f, default);
            Expect.Equal("8/0:Out:25% 7/0:In:25%", CullAndDescribeFades(world, list, 250));
            Expect.Items("True True", list.Batches.ToList().Select(batch => batch.IsFading));
            Expect.Equal("7/0:None", CullAndDescribeFades(world, list, 1000));
            View[] views = { Fixture.View };
            Expect.NoAllocation(() =>
            {
                world.SetProxy(ids[0], 0.2f, ids.AsSpan(1));
                list.SetFrameTime(1000);
                world.CullToDraws(views, list);
            });
            world.SetProxy(default, 0, ids.AsSpan(1));
            world.CullToDraws(views, list);
            Expect.Items("7 8", list.GetView(0).UserData.ToList().OrderBy(value => value));
        }

        public static void DrawsAreValidUntilTheListIsFilledAgain()
        {
            var list = new DrawList();
            void FillList(View view, int count) =>
                Cull.ToDraws(view, new CullDef { Spheres = Fixture.Spheres }, new ushort[count], list);
            FillList(Fixture.View, 3);
            Borrowed<int> indices = list.Indices;
            Expect.Throws<ArgumentException>(() => FillList(Fixture.View, 2));
            Expect.Equal(Result.NoCamera, Expect.Throws<HeedException>(() => FillList(View.Default, 3)).Result);
            Expect.Equal((2, 0), (indices.Slice(1, 1)[0], indices.Slice(2, 0).Count));
            Expect.Throws<ArgumentOutOfRangeException>(() => indices.Slice(1, 2));
            Expect.Throws<ArgumentOutOfRangeException>(() => indices.Slice(-1, 1));
            FillList(Fixture.View, 3);
            Expect.Throws<InvalidOperationException>(() => _ = indices.Slice(1, 1)[0]);
            indices = list.Indices;
            list.Dispose();
            Expect.Throws<ObjectDisposedException>(() => _ = indices[0]);
        }

        public static void InvalidTablesAreRejected()
        {
            using var list = new DrawList();
            Expect.Equal((2, 0.04f), (new DetailTable(Sizes).LevelCount, new DetailTable(Sizes).GetSize(1)));
            Expect.Equal(Result.LevelCount, Expect.Throws<HeedException>(() => new DetailTable(new float[17])).Result);
            DetailTable[] ascending = { new(new float[] { 1, 2 }) };
            Expect.Equal(Result.SizeOrder, Expect.Throws<HeedException>(() => list.SetTables(ascending)).Result);
        }

        /// <summary>Each batch must have one object. A null <c>frameMs</c> is a camera cut.</summary>
        private static string CullAndDescribeFades(World world, DrawList list, int? frameMs)
        {
            list.SetFrameTime(TimeSpan.FromMilliseconds(frameMs ?? 0));
            if (frameMs == null)
            {
                list.Snap();
            }
            world.CullToDraws(new[] { Fixture.View }, list);
            Expect.Equal(list.Batches.Count, list.Indices.Count);
            return string.Join(" ", list.Batches.ToList().Select(batch =>
                $"{list.GetView(0).UserData[batch.First]}/{batch.Level}:{batch.FadeKind}" +
                (batch.IsFading ? $":{100 * list.Fades[batch.First]:F0}%" : "")));
        }

        private static string DescribeBatches(DrawList list) => string.Join(", ", list.Batches.ToList().Select(batch =>
        {
            var indices = list.Indices.Slice(batch.First, batch.Count).ToList().OrderBy(index => index);
            return $"{batch.Table}/{batch.Level}: {string.Join(" ", indices)}";
        }));
    }
}
