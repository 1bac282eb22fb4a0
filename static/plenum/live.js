// The socket says that something happened and the server draws it, so a reload shows the very same page.

const live = document.getElementById("live");
const ENDED = ["finished", "failed", "cancelled"];
const FORBIDDEN = 4403;
const SIGNED_OUT = 286;
const PAUSE = 700;
const TITLE = document.title;

let seq = Number(live.dataset.seq);
let stale = false;
let drawing = false;
let pressed = false;
let ended = false;

const sleep = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));
const selecting = () => !getSelection().isCollapsed && live.contains(getSelection().anchorNode);
const typingACap = () => document.activeElement.matches("details[open] .caps input");
// Redrawing would swallow the click on a pressed button, clear a selection, and lose a half-typed number such as "1.".
const busy = () => pressed || (!ended && (selecting() || typingACap()));
live.addEventListener("pointerdown", () => (pressed = true));
for (const name of ["pointerup", "pointercancel", "blur"]) window.addEventListener(name, () => (pressed = false));

async function redraw() {
  stale = true;
  if (drawing) return;
  drawing = true;
  while (stale) {
    stale = false;
    const began = performance.now();
    try {
      const response = await fetch(location.pathname, { headers: { "HX-Request": "true", ...unwatched() } });
      if ([SIGNED_OUT, 404].includes(response.status)) return location.reload();
      if (!response.ok) throw new Error(response.statusText);
      const html = await response.text();
      if (busy()) stale = true;
      else show(html);
      // Watchers share a drawing, which may be from before the latest event.
      if (Number(response.headers.get("Plenum-Seq")) < seq) stale = true;
    } catch {
      stale = true;
    }
    // A page that is slow to draw is asked for less often.
    await sleep(Math.max(PAUSE, 2 * (performance.now() - began)));
  }
  drawing = false;
}

function show(html) {
  const open = [...live.querySelectorAll("details[open]")].map((details) => details.id);
  const refocus = focusIn(live);
  const retype = typingIn(live);
  live.innerHTML = html;
  retype();
  for (const id of open) document.getElementById(id)?.setAttribute("open", "");
  reachScrollers();
  refocus();
}

function connect(wait = 500) {
  const scheme = location.protocol === "https:" ? "wss" : "ws";
  const socket = new WebSocket(`${scheme}://${location.host}${live.dataset.socket}?after=${seq}`);
  socket.onopen = () => {
    wait = 500;
    document.getElementById("offline").hidden = true;
  };
  socket.onmessage = (message) => {
    const { seq: number, kind, data } = JSON.parse(message.data);
    seq = number;
    const news = kind === "status" ? `The run is ${data.status}.` : data.headline;
    if (news) document.getElementById("announcer").textContent = news;
    if (kind === "status" && document.hidden) document.title = `(${data.status}) ${TITLE}`;
    ended = kind === "status" && ENDED.includes(data.status);
    if (ended) socket.close();
    redraw();
  };
  socket.onclose = ({ code }) => {
    if (ended) return;
    if (code === FORBIDDEN) return location.reload();
    document.getElementById("offline").hidden = false;
    setTimeout(connect, wait, Math.min(wait * 2, 5000));
  };
}

document.addEventListener("visibilitychange", () => {
  if (document.hidden || document.title === TITLE) return;
  document.title = TITLE;
  redraw(); // which also tells the server that its owner has seen it
});

if (live.dataset.socket) connect();
