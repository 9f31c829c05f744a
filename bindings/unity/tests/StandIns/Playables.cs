#nullable disable
using System;
using System.Collections.Generic;

namespace UnityEngine.Playables
{
    public enum DirectorUpdateMode
    {
        DSPClock = 0,
        GameTime = 1,
        UnscaledGameTime = 2,
        Manual = 3,
    }

    public struct PlayableGraph
    {
        /// <summary>Unity evaluates these by ascending sorting order.</summary>
        internal static readonly List<GraphState> States = new();

        /// <summary>Unity does not document whether manual mode stops a graph, so tests run with both.</summary>
        internal static bool ManualModeStops;

        private GraphState _state;

        internal GraphState State => IsValid() ? _state : throw new ArgumentException("The PlayableGraph is invalid.");

        public static PlayableGraph Create() => Create(sortingOrder: 100);

        public bool IsValid() => _state is { IsDestroyed: false };

        public bool IsPlaying() => State.IsPlaying;

        public void Play() => State.IsPlaying = true;

        public void Stop() => State.IsPlaying = false;

        public void Destroy() => State.IsDestroyed = true;

        public void Evaluate(float deltaTime) => State.Evaluate(deltaTime);

        public DirectorUpdateMode GetTimeUpdateMode() => State.Mode;

        public void SetTimeUpdateMode(DirectorUpdateMode value)
        {
            State.Mode = value;
            State.IsPlaying &= !(ManualModeStops && value == DirectorUpdateMode.Manual);
        }

        internal static PlayableGraph Create(int sortingOrder)
        {
            var state = new GraphState { SortingOrder = sortingOrder };
            States.Insert(States.FindLastIndex(other => other.SortingOrder <= sortingOrder) + 1, state);
            return new PlayableGraph { _state = state };
        }
    }

    internal sealed class GraphState
    {
        public int SortingOrder;
        public bool IsDestroyed, IsPlaying;
        public DirectorUpdateMode Mode = DirectorUpdateMode.GameTime;
        public double SecondsPlayed;

        /// <summary>Stands for the graph's playables and outputs.</summary>
        public Action<float> OnEvaluate;

        public void Evaluate(float seconds)
        {
            SecondsPlayed += seconds;
            OnEvaluate?.Invoke(seconds);
        }
    }
}
