using System;
using System.Numerics;
using System.Runtime.InteropServices;

namespace Heed
{
    /// <summary>The checks that C cannot make, since it never receives the length of a span.</summary>
    internal static class Require
    {
        public static void MinLength(int length, int minLength, string name)
        {
            if (length < minLength)
            {
                throw CreateLengthError(name, "at least ", minLength, length);
            }
        }

        public static void Length(int length, int expected, string name)
        {
            if (length != expected)
            {
                throw CreateLengthError(name, "", expected, length);
            }
        }

        public static void LengthOrEmpty(int length, int expected, string name)
        {
            if (length != 0 && length != expected)
            {
                throw CreateLengthError(name, "0 or ", expected, length);
            }
        }

        /// <summary>For a bulk transform, whose inputs and results are parallel arrays that do not overlap.</summary>
        public static void TransformArrays<T>(Strided<T> bounds, Strided<Matrix4x4> transforms, Span<T> results)
            where T : unmanaged
        {
            Length(transforms.Count, bounds.Count, nameof(transforms));
            MinLength(results.Length, bounds.Count, nameof(results));
            if (bounds.Overlaps(MemoryMarshal.AsBytes(results.Slice(0, bounds.Count))))
            {
                throw new ArgumentException("results: expected memory apart from the input bounds", nameof(results));
            }
        }

        public static int Index(int index, int count, string name) =>
            (uint)index < (uint)count ? index : throw CreateIndexError(name, count, index);

        public static int NotNegative(int value, string name) =>
            value >= 0 ? value : throw CreateNegativeError(name, value);

        public static T NotNull<T>(T? value, string name) where T : class =>
            value ?? throw new ArgumentNullException(name);

        public static T NotDisposed<T>(T handle, string typeName) where T : Handle =>
            handle.IsClosed ? throw new ObjectDisposedException(typeName) : handle;

        // The messages are built in separate methods, so that the checks stay small enough to inline.
        private static ArgumentException CreateLengthError(string name, string relation, int expected, int length) =>
            new($"{name}: expected {relation}{expected} elements, got {length}", name);

        private static ArgumentOutOfRangeException CreateIndexError(string name, int count, int index) =>
            new(name, $"{name}: expected at least 0 and less than {count}, got {index}");

        private static ArgumentOutOfRangeException CreateNegativeError(string name, int value) =>
            new(name, $"{name}: expected at least 0, got {value}");
    }
}
