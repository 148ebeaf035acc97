// Runs the program once for each request, with memory of its own, and passes its lines on to the page.

/** Emscripten's loader, which comes before this script. @type {(settings: object) => Promise<unknown>} */
const start = Reflect.get(self, "createProgram");

/** @type {Promise<WebAssembly.Module>} */
let compiled;

/** @param {string} packed gzip, in Base64 */
async function compile(packed) {
  const text = atob(packed);
  const bytes = new Uint8Array(text.length);
  for (let place = 0; place < text.length; place++) bytes[place] = text.charCodeAt(place);
  const unpacked = new Response(bytes).body?.pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compile(await new Response(unpacked).arrayBuffer());
}

/**
 * @param {string} route
 * @param {Uint8Array} request
 */
async function answer(route, request) {
  const module = await compiled;
  let [place, hasReplied] = [0, false];
  /** @param {string} line */
  const print = (line) => {
    const kind = /^(standing|point|reply|fault) /.exec(line)?.[1];
    if (kind) postMessage({ kind, content: JSON.parse(line.slice(kind.length)) });
    hasReplied ||= kind === "reply" || kind === "fault";
  };
  await new Promise((resolve, reject) => {
    /**
     * @param {WebAssembly.Imports} imports
     * @param {(instance: WebAssembly.Instance) => void} onDone
     */
    const instantiateWasm = (imports, onDone) => void WebAssembly.instantiate(module, imports).then(onDone).catch(reject);
    const stdin = () => (place < request.length ? request[place++] : null);
    start({ arguments: [route], stdin, print, printErr: () => {}, instantiateWasm }).then(resolve, reject);
  });
  if (!hasReplied) throw new Error("the program ended without a reply");
}

onmessage = ({ data: { route, bytes, program } }) => {
  if (program) compiled = compile(program);
  answer(route, new Uint8Array(bytes)).catch(() => postMessage({ kind: "crash" }));
};
