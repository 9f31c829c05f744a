#if HEED_ANIMATION_RIGGING
using System;
using System.Collections.Generic;
using Heed.Unity;
using UnityEngine;
using UnityEngine.Animations.Rigging;
using static Heed.Tests.Stage;

namespace Heed.Tests
{
    internal static class RiggingTests
    {
        public static void ARigIsAppliedOnceToEachDrawnPoseThroughRebuilds()
        {
            using var engine = new Engine();
            var random = new Random(4);
            HeedAgent agent = Add<HeedAgent>();
            Animator animator = AddAnimator(agent);
            RigBuilder builder = AddRigBuilder(agent);
            int buildCount = 1;
            for (int frame = 0; frame < 5000; frame++)
            {
                Engine.RunFrames();
                Expect.Equal((frame, 1f), (frame, agent.tier < 3 ? animator.AppliedRigWeight : 1));
                switch (random.Next(40))
                {
                    case 0 or 1 or 2: Move(agent, random.Next(-40, 90)); break;
                    case 3: buildCount += builder.Build() ? 1 : 0; break;
                    case 4: animator.runtimeAnimatorController = new RuntimeAnimatorController(); break;
                }
            }
            Expect.True(builder.BuildCount == buildCount && animator.ManualStepCount > 500);
        }

        public static void ARigIsNotThrottledWithoutTheGraphThatItModifies()
        {
            using var engine = new Engine();
            HeedAgent agent = Add<HeedAgent>(100);
            agent.animator = agent.gameObject.AddComponent<Animator>();
            RigBuilder builder = AddRigBuilder(agent);
            Engine.RunFrames(Settle);
            Expect.True(GraphThrottle.IsAutomatic(builder.graph));
            var graph = GraphTests.CreatePlayingGraph();
            agent.AddGraph(graph);
            Engine.RunFrames(4);
            Expect.True(!GraphThrottle.IsAutomatic(builder.graph));
            graph.Destroy();
            Engine.RunFrames(4);
            Expect.True(GraphThrottle.IsAutomatic(builder.graph));
        }

        public static void AWeightFadesInViewAndJumpsOutOfView()
        {
            using var engine = new Engine();
            HeedAgent agent = Add<HeedAgent>(30);
            Animator animator = AddAnimator(agent);
            RigBuilder builder = AddRigBuilder(agent);
            Rig rig = agent.gameObject.GetComponent<Rig>();
            agent.behaviours = new HeedTierBehaviour[] { new(rig) };
            agent.rigFadeSeconds = 4f / 64;
            List<float> RecordWeights(float z, int frameCount)
            {
                var weights = new List<float>();
                Move(agent, z);
                for (int frame = 0; frame < frameCount; frame++)
                {
                    Engine.RunFrames();
                    weights.Add(4 * animator.AppliedRigWeight);
                }
                return weights;
            }
            Expect.Items("0 0", RecordWeights(30, 2));
            Time.timeScale = 0;
            Expect.Items("0 1 1 2 3 4 4", RecordWeights(5, 7));
            Engine.RunFrames(Settle);
            List<float> fadeOut = RecordWeights(30, 8);
            Expect.True(fadeOut[0] == 4 && fadeOut.Exists(weight => weight is > 0 and < 4) && fadeOut[7] == 0);
            RecordWeights(-5, Settle);
            Expect.Items("4 4", RecordWeights(5, 2));
            Expect.Equal((true, 1), (rig.enabled, builder.BuildCount));
            int frameIndex = 0;
            Expect.NoAllocation(() =>
            {
                Move(agent, frameIndex++ % 100 - 30);
                Engine.RunFrames();
            });
        }

        private static RigBuilder AddRigBuilder(HeedAgent agent)
        {
            agent.gameObject.AddComponent<Rig>();
            return agent.gameObject.AddComponent<RigBuilder>();
        }
    }
}
#endif
