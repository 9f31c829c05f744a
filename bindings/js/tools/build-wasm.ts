// Compiles the C library and the glue into dist/heed.wasm. CLANG and WASI_SYSROOT select a toolchain other than Debian's.
import { execFile } from "node:child_process";
import { globSync, mkdirSync, statSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";

const { CLANG = "clang-22", WASI_SYSROOT = "/usr" } = process.env;
const OBJECT_DIRECTORY = "bindings/js/build/objects";
const STACK_BYTES = 1 << 20;
// Below 2 GiB, every address is a positive 32-bit integer.
const MEMORY_BYTES = 2 ** 31;

// Debian's wasi-libc names its directories wasm32-wasi, a target name that clang has deprecated.
const COMPILE_FLAGS = [
  `-isystem${WASI_SYSROOT}/include/wasm32-wasi`,
  ...["-std=c23", "-O2", "-DNDEBUG", "-msimd128", "-Iinclude", "-Isrc"],
  ...["-fno-fast-math", "-ffp-contract=off", "-fno-math-errno", "-fvisibility=hidden", "-Wall", "-Wextra"],
];
// There is no -O, with which clang would run any wasm-opt on PATH.
const LINK_FLAGS = [
  `-L${WASI_SYSROOT}/lib/wasm32-wasi`,
  "-nostartfiles",
  "-Wl,--no-entry,--export-dynamic,--strip-all",
  // With the stack first in memory, an overflow traps instead of overwriting data.
  `-Wl,--stack-first,-z,stack-size=${String(STACK_BYTES)},--max-memory=${String(MEMORY_BYTES)}`,
];

async function runClang(...flags: string[]): Promise<void> {
  const { stderr } = await promisify(execFile)(CLANG, [
    "--target=wasm32-wasip1",
    `--sysroot=${WASI_SYSROOT}`,
    ...flags,
  ]).catch((error: unknown) => {
    if ((error as NodeJS.ErrnoException).code !== "ENOENT") throw error;
    throw new Error(
      `heed: building heed.wasm needs ${CLANG}, which is not on PATH. Set CLANG and WASI_SYSROOT, or install a release's tarball`,
    );
  });
  process.stderr.write(stderr);
}

const getModifiedMs = (file: string): number => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const getObjectPath = (source: string): string => join(OBJECT_DIRECTORY, `${source.replaceAll("/", "-")}.o`);

process.chdir(join(import.meta.dirname, "../../.."));
const sources = globSync("{src,bindings/js/native}/**/*.c").sort();
const getLatestMs = (pattern: string): number => Math.max(...globSync(pattern).map(getModifiedMs));
const sharedModifiedMs = Math.max(getLatestMs("{include,src}/**/*.{h,inc}"), getModifiedMs(import.meta.filename));
const glueModifiedMs = getLatestMs("bindings/js/native/*.h");

function isStale(source: string): boolean {
  const headersModifiedMs = Math.max(sharedModifiedMs, source.startsWith("bindings") ? glueModifiedMs : 0);
  return getModifiedMs(getObjectPath(source)) < Math.max(getModifiedMs(source), headersModifiedMs);
}

const staleSources = sources.filter(isStale).values();

/** Concurrent calls share the `staleSources` iterator, so each source is compiled once. */
async function compileStaleSources(): Promise<void> {
  for (const source of staleSources) {
    await runClang(...COMPILE_FLAGS, "-c", source, "-o", getObjectPath(source));
  }
}

mkdirSync(OBJECT_DIRECTORY, { recursive: true });
mkdirSync("bindings/js/dist", { recursive: true });
await Promise.all(Array.from({ length: availableParallelism() }, compileStaleSources));
await runClang(...LINK_FLAGS, ...sources.map(getObjectPath), "-o", "bindings/js/dist/heed.wasm");
