using System;
using System.Runtime.InteropServices;

namespace Heed
{
    /// <summary>The C library, under its own names. The imports and constants are generated.</summary>
    internal static unsafe partial class Native
    {
        // Off the desktop, IL2CPP compiles the Unity package's C source into the player.
#if ENABLE_IL2CPP && !UNITY_EDITOR && !UNITY_STANDALONE
        private const string Library = "__Internal";
#else
        private const string Library = "heed";
#endif

        public static void OrThrow(this Result result)
        {
            if (result != Result.Ok)
            {
                throw new HeedException(result);
            }
        }

        /// <summary>Returns null on success, so that the checks that follow <c>?.</c> cost nothing.</summary>
        public static Diagnosis? Diagnose(this Result result) => result == Result.Ok ? null : new Diagnosis(result);

        public static string DecodeString(IntPtr text) => Marshal.PtrToStringAnsi(text)!;

        /// <summary>A zeroed struct with its size in front, for the library to fill.</summary>
        public static T CreateSized<T>() where T : unmanaged
        {
            T value = default;
            *(int*)&value = sizeof(T);
            return value;
        }
    }
}
