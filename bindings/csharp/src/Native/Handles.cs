using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Heed
{
    /// <summary>Owns a native object, unless it has an owner, which it then keeps from being finalized.</summary>
    internal abstract class Handle : SafeHandle
    {
        protected Handle(IntPtr pointer, Handle? owner = null) : base(IntPtr.Zero, ownsHandle: owner == null)
        {
            SetHandle(pointer);
            Owner = owner;
        }

        public Handle? Owner { get; }

        public override bool IsInvalid => handle == IntPtr.Zero;

        protected abstract void Destroy();

        protected sealed override bool ReleaseHandle()
        {
            Destroy();
            return true;
        }
    }

    internal sealed class GroupHandle : Handle
    {
        public GroupHandle(IntPtr pointer) : base(pointer) { }

        protected override void Destroy() => Native.heed_group_destroy(handle);
    }

    internal sealed class SceneHandle : Handle
    {
        public SceneHandle(IntPtr pointer, WorldHandle? owner = null) : base(pointer, owner) { }

        protected override void Destroy() => Native.heed_scene_destroy(handle);
    }

    internal sealed class DepthBufferHandle : Handle
    {
        public DepthBufferHandle(IntPtr pointer, WorldHandle? owner = null) : base(pointer, owner) { }

        protected override void Destroy() => Native.heed_depth_buffer_destroy(handle);
    }

    internal sealed class DrawListHandle : Handle
    {
        public DrawListHandle(IntPtr pointer) : base(pointer) { }

        protected override void Destroy() => Native.heed_draw_list_destroy(handle);
    }

    internal sealed class SchedulerHandle : Handle
    {
        public SchedulerHandle(IntPtr pointer) : base(pointer) { }

        protected override void Destroy() => Native.heed_scheduler_destroy(handle);
    }

    internal sealed class QueueHandle : Handle
    {
        public QueueHandle(IntPtr pointer) : base(pointer) { }

        protected override void Destroy() => Native.heed_queue_destroy(handle);
    }

    internal sealed class BudgetHandle : Handle
    {
        private readonly WorldHandle _world;

        public BudgetHandle(IntPtr pointer, WorldHandle world) : base(pointer) => _world = world;

        public BudgetHandle(IntPtr pointer, ThrottleHandle owner) : base(pointer, owner) => _world = owner.World;

        protected override void Destroy() => _world.DeferDestroy(handle, Native.heed_budget_destroy);
    }

    internal sealed class InterestHandle : Handle
    {
        private readonly WorldHandle _world;

        public InterestHandle(IntPtr pointer, WorldHandle world) : base(pointer) => _world = world;

        protected override void Destroy() => _world.DeferDestroy(handle, Native.heed_interest_destroy);
    }

    internal sealed class ThrottleHandle : Handle
    {
        public ThrottleHandle(IntPtr pointer) : base(pointer) =>
            World = new WorldHandle(Native.heed_throttle_get_world(this), this);

        public WorldHandle World { get; }

        protected override void Destroy() => World.DestroyWith(handle, Native.heed_throttle_destroy);
    }

    /// <summary>
    /// Destroying a budget or an interest changes its world, which the game may be using while the finalizer thread
    /// runs. So that is deferred until a call has exclusive access to the world, or until the world is destroyed.
    /// </summary>
    internal sealed class WorldHandle : Handle
    {
        private readonly List<(IntPtr Pointer, Action<IntPtr> Destroy)> _deferred = new();
        private bool _isDestroyed;

        public WorldHandle(IntPtr pointer, ThrottleHandle? owner = null) : base(pointer, owner) { }

        public void DeferDestroy(IntPtr pointer, Action<IntPtr> destroy)
        {
            lock (_deferred)
            {
                _deferred.Add((pointer, destroy));
                if (_isDestroyed)
                {
                    DestroyDeferred();
                }
            }
        }

        public void DestroyDeferred()
        {
            lock (_deferred)
            {
                foreach ((IntPtr pointer, Action<IntPtr> destroy) in _deferred)
                {
                    destroy(pointer);
                }
                _deferred.Clear();
            }
        }

        /// <summary><c>destroy(pointer)</c> destroys the world, or the throttle that owns it.</summary>
        public void DestroyWith(IntPtr pointer, Action<IntPtr> destroy)
        {
            lock (_deferred)
            {
                DestroyDeferred();
                destroy(pointer);
                _isDestroyed = true;
            }
        }

        protected override void Destroy() => DestroyWith(handle, Native.heed_world_destroy);
    }
}
