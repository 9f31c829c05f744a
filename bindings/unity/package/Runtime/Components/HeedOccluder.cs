using System;
using System.Runtime.InteropServices;
using UnityEngine;

namespace Heed.Unity
{
    /// <summary>
    /// Hides the agents behind an opaque mesh or box while it is enabled. It follows its transform, its layer
    /// and its renderer's <c>enabled</c>.
    /// </summary>
    [AddComponentMenu("heed/Heed Occluder")]
    public sealed class HeedOccluder : MonoBehaviour
    {
        /// <summary>It has Read/Write enabled, and is copied when its first occluder is enabled.</summary>
        [Tooltip("An opaque mesh with Read/Write enabled. Leave it empty to use the box.")]
        public Mesh? mesh;

        /// <summary>Used if there is no mesh. It is in local space, and lies within what is drawn.</summary>
        [Tooltip("Used if there is no mesh. Keep it within what is drawn.")]
        public Bounds box;

        private OccluderSet? _set;

        // The values last applied to the scene. An error is logged once, and retried when one of these changes.
        private OccluderId _id;
        private Mesh? _appliedMesh;
        private Bounds _appliedBox;
        private Matrix4x4 _appliedMatrix;
        private int _appliedLayer;
        private bool _isNew;

        // An occluder whose renderer has never been enabled is a stand-in for other geometry, and always occludes.
        private Renderer? _renderer;
        private bool _hasBeenDrawn;

        /// <summary>Its index in its set's list.</summary>
        internal int Index { get; set; }

        internal void Synchronize(OccluderSet set)
        {
            bool isDrawn = _renderer != null && _renderer.enabled;
            _hasBeenDrawn |= isDrawn;
            if (_hasBeenDrawn && !isDrawn)
            {
                RemoveFromScene(set);
                _isNew = true;
                return;
            }
            // This makes a true null of a destroyed mesh.
            Mesh? currentMesh = mesh != null ? mesh : null;
            Matrix4x4 matrix = transform.localToWorldMatrix;
            int layer = gameObject.layer;
            bool isSameShape =
                !_isNew && ReferenceEquals(currentMesh, _appliedMesh) && AreBitwiseEqual(box, _appliedBox) &&
                layer == _appliedLayer;
            bool isUnreadable = _id.IsNone && currentMesh != null && !currentMesh.isReadable;
            if (isSameShape && (isUnreadable || AreBitwiseEqual(matrix, _appliedMatrix)))
            {
                return;
            }
            if (!isSameShape)
            {
                RemoveFromScene(set);
            }
            (_appliedMesh, _appliedBox, _appliedMatrix, _appliedLayer) = (currentMesh, box, matrix, layer);
            _isNew = false;
            try
            {
                if (_id.IsNone)
                {
                    _id = set.AddToScene(currentMesh, box, matrix, layer);
                }
                else
                {
                    set.Move(_id, matrix);
                }
            }
            catch (Exception exception)
            {
                RemoveFromScene(set);
                Debug.LogException(exception, this);
            }
        }

        internal void Unregister()
        {
            if (_set != null)
            {
                RemoveFromScene(_set);
                _set.Remove(this);
                _set = null;
            }
        }

        // By Equals, a NaN would count as a change in every frame.
        private static bool AreBitwiseEqual<T>(T a, T b) where T : unmanaged =>
            MemoryMarshal.AsBytes(MemoryMarshal.CreateSpan(ref a, 1))
                .SequenceEqual(MemoryMarshal.AsBytes(MemoryMarshal.CreateSpan(ref b, 1)));

        private void RemoveFromScene(OccluderSet set)
        {
            if (!_id.IsNone)
            {
                set.RemoveFromScene(_id, _appliedMesh);
                _id = default;
            }
        }

        private void OnEnable()
        {
            _isNew = true;
            TryGetComponent(out _renderer);
            _set = AgentWorld.GetOrCreate().Occluders;
            _set.Add(this);
        }

        private void OnDisable() => Unregister();

        // The editor calls this when the component is added. By the time that the game runs, static batching may
        // have replaced the filter's mesh.
        private void Reset() => mesh = TryGetComponent(out MeshFilter filter) ? filter.sharedMesh : null;

        private void OnDrawGizmosSelected()
        {
            Gizmos.color = Color.cyan;
            Gizmos.matrix = transform.localToWorldMatrix;
            if (mesh != null)
            {
                Gizmos.DrawWireMesh(mesh);
            }
            else
            {
                Gizmos.DrawWireCube(box.center, box.size);
            }
            Gizmos.matrix = Matrix4x4.identity;
        }
    }
}
