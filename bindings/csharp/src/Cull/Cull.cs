using System;
using System.Numerics;
using System.Runtime.InteropServices;

namespace Heed
{
    /// <summary>Stateless culling. Every call is thread safe. Index spans need one element per object.</summary>
    public static unsafe class Cull
    {
        private enum Output
        {
            Indices,
            Mask,
            Bands,
            Draws,
        }

        /// <summary>Writes the visible indices in ascending order, and returns how many.</summary>
        public static int Spheres(in View view, Strided<Sphere> spheres, Span<int> indices)
        {
            Require.MinLength(indices.Length, spheres.Count, nameof(indices));
            fixed (Sphere* spheresPointer = &spheres.First)
            fixed (int* indicesPointer = &MemoryMarshal.GetReference(indices))
            {
                int count;
                Native.heed_cull_spheres(
                    view, spheresPointer, spheres.Count, spheres.Stride, indicesPointer, &count).Diagnose()
                    ?.CheckView(view).Throw();
                return count;
            }
        }

        /// <summary>Writes the visible indices in ascending order, and returns how many.</summary>
        public static int Boxes(in View view, Strided<Box> boxes, Span<int> indices)
        {
            Require.MinLength(indices.Length, boxes.Count, nameof(indices));
            fixed (Box* boxesPointer = &boxes.First)
            fixed (int* indicesPointer = &MemoryMarshal.GetReference(indices))
            {
                int count;
                Native.heed_cull_boxes(view, boxesPointer, boxes.Count, boxes.Stride, indicesPointer, &count).Diagnose()
                    ?.CheckView(view).Throw();
                return count;
            }
        }

        /// <summary>Writes the visible indices in ascending order.</summary>
        public static CullStats ToIndices(in View view, in CullDef def, Span<int> indices)
        {
            Require.MinLength(indices.Length, def.Count, nameof(indices));
            return RunCull(Output.Indices, view, def, default, indices, out _);
        }

        /// <summary>Sets bit i % 8 of byte i / 8 when object i is visible, and clears the others.</summary>
        public static CullStats ToMask(in View view, in CullDef def, Span<byte> mask)
        {
            Require.MinLength(mask.Length, (int)((def.Count + 7L) / 8), nameof(mask));
            return RunCull(Output.Mask, view, def, mask, default, out _);
        }

        /// <summary>
        /// Writes every state, and the visible indices sorted by band.
        /// </summary>
        public static CullStats ToBands(
            in View view, in CullDef def, Span<State> states, Span<int> indices, out Buckets buckets)
        {
            Require.MinLength(states.Length, def.Count, nameof(states));
            Require.MinLength(indices.Length, def.Count, nameof(indices));
            return RunCull(Output.Bands, view, def, MemoryMarshal.AsBytes(states), indices, out buckets);
        }

        /// <summary>
        /// Fills the list with the visible objects that are large and near enough. <c>tableIndices</c> has an index
        /// into the list's tables for each object. It needs exclusive access to the list.
        /// </summary>
        public static CullStats ToDraws(in View view, in CullDef def, Strided<ushort> tableIndices, DrawList list) =>
            ToDraws(view, view, def, tableIndices, list);

        /// <summary>
        /// The same, with sizes and draw distances from <c>detailView</c>, so that a shadow matches its caster.
        /// </summary>
        public static CullStats ToDraws(
            in View view, in View detailView, in CullDef def, Strided<ushort> tableIndices, DrawList list)
        {
            Require.Length(tableIndices.Count, def.Count, nameof(tableIndices));
            DrawListHandle handle = Require.NotNull(list, nameof(list)).Handle;
            fixed (View* detailViewPointer = &detailView)
            fixed (ushort* tableIndicesPointer = &tableIndices.First)
            {
                var draws = new DrawArguments
                {
                    DetailView = detailViewPointer,
                    TableIndices = tableIndicesPointer,
                    TableStride = tableIndices.Stride,
                    List = handle,
                };
                CullStats stats = RunCull(Output.Draws, view, def, default, default, out _, draws);
                list.InvalidateDraws();
                return stats;
            }
        }

        private static CullStats RunCull(
            Output output, in View view, in CullDef def, Span<byte> bytes, Span<int> indices, out Buckets buckets,
            DrawArguments draws = default)
        {
            Require.LengthOrEmpty(def.Spheres.Count, def.Count, nameof(def.Spheres));
            Require.LengthOrEmpty(def.Boxes.Count, def.Count, nameof(def.Boxes));
            Require.LengthOrEmpty(def.Transforms.Count, def.Count, nameof(def.Transforms));
            using var depthBuffer = new HandleReference(def.DepthBuffer?.Handle);
            fixed (Sphere* spheresPointer = &def.Spheres.First)
            fixed (Box* boxesPointer = &def.Boxes.First)
            fixed (Matrix4x4* transformsPointer = &def.Transforms.First)
            fixed (float* distancesPointer = &MemoryMarshal.GetReference(def.Bands.Distances))
            fixed (float* hysteresisPointer = &MemoryMarshal.GetReference(def.Bands.Hysteresis))
            fixed (Buckets* bucketsPointer = &buckets)
            fixed (byte* bytesPointer = &MemoryMarshal.GetReference(bytes))
            fixed (int* indicesPointer = &MemoryMarshal.GetReference(indices))
            {
                Native.heed_cull_def_init(out NativeCullDef native, (nuint)sizeof(NativeCullDef));
                native.Count = def.Count;
                native.Spheres = def.Spheres.Count == def.Count ? spheresPointer : null;
                native.SphereStride = def.Spheres.Stride;
                native.Boxes = def.Boxes.Count > 0 ? boxesPointer : null;
                native.BoxStride = def.Boxes.Stride;
                native.Transforms = def.Transforms.Count > 0 ? transformsPointer : null;
                native.TransformStride = def.Transforms.Stride;
                native.Bands = def.Bands.ToNative(distancesPointer, hysteresisPointer);
                native.DepthBuffer = depthBuffer.Pointer;
                native.Kernel = (int)def.Kernel;

                CullStats stats = Native.CreateSized<CullStats>();
                buckets = default;
                Result result = output switch
                {
                    Output.Indices => Native.heed_cull_to_indices(view, native, indicesPointer, ref stats),
                    Output.Mask => Native.heed_cull_to_mask(view, native, bytesPointer, ref stats),
                    Output.Draws => Native.heed_cull_to_draws(
                        view, *draws.DetailView, native, draws.TableIndices, draws.TableStride, draws.List, ref stats),
                    _ => Native.heed_cull_to_bands(
                        view, native, (State*)bytesPointer, indicesPointer, bucketsPointer, ref stats),
                };
                result.Diagnose()?.CheckBands(def.Bands).CheckKernel(def.Kernel).CheckViews(view, draws.DetailView)
                    .Throw();
                return stats;
            }
        }

        private struct DrawArguments
        {
            public View* DetailView;
            public ushort* TableIndices;
            public nuint TableStride;
            public DrawListHandle List;
        }
    }
}
