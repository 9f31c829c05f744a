using System;

namespace Heed
{
    /// <summary>
    /// A call that the library rejected, and that changed nothing. Where they are known, the message has the name and
    /// the value of the invalid argument or element.
    /// </summary>
    public sealed class HeedException : Exception
    {
        private readonly string? _name, _value;

        internal HeedException(Result result, string? name = null, object? value = null, int? elementIndex = null)
        {
            Result = result;
            ElementIndex = elementIndex;
            _name = name;
            _value = value == null ? null : ValueFormatter.Format(value);
        }

        /// <summary>The cause.</summary>
        public Result Result { get; }

        /// <summary>
        /// The index of the element that caused the error, in the array that the message names. It is null if the cause
        /// is not one element.
        /// </summary>
        public int? ElementIndex { get; }

        /// <inheritdoc/>
        public override string Message
        {
            get
            {
                string text = Native.DecodeString(Native.heed_result_text(Result));
                string subscript = ElementIndex == null ? "" : $"[{ElementIndex}]";
                return _name == null ? text : $"{_name}{subscript}: {text}, got {_value}";
            }
        }

        internal HeedException WithElementIndex(int index) => new(Result, _name, _value, index);
    }
}
