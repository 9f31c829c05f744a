namespace Heed
{
    /// <summary>Facts about the native library.</summary>
    public static class Library
    {
        /// <summary>The maximum number of objects in one call, group, world, scheduler or queue.</summary>
        public const int MaxObjects = Native.HEED_MAX_OBJECTS;

        /// <summary>As "major.minor.patch".</summary>
        public static string Version => Native.DecodeString(Native.heed_version());

        /// <summary>What <c>Kernel.Best</c> stands for on this CPU.</summary>
        public static Kernel BestKernel => Native.heed_best_kernel();

        /// <summary>Whether this build holds the kernel and this CPU runs it.</summary>
        public static bool IsSupported(Kernel kernel) => Native.heed_kernel_is_supported(kernel);

        /// <summary>A name for a log.</summary>
        public static string NameOf(Kernel kernel) => Native.DecodeString(Native.heed_kernel_name(kernel));
    }
}
