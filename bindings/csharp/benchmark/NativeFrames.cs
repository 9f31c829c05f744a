using System;
using System.Runtime.InteropServices;

namespace Heed.Benchmark
{
    /// <summary>Calls native_frames.c, which has its own objects over the same scene.</summary>
    internal sealed unsafe class NativeFrames : IDisposable
    {
        private const string LibraryName = "native_frames";

        private readonly IntPtr _fixture;

        public NativeFrames(Scene scene) => _fixture = create_fixture(new NativeScene
        {
            Spheres = GetAddress(scene.Spheres),
            Boxes = GetAddress(scene.Boxes),
            Transforms = GetAddress(scene.Transforms),
            Views = GetAddress(scene.Views),
            Distances = GetAddress(scene.Distances),
            Results = GetAddress(scene.Results),
            Count = scene.Spheres.Length,
            DistanceCount = scene.Distances.Length,
        });

        [DllImport(LibraryName, EntryPoint = "get_thread_time_us")]
        public static extern double GetThreadTimeUs();

        public void Dispose() => destroy_fixture(_fixture);

        /// <summary>Returns the function <c>run_NAME</c>, from a frame count to a checksum.</summary>
        public Func<int, long> GetCase(string name)
        {
            IntPtr library = NativeLibrary.Load(LibraryName, typeof(NativeFrames).Assembly, null);
            var run = (delegate* unmanaged<IntPtr, int, long>)NativeLibrary.GetExport(library, $"run_{name}");
            return frameCount => run(_fixture, frameCount);
        }

        private static IntPtr GetAddress<T>(T[] pinned) => Marshal.UnsafeAddrOfPinnedArrayElement(pinned, 0);

        [DllImport(LibraryName)]
        private static extern IntPtr create_fixture(in NativeScene scene);

        [DllImport(LibraryName)]
        private static extern void destroy_fixture(IntPtr fixture);

        private struct NativeScene
        {
            public IntPtr Spheres, Boxes, Transforms, Views, Distances, Results;
            public int Count, DistanceCount;
        }
    }
}
