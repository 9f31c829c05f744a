using System.Collections.Generic;
using UnityEngine;

namespace Heed.Unity
{
    /// <summary>The enabled occluder components, and one copy of each mesh that they use.</summary>
    internal sealed class OccluderSet
    {
        private readonly OccluderScene _scene;
        private readonly List<HeedOccluder> _occluders = new();
        private readonly Dictionary<Mesh, (MeshId Id, int ReferenceCount)> _meshes = new();

        public OccluderSet(OccluderScene scene) => _scene = scene;

        public bool IsEmpty => _occluders.Count == 0;

        public void Add(HeedOccluder occluder)
        {
            occluder.Index = _occluders.Count;
            _occluders.Add(occluder);
        }

        public void Remove(HeedOccluder occluder)
        {
            HeedOccluder last = _occluders[_occluders.Count - 1];
            last.Index = occluder.Index;
            _occluders[last.Index] = last;
            _occluders.RemoveAt(_occluders.Count - 1);
        }

        public void Clear()
        {
            while (!IsEmpty)
            {
                _occluders[0].Unregister();
            }
        }

        public void Synchronize()
        {
            foreach (HeedOccluder occluder in _occluders)
            {
                occluder.Synchronize(this);
            }
        }

        /// <summary>Returns the default id for a box of zero size, which is what a new component has.</summary>
        public OccluderId AddToScene(Mesh? mesh, Bounds box, Matrix4x4 localToWorld, int layer)
        {
            if (mesh is null && box.size.Equals(Vector3.zero))
            {
                return default;
            }
            OccluderId id = mesh is null
                ? _scene.AddBox(
                    new Box(Layout.AsVector3(box.min), Layout.AsVector3(box.max)), Layout.AsMatrix(localToWorld))
                : AddMeshOccluder(mesh, localToWorld);
            _scene.SetLayers(stackalloc[] { id }, Strided<uint>.Repeat(1u << layer, 1));
            return id;
        }

        public void Move(OccluderId id, Matrix4x4 localToWorld) => _scene.Move(id, Layout.AsMatrix(localToWorld));

        public void RemoveFromScene(OccluderId id, Mesh? mesh)
        {
            _scene.Remove(id);
            if (mesh is not null)
            {
                ReleaseMesh(mesh);
            }
        }

        private OccluderId AddMeshOccluder(Mesh mesh, Matrix4x4 localToWorld)
        {
            if (!_meshes.TryGetValue(mesh, out (MeshId Id, int ReferenceCount) shared))
            {
                shared.Id = Occluders.AddMesh(_scene, mesh);
            }
            _meshes[mesh] = (shared.Id, shared.ReferenceCount + 1);
            try
            {
                return _scene.AddOccluder(shared.Id, Layout.AsMatrix(localToWorld));
            }
            catch (HeedException)
            {
                ReleaseMesh(mesh);
                throw;
            }
        }

        private void ReleaseMesh(Mesh mesh)
        {
            (MeshId id, int referenceCount) = _meshes[mesh];
            if (referenceCount > 1)
            {
                _meshes[mesh] = (id, referenceCount - 1);
                return;
            }
            _meshes.Remove(mesh);
            _scene.RemoveMesh(id);
        }
    }
}
