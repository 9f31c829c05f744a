using System;
using UnityEngine;
using UnityEngine.Events;
using UnityEngine.Playables;

namespace Heed.Unity
{
    /// <summary>Gives an object a tier by its visibility and distance, and ticks it at that tier's rate.</summary>
    [AddComponentMenu("heed/Heed Agent"), DisallowMultipleComponent]
    public sealed class HeedAgent : MonoBehaviour
    {
        /// <summary>Of the bounding sphere, in local space.</summary>
        [Tooltip("The middle of a sphere around every pose, in local space.")]
        public Vector3 center;

        /// <summary>Of the bounding sphere, in local units, so it grows with the transform's scale.</summary>
        [Tooltip("It grows with the transform's scale."), Min(0)]
        public float radius = 1;

        [SerializeField, Tooltip("Optional. It is stepped at the tier's rate.")]
        private Animator? _animator;

        /// <summary>Those that run only in the better tiers. They are switched at each change of tier.</summary>
        [Tooltip("What runs only in the better tiers, such as IK scripts and Rigs.")]
        public HeedTierBehaviour[] behaviours = Array.Empty<HeedTierBehaviour>();

        /// <summary>The real time that a Rig in <c>behaviours</c> takes to fade in or out. 0 is no fade.</summary>
        [Tooltip("How long a Rig in Behaviours takes to fade in or out."), Min(0)]
        public float rigFadeSeconds = 0.25f;

        /// <summary>Gets each new tier after LateUpdate, and a first one whenever the agent is enabled.</summary>
        public UnityEvent<int> onTierChanged = new();

        /// <summary>
        /// Gets the seconds of game time since the last tick, right after the Animator's step. That is before
        /// LateUpdate, except that an agent also ticks after it on coming into sight or after a graph is rebuilt.
        /// </summary>
        public UnityEvent<float> onTick = new();

        private readonly AnimatorThrottle _throttle = new();
        private AgentBounds _bounds;
        private AgentWorld? _world;
        private ObjectId _id;
        private int _period;
        private int _lastTickFrame;
        private double _lastTickTime, _lastFadeTime;
        private bool _isVisible, _hasBecomeVisible;

        /// <summary>What to throttle, or null. Setting it brings the previous Animator up to date.</summary>
        public Animator? animator
        {
            get => _animator;
            set
            {
                if (!ReferenceEquals(value, _animator))
                {
                    _animator = value;
                    ReleaseAnimator(_world);
                }
            }
        }

        /// <summary>0 is the best. It is 0 until the first event, and while the agent is disabled.</summary>
        public int tier { get; private set; }

        internal Sphere WorldSphere => _bounds.GetWorldSphere(this);

        /// <summary>Whether the agent is about to be drawn with a pose that cannot wait for its next tick.</summary>
        internal bool HasStalePose => _isVisible && (_hasBecomeVisible || _throttle.HasNewGraph);

        /// <summary>
        /// Throttles a graph of the game's that drives <c>animator</c>, from the next tick until the game destroys it.
        /// Graphs are evaluated after the Animator's controller and before its RigBuilder, which need no call. The game
        /// still owns the graph. Call it on the main thread.
        /// </summary>
        public void AddGraph(PlayableGraph graph)
        {
            if (!graph.IsValid())
            {
                throw new ArgumentException("graph: expected a valid PlayableGraph, got an invalid one", nameof(graph));
            }
            _throttle.AddGraph(graph);
        }

        // Behaviours and steps run the game's code, which may disable or reuse the agent. So the id is checked.
        internal void SetTier(int newTier, int period, bool isVisible, FrameTime now)
        {
            ObjectId id = _id;
            bool isImmediate = !_isVisible || !isVisible;
            SetPeriod(period, now);
            // A second tick in one frame would apply IK twice, unless a step rewrites the pose first.
            _hasBecomeVisible = !_isVisible && (_throttle.IsActive || _lastTickFrame != Time.frameCount);
            (tier, _isVisible, _lastFadeTime) = (newTier, isVisible, now.Unscaled);
            SwitchBehaviours(isImmediate);
            if (_id == id)
            {
                onTierChanged.Invoke(newTier);
            }
        }

        // It never steps the Animator, since a step without onTick would erase the game's IK. So for a period of 1,
        // the next tick releases the Animator.
        internal void SetPeriod(int period, FrameTime now)
        {
            DropPausedTime(now);
            _period = period;
            if (period != 1 && !_throttle.IsActive)
            {
                _throttle.Acquire(_animator, now);
            }
        }

        internal void Tick(FrameTime now)
        {
            ObjectId id = _id;
            DropPausedTime(now);
            if (_period != 1 || _throttle.IsActive)
            {
                // The game may have replaced the Animator or one of its graphs since the last tick.
                _throttle.Acquire(_animator, now);
            }
            float elapsed = (float)(now.Scaled - _lastTickTime);
            (_lastTickTime, _lastTickFrame, _hasBecomeVisible) = (now.Scaled, Time.frameCount, false);
            FadeRigs(now);
            _throttle.Step(now, _isVisible);
            if (_period == 1)
            {
                _throttle.Release();
            }
            if (_id == id)
            {
                onTick.Invoke(elapsed);
            }
        }

        internal void Unregister()
        {
            AgentWorld? world = _world;
            world?.Remove(_id);
            (_world, _id, tier) = (null, default, 0);
            ReleaseAnimator(world);
        }

        private void DropPausedTime(FrameTime now)
        {
            if (_period == 0)
            {
                _lastTickTime = now.Scaled;
                _throttle.DropTime(now);
            }
        }

        private void SwitchBehaviours(bool isImmediate)
        {
            foreach (HeedTierBehaviour entry in behaviours.AsSpan())
            {
                entry.Switch(tier, isImmediate);
            }
        }

        private void FadeRigs(FrameTime now)
        {
            float maxWeightChange = rigFadeSeconds > 0 ? (float)(now.Unscaled - _lastFadeTime) / rigFadeSeconds : 1;
            _lastFadeTime = now.Unscaled;
            foreach (HeedTierBehaviour entry in behaviours.AsSpan())
            {
                entry.TryFade(tier, maxWeightChange);
            }
        }

        private void ReleaseAnimator(AgentWorld? world)
        {
            if (world != null)
            {
                DropPausedTime(world.Now);
                _throttle.Finish(world.Now, _isVisible);
            }
        }

        private void OnEnable()
        {
            _world = AgentWorld.GetOrCreate();
            _id = _world.Add(this);
            (_period, _isVisible) = (1, false);
            (_lastTickTime, _lastTickFrame) = (Time.timeAsDouble, -1);
        }

        private void OnDisable()
        {
            bool isInScene = gameObject.activeInHierarchy;
            Unregister();
            // An object that is still drawn gets all that tier 0 has.
            if (isInScene)
            {
                SwitchBehaviours(isImmediate: true);
            }
        }

        // The editor calls this when the component is added.
        private void Reset()
        {
            _animator = GetComponentInChildren<Animator>();
            if (AgentBounds.MeasureRenderers(this) is Sphere sphere)
            {
                (center, radius) = (GetCenter(sphere), sphere.Radius);
            }
        }

        private void OnDrawGizmosSelected()
        {
            Sphere sphere = WorldSphere;
            Gizmos.color = HeedManager.GetTierColor(tier);
            Gizmos.DrawWireSphere(GetCenter(sphere), sphere.Radius);
        }

        private static Vector3 GetCenter(Sphere sphere) => new(sphere.Center.X, sphere.Center.Y, sphere.Center.Z);
    }
}
