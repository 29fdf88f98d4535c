// A reader's work as one file. docs/site.md gives the format.
const FORMAT = "linmod-work";
const VERSION = 1;
// More than a browser stores for one site, in bytes.
const LARGEST = 20e6;

export function writeFile(pairs) {
  const content = { format: FORMAT, version: VERSION, exercises: Object.fromEntries(pairs) };
  return new Blob([JSON.stringify(content, null, 2), "\n"], { type: "application/json" });
}

const isText = (value) => typeof value === "string";
const isTable = (value) => value instanceof Object && !Array.isArray(value);
const isWork = ([name, work]) =>
  /^\w+$/.test(name) && Array.isArray(work?.earlier) && [work.code, work.passed, ...work.earlier].every(isText);

// Returns { pairs } of name and work, or the { fault } that the file has.
export async function readFile(file) {
  if (file.size > LARGEST) return { fault: "foreign" };
  const bytes = await file.arrayBuffer().catch(() => {});
  if (!bytes) return { fault: "unreadable" };
  let content;
  try {
    content = JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(bytes));
  } catch {
    return { fault: new TextDecoder().decode(bytes).includes(`"${FORMAT}"`) ? "damaged" : "foreign" };
  }
  if (content?.format !== FORMAT) return { fault: "foreign" };
  if (content.version > VERSION) return { fault: "newer" };
  const { version, exercises } = content;
  if (version !== VERSION || !isTable(exercises)) return { fault: "damaged" };
  const pairs = Object.entries(exercises);
  return pairs.every(isWork) ? { pairs } : { fault: "damaged" };
}
