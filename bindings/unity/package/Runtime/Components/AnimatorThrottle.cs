using System.Collections.Generic;
using System.Diagnostics.CodeAnalysis;
using UnityEngine;
using UnityEngine.Playables;

namespace Heed.Unity
{
    /// <summary>
    /// Steps the graphs that drive one Animator together, so that each advances by each second exactly once. Between
    /// steps it changes nothing that Unity serializes, so a clone starts unthrottled.
    /// </summary>
    internal sealed class AnimatorThrottle
    {
        private readonly List<PlayableGraph> _addedGraphs = new();

        // In order of evaluation: the controller's graph, one for each of _addedGraphs, and the rig's.
        private readonly List<GraphThrottle> _throttles = new() { new(), new() };

        // Null unless a graph is throttled.
        private Animator? _animator;
        private RigGraphSource _rig;
        private FrameTime _lastStepTime;
        private bool _isStepping;

        public bool IsActive => _animator is not null;

        /// <summary>Whether Unity plays a graph that has been rebuilt since the last call of <c>Acquire</c>.</summary>
        public bool HasNewGraph =>
            _animator != null &&
            (GraphThrottle.IsAutomatic(_animator.playableGraph) || GraphThrottle.IsAutomatic(_rig.Graph));

        public void AddGraph(PlayableGraph graph)
        {
            // A step iterates over the list, so a destroyed graph's entry is reused and never removed.
            int index = _addedGraphs.FindIndex(added => !added.IsValid());
            if (index >= 0)
            {
                _addedGraphs[index] = graph;
                return;
            }
            _addedGraphs.Add(graph);
            _throttles.Insert(_addedGraphs.Count, new GraphThrottle());
        }

        /// <summary>Throttles the graphs that Unity has played up to <c>now</c>. It runs no game code.</summary>
        public void Acquire(Animator? animator, FrameTime now)
        {
            if (!ReferenceEquals(animator, _animator))
            {
                Release();
            }
            // An Animator that updates with physics has to stay in step with it.
            if (!IsEnabled(animator) ||
                animator.updateMode is not (AnimatorUpdateMode.Normal or AnimatorUpdateMode.UnscaledTime))
            {
                Release();
                return;
            }
            bool hasPose = false;
            for (int i = 0; i <= _addedGraphs.Count; i++)
            {
                _throttles[i].Acquire(i == 0 ? animator.playableGraph : _addedGraphs[i - 1], now);
                hasPose |= _throttles[i].IsActive;
            }
            // A rig modifies the pose of the other graphs, so it has to run whenever they do.
            if (!hasPose)
            {
                Release();
                return;
            }
            (_animator, _rig) = (animator, new RigGraphSource(animator));
            _throttles[_throttles.Count - 1].Acquire(_rig.Graph, now);
        }

        /// <summary>Makes the time up to <c>now</c> count as played.</summary>
        public void DropTime(FrameTime now)
        {
            foreach (GraphThrottle throttle in _throttles)
            {
                throttle.ConsumeTime(now);
            }
        }

        /// <summary>
        /// Plays the time up to <c>now</c>. Even if that is 0, it rewrites the pose, as Unity does in a paused game.
        /// </summary>
        public void Step(FrameTime now, bool isVisible)
        {
            Animator? animator = _animator;
            if (!IsEnabled(animator) || _isStepping)
            {
                return;
            }
            // Unity culls by what the last frame drew, and this pose may be drawn in any frame until the next step.
            AnimatorCullingMode cullingMode = animator.cullingMode;
            bool overridesCulling = isVisible && cullingMode != AnimatorCullingMode.AlwaysAnimate;
            if (overridesCulling)
            {
                animator.cullingMode = AnimatorCullingMode.AlwaysAnimate;
            }
            (_isStepping, _lastStepTime) = (true, now);
            try
            {
                EvaluateGraphs(animator, now);
            }
            finally
            {
                _isStepping = false;
                if (overridesCulling && animator != null && animator.cullingMode == AnimatorCullingMode.AlwaysAnimate)
                {
                    animator.cullingMode = cullingMode;
                }
            }
        }

        /// <summary>Plays any time that remains up to <c>now</c>, and then releases the graphs.</summary>
        public void Finish(FrameTime now, bool isVisible)
        {
            if (now.Unscaled != _lastStepTime.Unscaled)
            {
                Step(now, isVisible);
            }
            Release();
        }

        /// <summary>Lets Unity play the graphs again.</summary>
        public void Release()
        {
            if (_animator is null)
            {
                return;
            }
            // Unity plays the controller's graph when the Animator is next enabled.
            bool isEnabled = IsEnabled(_animator);
            _animator = null;
            for (int i = 0; i < _throttles.Count; i++)
            {
                _throttles[i].Release(canPlay: i > 0 || isEnabled);
            }
        }

        // While an object is being deactivated, isActiveAndEnabled may lag behind these.
        private static bool IsEnabled([NotNullWhen(true)] Animator? animator) =>
            animator != null && animator.enabled && animator.gameObject.activeInHierarchy;

        // Animation events and root motion run game code, which may add, destroy or release any graph.
        private void EvaluateGraphs(Animator animator, FrameTime now)
        {
            for (int i = 0; i < _throttles.Count && IsEnabled(animator); i++)
            {
                GraphThrottle throttle = _throttles[i];
                float elapsed = throttle.ConsumeTime(now);
                if (!throttle.IsActive || throttle.IsStopped)
                {
                    continue;
                }
                if (i == 0)
                {
                    animator.Update(elapsed);
                }
                else
                {
                    throttle.Graph.Evaluate(elapsed);
                }
            }
        }
    }
}
