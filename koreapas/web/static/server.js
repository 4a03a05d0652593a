// Calls to the server. One that the network loses is sent again until it arrives.

import { $ } from "./elements.js";
import { language, say } from "./words.js";

const RETRY_MILLISECONDS = 1500;
const GONE = 410;

export class Refusal extends Error {}
export class Expired extends Refusal {}

export function notify(message = "") {
  Object.assign($("#notice"), { textContent: message, hidden: !message });
}

export async function call(method, path, body) {
  const headers = { "X-Workspace": sessionStorage.getItem("workspace") ?? "none" };
  if (body && !(body instanceof FormData)) {
    headers["Content-Type"] = "application/json";
    body = JSON.stringify(body);
  }
  const address = `page/${path}${path.includes("?") ? "&" : "?"}lang=${language}`;
  const reply = await arrived(address, { method, headers, body });
  if (reply.ok) return reply.headers.get("content-type") === "application/json" ? reply.json() : reply.blob();
  const { error } = await reply.json().catch(() => ({ error: reply.statusText }));
  throw reply.status === GONE ? new Expired(error) : new Refusal(error);
}

async function arrived(address, request) {
  for (let tries = 0; ; tries++) {
    try {
      const reply = await fetch(address, request);
      if (tries) notify();
      return reply;
    } catch {
      // A server that is there, and breaks off an upload, will do so again.
      if (tries && request.body instanceof FormData && (await fetch("api/health").catch(() => null))) {
        const last = await fetch(address, request).catch(() => null);
        if (!last) throw new Refusal(say("The file could not be sent. It may be too large, or have been moved."));
        notify();
        return last;
      }
      notify(say("The server cannot be reached. Nothing is lost; trying again…"));
      await new Promise((resolve) => setTimeout(resolve, RETRY_MILLISECONDS));
    }
  }
}
