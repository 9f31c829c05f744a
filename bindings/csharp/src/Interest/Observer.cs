using System.Numerics;
using System.Runtime.InteropServices;

namespace Heed
{
    /// <summary>A client's point of view. Start from <c>Default</c>: a zeroed observer is rejected.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct Observer
    {
        private readonly int _size;

        /// <summary>An object must be on one of these, unless it is pinned or linked.</summary>
        public uint Layers;

        /// <summary>An object whose centre and instance it follows, or the default id.</summary>
        public ObjectId Target;

        /// <summary>Where it stands if it has no target.</summary>
        public Vector3 Position;

        /// <summary>Multiplies distances, so 0.5 doubles its range.</summary>
        public float DistanceScale;

        /// <summary>An axis that its distances leave out.</summary>
        public WorldAxis IgnoreAxis;

        private int _countsForBudgets;

        /// <summary>The instance that it is in if it has no target. See <c>Interest.SetInstances</c>.</summary>
        public int Instance;

        private int _maxObjects;

        /// <summary>At the origin, with all layers, and counting for budgets.</summary>
        public static Observer Default
        {
            get
            {
                Native.heed_observer_init(out Observer observer, (nuint)sizeof(Observer));
                return observer;
            }
        }

        /// <summary>Whether the world's budgets go by it, as by a view. False suits a spectator.</summary>
        public bool CountsForBudgets
        {
            readonly get => _countsForBudgets != 0;
            set => _countsForBudgets = value ? 1 : 0;
        }

        /// <summary>
        /// Only the nearest this many of the objects in range enter its set. Pins, links and always visible objects can
        /// add more. The default of 0 is no limit. With a limit, each update ranks all of the objects in range.
        /// </summary>
        public int MaxObjects
        {
            readonly get => _maxObjects;
            set => _maxObjects = Require.NotNegative(value, nameof(MaxObjects));
        }
    }
}
