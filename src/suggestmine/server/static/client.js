// Talking to the server, with its token.
import { el } from "../../report/static/dom.js";

let tokenAsked = null;

/** Asks for the token whenever the server wants another, and then tries again. */
export async function call(method, path, body, isRetry = false) {
  const token = sessionStorage.getItem("token");
  const headers = {
    "Content-Type": "application/json",
    ...(token && { Authorization: `Bearer ${token}` }),
  };
  const response = await fetch(path, { method, headers, body: JSON.stringify(body) }).catch(() => {
    throw new Error("The server doesn't answer. Is `suggestmine serve` still running?");
  });
  if (response.ok) return response.status === 204 ? null : response.json();
  if (response.status === 401) {
    const old = token ? "The server has a new token. Enter it" : "This server's token";
    await (tokenAsked ??= askForToken(isRetry ? "That token is wrong. Try again" : old));
    return call(method, path, body, true);
  }
  const { detail } = await response.json().catch(() => ({ detail: response.statusText }));
  throw Object.assign(new Error(detail), { status: response.status });
}

/** Over the page, so that nothing typed there is lost. */
function askForToken(prompt) {
  const field = el("input", {
    type: "password",
    required: true,
    pattern: "\\s*[!-~]+\\s*",
    title: "A token has only ASCII characters, and no spaces inside.",
    autocomplete: "off",
  });
  return new Promise((resolve) => {
    const onsubmit = (event) => {
      event.preventDefault();
      sessionStorage.setItem("token", field.value.trim());
      box.remove();
      tokenAsked = null;
      resolve();
    };
    const box = el(
      "dialog.token",
      { "aria-label": "Token", onclose: () => box.isConnected && box.showModal() },
      el("form", { onsubmit }, el("label", `${prompt} `, field), " ", el("button", "Open")),
    );
    document.body.append(box);
    box.showModal();
  });
}
