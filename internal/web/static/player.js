// @ts-check
// The audio and video of an entry: position, speed, chapters, and a video site's player.

/** @typedef {{start_seconds: number, clock: string, title: string, link?: string}} Chapter */

/** While a recording plays, its position is saved this often, in seconds. */
const saveInterval = 15;

/**
 * Makes a request, and throws the server's message if it fails.
 * @template T
 * @param {string} address
 * @param {RequestInit} [request]
 * @returns {Promise<T>}
 */
async function fetchJSON(address, request) {
  const answer = await fetch(address, { ...request, headers: { Accept: "application/json" } });
  if (!answer.ok) throw new Error(await answer.text());
  return answer.json();
}

/**
 * @template {keyof HTMLElementTagNameMap} Name
 * @param {Name} name
 * @param {Partial<HTMLElementTagNameMap[Name]>} properties
 * @returns {HTMLElementTagNameMap[Name]}
 */
const create = (name, properties = {}) => Object.assign(document.createElement(name), properties);

/**
 * Starts at the account's position, and saves each new one.
 * @type {(player: HTMLMediaElement, address: string, played: number) => void}
 */
function syncPosition(player, address, played) {
  let saved = (player.currentTime = played);
  // Requests are sent one at a time, so that the last position is the one that stays.
  let sending = Promise.resolve();
  const position = () => (player.ended ? 0 : Math.floor(player.currentTime));
  /** @type {(seconds: number) => Promise<void>} */
  const send = (seconds) =>
    fetchJSON(address, { method: "POST", body: new URLSearchParams({ seconds: String(seconds) }), keepalive: true }).then(
      () => {},
      () => void (saved = -saveInterval), // so the next event tries again
    );
  const save = () => {
    if (position() === saved || player.error) return;
    const seconds = (saved = position());
    sending = document.hidden ? send(seconds) : sending.then(() => send(seconds));
  };
  // Another browser may have played on while this page was in the background.
  const load = async () => {
    await sending;
    const before = position();
    /** @type {{seconds: number} | undefined} */
    const report = await fetchJSON(address).catch(() => undefined);
    if (report && report.seconds !== saved && player.paused && before === saved && position() === saved) player.currentTime = saved = report.seconds;
  };
  for (const name of ["pause", "seeked", "ended"]) player.addEventListener(name, save);
  player.addEventListener("timeupdate", () => Math.abs(position() - saved) >= saveInterval && !player.paused && save());
  document.addEventListener("visibilitychange", () => (document.hidden ? save() : load()));
  addEventListener("focus", load);
  addEventListener("pageshow", load);
}

/** @type {(player: HTMLMediaElement, menu: HTMLSelectElement) => void} */
function offerSpeed(player, menu) {
  const apply = () => (player.playbackRate = player.defaultPlaybackRate = Number(menu.value) || 1);
  menu.value = localStorage.getItem("speed") ?? "1";
  menu.hidden = false;
  apply();
  menu.addEventListener("change", () => localStorage.setItem("speed", String(apply())));
}

/** @type {(player: HTMLMediaElement, chapter: Chapter) => HTMLElement} */
function chapterItem(player, chapter) {
  const button = create("button", { type: "button" });
  button.append(create("span", { textContent: chapter.clock }), create("bdi", { textContent: chapter.title }));
  button.addEventListener("click", () => {
    player.currentTime = chapter.start_seconds;
    player.play().catch(() => {}); // reader.js reports a file that cannot be loaded
  });
  const item = create("li");
  item.append(button, chapter.link ? create("a", { href: chapter.link, rel: "noreferrer", textContent: "Link" }) : "");
  return item;
}

/**
 * Lists the chapters when their details element is opened, since the server may have to fetch them.
 * @type {(player: HTMLMediaElement, fold: HTMLDetailsElement, address: string) => void}
 */
function offerChapters(player, fold, address) {
  const list = /** @type {HTMLElement} */ (fold.lastElementChild);
  /** @type {(text: string) => void} */
  const setStatus = (text) => list.replaceChildren(create("li", { className: "hint", textContent: text }));
  fold.addEventListener("toggle", async () => {
    if (!fold.open || list.querySelector("button")) return;
    setStatus("Loading…");
    try {
      /** @type {Chapter[]} */
      const chapters = await fetchJSON(address);
      if (chapters.length === 0) setStatus("The list of chapters is empty.");
      else list.replaceChildren(...chapters.map((chapter) => chapterItem(player, chapter)));
    } catch (error) {
      setStatus(/** @type {Error} */ (error).message);
    }
  });
}

/** @type {(episode: HTMLElement) => void} */
function setUpEpisode(episode) {
  const player = /** @type {HTMLMediaElement} */ (episode.querySelector("audio, video"));
  const address = episode.dataset.episode;
  syncPosition(player, `${address}/played`, Number(episode.dataset.played));
  offerSpeed(player, /** @type {HTMLSelectElement} */ (episode.querySelector("select")));
  const fold = /** @type {HTMLDetailsElement | null} */ (document.querySelector("details#chapters"));
  if (fold) offerChapters(player, fold, `${address}/chapters`);
  // What a phone shows on its lock screen.
  player.addEventListener("play", () => {
    if (!navigator.mediaSession) return;
    const artwork = Array.from(episode.querySelectorAll("img"), ({ src }) => ({ src }));
    navigator.mediaSession.metadata = new MediaMetadata({ title: document.querySelector("h1")?.textContent ?? "", artist: episode.dataset.show, artwork });
  });
}

/** @type {(link: HTMLElement) => void} */
function setUpVideoSite(link) {
  link.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    const frame = create("iframe", { className: "embed", title: "Video", allow: "autoplay; fullscreen; picture-in-picture; encrypted-media" });
    frame.sandbox.value = "allow-scripts allow-same-origin allow-popups allow-popups-to-escape-sandbox";
    frame.referrerPolicy = "referrer" in link.dataset ? "origin" : "no-referrer";
    // p2p=0 keeps PeerTube from giving this browser's address to other viewers.
    frame.src = `${link.dataset.player}?autoplay=1&p2p=0`;
    link.replaceWith(frame);
    frame.focus();
  });
}

document.querySelectorAll("figure[data-episode]").forEach(setUpEpisode);
document.querySelectorAll("a[data-player]").forEach(setUpVideoSite);
