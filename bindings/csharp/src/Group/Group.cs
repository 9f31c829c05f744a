using System;
using System.Runtime.InteropServices;

namespace Heed
{
    /// <summary>One view over the game's own array of spheres, with a state per index and change events.</summary>
    public sealed unsafe class Group : IDisposable
    {
        private readonly GroupHandle _handle;
        private readonly BufferLifetime _eventsLifetime;

        /// <summary>Makes a group with memory for <c>capacity</c> spheres. It grows as needed.</summary>
        public Group(Bands bands = default, int capacity = 0, Kernel kernel = Kernel.Best)
        {
            Native.heed_group_def_init(out NativeGroupDef def, (nuint)sizeof(NativeGroupDef));
            def.Capacity = capacity;
            def.Kernel = (int)kernel;
            fixed (float* distancesPointer = &MemoryMarshal.GetReference(bands.Distances))
            fixed (float* hysteresisPointer = &MemoryMarshal.GetReference(bands.Hysteresis))
            {
                def.Bands = bands.ToNative(distancesPointer, hysteresisPointer);
                Native.heed_group_create(def, out IntPtr group).Diagnose()
                    ?.CheckBands(bands).CheckKernel(kernel)
                    .CheckArgument(nameof(capacity), capacity, Result.TooManyObjects).Throw();
                _handle = new GroupHandle(group);
            }
            _eventsLifetime = new BufferLifetime(_handle);
        }

        /// <summary>What the last update changed, by ascending index. Valid until the next.</summary>
        public Borrowed<GroupEvent> Events => Native.heed_group_get_events(Handle).Borrow(_eventsLifetime);

        private GroupHandle Handle => Require.NotDisposed(_handle, nameof(Group));

        /// <summary>Frees the native memory.</summary>
        public void Dispose() => _handle.Dispose();

        /// <summary>Raises the capacity.</summary>
        public void Reserve(int capacity) =>
            Native.heed_group_reserve(Handle, capacity).Diagnose()
                ?.CheckArgument(nameof(capacity), capacity, Result.TooManyObjects).Throw();

        /// <summary>Copies new bands, which take effect in the next update.</summary>
        public void SetBands(Bands bands)
        {
            fixed (float* distancesPointer = &MemoryMarshal.GetReference(bands.Distances))
            fixed (float* hysteresisPointer = &MemoryMarshal.GetReference(bands.Hysteresis))
            {
                Native.heed_group_set_bands(Handle, bands.ToNative(distancesPointer, hysteresisPointer)).Diagnose()
                    ?.CheckBands(bands).Throw();
            }
        }

        /// <summary>
        /// Classifies the spheres and replaces the events. A depth buffer, drawn for this view, hides more.
        /// </summary>
        public void Update(in View view, Strided<Sphere> spheres, DepthBuffer? depthBuffer = null)
        {
            fixed (Sphere* spheresPointer = &spheres.First)
            {
                Result result = depthBuffer == null
                    ? Native.heed_group_update(Handle, view, spheresPointer, spheres.Count, spheres.Stride)
                    : Native.heed_group_update_occluded(
                        Handle, view, depthBuffer.Handle, spheresPointer, spheres.Count, spheres.Stride);
                result.Diagnose()?.CheckView(view).Throw();
            }
            _eventsLifetime.Invalidate();
        }

        /// <summary>As of the last update. An index that it did not cover is visible.</summary>
        public bool IsVisible(int index) =>
            Native.heed_group_is_visible(Handle, Require.NotNegative(index, nameof(index)));

        /// <summary>As of the last update. An index that it did not cover is in band 0.</summary>
        public int GetBand(int index) => Native.heed_group_get_band(Handle, Require.NotNegative(index, nameof(index)));

        /// <summary>Fills <c>states</c> with those of the indices from <c>first</c>.</summary>
        public void GetStates(int first, Span<State> states)
        {
            Require.NotNegative(first, nameof(first));
            fixed (State* statesPointer = &MemoryMarshal.GetReference(states))
            {
                Native.heed_group_get_states(Handle, first, states.Length, statesPointer).OrThrow();
            }
        }

        /// <summary>
        /// Writes matching indices and returns how many. Start <c>cursor</c> at 0, and call again while the span
        /// comes back full.
        /// </summary>
        public int Query(Filter filter, ref int cursor, Span<int> indices)
        {
            Require.NotNegative(cursor, nameof(cursor));
            fixed (int* cursorPointer = &cursor)
            fixed (int* indicesPointer = &MemoryMarshal.GetReference(indices))
            {
                int count;
                Native.heed_group_query(Handle, filter, cursorPointer, indicesPointer, indices.Length, &count)
                    .Diagnose()?.CheckFilter(filter).Throw();
                return count;
            }
        }

        /// <summary>
        /// Mirrors <c>array[index] = array[--count]</c>: the last state moves to <c>index</c>. Pass the count before
        /// the erase.
        /// </summary>
        public void EraseSwapBack(int index, int count) =>
            Native.heed_group_erase_swap_back(Handle, index, Require.NotNegative(count, nameof(count))).Diagnose()
                ?.CheckArgument(nameof(index), index, Result.IndexOutOfRange)
                .CheckArgument(nameof(count), count, Result.IndexOutOfRange).Throw();

        /// <summary>Makes indices new, as when pooled objects are reused.</summary>
        public void Reset(int first, int count)
        {
            Require.NotNegative(first, nameof(first));
            Native.heed_group_reset(Handle, first, Require.NotNegative(count, nameof(count))).OrThrow();
        }

        /// <summary>Reads the counters.</summary>
        public GroupStats GetStats()
        {
            GroupStats stats = Native.CreateSized<GroupStats>();
            Native.heed_group_read_stats(Handle, ref stats).OrThrow();
            return stats;
        }
    }
}
