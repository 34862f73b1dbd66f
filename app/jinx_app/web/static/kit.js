// What every page shares. Text only ever enters a page as text nodes.

function fill(node, attributes, children) {
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) node.addEventListener(key.slice(2), value);
    else if (key === "style") for (const [k, v] of Object.entries(value)) node.style.setProperty(k, v);
    else if (value !== false && value != null) node.setAttribute(key, value === true ? "" : value);
  }
  node.append(...children.flat(Infinity).filter((child) => child != null && child !== false));
  return node;
}

export const h = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const sleep = (seconds) => new Promise((done) => setTimeout(done, 1000 * seconds));

export class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

// Calls the server with a token, by default the one in the link's fragment.
export async function api(path, body, token = location.hash.slice(1), method = undefined, signal = undefined) {
  const response = await fetch(`api/${path}`, {
    method: method ?? (body === undefined ? "GET" : "POST"),
    headers: { authorization: `Bearer ${token}`, "content-type": body instanceof Blob ? "text/plain" : "application/json" },
    body: body === undefined || body instanceof Blob ? body : JSON.stringify(body),
    signal,
  });
  const answer = await response.json();
  if (!response.ok) throw new Refusal(response.status, answer.detail);
  return answer;
}

// Like `api`, but tries again after a dropped connection. Only for requests that are safe to repeat.
export async function insist(path, body, onTrouble = () => {}, token = undefined) {
  for (let tries = 0; ; tries++) {
    try {
      return await api(path, body, token);
    } catch (error) {
      if (error instanceof Refusal && error.status !== 429 && error.status < 500) throw error;
      onTrouble(error);
      await sleep(Math.min(0.5 * 2 ** tries, 4));
    }
  }
}
