using System;

namespace Heed
{
    /// <summary>
    /// Where a query puts its results, and its cursor. Repeat the same call while <c>HasMore</c> is
    /// true. An update, a shift, an optimize or a change of shape or rows in between is rejected.
    /// </summary>
    public unsafe ref struct Page
    {
        internal readonly Span<ObjectId> IdBuffer;
        internal readonly Span<int> SlotBuffer;
        internal readonly Span<ulong> UserDataBuffer;
        internal NativePage NativePage;

        /// <summary>
        /// Takes any of the three buffers, all of one length, and lists only objects on one of <c>layers</c>.
        /// </summary>
        public Page(
            Span<ObjectId> ids = default, Span<int> slots = default, Span<ulong> userData = default,
            uint layers = View.AllLayers)
        {
            int capacity = Math.Max(ids.Length, Math.Max(slots.Length, userData.Length));
            Require.LengthOrEmpty(ids.Length, capacity, nameof(ids));
            Require.LengthOrEmpty(slots.Length, capacity, nameof(slots));
            Require.LengthOrEmpty(userData.Length, capacity, nameof(userData));
            IdBuffer = ids;
            SlotBuffer = slots;
            UserDataBuffer = userData;
            Native.heed_page_init(out NativePage, (nuint)sizeof(NativePage));
            NativePage.Capacity = capacity;
            NativePage.Layers = layers;
        }

        /// <summary>The number of results in this page.</summary>
        public readonly int Count => NativePage.Count;

        /// <summary>Whether the same call would give more.</summary>
        public readonly bool HasMore => NativePage.HasMore != 0;

        /// <summary>This page's ids, if it has a buffer for them.</summary>
        public readonly Span<ObjectId> Ids => SliceToCount(IdBuffer);

        /// <summary>This page's slots, if it has a buffer for them.</summary>
        public readonly Span<int> Slots => SliceToCount(SlotBuffer);

        /// <summary>This page's user data, if it has a buffer for them.</summary>
        public readonly Span<ulong> UserData => SliceToCount(UserDataBuffer);

        internal void SetPointers(ObjectId* ids, int* slots, ulong* userData)
        {
            NativePage.Ids = IdBuffer.IsEmpty ? null : ids;
            NativePage.Slots = SlotBuffer.IsEmpty ? null : slots;
            NativePage.UserData = UserDataBuffer.IsEmpty ? null : userData;
        }

        private readonly Span<T> SliceToCount<T>(Span<T> buffer) => buffer.IsEmpty ? buffer : buffer.Slice(0, Count);
    }
}
