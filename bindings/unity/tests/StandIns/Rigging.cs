#nullable disable
#if HEED_ANIMATION_RIGGING
using UnityEngine.Playables;

namespace UnityEngine.Animations.Rigging
{
    public class Rig : MonoBehaviour
    {
        private float _weight = 1;

        public float weight
        {
            get => _weight;
            set => _weight = System.Math.Clamp(value, 0, 1);
        }
    }

    /// <summary>Its layers are the Rigs on its own object.</summary>
    public class RigBuilder : MonoBehaviour
    {
        internal int BuildCount;

        public PlayableGraph graph { get; private set; }

        public bool Build()
        {
            Clear();
            BuildCount++;
            Animator animator = gameObject.GetComponent<Animator>();
            Rig rig = gameObject.GetComponent<Rig>();
            graph = PlayableGraph.Create(sortingOrder: 1000);
            graph.State.OnEvaluate = _ => animator.AppliedRigWeight += rig.weight;
            graph.Play();
            return true;
        }

        public void Clear()
        {
            if (graph.IsValid())
            {
                graph.Destroy();
            }
        }

        private void OnEnable() => Build();

        private void OnDisable() => Clear();
    }
}
#endif
