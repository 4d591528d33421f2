/** A failure whose message is written for the user. No other error's message is ever shown. */
export class UserError extends Error {
  name = "UserError";
}

/** A request that was not carried out. */
export class ApiError extends UserError {
  /** @param {{error: string, status: number}} reply */
  constructor({ error, status }) {
    super(error);
    this.status = status;
  }
}

export const STALE = 409;
export const TOO_MANY = 429;
export const UNAVAILABLE = 503;
/** The statuses after which a request may be tried again. */
export const TEMPORARY = [TOO_MANY, UNAVAILABLE];
