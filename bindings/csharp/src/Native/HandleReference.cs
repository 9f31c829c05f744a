using System;

namespace Heed
{
    /// <summary>Keeps a handle open while a struct carries its raw pointer.</summary>
    internal readonly ref struct HandleReference
    {
        private readonly Handle? _handle;

        public HandleReference(Handle? handle)
        {
            bool isAdded = false;
            handle?.DangerousAddRef(ref isAdded);
            _handle = handle;
        }

        public IntPtr Pointer => _handle?.DangerousGetHandle() ?? IntPtr.Zero;

        public void Dispose() => _handle?.DangerousRelease();
    }
}
