using UnityEngine;
using UnityEngine.Playables;
#if HEED_ANIMATION_RIGGING
using UnityEngine.Animations.Rigging;
#endif

namespace Heed.Unity
{
    /// <summary>
    /// The graph of an Animator's RigBuilder, which replaces it at each build. It is invalid if there is no RigBuilder,
    /// or if the project does not have the Animation Rigging package.
    /// </summary>
    internal readonly struct RigGraphSource
    {
#if HEED_ANIMATION_RIGGING
        private readonly RigBuilder? _builder;

        public RigGraphSource(Animator animator) => animator.TryGetComponent(out _builder);

        public PlayableGraph Graph => _builder != null ? _builder.graph : default;
#else
        public RigGraphSource(Animator animator) { }

        public PlayableGraph Graph => default;
#endif
    }
}
