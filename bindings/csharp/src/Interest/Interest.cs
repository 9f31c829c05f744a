using System;
using System.Runtime.InteropServices;

namespace Heed
{
    /// <summary>
    /// For servers: which of a world's objects each of many observers is near, and what to send it. Making, updating
    /// and disposing one change its world and that world's budgets.
    /// </summary>
    public sealed unsafe partial class Interest : IDisposable
    {
        private readonly WorldHandle _world;
        private readonly InterestHandle _handle;
        private readonly BufferLifetime _eventsLifetime;

        /// <summary>
        /// Makes an interest over all of the world's objects, and keeps the world from being collected. A world may
        /// have 8. <c>tags</c> are the observers', for a budget's channels. With <c>useBudgetLeaders</c>, a member that
        /// follows a leader in all channels of a budget is linked to it here too. With <c>trackChanges</c>, an object
        /// gets updates only after <c>MarkChanged</c>.
        /// </summary>
        public Interest(
            World world, int observerCapacity = 0, int pairCapacity = 0, int eventCapacity = 0, uint tags = 0,
            bool useBudgetLeaders = false, bool trackChanges = false)
        {
            _world = Require.NotNull(world, nameof(world)).Handle;
            // Interests that have been finalized count towards the world's 8 until they are destroyed.
            _world.DestroyDeferred();
            using var worldReference = new HandleReference(_world);
            Native.heed_interest_def_init(out NativeInterestDef def, (nuint)sizeof(NativeInterestDef));
            def.World = worldReference.Pointer;
            def.ObserverCapacity = observerCapacity;
            def.PairCapacity = pairCapacity;
            def.EventCapacity = eventCapacity;
            def.Tags = tags;
            def.UseBudgetLeaders = useBudgetLeaders ? 1 : 0;
            def.TrackChanges = trackChanges ? 1 : 0;
            Native.heed_interest_create(def, out IntPtr interest).Diagnose()
                ?.CheckArgument(nameof(observerCapacity), observerCapacity, Result.TooManyObservers)
                .CheckArgument(nameof(pairCapacity), pairCapacity, Result.TooManyObjects)
                .CheckArgument(nameof(eventCapacity), eventCapacity, Result.TooManyObjects).Throw();
            _handle = new InterestHandle(interest, _world);
            _eventsLifetime = new BufferLifetime(_handle);
        }

        /// <summary>
        /// What the last update changed, by ascending observer slot and then object slot. Valid until the next.
        /// </summary>
        public Borrowed<InterestEvent> Events => Native.heed_interest_get_events(Handle).Borrow(_eventsLifetime);

        internal InterestHandle Handle => Require.NotDisposed(_handle, nameof(Interest));

        /// <summary>Frees the native memory.</summary>
        public void Dispose()
        {
            _handle.Dispose();
            _world.DestroyDeferred();
        }

        /// <summary>
        /// Brings every set up to date and replaces the events. Call it after the world's update and before a budget's.
        /// If it runs out of memory there are no events, and the next that succeeds reports all that has changed.
        /// </summary>
        public void Update()
        {
            Result result = Native.heed_interest_update(Handle);
            // Unlike other errors, running out of memory here invalidates the previous events.
            if (result is Result.Ok or Result.OutOfMemory)
            {
                _eventsLifetime.Invalidate();
            }
            result.OrThrow();
        }

        /// <summary>One observer's part of <c>Events</c>.</summary>
        public Borrowed<InterestEvent> GetEvents(ObserverId observer)
        {
            NativeInterestEvents events;
            Native.heed_interest_get_observer_events(Handle, observer, &events).Diagnose()
                ?.CheckArgument(nameof(observer), observer, Result.NoSuchObserver).Throw();
            return events.Borrow(_eventsLifetime);
        }

        /// <summary>
        /// Puts objects in instances, such as matches that share coordinates, from the next update on. Each starts in
        /// instance 0, and is never in range of an observer in another. It takes linear time, and needs the interest to
        /// itself.
        /// </summary>
        public void SetInstances(ReadOnlySpan<ObjectId> ids, Strided<int> instances)
        {
            Require.Length(instances.Count, ids.Length, nameof(instances));
            fixed (ObjectId* idsPointer = &MemoryMarshal.GetReference(ids))
            fixed (int* instancesPointer = &instances.First)
            {
                Native.heed_interest_set_instances(
                    Handle, idsPointer, instancesPointer, ids.Length, instances.Stride).Diagnose()
                    ?.CheckObjectIds(_world, ids).Throw();
            }
        }

        /// <summary>
        /// Links each object to <c>other</c> in place of its last link, so that they enter and leave a set together.
        /// The default id ends the link.
        /// </summary>
        public void SetLinks(ReadOnlySpan<ObjectId> ids, ObjectId other)
        {
            fixed (ObjectId* idsPointer = &MemoryMarshal.GetReference(ids))
            {
                Native.heed_interest_set_links(Handle, idsPointer, ids.Length, other).Diagnose()
                    ?.CheckObjectIds(_world, ids).CheckArgument(nameof(other), other, Result.NoSuchObject).Throw();
            }
        }

        /// <summary>
        /// Lists an observer's set as of the last update. All of it counts as visible, so <c>filter</c> chooses bands.
        /// </summary>
        public void Query(ObserverId observer, Filter filter, ref Page page)
        {
            fixed (ObjectId* idsPointer = &MemoryMarshal.GetReference(page.IdBuffer))
            fixed (int* slotsPointer = &MemoryMarshal.GetReference(page.SlotBuffer))
            fixed (ulong* userDataPointer = &MemoryMarshal.GetReference(page.UserDataBuffer))
            {
                page.SetPointers(idsPointer, slotsPointer, userDataPointer);
                Native.heed_interest_query(Handle, observer, filter, ref page.NativePage).Diagnose()
                    ?.CheckArgument(nameof(observer), observer, Result.NoSuchObserver).CheckFilter(filter).Throw();
            }
        }

        /// <summary>
        /// For broadcasts: writes the observers whose sets have the object in <c>maxBand</c> or a nearer one, as far as
        /// they fit. It returns how many there are, which may be more.
        /// </summary>
        public int ListObservers(ObjectId id, Span<ObserverId> observers, int maxBand = Bands.MaxThresholds)
        {
            Require.NotNegative(maxBand, nameof(maxBand));
            fixed (ObserverId* observersPointer = &MemoryMarshal.GetReference(observers))
            {
                int count;
                Native.heed_interest_list_observers(
                    Handle, id, maxBand, observersPointer, observers.Length, &count).Diagnose()
                    ?.CheckArgument(nameof(id), id, Result.NoSuchObject).Throw();
                return count;
            }
        }

        /// <summary>Says what it takes to send each object. One without a payload is never picked.</summary>
        public void SetPayloads(ReadOnlySpan<ObjectId> ids, Strided<Payload> payloads)
        {
            Require.Length(payloads.Count, ids.Length, nameof(payloads));
            fixed (ObjectId* idsPointer = &MemoryMarshal.GetReference(ids))
            fixed (Payload* payloadsPointer = &payloads.First)
            {
                Native.heed_interest_set_payloads(
                    Handle, idsPointer, payloadsPointer, ids.Length, payloads.Stride).Diagnose()
                    ?.CheckObjectIds(_world, ids).CheckPayloads(payloads).Throw();
            }
        }

        /// <summary>
        /// With <c>trackChanges</c>, makes objects due for one send to each observer that has them, from the next
        /// update on. Moving an object does not mark it. It takes linear time, and needs the interest to itself.
        /// </summary>
        public void MarkChanged(ReadOnlySpan<ObjectId> ids)
        {
            fixed (ObjectId* idsPointer = &MemoryMarshal.GetReference(ids))
            {
                Native.heed_interest_mark_changed(Handle, idsPointer, ids.Length).Diagnose()
                    ?.CheckObjectIds(_world, ids).Throw();
            }
        }

        /// <summary>
        /// Writes the most urgent objects that fit in <c>maxBytes</c>, records them as sent, and returns how many. One
        /// that is larger goes alone when its turn comes. Calls for different observers may run at the same time.
        /// </summary>
        public int PickSends(ObserverId observer, int maxBytes, Span<Send> sends)
        {
            Require.NotNegative(maxBytes, nameof(maxBytes));
            fixed (Send* sendsPointer = &MemoryMarshal.GetReference(sends))
            {
                int count;
                Native.heed_interest_pick_sends(
                    Handle, observer, maxBytes, sendsPointer, sends.Length, &count).Diagnose()
                    ?.CheckArgument(nameof(observer), observer, Result.NoSuchObserver).Throw();
                return count;
            }
        }

        /// <summary>
        /// Makes the sends of a lost packet due again at once, as <c>PickSends</c> wrote them. Objects that have left
        /// the set are skipped. Each send takes time linear in the size of the set. Calls for different observers may
        /// run at the same time, as for <c>PickSends</c>.
        /// </summary>
        public void RequeueSends(ObserverId observer, ReadOnlySpan<Send> sends)
        {
            fixed (Send* sendsPointer = &MemoryMarshal.GetReference(sends))
            {
                Native.heed_interest_requeue_sends(Handle, observer, sendsPointer, sends.Length).Diagnose()
                    ?.CheckArgument(nameof(observer), observer, Result.NoSuchObserver).Throw();
            }
        }

        /// <summary>Reads the counters.</summary>
        public InterestStats GetStats()
        {
            InterestStats stats = Native.CreateSized<InterestStats>();
            Native.heed_interest_read_stats(Handle, ref stats).OrThrow();
            return stats;
        }
    }
}
