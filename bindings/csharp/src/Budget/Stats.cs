using System.Runtime.InteropServices;

namespace Heed
{
    /// <summary>What a budget holds.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct BudgetStats
    {
        private readonly int _size;

        /// <summary>Members.</summary>
        public readonly int MemberCount;

        /// <summary>Native memory held now.</summary>
        public readonly long Bytes;

        /// <summary>Channels.</summary>
        public readonly int ChannelCount;

        private readonly int _reserved;
    }

    /// <summary>A channel's members, and its last update.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct ChannelStats
    {
        private readonly int _size;
        private fixed int _memberCounts[ChannelDef.MaxTiers];

        /// <summary>Transitions given.</summary>
        public readonly int TransitionCount;

        /// <summary>Transitions that pacing held back.</summary>
        public readonly int PendingCount;

        /// <summary>Transitions forced beyond the pace.</summary>
        public readonly int OverPaceCount;

        /// <summary>What the time cap allows for one tick, or 0 while unknown.</summary>
        public readonly ulong TickCostNs;

        /// <summary>Ticks given.</summary>
        public readonly int TickCount;

        /// <summary>Ticks that the cap held back.</summary>
        public readonly int DeferredCount;

        /// <summary>Ticks forced beyond the cap.</summary>
        public readonly int OverCapCount;

        private readonly int _reserved;

        /// <summary>The number of members whose last reported tier is <c>tier</c>.</summary>
        public readonly int MembersIn(int tier) =>
            _memberCounts[Require.Index(tier, ChannelDef.MaxTiers, nameof(tier))];
    }
}
