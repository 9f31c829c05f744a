using System.Runtime.InteropServices;

namespace Heed
{
    /// <summary>A pair of an observer and an object that an update changed.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct InterestEvent
    {
        /// <summary>The object.</summary>
        public readonly ObjectId Id;

        /// <summary>As of the update, or of the object's removal.</summary>
        public readonly ulong UserData;

        /// <summary>The slot of the observer's id.</summary>
        public readonly int ObserverSlot;

        private readonly byte _change;

        /// <summary>The band beyond the last threshold stands for out of range, or out of the set.</summary>
        public readonly byte PreviousBand, Band;

        private readonly byte _flags;

        /// <summary>What happened.</summary>
        public InterestChange Change => (InterestChange)_change;

        /// <summary>
        /// Whether the object is no longer in the world. Do not skip such an event: all that enters also leaves.
        /// </summary>
        public bool IsRemoved => (_flags & (byte)NativeInterestFlags.HEED_INTEREST_REMOVED) != 0;

        /// <summary>Whether the object is leaving, after a first send that was not requeued.</summary>
        public bool WasSent => (_flags & (byte)NativeInterestFlags.HEED_INTEREST_WAS_SENT) != 0;
    }
}
