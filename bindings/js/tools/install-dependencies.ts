// npm runs `prepare` in a git checkout or a linked clone without installing this directory's devDependencies.
import { execSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";

const packageDirectory = join(import.meta.dirname, "..");
if (!existsSync(join(packageDirectory, "node_modules/@typescript/native"))) {
  // The flags override the settings that the outer npm command passes down.
  const flags = "--prefix . --include=dev --include=optional --global=false --ignore-scripts --no-audit --no-fund";
  execSync(`npm ci ${flags}`, { cwd: packageDirectory, stdio: "inherit" });
}
