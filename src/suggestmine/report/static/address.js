// The address holds all that the reader chose: `#view?settings`, or `#panel/id?settings`.

const OUTSIDE_PANEL = { in: "", all: "", shipped: "" }; // lifts the settings that are a panel's own

export function address() {
  const [, place, id, query] = location.hash.match(/^#?([^/?]*)\/?([^?]*)\??(.*)$/s);
  const settings = new URLSearchParams(query);
  try {
    return { place, id: decodeURIComponent(id), settings };
  } catch {
    return { place, id, settings };
  }
}

export const setting = (name) => address().settings.get(name) ?? "";

/** A link to `place` under today's settings, with `changes` made. An empty value lifts one. */
export const addressOf = (place, id = "", changes = {}) =>
  linkTo(place, id, { ...OUTSIDE_PANEL, ...changes });

function linkTo(place, id, changes) {
  const { settings } = address();
  for (const [name, value] of Object.entries(changes)) {
    if (value) settings.set(name, value);
    else settings.delete(name);
  }
  return `#${place}${id && `/${encodeURIComponent(id)}`}${settings.size ? `?${settings}` : ""}`;
}

/** Change the address with no new entry in the history. The caller draws. */
export function replaceAddress(link) {
  history.replaceState(history.state, "", link);
}

export function changeSettings(changes) {
  const { place, id } = address();
  replaceAddress(linkTo(place, id, changes));
}
