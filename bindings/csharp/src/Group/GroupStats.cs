using System.Runtime.InteropServices;

namespace Heed
{
    /// <summary>A group's memory, and its last update.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct GroupStats
    {
        private readonly int _size;

        /// <summary>The one in use.</summary>
        public readonly Kernel Kernel;

        /// <summary>Native memory held now.</summary>
        public readonly long Bytes;

        /// <summary>The number of spheres that fit without allocating.</summary>
        public readonly int Capacity;

        /// <summary>Spheres in the last update.</summary>
        public readonly int ObjectCount;

        /// <summary>Less any that have been erased or reset since.</summary>
        public readonly int VisibleCount;

        /// <summary>Spheres kept visible because they could not be tested.</summary>
        public readonly int InvalidCount;

        /// <summary>Spheres that changed.</summary>
        public readonly int EventCount;

        /// <summary>Threads that shared the work.</summary>
        public readonly int WorkerCount;

        /// <summary>Spheres that only the depth buffer hid.</summary>
        public readonly int OccludedCount;

        private readonly int _reserved;
    }
}
