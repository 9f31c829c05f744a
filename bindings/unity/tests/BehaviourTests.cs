using System;
using System.Linq;
using Heed.Unity;
using UnityEngine;
using static Heed.Tests.Stage;
using Object = UnityEngine.Object;

namespace Heed.Tests
{
    internal sealed class IkScript : MonoBehaviour
    {
        internal Action? OnDisabled;

        private void OnDisable() => OnDisabled?.Invoke();
    }

    /// <summary>An agent's list of behaviours by tier.</summary>
    internal static class BehaviourTests
    {
        public static void EachRunsUpToItsTierAndWhileTheAgentIsDisabled()
        {
            using var engine = new Engine();
            HeedAgent agent = Add<HeedAgent>();
            IkScript[] scripts = AddScripts(agent, 0, 2, 0);
            Object.DestroyImmediate(scripts[2]);
            foreach ((float z, string expected) in new[]
            {
                (30, "False True"), (5, "True True"), (100, "False True"), (-5, "False False"),
            })
            {
                Move(agent, z);
                Engine.RunFrames(Settle);
                Expect.Items(expected, scripts.Take(2).Select(script => script.enabled));
            }
            agent.enabled = false;
            Expect.True(scripts[0].enabled && scripts[1].enabled);
        }

        public static void ACloneOfAFarAgentRunsThemWhenNear()
        {
            using var engine = new Engine();
            HeedAgent agent = Add<HeedAgent>(100);
            IkScript original = AddScripts(agent, 0)[0];
            Engine.RunFrames();
            IkScript clone = Object.Instantiate(agent.gameObject).GetComponent<IkScript>();
            Move(clone, 5);
            Engine.RunFrames();
            Expect.Equal((false, true), (original.enabled, clone.enabled));
        }

        public static void ABehaviourMayDeactivateItsAgent()
        {
            using var engine = new Engine();
            HeedAgent agent = Add<HeedAgent>(100);
            AddScripts(agent, 0)[0].OnDisabled = () => agent.gameObject.SetActive(false);
            var tiers = RecordTiers(agent);
            ExpectTiers("0", agent);
            Expect.Items("", tiers);
        }

        private static IkScript[] AddScripts(HeedAgent agent, params int[] maxTiers)
        {
            IkScript[] scripts = Array.ConvertAll(maxTiers, _ => agent.gameObject.AddComponent<IkScript>());
            agent.behaviours = scripts.Zip(maxTiers, (script, tier) => new HeedTierBehaviour(script, tier)).ToArray();
            return scripts;
        }
    }
}
