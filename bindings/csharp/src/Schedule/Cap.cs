using System.Runtime.InteropServices;

namespace Heed
{
    /// <summary>How much may run in a frame. 0 is no cap, and longest waits win over both.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Cap
    {
        /// <summary>Takes effect once the cost of a tick is known.</summary>
        public ulong MaxNs;

        /// <summary>The maximum number of ticks.</summary>
        public int MaxTicks;

        private readonly int _reserved;
    }
}
