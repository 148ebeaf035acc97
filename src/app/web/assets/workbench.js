// The page's screens: the one for models, and one for each puzzle.

import "./answer.js";
import { isPuzzle, openGame } from "./game.js";
import { element } from "./shared.js";

function showScreen() {
  const name = location.hash.slice(1);
  const current = isPuzzle(name) ? `#${name}` : "#models";
  for (const link of document.querySelectorAll("nav a")) {
    link.setAttribute("aria-current", link.getAttribute("href") === current ? "page" : "false");
  }
  element("#bench", HTMLElement).hidden = isPuzzle(name);
  element("#game", HTMLElement).hidden = !isPuzzle(name);
  if (isPuzzle(name)) openGame(name);
}

element("#loading", HTMLElement).remove();
addEventListener("hashchange", showScreen);
showScreen();
