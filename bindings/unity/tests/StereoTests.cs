using Heed.Unity;
using UnityEngine;
using static Heed.Tests.Stage;

namespace Heed.Tests
{
    /// <summary>The eyes are 10 m apart, so that each sees much that neither the other nor the middle does.</summary>
    internal static class StereoTests
    {
        public static void AGroupKeepsWhatEitherEyeSees()
        {
            using var fixture = new GroupFixture(5, 5, 5, 60);
            (fixture.Spheres[0].position.x, fixture.Spheres[1].position.x, fixture.Spheres[2].position.x) = (-7, 7, 20);
            fixture.ExpectFrame("0-0 1-0 2-1 3-2");
            EnableStereo();
            fixture.ExpectFrame("0+0 1+0");
            (fixture.Spheres[0].position.x, fixture.Spheres[1].position.x) = (7, -7);
            fixture.ExpectFrame("");
            Camera.main.stereoEnabled = false;
            fixture.ExpectFrame("0-0 1-0");
            fixture.Group.SetBoundingSpheres(null);
            EnableStereo();
            fixture.ExpectFrame("");
        }

        public static void AGroupsOccludersMustHideFromBothEyes()
        {
            using var fixture = new GroupFixture(40, 40, 40);
            using var occluders = new Occluders();
            (fixture.Spheres[0].position.x, fixture.Spheres[2].position.x) = (-9, 9);
            occluders.Add(OccluderBounds, Matrix4x4.identity);
            fixture.Group.occluders = occluders;
            fixture.ExpectFrame("0-1 1-1 2-1");
            EnableStereo();
            fixture.ExpectFrame("0+1 2+1");
            Expect.NoAllocation(() => Engine.RunFrames());
        }

        public static void AgentsKeepWhatEitherEyeSees()
        {
            using var engine = new Engine();
            Add<HeedOccluder>().box = OccluderBounds;
            HeedAgent[] agents =
            {
                Add<HeedAgent>(5, x: -7), Add<HeedAgent>(5, x: 7),
                Add<HeedAgent>(40, x: -9), Add<HeedAgent>(40), Add<HeedAgent>(40, x: 9),
            };
            ExpectTiers("3 3 3 3 3", agents);
            EnableStereo();
            ExpectTiers("0 0 1 3 1", agents);
            Camera.main.stereoEnabled = false;
            ExpectTiers("3 3 3 3 3", agents);
        }

        public static void NothingIsCulledUntilTheHeadsetIsReady()
        {
            using var fixture = new GroupFixture(40, -5, 60);
            using var occluders = new Occluders();
            occluders.Add(OccluderBounds, Matrix4x4.identity);
            fixture.Group.occluders = occluders;
            Add<HeedOccluder>().box = OccluderBounds;
            HeedAgent[] agents = AddAgents(40, -5);
            EnableStereo();
            Camera.main.IsHeadsetReady = false;
            fixture.ExpectFrame("0+1 1+0 2-2");
            ExpectTiers("1 0", agents);
        }

        private static Bounds OccluderBounds => new(new Vector3(0, 0, 20), new Vector3(12, 12, 1));

        private static void EnableStereo() => (Camera.main.stereoEnabled, Camera.main.stereoSeparation) = (true, 10);
    }
}
