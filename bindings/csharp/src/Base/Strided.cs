using System;
using System.Runtime.InteropServices;

namespace Heed
{
    /// <summary>
    /// Values that a bulk call reads in place. Arrays and spans of <c>T</c> convert to it implicitly.
    /// </summary>
    public readonly unsafe ref struct Strided<T> where T : unmanaged
    {
        private readonly ReadOnlySpan<byte> _bytes;
        private readonly T _repeated;

        private Strided(ReadOnlySpan<byte> bytes, int count, int stride, T repeated = default)
        {
            _bytes = bytes;
            _repeated = repeated;
            Count = count;
            Stride = (nuint)stride;
        }

        /// <summary>The number of values.</summary>
        public int Count { get; }

        internal nuint Stride { get; }

        internal ref T First
        {
            get
            {
                if (Stride != 0)
                {
                    return ref MemoryMarshal.GetReference(MemoryMarshal.Cast<byte, T>(_bytes));
                }
                // A ref struct lives on the stack, so its field never moves.
                fixed (T* repeated = &_repeated)
                {
                    return ref *repeated;
                }
            }
        }

        internal T this[int index]
        {
            get
            {
                fixed (T* first = &First)
                {
                    return *(T*)((byte*)first + (nuint)index * Stride);
                }
            }
        }

        /// <summary>A packed array.</summary>
        public static implicit operator Strided<T>(T[] values) => Cast(values);

        /// <summary>A packed span.</summary>
        public static implicit operator Strided<T>(Span<T> values) => Cast(values);

        /// <summary>A packed span.</summary>
        public static implicit operator Strided<T>(ReadOnlySpan<T> values) => Cast(values);

        /// <summary>The same value for each of <c>count</c> objects.</summary>
        public static Strided<T> Repeat(T value, int count) =>
            new(default, Require.NotNegative(count, nameof(count)), 0, value);

        /// <summary>Another type of the same layout, such as XNA's BoundingSphere. Its size is checked.</summary>
        public static Strided<T> Cast<TOther>(ReadOnlySpan<TOther> values) where TOther : unmanaged
        {
            Layout.RequireSameSize<TOther, T>();
            return AtOffset(values, 0);
        }

        /// <summary>The same for an array.</summary>
        public static Strided<T> Cast<TOther>(TOther[] values) where TOther : unmanaged =>
            Cast(new ReadOnlySpan<TOther>(values));

        /// <summary>The same for a writable span.</summary>
        public static Strided<T> Cast<TOther>(Span<TOther> values) where TOther : unmanaged =>
            Cast((ReadOnlySpan<TOther>)values);

        /// <summary>
        /// One field of each item, named in the first: <c>Field(crowd, in crowd[0].Bounds)</c>. Its size is checked.
        /// </summary>
        public static Strided<T> Field<TItem, TField>(ReadOnlySpan<TItem> items, in TField field)
            where TItem : unmanaged where TField : unmanaged
        {
            Layout.RequireSameSize<TField, T>();
            if (items.IsEmpty)
            {
                return default;
            }
            fixed (TItem* itemsPointer = &MemoryMarshal.GetReference(items))
            fixed (TField* fieldPointer = &field)
            {
                long offset = (byte*)fieldPointer - (byte*)itemsPointer;
                if (offset < 0 || offset > sizeof(TItem) - sizeof(T))
                {
                    throw new ArgumentException(
                        $"field: expected a field of the first item, got byte offset {offset}", nameof(field));
                }
                return AtOffset(items, (int)offset);
            }
        }

        /// <summary>The same for an array.</summary>
        public static Strided<T> Field<TItem, TField>(TItem[] items, in TField field)
            where TItem : unmanaged where TField : unmanaged => Field(new ReadOnlySpan<TItem>(items), in field);

        /// <summary>The same for a writable span.</summary>
        public static Strided<T> Field<TItem, TField>(Span<TItem> items, in TField field)
            where TItem : unmanaged where TField : unmanaged => Field((ReadOnlySpan<TItem>)items, in field);

        /// <summary>The value that starts <c>offset</c> bytes into each item.</summary>
        public static Strided<T> AtOffset<TItem>(ReadOnlySpan<TItem> items, int offset) where TItem : unmanaged
        {
            Require.Index(offset, Math.Max(sizeof(TItem) - sizeof(T) + 1, 0), nameof(offset));
            return items.IsEmpty
                ? default
                : new(MemoryMarshal.AsBytes(items).Slice(offset), items.Length, sizeof(TItem));
        }

        internal bool Overlaps(ReadOnlySpan<byte> other) => _bytes.Overlaps(other);
    }
}
