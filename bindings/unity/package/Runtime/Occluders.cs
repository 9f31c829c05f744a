using System;
using UnityEngine;

namespace Heed.Unity
{
    /// <summary>The opaque geometry that hides spheres. Groups can share one. It copies what it is given.</summary>
    public sealed class Occluders : IDisposable
    {
        /// <summary>The underlying scene, for instancing, layers and bulk calls.</summary>
        public OccluderScene Scene { get; } = new();

        internal bool IsDisposed { get; private set; }

        /// <summary>Frees the native memory. Groups that use it go on without occlusion.</summary>
        public void Dispose()
        {
            IsDisposed = true;
            Scene.Dispose();
        }

        /// <summary>Adds a filter's mesh, on its object's layer, where it stands now.</summary>
        public OccluderId Add(MeshFilter filter)
        {
            OccluderId id = Add(filter.sharedMesh, filter.transform.localToWorldMatrix);
            Scene.SetLayers(new[] { id }, Strided<uint>.Repeat(1u << filter.gameObject.layer, 1));
            return id;
        }

        /// <summary>Adds all the triangles of a mesh, which has Read/Write enabled.</summary>
        public OccluderId Add(Mesh mesh, Matrix4x4 localToWorld)
        {
            MeshId meshId = AddMesh(Scene, mesh);
            try
            {
                return Scene.AddOccluder(meshId, Layout.AsMatrix(localToWorld));
            }
            finally
            {
                Scene.RemoveMesh(meshId);
            }
        }

        /// <summary>Adds a solid box, which must lie within what is drawn.</summary>
        public OccluderId Add(Bounds box, Matrix4x4 localToWorld) =>
            Scene.AddBox(new Box(Layout.AsVector3(box.min), Layout.AsVector3(box.max)), Layout.AsMatrix(localToWorld));

        /// <summary>Replaces an occluder's transform.</summary>
        public void Move(OccluderId id, Matrix4x4 localToWorld) =>
            Scene.Move(id, Layout.AsMatrix(localToWorld));

        /// <summary>Switches an occluder on or off, as for a door.</summary>
        public void SetEnabled(OccluderId id, bool isEnabled) => Scene.SetEnabled(id, isEnabled);

        /// <summary>Removes an occluder.</summary>
        public void Remove(OccluderId id) => Scene.Remove(id);

        internal static MeshId AddMesh(OccluderScene scene, Mesh mesh)
        {
            if (!mesh.isReadable)
            {
                throw new ArgumentException("The mesh needs Read/Write enabled in its import settings.", nameof(mesh));
            }
            return scene.AddMesh(
                Strided<System.Numerics.Vector3>.Cast(mesh.vertices), mesh.triangles, Front.LeftHandedCw);
        }
    }
}
