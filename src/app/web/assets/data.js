// The data files under the editor, each with the table that it fills.

import { download, element, post } from "./shared.js";

/** @typedef {import("./shelf.js").DataFile} DataFile */

const list = element("#files", HTMLElement);
const template = element("#file", HTMLTemplateElement);

/** The sets and parameters of the last text that could be read. @type {string[]} */
let names = [];
let asking = 0;

/**
 * @param {DataFile[]} files
 * @param {(files: DataFile[]) => void} onChange
 */
export function showFiles(files, onChange) {
  let current = files;
  /**
   * @param {string} name
   * @param {Partial<DataFile> | null} change null removes the file
   */
  const update = (name, change) => {
    current = current.flatMap((file) => (file.name !== name ? file : change ? { ...file, ...change } : []));
    onChange(current);
  };
  list.replaceChildren(...files.map((file) => entry(file, (change) => update(file.name, change))));
}

/**
 * @param {DataFile} file
 * @param {(change: Partial<DataFile> | null) => void} update
 */
function entry({ name, table, text, workbook }, update) {
  const box = element(".file", HTMLElement, /** @type {ParentNode} */ (template.content.cloneNode(true)));
  box.setAttribute("role", "group");
  box.ariaLabel = name;
  element(".name", HTMLElement, box).textContent = name;

  const fills = element(".fills", HTMLSelectElement, box);
  offer(fills, table);
  fills.addEventListener("change", () => update({ table: fills.value }));

  const area = element("textarea", HTMLTextAreaElement, box);
  Object.assign(area, { value: text ?? "", hidden: text === undefined, ariaLabel: `The text of ${name}` });
  area.addEventListener("input", () => update({ text: area.value }));

  element(".save", HTMLElement, box).addEventListener("click", () => {
    const extension = /^\s*[[{]/.test(area.value) ? ".json" : ".csv";
    const content = workbook ? Uint8Array.from(atob(workbook), (byte) => byte.charCodeAt(0)) : area.value;
    download(name.includes(".") ? name : name + extension, content);
  });
  element(".remove", HTMLElement, box).addEventListener("click", () => {
    if ((workbook || area.value.trim()) && !confirm(`Remove ${name} from this model?`)) return;
    box.remove();
    update(null);
  });
  return box;
}

/**
 * @param {HTMLSelectElement} select
 * @param {string} chosen
 */
function offer(select, chosen) {
  const tables = [...new Set([...names, chosen])].filter((name) => name !== "");
  select.replaceChildren(new Option("what its headings name", ""), ...tables.map((name) => new Option(name)));
  select.value = chosen;
}

/**
 * Soon offers the tables that this text declares.
 * @param {string} text
 */
export function offerTablesOf(text) {
  clearTimeout(asking);
  const mine = (asking = setTimeout(async () => {
    const reply = await post("names", { text }).catch(() => null);
    const found = /** @type {{name: string}[] | null} */ (reply)?.map(({ name }) => name);
    if (mine !== asking || !found || String(found) === String(names)) return;
    names = found;
    for (const select of list.querySelectorAll("select")) offer(select, select.value);
  }, 250));
}
