// @ts-check
// Keys, and marks without loading a page. Every page works without this.

/** @typedef {{read: boolean, starred: boolean, updated: boolean}} Marks */
/** @typedef {{entries: Record<string, Marks>, counts: Record<string, string>}} Report */

const root = document.documentElement.dataset.root;

/** @type {(selector: string, within?: ParentNode | null) => HTMLElement | null} */
const one = (selector, within = document) => within?.querySelector(selector) ?? null;
/** @type {(selector: string) => HTMLElement[]} */
const all = (selector) => Array.from(document.querySelectorAll(selector));

/** The entry that the page shows, if it is not a list. */
const reading = one("[data-reading]");
const rows = all(".row");

/** @type {(selector: string, text: string) => void} */
function setText(selector, text) {
  const region = one(selector);
  if (region) region.textContent = text;
}

/**
 * Makes a request, and shows the error if it fails.
 * @template T
 * @param {string} address
 * @param {RequestInit} [request]
 * @returns {Promise<T | undefined>}
 */
async function fetchJSON(address, request) {
  try {
    const answer = await fetch(address, { ...request, headers: { Accept: "application/json" } });
    setText("#failure", answer.ok ? "" : await answer.text());
    return answer.ok ? await answer.json() : undefined;
  } catch {
    setText("#failure", "The server cannot be reached, so that was not saved.");
    return undefined;
  }
}

// Marks

/** @type {(entry: HTMLElement, name: string, pressed: boolean) => void} */
function setPressed(entry, name, pressed) {
  const button = one(`[data-mark=${name}]`, entry);
  button?.setAttribute("aria-pressed", String(pressed));
  button?.setAttribute("value", pressed ? `un${name}` : name);
  if (name === "read") entry.classList.toggle("read", pressed);
}

/** @type {(report: Report | undefined) => void} */
function applyReport(report) {
  if (!report) return;
  for (const entry of all("[data-entry]")) {
    const marks = report.entries[entry.dataset.entry ?? ""];
    if (!marks) continue;
    setPressed(entry, "read", marks.read);
    setPressed(entry, "star", marks.starred);
    entry.classList.toggle("updated", marks.updated);
  }
  for (const counter of all("[data-counter]")) {
    counter.textContent = report.counts[counter.dataset.counter ?? ""] ?? counter.textContent;
  }
}

/** The marks that are being sent. Those of one entry must arrive in order. */
const pending = /** @type {Map<HTMLElement, Promise<void>>} */ (new Map());

/**
 * Shows a mark at once, sends it, and takes it back if that fails.
 * @type {(entry: HTMLElement, name: string, on: boolean) => void}
 */
function mark(entry, name, on) {
  const was = one(`[data-mark=${name}]`, entry)?.getAttribute("aria-pressed") === "true";
  setPressed(entry, name, on);
  const send = async () => {
    const revision = one(".marks [name=revision]", entry)?.getAttribute("value") ?? "";
    const body = new URLSearchParams({ mark: on ? name : `un${name}`, revision });
    /** @type {Report | undefined} */
    const report = await fetchJSON(`${root}/entries/${entry.dataset.entry}/mark`, { method: "POST", body, keepalive: true });
    if (!report) setPressed(entry, name, was);
    if (pending.get(entry) !== sent) return;
    pending.delete(entry);
    applyReport(report);
  };
  const sent = pending.get(entry)?.then(send) ?? send();
  pending.set(entry, sent);
}

/** @type {Record<string, string>} */
const announcements = { read: "Read", unread: "Unread", star: "Starred", unstar: "Not starred" };

document.addEventListener("submit", (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  const button = event.submitter;
  const entry = /** @type {HTMLElement | null} */ (form.closest("[data-entry]"));
  if (entry && button?.dataset.mark) {
    event.preventDefault();
    setText("#announcer", announcements[button.getAttribute("value") ?? ""]);
    mark(entry, button.dataset.mark, button.getAttribute("aria-pressed") !== "true");
  } else if (form.ariaBusy) {
    event.preventDefault();
  } else if (form.dataset.busy && button) {
    form.ariaBusy = "true";
    button.dataset.idle = button.textContent ?? "";
    button.textContent = form.dataset.busy;
  }
});

// Navigation

/** @type {(row: HTMLElement | undefined) => void} */
function select(row) {
  if (!row) return;
  one(".selected")?.classList.remove("selected");
  row.classList.add("selected");
  one("[data-open]", row)?.focus({ preventScroll: true });
  row.scrollIntoView({ block: "nearest" });
}

const current = () => reading ?? one(".row:focus-within") ?? one(".row.selected");

/** @type {(step: 1 | -1) => void} */
function move(step) {
  const from = current();
  const to = from ? rows[rows.indexOf(from) + step] : rows[0];
  if (reading && step === 1) (one("main [rel=next][href]") ?? one("[data-key=u]"))?.click();
  else if (reading) one("main [rel=prev][href]")?.click();
  else if (to) select(to);
  else if (step === 1) one("main [rel=next]")?.click();
}

// An entry that was read has left the unread list, so the server cannot know
// that it came before the next one.
function rememberNeighbours() {
  const [previous, next] = [one("main [rel=prev]"), one("main [rel=next]")];
  const here = location.pathname + location.search;
  const cameFrom = sessionStorage.getItem(`before ${here}`);
  if (cameFrom) {
    previous?.setAttribute("href", cameFrom);
    previous?.removeAttribute("aria-disabled");
  }
  const wentTo = sessionStorage.getItem(`after ${here}`);
  if (wentTo) {
    next?.setAttribute("href", wentTo);
    next?.removeAttribute("aria-disabled");
  }
  const nextAddress = next?.getAttribute("href");
  if (nextAddress) {
    sessionStorage.setItem(`before ${nextAddress}`, here);
    sessionStorage.setItem(`after ${here}`, nextAddress);
  }
}

function forgetNeighbours() {
  for (const name of Object.keys(sessionStorage)) {
    if (/^(before|after) /.test(name)) sessionStorage.removeItem(name);
  }
}

/**
 * Returns the address of the list that an address is a page of.
 * @type {(address: string) => string}
 */
function listOf(address) {
  const page = new URL(address, location.href);
  for (const name of ["after", "up_to", "done", "n", "batch", "failed"]) page.searchParams.delete(name);
  return page.pathname + page.search;
}

/** @typedef {{historyKey: string, list: string, rows: string[]}} ListPage */

/** Notes which page of a list this is, and selects the entry that was open last. */
function enterList() {
  const left = sessionStorage.getItem("left entry");
  sessionStorage.removeItem("left entry");
  select(rows.find((row) => row.id === left) ?? one(".row:target") ?? undefined);
  /** @type {ListPage} */
  const page = { historyKey: window.navigation?.currentEntry?.key ?? "", list: listOf(location.href), rows: rows.map((row) => row.id) };
  sessionStorage.setItem("list page", JSON.stringify(page));
}

/**
 * Goes back in the browser's history to the page of the list that has the open
 * entry. That page still has the entries that were read since. Without such a
 * page the link is followed, which leads to the same place in the current list.
 * @type {(link: HTMLAnchorElement) => boolean}
 */
function returnToList(link) {
  const row = `e${reading?.dataset.entry}`;
  /** @type {ListPage | null} */
  const page = JSON.parse(sessionStorage.getItem("list page") ?? "null");
  const inHistory = window.navigation?.entries().some((entry) => entry.key === page?.historyKey);
  if (!page || !inHistory || page.list !== listOf(link.href) || !page.rows.includes(row)) return false;
  sessionStorage.setItem("left entry", row);
  window.navigation.traverseTo(page.historyKey);
  return true;
}

// Keys

/** @type {Record<string, () => void>} */
const commands = {
  j: () => move(1),
  k: () => move(-1),
  o: () => one("[data-open]", current())?.click(),
  m: () => one("[data-mark=read]", current())?.click(),
  s: () => one("[data-mark=star]", current())?.click(),
  v: () => one("[data-original]", current())?.click(),
  d: () => {
    one("#history > details")?.setAttribute("open", "");
    one("#history")?.focus({ preventScroll: true });
    one("#history")?.scrollIntoView();
  },
  "?": () => document.querySelector("dialog")?.showModal(),
  "/": () => {
    const field = one("#query") ?? one("#sidebar [type=search]");
    if (field?.checkVisibility()) field.focus();
    else location.assign(`${root}/search`);
  },
  "g u": () => location.assign(`${root}/`),
  "g d": () => location.assign(`${root}/updated`),
  "g s": () => location.assign(`${root}/starred`),
  "g a": () => location.assign(`${root}/all`),
};

let prefix = "";

/**
 * On a keyboard without Latin letters, a key counts as the Latin letter at the same position.
 * @type {(event: KeyboardEvent) => string}
 */
function letterOf(event) {
  const place = /^Key([A-Z])$/.exec(event.code)?.[1];
  if (!place || /[ -~]/.test(event.key)) return event.key;
  return event.shiftKey ? place : place.toLowerCase();
}

/** @type {(event: KeyboardEvent) => void} */
function onKey(event) {
  const target = /** @type {HTMLElement} */ (event.target);
  if (event.key === "Escape" && target.matches("input")) target.blur();
  if (event.ctrlKey || event.metaKey || event.altKey || event.key.length !== 1 || target.closest("input, select, textarea, dialog")) return;
  const key = prefix + letterOf(event);
  prefix = key === "g" ? "g " : "";
  const control = all("[data-key]").find((element) => element.dataset.key === key);
  if (!control && !commands[key]) return;
  event.preventDefault();
  if (control) control.click();
  else commands[key]();
}

// Links, media errors and progress bars

document.addEventListener("click", (event) => {
  const target = /** @type {HTMLElement} */ (event.target);
  const row = /** @type {HTMLElement | null} */ (target.closest(".row"));
  const link = target.closest("a");
  if (link?.matches("article a") && !event.defaultPrevented && link.origin !== location.origin) link.target = "_blank";
  if (row && link?.matches("[data-original]")) mark(row, "read", true);
  if (link?.matches("[data-key=u]") && returnToList(link)) event.preventDefault();
  // The browser's history still has what was typed into the form that led to a question.
  if (link?.matches("[data-back]") && history.length > 1) {
    event.preventDefault();
    history.back();
  }
});

/**
 * Says that audio or video cannot be played. Browsers only grey out the player.
 * @type {(player: HTMLMediaElement) => void}
 */
function reportMediaErrors(player) {
  const message = Object.assign(document.createElement("p"), { className: "problem media-error", role: "alert" });
  const source = player.querySelector("source:last-of-type") ?? player;
  const link = Object.assign(document.createElement("a"), { href: source.getAttribute("src"), rel: "noreferrer", textContent: "Open the file" });
  message.append(`This ${player.localName} cannot be loaded. Its site may be down, or this browser may not know its format. `, link);
  for (const target of new Set([player, source])) target.addEventListener("error", () => player.after(message));
  player.addEventListener("playing", () => message.remove());
  if (player.error) player.after(message);
}

/** @type {(button: HTMLElement) => void} */
function offerCopy(button) {
  const field = /** @type {HTMLInputElement} */ (button.previousElementSibling);
  field.addEventListener("focus", () => field.select());
  button.hidden = !navigator.clipboard; // which plain HTTP does not get
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(field.value);
    button.textContent = "Copied";
  });
}

/** @type {(bar: HTMLProgressElement) => Promise<void>} */
async function pollProgress(bar) {
  while (bar.value < bar.max) {
    await new Promise((resume) => setTimeout(resume, 700));
    /** @type {{value: number} | undefined} */
    const progress = await fetchJSON(bar.dataset.follow ?? "");
    bar.value = progress?.value ?? bar.value;
    setText("#progress", String(bar.value));
  }
  location.reload(); // shows the report
}

/** Whether the page came from the browser's history, and so may be out of date. */
function isReturn() {
  const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  return navigation?.type === "back_forward";
}

addEventListener("pageshow", async (event) => {
  for (const button of all("[aria-busy] [data-idle]")) {
    button.textContent = button.dataset.idle ?? "";
    button.closest("form")?.removeAttribute("aria-busy");
  }
  if (!reading) forgetNeighbours();
  if (rows.length > 0) enterList();
  if (event.persisted || isReturn()) {
    // Sending a form of this page again is intended this time, so it gets a new nonce. See once.go.
    const nonce = crypto.getRandomValues(new BigUint64Array(2)).join("-");
    for (const field of all("[name=once]")) field.setAttribute("value", nonce);
    const keys = all("[data-entry]").map((entry) => ["key", entry.dataset.entry ?? ""]);
    applyReport(await fetchJSON(`${root}/marks?${new URLSearchParams(keys)}`));
  }
});

if (!("noKeys" in document.documentElement.dataset)) document.addEventListener("keydown", onKey);
if (reading && !isReturn() && !reading.matches(".read:not(.updated)")) mark(reading, "read", true);
if (reading) rememberNeighbours();
for (const time of all("time[datetime]:not(.text *)")) time.title = new Date(time.getAttribute("datetime") ?? "").toLocaleString();
all("[data-copy]").forEach(offerCopy);
/** @type {HTMLMediaElement[]} */ (all("audio, video")).forEach(reportMediaErrors);
document.querySelectorAll("progress").forEach(pollProgress);
one(".nav-items [aria-current]")?.scrollIntoView({ block: "nearest" });
