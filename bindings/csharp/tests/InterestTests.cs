using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;

namespace Heed.Tests
{
    internal static class InterestTests
    {
        private static readonly Vector3 DistantPosition = new(0, 500, 0);

        public static void ObjectsEnterChangeBandAndLeave()
        {
            using World world = CreateWorld(out ObjectId[] ids);
            using var interest = new Interest(world, observerCapacity: 2, pairCapacity: 6, eventCapacity: 6);
            ObserverId[] observers =
                { interest.AddObserver(Observer.Default), interest.AddObserver(CreateObserver(DistantPosition)) };
            interest.Update();
            Expect.Items("7:Entered:3>0 8:Entered:3>1 9:Entered:3>2", DescribeEvents(interest.Events));
            Expect.Equal((2, 3L), (interest.GetStats().ObserverCount, interest.GetStats().PairCount));

            Borrowed<InterestEvent> staleItems = interest.GetEvents(observers[0]);
            world.Remove(ids[1]);
            interest.MoveObservers(observers, new[] { new Vector3(0, 0, -40), new Vector3(0, 0, 50) });
            interest.Update();
            Expect.Throws<InvalidOperationException>(() => _ = staleItems[0]);
            Expect.Items(
                "7:ChangedBand:0>2 8:Left:1>3 9:ChangedBand:2>0", DescribeEvents(interest.GetEvents(observers[0])));
            Expect.Items("False True False False", interest.Events.ToList().Select(e => e.IsRemoved));
            Expect.Items("False False False False", interest.Events.ToList().Select(e => e.WasSent));
            Expect.Equal(observers[1].Slot, interest.Events[3].ObserverSlot);

            interest.RemoveObserver(observers[1]);
            interest.Update();
            Expect.Items("7:Left:2>3", DescribeEvents(interest.GetEvents(observers[1])));
            var exception = Expect.Throws<HeedException>(() => interest.GetObserver(observers[1]));
            Expect.Equal(Result.NoSuchObserver, exception.Result);
        }

        public static void ObserversFollowTargetsAndIgnoreAnAxis()
        {
            using World world = CreateWorld(out ObjectId[] ids);
            using var interest = new Interest(world);
            Observer observer = CreateObserver(DistantPosition);
            observer.IgnoreAxis = WorldAxis.Y;
            ObserverId id = interest.AddObserver(observer);
            interest.Update();
            Expect.Items("7 8", QueryUserData(interest, id, maxBand: 1));
            observer.Target = ids[2];
            interest.SetObserver(id, observer);
            interest.Update();
            Expect.Equal(Fixture.Spheres[2].Center, interest.GetObserver(id).Position);
            Expect.Items("9", QueryUserData(interest, id, maxBand: 1));
        }

        public static void PinsAndLinksIgnoreDistance()
        {
            using World world = CreateWorld(out ObjectId[] ids);
            using var interest = new Interest(world);
            ObserverId near = interest.AddObserver(Observer.Default);
            ObserverId far = interest.AddObserver(CreateObserver(DistantPosition));
            interest.SetPinned(far, new[] { ids[0] }, true);
            interest.SetLinks(new[] { ids[2] }, ids[0]);
            interest.Update();
            Expect.Items("7 9", QueryUserData(interest, far));
            var observers = new ObserverId[1];
            Expect.Equal((2, near), (interest.ListObservers(ids[0], observers), observers[0]));
            Expect.Equal(1, interest.ListObservers(ids[0], default, maxBand: 0));
            interest.SetPinned(far, new[] { ids[0] }, false);
            interest.Update();
            Expect.Items("", QueryUserData(interest, far));
        }

        public static void SendsFitInMaxBytes()
        {
            using World world = CreateWorld(out ObjectId[] ids);
            using var interest = new Interest(world);
            ObserverId observer = interest.AddObserver(Observer.Default);
            interest.SetPayloads(ids, new[] { new Payload(40), new Payload(50), new Payload(60, weight: 100) });
            var sends = new Send[3];
            IEnumerable<string> PickSends(int maxBytes) => sends.Take(interest.PickSends(observer, maxBytes, sends))
                .Select(send => $"{send.UserData}:{send.Bytes}:{send.Band}:{send.IsFirst}");
            interest.Update();
            Expect.Items("9:60:2:True 7:40:0:True", PickSends(100));
            interest.Update();
            Expect.Items("8:50:1:True 9:60:2:False", PickSends(110));
            Expect.Throws<ArgumentOutOfRangeException>(() => PickSends(-1));
            Expect.Throws<ArgumentException>(() => interest.SetPayloads(ids, new Payload[2]));
        }

        public static void InstancesHidingAndMaxObjectsLimitASet()
        {
            using World world = CreateWorld(out ObjectId[] ids);
            using var interest = new Interest(world);
            Observer observer = Observer.Default;
            observer.Instance = 5;
            ObserverId id = interest.AddObserver(observer);
            void ExpectSet(string expected)
            {
                interest.Update();
                Expect.Items(expected, QueryUserData(interest, id));
            }
            interest.SetInstances(ids, new[] { 0, 5, 5 });
            ExpectSet("8 9");
            interest.SetHidden(id, ids.AsSpan(1, 1), true);
            ExpectSet("9");
            interest.SetHidden(id, ids.AsSpan(1, 1), false);
            ExpectSet("8 9");
            observer.MaxObjects = 1;
            interest.SetObserver(id, observer);
            ExpectSet("8");
            Expect.Equal((5, 1), (interest.GetObserver(id).Instance, interest.GetObserver(id).MaxObjects));
            Expect.Throws<ArgumentOutOfRangeException>(() => observer.MaxObjects = -1);
            Expect.Throws<ArgumentException>(() => interest.SetInstances(ids, new int[2]));
        }

        public static void OnlyMarkedAndRequeuedObjectsAreSentAgain()
        {
            using World world = CreateWorld(out ObjectId[] ids);
            using var interest = new Interest(world, trackChanges: true);
            ObserverId observer = interest.AddObserver(Observer.Default);
            interest.SetPayloads(ids, Strided<Payload>.Repeat(new Payload(10), 3));
            var sends = new Send[3];
            Expect.Items("7:True 8:True 9:True", UpdateAndPickSends(interest, observer, sends));
            interest.RequeueSends(observer, sends.Where(send => send.Id == ids[1]).ToArray());
            Expect.Items("8:True", UpdateAndPickSends(interest, observer, sends));
            Expect.Items("", UpdateAndPickSends(interest, observer, sends));
            interest.MarkChanged(ids.AsSpan(2));
            Expect.Items("9:False", UpdateAndPickSends(interest, observer, sends));
            interest.RequeueSends(observer, sends.AsSpan(0, 1));
            Expect.Items("9:False", UpdateAndPickSends(interest, observer, sends));
            Expect.Items("", UpdateAndPickSends(interest, observer, sends));
        }

        public static void WeightsApplyToOneObserver()
        {
            using World world = CreateWorld(out ObjectId[] ids);
            using var interest = new Interest(world);
            ObserverId weighted = interest.AddObserver(Observer.Default);
            ObserverId plain = interest.AddObserver(Observer.Default);
            interest.SetPayloads(ids, Strided<Payload>.Repeat(new Payload(10), 3));
            interest.SetWeights(weighted, ids, new float[] { 0, 1, 100 });
            Expect.Items("9:True", UpdateAndPickSends(interest, weighted, new Send[1]));
            Expect.Items("7:True", UpdateAndPickSends(interest, plain, new Send[1]));
            Expect.Throws<ArgumentException>(() => interest.SetWeights(plain, ids, new float[2]));
        }

        public static void MinIntervalSpacesSends()
        {
            using World world = CreateWorld(out ObjectId[] ids);
            using var interest = new Interest(world);
            ObserverId observer = interest.AddObserver(Observer.Default);
            interest.SetPayloads(ids.AsSpan(0, 1), new[] { new Payload(10, minInterval: 3) });
            Expect.Items("1 0 0 1 0 0 1", Enumerable.Range(0, 7).Select(
                _ => UpdateAndPickSends(interest, observer, new Send[3]).Count()));
            Expect.Throws<ArgumentOutOfRangeException>(() => new Payload(10, minInterval: -1));
        }

        public static void ChangesAndOverridesDoNotAllocate()
        {
            using World world = CreateWorld(out ObjectId[] ids);
            using var interest = new Interest(world, trackChanges: true);
            ObserverId observer = interest.AddObserver(Observer.Default);
            interest.SetPayloads(ids, Strided<Payload>.Repeat(new Payload(10), 3));
            var sends = new Send[3];
            Expect.NoAllocation(() =>
            {
                interest.SetInstances(ids, Strided<int>.Repeat(0, 3));
                interest.SetHidden(observer, ids.AsSpan(2), true);
                interest.SetWeights(observer, ids, Strided<float>.Repeat(2, 3));
                interest.MarkChanged(ids);
                interest.Update();
                int count = interest.PickSends(observer, 1200, sends);
                Expect.Equal(2, count);
                interest.RequeueSends(observer, sends.AsSpan(0, 1));
            });
        }

        public static void BudgetsUseObserversAndInterestsUseLeaders()
        {
            using World world = CreateWorld(out ObjectId[] ids);
            using var budget = new Budget(world, Preset.Server, sleepWithoutViews: true);
            using var interest = new Interest(world, tags: 2, useBudgetLeaders: true);
            using var unlinked = new Interest(world);
            ChannelDef def = budget.GetChannel(ServerChannel.Ai);
            def.ViewTags = 2;
            budget.SetChannel(ServerChannel.Ai, def);
            budget.Add(ids);
            Observer observer = Observer.Default;
            observer.CountsForBudgets = false;
            ObserverId id = interest.AddObserver(observer);
            IEnumerable<byte> UpdateAndGetTiers()
            {
                world.Update();
                interest.Update();
                unlinked.Update();
                budget.Update(1000);
                return ids.Select(member => budget.GetTier(ServerChannel.Ai, member));
            }
            Expect.Items("3 3 3", UpdateAndGetTiers());
            interest.SetObserver(id, Observer.Default);
            Expect.Items("0 1 2", UpdateAndGetTiers());

            observer = CreateObserver(new Vector3(0, 0, -90));
            interest.SetObserver(id, observer);
            ObserverId other = unlinked.AddObserver(observer);
            budget.SetLeader(ids[1], ids[2]);
            UpdateAndGetTiers();
            Expect.Items("8 9", QueryUserData(interest, id));
            Expect.Items("9", QueryUserData(unlinked, other));
        }

        private static World CreateWorld(out ObjectId[] ids)
        {
            var world = new World(new Bands(Fixture.Distances));
            ids = new ObjectId[3];
            world.Add(Fixture.Spheres, ids, userData: new ulong[] { 7, 8, 9 });
            return world;
        }

        private static Observer CreateObserver(Vector3 position)
        {
            Observer observer = Observer.Default;
            observer.Position = position;
            return observer;
        }

        private static IEnumerable<string> UpdateAndPickSends(Interest interest, ObserverId observer, Send[] sends)
        {
            interest.Update();
            return sends.Take(interest.PickSends(observer, 1200, sends))
                .Select(send => $"{send.UserData}:{send.IsFirst}").OrderBy(text => text);
        }

        private static IEnumerable<string> DescribeEvents(Borrowed<InterestEvent> events) =>
            events.ToList().Select(e => $"{e.UserData}:{e.Change}:{e.PreviousBand}>{e.Band}");

        private static IEnumerable<ulong> QueryUserData(Interest interest, ObserverId observer, int maxBand = 3)
        {
            var results = new List<ulong>();
            var page = new Page(userData: new ulong[1]);
            do
            {
                interest.Query(observer, new Filter(Visibility.Visible, maxBand: maxBand), ref page);
                results.AddRange(page.UserData.ToArray());
            }
            while (page.HasMore);
            return results.OrderBy(value => value);
        }
    }
}
