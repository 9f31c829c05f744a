using System;
using System.Runtime.InteropServices;

namespace Heed
{
    /// <summary>Spreads recurring tasks over frames. It runs nothing and reads no clock.</summary>
    public sealed unsafe class Scheduler : IDisposable
    {
        /// <summary>The maximum number of distinct rates at a time.</summary>
        public const int MaxRates = Native.HEED_MAX_RATES;

        private readonly SchedulerHandle _handle;
        private readonly BufferLifetime _ticksLifetime;

        /// <summary>
        /// <c>tickCostNs</c> is the estimate until the first report. <c>maxOffNs</c> is the maximum time spent off that
        /// the next tick delivers.
        /// </summary>
        public Scheduler(int capacity = 0, Cap cap = default, ulong tickCostNs = 0, ulong maxOffNs = 0)
        {
            Native.heed_scheduler_def_init(out NativeSchedulerDef def, (nuint)sizeof(NativeSchedulerDef));
            def.Capacity = capacity;
            def.Cap = cap;
            def.TickCostNs = tickCostNs;
            def.MaxOffNs = maxOffNs;
            Native.heed_scheduler_create(def, out IntPtr scheduler).Diagnose()
                ?.CheckArgument(nameof(capacity), capacity, Result.TooManyObjects).Throw();
            _handle = new SchedulerHandle(scheduler);
            _ticksLifetime = new BufferLifetime(_handle);
        }

        /// <summary>The tasks to run in this frame. Valid until the next update.</summary>
        public Borrowed<Tick> Ticks => Native.heed_scheduler_get_ticks(Handle).Borrow(_ticksLifetime);

        internal SchedulerHandle Handle => Require.NotDisposed(_handle, nameof(Scheduler));

        /// <summary>Frees the native memory.</summary>
        public void Dispose() => _handle.Dispose();

        /// <summary>Reserves memory for this many tasks in all.</summary>
        public void Reserve(int capacity) =>
            Native.heed_scheduler_reserve(Handle, capacity).Diagnose()
                ?.CheckArgument(nameof(capacity), capacity, Result.TooManyObjects).Throw();

        /// <summary>Takes effect in the next update.</summary>
        public void SetCap(Cap cap) => Native.heed_scheduler_set_cap(Handle, cap).OrThrow();

        /// <summary>Adds a task, whose first tick comes within one period.</summary>
        public TaskId Add(Rate rate, ulong userData = 0)
        {
            TaskId id;
            Native.heed_scheduler_add_task(Handle, rate, userData, &id).Diagnose()
                ?.CheckArgument(nameof(rate), rate, Result.TwoPeriods, Result.TimeTooLong, Result.Stretch).Throw();
            return id;
        }

        /// <summary>
        /// Adds a task for each rate, and writes the ids. Without <c>userData</c>, each task's is its slot.
        /// </summary>
        public void Add(Strided<Rate> rates, Span<TaskId> ids, ReadOnlySpan<ulong> userData = default)
        {
            Require.MinLength(ids.Length, rates.Count, nameof(ids));
            Require.LengthOrEmpty(userData.Length, rates.Count, nameof(userData));
            fixed (Rate* ratesPointer = &rates.First)
            fixed (TaskId* idsPointer = &MemoryMarshal.GetReference(ids))
            fixed (ulong* userDataPointer = &MemoryMarshal.GetReference(userData))
            {
                ulong* values = userData.IsEmpty ? null : userDataPointer;
                Native.heed_scheduler_add_tasks(
                    Handle, ratesPointer, rates.Count, rates.Stride, values, idsPointer).Diagnose()
                    ?.CheckRates(nameof(rates), rates).Throw();
            }
        }

        /// <summary>Removes a task, and marks its unread tick.</summary>
        public void Remove(TaskId id) =>
            Native.heed_scheduler_remove_task(Handle, id).Diagnose()
                ?.CheckArgument(nameof(id), id, Result.NoSuchTask).Throw();

        /// <summary>Removes all of the tasks, or none.</summary>
        public void Remove(ReadOnlySpan<TaskId> ids)
        {
            fixed (TaskId* idsPointer = &MemoryMarshal.GetReference(ids))
            {
                Native.heed_scheduler_remove_tasks(Handle, idsPointer, ids.Length).Diagnose()
                    ?.CheckTaskIds(Handle, ids).Throw();
            }
        }

        /// <summary>The next tick comes within one new period, and no time is lost.</summary>
        public void SetRate(TaskId id, Rate rate) =>
            Native.heed_scheduler_set_rate(Handle, id, rate).Diagnose()
                ?.CheckArgument(nameof(id), id, Result.NoSuchTask)
                .CheckArgument(nameof(rate), rate, Result.TwoPeriods, Result.TimeTooLong, Result.Stretch).Throw();

        /// <summary>The same for many tasks.</summary>
        public void SetRates(ReadOnlySpan<TaskId> ids, Strided<Rate> rates)
        {
            Require.Length(rates.Count, ids.Length, nameof(rates));
            fixed (TaskId* idsPointer = &MemoryMarshal.GetReference(ids))
            fixed (Rate* ratesPointer = &rates.First)
            {
                Native.heed_scheduler_set_rates(Handle, idsPointer, ratesPointer, ids.Length, rates.Stride).Diagnose()
                    ?.CheckTaskIds(Handle, ids).CheckRates(nameof(rates), rates).Throw();
            }
        }

        /// <summary>Begins a frame, <c>frameNs</c> after the last, and replaces the ticks.</summary>
        public void Update(ulong frameNs)
        {
            Native.heed_scheduler_update(Handle, frameNs).Diagnose()
                ?.CheckArgument(nameof(frameNs), frameNs, Result.TimeTooLong).Throw();
            _ticksLifetime.Invalidate();
        }

        /// <summary>Begins a frame, <c>frameTime</c> after the last, and replaces the ticks.</summary>
        public void Update(TimeSpan frameTime) => Update(Nanoseconds.From(frameTime));

        /// <summary>Says what this frame's ticks took, for the time cap.</summary>
        public void Report(ulong workNs) =>
            Native.heed_scheduler_report(Handle, workNs).Diagnose()
                ?.CheckArgument(nameof(workNs), workNs, Result.TimeTooLong).Throw();

        /// <summary>Says what this frame's ticks took, for the time cap.</summary>
        public void Report(TimeSpan workTime) => Report(Nanoseconds.From(workTime));

        /// <summary>How far a task is from its last tick to its next, from 0 to 1.</summary>
        public float GetBlend(TaskId id)
        {
            float blend;
            Native.heed_scheduler_get_blend(Handle, id, &blend).Diagnose()
                ?.CheckArgument(nameof(id), id, Result.NoSuchTask).Throw();
            return blend;
        }

        /// <summary>The same for many tasks.</summary>
        public void GetBlends(ReadOnlySpan<TaskId> ids, Span<float> blends)
        {
            Require.MinLength(blends.Length, ids.Length, nameof(blends));
            fixed (TaskId* idsPointer = &MemoryMarshal.GetReference(ids))
            fixed (float* blendsPointer = &MemoryMarshal.GetReference(blends))
            {
                Native.heed_scheduler_get_blends(Handle, idsPointer, ids.Length, blendsPointer).Diagnose()
                    ?.CheckTaskIds(Handle, ids).Throw();
            }
        }

        /// <summary>Reads the counters.</summary>
        public SchedulerStats GetStats()
        {
            SchedulerStats stats = Native.CreateSized<SchedulerStats>();
            Native.heed_scheduler_read_stats(Handle, ref stats).OrThrow();
            return stats;
        }
    }
}
