#nullable disable
using System;
using UnityEngine.Playables;

namespace UnityEngine
{
    public enum AnimatorUpdateMode
    {
        Normal = 0,
        Fixed = 1,
        UnscaledTime = 2,
    }

    public enum AnimatorCullingMode
    {
        AlwaysAnimate = 0,
        CullUpdateTransforms = 1,
        CullCompletely = 2,
    }

    public class RuntimeAnimatorController : Object { }

    public class Animator : Behaviour
    {
        // The time of the state machine and of root motion, and that of the pose in the transforms.
        internal double SecondsPlayed, PoseSeconds;
        internal int ManualStepCount;

        // The sum of the weights that rigs have applied since the pose was written.
        internal float AppliedRigWeight;

        // Renderer.isVisible, which describes the last frame that was drawn.
        internal bool AreRenderersVisible = true;

        // Stands for animation events and root motion, which run the game's code within a step.
        internal Action<float> OnStep;

        [SerializeField]
        private RuntimeAnimatorController _controller;

        [SerializeField]
        private AnimatorUpdateMode _updateMode;

        [field: SerializeField]
        public AnimatorCullingMode cullingMode { get; set; }

        /// <summary>It is invalid without a controller, and while the object is inactive.</summary>
        public PlayableGraph playableGraph { get; private set; }

        public AnimatorUpdateMode updateMode
        {
            get => _updateMode;
            set
            {
                _updateMode = value;
                BuildGraph();
            }
        }

        public RuntimeAnimatorController runtimeAnimatorController
        {
            get => _controller;
            set
            {
                _controller = value;
                BuildGraph();
            }
        }

        public void Update(float deltaTime)
        {
            if (!gameObject.activeInHierarchy)
            {
                throw new InvalidOperationException("Unity does not step an Animator on an inactive object.");
            }
            ManualStepCount++;
            Play(deltaTime);
        }

        internal void Play(float seconds)
        {
            if (!AreRenderersVisible && cullingMode == AnimatorCullingMode.CullCompletely)
            {
                return;
            }
            SecondsPlayed += seconds;
            if (AreRenderersVisible || cullingMode == AnimatorCullingMode.AlwaysAnimate)
            {
                (PoseSeconds, AppliedRigWeight) = (SecondsPlayed, 0);
            }
            OnStep?.Invoke(seconds);
        }

        internal override void OnActivityChanged()
        {
            if (!playableGraph.IsValid() || !Owner.activeInHierarchy)
            {
                BuildGraph();
            }
            else
            {
                playableGraph.State.IsPlaying = isActiveAndEnabled;
            }
        }

        private void BuildGraph()
        {
            if (playableGraph.IsValid())
            {
                playableGraph.Destroy();
            }
            if (_controller != null && Owner.activeInHierarchy)
            {
                playableGraph = PlayableGraph.Create(sortingOrder: 0);
                playableGraph.State.OnEvaluate = Play;
                playableGraph.State.IsPlaying = isActiveAndEnabled;
                playableGraph.SetTimeUpdateMode(_updateMode == AnimatorUpdateMode.UnscaledTime
                    ? DirectorUpdateMode.UnscaledGameTime
                    : DirectorUpdateMode.GameTime);
            }
        }
    }
}
