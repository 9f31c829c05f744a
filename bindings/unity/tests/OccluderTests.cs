using Heed.Unity;
using UnityEngine;
using static Heed.Tests.Stage;

namespace Heed.Tests
{
    internal static class OccluderTests
    {
        public static void AnOccluderFollowsItsTransformLayerAndEnabledFlag()
        {
            using var engine = new Engine();
            HeedAgent[] agents = AddAgents(5, 30);
            HeedOccluder wall = Add<HeedOccluder>(10);
            ExpectTiers("0 1", agents);
            wall.box = new Bounds(Vector3.zero, Vector3.one * 0.1f);
            ExpectTiers("0 1", agents);
            wall.transform.localScale = new Vector3(100, 100, 1);
            ExpectTiers("0 3", agents);
            Move(wall, 2);
            ExpectTiers("3 3", agents);
            Camera.main.cullingMask = 1;
            wall.gameObject.layer = agents[0].gameObject.layer = 31;
            ExpectTiers("0 1", agents);
            Camera.main.cullingMask = -1;
            ExpectTiers("3 3", agents);
            SetOcclusionCulling(false);
            ExpectTiers("0 1", agents);
            SetOcclusionCulling(true);
            wall.enabled = false;
            ExpectTiers("0 1", agents);
            wall.enabled = true;
            ExpectTiers("3 3", agents);
        }

        public static void AnOccluderHidesNothingOnceItsRendererIsDisabled()
        {
            using var engine = new Engine();
            HeedAgent agent = Add<HeedAgent>(30);
            Renderer renderer = Add<Renderer>(10);
            renderer.enabled = false;
            renderer.gameObject.AddComponent<HeedOccluder>().mesh = CreateWall();
            ExpectTiers("3", agent);
            renderer.enabled = true;
            ExpectTiers("3", agent);
            renderer.enabled = false;
            ExpectTiers("1", agent);
            renderer.enabled = true;
            ExpectTiers("3", agent);
        }

        public static void ASharedMeshIsReadOnceAndHidesNothingOnceDestroyed()
        {
            using var engine = new Engine();
            HeedAgent[] agents = AddAgents(15, 30);
            HeedOccluder near = Add<HeedOccluder>(10), far = Add<HeedOccluder>(20);
            Mesh mesh = near.mesh = far.mesh = CreateWall();
            ExpectTiers("3 3", agents);
            near.enabled = false;
            ExpectTiers("0 3", agents);
            Expect.Equal(1, mesh.ReadCount);
            Object.DestroyImmediate(mesh);
            ExpectTiers("0 1", agents);
        }

        public static void ARejectedOccluderIsLoggedOnceAndHidesNothing()
        {
            using var engine = new Engine();
            HeedAgent agent = Add<HeedAgent>(30);
            HeedOccluder wall = Add<HeedOccluder>(10);
            wall.mesh = new Mesh { isReadable = false };
            Engine.RunFrames();
            Move(wall, 11);
            ExpectTiers("1", agent);
            ExpectLogged("Read/Write");
            wall.mesh = CreateWall();
            ExpectTiers("3", agent);
            Move(wall, float.NaN);
            ExpectTiers("1", agent);
            ExpectLogged("finite");
            Move(wall, 10);
            ExpectTiers("3", agent);
        }
    }
}
