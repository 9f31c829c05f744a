using System;
using System.Collections.Generic;
using UnityEngine;

namespace Heed.Unity
{
    /// <summary>
    /// The cameras and tiers of all agents, which may be changed at any time. The manager that was enabled last
    /// applies, and with none the defaults do.
    /// </summary>
    [AddComponentMenu("heed/Heed Manager"), DisallowMultipleComponent]
    public sealed class HeedManager : MonoBehaviour
    {
        internal const int DefaultHiddenPeriod = 16;

        internal static readonly HeedTier[] DefaultTiers = { new(20, 1), new(50, 2), new(float.PositiveInfinity, 4) };

        private static readonly List<HeedManager> Enabled = new();

        /// <summary>An agent is visible if any enabled one sees it. With none listed, Camera.main is used.</summary>
        [Tooltip("Leave it empty to follow Camera.main.")]
        public Camera?[] cameras = Array.Empty<Camera>();

        /// <summary>Up to 6, by ascending distance.</summary>
        [Tooltip("For visible agents, nearest first. There can be 6.")]
        public HeedTier[] tiers = (HeedTier[])DefaultTiers.Clone();

        /// <summary>The period of tier <c>tiers.Length</c>, which has those that are hidden or past them all.</summary>
        [Tooltip("Agents that are hidden or past the last tier tick once in this many frames. 0 pauses."), Min(0)]
        public int hiddenPeriod = DefaultHiddenPeriod;

        internal static HeedManager? Current => Enabled.Count > 0 ? Enabled[Enabled.Count - 1] : null;

        /// <summary>Replaces the list's contents with the cameras that count.</summary>
        internal static void ListCameras(HeedManager? manager, List<Camera> enabledCameras)
        {
            enabledCameras.Clear();
            if (manager == null || manager.cameras == null || manager.cameras.Length == 0)
            {
                AddIfEnabled(Camera.main, enabledCameras);
                return;
            }
            foreach (Camera? listed in manager.cameras)
            {
                AddIfEnabled(listed, enabledCameras);
            }
        }

        internal static Color GetTierColor(int tier) => Color.HSVToRGB((0.33f + 0.86f * tier) % 1, 0.8f, 1);

        private static void AddIfEnabled(Camera? candidate, List<Camera> enabledCameras)
        {
            if (candidate != null && candidate.isActiveAndEnabled)
            {
                enabledCameras.Add(candidate);
            }
        }

        private void OnEnable() => Enabled.Add(this);

        private void OnDisable() => Enabled.Remove(this);

        private void OnDrawGizmosSelected()
        {
            var enabledCameras = new List<Camera>();
            ListCameras(this, enabledCameras);
            foreach (Camera viewer in enabledCameras)
            {
                for (int tier = 0; tier < tiers.Length && float.IsFinite(tiers[tier].distance); tier++)
                {
                    Gizmos.color = GetTierColor(tier);
                    Gizmos.DrawWireSphere(viewer.transform.position, tiers[tier].distance);
                }
            }
        }
    }
}
