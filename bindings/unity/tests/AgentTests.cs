using System;
using System.Collections.Generic;
using System.Linq;
using Heed.Unity;
using UnityEngine;
using static Heed.Tests.Stage;
using Object = UnityEngine.Object;

namespace Heed.Tests
{
    internal static class AgentTests
    {
        public static void WithNoManagerEachGetsAFirstTierAndTicksAtItsRate()
        {
            using var engine = new Engine();
            HeedAgent[] agents = AddAgents(5, 30, 500, -5);
            List<int>[] tiers = agents.Select(RecordTiers).ToArray();
            List<float>[] ticks = agents.Select(_ => new List<float>()).ToArray();
            Engine.RunFrames();
            Expect.Items("0 1 2 3", tiers.Select(reported => reported.Single()));
            Engine.RunFrames(32);
            for (int i = 0; i < agents.Length; i++)
            {
                agents[i].onTick.AddListener(ticks[i].Add);
            }
            Engine.RunFrames(64);
            Expect.Items("64 32 16 4", ticks.Select(elapsed => elapsed.Count));
            Expect.Items("1 1 1 1", ticks.Select(elapsed => elapsed.Sum()));
            Expect.Items("1 1 1 1", tiers.Select(reported => reported.Count));
        }

        public static void TicksComeBeforeLateUpdateAndTiersAfterIt()
        {
            using var engine = new Engine();
            HeedAgent agent = Add<HeedAgent>(5);
            Engine.RunFrames(Settle);
            var order = new List<string>();
            agent.onTick.AddListener(_ => order.Add("tick"));
            agent.onTierChanged.AddListener(tier => order.Add($"tier{tier}"));
            Engine.LateUpdate = () =>
            {
                order.Add("late");
                Move(Camera.main, 50);
            };
            Engine.RunFrames();
            Expect.Items("tick late tier3", order);
        }

        public static void BoundsFollowTheScaleAndInvalidOnesStayVisible()
        {
            using var engine = new Engine();
            HeedAgent[] agents = AddAgents(-5, -5, -5, -5, float.NaN);
            agents[1].transform.localScale = new Vector3(1, 1, -8);
            agents[2].transform.localScale = new Vector3(2, 2, 2);
            agents[2].center = new Vector3(0, 0, 20);
            agents[3].radius = -8;
            ExpectTiers("3 0 1 0 0", agents);
        }

        public static void APooledAgentIsReset()
        {
            using var engine = new Engine();
            HeedAgent agent = Add<HeedAgent>(30);
            List<int> tiers = RecordTiers(agent);
            var ticks = new List<float>();
            agent.onTick.AddListener(ticks.Add);
            ExpectTiers("1", agent);
            agent.gameObject.SetActive(false);
            ticks.Clear();
            ExpectTiers("0", agent);
            Expect.Items("", ticks);
            agent.gameObject.SetActive(true);
            ExpectTiers("1", agent);
            Expect.Items("1 1", tiers);
            Expect.True(ticks.Max() <= 3f / 64);
        }

        public static void CallbacksMayDestroySpawnAndThrow()
        {
            foreach (bool inTick in new[] { false, true })
            {
                using var engine = new Engine();
                HeedAgent[] agents = AddAgents(5, 5, 5);
                HeedAgent[] spawned = Array.Empty<HeedAgent>();
                HeedManager manager = Add<HeedManager>();
                int calls = 0;
                void DestroySpawnAndThrow()
                {
                    calls++;
                    Array.ForEach(agents, agent => Object.DestroyImmediate(agent.gameObject));
                    Object.DestroyImmediate(manager);
                    spawned = AddAgents(Enumerable.Repeat(30f, 100).ToArray());
                    throw new InvalidOperationException("From the game.");
                }
                foreach (HeedAgent agent in agents)
                {
                    if (inTick)
                    {
                        agent.onTick.AddListener(_ => DestroySpawnAndThrow());
                    }
                    else
                    {
                        agent.onTierChanged.AddListener(_ => DestroySpawnAndThrow());
                    }
                }
                Engine.RunFrames(3);
                ExpectLogged("From the game.");
                Expect.Equal((1, 100), (calls, spawned.Count(agent => agent.tier == 1)));
            }
        }

        public static void AgentsFollowTheMainCameraAndKeepTheirTiersWithoutOne()
        {
            using var engine = new Engine();
            HeedAgent[] agents = AddAgents(5, -40);
            ExpectTiers("0 3", agents);
            Camera.Tagged = Add<Camera>(-50);
            ExpectTiers("2 0", agents);
            Move(Camera.main, float.NaN);
            Engine.RunFrames();
            ExpectLogged("finite");
            Expect.Items("0 0", agents.Select(agent => agent.tier));
            Camera.Tagged = Add<Camera>(-50);
            ExpectTiers("2 0", agents);
            Object.DestroyImmediate(Camera.main.gameObject);
            ExpectTiers("2 0", agents);
        }

        public static void TheManagersCamerasCountWhileEnabled()
        {
            using var engine = new Engine();
            HeedAgent[] agents = AddAgents(5, -1990);
            Camera second = Add<Camera>(-2000);
            Add<HeedManager>().cameras = new[] { Camera.main, null, second };
            ExpectTiers("0 0", agents);
            second.enabled = false;
            ExpectTiers("0 3", agents);
        }

        public static void TheLastManagerAppliesAndCanBeRetuned()
        {
            using var engine = new Engine();
            HeedAgent[] agents = AddAgents(5, 8, 30, -5);
            Add<HeedManager>().tiers = new HeedTier[] { new(10, 1, maxAgents: 1), new(10, 2), new(100, 3) };
            ExpectTiers("0 1 2 3", agents);
            HeedManager second = Add<HeedManager>();
            second.tiers = new HeedTier[] { new(6, 1) };
            ExpectTiers("0 1 1 1", agents);
            second.tiers[0].distance = 40;
            ExpectTiers("0 0 0 1", agents);
            second.tiers = Enumerable.Range(1, 6).Select(i => new HeedTier(5 * i, i)).ToArray();
            ExpectTiers("0 1 5 6", agents);
            second.enabled = false;
            ExpectTiers("0 1 2 3", agents);
        }

        public static void InvalidTiersAreLoggedOnceAndChangeNothing()
        {
            using var engine = new Engine();
            HeedAgent[] agents = AddAgents(5, 30);
            HeedManager manager = Add<HeedManager>();
            foreach ((HeedTier[] tiers, string expectedText) in new[]
            {
                (new HeedTier[] { new(50, 1), new(10, 1) }, "tiers[1].distance: expected at least 50, got 10"),
                (new HeedTier[] { new(float.NaN, 1) }, "tiers[0].distance: expected at least 0, got NaN"),
                (new HeedTier[] { new(50, -1) }, "tiers[0]: expected period and maxAgents of at least 0, got -1"),
                (new HeedTier[7], "tiers.Length: expected at most 6, got 7"),
            })
            {
                manager.tiers = tiers;
                ExpectTiers("0 1", agents);
                ExpectLogged(expectedText);
            }
        }

        public static void AnAgentOutlivesItsScene()
        {
            using var engine = new Engine();
            HeedAgent persistentAgent = Add<HeedAgent>(30);
            Add<HeedManager>().tiers[0].distance = 40;
            Add<HeedOccluder>(10).mesh = CreateWall();
            ExpectTiers("3", persistentAgent);
            Engine.Objects.Remove(persistentAgent.gameObject);
            Engine.UnloadScene();
            ExpectTiers("3", persistentAgent);
            Camera.Tagged = Add<Camera>();
            ExpectTiers("1", persistentAgent);
        }

        public static void QuittingLeavesNothingForTheNextPlay()
        {
            for (int play = 0; play < 2; play++)
            {
                using (new Engine())
                {
                    ExpectTiers("1", Add<HeedAgent>(30));
                    Add<HeedManager>().tiers[0].distance = 40;
                    Add<HeedOccluder>(10).mesh = CreateWall();
                    Engine.RunFrames();
                }
                Expect.True(AgentWorld.Current == null && HeedManager.Current is null);
                Expect.Equal(2, UnityEngine.LowLevel.PlayerLoop.Phase.subSystemList.Length);
            }
        }

        public static void FramesDoNotAllocate()
        {
            using var engine = new Engine();
            HeedAgent[] agents = AddAgents(5, 30, 60, -5);
            Array.ForEach(agents, agent => AddAnimator(agent));
            agents[0].AddGraph(GraphTests.CreatePlayingGraph());
            agents[0].behaviours = new HeedTierBehaviour[] { new(Add<Camera>()) };
            HeedManager manager = Add<HeedManager>();
            HeedOccluder door = Add<HeedOccluder>(40);
            door.mesh = CreateWall();
            int frame = 0, changes = 0;
            agents[0].onTierChanged.AddListener(_ => changes++);
            Expect.NoAllocation(() =>
            {
                frame++;
                Move(agents[0], frame % 100 - 30);
                Move(door, 40 + frame % 7);
                manager.tiers[1].distance = 50 + frame / 50;
                Engine.RunFrames();
            });
            Expect.True(changes >= 30);
        }
    }
}
