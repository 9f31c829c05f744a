using System;
using System.Runtime.InteropServices;

namespace Heed
{
    public sealed unsafe partial class World
    {
        /// <summary>Gives each object its table in a draw list. They start with <c>DrawList.NoTable</c>.</summary>
        public void SetTableIndices(ReadOnlySpan<ObjectId> ids, Strided<ushort> tableIndices)
        {
            Require.Length(tableIndices.Count, ids.Length, nameof(tableIndices));
            fixed (ObjectId* idsPointer = &MemoryMarshal.GetReference(ids))
            fixed (ushort* tableIndicesPointer = &tableIndices.First)
            {
                Native.heed_world_set_table_indices(
                    Handle, idsPointer, tableIndicesPointer, ids.Length, tableIndices.Stride).Diagnose()
                    ?.CheckObjectIds(Handle, ids).Throw();
            }
        }

        /// <summary>
        /// Adds children to a proxy, whose bounds enclose them. Draw lists have the proxy in place of all below it
        /// while its size on screen, as in <c>DetailTable</c>, is under <c>switchSize</c>: from 0 to infinity,
        /// replacing the previous value. A child leaves any previous proxy, and the default id as <c>proxy</c> does
        /// only that. The cost is linear in the children and the depth of nesting. It needs the world to itself.
        /// </summary>
        public void SetProxy(ObjectId proxy, float switchSize, ReadOnlySpan<ObjectId> children)
        {
            fixed (ObjectId* childrenPointer = &MemoryMarshal.GetReference(children))
            {
                Native.heed_world_set_proxy(Handle, proxy, switchSize, childrenPointer, children.Length).Diagnose()
                    ?.CheckObjectIds(Handle, children, nameof(children))
                    .CheckArgument(nameof(proxy), proxy, Result.NoSuchObject, Result.ProxyCycle)
                    .CheckArgument(nameof(switchSize), switchSize, Result.SwitchSize).Throw();
            }
        }

        /// <summary>
        /// Culls a renderer's whole frame: fills the list with what each of 1 to <c>MaxViews</c> views draws, from the
        /// current bounds and with no update. The first view has a camera, and chooses the levels for all. The cost
        /// grows with the draws and the moving objects. It needs the world and the list to itself.
        /// </summary>
        public void CullToDraws(ReadOnlySpan<View> views, DrawList list)
        {
            Require.NotNull(list, nameof(list));
            if (views.IsEmpty)
            {
                throw new HeedException(Result.TooManyViews, "views.Length", 0);
            }
            Native.heed_world_cull_to_draws(Handle, in MemoryMarshal.GetReference(views), views.Length, list.Handle)
                .Diagnose()?.CheckViews(views).Throw();
            list.InvalidateDraws();
        }

        /// <summary>
        /// Fills the list with the slots of the objects that the last update found visible, less those too small or too
        /// far. The view remembers their levels, so this changes the world. Use one list for each view.
        /// </summary>
        public void FillDrawList(ViewId view, DrawList list) => FillDrawList(view, view, list);

        /// <summary>
        /// The same, with sizes and draw distances from <c>detailView</c>, so that a shadow matches its caster.
        /// </summary>
        public void FillDrawList(ViewId view, ViewId detailView, DrawList list)
        {
            Require.NotNull(list, nameof(list));
            Native.heed_world_fill_draw_list(Handle, view, detailView, list.Handle).Diagnose()
                ?.CheckArgument(nameof(view), view, Result.NoSuchView)
                .CheckArgument(nameof(detailView), detailView, Result.NoSuchView, Result.NoCamera).Throw();
            list.InvalidateDraws();
        }
    }
}
