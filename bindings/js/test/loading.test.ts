import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { once } from "node:events";
import { test } from "node:test";
import { about, Group, init } from "heed";

const bytes = readFileSync(new URL(import.meta.resolve("heed/heed.wasm")));

test("the module imports nothing", () => {
  assert.deepEqual(WebAssembly.Module.imports(new WebAssembly.Module(bytes)), []);
});

test("calls wait for init, which fetches a URL and may be tried again", async (t) => {
  const server = createServer((request, response) => response.writeHead(request.url === "/a" ? 200 : 404).end(bytes));
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  const origin = `http://127.0.0.1:${String((server.address() as AddressInfo).port)}`;

  assert.throws(() => new Group(), /await init/);
  await assert.rejects(init(`${origin}/missing`), /404/);
  await assert.rejects(init(new Uint8Array(8)), WebAssembly.CompileError);
  await init(`${origin}/a`);
  const manifest = JSON.parse(readFileSync(new URL("../package.json", import.meta.url), "utf8")) as {
    version: string;
  };
  assert.equal(about().version, manifest.version);
  assert.equal(about().kernel, "wasm SIMD");
});
