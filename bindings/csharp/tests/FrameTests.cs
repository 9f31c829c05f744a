using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using static Heed.Tests.Fixture;

namespace Heed.Tests
{
    internal static class FrameTests
    {
        public static void WorldsPageAndExplain()
        {
            using var world = new World(new Bands(Fixture.Distances));
            var ids = new ObjectId[3];
            world.Add(Fixture.Spheres, ids, userData: new ulong[] { 7, 8, 9 });
            ViewId view = world.AddView(Fixture.View, ViewFlags.Events);
            world.Update();
            Expect.Items("7 8 9", world.GetEvents(view).ToList().Select(e => e.UserData));
            Expect.Equal(Cause.Plane, world.Explain(view, ids[1]).Cause);
            var results = new List<ulong>();
            var page = new Page(userData: new ulong[1]);
            do
            {
                world.Query(ViewId.Combined, new Filter(Visibility.Visible), ref page);
                results.AddRange(page.UserData.ToArray());
            }
            while (page.HasMore);
            Expect.Items("7 9", results.OrderBy(value => value));
            world.SetLayers(ids, Strided<uint>.Repeat(4, 3));
            Expect.Equal(4u, world.GetObject(ids[2]).Layers);
        }

        public static void RowsMoveWithoutIds()
        {
            using var world = new World();
            ObjectId first = world.Add(CreateSphere(0)), second = world.Add(CreateSphere(0));
            ObjectId box = world.Add(default(Box));
            world.SetRows(5, new[] { second, default, first, box });
            world.MoveRows(5, Fixture.Spheres);
            world.MoveRows(8, new[] { Fixture.Wall });
            Expect.Equal(CreateSphere(-40), world.GetObject(first).Sphere);
            Expect.Equal(CreateSphere(-5), world.GetObject(second).Sphere);
            Expect.Equal(Fixture.Wall, world.GetObject(box).Box);
            var exception = Expect.Throws<HeedException>(() => world.MoveRows(6, Fixture.Spheres));
            Expect.Equal(Result.RowShape, exception.Result);
            Expect.Throws<ArgumentOutOfRangeException>(() => world.SetRows(-1, new[] { first }));
        }

        public static void MoversCanBeIndexed()
        {
            static int CountInTree(bool indexMovers)
            {
                using var world = new World(indexMovers: indexMovers);
                var ids = new ObjectId[500];
                Sphere[] CreateLine(int frame) => ids.Select((_, i) => CreateSphere(3 * i + 0.01f * frame)).ToArray();
                world.Add(CreateLine(0), ids);
                for (int frame = 1; frame < 20; frame++)
                {
                    world.Move(ids, CreateLine(frame));
                    world.Update();
                }
                return world.GetStats().RestingCount;
            }
            Expect.Equal((0, 500), (CountInTree(false), CountInTree(true)));
        }

        public static void SchedulersAndQueuesPaceWork()
        {
            using var scheduler = new Scheduler();
            scheduler.Add(Strided<Rate>.Repeat(Rate.EveryFrames(1), 2), new TaskId[2]);
            scheduler.Update(TimeSpan.FromMilliseconds(16));
            Expect.Items("16000000 16000000", scheduler.Ticks.ToList().Select(tick => tick.ElapsedNs));
            using var queue = new WorkQueue();
            queue.Push(new[] { 1, 3, 2 }, new ulong[] { 10, 30, 20 });
            Expect.True(queue.TryPull(out QueueItem first) && first.UserData == 30);
            Expect.Items("20 10", queue.Flush().ToList().Select(item => item.UserData));
        }

        public static void BudgetsRunTheirOwnChannels()
        {
            using var world = new World();
            using var budget = new Budget(world);
            ChannelDef def = ChannelDef.Default;
            def.Name = "cloth";
            def.SetBandTiers(0, visible: 0);
            int cloth = budget.AddChannel(def);
            ObjectId id = world.Add(CreateSphere(-5));
            budget.Add(id);
            world.AddView(Fixture.View);
            world.Update();
            budget.Update(1000);
            Expect.Equal(("cloth", 1), (budget.GetChannel(cloth).Name, budget.GetStats(cloth).MembersIn(0)));
            Expect.Equal((id, id), (budget.Transitions[0].Id, budget.GetTicks(cloth)[0].Id));
        }

        public static void FramesDoNotAllocate()
        {
            using var world = new World(new Bands(Fixture.Distances));
            using var budget = new Budget(world, Preset.Game);
            using var group = new Group();
            using var scheduler = new Scheduler();
            using var queue = new WorkQueue();
            var ids = new ObjectId[3];
            var slots = new int[3];
            world.Add(Fixture.Spheres, ids);
            budget.Add(ids);
            scheduler.Add(Rate.EveryFrames(1));
            ViewId view = world.AddView(Fixture.View);
            int ticks = 0;
            void RunFrame()
            {
                group.Update(Fixture.View, Fixture.Spheres);
                Cull.ToIndices(Fixture.View, new CullDef { Spheres = Fixture.Spheres }, slots);
                world.SetView(view, View.FromLens(Fixture.Lens));
                world.Move(ids, Fixture.Spheres);
                world.Update();
                var page = new Page(slots: slots);
                world.Query(Fixture.Wall, ref page);
                budget.Update(1000);
                scheduler.Update(1000);
                queue.Push(0, 0);
                queue.TryPull(out _);
                foreach (MemberTick tick in budget.GetTicks(GameChannel.Ai))
                {
                    ticks += tick.IsRemoved ? 0 : 1;
                }
            }
            Expect.NoAllocation(RunFrame);
            Expect.True(ticks > 1000);
        }

        public static void SendsAndDrawListsDoNotAllocate()
        {
            using var world = new World(new Bands(Fixture.Distances));
            using var interest = new Interest(world);
            using var list = new DrawList();
            var ids = new ObjectId[3];
            var results = new ObjectId[3];
            var sends = new Send[3];
            world.Add(Fixture.Spheres, ids);
            world.SetRows(0, ids);
            interest.SetPayloads(ids, Strided<Payload>.Repeat(new Payload(10), 3));
            ObserverId observer = interest.AddObserver(Observer.Default);
            ObserverId[] observers = { observer };
            ViewId view = world.AddView(Fixture.View);
            int frames = 0, events = 0, sent = 0, listed = 0, drawn = 0;
            void RunFrame()
            {
                frames++;
                world.MoveRows(0, Fixture.Spheres);
                world.Update();
                interest.MoveObservers(observers, Strided<Vector3>.Repeat(Vector3.Zero, 1));
                interest.Update();
                var page = new Page(ids: results);
                interest.Query(observer, new Filter(Visibility.Visible), ref page);
                listed += page.Count + interest.ListObservers(ids[0], observers);
                events += interest.GetEvents(observer).Count;
                sent += interest.PickSends(observer, 1200, sends);
                var def = new CullDef { Spheres = Fixture.Spheres };
                Cull.ToDraws(Fixture.View, def, Strided<ushort>.Repeat(0, 3), list);
                world.FillDrawList(view, list);
                foreach (DrawBatch batch in list.Batches)
                {
                    drawn += list.Indices.Slice(batch.First, batch.Count).Count;
                }
            }
            Expect.NoAllocation(RunFrame);
            Expect.Equal((3, 3 * frames, 4 * frames, 2 * frames), (events, sent, listed, drawn));
        }
    }
}
