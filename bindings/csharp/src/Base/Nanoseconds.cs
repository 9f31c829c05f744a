using System;

namespace Heed
{
    /// <summary>Converts between <c>TimeSpan</c> and the library's unit of time.</summary>
    internal static class Nanoseconds
    {
        private const ulong NanosecondsPerTick = 100;

        public static ulong From(TimeSpan time) => time >= TimeSpan.Zero
            ? checked((ulong)time.Ticks * NanosecondsPerTick)
            : throw new ArgumentOutOfRangeException(nameof(time), $"time: expected at least 0, got {time}");

        public static bool IsPeriod(TimeSpan time) =>
            (ulong)time.Ticks <= Native.HEED_MAX_PERIOD_NS / NanosecondsPerTick;

        /// <summary>A time that is negative or over one hour becomes a value that the library rejects.</summary>
        public static ulong FromPeriod(TimeSpan time) => IsPeriod(time) ? From(time) : ulong.MaxValue;

        public static TimeSpan ToTimeSpan(ulong nanoseconds) => new((long)(nanoseconds / NanosecondsPerTick));
    }
}
