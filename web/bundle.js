// Usage: node bundle.js ENTRY OUTPUT
// Bundles ENTRY into one script that can be inlined in an HTML page, and appends the licences of
// the bundled libraries.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { argv } from "node:process";
import { build } from "esbuild";

/** @param {string} directory */
function readLicence(directory) {
  const file = readdirSync(directory).find((name) => /^licen[cs]e/i.test(name));
  if (file === undefined) throw new Error(`${directory} has no licence file`);
  return readFileSync(`${directory}/${file}`, "utf8").trim();
}

/**
 * Lists each distinct licence text once, under the names of the packages that use it.
 * @param {string[]} inputPaths
 */
function formatLicenceNotices(inputPaths) {
  const packageDirectories = inputPaths.flatMap(
    (path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? [],
  );
  /** @type {Map<string, string[]>} */
  const packagesByLicence = new Map();
  for (const directory of [...new Set(packageDirectories)].sort()) {
    const licence = readLicence(directory);
    packagesByLicence.set(licence, [
      ...(packagesByLicence.get(licence) ?? []),
      directory.replace(/.*node_modules\//, ""),
    ]);
  }
  return [...packagesByLicence]
    .map(([licence, names]) => `${names.join(", ")}\n\n${licence}`)
    .join("\n\n\n");
}

const [entryPath = "", outputPath = ""] = argv.slice(2);
const { outputFiles, metafile } = await build({
  entryPoints: [entryPath],
  bundle: true,
  minify: true,
  target: "es2022",
  legalComments: "none",
  metafile: true,
  write: false,
});
const code = outputFiles.map((file) => file.text).join("");
const licences = formatLicenceNotices(Object.keys(metafile.inputs)).replaceAll("*/", "* /");
writeFileSync(
  outputPath,
  `${code}\n/*! This script includes these libraries.\n\n${licences}\n*/\n`,
);
