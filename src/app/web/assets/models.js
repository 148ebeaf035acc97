// The left of the Models screen: which model is open, its text and its data. Each change is stored.

import { send } from "./backend.js";
import { offerTablesOf, showFiles } from "./data.js";
import { Editor } from "./editor.js";
import { isLink, readLink } from "./link.js";
import { create, download, element, freeName, messageOf, notify, onClick, post, storage } from "./shared.js";
import * as shelf from "./shelf.js";

/** @typedef {import("./shelf.js").Work} Work */
/** @typedef {{text?: string, workbook?: string, error?: {message: string}}} Opened */

const FIRST = "classic/job-shop";
const BLANK = `model plan;
  integer variable tables; chairs;
  constraint Wood: 5*tables + 2*chairs <= 23;
  maximize Profit: 8*tables + 3*chairs;
end
`;
const DATA_FILE = /\.(json|csv|tsv|xlsx|xls|ods)$/i;
const MODEL_FILE = /\.(lpl|lp|mps)$/i;
const UNSTORED = "This browser cannot store your work, or no more of it. Download it before you leave.";

export const about = /** @type {{keywords: string[], time_limit: number}} */ (await send("about"));
/** `opened`: another model is shown. `changed`: this one has changed. `listed`: there may be others. */
export const events = new EventTarget();

const choice = element("#model", HTMLSelectElement);
const input = element("#text", HTMLTextAreaElement);
export const editor = new Editor(input, element("#colours", HTMLElement), about.keywords);

/** A tab's history keeps its own model through a reload. @type {Work} */
export let current = shelf.find(history.state?.model ?? storage.get("model") ?? FIRST) ?? first();

function first() {
  return shelf.own()[0] ?? shelf.find(FIRST) ?? shelf.BUNDLED[0];
}

/**
 * @param {HTMLSelectElement} select
 * @param {Work[]} own
 */
export function offerModels(select, own) {
  /** @type {[string, Work[]][]} */
  const groups = [["Yours", own], ["Bundled", shelf.BUNDLED]];
  select.replaceChildren();
  for (const [label, works] of groups.filter(([, works]) => works.length > 0)) {
    const options = works.map(({ id, name, summary }) => {
      return create("option", { value: id, text: name, title: summary ?? "" });
    });
    select.appendChild(create("optgroup", { label })).append(...options);
  }
}

function list() {
  const own = shelf.own();
  const isDeleted = shelf.isOwn(current.id) && !own.some((work) => work.id === current.id);
  offerModels(choice, isDeleted ? [...own, current] : own);
  if (current.id === shelf.LINKED) choice.prepend(new Option(`${current.name} (from a link)`, current.id));
  choice.value = current.id;
  for (const button of ["#rename", "#delete"]) {
    element(button, HTMLButtonElement).disabled = !shelf.isOwn(current.id);
  }
  events.dispatchEvent(new Event("listed"));
}

/** A link stays in the address for as long as its model is shown unchanged. */
function remember() {
  if (current.id === shelf.LINKED || isLink(location.hash)) return;
  storage.set("model", current.id);
  history.replaceState({ model: current.id }, "");
}

function leaveLink() {
  if (current.id !== shelf.LINKED && isLink(location.hash)) history.pushState(null, "", "#models");
}

/** Shows the model of a link beside the reader's own, which stay as they are. */
async function followLink() {
  const fragment = location.hash;
  if (!isLink(fragment)) return;
  try {
    const { settings, ...content } = await readLink(fragment);
    if (location.hash !== fragment) return;
    open({ ...content, id: shelf.LINKED }, settings);
    notify(`${content.name} came in a link. It joins your own models when you change it.`);
  } catch (error) {
    notify(messageOf(error));
  }
}

function show() {
  editor.show(current.text);
  showFiles(current.files, (files) => change({ files }));
  offerTablesOf(current.text);
  list();
}

/**
 * @param {Work} work
 * @param {Record<string, unknown>} [settings] those that came with it
 */
function open(work, settings) {
  if (work !== current) {
    current = work;
    leaveLink();
  }
  notify(shelf.isAllStored() ? "" : UNSTORED);
  show();
  editor.frame.scrollTop = 0;
  remember();
  events.dispatchEvent(new CustomEvent("opened", { detail: settings }));
}

/** @param {Partial<Work>} changes */
function change(changes) {
  const before = current;
  const wasAllStored = shelf.isAllStored();
  current = shelf.save({ ...before, ...changes });
  if (current.id !== before.id || current.name !== before.name) {
    list();
    leaveLink();
    remember();
  }
  if (!shelf.isAllStored()) notify(UNSTORED);
  else if (current.id !== before.id && shelf.isOwn(before.id)) {
    notify(`Another tab has changed ${before.name}, so this text is now ${current.name}. Both are kept.`);
  } else if (!wasAllStored || before.id === shelf.LINKED) notify("");
  events.dispatchEvent(new Event("changed"));
}

/** @param {import("./shelf.js").DataFile} file */
function addData(file) {
  const older = current.files.find((other) => other.name === file.name && file.text !== "");
  const replaced = older && confirm(`Replace ${file.name}? Cancel keeps both.`) ? older : undefined;
  const kept = current.files.filter((other) => other !== replaced);
  const name = freeName(file.name, [current.name, ...kept.map((other) => other.name)]);
  change({ files: [...kept, { ...file, name, table: replaced?.table ?? "" }] });
  show();
  element(".file:last-child", HTMLElement).scrollIntoView({ block: "nearest" });
}

/**
 * Models come first, so that data which comes with one is added to it.
 * @param {File[]} files
 * @param {(name: string) => boolean} isData
 */
async function openFiles(files, isData) {
  const named = files.map((file) => ({ file, name: file.name.replace(/\.gz$/i, "") }));
  const faults = [];
  if (shelf.isAllStored()) notify("");
  for (const { file, name } of named.sort((a, b) => Number(isData(a.name)) - Number(isData(b.name)))) {
    try {
      const { text, workbook, error } = /** @type {Opened} */ (await post("open", file));
      if (error) throw new Error(error.message);
      if (text?.includes("\0")) throw new Error("it is neither text nor a workbook.");
      if (text === undefined || isData(name)) addData({ name, table: "", text, workbook });
      else open(shelf.add({ name, text, files: [] }));
    } catch (error) {
      faults.push(`${file.name} was not opened: ${messageOf(error)}`);
    }
  }
  if (faults.length > 0) notify(faults.join(" "));
}

/**
 * @param {string} button
 * @param {string} picker
 * @param {(name: string) => boolean} isData
 */
function pickFiles(button, picker, isData) {
  const files = element(picker, HTMLInputElement);
  onClick(button, () => files.click());
  files.addEventListener("change", () => {
    openFiles([...(files.files ?? [])], isData);
    files.value = "";
  });
}

/** Another tab has stored something. */
function catchUp() {
  if (current.id === shelf.LINKED) return list();
  const stored = shelf.find(current.id);
  if (!stored) notify(`Another tab has deleted ${current.name}. It is kept if you change it here.`);
  if (!stored || stored.revision === current.revision) return list();
  current = stored;
  show();
  notify(`Another tab has changed ${current.name}, and this tab shows its text.`);
  events.dispatchEvent(new Event("changed"));
}

/** @param {DragEvent} event */
function isFileDrag(event) {
  return event.dataTransfer?.types.includes("Files") ?? false;
}

choice.addEventListener("change", () => open(shelf.find(choice.value) ?? current));
input.addEventListener("input", () => {
  change({ text: input.value });
  offerTablesOf(input.value);
});
onClick("#new", () => {
  open(shelf.add({ name: "untitled.lpl", text: BLANK, files: [] }));
  input.focus();
});
onClick("#rename", () => {
  const name = prompt("The model's name:", current.name)?.trim();
  if (name) change({ name });
});
onClick("#delete", () => {
  if (!confirm(`Delete ${current.name}, with its data? This cannot be undone.`)) return;
  shelf.remove(current.id);
  open(first());
});
onClick("#download", () => {
  const name = current.name.replaceAll("/", "-");
  download(MODEL_FILE.test(name) ? name : `${name}.lpl`, current.text);
});
onClick("#paste", () => {
  addData({ name: "pasted", table: "", text: "" });
  element(".file:last-child textarea", HTMLElement).focus();
});
pickFiles("#open", "#model-files", (name) => DATA_FILE.test(name));
pickFiles("#add-files", "#data-files", (name) => !MODEL_FILE.test(name));

addEventListener("dragover", (event) => {
  if (!isFileDrag(event)) return;
  event.preventDefault();
  document.body.classList.add("dropping");
});
addEventListener("dragleave", () => document.body.classList.remove("dropping"));
addEventListener("drop", (event) => {
  document.body.classList.remove("dropping");
  if (!isFileDrag(event)) return;
  event.preventDefault();
  location.hash = "models";
  openFiles([...(event.dataTransfer?.files ?? [])], (name) => DATA_FILE.test(name));
});
addEventListener("storage", ({ key }) => (key === null || shelf.isOwn(key)) && catchUp());
addEventListener("pageshow", ({ persisted }) => persisted && catchUp());
addEventListener("hashchange", remember);
addEventListener("hashchange", followLink);
addEventListener("beforeunload", (event) => shelf.isAllStored() || event.preventDefault());

open(current);
followLink();
