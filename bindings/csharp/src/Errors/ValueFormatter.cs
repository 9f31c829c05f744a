using System;
using System.Globalization;
using System.Numerics;

namespace Heed
{
    /// <summary>Formats values for error messages, in the invariant culture.</summary>
    internal static class ValueFormatter
    {
        public static string Format(object value) => value switch
        {
            Vector3 vector => FormatList(vector.X, vector.Y, vector.Z),
            Sphere sphere => $"Center = {Format(sphere.Center)}, Radius = {Format(sphere.Radius)}",
            Box box => $"Min = {Format(box.Min)}, Max = {Format(box.Max)}",
            Plane plane => $"Normal = {Format(plane.Normal)}, D = {Format(plane.D)}",
            Matrix4x4 m => FormatList(
                m.M11, m.M12, m.M13, m.M14, m.M21, m.M22, m.M23, m.M24,
                m.M31, m.M32, m.M33, m.M34, m.M41, m.M42, m.M43, m.M44),
            Lens lens => FormatLens(lens),
            ViewResolution resolution => $"{resolution.Width} x {resolution.Height}",
            Rate rate =>
                $"PeriodNs = {rate.PeriodNs}, PeriodFrames = {rate.PeriodFrames}, MaxStretch = {rate.MaxStretch}",
            Payload payload => $"Weight = {Format(payload.Weight)}",
            DetailTable table => FormatTable(table),
            IFormattable formattable => formattable.ToString(null, CultureInfo.InvariantCulture),
            _ => value.ToString(),
        };

        private static string FormatList(params float[] values) =>
            $"({string.Join(", ", Array.ConvertAll(values, value => Format(value)))})";

        private static string FormatLens(Lens lens) =>
            $"Position = {Format(lens.Position)}, Right = {Format(lens.Right)}, Up = {Format(lens.Up)}, " +
            $"Forward = {Format(lens.Forward)}, TanLeft = {Format(lens.TanLeft)}, " +
            $"TanRight = {Format(lens.TanRight)}, TanBottom = {Format(lens.TanBottom)}, " +
            $"TanTop = {Format(lens.TanTop)}, NearDistance = {Format(lens.NearDistance)}, " +
            $"FarDistance = {Format(lens.FarDistance)}";

        private static string FormatTable(DetailTable table)
        {
            var sizes = new float[Math.Clamp(table.LevelCount, 0, DetailTable.MaxLevels)];
            for (int level = 0; level < sizes.Length; level++)
            {
                sizes[level] = table.GetSize(level);
            }
            return $"LevelCount = {table.LevelCount}, sizes = {FormatList(sizes)}, " +
                $"MaxDistance = {Format(table.MaxDistance)}, Hysteresis = {Format(table.Hysteresis)}, " +
                $"Fade = {Format(table.Fade)}";
        }
    }
}
