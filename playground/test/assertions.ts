import assert from "node:assert/strict";

export function assertAbove(actual: number, bound: number): void {
  assert.ok(actual > bound, `${String(actual)} is not above ${String(bound)}`);
}
