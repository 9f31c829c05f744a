using System;
using System.Runtime.InteropServices;

namespace Heed
{
    /// <summary>
    /// Paces one-off work. Items come out by falling priority, and equal ones in the order of their pushes.
    /// </summary>
    public sealed unsafe class WorkQueue : IDisposable
    {
        private readonly QueueHandle _handle;
        private readonly BufferLifetime _flushedLifetime;

        /// <summary>Makes a queue with memory for <c>capacity</c> items. It grows as needed.</summary>
        public WorkQueue(int capacity = 0)
        {
            Native.heed_queue_def_init(out NativeQueueDef def, (nuint)sizeof(NativeQueueDef));
            def.Capacity = capacity;
            Native.heed_queue_create(def, out IntPtr queue).Diagnose()
                ?.CheckArgument(nameof(capacity), capacity, Result.TooManyObjects).Throw();
            _handle = new QueueHandle(queue);
            _flushedLifetime = new BufferLifetime(_handle);
        }

        /// <summary>The number pending.</summary>
        public int Count => Native.heed_queue_get_count(Handle);

        private QueueHandle Handle => Require.NotDisposed(_handle, nameof(WorkQueue));

        /// <summary>Frees the native memory.</summary>
        public void Dispose() => _handle.Dispose();

        /// <summary>Adds an item.</summary>
        public ItemId Push(int priority, ulong userData)
        {
            ItemId id;
            Native.heed_queue_push(Handle, priority, userData, &id).OrThrow();
            return id;
        }

        /// <summary>Adds an item for each priority, and writes the ids if there is a span for them.</summary>
        public void Push(ReadOnlySpan<int> priorities, ReadOnlySpan<ulong> userData, Span<ItemId> ids = default)
        {
            Require.Length(userData.Length, priorities.Length, nameof(userData));
            Require.MinLength(ids.Length, ids.IsEmpty ? 0 : priorities.Length, nameof(ids));
            fixed (int* prioritiesPointer = &MemoryMarshal.GetReference(priorities))
            fixed (ulong* userDataPointer = &MemoryMarshal.GetReference(userData))
            fixed (ItemId* idsPointer = &MemoryMarshal.GetReference(ids))
            {
                Native.heed_queue_push_items(
                    Handle, prioritiesPointer, userDataPointer, priorities.Length, ids.IsEmpty ? null : idsPointer)
                    .OrThrow();
            }
        }

        /// <summary>Drops a pending item.</summary>
        public void Cancel(ItemId id) =>
            Native.heed_queue_cancel(Handle, id).Diagnose()?.CheckArgument(nameof(id), id, Result.NoSuchItem).Throw();

        /// <summary>Drops all of the items, or none.</summary>
        public void Cancel(ReadOnlySpan<ItemId> ids)
        {
            fixed (ItemId* idsPointer = &MemoryMarshal.GetReference(ids))
            {
                Native.heed_queue_cancel_items(Handle, idsPointer, ids.Length).Diagnose()
                    ?.CheckItemIds(Handle, ids).Throw();
            }
        }

        /// <summary>Among its new equals, the item keeps the turn that its push gave it.</summary>
        public void SetPriority(ItemId id, int priority) =>
            Native.heed_queue_set_priority(Handle, id, priority).Diagnose()
                ?.CheckArgument(nameof(id), id, Result.NoSuchItem).Throw();

        /// <summary>Removes as many items as fit, and returns how many.</summary>
        public int Pull(Span<QueueItem> items)
        {
            fixed (QueueItem* itemsPointer = &MemoryMarshal.GetReference(items))
            {
                return Native.heed_queue_pull(Handle, itemsPointer, items.Length);
            }
        }

        /// <summary>Removes the next item, if there is one.</summary>
        public bool TryPull(out QueueItem item)
        {
            QueueItem pulled = default;
            bool isPulled = Native.heed_queue_pull(Handle, &pulled, 1) == 1;
            item = pulled;
            return isPulled;
        }

        /// <summary>Removes every item of <c>minPriority</c> or above. Valid until the next flush.</summary>
        public Borrowed<QueueItem> Flush(int minPriority = int.MinValue)
        {
            _flushedLifetime.Invalidate();
            return Native.heed_queue_flush(Handle, minPriority).Borrow(_flushedLifetime);
        }

        /// <summary>Whether any item above <c>priority</c> is pending.</summary>
        public bool HasAbove(int priority) => Native.heed_queue_has_above(Handle, priority);
    }
}
