// The server renders everything. This sends forms without leaving the page, and shows the wait.
"use strict";
const EVENTS = "application/x-ndjson";
const main = document.getElementById("main");
const progress = document.getElementById("progress");
const failure = document.getElementById("failure");
const said = document.getElementById("said");
const $ = (selector, within = main) => within.querySelector(selector);
const all = (selector, within = main) => [...within.querySelectorAll(selector)];
document.documentElement.classList.add("scripted");

let isBusy = false;
let waiting = null;
let saving = null;
let shown = location.search;

// What is typed is kept under the page's address, so that a reload finds it again.
function saveSoon() {
  clearTimeout(saving);
  const mine = (saving = setTimeout(async () => {
    const form = $("form[data-limit]");
    if (!form || isBusy) return form && saveSoon();
    const body = contents(form, "save");
    const reply = await fetch(form.getAttribute("action"), { method: "POST", body }).catch(() => null);
    if (reply?.ok && mine === saving) moveTo((await reply.json()).address, "replaceState");
  }, 500));
}

function moveTo(address, way) {
  history[way](null, "", address);
  shown = location.search;
}

// One request at a time, so that replies cannot overtake each other. Only the latest wish waits.
async function send(action) {
  if (isBusy) {
    if (action !== "live" && isBusy !== "live") return;
    if (action !== "live" || !waiting) waiting = action;
    return;
  }
  isBusy = action;
  if (action !== "live") saving = clearTimeout(saving);
  const timer = setTimeout(() => (progress.hidden = false), action === "live" ? 1000 : 250);
  main.setAttribute("aria-busy", "true");
  failure.textContent = "";
  show({ stage: "Working" });
  try {
    const form = $("form[data-limit]");
    const reply = await fetch(form.getAttribute("action"), { method: "POST", body: contents(form, action), headers: { Accept: EVENTS } });
    for await (const event of lines(reply)) {
      if (event.detail) throw new RangeError(event.detail);
      if (event.html) arrive(event, action);
      else show(event);
    }
  } catch (error) {
    failure.textContent = error instanceof RangeError ? error.message : "The server did not answer. What you typed is still here.";
    all("input[type=file]").forEach((input) => (input.value = ""));
  } finally {
    clearTimeout(timer);
    progress.hidden = true;
    $("ul", progress).replaceChildren();
    main.removeAttribute("aria-busy");
    const next = waiting;
    isBusy = false;
    waiting = null;
    if (next) send(next);
  }
}

function contents(form, action) {
  const data = new FormData(form);
  data.set("do", action);
  data.delete("result");
  const files = all("input[type=file]", form).flatMap((input) => [...input.files]);
  if (files.reduce((size, file) => size + file.size, 0) > form.dataset.limit) {
    throw new RangeError(`That is over the limit of ${form.dataset.limit / 1e6} MB. Compress it, or use the command line.`);
  }
  // A saved page's price is as old as its file.
  files.forEach((file) => data.append(`modified:${file.name}`, Math.floor(file.lastModified / 1000)));
  return data;
}

async function* lines(reply) {
  const reader = reply.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let part; !(part = await reader.read()).done; ) {
    const whole = (rest + part.value).split("\n");
    rest = whole.pop();
    yield* whole.map((line) => JSON.parse(line));
  }
  if (rest) yield JSON.parse(rest);
}

function show(event) {
  if (event.stage) {
    $("p", progress).textContent = `${event.stage}…`;
    if (event.total) Object.assign($("progress", progress), { max: event.total, value: event.done });
    else $("progress", progress).removeAttribute("value");
    return;
  }
  const list = $("ul", progress);
  const item = [...list.children].find((one) => one.dataset.source === event.source) ?? list.appendChild(document.createElement("li"));
  item.dataset.source = event.source;
  item.className = event.state;
  item.replaceChildren(Object.assign(document.createElement("strong"), { textContent: event.name }), ` ${event.text}`);
}

function arrive({ html, address }, action) {
  const fresh = new DOMParser().parseFromString(html, "text/html").getElementById("main");
  const focused = document.activeElement.id;
  const scrolled = $("#matrix .scroll")?.scrollLeft;
  // A slider that is being dragged must stay where it is, so only what it changes is replaced.
  const isPartial = action === "live" && $("#verdict", fresh);
  for (const old of all("details[id]")) {
    const twin = fresh.ownerDocument.getElementById(old.id);
    if (twin && !twin.matches("[data-needed], [data-folds]")) twin.open = old.open;
  }
  if (isPartial) {
    const typed = all("#matrix input:not([type=hidden])").map((input) => [input.id, input.value]);
    const anchor = document.getElementById(focused);
    const top = anchor?.getBoundingClientRect().top;
    all("[data-swap]").forEach((old) => old.replaceWith(fresh.ownerDocument.getElementById(old.id) ?? old));
    typed.forEach(([id, value]) => Object.assign(document.getElementById(id) ?? {}, { value }));
    all("[data-live]").forEach((one) => one.setAttribute("aria-valuetext", document.getElementById(`${one.id}-share`).textContent));
    if (anchor?.isConnected) scrollBy(0, anchor.getBoundingClientRect().top - top);
    said.textContent = $("#verdict .strong")?.textContent ?? "";
  } else {
    main.replaceChildren(...fresh.childNodes);
  }
  linkFields();
  $("#matrix .scroll")?.scrollTo(scrolled ?? 0, 0);
  // Each step has its own address, so that Back undoes it.
  if (address) moveTo(address, "pushState");
  if (!isPartial) turnTo(document.getElementById(focused), action);
}

// A sentence that names a field, as in “Ship to”, leads to it.
function linkFields() {
  const ids = new Map(all(".field > label").map((label) => [`“${label.textContent}”`, label.htmlFor]));
  const texts = all(".verdict p, .card section p, .points li, .cautions li, .error").flatMap((one) => [...one.childNodes]);
  for (const text of texts.filter((one) => one.nodeType === Node.TEXT_NODE && one.data.includes("“"))) {
    const link = (part) => Object.assign(document.createElement("a"), { href: `#${ids.get(part)}`, textContent: part });
    text.replaceWith(...text.data.split(/(“[^”]*”)/).map((part) => (ids.has(part) ? link(part) : part)));
  }
}

// To what is wrong, else to what was asked for, else back to where the visitor was.
function turnTo(earlier, action) {
  const fault = $("[aria-invalid]") ?? $(".error");
  const isAside = earlier && (earlier.closest(".beside-matrix") || !$("[data-answer]") || /^(add|attach)/.test(action));
  const target = fault ?? $("[autofocus]") ?? (isAside && earlier.checkVisibility() ? earlier : $("[data-answer]")) ?? main;
  target.focus({ preventScroll: true });
  if (target !== main) target.scrollIntoView({ block: fault ? "center" : "nearest" });
}

main.addEventListener("submit", (event) => {
  if (!event.target.dataset.limit || "native" in (event.submitter?.dataset ?? {})) return;
  event.preventDefault();
  send(event.submitter?.value ?? "");
});

main.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing || !event.target.dataset.enter) return;
  event.preventDefault();
  send(event.target.dataset.enter);
});

main.addEventListener("input", ({ target }) => {
  if (target.type !== "file") saveSoon();
  if (!("live" in target.dataset)) return;
  target.form.elements.moved.value = "yes";
  send("live");
});

main.addEventListener("change", ({ target }) => {
  const action = target.dataset.submit ?? (target.files?.length && target.dataset.then);
  if (action) send(action);
});

main.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.matches("button")) {
    event.preventDefault(); // a second click would fall on whatever has taken the button's place
  } else if (event.target.matches("[data-bookmarklet]")) {
    event.preventDefault();
    failure.textContent = "Drag it to your bookmarks bar, and click it there on a product’s page.";
  } else if (event.target.matches("a[href^='#f-']")) {
    event.preventDefault();
    const field = document.getElementById(event.target.hash.slice(1));
    all("details").forEach((one) => (one.open ||= one.contains(field)));
    field.focus();
  }
});

// A file that misses its field must not take the page's place.
document.addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
document.addEventListener("drop", (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  const input = $("input[type=file]", event.target.closest(".files") ?? main);
  if (!input) return;
  input.files = event.dataTransfer.files;
  send(input.dataset.then);
});

addEventListener("popstate", () => location.search !== shown && location.reload());

failure.addEventListener("click", () => (failure.textContent = ""));

linkFields();

// What the bookmarklet brought.
const brought = new URLSearchParams(location.hash.slice(1));
if ($("#arrived") && brought.has("packed")) {
  history.replaceState(null, "", location.pathname);
  for (const name of ["title", "url", "packed"]) $(`[name=${name}]`).value = brought.get(name);
  all("[data-of]").forEach((one) => (one.textContent = (brought.get(one.dataset.of) ?? "").slice(0, 200)));
  $("#arrived").hidden = false;
  $("#arrived button").focus();
}
