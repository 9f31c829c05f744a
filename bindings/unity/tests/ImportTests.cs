using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using Heed.Tests;

namespace Heed.Unity.Tests
{
    internal static class ImportTests
    {
        // IL2CPP links every import that is left in a build, so one that is missing would stop the build.
        public static void EveryImportIsFound()
        {
            MethodInfo[] imports =
                typeof(Native).GetMethods().Where(method => method.Name.StartsWith("heed_")).ToArray();
            Expect.True(imports.Length > 200);
            foreach (MethodInfo import in imports)
            {
#if ENABLE_IL2CPP
                Expect.Equal("__Internal", import.GetCustomAttribute<DllImportAttribute>()!.Value);
#endif
                Marshal.Prelink(import);
            }
        }
    }
}
