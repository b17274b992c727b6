import { follow } from "#page/answers.js";
import { App } from "#page/app.js";
import { onKey } from "#page/keys.js";
import { html, render } from "#page/libraries.js";
import { keepToken, start } from "#page/server.js";

if (!start.exported) {
  keepToken();
  follow();
}
addEventListener("keydown", onKey);
document.body.replaceChildren();
render(html`<${App} />`, document.body);
