/** A request that was not carried out. The message is a sentence for the user. */
export class ApiError extends Error {
  name = "ApiError";

  /** @param {{error: string, status: number}} reply */
  constructor({ error, status }) {
    super(error);
    this.status = status;
  }
}

export const STALE = 409;
export const UNAVAILABLE = 503;
