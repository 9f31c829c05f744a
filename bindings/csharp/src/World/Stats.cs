using System.Runtime.InteropServices;

namespace Heed
{
    /// <summary>What a world holds, and its last update.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct WorldStats
    {
        private readonly int _size;

        /// <summary>The one in use.</summary>
        public readonly Kernel Kernel;

        /// <summary>Native memory held now.</summary>
        public readonly long Bytes;

        /// <summary>Spheres and boxes.</summary>
        public readonly int ObjectCount;

        /// <summary>Objects in the tree. The others are tested in every update.</summary>
        public readonly int RestingCount;

        /// <summary>Every object's slot is below this.</summary>
        public readonly int SlotCount;

        /// <summary>Views.</summary>
        public readonly int ViewCount;

        /// <summary>Pairs of an object and a view that were tested.</summary>
        public readonly long TestedCount;

        /// <summary>Pairs whose state the tree proved without a test.</summary>
        public readonly long SkippedCount;

        /// <summary>Combined events.</summary>
        public readonly int EventCount;

        /// <summary>Threads that shared the work.</summary>
        public readonly int WorkerCount;
    }

    /// <summary>
    /// What the last update made of the objects in one view. Each counts under the first cause that applies.
    /// </summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct ViewStats
    {
        private readonly int _size;

        /// <summary>Objects that may be seen.</summary>
        public readonly int VisibleCount;

        /// <summary>Hidden objects, by cause. Casters whose shadows no receiver sees count as occluded.</summary>
        public readonly int CulledByLayer, CulledByDistance, CulledByPlanes, CulledByOcclusion;

        /// <summary>The view's own events.</summary>
        public readonly int EventCount;
    }
}
