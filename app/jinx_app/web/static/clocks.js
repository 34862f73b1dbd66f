// The time left to decide, and of the night. The server gives each as it replies, and they run on here.

const WARNING = 30; // seconds; a long clock stays out of the way until then
const [time, meter] = ["time", "meter"].map((id) => document.getElementById(id));
let clocks = {}, since = 0, night = false;

const minutes = (seconds) => (seconds < 60 ? `${seconds} s` : `${Math.floor(seconds / 60)}:${`${seconds % 60}`.padStart(2, "0")}`);

function tick() {
  const left = (clock) => Math.max(0, clock.left - (performance.now() - since) / 1000);
  const urgent = clocks.move && (night || left(clocks.move) <= WARNING);
  const clock = urgent ? clocks.move : clocks.night;
  time.hidden = meter.hidden = !clock;
  if (!clock) return;
  const words = minutes(Math.ceil(left(clock)));
  time.textContent = !urgent ? `Dawn in ${words}` : night ? `${words} left` : `A stand-in moves in ${words}`;
  meter.value = left(clock) / (urgent && !night ? Math.min(clock.of, WARNING) : clock.of);
  meter.className = urgent ? "urgent" : "";
}

export function setClocks(view) {
  [clocks, since, night] = [view.clocks ?? {}, performance.now(), Boolean(view.seconds)];
  tick();
}

setInterval(tick, 200);
