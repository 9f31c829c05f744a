using System;
using System.Runtime.InteropServices;

namespace Heed
{
    /// <summary>The properties of a new object. Start from <c>Default</c>: a zeroed def is rejected.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct ObjectDef
    {
        private readonly int _size;

        /// <summary>A view that sees none of these has the object hidden and beyond the last threshold.</summary>
        public uint Layers;

        /// <summary>Below 1 for something that matters from afar, and 0 to stay in band 0.</summary>
        public float DistanceScale;

        /// <summary>How the world treats it.</summary>
        public ObjectFlags Flags;

        /// <summary>Comes back in events and queries.</summary>
        public ulong UserData;

        /// <summary>A layer mask of 1, a scale of 1 and no flags.</summary>
        public static ObjectDef Default
        {
            get
            {
                Native.heed_object_def_init(out ObjectDef def, (nuint)sizeof(ObjectDef));
                return def;
            }
        }
    }
}
