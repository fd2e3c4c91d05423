// Every page works without this file. It keeps the parts marked data-live up to date, and adds shortcuts.
"use strict";

const BUSY_MS = 400;
const IDLE_MS = 2000;

const liveParts = (page) => [...page.querySelectorAll("[data-live]")];

// Each part as the server last sent it. One that has not changed keeps its focus, its open panels and its chart.
const sent = new Map(liveParts(document).map((part) => [part.id, part.outerHTML]));
let pulse = document.body.dataset.pulse;

function replacePart(fresh) {
  const old = document.getElementById(fresh.id);
  if (!old || sent.get(fresh.id) === fresh.outerHTML) return;
  sent.set(fresh.id, fresh.outerHTML);
  const opened = [...old.querySelectorAll("details[id][open]")].map((panel) => panel.id);
  const focused = old.contains(document.activeElement) && document.activeElement.getAttribute("href");
  old.replaceChildren(...fresh.childNodes);
  for (const id of opened) document.getElementById(id)?.setAttribute("open", "");
  if (focused) old.querySelector(`[href="${CSS.escape(focused)}"]`)?.focus({ preventScroll: true });
}

async function refresh() {
  const response = await fetch(location.href, { headers: { "Assay-Refresh": "1" } });
  if (response.redirected) return location.replace(response.url);
  if (!response.ok) return;
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  // A new version has other tables to pick from, and the picker is not live.
  if (page.body.dataset.version !== document.body.dataset.version) return location.reload();
  pulse = page.body.dataset.pulse;
  document.title = page.title;
  liveParts(page).forEach(replacePart);
}

async function watch() {
  if (!document.hidden) {
    const notice = document.getElementById("offline");
    try {
      const response = await fetch("/pulse");
      notice.hidden = response.ok;
      if (response.ok && (await response.text()) !== pulse) await refresh();
    } catch {
      notice.hidden = false;
    }
  }
  setTimeout(watch, document.querySelector(".busy") ? BUSY_MS : IDLE_MS);
}

document.addEventListener("keydown", (event) => {
  const search = document.getElementById("search");
  if (event.key !== "/" || !search || event.target.matches("input, select")) return;
  event.preventDefault();
  search.focus();
});

for (const button of document.querySelectorAll("[data-copy]")) {
  button.hidden = false;
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(document.getElementById(button.dataset.copy).textContent);
    button.textContent = "Copied";
  });
}

if (sent.size) setTimeout(watch, BUSY_MS);
