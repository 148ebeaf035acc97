// Carries the page's requests to the program that is inside it, which runs in workers.
//
// A busy worker hears nothing. So a run is stopped by ending its worker, and a new one then verifies the last solution
// that was handed over. The hard time limit works in the same way.

/** @typedef {{kind: string, content: unknown}} Line */
/** @typedef {{standing: unknown, point: unknown, isVerifying: boolean, finish: () => void}} Run */

/** In seconds. A run gets this long after its limit, to hand in its own answer. */
const GRACE = 1;
const STOPPED = { text: "Unknown: stopped before there was an answer.\n" };
const CRASH = "The run ended abnormally. It may have needed over 2 GB of memory, and the command line can take more.";

/** @param {string} id */
function embedded(id) {
  return document.getElementById(id)?.textContent ?? "";
}

const script = URL.createObjectURL(new Blob([embedded("worker")], { type: "text/javascript" }));
const program = embedded("program");

/** A worker that is started when it is needed, and answers one request at a time. */
class Helper {
  /** @type {Worker | null} */
  worker = null;
  /** @type {((reply: unknown) => void) | null} */
  resolve = null;

  /**
   * @param {string} route
   * @param {Blob | string} body
   * @param {(line: Line) => void} [onNews]
   * @returns {Promise<unknown>} the reply, or `STOPPED`
   */
  ask(route, body, onNews) {
    this.stop();
    const isNew = this.worker === null;
    const worker = (this.worker ??= new Worker(script));
    return new Promise((resolve, reject) => {
      this.resolve = resolve;
      worker.onerror = () => {
        reject(new Error(CRASH));
        this.stop();
      };
      worker.onmessage = ({ data }) => {
        if (data.kind === "crash") return worker.dispatchEvent(new Event("error"));
        if (data.kind !== "reply" && data.kind !== "fault") return onNews?.(data);
        this.resolve = null;
        return data.kind === "reply" ? resolve(data.content) : reject(new Error(data.content));
      };
      // From disk, a worker in WebKit cannot read a blob.
      new Blob([body]).arrayBuffer().then((bytes) => worker.postMessage({ route, bytes, program: isNew && program }));
    });
  }

  /** Ends the worker if it is busy. */
  stop() {
    if (!this.resolve || !this.worker) return;
    this.worker.onmessage = null;
    this.worker.terminate();
    this.resolve(STOPPED);
    this.worker = this.resolve = null;
  }
}

const [forRuns, forErrands] = [new Helper(), new Helper()];
/** @type {Promise<unknown>} */
let errands = Promise.resolve();
/** @type {Run | null} */
let running = null;

/**
 * @param {string} route
 * @param {Blob | string} body
 */
function errand(route, body) {
  const reply = errands.then(() => forErrands.ask(route, body));
  errands = reply.catch(() => null);
  return reply;
}

const about = /** @type {Promise<{time_limit: number}>} */ (errand("about", ""));

/**
 * @param {string} body
 * @param {AbortSignal} [signal]
 */
async function run(body, signal) {
  const limit = (await about).time_limit + GRACE;
  if (signal?.aborted) return STOPPED;
  const started = performance.now();
  /** @type {Run} */
  const mine = { standing: null, point: null, isVerifying: false, finish: () => running === mine && forRuns.stop() };
  running = mine;
  signal?.addEventListener("abort", mine.finish);
  /** @param {string} request */
  const inTime = (request) => {
    const timer = setTimeout(mine.finish, 1000 * limit);
    const reply = forRuns.ask("run", request, ({ kind, content }) => {
      if (kind === "point") mine.point = content;
      else mine.standing = content;
    });
    return reply.finally(() => clearTimeout(timer));
  };
  const reply = await inTime(body);
  if (reply !== STOPPED || !mine.point || running !== mine || signal?.aborted) return reply;
  // The page goes on asking for a stop, which must not end the verification too.
  mine.isVerifying = true;
  const ended = { point: mine.point, seconds: (performance.now() - started) / 1000 };
  return inTime(JSON.stringify({ ...JSON.parse(body), ended }));
}

/** @param {{stop: boolean}} wish */
function glance({ stop }) {
  if (stop && !running?.isVerifying) running?.finish();
  return running?.standing ?? null;
}

/**
 * A failure throws an error with words for the user.
 * @param {string} route
 * @param {Blob | string} [body]
 * @param {AbortSignal} [signal]
 * @returns {Promise<unknown>}
 */
export async function send(route, body = "", signal) {
  if (route === "about") return about;
  if (route === "run") return run(String(body), signal);
  return route === "glance" ? glance(JSON.parse(String(body))) : errand(route, body);
}
