using System.Collections.Generic;
using UnityEngine;

namespace Heed.Unity
{
    /// <summary>Keeps a view in a world for each eye of the cameras that count.</summary>
    internal sealed class CameraViews
    {
        private readonly World _world;
        private readonly List<Camera> _cameras = new();
        private readonly List<ViewId> _views = new();

        public CameraViews(World world) => _world = world;

        public void Synchronize(HeedManager? manager, bool hasOccluders)
        {
            HeedManager.ListCameras(manager, _cameras);
            int count = 0;
            try
            {
                foreach (Camera camera in _cameras)
                {
                    for (int eye = 0; eye < EyeViews.GetCount(camera); eye++)
                    {
                        SetView(count++, CreateView(camera, eye, hasOccluders));
                    }
                }
            }
            catch (HeedException exception)
            {
                // That camera's frustum is unknown. In this view, every agent is visible and near.
                View fallback = View.Default;
                fallback.DistanceScale = 0;
                SetView(0, fallback);
                count = 1;
                Debug.LogException(exception);
            }
            while (_views.Count > count)
            {
                _world.RemoveView(_views[_views.Count - 1]);
                _views.RemoveAt(_views.Count - 1);
            }
        }

        private static View CreateView(Camera camera, int eye, bool hasOccluders)
        {
            View view = EyeViews.CreateView(camera, eye, camera.transform.position);
            if (hasOccluders)
            {
                EyeViews.TryEnableOcclusion(camera, ref view);
            }
            return view;
        }

        private void SetView(int index, in View view)
        {
            if (index < _views.Count)
            {
                _world.SetView(_views[index], view);
            }
            else
            {
                _views.Add(_world.AddView(view));
            }
        }
    }
}
