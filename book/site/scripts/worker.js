// Python, off the page's thread. Requests name a function in site/runtime.
// FILES, which bundle.js fills in, gives each download's size and version.
const files = FILES;
// python.js starts this script from memory, and names it by its true address.
const home = new URL("python/", self.name || location).href;

const received = {};
const total = Object.values(files).reduce((sum, { size }) => sum + size, 0);

// The page has words for each reason. It ends the worker, so nothing follows.
function fail(reason, error) {
  postMessage({ failure: String(error), reason });
  return new Promise(() => {});
}

async function download(name, cache = "default") {
  const { size, version } = files[name];
  const response = await fetch(`${home}${name}?v=${version}`, { cache });
  const chunks = [];
  received[name] = 0;
  const write = (chunk) => {
    chunks.push(chunk);
    received[name] += chunk.length;
    postMessage({ progress: Object.values(received).reduce((a, b) => a + b) / total });
  };
  await response.body.pipeTo(new WritableStream({ write }));
  if (response.ok && received[name] === size) return new Blob(chunks);
  // The browser may have kept an error page under this address.
  if (cache === "default") return download(name, "reload");
  return fail("missing", `${name}: status ${response.status}, ${received[name]} of ${size} bytes`);
}

// Pyodide's own downloads report no progress, need the server to know each
// file's type, and hang when they fail. So it is given the files from memory.
async function start() {
  const pairs = Object.keys(files).map(async (name) => [name, await download(name)]);
  const blobs = Object.fromEntries(await Promise.all(pairs).catch((error) => fail("offline", error)));
  postMessage({ downloaded: true });

  const load = (name) => import(URL.createObjectURL(new Blob([blobs[name]], { type: "text/javascript" })));
  const { fetch } = self;
  self.fetch = async (address) => new Response(blobs[String(address).slice(home.length)]);
  WebAssembly.instantiateStreaming = async (response, imports) =>
    WebAssembly.instantiate(await (await response).arrayBuffer(), imports).catch((error) => fail("unfit", error));

  const { loadPyodide } = await load("pyodide.mjs");
  const python = await loadPyodide({
    indexURL: home,
    createPyodideModule: (await load("pyodide.asm.mjs")).default,
  });
  self.fetch = fetch;
  const extractDir = python.runPython("import site; site.getsitepackages()[0]");
  python.unpackArchive(await blobs["numpy.zip"].arrayBuffer(), "zip", { extractDir });
  python.unpackArchive(await blobs["linmod.zip"].arrayBuffer(), "zip");
  return python.runPython(`
    import json, numpy, pkgutil

    lambda name, args: json.dumps(pkgutil.resolve_name(name)(*json.loads(args)))
  `);
}

const started = start().catch((error) => fail("unfit", error));
onmessage = async ({ data: { name, args } }) => {
  const call = await started;
  postMessage({ running: true });
  try {
    postMessage({ result: JSON.parse(call(`runtime.${name}`, JSON.stringify(args))) });
  } catch (error) {
    fail("crashed", error);
  }
};
