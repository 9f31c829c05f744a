using System.Runtime.InteropServices;

namespace Heed
{
    /// <summary>Why a member has its tier in one channel, and when it next ticks.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct TierExplanation
    {
        private readonly int _size;

        /// <summary>What keeps it from <c>EarnedTier</c>.</summary>
        public readonly TierRule Rule;

        /// <summary>The view that earns it the best tier. None if that is an observer, or if no view counted.</summary>
        public readonly ViewId View;

        /// <summary>
        /// Its next tick comes within this many updates, or this much game time, as its tier's rate is counted. The
        /// other is 0, and both are if its tier is off or the channel is paused.
        /// </summary>
        public readonly ulong NextTickFrames, NextTickNs;

        /// <summary>What was looked up in the channel's table. It is new while members sleep without views.</summary>
        public readonly State State;

        /// <summary>What the table gave.</summary>
        public readonly byte EarnedTier;

        /// <summary>The tier that was last reported for it.</summary>
        public readonly byte Tier;

        private readonly byte _isPaused, _isStretched;
        private fixed byte _reserved[3];

        /// <summary>Whether the channel is paused.</summary>
        public readonly bool IsPaused => _isPaused != 0;

        /// <summary>Whether a cap on ticks or time has lately stretched its period.</summary>
        public readonly bool IsStretched => _isStretched != 0;

        /// <summary>The rule as a phrase for a log.</summary>
        public readonly string RuleText => Native.DecodeString(Native.heed_tier_rule_text(Rule));
    }
}
