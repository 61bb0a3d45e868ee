// Light or dark: the system's choice, until the reader makes their own.
import { el } from "./dom.js";

const { dataset } = document.documentElement;

/** A browser may refuse a local file its storage; the choice then lasts until a reload. */
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

export function restoreLook() {
  const look = withStorage((storage) => storage.getItem("suggestmine look"));
  if (look) dataset.theme = look;
}

export function lookButton() {
  const onclick = () => {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    dataset.theme = (dataset.theme ?? system) === "dark" ? "light" : "dark";
    withStorage((storage) => storage.setItem("suggestmine look", dataset.theme));
  };
  const name = "Switch between light and dark";
  return el("button.theme", { type: "button", "aria-label": name, onclick }, "◐");
}
