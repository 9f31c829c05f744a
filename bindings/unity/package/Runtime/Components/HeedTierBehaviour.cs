using System;
using UnityEngine;

namespace Heed.Unity
{
    /// <summary>A behaviour that runs only in an agent's better tiers.</summary>
    [Serializable]
    public struct HeedTierBehaviour
    {
        /// <summary>
        /// The agent sets its <c>enabled</c>. For a Rig of the Animation Rigging package, it fades the weight between 0
        /// and 1 instead. Null is skipped.
        /// </summary>
        [Tooltip("It is enabled and disabled by tier. For a Rig, the weight fades instead.")]
        public Behaviour? behaviour;

        /// <summary>It runs from tier 0 to this one.</summary>
        [Tooltip("It runs from tier 0 to this one."), Min(0)]
        public int maxTier;

        /// <summary>From its fields.</summary>
        public HeedTierBehaviour(Behaviour behaviour, int maxTier = 0) =>
            (this.behaviour, this.maxTier) = (behaviour, maxTier);

        /// <summary>For a change of tier. A Rig gets its weight now if <c>isImmediate</c>, or else fades.</summary>
        internal readonly void Switch(int tier, bool isImmediate)
        {
            if (!TryFade(tier, isImmediate ? 1 : 0) && behaviour != null)
            {
                behaviour.enabled = tier <= maxTier;
            }
        }

        /// <summary>Moves a Rig's weight towards that of the tier. Returns false for any other behaviour.</summary>
        internal readonly bool TryFade(int tier, float maxWeightChange)
        {
#if HEED_ANIMATION_RIGGING
            if (behaviour is UnityEngine.Animations.Rigging.Rig rig && rig != null)
            {
                rig.weight = Mathf.MoveTowards(rig.weight, tier <= maxTier ? 1 : 0, maxWeightChange);
                return true;
            }
#endif
            return false;
        }
    }
}
