using System;
using System.Collections.Generic;

namespace Heed.Tests
{
    internal static class Expect
    {
        public static void True(bool condition) => Equal(true, condition);

        public static void Equal<T>(T expected, T actual)
        {
            if (!EqualityComparer<T>.Default.Equals(expected, actual))
            {
                throw new Exception($"Expected {expected}, but got {actual}.");
            }
        }

        public static void Items<T>(string expected, IEnumerable<T> actual) =>
            Equal(expected, string.Join(" ", actual));

        public static T Throws<T>(Action action) where T : Exception
        {
            try
            {
                action();
            }
            catch (T exception)
            {
                return exception;
            }
            throw new Exception($"Expected {typeof(T).Name}.");
        }

        public static void NoAllocation(Action frame)
        {
            frame();
            frame();
            long before = GC.GetAllocatedBytesForCurrentThread();
            for (int i = 0; i < 1000; i++)
            {
                frame();
            }
            Equal(0, GC.GetAllocatedBytesForCurrentThread() - before);
        }
    }
}
