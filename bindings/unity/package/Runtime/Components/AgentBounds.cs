using System;
using UnityEngine;

namespace Heed.Unity
{
    /// <summary>Computes an agent's bounding sphere.</summary>
    internal struct AgentBounds
    {
        // Replaces `center` and `radius` while they have their initial values, as after AddComponent in a running game.
        private Sphere? _fittedSphere;

        /// <summary>Returns a sphere in the agent's local space, or null if nothing is drawn.</summary>
        public static Sphere? MeasureRenderers(HeedAgent agent)
        {
            Matrix4x4 worldToLocal = agent.transform.worldToLocalMatrix;
            Sphere? merged = null;
            foreach (Renderer part in agent.GetComponentsInChildren<Renderer>())
            {
                var worldSphere = new Sphere(Layout.AsVector3(part.bounds.center), part.bounds.extents.magnitude);
                // An idle trail or particle system has empty bounds, which may be anywhere.
                if (worldSphere.Radius > 0)
                {
                    Sphere local = worldSphere.Transform(Layout.AsMatrix(worldToLocal));
                    merged = merged == null ? local : Sphere.Merge(merged.Value, local);
                }
            }
            return merged;
        }

        public Sphere GetWorldSphere(HeedAgent agent)
        {
            var local = new Sphere(Layout.AsVector3(agent.center), Math.Abs(agent.radius));
            if (local.Center == default && local.Radius == 1)
            {
                local = _fittedSphere ??= Sphere.Merge(local, MeasureRenderers(agent) ?? local);
            }
            Sphere sphere = local.Transform(Layout.AsMatrix(agent.transform.localToWorldMatrix));
            // A world rejects a whole batch for one NaN, so invalid bounds become a sphere that is always visible.
            bool isFinite = float.IsFinite(sphere.Center.X + sphere.Center.Y + sphere.Center.Z + sphere.Radius);
            return isFinite ? sphere : new Sphere(default, 1e15f);
        }
    }
}
