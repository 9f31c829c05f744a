using System;
using UnityEngine;

namespace Heed.Unity
{
    /// <summary>
    /// Culls an array of spheres with a camera, as UnityEngine.CullingGroup does. It updates after
    /// LateUpdate.
    /// </summary>
    public class CullingGroup : IDisposable
    {
        private readonly Group _group = new();
        private readonly SphereStates _states = new();
        private BoundingSphere[] _spheres = Array.Empty<BoundingSphere>();
        private int _count;
        private Vector3? _referencePoint;
        private Transform? _referenceTransform;
        private DepthBuffer? _depthBuffer;
        private byte[] _secondEyeMask = Array.Empty<byte>();

        /// <summary>Makes an enabled group with no spheres.</summary>
        public CullingGroup() => FrameLoop.Add(this);

        /// <summary>Receives one sphere's change.</summary>
        public delegate void StateChanged(CullingGroupEvent sphere);

        /// <summary>Called for each sphere that changes.</summary>
        public StateChanged? onStateChanged { get; set; }

        /// <summary>While false, the group keeps its states and sends nothing.</summary>
        public bool enabled { get; set; } = true;

        /// <summary>Whose view decides visibility, with both eyes in stereo. Without one, nothing updates.</summary>
        public Camera? targetCamera { get; set; }

        /// <summary>What hides spheres, when the camera's useOcclusionCulling is on.</summary>
        public Occluders? occluders { get; set; }

        /// <summary>
        /// By default a new sphere is invisible in band 0, as in Unity, with an event only once that changes. If
        /// false, it reads as visible in band 0 until its first event, which it always gets, from a distance of 127.
        /// </summary>
        public bool spheresStartInvisible
        {
            get => _states.StartInvisible;
            set => _states.StartInvisible = value;
        }

        internal bool IsDisposed { get; private set; }

        /// <summary>Mirrors an erase in an array of the game's own.</summary>
        public static void EraseSwapBack<T>(int index, T[] myArray, ref int size)
        {
            myArray[index] = myArray[size - 1];
            size--;
        }

        /// <summary>Stops the group and frees its native memory. The occluders stay.</summary>
        public void Dispose()
        {
            IsDisposed = true;
            _group.Dispose();
            _depthBuffer?.Dispose();
        }

        /// <summary>References the array, which is read in every update, and sets the count to its length.</summary>
        public void SetBoundingSpheres(BoundingSphere[]? array)
        {
            RequireNotDisposed();
            _spheres = array ?? Array.Empty<BoundingSphere>();
            SetBoundingSphereCount(_spheres.Length);
        }

        /// <summary>Sets how many of the array's spheres are in use, and resets the states of the others.</summary>
        public void SetBoundingSphereCount(int count)
        {
            Require.Index(count, _spheres.Length + 1, nameof(count));
            _group.Reset(count, Math.Max(_count - count, 0));
            _states.SetCount(count);
            _count = count;
        }

        /// <summary>
        /// Copies ascending distances, which may repeat. A sphere past the last is invisible, so end with infinity to
        /// avoid that.
        /// </summary>
        public void SetBoundingDistances(float[]? distances) =>
            SetBoundingDistances(distances ?? Array.Empty<float>(), Array.Empty<float>());

        /// <summary>The same, with how far past each distance a sphere must go to leave the nearer band.</summary>
        public void SetBoundingDistances(float[] distances, float[] hysteresis)
        {
            Require.LengthOrEmpty(hysteresis.AsSpan().Length, distances.AsSpan().Length, nameof(hysteresis));
            Span<float> distinctDistances = stackalloc float[Bands.MaxThresholds];
            Span<float> distinctHysteresis = stackalloc float[Bands.MaxThresholds];
            try
            {
                _group.SetBands(new Bands(
                    BandMap.CopyDistinct(distances, distances, distinctDistances),
                    BandMap.CopyDistinct(distances, hysteresis, distinctHysteresis),
                    hideBeyondLastBand: true));
            }
            catch (HeedException exception) when (exception.ElementIndex is int distinctIndex)
            {
                // The group's index does not count repeated distances.
                var bandMap = new BandMap();
                bandMap.Set(distances);
                throw exception.WithElementIndex(bandMap[distinctIndex]);
            }
            _states.SetDistances(distances);
        }

        /// <summary>Measures distances from a fixed point.</summary>
        public void SetDistanceReferencePoint(Vector3 point)
        {
            RequireNotDisposed();
            _referencePoint = point;
            _referenceTransform = null;
        }

        /// <summary>Measures distances from wherever the transform is at each update.</summary>
        public void SetDistanceReferencePoint(Transform? transform)
        {
            RequireNotDisposed();
            _referencePoint = null;
            _referenceTransform = transform;
        }

        /// <summary>As of the last update. For a sphere added since, see <c>spheresStartInvisible</c>.</summary>
        public bool IsVisible(int index) => (_states[RequireIndex(index)] & SphereStates.VisibleBit) != 0;

        /// <summary>The distance band as of the last update. A sphere added since is in band 0.</summary>
        public int GetDistance(int index) => _states[RequireIndex(index)] & SphereStates.BandMask;

        /// <summary>
        /// Moves the last sphere and its state to <c>index</c>, and lowers the count. It is safe in the callback.
        /// </summary>
        public void EraseSwapBack(int index)
        {
            _group.EraseSwapBack(RequireIndex(index), _count);
            EraseSwapBack(index, _spheres, ref _count);
            _states.EraseSwapBack(index);
        }

        /// <summary>
        /// Examines <c>result.Length</c> spheres from <c>firstIndex</c>, writes those that match, and returns how
        /// many.
        /// </summary>
        public int QueryIndices(bool visible, int[] result, int firstIndex) =>
            Query(new Filter(ToVisibility(visible)), result, firstIndex);

        /// <summary>The same, by distance band.</summary>
        public int QueryIndices(int distanceIndex, int[] result, int firstIndex) =>
            Query(new Filter(Visibility.VisibleOrHidden, distanceIndex, distanceIndex), result, firstIndex);

        /// <summary>The same, by visibility and distance band.</summary>
        public int QueryIndices(bool visible, int distanceIndex, int[] result, int firstIndex) =>
            Query(new Filter(ToVisibility(visible), distanceIndex, distanceIndex), result, firstIndex);

        internal void Update()
        {
            // Events are left over when a callback has disabled the group.
            SendEvents();
            if (IsDisposed || !enabled || targetCamera == null)
            {
                return;
            }
            if (_referenceTransform != null)
            {
                _referencePoint = _referenceTransform.position;
            }
            Vector3 reference = _referencePoint ?? targetCamera.transform.position;
            Strided<Sphere> spheres = Strided<Sphere>.Cast(_spheres.AsSpan(0, _count));
            Span<byte> secondEyeMask =
                EyeViews.GetCount(targetCamera) > 1 ? CullForSecondEye(targetCamera, spheres) : default;
            View view = EyeViews.CreateView(targetCamera, 0, reference);
            DepthBuffer? depthBuffer = DrawOccluders(targetCamera, ref view);
            _group.Update(view, spheres, depthBuffer);
            _states.Update(_group, secondEyeMask);
            SendEvents();
        }

        private static Visibility ToVisibility(bool visible) => visible ? Visibility.Visible : Visibility.Hidden;

        // Bands come from the first eye alone, so this one needs no history.
        private Span<byte> CullForSecondEye(Camera camera, Strided<Sphere> spheres)
        {
            if (_secondEyeMask.Length <= spheres.Count / 8)
            {
                _secondEyeMask = new byte[_spheres.Length / 8 + 1];
            }
            View view = EyeViews.CreateView(camera, 1, default);
            DepthBuffer? depthBuffer = DrawOccluders(camera, ref view);
            Cull.ToMask(view, new CullDef { Spheres = spheres, DepthBuffer = depthBuffer }, _secondEyeMask);
            return _secondEyeMask;
        }

        private DepthBuffer? DrawOccluders(Camera camera, ref View view)
        {
            if (occluders == null || occluders.IsDisposed || !EyeViews.TryEnableOcclusion(camera, ref view))
            {
                return null;
            }
            _depthBuffer ??= new DepthBuffer();
            _depthBuffer.Draw(occluders.Scene, view);
            return _depthBuffer;
        }

        private void SendEvents()
        {
            while (!IsDisposed && enabled && _states.Events.TryDequeue(out CullingGroupEvent next))
            {
                try
                {
                    onStateChanged?.Invoke(next);
                }
                catch (Exception exception)
                {
                    Debug.LogException(exception);
                }
            }
        }

        private int Query(Filter filter, int[] result, int firstIndex)
        {
            RequireNotDisposed();
            Require.NotNegative(firstIndex, nameof(firstIndex));
            return _states.Query(_group, filter, Require.NotNull(result, nameof(result)), firstIndex);
        }

        private int RequireIndex(int index)
        {
            RequireNotDisposed();
            return Require.Index(index, _count, nameof(index));
        }

        private void RequireNotDisposed()
        {
            if (IsDisposed)
            {
                throw new ObjectDisposedException(nameof(CullingGroup));
            }
        }
    }
}
