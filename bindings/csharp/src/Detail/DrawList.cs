using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Heed
{
    /// <summary>
    /// Tables of levels of detail, and what <c>World.CullToDraws</c>, <c>World.FillDrawList</c> or <c>Cull.ToDraws</c>
    /// last found to draw. That is valid until the list is filled again.
    /// </summary>
    public sealed unsafe class DrawList : IDisposable
    {
        /// <summary>In place of a table's index: the object is drawn at level 0 whenever it is visible.</summary>
        public const ushort NoTable = Native.HEED_NO_TABLE;

        private readonly DrawListHandle _handle;
        private readonly BufferLifetime _drawsLifetime;
        private readonly bool _hasUserData;

        // Each table's Fade, for error messages. C has no query for a list's tables.
        private readonly List<float> _tableFades = new();

        /// <summary>
        /// Makes a list with no tables, and memory for <c>capacity</c> objects. It grows as needed. With
        /// <c>hasUserData</c>, a world also lists each drawn object's user data.
        /// </summary>
        public DrawList(int capacity = 0, bool hasUserData = false)
        {
            Native.heed_draw_list_def_init(out NativeDrawListDef def, (nuint)sizeof(NativeDrawListDef));
            def.Capacity = capacity;
            def.HasUserData = hasUserData ? 1 : 0;
            Native.heed_draw_list_create(def, out IntPtr list).Diagnose()
                ?.CheckArgument(nameof(capacity), capacity, Result.TooManyObjects).Throw();
            _handle = new DrawListHandle(list);
            _drawsLifetime = new BufferLifetime(_handle);
            _hasUserData = hasUserData;
        }

        /// <summary>Those of view 0.</summary>
        public Borrowed<DrawBatch> Batches => GetView(0).Batches;

        /// <summary>Those of view 0.</summary>
        public Borrowed<int> Indices => GetView(0).Indices;

        /// <summary>Those of view 0.</summary>
        public Borrowed<float> Fades => GetView(0).Fades;

        internal DrawListHandle Handle => Require.NotDisposed(_handle, nameof(DrawList));

        /// <summary>Frees the native memory.</summary>
        public void Dispose() => _handle.Dispose();

        /// <summary>Copies up to 65,535 tables in place of the list's own, with no fade durations.</summary>
        public void SetTables(ReadOnlySpan<DetailTable> tables)
        {
            fixed (DetailTable* tablesPointer = &MemoryMarshal.GetReference(tables))
            {
                Native.heed_draw_list_set_tables(Handle, tablesPointer, tables.Length).Diagnose()
                    ?.CheckTables(tables).Throw();
                _tableFades.Clear();
                for (int i = 0; i < tables.Length; i++)
                {
                    _tableFades.Add(tablesPointer[i].Fade);
                }
            }
        }

        /// <summary>
        /// Copies each table's time to change level, to appear or to disappear in <c>World.CullToDraws</c>: up to one
        /// hour, or zero for no timed fade, which a table with a <c>Fade</c> requires. Call it after <c>SetTables</c>.
        /// It takes linear time, allocates, and needs the list to itself.
        /// </summary>
        public void SetFadeDurations(ReadOnlySpan<TimeSpan> durations)
        {
            var durationsNs = new ulong[durations.Length];
            // Mono 6.8 cannot link .NET Standard's indexer of ReadOnlySpan, so the span is read through a pointer.
            fixed (TimeSpan* durationsPointer = &MemoryMarshal.GetReference(durations))
            fixed (ulong* durationsNsPointer = durationsNs)
            {
                for (int i = 0; i < durations.Length; i++)
                {
                    durationsNs[i] = Nanoseconds.FromPeriod(durationsPointer[i]);
                }
                Native.heed_draw_list_set_fade_durations(Handle, durationsNsPointer, durations.Length).Diagnose()
                    ?.CheckFadeDurations(durations, _tableFades).Throw();
            }
        }

        /// <summary>
        /// Gives the nanoseconds by which the next <c>World.CullToDraws</c> advances timed fades: up to one hour, and 0
        /// pauses them. A frame that is given no time does not fade. It takes constant time, and needs the list
        /// to itself.
        /// </summary>
        public void SetFrameTime(ulong frameNs) =>
            Native.heed_draw_list_set_frame_time(Handle, frameNs).Diagnose()
                ?.CheckArgument(nameof(frameNs), frameNs, Result.TimeTooLong).Throw();

        /// <summary>The same, from a <c>TimeSpan</c>.</summary>
        public void SetFrameTime(TimeSpan frameTime) => SetFrameTime(Nanoseconds.From(frameTime));

        /// <summary>
        /// For a camera cut: the next <c>World.CullToDraws</c> ends every timed fade, and starts none. It takes
        /// constant time, and needs the list to itself.
        /// </summary>
        public void Snap() => Native.heed_draw_list_snap(Handle).OrThrow();

        /// <summary>
        /// The draws of <c>views[viewIndex]</c> in <c>World.CullToDraws</c>, or none if there was no such view. The
        /// other calls fill view 0. Constant time.
        /// </summary>
        public ViewDraws GetView(int viewIndex) => new(
            Native.heed_draw_list_get_view(Handle, Require.NotNegative(viewIndex, nameof(viewIndex))),
            _hasUserData ? Native.heed_draw_list_get_user_data(Handle, viewIndex) : null, _drawsLifetime);

        internal void InvalidateDraws() => _drawsLifetime.Invalidate();
    }
}
