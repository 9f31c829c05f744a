import { formatArguments, formatValue } from "./error-format.js";
import { C, errorNames } from "./wasm/abi.js";
import { wasm } from "./wasm/instance.js";
import { getString } from "./wasm/memory.js";

/** The cause of an error: the C library's name for it, without `HEED_ERROR_`. */
export type ErrorCode = (typeof errorNames)[keyof typeof errorNames];

/** @internal The element of an array argument for which a bulk call was rejected. */
export interface InvalidElement {
  name: string;
  index: number;
  value: unknown;
}

/** A call that heed rejected. It changed nothing. */
export class HeedError extends Error {
  override readonly name = "HeedError";
  /** The cause, such as "NO_SUCH_OBJECT". */
  readonly code: ErrorCode;
  /** If a bulk call was rejected for one element, such as a sphere or an id, the index of that element. */
  readonly index: number | undefined;

  /** @internal The message gives `element`, or else those of the call's `args` that `result` concerns. */
  constructor(result: number, args: object = {}, element?: InvalidElement) {
    const code = errorNames[result as keyof typeof errorNames];
    const text = getString(wasm.heed_result_text(result));
    const values = element
      ? `${element.name}[${String(element.index)}] = ${formatValue(element.value)}`
      : formatArguments(code, args);
    super(values ? `${text}; got ${values}` : text);
    this.code = code;
    this.index = element?.index;
  }
}

/** @internal For a call that no argument's value can make fail. Others pass their arguments to `HeedError`. */
export function check(result: number): void {
  if (result !== C.OK) {
    throw new HeedError(result);
  }
}
