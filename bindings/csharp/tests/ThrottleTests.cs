using System;
using System.Collections.Generic;
using System.Linq;
using static Heed.Tests.Fixture;

namespace Heed.Tests
{
    internal static class ThrottleTests
    {
        private static readonly TimeSpan FrameTime = TimeSpan.FromMilliseconds(10);

        public static void AgentsTickByDistanceAndVisibility()
        {
            using var throttle = new Throttle();
            var agents = new (int Health, Sphere Bounds)[4];
            (agents[0].Bounds, agents[1].Bounds) = (CreateSphere(-5), CreateSphere(5));
            (agents[2].Bounds, agents[3].Bounds) = (CreateSphere(-40), CreateSphere(float.NaN));
            int[] aiCounts = new int[4], animationCounts = new int[4];
            for (int frame = -8; frame < 16; frame++)
            {
                throttle.Update(Fixture.View, Strided<Sphere>.Field(agents, in agents[0].Bounds), FrameTime);
                Expect.Equal(frame == -8, throttle.Transitions.Count > 0);
                if (frame >= 0)
                {
                    throttle.GetTicks(GameChannel.Ai).ToList().ForEach(tick => aiCounts[tick.UserData]++);
                    throttle.GetTicks(GameChannel.Animation).ToList().ForEach(tick => animationCounts[tick.UserData]++);
                }
            }
            Expect.Items("16 16 4 16", aiCounts);
            Expect.Items("16 0 8 16", animationCounts);
            Expect.Equal((1, FrameTime), (throttle.InvalidCount, throttle.GetTicks(GameChannel.Ai)[0].Elapsed));
        }

        public static void ErasingWhileReadingRenumbersTicks()
        {
            using var throttle = new Throttle(new Bands(new float[] { 100 }), capacity: 3);
            throttle.Update(Fixture.View, Fixture.Spheres, FrameTime);
            ObjectId last = throttle.GetObjectId(2);
            Borrowed<MemberTick> ticks = throttle.GetTicks(GameChannel.Ai);
            throttle.EraseSwapBack(0, 3);
            List<MemberTick> remaining = ticks.ToList().FindAll(tick => !tick.IsRemoved);
            Expect.Equal((2, 0ul), (remaining.Count, remaining.Single(tick => tick.Id == last).UserData));
            Expect.True(throttle.GetObjectId(0) == last && throttle.GetObjectId(2).IsNone);
        }

        public static void ItsWorldAndBudgetCanBeExtended()
        {
            using var throttle = new Throttle();
            View view = Fixture.View;
            view.Resolution = new ViewResolution(64, 64);
            throttle.World.Scene.AddBox(Wall);
            throttle.Update(view, Fixture.Spheres, FrameTime);
            Expect.True(throttle.World.GetDepthBuffer(throttle.ViewId) != null);
            Expect.Items("0", throttle.GetTicks(GameChannel.Animation).ToList().Select(tick => tick.UserData));
            throttle.Budget.SetPaused(GameChannel.Animation, true);
            throttle.Update(view, Fixture.Spheres, FrameTime);
            Expect.Equal(0, throttle.GetTicks(GameChannel.Animation).Count);
        }

        public static void ResultsLastUntilAnAcceptedUpdateAndPartsUntilDisposal()
        {
            var throttle = new Throttle();
            throttle.Update(Fixture.View, Fixture.Spheres, FrameTime);
            Borrowed<MemberTick> ticks = throttle.GetTicks(GameChannel.Ai);
            Borrowed<WorldEvent> events = throttle.World.Events;
            Expect.Throws<HeedException>(() => throttle.Update(default, Fixture.Spheres, FrameTime));
            throttle.World.Dispose();
            throttle.Budget.Dispose();
            Expect.True(ticks[0].IsFirst && events[0].Change.IsFirst);
            throttle.Update(Fixture.View, Fixture.Spheres, FrameTime);
            Expect.Throws<InvalidOperationException>(() => _ = ticks[0]);
            Expect.Throws<InvalidOperationException>(() => _ = events[0]);

            ticks = throttle.GetTicks(GameChannel.Ai);
            using var interest = new Interest(throttle.World);
            throttle.Dispose();
            Expect.Throws<ObjectDisposedException>(() => _ = ticks[0]);
            Expect.Throws<ObjectDisposedException>(() => throttle.World.Scene.GetStats());
            Expect.Throws<ObjectDisposedException>(() => throttle.Update(Fixture.View, Fixture.Spheres, FrameTime));
            Expect.Equal(Result.NoWorld, Expect.Throws<HeedException>(interest.Update).Result);
        }

        public static void ItsPartsKeepItAlive()
        {
            Budget[] budgets = Enumerable.Range(0, 20).Select(_ => new Throttle().Budget).ToArray();
            OccluderScene[] scenes = Enumerable.Range(0, 20).Select(_ => new Throttle().World.Scene).ToArray();
            using var throttle = new Throttle();
            // A world has at most 8 interests, so the updates must destroy the finalized ones.
            for (int i = 0; i < 20; i++)
            {
                new Interest(throttle.World).Update();
                GC.Collect();
                GC.WaitForPendingFinalizers();
                throttle.Update(Fixture.View, Fixture.Spheres, FrameTime);
            }
            Expect.True(budgets.All(budget => budget.GetChannel(GameChannel.Ik).TicksWith == GameChannel.Animation));
            Expect.True(scenes.All(scene => !scene.AddBox(Wall).IsNone));
        }

        public static void FramesDoNotAllocate()
        {
            using var throttle = new Throttle();
            int tickCount = 0;
            Expect.NoAllocation(() =>
            {
                throttle.Update(Fixture.View, Fixture.Spheres, FrameTime);
                throttle.EraseSwapBack(1, 3);
                tickCount += throttle.GetTicks(GameChannel.Ai).Count + throttle.Transitions.Count;
            });
            Expect.True(tickCount > 1000);
        }
    }
}
