using System;
using System.Collections.Generic;

namespace Heed
{
    /// <summary>
    /// Finds the input that made a native call fail, and throws a <c>HeedException</c> that names it. A call is written
    /// as <c>Native.f(...).Diagnose()?.CheckX(...).Throw()</c>, so on success no check or argument is evaluated.
    /// Each check reports nothing unless its input can cause this result.
    /// </summary>
    internal sealed partial class Diagnosis
    {
        private readonly Result _result;
        private readonly List<string> _names = new(), _values = new();
        private int? _elementIndex;

        public Diagnosis(Result result) => _result = result;

        /// <summary>Reports the argument if the result is in <c>results</c> and no element is reported.</summary>
        public Diagnosis CheckArgument(string name, object value, params Result[] results)
        {
            if (IsUnresolved(results))
            {
                _names.Add(name);
                _values.Add(ValueFormatter.Format(value));
            }
            return this;
        }

        public void Throw() => throw (_names.Count == 0
            ? new HeedException(_result)
            : new HeedException(_result, string.Join(", ", _names), string.Join(", ", _values), _elementIndex));

        private bool IsUnresolved(params Result[] results) =>
            _elementIndex == null && Array.IndexOf(results, _result) >= 0;

        /// <summary>Reports the first invalid element if the result is one of <c>results</c>.</summary>
        private Diagnosis CheckElements<T>(
            string name, Strided<T> values, Predicate<T> isInvalid, params Result[] results) where T : unmanaged
        {
            if (!IsUnresolved(results))
            {
                return this;
            }
            int index = 0;
            while (index < values.Count && !isInvalid(values[index]))
            {
                index++;
            }
            return ReportElement(name, values, index);
        }

        /// <summary>Replaces any arguments that were reported. An index of <c>values.Count</c> means none.</summary>
        private Diagnosis ReportElement<T>(string name, Strided<T> values, int index) where T : unmanaged
        {
            if (index < values.Count)
            {
                _names.Clear();
                _values.Clear();
                CheckArgument(name, values[index], _result);
                _elementIndex = index;
            }
            return this;
        }
    }
}
