using System;
using Heed.Unity;
using UnityEngine;
using UnityEngine.Playables;
using static Heed.Tests.Stage;
using Object = UnityEngine.Object;

namespace Heed.Tests
{
    internal static class AnimatorTests
    {
        public static void UnityStepsTheNearestAndHeedTheOthers()
        {
            using var engine = new Engine();
            Animator near = AddAnimator(Add<HeedAgent>(5)), far = AddAnimator(Add<HeedAgent>(100));
            Engine.RunFrames(65);
            // The far one also has a step in its first frame, as it comes into sight.
            Expect.Equal((true, 0), (near.enabled, near.ManualStepCount));
            Expect.Equal((true, 17), (far.enabled, far.ManualStepCount));
            Expect.True(GraphThrottle.IsAutomatic(near.playableGraph) && !GraphThrottle.IsAutomatic(far.playableGraph));
        }

        public static void EverySecondIsPlayedOnceWhateverTheTiersAndTimeScale()
        {
            foreach (AnimatorUpdateMode mode in new[] { AnimatorUpdateMode.Normal, AnimatorUpdateMode.UnscaledTime })
            {
                using var engine = new Engine();
                var random = new Random(2);
                HeedAgent agent = Add<HeedAgent>();
                Animator animator = AddAnimator(agent);
                animator.updateMode = mode;
                double GetTime() => mode == AnimatorUpdateMode.Normal ? Time.timeAsDouble : Time.unscaledTimeAsDouble;
                agent.onTick.AddListener(_ => Expect.Equal(GetTime(), animator.SecondsPlayed));
                for (int interval = 0; interval < 200; interval++)
                {
                    Move(agent, random.Next(-40, 90));
                    Time.timeScale = random.Next(5) / 2f;
                    agent.enabled = random.Next(8) > 0;
                    Engine.RunFrames(random.Next(1, 30));
                }
                agent.enabled = false;
                Expect.Equal((true, GetTime()), (animator.enabled, animator.SecondsPlayed));
                Expect.True(animator.ManualStepCount > 200);
            }
        }

        public static void AnAgentThatBecomesVisibleIsPosedInThatFrame()
        {
            using var engine = new Engine();
            HeedAgent agent = Add<HeedAgent>(-100);
            Animator animator = AddAnimator(agent);
            Add<HeedManager>().hiddenPeriod = 1000;
            Engine.RunFrames(Settle);
            Expect.True(animator.SecondsPlayed < Time.timeAsDouble);
            Move(agent, 100);
            Engine.RunFrames();
            Expect.Equal((2, Time.timeAsDouble), (agent.tier, animator.SecondsPlayed));
        }

        public static void EachDrawnPoseHasIkExactlyOnce()
        {
            foreach (int hiddenPeriod in new[] { 0, 1, 16 })
            {
                using var engine = new Engine();
                var random = new Random(hiddenPeriod);
                HeedManager manager = Add<HeedManager>();
                manager.hiddenPeriod = hiddenPeriod;
                HeedAgent agent = Add<HeedAgent>(5);
                Animator animator = AddAnimator(agent);
                int ikCount = 0;
                animator.OnStep = _ => ikCount = 0;
                agent.onTick.AddListener(_ => ikCount++);
                for (int frame = 0; frame < 5000; frame++)
                {
                    Engine.RunFrames();
                    Expect.Equal((frame, 1), (frame, agent.tier < 3 ? ikCount : 1));
                    switch (random.Next(40))
                    {
                        case 0 or 1 or 2: Move(agent, random.Next(-40, 90)); break;
                        case 3: Time.timeScale = random.Next(3); break;
                        case 4: manager.tiers[random.Next(3)].period = random.Next(1, 5); break;
                        case 5: animator.runtimeAnimatorController = new RuntimeAnimatorController(); break;
                    }
                }
            }
        }

        public static void ACloneOfAThrottledAgentIsIndependent()
        {
            using var engine = new Engine();
            HeedAgent agent = Add<HeedAgent>(100);
            AddAnimator(agent).cullingMode = AnimatorCullingMode.CullUpdateTransforms;
            Engine.RunFrames(Settle);
            Animator clone = Object.Instantiate(agent.gameObject).GetComponent<Animator>();
            Move(clone, 5);
            Engine.RunFrames(64);
            Expect.Equal((1.0, AnimatorCullingMode.CullUpdateTransforms), (clone.SecondsPlayed, clone.cullingMode));
        }

        public static void ACulledAnimatorIsPosedBeforeUnityFindsItVisible()
        {
            foreach ((AnimatorCullingMode mode, bool playsOffScreen) in new[]
            {
                (AnimatorCullingMode.CullUpdateTransforms, true), (AnimatorCullingMode.CullCompletely, false),
            })
            {
                using var engine = new Engine();
                HeedAgent agent = Add<HeedAgent>(-100);
                Animator animator = AddAnimator(agent);
                (animator.cullingMode, animator.AreRenderersVisible) = (mode, false);
                Engine.RunFrames(64);
                Expect.Equal((playsOffScreen, 0.0), (animator.SecondsPlayed > 0.75, animator.PoseSeconds));
                // The sphere is in view and the renderers are not yet, so any frame may be the first to draw them.
                Move(agent, 100);
                for (int frame = 0; frame < 12; frame++)
                {
                    Engine.RunFrames();
                    Expect.True(animator.PoseSeconds > 0 && animator.PoseSeconds == animator.SecondsPlayed);
                    Expect.Equal(mode, animator.cullingMode);
                }
            }
        }

        public static void DisablingAThrottledAnimatorStopsItUntilItIsEnabled()
        {
            foreach (bool manualModeStops in new[] { false, true })
            {
                using var engine = new Engine();
                PlayableGraph.ManualModeStops = manualModeStops;
                HeedAgent agent = Add<HeedAgent>(100);
                Animator animator = AddAnimator(agent);
                Engine.RunFrames(Settle);
                (animator.enabled, animator.SecondsPlayed) = (false, 0);
                Engine.RunFrames(Settle);
                Move(agent, 5);
                Engine.RunFrames(Settle);
                Expect.Equal((false, 0.0), (animator.enabled, animator.SecondsPlayed));
                animator.enabled = true;
                Engine.RunFrames(64);
                Expect.Equal(1.0, animator.SecondsPlayed);
            }
        }

        public static void APeriodOfZeroPausesAndDropsTheTime()
        {
            using var engine = new Engine();
            HeedAgent agent = Add<HeedAgent>(-5);
            Animator animator = AddAnimator(agent);
            HeedManager manager = Add<HeedManager>();
            manager.hiddenPeriod = 0;
            float ticked = 0;
            agent.onTick.AddListener(elapsed => ticked += elapsed);
            Engine.RunFrames(100);
            manager.hiddenPeriod = 1;
            Engine.RunFrames(3);
            Expect.Equal((true, 3.0 / 64, 2f / 64), (animator.enabled, animator.SecondsPlayed, ticked));
        }

        public static void DisabledAndPhysicsAnimatorsAreNotThrottled()
        {
            using var engine = new Engine();
            HeedAgent[] agents = AddAgents(100, 100, 100);
            Animator disabled = AddAnimator(agents[0]), physical = AddAnimator(agents[1]);
            Animator released = AddAnimator(agents[2]);
            disabled.enabled = false;
            physical.updateMode = AnimatorUpdateMode.Fixed;
            Engine.RunFrames(64);
            agents[2].animator = null;
            released.enabled = false;
            Array.ForEach(agents, agent => Move(agent, 5));
            Engine.RunFrames(64);
            Expect.Equal((false, 0.0), (disabled.enabled, disabled.SecondsPlayed));
            Expect.Equal((true, 0), (physical.enabled, physical.ManualStepCount));
            Expect.Equal((false, 1.0), (released.enabled, released.SecondsPlayed));
        }

        public static void DeactivatingAnAgentReleasesItsAnimator()
        {
            using var engine = new Engine();
            HeedAgent agent = Add<HeedAgent>(-5);
            Animator animator = AddAnimator(agent);
            Engine.RunFrames(Settle);
            agent.gameObject.SetActive(false);
            Expect.True(animator.enabled);
            Engine.RunFrames(100);
            animator.SecondsPlayed = 0;
            agent.gameObject.SetActive(true);
            Engine.RunFrames(64);
            agent.enabled = false;
            Expect.Equal(1.0, animator.SecondsPlayed);
        }

        public static void AStepMayDestroyTheAgentOrTheAnimator()
        {
            using var engine = new Engine();
            HeedAgent[] agents = AddAgents(100, 100);
            Animator destroyed = AddAnimator(agents[0]), removed = AddAnimator(agents[1]);
            Engine.RunFrames(Settle);
            destroyed.OnStep = _ => Object.DestroyImmediate(destroyed.gameObject);
            Object.DestroyImmediate(removed);
            var ticks = new int[2];
            agents[0].onTick.AddListener(_ => ticks[0]++);
            agents[1].onTick.AddListener(_ => ticks[1]++);
            Engine.RunFrames(8);
            Expect.Items("0 2", ticks);
        }
    }
}
