import { follow } from "#page/answers.js";
import { App } from "#page/app.js";
import { loadDrafts } from "#page/drafts.js";
import { onKey } from "#page/keys.js";
import { html, render } from "#page/libraries.js";
import { canAct, keepToken, start } from "#page/server.js";

if (!start.exported) {
  keepToken();
  follow();
}
if (canAct) loadDrafts();
addEventListener("keydown", onKey);
document.body.replaceChildren();
render(html`<${App} />`, document.body);
