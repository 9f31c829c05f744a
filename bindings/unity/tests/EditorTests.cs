using System;
using System.IO;
using System.Linq;
using System.Text.RegularExpressions;
using Heed.Unity;
using Unity.Collections;
using Unity.Collections.LowLevel.Unsafe;
using UnityEngine;
using static Heed.Tests.Stage;

namespace Heed.Tests
{
    /// <summary>The editor's messages, the samples, and the code in the manual.</summary>
    internal static class EditorTests
    {
        public static void AddingAComponentInitializesItsFields()
        {
            using var engine = new Engine();
            HeedAgent agent = Add<HeedAgent>(10);
            GameObject prefab = agent.gameObject;
            prefab.transform.localScale = Vector3.one * 2;
            prefab.AddComponent<Renderer>().bounds = new Bounds(new Vector3(0, 2, 10), new Vector3(6, 8, 0));
            prefab.AddComponent<Renderer>();
            Animator animator = prefab.AddComponent<Animator>();
            Mesh mesh = prefab.AddComponent<MeshFilter>().sharedMesh = CreateWall();
            HeedOccluder occluder = prefab.AddComponent<HeedOccluder>();
            Engine.Send(agent, "Reset");
            Engine.Send(occluder, "Reset");
            Expect.Equal((new Vector3(0, 1, 0), 2.5), (agent.center, Math.Round(agent.radius, 3)));
            Expect.True(agent.animator == animator && occluder.mesh == mesh);
        }

        public static void AnAgentAddedAtRunTimeEnclosesItsRenderers()
        {
            using var engine = new Engine();
            Renderer renderer = Add<Renderer>(-5);
            renderer.bounds = new Bounds(new Vector3(0, 0, -5), Vector3.one * 20);
            HeedAgent agent = renderer.gameObject.AddComponent<HeedAgent>();
            ExpectTiers("0", agent);
            agent.radius = 2;
            ExpectTiers("3", agent);
        }

        public static void GizmosShowBandsAndBounds()
        {
            using var engine = new Engine();
            Move(Camera.main, 1);
            HeedAgent agent = Add<HeedAgent>(10);
            agent.transform.localScale = new Vector3(1, 3, 1);
            HeedOccluder box = Add<HeedOccluder>(20), wall = Add<HeedOccluder>(30);
            box.box = new Bounds(new Vector3(0, 0, 1), Vector3.one * 4);
            wall.mesh = CreateWall();
            foreach (Component component in new Component[] { box, wall, Add<HeedManager>(), agent })
            {
                Engine.Send(component, "OnDrawGizmosSelected");
            }
            Expect.Items("cube:4@21 mesh:3@30 sphere:20@1 sphere:50@1 sphere:3@10", Gizmos.Drawn);
        }

        public static void TheCrowdSampleShowsEveryTier()
        {
            using var engine = new Engine();
            Camera.main.transform.position = new Vector3(0, 1, -10);
            Engine.Send(Add<CrowdSample>(), "Start");
            int CountWalkers(Color color) =>
                Engine.Objects.Count(walker => color.Equals(walker.GetComponent<Renderer>()?.material.color));
            Engine.RunFrames(2);
            int[] counts = new[] { Color.green, Color.yellow, Color.red, Color.gray }.Select(CountWalkers).ToArray();
            Expect.True(counts.Min() > 0 && counts.Sum() == 1000);
            SetOcclusionCulling(false);
            Engine.RunFrames();
            Expect.True(CountWalkers(Color.gray) < counts[3] - 50);
        }

        public static void TheCharactersSampleThrottlesEachCopy()
        {
            using var engine = new Engine();
            CharactersSample sample = Add<CharactersSample>();
            sample.character = Add<Animator>(5);
            sample.character.runtimeAnimatorController = new RuntimeAnimatorController();
            sample.nearBehaviours = new Behaviour[] { sample.character.gameObject.AddComponent<IkScript>() };
            Engine.Send(sample, "Start");
            Engine.RunFrames(64);
            HeedAgent[] agents = Engine.Objects.SelectMany(copy => copy.Components.OfType<HeedAgent>()).ToArray();
            Expect.Equal((201, 4), (agents.Length, agents.Select(agent => agent.tier).Distinct().Count()));
            foreach (HeedAgent agent in agents)
            {
                Animator animator = agent.gameObject.GetComponent<Animator>();
                Expect.Equal(agent.tier == 0, agent.gameObject.GetComponent<IkScript>().enabled);
                Expect.Equal(agent.tier == 0, animator.ManualStepCount == 0);
                Expect.True(animator.SecondsPlayed > 0.75);
            }
        }

        // Unity attaches a component only if its file has its name.
        public static void ComponentsAndSamplesAreWhereUnityLooks()
        {
            string package = FindPackageDirectory();
            string[] files = Directory.GetFiles(package, "*.cs", SearchOption.AllDirectories);
            Type[] components = typeof(HeedAgent).Assembly.GetTypes()
                .Where(type => type.IsSubclassOf(typeof(MonoBehaviour)) && type.Namespace is null or "Heed.Unity")
                .ToArray();
            Expect.Equal(5, components.Length);
            foreach (Type component in components)
            {
                string file = files.Single(path => Path.GetFileName(path) == component.Name + ".cs");
                Expect.True(File.ReadAllText(file).Contains($"class {component.Name} : MonoBehaviour"));
            }
            string manifest = File.ReadAllText(Path.Combine(package, "package.json"));
            var listedNames = Regex.Matches(manifest, "\"Samples~/(.*)\"").Select(match => match.Groups[1].Value);
            var directoryNames = Directory.GetDirectories(Path.Combine(package, "Samples~")).Select(Path.GetFileName);
            Expect.Items(string.Join(" ", listedNames.OrderBy(name => name)), directoryNames.OrderBy(name => name));
        }

        public static unsafe void ANativeArrayIsReadWithoutCopying()
        {
            using var engine = new Engine();
            using var group = new Group();
            Camera camera = Camera.main;
            var spheres = new NativeArray<BoundingSphere>(new BoundingSphere[2], Allocator.Persistent);
            void RunFrame()
            {
                // As in docs/unity.md.
                View view = View.FromMatrix(
                    Layout.AsMatrix(camera.cullingMatrix), DepthRange.MinusOneToOne,
                    Layout.AsVector3(camera.transform.position));
                var span = new ReadOnlySpan<BoundingSphere>(spheres.GetUnsafeReadOnlyPtr(), spheres.Length);
                group.Update(view, Strided<Sphere>.Cast(span));
            }
            RunFrame();
            spheres[1] = new BoundingSphere(new Vector3(0, 0, 5), 1);
            Expect.NoAllocation(RunFrame);
            Expect.Equal((false, true), (group.IsVisible(0), group.IsVisible(1)));
            spheres.Dispose();
        }

        private static string FindPackageDirectory()
        {
            var directory = new DirectoryInfo(AppContext.BaseDirectory);
            while (!Directory.Exists(Path.Combine(directory.FullName, "unity", "package")))
            {
                directory = directory.Parent ?? throw new DirectoryNotFoundException("The tests run within bindings/.");
            }
            return Path.Combine(directory.FullName, "unity", "package");
        }
    }
}
