// Who is at this browser. People may share one, so a token is trusted only with a sign that it is theirs.

const STORE = "jinx-study";
const entry = (id) => (id ? `${STORE}:${id}` : STORE);
const query = new Map([...new URLSearchParams(location.search)].map(([key, value]) => [key.toLowerCase(), value.trim()]));
const named = query.get("prolific_pid") ?? "";
const back = query.has("back"); // from a game, or a reload; the link that is handed out lacks it

export const isGuest = (id) => !id || id.startsWith("guest-");

// The id to join under. It outlives a deletion, since this tab remembers it.
export function givenId() {
  const id = named || (back && sessionStorage.getItem(`${STORE}-id`));
  return isGuest(id) || id.startsWith("{{%") ? "" : id;
}

export const privateToken = () => location.hash.slice(1);

export const ownTokens = () =>
  [privateToken(), back && sessionStorage.getItem(STORE), givenId() && localStorage.getItem(entry(givenId()))].filter(Boolean);

// Those of everyone who has used this browser.
export function storedTokens() {
  const keys = Object.keys(localStorage).filter((key) => key === STORE || key.startsWith(`${STORE}:`));
  return [...new Set(keys.map((key) => localStorage.getItem(key)))];
}

export const hold = (token) => localStorage.setItem(entry(givenId()), token);

export function remember(id, token) {
  localStorage.setItem(entry(id), token);
  sessionStorage.setItem(STORE, token);
  sessionStorage.setItem(`${STORE}-id`, id);
  history.replaceState(null, "", isGuest(id) ? "?back" : `?${new URLSearchParams({ PROLIFIC_PID: id })}`);
}
