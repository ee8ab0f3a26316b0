// Trunk's last step: bundles the TypeScript into the staged site, and adds the catalogs, the example Genes and the API's types.

import { createHash } from "node:crypto";
import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";

const site = process.env.TRUNK_STAGING_DIR;
const [catalogs, genes] = ["target/site/catalogs", "target/site/genes"];
if (!site || ![catalogs, genes].every(existsSync))
  throw new Error("build the site with ./dev build or ./dev serve");

const hash = createHash("sha256");
for (const program of ["engine", "genes"]) hash.update(readFileSync(join(site, `${program}_bg.wasm`)));
for (const folder of ["js", catalogs, genes]) {
  for (const name of readdirSync(folder).sort()) hash.update(readFileSync(join(folder, name)));
}
const id = hash.update(readFileSync("package-lock.json")).digest("hex").slice(0, 16);

await build({
  entryPoints: ["js/page.ts", "js/worker.ts", "js/gene-worker.ts", "js/api.ts"],
  outdir: site,
  bundle: true,
  minify: true,
  format: "esm",
  external: ["node:*"],
  define: { BUILD: JSON.stringify(id) },
});
cpSync(catalogs, join(site, "catalogs"), { recursive: true });
cpSync(genes, join(site, "genes"), { recursive: true });
cpSync("js/types.d.ts", join(site, "api.d.ts"));
// Node takes the scripts for modules only if it is told so.
writeFileSync(join(site, "package.json"), '{ "type": "module" }\n');
const index = join(site, "index.html");
writeFileSync(index, readFileSync(index, "utf8").replace('src="page.js"', `src="page.js?${id}"`));
