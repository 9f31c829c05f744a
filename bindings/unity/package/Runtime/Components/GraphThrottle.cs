using UnityEngine.Playables;

namespace Heed.Unity
{
    /// <summary>Switches one PlayableGraph to manual updates, and tracks the time that it has not played yet.</summary>
    internal sealed class GraphThrottle
    {
        private DirectorUpdateMode _originalMode;
        private FrameTime _lastStepTime;

        // Unity does not document whether manual mode stops a graph, so this is observed.
        private bool _isStoppedByMode;

        public PlayableGraph Graph { get; private set; }

        /// <summary>It turns false if the game destroys the graph or sets its update mode.</summary>
        public bool IsActive => Graph.IsValid() && Graph.GetTimeUpdateMode() == DirectorUpdateMode.Manual;

        /// <summary>Whether the game has stopped an active graph.</summary>
        public bool IsStopped => !_isStoppedByMode && !Graph.IsPlaying();

        /// <summary>Whether Unity evaluates the graph in each frame. One that follows audio does not count.</summary>
        public static bool IsAutomatic(PlayableGraph graph) =>
            graph.IsValid() &&
            graph.GetTimeUpdateMode() is DirectorUpdateMode.GameTime or DirectorUpdateMode.UnscaledGameTime &&
            graph.IsPlaying();

        /// <summary>Throttles the graph if it is automatic. Unity has played it up to <c>now</c>.</summary>
        public void Acquire(PlayableGraph graph, FrameTime now)
        {
            if (IsAutomatic(graph))
            {
                (Graph, _originalMode, _lastStepTime) = (graph, graph.GetTimeUpdateMode(), now);
                graph.SetTimeUpdateMode(DirectorUpdateMode.Manual);
                _isStoppedByMode = !graph.IsPlaying();
            }
        }

        /// <summary>Returns the seconds up to <c>now</c> on the graph's clock, which then count as played.</summary>
        public float ConsumeTime(FrameTime now)
        {
            double elapsed = _originalMode == DirectorUpdateMode.UnscaledGameTime
                ? now.Unscaled - _lastStepTime.Unscaled
                : now.Scaled - _lastStepTime.Scaled;
            _lastStepTime = now;
            return (float)elapsed;
        }

        public void Release(bool canPlay)
        {
            if (IsActive)
            {
                Graph.SetTimeUpdateMode(_originalMode);
                if (_isStoppedByMode && canPlay)
                {
                    Graph.Play();
                }
            }
            Graph = default;
        }
    }
}
