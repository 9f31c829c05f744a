using System;
using System.Numerics;
using System.Runtime.InteropServices;

namespace Heed
{
    /// <summary>The meshes that hide things. It copies all that it is given.</summary>
    public sealed unsafe class OccluderScene : IDisposable
    {
        /// <summary>The maximum number of triangles in a mesh.</summary>
        public const int MaxTriangles = Native.HEED_MAX_TRIANGLES;

        private readonly SceneHandle _handle;

        /// <summary>Makes an empty scene. A world has one of its own.</summary>
        public OccluderScene()
        {
            Native.heed_scene_def_init(out NativeSceneDef def, (nuint)sizeof(NativeSceneDef));
            Native.heed_scene_create(def, out IntPtr scene).OrThrow();
            _handle = new SceneHandle(scene);
        }

        internal OccluderScene(SceneHandle handle) => _handle = handle;

        internal SceneHandle Handle => Require.NotDisposed(_handle, nameof(OccluderScene));

        /// <summary>Frees the native memory. It has no effect on a world's scene.</summary>
        public void Dispose()
        {
            if (_handle.Owner == null)
            {
                _handle.Dispose();
            }
        }

        /// <summary>Moves every occluder, for a floating origin.</summary>
        public void Shift(Vector3 offset) =>
            Native.heed_scene_shift(Handle, offset).Diagnose()
                ?.CheckArgument(nameof(offset), offset, Result.NotFinite).Throw();

        /// <summary>Adds opaque triangles, which hide nothing until an occluder places them.</summary>
        public MeshId AddMesh(Strided<Vector3> vertices, ReadOnlySpan<int> indices, Front front) =>
            AddIndexedMesh(vertices, indices, front);

        /// <summary>The same with 16-bit indices.</summary>
        public MeshId AddMesh(Strided<Vector3> vertices, ReadOnlySpan<ushort> indices, Front front) =>
            AddIndexedMesh(vertices, indices, front);

        /// <summary>The same with the vertices taken in threes.</summary>
        public MeshId AddMesh(Strided<Vector3> vertices, Front front) =>
            AddTriangles(vertices, null, sizeof(int), vertices.Count, front);

        /// <summary>Adds a solid box as a mesh.</summary>
        public MeshId AddBoxMesh(Box box)
        {
            MeshId id;
            Native.heed_scene_add_box_mesh(Handle, box, &id).Diagnose()
                ?.CheckArgument(nameof(box), box, Result.NotFinite, Result.InvertedBounds).Throw();
            return id;
        }

        /// <summary>Invalidates the id. Occluders that use the mesh keep it.</summary>
        public void RemoveMesh(MeshId id) =>
            Native.heed_scene_remove_mesh(Handle, id).Diagnose()
                ?.CheckArgument(nameof(id), id, Result.NoSuchMesh).Throw();

        /// <summary>Places a mesh, by an affine transform or as it is.</summary>
        public OccluderId AddOccluder(MeshId mesh, Matrix4x4? transform = null)
        {
            OccluderId id;
            Native.heed_scene_add_occluder(Handle, mesh, transform ?? Matrix4x4.Identity, &id).Diagnose()
                ?.CheckArgument(nameof(mesh), mesh, Result.NoSuchMesh)
                .CheckArgument(nameof(transform), transform ?? Matrix4x4.Identity, Result.NotFinite, Result.NotAffine)
                .Throw();
            return id;
        }

        /// <summary>Places one mesh once for each transform, and writes the ids.</summary>
        public void AddOccluders(MeshId mesh, Strided<Matrix4x4> transforms, Span<OccluderId> ids)
        {
            Require.MinLength(ids.Length, transforms.Count, nameof(ids));
            fixed (Matrix4x4* transformsPointer = &transforms.First)
            fixed (OccluderId* idsPointer = &MemoryMarshal.GetReference(ids))
            {
                Native.heed_scene_add_occluders(
                    Handle, mesh, transformsPointer, transforms.Count, transforms.Stride, idsPointer).Diagnose()
                    ?.CheckArgument(nameof(mesh), mesh, Result.NoSuchMesh).CheckTransforms(transforms).Throw();
            }
        }

        /// <summary>Adds a solid box and places it.</summary>
        public OccluderId AddBox(Box box, Matrix4x4? transform = null)
        {
            OccluderId id;
            Native.heed_scene_add_box(Handle, box, transform ?? Matrix4x4.Identity, &id).Diagnose()
                ?.CheckArgument(nameof(box), box, Result.NotFinite, Result.InvertedBounds)
                .CheckArgument(nameof(transform), transform ?? Matrix4x4.Identity, Result.NotFinite, Result.NotAffine)
                .Throw();
            return id;
        }

        /// <summary>Removes an occluder.</summary>
        public void Remove(OccluderId id) =>
            Native.heed_scene_remove_occluder(Handle, id).Diagnose()
                ?.CheckArgument(nameof(id), id, Result.NoSuchOccluder).Throw();

        /// <summary>Removes all of the occluders, or none.</summary>
        public void Remove(ReadOnlySpan<OccluderId> ids)
        {
            fixed (OccluderId* idsPointer = &MemoryMarshal.GetReference(ids))
            {
                Native.heed_scene_remove_occluders(Handle, idsPointer, ids.Length).Diagnose()
                    ?.CheckOccluderIds(Handle, ids).Throw();
            }
        }

        /// <summary>Replaces an occluder's transform.</summary>
        public void Move(OccluderId id, Matrix4x4 transform) =>
            Native.heed_scene_move_occluder(Handle, id, transform).Diagnose()
                ?.CheckArgument(nameof(id), id, Result.NoSuchOccluder)
                .CheckArgument(nameof(transform), transform, Result.NotFinite, Result.NotAffine).Throw();

        /// <summary>Replaces the occluders' transforms.</summary>
        public void Move(ReadOnlySpan<OccluderId> ids, Strided<Matrix4x4> transforms)
        {
            Require.Length(transforms.Count, ids.Length, nameof(transforms));
            fixed (OccluderId* idsPointer = &MemoryMarshal.GetReference(ids))
            fixed (Matrix4x4* transformsPointer = &transforms.First)
            {
                Native.heed_scene_move_occluders(
                    Handle, idsPointer, transformsPointer, ids.Length, transforms.Stride).Diagnose()
                    ?.CheckOccluderIds(Handle, ids).CheckTransforms(transforms).Throw();
            }
        }

        /// <summary>Switches an occluder on or off. It starts on.</summary>
        public void SetEnabled(OccluderId id, bool isEnabled) =>
            Native.heed_scene_enable_occluder(Handle, id, isEnabled).Diagnose()
                ?.CheckArgument(nameof(id), id, Result.NoSuchOccluder).Throw();

        /// <summary>Switches occluders on or off.</summary>
        public void SetEnabled(ReadOnlySpan<OccluderId> ids, bool isEnabled)
        {
            fixed (OccluderId* idsPointer = &MemoryMarshal.GetReference(ids))
            {
                Native.heed_scene_enable_occluders(Handle, idsPointer, ids.Length, isEnabled).Diagnose()
                    ?.CheckOccluderIds(Handle, ids).Throw();
            }
        }

        /// <summary>An occluder hides things only in views that see one of its layers. It starts on all.</summary>
        public void SetLayers(ReadOnlySpan<OccluderId> ids, Strided<uint> layers)
        {
            Require.Length(layers.Count, ids.Length, nameof(layers));
            fixed (OccluderId* idsPointer = &MemoryMarshal.GetReference(ids))
            fixed (uint* layersPointer = &layers.First)
            {
                Native.heed_scene_set_layers(Handle, idsPointer, layersPointer, ids.Length, layers.Stride).Diagnose()
                    ?.CheckOccluderIds(Handle, ids).Throw();
            }
        }

        /// <summary>Reads the counters.</summary>
        public SceneStats GetStats()
        {
            SceneStats stats = Native.CreateSized<SceneStats>();
            Native.heed_scene_read_stats(Handle, ref stats).OrThrow();
            return stats;
        }

        internal void Close() => _handle.Dispose();

        private MeshId AddIndexedMesh<TIndex>(Strided<Vector3> vertices, ReadOnlySpan<TIndex> indices, Front front)
            where TIndex : unmanaged
        {
            fixed (TIndex* indicesPointer = &MemoryMarshal.GetReference(indices))
            {
                return AddTriangles(vertices, indicesPointer, sizeof(TIndex), indices.Length, front);
            }
        }

        private MeshId AddTriangles(
            Strided<Vector3> vertices, void* indices, int indexSize, int indexCount, Front front)
        {
            if (indexCount % 3 != 0)
            {
                throw new ArgumentException($"Expected a multiple of 3 indices or vertices, got {indexCount}");
            }
            fixed (Vector3* verticesPointer = &vertices.First)
            {
                Native.heed_mesh_def_init(out NativeMeshDef def, (nuint)sizeof(NativeMeshDef));
                def.Front = (int)front;
                def.Vertices = verticesPointer;
                def.VertexStride = vertices.Stride;
                def.VertexCount = vertices.Count;
                def.Indices = indices;
                def.IndexSize = indexSize;
                def.TriangleCount = indexCount / 3;
                MeshId id;
                Native.heed_scene_add_mesh(Handle, def, &id).Diagnose()
                    ?.CheckEnum(nameof(front), front).CheckMesh(vertices, indices, indexSize, indexCount).Throw();
                return id;
            }
        }
    }
}
