using System;
using System.Runtime.InteropServices;

namespace Heed
{
    public sealed unsafe partial class World
    {
        /// <summary>
        /// Puts <c>ids[i]</c> in row <c>firstRow + i</c>, so that it can be moved without its id. The default id
        /// empties a row. Objects in rows are tested in every update and cannot change shape. Keep rows dense.
        /// </summary>
        public void SetRows(int firstRow, ReadOnlySpan<ObjectId> ids)
        {
            Require.NotNegative(firstRow, nameof(firstRow));
            fixed (ObjectId* idsPointer = &MemoryMarshal.GetReference(ids))
            {
                Native.heed_world_set_rows(Handle, firstRow, idsPointer, ids.Length).Diagnose()
                    ?.CheckRowIds(Handle, ids).CheckArgument(nameof(firstRow), firstRow, Result.TooManyObjects).Throw();
            }
        }

        /// <summary>
        /// Replaces the bounds in rows of spheres, at the speed of a copy. Those for an empty row must be valid too.
        /// </summary>
        public void MoveRows(int firstRow, Strided<Sphere> spheres)
        {
            Require.NotNegative(firstRow, nameof(firstRow));
            fixed (Sphere* spheresPointer = &spheres.First)
            {
                Native.heed_world_move_sphere_rows(
                    Handle, firstRow, spheresPointer, spheres.Count, spheres.Stride).Diagnose()
                    ?.CheckSphereRows(Handle, firstRow, spheres)
                    .CheckArgument(nameof(firstRow), firstRow, Result.TooManyObjects).Throw();
            }
        }

        /// <summary>The same for rows of boxes.</summary>
        public void MoveRows(int firstRow, Strided<Box> boxes)
        {
            Require.NotNegative(firstRow, nameof(firstRow));
            fixed (Box* boxesPointer = &boxes.First)
            {
                Native.heed_world_move_box_rows(Handle, firstRow, boxesPointer, boxes.Count, boxes.Stride).Diagnose()
                    ?.CheckBoxRows(Handle, firstRow, boxes)
                    .CheckArgument(nameof(firstRow), firstRow, Result.TooManyObjects).Throw();
            }
        }
    }
}
