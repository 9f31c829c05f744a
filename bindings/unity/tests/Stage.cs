using System.Collections.Generic;
using System.Linq;
using Heed.Unity;
using UnityEngine;

namespace Heed.Tests
{
    /// <summary>Adds objects in front of the main camera, which looks along +Z from the origin.</summary>
    internal static class Stage
    {
        /// <summary>Enough frames for any demotion to have waited out its dwell.</summary>
        public const int Settle = 20;

        public static T Add<T>(float z = 0, float x = 0) where T : Component
        {
            var gameObject = new GameObject();
            gameObject.transform.position = new Vector3(x, 0, z);
            return gameObject.AddComponent<T>();
        }

        public static HeedAgent[] AddAgents(params float[] depths) => depths.Select(z => Add<HeedAgent>(z)).ToArray();

        public static Animator AddAnimator(HeedAgent agent)
        {
            agent.animator = agent.gameObject.AddComponent<Animator>();
            agent.animator.runtimeAnimatorController = new RuntimeAnimatorController();
            return agent.animator;
        }

#pragma warning disable CS0618
        public static void SetOcclusionCulling(bool isEnabled) => Camera.main.useOcclusionCulling = isEnabled;
#pragma warning restore CS0618

        public static void Move(Component component, float z) => component.transform.position = new Vector3(0, 0, z);

        /// <summary>A large triangle that faces the camera.</summary>
        public static Mesh CreateWall() => new()
        {
            vertices = new[] { new Vector3(-90, -90, 0), new Vector3(0, 90, 0), new Vector3(90, -90, 0) },
            triangles = new[] { 0, 1, 2 },
        };

        public static List<int> RecordTiers(HeedAgent agent)
        {
            var tiers = new List<int>();
            agent.onTierChanged.AddListener(tiers.Add);
            return tiers;
        }

        public static void ExpectTiers(string tiers, params HeedAgent[] agents)
        {
            Engine.RunFrames(Settle);
            Expect.Items(tiers, agents.Select(agent => agent.tier));
        }

        /// <summary>Consumes the only exception that has been logged.</summary>
        public static void ExpectLogged(string expectedText)
        {
            string message = Debug.Logged.Single().Message;
            Debug.Logged.Clear();
            Expect.Equal(expectedText, message.Contains(expectedText) ? expectedText : message);
        }
    }
}
