using System;
using System.Collections.Generic;
using System.Linq;
using Heed.Unity;
using UnityEngine;
using static Heed.Tests.Stage;

namespace Heed.Tests
{
    internal static class CullingGroupTests
    {
        public static void TheArrayIsReferencedAndPastTheLastDistanceIsInvisible()
        {
            using var fixture = new GroupFixture(5, -20);
            fixture.ExpectFrame("0+0 1-1");
            fixture.ExpectFrame("");
            fixture.Spheres[0].position.z = 60;
            fixture.Spheres[1].position.z = 20;
            List<CullingGroupEvent> events = fixture.RunFrame();
            Expect.True(events[0].hasBecomeInvisible && events[0].wasVisible && events[1].hasBecomeVisible);
            Expect.Equal((0, 2), (events[0].previousDistance, events[0].currentDistance));
            Expect.Equal((false, 2), (fixture.Group.IsVisible(0), fixture.Group.GetDistance(0)));
        }

        public static void WhileDisabledItKeepsStateAndSendsNothing()
        {
            using var fixture = new GroupFixture(5, 6);
            fixture.Group.onStateChanged += e => fixture.Group.enabled = e.index != 0;
            fixture.ExpectFrame("0+0");
            fixture.Spheres[1].position.z = -5;
            fixture.ExpectFrame("");
            Expect.True(fixture.Group.IsVisible(1));
            fixture.Group.enabled = true;
            fixture.ExpectFrame("1+0 1-0");
        }

        public static void TheReferenceIsAPointOrFollowsATransform()
        {
            using var fixture = new GroupFixture(30);
            var player = new GameObject().transform;
            fixture.Group.SetDistanceReferencePoint(player);
            fixture.ExpectFrame("0+1");
            player.position = new Vector3(0, 0, 28);
            fixture.ExpectFrame("0+0");
            fixture.Group.SetDistanceReferencePoint(new Vector3 { z = 200 });
            fixture.ExpectFrame("0-2");
        }

        public static void QueriesExamineAsManySpheresAsTheBufferHolds()
        {
            using var fixture = new GroupFixture(5, -5, 20, 5, -20);
            fixture.RunFrame();
            var indices = new int[2];
            Expect.Items("2", indices.Take(fixture.Group.QueryIndices(true, indices, 1)));
            Expect.Items("0 1", indices.Take(fixture.Group.QueryIndices(0, indices, 0)));
            Expect.Items("", indices.Take(fixture.Group.QueryIndices(false, 1, indices, 2)));
            Expect.Items("4", indices.Take(fixture.Group.QueryIndices(false, 1, indices, 4)));
        }

        public static void ACountOfZeroResetsState()
        {
            using var fixture = new GroupFixture(5, 20);
            fixture.RunFrame();
            fixture.Group.SetBoundingSphereCount(0);
            fixture.Group.SetBoundingSphereCount(2);
            fixture.ExpectFrame("0+0 1+1");
        }

        public static void ErasingInTheCallbackRenumbersLaterEvents()
        {
            using var fixture = new GroupFixture(-5, 5, -6, 20);
            string[] names = { "a", "b", "c", "d" };
            int count = names.Length;
            void EraseIfInvisible(CullingGroupEvent e)
            {
                if (!e.isVisible)
                {
                    fixture.Group.EraseSwapBack(e.index);
                    CullingGroup.EraseSwapBack(e.index, names, ref count);
                }
            }
            fixture.Group.onStateChanged += EraseIfInvisible;
            fixture.ExpectFrame("0-0 1+0 2-0 0+1");
            Expect.Items("d b", names.Take(count));
            fixture.ExpectFrame("");
        }

        public static void CallbacksMayThrowOrDispose()
        {
            using var fixture = new GroupFixture(5, 5, 5);
            CullingGroup group = fixture.Group;
            group.onStateChanged += e => (e.index == 1 ? group : throw new InvalidOperationException()).Dispose();
            fixture.ExpectFrame("0+0 1+0");
            ExpectLogged("Operation is not valid");
            Expect.Throws<ObjectDisposedException>(() => fixture.Group.IsVisible(0));
        }

        public static void OccludersHideFromTheirFront()
        {
            using var fixture = new GroupFixture(5, 40);
            using var occluders = new Occluders();
            MeshFilter wall = Add<MeshFilter>(z: 20);
            wall.sharedMesh = CreateWall();
            OccluderId id = occluders.Add(wall);
            fixture.Group.occluders = occluders;
            fixture.ExpectFrame("0+0 1-1");
            occluders.SetEnabled(id, false);
            fixture.ExpectFrame("1+1");
        }

        public static void FramesDoNotAllocateAndEndOnQuitting()
        {
            using var fixture = new GroupFixture(5);
            void RunFrame()
            {
                fixture.Spheres[0].position.z *= -1;
                Expect.Equal(1, fixture.RunFrame().Count);
            }
            Expect.NoAllocation(RunFrame);
            Application.Quit();
            fixture.Spheres[0].position.z *= -1;
            fixture.ExpectFrame("");
        }

        public static void EqualDistancesMakeEmptyBands()
        {
            using var fixture = new GroupFixture(5, 20, 60);
            fixture.Group.SetBoundingDistances(new float[] { 50, 50 });
            fixture.ExpectFrame("0+0 1+0 2-2");
            fixture.Group.SetBoundingDistances(new float[] { 50, 50, 50 });
            fixture.ExpectFrame("2-3");
            const float Infinity = float.PositiveInfinity;
            float[] distances = { 0, 0, 10, 10, Infinity, Infinity }, hysteresis = { 0, 0, 3, 0, 0, 0 };
            fixture.Group.SetBoundingDistances(distances, hysteresis);
            fixture.ExpectFrame("0+2 1+4 2+4");
            fixture.Spheres[0].position.z = 13;
            fixture.ExpectFrame("");
            var indices = new int[3];
            Expect.Items("1 2", indices.Take(fixture.Group.QueryIndices(4, indices, 0)));
            Expect.Items("", indices.Take(fixture.Group.QueryIndices(3, indices, 0)));
            Expect.NoAllocation(() => fixture.Group.SetBoundingDistances(distances, hysteresis));
        }

        public static void InvalidDistancesAreRejectedAndChangeNothing()
        {
            using var fixture = new GroupFixture(20);
            Result GetError(float[] distances) =>
                Expect.Throws<HeedException>(() => fixture.Group.SetBoundingDistances(distances)).Result;
            Expect.Equal(Result.ThresholdOrder, GetError(new float[] { 50, 50, 10 }));
            var error = Expect.Throws<HeedException>(
                () => fixture.Group.SetBoundingDistances(new float[] { 5, 5, 50, 50, 10 }));
            Expect.True(error.ElementIndex == 4 && error.Message.StartsWith("distances[4]: "));
            Expect.Equal(Result.TooManyThresholds, GetError(new float[127]));
            Expect.Throws<ArgumentException>(() => fixture.Group.SetBoundingDistances(new float[2], new float[1]));
            fixture.ExpectFrame("0+1");
            fixture.Group.SetBoundingDistances(null);
            fixture.ExpectFrame("0+0");
        }

        public static void QueriesAgreeWithIsVisibleOnNewSpheres()
        {
            foreach (bool startInvisible in new[] { false, true })
            {
                using var fixture = new GroupFixture(5, -5);
                fixture.Group.spheresStartInvisible = startInvisible;
                var indices = new int[2];
                string Query(bool visible) =>
                    string.Join(" ", indices.Take(fixture.Group.QueryIndices(visible, 0, indices, 0)));
                Expect.Equal((!startInvisible, 0), (fixture.Group.IsVisible(1), fixture.Group.GetDistance(1)));
                Expect.Equal(("0 1", ""), (Query(!startInvisible), Query(startInvisible)));
                fixture.Group.SetBoundingSphereCount(1);
                fixture.RunFrame();
                fixture.Group.SetBoundingSphereCount(2);
                Expect.Equal(startInvisible ? ("0", "1") : ("0 1", ""), (Query(true), Query(false)));
            }
        }

        public static void WithoutSpheresStartInvisibleAFirstEventComesFromBand127()
        {
            using var fixture = new GroupFixture(-5);
            CullingGroupEvent first = fixture.RunFrame().Single();
            Expect.Equal((127, false, false), (first.previousDistance, first.wasVisible, first.hasBecomeInvisible));
        }

        public static void ByDefaultEventsAloneGiveCounts()
        {
            using var fixture = GroupFixture.CreateDefault(5, -5, 20, -20, 60);
            int[] perBand = { 5, 0, 0 };
            bool[] isVisible = Enumerable.Range(0, 5).Select(fixture.Group.IsVisible).ToArray();
            fixture.Group.onStateChanged += e =>
            {
                perBand[e.previousDistance]--;
                perBand[e.currentDistance]++;
                isVisible[e.index] ^= e.hasBecomeVisible || e.hasBecomeInvisible;
            };
            fixture.ExpectFrame("0+0 2+1 3-1 4-2");
            Expect.Items("2 2 1", perBand);
            Expect.Items("True False True False False", isVisible);
        }

        public static void LoweringTheCountInTheCallbackDropsThoseEvents()
        {
            using var fixture = new GroupFixture(5, 6, 7);
            fixture.Group.onStateChanged += e => fixture.Group.SetBoundingSphereCount(2);
            fixture.ExpectFrame("0+0 1+0");
        }

        public static void EventsAndStatesAgreeThroughRandomEdits()
        {
            ExpectAgreementThroughRandomEdits(startInvisible: true);
            ExpectAgreementThroughRandomEdits(startInvisible: false);
        }

        private static void ExpectAgreementThroughRandomEdits(bool startInvisible)
        {
            using var fixture = new GroupFixture(new float[40]);
            fixture.Group.spheresStartInvisible = startInvisible;
            var random = new Random(1);
            var reported = new (bool, int)?[40];
            int count = reported.Length;
            void EditRandomly()
            {
                if (count > 0 && random.Next(4) > 0)
                {
                    int index = random.Next(count);
                    fixture.Group.EraseSwapBack(index);
                    CullingGroup.EraseSwapBack(index, reported, ref count);
                }
                else
                {
                    count = Math.Clamp(count + random.Next(-3, 12), 0, reported.Length);
                    fixture.Group.SetBoundingSphereCount(count);
                }
                Array.Clear(reported, count, reported.Length - count);
            }
            fixture.Group.onStateChanged += e =>
            {
                (bool, int) previous = reported[e.index] ?? (false, startInvisible ? 0 : 127);
                Expect.Equal(previous, (e.wasVisible, e.previousDistance));
                reported[e.index] = (e.isVisible, e.currentDistance);
                Expect.Equal(reported[e.index], (fixture.Group.IsVisible(e.index), fixture.Group.GetDistance(e.index)));
                if (random.Next(6) == 0)
                {
                    EditRandomly();
                }
            };
            void ExpectQueriesToAgree()
            {
                var indices = new int[random.Next(50)];
                (int first, int band, bool visible) = (random.Next(10), random.Next(3), random.Next(2) == 0);
                IEnumerable<int> expected = Enumerable.Range(first, indices.Length)
                    .Where(i => i < count && fixture.Group.IsVisible(i) == visible)
                    .Where(i => fixture.Group.GetDistance(i) == band);
                int matchCount = fixture.Group.QueryIndices(visible, band, indices, first);
                Expect.Items(string.Join(" ", expected), indices.Take(matchCount));
            }
            Camera.main.stereoSeparation = 20;
            for (int frame = 0; frame < 500; frame++)
            {
                Camera.main.stereoEnabled = random.Next(3) == 0;
                fixture.Spheres[random.Next(40)].position = new Vector3(random.Next(-30, 30), 0, random.Next(-10, 60));
                EditRandomly();
                EditRandomly();
                ExpectQueriesToAgree();
                fixture.RunFrame();
                ExpectQueriesToAgree();
                for (int i = 0; i < count; i++)
                {
                    (bool, int) expected = reported[i] ?? (!startInvisible, 0);
                    Expect.Equal(expected, (fixture.Group.IsVisible(i), fixture.Group.GetDistance(i)));
                }
            }
        }
    }
}
