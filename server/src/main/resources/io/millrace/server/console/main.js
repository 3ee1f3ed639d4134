// Signs in, picks the page from the address, and redraws it as the server's status comes in.
//
// A page is made from the name in its address and a function that redraws it. It has view(), and
// may have poll(), which follows each reading of the status, and close().

import { Refusal, session } from "./api.js";
import { ApplicationPage } from "./application-page.js";
import { monitor } from "./monitor.js";
import { NetworkPage } from "./network-page.js";
import { html, notice, render } from "./parts.js";
import { QueryPage } from "./query-page.js";
import { RejectionsPage } from "./rejections.js";
import { brand, sidebar } from "./sidebar.js";
import { StreamPage } from "./stream-page.js";

const POLL_MILLIS = 1000;
const MAX_POLL_MILLIS = 10000;
const PATIENCE_MILLIS = 4000;
const PAGES = new Map([
  ["queries", QueryPage],
  ["streams", StreamPage],
  ["applications", ApplicationPage],
  ["rejected", RejectionsPage],
]);

let page;
let main;
let trouble;

function signInForm() {
  const submit = (event) => {
    event.preventDefault();
    session.signIn(event.target.elements.token.value.trim());
    poll();
  };
  return html`<form class="card sign-in" @submit=${submit}>
    ${brand}
    <label class="muted" for="token"
      >Enter the token that <code>cql serve</code> printed, or that <code>CQL_TOKEN</code> holds.</label
    >
    <input id="token" type="password" placeholder="Token" autocomplete="off" pattern=" *[!-~]+ *" required autofocus />
    ${notice(trouble, "error")}
    <button class="primary">Sign in</button>
  </form>`;
}

function signOut(reason) {
  session.signOut();
  trouble = reason;
  closePage();
  redraw();
}

function redraw() {
  if (page) {
    const frame = sidebar({ isConnected: !trouble, redraw, signOut: () => signOut() });
    render(html`<div class="frame">${frame}${main}</div>`, document.body);
    render(html`${notice(trouble, "error")}${page.view()}`, main);
  } else {
    render(signInForm(), document.body);
  }
}

function closePage() {
  page?.close?.();
  page = undefined;
}

function openPage() {
  const [, kind, encoded = ""] = location.hash.split("/");
  const name = decodeURIComponent(encoded);
  document.title = name ? `${name} · Millrace` : "Millrace";
  main = document.createElement("main");
  page = new (PAGES.get(kind) ?? NetworkPage)(name, redraw);
}

async function poll() {
  const patience = setTimeout(() => {
    trouble = "The server is slow to answer. A slow sink or a large deployment may be holding up its engine.";
    redraw();
  }, PATIENCE_MILLIS);
  try {
    if (session.token) await monitor.poll();
    if (session.token) {
      if (!page) openPage();
      await page.poll?.();
      trouble = undefined;
    }
  } catch (error) {
    if (!(error instanceof Refusal)) reportError(error);
    if (error.status === 401) signOut("The server refused that token.");
    else trouble = error.message;
  }
  clearTimeout(patience);
  redraw();
}

/** A token in the address is taken out of it, and so out of the history. */
function navigate() {
  const token = location.hash.match(/^#token=(.+)/)?.[1];
  if (token) {
    session.signIn(decodeURIComponent(token));
    history.replaceState(null, "", "#/");
  }
  if (page) {
    closePage();
    openPage();
    redraw();
  }
  return poll();
}

addEventListener("hashchange", navigate);
await navigate();
// The status of thousands of queries takes a while each time, and so is asked for less often.
for (let took = [0, 0]; ; ) {
  const rest = Math.min(MAX_POLL_MILLIS, Math.max(POLL_MILLIS, 5 * Math.min(...took)));
  await new Promise((resolve) => setTimeout(resolve, rest));
  const start = performance.now();
  if (!document.hidden) await poll();
  took = [took[1], performance.now() - start];
}
