// Requests to the REST API, and what the page was told by the server.

export const config = JSON.parse(document.getElementById("config").textContent);
/** @param {number} id */
export const pairUrl = (id) => config.urls.pair.replace("/0/", `/${id}/`);

const TIMEOUT = 20_000;

/** `status` is 0 if the server gave no answer. */
export class Failure extends Error {
  /**
   * @param {number} status
   * @param {{ code?: string, message?: string, details?: any }} [error]
   */
  constructor(status, { code = "", message = "", details = null } = {}) {
    super(message);
    this.status = status;
    this.code = code;
    this.details = details;
  }

  /** "away" and "login" pass by themselves, so the request is worth repeating. */
  get kind() {
    if (this.status === 409) return "conflict";
    const stranger = ["not_authenticated", "authentication_failed", "other_author"].includes(this.code);
    if (this.status === 401 || stranger || this.message.startsWith("CSRF")) return "login";
    return this.code && this.status < 500 && this.status !== 429 ? "refused" : "away";
  }
}

/**
 * @param {string} method
 * @param {string} path below the API's root
 * @param {object} [data] the query of a GET, or the body of a POST
 * @param {{ timeout?: number, keepalive?: boolean }} [options]
 * @returns {Promise<any>} the answer; a Failure is thrown
 */
export async function call(method, path, data, options = {}) {
  // Read each time, because logging in again in another tab changes it.
  const token = document.cookie.split("; ").find((cookie) => cookie.startsWith(`${config.csrfCookie}=`));
  const query = method === "GET" && data ? `?${new URLSearchParams(data)}` : "";
  let response, answer;
  try {
    response = await fetch(config.api + path + query, {
      method,
      headers: { "Content-Type": "application/json", "X-CSRFToken": token?.split("=")[1] ?? "" },
      body: method === "POST" ? JSON.stringify(data ?? {}) : undefined,
      signal: AbortSignal.timeout(options.timeout ?? TIMEOUT),
      keepalive: options.keepalive,
      redirect: "error",
    });
    answer = response.status === 204 ? null : await response.json();
  } catch {
    throw new Failure(response && !response.ok ? response.status : 0);
  }
  if (!response.ok) throw new Failure(response.status, answer?.error);
  return answer;
}

/** crypto.randomUUID is missing on plain HTTP, which a team's server may speak. */
export function newId() {
  const hex = Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0"));
  return hex.join("").replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}
