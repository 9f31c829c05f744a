/// <reference lib="esnext.disposable" preserve="true" />
import { beginCall } from "./wasm/scratch.js";

/** Something that holds WebAssembly memory, which no garbage collector frees. Any use after `dispose` throws. */
export abstract class Resource {
  #address: number;
  readonly #owner: Resource | undefined;
  #parts: Resource[] | undefined;

  /** @internal With an `owner`, the memory is part of that resource's, and is freed with it. */
  protected constructor(address: number, owner?: Resource) {
    this.#address = address;
    this.#owner = owner;
    if (owner) (owner.#parts ??= []).push(this);
  }

  /** Whether `dispose` has been called. */
  get isDisposed(): boolean {
    return this.#address === 0;
  }

  /** Frees the memory. It does nothing a second time, or to a part of another resource, such as `world.occluders`. */
  dispose(): void {
    if (this.#address !== 0 && !this.#owner) {
      this.destroy(this.#address);
      this.#invalidate();
    }
  }

  /** The same as `dispose`, for `using`. */
  [Symbol.dispose](): void {
    this.dispose();
  }

  /** @internal */
  getAddress(): number {
    if (this.#address === 0) {
      throw new Error(`heed: this ${this.constructor.name} has been disposed`);
    }
    return this.#address;
  }

  /** @internal Begins a call on this object. */
  protected beginCall(): number {
    const address = this.getAddress();
    beginCall();
    return address;
  }

  /** @internal Frees what the binding allocated beside the C object. It is called for parts too. */
  protected release?(): void;

  #invalidate(): void {
    this.release?.();
    this.#address = 0;
    this.#parts?.forEach((part) => part.#invalidate());
  }

  /** @internal */
  protected abstract destroy(address: number): void;
}
