using System;
using System.Collections.Generic;
using Heed.Unity;
using UnityEngine;
using UnityEngine.Playables;
using static Heed.Tests.Stage;

namespace Heed.Tests
{
    /// <summary>The game's own Playable graphs.</summary>
    internal static class GraphTests
    {
        public static void AGraphPlaysEverySecondOnceOnItsOwnClock()
        {
            foreach (bool manualModeStops in new[] { false, true })
            {
                using var engine = new Engine();
                PlayableGraph.ManualModeStops = manualModeStops;
                var random = new Random(3);
                HeedAgent agent = Add<HeedAgent>();
                agent.animator = agent.gameObject.AddComponent<Animator>();
                PlayableGraph scaled = CreatePlayingGraph(), unscaled = CreatePlayingGraph();
                unscaled.SetTimeUpdateMode(DirectorUpdateMode.UnscaledGameTime);
                Array.ForEach(new[] { scaled, unscaled, scaled }, agent.AddGraph);
                int evaluationCount = 0;
                scaled.State.OnEvaluate = _ => evaluationCount++;
                agent.onTick.AddListener(_ =>
                {
                    Expect.Equal(Time.timeAsDouble, scaled.State.SecondsPlayed);
                    Expect.Equal(Time.unscaledTimeAsDouble, unscaled.State.SecondsPlayed);
                });
                for (int interval = 0; interval < 100; interval++)
                {
                    Move(agent, random.Next(-40, 90));
                    Time.timeScale = random.Next(5) / 2f;
                    Engine.RunFrames(30);
                }
                Expect.True(evaluationCount is > 500 and < 2000);
                agent.enabled = false;
                Engine.RunFrames(3);
                Expect.Equal(Time.unscaledTimeAsDouble, unscaled.State.SecondsPlayed);
            }
        }

        public static void GraphsThatUnityDoesNotPlayAreNotEvaluated()
        {
            using var engine = new Engine();
            HeedAgent agent = Add<HeedAgent>(100);
            AddAnimator(agent);
            PlayableGraph manual = CreatePlayingGraph(), neverPlayed = PlayableGraph.Create();
            PlayableGraph stopped = CreatePlayingGraph();
            manual.SetTimeUpdateMode(DirectorUpdateMode.Manual);
            PlayableGraph[] graphs = { manual, neverPlayed, stopped };
            Array.ForEach(graphs, agent.AddGraph);
            Engine.RunFrames(Settle);
            stopped.Stop();
            stopped.State.SecondsPlayed = 0;
            Engine.RunFrames(Settle);
            Move(agent, 5);
            Engine.RunFrames(Settle);
            Expect.Items("0 0 0", Array.ConvertAll(graphs, graph => graph.State.SecondsPlayed));
            Expect.Equal(DirectorUpdateMode.Manual, manual.GetTimeUpdateMode());
            Expect.Throws<ArgumentException>(() => agent.AddGraph(default));
        }

        public static void AnAnimationEventMayReplaceAGraphOrReleaseTheAnimator()
        {
            using var engine = new Engine();
            HeedAgent agent = Add<HeedAgent>(100);
            Animator animator = AddAnimator(agent);
            var graphs = new List<PlayableGraph> { CreatePlayingGraph() };
            agent.AddGraph(graphs[0]);
            Engine.RunFrames(Settle);
            animator.OnStep = _ =>
            {
                graphs[graphs.Count - 1].Destroy();
                graphs.Add(CreatePlayingGraph());
                agent.AddGraph(graphs[graphs.Count - 1]);
            };
            Engine.RunFrames(8);
            animator.OnStep = _ => agent.animator = null;
            Engine.RunFrames(8);
            Expect.Equal((3, Time.timeAsDouble), (graphs.Count, animator.SecondsPlayed));
            Expect.True(GraphThrottle.IsAutomatic(graphs[2]) && GraphThrottle.IsAutomatic(animator.playableGraph));
        }

        internal static PlayableGraph CreatePlayingGraph()
        {
            PlayableGraph graph = PlayableGraph.Create();
            graph.Play();
            return graph;
        }
    }
}
