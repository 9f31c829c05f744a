using System;

namespace Heed
{
    /// <summary>Distance thresholds: n of them make the bands 0 to n. The default is one band.</summary>
    public readonly unsafe ref struct Bands
    {
        /// <summary>The maximum number of distances.</summary>
        public const int MaxThresholds = Native.HEED_MAX_THRESHOLDS;

        internal readonly ReadOnlySpan<float> Distances, Hysteresis;
        private readonly bool _hideBeyondLastBand;

        /// <summary>
        /// <c>distances</c> ascend. <c>hysteresis</c> is empty, or says how far beyond each an object must go to
        /// leave the nearer band. <c>hideBeyondLastBand</c> is Unity's rule.
        /// </summary>
        public Bands(
            ReadOnlySpan<float> distances, ReadOnlySpan<float> hysteresis = default, bool hideBeyondLastBand = false)
        {
            Require.LengthOrEmpty(hysteresis.Length, distances.Length, nameof(hysteresis));
            Distances = distances;
            Hysteresis = hysteresis;
            _hideBeyondLastBand = hideBeyondLastBand;
        }

        internal NativeBands ToNative(float* distances, float* hysteresis) => new()
        {
            Distances = distances,
            Hysteresis = Hysteresis.IsEmpty ? null : hysteresis,
            Count = Distances.Length,
            HideBeyondLastBand = _hideBeyondLastBand ? 1 : 0,
        };
    }
}
