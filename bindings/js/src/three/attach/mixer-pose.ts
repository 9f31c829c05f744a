// The only file that knows how an AnimationMixer stores the pose that it last applied.
import type { AnimationMixer } from "three";

type Values = Record<number, unknown>;

/** three.js's PropertyMixer: one animated property. `buffer` has two accumulators, which runs use in turn. */
export interface Property {
  readonly binding: Record<"getValue" | "setValue", (values: Values, offset: number) => void>;
  readonly buffer: Values;
  readonly valueSize: number;
  /** How many active actions animate it. */
  readonly useCount: number;
}

interface MixerInternals {
  readonly _bindings: Property[];
  readonly _nActiveBindings: number;
  readonly _accuIndex: number;
}

const currentValue: number[] = [];

function isEqual(a: Values, aOffset: number, b: Values, bOffset: number, size: number): boolean {
  for (let i = 0; i < size; i++) {
    if (a[aOffset + i] !== b[bOffset + i]) return false;
  }
  return true;
}

function getActiveProperties(mixer: AnimationMixer): Property[] {
  const { _bindings, _nActiveBindings } = mixer as unknown as MixerInternals;
  return _bindings.slice(0, _nActiveBindings);
}

/** The offset of the last applied value in the property's buffer. */
function getOffset(mixer: AnimationMixer, { valueSize }: Property): number {
  return ((mixer as unknown as MixerInternals)._accuIndex + 1) * valueSize;
}

/** Whether the game has written to the property since the mixer did. It leaves the game's value in `currentValue`. */
function isOverridden(mixer: AnimationMixer, property: Property): boolean {
  property.binding.getValue(currentValue, 0);
  return !isEqual(currentValue, 0, property.buffer, getOffset(mixer, property), property.valueSize);
}

/** The animated properties that the game has written to since the mixer did. It reads every one. */
export function findOverrides(mixer: AnimationMixer): Property[] {
  return getActiveProperties(mixer).filter((property) => isOverridden(mixer, property));
}

/** Undoes the game's writes to `properties`, as a run would, so that relative writes do not accumulate. */
export function reapplyPose(mixer: AnimationMixer, properties: readonly Property[]): void {
  for (const property of properties) {
    const { binding, buffer, valueSize, useCount } = property;
    // A run leaves a property alone unless its value differs from that of the run before.
    const isChanging = !isEqual(buffer, valueSize, buffer, 2 * valueSize, valueSize);
    if (isChanging && useCount > 0) binding.setValue(buffer, getOffset(mixer, property));
  }
}

/** Makes the properties' current values the pose that `reapplyPose` applies. */
export function capturePose(mixer: AnimationMixer): void {
  for (const property of getActiveProperties(mixer)) {
    property.binding.getValue(property.buffer, getOffset(mixer, property));
  }
}

/** Calls `run`, and then restores the game's writes to `properties`. */
export function preserveOverrides(mixer: AnimationMixer, properties: readonly Property[], run: () => void): void {
  const values = properties.map((property) => (isOverridden(mixer, property) ? currentValue.slice() : undefined));
  run();
  values.forEach((value, i) => value && properties[i].binding.setValue(value, 0));
}
