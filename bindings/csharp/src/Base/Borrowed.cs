using System;

namespace Heed
{
    /// <summary>
    /// Events, ticks or items in the library's own memory. Reading them throws once their owner has replaced them
    /// or has been disposed.
    /// </summary>
    public readonly unsafe struct Borrowed<T> where T : unmanaged
    {
        private readonly IntPtr _items;
        private readonly BufferLifetime _lifetime;
        private readonly long _version;

        internal Borrowed(T* items, int count, BufferLifetime lifetime)
            : this(items, count, lifetime, lifetime.Version) { }

        private Borrowed(T* items, int count, BufferLifetime lifetime, long version)
        {
            _items = (IntPtr)items;
            _lifetime = lifetime;
            _version = version;
            Count = count;
        }

        /// <summary>The number of items.</summary>
        public int Count { get; }

        /// <summary>A copy of one item as it is now, so that it shows any removal up to this moment.</summary>
        public T this[int index]
        {
            get
            {
                Require.Index(index, Count, nameof(index));
                _lifetime.RequireVersion(_version);
                T item = ((T*)_items)[index];
                GC.KeepAlive(_lifetime);
                return item;
            }
        }

        /// <summary>Copies all the items.</summary>
        public void CopyTo(Span<T> destination)
        {
            _lifetime?.RequireVersion(_version);
            new ReadOnlySpan<T>((void*)_items, Count).CopyTo(destination);
            GC.KeepAlive(_lifetime);
        }

        /// <summary>Some of the items, in place. They are valid for as long as these are.</summary>
        public Borrowed<T> Slice(int start, int count)
        {
            Require.Index(start, Count + 1, nameof(start));
            Require.Index(count, Count - start + 1, nameof(count));
            return new((T*)_items + start, count, _lifetime, _version);
        }

        /// <summary>For <c>foreach</c>, without allocating.</summary>
        public Enumerator GetEnumerator() => new(this);

        /// <summary>Iterates over the items in order.</summary>
        public struct Enumerator
        {
            private readonly Borrowed<T> _items;
            private int _index;

            internal Enumerator(Borrowed<T> items)
            {
                _items = items;
                _index = -1;
            }

            /// <summary>The current item.</summary>
            public readonly T Current => _items[_index];

            /// <summary>Advances, and returns whether there is an item.</summary>
            public bool MoveNext() => ++_index < _items.Count;
        }
    }
}
