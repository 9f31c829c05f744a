import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import ts from "typescript";

test("the published types need no more than ES2022: no DOM, no Node and no skipLibCheck", () => {
  const entry = fileURLToPath(import.meta.resolve("heed")).replace(/js$/, "d.ts");
  const program = ts.createProgram([entry], {
    target: ts.ScriptTarget.ES2022,
    module: ts.ModuleKind.NodeNext,
    lib: ["lib.es2022.d.ts"],
    types: [],
    strict: true,
  });
  const messages = ts.getPreEmitDiagnostics(program).map((d) => ts.flattenDiagnosticMessageText(d.messageText, "\n"));
  assert.deepEqual(messages, []);
});

test("the repository's package.json, which a git URL installs, describes the same package", () => {
  const readManifest = (path: string) => readFileSync(new URL(path, import.meta.url), "utf8");
  const [expected, actual] = [readManifest("../package.json"), readManifest("../../../package.json")].map(
    (text) => JSON.parse(text.replaceAll("bindings/js/dist", "dist")) as object,
  );
  const buildFields = { scripts: undefined, devDependencies: undefined };
  assert.deepEqual({ ...actual, ...buildFields }, { ...expected, ...buildFields });
});
