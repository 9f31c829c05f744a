using UnityEngine;

namespace Heed.Unity
{
    /// <summary>A frame's time in seconds, with and without Time.timeScale.</summary>
    internal readonly struct FrameTime
    {
        public readonly double Scaled, Unscaled;

        private FrameTime(double scaled, double unscaled) => (Scaled, Unscaled) = (scaled, unscaled);

        public static FrameTime Read() => new(Time.timeAsDouble, Time.unscaledTimeAsDouble);
    }
}
