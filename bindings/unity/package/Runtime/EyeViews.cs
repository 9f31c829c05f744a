using System;
using UnityEngine;

namespace Heed.Unity
{
    /// <summary>Turns a camera into views: one, or one for each eye if it renders in stereo.</summary>
    internal static class EyeViews
    {
        public static int GetCount(Camera camera) => camera.stereoEnabled ? 2 : 1;

        /// <summary>Eye 0 is the left, or the only one.</summary>
        public static View CreateView(Camera camera, int eye, Vector3 reference)
        {
            View view = View.Default;
            view.Reference = Layout.AsVector3(reference);
            if (!camera.stereoEnabled)
            {
                view.Camera = CreateCamera(camera.cullingMatrix);
                return view;
            }
            Matrix4x4 worldToEye = camera.GetStereoViewMatrix((Camera.StereoscopicEye)eye);
            Matrix4x4 projection = camera.GetStereoProjectionMatrix((Camera.StereoscopicEye)eye);
            // Unity gives the identity until the headset is ready. A view with no camera hides nothing meanwhile.
            if (!worldToEye.isIdentity && !projection.isIdentity)
            {
                view.Camera = CreateCamera(projection * worldToEye);
            }
            return view;
        }

        /// <summary>Sets the view's resolution and layers for occlusion, if the camera allows occlusion.</summary>
        public static bool TryEnableOcclusion(Camera camera, ref View view)
        {
            int width = camera.pixelWidth, height = camera.pixelHeight;
            bool fits = Math.Min(width, height) > 0 && Math.Max(width, height) <= View.MaxResolution;
            // Unity deprecates this from 6000.7 with no replacement, and a camera that sees through walls needs it.
#pragma warning disable CS0618
            bool isAllowed = camera.useOcclusionCulling;
#pragma warning restore CS0618
            if (!isAllowed || !fits || view.Camera.Kind == CameraKind.None)
            {
                return false;
            }
            view.Resolution = new ViewResolution(width, height);
            view.Layers = (uint)camera.cullingMask;
            return true;
        }

        private static ViewCamera CreateCamera(Matrix4x4 viewProjection) =>
            ViewCamera.FromMatrix(Layout.AsMatrix(viewProjection), DepthRange.MinusOneToOne);
    }
}
