// Bundle the scripts and styles into the folder given on the command line.
// The second argument lists the files that the worker downloads, as JSON.
import { build } from "esbuild";

const scripts = ["page", "search", "exercises", "progress", "playground", "worker", "volume"];
const others = ["styles/book.css", "styles/volume.css", "theme/icon.svg"];

// The bundles are classic scripts, since file:// pages cannot load modules.
await build({
  entryPoints: [...scripts.map((name) => `scripts/${name}.js`), ...others],
  outdir: process.argv[2],
  entryNames: "[name]",
  assetNames: "fonts/[name]-[hash]",
  define: { FILES: process.argv[3] },
  loader: { ".woff2": "file", ".woff": "empty", ".svg": "copy" },
  bundle: true,
  minify: true,
  logLevel: "warning",
});
