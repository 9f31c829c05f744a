using System;
using System.Runtime.InteropServices;

namespace Heed
{
    /// <summary>Occluders drawn in software for one view, and tests against them.</summary>
    public sealed unsafe class DepthBuffer : IDisposable
    {
        private readonly DepthBufferHandle _handle;

        /// <summary>
        /// Makes a buffer. With any nonzero <c>resolution</c> it reserves its memory now, and otherwise in the first
        /// draw. <c>occlusionMode</c> has no effect.
        /// </summary>
        public DepthBuffer(
            ViewResolution resolution = default, Kernel kernel = Kernel.Best,
            OcclusionMode occlusionMode = OcclusionMode.AtResolution)
        {
            Native.heed_depth_buffer_def_init(out NativeDepthBufferDef def, (nuint)sizeof(NativeDepthBufferDef));
            def.Resolution = resolution;
            def.Kernel = (int)kernel;
            def.OcclusionMode = (int)occlusionMode;
            Native.heed_depth_buffer_create(def, out IntPtr buffer).Diagnose()
                ?.CheckKernel(kernel).CheckArgument(nameof(resolution), resolution, Result.Resolution)
                .CheckEnum(nameof(occlusionMode), occlusionMode).Throw();
            _handle = new DepthBufferHandle(buffer);
        }

        internal DepthBuffer(DepthBufferHandle handle) => _handle = handle;

        internal DepthBufferHandle Handle => Require.NotDisposed(_handle, nameof(DepthBuffer));

        /// <summary>Frees the native memory. It has no effect on a world's buffer.</summary>
        public void Dispose()
        {
            if (_handle.Owner == null)
            {
                _handle.Dispose();
            }
        }

        /// <summary>Draws the scene as the view, which has a camera and a resolution, sees it.</summary>
        public void Draw(OccluderScene scene, in View view)
        {
            if (_handle.Owner != null)
            {
                throw new InvalidOperationException("A world draws its own depth buffers.");
            }
            Native.heed_depth_buffer_draw(Handle, Require.NotNull(scene, nameof(scene)).Handle, view).Diagnose()
                ?.CheckView(view).Throw();
        }

        /// <summary>
        /// Whether all of the sphere is hidden, in the view that was drawn. The frustum is not tested.
        /// </summary>
        public bool IsOccluded(in View view, Sphere sphere)
        {
            bool isOccluded;
            Native.heed_depth_buffer_test_sphere(Handle, view, sphere, &isOccluded).Diagnose()?.CheckView(view).Throw();
            return isOccluded;
        }

        /// <summary>The same for a box.</summary>
        public bool IsOccluded(in View view, Box box)
        {
            bool isOccluded;
            Native.heed_depth_buffer_test_box(Handle, view, box, &isOccluded).Diagnose()?.CheckView(view).Throw();
            return isOccluded;
        }

        /// <summary>Writes whether each sphere is occluded.</summary>
        public void TestSpheres(in View view, Strided<Sphere> spheres, Span<bool> results)
        {
            Require.MinLength(results.Length, spheres.Count, nameof(results));
            fixed (Sphere* spheresPointer = &spheres.First)
            fixed (bool* resultsPointer = &MemoryMarshal.GetReference(results))
            {
                Native.heed_depth_buffer_test_spheres(
                    Handle, view, spheresPointer, spheres.Count, spheres.Stride, (byte*)resultsPointer).Diagnose()
                    ?.CheckView(view).Throw();
            }
        }

        /// <summary>Writes whether each box is occluded.</summary>
        public void TestBoxes(in View view, Strided<Box> boxes, Span<bool> results)
        {
            Require.MinLength(results.Length, boxes.Count, nameof(results));
            fixed (Box* boxesPointer = &boxes.First)
            fixed (bool* resultsPointer = &MemoryMarshal.GetReference(results))
            {
                Native.heed_depth_buffer_test_boxes(
                    Handle, view, boxesPointer, boxes.Count, boxes.Stride, (byte*)resultsPointer).Diagnose()
                    ?.CheckView(view).Throw();
            }
        }

        /// <summary>For a debug image: writes each pixel's depth, or infinity, in rows from the top.</summary>
        public void GetDepths(Span<float> depths)
        {
            fixed (float* depthsPointer = &MemoryMarshal.GetReference(depths))
            {
                Native.heed_depth_buffer_get_depths(Handle, depthsPointer, depths.Length).Diagnose()
                    ?.CheckArgument("depths.Length", depths.Length, Result.BufferTooSmall).Throw();
            }
        }

        /// <summary>Reads the counters.</summary>
        public DepthBufferStats GetStats()
        {
            DepthBufferStats stats = Native.CreateSized<DepthBufferStats>();
            Native.heed_depth_buffer_read_stats(Handle, ref stats).OrThrow();
            return stats;
        }

        internal void Close() => _handle.Dispose();
    }
}
