// A browser keeps six connections to a server, for all its tabs. If each tab held one open to wait
// for news, six seats would leave none for a move. So tabs count each other, and a crowd takes turns.

const MOST = 3; // tabs that may each hold a request open
const GLANCE = 0.3; // seconds between a crowded tab's requests
const channel = new BroadcastChannel("jinx");
const me = Math.random();
const others = new Set();
let holding = new AbortController();
let rouse = () => {};

const crowded = () => others.size >= MOST;

channel.onmessage = ({ data: { from, says } }) => {
  if (says === "bye") others.delete(from);
  else others.add(from);
  if (says === "hello") channel.postMessage({ from: me, says: "here" });
  if (says === "moved") rouse();
  if (crowded()) holding.abort();
};
const tell = (says) => channel.postMessage({ from: me, says });
tell("hello");
addEventListener("pagehide", () => tell("bye"));
addEventListener("pageshow", (event) => event.persisted && tell("hello"));
document.addEventListener("visibilitychange", () => rouse()); // a hidden tab's timers are slowed

// So that no tab of a crowd waits out its pause.
export function announceMove() {
  tell("moved");
  rouse();
}

// Calls `ask(signal)`, which may hold its request open only if it is given a signal.
export async function listen(ask) {
  if (!crowded()) {
    const { signal } = (holding = new AbortController());
    try {
      return await ask(signal);
    } catch (error) {
      if (!signal.aborted) throw error;
    }
  }
  await new Promise((done) => setTimeout((rouse = done), 1000 * GLANCE));
  return ask(null);
}
