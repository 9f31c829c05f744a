using System;
using System.Runtime.InteropServices;

namespace Heed
{
    /// <summary>A member to run in this frame.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct MemberTick
    {
        /// <summary>The member.</summary>
        public readonly ObjectId Id;

        /// <summary>The object's, as of the update.</summary>
        public readonly ulong UserData;

        /// <summary>Since it last ran in this channel.</summary>
        public readonly ulong ElapsedNs;

        private readonly byte _isFirst, _removed;

        /// <summary>The tier that was last reported for it.</summary>
        public readonly byte Tier;

        private fixed byte _reserved[5];

        /// <summary><c>ElapsedNs</c>, rounded down to 100 ns.</summary>
        public readonly TimeSpan Elapsed => Nanoseconds.ToTimeSpan(ElapsedNs);

        /// <summary>Whether this is its first tick, or its first after being off.</summary>
        public readonly bool IsFirst => _isFirst != 0;

        /// <summary>Whether the member has been removed since the update. Skip such a tick.</summary>
        public readonly bool IsRemoved => _removed != 0;
    }
}
