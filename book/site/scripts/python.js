// The page's side of the Python worker, which starts at the first call.

// How long a download may bring no byte at all before it is called stalled.
const STALLED_AFTER = 20_000;
let session;
let listener;

// Ends the call under way, if any. The next call starts Python afresh.
export function stop() {
  dropWorker();
  listener?.({ reason: "stopped" });
}

function dropWorker() {
  session?.life.abort();
  session = undefined;
}

// A browser starts no worker from a script that the server sent with the
// wrong type, so the script is fetched and started from memory.
async function startWorker(address, signal) {
  const hear = (message) => signal.aborted || listener?.(message);
  try {
    const response = await fetch(address, { signal });
    if (!response.ok) return void hear({ reason: "missing", failure: `${response.status} ${address}` });
    const script = URL.createObjectURL(new Blob([await response.text()], { type: "text/javascript" }));
    signal.throwIfAborted();
    const worker = new Worker(script, { type: "module", name: response.url });
    worker.onmessage = ({ data }) => hear(data);
    worker.onerror = ({ message }) => hear({ reason: "unfit", failure: message });
    signal.onabort = () => worker.terminate();
    return worker;
  } catch (error) {
    hear({ reason: "offline", failure: String(error) });
  }
}

// The element that python-status.html makes.
function display(status, retry) {
  const [bar, text] = ["progress", "span"].map((name) => status.querySelector(name));
  const button = Object.assign(document.createElement("button"), {
    className: "button retry",
    textContent: status.dataset.retry,
    onclick: retry,
  });
  return (state, { words = state, progress } = {}) => {
    const message = status.dataset[words] ?? "";
    // A screen reader would read the same words again for each chunk.
    if (text.textContent !== message) text.textContent = message;
    status.dataset.state = state;
    bar.hidden = state !== "loading" && state !== "stalled";
    if (progress) bar.value = progress;
    else if (state !== "stalled") bar.removeAttribute("value");
    if (state === "stalled") status.append(button);
    else button.remove();
  };
}

// Calls a Python function and tells the reader how it goes, in the element
// that python-status.html makes. Returns undefined if the call did not end.
export function call(status, name, ...args) {
  // Calls do not queue, or one endless loop would hold up all the rest.
  if (listener) stop();
  const say = display(status, () => (dropWorker(), send()));
  if (location.protocol === "file:") return Promise.resolve(say("file"));

  // A stalled download is left to go on: the connection may come back.
  let silence;
  function loading(progress) {
    say("loading", { progress });
    clearTimeout(silence);
    silence = setTimeout(() => say("stalled"), STALLED_AFTER);
  }

  async function send() {
    if (!session) {
      const life = new AbortController();
      session = { life, worker: startWorker(status.dataset.worker, life.signal) };
      loading();
    }
    (await session.worker)?.postMessage({ name, args });
  }

  return new Promise((resolve) => {
    listener = ({ progress, downloaded, running, result, reason, failure }) => {
      if (progress !== undefined) return loading(progress);
      clearTimeout(silence);
      if (downloaded) return say("loading");
      if (running) return say("running");
      listener = undefined;
      if (failure) console.warn(failure);
      if (reason) dropWorker();
      if (!reason) say("done");
      else say(reason === "stopped" ? reason : "failed", { words: reason });
      resolve(result);
    };
    send();
  });
}
