using System;
using System.Runtime.InteropServices;

namespace Heed
{
    /// <summary>
    /// Says which agents in the game's own array should run their AI, animation, IK and effects in this frame. It never
    /// keeps the array. Reads may run at the same time, and any other call needs the throttle, its world and its budget
    /// to itself.
    /// </summary>
    public sealed unsafe class Throttle : IDisposable
    {
        private readonly ThrottleHandle _handle;

        /// <summary>
        /// Makes a throttle with memory for <c>capacity</c> agents. It grows as needed. Without <c>bands</c>, the
        /// distances are 20, 60 and 120, which suit metres. <c>Preset.Game</c> is adjusted to freeze nothing in view.
        /// </summary>
        public Throttle(
            Bands bands = default, int capacity = 0, Preset preset = Preset.Game, Kernel kernel = Kernel.Best)
        {
            Native.heed_throttle_def_init(out NativeThrottleDef def, (nuint)sizeof(NativeThrottleDef));
            def.Capacity = capacity;
            def.Preset = (int)preset;
            def.Kernel = (int)kernel;
            fixed (float* distancesPointer = &MemoryMarshal.GetReference(bands.Distances))
            fixed (float* hysteresisPointer = &MemoryMarshal.GetReference(bands.Hysteresis))
            {
                if (!bands.Distances.IsEmpty)
                {
                    def.Bands = bands.ToNative(distancesPointer, hysteresisPointer);
                }
                Native.heed_throttle_create(def, out IntPtr throttle).Diagnose()
                    ?.CheckBands(bands).CheckKernel(kernel).CheckEnum(nameof(preset), preset)
                    .CheckArgument(nameof(capacity), capacity, Result.TooManyObjects).Throw();
                _handle = new ThrottleHandle(throttle);
            }
            World = new World(_handle.World);
            Budget = new Budget(new BudgetHandle(Native.heed_throttle_get_budget(_handle), _handle), _handle.World);
        }

        /// <summary>
        /// For occluders and more views. The throttle updates and disposes it, and owns all of its rows, the agents'
        /// objects and their user data.
        /// </summary>
        public World World { get; }

        /// <summary>For caps, floors and more channels. The throttle updates and disposes it.</summary>
        public Budget Budget { get; }

        /// <summary>The view of <c>World</c> that <c>Update</c> sets. Do not remove it.</summary>
        public ViewId ViewId => Native.heed_throttle_get_view_id(Handle);

        /// <summary>As <c>Budget.Transitions</c>. Each <c>UserData</c> is the agent's index.</summary>
        public Borrowed<Transition> Transitions => Budget.Transitions;

        /// <summary>How many spheres in the last update were not finite. They are visible in band 0.</summary>
        public int InvalidCount => Native.heed_throttle_get_invalid_count(Handle);

        private ThrottleHandle Handle => Require.NotDisposed(_handle, nameof(Throttle));

        /// <summary>Frees the native memory, with that of the world and the budget.</summary>
        public void Dispose()
        {
            Budget.Close();
            World.Close();
            _handle.Dispose();
        }

        /// <summary>
        /// Replaces the transitions and the ticks, in linear time. <c>frameNs</c> is the time since the last call.
        /// If there are more spheres than before, the added ones are new agents. If fewer, the others are removed.
        /// </summary>
        public void Update(in View view, Strided<Sphere> spheres, ulong frameNs)
        {
            _handle.World.DestroyDeferred();
            fixed (Sphere* spheresPointer = &spheres.First)
            {
                Native.heed_throttle_update(Handle, view, spheresPointer, spheres.Count, spheres.Stride, frameNs)
                    .Diagnose()?.CheckView(view).CheckArgument(nameof(frameNs), frameNs, Result.TimeTooLong)
                    .CheckArgument("spheres.Count", spheres.Count, Result.TooManyObjects).Throw();
            }
            World.InvalidateEvents();
            Budget.InvalidateFrame();
        }

        /// <summary>The same, from a <c>TimeSpan</c>.</summary>
        public void Update(in View view, Strided<Sphere> spheres, TimeSpan frameTime) =>
            Update(view, spheres, Nanoseconds.From(frameTime));

        /// <summary>As <c>Budget.GetTicks</c>. Each <c>UserData</c> is the agent's index.</summary>
        public Borrowed<MemberTick> GetTicks(int channel) => Budget.GetTicks(channel);

        /// <summary>
        /// Call it when the game moves its last agent to <c>index</c>, even while reading ticks or transitions. Those
        /// then show the removal and the new index. <c>count</c> is the number of agents before the erase. Amortised
        /// constant time.
        /// </summary>
        public void EraseSwapBack(int index, int count) =>
            Native.heed_throttle_erase_swap_back(Handle, index, Require.NotNegative(count, nameof(count))).Diagnose()
                ?.CheckArgument(nameof(index), index, Result.IndexOutOfRange)
                .CheckArgument(nameof(count), count, Result.IndexOutOfRange, Result.TooManyObjects).Throw();

        /// <summary>An agent's object, or the default id for an index that no update has covered yet.</summary>
        public ObjectId GetObjectId(int index) =>
            Native.heed_throttle_get_object_id(Handle, Require.NotNegative(index, nameof(index)));
    }
}
