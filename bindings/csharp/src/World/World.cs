using System;
using System.Numerics;
using System.Runtime.InteropServices;

namespace Heed
{
    /// <summary>
    /// Objects with stable ids, many views, and an index that skips what cannot have changed. It copies all that
    /// it is given, and a bulk call rejects all of a batch or none.
    /// </summary>
    public sealed unsafe partial class World : IDisposable
    {
        private readonly WorldHandle _handle;
        private readonly OccluderScene _scene;
        private readonly BufferLifetime _eventsLifetime;

        /// <summary>
        /// Makes an empty world. <c>upkeepBudget</c> roughly limits the objects that one update inserts in the tree.
        /// <c>indexMovers</c> keeps moving objects there too, which speeds up queries by shape and slows every move.
        /// </summary>
        public World(
            Bands bands = default, int sphereCapacity = 0, int boxCapacity = 0, int? upkeepBudget = null,
            Kernel kernel = Kernel.Best, bool indexMovers = false)
            : this(CreateHandle(bands, sphereCapacity, boxCapacity, upkeepBudget, kernel, indexMovers)) { }

        internal World(WorldHandle handle)
        {
            _handle = handle;
            _scene = new OccluderScene(new SceneHandle(Native.heed_world_get_scene(_handle), _handle));
            _eventsLifetime = new BufferLifetime(_handle);
        }

        /// <summary>The occluders of every view that has a resolution. It is disposed with the world.</summary>
        public OccluderScene Scene => _scene;

        /// <summary>The last update's changes of combined state, by ascending slot. Valid until the next.</summary>
        public Borrowed<WorldEvent> Events => Native.heed_world_get_events(Handle).Borrow(_eventsLifetime);

        internal WorldHandle Handle => Require.NotDisposed(_handle, nameof(World));

        /// <summary>
        /// Frees the native memory. Its budgets and interests then fail to update. It has no effect on a throttle's.
        /// </summary>
        public void Dispose()
        {
            if (_handle.Owner == null)
            {
                Close();
            }
        }

        /// <summary>Reserves memory for this many objects in all.</summary>
        public void Reserve(int sphereCapacity, int boxCapacity) =>
            Native.heed_world_reserve(Handle, sphereCapacity, boxCapacity).Diagnose()
                ?.CheckArgument(nameof(sphereCapacity), sphereCapacity, Result.TooManyObjects)
                .CheckArgument(nameof(boxCapacity), boxCapacity, Result.TooManyObjects).Throw();

        /// <summary>Copies new bands, which take effect in the next update.</summary>
        public void SetBands(Bands bands)
        {
            fixed (float* distancesPointer = &MemoryMarshal.GetReference(bands.Distances))
            fixed (float* hysteresisPointer = &MemoryMarshal.GetReference(bands.Hysteresis))
            {
                Native.heed_world_set_bands(Handle, bands.ToNative(distancesPointer, hysteresisPointer)).Diagnose()
                    ?.CheckBands(bands).Throw();
            }
        }

        /// <summary>Brings every state up to date and replaces the events.</summary>
        public void Update()
        {
            Handle.DestroyDeferred();
            Native.heed_world_update(Handle).OrThrow();
            InvalidateEvents();
        }

        /// <summary>Builds the best tree at once, as on a loading screen. No state changes.</summary>
        public void Optimize() => Native.heed_world_optimize(Handle).OrThrow();

        /// <summary>Moves every object, view and occluder, for a floating origin.</summary>
        public void Shift(Vector3 offset) =>
            Native.heed_world_shift(Handle, offset).Diagnose()
                ?.CheckArgument(nameof(offset), offset, Result.NotFinite).Throw();

        /// <summary>Reads the counters.</summary>
        public WorldStats GetStats()
        {
            WorldStats stats = Native.CreateSized<WorldStats>();
            Native.heed_world_read_stats(Handle, ref stats).OrThrow();
            return stats;
        }

        internal void InvalidateEvents() => _eventsLifetime.Invalidate();

        internal void Close()
        {
            _scene.Close();
            foreach (DepthBuffer? buffer in _depthBuffers)
            {
                buffer?.Close();
            }
            _handle.Dispose();
        }

        private static WorldHandle CreateHandle(
            Bands bands, int sphereCapacity, int boxCapacity, int? upkeepBudget, Kernel kernel, bool indexMovers)
        {
            Native.heed_world_def_init(out NativeWorldDef def, (nuint)sizeof(NativeWorldDef));
            def.SphereCapacity = sphereCapacity;
            def.BoxCapacity = boxCapacity;
            def.UpkeepBudget = Require.NotNegative(upkeepBudget ?? def.UpkeepBudget, nameof(upkeepBudget));
            def.Kernel = (int)kernel;
            def.IndexMovers = indexMovers ? 1 : 0;
            fixed (float* distancesPointer = &MemoryMarshal.GetReference(bands.Distances))
            fixed (float* hysteresisPointer = &MemoryMarshal.GetReference(bands.Hysteresis))
            {
                def.Bands = bands.ToNative(distancesPointer, hysteresisPointer);
                Native.heed_world_create(def, out IntPtr world).Diagnose()
                    ?.CheckBands(bands).CheckKernel(kernel)
                    .CheckArgument(nameof(sphereCapacity), sphereCapacity, Result.TooManyObjects)
                    .CheckArgument(nameof(boxCapacity), boxCapacity, Result.TooManyObjects).Throw();
                return new WorldHandle(world);
            }
        }
    }
}
