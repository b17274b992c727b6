// Talking to `openlore view`, with the token of its run.
import { signal } from "#page/libraries.js";

/** @import { Answer } from "#page/shapes.js" */

/** @type {{readOnly?: string, exported?: string, answers?: Record<string, Answer<any>>}} */
export const start = JSON.parse(document.getElementById("start")?.textContent ?? "");
export const canAct = !(start.exported || start.readOnly);
export const connection = signal(/** @type {"live" | "lost" | "locked"} */ ("live"));

/** Out of the address, so that a link can be bookmarked or sent. Other tabs take it up. */
export function keepToken() {
  const token = new URLSearchParams(location.search).get("token");
  if (token) {
    localStorage.setItem("token", token);
    history.replaceState(null, "", location.pathname + location.hash);
  }
}

/**
 * With a body, it is an action.
 * @param {string} path
 * @param {object} [body]
 * @returns {Promise<Answer<any> & {text?: string}>} With `text` if the server took the request.
 */
export async function request(path, body) {
  const headers = { Authorization: `Bearer ${localStorage.getItem("token")}` };
  const options = body ? { method: "POST", body: JSON.stringify(body) } : {};
  try {
    const response = await fetch(`/api/${path}`, { headers, ...options });
    const text = await response.text();
    connection.value = response.status === 401 ? "locked" : "live";
    const said = JSON.parse(text);
    return response.status === 401 ? said : { text, ...(response.ok ? { value: said } : said) };
  } catch {
    connection.value = "lost";
    return { error: "the viewer does not answer. Start it again with `openlore view`" };
  }
}
