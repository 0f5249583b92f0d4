/** Builds the wheel that the extension carries, from the checkout around it. */

import { spawnSync } from "node:child_process";
import { rmSync } from "node:fs";

const FOLDER = "dist/server";

const python = [process.env.PYTHON, "python3", "python", "py"].find(
  (program) => program && spawnSync(program, ["-m", "pip", "--version"]).status === 0,
);
if (!python) {
  console.error("Packaging needs Python with pip. Put it on PATH, or name it in the variable PYTHON.");
  process.exit(1);
}
rmSync(FOLDER, { recursive: true, force: true });
const pip = ["-m", "pip", "wheel", "--quiet", "--no-deps", "--ignore-requires-python", "--wheel-dir", FOLDER, ".."];
process.exit(spawnSync(python, pip, { stdio: "inherit" }).status ?? 1);
