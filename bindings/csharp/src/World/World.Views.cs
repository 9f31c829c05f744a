using System;

namespace Heed
{
    public sealed unsafe partial class World
    {
        /// <summary>The maximum number of views in a world.</summary>
        public const int MaxViews = Native.HEED_MAX_VIEWS;

        // By view slot.
        private readonly BufferLifetime?[] _viewEventsLifetimes = new BufferLifetime?[MaxViews];
        private readonly DepthBuffer?[] _depthBuffers = new DepthBuffer?[MaxViews];

        /// <summary>Adds a view, which takes part from the next update.</summary>
        public ViewId AddView(in View view, ViewFlags flags = ViewFlags.None)
        {
            ViewId id;
            Native.heed_world_add_view(Handle, view, (int)flags, &id).Diagnose()
                ?.CheckView(view).CheckEnum(nameof(flags), flags).Throw();
            _viewEventsLifetimes[id.Slot] ??= new BufferLifetime(_handle, _eventsLifetime);
            return id;
        }

        /// <summary>Replaces every field from the next update on. The view keeps its history.</summary>
        public void SetView(ViewId id, in View view) =>
            Native.heed_world_set_view(Handle, id, view).Diagnose()
                ?.CheckArgument(nameof(id), id, Result.NoSuchView).CheckView(view).Throw();

        /// <summary>The view as it was last set.</summary>
        public View GetView(ViewId id)
        {
            View view = View.Default;
            Native.heed_world_get_view(Handle, id, ref view).Diagnose()
                ?.CheckArgument(nameof(id), id, Result.NoSuchView).Throw();
            return view;
        }

        /// <summary>Removes a view, with its events and its depth buffer.</summary>
        public void RemoveView(ViewId id)
        {
            Native.heed_world_remove_view(Handle, id).Diagnose()
                ?.CheckArgument(nameof(id), id, Result.NoSuchView).Throw();
            _viewEventsLifetimes[id.Slot]?.Invalidate();
            _depthBuffers[id.Slot]?.Close();
            _depthBuffers[id.Slot] = null;
        }

        /// <summary>Writes the ids of all views, and returns how many.</summary>
        public int ListViews(Span<ViewId> ids)
        {
            ViewId* allIds = stackalloc ViewId[MaxViews];
            int count = Native.heed_world_list_views(Handle, allIds);
            Require.MinLength(ids.Length, count, nameof(ids));
            new Span<ViewId>(allIds, count).CopyTo(ids);
            return count;
        }

        /// <summary>
        /// The events of a view that was added with <c>ViewFlags.Events</c>. Valid until the next update.
        /// </summary>
        public Borrowed<WorldEvent> GetEvents(ViewId view)
        {
            NativeWorldEvents events;
            Native.heed_world_get_view_events(Handle, view, &events).Diagnose()
                ?.CheckArgument(nameof(view), view, Result.NoSuchView, Result.NoViewEvents).Throw();
            return events.Borrow(view.IsNone ? _eventsLifetime : _viewEventsLifetimes[view.Slot]!);
        }

        /// <summary>
        /// The view's depth buffer, or null if the last update drew none. It is disposed with the view.
        /// </summary>
        public DepthBuffer? GetDepthBuffer(ViewId view)
        {
            Native.heed_world_get_depth_buffer(Handle, view, out IntPtr buffer).Diagnose()
                ?.CheckArgument(nameof(view), view, Result.NoSuchView).Throw();
            return buffer == IntPtr.Zero
                ? null
                : _depthBuffers[view.Slot] ??= new DepthBuffer(new DepthBufferHandle(buffer, _handle));
        }

        /// <summary>Counts the objects by what one view made of them, in a scan of them all.</summary>
        public ViewStats GetStats(ViewId view)
        {
            ViewStats stats = Native.CreateSized<ViewStats>();
            Native.heed_world_read_view_stats(Handle, view, ref stats).Diagnose()
                ?.CheckArgument(nameof(view), view, Result.NoSuchView).Throw();
            return stats;
        }
    }
}
