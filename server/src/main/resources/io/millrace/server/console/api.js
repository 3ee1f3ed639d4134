// Calls to the server. The token is kept for this tab alone, and sent only as a header.

const TOKEN = "millrace.token";

export const session = {
  get token() {
    return sessionStorage.getItem(TOKEN);
  },
  signIn: (token) => sessionStorage.setItem(TOKEN, token),
  signOut: () => sessionStorage.removeItem(TOKEN),
};

/** The status is 0 if no answer came. */
export class Refusal extends Error {
  constructor(status, answer) {
    super(answer.error ?? `the server answered ${status}`);
    this.status = status;
    this.answer = answer;
  }
}

/** A tag for paths, which keeps each name within its segment. */
export const path = (parts, ...names) => String.raw({ raw: parts }, ...names.map(encodeURIComponent));

async function request(method, address, { body, type = "application/json", signal } = {}) {
  const headers = { Authorization: `Bearer ${session.token}`, ...(body === undefined ? {} : { "Content-Type": type }) };
  const response = await fetch(address, { method, headers, body, signal, cache: "no-store" }).catch(() => {
    throw new Refusal(0, { error: "The server does not answer." });
  });
  if (!response.ok) throw new Refusal(response.status, await response.json().catch(() => ({})));
  return response;
}

/** Gives the JSON of the answer, or throws a Refusal. */
export async function call(method, address, options) {
  const text = await (await request(method, address, options)).text();
  return text ? JSON.parse(text) : null;
}

/** Hands over each Server-Sent Event until the last. EventSource would do, if it could send a header. */
export async function listen(address, signal, onEvent) {
  const reader = (await request("GET", address, { signal })).body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const events = (rest + chunk.value).split("\n\n");
    rest = events.pop();
    for (const lines of events.map((event) => event.split("\n"))) {
      const field = (name) =>
        lines.filter((line) => line.startsWith(name)).map((line) => line.slice(name.length).trimStart());
      const data = field("data:");
      if (data.length > 0) onEvent(field("event:")[0] ?? "message", data.join("\n"));
    }
  }
}
