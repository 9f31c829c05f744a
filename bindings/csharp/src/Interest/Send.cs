using System.Runtime.InteropServices;

namespace Heed
{
    /// <summary>What it takes to send an object. The default is never picked.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Payload
    {
        /// <summary>
        /// The size of an update. After a change to 0, each observer gets one last update, of the previous size.
        /// </summary>
        public readonly int Bytes;

        /// <summary>The size of the first message after it enters a set. 0 means the same as an update.</summary>
        public readonly int FirstBytes;

        /// <summary>Multiplies its priority: from 0.001 to 1000. 0 means 1.</summary>
        public readonly float Weight;

        /// <summary>
        /// The minimum number of interest updates between its sends to one observer, up to 2^22. 0 means 1. It never
        /// delays a first send.
        /// </summary>
        public readonly int MinInterval;

        /// <summary>From its sizes, its weight and its interval.</summary>
        public Payload(int bytes, int firstBytes = 0, float weight = 1, int minInterval = 0)
        {
            Bytes = Require.NotNegative(bytes, nameof(bytes));
            FirstBytes = Require.NotNegative(firstBytes, nameof(firstBytes));
            Weight = weight;
            MinInterval = Require.NotNegative(minInterval, nameof(minInterval));
        }
    }

    /// <summary>An object to send to an observer.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct Send
    {
        /// <summary>The object.</summary>
        public readonly ObjectId Id;

        /// <summary>As of the last update.</summary>
        public readonly ulong UserData;

        /// <summary>The size that its payload gives for this message.</summary>
        public readonly int Bytes;

        /// <summary>Its band for this observer.</summary>
        public readonly byte Band;

        private readonly byte _isFirst;
        private fixed byte _reserved[2];

        /// <summary>Whether it has not been picked since it entered the set.</summary>
        public readonly bool IsFirst => _isFirst != 0;
    }
}
