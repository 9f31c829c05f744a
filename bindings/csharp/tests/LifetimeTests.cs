using System;
using System.Linq;
using static Heed.Tests.Fixture;

namespace Heed.Tests
{
    internal static class LifetimeTests
    {
        public static void UseAfterDisposeOrUpdateThrows()
        {
            var world = new World();
            using var budget = new Budget(world);
            world.Add(CreateSphere(-5));
            world.Scene.AddBox(Fixture.Wall);
            View view = Fixture.View;
            view.Resolution = new ViewResolution(64, 64);
            ViewId id = world.AddView(view, ViewFlags.Events);
            world.Update();
            Borrowed<WorldEvent> combinedEvents = world.Events, viewEvents = world.GetEvents(id);
            DepthBuffer buffer = world.GetDepthBuffer(id)!;
            world.RemoveView(id);
            Expect.Throws<ObjectDisposedException>(() => buffer.GetStats());
            Expect.Throws<InvalidOperationException>(() => _ = viewEvents[0]);
            Expect.True(combinedEvents[0].Change.IsFirst);
            world.Update();
            Expect.Throws<InvalidOperationException>(() => _ = combinedEvents[0]);
            world.Dispose();
            Expect.Throws<ObjectDisposedException>(world.Update);
            Expect.Throws<ObjectDisposedException>(() => world.Scene.GetStats());
            Expect.Equal(Result.NoWorld, Expect.Throws<HeedException>(() => budget.Update(1)).Result);
        }

        public static void BudgetsAndScenesKeepTheirWorlds()
        {
            Budget[] budgets = Enumerable.Range(0, 20).Select(_ => new Budget(new World())).ToArray();
            OccluderScene[] scenes = Enumerable.Range(0, 20).Select(_ => new World().Scene).ToArray();
            GC.Collect();
            GC.WaitForPendingFinalizers();
            Array.ForEach(budgets, budget => budget.Update(1));
            Expect.True(scenes.All(scene => !scene.AddBox(Fixture.Wall).IsNone));
        }

        public static void InterestsOutliveTheirWorldsOrKeepThem()
        {
            var world = new World();
            var interest = new Interest(world);
            ObjectId id = world.Add(CreateSphere(-5));
            interest.AddObserver(Observer.Default);
            interest.Update();
            Borrowed<InterestEvent> events = interest.Events;
            world.Dispose();
            Expect.Equal(Result.NoWorld, Expect.Throws<HeedException>(interest.Update).Result);
            Expect.Equal(id, events[0].Id);
            interest.Dispose();
            Expect.Throws<ObjectDisposedException>(() => _ = events[0]);
            Expect.Throws<ObjectDisposedException>(interest.Update);

            Interest[] kept = Enumerable.Range(0, 20).Select(_ => new Interest(new World())).ToArray();
            GC.Collect();
            GC.WaitForPendingFinalizers();
            Array.ForEach(kept, other => other.Update());
        }

        public static void DisposedAndFinalizedInterestsFreeTheirSlots()
        {
            using var world = new World();
            Interest[] all = Enumerable.Range(0, 8).Select(_ => new Interest(world)).ToArray();
            Expect.Equal(Result.TooManyInterests, Expect.Throws<HeedException>(() => new Interest(world)).Result);
            Array.ForEach(all, interest => interest.Dispose());
            for (int i = 0; i < 20; i++)
            {
                new Interest(world).Update();
                GC.Collect();
                GC.WaitForPendingFinalizers();
            }
        }

        public static void FinalizedBudgetsDoNotCorruptAWorldInUse()
        {
            using var world = new World();
            using var kept = new Budget(world, Preset.Game);
            for (int i = 0; i < 2000; i++)
            {
                ObjectId id = world.Add(CreateSphere(-5));
                kept.Add(id);
                new Budget(world, Preset.Game).Add(id);
                if (i % 100 == 0)
                {
                    GC.Collect();
                }
                world.Update();
                world.Remove(id);
                Expect.True(!kept.Contains(id));
            }
        }
    }
}
